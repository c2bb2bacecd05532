"""What grading one attempt gives. It is plain data, which can be pickled or saved as JSON."""

from dataclasses import dataclass, field
from typing import Any, TypedDict


@dataclass(frozen=True)
class Ruling:
    """The verdict on a course question, reached outside the student's process."""

    # As the notebook names it.
    question: str
    # These three are the verdict's own.
    outcome: str
    message: str
    mistakes: list[str]
    # What it tests, and its id in the bank, the drills or the class's own questions.
    lesson: int
    objective: int
    source: str


class Traces(TypedDict, total=False):
    """What the copying flags compare between students. It changes no mark."""

    # As the student typed it.
    typed_id: str
    # The rest are by "notebook/cell". Each answer that was judged, or its digest if it is long.
    answers: dict[str, Any]
    # Where that differs between students: what would be right for this id.
    expected: dict[str, Any]
    # The letters and digits of each long written answer.
    writing: dict[str, str]


@dataclass
class Marked:
    """Cells are named "notebook/cell"."""

    unreadable: bool = False
    # The student may see the notes. The flags are for the instructor.
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    traces: Traces = field(default_factory=Traces)
    # None where a person has to give the score.
    scores: dict[str, float | None] = field(default_factory=dict)
    # The tests among those, each with the reason.
    held: dict[str, str] = field(default_factory=dict)
    rulings: dict[str, Ruling] = field(default_factory=dict)
    untouched: list[str] = field(default_factory=list)
    # The JSON text of each notebook that was run, with its hidden tests.
    notebooks: dict[str, str] = field(default_factory=dict)
