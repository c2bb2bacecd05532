from typing import TYPE_CHECKING

import numpy as np

from course_lib import plots
from course_lib.questions.kinds import (
    Choice,
    Function,
    Matching,
    MetricValue,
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
    from matplotlib.axes import Axes


def _clear_of_a_half(share: float) -> bool:
    """At a half, forgetting the "1 −" would change nothing."""
    return abs(share - 0.5) > 0.0301


def _fit_summary(draw: Draw) -> dict[str, float]:
    """Few rows to spare, so that miscounting by one moves the second digit."""
    while True:
        p, spare, r2 = draw.integer(4, 7), draw.choice([5, 8, 10]), draw.integer(62, 80) / 100
        if _clear_of_a_half((1 - r2) * (p + spare) / spare):
            return {"n": p + spare + 1, "p": p, "r2": r2}


def _two_spreads(draw: Draw) -> dict[str, int]:
    rmse = draw.integer(6, 9)
    return {
        "rmse": rmse,
        "sd_national": draw.integer(20, 30, 2),
        "sd_local": rmse + draw.choice([-2, -1, 1, 2]),
    }


def _biased_rows(draw: Draw) -> dict[str, list[int]]:
    """Four rows whose mean and bias are whole numbers."""
    mean, bias = draw.integer(30, 60), draw.choice([-4, -3, 3, 4])
    gaps = draw.choice([(-10, -3, 4, 9), (-9, -5, 3, 11), (-11, -2, 5, 8), (-8, -6, 2, 12)])
    scatter = draw.choice([(-3, 1, -1, 3), (-2, -2, 1, 3), (0, -3, -1, 4), (1, -4, 0, 3)])
    rows = draw.shuffled(zip(gaps, scatter, strict=True))
    return {
        "actual": [mean + gap for gap, _ in rows],
        "predicted": [mean + gap - bias - extra for gap, extra in rows],
    }


def _narrow_predictions(draw: Draw) -> dict[str, list[int]]:
    """Predictions with far less spread than the actual values, so that a swap shows."""
    mean = draw.integer(20, 50)
    while True:
        gaps = [draw.integer(-9, 9) for _ in range(3)]
        gaps.append(-sum(gaps))
        guesses = [gap // 2 + draw.integer(-1, 1) for gap in gaps]
        residual = sum((gap - guess) ** 2 for gap, guess in zip(gaps, guesses, strict=True))
        total = sum(gap**2 for gap in gaps)
        biased = sum(guesses) <= -5
        if len(set(gaps)) == 4 and biased and 80 <= total <= 200 and 0.3 < residual / total < 0.45:
            return {
                "actual": [mean + gap for gap in gaps],
                "predicted": [mean + guess for guess in guesses],
            }


def _two_outputs(draw: Draw) -> dict[str, float]:
    return {
        "r2_gas": draw.integer(70, 95, 5) / 100,
        "r2_power": draw.integer(10, 40, 5) / 100,
        "sd_gas": draw.integer(6, 9),
        "sd_power": draw.integer(2, 3),
    }


def _new_axes() -> "Axes":
    from matplotlib.figure import Figure

    return Figure(figsize=(6, 3)).add_subplot()


def _three_curves() -> "Axes":
    """What least squares gives on average for 60 rows, when only the first 5 features matter."""
    rows, features = 60, np.arange(1, 41)
    noise = 0.3 + 0.5 * (np.maximum(5 - features, 0) / 4) ** 1.5
    spare = rows - features - 1
    curves = {
        "A": (1 - noise, "dotted"),
        "B": (1 - noise * (1 + 1 / rows) * (rows - 2) / (spare - 1), "solid"),
        "C": (1 - noise * spare / (rows - 1), "dashed"),
    }
    ax = _new_axes()
    for name, (scores, dash) in curves.items():
        ax.plot(features, scores, linestyle=dash)
        ax.text(41, scores[-1], name, va="center", fontweight="bold", fontsize=12)
    ax.set(xlabel="Features in the model", ylabel="Score", xlim=(0, 43), ylim=(-0.1, 1))
    return ax


def _narrow_forecast() -> "Axes":
    actual = np.array([4, 7, 10, 12, 15, 19, 21, 24, 26, 30, 33, 39])
    return plots.actual_vs_predicted(
        actual, 20 + (actual - 20) / 2, unit="mm", title="Monthly rainfall", ax=_new_axes()
    )


QUESTIONS = [
    Question(
        id="r2-range",
        lesson=6,
        objective=2,
        prompt="What does `r2_score` measure, and which values can it take?",
        answer=Choice(
            Right(
                "The share of the variation that the model explains; at most 1, with no "
                "lower bound",
                "A model can be any amount worse than predicting the mean.",
            ),
            Wrong(
                "The share of the variation that the model explains; never below 0, never above 1",
                "The description is right, but the range is not. What if SSres is above SStot?",
                "clipped-at-zero",
            ),
            Wrong(
                "How closely actual and predicted follow a straight line; from −1 to 1",
                "That is the correlation, which does not change if you add a constant to the "
                "predictions, or double them.",
                "squared-correlation",
            ),
            Wrong(
                "The share of the variation that the model does not explain; never below 0, "
                "no upper bound",
                "That is SSres / SStot, the unexplained share, where lower is better.",
                "forgot-one-minus",
            ),
        ),
        hints=(
            "Write down the formula, with SSres and SStot.",
            "How small can SSres be? How large?",
        ),
        solution="R² = 1 − SSres / SStot. SSres cannot go below 0, and it has no upper limit.",
    ),
    Question(
        id="own-adjustment",
        lesson=6,
        objective=1,
        prompt="""
            A least-squares model of the harvest per field has an intercept and `p` features. It was
            fitted to `n` fields, and its R² on them is `r2`. Compute its adjusted R² by hand.
        """,
        draw=_fit_summary,
        answer=Number(
            "1 - (1 - r2) * (n - 1) / (n - p - 1)",
            Slip(
                "1 - (1 - r2) * (n - 1) / (n - p - 2)",
                "{answer} counts the intercept among the features. The formula's last “− 1” "
                "already counts it.",
                "intercept-counted",
            ),
            Slip(
                "1 - (1 - r2) * (n - 1) / (n - p)",
                "{answer} divides by n − p, and so does not count the intercept. Subtract 1 more.",
            ),
            Slip(
                "1 - (1 - r2) * n / (n - p - 1)",
                "{answer} has n on top of the fraction. The top is n − 1.",
            ),
            Slip(
                "1 - (1 - r2) * (n - p - 1) / (n - 1)",
                "{answer} is higher than the plain R², so the penalty has become a reward. Swap "
                "the top and the bottom of your fraction.",
            ),
            Slip(
                "(1 - r2) * (n - 1) / (n - p - 1)",
                "{answer} is the unexplained share after the penalty. One step is left.",
                "forgot-one-minus",
            ),
            Slip(
                "r2 * (n - 1) / (n - p - 1)",
                "{answer} multiplies R² itself. The penalty applies to the unexplained share.",
            ),
            Slip("r2", "{answer} is the plain R², with no penalty yet.", "not-adjusted"),
        ),
        hints=(
            "The penalty applies to the unexplained share, and makes it larger.",
            "Multiply 1 − R² by (n − 1) / (n − p − 1). Subtract the result from 1.",
        ),
        solution="With so few fields for each feature, much of the plain R² comes from chance.",
    ),
    Question(
        id="write-adjusted",
        lesson=6,
        objective=1,
        prompt="""
            Write adjusted R² in NumPy, starting from the arrays `actual` and `predicted`.
            `n_features` does not count the intercept. Do not call a library's R².
        """,
        answer=Function(
            "my_adjusted_r2",
            """
            n = len(actual)
            unexplained = np.sum((actual - predicted) ** 2) / np.sum((actual - actual.mean()) ** 2)
            return 1 - unexplained * (n - 1) / (n - n_features - 1)
            """,
            metric="adjusted_r2",
            options=({"n_features": 2}, {"n_features": 1}),
        ),
        hints=(
            "First find SSres and SStot. The number of rows is `len(actual)`.",
            "SSres / SStot is the unexplained share. Multiply it by (n − 1) / (n − p − 1), where "
            "p is the number of features.",
        ),
        solution="scikit-learn has no adjusted R², so these three lines are useful to know.",
    ),
    Question(
        id="three-curves",
        lesson=6,
        objective=1,
        prompt="""
            A least-squares model is fitted to 60 simulated rows. Features are added one by one:
            first five real ones, then only noise. The chart shows the average value of three
            scores. Which is which?
        """,
        picture=Picture(
            _three_curves,
            "Three curves rise together to about 0.7 at five features. From there to forty "
            "features, curve A stays level, curve B falls to about 0, and curve C rises to 0.9.",
        ),
        answer=Matching(
            Pair("Curve A", "Adjusted R²", "On this curve, noise neither helps nor harms."),
            Pair("Curve B", "Test R²", "This curve shows the harm that the noise does."),
            Pair("Curve C", "Training R²", "This curve is rewarded for every column."),
        ),
        hints=(
            "Look only to the right of five features, where every new column is noise.",
            "One score can never fall. One removes the gain from chance. One uses new rows.",
        ),
        solution="Adjusted R² removes the gain from chance, and no more. Only new rows can show "
        "the harm.",
    ),
    Question(
        id="four-candidates",
        lesson=6,
        objective=1,
        prompt="""
            Four least-squares models of hospital stays were fitted to the same 101 patients, and
            scored on the same 2,000 others. Which would you use for next month's patients?

            | Features | Training R² | Adjusted R² | Test R² |
            |--:|--:|--:|--:|
            | 2 | 0.41 | 0.40 | 0.40 |
            | 10 | 0.64 | 0.60 | 0.55 |
            | 40 | 0.82 | 0.70 | 0.38 |
            | 80 | 0.93 | 0.65 | −0.90 |
        """,
        answer=Choice(
            Right(
                "The one with 10 features, which scores best on the test patients",
                "Next month's patients are new to the model, as the test patients were.",
            ),
            Wrong(
                "The one with 2 features, whose three scores agree most closely",
                "Agreement shows that it has not overfitted. It does not show that it predicts "
                "best.",
            ),
            Wrong(
                "The one with 40 features, which has the best adjusted score",
                "Adjusted R² still comes from the training rows, and chance or the choice of "
                "features can raise it. You have more direct evidence.",
            ),
            Wrong(
                "The one with 80 features, which explains most of the variation",
                "It explains the patients that it was fitted to. With 80 features for 101 "
                "rows, even noise would score about 0.8.",
            ),
        ),
        hints=(
            "Will the model have seen next month's patients?",
            "Two of the three scores come from the rows that the models were fitted to.",
        ),
        solution="Adjusted R² is a substitute for a test on new rows. If you have the test, "
        "use it.",
    ),
    Question(
        id="own-two-spreads",
        lesson=6,
        objective=2,
        prompt="""
            A model predicts travel times to work. It has the same `rmse`, in minutes, on a national
            sample and on the staff of one local company. The standard deviations of their actual
            times are `sd_national` and `sd_local`. Compute R² for each by hand.
        """,
        draw=_two_spreads,
        answer=Parts(
            {
                place: Number(
                    f"1 - (rmse / sd_{place}) ** 2",
                    Slip(
                        f"1 - rmse / sd_{place}",
                        "{answer} does not square the ratio. R² compares squared errors.",
                    ),
                    Slip(
                        f"(rmse / sd_{place}) ** 2",
                        "{answer} is the unexplained share. Subtract it from 1.",
                        "forgot-one-minus",
                    ),
                    Slip(
                        f"1 - rmse / sd_{place} ** 2",
                        "{answer} squares the standard deviation but not the RMSE.",
                    ),
                    Slip(f"1 - (rmse / sd_{other}) ** 2", "{answer} belongs to the other group."),
                    Slip(
                        f"max(0, 1 - (rmse / sd_{place}) ** 2)",
                        "R² does not stop at 0. Give the negative number.",
                        "clipped-at-zero",
                    ),
                )
                for place, other in (("national", "local"), ("local", "national"))
            }
        ),
        hints=(
            "A standard deviation is the RMSE of always predicting the mean.",
            "SSres / SStot equals the model's MSE over the MSE of predicting the mean.",
        ),
        solution="The errors have the same size in both groups. Only the baseline has changed.",
    ),
    Question(
        id="two-clinics",
        lesson=6,
        objective=2,
        prompt="""
            Two clinics each built a model of birth weight, and scored it on their own test set.
            One sees every kind of birth, and reports R² = 0.80. The other sees only healthy births
            after a full nine months, and reports R² = 0.35.

            **Claim:** these scores show that the first clinic's model is the more accurate.
        """,
        answer=TrueFalse(
            False,
            Right(
                "Each score depends on the spread of that clinic's own births",
                "The second clinic's weights vary less, so its errors may be smaller in grams.",
            ),
            Wrong(
                "R² has no unit, so it can be compared from one data set to another",
                "The unit cancels because R² divides by something. Is that the same at both "
                "clinics?",
            ),
            Wrong(
                "Both scores come from test sets, so the comparison is fair",
                "A test set shows overfitting. But these two test sets are different rows.",
            ),
            Wrong(
                "The scores must first be adjusted for the number of features in each model",
                "That penalty is for training scores. It would not make these two comparable.",
            ),
            if_wrong="Suppose both models had an RMSE of 300 g. Would they get the same R²?",
        ),
        hints=(
            "R² contains a fraction. Which part of it does the model control?",
            "At which clinic is predicting the mean already a good method?",
        ),
        solution="To compare the two models, score both on the same births.",
    ),
    Question(
        id="own-biased-rows",
        lesson=6,
        objective=2,
        prompt="""
            A model predicts the harvest of four apple trees, and it has a bias. Compute
            its R² and its explained variance by hand.
        """,
        draw=_biased_rows,
        unit="kg",
        answer=Parts(
            {
                "r2": MetricValue("r2"),
                "explained_variance": Number(
                    "1 - np.var(actual - predicted) / np.var(actual)",
                    Slip(
                        "1 - np.mean((actual - predicted) ** 2) / np.var(actual)",
                        "{answer} is R², which includes the bias. Subtract it from each residual.",
                    ),
                    Slip(
                        "np.var(actual - predicted) / np.var(actual)",
                        "{answer} is the unexplained share. Subtract it from 1.",
                        "forgot-one-minus",
                    ),
                    Slip(
                        "1 - np.var(actual - predicted, ddof=1) / np.var(actual)",
                        "{answer} divides one sum of squares by n − 1, and the other by n.",
                    ),
                    Slip(
                        "1 - np.var(actual - predicted) / np.var(predicted)",
                        "{answer} divides by the spread of the predictions.",
                        "swapped-arguments",
                    ),
                ),
            }
        ),
        hints=(
            "Both scores divide by the same SStot. Find that, and the four residuals.",
            "R² squares the residuals as they are. For explained variance, first subtract "
            "their mean from each one.",
        ),
        solution="""
            For explained variance, subtract the mean residual from each residual. Add up the
            squares, and use that in place of SSres. The bias causes the gap between the two scores.
        """,
    ),
    Question(
        id="rainfall-line",
        lesson=6,
        objective=2,
        prompt="""
            The chart shows a rainfall forecast for twelve months. Its residuals average exactly
            zero. Which of R², explained variance and squared correlation equal 1?
        """,
        picture=Picture(
            _narrow_forecast,
            "Actual against predicted rainfall. Twelve dots lie exactly on one straight line, "
            "twice as steep as the line of perfect prediction, which they cross in the middle.",
        ),
        answer=Choice(
            Right(
                "Squared correlation alone",
                "The dots follow a straight line exactly, and for correlation any line is enough.",
            ),
            Wrong(
                "Squared correlation and explained variance",
                "Explained variance is 1 when every residual is the same. Compare the residuals at "
                "the two ends.",
                "centred-residuals",
            ),
            Wrong(
                "Explained variance alone",
                "Residuals that average zero make explained variance equal to R², not to 1.",
            ),
            Wrong(
                "All three of them",
                "R² is 1 only when every dot is on the line of perfect prediction.",
                "squared-correlation",
            ),
            Wrong(
                "None of the three",
                "The forecast is not perfect, but not every one of these scores can see that.",
            ),
        ),
        hints=(
            "Is every forecast wrong by the same amount, or do the errors change along the line?",
            "One score ignores a constant error, and one accepts any straight line.",
        ),
        solution="The forecast goes only half as far from the mean as it should. R² and explained "
        "variance are both 0.75.",
    ),
    Question(
        id="own-review",
        lesson=6,
        objective=3,
        prompt="""
            You are reviewing a script that forecasts ticket sales for four concerts. It ends with
            `print(r2_score(predicted, actual))`. Compute by hand the R² that should be reported.
        """,
        draw=_narrow_predictions,
        unit="thousands",
        answer=MetricValue("r2"),
        hints=(
            "Do not assume that the script is right. Which argument does `r2_score` expect first?",
            "SSres is the same in both orders. SStot must come from what really happened.",
        ),
        solution="The script has its arguments swapped, and divides by the spread of the "
        "predictions. That spread is small, so its score is much too low.",
    ),
    Question(
        id="r2-parameters",
        lesson=6,
        objective=3,
        prompt="""
            A model predicts 3 kinds of air pollution on each of 200 days, and you want recent days
            to count for more. Which shapes does `r2_score(y_true, y_pred, sample_weight=w)` need?
        """,
        answer=Choice(
            Right(
                "`y_true` and `y_pred` are `(200, 3)`, and `w` is `(200,)`",
                "One row per sample, one column per output, and one weight per row.",
            ),
            Wrong(
                "`y_true` and `y_pred` are `(200, 3)`, and `w` is `(3,)`",
                "Three weights would weight the outputs. That is the job of `multioutput`.",
            ),
            Wrong(
                "`y_true` and `y_pred` are `(3, 200)`, and `w` is `(200,)`",
                "That would be read as 3 samples of 200 outputs each.",
            ),
            Wrong(
                "`y_true` and `y_pred` are `(3, 200)`, and `w` is `(3,)`",
                "That would run, but it treats the 3 outputs as the samples, and weights those.",
            ),
        ),
        hints=(
            "Which are the samples here, and which are the outputs?",
            "scikit-learn always puts samples in rows. What does `sample_weight` apply to?",
        ),
        solution="Inputs have shape `(n,)` or `(n, outputs)`, and `sample_weight` has shape `(n,)` "
        "in both cases.",
    ),
    Question(
        id="r2-constant-target",
        lesson=6,
        objective=3,
        prompt="""
            Every one of the 30 actual values in a test set is 12. What does `r2_score` return, with
            its default settings?
        """,
        answer=Choice(
            Right(
                "1.0 if every prediction is exactly 12, and 0.0 otherwise",
                "`force_finite` is on by default, and puts these in place of NaN and −∞.",
            ),
            Wrong(
                "NaN if every prediction is exactly 12, and −∞ otherwise",
                "That is what the formula itself gives. The default settings change it.",
            ),
            Wrong(
                "0.0 for any predictions, because there is no variation to explain",
                "Perfect predictions are treated differently from the rest.",
            ),
            Wrong(
                "NaN and a warning, even if every prediction is 12",
                "That is what a single row gives. Here there are 30.",
            ),
        ),
        hints=(
            "SStot is 0. What does the formula give when SSres is 0, and when it is not?",
            "Is `force_finite` on or off by default? What does it do?",
        ),
        solution="The 1 and the 0 are substitutes, not measurements. With no spread, use MAE "
        "or RMSE.",
    ),
    Question(
        id="r2-force-finite",
        lesson=6,
        objective=3,
        prompt="When is `force_finite=False` the right setting for `r2_score`?",
        answer=Choice(
            Right(
                "When later analysis must see NaN and −∞, to find constant targets",
                "With the default, those cases look like real scores of 1 and 0.",
            ),
            Wrong(
                "When a poor model should get its negative score, and not a score of 0",
                "Both settings return negative scores.",
                "clipped-at-zero",
            ),
            Wrong(
                "When some actual values are NaN, and those rows should be left out",
                "The setting is about the score that comes out. NaN in the input is an error "
                "either way.",
            ),
            Wrong(
                "When the scores of many groups are averaged, and the mean must be usable",
                "One NaN or −∞ would make that mean useless. This is a reason to keep the default.",
            ),
        ),
        hints=(
            "The setting matters in one situation only. What is SStot there?",
            "What does the default replace, and who might need the original?",
        ),
        solution="Turn it off when a substitute 1 or 0 could be read as a measurement.",
    ),
    Question(
        id="r2-multioutput",
        lesson=6,
        objective=3,
        prompt="""
            A model has several outputs. Which line says what `r2_score` returns for
            `multioutput="raw_values"`, `"uniform_average"` and `"variance_weighted"`, in that
            order?
        """,
        answer=Choice(
            Right(
                "A score per output; their plain mean; a mean weighted by the targets' variances",
                "The plain mean is the default.",
            ),
            Wrong(
                "A score per row; their plain mean; a mean weighted by the residuals' variances",
                "A single row has no R². `multioutput` works on columns.",
            ),
            Wrong(
                "A score per output; one R² for all values; a mean weighted by the "
                "residuals' variances",
                "The outputs are never mixed into one column. And weights from the residuals would "
                "be different for each model.",
            ),
            Wrong(
                "A score per row; one R² for all values; a mean weighted by the targets' variances",
                "Every mode starts from the same R² scores, each against its own column's mean.",
            ),
        ),
        hints=(
            "All three start from the same set of scores. Of what?",
            "A fair weight is the same for every model. Which variances do not depend on the "
            "model?",
        ),
        solution="You can also give an array of weights of your own, one for each output.",
    ),
    Question(
        id="r2-raw-values",
        lesson=6,
        objective=3,
        prompt="""
            A model forecasts wind, rain and temperature, and `r2_score` gives 0.6. You suspect that
            one of the three is forecast badly. Which setting keeps a separate score for each?
        """,
        answer=Choice(
            Right('`multioutput="raw_values"`', "It returns an array of three scores."),
            Wrong(
                '`multioutput="uniform_average"`',
                "That is the default, which gave you the single 0.6.",
            ),
            Wrong(
                '`multioutput="variance_weighted"`',
                "That is still one number, and it can hide an output that has a small variance.",
            ),
            Wrong(
                "`multioutput=[1, 1, 1]`",
                "An array gives the weights of an average. Equal weights give the 0.6 again.",
            ),
        ),
        hints=(
            "Three of these return a single number.",
            "You want the scores as they are before any averaging.",
        ),
        solution="A mean of 0.6 could be three scores of 0.6, or 0.9, 0.9 and 0.",
    ),
    Question(
        id="own-two-outputs",
        lesson=6,
        objective=3,
        prompt="""
            A model predicts each home's daily use of gas and of power, both in kWh. The outputs
            score `r2_gas` and `r2_power`, and their actual values have standard deviations `sd_gas`
            and `sd_power`. Compute by hand what `multioutput="variance_weighted"` returns.
        """,
        draw=_two_outputs,
        answer=Number(
            "(sd_gas**2 * r2_gas + sd_power**2 * r2_power) / (sd_gas**2 + sd_power**2)",
            Slip(
                "(sd_gas * r2_gas + sd_power * r2_power) / (sd_gas + sd_power)",
                "{answer} uses the standard deviations as weights. A variance is their square.",
            ),
            Slip(
                "(r2_gas + r2_power) / 2",
                "{answer} is the plain mean, which the default would return.",
            ),
            Slip(
                "(sd_power**2 * r2_gas + sd_gas**2 * r2_power) / (sd_gas**2 + sd_power**2)",
                "{answer} gives more weight to the output that varies less.",
            ),
            Slip(
                "sd_gas**2 * r2_gas + sd_power**2 * r2_power",
                "{answer} is the weighted total, and no R² is above 1. You must still divide it.",
            ),
            Slip(
                "(sd_gas**2 * r2_gas + sd_power**2 * r2_power) / 2",
                "{answer} divides by the number of outputs. A weighted mean divides by the total "
                "of the weights.",
            ),
        ),
        hints=(
            "Turn each standard deviation into a variance. Those are the weights.",
            "Multiply each score by its weight, add up, and divide by the sum of the weights.",
        ),
        solution="Gas varies most, so its good score almost hides the poor one for power.",
    ),
    Question(
        id="write-sturdy-rmse",
        lesson=6,
        objective=3,
        prompt="""
            `np.sqrt(np.mean((actual - predicted) ** 2))` can be wrong with no error message. Write
            an RMSE for one output, in NumPy, that pairs the rows by position and is also right
            when:

            - `predicted` is a column, of shape `(n, 1)`;
            - both arrays hold `uint8` integers;
            - both are pandas Series, with different labels.
        """,
        answer=Function(
            "sturdy_rmse",
            """
            actual = np.asarray(actual, dtype=float).ravel()
            predicted = np.asarray(predicted, dtype=float).ravel()
            return np.sqrt(np.mean((actual - predicted) ** 2))
            """,
            metric="rmse",
            traps=("broadcast", "integer-overflow", "index-alignment"),
        ),
        hints=(
            "The formula is fine. Fix each input before the subtraction, not after it.",
            "Each needs to lose its labels, become floats and become flat. See `np.asarray` and "
            "`ravel`.",
        ),
        solution="`np.asarray` drops the labels, `dtype=float` prevents the overflow, and `ravel` "
        "prevents the broadcast.",
    ),
]
