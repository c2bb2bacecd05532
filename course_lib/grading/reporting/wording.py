"""The words, the figures and the templates that the reports share."""

from functools import cache
from pathlib import Path

import jinja2

from course_lib.grading.classroom.results import ClassResults, StudentResult
from course_lib.grading.lms.systems import system_of
from course_lib.grading.reporting import prose
from course_lib.syllabus import LESSONS, lesson_name
from course_lib.text.lists import listed
from course_lib.text.numbers import count, marks, percent

TEMPLATES = Path(__file__).with_name("templates")


def lateness(student: StudentResult) -> str:
    """For example "2 hours late, which cost 1 mark". Empty for work that was on time."""
    if not student.late:
        return ""
    units = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}
    spans = (
        f"{count(student.seconds_late // seconds, unit)} late"
        for unit, seconds in units.items()
        if student.seconds_late >= seconds
    )
    cost = f", which cost {count(student.late_penalty, 'mark')}" if student.late_penalty else ""
    return next(spans, "late") + cost


def anonymous_work(results: ClassResults) -> int:
    """How many submissions have no name, because the LMS hid it."""
    senders = {sender for student in results.students for sender, _ in student.origins[:1]}
    senders |= {work.sender for work in results.held}
    return sum(system_of(sender).is_anonymous(sender) for sender in senders)


def why_no_score(student: StudentResult, anonymous: int) -> str:
    if student.status == "missing":
        return "no work has their name" if anonymous else "handed in nothing"
    return student.reason


def with_id(student: StudentResult) -> str:
    same = student.name == student.student_id
    return student.name if same else f"{student.name} ({student.student_id})"


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters |= {
        "marks": marks,
        "count": count,
        "listed": listed,
        "lateness": lateness,
        "lesson_name": lesson_name,
        "markdown": prose.text_with_numbers,
        "typed_markdown": prose.students_text,
        "percent": percent,
    }
    environment.globals["LESSONS"] = LESSONS
    return environment
