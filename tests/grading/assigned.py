"""Assignments that `course assign` made, as students get them and hand them in."""

import re
import textwrap

import nbformat

from course_lib.grading.keys.key import read_key
from course_lib.questions.kinds import Written
from tests.answers import submission
from tests.grading.handed_out import handout
from tests.grading.ordinary import cell

IMPORTS = """\
import numpy as np
from course_lib.questions.kinds import *
from course_lib.questions.question import Picture, Question
"""
# One of each kind. Every word that students must not see has SECRET in it.
EVERY_KIND = """
def ask(name, answer, **more):
    words = {"hints": ("SECRET hint",), "solution": "SECRET solution", "prompt": "Answer this."}
    return Question(id=f"SECRET-{name}", lesson=2, objective=1, answer=answer, **words | more)

def options(*texts):
    wrong = (Wrong(text, f"SECRET not {text}", "picked the SECRET option") for text in texts[1:])
    return Right(texts[0], "SECRET why"), *wrong

def judge(answers, given):
    from course_lib.checking.verdict import Outcome, Verdict
    return Verdict(Outcome.RIGHT if answers["size"] == 271828 else Outcome.WRONG, "SECRET verdict")

QUESTIONS = [
    ask("metric", MetricValue("rmse"), draw=lambda draw: draw.rows(5), unit="days"),
    ask(
        "number",
        Number("size * 31415", Slip("size", "SECRET slip", "forgot-root"), exact=True),
        draw=lambda draw: {"size": draw.integer(2, 900)},
    ),
    ask("choice", Choice(*options("north", "south", "east", "west"))),
    ask("several", MultipleChoice(Right("oak", "SECRET too"), *options("elm", "ash", "fir"))),
    ask("claim", TrueFalse(False, *options("rain", "snow", "wind"), if_wrong="SECRET claim")),
    ask(
        "pairs",
        Matching(Pair("x", "red", "SECRET 1"), Pair("y", "blue", "SECRET 2"), spare=("pink",)),
    ),
    ask("offered", Gap(*options("sqrt", "log", "exp"), offer=True)),
    ask("typed", Gap(*options("SECRETword", "SECRETother"))),
    ask("parts", Parts({"a": Number("1.6180"), "b": Choice(*options("up", "down"))})),
    ask("function", Function("score", "return np.mean(abs(actual - predicted))", metric="mae")),
    ask("work", Work({"size": "a number"}, "SECRET_work = {'size': 271828}", judge)),
    ask("written", Written("SECRET model answer", {"SECRET line": 2}), points=2),
]
"""
EVERY_ID = [f"SECRET-{name}" for name in re.findall(r'ask\(\s*"(\w+)"', EVERY_KIND)]


def write_questions(root, source, file="mine.py"):
    (root / "questions").mkdir(exist_ok=True)
    path = root / "questions" / file
    path.write_text(IMPORTS + textwrap.dedent(source), encoding="utf-8")
    return path


def handed_out(root, name):
    return nbformat.reads(handout(root, name)[f"{name}.ipynb"], 4)


def worked(root, name, student, wrong=(), written="My own words."):
    """Right, but for the questions whose own ids are in `wrong`."""
    questions = read_key(root, name).questions
    work = submission(name, student, wrong, released=handed_out(root, name), questions=questions)
    for question in questions.values():
        if isinstance(question.answer, Written):
            cell(work, question.id).source = written
    return work
