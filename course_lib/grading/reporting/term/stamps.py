"""Digests of all that an assignment's results depend on, made without reading any work."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import func, or_, select

from course_lib.grading.classroom.folder import step_folder, student_folders
from course_lib.grading.classroom.ledger import record_folder
from course_lib.grading.classroom.listing import digest_of, is_clutter
from course_lib.grading.classroom.roster import Roster
from course_lib.grading.classroom.roster_file import read_roster_file
from course_lib.grading.keys.key import key_path
from course_lib.grading.rebuilding.assignment import digest
from course_lib.grading.rebuilding.installation import marking_files, versions


def stamps_of(course: CourseDirectory, gradebook: api.Gradebook, roster: Roster) -> dict[str, str]:
    """By assignment, without those for which nothing was handed in."""
    root, lists = Path(course.root), read_roster_file(course)
    shared = digest_of(
        digest(versions([]), marking_files()),
        [course.student_id_exclude, repr(roster.people), sorted(roster.enrolled)],
        _listing([*sorted(root.glob("*.py")), root / "questions"]),
    )
    graded = select(api.Assignment.name).where(api.Assignment.submissions.any())
    in_gradebook, stamps = set(gradebook.db.scalars(graded)), {}
    for name, rows in _gradebook_rows(gradebook).items():
        if (handed := _handed_in(course, name)) or name in in_gradebook:
            own = (_made_for(course, name), repr(lists.list_for(name)))
            stamps[name] = digest_of(shared, rows, handed, *own)
    return stamps


def _handed_in(course: CourseDirectory, name: str) -> list[tuple[str, int, int]]:
    record = record_folder(course, name)
    ledger = (record / file for file in ("ledger.json", "ledger.spare.json", "unread.txt"))
    return _listing([*ledger, *student_folders(course, course.submitted_directory, name).values()])


def _made_for(course: CourseDirectory, name: str) -> list[object]:
    """The instructor's files, and what grading has written."""
    sources = (course.source_directory, course.release_directory)
    # Files in these are replaced, never edited, which changes their folder's own time.
    steps = (course.autograded_directory, course.feedback_directory)
    made = (folder for step in steps for folder in student_folders(course, step, name).values())
    return [
        _listing(step_folder(course, step, name) for step in sources),
        _listing([key_path(Path(course.root), name)]),
        (record_folder(course, name) / "graded").is_dir(),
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
