"""Write the term's page and its table."""

from datetime import UTC, datetime
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.lock import exclusive
from course_lib.grading.classroom.results import ClassResults
from course_lib.grading.classroom.roster import load_roster
from course_lib.grading.classroom.roster_file import ANY_ASSIGNMENT
from course_lib.grading.reporting.places import free_stem, grades_folder
from course_lib.grading.reporting.term.falling_behind import falling_behind
from course_lib.grading.reporting.term.overview import term_of
from course_lib.grading.reporting.term.page import term_page
from course_lib.grading.reporting.term.saved import saved_folder, summaries
from course_lib.grading.reporting.term.table import is_another_table, term_csv

_PATIENCE_SECONDS = 300


def write_term(
    course: CourseDirectory, gradebook: Gradebook, known: ClassResults | None = None
) -> list[Path]:
    """Returns the page and the table. `known` are any results that were just read."""
    grades = grades_folder(course)
    stem = free_stem("term", gradebook, lambda stem: is_another_table(grades / f"{stem}.csv"))
    page, table = (grades / f"{stem}{suffix}" for suffix in (".html", ".csv"))
    busy = f"Another command is still writing {page}. Run this one again when it has finished."
    # Of two runs at once, the one that writes last must also have read last.
    with exclusive(saved_folder(course) / "lock", busy, wait=_PATIENCE_SECONDS):
        roster, now = load_roster(course, gradebook, ANY_ASSIGNMENT), datetime.now(UTC)
        found = summaries(course, gradebook, roster, known)
        excluded = course.student_id_exclude.split(",")
        term = term_of(found, roster, excluded, now.replace(tzinfo=None))
        behind = falling_behind(term)
        faults = {each.name: each.fault for each in found if each.fault}
        title, today = Path(course.root).name, now.astimezone().date()
        write_text(table, term_csv(term, behind))
        write_text(page, term_page(term, behind, faults, title, today))
    return [page, table]
