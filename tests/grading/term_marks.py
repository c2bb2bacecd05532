"""A term that is given as each student's percentages."""

from datetime import date, datetime

from course_lib.grading.classroom.roster import Roster
from course_lib.grading.lms.person import Person
from course_lib.grading.reporting.term.falling_behind import falling_behind
from course_lib.grading.reporting.term.overview import term_of
from course_lib.grading.reporting.term.page import term_page
from course_lib.grading.reporting.term.summary import AssignmentSummary, WorkSummary


def scored(percent, status="graded", **fields):
    fields = {"objectives": {"1.2": (percent / 10, 10)}} | fields
    return WorkSummary("", status, percent / 10, percent / 100, **fields)


def term_with(marks, sections=None, excluded=(), **fields):
    """A mark is a percentage, a `WorkSummary` or None for no work, in hw1, hw2 and so on."""
    people = {s: Person(s, sections=(sections or {}).get(s, ())) for s in marks}
    summaries = []
    for number, column in enumerate(zip(*marks.values(), strict=True), 1):
        handed = {s: mark for s, mark in zip(marks, column, strict=True) if mark is not None}
        work = {s: m if isinstance(m, WorkSummary) else scored(m) for s, m in handed.items()}
        summaries.append(AssignmentSummary(f"hw{number}", 10, work, **fields))
    return term_of(summaries[::-1], Roster(people, set(people)), excluded, datetime(2030, 1, 1))


def page_of_term(term):
    return term_page(term, falling_behind(term), {}, "my-class", date(2030, 1, 1))
