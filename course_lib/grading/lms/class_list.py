"""The students in a roster, or in a gradebook file that an LMS exported."""

from pathlib import Path

from course_lib.errors import InputError
from course_lib.grading.lms.csv_file import CsvFile
from course_lib.grading.lms.sections import sections_in
from course_lib.grading.lms.sheet import Sheet, header_key
from course_lib.grading.lms.systems import all_systems, writer_of
from course_lib.text.lists import listed

# How far down the header can be, under titles and blank rows.
_OPENING_ROWS = 50
_SUMMARIES = {"total", "totals", "sum", "average", "mean"}


class ClassList:
    def __init__(self, path: Path, id_column: str = "") -> None:
        file = CsvFile(path)
        wanted = {header_key(id_column)}
        if not id_column:
            wanted = {key for system in all_systems().values() for key in system.student_headers}
        opening = file.rows[:_OPENING_ROWS]
        if not any(map(any, opening)):
            raise InputError(f"{path} is empty. Export it again.")
        known = [len(wanted.intersection(map(header_key, cells))) for cells in opening]
        # Without a header that is known, the fullest row may still be one that an LMS wrote.
        ranks = known if any(known) else [sum(map(bool, cells)) for cells in opening]
        self.sheet = Sheet(path, file, ranks.index(max(ranks)), id_column)
        self.system = writer_of(self.sheet)

        rows = {
            row: one
            for row, one in self.system.students(self.sheet).items()
            if one.id and (one.first_name or one.email or one.id.casefold() not in _SUMMARIES)
        }
        if not any(known) and (id_column or not rows):
            found = listed(list(filter(None, self.sheet.header)), 12)
            raise InputError(
                f"{path} has no column called {id_column or 'Username, ID, Email or Name'}. "
                f"It has: {found}. Name the one that identifies a student with --id-column."
            )
        # Where the others have ids, a lone word such as "Notes" is not a student.
        full = {n: one for n, one in rows.items() if one.other_ids or one.number or one.first_name}
        # By their place in the file, from 0.
        self.students = full or rows
        if not self.students:
            raise InputError(f"{path} has a header, but lists no students.")

    def sections(self) -> dict[int, list[str]] | None:
        """Each row's sections. None if the file has no column for them."""
        headers = (key for key in self.system.section_headers if self.sheet.has(key))
        if not (header := next((h for h in headers if h not in self.system.team_headers), "")):
            return None
        cells = {row: self.sheet.text(row, header) for row in self.students}
        listed_in = sections_in(cells.values())
        return {row: listed_in[cell] for row, cell in cells.items()}
