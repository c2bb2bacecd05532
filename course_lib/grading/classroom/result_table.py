"""What grading learnt that nbgrader has no column for, in a table of its own in the gradebook.

There it changes in the same transaction as the marks, and shares their backups.
"""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy import Column, MetaData, String, Table, Text, inspect, select

from course_lib.grading.classroom.answers import Answer
from course_lib.grading.classroom.ledger import FORMAT, check_format
from course_lib.grading.classroom.mark_sheet import StudentRows
from course_lib.grading.running.result import Ruling, Traces

TABLE = Table(
    "course_result",
    MetaData(),
    Column("assignment", String(128), primary_key=True),
    Column("student", String(128), primary_key=True),
    Column("result", Text(), nullable=False),
)


class ManualMark(NamedTuple):
    """What a person entered for a cell, and what they were looking at."""

    score: float | None
    extra_credit: float | None
    comment: str | None
    attempt: str
    # None if it cannot be known.
    answer: Answer | None
    max_score: float | None
    automatic: float | None
    is_confirmed: bool = True


@dataclass
class StoredResult:
    attempt: str = ""
    # The attempt's content, and a digest of that with all else that can change a mark.
    content: str = ""
    inputs: str = ""
    confined: bool = True
    unreadable: bool = False
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    traces: Traces = field(default_factory=Traces)
    # The SHA-256 of each graded notebook, by its file's name.
    notebooks: dict[str, str] = field(default_factory=dict)
    # The rest are by "notebook/cell". A score is None where a person has to give it.
    scores: dict[str, float | None] = field(default_factory=dict)
    max_scores: dict[str, float] = field(default_factory=dict)
    rulings: dict[str, Ruling] = field(default_factory=dict)
    # The tests whose score is None, each with the reason.
    held: dict[str, str] = field(default_factory=dict)
    # What the manual marks that are now in the gradebook were given for.
    answers: dict[str, Answer] = field(default_factory=dict)
    # Manual marks for other answers. Each returns if its answer does.
    shelf: dict[str, list[ManualMark]] = field(default_factory=dict)
    # Manual marks that nbgrader or release 0.1.0 kept through a regrade, perhaps of other work.
    unconfirmed: list[str] = field(default_factory=list)

    def is_unconfirmed(self, key: str, rows: StudentRows) -> bool:
        return key in self.unconfirmed and key in rows.to_review

    def overruled(self, key: str, attempts: set[str]) -> ManualMark | None:
        """An earlier mark for this cell of one of `attempts`, unless it no longer matters."""
        if key not in self.shelf:
            return None
        marks = [mark for mark in self.shelf[key] if mark.attempt in attempts]
        marks = [mark for mark in marks if mark.score is not None or mark.extra_credit]
        full = self.max_scores.get(key)
        if not marks or not full:
            return None
        is_full_anyway = marks[-1].score == self.scores.get(key) == full
        return None if is_full_anyway and not marks[-1].extra_credit else marks[-1]


def read_results(gradebook: Gradebook, assignment: str) -> dict[str, StoredResult]:
    """By student. A damaged row is left out, so its work is graded again."""
    if not inspect(gradebook.db.connection()).has_table(TABLE.name):
        return {}
    rows = select(TABLE.c.student, TABLE.c.result).where(TABLE.c.assignment == assignment)
    results = {}
    for student, text in gradebook.db.execute(rows):
        if result := _parsed(text):
            results[student] = result
    return results


def _parsed(text: str) -> StoredResult | None:
    with suppress(json.JSONDecodeError, TypeError, KeyError, AttributeError):
        saved = json.loads(text)
        check_format(saved.pop("format"), "The gradebook")
        result = StoredResult(**saved)
        result.rulings = {key: Ruling(**ruling) for key, ruling in saved["rulings"].items()}
        result.answers = {key: Answer(*answer) for key, answer in saved["answers"].items()}
        result.shelf = {key: list(map(_mark, marks)) for key, marks in saved["shelf"].items()}
        return result
    return None


def _mark(saved: list[Any]) -> ManualMark:
    mark = ManualMark(*saved)
    return mark._replace(answer=mark.answer and Answer(*mark.answer))


def write_result(gradebook: Gradebook, assignment: str, student: str, result: StoredResult) -> None:
    """Within the session's transaction."""
    text = json.dumps({"format": FORMAT, **vars(result)}, default=vars)
    theirs = (TABLE.c.assignment == assignment, TABLE.c.student == student)
    gradebook.db.execute(TABLE.delete().where(*theirs))
    row = {"assignment": assignment, "student": student, "result": text}
    gradebook.db.execute(TABLE.insert(), row)
