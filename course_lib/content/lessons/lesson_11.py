from course_lib.questions.kinds import Choice, Number, Right, Slip, TrueFalse, Wrong
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

RIVER = """
    river_actual = np.array([52.0, 61.0, 75.0, 58.0, 40.0, 66.0, 49.0, 70.0])
    river_lower = np.array([48.0, 55.0, 60.0, 58.0, 43.0, 59.0, 44.0, 62.0])
    river_upper = np.array([58.0, 67.0, 73.0, 68.0, 51.0, 73.0, 54.0, 76.0])
"""
AMES = """
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.model_selection import train_test_split

    from course_lib import datasets, metrics, plots, report

    inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
    rest, test = train_test_split(datasets.ames(under_sq_ft=4000), test_size=1000, random_state=0)
    train, calibration = train_test_split(rest, test_size=500, random_state=0)
    y_true = test["sale_price"]
"""
QUANTILE_MODELS = f"""{AMES}
    low_model = HistGradientBoostingRegressor(loss="quantile", quantile=0.05)
    high_model = HistGradientBoostingRegressor(loss="quantile", quantile=0.95)
    low_model.fit(train[inputs], train["sale_price"])
    high_model.fit(train[inputs], train["sale_price"])
"""
MODEL = f"""{AMES}
    model = HistGradientBoostingRegressor().fit(train[inputs], train["sale_price"])
    y_pred = model.predict(test[inputs])
"""
CONFORMAL = f"""{MODEL}
    sizes = np.abs(calibration["sale_price"] - model.predict(calibration[inputs]))
    margin_90 = np.sort(sizes)[int(np.ceil((len(sizes) + 1) * 0.9)) - 1]
    lower_90, upper_90 = y_pred - margin_90, y_pred + margin_90
"""
WITH_THE_MARGIN = """
    import pandas as pd

    def residuals_and_margin():
        title = "The errors grow with the price, but the margin does not"
        ax = plots.residuals(y_true, y_pred, unit="$", title=title)
        ax.axhspan(-margin_90, margin_90, color=plots.style.SKY, alpha=0.25, zorder=0)
        alt = "The residuals form a funnel. At high prices, many are outside the margin."
        return plots.describe(ax, alt)
"""

RANK_RULE = "The rank is (n + 1) × the promise, rounded up."
TOO_EARLY = "{answer} is one place too early in the sorted sizes. " + RANK_RULE
TOO_LATE = "{answer} is one place too late in the sorted sizes. Python counts from 0: subtract 1."
NOT_THE_RANK = (
    "{answer} is the usual quantile. It is close, but a little too small for the guarantee. Sort "
    "the sizes, and take one of them. " + RANK_RULE
)
OTHER_ROWS = (
    Instead(
        "calibration",
        "train",
        "{answer} comes from the training houses. The model has learnt from them, so its "
        "errors there are too small. Use the calibration houses.",
        "calibrated-on-training-rows",
    ),
    Instead(
        "calibration",
        "test",
        "{answer} comes from the test houses, so they could no longer test it. Use the "
        "calibration houses.",
        "calibrated-on-test-rows",
    ),
)

QUESTIONS = [
    Question(
        id="score-the-river",
        lesson=11,
        objective=1,
        prompt="A river's level, in cm, was forecast on eight days with **80%** intervals. Compute "
        "their coverage as `river_coverage`, a fraction. Compute their interval score as "
        "`river_score`.",
        answer=Code(
            {"river_coverage": "the coverage", "river_score": "the interval score"},
            """
            river_inside = (river_lower <= river_actual) & (river_actual <= river_upper)
            river_coverage = np.mean(river_inside)

            river_width = river_upper - river_lower
            river_below = np.maximum(river_lower - river_actual, 0)
            river_above = np.maximum(river_actual - river_upper, 0)
            river_score = np.mean(river_width + 2 / 0.2 * (river_below + river_above))
            """,
            Instead(
                "<=",
                "<",
                "{answer} leaves out the day that is exactly on an end. The ends count as inside.",
                "ends-left-out",
            ),
            Instead(
                " & (river_actual <= river_upper)",
                "",
                "{answer} checks only one end. A value can be too high, or too low.",
                "one-end-checked",
            ),
            Instead(
                "np.mean(river_inside)",
                "1 - np.mean(river_inside)",
                "{answer} is the share outside the intervals. Coverage counts the others.",
                "share-not-covered",
            ),
            Instead(
                "np.mean(river_inside)",
                "100 * np.mean(river_inside)",
                "{answer} is a percentage. Give a fraction, from 0 to 1.",
                "percent-not-fraction",
            ),
            Instead(
                "np.mean(",
                "np.sum(",
                "{answer} is the total for the eight days. Take the mean.",
                "sum-not-mean",
            ),
            Instead(
                "2 / 0.2",
                "2 / 0.1",
                "{answer} is the score for 90% intervals. These promise 80%, so α is 0.2. In "
                "`interval_score`, give `confidence=0.8`.",
                "penalty-factor",
            ),
            *(
                Instead(
                    "2 / 0.2",
                    factor,
                    "{answer} uses the wrong factor. It is 2 / α, and α is the share that may be "
                    "outside: 0.2.",
                    "penalty-factor",
                )
                for factor in ("2 / 0.8", "1 / 0.2", "1")
            ),
            Instead(
                "2 / 0.2",
                "0",
                "{answer} is the mean width. Add the penalty for the days that are outside.",
                "width-only",
            ),
            Instead(
                "river_width + ",
                "",
                "{answer} is the mean penalty. Every day also costs its width.",
                "penalty-only",
            ),
            *(
                Instead(
                    "river_below + river_above",
                    side,
                    "{answer} has a penalty on one side only. One day is below its interval, and "
                    "another is above.",
                    "one-end-checked",
                )
                for side in ("river_below", "river_above")
            ),
            given=RIVER,
            starter=RIVER + "\n    # Compute river_coverage and river_score.",
        ),
        hints=(
            "Start with the coverage. Compare each actual value with both ends, and join the two "
            "tests with `&`.",
            "For an 80% interval, α is 0.2. Each day costs its width, plus 2 / α times its "
            "distance outside.",
            "`metrics.interval_score` does this for you, if you give it `confidence=0.8`.",
        ),
        solution="`metrics.interval_coverage` and `metrics.interval_score` give the same numbers. "
        "Eight days are too few to show whether the promise is kept.",
    ),
    Question(
        id="conformal-for-eighty",
        lesson=11,
        objective=2,
        prompt="A buyer wants narrower intervals, and accepts **80%** coverage. For the same "
        "`model`, compute the conformal margin as `margin_80`. Then compute the coverage on the "
        "test houses as `coverage_80`.",
        answer=Code(
            {"margin_80": "the margin", "coverage_80": "the coverage on the test houses"},
            """
            errors = calibration["sale_price"] - model.predict(calibration[inputs])
            rank_80 = int(np.ceil((len(errors) + 1) * 0.8))
            margin_80 = np.sort(np.abs(errors))[rank_80 - 1]
            coverage_80 = metrics.interval_coverage(y_true, y_pred - margin_80, y_pred + margin_80)
            """,
            Instead(
                "y_pred - margin_80, y_pred + margin_80",
                "lower_90, upper_90",
                "{answer} is the coverage of the 90% intervals. Make new ends from `margin_80`.",
            ),
            Instead(
                "metrics.interval_coverage(y_true, y_pred - margin_80, y_pred + margin_80)",
                "np.mean(np.abs(errors) <= margin_80)",
                "{answer} is the coverage of the calibration houses. The margin was chosen to fit "
                "them, so this tests nothing. Use the test houses.",
                "calibrated-on-test-rows",
            ),
            *OTHER_ROWS,
            Instead(
                "np.sort(np.abs(errors))",
                "np.sort(errors)",
                "{answer} comes from residuals with their signs. Sort their sizes.",
                "signed-margin",
            ),
            Instead("(len(errors) + 1)", "len(errors)", TOO_EARLY, "conformal-rank"),
            Instead("[rank_80 - 1]", "[rank_80]", TOO_LATE, "conformal-rank"),
            Instead(
                "np.sort(np.abs(errors))[rank_80 - 1]",
                "np.quantile(np.abs(errors), 0.8)",
                NOT_THE_RANK,
                "conformal-rank",
            ),
            Instead(
                "* 0.8",
                "* 0.9",
                "{answer} is the margin for 90%. The margin already covers both sides, so use 0.8 "
                "for 80%.",
            ),
            Instead(
                "np.sort(np.abs(errors))",
                "np.array(np.abs(errors))",
                "{answer} is one house's error, taken before sorting. Sort the sizes first.",
            ),
            given=CONFORMAL,
            starter="# Compute margin_80, then coverage_80.",
        ),
        hints=(
            "The margin comes from the calibration houses. Only the promise changes.",
            "Find the rank with 0.8 in place of 0.9. Call it `rank_80`, and take "
            "`np.sort(sizes)[rank_80 - 1]`.",
            "The new ends are `y_pred - margin_80` and `y_pred + margin_80`. Give them to "
            "`metrics.interval_coverage`, after `y_true`.",
        ),
        solution="A lower promise gives a smaller margin. The coverage differs a little from the "
        "promise, because both the calibration houses and the test houses are random samples.",
    ),
    Question(
        id="conformal-with-a-poor-model",
        lesson=11,
        objective=2,
        prompt="""
            A model of house prices has 90% intervals from split conformal prediction. We replace it
            with a poor model, which always predicts the mean training price. Then we compute the
            margin again.

            **Claim:** the intervals will still cover about 90% of the test houses.
        """,
        answer=TrueFalse(
            True,
            Right(
                "Larger errors will lead to a larger margin",
                "The margin is measured on this model's own errors, so it grows with them.",
            ),
            Wrong(
                "The margin is the same for every model",
                "The margin is one of the model's own errors on the calibration houses.",
            ),
            Wrong(
                "The method needs a model with a high R²",
                "The method sorts the sizes of the calibration errors, and takes one of them. "
                "Does that need good predictions?",
            ),
            Wrong(
                "The method needs errors that have a bell shape",
                "The method only sorts the errors. Their distribution can have any shape.",
            ),
            if_wrong="The guarantee has one assumption, and it is about the rows, not the model.",
        ),
        hints=(
            "What happens to the calibration errors when the model is poor?",
            "The margin is still larger than about 90% of the calibration errors. Are the test "
            "errors different from those?",
        ),
        solution="The coverage stays, but the intervals become much wider. So compare models by "
        "width or by the interval score, and never by coverage alone.",
    ),
    Question(
        id="two-towns-below-the-promise",
        lesson=11,
        objective=3,
        prompt="""
            A model's prediction intervals promise 90% coverage. They cover 8 of 10 test houses in a
            village (80%), and 332 of 400 in a city (83%). Where is there clear evidence that they
            cover too little?
        """,
        answer=Choice(
            Right(
                "Only in the city",
                "The city's gap of 7 points is more than four standard errors. The village's gap "
                "of 10 points is about one.",
            ),
            Wrong(
                "Only in the village",
                "The village's coverage is lower, but one more house inside would make it 90%.",
                "small-group-trusted",
            ),
            Wrong(
                "In the village and in the city",
                "Both are below 90%. But with good intervals, how often would 2 of 10 be outside?",
                "small-group-trusted",
            ),
            Wrong(
                "Neither in the village nor in the city",
                "With 400 houses, the standard error is only 1.5 percentage points.",
            ),
        ),
        hints=(
            "Compute √(0.9 × 0.1 / n) for each place.",
            "The standard errors are 9.5 and 1.5 percentage points. Compare each gap with its own.",
        ),
        solution="The village's intervals may be too narrow as well. Ten houses cannot show it.",
    ),
    Question(
        id="margin-from-ten-errors",
        lesson=11,
        objective=2,
        prompt="A model predicts how long a repair takes. These are the residuals of its ten "
        "calibration rows. What is the conformal margin for 80% intervals?",
        given={"residuals": [3, -12, 1, 7, -2, 20, -5, 9, -4, 6]},
        unit="minutes",
        answer=Number(
            "np.sort(np.abs(residuals))[9 - 1]",
            Slip(
                "np.sort(np.abs(residuals))[8 - 1]",
                "{answer} is too small. Remove the signs, and sort the sizes. The rank is "
                "(n + 1) × 0.8, rounded up.",
                "conformal-rank",
            ),
            Slip(
                "np.max(np.abs(residuals))",
                "{answer} is one place too late. The smallest size has rank 1.",
                "conformal-rank",
            ),
            unit="minutes",
            exact=True,
        ),
        hints=(
            "Remove the signs, and sort the sizes from the smallest to the largest.",
            "The rank is 11 × 0.8, rounded up.",
        ),
        solution="The rank is 9, so a new error is inside with a chance of 9 in 11, which is 82%. "
        "Rank 8 would give only 8 in 11, which is 73%.",
    ),
    Question(
        id="margin-for-new-houses",
        further=True,
        lesson=11,
        objective=3,
        prompt="A builder cares only about houses built in 2000 or later (`year_built`). Compute a "
        "90% conformal margin for this group alone, as `builder_margin`. Keep the same `model`.",
        answer=Code(
            {"builder_margin": "the margin for this group"},
            """
            recent = calibration[calibration["year_built"] >= 2000]
            recent_sizes = np.abs(recent["sale_price"] - model.predict(recent[inputs]))
            recent_rank = int(np.ceil((len(recent) + 1) * 0.9))
            builder_margin = np.sort(recent_sizes)[recent_rank - 1]
            """,
            Instead(
                '[calibration["year_built"] >= 2000]',
                "",
                "{answer} is the margin for all houses. Keep only the group's calibration houses.",
                "average-for-every-group",
            ),
            *OTHER_ROWS,
            # Leaving out the year 2000 happens to give the same margin as this slip.
            Instead(
                "[recent_rank - 1]",
                "[recent_rank]",
                "{answer} is a little too large. Check that you kept the year 2000, with `>=`. "
                "Then check that you subtracted 1 from the rank: Python counts from 0.",
            ),
            Instead("[recent_rank - 1]", "[recent_rank - 2]", TOO_EARLY, "conformal-rank"),
            Instead(
                "np.sort(recent_sizes)[recent_rank - 1]",
                "np.quantile(recent_sizes, 0.9)",
                NOT_THE_RANK,
                "conformal-rank",
            ),
            given=MODEL,
            starter="# Compute builder_margin.",
        ),
        hints=(
            'First choose the rows: `calibration[calibration["year_built"] >= 2000]`.',
            "Then repeat the conformal steps on those rows. The n in the rank is now their number.",
        ),
        solution="This margin is larger than the one for all houses. It is also less exact, "
        "because it comes from fewer rows.",
    ),
    Question(
        id="intervals-in-a-new-city",
        further=True,
        lesson=11,
        objective=2,
        prompt="""
            A model of house prices has 90% conformal intervals, with a margin from sales in the
            town of Ames. A bank wants to use it in another city. What would give it the conformal
            guarantee there?
        """,
        answer=Choice(
            Right(
                "A margin from a random sample of that city's sales",
                "Then the calibration rows and the new rows come from the same source.",
            ),
            Wrong(
                "A margin from a much larger sample of sales in Ames",
                "More rows make the margin more exact for Ames. The other city's errors can "
                "still be different.",
                "not-exchangeable",
            ),
            Wrong(
                "A margin from a large sample of that city's luxury sales",
                "These are not exchangeable with that city's other sales.",
                "not-exchangeable",
            ),
            Wrong(
                "The same margin, since it holds for any model",
                "It holds for any model, but not for any rows.",
                "not-exchangeable",
            ),
        ),
        hints=(
            "The guarantee has one assumption. Which two sets of rows is it about?",
            "The calibration rows must be like the rows that will be predicted.",
        ),
        solution="The model may stay the same, although its intervals may then be wide. The "
        "guarantee lasts only while new sales are like the calibration sales.",
    ),
]

VOTES = [
    Vote(
        id="quantile-models-coverage",
        prompt="We asked for the 5% quantile and the 95% quantile. What share of the **test** "
        "houses have a price between the two predictions?",
        guesses=(
            Guess("Less than 85%", "coverage < 0.85"),
            Guess("From 85% to 95%", "0.85 <= coverage <= 0.95"),
            Guess("More than 95%", "coverage > 0.95"),
        ),
        given=QUANTILE_MODELS,
        code="""
            for name, rows in [("Training", train), ("Test", test)]:
                low = low_model.predict(rows[inputs])
                high = high_model.predict(rows[inputs])
                coverage = np.mean((low <= rows["sale_price"]) & (rows["sale_price"] <= high))
                print(f"{name} houses: coverage {coverage:.1%}")
        """,
        explanation="""
            Only 76%. The two models overfit: they follow the training houses too closely, so
            their intervals are too narrow for new houses. Quantile models can give each row its
            own width, which is useful. But they guarantee nothing, so always measure their
            coverage on rows that they have not seen.
        """,
    ),
    Vote(
        id="coverage-by-predicted-price",
        prompt="Look again at our 90% intervals. We sort the test houses by predicted price, "
        "and make four groups of equal size. What is the coverage in the **cheapest** group?",
        guesses=(
            Guess("Less than 85%", "cheapest < 0.85"),
            Guess("From 85% to 95%", "0.85 <= cheapest <= 0.95"),
            Guess("More than 95%", "cheapest > 0.95"),
        ),
        given=CONFORMAL + WITH_THE_MARGIN,
        code="""
            names = ["Cheapest", "Second", "Third", "Most expensive"]
            quarter = pd.qcut(y_pred, 4, labels=names)
            result = report(
                y_true, y_pred, groups=quarter,
                also="interval_coverage", lower=lower_90, upper=upper_90,
            )
            print("Group          Coverage    Bias")
            for name in names:
                scores = result.groups[name]
                print(f"{name:15}{scores['interval_coverage']:8.1%}{scores['bias']:8,.0f}")
            cheapest = result.groups["Cheapest"]["interval_coverage"]
        """,
        picture="residuals_and_margin()",
        explanation="""
            It is 98%, and the most expensive group gets only 80%. The errors grow with the price,
            but every house has the same margin: the blue band. Each group's bias is small beside
            that margin, so the problem is the width.

            The guarantee is about the average over all rows. This is called **marginal
            coverage**. Coverage for one kind of row is **conditional coverage**, and the method
            does not promise it.
        """,
    ),
]
