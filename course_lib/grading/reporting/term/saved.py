"""Each assignment's summary is saved, and made again only when something under it has changed.

Every `course grade` writes the term's report, and must not read the whole term's work each time.
"""

import json
from contextlib import suppress
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.last_graded import LastGraded
from course_lib.grading.classroom.results import ClassResults
from course_lib.grading.classroom.roster import Roster
from course_lib.grading.reporting.all_cores import on_all_cores
from course_lib.grading.reporting.term.stamps import stamps_of
from course_lib.grading.reporting.term.summary import AssignmentSummary, WorkSummary, summarise

# Raise it whenever the same work would get another summary.
FORMAT = 1
# In submissions to read.
_WORTH_A_FORK = 150


def saved_folder(course: CourseDirectory) -> Path:
    return Path(course.root, ".term")


def summaries(
    course: CourseDirectory, gradebook: Gradebook, roster: Roster, known: ClassResults | None
) -> list[AssignmentSummary]:
    """Of the assignments with any work. `known` are results that were just read."""
    # The stamps come first, so that a change during the reading is noticed next time.
    stamps = stamps_of(course, gradebook, roster)
    files = {name: saved_folder(course) / f"{name}.json" for name in stamps}
    found = {name: _read(files[name], stamp) for name, stamp in stamps.items()}
    due = [name for name, summary in found.items() if not (summary and _agree(summary, known))]

    def save(name: str) -> None:
        try:
            summary, stamp = summarise(LastGraded(course, gradebook, name)), stamps[name]
        except Exception as error:
            # Whatever is wrong with one assignment must not stop the grading of another. With no
            # stamp, it is tried again next time.
            cause = str(error) if isinstance(error, InputError) else f"{error!r}."
            summary, stamp = AssignmentSummary(name, fault=cause), ""
        write_text(files[name], json.dumps({"format": FORMAT, "stamp": stamp, "summary": summary}))

    # A fork must open a connection of its own.
    gradebook.db.rollback()
    gradebook.engine.dispose()
    on_all_cores(save, due, least_each=1 + _WORTH_A_FORK // (len(roster.people) + 1))
    return list(filter(None, (found | {name: _read(files[name]) for name in due}).values()))


def _agree(summary: AssignmentSummary, known: ClassResults | None) -> bool:
    """A stamp does not cover everything that makes a result stale, such as a damaged copy."""
    if not known or known.assignment != summary.name:
        return True
    statuses = {s.student_id: s.status for s in known.students if s.status != "missing"}
    return statuses == {student: work.status for student, work in summary.work.items()}


def _read(file: Path, stamp: str | None = None) -> AssignmentSummary | None:
    """None if the file is damaged, or lacks the stamp that is asked for."""
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        saved = json.loads(file.read_bytes())
        if saved["format"] == FORMAT and stamp in (None, saved["stamp"]):
            summary = AssignmentSummary(*saved["summary"])
            return summary._replace(
                work={who: WorkSummary(*own) for who, own in summary.work.items()}
            )
    return None
