"""Right and wrong answers to any question, as the code that a student would type."""

import copy
import math

import nbformat
import numpy as np

from course_lib import metrics
from course_lib.checking.any_number import rounds_to
from course_lib.checking.mistakes import candidates
from course_lib.checkpoints.notebook_format import question_checked_by
from course_lib.materials import EXERCISES
from course_lib.questions.kinds import (
    Choice,
    Function,
    Gap,
    MetricValue,
    MultipleChoice,
    Number,
    Parts,
    Work,
    Wrong,
)
from course_lib.questions.kinds.parts import Truth


def right_code(question, student_id=""):
    return question.model_code(student_id)


def wrong_codes(question, student_id=""):
    """Every wrong choice, and every slip that changes the answer at three digits."""
    kind, name = question.met_by(student_id).answer, question.variable
    if isinstance(kind, Function):
        model = kind.expression(None).replace(f"def {name}(", "def _model(")
        bodies = ["1.0", "1.1 * _model(*arguments)", "_model(*arguments) + 1"]
        return [f"{model}\ndef {name}(*arguments):\n    return {body}" for body in bodies]
    if isinstance(kind, Work):
        return [f"{name} = {dict.fromkeys(kind.keys, value)!r}" for value in (1, [1, 2], "no")]
    return [f"{name} = {value}" for value in _wrong_values(kind, question.case(student_id))]


def _wrong_values(kind, case):
    if isinstance(kind, Parts):
        right = {label: part.expression(own) for label, part, own in kind.each(case)}
        return [
            "{" + ", ".join(f"{k!r}: {v}" for k, v in (right | {label: value}).items()) + "}"
            for label, part, own in kind.each(case)
            for value in _wrong_values(part, own)
        ]
    if isinstance(kind, Truth):
        return [str(not kind.true)]
    if isinstance(kind, Gap):
        return [repr(option.text) for option in kind.options if type(option) is Wrong] + ["'no'"]
    if isinstance(kind, Choice):
        letters, right = kind.texts(case), set(kind.right_letters(case))
        if isinstance(kind, MultipleChoice):
            return [repr("".join(sorted(right ^ {letter}))) for letter in letters]
        return [repr(letter) for letter in letters if letter not in right]
    if isinstance(kind, MetricValue):
        problem = kind.problem(case)
        truth, slips = problem.score(kind.metric), candidates(problem, kind.metric)
    else:
        assert isinstance(kind, Number)
        truth, slips = float(case.evaluate(kind.formula)), kind.candidates(case)
    typed = [f"{slip.value:#.3g}" for slip in slips if math.isfinite(slip.value)]
    changed = [text for text in typed if not rounds_to(truth, float(text), 3)]
    return [*map(repr, changed), repr(truth * 1.37 + 11.3)]


def judged(question, code, student_id=""):
    """The verdict on an answer cell, without a kernel."""
    namespace = {"np": np, "metrics": metrics, "student_id": student_id}
    namespace |= question.case(student_id).given
    exec(code, namespace)
    return question.judge(question.answer.observe(question.variable, namespace), student_id)


def exercise(name):
    return nbformat.read(EXERCISES / name / f"{name}.ipynb", as_version=4)


def questions_of(notebook, questions=None):
    return list(filter(None, (question_checked_by(c.source, questions) for c in notebook.cells)))


def submission(name, student_id, wrong=(), which=0, released=None, questions=None):
    """The released checkpoint, worked: right, but for the question ids in `wrong`."""
    notebook = copy.deepcopy(released) if released else exercise(name)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["student-id"].source = f"student_id = {student_id!r}"
    for question in questions_of(notebook, questions):
        code = right_code(question, student_id)
        if question.source in wrong:
            codes = wrong_codes(question, student_id)
            # The right code runs first, since later questions may build on its variables.
            code += "\n" + codes[which % len(codes)]
        cells[f"{question.id}-answer"].source += "\n" + code
    return notebook
