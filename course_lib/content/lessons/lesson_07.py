from course_lib.questions.kinds import (
    Choice,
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
from course_lib.questions.kinds.task import Code, Instead, ResidualPlot
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

SHOPS = """
    shop_predicted = np.array([35, 310, 20, 140, 425, 80, 220, 50])
    shop_actual = np.array([32, 380, 22, 172, 361, 74, 150, 55])
"""
AMES = """
    from sklearn.compose import TransformedTargetRegressor
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_absolute_error, r2_score
    from sklearn.model_selection import train_test_split

    from course_lib import datasets, plots

    inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
    train, test = train_test_split(datasets.ames(), random_state=0)
    scope_train, scope_test = train_test_split(datasets.ames(under_sq_ft=4000), random_state=0)
"""

QUESTIONS = [
    Question(
        id="place-the-dot",
        further=True,
        lesson=7,
        objective=1,
        prompt="""
            A flat of 70 m² was predicted to sell for £240k, and sold for £215k. Where is its dot on
            a residual plot? Give the horizontal and the vertical position, in £k.
        """,
        given={"area": 70, "predicted": 240, "actual": 215},
        unit="£k",
        answer=Parts(
            {
                "horizontal": Number(
                    "predicted",
                    Slip(
                        "actual",
                        "{answer} is the actual price. It is used only in the residual.",
                    ),
                    Slip("area", "{answer} is a feature. This plot needs none of the features."),
                    exact=True,
                ),
                "vertical": Number(
                    "actual - predicted",
                    Slip(
                        "predicted - actual",
                        "{answer} has the right size. But the prediction was too high: on which "
                        "side of the line does that put the dot?",
                        "sign-flipped",
                    ),
                    Slip(
                        "actual",
                        "{answer} is the actual price. The vertical axis shows the residual.",
                    ),
                    exact=True,
                ),
            }
        ),
        hints=(
            "A residual plot shows each residual against what the model said.",
            "A residual is actual − predicted, and it keeps its sign.",
        ),
        solution="The prediction was too high, so the dot lies below the line.",
    ),
    Question(
        id="sloping-residuals",
        further=True,
        lesson=7,
        objective=1,
        prompt="""
            A model predicts salaries. A colleague plots its residuals against the actual salaries.
            The dots rise from left to right: the highest salaries were predicted too low, and the
            lowest too high.

            **Claim:** this shows a fault in the model that should be fixed.
        """,
        answer=TrueFalse(
            False,
            Right(
                "Both axes contain the noise, so good models give this slope too",
                "The highest salaries are partly the luckiest ones, and no model can predict luck.",
            ),
            Wrong(
                "A slope in the residuals is information that the model did not use",
                "That is true when the axis shows something that the model knew. It never knows "
                "the actual value.",
            ),
            Wrong(
                "The model's predictions are too close to the mean, and should be spread out",
                "A model with no fault has this slope too. Spreading its predictions makes "
                "it worse.",
            ),
            Wrong(
                "Only a curve or a funnel is a fault in the model, never a slope",
                "A slope against the prediction would be a real fault. Check what is on the axis.",
            ),
            if_wrong="Imagine a model whose only errors are luck. Would the highest actual "
            "salaries have positive or negative residuals?",
        ),
        hints=(
            "What is on the horizontal axis of the colleague's plot?",
            "Take a good model, and add a lot of luck to one salary. Which way does its dot move?",
        ),
        solution="This plot cannot show whether there is a fault. Draw it again, against the "
        "prediction.",
    ),
    Question(
        id="pick-the-remedy",
        lesson=7,
        objective=2,
        prompt="""
            Here are the residual plots of four models, in words. What would you try first for each?
        """,
        answer=Matching(
            Pair(
                "Fuel use: a band of even height, above zero at both ends and below it in "
                "the middle",
                "Add a squared feature",
                "The middle of the band bends, but its height does not change.",
            ),
            Pair(
                "Shop sales: a band that bends like a U, and grows from ±20 on the left to ±900 "
                "on the right",
                "Try the log of the target",
                "The band bends, and its height also grows. One change may fix both.",
            ),
            Pair(
                "Weights: all within ±2, except two near +60",
                "Check a few rows",
                "Nearly every row is fine, so the model's shape is probably right.",
            ),
            Pair(
                "Waiting times: a level band of ±40, which is too much",
                "Look for new features",
                "There is no shape here for a different formula to fix.",
            ),
            spare=("Delete the largest errors",),
        ),
        hints=(
            "Draw each one, and name it: cloud, curve, funnel or outliers. One has two patterns.",
            "Then ask what would change that pattern. One of the five actions is never the first "
            "step.",
        ),
        solution="Fuel use shows a curve, and shop sales a funnel that also bends. The weights "
        "have outliers, and the waiting times form a cloud. After trying the log, check the score "
        "in the original unit.",
    ),
    Question(
        id="rent-in-logs",
        further=True,
        lesson=7,
        objective=3,
        prompt="""
            A model of rents has a test RMSE of 180. A colleague fits it again, to the log of the
            rent, scores it against the logs, and reports: “RMSE is down from 180 to 0.15.” What do
            you ask for?
        """,
        answer=Choice(
            Right(
                "Apply `np.exp` to each prediction, and then score the results against the "
                "actual rents",
                "Then both models are scored on the same rows, in the same unit.",
            ),
            Wrong(
                "Apply `np.exp` to the 0.15, so that the RMSE is an amount of money again",
                "That gives about 1.16, a typical ratio between rent and prediction. It is not an "
                "amount of money.",
            ),
            Wrong(
                "Report each model's R² on its own target, because R² has no unit",
                "Rents and their logs are different targets. A model can have a high R² on the "
                "logs, and a very low one in money.",
            ),
            Wrong(
                "Apply `np.log` to the 180, so that both of the scores are in logs",
                "The log of an average error is not the average error of the logs. Convert each "
                "row, before you take any average.",
            ),
        ),
        hints=(
            "What is the unit of 180? What is the unit of 0.15?",
            "A finished score cannot be converted. What can?",
        ),
        solution="Transform the predictions back, and only then score them.",
    ),
    Question(
        id="credit-for-the-log",
        further=True,
        lesson=7,
        objective=3,
        prompt="""
            A plain model and a log model predict house prices in the town of Ames. They are
            compared on 200 random splits: first on all the houses, and then without the five
            largest. Which sentence is a fair report?

            | Houses | Median R², plain | Median R², log | Splits that the log model wins |
            |:--|--:|--:|--:|
            | All 2,930 | 0.73 | 0.66 | 72 |
            | The 2,925 under 4,000 sq ft | 0.77 | 0.82 | 200 |
        """,
        answer=Choice(
            Right(
                "For houses under 4,000 sq ft, the log raised median R² from 0.77 to 0.82",
                "Both figures come from the same houses, and the reader is told which.",
            ),
            Wrong(
                "For houses under 4,000 sq ft, median R² went from 0.73 to 0.82 with the log",
                "These two figures come from different sets of houses. Part of that gain comes "
                "from leaving out the largest, not from the log.",
            ),
            Wrong(
                "For the houses in Ames, the log model had the higher R² on all 200 splits",
                "Someone will read this and use the model on a huge house. What is missing?",
            ),
            Wrong(
                "Removing five houses made the log model right for every house size",
                "The model did not learn to price those five. It is no longer asked to.",
            ),
        ),
        hints=(
            "Find each figure in the table.",
            "A fair report compares scores from the same houses, and says which houses.",
        ),
        solution="Leaving out the five houses took the plain model from 0.73 to 0.77, by making "
        "the task easier. Only the rest comes from the log.",
    ),
    Question(
        id="log-miss-in-money",
        further=True,
        lesson=7,
        objective=3,
        prompt="""
            A model was fitted to the natural log of house prices. For one house, its prediction is
            equal to 400 thousand dollars. In logs, the residual is +0.4. What is the residual in
            thousands of dollars? You may use `np.exp`, or a calculator's eˣ key.
        """,
        given={"predicted": 400, "log_residual": 0.4},
        answer=Number(
            "predicted * np.exp(log_residual) - predicted",
            Slip(
                "predicted * np.exp(log_residual)",
                "{answer} is the actual price. Subtract the prediction from it.",
            ),
            Slip(
                "predicted * log_residual",
                "{answer} reads 0.4 as 40%. That is close only for small residuals, such "
                "as 0.1. Reverse the log to get the true ratio.",
            ),
            Slip(
                "np.exp(log_residual)",
                "{answer} is the ratio of the actual price to the prediction. Now apply it.",
            ),
            Slip(
                "predicted - predicted * np.exp(-log_residual)",
                "{answer} takes 400 as the actual price. It is the prediction.",
            ),
            Slip(
                "predicted * np.exp(-log_residual) - predicted",
                "{answer} puts the actual price below the prediction. A positive residual puts it "
                "above.",
                "sign-flipped",
            ),
            unit="thousand dollars",
        ),
        hints=(
            "A difference of logs is the log of a ratio: log(actual / predicted) = 0.4.",
            "Find the ratio with `np.exp`, then the actual price, then the residual.",
        ),
        solution="The same +0.4 on a prediction of 100 thousand would be a quarter of that. An "
        "even band in logs is a funnel in dollars.",
    ),
    Question(
        id="score-both-ends",
        lesson=7,
        objective=2,
        prompt="These made-up shop sales have a funnel. Make a mask `is_large` for the "
        "**predictions** that are above the mean prediction. Compute the MAE of those rows as "
        "`large_mae`, and of the others as `small_mae`.",
        answer=Code(
            {"is_large": "the mask", "large_mae": "their MAE", "small_mae": "the others' MAE"},
            """
            is_large = shop_predicted > shop_predicted.mean()
            shop_errors = np.abs(shop_actual - shop_predicted)
            large_mae = shop_errors[is_large].mean()
            small_mae = shop_errors[~is_large].mean()
            """,
            Instead(
                "np.abs(shop_actual - shop_predicted)",
                "shop_actual - shop_predicted",
                "{answer} is the bias of these rows: errors cancel. Take absolute values first.",
                "signed-errors",
            ),
            Instead("[is_large]", "", "{answer} is the MAE of all the rows. Select with the mask."),
            Instead(
                "[is_large]",
                "[~is_large]",
                "{answer} is the MAE of the small predictions. `~` selects the False rows.",
            ),
            Instead(
                "[~is_large]",
                "[is_large]",
                "{answer} is the MAE of the large predictions. Put `~` before the mask.",
            ),
            Instead(
                "shop_predicted > shop_predicted.mean()",
                "shop_actual > shop_actual.mean()",
                "This mask uses the actual values. Use the predictions: they are what you know "
                "when you must say how large the error may be.",
                "grouped-by-actual",
            ),
            Instead(" > ", " < ", "This mask is True for the small predictions. Reverse it."),
            Instead(
                "shop_predicted.mean()",
                "np.median(shop_predicted)",
                "This mask divides the rows at the median. Use the mean prediction.",
            ),
            given=SHOPS,
            starter=SHOPS + "\n    # Compute is_large, large_mae and small_mae.",
            metrics={
                "large_mae": MetricValue(
                    "mae", "shop_actual[is_large]", "shop_predicted[is_large]"
                ),
                "small_mae": MetricValue(
                    "mae", "shop_actual[~is_large]", "shop_predicted[~is_large]"
                ),
            },
        ),
        hints=(
            "For the mask, compare `shop_predicted` with `shop_predicted.mean()`.",
            "Compute the absolute errors of all eight rows, and give them a name.",
            "Select from those errors with `[is_large]`, and take the mean. Then do the same with "
            "`[~is_large]`.",
        ),
        solution="One MAE for all the shops would be too high for the small ones, and too low for "
        "the large ones.",
    ),
    Question(
        id="draw-your-residuals",
        lesson=7,
        objective=1,
        prompt="Fit a linear regression to `train`, to predict `sale_price` from two features: "
        "`gr_liv_area` and `year_built`. Draw its residual plot for the `test` houses with "
        "matplotlib, and keep the axes in a variable called `house_ax`. Which patterns do you see?",
        answer=ResidualPlot(
            "house_ax",
            """
            import matplotlib.pyplot as plt

            two = ["gr_liv_area", "year_built"]
            house_model = LinearRegression().fit(train[two], train["sale_price"])
            house_pred = house_model.predict(test[two])

            figure, house_ax = plt.subplots()
            house_ax.scatter(house_pred, test["sale_price"] - house_pred)
            house_ax.axhline(0, color="black")
            house_ax.set(xlabel="Predicted price", ylabel="Actual − predicted")
            """,
            given=AMES + '    two = ["gr_liv_area", "year_built"]',
            actual='test["sale_price"]',
            predicted='LinearRegression().fit(train[two], train["sale_price"]).predict(test[two])',
            starter="# Fit, predict, and draw on house_ax.",
        ),
        hints=(
            "Put the two column names in a list, `two`. Then call "
            '`LinearRegression().fit(train[two], train["sale_price"])`, and name the result.',
            'Predict `test[two]`. The residuals are `test["sale_price"]` minus the predictions.',
            "Start the plot with `figure, house_ax = plt.subplots()`. Give `house_ax.scatter` the "
            "predictions first, and the residuals second.",
        ),
        solution="Real plots mix patterns. This one is a funnel that also bends, with two outliers "
        "at the bottom right.",
    ),
    Question(
        id="fit-a-log-target",
        lesson=7,
        objective=3,
        prompt="Does the log help within the scope? Fit a `TransformedTargetRegressor` to "
        "`scope_train`, with the same `inputs`. Store its predictions for `scope_test` as "
        "`log_pred`, and their R² as `log_r2`.",
        answer=Code(
            {"log_pred": "the predictions", "log_r2": "their R²"},
            """
            log_model = TransformedTargetRegressor(
                LinearRegression(), func=np.log, inverse_func=np.exp
            )
            log_model.fit(scope_train[inputs], scope_train["sale_price"])
            log_pred = log_model.predict(scope_test[inputs])
            log_r2 = r2_score(scope_test["sale_price"], log_pred)
            """,
            Instead(
                ", func=np.log, inverse_func=np.exp",
                "",
                "These are the plain model's predictions. Use `func=np.log` and "
                "`inverse_func=np.exp`, and predict with the new model.",
            ),
            Instead(
                "log_model.predict(scope_test[inputs])",
                "np.log(log_model.predict(scope_test[inputs]))",
                "These predictions are logs. `TransformedTargetRegressor` returns dollars.",
                "logs-not-undone",
            ),
            Instead(
                "log_model.predict(scope_test[inputs])\nlog_r2 = "
                'r2_score(scope_test["sale_price"], log_pred)',
                "np.exp(log_model.predict(scope_test[inputs]))\nlog_r2 = 0",
                "`TransformedTargetRegressor` already returns dollars. A second `np.exp` makes "
                "them too large for the computer to store, so remove it.",
            ),
            Instead(
                'scope_train["sale_price"]',
                'np.log(scope_train["sale_price"])',
                "This takes the log twice, so the predictions are still logs. Give `fit` the "
                "prices in dollars: the model takes the log itself.",
                "logs-not-undone",
            ),
            Instead(
                "scope_test",
                "scope_train",
                "These are predictions for the training houses. Predict `scope_test`.",
                "scored-on-training-rows",
            ),
            Instead(
                "scope_train",
                "scope_test",
                "This model was fitted to the test houses. Fit it to `scope_train`.",
                "saw-the-test-rows",
            ),
            Instead(
                "scope_",
                "",
                "This uses `train` and `test`, which include the largest houses. Use "
                "`scope_train` and `scope_test`.",
            ),
            Instead("scope_train", "train", "This model was fitted to `train`. Use `scope_train`."),
            Instead("scope_test", "test", "These are predictions for `test`. Use `scope_test`."),
            Instead(
                'scope_test["sale_price"], log_pred',
                'np.log(scope_test["sale_price"]), np.log(log_pred)',
                "{answer} is R² on the logs. To compare it with the plain model, score dollars.",
                "logs-not-undone",
            ),
            given=AMES,
            starter="# Make the model and fit it. Then compute log_pred and log_r2.",
            metrics={"log_r2": MetricValue("r2", 'scope_test["sale_price"]', "log_pred")},
        ),
        hints=(
            "Copy the `TransformedTargetRegressor(...)` code from above, and give it a name.",
            "Use its `fit` and `predict` as you would for `LinearRegression`. You need no other "
            "`np.log` or `np.exp`.",
            'Give `r2_score` the prices `scope_test["sale_price"]` first, and `log_pred` second.',
        ),
        solution="Within the scope, the log model has the higher R² in dollars. This is a funnel "
        "that the log does help, because it also bends.",
    ),
]

VOTES = [
    Vote(
        id="residuals-against-the-actual",
        prompt="""
            A simulated model has no fault: its errors are only random noise. Someone plots its
            residuals with the **actual** value on the horizontal axis, in place of the prediction.
            What do the dots do, from left to right?
        """,
        guesses=(
            Guess("They rise", "against_actual > 0.3"),
            Guess("They stay level", "abs(against_actual) <= 0.3"),
            Guess("They fall", "against_actual < -0.3"),
        ),
        given="from course_lib import plots",
        code="""
            rng = np.random.default_rng(seed=1)
            predicted = rng.uniform(40, 60, size=300)
            actual = predicted + rng.normal(0, 6, size=300)
            residuals = actual - predicted

            against_predicted = np.corrcoef(predicted, residuals)[0, 1]
            against_actual = np.corrcoef(actual, residuals)[0, 1]
            print(f"Correlation of the residuals with the predictions: {against_predicted:.2f}")
            print(f"Correlation of the residuals with the actual values: {against_actual:.2f}")
        """,
        picture='plots.residuals(actual, predicted, against=actual, x_label="Actual", '
        'title="The residuals rise, although the model has no fault")',
        explanation="""
            The actual value contains the noise. Positive noise moves a dot up *and* to the right,
            so the dots rise even for the best possible model. You would look for a fault that is
            not there. **Plot residuals against the prediction.**
        """,
    ),
    Vote(
        id="log-model-in-dollars",
        prompt="On these test houses, the plain model's R² is 0.71. What is the log model's R², "
        "after we turn its predictions back into dollars?",
        guesses=(
            Guess("About 0.8", "log_r2 >= 0.76"),
            Guess("About 0.7", "0.65 <= log_r2 < 0.76"),
            Guess("About 0.4", "0.3 <= log_r2 < 0.65"),
            Guess("About 0", "abs(log_r2) < 0.3"),
        ),
        given=AMES
        + """
    plain = LinearRegression().fit(train[inputs], train["sale_price"]).predict(test[inputs])
    log_price = np.log(train["sale_price"])
    in_logs = LinearRegression().fit(train[inputs], log_price).predict(test[inputs])
        """,
        code="""
            price = test["sale_price"].to_numpy()
            in_dollars = np.exp(in_logs)
            plain_r2, log_r2 = r2_score(price, plain), r2_score(price, in_dollars)
            print(f"Plain: R² {plain_r2:.2f}, MAE {mean_absolute_error(price, plain):,.0f}")
            print(f"Log:   R² {log_r2:.2f}, MAE {mean_absolute_error(price, in_dollars):,.0f}")

            worst_first = np.argsort(-np.abs(price - in_dollars))
            for row in worst_first[:2]:
                area, sale = test["gr_liv_area"].iloc[row], test["sale_condition"].iloc[row]
                print(f"{area:,} sq ft, {sale} sale: price {price[row]:,}", end=", ")
                print(f"predicted {in_dollars[row]:,.0f}")
        """,
        picture='plots.actual_vs_predicted(price, in_dollars, unit="$", '
        'title="Two predictions are far too high")',
        explanation="""
            R² falls to 0.01, although the MAE improves. That means a few huge errors. Two very
            large, unfinished houses (`Partial` sales) get predictions of over a million dollars.
            In a log model, each extra square foot *multiplies* the price, so predictions grow very
            fast outside the usual sizes. The log model loses on most splits: those that put such a
            house in the test set. Always check a log model in the original unit.
        """,
    ),
]
