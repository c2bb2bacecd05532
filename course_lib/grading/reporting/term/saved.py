"""Each assignment's summary is saved, and made again only when something under it has changed.

Every `course grade` writes the term's report, and must not read the whole term's work each time.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from nbgrader import api
from nbgrader.coursedir import CourseDirectory
from sqlalchemy import func, or_, select

from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.folder import step_folder, student_folders
from course_lib.grading.classroom.last_graded import LastGraded
from course_lib.grading.classroom.ledger import record_folder
from course_lib.grading.classroom.listing import digest_of, is_clutter
from course_lib.grading.classroom.results import ClassResults
from course_lib.grading.classroom.roster import Roster
from course_lib.grading.classroom.roster_file import read_roster_file
from course_lib.grading.rebuilding.assignment import digest
from course_lib.grading.rebuilding.installation import marking_files, versions
from course_lib.grading.reporting.term.summary import AssignmentSummary, Work, summarise

FORMAT = 1


def saved_folder(course: CourseDirectory) -> Path:
    return record_folder(course, ".term")


def summaries(
    course: CourseDirectory, gradebook: api.Gradebook, roster: Roster, known: ClassResults | None
) -> list[AssignmentSummary]:
    """`known` are results that were just read, which their summary must agree with."""
    found = []
    # The stamps come first, so that a change during the reading is noticed next time.
    for name, stamp in _stamps(course, gradebook, roster).items():
        file = saved_folder(course) / f"{name}.json"
        summary = _read(file, stamp)
        if not summary or (known and known.assignment == name and not _agree(summary, known)):
            try:
                summary = summarise(LastGraded(course, gradebook, name))
            except Exception as error:
                # Whatever is wrong with one assignment must not stop the grading of another.
                cause = str(error) if isinstance(error, InputError) else f"{error!r}."
                summary = AssignmentSummary(name, fault=cause)
            else:
                write_text(file, json.dumps({"stamp": stamp, **summary._asdict()}))
        found.append(summary)
    return found


def _read(file: Path, stamp: str) -> AssignmentSummary | None:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        saved = json.loads(file.read_bytes())
        if saved.pop("stamp") == stamp:
            work = {student: Work(*fields) for student, fields in saved.pop("work").items()}
            return AssignmentSummary(**saved, work=work)
    return None


def _agree(summary: AssignmentSummary, results: ClassResults) -> bool:
    statuses = {s.student_id: s.status for s in results.students if s.status != "missing"}
    return statuses == {student: work.status for student, work in summary.work.items()}


def _stamps(course: CourseDirectory, gradebook: api.Gradebook, roster: Roster) -> dict[str, str]:
    """For each assignment, a digest of all that its results depend on, without reading the work."""
    root, lists = Path(course.root), read_roster_file(course)
    shared = digest_of(
        [FORMAT, version("regression-metrics-course"), course.student_id_exclude],
        digest(versions([]), marking_files()),
        [repr(roster.people), sorted(roster.enrolled)],
        [[*_files(path)] for path in (*sorted(root.glob("*.py")), root / "questions")],
    )
    stamps = {}
    for name, rows in _gradebook_rows(gradebook).items():
        record = record_folder(course, name)
        steps = (course.source_directory, course.release_directory)
        paths: list[Path | str] = [step_folder(course, step, name) for step in steps]
        paths += [record / file for file in ("ledger.json", "ledger.spare.json", "unread.txt")]
        paths += student_folders(course, course.submitted_directory, name).values()
        # Files in these are replaced, never edited, which changes their folder's own time.
        made = [
            *student_folders(course, course.autograded_directory, name).values(),
            *student_folders(course, course.feedback_directory, name).values(),
        ]
        stamps[name] = digest_of(
            [shared, rows, repr(lists.list_for(name)), (record / "graded").is_dir()],
            [[*_files(path)] for path in paths],
            list(map(os.path.getmtime, made)),
        )
    return stamps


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
