"""Checkpoint 1, house prices: lessons 01 to 03."""

from math import isqrt
from statistics import mean, median
from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.checking.metric_value import judge_metric
from course_lib.checking.problem import Problem
from course_lib.checking.verdict import Outcome, Verdict, combined
from course_lib.errors import InputError
from course_lib.metrics import numbers
from course_lib.plots import style
from course_lib.questions.kinds import (
    Choice,
    Function,
    Gap,
    Matching,
    MetricValue,
    Pair,
    Parts,
    Right,
    TrueFalse,
    Work,
    Wrong,
)
from course_lib.questions.question import Picture, Question
from course_lib.questions.seeded import Draw
from course_lib.text.numbers import number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Houses = dict[str, list[int]]


def _houses(actual: list[int], residuals: list[int]) -> Houses:
    predicted = [price - residual for price, residual in zip(actual, residuals, strict=True)]
    return {"actual": actual, "predicted": predicted}


def _squares(values: list[int], about: float = 0) -> float:
    return sum((value - about) ** 2 for value in values)


def _five_houses(draw: Draw) -> Houses:
    return draw.rows(5)


def _six_with_a_bad_miss(draw: Draw) -> Houses:
    """The worst residual is negative, and the median differs from each thing mistaken for it."""
    actual = draw.shuffled(range(40, 96))[:6]
    while True:
        small = [size * draw.choice((-1, 1)) for size in draw.shuffled(range(1, 10))[:5]]
        residuals = draw.shuffled([*small, -draw.integer(21, 39)])
        sizes = [abs(residual) for residual in residuals]
        lookalikes = (mean(sizes), mean(sizes[2:4]), abs(median(residuals)))
        if max(residuals) > 0 and all(abs(other - median(sizes)) >= 1 for other in lookalikes):
            return _houses(actual, residuals)


def _five_about_a_whole_mean(draw: Draw) -> Houses:
    """R² lies between 0.55 and 0.85, clear of what the usual slips give."""
    rows = draw.rows(5, miss=7)
    residuals = [price - guess for price, guess in zip(*rows.values(), strict=True)]
    centre, unexplained = draw.integer(55, 80), _squares(residuals)
    reach = isqrt(2 * int(unexplained))
    while True:
        offsets = [draw.integer(-reach, reach) for _ in range(4)]
        houses = _houses([centre + offset for offset in (*offsets, -sum(offsets))], residuals)
        total, predicted = _squares(houses["actual"], centre), houses["predicted"]
        if (
            len(set(houses["actual"])) == 5
            and 0.15 * total <= unexplained <= 0.45 * total
            and abs(_squares(predicted, mean(predicted)) - total) >= 0.15 * total
            and abs(_squares(predicted, centre) + unexplained - total) >= 0.05 * total
        ):
            return houses


def _four_with_round_percentages(draw: Draw) -> Houses:
    """Dividing by the predictions, or dividing the totals, gives another answer."""
    while True:
        actual = draw.shuffled((20, 25, 40, 50, 100, 200, 300))[:4]
        most = draw.integer(15, 45)
        percents = [
            draw.choice([percent for percent in range(2, most) if price * percent % 100 == 0])
            for price in actual
        ]
        sizes = [price * percent // 100 for price, percent in zip(actual, percents, strict=True)]
        signs = draw.shuffled((-1, 1, -1, draw.choice((-1, 1))))
        houses = _houses(actual, [sign * size for sign, size in zip(signs, sizes, strict=True)])
        swapped = mean(size / guess for size, guess in zip(sizes, houses["predicted"], strict=True))
        lookalikes = (swapped, sum(sizes) / sum(actual))
        if all(abs(100 * other - mean(percents)) >= 1.1 for other in lookalikes):
            return houses


def _five_numbers(answers: dict[str, Any], key: str) -> np.ndarray:
    values = numbers(answers[key], f"`{key}`")
    if values.shape != (5,):
        raise InputError(f"`{key}` must be one list of five numbers. It holds {values.size}.")
    if abs(values).max() > 1e15:
        raise InputError(f"`{key}` holds a number of over 15 digits. Choose smaller ones.")
    return values


def _what_rows_lack(residuals: np.ndarray) -> list[str]:
    # Six digits, so that 0.3 − 0.2 and 0.2 − 0.1 count as one size.
    sizes = {float(f"{abs(residual):.6g}") for residual in residuals}
    lacks = []
    if not residuals.min() < 0 < residuals.max():
        lacks.append("They need both signs: make one prediction too high and another too low.")
    if len(sizes) < 3 or max(sizes) < 2 * min(sizes):
        lacks.append(
            "They need at least three different sizes, the largest at least twice the smallest, "
            "or MAE and RMSE will be almost equal."
        )
    return lacks


def _judge_own_rows(answers: dict[str, Any], given: dict[str, Any]) -> Verdict:
    problem = Problem(_five_numbers(answers, "actual"), _five_numbers(answers, "predicted"))
    if lacks := _what_rows_lack(problem.residuals):
        listed = ", ".join(map(number, problem.residuals))
        return Verdict(Outcome.WRONG, " ".join([f"Your residuals are {listed}.", *lacks]))
    return combined({name: judge_metric(answers[name], problem, name) for name in ("mae", "rmse")})


VALUERS = {"Valuer P": [6, -5, 7, -6, 5, -7, 6, -6], "Valuer Q": [1, -2, 1, 2, -26, -1, 2, -1]}


def _draw_valuers() -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3))
    panels = figure.subplots(1, 2, sharey=True)
    for ax, (name, residuals) in zip(panels, VALUERS.items(), strict=True):
        ax.bar(range(1, 9), residuals, 0.6, color=style.RESIDUAL)
        ax.axhline(0, color=style.INK, linewidth=1)
        ax.set(title=name, xlabel="House", xticks=range(1, 9), yticks=range(-30, 11, 5))
        ax.grid(False, axis="x")
    panels[0].set_ylabel("Actual − predicted (lakh)")
    return figure


_AREAS = np.arange(60, 171, 10)
_TREND = 10 + 0.5 * _AREAS
_SCATTER = np.array([3, -4, 5, -2, -5, 4, -3, 5, -4, 2, -5, 4])
# Each town's actual prices and its predictions.
TOWNS = {
    "Ashby": (_TREND + 5 * _SCATTER, _TREND),
    "Brent": (_TREND + 0.6 * _SCATTER, _TREND + 32),
    "Colne": (_TREND + _SCATTER, _TREND),
}


def _draw_towns() -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure(figsize=(8, 3.3))
    panels = figure.subplots(1, 3, sharey=True)
    for ax, (name, (actual, predicted)) in zip(panels, TOWNS.items(), strict=True):
        ax.plot(_AREAS, actual, "o", color=style.ACTUAL, label="Actual", zorder=3)
        ax.plot(_AREAS, predicted, color=style.PREDICTED, label="Predicted")
        ax.vlines(_AREAS, predicted, actual, style.RESIDUAL, "dashed", lw=1, label="Residual")
        ax.axhline(actual.mean(), color=style.BASELINE, linestyle="dotted", label="Mean price")
        ax.set(title=name, xlabel="Floor area (m²)")
    panels[0].set_ylabel("Price (lakh)")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)
    return figure


QUESTIONS = [
    Question(
        id="why-not-accuracy",
        lesson=1,
        objective=1,
        prompt="""
            A company scores its model of house prices in the same way as its spam filter: by the
            share of predictions that are exactly right. What goes wrong?
        """,
        answer=Choice(
            Right(
                "A guess that is very close counts as completely wrong.",
                "Accuracy ignores the size of each error, and that is what the company needs to "
                "know.",
            ),
            Wrong(
                "Guesses that are too high cancel guesses that are too low.",
                "That happens in the mean of the residuals. Accuracy does not add residuals: each "
                "prediction is exact or it is not.",
            ),
            Wrong(
                "The expensive houses count much more than the cheap ones.",
                "Each house counts once, whatever its price. When does a prediction count as "
                "right?",
            ),
            Wrong(
                "One very bad guess hides all of the good ones.",
                "That can happen to a squared error. In accuracy, a very bad guess counts as just "
                "one wrong answer.",
            ),
        ),
        hints=(
            "Imagine two models. One is always wrong by a few rupees, and the other by millions.",
            "Find the share of exact predictions for each. Does it show which model is better?",
        ),
        solution="A label is right or wrong, but a price is wrong by some amount. An excellent "
        "model and a useless one both have an accuracy near 0%.",
    ),
    Question(
        id="houses-mean-residual",
        lesson=1,
        objective=1,
        prompt="""
            A model predicted the prices of five houses, in lakh (100,000 rupees). On paper, write
            down the five residuals. What is their mean, with its sign?
        """,
        draw=_five_houses,
        draw_key="houses-by-hand",
        unit="lakh",
        answer=MetricValue("bias"),
        hints=(
            "A residual is actual − predicted, so a prediction that is too high gives a negative "
            "one.",
            "Add the five residuals with their signs, and divide by 5.",
        ),
        solution="The mean residual is the bias: positive if the predictions are too low on "
        "average, and negative if they are too high. It does not say how large the errors are, "
        "because they cancel.",
    ),
    Question(
        id="houses-mae",
        lesson=1,
        objective=2,
        prompt="""
            Here are the actual and predicted prices of five houses, in lakh (100,000 rupees).
            Compute the MAE on paper.
        """,
        draw=_five_houses,
        draw_key="houses-by-hand",
        unit="lakh",
        answer=MetricValue("mae"),
        hints=(
            "Positive and negative errors must not cancel.",
            "Remove the sign of each residual, add the sizes, and divide by the number of houses.",
        ),
        solution="MAE is the average size of an error. It is larger than the size of the mean "
        "residual, because nothing cancels.",
    ),
    Question(
        id="houses-mse-rmse",
        lesson=1,
        objective=2,
        prompt="""
            Compute the MSE and the RMSE of these five predictions on paper. They are house prices,
            in lakh (100,000 rupees).
        """,
        draw=_five_houses,
        draw_key="houses-by-hand",
        unit="lakh",
        answer=Parts({"mse": MetricValue("mse"), "rmse": MetricValue("rmse")}),
        hints=(
            "Read each name backwards: error, squared, mean, root.",
            "Square each residual and average the five squares: that is one answer. The other "
            "needs one more step.",
        ),
        solution="The order matters: square, then average, then root. As a check, the RMSE must "
        "be between the MAE and the largest error.",
    ),
    Question(
        id="rmse-gap",
        lesson=1,
        objective=2,
        prompt="""
            A colleague's script has the MSE already. Which NumPy function fills the gap?

            ```python
            rmse = np.____(mse)
            ```
        """,
        answer=Gap(
            Right("sqrt", "The square root undoes the squaring, and restores the target's unit."),
            Wrong(
                "log", "A logarithm makes a large number smaller, but it does not undo a square."
            ),
            Wrong("abs", "An MSE is never negative, so `abs` would not change it."),
            Wrong("mean", "The MSE is a mean already, and the mean of one number is that number."),
            offer=True,
        ),
        hints=(
            "What does the R in RMSE stand for?",
            "An MSE of 25 m² is an RMSE of 5 m. Which function takes 25 to 5?",
        ),
        solution="RMSE is the square root of the MSE, taken once, after the averaging.",
    ),
    Question(
        id="trap-mse-units",
        lesson=1,
        objective=3,
        prompt="""
            A student's notes say: “MSE and RMSE are both in the same unit as the target.”
        """,
        answer=TrueFalse(
            False,
            Right(
                "Squaring a residual squares its unit, and only the root undoes that.",
                "For prices in rupees, MSE is in rupees² and RMSE in rupees.",
            ),
            Wrong(
                "Both are computed from residuals, and a residual is in the target's unit.",
                "They do start from residuals. Follow the unit through each later step.",
            ),
            Wrong(
                "Dividing by the number of rows cancels the unit, so neither has one.",
                "The number of rows is a plain count. An average of prices is still a price.",
            ),
            Wrong(
                "MSE is in the target's unit, so RMSE is in the root of that unit.",
                "Check the first half: what is 3 metres times 3 metres?",
            ),
            if_wrong="Follow one residual of 3 metres through each formula, with its unit "
            "attached.",
        ),
        hints=(
            "A room is 3 m by 3 m. In what unit is its area?",
            "Write the unit after each step: residual, square, mean, root.",
        ),
        solution="RMSE is in the target's unit, like MAE. MSE is in the square of that unit, so "
        "it cannot be compared with a price.",
    ),
    Question(
        id="wild-prediction",
        lesson=1,
        objective=2,
        prompt="""
            A model predicted prices of 48, 63 and 69 lakh for three houses (a lakh is 100,000
            rupees). Its MAE was 2 lakh, and its RMSE 2.16 lakh. Now the 69 becomes 90, as in the
            table. Compute both scores again, and say which grew more.
        """,
        given={"actual": [50, 60, 70], "predicted": [48, 63, 90]},
        unit="lakh",
        answer=Parts(
            {
                "mae": MetricValue("mae"),
                "rmse": MetricValue("rmse"),
                "grew more": Choice(
                    Right("RMSE", "Squaring gives the one large error most of the weight."),
                    Wrong(
                        "MAE",
                        "For each metric, subtract the old score from the new one. Then compare.",
                    ),
                    Wrong(
                        "Both grew equally",
                        "The same residual changed in both, but they do not give it the same "
                        "weight. Compare each new score with its old one.",
                    ),
                ),
            }
        ),
        hints=(
            "Only the third residual has changed. What is it now?",
            "The residuals are 2, −3 and −20. Average their sizes for one score; for the other, "
            "average their squares and take the root.",
        ),
        solution="MAE is about four times as large as before, and RMSE more than five times. The "
        "third house makes 20 of 25 in the total of the sizes, but 400 of 413 in the total of the "
        "squares.",
    ),
    Question(
        id="own-five-pairs",
        lesson=1,
        objective=2,
        prompt="""
            Invent five actual values and five predictions, of anything you like. Some predictions
            must be too high, and some too low. The errors must have at least three different sizes,
            and the largest must be at least twice the smallest.

            Compute MAE and RMSE **on paper** and type your results. They must match what
            scikit-learn gives for your rows.
        """,
        answer=Work(
            {
                "actual": "a list of five numbers",
                "predicted": "a list of five numbers",
                "mae": "a number, from your paper",
                "rmse": "a number, from your paper",
            },
            """
            own_five_pairs = {
                "actual": [42, 55, 61, 78, 90],
                "predicted": [40, 56, 66, 77, 81],
                "mae": 3.6,  # (2 + 1 + 5 + 1 + 9) / 5
                "rmse": 4.73,  # the root of (4 + 1 + 25 + 1 + 81) / 5
            }
            """,
            _judge_own_rows,
        ),
        hints=(
            "Choose five small residuals first, with both signs, and build the predictions from "
            "them.",
            "Draw five columns: actual, predicted, residual, size, square. Average the last two, "
            "and take the root of the second average.",
        ),
        solution="Any rows that meet the conditions are accepted. Both signs show whether you let "
        "errors cancel, and several sizes show whether you took the root too early.",
        points=2,
    ),
    Question(
        id="houses-median-and-max",
        lesson=2,
        objective=1,
        prompt="""
            A model predicted the prices of six houses, in lakh (100,000 rupees). One prediction is
            very wrong. Compute the median absolute error and the max error on paper.
        """,
        draw=_six_with_a_bad_miss,
        unit="lakh",
        answer=Parts({"median": MetricValue("medae"), "max": MetricValue("max_error")}),
        hints=(
            "Both start from the sizes of the errors, without their signs.",
            "Sort the six sizes. With an even count, the median is halfway between the middle two.",
        ),
        solution="The max error depends only on the largest error. The median would not change if "
        "that error were ten times as large.",
    ),
    Question(
        id="robust-function",
        lesson=2,
        objective=1,
        prompt="""
            Among thousands of sales, a few have extreme residuals. You want a score that these few
            change very little. Which function of `sklearn.metrics` do you call?
        """,
        answer=Choice(
            Right(
                "`median_absolute_error`",
                "It is the middle of the sorted sizes, so it does not depend on how large the "
                "largest ones are.",
            ),
            Wrong(
                "`mean_squared_error`",
                "It squares each error, so one that is 10 times as large counts 100 times as much.",
            ),
            Wrong(
                "`root_mean_squared_error`",
                "The root comes after the averaging. The extreme squares already make most of the "
                "total before that.",
            ),
            Wrong(
                "`max_error`",
                "It reports the most extreme residual of all, and ignores every other row.",
            ),
        ),
        hints=(
            "Imagine that the largest error becomes ten times as large. What happens to each "
            "score?",
            "Which of them depends on the order of the errors, and not on how large the largest "
            "ones are?",
        ),
        solution="A median is robust: it stays the same while the largest values grow. That also "
        "means that it hides them, so report it beside a score that does not.",
    ),
    Question(
        id="two-valuers-plot",
        lesson=2,
        objective=1,
        prompt="""
            Two valuers (people who estimate prices) each predicted the prices of eight houses. The
            bars are their residuals, in lakh (100,000 rupees). Estimate from the picture: who wins,
            with the lower score, on MAE and on RMSE?
        """,
        picture=Picture(
            _draw_valuers,
            "Two bar charts of eight residuals, in lakh. Valuer P's are all between 5 and 7 in "
            "size, and alternate above and below zero. Seven of Valuer Q's are 1 or 2 in size, "
            "and the other is −26.",
        ),
        answer=Choice(
            Right(
                "Q wins on MAE, and P wins on RMSE.",
                "Q's sizes add up to less than P's, but Q's one large square is more than the "
                "total of P's squares.",
            ),
            Wrong(
                "P wins on MAE, and Q wins on RMSE.",
                "Which of the two scores gives one large error the greater weight?",
            ),
            Wrong(
                "P wins on MAE, and on RMSE as well.",
                "Q has one long bar. But add up the lengths of all eight bars for each valuer "
                "before you decide.",
            ),
            Wrong(
                "Q wins on MAE, and on RMSE as well.",
                "Q is closer on seven of the eight houses. Now square Q's long bar, and compare "
                "it with the total of P's squares.",
            ),
        ),
        hints=(
            "Both have eight houses, so you can compare the totals without dividing.",
            "P has eight errors of about 6. Q has seven of about 1.5 and one of about 26. Add up "
            "the sizes, and then the squares.",
        ),
        solution="The sizes add up to 48 for P and 36 for Q. The squares add up to 292 for P and "
        "692 for Q. Which valuer is better depends on what one large error costs you.",
    ),
    Question(
        id="rmse-at-least-mae",
        lesson=2,
        objective=2,
        prompt="A classmate asks: “On the same rows, can RMSE ever be below MAE?”",
        answer=Choice(
            Right(
                "No. They are equal only when all errors have the same size.",
                "Any difference between the sizes makes RMSE higher than MAE.",
            ),
            Wrong(
                "No. They are equal only when every prediction is exactly right.",
                "They are equal then, at 0. But try the residuals 4, −4 and 4.",
            ),
            Wrong(
                "Yes, when every error is below 1, so that the squares are smaller.",
                "Squaring makes them smaller, but the root makes the result larger again. Try the "
                "residuals 0.1 and 0.7.",
            ),
            Wrong(
                "Yes, when most of the residuals are negative.",
                "Both scores lose the signs in their first step, so the signs cannot matter.",
            ),
        ),
        hints=(
            "Test each option on two or three residuals of your own.",
            "Compute both scores for the residuals 4 and −4, and then for 0.1 and 0.7.",
        ),
        solution="RMSE gives the larger errors more weight than MAE does, so it is never lower. "
        "When all the sizes are the same, both scores equal that size.",
    ),
    Question(
        id="remove-outliers",
        lesson=2,
        objective=3,
        prompt="""
            The RMSE of your model of house prices would fall by a third if you deleted the six
            sales with the largest errors. Your manager asks whether you may. What is the correct
            answer?
        """,
        answer=Choice(
            Wrong(
                "Yes, all six, if each of their errors is more than three times the RMSE.",
                "Such a limit tells you which rows to check. It does not show whether the record "
                "or the model is wrong.",
            ),
            Right(
                "Only those that were recorded wrongly, or are outside the scope.",
                "The reason must be a fact about the row, which does not depend on the prediction.",
            ),
            Wrong(
                "Yes, all six, if they are less than 1% of the rows that were scored.",
                "Houses like these are rare, but they will appear again. The score would no "
                "longer warn anyone about them.",
            ),
            Wrong(
                "None of them, because a row must stay after it has been scored.",
                "That is too strict. If a price was typed with an extra zero, its error measures "
                "the typing, not the model.",
            ),
        ),
        hints=(
            "Does deleting a row make any future prediction better?",
            "Think of a reason to remove a row that you could give without seeing its residual.",
        ),
        solution="Fix or remove a wrong record, and remove rows that are outside the declared "
        "scope. Say that you did. If you remove real, difficult rows, the score improves but the "
        "model does not.",
    ),
    Question(
        id="houses-r-squared",
        lesson=3,
        objective=1,
        prompt="""
            A model predicted the prices of five houses, in lakh (100,000 rupees). The mean of the
            actual prices is a whole number. Compute R² on paper.
        """,
        draw=_five_about_a_whole_mean,
        unit="lakh",
        answer=MetricValue("r2"),
        hints=(
            "You need two totals of squares: the model's, and that of always guessing the mean of "
            "the actual prices.",
            "SSres adds up (actual − predicted)². SStot adds up (actual − mean)². Their ratio is "
            "the share that the model leaves unexplained.",
        ),
        solution="Always guessing the mean has a squared error of SStot. R² is the share of it "
        "that the model removes.",
    ),
    Question(
        id="write-r-squared",
        lesson=3,
        objective=1,
        prompt="""
            Write `my_r_squared`, which takes two NumPy arrays and returns R². Use NumPy, and no
            metric function from a library. It will be tested on good models and on very bad ones.
        """,
        answer=Function(
            "my_r_squared",
            """
            ss_res = np.sum((actual - predicted) ** 2)
            ss_tot = np.sum((actual - np.mean(actual)) ** 2)
            return 1 - ss_res / ss_tot
            """,
            metric="r2",
        ),
        hints=(
            "R² = 1 − SSres / SStot. Write one line for each of the two totals.",
            "`np.sum((actual - predicted) ** 2)` is one total. For the other, put the mean of "
            "`actual` in the place of `predicted`.",
        ),
        solution="Both totals are the same sum, once with the model's predictions and once with "
        "the mean. A negative result is returned as it is.",
        points=2,
    ),
    Question(
        id="r2-zero",
        lesson=3,
        objective=2,
        prompt="A model of house prices scores R² = 0. What does that tell you?",
        answer=Choice(
            Right(
                "It does no better than always guessing the mean price.",
                "Its squared error is the same as that of the constant guess: SSres = SStot.",
            ),
            Wrong(
                "It has no error, since every prediction is exact.",
                "That is what 0 means for MAE or RMSE. For R², higher is better.",
            ),
            Wrong(
                "It is as bad as any model can possibly be.",
                "R² has no lower limit. What does the formula give when SSres is twice SStot?",
            ),
            Wrong(
                "Its positive and negative errors cancel on average.",
                "That describes a mean residual of 0. R² is built from squares, which never "
                "cancel.",
            ),
        ),
        hints=(
            "R² = 1 − SSres / SStot. What must be true of the two totals?",
            "SSres is the model's squared error. Whose squared error is SStot?",
        ),
        solution="At R² = 0, the model has the same squared error as always guessing the mean. "
        "Its predictions can still be different from the mean.",
    ),
    Question(
        id="three-towns-plot",
        lesson=3,
        objective=2,
        prompt="""
            Three towns each have a model of their house prices, in lakh (100,000 rupees). Estimate
            each model's R² from the picture.
        """,
        picture=Picture(
            _draw_towns,
            "Three charts of price against floor area, each with twelve houses, a rising orange "
            "line of predictions and a dotted horizontal line at the mean. Ashby: houses about 20 "
            "lakh above or below the predictions, and about 26 from the mean. Brent: houses in a "
            "narrow band about 32 lakh below the predictions, and about 17 from the mean. Colne: "
            "houses about 4 lakh above or below the predictions, and about 17 from the mean.",
        ),
        answer=Matching(
            Pair(
                "Ashby",
                "About 0.4",
                "Are the dots nearer the orange line than the dotted one, and by much?",
            ),
            Pair(
                "Brent",
                "Below 0",
                "The right slope is not enough for a good R². Which of the two lines is nearer "
                "the dots?",
            ),
            Pair(
                "Colne",
                "About 0.95",
                "Compare the lengths of its residuals with the distances to the dotted line.",
            ),
            spare=("Exactly 1", "Above 1"),
        ),
        hints=(
            "In each town, R² compares the orange line with the dotted one.",
            "Residuals far shorter than the distances to the mean give an R² near 1. Slightly "
            "shorter ones give a low R². What do longer ones give?",
        ),
        solution="Colne's line removes nearly all of the mean's squared error, and Ashby's less "
        "than half. Brent's has the right slope but is much too high, so the mean is better.",
    ),
    Question(
        id="houses-mape",
        lesson=3,
        objective=3,
        prompt="""
            Here are four houses with very different prices, in lakh (100,000 rupees). Compute the
            MAPE on paper. Give it as a fraction, such as 0.075, or in quotes with a per cent sign,
            such as "7.5%".
        """,
        draw=_four_with_round_percentages,
        unit="lakh",
        answer=MetricValue("mape"),
        hints=(
            "Turn each error into a share before you average anything.",
            "Divide the size of each error by that house's actual price, and average the four "
            "shares.",
        ),
        solution="MAPE is relative: the same error in lakh counts more on a cheap house than on "
        "an expensive one.",
    ),
    Question(
        id="lender-summary",
        lesson=3,
        objective=3,
        prompt="""
            A bank loses money when a predicted house price is wrong by more than about 3 lakh
            (300,000 rupees). Your model scores R² = 0.91, MAE = 7 lakh, RMSE = 10 lakh and MAPE =
            0.08. Which summary is correct?
        """,
        answer=Choice(
            Right(
                "It explains 91% of the variation, but its average error is over twice the limit.",
                "R² says that it is better than a constant guess. Only a score in lakh can be "
                "compared with a limit in lakh.",
            ),
            Wrong(
                "It is right for 91% of the houses, so the bank can lose money on only 9% of them.",
                "R² does not count houses. It is a share of squared error, and can be 0.91 when "
                "no prediction is right.",
            ),
            Wrong(
                "Its error is 0.08% of the price on average, which is far below the limit.",
                "MAPE is given as a fraction here. What is 0.08 as a percentage?",
            ),
            Wrong(
                "It explains 91% of the variation, and no error is larger than 10 lakh.",
                "RMSE is a kind of average, not a maximum. With an MAE of 7, some errors must be "
                "larger than the RMSE of 10.",
            ),
        ),
        hints=(
            "Put each of the four scores into a sentence of your own, with its unit.",
            "Which of them can be compared with a limit of 3 lakh? Is it above or below that "
            "limit?",
        ),
        solution="A high R² never says whether an error matters. Report it with MAE or RMSE, and "
        "compare those with the error that the user can accept.",
    ),
]
