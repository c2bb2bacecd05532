"""Enter results in nbgrader's gradebook. A manual mark stays with the answer that was marked."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from nbgrader import api
from sqlalchemy import bindparam, select

from course_lib.errors import InputError
from course_lib.grading.classroom.answers import answers_in, read_notebooks
from course_lib.grading.classroom.attempts import KeptAttempt, StudentStanding
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.mark_sheet import NotebookRow, StudentRows
from course_lib.grading.classroom.result_table import TABLE, ManualMark, StoredResult, write_result
from course_lib.grading.classroom.results import ClassResults

# nbgrader's comment on an untouched answer.
NO_RESPONSE = "No response."
_GRADES = api.Grade.__table__
_MARK_IF_AS_READ = _GRADES.update().where(
    _GRADES.c.id == bindparam("row"), _GRADES.c.manual_score.is_not_distinct_from(bindparam("read"))
)


class Recorder:
    """Writes nbgrader's own tables in a few statements for each student. `commit` ends a batch."""

    def __init__(self, record: ClassRecord) -> None:
        self.record, self.db = record, record.gradebook.db
        self.people = set(record.roster.people)
        self.has_written = False
        TABLE.create(self.db.connection(), checkfirst=True)
        self.commit()

    def commit(self) -> None:
        self.db.commit()

    def store(self, student: str, result: StoredResult) -> None:
        write_result(self.record.gradebook, self.record.name, student, result)
        self.record.results[student], self.has_written = result, True

    def pin_marks(self, student: str, standing: StudentStanding) -> None:
        """Note what the manual marks were given for, before `autograded/` is written again."""
        record, rows = self.record, self.record.sheet.students.get(student)
        if student not in record.results and rows and rows.has_marks:
            self.store(student, self.as_shown(student, standing.counted or standing.attempts[-1]))
        elif doubtful := record.doubtful_marks(student):
            result = record.results[student]
            answers = {key: each for key, each in result.answers.items() if key not in doubtful}
            self.store(student, replace(result, inputs="", answers=answers))

    def as_shown(self, student: str, attempt: KeptAttempt | None) -> StoredResult:
        """A result that is not current, for marks that something else entered."""
        sheet = self.record.sheet
        rows = sheet.students.get(student, StudentRows(""))
        shown = read_notebooks(self.record.shown_folder(student), sheet.notebooks)
        return StoredResult(
            attempt.id if attempt else "",
            attempt.content if attempt and self.record.shows(student, attempt) else "",
            scores={key: row.automatic for key, row in rows.grades.items()},
            max_scores={key: cell.max_score for key, cell in sheet.cells.items()},
            answers=answers_in(shown, attempt.other_files if attempt else ()),
            unconfirmed=rows.to_review,
        )

    def enter(
        self,
        student: str,
        result: StoredResult,
        standing: StudentStanding | None = None,
        untouched: Collection[str] = (),
    ) -> None:
        """Replace the student's result. One with no notebooks takes their marks off the sheet."""
        sheet = self.record.sheet
        earlier = self.record.results.get(student, StoredResult())
        rows = sheet.students.get(student)
        result.shelf = self._shelved(rows, earlier, result)
        if rows:
            self._delete_marks(rows)
        if standing:
            self._add_student(student)
        if result.notebooks and standing:
            result.max_scores = {key: cell.max_score for key, cell in sheet.cells.items()}
            for key, cell in sheet.cells.items():
                is_scored = cell.max_score and f"{cell.notebook}.ipynb" in result.notebooks
                result.scores[key] = result.scores.get(key) if is_scored else 0.0
            rows = self._rows(student)
            if rows.timestamp and earlier.content not in ("", result.content):
                self._update(api.SubmittedAssignment, "timestamp", {rows.id: standing.timestamp})
            if earlier.content != result.content:
                rows = _without_changed_answers(rows, earlier, result)
            self._insert_marks(rows, result, {each.id for each in standing.attempts}, untouched)
        elif rows:
            self._delete_rows(student, rows)
        result.shelf = {key: marks for key, marks in result.shelf.items() if marks}
        self.store(student, result)

    def _shelved(
        self, rows: StudentRows | None, earlier: StoredResult, result: StoredResult
    ) -> dict[str, list[ManualMark]]:
        """Every manual mark so far. The gradebook is read afresh, as Formgrader may be open."""
        shelf = defaultdict(list, {key: list(marks) for key, marks in earlier.shelf.items()})
        if not rows:
            return shelf
        sheet, grade, comment = self.record.sheet, api.Grade.__table__.c, api.Comment.__table__.c
        books = [row.id for row in rows.notebooks.values()]
        query = select(grade.cell_id, grade.manual_score, grade.extra_credit)
        scores = {c: row for c, *row in self.db.execute(query.where(grade.notebook_id.in_(books)))}
        query = select(comment.cell_id, comment.manual_comment)
        comments = dict(self.db.execute(query.where(comment.notebook_id.in_(books))).all())
        # The same files hold the same answers, whatever has changed around them.
        is_same_work = earlier.content == result.content
        latest = result.answers if is_same_work else {}
        answers = {key: latest.get(key, answer) for key, answer in earlier.answers.items()}
        for key in sheet.cells | sheet.commented:
            score, extra = scores.get(key in sheet.cells and sheet.cells[key].id, (None, None))
            words = comments.get(key in sheet.commented and sheet.commented[key].id)
            if score is not None or extra or words:
                basis = (answers.get(key), earlier.max_scores.get(key), earlier.scores.get(key))
                is_confirmed = not earlier.is_unconfirmed(key, rows)
                mark = ManualMark(score, extra, words, earlier.attempt, *basis, is_confirmed)
                shelf[key].append(mark)
        return shelf

    def _take_back(self, key: str, result: StoredResult) -> ManualMark | None:
        """The last mark that was given to this answer, for these points and this test result."""
        cell, automatic = self.record.sheet.cells.get(key), result.scores.get(key)
        marks = result.shelf.get(key, [])
        for mark in reversed(marks):
            is_same_test = not cell or cell.manual or automatic in (None, mark.automatic)
            basis = (result.answers.get(key, ()), result.max_scores.get(key))
            if is_same_test and (mark.answer, mark.max_score) == basis:
                marks.remove(mark)
                return mark
        return None

    def _insert_marks(
        self, rows: StudentRows, result: StoredResult, own: set[str], untouched: Collection[str]
    ) -> None:
        sheet = self.record.sheet
        marks = {key: self._take_back(key, result) for key in sheet.cells | sheet.commented}
        grades, comments = [], []
        for key, cell in sheet.cells.items():
            mark, score = marks[key], result.scores[key]
            if mark and mark.score is not None:
                waits = not mark.is_confirmed
                result.unconfirmed += [key] * waits
            else:
                waits = score is None or bool(not cell.manual and result.overruled(key, own))
            grades.append(
                {
                    "id": rows.grades[key].id if key in rows.grades else api.new_uuid(),
                    "notebook_id": rows.notebooks[cell.notebook].id,
                    "cell_id": cell.id,
                    "auto_score": score,
                    "manual_score": mark and mark.score,
                    "extra_credit": mark and mark.extra_credit,
                    "needs_manual_grade": waits,
                }
            )
        for key, cell in sheet.commented.items():
            mark = marks[key]
            comments.append(
                {
                    "id": rows.comments[key].id if key in rows.comments else api.new_uuid(),
                    "notebook_id": rows.notebooks[cell.notebook].id,
                    "cell_id": cell.id,
                    "auto_comment": NO_RESPONSE if key in untouched else None,
                    "manual_comment": mark and mark.comment,
                }
            )
        self._insert(api.Grade, grades)
        self._insert(api.Comment, comments)

    def give_mark(self, student: str, key: str, score: float) -> None:
        """As Formgrader saves a mark. It may be open, so a mark that it has saved since stays."""
        grades = self.record.sheet.students[student].grades
        row, new = grades[key], {"manual_score": score, "needs_manual_grade": False}
        done: Any = self.db.execute(_MARK_IF_AS_READ, {"row": row.id, "read": row.by_hand, **new})
        if not done.rowcount:
            self.db.rollback()
            raise InputError(
                "A mark was changed in Formgrader just now, so nothing was entered. "
                "Run the command again."
            )
        grades[key], self.has_written = row._replace(by_hand=score, to_review=False), True

    def change_comment(self, student: str, key: str, outdated: Iterable[str], new: str) -> None:
        """Take some paragraphs out of a comment, and add one. Whatever else it says stays."""
        if row := self.record.sheet.students[student].comments.get(key):
            column = api.Comment.__table__.c
            was = self.db.scalar(select(column.manual_comment).where(column.id == row.id)) or ""
            text = f"\n\n{was}\n\n"
            for paragraph in filter(None, (*outdated, new)):
                text = text.replace(f"\n\n{paragraph}\n\n", "\n\n")
            if (text := f"{text.strip()}\n\n{new}".strip()) != was:
                self._update(api.Comment, "manual_comment", {row.id: text or None})

    def _submission(self, student: str) -> StudentRows:
        sheet = self.record.sheet
        if student not in sheet.students:
            rows = sheet.students[student] = StudentRows(api.new_uuid())
            row = {"id": rows.id, "assignment_id": sheet.assignment_id, "student_id": student}
            self._insert(api.SubmittedAssignment, [row])
        return sheet.students[student]

    def _rows(self, student: str) -> StudentRows:
        """What `Gradebook.add_submission` does, without loading the class's other submissions."""
        sheet, rows = self.record.sheet, self._submission(student)
        for name in sheet.notebooks.keys() - rows.notebooks.keys():
            new = rows.notebooks[name] = NotebookRow(api.new_uuid(), False, None)
            row = {"id": new.id, "assignment_id": rows.id, "notebook_id": sheet.notebooks[name]}
            self._insert(api.SubmittedNotebook, [row])
        return rows

    def _delete_marks(self, rows: StudentRows) -> None:
        books = [row.id for row in rows.notebooks.values()]
        for table in (api.Grade.__table__, api.Comment.__table__):
            self.db.execute(table.delete().where(table.c.notebook_id.in_(books)))

    def _delete_rows(self, student: str, rows: StudentRows) -> None:
        """An extension outlasts the work."""
        books, work = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__
        self.db.execute(books.delete().where(books.c.assignment_id == rows.id))
        del self.record.sheet.students[student]
        if rows.extension:
            self._update(api.SubmittedAssignment, "timestamp", {rows.id: None})
            self.record.sheet.students[student] = StudentRows(rows.id, None, rows.extension)
        else:
            self.db.execute(work.delete().where(work.c.id == rows.id))

    def _add_student(self, student: str) -> None:
        if student not in self.people:
            self._insert(api.Student, [{"id": student}])
            self.people.add(student)

    def extend(self, student: str, extension: timedelta) -> None:
        """Unlike `Gradebook.grant_extension`, this works before anything is handed in."""
        self._add_student(student)
        rows = self._submission(student)
        rows.extension, self.has_written = extension or None, True
        self._update(api.SubmittedAssignment, "extension", {rows.id: rows.extension})
        self.commit()

    def forget(self, student: str) -> None:
        """Remove a student who is on no roster and has no work, in any assignment."""
        work, people = api.SubmittedAssignment.__table__, api.Student.__table__
        has_work = self.db.execute(select(work.c.id).where(work.c.student_id == student)).first()
        if not has_work and student not in self.record.roster.enrolled:
            self.db.execute(people.delete().where(people.c.id == student))
            self.people.discard(student)

    def enter_lateness(self, results: ClassResults) -> None:
        """So that `nbgrader export` agrees with the reports."""
        times, penalties = {}, {}
        for student in results.students:
            for notebook in student.notebooks:
                rows = self.record.sheet.students[student.student_id]
                if student.timestamp != rows.timestamp:
                    times[rows.id] = student.timestamp
                row = rows.notebooks[notebook.name]
                if (penalty := notebook.late_penalty or None) != row.late_penalty:
                    penalties[row.id] = penalty
        self._update(api.SubmittedAssignment, "timestamp", times)
        self._update(api.SubmittedNotebook, "late_submission_penalty", penalties)
        self.commit()

    def _insert(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self.db.execute(model.__table__.insert(), rows)

    def _update(self, model: Any, column: str, values: Mapping[str, object]) -> None:
        if values:
            change = model.__table__.update().where(model.__table__.c.id == bindparam("row"))
            self.db.execute(change, [{"row": id_, column: new} for id_, new in values.items()])


def _without_changed_answers(
    rows: StudentRows, earlier: StoredResult, result: StoredResult
) -> StudentRows:
    """Those cells get new rows, so that a page left open in Formgrader cannot mark them."""
    same = {key for key, answer in result.answers.items() if earlier.answers.get(key) == answer}
    return replace(
        rows,
        grades={key: row for key, row in rows.grades.items() if key in same},
        comments={key: row for key, row in rows.comments.items() if key in same},
    )
