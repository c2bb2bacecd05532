"""Write one marker's workbook, and a page for each answer that a cell cannot show in full."""

import io
import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import xlsxwriter
from xlsxwriter.utility import xl_col_to_name, xl_range

from course_lib.grading.marksheets import layout
from course_lib.grading.marksheets.cell_text import (
    ANSWER_WIDTH,
    ShownAnswer,
    fitted,
    height_of,
    lines_of,
    needs_page,
    printable_text,
    shown,
    without_emphasis,
)
from course_lib.grading.marksheets.excerpts import Excerpt, as_text
from course_lib.grading.marksheets.pages import whole_page
from course_lib.grading.marksheets.questions import SheetQuestion
from course_lib.grading.marksheets.waiting import WaitingAnswer
from course_lib.text.numbers import count, marks

# Widths are in characters, and heights in points.
_CODE_WIDTH, _LINK_WIDTH, _MARK_WIDTH, _COMMENT_WIDTH = 13, 17, 21, 40
# More than this, kept in view, would leave a laptop's screen no room for the answers.
_MOST_FROZEN = 270

_TEXT = {"text_wrap": True, "valign": "top", "num_format": "@"}
_RULED = {"bottom": 1, "bottom_color": "#C8CCD2"}
_TYPED = {"border": 1, "border_color": "#C8CCD2", "bg_color": "#FFFBE6", "valign": "top"}
_STYLES: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 14, "valign": "vcenter"},
    "label": {**_TEXT, "bold": True},
    "text": _TEXT,
    "model": {**_TEXT, "bg_color": "#E8F5EF"},
    "header": {**_TEXT, "bold": True, "font_color": "white", "bg_color": "#1F4E79"},
    "code": {**_TEXT, **_RULED, "font_color": "#565C64"},
    "answer": _TEXT | _RULED,
    "program": {**_TEXT, **_RULED, "font_name": "Courier New", "font_size": 9},
    "link": {**_RULED, "valign": "top", "font_color": "#0067A3", "underline": 1},
    "mark": {**_TYPED, "align": "center"},
    "total": {**_RULED, "valign": "top", "align": "center", "bold": True},
    "count": {**_RULED, "valign": "top", "align": "left"},
    "comment": _TEXT | _TYPED,
}
_STEPS = (
    "Each of the other sheets has one question. Fill in every yellow mark cell of a row, even if "
    "the mark is 0. The student will read your comment.",
    "Leave a row empty if you cannot decide. You can return the file more than once, and correct "
    "your own marks in it.",
    "You can sort and filter whole rows, and add rows and columns. Keep the Code column and the "
    "headers.",
)


class MarkerFiles(NamedTuple):
    workbook: bytes
    # By their paths, from the workbook's folder.
    pages: dict[str, str]


def pages_folder(workbook: str) -> str:
    return f"{Path(workbook).stem}_answers"


def marker_files(
    name: str, assignment: str, marker: str, answers: Mapping[str, WaitingAnswer]
) -> MarkerFiles:
    """`answers` are by their codes, with each question's together."""
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        writer = _BookWriter(book, pages_folder(name))
        start = book.add_worksheet("Start")
        sheets = [
            writer.add_question(dict(rows))
            for _, rows in groupby(answers.items(), lambda row: row[1].question.key)
        ]
        writer.fill_start(start, assignment, marker, sheets)
    return MarkerFiles(data.getvalue(), writer.pages)


class _QuestionSheet(NamedTuple):
    name: str
    question: SheetQuestion
    answers: int
    # A formula that counts the rows with a mark.
    marked: str


class _BookWriter:
    def __init__(self, book: xlsxwriter.Workbook, folder: str) -> None:
        self.book, self.folder = book, folder
        self.styles = {name: book.add_format(style) for name, style in _STYLES.items()}
        self.pages: dict[str, str] = {}

    def _text(self, sheet: Any, row: int, column: int, text: str, style: str) -> None:
        """Never a formula, a number or a link."""
        sheet.write_string(row, column, printable_text(text), self.styles[style])

    def _link(self, sheet: Any, row: int, column: int, name: str, page: str) -> None:
        self.pages[path := f"{self.folder}/{name}.html"] = page
        sheet.write_url(row, column, f"external:{path}", self.styles["link"], f"{name}.html")

    def add_question(self, answers: Mapping[str, WaitingAnswer]) -> _QuestionSheet:
        question = next(iter(answers.values())).question
        cells = {code: shown(answer) for code, answer in answers.items()}
        columns = {layout.CODE: _CODE_WIDTH, layout.ANSWER: ANSWER_WIDTH}
        if any(cell.has_page for cell in cells.values()):
            columns[layout.LINK] = _LINK_WIDTH
        marked = range(len(columns), len(columns) + len(question.columns.limits))
        columns |= dict.fromkeys(question.columns.headers, _MARK_WIDTH)
        if len(marked) > 1:
            columns[layout.TOTAL] = 9
        if question.comment_key:
            columns[layout.COMMENT] = _COMMENT_WIDTH

        sheet = self.book.add_worksheet(self._sheet_name(question))
        header, height = self._add_heading(sheet, question, list(columns.values()))
        for column, (title, width) in enumerate(columns.items()):
            sheet.set_column(column, column, width)
            self._text(sheet, header, column, title, "header")
        lines = max(lines_of(title, width - 2) for title, width in columns.items())
        sheet.set_row(header, height_of(lines))
        is_frozen = height + height_of(lines) <= _MOST_FROZEN

        rows = range(header + 1, header + 1 + len(answers))
        for row, (code, answer) in zip(rows, answers.items(), strict=True):
            self._add_answer(sheet, row, code, answer, cells[code], marked)
            if question.comment_key:
                sheet.write_blank(row, len(columns) - 1, None, self.styles["comment"])
        for column, title, limit in zip(
            marked, question.columns.headers, question.columns.limits, strict=True
        ):
            # A header that scrolls away is shown again beside the cell that is being typed in.
            allowed = _allowed(limit, reminder="" if is_frozen else title)
            sheet.data_validation(rows[0], column, rows[-1], column, allowed)
        sheet.autofilter(header, 0, rows[-1], len(columns) - 1)
        if is_frozen:
            sheet.freeze_panes(rows[0], 0)
        sheet.set_selection(rows[0], marked[0], rows[0], marked[0])
        _print_on_one_width(sheet)
        sheet.repeat_rows(header)
        last = marked[-1] + (len(marked) > 1)
        counted = f"=COUNT({_reference(sheet.name)}!{xl_range(rows[0], last, rows[-1], last)})"
        return _QuestionSheet(sheet.name, question, len(answers), counted)

    def _sheet_name(self, question: SheetQuestion) -> str:
        """Excel allows 31 characters, and not all."""
        title = question.title if len(question.title) <= 26 else question.key.partition("/")[2]
        taken = {"history", *(sheet.name.lower() for sheet in self.book.worksheets())}
        words = re.sub(r"[\[\]:*?/\\'\"]|[^\0-\uffff]", " ", printable_text(title)).split()
        name = " ".join(words)[:26].strip() or "Question"
        return f"{name} ({len(taken) - 1})" if name.lower() in taken else name

    def _add_heading(
        self, sheet: Any, question: SheetQuestion, widths: list[int]
    ) -> tuple[int, int]:
        """Returns the next row, and the height that was used."""
        title = f"{question.title} ({count(question.columns.points, 'mark')})"
        self._text(sheet, 0, 0, title, "title")
        sheet.set_row(0, height := 26)
        is_test = question.kind == "test"
        advice = [Excerpt("code", question.advice)] if question.advice else []
        sections = {
            "Question": question.prompt,
            "Model answer": question.model,
            "Test" if is_test else "Mark scheme": advice,
        }
        # As much as a laptop's screen shows.
        last = max(i for i in range(1, len(widths)) if sum(widths[1 : i + 1]) <= 140)
        width, row, is_whole = sum(widths[1 : last + 1]), 1, True
        for label, excerpts in sections.items():
            if excerpts:
                text, fits = fitted(as_text(map(without_emphasis, excerpts)), width)
                style = "model" if excerpts is question.model else "text"
                self._text(sheet, row, 0, label, "label")
                sheet.merge_range(row, 1, row, last, "", self.styles[style])
                self._text(sheet, row, 1, text, style)
                sheet.set_row(row, own := height_of(lines_of(text, width)))
                row, height = row + 1, height + own
                is_whole &= fits and not needs_page(excerpts)
        if not is_whole:
            self._text(sheet, row, 0, "In full", "label")
            page = whole_page(title, {"Background": question.background, **sections})
            self._link(sheet, row, 1, f"sheet-{len(self.book.worksheets())}", page)
            row, height = row + 1, height + height_of(1)
        return row, height

    def _add_answer(
        self,
        sheet: Any,
        row: int,
        code: str,
        answer: WaitingAnswer,
        cell: ShownAnswer,
        marked: range,
    ) -> None:
        question = answer.question
        is_code = any(each.kind == "code" for each in answer.excerpts)
        self._text(sheet, row, 0, code, "code")
        self._text(sheet, row, 1, cell.text, "program" if is_code else "answer")
        sheet.set_row(row, height_of(max(2, lines_of(cell.text, ANSWER_WIDTH))))
        for column in range(2, marked.stop):
            sheet.write_blank(
                row, column, None, self.styles["mark" if column in marked else "code"]
            )
        if cell.has_page:
            sections = {"Answer": answer.excerpts, "The student's other work": answer.context}
            self._link(sheet, row, 2, code, whole_page(f"{question.title}: {code}", sections))
        if len(marked) > 1:
            typed = f"{xl_col_to_name(marked[0])}{row + 1}:{xl_col_to_name(marked[-1])}{row + 1}"
            total = f'=IF(COUNT({typed})={len(marked)},SUM({typed}),"")'
            sheet.write_formula(row, marked.stop, total, self.styles["total"], "")

    def fill_start(
        self, start: Any, assignment: str, marker: str, sheets: Sequence[_QuestionSheet]
    ) -> None:
        start.hide_gridlines(2)
        _print_on_one_width(start)
        for column, width in enumerate((28, 22, 10, 90)):
            start.set_column(column, column, width)
        self._text(start, 0, 0, f"Marking {assignment}", "title")
        start.set_row(0, 26)
        self._text(start, 1, 0, layout.MARKER_LABEL, "label")
        self._text(start, 1, 1, marker, "comment")
        start.set_selection(1, 1, 1, 1)
        steps = ["If the yellow cell above does not show your name, type it there.", *_STEPS]
        if self.pages:
            steps.append(
                f"The links open pages in the folder {self.folder}. Keep it beside this file."
            )
        for row, step in enumerate(steps, 3):
            start.write_string(row, 0, printable_text(step))
        header = len(steps) + 4
        titles = ["Sheet", "Answers", "Marked"]
        titles += ["Background"] * any(sheet.question.background for sheet in sheets)
        for column, title in enumerate(titles):
            self._text(start, header, column, title, "header")
        for row, sheet in enumerate(sheets, header + 1):
            place = f"internal:{_reference(sheet.name)}!A1"
            start.write_url(row, 0, place, self.styles["link"], sheet.name)
            start.write_number(row, 1, sheet.answers, self.styles["count"])
            start.write_formula(row, 2, sheet.marked, self.styles["count"], 0)
            text = fitted(as_text(map(without_emphasis, sheet.question.background)), 90)[0]
            self._text(start, row, 3, text, "answer" if text else "text")
            start.set_row(row, height_of(lines_of(text, 90)))
        self._text(start, header + len(sheets) + 2, 0, layout.FORMAT_LABEL, "text")
        self._text(start, header + len(sheets) + 2, 1, str(layout.FORMAT), "text")


def _allowed(limit: float, reminder: str) -> dict[str, Any]:
    return {
        "validate": "decimal",
        "criteria": "between",
        "minimum": 0,
        "maximum": max(limit, float(marks(limit))),
        "input_message": printable_text(reminder)[:250],
        "error_message": f"Type a number from 0 to {marks(limit)}.",
    }


def _print_on_one_width(sheet: Any) -> None:
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)


def _reference(sheet_name: str) -> str:
    return f"'{sheet_name}'"
