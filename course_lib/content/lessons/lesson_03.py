from course_lib.questions.kinds import (
    Choice,
    Matching,
    MetricValue,
    Number,
    Pair,
    Right,
    Slip,
    TrueFalse,
    Wrong,
)
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

CAFE = """
    cups_actual = np.array([40, 55, 35, 70, 60, 46])
    cups_predicted = np.array([46, 52, 44, 62, 61, 53])
"""
FIVE_HOUSES = """
    actual = np.array([200, 250, 180, 300, 400])
    predicted = np.array([190, 265, 175, 290, 340])
    ss_tot = np.sum((actual - actual.mean()) ** 2)
    ss_res = np.sum((actual - predicted) ** 2)
"""
AMES = """
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import (
        mean_absolute_error,
        mean_absolute_percentage_error,
        r2_score,
        root_mean_squared_error,
    )
    from sklearn.model_selection import train_test_split

    from course_lib import datasets

    train, test = train_test_split(datasets.ames(), random_state=0)
"""
FOUR_FEATURES = """
    from sklearn.metrics import mean_absolute_percentage_error

    inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
    full_model = LinearRegression().fit(train[inputs], train["sale_price"])
    full_pred = full_model.predict(test[inputs])
"""
DRAW_PREDICTORS = """
    def draw(values, predictors):
        from matplotlib import pyplot

        from course_lib import plots

        figure, panels = pyplot.subplots(2, 2, figsize=(6.5, 6))
        for ax, (name, guesses) in zip(panels.flat, predictors.items()):
            plots.actual_vs_predicted(values, guesses, title=name, ax=ax)
            ax.set(xlim=(0, 100), ylim=(0, 100))
        return figure
"""

QUESTIONS = [
    Question(
        id="four-harvests",
        further=True,
        lesson=3,
        objective=1,
        prompt="A farmer predicts the harvest from four fields. On paper, find SSres and SStot. "
        "What is R²?",
        given={"actual": [4, 8, 12, 16], "predicted": [7, 7, 14, 17]},
        unit="tonnes",
        answer=MetricValue("r2"),
        hints=(
            "The mean harvest is 10. How far is each actual value from it?",
            "SStot is 36 + 4 + 4 + 36. Find SSres from the residuals, divide it by SStot, and "
            "subtract the result from 1.",
        ),
        solution="Always guessing the mean gives a squared error of 80. The farmer's is only 15.",
    ),
    Question(
        id="from-two-rmses",
        lesson=3,
        objective=2,
        prompt="""
            On some test rows, always guessing their mean gives an RMSE of 10. Your model gives an
            RMSE of 15 on the same rows. What is its R²?
        """,
        given={"model_rmse": 15, "mean_rmse": 10},
        answer=Number(
            "1 - model_rmse**2 / mean_rmse**2",
            Slip(
                "1 - model_rmse / mean_rmse",
                "{answer} has the right sign, but it compares the RMSEs as they are. R² compares "
                "squared errors.",
            ),
            Slip(
                "model_rmse**2 / mean_rmse**2",
                "{answer} is SSres / SStot. One more step is needed.",
                "forgot-one-minus",
            ),
            Slip(
                "1 - mean_rmse**2 / model_rmse**2",
                "{answer} divides in the wrong order. Divide the model's squared error by the "
                "mean's.",
            ),
            Slip(
                "model_rmse**2 / mean_rmse**2 - 1",
                "{answer} is above 1, which no R² can be. Check the order of your subtraction.",
            ),
            Slip(
                "0", "R² does not stop at 0. Report a negative value as it is.", "clipped-at-zero"
            ),
        ),
        hints=(
            "Is the model better or worse than the mean? That gives you the sign.",
            "Square each RMSE to get an MSE. Both are over the same rows, so their ratio is "
            "SSres / SStot.",
        ),
        solution="The model has 225 / 100 = 2.25 times the squared error of the mean, and R² is 1 "
        "minus that.",
    ),
    Question(
        id="gym-cancellations",
        further=True,
        lesson=3,
        objective=2,
        prompt="""
            A gym predicts how many months each member will stay, from their age and postcode. Three
            very different kinds of model all score an R² near 0.1. Which next step is most likely
            to help?
        """,
        answer=Choice(
            Right(
                "Add more features, such as how often each member has visited the gym.",
                "When very different models get the same low score, the features probably say too "
                "little.",
            ),
            Wrong(
                "Try a fourth kind of model, more powerful than the other three kinds.",
                "Three models got the same score. No model can use information that is not in its "
                "features.",
            ),
            Wrong(
                "Measure the stay in years, to make the errors smaller.",
                "SSres and SStot would become smaller by the same factor, so R² would not change.",
            ),
            Wrong(
                "Guess the mean for every member, because that scores higher.",
                "The mean scores 0. An R² of 0.1 is low, but it is higher than 0.",
            ),
        ),
        hints=(
            "If the features say little about the target, can any kind of model get a high R²?",
            "Two members have the same age and postcode. What else would tell you who will leave?",
        ),
        solution="Age and postcode seem to say little about who stays. Visits, past payments and "
        "contact with the gym may say more.",
    ),
    Question(
        id="three-market-days",
        lesson=3,
        objective=3,
        prompt="A market seller forecasts her sales on three days. What is the MAPE? Give a "
        "fraction, such as 0.25, or a percentage with its % sign.",
        given={"actual": [50, 200, 400], "predicted": [65, 180, 420]},
        unit="£",
        answer=MetricValue("mape"),
        hints=(
            "On the first day, the error is 15 and the actual value is 50. What share is that?",
            "Find the share for each of the three days, without its sign, and average them.",
        ),
        solution="The smallest error in pounds is the largest as a share, because that day had "
        "the lowest sales.",
    ),
    Question(
        id="four-sentences",
        further=True,
        lesson=3,
        objective=3,
        prompt="""
            You show a company's directors the scores of a forecast of its monthly sales, in
            dollars. Which sentence goes with which score?
        """,
        answer=Matching(
            Pair(
                "MAE",
                "On average, we were wrong by this many dollars",
                "It is in dollars, and each error counts in proportion.",
            ),
            Pair(
                "RMSE",
                "We were wrong by this many dollars, if large errors count more",
                "It is in dollars, and it squares each error before it takes the mean.",
            ),
            Pair(
                "MAPE",
                "On average, we were wrong by this share of the month's sales",
                "It divides each error by an actual value.",
            ),
            Pair(
                "R²",
                "We explained this share of the variation in sales",
                "It compares the forecast with always guessing the mean.",
            ),
            spare=("We were exactly right in this share of the months",),
        ),
        hints=(
            "Two of the scores are in dollars, and two are shares.",
            "One share compares each error with that month's sales. The other compares the errors "
            "with the spread of the sales.",
        ),
        solution="None of the four counts months that were right. An R² of 0.70 does not mean "
        "“right 70% of the time”.",
    ),
    Question(
        id="ninety-nine-per-cent",
        lesson=3,
        objective=3,
        prompt="""
            A model predicts the weights of trucks, from small and empty to large and full, so that
            a bridge never carries too much. Its maker says: “R² is 0.99, so the errors are too
            small to matter.”
        """,
        answer=TrueFalse(
            False,
            Right(
                "The weights vary so much that an R² of 0.99 allows errors of tonnes.",
                "If guessing the mean has an RMSE of 12 tonnes, an R² of 0.99 leaves 1.2 tonnes.",
            ),
            Wrong(
                "An R² of 0.99 means that each prediction is within 1% of the true weight.",
                "R² does not compare an error with that truck's weight. What does it divide by?",
            ),
            Wrong(
                "An R² of 0.99 means that 99 of 100 weights are exact.",
                "R² does not count trucks. It can be 0.99 when no prediction is exact.",
            ),
            Wrong(
                "R² must be exactly 1 before a model is useful to anybody.",
                "Real models almost never reach 1, and many are useful. It depends on what an "
                "error costs.",
            ),
            if_wrong="Too small compared with what? R² does not use the bridge's weight limit.",
        ),
        hints=(
            "R² compares the model with guessing the mean. How large are the errors of that guess "
            "here?",
            "Could you tell from R² alone whether the errors are in kilograms or in tonnes?",
        ),
        solution="Ask for the errors in tonnes, including the largest ones. Compare them with the "
        "extra weight that the bridge can safely carry.",
    ),
    Question(
        id="r2-of-six-days",
        lesson=3,
        objective=1,
        prompt="A café predicted how many cups of coffee it would sell on six days. Use NumPy to "
        "compute SSres (`cups_ss_res`), SStot (`cups_ss_tot`) and R² (`cups_r2`).",
        answer=Code(
            {"cups_ss_res": "SSres", "cups_ss_tot": "SStot", "cups_r2": "R²"},
            """
            cups_ss_res = np.sum((cups_actual - cups_predicted) ** 2)
            cups_ss_tot = np.sum((cups_actual - cups_actual.mean()) ** 2)
            cups_r2 = 1 - cups_ss_res / cups_ss_tot
            """,
            Instead(
                "np.sum((cups_actual - cups_predicted) ** 2)",
                "np.mean((cups_actual - cups_predicted) ** 2)",
                "{answer} is the mean of the squares, the MSE. SSres is their sum.",
            ),
            Instead(
                "np.sum((cups_actual - cups_predicted) ** 2)",
                "np.sum(cups_actual - cups_predicted) ** 2",
                "{answer} is the square of the sum. Square each residual first, inside `np.sum`.",
            ),
            Instead(
                "(cups_actual - cups_predicted) ** 2",
                "cups_actual - cups_predicted ** 2",
                "This squares only the predictions. Put brackets around the subtraction.",
            ),
            Instead(
                "np.sum((cups_actual - cups_actual.mean()) ** 2)",
                "np.var(cups_actual)",
                "{answer} is the mean of the squares, the variance. SStot is their sum.",
            ),
            Instead(
                "cups_actual.mean()",
                "cups_predicted.mean()",
                "{answer} uses the mean of the predictions. SStot uses only the actual values.",
            ),
            Instead(
                "cups_actual - cups_actual.mean()",
                "cups_predicted - cups_actual.mean()",
                "{answer} measures the spread of the predictions. SStot uses only the actual "
                "values.",
            ),
            Instead(
                "cups_actual - cups_actual.mean()",
                "cups_actual",
                "{answer} squares the actual values themselves. Subtract their mean first.",
                "uncentred-total",
            ),
            Instead(
                "cups_ss_res / cups_ss_tot",
                "cups_ss_tot / cups_ss_res",
                "{answer} divides in the wrong order. Divide SSres by SStot.",
            ),
            Instead(
                "1 - cups_ss_res / cups_ss_tot",
                "(1 - cups_ss_res) / cups_ss_tot",
                "{answer} subtracts before it divides. Divide first, and subtract the result "
                "from 1.",
            ),
            Instead(
                "cups_actual - cups_predicted",
                "actual - predicted",
                "{answer} is SSres for the five houses. Use `cups_actual` and `cups_predicted`.",
            ),
            Instead(
                "cups_actual.mean()",
                "actual.mean()",
                "{answer} uses the mean price of the five houses. Use `cups_actual.mean()`.",
            ),
            Instead(
                "cups_actual - cups_actual.mean()",
                "actual - actual.mean()",
                "{answer} is SStot for the five houses. Use `cups_actual`.",
            ),
            Instead(
                "cups_ss_res / cups_ss_tot",
                "ss_res / ss_tot",
                "{answer} is the R² of the five houses. Use `cups_ss_res` and `cups_ss_tot`.",
            ),
            given=FIVE_HOUSES + CAFE,
            starter=CAFE + "\n    cups_ss_res = ...\n    cups_ss_tot = ...\n    cups_r2 = ...",
            metrics={"cups_r2": MetricValue("r2", "cups_actual", "cups_predicted")},
        ),
        hints=(
            "For SSres, subtract the predictions from the actual values. Then square, and add up "
            "with `np.sum`.",
            "For SStot, do the same with `cups_actual.mean()` in the place of the predictions.",
            "Divide SSres by SStot, and subtract the result from 1.",
        ),
        solution="Always guessing the mean gives a squared error of 860. The café's predictions "
        "leave 240 of it, so they remove 72%.",
    ),
    Question(
        id="report-four-features",
        lesson=3,
        objective=3,
        prompt="The first lines fit the Ames model with four features. Use scikit-learn to score "
        "it on the test houses: its R² (`full_r2`), its MAPE as a fraction (`full_mape`), and "
        "its MAE (`full_mae`).",
        answer=Code(
            {"full_r2": "R²", "full_mape": "the MAPE, as a fraction", "full_mae": "the MAE"},
            """
            full_r2 = r2_score(test["sale_price"], full_pred)
            full_mape = mean_absolute_percentage_error(test["sale_price"], full_pred)
            full_mae = mean_absolute_error(test["sale_price"], full_pred)
            """,
            Instead(
                'r2_score(test["sale_price"], full_pred)',
                'r2_score(full_pred, test["sale_price"])',
                "{answer} comes from swapped arguments, so SStot was computed from the "
                "predictions. Give `r2_score` the actual prices first.",
                "swapped-arguments",
            ),
            Instead(
                'r2_score(test["sale_price"], full_pred)',
                'r2_score(train["sale_price"], full_model.predict(train[inputs]))',
                "{answer} is the R² of the training houses, which the model has already seen. "
                "Score the test houses.",
                "scored-on-training-rows",
            ),
            Instead(
                'r2_score(test["sale_price"], full_pred)',
                'r2_score(test["sale_price"], area_pred)',
                "{answer} is for the model that knows only the living area. Use `full_pred`.",
            ),
            Instead(
                'percentage_error(test["sale_price"], full_pred)',
                'percentage_error(full_pred, test["sale_price"])',
                "{answer} comes from swapped arguments, so each error was divided by the "
                "prediction. Give the actual prices first.",
                "swapped-arguments",
            ),
            Instead(
                "= mean_absolute_error(",
                "= root_mean_squared_error(",
                "{answer} is the RMSE. The task asks for the MAE.",
            ),
            given=AMES
            + FOUR_FEATURES
            + """
    area_model = LinearRegression().fit(train[["gr_liv_area"]], train["sale_price"])
    area_pred = area_model.predict(test[["gr_liv_area"]])
""",
            starter=FOUR_FEATURES + "\n    full_r2 = ...\n    full_mape = ...\n    full_mae = ...",
            metrics={
                "full_r2": MetricValue("r2", 'test["sale_price"]', "full_pred"),
                "full_mape": MetricValue("mape", 'test["sale_price"]', "full_pred"),
                "full_mae": MetricValue("mae", 'test["sale_price"]', "full_pred"),
            },
        ),
        hints=(
            "The functions are `r2_score`, `mean_absolute_percentage_error` and "
            "`mean_absolute_error`.",
            'Each takes `test["sale_price"]` first, and `full_pred` second.',
        ),
        solution="With more features, R² rises from 0.52 to 0.71. You could report: “The model "
        "explains 71% of the variation in price. On average it is wrong by 27,000 dollars, and "
        "by 16% of the price.” That may be enough for a rough guide, but not to set a price.",
    ),
]

VOTES = [
    Vote(
        id="mirror-image",
        prompt="""
            We simulate 400 values with a mean of about 50. A "mirror" model always predicts the
            wrong side of the mean: 40 when the actual value is 60, and 55 when it is 45. What is
            its R²?
        """,
        guesses=(
            Guess("1", "np.isclose(r2['Mirror'], 1)"),
            Guess("0", "np.isclose(r2['Mirror'], 0)"),
            Guess("−1", "np.isclose(r2['Mirror'], -1)"),
            Guess("Less than −1", "r2['Mirror'] < -1.01"),
        ),
        given=DRAW_PREDICTORS,
        code="""
            rng = np.random.default_rng(seed=0)
            values = rng.normal(50, 10, 400)
            mean = values.mean()
            predictors = {
                "The mean": np.full(400, mean),
                "Mean + random": mean + rng.normal(0, 5, 400),
                "Actual + random": values + rng.normal(0, 4, 400),
                "Mirror": mean - (values - mean),
            }

            r2 = {}
            for name, guesses in predictors.items():
                squares = (values - guesses) ** 2
                r2[name] = 1 - np.sum(squares) / np.sum((values - mean) ** 2)
                print(f"{name:15}  RMSE {np.sqrt(np.mean(squares)):5.2f}  R² {r2[name]:6.3f}")
        """,
        picture="draw(values, predictors)",
        explanation="""
            Each of the mirror's errors is twice as large as the mean's. So its squared error is
            four times as large, and R² = 1 − 4 = −3. You may read that R² goes from 0 to 1, but
            **R² has no lower limit**. A negative R² says that guessing the mean would be better.

            Three other models are shown for comparison. The mean itself scores 0. The mean plus
            random numbers only adds error, and scores −0.169. The actual values plus small random
            numbers score 0.860.
        """,
    ),
    Vote(
        id="bedrooms-alone",
        prompt="Now we predict the price from the number of bedrooms alone. What is the R² on "
        "the test houses?",
        guesses=(
            Guess("Less than 0.1", "r2 < 0.1"),
            Guess("From 0.1 to 0.4", "0.1 <= r2 <= 0.4"),
            Guess("More than 0.4", "r2 > 0.4"),
        ),
        given=AMES,
        code="""
            bedrooms = ["bedroom_abvgr"]
            bedroom_model = LinearRegression().fit(train[bedrooms], train["sale_price"])
            r2 = r2_score(test["sale_price"], bedroom_model.predict(test[bedrooms]))
            print(f"From the bedrooms alone: R² = {r2:.2f}")
        """,
        explanation="""
            Bedrooms explain only 4% of the variation, so this model is only a little better than
            always guessing the mean. On some other splits, it is even a little worse. Houses with
            the same number of bedrooms have very different prices. The kind of model did not
            change, only its feature. When R² is low, ask what the model does not know.
        """,
    ),
]
