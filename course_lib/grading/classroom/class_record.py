"""An assignment's record as it is now: whose each attempt is, which counts, and what is current."""

import shlex
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute

from course_lib.errors import InputError
from course_lib.grading.classroom.answers import (
    Cell,
    answers_in,
    labels_of,
    read_notebooks,
    text_of,
)
from course_lib.grading.classroom.attempts import KeptAttempt, StudentStanding, standing_of
from course_lib.grading.classroom.folder import step_folder
from course_lib.grading.classroom.ledger import read_ledger
from course_lib.grading.classroom.listing import digest_of, file_digests
from course_lib.grading.classroom.mark_sheet import MarkSheet
from course_lib.grading.classroom.result_table import read_results
from course_lib.grading.classroom.roster import Match, load_roster, match
from course_lib.grading.classroom.submitted import SubmittedFolder, notice, read_submitted
from course_lib.grading.lms.entries import Sender
from course_lib.grading.rebuilding.assignment import Assignment, load_assignment
from course_lib.grading.rebuilding.choosing import choose
from course_lib.grading.running.limits import GB, Limits


@dataclass(frozen=True)
class Ownership:
    # Each student's attempts, in the order in which they were first seen.
    attempts: dict[str, list[KeptAttempt]]
    # The attempts that are nobody's, and why.
    unowned: list[tuple[KeptAttempt, Match]]


class ClassRecord:
    """Reads the class folder and writes nothing. `course grade` saves what it changes here."""

    def __init__(self, course: CourseDirectory, gradebook: Gradebook, name: str) -> None:
        self.course, self.gradebook, self.name = course, gradebook, name
        self.excluded = set(course.student_id_exclude.split(","))
        self.sheet = MarkSheet(gradebook, name)
        self.results = read_results(gradebook, name)
        self.ledger = read_ledger(course, name)
        self.roster = load_roster(course, gradebook, name)
        self.submitted = self._read_submitted()
        self._matched: tuple[object, dict[Sender, Match]] | None = None

    def _read_submitted(self) -> dict[str, SubmittedFolder]:
        return read_submitted(self.course, self.name)

    def reread(self) -> None:
        """After marks or students were entered in the gradebook."""
        self.sheet = MarkSheet(self.gradebook, self.name)
        self.results = read_results(self.gradebook, self.name)
        self.roster = load_roster(self.course, self.gradebook, self.name)
        self._matched = None

    @cached_property
    def assignment(self) -> Assignment:
        return load_assignment(self.course, self.gradebook, self.name)

    @cached_property
    def assignment_digest(self) -> str:
        return self.assignment.digest()

    @cached_property
    def limits(self) -> Limits:
        choices = self.ledger.choices
        seconds = choices.timeout or Execute(config=self.course.config).timeout or -1
        return Limits(float(seconds if seconds > 0 else "inf"), int(choices.memory * GB))

    @property
    def released_records(self) -> Path:
        """Where release 0.1.0 kept its results. The folder is gone once they are migrated."""
        return Path(self.course.root, self.course.autograded_directory, ".records", self.name)

    @property
    def is_unmigrated(self) -> bool:
        return self.released_records.is_dir()

    @property
    def unread_source(self) -> str:
        """New work that a run stopped before it had read."""
        return self.ledger.unread_source()

    def notice_submitted(self) -> None:
        """Enter in `ledger` whatever was put in `submitted/`, or changed there."""
        owned = self.ownership().attempts
        notice(
            self.ledger, self.submitted, lambda s: self._standing(owned[s]) if s in owned else None
        )

    def ownership(self) -> Ownership:
        choices = self.ledger.choices
        attempts = [
            attempt
            for attempt in self.ledger.attempts.values()
            if attempt.id not in choices.ignored and attempt.original not in choices.ignored
        ]
        # An account keeps its key when its name changes.
        senders: dict[str, Sender] = {}
        for attempt in attempts:
            if attempt.original not in choices.owners:
                senders.setdefault(attempt.account, attempt.sender)
        chosen = {senders[key]: who for key, who in choices.owners.items() if key in senders}
        matches = self._match(list(senders.values()), chosen)

        owned, unowned = defaultdict(list), []
        for attempt in attempts:
            students = choices.owners.get(attempt.original)
            found = Match(tuple(students)) if students else matches[senders[attempt.account]]
            if not found.students:
                unowned.append((attempt, found))
            for student in found.students:
                if student not in self.excluded:
                    owned[student].append(attempt)
        return Ownership(dict(sorted(owned.items())), unowned)

    def _match(self, senders: list[Sender], chosen: dict[Sender, list[str]]) -> dict[Sender, Match]:
        """One run asks several times, mostly with nothing changed."""
        if not self._matched or self._matched[0] != (senders, chosen):
            self._matched = ((senders, chosen), match(senders, self.roster, chosen))
        return self._matched[1]

    def standings(self, ownership: Ownership) -> dict[str, StudentStanding]:
        return {student: self._standing(own) for student, own in ownership.attempts.items()}

    def _standing(self, attempts: list[KeptAttempt]) -> StudentStanding:
        count = len(self.sheet.notebooks)
        return standing_of(attempts, self.ledger.choices, self._notebooks_in, count)

    def _notebooks_in(self, attempt: KeptAttempt) -> list[str]:
        key = digest_of(attempt.content, self.assignment_digest)[:24]
        if key not in self.ledger.readable:
            folder = self.files_of(attempt)
            choice = choose(self.assignment.templates, {n: folder / n for n in attempt.files})
            self.ledger.readable[key] = [] if choice.unreadable else sorted(choice.copies)
        return self.ledger.readable[key]

    def files_of(self, attempt: KeptAttempt) -> Path:
        """A folder that holds the attempt's files, unharmed."""
        kept = self.ledger.folder_of(attempt)
        if self.ledger.has_files(attempt):
            return kept
        for folder in self.submitted.values():
            if folder.files == attempt.files:
                return folder.path
        raise InputError(
            f"The files in {kept} are missing or have changed. Restore them from a backup, or "
            f"grade {attempt.source or 'the work'} again. To go on without them, run: "
            f"course grade {self.name} {self.place_of(attempt)} --ignore"
        )

    def place_of(self, attempt: KeptAttempt) -> str:
        """The attempt as `course grade` takes it."""
        return shlex.quote(self.ledger.folder_of(attempt).relative_to(self.course.root).as_posix())

    def inputs(self, attempt: KeptAttempt) -> str:
        """A digest of everything that can change the attempt's automatic marks."""
        return digest_of(attempt.content, self.assignment_digest, self._rules)

    @cached_property
    def _rules(self) -> str:
        return repr((self.limits, dict(self.course.config.get("IgnorePattern", {}))))

    def graded_folder(self, student: str) -> Path:
        """Keeps a copy of the graded notebooks, since the stock commands replace `autograded/`."""
        return self.ledger.folder.joinpath("graded", student)

    def shown_folder(self, student: str) -> Path:
        """What Formgrader shows to the person who marks."""
        return step_folder(self.course, self.course.autograded_directory, self.name, student)

    def is_current(self, student: str, attempt: KeptAttempt) -> bool:
        result = self.results.get(student)
        return (
            result is not None
            and result.inputs == self.inputs(attempt)
            and (result.unreadable or self._has_rows(student))
            and self._holds(self.graded_folder(student), student)
        )

    def _has_rows(self, student: str) -> bool:
        rows = self.sheet.students.get(student)
        return rows is not None and rows.grades.keys() == self.sheet.cells.keys()

    def _holds(self, folder: Path, student: str) -> bool:
        """Whether the student's graded notebooks are in this folder, unchanged."""
        notebooks = self.results[student].notebooks
        return file_digests(folder, notebooks) == notebooks

    def _is_shown(self, student: str) -> bool:
        return self._holds(self.shown_folder(student), student)

    def is_entered(self, student: str) -> bool:
        """Whether the gradebook and `autograded/` still say what the student's result does."""
        result, rows = self.results[student], self.sheet.students.get(student)
        scores = {key: row.automatic for key, row in rows.grades.items()} if rows else {}
        return result.unreadable or (scores == result.scores and self._is_shown(student))

    def doubtful_marks(self, student: str) -> set[str]:
        """Cells with a manual mark where Formgrader shows another answer than was graded."""
        result, rows = self.results.get(student), self.sheet.students.get(student)
        if not (result and rows and rows.marked_by_hand) or self._is_shown(student):
            return set()
        names = self.sheet.notebooks
        kept = read_notebooks(self.graded_folder(student), names)
        shown = answers_in(kept | read_notebooks(self.shown_folder(student), names))
        keys = rows.marked_by_hand & shown.keys() & result.answers.keys()
        return {key for key in keys if shown[key].text != result.answers[key].text}

    def shows(self, student: str, attempt: KeptAttempt) -> bool:
        """Whether `autograded/` holds the very text that the student wrote in this attempt."""
        handed = read_notebooks(self.files_of(attempt), self.sheet.notebooks)
        shown = read_notebooks(self.shown_folder(student), self.sheet.notebooks)
        return bool(shown) and _editable(shown) == _editable(handed)

    def is_autograded(self, student: str, attempt: KeptAttempt) -> bool:
        """Whether `nbgrader autograde` has run today's tests on this attempt."""
        shown = read_notebooks(self.shown_folder(student), self.sheet.notebooks)
        tests = {each.name: _tests(each.complete.cells) for each in self.assignment.templates}
        is_tested = all(_tests(cells) == tests[name] for name, cells in shown.items())
        return is_tested and self.shows(student, attempt)


def _editable(notebooks: dict[str, list[Cell]]) -> dict[str, list[str]]:
    return {
        name: [
            text_of(cell)
            for cell in cells
            if labels_of(cell).get("solution") or not labels_of(cell).get("grade_id")
        ]
        for name, cells in notebooks.items()
    }


def _tests(cells: list[Cell]) -> dict[str, tuple[str, object]]:
    tests = (c for c in cells if labels_of(c).get("grade") and not labels_of(c).get("solution"))
    return {labels_of(c)["grade_id"]: (text_of(c), labels_of(c).get("points")) for c in tests}
