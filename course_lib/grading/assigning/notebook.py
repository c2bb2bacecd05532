"""The source notebook of an assignment that `course assign` makes, and its corrections."""

import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.checkpoints.cells import expanded
from course_lib.checkpoints.notebook_format import (
    SUMMARY,
    SUMMARY_HEADING,
    SetUp,
    check_line,
    ids_checked_in,
    packed_in,
    packed_line,
    with_packed,
)
from course_lib.checkpoints.packed import holds, pack
from course_lib.grading.classroom.files import write_text
from course_lib.grading.handouts.converting import read_source
from course_lib.grading.keys.key import Key, key_of
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.questions.kinds import Written
from course_lib.text.markup import escaped, paragraphs

_SET_UP = """\
# @title Run this cell first. It holds the questions, so do not change it.
import numpy as np

from course_lib import Checkpoint

{packed}
{line}"""


def source_notebook(key: Key) -> NotebookNode:
    checked = [name for name, each in key.questions.items() if not isinstance(each.answer, Written)]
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


def bring_up_to_date(root: Path, path: Path) -> None:
    """Take corrections to the class's own questions into an assigned notebook and its key."""
    notebook = read_source(path)
    if old := key_of(root, (cell.source for cell in notebook.cells)):
        new = old.corrected()
        # The key goes last, so that a run that is stopped is done again.
        if (changed := _corrected(notebook, old, new)) != notebook:
            write_text(path, f"{nbformat.v4.writes(changed)}\n")
        if new != old:
            write_text(new.path, new.text)


def _corrected(notebook: NotebookNode, old: Key, new: Key) -> NotebookNode:
    """Only what differs between the two keys changes, so the instructor's other edits stay."""
    result = copy.deepcopy(notebook)
    if old.differences(new):
        before, after = ({grade_id(c): c for c in source_notebook(k).cells} for k in (old, new))
        for cell in result.cells:
            name = grade_id(cell)
            if name in before and name in after and name and not packed_in([cell.source]):
                _take_changes(cell, before[name], after[name])
    code = [cell for cell in result.cells if cell.cell_type == "code"]
    # A question whose cells were deleted is no longer handed out.
    data = new.for_students(name for cell in code for name in ids_checked_in(cell.source))
    for cell in code:
        if (packed := packed_in([cell.source])) and not holds(packed, data):
            cell.source = with_packed(cell.source, pack(data, new.edition, sealed=new.exam))
    return result


def _take_changes(cell: NotebookNode, before: NotebookNode, after: NotebookNode) -> None:
    for own, old, new in (
        (cell, before, after),
        (cell.metadata, before.metadata, after.metadata),
        (cell.metadata.nbgrader, before.metadata.nbgrader, after.metadata.nbgrader),
    ):
        for part in {*old, *new} - {"metadata", "nbgrader"}:
            if part not in new:
                own.pop(part, None)
            elif old.get(part) != new[part]:
                own[part] = new[part]
