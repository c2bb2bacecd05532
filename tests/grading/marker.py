"""Fill in a marking sheet as a marker would, knowing only what the workbook shows."""

import re

import openpyxl


def workbooks(root, assignment):
    return sorted((root / "marking" / assignment).glob("*.xlsx"))


class MarkerRow:
    """One answer. `row["Comment"]` is the cell under the header that starts with that word."""

    def __init__(self, sheet, header, cells):
        self.sheet, self.number = sheet.title, cells[0].row
        self.cells = {title.value: cell for title, cell in zip(header, cells, strict=True)}
        self.answer = self["Answer"].value
        limits = {title: re.search(r"\(0 to ([\d.]+)\)$", title or "") for title in self.cells}
        self.limits = [float(found[1]) for found in limits.values() if found]
        self.marks = [self.cells[title] for title, found in limits.items() if found]

    def __getitem__(self, word):
        return next(cell for title, cell in self.cells.items() if (title or "").startswith(word))

    def give(self, *marks, comment=None):
        for cell, mark in zip(self.marks, marks, strict=True):
            cell.value = mark
        if comment is not None:
            self["Comment"].value = comment


class OpenWorkbook:
    def __init__(self, path):
        self.path, self.book = path, openpyxl.load_workbook(path)
        self.rows = []
        for sheet in self.book.worksheets[1:]:
            rows = list(sheet.iter_rows())
            start = next(i for i, row in enumerate(rows) if row[0].value == "Code")
            self.rows += [MarkerRow(sheet, rows[start], row) for row in rows[start + 1 :]]

    def row(self, words):
        """The one row whose answer holds these words."""
        (found,) = (row for row in self.rows if words in row.answer)
        return found

    def sign(self, name):
        self.book["Start"]["B2"] = name

    def save(self, path=None):
        self.book.save(path or self.path)
        return path or self.path


def fill(path, share=lambda answer: 1, comment=None, name=None, save_as=None):
    """Give each answer `share(its text)` of every line's marks. None leaves its row empty."""
    workbook = OpenWorkbook(path)
    for row in workbook.rows:
        if (part := share(row.answer)) is not None:
            row.give(*(part * limit for limit in row.limits), comment=comment)
    if name:
        workbook.sign(name)
    return workbook.save(save_as)
