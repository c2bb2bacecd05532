"""CSV files in which text stays text, and no mark is an empty cell."""

import csv
import io
from collections.abc import Iterable

Cell = str | float | None
# Without it, Excel reads a name's accents in the computer's own encoding.
UTF8_MARK = "\ufeff"


def csv_text(rows: Iterable[Iterable[Cell]]) -> str:
    r"""
    >>> csv_text([["=1+1", -1.0, None, 0]])
    "'=1+1,-1,,0\n"
    """
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_written, row) for row in rows)
    return text.getvalue()


def in_one_cell(texts: Iterable[str]) -> str:
    """Where the delimiter is a semicolon, a spreadsheet gives each of them a cell."""
    return "; ".join(_written(text) for text in dict.fromkeys(texts) if text)


def _written(cell: Cell) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    if not isinstance(cell, str):
        return "" if cell is None else f"{cell:.10g}"
    line = " ".join(cell.split())
    return f"'{line}" if line.startswith(("=", "+", "-", "@")) else line
