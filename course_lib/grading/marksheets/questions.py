"""What a marker is told of each question, from the instructor's source notebook."""

import math
import re
from dataclasses import dataclass
from functools import cache
from typing import Literal

from course_lib.checkpoints.notebook_format import CHECKER, ids_checked_in
from course_lib.checkpoints.rubric import rubric_in, split_scheme
from course_lib.grading.classroom.answers import Cell, labels_of, read_notebooks, text_of
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.folder import step_folder
from course_lib.grading.classroom.mark_sheet import GradedCell
from course_lib.grading.marksheets.excerpts import (
    Excerpt,
    answer_cells_before,
    excerpts_of,
    is_heading,
    place_of,
)
from course_lib.grading.marksheets.layout import MarkColumns
from course_lib.grading.reporting.transcript import read_released
from course_lib.questions.question import Question
from course_lib.text.numbers import count, marks

AnswerKind = Literal["written", "code", "task", "test"]

_DELIMITER = re.compile(r"(?m)^.*(BEGIN|END) (SOLUTION|HIDDEN TESTS).*\n?")


@dataclass(frozen=True)
class SheetQuestion:
    key: str
    title: str
    kind: AnswerKind
    prompt: list[Excerpt]
    # The start of the section, if the prompt continues from an earlier part of it.
    background: list[Excerpt]
    model: list[Excerpt]
    # The mark scheme as typed, unless the columns say all of it. For a test, its code.
    advice: str
    columns: MarkColumns
    # The cell that takes the comment. nbgrader has none for a test, so its answer cell does.
    comment_key: str | None
    # Why the rubric has no columns.
    note: str
    # The course's questions that it checks, if it is a test.
    checked: list[Question]


class SheetQuestions:
    """Each is read when it is first asked for."""

    def __init__(self, record: ClassRecord) -> None:
        course, self._sheet = record.course, record.sheet
        source = step_folder(course, course.source_directory, record.name)
        self._release = step_folder(course, course.release_directory, record.name)
        self.released = read_notebooks(self._release, self._sheet.notebooks)
        self._sources = read_notebooks(source, self._sheet.notebooks)
        self._asked = record.assignment.questions
        self.find = cache(self._question)
        self._titles = cache(lambda name: read_released(self._release / f"{name}.ipynb").titles)

    def in_order(self, key: str) -> tuple[str, int]:
        cell = self._sheet.cells[key]
        return cell.notebook, place_of(cell.name, self.released[cell.notebook]) or 0

    def _question(self, key: str) -> SheetQuestion:
        cell = self._sheet.cells[key]
        cells = self._sources.get(cell.notebook, [])
        has_source = place_of(cell.name, cells) is not None
        cells = cells if has_source else self.released[cell.notebook]
        index = place_of(cell.name, cells) or 0
        own, comment_key, answers = cells[index], key, [index]
        kind: AnswerKind
        text, scheme = split_scheme(text_of(own))
        if labels_of(own).get("task"):
            kind, answers = "task", []
        elif cell.manual:
            kind = "code" if own["cell_type"] == "code" else "written"
        else:
            kind, answers = "test", answer_cells_before(index, cells)
            name = labels_of(cells[answers[-1]])["grade_id"] if answers else ""
            comment_key, scheme = f"{cell.notebook}/{name}", _DELIMITER.sub("", text)

        checked = [self._asked[name] for name in ids_checked_in(text) if name in self._asked]
        model = excerpts_of(_without_markers(cells[i]) for i in answers if has_source)
        if any(question.personal for question in checked):
            model = [Excerpt("notice", "It depends on the id that a student typed. See each row")]
        prompt, background = _prompt(cells, answers[0] if answers else index + (kind == "task"))
        columns, note = _columns(text_of(own), cell)
        title = self._titles(cell.notebook).get(cell.name, cell.name)
        is_all_said = columns.rubric and len(columns.rubric) == len(scheme.strip().splitlines())
        return SheetQuestion(
            key,
            f"{cell.notebook}: {title}" if len(self._sheet.notebooks) > 1 else title,
            kind,
            _without_title(excerpts_of(map(_without_markers, prompt)), title),
            excerpts_of(map(_without_markers, background)),
            model,
            "" if is_all_said or checked else scheme.strip(),
            columns,
            comment_key if comment_key in self._sheet.commented else None,
            note,
            checked,
        )


def _prompt(cells: list[Cell], end: int) -> tuple[list[Cell], list[Cell]]:
    """The last run of given cells before `end`, and its section's first, if that is another."""
    runs: list[list[Cell]] = [[]]
    for index in reversed(range(end)):
        cell, labels = cells[index], labels_of(cells[index])
        if (
            labels.get("solution")
            or labels.get("grade")
            or (labels.get("task") and index < end - 1)
        ):
            runs += [[]] if runs[-1] else []
        elif cell["cell_type"] == "markdown" or CHECKER not in text_of(cell):
            runs[-1].insert(0, cell)
            if is_heading(cell):
                # The notebook's title starts no section.
                is_section = len(runs) > 1 and not text_of(cell).startswith("# ")
                return runs[0], runs[-1] if is_section else []
    return runs[0], []


def _without_title(prompt: list[Excerpt], title: str) -> list[Excerpt]:
    """The sheet has it at the top already."""
    heading = re.compile(rf"\A#+ +{re.escape(title)}( \(.*\))?$\s*", re.MULTILINE)
    shorter = (each._replace(content=heading.sub("", each.content)) for each in prompt)
    return [each for each in shorter if each.content]


def _without_markers(cell: Cell) -> Cell:
    return cell | {"source": _DELIMITER.sub("", split_scheme(text_of(cell))[0])}


def _columns(source: str, cell: GradedCell) -> tuple[MarkColumns, str]:
    rubric = tuple(rubric_in(source))
    total = sum(line.marks for line in rubric)
    if any(line.marks <= 0 for line in rubric):
        cause = "its rubric has a line of 0 marks or less"
    elif rubric and not math.isclose(total, cell.max_score):
        cause = f"its rubric adds up to {count(total, 'mark')}, not {marks(cell.max_score)}"
    else:
        return MarkColumns(cell.max_score, rubric), ""
    return MarkColumns(cell.max_score, ()), f"{cell.name} has one Mark column, because {cause}."
