"""Who the markers are: as the instructor lists them, and as they sign their workbooks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from course_lib.errors import InputError
from course_lib.grading.marksheets.reading import TypedRow
from course_lib.grading.marksheets.register import FORMGRADER, Register, SheetMark

_MOST_MARKERS = 200


class MarkerList(NamedTuple):
    names: list[str]
    # Otherwise they are numbers, such as "Marker 1".
    are_named: bool


def numbered(how_many: int) -> MarkerList:
    return MarkerList([f"Marker {number}" for number in range(1, how_many + 1)], are_named=False)


def markers_in(typed: str) -> MarkerList:
    """Their number, or their names with commas between."""
    names = [" ".join(name.split()) for name in typed.split(",") if name.strip()]
    if len(names) == 1 and names[0].isdecimal() and 1 <= float(names[0]) <= _MOST_MARKERS:
        return numbered(int(names[0]))
    are_names = all(any(map(str.isalpha, name)) and len(name) <= 60 for name in names)
    if not (are_names and 1 <= len(names) <= _MOST_MARKERS):
        raise InputError(
            f"--markers takes a number from 1 to {_MOST_MARKERS}, or names such as Ana,Ben, "
            f"not “{typed[:60]}”."
        )
    if len({name.casefold() for name in (*names, FORMGRADER)}) <= len(names):
        raise InputError("--markers needs a different name for each marker.")
    return MarkerList(names, are_named=True)


def signed(rows: Sequence[TypedRow], register: Register) -> list[TypedRow]:
    """A marker may return a workbook as "Marker 1", and type their name in it later.

    A file that also changes those marks may be a second person's copy, and is taken for one.
    """
    # By code, the last word that was given under the marker's number.
    unsigned: dict[str, TypedRow | SheetMark] = {}
    copies: dict[tuple[str, str], list[TypedRow]] = defaultdict(list)
    for row in rows:
        issued, book = register.rows[row.code], register.book_of(row.code)
        if row.marker == book.marker:
            unsigned.setdefault(row.code, row)
        elif not (book.is_named or book.signed_as):
            copies[issued.book, row.file].append(row)
            for student in issued.students:
                for mark in register.marks_by(book.marker, row.code, student):
                    unsigned[row.code] = mark
    for (name, file), own in copies.items():
        same = [row.repeats(unsigned[row.code]) for row in own if row.code in unsigned]
        if same and all(same) and not register.books[name].signed_as:
            register.sign(name, own[0].marker, register.files[file])

    def named(row: TypedRow) -> TypedRow:
        book = register.book_of(row.code)
        is_theirs = row.marker == book.marker and register.files[row.file] <= book.signed_in
        return row._replace(marker=book.signed_as) if is_theirs else row

    return list(map(named, rows))
