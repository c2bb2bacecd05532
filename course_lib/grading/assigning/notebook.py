"""The source notebook of an assignment that `course assign` makes, and its corrections."""

import copy
from collections.abc import Collection
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.checkpoints.cells import expanded
from course_lib.checkpoints.notebook_format import (
    SUMMARY,
    SUMMARY_HEADING,
    SetUp,
    answer_cell_id,
    check_line,
    ids_checked_in,
    own_cell_id,
    packed_in,
    packed_line,
    text_cell_id,
    with_packed,
    with_points,
)
from course_lib.checkpoints.packed import holds, pack
from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.keys.key import Key
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.questions.assigned import Assigned
from course_lib.questions.kinds import Written
from course_lib.text.markup import escaped, paragraphs

_SET_UP = """\
# @title Run this cell first. It holds the questions, so do not change it.
import numpy as np

from course_lib import Checkpoint

{packed}
{line}"""


def source_notebook(key: Key) -> NotebookNode:
    checked = {k: q.points for k, q in key.questions.items() if not isinstance(q.answer, Written)}
    packed = pack(key.for_students(checked), key.edition, sealed=key.exam)
    set_up = SetUp(key.name, key.exam, assigned=True)
    cells = [
        new_markdown_cell(_opening(key), id="title"),
        new_code_cell(_SET_UP.format(packed=packed_line(packed), line=set_up.line)),
        *(new_code_cell(check_line(name)) for name in key.questions),
    ]
    if checked:
        cells += [new_markdown_cell(SUMMARY_HEADING, id="result"), new_code_cell(SUMMARY)]
    return expanded(new_notebook(cells=cells), key.questions)


def _opening(key: Key) -> str:
    lessons = [f"{lesson:02}" for lesson in sorted({q.lesson for q in key.questions.values()})]
    *earlier, last = lessons
    names = f"lessons {', '.join(earlier)} and {last}" if earlier else f"lesson {last}"
    return paragraphs(
        f"# {escaped(key.name)}",
        f"*{'An exam' if key.exam else 'Homework'} on {names}.*",
        "The check under each answer tells you only that it is recorded. The verdict comes with "
        "your feedback." * key.exam,
        "Throughout, **residual = actual − predicted**.",
    )


def bring_up_to_date(path: Path, notebook: NotebookNode, old: Key) -> bool:
    """Take any corrections into a notebook and its key. Returns whether there were some."""
    new = old.corrected()
    corrected = _corrected(notebook, old, new)
    # The key goes last, so that a run that is stopped is done again.
    if corrected != notebook:
        write_text(path, f"{nbformat.v4.writes(corrected)}\n")
    if new != old:
        write_text(new.path, new.text)
    return bool(corrected != notebook or new != old)


def _corrected(notebook: NotebookNode, old: Key, new: Key) -> NotebookNode:
    """Only what differs between the two keys changes, so the instructor's other edits stay."""
    result = copy.deepcopy(notebook)
    cells = {grade_id(cell): cell for cell in result.cells if grade_id(cell)}
    for question in old.questions.values():
        _check_is_whole(question, cells.keys())
    if old.differences(new):
        before, after = ({grade_id(c): c for c in source_notebook(k).cells} for k in (old, new))
        for name in cells.keys() & before.keys() & after.keys():
            if not packed_in([cells[name].source]):
                _take_changes(cells[name], before[name], after[name])
    points = {name: cell.metadata.nbgrader.get("points", 0) for name, cell in cells.items()}
    for name in new.entries.keys() & points.keys():
        if text := cells.get(text_cell_id(name)):
            text.source = with_points(text.source, points[name])
    # A question whose cells were deleted is no longer handed out.
    checked = {name: points[k] for k, cell in cells.items() for name in ids_checked_in(cell.source)}
    data = new.for_students(checked)
    for cell in result.cells:
        if (packed := packed_in([cell.source])) and not holds(packed, data):
            cell.source = with_packed(cell.source, pack(data, new.edition, sealed=new.exam))
    return result


def _check_is_whole(question: Assigned, present: Collection[str]) -> None:
    needed = [answer_cell_id(question.id), question.id]
    needed += [own_cell_id(question.id)] * question.personal
    lacking = [name for name in needed if name not in present]
    if 0 < len(lacking) < len(needed) and not isinstance(question.answer, Written):
        raise InputError(
            f"Question {question.number} has lost its cell {lacking[0]}, and cannot be answered or "
            "marked without it. Put that back, or delete the question's other cells too."
        )


def _take_changes(cell: NotebookNode, before: NotebookNode, after: NotebookNode) -> None:
    own, old, new = (with_points(each.source, 1) for each in (cell, before, after))
    if old != new and own not in (old, new):
        raise InputError(
            f"You have changed the cell {grade_id(cell)} in the notebook, and its question in "
            "questions/ too. Undo one of the two, or make them say the same."
        )
    for mine, was, now in (
        (cell, {**before, "source": old}, {**after, "source": new}),
        (cell.metadata, before.metadata, after.metadata),
        (cell.metadata.nbgrader, before.metadata.nbgrader, after.metadata.nbgrader),
    ):
        for part in {*was, *now} - {"metadata", "nbgrader"}:
            if part not in now:
                mine.pop(part, None)
            elif was.get(part) != now[part]:
                mine[part] = now[part]
