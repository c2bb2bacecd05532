"""`course check`: run a learner's notebook as grading would, and say how each question went."""

import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.utils import compute_checksum, is_grade, is_locked, is_solution

from course_lib.checking.verdict import Outcome, Verdict
from course_lib.checkpoints.checks import Judgement
from course_lib.checkpoints.notebook_format import (
    answer_cell_id,
    check_line,
    question_checked_by,
    questions_in,
    set_up_in,
)
from course_lib.errors import InputError
from course_lib.grading.rebuilding.matching import CellMatching, grade_id
from course_lib.grading.rebuilding.notebook_file import (
    HandedCell,
    UnreadableError,
    read_cells,
    read_json,
)
from course_lib.grading.rebuilding.rebuild import Template, own_cell, rebuild
from course_lib.grading.running.forking import ForkedKernels
from course_lib.grading.running.kernels import OrdinaryKernels
from course_lib.grading.running.limits import Limits
from course_lib.grading.running.marking import Mark, mark
from course_lib.grading.running.run import run_notebooks
from course_lib.materials import EXERCISES
from course_lib.questions.question import Question
from course_lib.syllabus import lesson_name
from course_lib.text.lists import listed
from course_lib.text.markup import to_text, uncoloured


@dataclass(frozen=True)
class Checked:
    path: Path
    marks: list[Mark]
    notes: list[str]
    exam: bool
    # Tests that no longer say what the instructor wrote, and that could not be put back.
    altered: list[str]

    @property
    def tests(self) -> list[Mark]:
        return [each for each in self.marks if each.is_test and each.max_score]

    @property
    def passed(self) -> bool:
        """In an exam it tells only whether every answer is in."""
        return not self.altered and all(map(self._passes, self.tests))

    def _shown(self, judgement: Judgement) -> Verdict:
        """The mode is the handed-in notebook's, since the repaired copy ran as homework."""
        return judgement._replace(exam=self.exam).shown

    def _passes(self, test: Mark) -> bool:
        if self.exam and test.judgement:
            return self._shown(test.judgement).outcome is Outcome.RECORDED
        return test.score == test.max_score

    def __str__(self) -> str:
        lines = [str(self.path)]
        for number, test in enumerate(self.tests, 1):
            lines += self._test_lines(number, test)
        for written in self.marks:
            if not written.is_test:
                state = "Not attempted." if written.score == 0 else "Answered."
                lines.append(f"     {written.name}: {state} A person marks this one.")
        lines += [f"Note: {note}." for note in self.notes]
        lines += [f"{name} has been changed. Grading uses the original." for name in self.altered]
        if self.exam:
            count = sum(map(self._passes, self.tests))
            lines.append(f"{count} of {len(self.tests)} answers recorded, not marked.")
        else:
            earned = sum(test.score or 0 for test in self.tests)
            possible = sum(test.max_score for test in self.tests)
            lines.append(f"{earned:g} of {possible:g} automatic marks.")
        if not all(test.question for test in self.tests):
            lines.append("Grading may also run tests that are hidden from you.")
        return "\n".join(lines)

    def _test_lines(self, number: int, test: Mark) -> list[str]:
        marks = f" ({test.score or 0:g} of {test.max_score:g})"
        if test.question and test.judgement:
            verdict = self._shown(test.judgement)
            if verdict.outcome is Outcome.RECORDED:
                text = "recorded, not marked"
            else:
                text = "Right." if verdict.correct else to_text(verdict.markdown)
            if verdict.judged and not verdict.correct:
                text += f"\nReread {lesson_name(test.question.lesson)}."
            marks *= not self.exam
        else:
            text = "Passed." if self._passes(test) else _failure(test)
        first, *rest = f"{test.name}{marks}: {text}".splitlines()
        width = min(shutil.get_terminal_size().columns, 100)
        indents = [f"{number:>3}. ", *[" " * 5] * len(rest)]
        return [
            textwrap.fill(line, width, initial_indent=indent, subsequent_indent=" " * 5)
            for indent, line in zip(indents, [first, *rest], strict=True)
            if line.strip()
        ]


def _failure(test: Mark) -> str:
    if test.failure:
        return f"Failed. {test.failure}"
    for output in test.cell.outputs:
        if output.get("name") == "stderr":
            warning = uncoloured(output.text)[:300]
            return f"Failed, because a warning in a test costs its marks:\n{warning}"
    return "Partly passed."


def check_all(paths: Iterable[Path], kernels: ForkedKernels | OrdinaryKernels) -> int:
    """Print each notebook's results. The exit status: 1 if marks are lost, 2 for a bad file."""
    status = 0
    for path in paths:
        try:
            checked = check(path, kernels)
        except InputError as error:
            print(f"course: {error}", file=sys.stderr)
            status = 2
        else:
            print(f"{checked}\n", flush=True)
            status = max(status, int(not checked.passed))
    return status


def check(path: Path, kernels: ForkedKernels | OrdinaryKernels) -> Checked:
    """The notebook runs in its own folder, and its file is only read."""
    path = _notebook_at(path)
    try:
        saved, handed = read_json(path), read_cells(path)
    except UnreadableError as fault:
        raise InputError(f"{path} {fault}.") from None
    questions = questions_in(cell.source for cell in handed)
    notebook = _as_saved(saved, handed, questions)
    notes: list[str] = []
    altered = [grade_id(cell) for cell in notebook.cells if _is_altered(cell) and is_grade(cell)]
    if repaired := _repaired(notebook, handed):
        (notebook, notes), altered = repaired, []
    elif restored := _restore_checks(notebook, handed, questions):
        notes.append(f"in a copy, as grading would, the check put back {listed(restored, 4)}")
        altered = [name for name in altered if name not in restored]
    if not any(is_grade(cell) for cell in notebook.cells):
        raise InputError(f"{path} has no questions to check. Name a checkpoint from exercises/.")

    # A checkpoint leaves its answers to be judged only when it believes that it is being graded.
    is_checkpoint = any(question_checked_by(cell.source, questions) for cell in notebook.cells)
    kernels = replace(kernels, purpose="autograde" if is_checkpoint else "validate")
    folder = path.resolve().parent
    notes += run_notebooks({"": notebook}, kernels, Limits(), lambda _: folder)[""].notes
    marks = mark(notebook, questions)
    exam = any(found.exam for cell in handed if (found := set_up_in(cell.source)))
    exam |= any(each.judgement.exam for each in marks if each.judgement)
    return Checked(path, marks, notes, exam, altered)


def _notebook_at(path: Path) -> Path:
    """A checkpoint's folder stands for the notebook in it."""
    if path.is_dir():
        inside = sorted(path.glob("*.ipynb"))
        if len(inside) != 1:
            raise InputError(f"{path} is a folder with {len(inside)} notebooks. Name one notebook.")
        return inside[0]
    if not path.exists():
        raise InputError(f"There is no notebook called {path}.")
    return path


def _as_saved(
    saved: dict[str, Any], handed: list[HandedCell], questions: Mapping[str, Question]
) -> NotebookNode:
    """The learner's cells, with nbgrader's metadata on the last cell that bears each label."""
    notebook = nbformat.v4.new_notebook()
    notebook.cells = [own_cell(cell) for cell in handed]
    if isinstance(kernelspec := _inside(saved, "metadata", "kernelspec"), dict):
        notebook.metadata.kernelspec = kernelspec
    originals = [cell for cell in saved["cells"] if isinstance(cell, dict)]
    labels = {}
    for cell, original, read in zip(notebook.cells, originals, handed, strict=True):
        if read.grade_id:
            metadata = original["metadata"]["nbgrader"]
            if not metadata.get("grade") or isinstance(metadata.get("points"), int | float):
                labels[read.grade_id] = cell, metadata
        elif (
            question := question_checked_by(cell.source, questions)
        ) and question.id not in labels:
            metadata = {"grade_id": question.id, "grade": True, "points": question.points}
            labels[question.id] = cell, metadata
    for cell, metadata in labels.values():
        cell.metadata = {"nbgrader": metadata}
    return notebook


def _restore_checks(
    notebook: NotebookNode, handed: list[HandedCell], questions: Mapping[str, Question]
) -> list[str]:
    """For a checkpoint that the course does not ship. Returns the checks that were put back."""
    by_answer_cell = {answer_cell_id(name): each for name, each in questions.items()}
    labelled = {grade_id(cell): cell for cell in notebook.cells}
    restored = []
    for place, cell in reversed(list(enumerate(handed))):
        if not (question := by_answer_cell.pop(cell.grade_id, None)):
            continue
        if (test := labelled.get(question.id)) is None:
            label = {"grade_id": question.id, "grade": True, "points": question.points}
            test = nbformat.v4.new_code_cell(metadata={"nbgrader": label})
            notebook.cells.insert(place + 1, test)
        if not test.source or _is_altered(test):
            test.update(cell_type="code", source=check_line(question.id), outputs=[])
            restored.append(question.id)
    return restored[::-1]


def _inside(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _is_altered(cell: NotebookNode) -> bool:
    checksum = is_locked(cell) and cell.metadata.nbgrader.get("checksum")
    return bool(checksum) and checksum != compute_checksum(cell)


def _repaired(
    notebook: NotebookNode, handed: list[HandedCell]
) -> tuple[NotebookNode, list[str]] | None:
    """Rebuild a checkpoint as grading would, unless an instructor has changed its questions."""
    asked = {grade_id(cell) for cell in notebook.cells if is_grade(cell)}
    # The checksum shows that these are as the instructor released them.
    genuine = {
        grade_id(cell): cell
        for cell in notebook.cells
        if is_locked(cell) and "checksum" in cell.metadata.nbgrader and not _is_altered(cell)
    }
    for file in sorted(EXERCISES.glob("*/*.ipynb")):
        released = nbformat.from_dict(read_json(file))
        if not asked or not asked <= set(map(grade_id, released.cells)):
            continue
        for cell in released.cells:
            cell.source = "".join(cell.source)
            if own := genuine.get(grade_id(cell)):
                cell.update(source=own.source, metadata=own.metadata)
        matching = CellMatching(released.cells, handed)
        lost = [cell for i, cell in enumerate(released.cells) if i not in matching.pairs]
        lost_answers = {grade_id(cell) for cell in lost if is_solution(cell)}
        if not any(answer_cell_id(grade_id(cell)) in lost_answers for cell in lost):
            rebuilt, notes = rebuild(Template(file.stem, released, released), matching)
            return rebuilt, [f"in a copy, as grading would, the check {note}" for note in notes]
    return None
