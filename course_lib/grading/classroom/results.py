"""A class's results as they stand now: each score, whether it is current, and if not why not."""

import shlex
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import Literal, NamedTuple

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.grading.classroom.attempts import KeptAttempt, StudentStanding
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.comparison import compared
from course_lib.grading.classroom.late_policy import LatePolicy
from course_lib.grading.classroom.listing import digest_of, file_digests
from course_lib.grading.classroom.mark_sheet import StudentRows
from course_lib.grading.classroom.result_table import StoredResult
from course_lib.grading.classroom.roster import Match, explain
from course_lib.grading.classroom.topics import Topic, written_topics
from course_lib.grading.lms.entries import Sender
from course_lib.grading.running.result import Ruling
from course_lib.text.lists import listed
from course_lib.text.numbers import marks

Status = Literal["graded", "needs_manual", "unreadable", "missing", "stale", "held"]


class CellResult(NamedTuple):
    notebook: str
    # nbgrader's grade_id.
    name: str
    # With any extra credit. None while it waits for a mark.
    score: float | None
    max_score: float
    # Whether it is a cell that a person marks.
    manual: bool
    # Whether a person gave this score, which they may also do for a test.
    marked_by_hand: bool
    comment: str
    # For a course question.
    ruling: Ruling | None
    # For a written answer that names its objective.
    topic: Topic | None = None


@dataclass(frozen=True)
class NotebookResult:
    name: str
    # As it was graded, hidden tests included. None if it was not handed in.
    path: Path | None
    # In the notebook's order.
    cells: tuple[CellResult, ...]
    # By grade_id. An answer cell that carries no marks can still have a comment.
    comments: dict[str, str]
    late_penalty: float


class Remedy(NamedTuple):
    """One way to answer a question that holds a student's score back."""

    # Such as "If it is theirs".
    condition: str
    command: str


@dataclass(frozen=True)
class StudentResult:
    student_id: str
    name: str
    status: Status
    # Less any late penalty. Under `needs_manual` the marks so far; under the others None.
    score: float | None
    max_score: float
    # Each repair, or why the work is unreadable. The student may see these.
    notes: tuple[str, ...] = ()
    # Reasons for the instructor to take a look. They may name other students.
    flags: tuple[str, ...] = ()
    timestamp: datetime | None = None
    late: bool = False
    # 0 also when the LMS says "late" and gives no time.
    seconds_late: float = 0
    notebooks: tuple[NotebookResult, ...] = ()
    # Changes whenever the graded notebooks do.
    fingerprint: str = ""
    # For the instructor: why the status is not `graded`, and any command that settles it.
    reason: str = ""
    # Under `held`, the two parts of that reason.
    question: str = ""
    remedies: tuple[Remedy, ...] = ()
    # The sender and the LMS's prefix of each attempt, the one that counts first.
    origins: tuple[tuple[Sender, str], ...] = ()
    # A note on each file that was refused.
    refused: tuple[str, ...] = ()

    @property
    def cells(self) -> list[CellResult]:
        return [cell for notebook in self.notebooks for cell in notebook.cells]

    @property
    def late_penalty(self) -> float:
        return sum(notebook.late_penalty for notebook in self.notebooks)


@dataclass(frozen=True)
class HeldWork:
    """Work that is nobody's until the instructor says whose it is."""

    sender: Sender
    file: str
    reason: str
    command: str


@dataclass(frozen=True)
class ClassResults:
    assignment: str
    max_score: float
    # By student id, with everyone on the roster whom nbgrader's settings do not exclude.
    students: tuple[StudentResult, ...]
    held: tuple[HeldWork, ...] = ()
    # What was said of the last download, such as the files that were left out.
    notes: tuple[str, ...] = ()


def load_results(course: CourseDirectory, gradebook: Gradebook, assignment: str) -> ClassResults:
    """Nothing is written."""
    record = ClassRecord(course, gradebook, assignment)
    record.notice_submitted()
    return results_of(record)


def results_of(record: ClassRecord, *, remember: bool = False) -> ClassResults:
    """With the flags that compare students. `remember` saves those for the next call."""
    reader = _Reader(record)
    results = reader.results()
    names = {student: student for student in record.roster.people}
    names |= {each.student_id: each.name for each in results.students}
    flags, notes = compared(record, reader.graded_teams(results), names, remember)
    students = (
        replace(each, flags=(*each.flags, *flags[each.student_id]))
        if each.student_id in flags
        else each
        for each in results.students
    )
    return replace(results, students=tuple(students), notes=(*results.notes, *notes))


def scores_of(record: ClassRecord) -> ClassResults:
    """Without the flags that compare students."""
    return _Reader(record).results()


class _Reader:
    def __init__(self, record: ClassRecord) -> None:
        self.record, self.sheet = record, record.sheet
        self.command = f"course grade {shlex.quote(record.name)}"
        ownership = record.ownership()
        self.standings = record.standings(ownership)
        self.unowned = [each for each in ownership.unowned if each[1].problem != "test_account"]
        self.test_accounts = [e for e in ownership.unowned if e[1].problem == "test_account"]
        self.may_own = {s: attempt for attempt, match in self.unowned for s in match.candidates}
        self.teams: dict[str, list[str]] = defaultdict(list)
        for student, standing in self.standings.items():
            if standing.counted:
                self.teams[standing.counted.id].append(student)
        self.is_unmigrated = record.is_unmigrated
        self.unread = record.unread_source
        self.late_policy = LatePolicy(record.course)
        self.topics = written_topics(record)

    def results(self) -> ClassResults:
        record = self.record
        everyone = record.roster.people.keys() | self.standings.keys()
        left_out = [explain(attempt.sender, match) for attempt, match in self.test_accounts]
        if excluded := sorted(everyone & record.excluded):
            left_out.append(f"Left out {listed(excluded)}, as student_id_exclude asks.")
        return ClassResults(
            record.name,
            record.sheet.max_score,
            tuple(map(self.result, sorted(everyone - record.excluded))),
            tuple(self.held_work(attempt, match) for attempt, match in self.unowned),
            tuple(dict.fromkeys([*record.ledger.notes, *left_out, *self.notes_on_feedback()])),
        )

    def notes_on_feedback(self) -> list[str]:
        unsure = [
            student
            for student, standing in self.standings.items()
            if any(self.record.roster.may_be_a_team(each.sender) for each in standing.attempts)
        ]
        note = (
            f"The download does not say who is a student and who is a team: {listed(unsure, 3)}. "
            "So the LMS cannot deliver their pages from the feedback zip until you run: "
            f"course export {shlex.quote(self.record.name)} WORKSHEET.csv"
        )
        return [note] if unsure else []

    def held_work(self, attempt: KeptAttempt, match: Match) -> HeldWork:
        command = f"{self._about(attempt)} --student ID"
        return HeldWork(attempt.sender, attempt.entry, explain(attempt.sender, match), command)

    def result(self, student: str) -> StudentResult:
        standing = self.standings.get(student)
        result = self._unscored(student, standing)
        question, remedies = self._question(student, standing)
        if question:
            steps = " ".join(f"{each.condition}, run “{each.command}”." for each in remedies)
            reason = f"{question}. {steps}"
            return replace(
                result, status="held", reason=reason, question=question, remedies=remedies
            )
        if self.unread:
            command = f"{self.command} {shlex.quote(self.unread)}"
            reason = f"grading stopped before it had read the new work. Run: {command}"
            return replace(result, status="stale", reason=reason)
        if cause := self._why_stale(student, standing.counted if standing else None):
            return replace(result, status="stale", reason=f"{cause}. Run: {self.command}")
        rows = self.sheet.students.get(student)
        if not standing and not (rows and rows.has_marks):
            return result
        stored = self.record.results.get(student)
        folder = self.record.graded_folder(student)
        if not stored or not standing:
            stored, folder = self._by_nbgrader(student), self.record.shown_folder(student)
        notes, flags = (*result.notes, *stored.notes), (*result.flags, *stored.flags)
        result = replace(result, notes=notes, flags=flags)
        if stored.unreadable or not rows:
            return replace(result, status="unreadable", reason="; ".join(notes))
        own = {attempt.id for attempt in standing.attempts} if standing else set()
        if standing and standing.counted and len(self.teams[standing.counted.id]) > 1:
            rows = self._with_the_teams_marks(rows, stored, standing.counted)
        return self._scored(result, stored, rows, own, folder)

    def _with_the_teams_marks(
        self, rows: StudentRows, stored: StoredResult, attempt: KeptAttempt
    ) -> StudentRows:
        """A cell that waits takes the mark that other members have, if those marks agree."""
        members = [
            (self.sheet.students[member], self.record.results[member])
            for member in self.teams[attempt.id]
            if member in self.record.results and not self._why_stale(member, attempt)
        ]
        rows = replace(rows, grades=dict(rows.grades), comments=dict(rows.comments))
        for key, own in rows.grades.items():
            marked = [
                other
                for other, result in members
                if other.grades[key].by_hand is not None and not result.is_unconfirmed(key, other)
            ]
            given = {(each.grades[key].by_hand, each.grades[key].extra_credit) for each in marked}
            if own.by_hand is None and stored.scores.get(key) is None and len(given) == 1:
                rows.grades[key] = marked[0].grades[key]
                if key in rows.comments and not rows.comments[key].by_hand:
                    rows.comments[key] = marked[0].comments[key]
        return rows

    def _unscored(self, student: str, standing: StudentStanding | None) -> StudentResult:
        person = self.record.roster.people.get(student)
        attempts = standing.attempts[::-1] if standing else ()
        # Where the instructor had to say whose it is, the sender's name is not the student's.
        said = self.record.ledger.choices.owners.keys()
        names = (a.sender.name for a in attempts[::-1] if said.isdisjoint({a.original, a.account}))
        name = (person and person.name) or next(names, student)
        result = StudentResult(
            student, name, "missing", None, self.sheet.max_score, reason="handed in nothing"
        )
        if not standing:
            return result
        counted = standing.counted
        ordered = (counted, *attempts) if counted else attempts
        origins = tuple(dict.fromkeys((each.sender, each.prefix) for each in ordered))
        if not counted:
            return replace(result, origins=origins)
        remarks = [
            f"{listed(list(each.files) or each.refused or ['an empty attempt'], 3)} could not be "
            f"graded, so the attempt with {counted.entry.rpartition('/')[2]} counts"
            for each in standing.passed_over
        ]
        return replace(
            result,
            notes=(*remarks, *counted.notes, *counted.refused),
            flags=(*remarks, *counted.refused),
            timestamp=standing.timestamp,
            late=standing.late,
            origins=origins,
            refused=counted.refused,
        )

    def _question(
        self, student: str, standing: StudentStanding | None
    ) -> tuple[str, tuple[Remedy, ...]]:
        """What the instructor has to settle before the student can have a score."""
        if attempt := self.may_own.get(student):
            command = f"{self._about(attempt)} --student {shlex.quote(student)}"
            return f"{attempt.entry} may be theirs", (Remedy("If it is", command),)
        if not standing or standing.counted:
            return "", ()
        question = "it cannot be known which attempt is the latest"
        if standing.lacking:
            question = f"the latest attempt lacks {listed(standing.lacking)}, and an earlier has it"
        return question, tuple(
            Remedy(f"To count {_described(each)}", f"{self._about(each)} --latest")
            for each in standing.rivals
        )

    def _about(self, attempt: KeptAttempt) -> str:
        return f"{self.command} {self.record.place_of(attempt)}"

    def _why_stale(self, student: str, counted: KeptAttempt | None) -> str:
        record, rows = self.record, self.sheet.students.get(student)
        stored, has_marks = record.results.get(student), bool(rows and rows.has_marks)
        if self.is_unmigrated and (counted or has_marks):
            return "an earlier version of the course graded this work"
        if not counted:
            was_graded = stored and stored.attempt
            return "the graded work is not theirs, or its files are gone" if was_graded else ""
        if stored and stored.inputs:
            if not record.is_current(student, counted) or record.doubtful_marks(student):
                return "the work or the assignment has changed since it was graded"
        elif stored or not (has_marks and record.is_autograded(student, counted)):
            return "this work has not been graded yet"
        return ""

    def _by_nbgrader(self, student: str) -> StoredResult:
        """The marks of `nbgrader autograde`, for work that `course grade` has not graded."""
        files = [f"{name}.ipynb" for name in self.sheet.notebooks]
        rows = self.sheet.students[student]
        return StoredResult(
            notebooks=file_digests(self.record.shown_folder(student), files),
            scores={key: row.automatic for key, row in rows.grades.items()},
            unconfirmed=rows.to_review,
        )

    def _scored(
        self,
        result: StudentResult,
        stored: StoredResult,
        rows: StudentRows,
        own: set[str],
        folder: Path,
    ) -> StudentResult:
        timestamp, seconds_late = result.timestamp or rows.timestamp, 0.0
        if timestamp and self.sheet.due:
            overdue = timestamp - self.sheet.due - (rows.extension or timedelta())
            seconds_late = max(0.0, overdue.total_seconds())
        flags, notebooks = list(result.flags), []
        for name, row in sorted(rows.notebooks.items()):
            keys = [key for key, cell in self.sheet.cells.items() if cell.notebook == name]
            cells = tuple(self._cell(key, stored, rows, own, flags) for key in keys)
            comments = {
                cell.name: words
                for key, cell in self.sheet.commented.items()
                if cell.notebook == name and (words := _comment(rows, key))
            }
            earned = sum(cell.score or 0.0 for cell in cells)
            penalty = self.late_policy.penalty(result.student_id, earned, seconds_late)
            path = folder / f"{name}.ipynb" if f"{name}.ipynb" in stored.notebooks else None
            notebooks.append(NotebookResult(name, path, cells, comments, penalty))
            flags += [f"{name} is flagged in Formgrader"] * bool(row.flagged)

        every = [cell for notebook in notebooks for cell in notebook.cells]
        waiting = [cell.name for cell in every if cell.score is None]
        lost = sum(notebook.late_penalty for notebook in notebooks)
        return replace(
            result,
            notebooks=tuple(notebooks),
            status="needs_manual" if waiting else "graded",
            score=round(sum(cell.score or 0.0 for cell in every) - lost, 9),
            flags=tuple(flags),
            timestamp=timestamp,
            late=result.late or seconds_late > 0,
            seconds_late=seconds_late,
            fingerprint=digest_of(stored.notebooks),
            reason=f"waiting for a manual mark on {', '.join(waiting)}" if waiting else "",
        )

    def _cell(
        self, key: str, stored: StoredResult, rows: StudentRows, own: set[str], flags: list[str]
    ) -> CellResult:
        cell, row = self.sheet.cells[key], rows.grades.get(key)
        by_hand, extra = (row.by_hand, row.extra_credit) if row else (None, None)
        score = stored.scores.get(key) if by_hand is None else by_hand
        if by_hand is None and (earlier := stored.overruled(key, own)):
            was = "with extra credit" if earlier.score is None else marks(earlier.score)
            now = "" if cell.manual or score is None else f", and its test gives {marks(score)}"
            flags.append(f"{cell.name} has changed since it was marked by hand ({was}){now}")
            score = score if cell.manual else None
        if stored.is_unconfirmed(key, rows):
            flags.append(
                f"{cell.name} was graded again after it was marked: resolve it in Formgrader"
            )
            score = None
        return CellResult(
            cell.notebook,
            cell.name,
            None if score is None else score + (extra or 0.0),
            cell.max_score,
            cell.manual,
            by_hand is not None,
            _comment(rows, key),
            stored.rulings.get(key),
            self.topics.get(key),
        )

    def graded_teams(self, results: ClassResults) -> list[list[str]]:
        """Those with a current result of `course grade`, grouped by the upload that they share."""
        teams: dict[object, list[str]] = defaultdict(list)
        for result in results.students:
            standing = self.standings.get(student := result.student_id)
            counted = standing.counted if standing else None
            if counted and result.notebooks and student in self.record.results:
                upload = self.record.ledger.attempts.get(counted.original, counted)
                # An LMS may list a group's one upload under each member, with the same number.
                teams[upload.when.serial or upload.id].append(student)
        return list(teams.values())


def _described(attempt: KeptAttempt) -> str:
    if attempt.single:
        return attempt.entry
    return f"{attempt.entry} from {Path(attempt.source).name or 'submitted/'}"


def _comment(rows: StudentRows, key: str) -> str:
    return (key in rows.comments and rows.comments[key].by_hand) or ""
