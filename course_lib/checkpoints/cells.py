"""A checkpoint's derived cells. Its author writes prose and one line for each question."""

import copy
from collections.abc import Iterator, Mapping
from inspect import cleandoc
from itertools import starmap
from typing import Any

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib.checkpoints.notebook_format import (
    OBJECTIVE_KEY,
    SUMMARY,
    SetUp,
    answer_cell_id,
    check_line,
    ids_checked_in,
    numbers_call,
    own_cell_id,
    question_checked_by,
    question_heading,
    set_up_in,
    show_line,
    text_cell_id,
    values_call,
)
from course_lib.checkpoints.rubric import RubricLine, mark_scheme
from course_lib.errors import InputError
from course_lib.questions.assigned import Assigned
from course_lib.questions.kinds import Written
from course_lib.questions.question import Question, as_code
from course_lib.text.markup import paragraphs

METADATA = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "file_extension": ".py", "pygments_lexer": "ipython3"},
}
INSTRUCTIONS = """\
**How it works**

1. Run the next cell. In the cell after it, type your name or student id, and run it. Some \
questions use your id to give you numbers of your own.
2. For each question, replace `...` with your answer. Run that cell, and then the check below it.
3. Put a letter or a word in quotes: `"b"`. Write a number without quotes, with at least three \
significant digits: `4.67`. You can also type the calculation: `14 / 3`.
4. Before you hand in, choose *Kernel → Restart Kernel and Run All Cells*, read the result in the \
last cell, and save."""


ASSIGNED_INSTRUCTIONS = """\
**How it works**

1. Type your student id between the quotes in the `student_id` cell below. **Your numbers and \
options depend on your id, so check it now, and do not change it later.**
2. Choose *Run → Run All Cells*, so that every question is shown.
3. For each question, replace `...` with your answer. Run that cell, and then the check below it.
4. Put a letter or a word in quotes: `"b"`. Write a number without quotes, with at least three \
significant digits: `4.67`. You can also type the calculation: `14 / 3`. To answer in your own \
words, double-click YOUR ANSWER HERE.
5. Before you hand in, choose *Kernel → Restart Kernel and Run All Cells*, read the result in the \
last cell, and save."""
# The model answers are those for this id.
_AUTHOR = "instructor"


def expanded(
    notebook: NotebookNode, assigned: Mapping[str, Question] | None = None
) -> NotebookNode:
    """The notebook with every derived cell made again, from `assigned` or from the bank."""
    result = copy.deepcopy(notebook)
    written = [cell for cell in result.cells if "course" not in cell.metadata]
    result.cells = []
    place = 0
    for cell in written:
        if cell.cell_type != "code":
            result.cells.append(cell)
        elif question := question_checked_by(cell.source, assigned):
            place += 1
            result.cells.extend(question_cells(question, place))
        elif ids_checked_in(cell.source):
            raise InputError(
                f"This cell must hold one check of a question in the bank:\n{cell.source}"
            )
        elif set_up := set_up_in(cell.source):
            result.cells.extend(_opening_cells(cell.source, set_up))
        elif cell.source == SUMMARY:
            # Graded, for no points, because Validate reports on graded cells alone.
            result.cells.append(_cell(new_code_cell, cell.source, "summary", points=0))
        else:
            result.cells.append(cell)
    result.metadata = from_dict(METADATA)
    return result


def _opening_cells(source: str, set_up: SetUp) -> Iterator[NotebookNode]:
    steps = ASSIGNED_INSTRUCTIONS if set_up.assigned else INSTRUCTIONS
    yield _cell(new_markdown_cell, steps, "instructions", derived="text")
    cell = _cell(new_code_cell, source, "set-up")
    if set_up.assigned:
        # JupyterLab's way to fold a cell, and Colab's.
        cell.metadata |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    yield cell
    whose = "your student id" if set_up.assigned else "your name or student id"
    source = _with_solution(
        f'student_id = ""  # {whose}, between the quotes', f'student_id = "{_AUTHOR}"'
    )
    yield _cell(new_code_cell, source, "student-id", derived="answer")


def question_cells(question: Question, place: int) -> Iterator[NotebookNode]:
    parts = [question_heading(place, question.points), question.statement()]
    if question.picture:
        parts.append(f"![{question.picture.alt}](attachment:{question.id}.png)")
    parts.append(question.shared_options())
    text = _cell(new_markdown_cell, paragraphs(*parts), text_cell_id(question.id), derived="text")
    if question.picture:
        text.attachments = {f"{question.id}.png": {"image/png": question.picture.png_base64()}}
    yield text
    if isinstance(question.answer, Written):
        yield _written_cell(question, question.answer)
        return

    if isinstance(question, Assigned) and question.personal:
        own = _cell(new_code_cell, show_line(question.id), own_cell_id(question.id), derived="text")
        # Editors run it all the same. A grader fills in its output from the key, which is quicker.
        own.metadata.tags = ["skip-execution"]
        yield own
    given = "\n".join(_given_lines(question))
    blank = paragraphs(given, question.answer.blank_code(question.variable))
    yield _cell(
        new_code_cell,
        _with_solution(blank, question.model_code(_AUTHOR)),
        answer_cell_id(question.id),
        derived="answer",
    )
    yield _cell(new_code_cell, check_line(question.id), question.id, points=question.points)


def _written_cell(question: Question, kind: Written) -> NotebookNode:
    scheme = mark_scheme(starmap(RubricLine, kind.rubric.items())) if kind.rubric else ""
    source = paragraphs(kind.model_answer, cleandoc(question.solution), scheme)
    cell = _cell(new_markdown_cell, source, question.id, derived="written", points=question.points)
    cell.metadata[OBJECTIVE_KEY] = {"lesson": question.lesson, "objective": question.objective}
    return cell


def _given_lines(question: Question) -> list[str]:
    names = ", ".join(question.variables())
    if not question.personal:
        return as_code(question.variables())
    if not isinstance(question, Assigned):
        return [
            "# Run this cell once to see your numbers.",
            f"{names} = {numbers_call(question.id)}",
        ]
    taken = [f"{names} = {values_call(question.id)}"] * bool(names)
    # Or else a formula would use the numbers of another question, without a word.
    blanks = " = ".join(
        [*question.loose, "...  # to calculate here, replace this line with your numbers"]
    )
    return taken + [blanks] * bool(question.loose)


def _with_solution(blank: str, solution: str) -> str:
    return f"{blank}\n### BEGIN SOLUTION\n{solution}\n### END SOLUTION"


def _cell(
    new: Any, source: str, name: str, *, derived: str = "", points: float | None = None
) -> NotebookNode:
    editable = derived in ("answer", "written")
    nbgrader = {
        "grade": points is not None,
        "grade_id": name,
        "locked": not editable,
        "schema_version": 3,
        "solution": editable,
        "task": False,
    }
    if points is not None:
        nbgrader["points"] = points
    return new(
        source, id=name, metadata={"nbgrader": nbgrader} | ({"course": derived} if derived else {})
    )
