"""Carry manual marks over to a question's new points, in proportion."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from course_lib.grading.classroom.gradebook import Recorder
from course_lib.grading.marksheets.waiting import ClassAnswers


class RescaledMark(NamedTuple):
    student: str
    key: str
    score: float
    comment: str


def rescaled(score: float, old_points: float, new_points: float) -> float:
    """
    >>> rescaled(1.5, 3, 4), rescaled(0.1, 0.3, 3)
    (2.0, 1.0)
    """
    return round(score * new_points / old_points, 9)


def marks_to_rescale(now: ClassAnswers) -> Iterator[RescaledMark]:
    """For each answer that waits only because its question's points have changed."""
    for student, stored in now.record.results.items():
        for key, shelf in stored.shelf.items():
            cell = now.cell(student, key)
            own = [m for m in shelf if m.answer == stored.answers.get(key, ()) and m.max_score]
            if not (own and cell and cell.manual and cell.score is None):
                continue
            last = own[-1]
            # Extra credit is not a share of the points, so a person must decide on it.
            is_plain = last.is_confirmed and not last.extra_credit
            if is_plain and last.score is not None and last.max_score:
                score = rescaled(last.score, last.max_score, cell.max_score)
                yield RescaledMark(student, key, score, last.comment or "")


def enter_rescaled(now: ClassAnswers, marks: Sequence[RescaledMark]) -> None:
    recorder = Recorder(now.record)
    for student, key, score, comment in marks:
        recorder.give_mark(student, key, score)
        recorder.change_comment(student, key, (), comment)
    recorder.commit()
