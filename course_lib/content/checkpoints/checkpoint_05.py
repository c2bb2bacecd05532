from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib import datasets, plots
from course_lib.plots import style
from course_lib.questions.kinds import (
    Choice,
    Function,
    Gap,
    Matching,
    MetricValue,
    MultipleChoice,
    Number,
    Pair,
    Parts,
    Right,
    Slip,
    TrueFalse,
    Wrong,
)
from course_lib.questions.question import Picture, Question
from course_lib.questions.seeded import Draw

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _panels(rows: int, columns: int, size: tuple[float, float]) -> tuple["Figure", Any]:
    from matplotlib.figure import Figure

    figure = Figure(figsize=size)
    return figure, figure.subplots(rows, columns, squeeze=False).ravel()


def _four_plots() -> "Figure":
    figure, axes = _panels(2, 2, (6, 4.2))
    patterns = {"P": "stray points", "Q": "curve", "R": "cloud", "S": "curved funnel"}
    for ax, (letter, pattern) in zip(axes, patterns.items(), strict=True):
        actual, predicted = datasets.residual_pattern(pattern, seed=58)
        plots.residuals(actual, predicted, title=f"Plot {letter}", ax=ax)
    return figure


def _twin_scores() -> "Figure":
    """Two sets of residuals, scaled to one RMSE."""
    figure, axes = _panels(1, 2, (6, 2.7))
    rng = np.random.default_rng(5)
    predicted = rng.uniform(20, 80, 120)
    noise = rng.normal(size=120).clip(-2.3, 2.3)
    shapes = {"North": noise, "South": noise + (predicted - 50) ** 2 / 110}
    for ax, (name, shape) in zip(axes, shapes.items(), strict=True):
        residuals = 5 * (shape - shape.mean()) / shape.std()
        plots.residuals(predicted + residuals, predicted, title=f"{name}: RMSE 5 t", ax=ax)
        ax.set(ylim=(-14, 14), xlabel="Predicted (t)")
    return figure


def _repair_quotes() -> "Figure":
    figure, (ax,) = _panels(1, 1, (5.2, 3))
    rng = np.random.default_rng(3)
    predicted = rng.uniform(100, 2000, 200)
    residuals = predicted * rng.normal(size=200).clip(-2.3, 2.3)
    residuals *= 200 / np.sqrt(np.mean(residuals**2))
    plots.residuals(predicted + residuals, predicted, unit="£", title="RMSE £200", ax=ax)
    return figure


_GAPS = {"Birch": (0.4, -0.5, 1.3), "Cedar": (0.7, 0.4, 1.0), "Elm": (1.9, -0.6, 4.4)}
_GAPS["Fir"] = (3.1, 1.2, 5.0)


def _gap_intervals() -> "Figure":
    figure, (ax,) = _panels(1, 1, (5.2, 2.4))
    gap, low, high = np.transpose(list(_GAPS.values()))
    ax.errorbar(gap, list(_GAPS), xerr=[gap - low, high - gap], fmt="o", capsize=5)
    ax.axvline(0, color=style.INK, linewidth=1, linestyle="dotted")
    ax.set(xlabel="MAE minus Ash's MAE (minutes)", ylim=(3.6, -0.6))
    return figure


def _uneven_rows(draw: Draw) -> dict[str, list[int]]:
    """One dot is lowest and one is highest, and the highest is the further from zero."""
    actual = draw.shuffled(range(40, 96))[:5]
    below = draw.integer(4, 7)
    residuals = draw.shuffled([-below, -draw.integer(1, 3), 1, 3, below + draw.integer(1, 4)])
    return {"actual": actual, "predicted": np.subtract(actual, residuals).tolist()}


def _doublings(draw: Draw) -> dict[str, list[int]]:
    logs = draw.shuffled(range(4, 9))[:3]
    misses = draw.shuffled([draw.integer(2, 4), -draw.integer(5, 7), draw.integer(9, 15)])
    return {"actual": np.add(np.power(2, logs), misses).tolist(), "log2_predicted": logs}


def _fold_scores(draw: Draw) -> dict[str, list[int]]:
    errors = [draw.integer(2, 4), draw.integer(5, 6), draw.integer(7, 8), draw.integer(10, 12)]
    return {"score": [-(error**2) for error in draw.shuffled(errors)]}


def _moved_market(draw: Draw) -> dict[str, list[int]]:
    """Predictions that follow the rents closely, but all too low."""
    middle, near, far = draw.integer(20, 40), draw.integer(1, 2), draw.integer(3, 5)
    actual = draw.shuffled([middle - far, middle - near, middle + near, middle + far])
    shortfalls = draw.shuffled([far + extra for extra in (1, 2, 2, draw.integer(3, 4))])
    return {"actual": actual, "predicted": np.subtract(actual, shortfalls).tolist()}


def _large_flats(draw: Draw) -> dict[str, list[int]]:
    smaller = draw.integer(100, 130, 10)
    return {"area": [smaller, smaller + draw.choice([20, 60, 80])]}


def _three_models(draw: Draw) -> dict[str, list[int]]:
    """One wins on MAE by being mostly exact, one on RMSE by being even, and one on neither."""
    size = draw.integer(4, 7)
    residuals = [
        [0, 1, -1, 3 * size - draw.integer(0, 1)],
        [size, -size, size + 1, -size - draw.integer(1, 2)],
        [2, -2 * size, size + 2, -size - draw.integer(2, 3)],
    ]
    shuffled = draw.shuffled(map(draw.shuffled, residuals))
    return dict(zip(("line", "tree", "boosting"), shuffled, strict=True))


def _resampled_scores(draw: Draw) -> dict[str, list[int]]:
    """The hardest and the easiest resample hold neither the smallest gap nor the largest."""
    easiest, least = draw.integer(20, 30), draw.integer(1, 3)
    most = least + draw.integer(3, 5)
    steps = [
        (0, least + 1),
        (4, most),
        (7, least + 2),
        (10, least),
        (draw.integer(14, 18), most - 1),
    ]
    new, gaps = np.transpose(draw.shuffled(steps))
    return {"old": (easiest + new + gaps).tolist(), "new": (easiest + new).tolist()}


_LOWEST = "(actual - predicted).argmin()"
_HIGHEST = "(actual - predicted).argmax()"
_ALL_MAE = "np.abs([line, tree, boosting]).mean(axis=1)"
_ALL_MSE = "np.square([line, tree, boosting]).mean(axis=1)"

QUESTIONS = [
    Question(
        id="lowest-dot",
        lesson=7,
        objective=1,
        prompt="""
            A model predicts how long five bus journeys take. On its residual plot, one dot lies
            furthest *below* the zero line. Give its position, in minutes, on the horizontal axis
            ("across") and on the vertical axis ("up").
        """,
        draw=_uneven_rows,
        unit="minutes",
        answer=Parts(
            {
                "across": Number(
                    f"predicted[{_LOWEST}]",
                    Slip(f"actual[{_LOWEST}]", "{answer} is that journey's actual time."),
                    Slip(
                        f"predicted[{_HIGHEST}]",
                        "{answer} belongs to the highest dot. Check the order of your subtraction.",
                    ),
                    exact=True,
                ),
                "up": Number(
                    "(actual - predicted).min()",
                    Slip(
                        "(predicted - actual).min()",
                        "{answer} comes from predicted − actual, which changes every sign.",
                    ),
                    Slip("-(actual - predicted).min()", "{answer} has lost its sign."),
                    exact=True,
                ),
            }
        ),
        hints=(
            "Compute all five residuals, with their signs.",
            "The lowest dot is the journey whose prediction was furthest above the actual time.",
        ),
        solution="The horizontal axis has the prediction, and the vertical axis has the residual.",
    ),
    Question(
        id="scatter-across",
        lesson=7,
        objective=1,
        prompt="""
            A model has several features. Fill the gap, so that this residual plot shows a
            horizontal band if the model is good.

            `ax.scatter(____, y_test - y_pred)`
        """,
        answer=Gap(
            Right("y_pred", "A good model's prediction says nothing about its residual."),
            Wrong(
                "y_test",
                "The actual value contains the noise, so even a good model would show a slope.",
            ),
            Wrong("y_train", "Those are other rows, and there are more of them than residuals."),
            Wrong("X_test", "That is a whole table of features. Each dot needs one number."),
            offer=True,
        ),
        hints=(
            "It needs one value for each test row.",
            "Noise raises a row's residual. Which of the four does it not raise?",
        ),
        solution="Plot residuals against the prediction, never against the actual value.",
    ),
    Question(
        id="twin-orchards",
        lesson=7,
        objective=1,
        prompt="""
            Two models predict harvests, in tonnes, and have the same RMSE. Their residuals are
            simulated. What do the plots add?
        """,
        picture=Picture(
            _twin_scores,
            "Two residual plots, for predictions from 20 to 80. North's dots lie evenly about zero "
            "all the way along. South's lie above zero at both ends and below it in the middle.",
        ),
        answer=Choice(
            Right(
                "South predicts too little at both ends, so a curved model may help",
                "Its residuals follow its predictions, so part of its RMSE can be removed.",
            ),
            Wrong(
                "South predicts too much at both ends, so a log of the target may help",
                "Check the sign. What does a dot above zero say about the prediction?",
            ),
            Wrong(
                "North is easier to improve, as its dots have no shape",
                "Dots with no shape show nothing to fix. North would need new features.",
            ),
            Wrong(
                "South's errors grow with its predictions, so a log target may help",
                "South's band has about the same height everywhere. Only its middle moves.",
            ),
        ),
        hints=(
            "Follow the middle of each band from left to right.",
            "A residual is actual − predicted. Which is larger where the dots are above zero?",
        ),
        solution="One score can hide a shape. A shape is useful: it says what to change.",
    ),
    Question(
        id="four-residual-plots",
        lesson=7,
        objective=2,
        prompt="These residuals are simulated. Which is the best next step for each model? Use "
        "each step at most once.",
        picture=Picture(
            _four_plots,
            "Four residual plots. P: a thin horizontal band, and three far dots. Q: a band that "
            "crosses zero twice. R: a horizontal band of even height. S: a band that bends, and "
            "that starts narrow and ends wide.",
        ),
        answer=Matching(
            Pair("P", "Check a few of the rows", "Most of its dots are fine."),
            Pair("Q", "Add a squared feature", "Does its middle move? Does its height change?"),
            Pair("R", "Keep the model: no shape to fix", "Can you see any pattern in its band?"),
            Pair("S", "Try the log of the target", "Follow its middle, and compare its two ends."),
            spare=("Delete the rows with the largest errors",),
        ),
        hints=(
            "Name each pattern first: cloud, curve, funnel or outliers. One plot has two.",
            "Does the band's middle stay on zero? Does its height change? Is any dot far outside?",
        ),
        solution="P has outliers, Q is a curve and R is a cloud. S is a funnel that also bends, so "
        "the log may help. Check its score in the original unit.",
    ),
    Question(
        id="garage-quotes",
        lesson=7,
        objective=2,
        prompt="""
            A garage predicts repair bills, with these simulated residuals. It plans to tell every
            customer: "Our predictions are wrong by about £200." Is that figure useful?
        """,
        picture=Picture(
            _repair_quotes,
            "A residual plot, centred on zero throughout. Residuals stay within £130 for "
            "predictions under £300, and reach £500 or more both ways for predictions near £2,000.",
        ),
        answer=Choice(
            Right(
                "It is too high for cheap repairs, and too low for expensive ones",
                "One RMSE fits neither end of a funnel. A percentage would fit both.",
            ),
            Wrong(
                "It is too low for the cheap repairs, and too high for the expensive ones",
                "Read the height of the band at a prediction of £300, and again at £1,900.",
            ),
            Wrong(
                "It is right for every repair, as the dots are centred on zero",
                "Being centred means that there is no bias. The £200 is about the spread.",
            ),
            Wrong(
                "It is right for cheap repairs, but the predictions for expensive ones are too low",
                "On the right there are about as many dots below zero as above.",
            ),
        ),
        hints=(
            "Imagine horizontal lines at +200 and −200.",
            "On the left, do the dots come near those lines? On the right, do they stay inside?",
        ),
        solution="The errors grow with the prediction, so report them by size, or as a percentage.",
    ),
    Question(
        id="colony-counts",
        lesson=7,
        objective=3,
        prompt="""
            A model of bacterial colonies was fitted to log₂ of the count, so a prediction of 3
            means 2³ = 8 colonies. Here are three actual counts, and its predictions, which are
            still logs. What is its MAE, in colonies?
        """,
        draw=_doublings,
        answer=Number(
            "abs(actual - 2.0**log2_predicted).mean()",
            Slip(
                "abs(actual - log2_predicted).mean()",
                "{answer} subtracts logs from counts. Transform the predictions back first.",
                "logs-not-undone",
            ),
            Slip(
                "abs(np.log2(actual) - log2_predicted).mean()",
                "{answer} is the MAE in logs, and the question asks for colonies.",
                "logs-not-undone",
            ),
            Slip(
                "2 ** abs(np.log2(actual) - log2_predicted).mean()",
                "{answer} transforms the score back, which gives a factor. Transform each "
                "prediction, and then score.",
            ),
            Slip(
                "abs(actual - np.exp(log2_predicted)).mean()",
                "{answer} undoes a natural log. This one is to base 2.",
            ),
            Slip(
                "abs((actual - 2.0**log2_predicted).mean())",
                "{answer} lets errors in opposite directions cancel.",
                "signed-errors",
            ),
            Slip(
                "abs(actual - 2.0**log2_predicted).sum()",
                "{answer} is the total of the errors. An MAE is a mean.",
                "sum-not-mean",
            ),
            unit="colonies",
        ),
        hints=(
            "Which count does each prediction mean?",
            "Raise 2 to each prediction, and average the sizes of the three errors.",
        ),
        solution="Transform the predictions back, and then score.",
    ),
    Question(
        id="score-a-log-model",
        lesson=7,
        objective=3,
        prompt="""
            A model was fitted to `np.log(price)`. Write a function that takes two NumPy arrays, the
            actual prices in dollars and that model's log predictions. It must return the RMSE in
            dollars. Do not use a metric from a library.
        """,
        answer=Function(
            "rmse_in_dollars",
            "return np.sqrt(np.mean((prices - np.exp(log_predictions)) ** 2))",
            probes=[
                {"prices": [5], "log_predictions": [0]},
                {"prices": [4, 10], "log_predictions": [0, 3]},
                {"prices": [120, 450, 90, 800], "log_predictions": [5, 6, 4.4, 6.9]},
            ],
        ),
        hints=(
            "The two arrays are in different units. Which one must change?",
            "Apply `np.exp` to the predictions. Then subtract, square, average and take the root.",
        ),
        solution="`np.exp` goes on each prediction. On the finished score it would give a factor.",
    ),
    Question(
        id="better-mae-worse-r2",
        lesson=7,
        objective=3,
        prompt="""
            You change a model of boat prices to a log target, and score it in euros on the same
            test rows. Its MAE improves by 10%, while its R² falls from 0.8 to −3. What do you
            look at first?
        """,
        answer=Choice(
            Right(
                "The largest predictions, for a few that are far too high",
                "A better MAE with much more squared error means a few huge errors.",
            ),
            Wrong(
                "The code, for predictions that were never transformed back",
                "Then every prediction would be a few euros, and the MAE would be very bad too.",
            ),
            Wrong(
                "Its R² on the log prices, which is the fairer one to compare",
                "That is a score on another target. It would hide the problem from you.",
            ),
            Wrong(
                "The mean residual, for a shift that affects all boats alike",
                "A shift that large on every boat would have raised the MAE as well.",
            ),
        ),
        hints=(
            "R² uses squared errors. What raises those a lot, and the MAE only a little?",
            "In a log model each extra metre multiplies the price. Think of the longest boat.",
        ),
        solution="Find the few huge errors, and see whether those boats are outside the scope.",
    ),
    Question(
        id="four-folds",
        lesson=8,
        objective=1,
        prompt="""
            `cross_val_score` with `scoring="neg_mean_squared_error"` returns these four scores, for
            a target in minutes. Turn each into an RMSE. What is the mean of those four RMSEs?
        """,
        draw=_fold_scores,
        answer=Number(
            "np.sqrt(-score).mean()",
            Slip(
                "-np.sqrt(-score).mean()",
                "{answer} still has the scorer's sign. No RMSE is negative.",
                "negated-scorer",
            ),
            Slip(
                "score.mean()",
                "{answer} is the mean of the scores: still negative, and in minutes².",
                "negated-scorer",
            ),
            Slip("-score.mean()", "{answer} is the mean MSE, in minutes².", "forgot-root"),
            Slip(
                "np.sqrt(-score.mean())",
                "{answer} is the root of the mean MSE. That is a valid score too, but this "
                "question asks for each fold's own RMSE first.",
            ),
            unit="minutes",
        ),
        hints=(
            "Each score is minus an MSE.",
            "For each fold, change the sign and take the root. Then average.",
        ),
        solution="A scorer gives an error a minus sign, so that higher is better. Remove it first.",
    ),
    Question(
        id="rents-moved-on",
        lesson=8,
        objective=1,
        prompt="""
            A model learned from old rents, and all rents have risen since then. It still knows
            which flats cost more. What is its R² on these four new flats?
        """,
        draw=_moved_market,
        unit="£ a day",
        answer=MetricValue("r2"),
        hints=(
            "SSres adds up the squared residuals. SStot does the same for always guessing the mean "
            "of these four actual rents.",
            "R² = 1 − SSres / SStot. The result can be below 0.",
        ),
        solution="Data shift leaves every prediction too low, by more than any rent differs from "
        "their mean. So guessing that mean is better.",
    ),
    Question(
        id="negative-test-r2",
        lesson=8,
        objective=1,
        prompt="A model has an R² of 0.9 on its training rows and −0.4 on its test rows. What does "
        "the negative score tell you?",
        answer=Choice(
            Right(
                "Guessing the test mean would score better: look for overfitting, data shift or "
                "badly prepared rows",
                "R² has no lower bound, and those are the three usual ways to go below 0.",
            ),
            Wrong(
                "The score was computed wrongly: R² is a square, so a right calculation can never "
                "give a value below zero",
                "Despite its name, R² is 1 minus a ratio, and that ratio can exceed 1.",
            ),
            Wrong(
                "The scorer added a minus sign so that higher is better: report a test R² of 0.4",
                "Only the scorers whose names begin with `neg_` do that.",
            ),
            Wrong(
                "Its predictions fall as the actual values rise: reverse their direction, and it "
                "will explain 40% of the variation",
                "That reads R² as a correlation. Predictions can rise with the actual values "
                "and still score below 0.",
            ),
        ),
        hints=("Which predictions score exactly 0?", "When is SSres larger than SStot?"),
        solution="Below 0, the model's squared error is larger than that of a constant guess.",
    ),
    Question(
        id="two-large-flats",
        lesson=8,
        objective=1,
        prompt="""
            A model predicts the price of a flat from its floor area. In training, the areas had a
            mean of 60 m² and a standard deviation of 20 m². So the scaler computes z = (area − 60)
            / 20, and the model predicts 200 + 50 × z, in £k.

            These two flats arrive as one batch. What does the model predict for the *smaller* one
            if the training scaler is kept? And if a new scaler is fitted to the batch? Answer in
            £k. (The standard deviation of two values is half the distance between them.)
        """,
        draw=_large_flats,
        unit="m²",
        answer=Parts(
            {
                "kept": Number(
                    "200 + 50 * (area.min() - 60) / 20",
                    Slip("200 + 50 * (area.max() - 60) / 20", "{answer} is for the larger flat."),
                    Slip("(area.min() - 60) / 20", "{answer} is z. Now give it to the model."),
                    unit="£k",
                ),
                "refitted": Number(
                    "200 + 50 * (area.min() - area.mean()) / area.std()",
                    Slip("250", "{answer} is for a flat above the batch's mean."),
                    Slip("200", "{answer} is for a flat exactly at the batch's mean."),
                    Slip(
                        "200 + 50 * (area.min() - area.mean()) / 20",
                        "{answer} still divides by 20. A new scaler learns both numbers again.",
                    ),
                    unit="£k",
                ),
            }
        ),
        hints=(
            "The model never changes. Only z does.",
            "For the new scaler, replace 60 and 20 with the batch's mean and standard deviation.",
        ),
        solution="The new scaler makes a large flat look small, because the other flat in "
        "the batch is larger.",
    ),
    Question(
        id="two-leaderboards",
        lesson=8,
        objective=2,
        prompt="""
            Here are three models' residuals on the same four validation rows. What is the winning
            score if the primary metric is MAE? And if it is RMSE? Give scores, not names.
        """,
        draw=_three_models,
        unit="kWh",
        answer=Parts(
            {
                "mae": Number(
                    f"{_ALL_MAE}.min()",
                    Slip(f"{_ALL_MAE}.max()", "{answer} is the highest MAE, which comes last."),
                    Slip(
                        f"{_ALL_MAE}[{_ALL_MSE}.argmin()]",
                        "{answer} is the MAE of the model that wins on RMSE. Try the others.",
                    ),
                    Slip(f"4 * {_ALL_MAE}.min()", "{answer} is a total.", "sum-not-mean"),
                    unit="kWh",
                ),
                "rmse": Number(
                    f"np.sqrt({_ALL_MSE}.min())",
                    Slip(
                        f"np.sqrt({_ALL_MSE}[{_ALL_MAE}.argmin()])",
                        "{answer} is the RMSE of the model that wins on MAE. Try the others.",
                    ),
                    Slip(f"{_ALL_MSE}.min()", "{answer} is the winner's MSE.", "forgot-root"),
                    unit="kWh",
                ),
            }
        ),
        hints=(
            "Score all three models under each metric. For an error, the lowest wins.",
            "The two winners can be different models.",
        ),
        solution="One large error costs little under MAE, but a lot under RMSE.",
    ),
    Question(
        id="automl-metric",
        lesson=8,
        objective=2,
        prompt="""
            You set up a regression run in Databricks AutoML. Which of these can *not* be its
            `primary_metric`?
        """,
        answer=Choice(
            Right("`mape`", "It takes `r2`, `mae`, `rmse` and `mse`. You must compute MAPE."),
            Wrong("`r2`", "That one is accepted: it is the default."),
            Wrong("`mae`", "That one is accepted, and ranks by the average error."),
            Wrong("`rmse`", "That one is accepted, and ranks as the default does."),
            Wrong("`mse`", "That one is accepted, although its unit is squared."),
        ),
        hints=(
            "It offers three metrics that always agree on the order, and one that may not.",
            "Which of the five would fail on a target that holds a zero?",
        ),
        solution="To rank by MAPE or MSLE, compute it from each model's held-out predictions.",
    ),
    Question(
        id="five-resamples",
        lesson=8,
        objective=3,
        prompt="""
            Here are two models' RMSEs on five resamples of one validation set. In each column,
            both were scored on the same rows. The gap is old minus new. What are the smallest and
            the largest gap that a paired bootstrap finds here?
        """,
        draw=_resampled_scores,
        unit="minutes",
        answer=Parts(
            {
                "smallest": Number(
                    "(old - new).min()",
                    Slip("old.min() - new.max()", "{answer} compares two different resamples."),
                    Slip("old.min() - new.min()", "{answer} is the gap on the easiest resample."),
                    Slip("(new - old).min()", "{answer} comes from new minus old."),
                    exact=True,
                ),
                "largest": Number(
                    "(old - new).max()",
                    Slip("old.max() - new.min()", "{answer} compares two different resamples."),
                    Slip("old.max() - new.max()", "{answer} is the gap on the hardest resample."),
                    Slip("(new - old).max()", "{answer} comes from new minus old."),
                    exact=True,
                ),
            }
        ),
        hints=("What does “paired” keep together?", "Subtract within each column, then compare."),
        solution="The two models' scores overlap widely, yet the new one wins every resample.",
    ),
    Question(
        id="behind-the-leader",
        lesson=8,
        objective=3,
        prompt="""
            A model called Ash has the lowest MAE on a leaderboard. The plot shows each other
            model's gap to Ash, with its 95% confidence interval. For which models could the gap be
            due to chance?
        """,
        picture=Picture(
            _gap_intervals,
            "Gaps with their intervals. "
            + " ".join(f"{name}: {g}, from {a} to {b}." for name, (g, a, b) in _GAPS.items()),
        ),
        answer=MultipleChoice(
            Right("Birch", "Birch's interval includes 0."),
            Right("Elm", "Elm is far behind, but its interval includes 0."),
            Wrong("Cedar", "Its gap is small, but look at where its interval starts."),
            Wrong("Fir", "Its interval is wide, but look at where it starts."),
        ),
        hints=(
            "Which gap would mean that two models are equally good?",
            "The size of the gap does not decide it. See which intervals cross the dotted line.",
        ),
        solution="A small gap can be real, as Cedar's is, and a larger one can be chance.",
    ),
    Question(
        id="bootstrap-snippet",
        lesson=8,
        objective=3,
        prompt="""
            `errors_a` and `errors_b` hold two models' absolute errors on the same `n` rows. `rng`
            is a NumPy random generator.

            ```python
            gaps = []
            for i in range(2000):
                mae_a = errors_a[rng.integers(n, size=n)].mean()
                mae_b = errors_b[rng.integers(n, size=n)].mean()
                gaps.append(mae_a - mae_b)
            ```

            **Claim:** this is a paired bootstrap of the gap in MAE.
        """,
        answer=TrueFalse(
            False,
            Right(
                "Each model is scored on a different draw, so the scores are not linked",
                "Draw the rows once in each round, and use them for both.",
            ),
            Wrong(
                "Both arrays come from the same rows, which is all that pairing needs",
                "They are paired at the start. Count the calls to `rng.integers` in one round.",
            ),
            Wrong(
                "A row can be drawn twice, which a bootstrap must not allow",
                "It must: without repeats, every resample would be the original rows.",
            ),
            Wrong(
                "One generator makes both draws, so both models get the same rows",
                "A generator gives new numbers each time that it is called.",
            ),
            if_wrong="Follow one round. Which rows does each model get?",
        ),
        hints=(
            "In a paired bootstrap, what do the two models share in each round?",
            "How many times are rows drawn in one round here?",
        ),
        solution="Unpaired draws usually make the interval too wide, and can hide a real gap.",
    ),
]
