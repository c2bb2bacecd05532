"""Read the marks in a workbook that has come back, however it was sorted, edited and saved."""

import hashlib
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.errors import InputError
from course_lib.grading.marksheets import layout
from course_lib.grading.marksheets.layout import MarkColumns, fingerprint, plain
from course_lib.grading.marksheets.register import Register, SheetMark
from course_lib.reading.figures import figure
from course_lib.reading.workbook_file import WorkbookFile, as_shown
from course_lib.text.numbers import marks

Row = list[Any]
# Marks are shown with two decimals.
_ROUNDING = 0.005
_HEADER_WITHIN = 100
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


class RowPlace(NamedTuple):
    file: str
    sheet: str = ""
    # As a spreadsheet numbers it. 0 stands for the whole sheet or file.
    row: int = 0

    def __str__(self) -> str:
        parts = [self.file, self.sheet and f"sheet “{self.sheet}”", self.row and f"row {self.row}"]
        return ", ".join(str(part) for part in parts if part)


class Refusal(NamedTuple):
    place: RowPlace
    cause: str


class TypedRow(NamedTuple):
    place: RowPlace
    code: str
    # One for each column.
    parts: tuple[float, ...]
    comment: str
    marker: str
    # The SHA-256 of the file.
    file: str

    @property
    def score(self) -> float:
        return round(math.fsum(self.parts), 9)

    def repeats(self, other: "TypedRow | SheetMark") -> bool:
        return self.parts == other.parts and self.comment.split() == other.comment.split()


@dataclass
class ReturnedBook:
    digest: str
    has_codes: bool = False
    rows: list[TypedRow] = field(default_factory=list)
    # Each with the code of its row, or of its sheet's first row.
    refusals: list[tuple[str, Refusal]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def workbooks_among(files: Sequence[Path]) -> list[Path]:
    """Without the lock files that a spreadsheet program keeps beside an open workbook."""
    paths = []
    for file in files:
        if file.is_dir():
            paths += sorted(p for p in file.rglob("[!.]*") if p.suffix.lower() in _WORKBOOKS)
        elif file.is_file():
            paths.append(file)
        else:
            raise InputError(f"There is no file {file}.")
    if not (paths := [path for path in paths if not path.name.startswith("~$")]):
        raise InputError(f"There is no workbook in {files[0]}.")
    return paths


def read_back(path: Path, register: Register) -> ReturnedBook:
    """Raises InputError if the file is none of this assignment's workbooks."""
    data = path.read_bytes()
    book = WorkbookFile(data)
    sheets = {title: book.rows(title) for title in book.titles}
    version = figure(_beside(layout.FORMAT_LABEL, sheets))
    if version and max(version.values.values()) > layout.FORMAT:
        raise InputError("It was written by a newer version of the course. Install that one.")
    returned = ReturnedBook(hashlib.sha256(data).hexdigest())
    reader = _SheetReader(register, returned, _beside(layout.MARKER_LABEL, sheets))
    for title, rows in sheets.items():
        reader.read(RowPlace(str(path), title), rows)
    if not returned.has_codes:
        raise InputError(
            f"It has none of the codes of {register.assignment}. It may belong to another "
            "assignment or class, or its Code column was deleted."
        )
    return returned


def _beside(label: str, sheets: Mapping[str, list[Row]]) -> str:
    """The first text to the right of a label, on a sheet that holds no students' text."""
    for rows in sheets.values():
        if not any(map(_codes_in, rows)):
            for row in rows:
                texts = [text for cell in row if (text := " ".join(as_shown(cell).split()))]
                if label in texts[:-1]:
                    return texts[texts.index(label) + 1]
    return ""


def _codes_in(row: Row) -> list[str]:
    texts = (cell.strip().upper() for cell in row if isinstance(cell, str))
    return [text for text in texts if layout.CODE_PATTERN.fullmatch(text)]


class _Header(NamedTuple):
    """The indices of the columns."""

    marks: list[int]
    answer: int | None
    total: int | None
    comment: int | None


class _UnusableError(Exception):
    """Why a row, or a sheet, cannot be taken."""


class _SheetReader:
    def __init__(self, register: Register, returned: ReturnedBook, marker: str) -> None:
        self.register, self.returned, self.marker = register, returned, marker
        self.by_answer = {row.fingerprint: code for code, row in register.rows.items()}

    def read(self, sheet: RowPlace, rows: list[Row]) -> None:
        codes = [next((c for c in _codes_in(row) if c in self.register.rows), "") for row in rows]
        others = [row for row, code in zip(rows, codes, strict=True) if not code and any(row)]
        headers: dict[MarkColumns, _Header | None] = {}
        for number, (row, code) in enumerate(zip(rows, codes, strict=True), 1):
            place = sheet._replace(row=number)
            if not code:
                self._notice_lost_code(place, row, others)
                continue
            self.returned.has_codes = True
            columns = self.register.columns_of(code)
            try:
                if columns not in headers:
                    headers[columns] = None
                    headers[columns] = self._header(sheet, others, columns)
                if header := headers[columns]:
                    self.returned.rows += self._typed(place, row, code, header, columns)
            except _UnusableError as error:
                refusal = Refusal(place if headers[columns] else sheet, str(error))
                self.returned.refusals.append((code, refusal))

    def _notice_lost_code(self, place: RowPlace, row: Row, others: list[Row]) -> None:
        """A row that has a student's answer and a mark must not be passed over in silence."""
        prints = (fingerprint(cell) for cell in row if isinstance(cell, str) and cell)
        if code := next((self.by_answer[each] for each in prints if each in self.by_answer), ""):
            with suppress(_UnusableError):
                header = _header_among(others, self.register.columns_of(code))
                if any(figure(as_shown(row[index])) for index in header.marks):
                    refusal = Refusal(place, "its code is missing or was changed")
                    self.returned.refusals.append((code, refusal))

    def _header(self, sheet: RowPlace, rows: list[Row], columns: MarkColumns) -> _Header:
        header = _header_among(rows, columns)
        if header.comment is None:
            self.returned.notes.append(
                f"No comments were read from {sheet}: it has no such column."
            )
        return header

    def _typed(
        self, place: RowPlace, row: Row, code: str, header: _Header, columns: MarkColumns
    ) -> Iterator[TypedRow]:
        others: list[Any] = ["" if index is None else row[index] for index in header[1:]]
        answer, total, comment = others
        cells, has_total = [row[index] for index in header.marks], _is_number(total)
        empty = [label for label, c in zip(columns.labels, cells, strict=True) if _is_empty(c)]
        if len(empty) == len(cells) and _is_empty(comment) and not has_total:
            return
        seen = fingerprint(as_shown(answer))
        if seen != self.register.rows[code].fingerprint and seen in self.by_answer:
            raise _UnusableError(
                "its answer belongs to another code: only some columns were sorted"
            )
        if len(empty) == len(cells):
            typed = "a total" if has_total else "a comment"
            raise _UnusableError(f"it has {typed}, but its mark columns are empty")
        if empty:
            lines = ", ".join(label.rstrip(".") for label in empty)
            raise _UnusableError(f"the rubric is not complete: type a mark, or 0, under {lines}")
        parts = tuple(map(_mark, cells, columns.limits))
        if has_total and abs(total - sum(parts)) > _ROUNDING * len(parts):
            raise _UnusableError(
                f"its total is {marks(total)}, but its marks add up to {marks(sum(parts))}"
            )
        marker = self.marker or self.register.book_of(code).marker
        yield TypedRow(place, code, parts, _comment(comment), marker, self.returned.digest)


def _header_among(rows: list[Row], columns: MarkColumns) -> _Header:
    """The row that has the most of the headers."""
    others = [layout.ANSWER, layout.TOTAL, layout.COMMENT]
    wanted = set(map(plain, [*columns.headers, layout.CODE, *others]))
    # In a sheet that has lost its codes, every row is one of `rows`.
    texts = (list(map(as_shown, row)) for row in rows[:_HEADER_WITHIN])
    row = max(texts, key=lambda row: len(wanted & set(map(plain, row))), default=[])
    found = []
    for header, label in zip(columns.headers, columns.labels, strict=True):
        if (index := _column(row, header, label)) is None:
            raise _UnusableError(f"it has no column “{' '.join(header.split())}”")
        found.append(index)
    return _Header(found, *(_column(row, title, title) for title in others))


def _column(row: list[str], title: str, label: str) -> int | None:
    """The column with this title, or else the one whose title starts with `label`."""
    found = [i for i, text in enumerate(row) if plain(text) == plain(title)]
    found = found or [i for i, text in enumerate(row) if _starts_with(text, label)]
    if len(found) > 1:
        raise _UnusableError(f"{len(found)} of its columns are called “{label}”. Rename the others")
    return found[0] if found else None


def _starts_with(text: str, label: str) -> bool:
    return bool(re.match(rf"\s*{re.escape(label)}s?(?![^\W_])", text, re.IGNORECASE))


def _is_empty(cell: Any) -> bool:
    return not as_shown(cell).strip()


def _is_number(cell: Any) -> bool:
    return type(cell) in (int, float)


def _comment(cell: Any) -> str:
    text = as_shown(cell).replace("\r", "").strip()
    # LibreOffice saves some errors as text.
    if not (isinstance(cell, str) or _is_number(cell)) or re.fullmatch(
        r"Err:\d+|#[A-Z/]+[!?]", text
    ):
        raise _UnusableError(
            f"the spreadsheet turned its comment into {text}. Start it with a word"
        )
    return text


def _mark(cell: Any, limit: float) -> float:
    if isinstance(cell, date | time | timedelta):
        raise _UnusableError("the spreadsheet turned a mark into a date or a time. Type it again")
    if not _is_number(cell):
        typed = figure(text := as_shown(cell).strip())
        if not typed or typed.percent or typed.currency:
            raise _UnusableError(f"“{text[:40]}” is not a number")
        if typed.ambiguous:
            raise _UnusableError(f"“{text}” can be read as two numbers. Use fewer decimals")
        cell = float(next(iter(typed.values.values())))
    # A third is shown, and so typed, as 0.33.
    if math.isclose(cell, limit) or cell == float(marks(limit)):
        return limit
    if not 0 <= cell <= limit:
        raise _UnusableError(f"the mark {cell:g} is not from 0 to {marks(limit)}")
    return float(cell)
