"""A class of 200 sits a sealed exam. No kernel runs: the grader's own code judges each cell."""

import math

import pytest

from course_lib.questions.question import as_code
from tests.grading.guessing import chance_of_a_guess
from tests.grading.made_up_students import (
    Student,
    asked_in,
    copied,
    findings,
    handed_in,
    honest,
    sealed_exam,
)

SIZE = 200


@pytest.fixture(scope="module")
def exam():
    return sealed_exam(seed=2030)


@pytest.fixture(scope="module")
def students(exam):
    return honest(exam, SIZE, seed=2030)


@pytest.fixture(scope="module")
def works(exam, students):
    return [handed_in(exam, student) for student in students]


def flags(exam, students, works, **options):
    return findings(exam, [student.person for student in students], works, **options).flags


def faultless(exam, student):
    """Each cell as the model solution has it: a letter, or a formula under the numbers."""
    typed_id, cells = student.typed_id, {}
    for question in asked_in(exam):
        case = question.case(typed_id)
        solution = question.met_by(typed_id).answer.solution_code(question.variable, case)
        # A student types only the numbers that the notebook does not already hold.
        typed = {k: v for k, v in case.given.items() if k not in question.variables(typed_id)}
        cells[question.id] = "\n".join([*as_code(typed), solution])
    return Student(student.person, typed_id, cells)


@pytest.mark.parametrize("has_roster", [True, False])
def test_an_honest_class_raises_no_flag(exam, students, works, has_roster):
    assert not flags(exam, students, works, has_roster=has_roster)


def test_a_copy_under_ones_own_id_earns_no_more_than_guessing(exam, students):
    neighbours = [faultless(exam, student) for student in students]
    source = handed_in(exam, neighbours[0])
    assert all(map(source.is_right, source.rulings))
    copies = [
        handed_in(exam, copied(student, neighbours[place - 1], with_id=False))
        for place, student in enumerate(students)
    ]
    personal = [question for question in asked_in(exam) if question.personal]
    assert len(personal) == 20
    earned = sum(work.is_right(f"{exam.name}/{q.id}") for work in copies for q in personal)
    typed_ids = [student.typed_id for student in students]
    chances = (chance_of_a_guess(q.answer, list(map(q.model_answer, typed_ids))) for q in personal)
    guessed = SIZE * sum(chances)
    # Two standard deviations of a count.
    assert earned <= guessed + 2 * math.sqrt(guessed)
    assert earned < SIZE * len(personal) / 5


def test_a_copy_under_the_neighbours_id_is_flagged_whoever_the_neighbour_is(exam, students, works):
    copiers, mixed = range(1, SIZE, 2), list(works)
    for place in copiers:
        mixed[place] = handed_in(exam, copied(students[place], students[place - 1], with_id=True))
    found = flags(exam, students, mixed)
    for place in copiers:
        assert students[place - 1].person.id in found[students[place].person.id][0]


def test_a_good_copy_under_ones_own_id_is_flagged_too(exam, students, works):
    copiers, mixed = range(1, 20, 2), list(works)
    for place in copiers:
        source = faultless(exam, students[place - 1])
        mixed[place - 1] = handed_in(exam, source)
        mixed[place] = handed_in(exam, copied(students[place], source, with_id=False))
    found = flags(exam, students, mixed)
    assert found.keys() == {students[place].person.id for place in copiers}
    for place in copiers:
        (flag,) = found[students[place].person.id]
        assert f"right for those of {students[place - 1].person.id}: question-" in flag
