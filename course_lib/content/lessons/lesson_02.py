from course_lib.questions.kinds import (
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
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

REPAIRS = """
    hours_actual = np.array([12, 7, 20, 9, 15, 6, 11])
    hours_predicted = np.array([10, 8, 14, 26, 12, 6, 16])
"""
AMES = """
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_absolute_error, root_mean_squared_error
    from sklearn.model_selection import train_test_split

    from course_lib import datasets

    inputs = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]
    train, test = train_test_split(datasets.ames(), random_state=0)
    model = LinearRegression().fit(train[inputs], train["sale_price"])
    test["predicted"] = model.predict(test[inputs])
    test["error_size"] = np.abs(test["sale_price"] - test["predicted"])
"""

QUESTIONS = [
    Question(
        id="five-forecasts-sorted",
        further=True,
        lesson=2,
        objective=1,
        prompt="Here are the highest temperatures of five days, and their forecasts. Find the "
        "median absolute error and the max error.",
        given={"actual": [21, 18, 24, 15, 19], "predicted": [20, 21, 19, 26, 21]},
        unit="°C",
        answer=Parts(
            {"median absolute error": MetricValue("medae"), "max error": MetricValue("max_error")}
        ),
        hints=(
            "The residuals are 1, −3, 5, −11 and −2.",
            "Remove the signs and sort the sizes. Then read the middle one and the last one.",
        ),
        solution="Remove the signs before you sort. If you do not, the largest error, −11, looks "
        "like the smallest.",
    ),
    Question(
        id="worst-miss-doubles",
        lesson=2,
        objective=1,
        prompt="""
            A model predicts the prices of 100 houses, in lakh (100,000 rupees). Its largest error
            is 200 lakh, and then a bug doubles it to 400. No other prediction changes. By how many
            lakh does each score rise: the max error, the MAE and the median absolute error?
        """,
        given={"rise": 200, "houses": 100},
        answer=Parts(
            {
                "max error": Number(
                    "rise",
                    Slip("2 * rise", "{answer} is the new max error. By how much did it rise?"),
                    Slip(
                        "rise / houses",
                        "{answer} divides the rise among the houses, but the max is not an "
                        "average.",
                    ),
                    unit="lakh",
                ),
                "MAE": Number(
                    "rise / houses",
                    Slip("0", "MAE does not ignore an outlier: every error is in its total."),
                    Slip(
                        "rise",
                        "{answer} is the rise in the total of the sizes. MAE is their average.",
                        "sum-not-mean",
                    ),
                    Slip(
                        "2 * rise / houses",
                        "{answer} counts the whole new error. Half of it was in the MAE already.",
                    ),
                    unit="lakh",
                ),
                "median absolute error": Number(
                    "0",
                    Slip(
                        "rise / houses",
                        "{answer} is the rise in the mean. Has the middle of the sorted list "
                        "changed?",
                        "median-mean-mixup",
                    ),
                    Slip(
                        "rise / 2",
                        "{answer} treats the median as halfway between the two ends. It is the "
                        "middle of the sorted list.",
                    ),
                    unit="lakh",
                ),
            }
        ),
        hints=(
            "Imagine the 100 sizes in a sorted list. Only the last one changes.",
            "One score reads the end of that list, one divides its total among 100 houses, and "
            "one reads its middle.",
        ),
        solution="The max error rises by the full 200, MAE rises by a hundredth of that, and the "
        "median does not change.",
    ),
    Question(
        id="three-score-cards",
        lesson=2,
        objective=2,
        prompt="Three students each scored a model on 50 houses. What does each result tell you?",
        answer=Matching(
            Pair(
                "MAE 8 with RMSE 8",
                "Every error has the same size",
                "Try to find two errors that have an MAE of 8 and also an RMSE of 8.",
            ),
            Pair(
                "MAE 8 with RMSE 20",
                "The sizes of the errors differ a lot",
                "Its ratio is 2.5. What kind of errors makes the squares so large?",
            ),
            Pair(
                "MAE 8 with RMSE 6",
                "There is a mistake in the calculation",
                "Try to find two errors that have an MAE of 8 and a lower RMSE.",
            ),
            spare=("The predictions are too high",),
        ),
        hints=(
            "Compute both scores for errors of 8 and 8, and then for errors of 0 and 16.",
            "When the sizes differ more, does RMSE rise or fall? Can it be below MAE?",
        ),
        solution="RMSE equals MAE when all the sizes are the same. Otherwise it is higher, so it "
        "can never be 6 when MAE is 8. Neither score shows the direction of the errors.",
    ),
    Question(
        id="ratio-proves-outliers",
        further=True,
        lesson=2,
        objective=2,
        prompt="A report says: “Our RMSE is 1.4 times our MAE, which proves that the data has "
        "outliers.”",
        answer=TrueFalse(
            False,
            Right(
                "Without outliers, errors of very different sizes can give 1.4.",
                "Errors with a Laplace distribution give 1.41. Errors that grow with the "
                "prediction can give 1.4 too.",
            ),
            Wrong(
                "Without outliers, RMSE and MAE would be equal.",
                "They are equal only if all the errors have the same size. Errors with a normal "
                "distribution give a ratio of 1.25.",
            ),
            Wrong(
                "Without outliers, the ratio cannot rise above about 1.25.",
                "That figure is for one normal distribution. Not all errors have that "
                "distribution.",
            ),
            Wrong(
                "Outliers raise both scores equally, so they never change the ratio.",
                "They can change it a lot: five exact predictions and one large error give a "
                "ratio above 2.",
            ),
            if_wrong="Suppose that half of the errors are 0, and the other half are 10. What is "
            "the ratio? Is any of them an outlier?",
        ),
        hints=(
            "Compute the ratio for errors of 0, 0, 10 and 10.",
            "Outliers can raise the ratio. Is there anything else that can?",
        ),
        solution="The ratio measures how much the sizes of the errors differ. To find the cause, "
        "look at the rows.",
    ),
    Question(
        id="four-odd-flats",
        lesson=2,
        objective=3,
        prompt="""
            Your model's declared scope is the monthly rent of apartments in the city of Leeds. You
            check five unusual rows in its test set. Which may you remove before you score it?
        """,
        answer=MultipleChoice(
            Right(
                "A small apartment typed as £95,000 a month, whose true rent is lost",
                "The £95,000 was recorded wrongly, and you cannot fix it.",
            ),
            Right(
                "A garage for one car, whose rent the model predicted well",
                "A garage is outside the scope. The rule applies to good predictions too.",
            ),
            Wrong(
                "A luxury apartment whose true rent is three times the prediction",
                "It is an apartment in Leeds, and its rent is true. The model really made this "
                "error.",
            ),
            Wrong(
                "A basement apartment that makes half of the total squared error",
                "That is a reason to check the row. It does not show that the record is wrong.",
            ),
            Wrong(
                "An apartment above a bar, the only one of its kind in the data",
                "It is rare, but it is an apartment in Leeds, so it is inside the scope.",
            ),
        ),
        hints=(
            "Suppose that you cannot see the residuals. Can you still give a reason to remove the "
            "row?",
            "Ask two questions about each row. Is the record wrong? Is it an apartment in Leeds?",
        ),
        solution="The size of the error does not decide. One of the two removed rows was "
        "predicted well, and all the real, difficult apartments stay.",
    ),
    Question(
        id="score-seven-repairs",
        lesson=2,
        objective=1,
        prompt="A workshop predicted the hours for seven repairs. Replace each `...` with NumPy "
        "code for the median absolute error (`repair_median`) and the max error (`repair_max`).",
        answer=Code(
            {"repair_median": "the median absolute error", "repair_max": "the max error"},
            """
            repair_sizes = np.abs(hours_actual - hours_predicted)
            repair_median = np.median(repair_sizes)
            repair_max = np.max(repair_sizes)
            """,
            Instead(
                "np.median(repair_sizes)",
                "np.median(hours_actual)",
                "{answer} is the median of the actual hours. Take the median of the errors' sizes.",
            ),
            Instead(
                "np.max(repair_sizes)",
                "np.max(hours_actual)",
                "{answer} is the longest repair. The max error is the largest size of an error.",
            ),
            given=REPAIRS,
            starter=REPAIRS + "\n    repair_median = ...\n    repair_max = ...",
            metrics={
                "repair_median": MetricValue("medae", "hours_actual", "hours_predicted"),
                "repair_max": MetricValue("max_error", "hours_actual", "hours_predicted"),
            },
        ),
        hints=(
            "Both metrics start from the sizes of the errors. You can compute these on a new line.",
            "The sizes are `np.abs(hours_actual - hours_predicted)`. Give them to `np.median` and "
            "to `np.max`. You do not need to sort them.",
        ),
        solution="The largest error has a negative residual, −17. Without `np.abs`, `np.max` "
        "would not find it.",
    ),
    Question(
        id="score-within-scope",
        lesson=2,
        objective=3,
        prompt="Our scope is a living area (`gr_liv_area`) under 4000 square feet. Make the mask "
        "`in_scope` for the test houses. Select those rows, and compute their RMSE (`scope_rmse`) "
        'from the columns `"sale_price"` and `"predicted"`.',
        answer=Code(
            {"in_scope": "the mask", "scope_rmse": "the RMSE of those rows"},
            """
            in_scope = test["gr_liv_area"] < 4000
            scope_rows = test[in_scope]
            scope_rmse = root_mean_squared_error(scope_rows["sale_price"], scope_rows["predicted"])
            """,
            Instead(
                "< 4000",
                "> 4000",
                "This mask is `True` for the houses outside the scope. Reverse the comparison.",
            ),
            Instead(
                'test["gr_liv_area"] < 4000\nscope_rows = test[in_scope]',
                'test[test["gr_liv_area"] < 4000]\nscope_rows = in_scope',
                "These are the right rows, so they belong in `scope_rows`. The mask is only the "
                "comparison inside the brackets.",
            ),
            Instead(
                'test["gr_liv_area"] < 4000\nscope_rows = test[in_scope]',
                'train["gr_liv_area"] < 4000\nscope_rows = test[test["gr_liv_area"] < 4000]',
                "This mask is for the training houses. Use `test`.",
            ),
            Instead(
                'test["gr_liv_area"]',
                'test["error_size"]',
                "This mask selects by the error, which is not known before the sale. A scope "
                "must use a feature: here, `gr_liv_area`.",
            ),
            Instead(
                "test[in_scope]",
                "test",
                "{answer} is the RMSE of all the test houses. Score only the rows of "
                "`test[in_scope]`.",
            ),
            Instead(
                "root_mean_squared_error(",
                "mean_absolute_error(",
                "{answer} is the MAE. The task asks for the RMSE.",
            ),
            Instead(
                'scope_rows["sale_price"], scope_rows["predicted"]',
                "[200, 250, 180, 300, 400], [190, 265, 175, 290, 340]",
                "{answer} is the RMSE of the five houses at the start of this lesson. Use the "
                'columns `"sale_price"` and `"predicted"` of `scope_rows`.',
            ),
            given=AMES,
            starter="""
            in_scope = ...  # True or False for each test house
            scope_rows = ...  # the test houses where it is True
            scope_rmse = ...
            """,
            metrics={
                "scope_rmse": MetricValue(
                    "rmse", 'scope_rows["sale_price"]', 'scope_rows["predicted"]'
                )
            },
        ),
        hints=(
            'For the mask, compare the column `test["gr_liv_area"]` with `4000`. Write the number '
            "without a comma.",
            "The rows are `test[in_scope]`.",
            'Give `root_mean_squared_error` two columns of `scope_rows`: `"sale_price"` and '
            '`"predicted"`.',
        ),
        solution="Without three houses, the RMSE falls from about 43,000 to about 36,000 dollars.",
    ),
]

VOTES = [
    Vote(
        id="error-grows-hundredfold",
        prompt="""
            Our five houses have errors of 10, 15, 5, 10 and 60. Suppose that the last one grows
            to 6000. Which metrics stay the same, or almost the same?
        """,
        guesses=(
            Guess("Only the median absolute error", "steady == ['Median']"),
            Guess("The median absolute error and MAE", "steady == ['Median', 'MAE']"),
            Guess("None of them", "steady == []"),
        ),
        code="""
            scores = {"Median": [], "MAE": [], "RMSE": [], "Max": []}
            for last in [60, 600, 6000]:
                sizes = np.array([10, 15, 5, 10, last])
                scores["Median"].append(np.median(sizes))
                scores["MAE"].append(np.mean(sizes))
                scores["RMSE"].append(np.sqrt(np.mean(sizes**2)))
                scores["Max"].append(np.max(sizes))

            steady = []
            print("Last error    60    600   6000")
            for name, (first, second, third) in scores.items():
                print(f"{name:9} {first:6.0f} {second:6.0f} {third:6.0f}")
                if third < 2 * first:
                    steady.append(name)
        """,
        explanation="""
            The middle of the sorted list is still 10. A score that a few extreme rows change very
            little is called **robust**. Robust does not always mean better: here the median hides
            a very large error.

            You may read that "MAE ignores outliers". It does not. It grows more slowly than RMSE,
            but it also grows without limit: here from 20 to 1208.
        """,
    ),
    Vote(
        id="highest-ratio",
        prompt="""
            We make a third set. It is a copy of the normal residuals, in which one becomes an
            outlier: ten times as large as their RMSE. Which set has the highest ratio RMSE / MAE?
        """,
        guesses=(
            Guess("Normal", "highest == 'Normal'"),
            Guess("Normal, with the outlier", "highest == 'Normal, with the outlier'"),
            Guess("Laplace", "highest == 'Laplace'"),
        ),
        given="""
            rng = np.random.default_rng(seed=0)
            normal = rng.normal(size=10_000)
            laplace = rng.laplace(scale=0.7, size=10_000)
        """,
        code="""
            with_outlier = normal.copy()
            with_outlier[0] = 10 * np.sqrt(np.mean(normal**2))
            sets = {"Normal": normal, "Normal, with the outlier": with_outlier, "Laplace": laplace}

            ratios = {}
            for name, residuals in sets.items():
                ratios[name] = np.sqrt(np.mean(residuals**2)) / np.mean(np.abs(residuals))
                print(f"{ratios[name]:.2f}  {name}")
            highest = max(ratios, key=ratios.get)
        """,
        explanation="""
            With no outlier added, the ratio is about 1.25 for normal residuals, and about 1.4 for
            Laplace residuals. Among so many rows, one outlier of this size changes it very little.

            So a high ratio does not prove that there are outliers, and an ordinary ratio does not
            prove that there are none. Always look at the rows with the largest errors.
        """,
    ),
]
