"""The checks that an assignment must pass before it is handed out."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade, is_task

from course_lib import materials
from course_lib.checkpoints.notebook_format import ids_checked_in
from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.handouts.contents import Contents, file_digest
from course_lib.grading.handouts.leaks import MARKER, repeated_answers
from course_lib.grading.keys.key import questions_with
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.grading.running.kernels import Kernels
from course_lib.grading.running.limits import Limits
from course_lib.grading.running.marking import Mark
from course_lib.grading.running.trial import try_notebooks
from course_lib.text.lists import listed
from course_lib.text.markup import to_text

FORMAT_VERSION = 1
# With no id, a question that has the student's own numbers would earn nothing whatever its answer.
_ID_CELL = "student-id"


def check_cells(contents: Contents) -> None:
    """What can be seen without running anything."""
    for notebook in contents.notebooks:
        for number, cell in enumerate(notebook.released.cells, 1):
            place = f"Cell {number} of {notebook.path.name}"
            if marker := MARKER.search(cell.source):
                raise InputError(
                    f'{place} would show students "{marker[0].strip()}" and the lines beside it. '
                    "Check the spelling of both of its markers."
                )
            if cell.cell_type == "code" and ids_checked_in(cell.source) and not is_grade(cell):
                raise InputError(
                    f"{place} is a check that gives no marks. Copy a question's three cells from "
                    "a checkpoint: its text, its answer and its check."
                )
            if cell.cell_type == "raw" and grade_id(cell):
                raise InputError(f"{place} is a raw cell with an nbgrader id. Make it Markdown.")
        for number, answer in () if contents.tested else repeated_answers(notebook):
            raise InputError(
                f"Cell {number} of {notebook.path.name} repeats the answer {answer}. Delete the "
                "cell, or label it Read-only if students should see it."
            )
    cells = (cell for notebook in contents.notebooks for cell in notebook.released.cells)
    if not any(is_grade(cell) or is_task(cell) for cell in cells):
        raise InputError(
            "No cell has marks. Label the answers and the tests with nbgrader's Create Assignment "
            "panel in JupyterLab."
        )


def check_marks(contents: Contents, kernels: Kernels, limits: Limits) -> None:
    """Run the solution and the blank as grading would, with only the files that it would supply."""
    questions = questions_with(contents.key)
    solved = {each.name: each.answered() for each in contents.notebooks}
    # One notebook may `%run` another.
    sources = {each.path.name: each.path for each in contents.notebooks}
    files = contents.files | contents.private | sources
    trial = try_notebooks(solved, kernels, questions, files=files, limits=limits)
    faults = [note for notes in trial.notes.values() for note in notes]
    if failed := [each for each in _tests(trial.marks) if each.score != each.max_score]:
        details = listed([f"{each.name} ({_failure(each)})" for each in failed], 3)
        raise InputError(
            f"The solution does not earn the marks of {'; '.join([details, *faults])}."
        )
    if faults:
        raise InputError(f"The solution does not run cleanly: {'; '.join(faults)}.")

    blank = {each.name: each.answered(only=_ID_CELL) for each in contents.notebooks}
    with tempfile.TemporaryDirectory() as scratch:
        for each in contents.notebooks:
            files[each.path.name] = Path(scratch, each.path.name)
            files[each.path.name].write_bytes(each.content)
        trial = try_notebooks(blank, kernels, questions, files=files, limits=limits)
    if free := [each.name for each in _tests(trial.marks) if each.score != 0]:
        raise InputError(
            f"A notebook with no answers earns marks for {listed(free)}. Put the solution in an "
            "answer cell, make the test stricter, or give the test 0 points."
        )


def _tests(marks: dict[str, list[Mark]]) -> Iterator[Mark]:
    return (each for found in marks.values() for each in found if each.is_test and each.max_score)


def _failure(test: Mark) -> str:
    if test.judgement:
        return " ".join(to_text(test.judgement.verdict.markdown).split()).rstrip(".")
    if test.score is None:
        return "its value is above its points"
    return test.failure or f"it earns {test.score:g} of {test.max_score:g}"


class Proofs:
    """Which assignments have passed `check_marks` as they are now, and need not run again."""

    def __init__(self, course: CourseDirectory) -> None:
        self._path = Path(course.root, "handouts", ".checked.json")
        self._passed: dict[str, str] = {}
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError):
            record = json.loads(self._path.read_bytes())
            self._passed = dict(record["passed"]) if record["format"] == FORMAT_VERSION else {}

    def __contains__(self, contents: Contents) -> bool:
        return contents.tested or self._passed.get(contents.name) == _digest(contents)

    def add(self, contents: Contents) -> None:
        self._passed[contents.name] = _digest(contents)
        write_text(self._path, json.dumps({"format": FORMAT_VERSION, "passed": self._passed}))


def _digest(contents: Contents) -> str:
    texts = [[cell.source for cell in each.answered().cells] for each in contents.notebooks]
    private = {name: file_digest(path) for name, path in contents.private.items()}
    return contents.digest_with(
        materials.version(), texts, private, contents.key and contents.key.digest
    )
