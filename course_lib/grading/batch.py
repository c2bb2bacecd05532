"""Grade whatever in a class has changed, record each result as it comes, and write the reports."""

import shlex
import shutil
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import Exchange
from nbgrader.utils import rmtree
from tqdm import tqdm

from course_lib.errors import InputError
from course_lib.grading import stock_autograde
from course_lib.grading.classroom.attempts import KeptAttempt, StudentStanding
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.folder import (
    TIMESTAMP,
    find_assignment,
    open_course,
    open_gradebook,
    step_folder,
)
from course_lib.grading.classroom.gradebook import Recorder
from course_lib.grading.classroom.lock import alone
from course_lib.grading.classroom.result_table import StoredResult
from course_lib.grading.classroom.results import ClassResults, results_of
from course_lib.grading.collecting.collect import collect, student_called
from course_lib.grading.collecting.migration import migrate
from course_lib.grading.lms.systems import system_of
from course_lib.grading.one_student import Grader
from course_lib.grading.rebuilding.installation import other_kernel
from course_lib.grading.reporting.reports import write_reports
from course_lib.grading.request import Request
from course_lib.grading.running.forking import Preparation, WarmProcess
from course_lib.grading.running.kernels import Kernels, OrdinaryKernels
from course_lib.grading.workers import Job, default_jobs, grade_all
from course_lib.text.lists import listed
from course_lib.text.markup import printable

# tqdm's own lock is a named semaphore from Python 3.14, which a killed run would leave behind.
tqdm.set_lock(threading.RLock())


@dataclass(frozen=True)
class Summary:
    results: ClassResults
    # How many submissions were run, and how many were as they had been.
    run: int
    unchanged: int
    notes: tuple[str, ...]
    written: list[Path]

    @property
    def complete(self) -> bool:
        """Whether all the work got a verdict, be it "unreadable"."""
        statuses = {student.status for student in self.results.students}
        return not self.results.held and statuses.isdisjoint({"stale", "held"})

    def __str__(self) -> str:
        students = self.results.students
        lines = [f"{self.results.assignment}: {self.run} run, {self.unchanged} unchanged."]
        for status in ("graded", "needs_manual", "unreadable", "missing", "stale", "held"):
            if ids := [student.student_id for student in students if student.status == status]:
                named = "" if status == "graded" else f": {listed(ids)}"
                lines.append(f"  {len(ids):>4} {status}{named}")
        if flagged := [student.student_id for student in students if student.flags]:
            lines.append(f"  {len(flagged):>4} flagged in the class report: {listed(flagged)}")
        lines += [*self._questions(), *self.results.notes, *self.notes]
        lines += [f"Wrote {path}" for path in self.written]
        if any(student.status == "needs_manual" for student in students):
            name = shlex.quote(self.results.assignment)
            lines.append(f"To mark the answers that wait, run: course mark {name}")
        return "\n".join(map(printable, lines))

    def _questions(self) -> list[str]:
        lines = []
        for work in self.results.held:
            lines += [f"Held {work.file}: {work.reason}. To grade it, run:", f"  {work.command}"]
        if lines:
            lines.append("To leave held work out, write --ignore in place of --student ID.")
        if any(system_of(work.sender).names_teams_as_students for work in self.results.held):
            lines.append(
                "The grading worksheet can settle teams, and students with the same name: "
                f"course export {self.results.assignment} WORKSHEET.csv"
            )
        for student in self.results.students:
            if student.status == "held":
                lines.append(f"Held {student.student_id}: {student.question}.")
                for remedy in student.remedies:
                    lines += [f"  {remedy.condition}, run:", f"    {remedy.command}"]
        return lines


def grade_class(request: Request, warm: WarmProcess | None) -> Summary:
    course = open_course(request.root)
    with open_gradebook(course) as gradebook:
        name = find_assignment(gradebook, request.assignment).name
        with alone(course, name):
            return _Batch(request, ClassRecord(course, gradebook, name)).grade(warm)


class _Batch:
    def __init__(self, request: Request, record: ClassRecord) -> None:
        self.request, self.record = request, record
        # An assignment that cannot be graded stops the command before anything changes.
        self.assignment = record.assignment
        self.recorder = Recorder(record)

    def grade(self, warm: WarmProcess | None) -> Summary:
        record, recorder = self.record, self.recorder
        migrate(record, recorder)
        extensions = {student_called(record, who): days for who, days in self.request.extensions}
        if extensions and not record.sheet.due:
            raise InputError(
                f"{record.name} has no due date to extend. To set one, run: nbgrader db assignment "
                f'add {record.name} --duedate="2030-03-01 17:00:00 UTC"'
            )
        for student, days in extensions.items():
            recorder.extend(student, timedelta(days=days))
        standings, notes = collect(record, self.request)
        for student, standing in standings.items():
            recorder.pin_marks(student, standing)
        recorder.commit()
        self._withdraw_results(standings)

        counted = {student: each.counted for student, each in standings.items() if each.counted}
        due = {student: each for student, each in counted.items() if self._is_due(student, each)}
        recorder.commit()
        if due:
            with self.kernels(warm) as kernels:
                notes += self._run(due, standings, kernels)[:5]
        if recorder.has_written:
            record.reread()
        results = results_of(record, remember=True)
        recorder.enter_lateness(results)
        notes += _unused_settings(record.course)
        written = write_reports(record.course, record.gradebook, record.name, notes, results)
        return Summary(results, len(due), len(counted) - len(due), tuple(notes), written)

    def _withdraw_results(self, standings: Mapping[str, StudentStanding]) -> None:
        """Leave no trace of work that turned out not to be a student's."""
        record = self.record
        for student, result in list(record.results.items()):
            own = standings[student].attempts if student in standings else ()
            graded = record.ledger.attempts.get(result.attempt)
            if graded and graded not in own and student not in record.excluded:
                self._remove_folders(student)
                self.recorder.enter(student, StoredResult())
                if not own:
                    self.recorder.forget(student)
                self.recorder.commit()

    def _remove_folders(self, student: str) -> None:
        record, course = self.record, self.record.course
        feedback = step_folder(course, course.feedback_directory, record.name, student)
        for folder in (feedback, record.shown_folder(student), record.graded_folder(student)):
            if folder.is_dir():
                rmtree(str(folder))
                with suppress(OSError):
                    folder.parent.rmdir()

    def _is_due(self, student: str, attempt: KeptAttempt) -> bool:
        record = self.record
        if self.request.force or not record.is_current(student, attempt):
            return True
        result = record.results[student]
        # The same files may have come a second time, by another route.
        if result.attempt != attempt.id:
            self.recorder.store(student, replace(result, attempt=attempt.id))
        return result.confined != self.request.confined or not record.is_entered(student)

    def _run(
        self,
        due: Mapping[str, KeptAttempt],
        standings: Mapping[str, StudentStanding],
        kernels: Kernels,
    ) -> list[str]:
        """Returns a note on each student whom a fault left ungraded."""
        record, failures = self.record, []
        grader = Grader(self.request.root.resolve(), self.assignment, kernels, record.limits)
        jobs = self.request.jobs or default_jobs(record.limits.memory_bytes)
        work = [self._job(student, attempt) for student, attempt in due.items()]
        # Its thread would be lost in the workers' fork.
        tqdm.monitor_interval = 0
        with closing(grade_all(grader, work, jobs)) as outcomes:
            bar = tqdm(outcomes, total=len(work), unit=" students", disable=None)
            for student, result, untouched, fault in bar:
                if not result:
                    failures.append(
                        f"{student} could not be graded, and will be tried again: {fault}"
                    )
                    continue
                attempt = due[student]
                result.attempt, result.content = attempt.id, attempt.content
                result.inputs, result.confined = record.inputs(attempt), self.request.confined
                if result.unreadable:
                    self._remove_folders(student)
                self.recorder.enter(student, result, standings[student], untouched)
                self.recorder.commit()
        return failures

    def _job(self, student: str, attempt: KeptAttempt) -> Job:
        # The record's copy, since the one in `submitted/` may be edited while this runs.
        folder = self.record.files_of(attempt)
        files = {name: folder / name for name in attempt.files}
        timestamp_file = self.record.submitted[student].path / TIMESTAMP
        return Job(
            student, files, attempt.other_files, timestamp_file, self.record.graded_folder(student)
        )

    @contextmanager
    def kernels(self, warm: WarmProcess | None) -> Iterator[Kernels]:
        specs = [other_kernel(template.complete) for template in self.assignment.templates]
        if not warm:
            with tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as folder:
                yield OrdinaryKernels(Path(folder), "autograde")
            return
        course = self.record.course
        steps = [name for name in course.trait_names() if name.endswith("_directory")]
        secrets = [Path(course.root, getattr(course, step)) for step in steps]
        secrets += [Path(course.root), Path(course.db_url.removeprefix("sqlite:///")), warm.folder]
        # nbgrader's exchange holds the whole class's work, by default under /usr.
        secrets += [Path(Exchange(config=course.config).root)]
        secrets += [self.request.source] if self.request.source else []
        programs = [Path(found) for spec in specs if spec and (found := shutil.which(spec.argv[0]))]
        prefixes = [path.parent.parent for each in programs for path in (each, each.resolve())]
        yield warm.prepare(
            Preparation(
                self.record.limits.memory_bytes,
                self.request.confined,
                tuple(secret.resolve() for secret in secrets),
                tuple(prefixes),
            )
        )


def _unused_settings(course: CourseDirectory) -> list[str]:
    custom = ("sanitize_preprocessors", "autograde_preprocessors", "pre_convert_hook")
    return [
        f"Autograde.{name} in nbgrader's settings applies only to `nbgrader autograde`."
        for name in (*custom, "post_convert_hook")
        if course.config.Autograde.get(name, stock_autograde.STEPS) != stock_autograde.STEPS
    ]
