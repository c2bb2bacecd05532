"""Decide which typed rows may be taken, and enter those in the gradebook."""

import math
import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from course_lib.grading.classroom.gradebook import Recorder
from course_lib.grading.marksheets.markers import signed
from course_lib.grading.marksheets.reading import Refusal, ReturnedBook, RowPlace, TypedRow
from course_lib.grading.marksheets.register import FORMGRADER, Register, SheetMark
from course_lib.grading.marksheets.rescaling import rescaled
from course_lib.grading.marksheets.waiting import ClassAnswers
from course_lib.text.lists import listed
from course_lib.text.numbers import count, marks


@dataclass
class Intake:
    """What reading some workbooks did."""

    entered: list[TypedRow] = field(default_factory=list)
    # Those of them that replaced a mark, each with that mark and the new one.
    replaced: list[tuple[RowPlace, float, float]] = field(default_factory=list)
    # Rows that were taken before.
    unchanged: int = 0
    refusals: list[Refusal] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class MarkEntry:
    def __init__(
        self,
        now: ClassAnswers,
        register: Register,
        overrule: bool = False,
        old_rubric: bool = False,
        rescale: bool = False,
    ) -> None:
        self.now, self.register = now, register
        self.overrule, self.old_rubric, self.rescale = overrule, old_rubric, rescale
        self.recorder, self.intake = Recorder(now.record), Intake()
        self.name = shlex.quote(now.record.name)
        self._new_sheets = f"For new sheets, run: course mark {self.name}"
        # By student and cell: what was entered here, and so is not in `now`.
        self.scores: dict[tuple[str, str], float] = {}
        self._dropped: Counter[str] = Counter()
        self._kept = 0

    def take(self, books: Sequence[ReturnedBook]) -> Intake:
        """The caller commits."""
        self.register.add_files(book.digest for book in books)
        for book in books:
            # A blank one may only have been in the same folder, while its marker works on a copy.
            for code in (*(row.code for row in book.rows), *(code for code, _ in book.refusals)):
                self.register.book_of(code).state = "returned"
            self.intake.notes += book.notes
            self.intake.refusals += [each for code, each in book.refusals if self._counts(code)]
        rows = signed([row for book in books for row in book.rows], self.register)
        rows = [row for row in rows if self._counts(row.code)]
        rows = self._agreeing(rows, {row: [(row.file, row.code)] for row in rows})
        students = {row: self._students_for(row) for row in rows}
        # Of two files that are both to overrule, neither is the later.
        everyone = {row: list(self.register.rows[row.code].students) for row in rows}
        concerned = everyone if self.overrule else students
        cells = {row: [(student, self._key(row)) for student in concerned[row]] for row in rows}
        new = [row for row in self._agreeing(rows, cells) if students[row]]
        # Two versions of a workbook repeat most of their rows.
        distinct = {(row.code, row.marker, row.parts, row.comment): row for row in new}
        self.intake.unchanged += len(new) - len(distinct)
        for row in distinct.values():
            self.enter(row, students[row])

        for name, number in self._dropped.items():
            self.intake.notes.append(f"Left out {count(number, 'row')}: {name} has no marks now.")
        if self._kept:
            self.intake.notes.append(f"Kept a newer mark for {count(self._kept, 'row')}.")
        return self.intake

    def _key(self, row: TypedRow | SheetMark) -> str:
        return self.register.rows[row.code].key

    def worth(self, row: TypedRow | SheetMark) -> float:
        """Its score, out of the points that the question has now."""
        points = self.now.record.sheet.cells[self._key(row)].max_score
        return rescaled(row.score, self.register.columns_of(row.code).points, points)

    def _refuse(self, row: TypedRow, cause: str) -> None:
        self.intake.refusals.append(Refusal(row.place, cause))

    def _counts(self, code: str) -> bool:
        """A dropped question needs no marks, so nothing can be wrong with its rows."""
        key = self.register.rows[code].key
        cell = self.now.record.sheet.cells.get(key)
        if not (cell and cell.max_score):
            self._dropped[key.partition("/")[2]] += 1
        return bool(cell and cell.max_score)

    def _agreeing(
        self, rows: Sequence[TypedRow], subjects: dict[TypedRow, list[tuple[str, str]]]
    ) -> list[TypedRow]:
        """Refuse the rows that give one subject different marks."""
        rivals: dict[tuple[str, str], dict[float, TypedRow]] = defaultdict(dict)
        for row in rows:
            for subject in subjects[row]:
                rivals[subject].setdefault(self.worth(row), row)
        agreeing = []
        for row in rows:
            own = self.worth(row)
            others = (o for s in subjects[row] for score, o in rivals[s].items() if score != own)
            if other := next(others, None):
                cause = f"{other.place} gives the same answer {marks(self.worth(other))}"
                advice = "Correct one of them, or read only the right file"
                self._refuse(row, f"it gives {marks(own)}, but {cause}. {advice}")
            else:
                agreeing.append(row)
        return agreeing

    def _students_for(self, row: TypedRow) -> list[str]:
        """Those for whom the row is new, and whose answer is still the one that it shows."""
        issued, students = self.register.rows[row.code], []
        obstacles: Counter[str] = Counter()
        has_newer_mark = False
        for student in issued.students:
            obstacle = self._changed_question(row) or self._changed_answer(row, student)
            score = self._score(student, issued.key)
            differs = score is not None and not _is_equal(score, self.worth(row))
            is_settled = score is not None and not (self.overrule and differs)
            # What the row could not give, the student has since got elsewhere.
            was_taken = self.register.marks_by(row.marker, row.code, student)
            is_replaced = obstacle and is_settled and not was_taken
            if is_replaced or (self._is_repeat(row, student) and (obstacle or is_settled)):
                has_newer_mark |= differs
            elif obstacle:
                obstacles[obstacle] += 1
            else:
                students.append(student)
        for obstacle, number in obstacles.items():
            among = f"for {number} of the {len(issued.students)} students with this answer, "
            self._refuse(row, among * (number < len(issued.students)) + obstacle)
        if not (students or obstacles):
            self._kept += has_newer_mark
            self.intake.unchanged += 1
        return students

    def _is_repeat(self, row: TypedRow, student: str) -> bool:
        """Whether the marker said this last time, or has said something else in a later file."""
        own = self.register.marks_by(row.marker, row.code, student)
        order = self.register.files
        return bool(own) and (row.repeats(own[-1]) or order[row.file] <= order[own[-1].file])

    def _changed_question(self, row: TypedRow) -> str:
        was = self.register.columns_of(row.code)
        now = self.now.questions.find(self._key(row)).columns
        if was.points != now.points and not self.rescale:
            return (
                f"the question had {count(was.points, 'mark')}, and now has {marks(now.points)}. "
                f"To take the marks in proportion, add --rescale. {self._new_sheets}"
            )
        if was.points == now.points and not (self.old_rubric or was.agrees_with(now)):
            return (
                "the rubric has changed. To take the marks as they are, add --old-rubric. "
                + self._new_sheets
            )
        return ""

    def _changed_answer(self, row: TypedRow, student: str) -> str:
        issued, result = self.register.rows[row.code], self.now.students.get(student)
        cell = self.now.cell(student, issued.key)
        if result and result.status in ("stale", "held"):
            return f"the work is {result.status}. Run `course grade {self.name}`, and read it again"
        if not cell:
            return "the work no longer counts"
        if not issued.students[student].is_still(self.now.version(student, issued.key)):
            return f"the answer has changed since the sheet was written. {self._new_sheets}"
        if cell.score is not None and not cell.marked_by_hand:
            return "the answer has an automatic mark now"
        return ""

    def _score(self, student: str, key: str) -> float | None:
        return self.scores.get((student, key), self.now.manual_score(student, key))

    def authors(self, student: str, key: str) -> list[SheetMark]:
        """The last word of each marker who gave the student's present mark."""
        score, version = self._score(student, key), self.now.version(student, key)
        latest = {
            (mark.code, mark.marker): mark
            for mark in self.register.marks[student, key]
            if self.register.rows[mark.code].students[student].is_still(version)
        }
        return [m for m in latest.values() if score is not None and _is_equal(self.worth(m), score)]

    def enter(self, row: TypedRow, students: Iterable[str]) -> None:
        """For all of them or for none, since identical answers should get the same mark."""
        key, new = self._key(row), self.worth(row)
        scores = {student: self._score(student, key) for student in students}
        differing = {s: n for s, n in scores.items() if n is not None and not _is_equal(n, new)}
        for student, score in () if self.overrule else differing.items():
            authors = self.authors(student, key)
            others = [m.marker for m in authors if (m.code, m.marker) != (row.code, row.marker)]
            if others or not authors:
                where = f"from {listed(others)}" if set(others) - {FORMGRADER} else "in Formgrader"
                cause = f"it gives {marks(new)}, but {student} has {marks(score)} {where}"
                return self._refuse(row, f"{cause}. To replace that mark, add --overrule")
        for student, was in scores.items():
            self._enter_for(student, row, was_agreed=was is not None and student not in differing)
        self.intake.entered.append(row)
        if differing:
            self.intake.replaced.append((row.place, next(iter(differing.values())), new))
        return None

    def _enter_for(self, student: str, row: TypedRow, was_agreed: bool) -> None:
        key = self._key(row)
        mark = SheetMark(
            student, key, row.marker, row.score, row.parts, row.comment, row.code, row.file
        )
        authors = self.authors(student, key)
        if was_agreed and not authors:
            self.register.log(mark._replace(marker=FORMGRADER, parts=(), comment=""))
        # The comment on a mark that is replaced goes with it. Anyone else's stays.
        own = self.register.marks_by(row.marker, row.code, student)
        outdated = [each.comment for each in (*own[-1:], *(() if was_agreed else authors))]
        self.recorder.give_mark(student, key, self.worth(row))
        if comment_key := self.now.questions.find(key).comment_key:
            self.recorder.change_comment(student, comment_key, outdated, row.comment)
        self.register.log(mark)
        self.scores[student, key] = self.worth(row)


def _is_equal(one: float, other: float) -> bool:
    return math.isclose(one, other, abs_tol=1e-9)
