"""What hints and solutions say of a student's own numbers is true of every student's.

Assigned homework shows the worked solution on other numbers than those of its reader.
"""

import numpy as np
import pytest

from course_lib import metrics
from course_lib.content import bank
from tests.course.parts import asked, told

r2 = metrics.r2_score


def mae(actual, predicted):
    return abs(actual - predicted).mean()


def smallest_makes_half(values, by):
    return values[by.argmin()] >= values.sum() / 2


def whole_ratios(actual, predicted):
    larger, smaller = np.maximum(actual, predicted) + 1, np.minimum(actual, predicted) + 1
    return all(larger % smaller == 0)


def spare_days_are_worse(actual, predicted, alpha):
    residuals = actual - predicted
    return alpha > 0.5 and -residuals[residuals < 0].max() > residuals.max() > 0


def fair_error_is_far_larger(first_race, second_race):
    others = (sum(first_race + second_race) - first_race - second_race) / 4
    return mae(np.array([first_race, second_race]), others) > 3 * mae(first_race, second_race)


# Each takes the question's numbers by name, under the words that it checks.
CLAIMS = {
    ("houses-mae", "larger than the size of the mean residual"): lambda actual, predicted: (
        mae(actual, predicted) > abs(np.mean(actual - predicted))
    ),
    ("houses-median-and-max", "One prediction is very wrong"): lambda actual, predicted: (
        np.sort(abs(actual - predicted))[-1] > 2 * np.sort(abs(actual - predicted))[-2]
    ),
    ("houses-r-squared", "is a whole number"): lambda actual, **_: actual.mean() % 1 == 0,
    ("own-seven-crates", "Six boxes are below it"): lambda days: sum(days < days.mean()) == 6,
    ("own-five-promises", "α above a half"): lambda alpha, **_: alpha > 0.5,
    ("own-cake-costs", "α is below 0.5"): lambda lost_profit, waste: lost_profit < waste,
    ("own-ten-slots", "the van that was very late"): lambda actual, predicted, tolerance: (
        sum(actual - predicted > 5 * tolerance) == 1
    ),
    ("own-four-books", "sold 20 copies makes at least half"): lambda actual, predicted: (
        actual.min() == 20 and smallest_makes_half(abs(1 - predicted / actual), by=actual)
    ),
    ("own-valves", "It is below 1"): lambda history, actual, predicted: (
        mae(actual, predicted) < abs(np.diff(history)).mean()
    ),
    ("own-quiet-days", "One day scores 0, and one scores the most"): lambda actual, predicted: (
        sum(actual == predicted) == sum((actual == 0) & (predicted > 0)) == 1
    ),
    ("own-three-colonies", "each ratio is a whole number"): whole_ratios,
    ("own-three-colonies", "makes most of the score"): lambda actual, predicted: (
        smallest_makes_half((np.log1p(actual) - np.log1p(predicted)) ** 2, by=actual)
    ),
    ("own-orchard", "two very different figures"): lambda mean, lowest, highest, **_: (
        mean > 1.5 * (highest - lowest)
    ),
    ("own-adjustment", "much of the plain R² comes from chance"): lambda n, p, **_: (
        p / (n - 1) > 0.25
    ),
    ("own-biased-rows", "it has a bias"): lambda actual, predicted: (
        abs(np.mean(actual - predicted)) >= 3
    ),
    ("own-review", "its score is much too low"): lambda actual, predicted: (
        r2(predicted, actual) < r2(actual, predicted) - 0.3
    ),
    ("own-two-outputs", "Gas varies most, so its good score"): (
        lambda r2_gas, r2_power, sd_gas, sd_power: sd_gas >= 2 * sd_power and r2_gas > r2_power
    ),
    ("rents-moved-on", "by more than any rent differs"): lambda actual, predicted: (
        min(actual - predicted) > max(abs(actual - actual.mean()))
    ),
    ("two-large-flats", "makes a large flat look small"): lambda area: area.min() >= 60 + 2 * 20,
    ("five-resamples", "overlap widely, yet the new one wins every"): lambda old, new: (
        all(new < old) and sum(old < new.max()) >= 3
    ),
    ("lopsided-guarantee", "Too high costs more"): lambda too_low, too_high: too_high > too_low,
    ("exam-release-gate", "The script would report 0"): lambda mse_model, mse_mean: (
        mse_model > mse_mean
    ),
    ("exam-blood-bank", "too many bags have the larger errors"): spare_days_are_worse,
    ("two-folds-in-time", "a mean of the past is always too low"): lambda orders: (
        orders[:2].mean() < orders[2:4].min() and orders[:4].mean() < orders[4:].min()
    ),
    ("new-runners", "far too small an error"): fair_error_is_far_larger,
}


@pytest.mark.parametrize(("question_id", "words"), CLAIMS)
def test_it_holds_for_every_student(question_id, words):
    question = bank.find(question_id)
    assert words in " ".join(f"{asked(question)} {told(question)}".split())
    for student in range(200):
        given = question.case(str(student)).given
        assert CLAIMS[question_id, words](**given), given
