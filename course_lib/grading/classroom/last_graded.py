"""An assignment's record that keeps showing marks which are no longer final."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.attempts import KeptAttempt
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.submitted import SubmittedFolder, read_submitted


class LastGraded(ClassRecord):
    """Takes any marks for the work that counts, if they are out of the same points.

    Nothing may be uploaded from it. As its results are read, `out_of_date` collects the students
    whom a `ClassRecord` would call stale. To be quick, it compares files by size or time.
    """

    is_unmigrated = False
    unread_source = ""

    def __init__(self, course: CourseDirectory, gradebook: Gradebook, name: str) -> None:
        super().__init__(course, gradebook, name)
        self.out_of_date: set[str] = set()
        self._is_unsettled = bool(super().is_unmigrated or super().unread_source)
        self._points = {key: cell.max_score for key, cell in self.sheet.cells.items()}
        self.notice_submitted()

    def _read_submitted(self) -> dict[str, SubmittedFolder]:
        return read_submitted(self.course, self.name, trusted=self.ledger)

    def _holds(self, folder: Path, student: str) -> bool:
        kept = self.graded_folder(student)
        try:
            return all(
                (folder / name).stat().st_size == (kept / name).stat().st_size
                for name in self.results[student].notebooks
            )
        except OSError:
            return False

    @cached_property
    def fault(self) -> str:
        """Why the assignment cannot be graded now, if it cannot."""
        try:
            _ = self.assignment
        except InputError as error:
            return str(error)
        return ""

    def is_current(self, student: str, attempt: KeptAttempt) -> bool:
        result = self.results[student]
        self._note(student, attempt, super().is_current)
        is_whole = self._has_rows(student) and result.max_scores == self._points
        return result.content == attempt.content and (result.unreadable or is_whole)

    def is_autograded(self, student: str, attempt: KeptAttempt) -> bool:
        self._note(student, attempt, super().is_autograded)
        is_final = student not in self.out_of_date
        return is_final or self._release_graded(student, attempt) or self.shows(student, attempt)

    def _release_graded(self, student: str, attempt: KeptAttempt) -> bool:
        """Whether release 0.1.0 wrote its result after these files came."""
        result = self.released_records / f"{student}.json"
        return result.is_file() and all(
            (self.files_of(attempt) / name).stat().st_mtime <= result.stat().st_mtime
            for name in attempt.files
        )

    def _note(
        self, student: str, attempt: KeptAttempt, is_final: Callable[[str, KeptAttempt], bool]
    ) -> None:
        if self._is_unsettled or self.fault or not is_final(student, attempt):
            self.out_of_date.add(student)
