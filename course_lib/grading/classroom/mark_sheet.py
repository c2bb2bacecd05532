"""One assignment's part of nbgrader's tables, read in a few queries however large the class."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from nbgrader import api
from sqlalchemy import select

from course_lib.grading.classroom.folder import find_assignment


class GradedCell(NamedTuple):
    id: str
    notebook: str
    # nbgrader's grade_id.
    name: str
    max_score: float
    # Whether it is a cell that a person marks.
    manual: bool


class GradeRow(NamedTuple):
    id: str
    automatic: float | None
    by_hand: float | None
    extra_credit: float | None
    to_review: bool


class CommentRow(NamedTuple):
    id: str
    by_hand: str | None


class NotebookRow(NamedTuple):
    id: str
    flagged: bool
    late_penalty: float | None


@dataclass
class StudentRows:
    id: str
    timestamp: datetime | None = None
    extension: timedelta | None = None
    # By name.
    notebooks: dict[str, NotebookRow] = field(default_factory=dict)
    # By "notebook/cell".
    grades: dict[str, GradeRow] = field(default_factory=dict)
    comments: dict[str, CommentRow] = field(default_factory=dict)

    @property
    def has_marks(self) -> bool:
        """Granting an extension makes the rows too, with no marks in them."""
        return any((row.automatic, row.by_hand) != (None, None) for row in self.grades.values())

    @property
    def to_review(self) -> list[str]:
        """The manual marks that Formgrader asks a person to resolve."""
        return [key for key, r in self.grades.items() if r.by_hand is not None and r.to_review]

    @property
    def marked_by_hand(self) -> set[str]:
        """The cells for which a person entered a mark, extra credit or a comment."""
        marked = {key for key, r in self.grades.items() if r.by_hand is not None or r.extra_credit}
        return marked | {key for key, row in self.comments.items() if row.by_hand}


class MarkSheet:
    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        entry = find_assignment(gradebook, assignment)
        self.assignment_id: str = entry.id
        self.due: datetime | None = entry.duedate
        self.notebooks: dict[str, str] = {each.name: each.id for each in entry.notebooks}
        # Both by "notebook/cell", in the notebook's order.
        self.cells: dict[str, GradedCell] = {}
        self.commented: dict[str, GradedCell] = {}
        for notebook in sorted(entry.notebooks, key=lambda each: each.name):
            self._add_cells(notebook)
        self.max_score = sum(cell.max_score for cell in self.cells.values())
        self.students = self._read_rows(gradebook)

    def _add_cells(self, notebook: api.Notebook) -> None:
        answers = {cell.name for cell in notebook.solution_cells}
        tests = {cell.name for cell in notebook.grade_cells if cell.cell_type == "code"} - answers
        for found, cells in (
            (self.cells, notebook.grade_cells),
            (self.commented, notebook.solution_cells),
        ):
            for cell in (*cells, *notebook.task_cells):
                points = getattr(cell, "max_score", 0)
                found[f"{notebook.name}/{cell.name}"] = GradedCell(
                    cell.id, notebook.name, cell.name, points, cell.name not in tests
                )

    def _read_rows(self, gradebook: api.Gradebook) -> dict[str, StudentRows]:
        work, book, grade, comment = (
            table.__table__.c
            for table in (api.SubmittedAssignment, api.SubmittedNotebook, api.Grade, api.Comment)
        )
        run, ours = gradebook.db.execute, work.assignment_id == self.assignment_id
        students = {
            student: StudentRows(*row)
            for student, *row in run(
                select(work.student_id, work.id, work.timestamp, work.extension).where(ours)
            )
        }
        names = {id_: name for name, id_ in self.notebooks.items()}
        columns = (book.id, book.flagged, book.late_submission_penalty)
        owners: dict[str, StudentRows] = defaultdict(lambda: StudentRows(""))
        for student, notebook, *row in run(
            select(work.student_id, book.notebook_id, *columns).where(
                ours, book.assignment_id == work.id
            )
        ):
            if notebook in names:
                students[student].notebooks[names[notebook]] = NotebookRow(*row)
                owners[row[0]] = students[student]

        keys = {c.id: key for cells in (self.cells, self.commented) for key, c in cells.items()}
        marks = (grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
        # A cell is in one assignment, so SQLite's index finds these rows without a join.
        query = select(grade.notebook_id, grade.cell_id, grade.id, *marks)
        for row in run(query.where(grade.cell_id.in_(keys))).all():
            owners[row[0]].grades[keys[row[1]]] = GradeRow._make(row[2:])
        query = select(comment.notebook_id, comment.cell_id, comment.id, comment.manual_comment)
        for row in run(query.where(comment.cell_id.in_(keys))).all():
            owners[row[0]].comments[keys[row[1]]] = CommentRow._make(row[2:])
        return students
