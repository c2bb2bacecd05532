"""The pictures show what the answers say, and every student's numbers show each slip."""

import re

import nbformat
import numpy as np
import pytest

from course_lib.checkpoints.rubric import split_scheme
from course_lib.content import bank
from course_lib.content.capstone.houses import last_years_sales
from course_lib.materials import SOLUTIONS
from course_lib.metrics import paired
from course_lib.plots.findings import pattern
from course_lib.questions.kinds import Number, Parts, Work

QUESTIONS = {q.id: q for n in (5, 6) for q in bank.questions_in(f"checkpoint_{n:02}")}
DRAWN = [q for q in QUESTIONS.values() if q.draw and not isinstance(q.answer, Work)]


def dots_in(question_id):
    return [
        ax.collections[0].get_offsets().data.T for ax in QUESTIONS[question_id].picture.draw().axes
    ]


@pytest.mark.parametrize(
    ("question_id", "patterns"),
    [
        ("four-residual-plots", ["stray points", "curve", "cloud", "curved funnel"]),
        ("twin-orchards", ["cloud", "curve"]),
        ("garage-quotes", ["funnel"]),
    ],
)
def test_each_picture_shows_its_pattern(question_id, patterns):
    assert [pattern(paired(x + y, x)) for x, y in dots_in(question_id)] == patterns


def test_the_figures_given_with_the_pictures():
    panels = dots_in("twin-orchards") + dots_in("garage-quotes")
    assert [np.sqrt(np.mean(y**2)) for _, y in panels] == pytest.approx([5, 5, 200])
    quotes, misses = panels[-1]
    assert abs(misses[quotes < 300]).max() < 130
    assert min(misses[quotes > 1600].max(), -misses[quotes > 1600].min()) > 500


@pytest.mark.parametrize("question", DRAWN, ids=lambda question: question.id)
def test_no_slip_earns_the_mark_for_any_student(question):
    kinds = (
        question.answer.parts.values() if isinstance(question.answer, Parts) else [question.answer]
    )
    for student in range(100):
        case = question.case(str(student))
        for kind in kinds:
            if isinstance(kind, Number):
                for slip in kind.candidates(case):
                    assert not kind.judge(f"{slip.value:#.3g}", case).correct, (student, slip)
            else:
                assert kind.problem(case).score("r2") < 0


def worked_capstone(student):
    work = {"np": np}
    for name in ("valuation-baseline", "valuation-switch", "valuation-report"):
        work |= QUESTIONS[name].case(student).given
        exec(QUESTIONS[name].answer.code, work)
    return work


@pytest.mark.parametrize("student", ["instructor", "student 1", "student 2"])
def test_the_log_target_removes_the_bend_and_leaves_the_funnel(student):
    work = worked_capstone(student)
    houses = work["validation"]
    first = work["first_model"].predict(houses[work["inputs"]])
    assert pattern(paired(houses.sale_price, first)) == "curved funnel"
    assert pattern(paired(houses.sale_price, work["predicted"])) == "funnel"


def test_the_model_recommendation_quotes_the_model_answers_figures():
    work = worked_capstone("instructor")
    test, validation, predicted = last_years_sales(), work["validation"], work["predicted"]
    guesses = (
        work["second_model"].predict(test[work["more"]]),
        100 * test.gr_liv_area,
        work["guess"],
    )
    own, rule, baseline = ((test.sale_price - guess).abs().mean() for guess in guesses)
    worst = work["scores"].worst
    figures = [
        *np.round([own, rule, baseline], -2),
        round((rule - own) * 20, -4),
        *np.round([work["gap"].low, work["gap"].high, test.sale_price.median()], -3),
        min(abs(miss.residual) for miss in worst) // 10_000 * 10_000,
    ]
    misses, expensive = (validation.sale_price - predicted).abs(), predicted > predicted.mean()
    assert round(misses[expensive].mean() / misses[~expensive].mean()) == 2
    sizes = validation.gr_liv_area
    assert sizes[[miss.row for miss in worst]].min() > sizes.quantile(0.95)
    assert len(test) == 341
    cells = nbformat.read(SOLUTIONS / "06_capstone/06_capstone.ipynb", 4).cells
    (source,) = (cell.source for cell in cells if cell.source.startswith("*A model answer"))
    text, _ = split_scheme(source)
    assert {f"{figure:,.0f}" for figure in figures} <= set(re.findall(r"\d+,\d+", text))
    assert len(text.partition("\n\n")[2].split()) <= 200
