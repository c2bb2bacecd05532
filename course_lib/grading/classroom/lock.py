"""One command at a time may change an assignment's record."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.ledger import record_folder


@contextmanager
def alone(course: CourseDirectory, assignment: str) -> Iterator[None]:
    """SQLite's lock works on every system, and is released however the process ends."""
    folder = record_folder(course, assignment)
    folder.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InputError(
                f"Another `course grade` or `course mark` is working on {assignment}."
            ) from None
        except sqlite3.DatabaseError:
            raise InputError(f"{folder / 'lock'} is damaged. Delete it.") from None
        yield
