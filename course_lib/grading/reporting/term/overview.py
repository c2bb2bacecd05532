"""The assignments side by side: each student's term, and what a group of students found hard."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import NamedTuple

from course_lib.grading.classroom.roster import Roster
from course_lib.grading.reporting.tally import Marks
from course_lib.grading.reporting.term.summary import AssignmentSummary, WorkSummary

# Nobody is missing an assignment until this share of their section has handed it in.
HANDED_IN = 1 / 3
# A smaller section says too little, so the whole class is asked.
SMALLEST_SECTION = 5
# An objective is worth teaching again below this share of its marks.
WEAK = 0.7


class Objective(NamedTuple):
    lesson: int
    number: int


@dataclass
class StudentTerm:
    id: str
    name: str
    email: str
    sections: Sequence[str]
    # By assignment, in the term's order. One that is not yet expected of them is left out.
    work: dict[str, WorkSummary] = field(default_factory=dict)
    objectives: dict[Objective, Marks] = field(default_factory=dict)
    # The assignments in which they made each mistake, by its title.
    mistakes: dict[str, list[str]] = field(default_factory=dict)

    @property
    def shares(self) -> dict[str, float]:
        return {name: work.share for name, work in self.work.items() if work.share is not None}

    @property
    def average(self) -> float | None:
        shares = [
            work.share - work.penalty for work in self.work.values() if work.share is not None
        ]
        return statistics.fmean(shares) if shares else None

    @property
    def missing(self) -> list[str]:
        return [name for name, work in self.work.items() if work.status == "missing"]

    @property
    def last_handed_in(self) -> str:
        return next((name for name in reversed(self.work) if name not in self.missing), "")

    @property
    def recurring(self) -> list[tuple[str, list[str]]]:
        """The mistakes in more than one assignment, the most frequent first."""
        repeated = [(name, where) for name, where in self.mistakes.items() if len(where) > 1]
        return sorted(repeated, key=lambda pair: -len(pair[1]))

    @property
    def link(self) -> str:
        """To their latest feedback."""
        return next((work.link for work in reversed(self.work.values()) if work.link), "")


class Term(NamedTuple):
    # Those with any work, the earliest first.
    assignments: list[AssignmentSummary]
    students: list[StudentTerm]

    @property
    def objectives(self) -> list[Objective]:
        return sorted({objective for student in self.students for objective in student.objectives})

    @property
    def lessons_of_mistakes(self) -> dict[str, int]:
        works = (work for each in self.assignments for work in each.work.values())
        return {title: lesson for work in works for title, lesson in work.mistakes.items()}

    @property
    def sections(self) -> dict[str, list[StudentTerm]]:
        return _by_section(self.students)


def term_of(
    summaries: Iterable[AssignmentSummary], roster: Roster, excluded: Collection[str], now: datetime
) -> Term:
    """`now` is in UTC, with no zone attached."""
    assignments = [each for each in summaries if each.work or each.unowned]
    assignments.sort(key=lambda each: (each.when, _natural(each.name)))
    handed = {student: work for each in assignments for student, work in each.work.items()}
    students = []
    for student in (roster.people.keys() | handed.keys()) - set(excluded):
        person = roster.person(student)
        name = person.name or (student in handed and handed[student].name) or student
        students.append(StudentTerm(student, name, person.email, person.sections))
    students.sort(key=lambda one: (_natural(roster.person(one.id).last_name or one.name), one.id))

    nameless = {student for student, work in handed.items() if work.anonymous}
    members = set(roster.enrolled) or {student.id for student in students} - nameless
    expected = [student for student in students if student.id in members]
    for assignment in assignments:
        absent = _missing_from(assignment, expected, now)
        for one in students:
            if one.id in assignment.work:
                one.work[assignment.name] = assignment.work[one.id]
            elif one.id in absent:
                one.work[assignment.name] = WorkSummary(one.name, "missing")
    for one in students:
        _add_up(one)
    return Term(assignments, students)


def _natural(name: str) -> list[str]:
    """
    >>> sorted(["week10", "Week2"], key=_natural)
    ['Week2', 'week10']
    """
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name.lower())]


def _by_section(students: Iterable[StudentTerm]) -> dict[str, list[StudentTerm]]:
    sections = defaultdict(list)
    for student in students:
        for section in student.sections:
            sections[section].append(student)
    return {name: sections[name] for name in sorted(sections, key=_natural)}


def _missing_from(
    assignment: AssignmentSummary, students: Sequence[StudentTerm], now: datetime
) -> set[str]:
    def is_collected(group: Sequence[StudentTerm]) -> bool:
        return sum(one.id in assignment.work for one in group) >= HANDED_IN * len(group)

    if assignment.anonymous:
        return set()
    in_class, sections = is_collected(students), _by_section(students).items()
    in_section = {
        name: is_collected(all_) for name, all_ in sections if len(all_) >= SMALLEST_SECTION
    }
    return {
        one.id
        for one in students
        if one.id not in assignment.work
        and assignment.extended.get(one.id, assignment.due) < now.isoformat()
        and all([in_section[name] for name in one.sections if name in in_section] or [in_class])
    }


def _add_up(student: StudentTerm) -> None:
    student.objectives = marks_by_objective(student.work.values())
    for assignment, work in student.work.items():
        for mistake in work.mistakes:
            student.mistakes.setdefault(mistake, []).append(assignment)


def marks_by_objective(works: Iterable[WorkSummary]) -> dict[Objective, Marks]:
    totals: dict[Objective, Marks] = defaultdict(Marks)
    for work in works:
        for label, (earned, possible) in work.objectives.items():
            total = totals[_objective(label)]
            total.earned += earned
            total.possible += possible
    return dict(totals)


@cache
def _objective(label: str) -> Objective:
    return Objective(*map(int, label.split(".")))


class ObjectiveTally(NamedTuple):
    share: float
    students: int
    under_half: int


class CommonMistake(NamedTuple):
    title: str
    students: int
    # Those of them who made it in more than one assignment.
    repeating: int


def by_objective(students: Iterable[StudentTerm]) -> dict[Objective, ObjectiveTally]:
    """The weakest first."""
    found = defaultdict(list)
    for student in students:
        for objective, marks in student.objectives.items():
            found[objective].append(marks)
    tallies = {
        objective: ObjectiveTally(
            sum(marks.earned for marks in all_) / sum(marks.possible for marks in all_),
            len(all_),
            sum(marks.earned * 2 < marks.possible for marks in all_),
        )
        for objective, all_ in found.items()
    }
    return dict(sorted(tallies.items(), key=lambda pair: (pair[1].share, pair[0])))


def common_mistakes(students: Sequence[StudentTerm]) -> list[CommonMistake]:
    made = Counter(name for student in students for name in student.mistakes)
    repeated = Counter(name for student in students for name, _ in student.recurring)
    tallies = (CommonMistake(name, times, repeated[name]) for name, times in made.items())
    return sorted(tallies, key=lambda each: (-each.students, -each.repeating, each.title))


def medians(students: Iterable[StudentTerm]) -> dict[str, float]:
    """By assignment, before late penalties."""
    shares = defaultdict(list)
    for student in students:
        for name, share in student.shares.items():
            shares[name].append(share)
    return {name: statistics.median(all_) for name, all_ in shares.items()}
