"""Marks added up by lesson and by mistake, for one student or for a class."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from course_lib.checking.mistakes import MISTAKES, is_own_mistake
from course_lib.grading.classroom.results import CellResult, StudentResult


@dataclass
class Marks:
    earned: float = 0
    possible: float = 0

    def add(self, cell: CellResult) -> None:
        if cell.score is not None:
            self.earned += cell.score
            self.possible += cell.max_score

    @property
    def share(self) -> float:
        return min(self.earned / self.possible, 1) if self.possible else 0


@dataclass
class MistakeTally:
    # Finishes "14 of 60 ...".
    title: str
    students: dict[str, StudentResult] = field(default_factory=dict)
    questions: set[str] = field(default_factory=set)


def lesson_of(cell: CellResult) -> int | None:
    return cell.ruling.lesson if cell.ruling else None


def source_of(cell: CellResult) -> str:
    """The id that the instructor knows, if the notebook has another. No student may see it."""
    ruling = cell.ruling
    return ruling.source if ruling and ruling.source != ruling.question else ""


def slips_in(cell: CellResult) -> dict[str, int]:
    """The title and the lesson of each mistake behind a lost mark. Full marks overrule them."""
    if not cell.ruling or (cell.score or 0) >= cell.max_score:
        return {}
    slips = {}
    for name in cell.ruling.mistakes:
        if name in MISTAKES:
            slips[MISTAKES[name].title] = MISTAKES[name].lesson
        elif is_own_mistake(name):
            slips[name] = cell.ruling.lesson
    return slips


def by_lesson(students: Iterable[StudentResult]) -> dict[int, Marks]:
    lessons: dict[int, Marks] = defaultdict(Marks)
    for student in students:
        for cell in student.cells:
            if (lesson := lesson_of(cell)) is not None:
                lessons[lesson].add(cell)
    return dict(sorted(lessons.items()))


def by_mistake(students: Iterable[StudentResult]) -> list[MistakeTally]:
    """The most common first. A student who repeats a mistake is counted once."""
    slips: dict[str, MistakeTally] = {}
    for student in students:
        for cell in student.cells:
            for title in slips_in(cell):
                slip = slips.setdefault(title, MistakeTally(title))
                slip.students[student.student_id] = student
                slip.questions.add(source_of(cell) or cell.name)
    return sorted(slips.values(), key=lambda slip: -len(slip.students))
