"""An nbgrader course folder, with the settings that the stock commands would read in it."""

import glob
import os
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jupyter_core.paths import jupyter_config_path
from nbgrader.api import Assignment, Gradebook, MissingEntry
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DatabaseError
from traitlets.config import Config, PyFileConfigLoader

from course_lib.errors import InputError

TIMESTAMP = "timestamp.txt"
# nbgrader believes these files, so a student's own are dropped.
STAMPS = (TIMESTAMP, "submission_secret.txt")


def open_course(root: Path) -> CourseDirectory:
    """The course in `root`. Its `.config` holds all of nbgrader's settings."""
    # nbgrader runs `alembic` to make a gradebook, and this environment may not be activated.
    scripts = sysconfig.get_path("scripts")
    if scripts not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    # As under the stock commands, the settings may name a plugin that lies beside them.
    if str(root.resolve()) not in sys.path:
        sys.path.append(str(root.resolve()))
    config = Config({"CourseDirectory": {"root": str(root.resolve())}})
    for folder in (*reversed(jupyter_config_path()), str(root)):
        if (file := Path(folder, "nbgrader_config.py")).is_file():
            try:
                config.merge(PyFileConfigLoader(file.name, str(folder)).load_config())
            except Exception as error:
                raise InputError(f"{file} cannot be read: {error!r}") from None
    config.CourseDirectory.root = str(Path(root, config.CourseDirectory.root).resolve())
    return CourseDirectory(config=config)


@contextmanager
def open_gradebook(course: CourseDirectory) -> Iterator[Gradebook]:
    """The course's gradebook. Unlike nbgrader, it never makes a new one."""
    file = course.db_url.removeprefix("sqlite:///")
    if file != course.db_url and not Path(file).is_file():
        raise InputError(
            f"{course.root} has no gradebook. Run this in a class folder: `course teach DIR` makes "
            "one, and so does `nbgrader generate_assignment`."
        )
    restore = "restore it from a backup: it holds your manual marks."
    if file != course.db_url and not Path(file).stat().st_size:
        raise InputError(f"{file} is empty. If you can, {restore}")
    try:
        with Gradebook(course.db_url, course.course_id) as gradebook:
            yield gradebook
    except DatabaseError as error:
        name = file if file != course.db_url else "The gradebook"
        raise InputError(
            f"{name} cannot be used: {error.orig}. If another program has it open, close that and "
            f"try again. If it is damaged, {restore}"
        ) from None


def find_assignment(gradebook: Gradebook, name: str) -> Assignment:
    try:
        return gradebook.find_assignment(name)
    except MissingEntry:
        known = ", ".join(sorted(other.name for other in gradebook.assignments)) or "none"
        raise InputError(
            f"The gradebook has no assignment called {name}. It has: {known}."
        ) from None


def step_folder(course: CourseDirectory, step: str, assignment: str, student: str = ".") -> Path:
    """For example, `step_folder(course, course.feedback_directory, "ps1", "ada")`."""
    return Path(course.format_path(step, student, assignment))


def student_folders(course: CourseDirectory, step: str, assignment: str) -> dict[str, str]:
    """Each student's folder, under whatever layout the course has configured."""
    before, _, after = str(step_folder(course, step, assignment, "\0")).partition("\0")
    ending, separator, rest = after.partition(os.sep)
    # A glob for the whole path would look at each folder twice.
    found = glob.glob(f"{glob.escape(before)}*{glob.escape(ending)}")  # noqa: PTH207
    folders = filter(os.path.isdir, sorted(path + separator + rest for path in found))
    return {path.removeprefix(before).removesuffix(after): path for path in folders}
