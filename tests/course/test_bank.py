"""Each bank module on its own. Run one with `pytest tests/course -k lesson_01`."""

import json
from collections import Counter

import pytest

from course_lib.checking.mistakes import MISTAKES
from course_lib.checking.verdict import Outcome
from course_lib.content import bank
from course_lib.content.drills import DRILLS
from course_lib.questions.kinds import Choice, MultipleChoice, Right, Work
from course_lib.questions.kinds.task import Code
from course_lib.syllabus import LESSONS
from tests.answers import judged, right_code, wrong_codes
from tests.course.parts import choices_in

each_module = pytest.mark.parametrize("module", bank.module_names())


def answered_alone(module):
    """A coding task needs its lesson: see test_lesson_work.py."""
    return [each for each in bank.questions_in(module) if not isinstance(each.answer, Code)]


def students_for(question):
    many = 3 if isinstance(question.answer, Work) else 25
    return [f"student {place}" for place in range(many)] if question.draw else [""]


@each_module
def test_the_right_answer_passes_and_every_wrong_one_fails(module):
    for question in answered_alone(module):
        for student in students_for(question):
            verdict = judged(question, right_code(question, student), student)
            assert verdict.correct, (question.id, student, verdict)
            for code in wrong_codes(question, student):
                verdict = judged(question, code, student)
                assert not verdict.correct, (question.id, student, code)
                assert set(verdict.mistakes) <= MISTAKES.keys(), question.id


@each_module
def test_a_blank_is_not_attempted(module):
    for question in answered_alone(module):
        json.dumps(question.answer.fields(question.case()))
        verdict = judged(question, question.answer.blank_code(question.variable), "student")
        assert verdict.outcome is Outcome.NOT_ATTEMPTED, question.id


@each_module
def test_each_question_is_complete(module):
    for question in bank.questions_in(module):
        assert len(question.hints) >= 2, question.id
        assert question.solution.split()[-1] in question.worked_solution("student"), question.id
        assert question.objective in (range(1, 4) if LESSONS[question.lesson].objectives else [0])
        assert "$" not in question.text() + question.solution, (
            f"{question.id}: Jupyter reads $ as maths"
        )
        for choice, _ in choices_in(question):
            rights = sum(type(option) is Right for option in choice.options)
            assert rights == 1 or isinstance(choice, MultipleChoice), question.id
            assert rights < len(choice.options), question.id
            assert len({option.why for option in choice.options}) == len(choice.options), (
                question.id
            )


def test_ids_and_prompts_are_distinct_over_the_whole_bank():
    questions = [q for module in bank.module_names() for q in bank.questions_in(module)]
    for counts in (Counter(q.id for q in questions), Counter(q.text() for q in questions)):
        assert counts.most_common(1)[0][1] == 1, counts.most_common(1)
    assert len(questions) >= 120


def test_each_objective_can_be_assigned_with_a_number_that_differs_between_students():
    questions = [q for module in bank.module_names() for q in bank.questions_in(module)]
    personal = [
        *(question for question in questions if question.personal and question.stands_alone),
        *(drill.problem(0) for drill in DRILLS),
    ]
    assert {(q.lesson, q.objective) for q in personal if not isinstance(q.answer, Choice)} == {
        (number, place)
        for number, lesson in enumerate(LESSONS)
        for place in range(1, len(lesson.objectives) + 1)
    }
