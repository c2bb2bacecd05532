from typing import Any

from course_lib.content.capstone import figures, models
from course_lib.content.capstone.houses import (
    DRAW_KEY,
    REFUND_PER_DOLLAR,
    RULE_PER_SQ_FT,
    TEST_YEAR,
    VALUATIONS_A_YEAR,
    split_by_year,
)
from course_lib.content.capstone.models import GROUPS, ModelWork
from course_lib.questions.kinds import Matching, Number, Pair, Slip, Work
from course_lib.questions.question import Question
from course_lib.questions.seeded import Draw

_OWN_SPLIT: dict[str, Any] = {
    "lesson": 9,
    "draw": split_by_year,
    "draw_key": DRAW_KEY,
    "stands_alone": False,
}
_PLOT = {"plot": "the axes that you drew on"}

# Each model answer stands alone, so that it can be shown and run without the others.
_FIRST_MODEL = """
from sklearn.linear_model import LinearRegression

inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
first_model = LinearRegression().fit(train[inputs], train["sale_price"])
"""
_SECOND_MODEL = """
from sklearn.compose import TransformedTargetRegressor

more = [*inputs, "year_remod_add", "fireplaces"]
second_model = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
second_model.fit(train[more], train["sale_price"])
"""
_BOTH_MODELS = _FIRST_MODEL + _SECOND_MODEL


def _costs(draw: Draw) -> dict[str, int]:
    too_low = draw.integer(2, 4)
    return {"too_low": too_low, "too_high": draw.integer(2 * too_low + 1, 19)}


QUESTIONS = [
    Question(
        id="guarantee-terms",
        lesson=9,
        objective=1,
        prompt="""
            An agency values houses, and pays the seller a refund when a valuation is wrong. It
            considers four guarantees. For each of them, which metric would rank models exactly as
            the total refund does?

            - **Flat**: 500 dollars back whenever a valuation is wrong by more than 15,000 dollars.
            - **Scaled**: 40 dollars back for each 1% of the sale price by which it is wrong.
            - **Steep**: 100 dollars back for an error of 10,000, 400 for 20,000, 900 for 30,000,
              and so on.
            - **Showcase**: one refund a year, to the seller whose valuation had the largest error,
              in proportion to that error.
        """,
        answer=Matching(
            Pair("Flat", "Tolerance accuracy", "Above the limit, a larger error costs no more."),
            Pair("Scaled", "MAPE", "The same error in dollars costs more on a cheap house."),
            Pair("Steep", "RMSE", "See what doubling an error does to the refund."),
            Pair("Showcase", "Max error", "How many of the year's errors cost anything?"),
            spare=("Median absolute error", "Bias"),
        ),
        hints=(
            "For each guarantee, draw the refund against the size of the error.",
            "Ask what doubling an error does, whether the price matters, and how many rows count.",
        ),
        solution="""
            A fixed cost above a limit counts the rows outside that limit. A cost for each 1% adds
            up percentage errors. 100, 400, 900 are squares. A refund for the worst row alone is the
            max error.
        """,
    ),
    Question(
        id="lopsided-guarantee",
        lesson=9,
        objective=1,
        prompt="""
            An agency that values houses considers an asymmetric guarantee, because a house with too
            high a price does not sell. It would refund `too_high` cents for each dollar by which a
            valuation is too high, and `too_low` cents for each dollar by which it is too low. Which
            `alpha` makes pinball loss (quantile loss) rank models as those refunds do?
        """,
        draw=_costs,
        answer=Number(
            "too_low / (too_low + too_high)",
            Slip(
                "too_high / (too_low + too_high)",
                "{answer} would push valuations up, towards the side that costs more. `alpha` is "
                "the weight on a prediction that is too low.",
                "pinball-reversed",
            ),
            Slip(
                "too_low / too_high",
                "{answer} is one cost divided by the other. The two weights, `alpha` and 1 − "
                "`alpha`, must add up to 1.",
            ),
            Slip("0.5", "{answer} gives both sides the same cost, as MAE does."),
            share=True,
        ),
        hints=(
            "Should the agency aim above or below the median price?",
            "Pinball loss counts `alpha` for each dollar too low, and 1 − `alpha` for each dollar "
            "too high. Put the two in the same ratio as the refunds.",
        ),
        solution="Too high costs more, so the best valuation is a quantile below the median.",
    ),
    Question(
        id="valuation-baseline",
        objective=2,
        prompt="""
            Build the baseline. Suppose that the agency had no model and no rule, and gave every
            house the same price. It pays for absolute error. Which price should it give?

            Give that price, unrounded, and its MAE on the validation houses.
        """,
        answer=Work(
            {"guess": "one price, in dollars", "mae": "on the validation houses"},
            """
            guess = train["sale_price"].median()
            errors = (validation["sale_price"] - guess).abs()
            valuation_baseline = {"guess": guess, "mae": errors.mean()}
            """,
            figures.judge_of(figures.baseline),
        ),
        hints=(
            "Which prices does the agency know on the day that it makes a valuation?",
            "Squared error is lowest at the mean. Absolute error is lowest somewhere else.",
        ),
        solution="A baseline comes from the training prices. For MAE, it is their median.",
        **_OWN_SPLIT,
    ),
    Question(
        id="valuation-first-model",
        objective=2,
        points=2,
        prompt="""
            Fit a model on `train` that has a lower validation MAE than the baseline. Start with a
            simple one, such as linear regression on a few columns: you will improve it later.

            Hand in the fitted model, and its MAE and RMSE on the validation houses.
        """,
        answer=ModelWork(
            {
                "model": "your fitted model",
                "mae": "on the validation houses",
                "rmse": "on the validation houses",
            },
            _FIRST_MODEL
            + """
residuals = validation["sale_price"] - first_model.predict(validation[inputs])
valuation_first_model = {
    "model": first_model,
    "mae": residuals.abs().mean(),
    "rmse": np.sqrt((residuals**2).mean()),
}""",
            models.judge_first_model,
        ),
        hints=(
            'Choose a few columns of numbers: `inputs = ["gr_liv_area", "year_built"]`.',
            'Write `first_model = LinearRegression().fit(train[inputs], train["sale_price"])`. '
            "Then score `first_model.predict(validation[inputs])`.",
        ),
        solution="Any model is fine if it learns from `train` alone and is scored on `validation`.",
        **_OWN_SPLIT,
    ),
    Question(
        id="valuation-diagnosis",
        objective=3,
        points=2,
        prompt="""
            Find out where that model fails. Draw its residual plot for the validation houses, with
            `plots.residuals` or with matplotlib.

            Then measure what you see. Call a validation house *expensive* if its prediction is
            above the mean of the validation predictions, and *cheap* if not. Give the MAE of each
            group.
        """,
        answer=ModelWork(
            {"model": "your first model"} | _PLOT | dict.fromkeys(GROUPS, "in dollars"),
            "from course_lib import plots"
            + _FIRST_MODEL
            + """
predicted = first_model.predict(validation[inputs])
errors = (validation["sale_price"] - predicted).abs()
expensive = predicted > predicted.mean()
valuation_diagnosis = {
    "model": first_model,
    "plot": plots.residuals(validation["sale_price"], predicted, unit="dollars"),
    "mae of the cheap": errors[~expensive].mean(),
    "mae of the expensive": errors[expensive].mean(),
}""",
            models.judge_diagnosis,
        ),
        hints=(
            "`ax = plots.residuals(actual, predicted)` draws the plot and gives you its axes.",
            "`expensive = predicted > predicted.mean()` is true or false for each house. Use it, "
            "and `~expensive`, to select from the absolute residuals.",
        ),
        solution="""
            The residuals form a funnel that also bends. A funnel alone would only say that the
            errors are larger on expensive houses. The bend says that a straight line has the wrong
            shape, and a log target can follow it.
        """,
        **_OWN_SPLIT,
    ),
    Question(
        id="valuation-second-model",
        objective=3,
        prompt="""
            Try to fix what your plot shows. Change the target (for example, to its log), the
            inputs or the kind of model, and fit this second model on `train`. Hand in both models,
            and the second model's residual plot for the validation houses, in dollars or in logs.

            The second model must have a lower validation MAE than the agency's rule. It does not
            have to beat your first model: a change that does not help is a result too.
        """,
        answer=ModelWork(
            {"first model": "as before", "second model": "a new one, under a new name"} | _PLOT,
            "from course_lib import plots"
            + _BOTH_MODELS
            + """
predicted = second_model.predict(validation[more])
valuation_second_model = {
    "first model": first_model,
    "second model": second_model,
    "plot": plots.residuals(validation["sale_price"], predicted, unit="dollars"),
}""",
            models.judge_second_model,
        ),
        hints=(
            "Do the residuals bend? Which columns has the first model not used?",
            "`TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)` "
            "learns the log of the price, and predicts in dollars. Fit it on the prices as they "
            "are.",
            "To use the text in `neighborhood`, make the first step of a pipeline "
            '`make_column_transformer((OneHotEncoder(handle_unknown="ignore", sparse_output=False),'
            ' ["neighborhood"]), remainder="passthrough")`.',
        ),
        solution="""
            The log target removes most of the bend. In dollars the funnel stays, as it should: a
            error of 10% is more dollars on an expensive house.
        """,
        **_OWN_SPLIT,
    ),
    Question(
        id="valuation-switch",
        objective=2,
        points=2,
        prompt=f"""
            Choose the model with the lower validation MAE. Compare it with the agency's rule,
            `{RULE_PER_SQ_FT} * validation["gr_liv_area"]`, on the validation houses. Give:

            - the gap in MAE: the rule's MAE minus your model's;
            - the two ends of a 95% confidence interval for that gap, from `compare` or from a
              paired bootstrap of your own with at least 1,000 resamples;
            - the refunds that your model would save in a year, at {100 * REFUND_PER_DOLLAR:g} cents
              for each dollar of an error and {VALUATIONS_A_YEAR} valuations.
        """,
        answer=ModelWork(
            {
                "model": "the one that you chose",
                "gap": "in dollars",
                "low": "the interval's lower end",
                "high": "its upper end",
                "saving": "in dollars a year",
            },
            "from course_lib import compare"
            + _BOTH_MODELS
            + f"""
rule = {RULE_PER_SQ_FT} * validation["gr_liv_area"]
rivals = {{"mine": second_model.predict(validation[more]), "rule": rule}}
gap = compare(validation["sale_price"], rivals, metric="mae").gaps["rule"]
valuation_switch = {{
    "model": second_model,
    "gap": gap.value,
    "low": gap.low,
    "high": gap.high,
    "saving": gap.value * {REFUND_PER_DOLLAR} * {VALUATIONS_A_YEAR},
}}""",
            models.judge_switch,
        ),
        hints=(
            '`result = compare(actual, {"mine": ..., "rule": ...}, metric="mae")` finds the gap. '
            '`result.gaps["rule"]` has a `.value`, a `.low` and a `.high`.',
            "The gap is how many dollars closer an average valuation is. Each of those dollars "
            "saves a few cents, on every valuation of the year.",
        ),
        solution="""
            An interval that does not include 0 says that chance does not explain the gap. The
            interval from `compare` is wider than a bootstrap of single houses, because houses that
            stand near each other have similar errors.
        """,
        **_OWN_SPLIT,
    ),
    Question(
        id="valuation-report",
        objective=3,
        prompt="""
            Collect the rest of the evidence on the model that you chose. On the validation houses,
            give its MAE, its R², its bias (the mean of actual − predicted), and the three houses
            with the largest errors in dollars.
        """,
        answer=ModelWork(
            {
                "model": "the one that you chose",
                "mae": "in dollars",
                "r2": "a number",
                "bias": "in dollars, with its sign",
                "worst rows": "a list of three labels from validation.index",
            },
            "from course_lib import report"
            + _BOTH_MODELS
            + """
predicted = second_model.predict(validation[more])
scores = report(validation["sale_price"], predicted, y_train=train["sale_price"], unit="dollars")
valuation_report = {
    "model": second_model,
    "mae": scores["mae"],
    "r2": scores["r2"],
    "bias": scores["bias"],
    "worst rows": [error.row for error in scores.worst],
}""",
            models.judge_report,
        ),
        hints=(
            '`report(validation["sale_price"], predicted)` shows all four.',
            "Or work from the residuals, a pandas Series: `residuals.abs().nlargest(3).index`.",
        ),
        solution="Read the worst rows with `validation.loc` before you write your recommendation.",
        **_OWN_SPLIT,
    ),
    Question(
        id="valuation-final-model",
        objective=2,
        points=2,
        prompt=f"""
            You used the validation houses to choose a model, so its score on them may be a little
            too good. The fair score comes from houses that had no part in any choice.

            Hand in the model that you chose, and the one that you rejected. The check confirms
            that you chose the lower validation MAE. Then it scores your model on the sales of
            {TEST_YEAR}, where it must beat the agency's rule.

            Do this once, and report the result. A lower test MAE earns no extra marks. If you
            change the model to improve it, those houses are no longer a fair test.
        """,
        answer=ModelWork(
            {"chosen model": "fitted on train, as before", "rejected model": "the other one"},
            _BOTH_MODELS
            + """
first_misses = (validation["sale_price"] - first_model.predict(validation[inputs])).abs()
second_misses = (validation["sale_price"] - second_model.predict(validation[more])).abs()
if second_misses.mean() < first_misses.mean():
    valuation_final_model = {"chosen model": second_model, "rejected model": first_model}
else:
    valuation_final_model = {"chosen model": first_model, "rejected model": second_model}""",
            models.judge_final_model,
        ),
        hints=(
            "Which metric do the agency's refunds follow? Which houses are for choosing?",
            "Compute each model's MAE on `validation`. Choose the lower one.",
        ),
        solution="""
            The training houses fit a model, the validation houses choose one, and the test houses
            score it once. Report the test score.
        """,
        **_OWN_SPLIT,
    ),
]
