"""One assignment's marks for a spreadsheet: in total, and by question."""

from collections.abc import Mapping

from course_lib.grading.classroom.results import CellResult, ClassResults
from course_lib.grading.reporting.spreadsheet import UTF8_MARK, Cell, csv_text, in_one_cell
from course_lib.grading.reporting.tally import source_of
from course_lib.grading.reporting.transcript import Released
from course_lib.grading.reporting.wording import lateness
from course_lib.text.numbers import marks


def grades_csv(results: ClassResults) -> str:
    rows: list[list[Cell]] = [["student_id", "status", "score", "max_score", "notes"]]
    for student in results.students:
        reason = "" if student.status in ("missing", "unreadable") else student.reason
        notes = in_one_cell([*student.notes, lateness(student), reason, *student.flags])
        rows.append([student.student_id, student.status, student.score, student.max_score, notes])
    for work in results.held:
        notes = in_one_cell([f"{work.file}: {work.reason}", work.command])
        rows.append(["", "unmatched", None, results.max_score, notes])
    return csv_text(rows)


def questions_csv(results: ClassResults, released: Mapping[str, Released]) -> str:
    headers = _headers(results, released)
    rows: list[list[Cell]] = [
        ["student_id", "name", "status", *headers.values(), "late_penalty", "score", "max_score"]
    ]
    for student in results.students:
        handed = (
            cell for notebook in student.notebooks if notebook.path for cell in notebook.cells
        )
        scores = {(cell.notebook, cell.name): cell.score for cell in handed}
        penalty = None if student.score is None else student.late_penalty
        totals = (penalty, student.score, student.max_score)
        rows.append(
            [student.student_id, student.name, student.status, *map(scores.get, headers), *totals]
        )
    return UTF8_MARK + csv_text(rows)


def _headers(results: ClassResults, released: Mapping[str, Released]) -> dict[tuple[str, str], str]:
    """In the notebooks' order. A dropped question has no column, unless it has extra credit."""
    cells: dict[tuple[str, str], CellResult] = {}
    for student in results.students:
        for cell in student.cells:
            key = cell.notebook, cell.name
            if (cell.max_score or cell.score) and (cell.ruling or key not in cells):
                cells[key] = cell
    in_order = [(name, cell) for name, notebook in released.items() for cell in notebook.titles]
    return {
        key: _header(cells[key], len(released) > 1) for key in (*in_order, *cells) if key in cells
    }


def _header(cell: CellResult, has_other_notebooks: bool) -> str:
    name = f"{cell.notebook}/{cell.name}" if has_other_notebooks else cell.name
    source = f" ({source_of(cell)})" if source_of(cell) else ""
    return f"{name}{source} out of {marks(cell.max_score)}"
