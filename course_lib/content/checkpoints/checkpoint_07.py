"""The exam. Its notebook mixes the lessons, and an id names only the scene, never the idea."""

from typing import TYPE_CHECKING

import numpy as np

from course_lib import plots
from course_lib.plots import style
from course_lib.questions.kinds import (
    Choice,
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
    from matplotlib.axes import Axes


def _axes(height: float = 3) -> "Axes":
    from matplotlib.figure import Figure

    return Figure(figsize=(5.4, height)).subplots()


def _heating_bills() -> "Axes":
    """An even band that lies wholly above zero."""
    rng = np.random.default_rng(7)
    predicted = rng.uniform(400, 1600, 130)
    residuals = 150 + 40 * rng.normal(size=130).clip(-2.3, 2.3)
    ax = plots.residuals(
        predicted + residuals, predicted, unit="£", title="130 test homes", ax=_axes()
    )
    ax.set(ylim=(-280, 280))
    return ax


def _insurance_claims() -> "Axes":
    """A funnel, whose RMSE is 1.5 times its MAE with no stray point."""
    rng = np.random.default_rng(2)
    predicted = rng.uniform(1, 20, 300)
    residuals = predicted**1.5 * rng.normal(size=300).clip(-2.2, 2.2) / 16
    return plots.residuals(
        predicted + residuals, predicted, unit="£k", title="300 test claims", ax=_axes()
    )


def _depth_curves() -> "Axes":
    ax = _axes()
    depths = [2, 4, 6, 8, 10, 12]
    ax.plot(depths, [-30, -22, -17, -12, -7, -2], "o--", color=style.BLUE, label="Training rows")
    ax.plot(
        depths, [-32, -25, -21, -24, -29, -36], "s-", color=style.RESIDUAL, label="Validation folds"
    )
    ax.set(xlabel="Depth of the tree", ylabel="neg_root_mean_squared_error", ylim=(-40, 0))
    ax.legend()
    return ax


def _stuck_sensor(draw: Draw) -> dict[str, int]:
    rows = draw.choice([200, 400, 500])
    return {"n": rows, "mae": draw.integer(2, 4), "extra": rows * draw.integer(5, 9)}


def _worse_than_the_mean(draw: Draw) -> dict[str, int]:
    reference = draw.choice([20, 40, 80])
    return {"mse_model": reference * draw.choice([9, 10, 11, 13]) // 4, "mse_mean": reference}


def _blood_bank(draw: Draw) -> dict[str, list[int] | float]:
    actual = draw.shuffled(range(30, 60))[:4]
    short = [draw.integer(1, 2), draw.integer(3, 4)]
    spare = [-draw.integer(5, 7), -draw.integer(8, 12)]
    return {
        "actual": actual,
        "predicted": np.subtract(actual, draw.shuffled(short + spare)).tolist(),
        "alpha": draw.choice([0.8, 0.9]),
    }


def _locksmith(draw: Draw) -> dict[str, list[int]]:
    """Training times with one long job, so that their mean and median differ."""
    middle = draw.integer(20, 30)
    train = [middle - 6, middle - 2, middle, middle + 3, middle + draw.integer(35, 55, 5)]
    test = [middle - draw.integer(1, 4), middle + draw.integer(4, 5), middle + draw.integer(7, 12)]
    return {"train": draw.shuffled(train), "test": draw.shuffled(test)}


QUESTIONS = [
    Question(
        id="exam-warehouse",
        lesson=1,
        objective=1,
        prompt="""
            A warehouse scores its forecast of daily orders with
            `SELECT AVG(actual - predicted) FROM forecasts`, and gets 0.02. But the staff say that
            the forecast is often wrong by hundreds of orders. What best explains this?
        """,
        answer=Choice(
            Right(
                "Positive and negative errors cancel each other, so the average is close to zero",
                "The query gives the bias, which does not say how large the errors are.",
            ),
            Wrong(
                "The result is a fraction, so the average error is 2% of the actual orders",
                "Nothing here is divided by the actual values. The result is in orders.",
            ),
            Wrong(
                "The subtraction is in the wrong order",
                "The other order gives −0.02, which is just as small.",
            ),
            Wrong(
                "An average ignores a few very large errors",
                "Every row counts in an average, and the staff say that large errors are common.",
            ),
        ),
        hints=("Try the query on two days of your own.", "Take residuals of +300 and −300."),
        solution="`AVG(ABS(actual - predicted))`, the MAE, would show that the staff are right.",
    ),
    Question(
        id="exam-chargers",
        lesson=1,
        objective=2,
        prompt="""
            A model predicts how many minutes five electric cars will take to charge. What is its
            RMSE?
        """,
        draw=lambda draw: draw.rows(5, low=25, high=70),
        unit="minutes",
        answer=MetricValue("rmse"),
        hints=("Start with the five residuals.", "Square them, average, and take one root."),
        solution="The root comes last, and changes the unit back to minutes.",
    ),
    Question(
        id="exam-kiln",
        lesson=1,
        objective=3,
        prompt="""
            Two teams predict the temperature of an oven, in °C, on the same test rows. Team North
            reports an MSE of 49. Team South reports an RMSE of 9. Whose squared error is lower?
        """,
        answer=Choice(
            Right(
                "North's: its typical error is 7 °C, which is less than 9 °C",
                "√49 = 7, and 7 is below 9.",
            ),
            Wrong(
                "South's: its typical error is 9 °C, and North's is 49 °C",
                "An MSE of 49 is not in °C, so it is not the size of any error.",
            ),
            Wrong(
                "South's: its MSE is 3, and North's is 49",
                "That takes the root of an RMSE, which is already a root.",
                "extra-root",
            ),
            Wrong(
                "We cannot say, unless we know how many test rows there are",
                "Both scores are already averages over the rows.",
            ),
        ),
        hints=("What is the unit of each score?", "Turn one score into the other, then compare."),
        solution="MSE is in °C² and RMSE in °C. As MSEs, the scores are 49 and 81.",
    ),
    Question(
        id="exam-flow-meter",
        lesson=2,
        objective=1,
        prompt="""
            A design note says: “We use MAE, because MAE ignores outliers.” On `n` readings the MAE
            is `mae` litres. Then a faulty sensor increases the largest error by `extra` litres.
            Nothing else changes. What is the MAE now, in litres?
        """,
        draw=_stuck_sensor,
        answer=Number(
            "mae + extra / n",
            Slip(
                "mae",
                "{answer} is the old MAE. The median absolute error stays the same, but the MAE "
                "does not.",
                "median-mean-mixup",
            ),
            Slip("extra / n", "{answer} is only the increase. The other errors are still there."),
            Slip(
                "mae + extra",
                "{answer} adds the whole increase to an average. Divide it by the number of rows "
                "first.",
            ),
            unit="litres",
        ),
        hints=("MAE is a total divided by n.", "By how much does the total of the errors grow?"),
        solution="""
            The note is wrong. One outlier raises MAE more slowly than RMSE, but without limit.
            The median absolute error would not change.
        """,
    ),
    Question(
        id="exam-auction",
        lesson=2,
        objective=1,
        prompt="""
            An art shop chooses RMSE “because it gives more weight to expensive items”. Models P and
            Q make the same predictions, except for two items. P is exact on a £90,000 painting, and
            wrong by £600 on a £900 chair. Q is wrong by £500 on the painting, and exact on the
            chair. Which has the higher RMSE?
        """,
        answer=Choice(
            Right(
                "P, because it is wrong by a larger amount of money",
                "600² is more than 500². The prices do not matter.",
            ),
            Wrong(
                "Q, because its error is on the more expensive item",
                "That is what the shop believes. Does RMSE's formula give weight to the price?",
            ),
            Wrong(
                "P, because its error is a larger share of the price",
                "That reason belongs to MAPE. RMSE never divides by the price.",
            ),
            Wrong(
                "Neither, because each has one error",
                "RMSE measures the size of the errors. It does not count them.",
            ),
        ),
        hints=("Write down what each item adds to the sum.", "RMSE is made from residuals alone."),
        solution="RMSE gives more weight to large errors, on cheap and expensive items equally.",
    ),
    Question(
        id="exam-tutorial-table",
        lesson=2,
        objective=2,
        prompt="""
            A tutorial always guesses the mean price of five houses, and prints that guess's scores,
            in £k: MAE 67.2, RMSE 61.0, median absolute error 66, max error 134. Which two scores
            cannot both be right?
        """,
        answer=Choice(
            Right("The MAE and the RMSE", "On the same rows, RMSE is never below MAE."),
            Wrong(
                "The MAE and the median error",
                "The mean of the errors can be above or below their median.",
            ),
            Wrong(
                "The MAE and the max error",
                "The largest of five errors can be up to five times their mean.",
            ),
            Wrong(
                "The median and max errors",
                "The largest error can be any amount above the middle one.",
            ),
        ),
        hints=(
            "You do not need the prices.",
            "On the same rows, one of these scores is never below another. Which two are they?",
        ),
        solution="RMSE equals MAE if all the errors have the same size. Otherwise it is larger. "
        "The true RMSE is 78.9.",
    ),
    Question(
        id="exam-insurer",
        lesson=2,
        objective=2,
        prompt="""
            A model predicts the cost of insurance claims (requests for payment). A reviewer writes:
            “Its RMSE is 1.5 times its MAE. That proves there are outliers, so find them and delete
            them.” You draw the residuals, which are simulated here. What do you reply?
        """,
        picture=Picture(
            _insurance_claims,
            "Residuals against predictions from 1 to 20 £k. The dots lie close to zero on the left "
            "and spread steadily wider, to about ±11 on the right. No dot is far from the others.",
        ),
        answer=Choice(
            Right(
                "No: errors that grow with the predicted cost can also give that ratio",
                "The ratio shows that the errors differ in size, and the plot shows why.",
            ),
            Wrong(
                "Yes: with no outliers, the two scores would be equal",
                "They are equal only when all the errors have the same size. A normal distribution "
                "gives 1.25.",
            ),
            Wrong(
                "Yes: the largest errors on the right are outliers that were recorded wrongly",
                "Those dots follow the same pattern as the dots near them, and nobody has checked "
                "their records.",
            ),
            Wrong(
                "No: the plot has no outliers, so the two scores must be wrong",
                "That still assumes that only outliers can make the two scores differ.",
            ),
        ),
        hints=(
            "Is any dot far from all the others?",
            "What does the ratio measure about the sizes of the errors?",
        ),
        solution="A high ratio is a reason to look at the rows. Here they form a funnel, and no "
        "row should be removed.",
    ),
    Question(
        id="exam-blog-working",
        lesson=3,
        objective=1,
        prompt="""
            A blog calculates R² for three house prices, in lakh (100,000 rupees), and gets 0.965.
            Where is its first mistake?

            1. The residuals are 2, −3 and 1.
            2. SSres = 14.
            3. The mean price is 60, and SStot = 400.
            4. R² = 1 − 14 / 400 = 0.965.
        """,
        given={"actual": [50, 60, 70], "predicted": [48, 63, 69]},
        unit="lakh",
        answer=Choice(
            Wrong("The residuals, from the prices", "Each of those is actual − predicted."),
            Wrong("SSres, from the residuals", "4 + 9 + 1 is 14."),
            Right(
                "SStot, from the prices", "The squared distances from the mean are 100, 0 and 100."
            ),
            Wrong(
                "R², from the two sums",
                "That is the right formula, and it uses the blog's two sums correctly.",
            ),
        ),
        hints=("Do each step yourself.", "Square each distance first, and add afterwards."),
        solution="(10 + 0 + 10)² is 400, but SStot is 10² + 0² + 10² = 200. So R² is 0.93.",
    ),
    Question(
        id="exam-release-gate",
        lesson=3,
        objective=2,
        prompt="""
            A script has the comment “R² is always between 0 and 1”, and changes any other score to
            the nearer of those limits. On some test rows a model's MSE is `mse_model`, and always
            guessing those rows' mean has an MSE of `mse_mean`. What does `r2_score` itself return?
        """,
        draw=_worse_than_the_mean,
        answer=Number(
            "1 - mse_model / mse_mean",
            Slip("0", "That is the script's result. R² does not stop at 0.", "clipped-at-zero"),
            Slip(
                "mse_model / mse_mean",
                "{answer} is the model's error divided by the error of guessing the mean. One step "
                "is left.",
                "forgot-one-minus",
            ),
            Slip(
                "1 - mse_mean / mse_model",
                "{answer} divides in the wrong order. Divide the model's error by that of the "
                "mean.",
            ),
            Slip(
                "1 - (mse_model / mse_mean) ** 2",
                "{answer} squares the two scores, but they are mean squares already.",
            ),
        ),
        hints=("R² = 1 − SSres / SStot.", "Dividing both sums by n changes nothing."),
        solution="R² has no lower limit. The script would report 0, as if the model were as good "
        "as guessing the mean.",
    ),
    Question(
        id="exam-glossary",
        lesson=3,
        objective=2,
        prompt="""
            You are checking a glossary: “R², the coefficient of discrimination, compares a
            model's squared error with that of always guessing the mean. Higher is better, and 1 is
            the most it can be.” Which phrase is wrong?
        """,
        answer=Choice(
            Right("“coefficient of discrimination”", "It is the coefficient of determination."),
            Wrong(
                "“that of always guessing the mean”",
                "That guess is R²'s reference, and its squared error is SStot.",
            ),
            Wrong("“Higher is better”", "Less squared error does give a higher R²."),
            Wrong(
                "“1 is the most it can be”", "SSres cannot fall below 0, so R² cannot be above 1."
            ),
        ),
        hints=(
            "Test each phrase against 1 − SSres / SStot.",
            "Read every word, including the names.",
        ),
        solution="The description is correct. The name is the coefficient of *determination*.",
    ),
    Question(
        id="exam-two-currencies",
        lesson=3,
        objective=3,
        prompt="""
            A company reports one sales forecast in euros in Paris and in yen in Tokyo, at one fixed
            exchange rate. A slide says: “R² is the only metric with no unit, so it is the only
            score that both offices can share.” Which scores are the same in both offices?
        """,
        answer=MultipleChoice(
            Right("R²", "R² divides one sum of squares by another."),
            Right("MAPE", "MAPE divides each error by an actual value, so the rate cancels."),
            Wrong("RMSE", "RMSE is in the target's unit: euros or yen."),
            Wrong("Median absolute error", "It is one of the errors, in euros or in yen."),
            Wrong("MSE", "It is multiplied by the square of the rate."),
        ),
        hints=(
            "Multiply every actual value and every prediction by 100.",
            "The rate cancels wherever money is divided by money.",
        ),
        solution="The slide is wrong: R² and MAPE are both relative, but to different things.",
    ),
    Question(
        id="exam-call-centre",
        lesson=4,
        objective=1,
        prompt="""
            At a call centre, calls of one kind have a median length of 4 minutes and a mean of 9.
            The most common length is 2 minutes, and 90% end within 20 minutes. Three flexible
            models are trained well, each with its own loss. Approximately what will each one
            predict for such a call?
        """,
        answer=Matching(
            Pair(
                "Squared error",
                "9 minutes",
                "It gives extra weight to large errors, so the few long calls raise the "
                "prediction.",
            ),
            Pair(
                "Absolute error",
                "4 minutes",
                "It is lowest when equally many calls are longer and shorter than the prediction.",
            ),
            Pair(
                "Pinball at 0.9",
                "20 minutes",
                "With it, a prediction that is too low costs nine times as much as one that is too "
                "high.",
            ),
            spare=("2 minutes",),
        ),
        hints=(
            "Each loss is lowest at one summary of the rows.",
            "The three summaries are a quantile, the mean and the median.",
        ),
        solution="The loss decides what the model learns: the conditional mean, median or "
        "quantile.",
    ),
    Question(
        id="exam-blood-bank",
        lesson=4,
        objective=2,
        prompt="""
            A hospital `predicted` how many bags of blood it would need on four days. Too few bags
            is worse than too many, so it scores by pinball loss, with your `alpha`. What is that
            loss?
        """,
        draw=_blood_bank,
        unit="bags",
        answer=MetricValue("pinball"),
        hints=(
            "Sort the days into those predicted too low and those predicted too high.",
            "Count α for each bag too few and 1 − α for each bag too many, then average.",
        ),
        solution="The days with too many bags have the larger errors, but each of those bags has "
        "the low weight.",
    ),
    Question(
        id="exam-ambulances",
        lesson=4,
        objective=3,
        prompt="""
            An ambulance service predicts arrival times. It is judged on the share of predictions
            that are within 2 minutes. An engineer must choose a loss for a model that learns by
            small steps. Which plan is best?
        """,
        answer=Choice(
            Right(
                "Train on Huber loss; report the share and the MAE for new calls",
                "Each small step changes this loss, and the report gives the score that the "
                "service needs.",
            ),
            Wrong(
                "Train on the share, and report the share: the loss must be the metric",
                "A small step almost never changes that share, so training cannot see which way is "
                "better.",
            ),
            Wrong(
                "Train on Huber loss; report the final loss on the training calls",
                "That scores calls that the model has already seen, and the service is not judged "
                "on that loss.",
                "scored-on-training-rows",
            ),
            Wrong(
                "Train on MSE loss; report the RMSE, and calculate the share from it",
                "Models with the same RMSE can have very different shares within 2 minutes.",
            ),
        ),
        hints=(
            "What does training need from a loss?",
            "Who reads the report? Which calls should it describe?",
        ),
        solution="The loss is chosen for the algorithm, and the metric for the people who use the "
        "result.",
    ),
    Question(
        id="exam-alert-rule",
        lesson=5,
        objective=1,
        prompt="""
            A team wants an alert whenever its forecast is wrong by more than 15% on average. It
            writes `if mean_absolute_percentage_error(y_true, y_pred) > 15: alert()`. This week
            every forecast is three times the actual value. What happens?
        """,
        answer=Choice(
            Right("It returns 2, and no alert is sent", "Each error is twice the actual value."),
            Wrong(
                "It returns 200, and the alert is sent",
                "Despite the function's name, scikit-learn does not multiply by 100.",
                "percent-not-fraction",
            ),
            Wrong("It returns 1, and no alert is sent", "This score has no upper limit."),
            Wrong(
                "It returns 0.67, and no alert is sent",
                "That divides each error by the forecast.",
                "swapped-arguments",
            ),
        ),
        hints=("Try an actual value of 10.", "Is the result a fraction or a percentage?"),
        solution="The result is a fraction with no upper limit. The rule should be `> 0.15`.",
    ),
    Question(
        id="exam-nightly-job",
        lesson=5,
        objective=1,
        prompt="""
            A code review says: “An actual value of zero makes scikit-learn's MAPE infinite. So we
            keep only the shops where `np.isfinite(mape)` is true, and that removes the shops with
            zeros.” One shop sold 0 on a day when the forecast was 3. What happens to that shop?
        """,
        answer=Choice(
            Right(
                "It is kept, with a huge score that is far above all the other shops' scores",
                "scikit-learn replaces the zero with a tiny number, so the result is huge but "
                "finite.",
            ),
            Wrong(
                "It is removed, with a score that is infinite, as the review says",
                "Plain NumPy would give infinity. scikit-learn never divides by the zero itself.",
            ),
            Wrong(
                "It is kept, with a score that uses only the other days",
                "scikit-learn skips no rows.",
            ),
            Wrong(
                "It stops the program, with an error that names the zero",
                "scikit-learn gives no error here. It does not even warn.",
            ),
        ),
        hints=(
            "`np.isfinite` is true for every ordinary number, however large it is.",
            "What does scikit-learn divide by instead of zero?",
        ),
        solution="Look for zeros in the actual values themselves, or score with WAPE.",
    ),
    Question(
        id="exam-pharmacy",
        lesson=5,
        objective=2,
        prompt="""
            A consultant tells a pharmacy that “sMAPE solves the problem of zeros”. On four days, it
            sold no packs of a rare medicine. Forecast F said 0.1 packs on each of them. Forecast G
            said 0 on three of them, and 500 on the fourth. What is each one's sMAPE over those
            days, as a fraction? An exact forecast of a zero counts as no error.
        """,
        answer=Parts(
            {
                "F": MetricValue("smape", "[0, 0, 0, 0]", "[0.1, 0.1, 0.1, 0.1]"),
                "G": MetricValue("smape", "[0, 0, 0, 0]", "[0, 0, 0, 500]"),
            }
        ),
        hints=(
            "Divide each error by the average of that day's actual value and forecast.",
            "Calculate one day at 0.1 and one at 500, and then average over the four days.",
        ),
        solution="""
            Any non-zero forecast of a zero scores 200%, so sMAPE prefers the forecast that
            ordered 500 packs. So sMAPE does not solve the problem.
        """,
    ),
    Question(
        id="exam-podcasts",
        lesson=5,
        objective=3,
        prompt="""
            A website predicts how many people will listen to each podcast. The numbers range from
            hundreds to millions. Predicting half the actual number should cost about as much as
            predicting double, for both small and large podcasts. Which metric does that?
        """,
        answer=Choice(
            Right("RMSLE", "In logs, half and double are the same distance away at any size."),
            Wrong("MAPE", "It gives 50% for half, and 100% for double."),
            Wrong(
                "Normalised RMSE",
                "It divides all the errors by the same number, so the large podcasts still decide "
                "the score.",
            ),
            Wrong(
                "WAPE",
                "It adds up the errors in listeners, so the small podcasts have almost no effect.",
            ),
        ),
        hints=(
            "Score 500 and 2,000 against an actual 1,000.",
            "Which operation turns equal factors into equal distances?",
        ),
        solution="RMSLE scores the factor by which each prediction is wrong.",
    ),
    Question(
        id="exam-new-column",
        lesson=6,
        objective=1,
        prompt="""
            A study guide says: “Adding a feature never lowers R².” You add one column to a data set
            and fit again. Which of these scores can fall? (`KNeighborsRegressor` is a model that
            predicts the mean target of the most similar training rows.)
        """,
        answer=MultipleChoice(
            Wrong(
                "Training R² of `LinearRegression`",
                "Least squares can give the column a coefficient of 0, and do as well as before.",
            ),
            Right(
                "Test R² of `LinearRegression`", "A model that fits noise does worse on new rows."
            ),
            Right(
                "Adjusted R² of `LinearRegression`", "Adjusted R² has a penalty for each column."
            ),
            Right(
                "Training R² of `KNeighborsRegressor`",
                "A column of noise changes which rows seem similar, so the predictions can get "
                "worse.",
            ),
        ),
        hints=(
            "The guide's rule is true in one case. Why is it true there?",
            "The reason needs one method of fitting, and one set of rows.",
        ),
        solution="The rule is true only for least squares, scored by plain R² on its training "
        "rows.",
    ),
    Question(
        id="exam-two-depots",
        lesson=6,
        objective=2,
        prompt="""
            A manager says: “R² has no unit, so we can compare it between data sets. Our long-haul
            model scores 0.96 and our city model 0.75, so the long-haul model has smaller errors.”
            Long hauls are long truck journeys. The actual times have a standard deviation of 100
            minutes on long hauls, and 12 minutes in the city. What is each model's RMSE, in
            minutes?
        """,
        answer=Parts(
            {
                label: Number(
                    f"{spread} * np.sqrt(1 - {r2})",
                    Slip(
                        f"{spread} * (1 - {r2})",
                        "{answer} treats 1 − R² as a share of the spread. It is a share of the "
                        "*squared* spread.",
                    ),
                    Slip(
                        f"{spread}**2 * (1 - {r2})", "{answer} is the MSE.", mistake="forgot-root"
                    ),
                    Slip(
                        f"{spread} * np.sqrt({r2})",
                        "{answer} comes from the explained share. The errors are the rest.",
                        "forgot-one-minus",
                    ),
                    unit="minutes",
                )
                for label, r2, spread in [("long haul", 0.96, 100), ("city", 0.75, 12)]
            }
        ),
        hints=(
            "R² = 1 − (RMSE / standard deviation)².",
            "Find the unexplained share, and take its root.",
        ),
        solution="""
            The model with the higher R² has an RMSE that is more than three times as large. R²
            depends on the spread of each data set, so compare it only on the same rows.
        """,
    ),
    Question(
        id="exam-forum-answer",
        lesson=6,
        objective=3,
        prompt="""
            Your model has two outputs, and you want a score for each. A forum answer says:
            “`median_absolute_error` has no `multioutput`, so use `max_error`.” Test that before you
            trust it: in a new cell, import them from `sklearn.metrics` and read their `help`. Which
            of the two takes `multioutput="raw_values"`?
        """,
        answer=Choice(
            Right("Only `median_absolute_error`", "It returns one median for each column."),
            Wrong(
                "Only `max_error`",
                "That is the forum's claim. Read the arguments of both functions.",
            ),
            Wrong("Both, like every regression metric", "One of them refuses two columns."),
            Wrong("Neither: only `r2_score` does", "Most of the regression metrics take it."),
        ),
        hints=(
            "`from sklearn.metrics import max_error`, then `help(max_error)`.",
            "Look for `multioutput` in each function's list of arguments.",
        ),
        solution="The opposite of the forum's claim is true. Call scikit-learn's `max_error` once "
        "for each column.",
    ),
    Question(
        id="exam-heating",
        lesson=7,
        objective=1,
        prompt="""
            A model predicts yearly heating bills, and has an RMSE of about £155. Its residuals are
            simulated. Which change would lower that RMSE most?
        """,
        picture=Picture(
            _heating_bills,
            "Actual minus predicted, against predictions from £400 to £1,600. The dots form a "
            "level band of even height, from about +60 to +240.",
        ),
        answer=Choice(
            Right(
                "Add £150 to every prediction",
                "The bills are about £150 above the predictions.",
            ),
            Wrong(
                "Subtract £150 from every prediction",
                "Read the vertical axis. If a dot is above zero, is its prediction too high or too "
                "low?",
                "sign-flipped",
            ),
            Wrong(
                "Add 15% to every prediction",
                "That suits errors that grow with the prediction. This band is level.",
            ),
            Wrong(
                "Remove the five homes with the largest errors",
                "No dot is far from the band, and the other homes have errors that are nearly as "
                "large.",
            ),
        ),
        hints=("Where is the middle of the band?", "A residual is actual − predicted."),
        solution="Most of this RMSE is bias. The score alone does not show that.",
    ),
    Question(
        id="exam-braking",
        lesson=7,
        objective=2,
        prompt="""
            A straight line predicts the distance that a car needs to stop from its speed, with a
            test R² of 0.94. Its residuals are positive for the lowest and the highest predictions,
            and negative in between, in a band of even height. What is the best next step?
        """,
        answer=Choice(
            Right("Add squared speed as a second feature", "The model needs a way to bend."),
            Wrong(
                "Keep the line: an R² of 0.94 shows a good fit",
                "A high score can hide a pattern, as in Anscombe's four data sets.",
            ),
            Wrong(
                "Remove the slowest and fastest cars as outliers",
                "Outliers are a few dots far from the band. Here the band itself bends.",
            ),
            Wrong(
                "Fit the same line to many more cars",
                "More rows give almost the same line, which is wrong in the same places.",
            ),
        ),
        hints=(
            "Draw the residual plot on paper.",
            "Does it show a cloud, a curve, a funnel or outliers?",
        ),
        solution="If the residuals follow a curve, a model that can bend will have smaller errors.",
    ),
    Question(
        id="exam-salaries",
        lesson=7,
        objective=3,
        prompt="""
            On the same test rows, a model of salaries has R² = 0.70, and a model of log salaries
            has R² = 0.81 on the logs. **Claim:** these scores show that the log model predicts
            salaries with less squared error.
        """,
        answer=TrueFalse(
            False,
            Right(
                "The scores have different targets; reverse the log, then score again",
                "`np.exp` can turn a small error in logs into a huge error in money.",
            ),
            Wrong(
                "On the same rows, the model with the higher R² always has the lower RMSE",
                "That needs the same actual values too. Are they the same here?",
                "logs-not-undone",
            ),
            Wrong(
                "The log keeps values in order, so it keeps models in order",
                "It keeps the salaries in order, but changes which errors count as large.",
            ),
            Wrong(
                "A log model always has the higher RMSE in money",
                "It often does better, for example when the residuals form a funnel that also "
                "bends.",
            ),
            if_wrong="Ask what the actual values were in each call of `r2_score`.",
        ),
        hints=("What is SStot made from in each score?", "Which score measures errors in money?"),
        solution="A score on logs has another target and another spread, so it cannot be compared "
        "with a score on salaries.",
    ),
    Question(
        id="exam-tree-depth",
        lesson=8,
        objective=2,
        prompt="""
            A deeper decision tree sorts the rows into more groups. You try six depths by
            cross-validation, and plot the made-up scores exactly as scikit-learn returns them.
            Which depth do you choose?
        """,
        picture=Picture(
            _depth_curves,
            "neg_root_mean_squared_error at depths 2, 4, 6, 8, 10 and 12. Training rows: −30, −22, "
            "−17, −12, −7, −2. Validation folds: −32, −25, −21, −24, −29, −36.",
        ),
        answer=Choice(
            Right(
                "6, where the validation score is highest", "It has the lowest validation RMSE, 21."
            ),
            Wrong(
                "12, where the validation score is lowest",
                "Lower is better for an RMSE, but look at the name of this score.",
                "negated-scorer",
            ),
            Wrong(
                "12, where the training score is nearest to zero",
                "That measures only how well the tree has memorised its training rows.",
                "scored-on-training-rows",
            ),
            Wrong(
                "2, where the two scores are closest",
                "Both scores are bad there. Another depth has smaller errors on new rows.",
            ),
        ),
        hints=("Which line shows the error on new rows?", "Turn its scores back into RMSEs."),
        solution="A `neg_` score is best nearest zero. Above depth 6, the tree overfits.",
    ),
    Question(
        id="exam-scoring-service",
        lesson=8,
        objective=1,
        prompt="""
            A model of car prices scores R² = 0.8 on test cars. A service predicts the same cars, in
            one batch for each seller, with `model.predict(StandardScaler().fit_transform(batch))`,
            and R² becomes negative. It predicts ordinary prices for sellers of luxury cars. What is
            the fix?
        """,
        answer=Choice(
            Right(
                "Use the scaler from training, because each batch needs the same scale",
                "A new scaler makes each seller's average car look like the average of all cars.",
            ),
            Wrong(
                "Use a simpler model, because the model has overfitted in training",
                "It scored 0.8 on these same cars, which it had never seen.",
            ),
            Wrong(
                "Use newer sales in training, because the market has shifted",
                "The cars are the same in both scores, so the data has not shifted.",
            ),
            Wrong(
                "Change the sign, because scikit-learn adds a minus sign to each of its scores",
                "Only the `neg_` scorers do. A minus sign on R² is real.",
            ),
        ),
        hints=("What differs between the two runs?", "What does `fit_transform` learn, from what?"),
        solution="Fit each preparation step on the training rows only. A pipeline does that for "
        "you.",
    ),
    Question(
        id="exam-challenger",
        lesson=8,
        objective=3,
        prompt="""
            On 60 validation days, a new model's MAE is 4 lower than the current model's. A paired
            bootstrap gives a 95% confidence interval for that gain, from −3 to 11. Which step is
            most likely to show whether the new model is really better?
        """,
        answer=Choice(
            Right(
                "Collect many more days, score both models on them, and resample those",
                "More rows give more information, and usually a narrower interval.",
            ),
            Wrong(
                "Resample the same days 100 times more, and score both models",
                "That finds the same interval more exactly. It adds no new days.",
            ),
            Wrong(
                "Resample the days separately for each model",
                "Then a day that is hard for both models no longer cancels, so the interval "
                "usually gets wider.",
            ),
            Wrong(
                "Try other metrics on the same days, until an interval excludes 0",
                "If you try many metrics, one may do so by chance. Choose the primary metric "
                "before you see the scores.",
            ),
        ),
        hints=(
            "The interval shows how the gain could change with another sample of days.",
            "Which step adds new information?",
        ),
        solution="The interval includes 0, so these days do not show which model is better.",
    ),
    Question(
        id="exam-wind-farm",
        lesson=9,
        objective=1,
        prompt="""
            A wind farm uses a model's prediction to promise how much energy it will produce
            tomorrow. It pays a penalty of £30 for each MWh that it promises but does not produce.
            It loses £10 for each MWh that it produces above its promise. Which primary metric ranks
            models as this cost does?
        """,
        answer=Choice(
            Right(
                "Pinball loss, α = 0.25", "Predicting too low costs 10, and 10 / (10 + 30) = 0.25."
            ),
            Wrong(
                "Pinball loss, α = 0.75",
                "α is the share of the cost for predicting too *low*. Which cost is that here?",
                "pinball-reversed",
            ),
            Wrong(
                "Pinball loss, α = 0.33",
                "That divides one cost by the other. α is a share of the two together.",
            ),
            Wrong("Root mean squared error", "It gives the same cost to “too high” and “too low”."),
        ),
        hints=(
            "Is the penalty the result of predicting too high, or too low?",
            "α = cost of too low / (cost of too low + cost of too high).",
        ),
        solution="Promising too much is the more expensive error, so the best promise is a low "
        "quantile.",
    ),
    Question(
        id="exam-locksmith",
        lesson=9,
        objective=2,
        prompt="""
            A repair shop uses MAE to score its predictions of job times. A study guide says: “The
            baseline is the test set's mean.” Here are the times of its `train` and `test` jobs.
            Which constant is the right baseline, and what is that constant's MAE on the test jobs?
        """,
        draw=_locksmith,
        unit="minutes",
        answer=Parts(
            {
                "constant": Number(
                    "np.median(train)",
                    Slip(
                        "test.mean()",
                        "{answer} comes from the test times, which are not known when the "
                        "prediction is made.",
                        "baseline-from-test-rows",
                    ),
                    Slip(
                        "np.median(test)",
                        "{answer} could not be known before the test jobs.",
                        "baseline-from-test-rows",
                    ),
                    Slip("train.mean()", "{answer} is usable, but it is the constant for RMSE."),
                    unit="minutes",
                ),
                "mae": MetricValue("mae", "test", "np.full(3, np.median(train))"),
            }
        ),
        hints=(
            "Which times are known when the prediction has to be made?",
            "Which summary of them gives the lowest absolute error?",
        ),
        solution="""
            The test mean is R²'s reference, but nobody knows it before the test jobs. A usable
            baseline comes from the training rows, and for MAE it is their median.
        """,
    ),
    Question(
        id="exam-hotel",
        lesson=9,
        objective=3,
        prompt="""
            A hotel ranks forecasts of each night's bookings by RMSE. On the test nights, the
            baseline scores 40, today's method 18 and a new model 14. The 95% confidence interval
            for the gain over today's method is 2.5 to 5.5. The new model's largest errors are all
            on festival nights, which are recorded correctly. Without them, it would score 9. Which
            report is best?
        """,
        answer=Choice(
            Right(
                "Change model: RMSE falls from 18 to 14. Check festival forecasts by hand",
                "It compares with today's method, scores all the nights, and says where the model "
                "is weak.",
            ),
            Wrong(
                "Change model: RMSE falls from 18 to 9 if the festival nights are removed",
                "Those nights are real, and they are still in the 18. Removing them makes the new "
                "model look better than it is.",
            ),
            Wrong(
                "Change model: RMSE falls from 40 to 14. Check the festival nights by hand",
                "The hotel does not use the baseline, so that is not the gain from a change.",
            ),
            Wrong(
                "Wait: RMSE falls from 18 to 14, but that may be due to chance",
                "Does the interval for the gain include 0?",
            ),
        ),
        hints=("What would the new model replace?", "When may a row be left out of a score?"),
        solution="Give the decision, the gain over today's method, and where not to trust it.",
    ),
]
