"""One command at a time may change an assignment's record."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.ledger import record_folder


def alone(course: CourseDirectory, assignment: str) -> AbstractContextManager[None]:
    busy = f"Another `course grade` or `course mark` is working on {assignment}."
    return exclusive(record_folder(course, assignment) / "lock", busy)


@contextmanager
def exclusive(file: Path, busy: str, wait: float = 0) -> Iterator[None]:
    """SQLite's lock works on every system, and is released however the process ends.

    `busy` is the error's message, if another process still has the lock after `wait` seconds.
    """
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file, timeout=wait)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError:
            raise InputError(busy) from None
        except sqlite3.DatabaseError:
            raise InputError(f"{file} is damaged. Delete it.") from None
        yield
