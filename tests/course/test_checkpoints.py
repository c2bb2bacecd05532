"""Each checkpoint's notebooks. Run one with `pytest tests/course -k 01_house_prices`."""

import itertools
import re

import nbformat
import pytest

from course_lib.authoring.refresh import comparable, derived_from
from course_lib.checkpoints.rubric import rubric_in, split_scheme
from course_lib.content import bank
from course_lib.materials import SOLUTIONS
from course_lib.syllabus import CHECKPOINTS, LESSONS
from tests.answers import exercise, questions_of

each_checkpoint = pytest.mark.parametrize("name", CHECKPOINTS)

SYLLABUS_IDS = """
    r2-zero wild-prediction why-not-accuracy own-five-pairs rmse-gap robust-function
    delivery-outliers match-metrics automl-metric trap-mse-units trap-mape-scale r2-range
    r2-constant-target r2-multioutput r2-raw-values r2-parameters r2-force-finite train-vs-report
    negative-test-r2 rmse-at-least-mae different-targets remove-outliers tolerance-accuracy
"""


@each_checkpoint
def test_its_derived_cells_and_its_exercise_are_current(name):
    for path, fresh in derived_from(SOLUTIONS / name / f"{name}.ipynb").items():
        assert comparable(nbformat.read(path, 4)) == comparable(fresh), "Run `course refresh`."


@each_checkpoint
def test_it_asks_its_own_questions_and_only_what_has_been_taught(name):
    asked = questions_of(exercise(name))
    own = bank.questions_in(f"checkpoint_{name[:2]}")
    assert sorted(question.id for question in asked) == sorted(question.id for question in own)
    assert len(asked) >= {"06_capstone": 5, "07_exam": 30}.get(name, 12)
    assert max(question.lesson for question in asked) <= CHECKPOINTS[name]
    assert any(question.draw for question in asked)
    assert len({question.variable for question in asked}) == len(asked)


@each_checkpoint
def test_the_exercise_holds_every_question_and_no_answer(name):
    notebook = exercise(name)
    text = "\n".join(cell.source for cell in notebook.cells)
    assert "SOLUTION" not in text
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for question in questions_of(notebook):
        assert question.statement() in text
        assert question.answer.solution_code(question.variable, question.case()) not in text


def written_answers(name):
    """Each manual cell of the solution, and what the cell above it tells the student."""
    cells = nbformat.read(SOLUTIONS / name / f"{name}.ipynb", 4).cells
    return [
        (above.source, cell)
        for above, cell in itertools.pairwise(cells)
        if all(cell.metadata.get("nbgrader", {}).get(flag) for flag in ("grade", "solution"))
    ]


@each_checkpoint
def test_a_written_answer_has_an_objective_and_a_rubric_that_only_markers_see(name):
    handed_out = nbformat.writes(exercise(name), ensure_ascii=False)
    assert "MARK SCHEME" not in handed_out
    for told, cell in written_answers(name):
        points, rubric = cell.metadata.nbgrader.points, rubric_in(cell.source)
        assert len(rubric) > 1 and sum(line.marks for line in rubric) == points
        assert f"({points} mark" in told
        model_answer, _ = split_scheme(cell.source)
        for secret in (model_answer.splitlines()[-1], *(line.text for line in rubric)):
            assert secret not in handed_out
        tested = cell.metadata.course_objective
        assert tested.lesson <= CHECKPOINTS[name]
        assert 1 <= tested.objective <= len(LESSONS[tested.lesson].objectives)


def test_the_capstones_rubric_is_the_table_that_the_student_is_given():
    ((told, cell),) = written_answers("06_capstone")
    rows = re.findall(r"^\| (The .+?) \|", told, flags=re.MULTILINE)
    rubric = [(line.text.partition(":")[0], line.marks) for line in rubric_in(cell.source)]
    assert rubric == [(row, 1) for row in rows]


def test_all_checkpoints_together_cover_the_syllabus():
    asked = [question for name in CHECKPOINTS for question in questions_of(exercise(name))]
    assert set(SYLLABUS_IDS.split()) <= {question.id for question in asked}
    assert {(question.lesson, question.objective) for question in asked} == {
        (number, place)
        for number, lesson in enumerate(LESSONS)
        for place in range(1, len(lesson.objectives) + 1)
    }
