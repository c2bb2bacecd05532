"""What the term's report needs to know of one assignment."""

import statistics
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from course_lib.grading.classroom.folder import step_folder
from course_lib.grading.classroom.last_graded import LastGraded
from course_lib.grading.classroom.results import Status, StudentResult, scores_of
from course_lib.grading.classroom.topics import is_objective
from course_lib.grading.lms.systems import system_of
from course_lib.grading.reporting import tally
from course_lib.grading.reporting.places import link_to, page_name
from course_lib.grading.reporting.wording import anonymous_work


class WorkSummary(NamedTuple):
    name: str
    status: Status
    # Less any late penalty. Under `stale`, what the same work earned when it was last graded.
    score: float | None = None
    # Of the marks that have been decided, before any penalty. None until half of them are.
    share: float | None = None
    # What the late penalty takes from that share.
    penalty: float = 0
    # Whether any mark is not decided.
    waits: bool = False
    late: bool = False
    anonymous: bool = False
    # From the class folder.
    link: str = ""
    # The marks earned and possible, by a label such as "3.1": a lesson, and its objective.
    objectives: Mapping[str, Sequence[float]] = {}
    # The lesson of each mistake, by its title.
    mistakes: Mapping[str, int] = {}


class AssignmentSummary(NamedTuple):
    """It is saved as JSON, so its times are ISO texts, in UTC."""

    name: str
    max_score: float = 0
    # By student, without those who handed in nothing.
    work: Mapping[str, WorkSummary] = {}
    # The due date, or else the time by which half of the work had come.
    when: str = ""
    due: str = ""
    # Each student's own due date, if they have an extension.
    extended: Mapping[str, str] = {}
    # How many submissions are nobody's yet, and whether the LMS hid the names.
    unowned: int = 0
    anonymous: bool = False
    # Why it cannot be graded or read now.
    fault: str = ""


def summarise(record: LastGraded) -> AssignmentSummary:
    results, sheet = scores_of(record), record.sheet
    handed = [student for student in results.students if student.status != "missing"]
    waiting = tally.awaited(handed)
    return AssignmentSummary(
        record.name,
        results.max_score,
        {student.student_id: _work(record, student, waiting) for student in handed},
        when=_when(record, handed),
        due=sheet.due.isoformat() if sheet.due else "",
        extended={
            student: (sheet.due + rows.extension).isoformat()
            for student, rows in sheet.students.items()
            if sheet.due and rows.extension
        },
        unowned=len(results.held),
        anonymous=bool(anonymous_work(results)),
        fault=record.fault if handed else "",
    )


def _work(
    record: LastGraded, student: StudentResult, waiting: Collection[tally.Place]
) -> WorkSummary:
    total = tally.Marks()
    mistakes: dict[str, int] = {}
    objectives: dict[str, list[float]] = defaultdict(lambda: [0, 0])
    for cell in (cell for book in student.notebooks if book.path for cell in book.cells):
        total.add(cell)
        if not (tested := tally.tested_by(cell, waiting)):
            continue
        mistakes |= tally.slips_in(cell)
        if is_objective(tested.lesson, tested.objective):
            marks = objectives[f"{tested.lesson}.{tested.objective}"]
            marks[0] += min(cell.score or 0, cell.max_score)
            marks[1] += cell.max_score
    # A notebook that was left out of the work is part of its score.
    decided = sum(cell.max_score for cell in student.cells if cell.score is not None)
    has_share = decided > 0 and decided * 2 >= student.max_score
    course, who = record.course, student.student_id
    folder = step_folder(course, course.feedback_directory, record.name, who)
    page = folder / page_name(record.name, record.sheet.notebooks)
    return WorkSummary(
        student.name,
        "stale" if who in record.out_of_date and student.status != "held" else student.status,
        student.score,
        total.earned / decided if has_share else None,
        student.late_penalty / decided if has_share else 0,
        student.status == "needs_manual",
        student.late,
        any(system_of(sender).is_anonymous(sender) for sender, _ in student.origins[:1]),
        link_to(page, course) if page.is_file() else "",
        dict(objectives),
        mistakes,
    )


def _when(record: LastGraded, handed: Sequence[StudentResult]) -> str:
    if record.sheet.due:
        return record.sheet.due.isoformat()
    times = [student.timestamp for student in handed if student.timestamp]
    # Canvas and Moodle give no times. A file keeps the time at which it was first collected.
    files = (each.path / name for each in record.submitted.values() for name in each.files)
    times = times or [datetime.fromtimestamp(file.stat().st_mtime, UTC) for file in files]
    return statistics.median_low(times).replace(tzinfo=None).isoformat() if times else ""
