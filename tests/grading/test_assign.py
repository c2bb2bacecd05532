"""`course questions` and `course assign`, through a class's life."""

import base64
import json
import pickle
import re
import shutil
import subprocess
import sys
import zlib

import nbformat
import pytest

from course_lib.checkpoints.notebook_format import packed_in, questions_in
from course_lib.cli import main
from course_lib.errors import InputError
from course_lib.grading import teach as teaching
from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.assigning.drawing import drawn, may_be_drawn
from course_lib.grading.keys.key import read_key
from course_lib.questions.seeded import Draw
from tests.grading.assigned import EVERY_ID, EVERY_KIND, handed_out, worked, write_questions
from tests.grading.handed_out import change, handout
from tests.grading.ordinary import cell, course, results_in

BUS = """
QUESTIONS = [
    Question(
        id="bus", lesson=2, objective=1, prompt="Which score grows most?",
        answer=Choice(Right("RMSE", "Yes."), Wrong("MAE", "No."), Wrong("Bias", "Not at all.")),
    ),
]
"""


@pytest.fixture(scope="module")
def prototype(tmp_path_factory):
    """A class with an exam of every kind of question. To be quick, it has no checkpoints."""
    root = tmp_path_factory.mktemp("assign") / "my class"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(teaching, "update_checkpoints", lambda *_: [])
        teaching.teach(root)
        write_questions(root, EVERY_KIND, "exam.py")
        patch.chdir(root)
        assert main(["assign", "final", *EVERY_ID, "--exam"]) == 0
    return root


@pytest.fixture
def root(prototype, tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "update_checkpoints", lambda *_: [])
    monkeypatch.chdir(shutil.copytree(prototype, tmp_path / "class"))
    return tmp_path / "class"


@pytest.fixture
def say(capsys):
    def run(command, status=0):
        assert main(command.split()) == status
        return "".join(capsys.readouterr())

    return run


def hand_in(root, name, **works):
    for student, work in works.items():
        (root / "submitted" / student / name).mkdir(parents=True, exist_ok=True)
        nbformat.write(work, root / "submitted" / student / name / f"{name}.ipynb")


def graded(root, name):
    done = course("grade", name, cwd=root)
    assert done.returncode == 0, done.stdout + done.stderr
    return results_in(root, name)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def test_a_sealed_handout_holds_no_key_hint_or_explanation(prototype):
    packed = packed_in(each.source for each in handed_out(prototype, "final").cells)
    opened = zlib.decompress(base64.b64decode(packed.rpartition(":")[2])).decode()
    released = (prototype / "exercises/final/final.ipynb").read_text(encoding="utf-8")
    everything = "".join([opened, released, *handout(prototype, "final").values()])
    everything = everything.replace(packed, "")
    key = read_key(prototype, "final")
    secret = (prototype / "keys/secret.txt").read_text(encoding="utf-8").strip()
    keys = ["SECRET", "31415", "6180", "271828", "rmse", "mae", "np.mean", "forgot-root", "lambda"]
    assert all(word in key.text + EVERY_KIND for word in keys) and "north" in opened
    for word in [*keys, secret, *(entry.seed for entry in key.entries.values())]:
        assert word not in everything
    assert set(re.findall(r'"Right","of":\["(.*?)"', opened)) == {""}


def test_a_sealed_exam_of_the_courses_questions_holds_none_of_theirs(root, say):
    assert "could look them up" in say("assign resit --lesson 1-11 --count 33 --exam")
    notebook, key = handed_out(root, "resit"), read_key(root, "resit")
    packed = packed_in(each.source for each in notebook.cells)
    opened = json.loads(zlib.decompress(base64.b64decode(packed.rpartition(":")[2])))
    fields = [
        {**data["shared"], **json.loads(variant)}
        for data in opened["questions"].values()
        for variant in data["variants"]
    ]
    text = json.dumps([fields, [each.source for each in notebook.cells]], ensure_ascii=False)
    assert len({(each.lesson, each.objective) for each in key.questions.values()}) == 33
    for question in key.questions.values():
        variant = question.met_by("ada")
        whys = [option.why for option in getattr(variant.answer, "options", ())]
        for words in [question.source, variant.solution, *variant.hints, *whys]:
            assert json.dumps(words, ensure_ascii=False)[1:-1] not in text


def test_a_sealed_exam_is_graded_and_its_mistakes_are_named(root):
    works = {"ada": worked(root, "final", "ada"), "bob": worked(root, "final", "bob", EVERY_ID)}
    hand_in(root, "final", **works)
    results = graded(root, "final")
    assert (results["ada"].score, results["bob"].score, results["ada"].max_score) == (11, 0, 13)
    assert results["ada"].status == "needs_manual" and not results["ada"].notes
    page = (root / "feedback/bob/final/final.html").read_text(encoding="utf-8")
    assert "SECRET slip" in page and "picked the SECRET option" in page and "north" in page
    assert "SECRET model" not in page and "SECRET-" not in page and len(page) < 40_000
    report = (root / "grades/final.html").read_text(encoding="utf-8")
    assert "picked the SECRET option" in report and "SECRET-choice" in report

    checked = [course("check", f"submitted/{each}/final/final.ipynb", cwd=root) for each in works]
    assert [each.stdout.count("recorded, not marked") for each in checked] == [12, 12]


def test_the_questions_that_can_be_copied_are_named(root, say):
    drawn_in_vain = 'draw=lambda draw: {"x": draw.integer(1, 99)}, answer=Number("min(x, 5)")'
    write_questions(root, re.sub("answer=.*", drawn_in_vain, BUS))
    printed = say("assign resit bus SECRET-choice SECRET-typed SECRET-metric SECRET-written --exam")
    assert "usually right: 1, 3." in printed and "look them up" not in printed


def test_a_key_reaches_a_worker_that_is_not_forked(prototype):
    key = read_key(prototype, "final")
    assert key.questions["question-11"].judge({"size": 271828}).correct
    assert pickle.loads(pickle.dumps(key)).questions["question-11"].judge({"size": 271828}).correct


def test_stock_nbgrader_gives_a_sealed_exam_the_same_marks(root):
    hand_in(root, "final", bob=worked(root, "final", "bob", EVERY_ID[:4]))
    subprocess.run([sys.executable, "-m", "nbgrader", "autograde", "final"], check=True)
    assert results_in(root, "final")["bob"].score == 7


def test_a_corrected_key_regrades_and_keeps_the_instructors_edits(root, say):
    file, source = write_questions(root, BUS), root / "solutions/quiz/quiz.ipynb"
    say("assign quiz bus houses-mae --exam")
    change(source, lambda notebook: notebook.cells[0].update(source="# My own title"))
    say("teach .")
    hand_in(root, "quiz", ada=worked(root, "quiz", "ada"))
    assert graded(root, "quiz")["ada"].score == 2

    edit(file, 'Right("RMSE", "Yes."), Wrong("MAE"', 'Wrong("RMSE", "Oh."), Right("MAE"')
    edit(file, "grows most", "grows least")
    refusal = course("grade", "quiz", cwd=root).stderr
    assert "questions/mine.py has changed" in refusal and "course teach ." in refusal
    say("teach .")
    assert graded(root, "quiz")["ada"].score == 1
    notebook = handed_out(root, "quiz")
    assert notebook.cells[0].source == "# My own title"
    assert "grows least" in cell(notebook, "question-1-question").source

    edit(file, 'Wrong("RMSE"', 'Right("RMSE"')
    say("teach .")
    file.unlink()
    assert "No longer in questions/, so judged as before: bus" in say("teach .")
    assert graded(root, "quiz")["ada"].score == 2


def test_points_reach_the_heading_and_no_edit_of_a_prompt_is_lost(root, say):
    file, source = write_questions(root, BUS), root / "solutions/quiz/quiz.ipynb"
    say("assign quiz bus")
    edit(source, "grows most?", "grows most? Think first.")
    edit(file, "objective=1,", "objective=1, points=3,")
    say("teach .")
    notebook = handed_out(root, "quiz")
    text = cell(notebook, "question-1-question").source
    assert text.startswith("### Question 1 (3 marks)") and "Think first." in text
    assert questions_in(each.source for each in notebook.cells)["question-1"].points == 3
    edit(file, "grows most?", "grows the most?")
    assert "changed the cell question-1-question in the notebook" in say("teach .", 1)
    assert "Think first." in source.read_text(encoding="utf-8")


def test_an_option_that_students_saw_cannot_change(root, say):
    file = write_questions(root, BUS)
    say("assign quiz bus --exam")
    before = handout(root, "quiz")
    edit(file, '"Bias"', '"MAPE"')
    assert "questions/mine.py, question bus: its numbers, options" in say("teach .", 1)
    edit(file, '"MAPE"', '"Bias"')
    say("teach .")
    assert handout(root, "quiz") == before


def test_the_same_command_changes_nothing_and_another_needs_replace(root, say):
    say("assign week --lesson 1,3 --count 4")
    before, source = handout(root, "week"), root / "solutions/week/week.ipynb"
    shutil.rmtree(source.parent)
    assert "It has changed" not in say("assign week --lesson 3 --lesson 1 --count 4")
    assert handout(root, "week") == before

    edit(source, "Throughout", "In all questions")
    say("assign week --lesson 1,3 --count 4")
    assert "--replace" in say("assign week r2-zero", 2)
    assert "In all questions" in handout(root, "week")["week.ipynb"]
    assert "It has changed" in say("assign week r2-zero --replace")
    kept = sorted(root.glob("replaced/solutions/week/*/week.ipynb"))[-1]
    assert "In all questions" in kept.read_text(encoding="utf-8")
    assert kept.with_suffix(".json").exists()


def test_a_selection_is_numbered_from_one_and_a_deleted_question_is_not_handed_out(root, say):
    say("assign week exam-flow-meter houses-mse-rmse drill-bias")
    headings = re.findall(r"### Question \d+", handout(root, "week")["week.ipynb"])
    assert headings == [f"### Question {number}" for number in (1, 2, 3)]

    def delete(notebook):
        notebook.cells = [each for each in notebook.cells if not each.id.startswith("question-2")]

    change(root / "solutions/week/week.ipynb", delete)
    say("teach .")
    known = questions_in(each.source for each in handed_out(root, "week").cells)
    assert [f"question-{number}" in known for number in (1, 2, 3)] == [True, False, True]
    hand_in(root, "week", ada=worked(root, "week", "ada", wrong=["drill-bias"]))
    assert "1 of 2 automatic" in course("check", "submitted/ada/week", cwd=root).stdout


def test_homework_and_exams_do_not_share_a_question_of_the_classs_own(root, say):
    write_questions(root, BUS)
    assert "is in the exam final" in say("assign week SECRET-choice", 2)
    printed = say("assign week --lesson 2 --count 3")
    assert "bus" in printed and "SECRET" not in printed
    assert "whose handout holds its answer" in say("assign resit bus --exam", 2)
    hand_in(root, "final", ada=worked(root, "final", "ada"))
    say("assign again SECRET-choice")
    assert "only in a sealed exam" in say("assign more SECRET-work", 2)


def test_a_draw_prefers_what_is_unused_and_skips_another_exams_file(root):
    offers = [each for each in Catalogue(root).offers.values() if each.item.lesson == 2]
    pool = [each for each in offers if may_be_drawn(each, "midterm", exam=True)]
    assert any(each.file for each in offers if may_be_drawn(each, "Exam", exam=True))
    assert not any(each.file or each.problem().further for each in pool)
    first = drawn(pool, 6, Draw("a"), [], ())
    second = drawn(pool, 6, Draw("a"), [], [each.id for each in first])
    assert [each.place[1] for each in first] == [1, 1, 2, 2, 3, 3]
    assert len({each.id for each in first + second}) == 12
    assert first != drawn(pool, 6, Draw("b"), [], ())


@pytest.mark.parametrize(
    ("command", "says"),
    [
        ("assign week", "Say which questions"),
        ("assign r2-zero houses-mae", "Name the assignment first"),
        ("assign ../week r2-zero", "cannot name an assignment"),
        ("assign 07_exam r2-zero", "one of the course's checkpoints"),
        ("assign week r2-zerro", "Did you mean r2-zero"),
        ("assign week r2-zero r2-zero", "named twice"),
        ("assign week valuation-baseline", "needs the notebook around it"),
        ("assign week r2-zero --count 2", "--count needs --lesson"),
        ("assign week --lesson 1 --count 0", "1 or more"),
        ("assign week --lesson 1 --count 99", "can be drawn from there"),
        ("assign week --lesson 1 --count 101", "at most 100"),
        ("assign final SECRET-choice --replace", "final is a sealed exam"),
        ("teach . --homework final", "made final as a sealed exam"),
    ],
)
def test_a_bad_request_is_refused_and_writes_nothing(root, say, command, says):
    assert says in say(command, 2)
    assert [each.name for each in (root / "solutions").iterdir()] == ["final"]
    assert [each.name for each in (root / "keys").glob("*.json")] == ["final.json"]


def test_work_that_was_handed_in_keeps_its_questions(root, say):
    say("assign week r2-zero")
    hand_in(root, "week", ada=worked(root, "week", "ada"))
    before = read_key(root, "week")
    assert "has been handed in" in say("assign week houses-mae --replace", 2)
    assert read_key(root, "week") == before


@pytest.mark.parametrize("lost", ["question-1-own", "question-1"])
def test_a_question_that_lost_a_cell_is_not_handed_out(root, say, lost):
    def delete(notebook):
        notebook.cells.remove(cell(notebook, lost))

    change(root / "solutions/final/final.ipynb", delete)
    assert f"Question 1 has lost its cell {lost}," in say("teach .", 1)


def test_a_lost_or_newer_key_is_named(root, prototype, say):
    edit(root / "keys/final.json", '{"format": 1', '{"format": 2')
    with pytest.raises(InputError, match="newer version"):
        read_key(root, "final")
    (root / "keys/final.json").unlink()
    assert "keys/final.json is missing" in say("teach .", 1)
    edit(root / "solutions/final/final.ipynb", "Throughout", "Always")
    say(f"assign final {' '.join(EVERY_ID)} --exam --replace")
    assert read_key(root, "final").entries == read_key(prototype, "final").entries
    assert "Always" in handout(root, "final")["final.ipynb"]


def test_the_list_has_the_classs_own_and_says_where_they_are_used(root, say):
    listed = say("questions --lesson 2")
    assert "SECRET-metric  (questions/exam.py, a number, own numbers, in final)" in listed
    assert "drill-sorted-misses" in listed and "drill-bias" not in listed
    assert "SECRET solution" in say("questions SECRET-number")
    write_questions(root, BUS.replace("Right", "Wrong"))
    assert "questions/mine.py, question bus: no option is Right" in say("questions", 1)
    assert "questions/mine.py, question bus: no option is Right" in say("assign week bus", 2)
