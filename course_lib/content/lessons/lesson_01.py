from course_lib.questions.kinds import (
    Choice,
    Function,
    MetricValue,
    MultipleChoice,
    Number,
    Parts,
    Right,
    Slip,
    Wrong,
)
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

BUSES = """
    bus_actual = np.array([31, 28, 45, 36, 30])
    bus_predicted = np.array([33, 27, 38, 40, 30])
"""
THREE_HOUSES = """
    actual, predicted = np.array([50, 60, 70]), np.array([48, 63, 69])
    residuals = actual - predicted
    mse = np.mean(residuals**2)
"""
AMES = """
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_absolute_error, root_mean_squared_error
    from sklearn.model_selection import train_test_split

    from course_lib import datasets, plots

    inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
    train, test = train_test_split(datasets.ames(), random_state=0)
    model = LinearRegression().fit(train[inputs], train["sale_price"])
    y_pred = model.predict(test[inputs])
    mean_price = train["sale_price"].mean()
"""

QUESTIONS = [
    Question(
        id="amount-or-label",
        further=True,
        lesson=1,
        objective=1,
        prompt="""
            A model predicts each of these. For which is the share of exactly right answers a bad
            way to score it?
        """,
        answer=MultipleChoice(
            Right(
                "How many minutes a bus will take to reach town",
                "A time can be wrong by one minute or by forty, and the score should say which.",
            ),
            Right(
                "How much electricity a school will use tomorrow",
                "Electricity use is an amount, so a prediction is almost never exact.",
            ),
            Wrong(
                "Which of five languages a message is written in",
                "A language is a label. The answer is right or it is not.",
            ),
            Wrong(
                "Which digit, 0 to 9, is written on an envelope",
                "Digits look like amounts, but here they are labels. Reading a 7 as 8 is no better "
                "than reading it as 1: the letter goes to the wrong place in both cases.",
            ),
        ),
        hints=(
            "Looking like a number is not enough to make something an amount.",
            "For each, ask whether one wrong answer can be nearer the truth than another.",
        ),
        solution="Where an answer can be nearly right, the task is regression, and the score must "
        "measure how near.",
    ),
    Question(
        id="baker-leans",
        lesson=1,
        objective=1,
        prompt="A baker predicts how many loaves she will sell on four days. What is her bias, "
        "with its sign? Does she tend to overestimate (predict too much), or to underestimate?",
        given={"actual": [40, 52, 47, 61], "predicted": [46, 49, 54, 63]},
        unit="loaves",
        answer=Parts(
            {
                "bias": MetricValue("bias"),
                "she tends to": Choice(
                    Right("overestimate", "Her predictions are above her sales, on average."),
                    Wrong(
                        "underestimate",
                        "Look at the first day: she predicted 46 and sold 40.",
                    ),
                ),
            }
        ),
        hints=(
            "The first residual is 40 − 46 = −6. Find the other three.",
            "Average the four with their signs. What does a negative residual say about a "
            "prediction?",
        ),
        solution="A negative bias means that the predictions are too high: here by 3 loaves a day.",
    ),
    Question(
        id="four-taxi-rides",
        lesson=1,
        objective=2,
        prompt="An app predicts how long four taxi rides will take. On paper, find each residual, "
        "its size and its square. Then give the MAE and the RMSE, to two decimal places.",
        given={"actual": [12, 25, 18, 40], "predicted": [13, 23, 22, 31]},
        unit="minutes",
        answer=Parts({"MAE": MetricValue("mae"), "RMSE": MetricValue("rmse")}),
        hints=(
            "The residuals are −1, 2, −4 and 9. Add a column of sizes and a column of squares.",
            "Average each of the two columns. One average is already an answer. The other is "
            "still in minutes².",
        ),
        solution="RMSE is well above MAE here, since the last ride makes 81 of the 102 in the "
        "squared total.",
    ),
    Question(
        id="fares-in-cents",
        further=True,
        lesson=1,
        objective=3,
        prompt="""
            With fares in euros, a model of taxi fares has an MAE of 2 and an MSE of 9. Someone
            converts every fare and every prediction to cents, 100 to the euro. What are the scores
            now?
        """,
        given={"mae": 2, "mse": 9},
        answer=Parts(
            {
                "MAE": Number(
                    "mae * 100",
                    Slip("mae", "{answer} is still in euros. MAE takes the unit of the fares."),
                    Slip("mae * 100**2", "{answer} applies the 100 twice. MAE squares nothing."),
                    Slip(
                        "mae / 100",
                        "{answer} goes the wrong way: an error is a larger number in cents.",
                    ),
                    unit="cents",
                ),
                "MSE": Number(
                    "mse * 100**2",
                    Slip("mse", "{answer} is still in euros². MSE has a unit, and it changed."),
                    Slip(
                        "mse * 100",
                        "{answer} treats MSE as an amount of money. Each residual grows 100 times "
                        "before it is squared.",
                    ),
                    Slip(
                        "np.sqrt(mse) * 100",
                        "{answer} is the new RMSE. MSE stops one step earlier.",
                        "extra-root",
                    ),
                    unit="cents²",
                ),
            }
        ),
        hints=(
            "Suppose that one prediction is wrong by 3 euros. What is that error in cents?",
            "Square that error in euros, and then in cents. How many times larger did it get?",
        ),
        solution="The model is no worse than before. A score that looks huge may only be in a "
        "small unit, or a squared one.",
    ),
    Question(
        id="which-miss-to-mend",
        further=True,
        lesson=1,
        objective=2,
        prompt="""
            A model's errors on two house prices are 3 lakh and 12 lakh (a lakh is 100,000 rupees).
            You can make just one of them 2 lakh smaller. Which should you choose, to get the better
            score?
        """,
        answer=Choice(
            Right(
                "MAE: no difference. RMSE: the error of 12.",
                "Either way the sizes fall by 2. But the squares fall by 44 or by only 8.",
            ),
            Wrong(
                "MAE: the error of 3. RMSE: the error of 12.",
                "Add up the sizes both ways: 1 + 12, and 3 + 10.",
            ),
            Wrong(
                "MAE: the error of 12. RMSE: the error of 12.",
                "Does MAE depend on which error becomes smaller? Add up the sizes both ways.",
            ),
            Wrong(
                "MAE: no difference. RMSE: no difference.",
                "Add up the squares both ways: 1² + 12², and 3² + 10².",
            ),
        ),
        hints=(
            "You end with errors of 1 and 12, or with errors of 3 and 10.",
            "Compare the totals of the sizes, and then the totals of the squares.",
        ),
        solution="The sizes total 13 either way. The squares total 145 or 109. If you are judged "
        "by RMSE, work on your largest errors first.",
    ),
    Question(
        id="write-mean-square",
        further=True,
        lesson=1,
        objective=2,
        prompt="""
            Write `my_mse`. It takes two NumPy arrays, `actual` and `predicted`, and returns the
            MSE.
        """,
        answer=Function("my_mse", "return np.mean((actual - predicted) ** 2)", metric="mse"),
        hints=(
            "Begin with the residuals, `actual - predicted`. In Python a square is `** 2`.",
            "Put brackets around the subtraction, square that, and give the result to `np.mean`.",
        ),
        solution="The brackets matter: subtract first, then square, then average.",
    ),
    Question(
        id="read-the-rent-scores",
        lesson=1,
        objective=3,
        prompt="A model of monthly rents, in pounds, has MAE 60, MSE 6,400 and RMSE 80. What can "
        "you tell a customer?",
        answer=Choice(
            Right(
                "Its errors have a mean size of £60.",
                "MAE is the plain average of the sizes, and says nothing of their direction.",
            ),
            Wrong(
                "Its predictions are too high by £60 on average.",
                "MAE ignores the signs. Only the bias shows the direction of the errors.",
            ),
            Wrong(
                "Its worst prediction is wrong by about £6,400.",
                "The 6,400 is in pounds², and it is an average, not the worst case.",
            ),
            Wrong(
                "Its predictions are wrong by £80 at most.",
                "RMSE is a kind of average too, so single errors can be much larger.",
            ),
        ),
        hints=(
            "Which of the three numbers are in pounds?",
            "Does any of them keep the signs? Does any of them report a single row?",
        ),
        solution="All three are averages, without the signs. MAE is the one that a customer would "
        "understand as the average error.",
    ),
    Question(
        id="score-five-buses",
        lesson=1,
        objective=2,
        prompt="An app predicted how many minutes five bus journeys would take. Replace each `...` "
        "with NumPy code for the residuals, the MAE and the RMSE. Then run the cell with "
        "Shift + Enter: its last line checks your work.",
        answer=Code(
            {"bus_residuals": "the residuals", "bus_mae": "the MAE", "bus_rmse": "the RMSE"},
            """
            bus_residuals = bus_actual - bus_predicted
            bus_mae = np.mean(np.abs(bus_residuals))
            bus_rmse = np.sqrt(np.mean(bus_residuals**2))
            """,
            Instead(
                "bus_actual - bus_predicted",
                "bus_predicted - bus_actual",
                "Every sign is reversed. In this course, a residual is actual − predicted.",
            ),
            Instead(
                "bus_actual - bus_predicted",
                "np.abs(bus_actual - bus_predicted)",
                "These are the sizes of the residuals. A residual keeps its sign.",
            ),
            Instead(
                "bus_actual - bus_predicted",
                "actual - predicted",
                "These are for the three houses. Use `bus_actual` and `bus_predicted`.",
            ),
            Instead(
                "np.abs(bus_residuals)",
                "np.abs(residuals)",
                "{answer} is the MAE of the three houses. Use `bus_residuals`, not `residuals`.",
            ),
            Instead(
                "np.mean(bus_residuals**2)",
                "mse",
                "{answer} is the RMSE of the three houses. Start from `bus_residuals`.",
            ),
            Instead(
                "np.mean(bus_residuals**2)",
                "bus_mae",
                "{answer} is the root of the MAE. RMSE is the root of the mean of the squares.",
            ),
            given=THREE_HOUSES + BUSES,
            starter=BUSES + "\n    bus_residuals = ...\n    bus_mae = ...\n    bus_rmse = ...",
            metrics={
                "bus_mae": MetricValue("mae", "bus_actual", "bus_predicted"),
                "bus_rmse": MetricValue("rmse", "bus_actual", "bus_predicted"),
            },
        ),
        hints=(
            "Start with the first gap only, and run the cell. You can subtract one array from "
            "another.",
            "`np.abs` gives the sizes, `** 2` gives the squares, and `np.mean` gives the mean.",
            "For RMSE, work from the inside: square, then `np.mean`, then `np.sqrt`.",
        ),
        solution="Read the name backwards to get the steps: error, squared, mean, root.",
    ),
    Question(
        id="score-area-alone",
        lesson=1,
        objective=2,
        prompt="How good is a model that knows only the living area? The first line fits one. "
        "Use it to predict the **test** houses (`area_pred`), and compute its MAE on them "
        "(`area_mae`). `fit` and `predict` need a table, even for one feature. So write two pairs "
        'of brackets: `[["gr_liv_area"]]`.',
        answer=Code(
            {"area_pred": "the predictions", "area_mae": "their MAE"},
            """
            area_model = LinearRegression().fit(train[["gr_liv_area"]], train["sale_price"])
            area_pred = area_model.predict(test[["gr_liv_area"]])
            area_mae = mean_absolute_error(test["sale_price"], area_pred)
            """,
            Instead(
                'predict(test[["gr_liv_area"]])\narea_mae = mean_absolute_error(test',
                'predict(train[["gr_liv_area"]])\narea_mae = mean_absolute_error(train',
                "These are predictions for the training houses, which the model has already "
                "seen. Predict the test houses.",
                "scored-on-training-rows",
            ),
            Instead(
                'area_model.predict(test[["gr_liv_area"]])',
                "y_pred",
                "These come from `model`, which has four features. Use `area_model`.",
            ),
            Instead(
                'test["sale_price"], area_pred',
                'test["sale_price"], y_pred',
                "{answer} is the MAE of the model with four features. Use `area_pred`, not "
                "`y_pred`.",
            ),
            Instead(
                "mean_absolute_error(",
                "root_mean_squared_error(",
                "{answer} is the RMSE. The task asks for the mean absolute error.",
            ),
            given=AMES,
            starter="""
            area_model = LinearRegression().fit(train[["gr_liv_area"]], train["sale_price"])

            area_pred = ...
            area_mae = ...
            """,
            metrics={"area_mae": MetricValue("mae", 'test["sale_price"]', "area_pred")},
        ),
        hints=(
            "Look at how `y_pred` was made above. The new model needs the column that it was "
            'fitted on: `test[["gr_liv_area"]]`, with two pairs of brackets.',
            "`mean_absolute_error` takes the actual test prices first, and the predictions second.",
        ),
        solution="With the living area alone, the model is better than the baseline. But it is "
        "worse than the model with four features.",
    ),
]

VOTES = [
    Vote(
        id="largest-of-four",
        prompt="""
            Four rows have residuals of 0.5, −0.5, 0 and −1. The last row makes half of the total
            of the *sizes*. How much of the total of the *squares* does it make?
        """,
        guesses=(
            Guess("Less than half", "share < 0.5"),
            Guess("Exactly half", "share == 0.5"),
            Guess("More than half", "share > 0.5"),
        ),
        code="""
            y_true = np.array([3, -0.5, 2, 7])
            y_pred = np.array([2.5, 0, 2, 8])
            sizes = np.abs(y_true - y_pred)
            squares = sizes**2
            share = squares.max() / squares.sum()
            print(f"Sizes:   {sizes}, total {sizes.sum()}")
            print(f"Squares: {squares}, total {squares.sum()}")
            print(f"The last row's share of the squares: {share:.0%}")
            print(f"MAE {sizes.mean()}, MSE {squares.mean()}, RMSE {np.sqrt(squares.mean()):.3f}")
        """,
        explanation="""
            It makes 1 of 1.5, which is 67%. An error twice as large has a square four times as
            large. So the largest errors have more weight in MSE and RMSE than in MAE.
        """,
    ),
    Vote(
        id="ames-average-error",
        prompt="The mean price is about 180,000 dollars. How large is our model's MAE on the "
        "test houses?",
        guesses=(
            Guess("About 3,000 dollars", "mae < 10_000"),
            Guess("About 30,000 dollars", "10_000 <= mae < 60_000"),
            Guess("About 90,000 dollars", "mae >= 60_000"),
        ),
        given=AMES,
        code="""
            y_true = test["sale_price"]
            mae = mean_absolute_error(y_true, y_pred)
            rmse = root_mean_squared_error(y_true, y_pred)
            baseline_mae = np.mean(np.abs(y_true - mean_price))
            print(f"Model:    MAE {mae:,.0f}, RMSE {rmse:,.0f}")
            print(f"Baseline: MAE {baseline_mae:,.0f}")
        """,
        picture='plots.actual_vs_predicted(y_true, y_pred, unit="$")',
        explanation="""
            The model is wrong by about 27,000 dollars on average: less than half of the
            baseline's error. Each dot is a house, and its distance above or below the line is its
            residual. RMSE is much larger than MAE. The two houses far below the line cause a third
            of that difference. Lesson 02 is about rows like these.
        """,
    ),
]
