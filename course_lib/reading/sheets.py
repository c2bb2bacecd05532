"""The cells of a CSV or Excel file, under the header that holds some named columns."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from course_lib.errors import InputError
from course_lib.reading import spreadsheets
from course_lib.reading.workbook_file import WorkbookFile, as_shown
from course_lib.text.lists import listed

MOST_BYTES = 1_000_000_000
HEADER_WITHIN = 200
_OPENING_BYTES = 1_000_000
_QUOTED = rb'"(?:[^"]++|"")*+"'
# One row, whatever its delimiter. A quoted cell may hold line breaks.
_ROW = re.compile(
    rb"((?:(?<![^%b\r\n ])%b(?![^%b\r\n ])|[^\r\n])*+)(\r*\n|\r|\Z)"
    % (spreadsheets.DELIMITERS.encode(), _QUOTED, spreadsheets.DELIMITERS.encode())
)


class Batch(NamedTuple):
    """Some rows, with every cell as text."""

    cells: pl.DataFrame
    # A workbook's own numbers, which have no decimal mark to misread. NaN for any other cell.
    stored: np.ndarray | None = None


class OpenTable(NamedTuple):
    header: list[str]
    header_row: int
    batches: Iterator[Batch]
    most_rows: int
    delimiter: str = ""

    def position(self, name: str) -> int:
        found = [at for at, cell in enumerate(self.header) if cell == name]
        found = found or [at for at, cell in enumerate(self.header) if _key(cell) == _key(name)]
        if len(found) > 1:
            raise InputError(
                f"Columns {found[0] + 1} and {found[1] + 1} are both called {name!r}. Rename one."
            )
        return found[0]


def open_sheet(
    path: Path, names: Sequence[str], encoding: str | None, title: str | None
) -> OpenTable:
    if not path.is_file():
        raise InputError(f"There is no file {path}.")
    if path.stat().st_size > MOST_BYTES:
        raise InputError(
            f"{path} is over the limit of {MOST_BYTES / 1e9:g} GB. Keep fewer columns."
        )
    data = path.read_bytes()
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _workbook(data, names, title)
    try:
        codecs.lookup(encoding or "utf-8")
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Try cp1250 or shift_jis.") from None
    if encoding or not data.isascii():
        data = spreadsheets.decode(data, encoding)[0].encode(errors="replace")
    return _text(data, names)


def filled(cells: Iterable[str | None]) -> list[str]:
    return [text for cell in cells if (text := (cell or "").strip())]


def _text(data: bytes, names: Sequence[str]) -> OpenTable:
    """The header is the first row that a delimiter cuts into cells with all the names."""
    opening = data[:_OPENING_BYTES]
    if not opening.strip():
        raise InputError("The file is empty.")
    rows, seen = _ROW.finditer(opening), []
    for number, row in enumerate(islice(rows, HEADER_WITHIN), 1):
        for delimiter in spreadsheets.DELIMITERS:
            seen.append(header := _cut(row[1], delimiter))
            if _holds(header, names):
                # Every row may end with a delimiter that the header lacks.
                below = (_cut(each[1], delimiter) for each in islice(rows, HEADER_WITHIN))
                width = min((len(cells) for cells in below if len(filled(cells)) > 1), default=0)
                if row[2] == b"\r":
                    data = data.replace(b"\r", b"\n")
                batches = _batches(data, row.end(), number, delimiter, len(header), width)
                return OpenTable(header, number, batches, len(data) // 3, delimiter)
    if b"\0" in opening:
        raise InputError("This is neither text nor a workbook. Save it as CSV, or give --encoding.")
    raise _no_header(seen, names)


def _cut(row: bytes, delimiter: str) -> list[str]:
    line = row[: csv.field_size_limit()].decode(errors="replace")
    lines = io.StringIO(line, newline="")
    return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True), [])


def _batches(
    data: bytes, start: int, header_row: int, delimiter: str, named: int, width: int
) -> Iterator[Batch]:
    if data.find(b'"', start) >= 0:
        data = _with_standard_quotes(data, start, header_row, delimiter.encode())
    # A blank row may have more cells than the header, which Polars would refuse.
    wide_blank = b"\n" + delimiter.encode() * named
    if wide_blank in data[:_OPENING_BYTES] + data[-_OPENING_BYTES:]:
        blank_row = rb"(?m)^[%b]+(?=\r?$)" % delimiter.encode()
        data = data[:start] + re.sub(blank_row, b"", data[start:])
    # Polars takes a text that begins "x^" for a compressed one.
    lead = b"\n" * data.startswith(b"x")
    if start == len(data):
        return
    table = pl.scan_csv(
        lead + data,
        separator=delimiter,
        has_header=False,
        skip_lines=data.count(b"\n", 0, start) + len(lead),
        schema={str(at): pl.String for at in range(max(named, width))},
        missing_columns="insert",
    )
    try:
        for cells in table.collect_batches():
            if any(filled(spare.drop_nulls()) for spare in cells.get_columns()[named:]):
                break
            yield Batch(cells)
        else:
            return
    except (pl.exceptions.ComputeError, pl.exceptions.SchemaError):
        pass
    raise _too_wide(data, start, header_row, delimiter, named, width)


def _with_standard_quotes(data: bytes, start: int, header_row: int, delimiter: bytes) -> bytes:
    """Polars allows no space around a quoted cell, and no mark for inches in an unquoted one."""
    opens, closes = rb"(?<![^%b\n])" % delimiter, rb"(?![^%b\r\n])" % delimiter
    if re.compile(rb'(?:[^"]*+%b%b%b)*+[^"]*+' % (opens, _QUOTED, closes)).fullmatch(data, start):
        return data
    breaks_in_cells = 0

    def standard(found: re.Match[bytes]) -> bytes:
        nonlocal breaks_in_cells
        if found["cell"]:
            breaks_in_cells += found["cell"].count(b"\n")
            return found["cell"]
        if found["open"]:
            row = header_row + 1 + found.string.count(b"\n", 0, found.start()) - breaks_in_cells
            raise InputError(f"Row {row} cannot be read: a quotation mark there is out of place.")
        return "″".encode()

    quotes = rb'%b *(?:(?P<cell>%b) *%b|(?P<open>"))|"' % (opens, _QUOTED, closes)
    return data[:start] + re.sub(quotes, standard, data[start:])


def _too_wide(
    data: bytes, start: int, header_row: int, delimiter: str, named: int, width: int
) -> InputError:
    """An unquoted 1,234 adds a cell and shifts the rest. Polars does not say in which row."""
    for number, row in enumerate(_ROW.finditer(data, start), header_row + 1):
        if row[1].count(delimiter.encode()) >= named:
            cells = _cut(row[1], delimiter)
            if len(cells) > max(named, width) or filled(cells[named:]):
                return InputError(
                    f"Row {number} has {len(cells)} cells, but the header has {named}. Put "
                    "quotation marks around any number or text that holds the delimiter, and name "
                    "every column."
                )
    return InputError("The file cannot be read as a table. Save it again as CSV.")


def _workbook(data: bytes, names: Sequence[str], wanted: str | None) -> OpenTable:
    book = WorkbookFile(data, other_format="CSV")
    if wanted is None:
        titles = book.visible
    elif not (titles := [title for title in book.titles if _key(title) == _key(wanted)]):
        raise InputError(f"There is no sheet {wanted!r}. There are: {_listed(book.titles)}.")
    sheets, seen = {}, []
    for title in titles:
        rows = book.rows(title)
        for number, row in enumerate(rows[:HEADER_WITHIN], 1):
            seen.append(header := list(map(as_shown, row)))
            if _holds(header, names):
                sheets[title] = OpenTable(header, number, _stored(rows[number:]), len(rows))
                break
    if not sheets:
        raise _no_header(seen, names)
    if len(sheets) > 1:
        raise InputError(f"Several sheets hold these columns: {_listed(sheets)}. Give --sheet.")
    return next(iter(sheets.values()))


def _stored(rows: list[list[Any]], at_a_time: int = 20_000) -> Iterator[Batch]:
    for start in range(0, len(rows), at_a_time):
        texts, numbers = {}, []
        for at, cells in enumerate(zip_longest(*rows[start : start + at_a_time], fillvalue="")):
            stored = pl.Series(
                [c if type(c) in (float, int) else None for c in cells], dtype=pl.Float64
            )
            others = pl.Series(
                [None if type(c) in (float, int) else as_shown(c) or None for c in cells],
                dtype=pl.String,
            )
            texts[str(at)] = others.fill_null(stored.cast(str).str.strip_suffix(".0"))
            numbers.append(stored.to_numpy())
        yield Batch(pl.DataFrame(texts), np.column_stack(numbers))


def _key(name: str) -> str:
    """A header with its letter case and spacing ignored."""
    return re.sub(
        r"[\s_\ufeff\u200b]+|^\ufeff?#", "", unicodedata.normalize("NFKC", name).casefold()
    )


def _holds(cells: list[str], names: Sequence[str]) -> bool:
    return set(map(_key, names)) <= set(map(_key, cells))


def _no_header(rows: list[list[str]], names: Sequence[str]) -> InputError:
    keys = set(map(_key, names))
    header = max(
        rows, key=lambda row: (len(keys & set(map(_key, row))), len(filled(row))), default=[]
    )
    missing = [name for name in names if not _holds(header, [name])]
    return InputError(
        f"There is no column {' or '.join(map(repr, missing))}. The columns are: "
        f"{_listed(filled(header)) or 'none'}."
    )


def _listed(names: Iterable[str]) -> str:
    return listed([repr(name[:60]) for name in names], 100)
