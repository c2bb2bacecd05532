"""What each row's code stands for, and who gave which mark: two tables in the gradebook.

There they change in the same transaction as the marks, and stay out of the markers' files.
"""

import json
import secrets
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from nbgrader.api import Gradebook
from sqlalchemy import Column, Float, Integer, MetaData, String, Table, Text, select

from course_lib.checkpoints.rubric import RubricLine
from course_lib.errors import InputError
from course_lib.grading.marksheets.layout import FORMAT, MarkColumns, new_code

_TABLES = MetaData()
_SHEETS = Table(
    "course_sheets",
    _TABLES,
    Column("assignment", String(128), primary_key=True),
    Column("register", Text(), nullable=False),
)
_MARKS = Table(
    "course_mark",
    _TABLES,
    Column("number", Integer, primary_key=True),
    Column("assignment", String(128), index=True),
    Column("student", String(128)),
    Column("cell", Text()),
    Column("marker", Text()),
    Column("score", Float()),
    Column("parts", Text()),
    Column("comment", Text()),
    Column("code", String(16)),
    Column("file", String(64)),
)
# The marker of a mark that was in the gradebook before a sheet gave the same.
FORMGRADER = "Formgrader"


class AnswerVersion(NamedTuple):
    """The digests of a student's files, and of one answer in them."""

    content: str
    text: str
    context: str

    def is_still(self, now: "AnswerVersion") -> bool:
        """The same files hold the same answers, whatever has changed around them."""
        return bool(self.content and self.content == now.content) or self[1:] == now[1:]


@dataclass
class IssuedBook:
    marker: str
    # Whether the instructor chose that name. Otherwise it is a number, such as "Marker 1".
    is_named: bool
    # All who shared the work when it was written.
    markers: list[str]
    # By "notebook/cell".
    columns: dict[str, MarkColumns]
    # The file's name and its SHA-256, as written.
    file: str = ""
    digest: str = ""
    # It is withdrawn when its answers no longer wait, or are given out again.
    state: Literal["out", "returned", "withdrawn"] = "out"
    # The name that a numbered marker added later, and that file's number in `Register.files`.
    signed_as: str = ""
    signed_in: int = 0


@dataclass
class IssuedRow:
    book: str
    key: str
    # Equal for identical answers.
    likeness: str
    # Of the text in the row's Answer cell.
    fingerprint: str
    students: dict[str, AnswerVersion]


class SheetMark(NamedTuple):
    """One mark that was entered for one student."""

    student: str
    cell: str
    marker: str
    # Out of the points on its sheet.
    score: float
    # One for each column.
    parts: tuple[float, ...]
    comment: str
    code: str
    # The SHA-256 of the file that it was read from.
    file: str


@dataclass
class Register:
    gradebook: Gradebook
    assignment: str
    books: dict[str, IssuedBook] = field(default_factory=dict)
    # By code.
    rows: dict[str, IssuedRow] = field(default_factory=dict)
    # By its SHA-256, the number of the run that first read each file. Nothing tells which of two
    # files in one run is the later, so neither can correct the other.
    files: dict[str, int] = field(default_factory=dict)
    # By student and "notebook/cell", the oldest first.
    marks: dict[tuple[str, str], list[SheetMark]] = field(default_factory=lambda: defaultdict(list))

    def add_book(self, book: IssuedBook) -> str:
        self.books[name := secrets.token_hex(8)] = book
        return name

    def add_row(self, row: IssuedRow) -> str:
        while (code := new_code()) in self.rows:
            continue
        self.rows[code] = row
        return code

    def add_files(self, digests: Iterable[str]) -> None:
        self.files = dict.fromkeys(digests, max(self.files.values(), default=0) + 1) | self.files

    def book_of(self, code: str) -> IssuedBook:
        return self.books[self.rows[code].book]

    def columns_of(self, code: str) -> MarkColumns:
        return self.book_of(code).columns[self.rows[code].key]

    def marks_under(self, code: str, student: str) -> list[SheetMark]:
        return [mark for mark in self.marks[student, self.rows[code].key] if mark.code == code]

    def marks_by(self, marker: str, code: str, student: str) -> list[SheetMark]:
        return [mark for mark in self.marks_under(code, student) if mark.marker == marker]

    def log(self, mark: SheetMark) -> None:
        """Within the session's transaction, as are `sign` and `save`."""
        self.marks[mark.student, mark.cell].append(mark)
        row = mark._asdict() | {"assignment": self.assignment, "parts": json.dumps(mark.parts)}
        self.gradebook.db.execute(_MARKS.insert(), row)

    def sign(self, name: str, marker: str, file_number: int) -> None:
        """Put a name on the marks that came from a workbook under its marker's number."""
        book = self.books[name]
        book.signed_as, book.signed_in = marker, file_number
        for marks in self.marks.values():
            for place, mark in enumerate(marks):
                if mark.marker == book.marker and self.rows[mark.code].book == name:
                    marks[place] = mark._replace(marker=marker)
        codes = [code for code, row in self.rows.items() if row.book == name]
        theirs = (_MARKS.c.assignment == self.assignment, _MARKS.c.marker == book.marker)
        change = _MARKS.update().where(*theirs, _MARKS.c.code.in_(codes))
        self.gradebook.db.execute(change.values(marker=marker))

    def save(self) -> None:
        saved = {"format": FORMAT, "books": self.books, "rows": self.rows, "files": self.files}
        row = {"assignment": self.assignment, "register": json.dumps(saved, default=vars)}
        self.gradebook.db.execute(_SHEETS.delete().where(_SHEETS.c.assignment == self.assignment))
        self.gradebook.db.execute(_SHEETS.insert(), row)


def read_register(gradebook: Gradebook, assignment: str) -> Register:
    _TABLES.create_all(gradebook.db.connection())
    gradebook.db.commit()
    register = Register(gradebook, assignment)
    text = gradebook.db.scalar(select(_SHEETS.c.register).where(_SHEETS.c.assignment == assignment))
    if not text:
        return register
    saved = json.loads(text)
    if saved["format"] > FORMAT:
        raise InputError(
            f"The sheets of {assignment} were written by a newer version of the course. "
            "Install that one."
        )
    register.files = saved["files"]
    for name, book in saved["books"].items():
        book["columns"] = {
            key: MarkColumns(points, tuple(RubricLine(*line) for line in rubric))
            for key, (points, rubric) in book["columns"].items()
        }
        register.books[name] = IssuedBook(**book)
    for code, row in saved["rows"].items():
        row["students"] = {name: AnswerVersion(*each) for name, each in row["students"].items()}
        register.rows[code] = IssuedRow(**row)
    query = select(*(_MARKS.c[name] for name in SheetMark._fields)).order_by(_MARKS.c.number)
    for found in gradebook.db.execute(query.where(_MARKS.c.assignment == assignment)):
        mark = SheetMark(*found)._replace(parts=tuple(json.loads(found.parts)))
        register.marks[mark.student, mark.cell].append(mark)
    return register
