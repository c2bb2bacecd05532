"""A class with a term's work, in a folder from `course teach` that keeps its unused checkpoints.

Odd weeks are copies of checkpoints, and `course assign` makes the others. The command itself grades
the first week. For the rest `exec` stands in for the kernel, which gives the same results, in
notebooks that lack the outputs of the answer cells.
"""

import ast
import csv
import gc
import io
import json
import os
import random
import shutil
import time
import zipfile
from collections.abc import Iterable, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from functools import cache, lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple
from unittest.mock import patch

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from timing import duration

from course_lib import materials
from course_lib.checkpoints.checks import Checkpoint
from course_lib.checkpoints.outputs import CellOutput
from course_lib.grading import batch, one_student
from course_lib.grading.keys.key import key_of, questions_with
from course_lib.grading.request import Request
from course_lib.grading.running.absences import Absences
from course_lib.grading.running.run import RunReport
from course_lib.grading.teach import teach
from course_lib.questions.question import Question
from course_lib.syllabus import CHECKPOINTS
from tests import answers
from tests.grading.ordinary import course, labelled

# The capstone fits models, which would take most of the time.
SOURCES = [name for name in CHECKPOINTS if name != "06_capstone"]
WEEKS = 12
# The questions in an assignment from `course assign`. A checkpoint has about 19.
DRAWN = 10
# These weeks, a checkpoint and an assigned one, have a written answer. Nobody has marked it.
MARKED = (1, 2)
WRITTEN = "explain"

_FIRST = "Ada Bo Chidi Dana Emre Farah Goran Hana Ines Jun Kofi Lena Mateo Noor Omar Priya Zoë"
_LAST = "Abara Berg Costa Dubois Eze Fischer García Haddad Ito Joshi Kim Lind Mensah Novak O'Neil"
_WORDS = "error miss large small square mean median unit outlier model cost row typical weighs more"


class Student(NamedTuple):
    number: int
    first_name: str
    last_name: str
    sections: str
    # The chance of a wrong answer in the first week, and how much it has grown by the twelfth.
    weakness: float
    decline: float
    absence: float

    @property
    def id(self) -> str:
        return f"s{self.number:04}"


def week(number: int) -> str:
    return f"week{number:02}"


def simulated_class(folder: Path, students: int) -> Path:
    """The class's folder, made under `folder` unless it is there. Copy it before you change it.

    If the course's code has changed since it was made, its work is graded again.
    """
    root = folder.resolve() / f"class-{students}x{WEEKS}"
    people = [_student(number) for number in range(students)]
    if not (root / "roster.json").exists():
        shutil.rmtree(root, ignore_errors=True)
        _set_up(root, people)
    for number in range(1, WEEKS + 1):
        name = week(number)
        is_new = not (root / "grades" / f"{name}.html").exists()
        download = [_download(root, people, number)] if is_new else []
        if number > 1:
            # As the command does, or each worker would search all that was imported for garbage.
            gc.freeze()
            with patch.object(one_student, "run_notebooks", _run_here):
                batch.grade_class(Request(name, *download, root=root), warm=None)
            continue
        seconds = timed(root, "grade", name, *download)
        if is_new:
            print(f"{students} students: the first run on {name} took {duration(seconds)}.")
    return root


def timed(root: Path, *words: object) -> float:
    """The seconds that this `course` command takes."""
    start = time.perf_counter()
    done = course(*words, cwd=root)
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - start


def _student(number: int) -> Student:
    chance = random.Random(number)
    names = (chance.choice(names.split()) for names in (_FIRST, _LAST))
    lab = f"Lab {chance.choice('ABCD')}"
    return Student(
        number,
        *names,
        f"Evening and {lab}" if chance.random() < 0.1 else lab,
        weakness=chance.betavariate(2, 7),
        decline=0.5 * (chance.random() < 0.05),
        absence=0.6 if chance.random() < 0.05 else 0.03,
    )


def _set_up(root: Path, people: list[Student]) -> None:
    teach(root)
    for number in range(1, WEEKS + 1):
        _write_source(root, number)
    with (root / "gradebook.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Student", "ID", "SIS Login ID", "Section"])
        writer.writerows(
            [f"{one.last_name}, {one.first_name}", 1000 + one.number, one.id, one.sections]
            for one in people
        )
    faults = [each.fault for each in teach(root, roster=root / "gradebook.csv").handouts]
    assert not any(faults), faults


def _write_source(root: Path, number: int) -> None:
    folder = root / "solutions" / week(number)
    if number % 2:
        shutil.copytree(materials.SOLUTIONS / SOURCES[number // 2 % len(SOURCES)], folder)
    else:
        lessons = f"{number // 2 % 5 + 1},{(number // 2 + 1) % 5 + 1}"
        timed(root, "assign", week(number), "--lesson", lessons, "--count", DRAWN)
    (file,) = folder.glob("*.ipynb")
    notebook = nbformat.read(file, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not _is_written(cell)]
    if number in MARKED:
        notebook.cells += [
            new_markdown_cell("## In your own words\n\nWhy is RMSE never below MAE?"),
            labelled(
                new_markdown_cell, "It weighs large misses.", WRITTEN, points=2, solution=True
            ),
        ]
    nbformat.write(notebook, file)


def _is_written(cell: NotebookNode) -> bool:
    labels = cell.metadata.get("nbgrader", {})
    return bool(labels.get("grade") and labels.get("solution"))


def _download(root: Path, people: Iterable[Student], number: int) -> Path:
    (file,) = (root / "exercises" / week(number)).glob("*.ipynb")
    path = root / f"{week(number)}.zip"
    with ProcessPoolExecutor() as pool, zipfile.ZipFile(path, "w") as download:
        for one, work in pool.map(partial(_work, root, file, number), people, chunksize=20):
            if work:
                prefix = f"{one.id}_{1000 + one.number}_{100_000 * number + one.number}"
                download.writestr(f"{prefix}_{file.name}", work)
    return path


@cache
def _handout(root: Path, file: Path) -> tuple[NotebookNode, Mapping[str, Question], list[Question]]:
    released = nbformat.read(file, as_version=4)
    known = questions_with(key_of(root, (cell.source for cell in released.cells)))
    return released, known, answers.questions_of(released, known)


def _work(root: Path, file: Path, number: int, one: Student) -> tuple[Student, str]:
    chance = random.Random(f"{one.id} {number}")
    if chance.random() < one.absence:
        return one, ""
    released, known, questions = _handout(root, file)
    weakness = one.weakness + one.decline * (number / WEEKS) ** 2
    wrong = []
    for question in questions:
        difficulty = random.Random(f"{question.lesson} {question.objective}").uniform(0.4, 1.5) ** 2
        wrong += [question.source] * (chance.random() < weakness * difficulty)
    notebook = answers.submission("", one.id, wrong, one.number % 4, released, known)
    for cell in filter(_is_written, notebook.cells):
        if chance.random() < 0.95:
            cell.source = " ".join(chance.choices(_WORDS.split(), k=30)).capitalize() + "."
    return one, json.dumps(notebook)


def _run_here(notebooks: Mapping[str, NotebookNode], *_: object) -> dict[str, RunReport]:
    """The grader judges what a check observed, and uses nothing else that a checkpoint shows."""

    def check(checkpoint: Checkpoint, question_id: str) -> CellOutput:
        return CellOutput("", "0.0", checkpoint._observe(checkpoint._find(question_id)))

    with (
        patch.dict(os.environ, NBGRADER_EXECUTION="autograde"),
        patch.multiple(Checkpoint, check=check, show=lambda *_: None),
        redirect_stdout(io.StringIO()),
    ):
        for notebook in notebooks.values():
            namespace: dict[str, Any] = {}
            for cell in notebook["cells"]:
                if cell["cell_type"] == "code":
                    cell["outputs"] = _outputs(cell["source"], namespace)
    return {name: RunReport([], Absences(notebook, ())) for name, notebook in notebooks.items()}


def _outputs(source: str, namespace: dict[str, Any]) -> list[NotebookNode]:
    """Only a check's result is kept."""
    body, last = _compiled(source)
    exec(body, namespace)
    value = last and eval(last, namespace)
    if not isinstance(value, CellOutput):
        return []
    data = json.loads(json.dumps({**value._repr_mimebundle_(), "text/plain": repr(value)}))
    result = {"output_type": "execute_result", "execution_count": None, "metadata": {}}
    return [nbformat.from_dict(result | {"data": data})]


@lru_cache(maxsize=512)
def _compiled(source: str) -> tuple[CodeType, CodeType | None]:
    """A cell's statements, and its last expression."""
    code = ast.parse(source)
    last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
    return compile(code, "cell", "exec"), last and compile(
        ast.Expression(last.value), "cell", "eval"
    )
