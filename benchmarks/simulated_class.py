"""A class with a term's work, graded by `course grade` with `exec` in place of the kernel."""

import ast
import csv
import io
import json
import os
import random
import shutil
import zipfile
from collections.abc import Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from course_lib import materials
from course_lib.grading import batch, one_student
from course_lib.grading.classroom.folder import open_course, open_gradebook
from course_lib.grading.classroom.roster import enrol
from course_lib.grading.handouts.registering import make_gradebook
from course_lib.grading.lms.class_list import ClassList
from course_lib.grading.release import release
from course_lib.grading.request import Request
from course_lib.grading.running.absences import Absences
from course_lib.grading.running.run import RunReport
from course_lib.syllabus import CHECKPOINTS
from tests import answers
from tests.grading.ordinary import labelled

# The capstone fits models, which would take most of the time.
SOURCES = [name for name in CHECKPOINTS if name != "06_capstone"]
# Every fourth week has a written answer, and no other does. Nobody has marked them.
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


def simulated_class(folder: Path, students: int, assignments: int = 12) -> Path:
    """The class's folder, made under `folder` unless it is there. Copy it before you change it.

    If the course's code has changed since it was made, its work is graded again.
    """
    root = folder.resolve() / f"class-{students}x{assignments}"
    people = [_student(number) for number in range(students)]
    if not (root / "roster.json").exists():
        shutil.rmtree(root, ignore_errors=True)
        _set_up(root, people, assignments)
    for number in range(1, assignments + 1):
        is_new = not (root / "grades" / f"{week(number)}.html").exists()
        grade(root, week(number), _download(root, people, number) if is_new else None)
    return root


def grade(root: Path, assignment: str, download: Path | None = None) -> batch.Summary:
    with patch.object(one_student, "run_notebooks", _run_here):
        return batch.grade_class(Request(assignment, download, root), warm=None)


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


def _set_up(root: Path, people: list[Student], assignments: int) -> None:
    for number in range(1, assignments + 1):
        name = SOURCES[(number - 1) % len(SOURCES)]
        notebook = nbformat.read(materials.SOLUTIONS / name / f"{name}.ipynb", as_version=4)
        notebook.cells = [cell for cell in notebook.cells if not _is_written(cell)]
        if number % 4 == 1:
            notebook.cells += [
                new_markdown_cell("## In your own words\n\nWhy is RMSE never below MAE?"),
                labelled(
                    new_markdown_cell, "It weighs large misses.", WRITTEN, points=2, solution=True
                ),
            ]
        (source := root / "solutions" / week(number)).mkdir(parents=True)
        nbformat.write(notebook, source / f"{name}.ipynb")
    shutil.copy(materials.ROOT / "nbgrader_config.py", root)
    course = open_course(root)
    make_gradebook(course)
    release(root)
    with (root / "gradebook.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["Student", "ID", "SIS Login ID", "Section"])
        writer.writerows(
            [f"{one.last_name}, {one.first_name}", 1000 + one.number, one.id, one.sections]
            for one in people
        )
    with open_gradebook(course) as gradebook:
        enrol(course, gradebook, ClassList(root / "gradebook.csv"))


def _is_written(cell: NotebookNode) -> bool:
    labels = cell.metadata.get("nbgrader", {})
    return bool(labels.get("grade") and labels.get("solution"))


def _download(root: Path, people: list[Student], number: int) -> Path:
    (file,) = (root / "exercises" / week(number)).glob("*.ipynb")
    released, path = nbformat.read(file, as_version=4), root / f"{week(number)}.zip"
    with zipfile.ZipFile(path, "w") as download:
        for one in people:
            chance = random.Random(f"{one.id} {number}")
            if chance.random() >= one.absence:
                prefix = f"{one.id}_{1000 + one.number}_{100_000 * number + one.number}"
                work = _work(released, one, number, chance)
                download.writestr(f"{prefix}_{file.name}", json.dumps(work))
    return path


def _work(released: NotebookNode, one: Student, number: int, chance: random.Random) -> NotebookNode:
    weakness = one.weakness + one.decline * (number / 12) ** 2
    wrong = []
    for question in answers.questions_of(released):
        difficulty = random.Random(f"{question.lesson} {question.objective}").uniform(0.4, 1.5) ** 2
        wrong += [question.id] * (chance.random() < weakness * difficulty)
    notebook = answers.submission("", one.id, wrong, one.number % 4, released)
    for cell in filter(_is_written, notebook.cells):
        if chance.random() < 0.95:
            cell.source = " ".join(chance.choices(_WORDS.split(), k=30)).capitalize() + "."
    return notebook


def _run_here(notebooks: Mapping[str, NotebookNode], *_: object) -> dict[str, RunReport]:
    with patch.dict(os.environ, NBGRADER_EXECUTION="autograde"), redirect_stdout(io.StringIO()):
        for notebook in notebooks.values():
            namespace: dict[str, Any] = {}
            for cell in notebook.cells:
                if cell.cell_type == "code":
                    cell.outputs = _outputs(cell.source, namespace)
    return {name: RunReport([], Absences(notebook, ())) for name, notebook in notebooks.items()}


def _outputs(source: str, namespace: dict[str, Any]) -> list[NotebookNode]:
    """Only a check's result is kept."""
    code = ast.parse(source)
    last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
    exec(compile(code, "cell", "exec"), namespace)
    value = last and eval(compile(ast.Expression(last.value), "cell", "eval"), namespace)
    if not hasattr(value, "_repr_mimebundle_"):
        return []
    data = json.loads(json.dumps({**value._repr_mimebundle_(), "text/plain": repr(value)}))
    result = {"output_type": "execute_result", "execution_count": None, "metadata": {}}
    return [nbformat.from_dict(result | {"data": data})]
