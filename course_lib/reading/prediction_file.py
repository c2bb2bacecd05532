"""The named columns of a CSV or Excel file, as numbers. No row is left out without a note."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
import polars as pl

from course_lib.errors import InputError
from course_lib.reading import totals
from course_lib.reading.columns import Cells, NumberColumn, UnclearMarkError, not_a_number
from course_lib.reading.figures import figure, is_missing
from course_lib.reading.sheets import Batch, OpenTable, filled, open_sheet
from course_lib.text.lists import listed, rows_listed
from course_lib.text.markup import printable

MOST_ROWS = 20_000_000
# So many cells of a batch are searched for a decimal mark, until one shows it.
_SAMPLE = 200


class GroupCodes(NamedTuple):
    """Each row's group, as a place in `categories`."""

    codes: np.ndarray
    categories: list[str]


class ReadColumns(NamedTuple):
    values: list[np.ndarray]
    rows: np.ndarray  # numbered as a spreadsheet shows them
    notes: list[str]
    groups: GroupCodes | None


def read_columns(
    path: Path,
    names: Sequence[str],
    *,
    by: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    skip_incomplete: bool = False,
) -> ReadColumns:
    table = open_sheet(path, [*names, by] if by else names, encoding, sheet)
    body = _Body(table, names, by, decimal, skip_incomplete)
    first = table.header_row + 1
    for batch in table.batches:
        rows = np.arange(first, first + batch.cells.height, dtype=np.int32)
        first += len(rows)
        if first > table.header_row + 1 + MOST_ROWS:
            raise InputError(f"The file is over the limit of {MOST_ROWS:,} rows.")
        body.add(batch, rows)
    return body.finish()


class _Converted(NamedTuple):
    """One column of a batch. Polars converts its bare figures, and leaves the rest as cells."""

    values: np.ndarray
    rest: np.ndarray
    cells: Cells

    def are_numbers(self) -> np.ndarray:
        numeric = np.ones(len(self.values), bool)
        numeric[self.rest] = self.cells.are_numbers()
        return numeric


class _FileColumn(NumberColumn):
    def __init__(self, name: str, position: int, length: int, decimal: str | None) -> None:
        super().__init__(f"column {name!r}", length)
        self.position, self.decimal = position, decimal
        # Text that was read with a decimal point before any cell showed one, and where it went.
        self._assumed: list[tuple[pl.Series, np.ndarray, int]] = []

    def convert(self, batch: Batch, rows: np.ndarray) -> _Converted:
        text = batch.cells.to_series(self.position)
        if batch.stored is not None:
            values = batch.stored[:, self.position]
        else:
            if not (self.decimal or self.mark):
                self.observe(_cells(text.head(_SAMPLE)), rows)
            values = _bare_figures(text, self.decimal or self.mark)
        rest = np.flatnonzero(~np.isfinite(values))
        return _Converted(values, rest, _cells(text.gather(rest)) if len(rest) else Cells([]))

    def keep(self, batch: Batch, converted: _Converted, rows: np.ndarray, start: int) -> None:
        if batch.stored is None and not (self.decimal or self.mark):
            self._assumed.append((batch.cells.to_series(self.position), rows, start))
        self.values[start : start + len(rows)] = converted.values
        self.add(converted.cells, rows[converted.rest], start + converted.rest)

    def read_points_again(self) -> None:
        for text, rows, start in self._assumed:
            at = text.str.contains(".", literal=True).arg_true().to_numpy()
            self.add(_cells(text.gather(at)), rows[at], start + at)


def _bare_figures(text: pl.Series, mark: str | None) -> np.ndarray:
    """Cells such as -12.5 and 1e3 as numbers, and NaN for all others."""
    if mark == ",":
        with_point = text.str.contains(".", literal=True)
        text = text.str.replace(",", ".", literal=True)
        text = text.set(with_point, None) if with_point.any() else text
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() > len(text) / 2:
        values = text.str.strip_chars().cast(pl.Float64, strict=False)
    return values.to_numpy()


def _cells(text: pl.Series) -> Cells:
    return Cells(text.fill_null("").to_list())


class _Body:
    """Sorts the rows under a header into data, rows to leave out with a note, and refusals."""

    def __init__(
        self,
        table: OpenTable,
        names: Sequence[str],
        by: str | None,
        decimal: str | None,
        skip_incomplete: bool,
    ) -> None:
        self.table, self.decimal, self.skip_incomplete = table, decimal, skip_incomplete
        length = min(table.most_rows, MOST_ROWS)
        self.columns = [_FileColumn(name, table.position(name), length, decimal) for name in names]
        positions = {column.position for column in self.columns}
        if len(positions) < len(names):
            raise InputError("The same column is named twice. Give each column once.")
        self.others = [at for at in range(len(table.header)) if at not in positions]
        self.by = table.position(by) if by else None
        self.rows, self.length = np.empty(length, np.int32), 0
        self.groups: list[pl.Series] = []
        self.summary_labels: dict[int, str] = {}
        self.last_is_labelled = False
        self.left_out: dict[str, list[int]] = {}
        self.complete = True

    def add(self, batch: Batch, rows: np.ndarray) -> None:
        # Blank rows would be caught below, but this is far quicker when there are many.
        if all(column.has_nulls() for column in batch.cells.get_columns()):
            blank = batch.cells.select(pl.all_horizontal(pl.all().is_null())).to_series()
            batch, rows = _only(~blank.to_numpy(), batch, rows)
        converted = [column.convert(batch, rows) for column in self.columns]
        if not all(all(each.cells.shapes.values()) for each in converted):
            numeric = np.array([each.are_numbers() for each in converted])
            keep = np.logical_and.reduce(numeric)
            odd = batch.cells.filter(~keep).iter_rows()
            for cells, row, which in zip(odd, rows[~keep].tolist(), numeric.T[~keep], strict=True):
                self._leave_out(cells, row, which)
            batch, rows = _only(keep, batch, rows)
            converted = [column.convert(batch, rows) for column in self.columns]
        if not len(rows):
            return
        for column, each in zip(self.columns, converted, strict=True):
            column.keep(batch, each, rows, self.length)
        for at in self.others:
            self._note_summary_labels(batch.cells.to_series(at))
        self.last_is_labelled = bool(filled(batch.cells[-1, at] for at in self.others))
        if self.by is not None:
            self.groups.append(batch.cells.to_series(self.by).fill_null("").cast(pl.Categorical))
        self.rows[self.length : self.length + len(rows)] = rows
        self.length += len(rows)

    def _note_summary_labels(self, text: pl.Series) -> None:
        # Most columns hold only numbers, which sort between these signs, or only a few words.
        words = (text < "-").any() or (text > ":").any()
        if words and text.unique().str.contains(totals.LABEL).any():
            places = text.str.contains(totals.LABEL).arg_true()
            labels = zip((places + self.length).to_list(), text.gather(places), strict=True)
            self.summary_labels.update(labels)

    def _leave_out(self, cells: tuple[str | None, ...], row: int, numeric: np.ndarray) -> None:
        texts = filled(cells)
        if not texts:
            return
        # What stands for a missing number is not a remark.
        words = not all(map(is_missing, texts))
        remark = len(texts) == 1 and not figure(texts[0])
        units = row == self.table.header_row + 1 and not re.search(r"\d", "".join(texts))
        if words and (remark or units):
            reason = "only text, and no numbers"
        elif not numeric.any() and texts == filled(self.table.header):
            reason = "the header again"
        elif self.skip_incomplete:
            reason, self.complete = "a number is missing", False
        else:
            column = self.columns[numeric.argmin()]
            advice = "Fix it, or give --skip-incomplete to leave out such rows."
            raise not_a_number(column.name, row, "".join(filled([cells[column.position]])), advice)
        self.left_out.setdefault(reason, []).append(row)

    def finish(self) -> ReadColumns:
        if not self.length:
            raise InputError(
                f"There are no numbers under the header in row {self.table.header_row}."
            )
        self._settle_decimal_marks()
        values = [column.values[: self.length] for column in self.columns]
        rows = self.rows[: self.length]
        groups = pl.concat(self.groups) if self.groups else None
        places = totals.summaries(values, self.summary_labels, rows, self.complete)
        if not (places or self.last_is_labelled) and totals.ends_in_sum(values):
            places = [self.length - 1]
        if places:
            self.left_out["a total or average of other rows"] = rows[places].tolist()
            keep = np.delete(np.arange(self.length), places)
            values, rows = [column[keep] for column in values], rows[keep]
            groups = None if groups is None else groups.gather(keep)
        notes = [f"Left out {rows_listed(at, 10)}: {why}." for why, at in self.left_out.items()]
        notes += [f"In {c.name}, 1% is read as 0.01." for c in self.columns if c.percentages]
        return ReadColumns(values, rows, notes, None if groups is None else _coded(groups, notes))

    def _settle_decimal_marks(self) -> None:
        def marks() -> list[str | None]:
            commas = self.table.delimiter == ","
            return [self.decimal or each.likely_mark(self.columns, commas) for each in self.columns]

        if set(marks()) != {"."}:
            for column in self.columns:
                column.read_points_again()
        for column, mark in zip(self.columns, marks(), strict=True):
            try:
                column.finish(mark)
            except UnclearMarkError as error:
                advice = "Set --decimal to point or comma: whichever marks decimals."
                raise InputError(f"{error} {advice}") from None


def _only(keep: np.ndarray, batch: Batch, rows: np.ndarray) -> tuple[Batch, np.ndarray]:
    stored = None if batch.stored is None else batch.stored[keep]
    return Batch(batch.cells.filter(keep), stored), rows[keep]


def _coded(groups: pl.Series, notes: list[str]) -> GroupCodes:
    """Groups in the order of the file. Spacing and letter case do not make another group."""
    seen = groups.unique(maintain_order=True)
    tidy = [" ".join(printable(normalize("NFKC", name)).split()) or "(blank)" for name in seen]
    first: dict[str, tuple[int, str]] = {}
    found = [first.setdefault(name.casefold(), (len(first), name)) for name in tidy]
    if joined := {f"{a!r} as {b!r}": None for a, (_, b) in zip(tidy, found, strict=True) if a != b}:
        notes.append(f"Among the groups, counted {listed(joined)}.")
    codes = seen.to_physical().to_numpy()
    lookup = np.zeros(codes.max() + 1, np.intp)
    lookup[codes] = [place for place, _ in found]
    return GroupCodes(lookup[groups.to_physical().to_numpy()], [name for _, name in first.values()])
