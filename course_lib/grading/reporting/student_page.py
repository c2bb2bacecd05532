"""One student's feedback, as a page that stands alone."""

from collections.abc import Mapping
from typing import NamedTuple

from course_lib.grading.classroom.results import CellResult, StudentResult
from course_lib.grading.reporting import tally
from course_lib.grading.reporting.transcript import Released, transcript
from course_lib.grading.reporting.wording import templates


class MarkLine(NamedTuple):
    """What the page says of a cell that carries marks."""

    cell: CellResult
    title: str
    anchor: str
    # A class in the style sheet, a symbol, and the same in words.
    look: str
    symbol: str
    verdict: str
    mistakes: list[str]
    reread: int | None
    # The checker's own words, in Markdown, unless the instructor's mark contradicts them.
    message: str


_OUTCOMES = {
    "nearly": ("part", "≈", "Nearly"),
    "crashed": ("wrong", "!", "Could not be checked"),
    "not attempted": ("blank", "○", "Not attempted"),
}


def student_page(student: StudentResult, assignment: str, released: Mapping[str, Released]) -> str:
    rows: dict[tuple[str, str], MarkLine] = {}
    for notebook in student.notebooks:
        titles = released[notebook.name].titles
        cells = {cell.name: cell for cell in notebook.cells if cell.max_score or cell.score}
        for name in titles | cells:
            if name in cells:
                title = titles.get(name, name)
                if len(student.notebooks) > 1:
                    title = f"{notebook.name}: {title}"
                rows[notebook.name, name] = _row(cells[name], title, f"q{len(rows) + 1}")
    page = templates().get_template("student.html")
    return page.render(
        student=student,
        assignment=assignment,
        rows=rows,
        waiting=sum(cell.max_score for cell in student.cells if cell.score is None),
        lessons=tally.by_lesson([student]),
        notebooks=[(book, transcript(book, released[book.name])) for book in student.notebooks],
    )


def _row(cell: CellResult, title: str, anchor: str) -> MarkLine:
    if cell.score is None:
        look = ("blank", "…", "Waiting to be marked")
    elif cell.score >= cell.max_score:
        look = ("right", "✓", "Full marks")
    elif cell.score > 0:
        look = ("part", "◐", "Some marks")
    elif cell.manual and not cell.marked_by_hand:
        # Only an answer that was left as it was gets a mark that no person gave.
        look = _OUTCOMES["not attempted"]
    else:
        look = _OUTCOMES.get(cell.ruling.outcome if cell.ruling else "", ("wrong", "✗", "No marks"))
    mistakes = list(tally.slips_in(cell))
    reread = None if cell.score is None or look[0] == "right" else tally.lesson_of(cell)
    return MarkLine(cell, title, anchor, *look, mistakes, reread, _message(cell))


def _message(cell: CellResult) -> str:
    if not cell.ruling:
        return ""
    has_full_marks = (cell.score or 0) >= cell.max_score
    is_overruled = cell.marked_by_hand and has_full_marks != (cell.ruling.outcome == "right")
    return "" if is_overruled else cell.ruling.message
