"""Take from one student's graded work what the flags will compare. Workers run this."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import is_solution

from course_lib.grading.copying.writing import LONG, letters_of
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.grading.running.marking import Mark
from course_lib.grading.running.result import Traces
from course_lib.questions.kinds import Function, Work
from course_lib.questions.question import Question
from course_lib.questions.seeded import normalised_id

_MOST_CHARACTERS = 500
_MOST_LETTERS = 5000


def traces_of(
    typed_id: str, marks: Mapping[str, Mark], notebooks: Mapping[str, NotebookNode]
) -> Traces:
    """`marks` are by "notebook/cell". An answer that was given under another id is left out."""
    answers, expected, variant = {}, {}, normalised_id(typed_id)
    for cell, mark in marks.items():
        question, judgement = mark.question, mark.judgement
        if not question or not judgement:
            continue
        if judgement.verdict.judged and normalised_id(judgement.student_id) == variant:
            answers[cell] = _bounded(judgement.answer)
        # Copied code runs on the student's own numbers, and a model's answer is slow to find.
        if variant and question.personal and not isinstance(question.answer, Function | Work):
            expected[cell] = expected_of(question, typed_id)
    writing = {
        f"{name}/{grade_id(cell)}": letters[:_MOST_LETTERS]
        for name, notebook in notebooks.items()
        for cell in notebook.cells
        if cell.cell_type != "code" and is_solution(cell)
        if len(letters := letters_of(cell.source[: 10 * _MOST_LETTERS])) >= LONG
    }
    return Traces(typed_id=typed_id, answers=answers, expected=expected, writing=writing)


def expected_of(question: Question, typed_id: str) -> Any:
    """None if the question's own code fails for this id, which must not stop the grading."""
    try:
        return question.model_answer(typed_id)
    except Exception:
        return None


def _bounded(answer: Any) -> Any:
    text = json.dumps(answer)
    return answer if len(text) <= _MOST_CHARACTERS else hashlib.sha256(text.encode()).hexdigest()
