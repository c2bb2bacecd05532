"""The README and docs/. The guides to scoring and teaching have tests of their own."""

import doctest
import re
import shlex
import subprocess
import sys
from textwrap import dedent

import nbformat
import pytest

from course_lib import quiz
from course_lib.authoring import minutes
from course_lib.checking.mistakes import MISTAKES
from course_lib.checkpoints.cells import expanded
from course_lib.cli import parser
from course_lib.content import bank
from course_lib.materials import ROOT
from course_lib.metrics import METRICS
from course_lib.progress.review import GAPS_IN_DAYS
from course_lib.questions.kinds import Case
from tests.answers import judged, right_code

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def blocks(text, languages):
    return re.findall(rf"(?s)```(?:{languages})\n(.*?)```", text)


@pytest.mark.parametrize("name", ["README.md", "docs/homework.md", "docs/models.md"])
def test_the_python_examples_give_what_is_shown(name):
    examples = "\n".join(blocks(text_of(name), "pycon"))
    test = doctest.DocTestParser().get_doctest(examples, {}, name, name, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert tried and not failed


@each_page
def test_each_command_shown_is_one_that_course_takes(page):
    for line in "".join(blocks(text_of(page), "sh|bash|console")).replace("\\\n", "").splitlines():
        if command := re.match(r"(?:\$ )?(?:python run\.py )?course (.*)", line):
            assert parser().parse_args(shlex.split(command[1], comments=True)).run


@each_page
def test_each_link_leads_somewhere(page):
    for target in re.findall(r"""(?:\]\(|src=")(?!https?:|#)([^)"#]+)""", text_of(page)):
        assert (page.parent / target).exists(), target


def test_the_guides_name_every_metric_and_the_true_gaps():
    assert all(f"`{name}`" in text_of("docs/homework.md") for name in METRICS)
    guide = " ".join(text_of("docs/learner.md").split())
    assert (
        "after {} day, and then, while you get it right, after {}, {}, {} and {}".format(
            *GAPS_IN_DAYS
        )
        in guide
    )


def test_the_readmes_counts_are_true():
    readme = " ".join(text_of("README.md").split())
    asked = sum(len(bank.questions_in(module)) for module in bank.module_names())
    assert f"{asked} questions" in readme
    assert f"{len(MISTAKES)} mistakes" in readme
    assert f"{len(METRICS)} metrics" in readme


def test_a_new_question_takes_the_one_entry_and_one_line_that_the_guide_shows(monkeypatch):
    imports, entry = blocks(text_of("docs/authoring.md"), "python")[0].split("\n\n", 1)
    namespace = {}
    exec(f"{imports}\nquestion = {entry}", namespace)
    question = namespace["question"]
    monkeypatch.setattr(bank, "all_questions", lambda: {question.id: question})

    card = quiz("three-rents")
    card.press("Check", ["175"])
    assert card.verdict.mistakes == ("forgot-root",)

    line = nbformat.v4.new_code_cell('checkpoint.check("three-rents")')
    text, answer, test = expanded(nbformat.v4.new_notebook(cells=[line])).cells
    assert question.prompt in text.source and test.metadata.nbgrader.points == 1
    assert (
        judged(question, answer.source).correct and judged(question, right_code(question)).correct
    )


def test_the_guides_coding_task_names_its_slip():
    imports, entry = blocks(text_of("docs/authoring.md"), "python")[1].split("\n\n", 1)
    exec(f"{imports}\ntask = {entry}", namespace := {})
    task, case = namespace["task"], Case("", {})
    right, wrong = (task.judge(task.observe("", {"rent_bias": each}), case) for each in (2.5, -2.5))
    assert right.correct and wrong.message == "−2.5 has the wrong sign."


def test_the_guide_gives_the_rule_for_minutes():
    guide = text_of("docs/authoring.md")
    assert f"| {minutes.WORDS_A_MINUTE} words" in guide
    assert f"| {minutes.CODE_LINES_A_MINUTE} lines" in guide
    names = {"vote": "Vote", "quiz": "Question", "widget": "Widget", "check_task": "Coding task"}
    assert all(f"| {names[key]} | {time} |" in guide for key, time in minutes.MINUTES_FOR.items())


def test_each_module_that_the_architecture_page_names_exists():
    for name in re.findall(r"`(\w+/[\w/]*(?:\.py)?)`", text_of("docs/architecture.md")):
        in_a_class_folder = name == "record/"
        assert (ROOT / name).exists() or (ROOT / "course_lib" / name).exists() or in_a_class_folder


def test_importing_the_package_loads_nothing_heavy():
    program = dedent("""
        import sys
        from course_lib import check_homework, cli, datasets, metrics, report
        print(*{"sklearn", "nbgrader", "pandas", "matplotlib.pyplot"} & sys.modules.keys())
    """)
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""
