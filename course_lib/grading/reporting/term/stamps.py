"""Digests of all that an assignment's results depend on, made without reading any work."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import func, or_, select

from course_lib.grading.classroom.folder import step_folder, student_folders
from course_lib.grading.classroom.ledger import record_folder
from course_lib.grading.classroom.listing import digest_of, is_clutter
from course_lib.grading.classroom.roster import Roster
from course_lib.grading.classroom.roster_file import read_roster_file
from course_lib.grading.keys import key
from course_lib.grading.rebuilding.assignment import digest
from course_lib.grading.rebuilding.installation import marking_files, versions


class Stamps(NamedTuple):
    # The work, its marks and dates, and the class's settings.
    work: str
    # The roster, the assignment's files, the class's questions and the software. These change for
    # every assignment at once, and often without effect.
    surroundings: str


def stamps_of(
    course: CourseDirectory, gradebook: api.Gradebook, roster: Roster
) -> dict[str, Stamps]:
    """By assignment."""
    root, lists = Path(course.root), read_roster_file(course)
    settings = digest_of(course.student_id_exclude, _listing(sorted(root.glob("*.py"))))
    shared = digest_of(
        digest(versions([]), marking_files()),
        [repr(roster.people), sorted(roster.enrolled)],
        _listing([root / "questions", root / key.FOLDER]),
    )
    steps, stamps = (course.source_directory, course.release_directory), {}
    for name, rows in _gradebook_rows(gradebook).items():
        own = _listing(step_folder(course, step, name) for step in steps)
        stamps[name] = Stamps(
            digest_of(settings, rows, _work_files(course, name)),
            digest_of(shared, own, repr(lists.list_for(name))),
        )
    return stamps


def _work_files(course: CourseDirectory, name: str) -> list[object]:
    record = record_folder(course, name)
    # Files in these are replaced, never edited, which changes their folder's own time.
    steps = (course.autograded_directory, course.feedback_directory)
    made = (folder for step in steps for folder in student_folders(course, step, name).values())
    return [
        _listing(record / file for file in ("ledger.json", "ledger.spare.json", "unread.txt")),
        _listing(student_folders(course, course.submitted_directory, name).values()),
        (record / "graded").is_dir(),
        list(map(_changed, made)),
    ]


def _changed(folder: str) -> float:
    """Another run may have just removed it."""
    try:
        return os.path.getmtime(folder)  # noqa: PTH204
    except OSError:
        return 0


def _listing(paths: Iterable[Path | str]) -> list[tuple[str, int, int]]:
    return [file for path in paths for file in _files(path)]


def _files(path: Path | str) -> Iterator[tuple[str, int, int]]:
    """The path, size and time of this file, or of each one in this folder."""
    with suppress(OSError):
        try:
            entries = sorted(os.scandir(path), key=lambda entry: entry.name)
        except NotADirectoryError:
            status = Path(path).stat()
            yield os.fspath(path), status.st_size, status.st_mtime_ns
            return
        for entry in entries:
            if is_clutter(entry.name):
                continue
            if entry.is_dir(follow_symlinks=False):
                yield from _files(entry.path)
            else:
                yield entry.path, entry.stat().st_size, entry.stat().st_mtime_ns


def _gradebook_rows(gradebook: api.Gradebook) -> dict[str, list[str]]:
    """By assignment: its dates and points, each mark given by hand, and sums of the others."""
    assignment, notebook, cell, tested, task, work, grade = (
        model.__table__.c
        for model in (
            *(api.Assignment, api.Notebook, api.BaseCell, api.GradeCell, api.TaskCell),
            *(api.SubmittedAssignment, api.Grade),
        )
    )
    run = gradebook.db.execute
    names = dict(run(select(assignment.id, assignment.name)).all())
    cells = select(cell.id, notebook.assignment_id).where(cell.notebook_id == notebook.id)
    owners = names | {id_: names.get(owner) for id_, owner in run(cells)}
    by_hand = (grade.manual_score, grade.extra_credit)
    queries = (
        select(assignment.id, assignment.duedate),
        select(work.assignment_id, work.student_id, work.timestamp, work.extension),
        select(tested.id, tested.max_score),
        select(task.id, task.max_score),
        select(grade.cell_id, func.count(), func.sum(grade.auto_score)).group_by(grade.cell_id),
        select(grade.cell_id, grade.notebook_id, grade.needs_manual_grade, *by_hand).where(
            or_(*(column.is_not(None) for column in by_hand))
        ),
    )
    rows = defaultdict(list)
    for query in queries:
        for row in run(query).all():
            rows[owners.get(row[0])].append(repr(tuple(row)))
    return {name: sorted(rows[name]) for name in names.values()}
