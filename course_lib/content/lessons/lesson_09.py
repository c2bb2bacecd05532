from course_lib.questions.kinds import Choice, Matching, Number, Pair, Right, Slip, Wrong
from course_lib.questions.kinds.results_task import Results
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

FLOWERS = """
    flowers_wanted = np.array([30.0, 42.0, 25.0, 38.0])
    flowers_forecast = np.array([34.0, 37.0, 31.0, 36.0])
"""
YEARS = """
    import pandas as pd
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.linear_model import LinearRegression

    from course_lib import compare, datasets, plots, report

    houses = datasets.ames(under_sq_ft=4000)
    places = pd.get_dummies(houses["neighborhood"], dtype=int)
    houses = houses.join(places)
    train = houses[houses["year_sold"] <= 2008]
    validation = houses[houses["year_sold"] == 2009]
    test = houses[houses["year_sold"] == 2010]
"""
MODELS = (
    YEARS
    + """
    inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
    old_model = LinearRegression().fit(train[inputs], train["sale_price"])
    more = [*inputs, "year_remod_add", "fireplaces", *places.columns]
    new_model = TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)
    new_model.fit(train[more], train["sale_price"])
    actual = validation["sale_price"]
    old, new = old_model.predict(validation[inputs]), new_model.predict(validation[more])
"""
)
_LOG_MODEL = "TransformedTargetRegressor(LinearRegression(), func=np.log, inverse_func=np.exp)"

QUESTIONS = [
    Question(
        id="four-clients",
        lesson=9,
        objective=1,
        prompt="""
            Give each client a primary metric.

            - **Wholesaler**: "Each box of error costs the same, too many or too few."
            - **Power grid**: "One large error costs far more than ten small ones with the same
              total."
            - **Airline**: "A meal too few costs us far more than a meal too many."
            - **Clinic**: "An error of up to ten minutes in a waiting time is fine. Any larger
              error brings one complaint."
        """,
        answer=Matching(
            Pair("Wholesaler", "MAE", "Twice the error costs exactly twice as much."),
            Pair("Power grid", "RMSE", "The cost grows faster than the error."),
            Pair("Airline", "Pinball loss", "The direction of the error matters."),
            Pair("Clinic", "Tolerance accuracy", "An error is either acceptable or not."),
            spare=("MAPE",),
        ),
        hints=(
            "Draw each client's cost against the error. Is it a V, a U, an uneven V or a step?",
            "Each metric gives every error a cost. Which metric has each of those shapes?",
        ),
        solution="A V is absolute error, and a U is squared error. An uneven V is pinball loss, "
        "and a step is a tolerance.",
    ),
    Question(
        id="price-the-choice",
        further=True,
        lesson=9,
        objective=1,
        prompt="""
            A milk seller loses £3 for each box of error in its daily forecast, too high or too low.
            Model P has MAE 6 boxes and RMSE 13. Model Q has MAE 8 and RMSE 9.
            Over 300 days, how many pounds does the right model save, compared with the other?
        """,
        answer=Number(
            "(8 - 6) * 3 * 300",
            Slip(
                "(13 - 9) * 3 * 300",
                "{answer} uses the gap in RMSE. Does a box cost this seller more when the error "
                "is large?",
            ),
            Slip("6 * 3 * 300", "{answer} is the whole cost of P. Compare it with the other."),
            Slip("(8 - 6) * 3", "{answer} is the saving on one day."),
            Slip("(8 - 6) * 300", "{answer} is the saving in boxes. Each has a price."),
            unit="pounds",
        ),
        hints=(
            "Which metric does this seller's daily cost follow?",
            "A model's cost is its average error, times the cost of a box, times the days.",
        ),
        solution="The cost follows the MAE, so P is right for this seller, despite its RMSE.",
    ),
    Question(
        id="usable-guess",
        further=True,
        lesson=9,
        objective=2,
        prompt="""
            A delivery company judges its models by MAE. Here are the delivery times in its training
            and test rows. A usable baseline is the best constant guess that it could make in
            advance. What MAE does that baseline get on the test rows?
        """,
        given={"train": [2, 3, 4, 6, 20], "test": [3, 5, 16]},
        unit="days",
        answer=Number(
            "abs(test - np.median(train)).mean()",
            Slip(
                "abs(test - test.mean()).mean()",
                "{answer} guesses the mean of the test rows, which nobody knows in advance.",
                "baseline-from-test-rows",
            ),
            Slip(
                "abs(test - np.median(test)).mean()",
                "{answer} guesses the median of the test rows, which nobody knows in advance.",
                "baseline-from-test-rows",
            ),
            Slip(
                "abs(test - train.mean()).mean()",
                "{answer} guesses the training mean. That suits squared error.",
            ),
            Slip(
                "abs(train - np.median(train)).mean()",
                "{answer} has the right guess, scored on the training rows.",
                "scored-on-training-rows",
            ),
            Slip("np.median(train)", "{answer} is the right guess. Now score it on the test rows."),
            unit="days",
        ),
        hints=(
            "Which rows may the guess come from? Which constant does MAE reward?",
            "Guess the training median for each of the three test rows.",
        ),
        solution="""
            The training median, 4, has errors of 1, 1 and 12. The test rows' own median would score
            a little better, but you could not have known it.
        """,
    ),
    Question(
        id="cut-by-sixty",
        further=True,
        lesson=9,
        objective=2,
        prompt="""
            A vendor (seller) says: "Our model reduces the error by 60%." On your test rows its RMSE
            is 18, and the baseline's is 45. The spreadsheet that you use today has 20. By what
            share would the model reduce your RMSE? Give a fraction or a percentage.
        """,
        given={"vendor": 18, "baseline": 45, "today": 20},
        answer=Number(
            "1 - vendor / today",
            Slip(
                "1 - vendor / baseline",
                "{answer} is the reduction from the baseline, which is not what you use today.",
            ),
            Slip("today / vendor - 1", "{answer} divides by the new error. Start from today's."),
            Slip(
                "(today - vendor) / baseline",
                "{answer} is the gain as a share of the baseline's error, not of yours.",
            ),
            Slip("vendor / today", "{answer} is the share of your error that would remain."),
            share=True,
        ),
        hints=("What would the model replace?", "Divide the fall in RMSE by today's RMSE."),
        solution="The claim is true, but your spreadsheet already has nearly all of that gain.",
    ),
    Question(
        id="cafe-takings",
        lesson=9,
        objective=3,
        prompt="""
            A model of a café's sales beats the one in use. Its five worst test days are all public
            holidays, correctly recorded, and all forecast far too low. The café opens on holidays.
            What belongs in your recommendation?
        """,
        answer=Choice(
            Right(
                "Use it, and let a person plan the holidays until the model has a feature for them",
                "Holidays are known in advance, so a person can handle them until it is fixed.",
            ),
            Wrong(
                "Use it, and report its score without those five days, as they are outliers",
                "They are real days on which the café needs a forecast. Leaving them out "
                "makes the score look better than it is.",
            ),
            Wrong(
                "Reject it, as a model with a known weak point is not safe",
                "Every model has one, and the café would keep a model that is worse.",
            ),
            Wrong(
                "Use it, and raise all its forecasts so that those five days are right",
                "That would make all the ordinary days worse, to help a few.",
            ),
        ),
        hints=(
            "Are those days mistakes in the data, or outside the model's job?",
            "Can the café know in advance which days the model will get wrong?",
        ),
        solution="Worst rows that share a cause show what to check, and what feature to add.",
    ),
    Question(
        id="line-for-the-manager",
        lesson=9,
        objective=3,
        prompt="""
            All four sentences are true of a new model of daily parcel counts. Which one best helps
            a manager decide whether to change to it?
        """,
        answer=Choice(
            Right(
                "On new days, its error is 40 of about 900 parcels; our method's error is 65",
                "It has unseen rows, a unit, a typical value and the real rival.",
            ),
            Wrong(
                "On new days, it explains 91% of the variation in the number of parcels",
                "That does not say how large an error is, or how today's method does.",
            ),
            Wrong(
                "On the training days, it is wrong by 12 of about 900 parcels; our method, by 65",
                "A score on the training days is too good: the model has seen them.",
            ),
            Wrong(
                "On new days, it is wrong by 40 parcels; one fixed guess is wrong by 150",
                "The manager does not use one fixed number today.",
            ),
        ),
        hints=(
            "Which rows was each figure measured on?",
            "The manager is choosing between two things. Which sentences name both?",
        ),
        solution="Give the held-out error in its unit, beside a typical value and today's method.",
    ),
    Question(
        id="bakery-upgrade",
        further=True,
        lesson=9,
        objective=3,
        prompt="""
            A new model lowers a bakery's MAE by 2 loaves a day, with a 95% interval of 1.5 to 2.5.
            Each loaf of error costs £1. The model would cost £3,000 a year more to run. What do you
            recommend?
        """,
        answer=Choice(
            Right(
                "Keep the old model: this gain costs more than it saves",
                "Even 2.5 loaves a day is less than £1,000 a year.",
            ),
            Wrong(
                "Change to the new model: the interval excludes 0, so the gain is real",
                "A real gain can still be too small. What is it worth in pounds a year?",
            ),
            Wrong(
                "Keep the old model: the gain is probably luck",
                "The interval is far from 0, so luck is a poor explanation.",
            ),
            Wrong(
                "Wait: more test days are needed before anyone can decide",
                "Turn both ends of the interval into pounds. Does the decision change?",
            ),
        ),
        hints=("What is 2 loaves a day worth in a year?", "Compare that with the extra cost."),
        solution="The interval says whether a gap is real. The cost says whether it matters.",
    ),
    Question(
        id="cost-of-the-flowers",
        further=True,
        lesson=9,
        objective=1,
        prompt="""
            A made-up shop buys as many flowers as its forecast says. It loses £4 for each flower
            too few, and £1 for each flower too many. Compute `flower_alpha`, the `alpha` for its
            pinball loss, and `flower_cost`, the total pounds that it loses in these four days.
        """,
        answer=Code(
            {"flower_alpha": "alpha", "flower_cost": "the total cost, in pounds"},
            """
            flower_alpha = 4 / (4 + 1)
            flower_errors = flowers_wanted - flowers_forecast
            too_few = flower_errors > 0
            flower_cost = 4 * flower_errors[too_few].sum() - flower_errors[~too_few].sum()
            """,
            Instead(
                "4 / (4 + 1)",
                "1 / (4 + 1)",
                "{answer} is the share for a forecast that is too high. `alpha` is the share for "
                "one that is too low.",
                "pinball-reversed",
            ),
            *(
                Instead(
                    "4 / (4 + 1)",
                    ratio,
                    "{answer} divides one cost by the other. Divide by the sum of both costs.",
                )
                for ratio in ("4 / 1", "1 / 4")
            ),
            Instead(
                "flowers_wanted - flowers_forecast",
                "flowers_forecast - flowers_wanted",
                "{answer} charges £4 when the forecast is too high. There are too few flowers when "
                "it is too low.",
                "pinball-reversed",
            ),
            Instead(
                ".sum() - ",
                ".sum() + ",
                "{answer} counts the extra flowers as a gain. Their residuals are negative, but "
                "their cost is positive.",
                "signed-errors",
            ),
            Instead(".sum()", ".sum() / 4", "{answer} is the cost for one day. Give the total."),
            *(
                Instead(
                    ".sum()",
                    f".sum() / {divisor}",
                    f"{{answer}} is the {which} pinball loss, which uses 0.8 and 0.2 in place of "
                    "£4 and £1. Give the total in pounds.",
                )
                for divisor, which in ((5, "total"), (20, "mean"))
            ),
            given=FLOWERS,
            starter=FLOWERS + "\n    # Your code",
        ),
        hints=(
            "`alpha` is the cost of being too low, divided by the sum of both costs.",
            "Compute the residuals. A positive one means too few flowers.",
            "Use a mask such as `residuals > 0` to add up each side. Make both totals positive, "
            "and multiply each by its cost.",
        ),
        solution="The total cost is 5 times the total pinball loss, so both rank forecasts alike.",
    ),
    Question(
        id="lenders-baseline",
        lesson=9,
        objective=2,
        prompt="""
            A **usable baseline** is one constant that we could know in advance, and that suits
            the metric. Find the lender's, and its validation MAE. Put them in a dictionary, which
            gives each value a name: `baseline = {"guess": ..., "mae": ...}`.
        """,
        answer=Results(
            "baseline",
            ["guess", "mae"],
            """
            one_price = train["sale_price"].median()
            sizes = (validation["sale_price"] - one_price).abs()
            baseline = {"guess": one_price, "mae": sizes.mean()}
            """,
            Instead(
                ".median()",
                ".mean()",
                "{answer} is the training mean, which suits RMSE. Which constant gives the lowest "
                "MAE?",
                "median-mean-mixup",
            ),
            *(
                Instead(
                    'train["sale_price"].median()',
                    f'{rows}["sale_price"].{average}()',
                    f"{{answer}} comes from `{rows}`, which has prices that nobody knew in "
                    "advance. Use the training houses.",
                    "baseline-from-test-rows",
                )
                for rows in ("houses", "validation", "test")
                for average in ("median", "mean")
            ),
            Instead(
                "validation[",
                "train[",
                "{answer} is the MAE on the training houses. Score the validation houses.",
                "scored-on-training-rows",
            ),
            Instead(
                "validation[",
                "test[",
                "{answer} is the MAE on the test houses. Keep them for the end.",
                "chose-on-test-rows",
            ),
            Instead(
                ".abs()",
                "",
                "{answer} lets positive and negative errors cancel. Take their sizes first.",
                "signed-errors",
            ),
            given=YEARS,
            starter="# Use NumPy or pandas: scikit-learn's MAE does not accept a single guess.",
        ),
        hints=(
            "The constant must come from `train`. MAE is lowest at the median (lesson 04).",
            'Subtract `train["sale_price"].median()` from the validation prices.',
            "Use `.abs().mean()` on those residuals. Then put both numbers in the dictionary.",
        ),
        solution="A usable baseline is the training median for MAE, or the training mean for RMSE.",
    ),
    Question(
        id="price-a-smaller-model",
        lesson=9,
        objective=2,
        prompt="""
            Is the log target alone useful? Fit a log model on just `inputs`, and compare it with
            `old`. Compute:

            - `small_pred`: its validation predictions
            - `small_saving`: the dollars that it saves in a year
            - `small_is_clear`: whether the gap's whole interval is above 0
        """,
        answer=Code(
            {
                "small_pred": "the predictions",
                "small_saving": "dollars a year",
                "small_is_clear": "True or False",
            },
            f"""
            small_model = {_LOG_MODEL}
            small_model.fit(train[inputs], train["sale_price"])
            small_pred = small_model.predict(validation[inputs])
            two_models = {{"small": small_pred, "old": old}}
            small_gap = compare(actual, two_models, metric="mae").gaps["old"]
            small_saving = small_gap.value * 0.02 * 600
            small_is_clear = small_gap.low > 0
            """,
            *(
                Instead(
                    'fit(train[inputs], train["sale_price"])',
                    f'fit({rows}[inputs], {rows}["sale_price"])',
                    f"This model was fitted on `{rows}`, so it has seen the prices that it "
                    "predicts. Fit it on `train`.",
                    "scored-on-training-rows",
                )
                for rows in ("validation", "houses")
            ),
            *(
                Instead(
                    "small_pred = small_model.predict(validation[inputs])",
                    f"small_pred = small_model.predict({rows}[inputs])\n"
                    f'actual, old = {rows}["sale_price"], old_model.predict({rows}[inputs])',
                    f"These are predictions for `{rows}`. Compare models on the validation houses.",
                    mistake,
                )
                for rows, mistake in (
                    ("train", "scored-on-training-rows"),
                    ("test", "chose-on-test-rows"),
                )
            ),
            Instead(
                "> 0",
                "> 0\nsmall_pred = np.log(small_pred)",
                "These are logs. `TransformedTargetRegressor` turns them back into dollars.",
                "logs-not-undone",
            ),
            Instead(
                "> 0",
                "> 0\nsmall_pred = old",
                "These are the old model's predictions. Your model needs a log target.",
            ),
            Instead(
                "[inputs]",
                "[more]",
                "These are the predictions with all the features in `more`. Use only `inputs`.",
            ),
            Instead(
                ', metric="mae"',
                "",
                '{answer} uses the gap in RMSE, the default of `compare`. Add `metric="mae"`.',
            ),
            Instead(" * 0.02 * 600", "", "{answer} is the gap in MAE. Turn it into money."),
            Instead(
                "small_gap.value",
                "-small_gap.value",
                "{answer} has the wrong sign. The gain is the old MAE minus yours.",
            ),
            Instead(".value", ".low", "{answer} uses the lower end. Use the gap's `.value`."),
            Instead("> 0", "< 0", "Print the gap's `.low`. Is it above 0?"),
            Instead("0.02", "2", "{answer} is in cents. 2 cents is 0.02 dollars."),
            Instead(" * 600", "", "{answer} is for one house. The lender values 600 a year."),
            Instead(" * 0.02", "", "{answer} is in dollars of error. Each of them costs 2 cents."),
            given=MODELS,
            starter="# Your code",
        ),
        hints=(
            "Make a model like `new_model` under a new name, and fit it on `train[inputs]`.",
            'Give `compare` a dictionary with your predictions and `old`, and `metric="mae"`. '
            'Then `.gaps["old"]` is how far the old model is behind. (A `KeyError` means that '
            "you asked for the leader's gap, or used another name.)",
            "Each dollar of the gap's `.value` is worth `0.02 * 600` a year. Is `.low` above 0?",
        ),
        solution="The log target alone gives a large part of the new model's gain.",
    ),
    Question(
        id="evidence-on-the-old-model",
        lesson=9,
        objective=3,
        prompt="""
            Does `old` fail on the same houses? Make a dictionary `evidence` with its `"r2"`, its
            `"bias"`, and `"worst rows"`: the labels of its **six** largest errors.
        """,
        answer=Results(
            "evidence",
            ["r2", "bias", "worst rows"],
            """
            old_scores = report(actual, old)
            old_worst = (actual - old).abs().nlargest(6).index
            evidence = {"r2": old_scores["r2"], "bias": old_scores["bias"], "worst rows": old_worst}
            """,
            Instead("old)", "new)", "{answer} is for the new model. Use the predictions `old`."),
            Instead(
                "report(actual, old)",
                "report(old, actual)",
                "{answer} has the arguments in the wrong order. The actual values come first.",
                "swapped-arguments",
            ),
            Instead(
                "report(actual, old)",
                'report(train["sale_price"], old_model.predict(train[inputs]))',
                "{answer} is for the training houses. Score the validation houses.",
                "scored-on-training-rows",
            ),
            Instead(
                'old_scores["bias"]',
                '-old_scores["bias"]',
                "{answer} has the wrong sign. The bias is the mean of actual − predicted.",
                "sign-flipped",
            ),
            *(
                Instead(
                    "(actual - old).abs()",
                    signed,
                    "These are the largest errors in one direction only. Take the sizes first, "
                    "with `.abs()`.",
                    "signed-errors",
                )
                for signed in ("(actual - old)", "(old - actual)")
            ),
            Instead("nlargest(6)", "nlargest(3)", "These are the three worst rows. Give six."),
            Instead(
                ".index",
                "",
                "These are the errors. The task asks for their labels: add `.index`.",
            ),
            Instead(
                "(actual - old).abs()",
                "(actual - old).abs().reset_index(drop=True)",
                "{answer} are positions, counted from 0. The labels are in `validation.index`.",
            ),
            Instead(
                "(actual - old).abs().nlargest(6).index",
                "report(actual, old, worst=6).worst",
                "Each item in `.worst` also holds the prices. Its `.row` is the label.",
            ),
            given=MODELS,
            starter="# Your code",
        ),
        hints=(
            "Call `report(actual, old)`, and keep the result under a new name.",
            'Read `["r2"]` and `["bias"]` from it. For the labels, see how `worst` was made above.',
            'The last line is `evidence = {"r2": ..., "bias": ..., "worst rows": ...}`.',
        ),
        solution="A house that is among the worst for both models may need a feature that neither "
        "has, such as its quality.",
    ),
]

VOTES = [
    Vote(
        id="whom-to-hire",
        prompt="""
            Two made-up forecasters predict a shop's orders for five days. Ann is always wrong by
            4: too low on two days, and too high on three. Bo is exact on four days, and 15 too low
            on one. So Bo has the lower MAE.

            Each unit of error costs the shop £9 if the forecast is too low, and £1 if it is too
            high. Whose errors cost less in total?
        """,
        guesses=(
            Guess("Bo", 'costs["Bo"] < 0.9 * costs["Ann"]'),
            Guess("Ann", 'costs["Ann"] < 0.9 * costs["Bo"]'),
            Guess("About the same", '0.9 <= costs["Ann"] / costs["Bo"] <= 1 / 0.9'),
        ),
        code="""
            residuals = {"Ann": np.array([4, -4, -4, 4, -4]), "Bo": np.array([0, 0, 0, 0, 15])}
            costs = {}
            for name, errors in residuals.items():
                too_few = errors[errors > 0].sum()
                too_many = -errors[errors < 0].sum()
                costs[name] = 9 * too_few + 1 * too_many
                print(f"{name}: MAE {np.abs(errors).mean()}, cost £{costs[name]}")
        """,
        explanation="""
            Ann costs £84, and Bo costs £135. MAE treats both directions alike, but this shop does
            not. Its cost follows lesson 04's pinball loss. `alpha` is the cost of being too low,
            divided by the sum of both costs: 9 / (9 + 1).
        """,
    ),
    Vote(
        id="errors-by-price",
        prompt="The new model has a log target. Take the houses that it values over 300,000 "
        "dollars. How does their MAE compare with the MAE of the other houses?",
        guesses=(
            Guess("About the same", "ratio < 1.25"),
            Guess("About 1.5 times as large", "1.25 <= ratio < 1.75"),
            Guess("Twice as large, or more", "ratio >= 1.75"),
        ),
        given=MODELS,
        code="""
            sizes = (actual - new).abs()
            expensive = new > 300_000
            ratio = sizes[expensive].mean() / sizes[~expensive].mean()
            print(f"{expensive.sum()} expensive houses: MAE {sizes[expensive].mean():,.0f}")
            print(f"{(~expensive).sum()} other houses:    MAE {sizes[~expensive].mean():,.0f}")
        """,
        picture='plots.residuals(actual, new, unit="$")',
        explanation="""
            As *percentages*, the errors of the two groups are similar. But the same percentage of
            an expensive house is more dollars, and the lender pays in dollars. The log target
            removes the funnel only on the log scale.

            We grouped the houses by their prediction, and not by their actual price. So the lender
            can recognise these houses in advance, and have a person check them.
        """,
    ),
]
