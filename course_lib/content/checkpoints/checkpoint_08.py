from typing import Any

import numpy as np

from course_lib.questions.kinds import (
    Choice,
    MetricValue,
    Number,
    Parts,
    Right,
    Slip,
    TrueFalse,
    Wrong,
)
from course_lib.questions.question import Question
from course_lib.questions.seeded import Draw


def _data_feeds(draw: Draw) -> dict[str, Any]:
    """Some feeds come in time, some come too late but before the concert, and one after it."""
    needed, in_time = draw.integer(10, 20), draw.choice([1, 2, 4, 5])
    early = draw.shuffled(range(needed + 2, needed + 30))[:in_time]
    late = draw.shuffled(range(1, needed - 1))[: 6 - in_time]
    return {"days_before": draw.shuffled([*early, *late, -draw.integer(1, 3)]), "needed": needed}


def _engine_sizes(draw: Draw) -> dict[str, Any]:
    """The training rows have a whole mean, and a standard deviation of 5 or 10."""
    mean, step = draw.integer(60, 110), draw.integer(1, 2)
    return {
        "training": draw.shuffled([mean + step * gap for gap in (-7, -1, 1, 7)]),
        "test": mean + step * draw.integer(11, 19),
    }


def _five_candidates(draw: Draw) -> dict[str, list[int]]:
    """The first wins on the validation rows, and the second on the test rows."""
    lowest = draw.integer(20, 70)
    gaps = [(0, draw.integer(4, 6)), (2, 1), (3, 7), (draw.integer(5, 7), 3), (8, 9)]
    validation, test = (lowest + np.transpose(draw.shuffled(gaps))).tolist()
    return {"validation": validation, "test": test}


def _growing_orders(draw: Draw) -> dict[str, list[int]]:
    start, step = draw.integer(20, 60, 2), draw.integer(6, 10, 2)
    return {"orders": [start + step * month + draw.integer(-2, 2, 2) for month in range(6)]}


def _three_runners(draw: Draw) -> dict[str, list[int]]:
    """Runners differ far more than one runner's two races do."""
    fastest = draw.integer(40, 50)
    usual = draw.shuffled([fastest, fastest + draw.integer(8, 10), fastest + draw.integer(26, 34)])
    changes = draw.shuffled([1, -1, 2])
    return {
        "first_race": np.subtract(usual, changes).tolist(),
        "second_race": np.add(usual, changes).tolist(),
    }


def _intervals(draw: Draw, places: list[str]) -> dict[str, list[int]]:
    """One interval for each place that its actual value should have."""
    rows = []
    for place in draw.shuffled(places):
        lower, width = draw.integer(20, 60), draw.integer(6, 16, 2)
        offsets = {
            "below": -draw.integer(1, 4),
            "on the lower end": 0,
            "inside": draw.integer(1, width - 1),
            "on the upper end": width,
            "above": width + draw.integer(2, 5),
        }
        rows.append((lower + offsets[place], lower, lower + width))
    return dict(zip(("actual", "lower", "upper"), np.transpose(rows).tolist(), strict=True))


def _four_intervals(draw: Draw) -> dict[str, Any]:
    return {**_intervals(draw, ["below", "inside", "inside", "above"]), "confidence": 0.8}


def _eight_intervals(draw: Draw) -> dict[str, list[int]]:
    edge = draw.choice(["on the lower end", "on the upper end"])
    last = draw.choice(["below", "inside", "above"])
    return _intervals(draw, ["below", "above", edge, *["inside"] * 4, last])


def _calibration_rows(draw: Draw) -> dict[str, Any]:
    """Of the four largest errors, the first and third are negative, so that signs matter."""
    sizes = sorted(draw.shuffled(range(1, 25))[:10])
    signs = [*draw.shuffled([1, 1, 1, -1, -1, -1]), 1, -1, 1, -1]
    return {
        "residual": draw.shuffled(np.multiply(sizes, signs).tolist()),
        "prediction": draw.integer(60, 140, 5),
    }


def _three_regions(draw: Draw) -> dict[str, list[int]]:
    """The smallest region is far below the promise, and the whole is near it."""
    sizes = [draw.integer(600, 800, 100), draw.integer(200, 300, 100), 100]
    shares = [draw.integer(93, 95), draw.integer(88, 91), draw.integer(55, 68)]
    regions = draw.shuffled(
        (size, size * share // 100) for size, share in zip(sizes, shares, strict=True)
    )
    parcels, inside = np.transpose(regions).tolist()
    return {"parcels": parcels, "inside": inside}


def _two_kinds_of_flat(draw: Draw) -> dict[str, list[Any]]:
    """The residuals cancel over all the flats, and not within a kind."""
    size, sign = draw.integer(2, 5), draw.choice([-1, 1])
    old = [3 * size + 2, size + draw.integer(1, 3), -2]
    new = [-size, -size - 1, 2 * size + 1 - sum(old)]
    flats = draw.shuffled([*(("old", each) for each in old), *(("new", each) for each in new)])
    predicted = draw.shuffled(range(50, 96))[:6]
    return {
        "building": [kind for kind, _ in flats],
        "actual": [rent + sign * each for rent, (_, each) in zip(predicted, flats, strict=True)],
        "predicted": predicted,
    }


_ALL_ENGINES = "np.append(training, test)"
_LAST_FOUR = "orders[2:].reshape(2, 2)"
_RACES = "np.array([first_race, second_race])"
_WIDTH = "np.mean(upper - lower)"
_SIZES = "np.sort(np.abs(residual))"
_OLD = "(actual - predicted)[building == 'old']"

QUESTIONS = [
    Question(
        id="feeds-in-time",
        lesson=10,
        objective=1,
        prompt="""
            A concert hall predicts each concert's ticket sales, `needed` days before the concert.
            It has seven possible features. `days_before` says how many days before the concert
            each one becomes known. (A negative number means after it.) How many of them can the
            model use without leakage?
        """,
        draw=_data_feeds,
        answer=Number(
            "np.sum(days_before >= needed)",
            Slip(
                "np.sum(days_before > 0)",
                "{answer} are known before the concert. But the prediction is needed earlier.",
                "feature-not-yet-known",
            ),
            Slip(
                "np.sum(days_before < needed)",
                "{answer} become known after the prediction is needed. A larger number of days "
                "before the concert is an earlier day.",
                "feature-not-yet-known",
            ),
            exact=True,
        ),
        hints=(
            "Draw a line of days that ends at the concert. Mark the day of the prediction.",
            "A feature is usable only if it is already known on that day.",
        ),
        solution="What matters is prediction time, not the time of the event.",
    ),
    Question(
        id="last-years-bill",
        lesson=10,
        objective=1,
        prompt="""
            Each January, a model predicts how much water each home will use in the new year. One
            feature is the home's use in the previous year, which is measured in December. Its
            correlation with the target is 0.97.

            **Claim:** the model may use this feature.
        """,
        answer=TrueFalse(
            True,
            Right(
                "The feature is known by the time that the model predicts",
                "A strong feature deserves a check, and this one passes it.",
            ),
            Wrong(
                "A feature leaks only when its correlation is exactly 1",
                "A leaking feature can have any correlation with the target.",
            ),
            Wrong(
                "A correlation this high shows that the feature has leaked",
                "A high correlation is a reason to check. It does not decide the question.",
            ),
            Wrong(
                "A feature must not measure the same thing as the target",
                "Forecasts often use earlier values of the target.",
            ),
            if_wrong="Think of the day in January when the model runs. What is known on that day?",
        ),
        hints=(
            "Is leakage about how useful a feature is, or about something else?",
            "Compare the date of the measurement with the date of the prediction.",
        ),
        solution="Leakage is information that real use will not have. Real use has this feature.",
    ),
    Question(
        id="scale-a-test-car",
        lesson=10,
        objective=1,
        prompt="""
            A pipeline starts with a `StandardScaler`. One feature is a car's power. `training`
            holds it for the four training cars, and `test` for one test car. What is the test
            car's scaled value? (The scaler's standard deviation divides by n.)
        """,
        draw=_engine_sizes,
        answer=Number(
            "(test - training.mean()) / training.std()",
            Slip(
                f"(test - {_ALL_ENGINES}.mean()) / {_ALL_ENGINES}.std()",
                "{answer} comes from a scaler that was fitted on all five cars.",
                "prepared-before-split",
            ),
            Slip(
                "(test - training.mean()) / training.std(ddof=1)",
                "{answer} divides by n − 1 in the standard deviation. The scaler divides by n.",
                "n-minus-one",
            ),
            Slip(
                "(test - training.mean()) / training.var()",
                "{answer} divides by the variance. The standard deviation is its square root.",
                "forgot-root",
            ),
            Slip("test - training.mean()", "{answer} is the distance from the mean. Now divide."),
        ),
        hints=(
            "Which cars does the scaler learn its mean and standard deviation from?",
            "Subtract that mean from the test car's power, and divide by that standard deviation.",
        ),
        solution="The scaler learns from the training cars, and only transforms the test car.",
    ),
    Question(
        id="logs-before-the-split",
        lesson=10,
        objective=1,
        prompt="""
            Before splitting her table, an analyst replaces each town's population, which is a
            feature, by its logarithm. She does this for all the rows at once.

            **Claim:** her test is still fair.
        """,
        answer=TrueFalse(
            True,
            Right(
                "The step changes each row without using the other rows",
                "The result is the same before and after the split, so nothing can leak.",
            ),
            Wrong(
                "A step can leak only if it reads the target",
                "A scaler never reads the target, but it can still learn from the test rows.",
                "prepared-before-split",
            ),
            Wrong(
                "Every step on the features must come after the split",
                "That rule is for steps that learn something from the rows.",
            ),
            Wrong(
                "The test rows now affect the scale of all the training rows",
                "Change one test town's population. Does any training row change?",
            ),
            if_wrong="Would any number be different if she took the logarithms after the split?",
        ),
        hints=(
            "A scaler learns a mean and a standard deviation. What does a logarithm learn?",
            "Could she compute the value for one new town, without any other rows?",
        ),
        solution="Only steps that learn from the data must be fitted on the training rows.",
    ),
    Question(
        id="five-candidates",
        lesson=10,
        objective=2,
        prompt="""
            Five models, numbered 1 to 5, predict a factory's daily use of gas. Here is the RMSE of
            each on the validation rows and on the test rows. Which model should the factory
            choose, and which RMSE should it report?
        """,
        draw=_five_candidates,
        answer=Parts(
            {
                "model": Number(
                    "validation.argmin() + 1",
                    Slip(
                        "test.argmin() + 1",
                        "Model {answer} wins on the test rows. If they make the choice, no rows "
                        "are left for a fair score.",
                        "chose-on-test-rows",
                    ),
                    exact=True,
                ),
                "RMSE": Number(
                    "test[validation.argmin()]",
                    Slip(
                        "validation.min()",
                        "{answer} is the score that chose the model, so it tends to be too good.",
                        "reported-validation-score",
                    ),
                    Slip(
                        "test.min()",
                        "{answer} is the best of five test scores, so it tends to be too good.",
                        "chose-on-test-rows",
                    ),
                    exact=True,
                ),
            }
        ),
        hints=(
            "Each set of rows has one job.",
            "The score that you report must have had no part in the choice.",
        ),
        solution="Choose on the validation rows, and report the chosen model's test score.",
    ),
    Question(
        id="fit-the-winner-again",
        lesson=10,
        objective=2,
        prompt="""
            A team chooses the best of 40 models on the validation rows. It fits that model again,
            on the training and validation rows together. Then it scores it once on the test rows.

            **Claim:** this test score is fair.
        """,
        answer=TrueFalse(
            True,
            Right(
                "The test rows had no part in the choice of model or in its fit",
                "The validation rows had finished their job, so they could help with the fit.",
            ),
            Wrong(
                "Fitting again removes the luck from the validation score",
                "The validation score stays too good. But it is not the score being reported.",
                "reported-validation-score",
            ),
            Wrong(
                "The validation rows leak into the model when it is fitted again",
                "The model does learn from them. Is it then scored on them?",
            ),
            Wrong(
                "The best of 40 models tends to score too well on the test rows",
                "The winner's luck belongs to the rows on which it won.",
            ),
            if_wrong="Follow the test rows through each step. When are they first used?",
        ),
        hints=(
            "A score is unfair when its own rows influenced the model.",
            "Which rows chose the model? Which rows fitted it? Which rows scored it?",
        ),
        solution="Selection bias affects the validation score. The test rows were still unused.",
    ),
    Question(
        id="two-folds-in-time",
        lesson=10,
        objective=3,
        prompt="""
            Here are a workshop's orders in six months, in order. A baseline predicts the mean of
            its training months. `TimeSeriesSplit(2)` tests it on months 3 and 4, and then on
            months 5 and 6. What is the mean MAE of the two folds?
        """,
        draw=_growing_orders,
        answer=Number(
            f"np.abs({_LAST_FOUR} - [[orders[:2].mean()], [orders[:4].mean()]]).mean()",
            Slip(
                f"np.abs({_LAST_FOUR}.T - (orders.sum() - {_LAST_FOUR}.sum(axis=1)) / 4).mean()",
                "{answer} predicts months 3 and 4 with the help of months 5 and 6.",
                "shuffled-time",
            ),
            Slip(
                "np.abs(orders[2:] - orders[:2].mean()).mean()",
                "{answer} trains both folds on months 1 and 2. The second fold knows more.",
            ),
            Slip(
                "np.abs(orders[2:] - np.repeat([orders[:2].mean(), orders[2:4].mean()], 2)).mean()",
                "{answer} trains the second fold on months 3 and 4 only. It uses all the earlier "
                "months.",
            ),
        ),
        hints=(
            "Each fold trains on all the months before its test months.",
            "Find one prediction for each fold, and then its two absolute errors.",
        ),
        solution="The orders are growing, so a mean of the past is always too low. Folds that "
        "train on later months would hide a part of this error.",
    ),
    Question(
        id="new-runners",
        lesson=10,
        objective=3,
        prompt="""
            Three runners each ran two races; each column is one runner. For a runner who is in its
            training rows, a model predicts that runner's mean time. For anyone else, it predicts
            the mean of all its training times. It will be used for **new** runners. What MAE does
            a fair cross-validation with three folds give?
        """,
        draw=_three_runners,
        unit="minutes",
        answer=Number(
            f"np.abs({_RACES} - ({_RACES}.sum() - first_race - second_race) / 4).mean()",
            Slip(
                "np.abs(first_race - second_race).mean()",
                "{answer} predicts each race from the same runner's other race. A new runner has "
                "no other race.",
                "split-a-group",
            ),
            Slip(
                f"np.abs({_RACES} - {_RACES}.mean()).mean()",
                "{answer} uses the mean of all six times, which includes the test runner's own.",
                "saw-the-test-rows",
            ),
        ),
        hints=(
            "Each fold must test a runner whom the model has never seen.",
            "Predict both races of one runner by the mean of the other four times. Repeat for "
            "each runner, and average the six absolute errors.",
        ),
        solution="Runners differ much more than one runner's races do. So a split that puts a "
        "runner on both sides reports far too small an error.",
    ),
    Question(
        id="next-winters-heating",
        lesson=10,
        objective=3,
        prompt="A city has five years of daily heating data for its 60 schools. It wants to "
        "forecast next year for the same schools. Which test matches this use?",
        answer=Choice(
            Right(
                "Test on each school's most recent year",
                "The model then predicts a later year of known schools, as it will in real use.",
            ),
            Wrong(
                "Test on a random fifth of the days",
                "The model would know the days just before and just after each test day.",
                "shuffled-time",
            ),
            Wrong(
                "Test on all five years of twelve schools",
                "That tests new schools, in years that the model already knows.",
            ),
            Wrong(
                "Test on a random year of each school",
                "The model would often train on years that come after the test year.",
                "shuffled-time",
            ),
            Wrong(
                "Test on the first year of each school",
                "The model would predict the past from the future.",
                "shuffled-time",
            ),
        ),
        hints=(
            "In real use, are the schools new? Are the dates new?",
            "The test rows must differ from the training rows in the same way.",
        ),
        solution="The groups stay the same and time moves on, so split by time.",
    ),
    Question(
        id="eight-repair-intervals",
        lesson=11,
        objective=1,
        prompt="A model gives a prediction interval for the length of each of eight repairs. "
        "What are the coverage and the mean width of the intervals?",
        draw=_eight_intervals,
        unit="hours",
        answer=Parts(
            {
                "coverage": MetricValue("interval_coverage"),
                "mean width": Number(
                    _WIDTH,
                    Slip(
                        f"{_WIDTH} / 2",
                        "{answer} is half of it. The width goes from one end to the other.",
                        "half-width",
                    ),
                    Slip(
                        "np.sum(upper - lower)",
                        "{answer} is the total width. Divide by the number of rows.",
                        "sum-not-mean",
                    ),
                ),
            }
        ),
        hints=(
            "For each repair, check the actual value against both ends.",
            "Coverage is the share of rows inside. A width is upper − lower.",
        ),
        solution="Report both: very wide intervals always have a high coverage.",
    ),
    Question(
        id="score-four-intervals",
        lesson=11,
        objective=1,
        prompt="""
            These are **80%** prediction intervals (`confidence` = 0.8) for four bus journeys. What
            is their mean interval score?
        """,
        draw=_four_intervals,
        unit="minutes",
        answer=MetricValue("interval_score"),
        hints=(
            "Each row pays its width. A row outside its interval also pays a penalty.",
            "The penalty is 2 / α times the distance to the nearer end. Here α is 0.2.",
        ),
        solution="The score joins width and coverage in one number, in the target's unit.",
    ),
    Question(
        id="lower-coverage-can-win",
        lesson=11,
        objective=1,
        prompt="""
            Two models give 90% prediction intervals for the same test rows. Model A covers exactly
            90% of the rows, and model B covers 86%.

            **Claim:** B can have the better interval score.
        """,
        answer=TrueFalse(
            True,
            Right(
                "Narrower intervals can save B more than its extra penalties cost",
                "The score adds width and penalties, and coverage tells you neither.",
            ),
            Wrong(
                "Lower coverage always means narrower intervals, and so a lower score",
                "Intervals can be wide and in the wrong place. Penalties count too.",
                "width-alone",
            ),
            Wrong(
                "The score is best for the model whose coverage is nearest the promise",
                "One huge interval for every row can cover exactly 90%. Would it score well?",
                "coverage-alone",
            ),
            Wrong(
                "B has more rows outside, so the sum of its penalties is larger",
                "A penalty depends on the distance outside. And penalties are only one part.",
            ),
            if_wrong="Suppose that A gives every row the same very wide interval. What does each "
            "row pay?",
        ),
        hints=(
            "Which two things does the interval score add up?",
            "Does the coverage tell you either of them?",
        ),
        solution="Coverage alone cannot rank intervals. B may be much narrower, with its extra "
        "rows only just outside.",
    ),
    Question(
        id="two-quantile-levels",
        lesson=11,
        objective=2,
        prompt="""
            You want a prediction interval that covers `percent` % of new values, with equal shares
            below it and above it. You train two quantile models. Which `quantile` does each get?
            Give fractions.
        """,
        draw=lambda draw: {"percent": draw.choice([60, 70, 76, 80, 84, 88, 92, 94, 96, 98])},
        answer=Parts(
            {
                "lower": Number(
                    "(1 - percent / 100) / 2",
                    Slip(
                        "1 - percent / 100",
                        "{answer} is the whole share outside. Only half of it is below.",
                        "tails-not-halved",
                    ),
                    share=True,
                ),
                "upper": Number(
                    "(1 + percent / 100) / 2",
                    Slip(
                        "percent / 100",
                        "{answer} leaves the whole outside share above. Only half of it is there.",
                        "tails-not-halved",
                    ),
                    share=True,
                ),
            }
        ),
        hints=(
            "What share of the values may be outside the interval?",
            "Half of that share is below the lower end, and half is above the upper end.",
        ),
        solution="The two quantiles differ by the coverage that you want.",
    ),
    Question(
        id="conformal-by-hand",
        lesson=11,
        objective=2,
        prompt="""
            Here are a model's residuals on ten calibration rows, and its `prediction` for a new
            row. Use split conformal prediction to make an **80%** interval. What is its upper end?
        """,
        draw=_calibration_rows,
        unit="kg",
        answer=Number(
            f"prediction + {_SIZES}[8]",
            Slip(
                f"prediction + {_SIZES}[7]",
                "{answer} uses the 8th smallest error. The rank is (n + 1) × 0.8, rounded up.",
                "conformal-rank",
            ),
            Slip(
                f"prediction + {_SIZES}[9]",
                "{answer} uses the largest error. The rank is (n + 1) × 0.8, rounded up, and the "
                "smallest error has rank 1.",
                "conformal-rank",
            ),
            Slip(
                "prediction + np.sort(residual)[8]",
                "{answer} comes from sorting the residuals with their signs. Sort their sizes.",
                "signed-margin",
            ),
            Slip(f"{_SIZES}[8]", "{answer} is the margin. Now use it with the prediction."),
            Slip(f"prediction - {_SIZES}[8]", "{answer} is the lower end."),
            exact=True,
        ),
        hints=(
            "Sort the absolute residuals, smallest first.",
            "The margin is the one at rank (n + 1) × 0.8, rounded up. Add it to the prediction.",
        ),
        solution="11 × 0.8 is 8.8, so the margin is the 9th smallest absolute residual.",
    ),
    Question(
        id="calibrated-in-summer",
        lesson=11,
        objective=2,
        prompt="""
            A ferry company makes 90% intervals for crossing times by split conformal prediction.
            Its 50,000 calibration rows are summer crossings that the model did not learn from.

            **Claim:** in winter, the coverage could be far below 90%.
        """,
        answer=TrueFalse(
            True,
            Wrong(
                "The promise needs errors that have a normal distribution",
                "The method only sorts the sizes of the errors. They may have any distribution.",
            ),
            Wrong(
                "The promise holds for any model that is calibrated on unseen rows",
                "It does hold for any model. But it assumes something about the rows.",
                "not-exchangeable",
            ),
            Right(
                "The promise depends on new rows being like the calibration rows",
                "Summer and winter crossings are not exchangeable. Winter errors may be larger.",
            ),
            Wrong(
                "With so many calibration rows, the promise is almost exact",
                "It is almost exact for summer. More summer rows say nothing about winter.",
                "not-exchangeable",
            ),
            if_wrong="The margin comes from summer errors. What happens if storms make the errors "
            "larger?",
        ),
        hints=(
            "The margin is fixed once the calibration is done.",
            "What does the method assume about the calibration rows and the new rows?",
        ),
        solution="Split conformal prediction assumes exchangeable rows. When the data shifts, "
        "calibrate again on recent rows, and keep checking the coverage.",
    ),
    Question(
        id="coverage-by-region",
        lesson=11,
        objective=3,
        prompt="""
            A delivery company gives 90% intervals for arrival times. Each column is one region:
            its number of test parcels, and how many arrived inside their intervals. What is the
            coverage over all the parcels? What is the lowest coverage of a region?
        """,
        draw=_three_regions,
        answer=Parts(
            {
                "all parcels": Number(
                    "inside.sum() / parcels.sum()",
                    Slip(
                        "np.mean(inside / parcels)",
                        "{answer} gives each region the same weight, but their sizes differ.",
                        "groups-not-weighted",
                    ),
                    share=True,
                ),
                "lowest region": Number(
                    "np.min(inside / parcels)",
                    Slip(
                        "inside.sum() / parcels.sum()",
                        "{answer} is the coverage over all the parcels. Compute each region's own.",
                        "average-for-every-group",
                    ),
                    Slip(
                        "inside.min() / parcels.sum()",
                        "{answer} divides by all the parcels. Divide by that region's parcels.",
                    ),
                    share=True,
                ),
            }
        ),
        hints=(
            "For the whole, add up each row of the table before you divide.",
            "For a region, divide its two numbers.",
        ),
        solution="The whole is near 90%, because the large regions make most of it. The promise "
        "fails for the smallest region.",
    ),
    Question(
        id="bias-by-building",
        lesson=11,
        objective=3,
        prompt="A model predicts the daily rent of six holiday flats. Over all six, its bias is "
        "0. What is its bias for the flats in **old** buildings, with its sign?",
        draw=_two_kinds_of_flat,
        unit="euros",
        answer=Number(
            f"{_OLD}.mean()",
            Slip(
                "(actual - predicted).mean()",
                "{answer} is the bias over all six flats. One group can differ from the whole.",
                "average-for-every-group",
            ),
            Slip(
                f"-{_OLD}.mean()",
                "{answer} has the wrong sign. Use actual − predicted, for the old buildings.",
                "sign-flipped",
            ),
            Slip(f"np.abs({_OLD}).mean()", "{answer} is their MAE. The bias keeps the signs."),
            Slip(
                f"{_OLD}.sum()",
                "{answer} is the total of their residuals. Take the mean.",
                "sum-not-mean",
            ),
        ),
        hints=(
            "Keep only the three flats in old buildings.",
            "Average their residuals, actual − predicted, with the signs.",
        ),
        solution="The two groups have opposite biases, which cancel in the whole.",
    ),
    Question(
        id="one-small-village",
        lesson=11,
        objective=3,
        prompt="""
            A model's 90% intervals cover 90% of all the test houses. You check 25 villages, each
            with 20 test houses. In the worst village, only 15 are covered, which is 75%.

            **Claim:** this is strong evidence that the intervals are too narrow for that village.
        """,
        answer=TrueFalse(
            False,
            Right(
                "By chance, the worst of so many small villages is often this low",
                "Even if every village has a true coverage of 90%, this happens about two times "
                "in three.",
            ),
            Wrong(
                "A coverage of 90% over all houses holds for each village too",
                "An average over all the houses promises nothing for one group.",
                "average-for-every-group",
            ),
            Wrong(
                "The village is more than two standard errors below the promise",
                "It is, by a little. But that guide is for one group, and this is the worst of 25.",
                "small-group-trusted",
            ),
            Wrong(
                "Correct intervals would cover 18 of the houses in each village",
                "They cover 18 of 20 on average. The count changes by chance.",
                "small-group-trusted",
            ),
            if_wrong="Suppose that every village has a true coverage of 90%. How would the worst "
            "of 25 small samples look?",
        ),
        hints=(
            "With 20 houses, each house changes the coverage by 5 percentage points.",
            "You did not choose this village in advance. You chose it because it was the worst.",
        ),
        solution="One village has 15 or fewer covered with a chance of 4%. The chance that at "
        "least one of 25 does is 67%. Check this village again on new sales.",
    ),
]
