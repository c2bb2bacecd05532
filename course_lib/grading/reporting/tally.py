"""Marks added up by lesson and by mistake, for one student or for a class."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from course_lib.checking.mistakes import MISTAKES, is_own_mistake
from course_lib.grading.classroom.results import CellResult, StudentResult
from course_lib.grading.classroom.topics import Topic
from course_lib.grading.running.result import Ruling

# A notebook's name and a cell's.
Place = tuple[str, str]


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
    tested = cell.ruling or cell.topic
    return tested.lesson if tested else None


def source_of(cell: CellResult) -> str:
    """The id that the instructor knows, if the notebook has another. No student may see it."""
    if ruling := cell.ruling:
        return ruling.source if ruling.source != ruling.question else ""
    return cell.topic.source if cell.topic else ""


def awaited(students: Iterable[StudentResult]) -> set[Place]:
    """The cells in which anyone waits for a mark."""
    return {(c.notebook, c.name) for each in students for c in each.cells if c.score is None}


def tested_by(cell: CellResult, waiting: Collection[Place]) -> Ruling | Topic | None:
    """The lesson and the objective for which the cell's mark counts, if it does."""
    if cell.score is None or not cell.max_score:
        return None
    # While marks are awaited, the zeros of those who wrote nothing are not a fair sample.
    is_fair = cell.ruling or cell.marked_by_hand or (cell.notebook, cell.name) not in waiting
    return (cell.ruling or cell.topic) if is_fair else None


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


def by_lesson(students: Collection[StudentResult]) -> dict[int, Marks]:
    lessons: dict[int, Marks] = defaultdict(Marks)
    waiting = awaited(students)
    for student in students:
        for cell in student.cells:
            if tested := tested_by(cell, waiting):
                lessons[tested.lesson].add(cell)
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
