"""What is compared: one piece of work, and who handed it in."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from course_lib.checking.verdict import Outcome
from course_lib.grading.running.result import Ruling, Traces
from course_lib.questions.seeded import normalised_id
from course_lib.text.lists import listed


@dataclass(frozen=True, eq=False)
class HandIn:
    # More than one for a team.
    students: tuple[str, ...]
    traces: Traces
    rulings: Mapping[str, Ruling]

    @property
    def typed_id(self) -> str:
        return self.traces.get("typed_id", "")

    @cached_property
    def variant(self) -> str:
        """The typed id in the form that picks the numbers."""
        return normalised_id(self.typed_id)

    @property
    def answers(self) -> Mapping[str, object]:
        return self.traces.get("answers", {})

    def is_right(self, cell: str) -> bool:
        return cell in self.answers and self.rulings[cell].outcome == Outcome.RIGHT


# A piece of work, and a fact about it.
Flag = tuple[HandIn, str]


def authors(works: Iterable[HandIn]) -> str:
    return listed(sorted(student for work in works for student in work.students), 5)


def cell_name(cell: str) -> str:
    return cell.rpartition("/")[2]
