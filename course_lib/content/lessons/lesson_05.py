from course_lib.questions.kinds import (
    Choice,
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

FILTERS = """
    filter_history = np.array([4, 0, 0, 7, 0, 2])
    filter_actual = np.array([0, 5, 0, 2, 3])
    filter_forecast = np.array([2, 2, 1, 3, 4])
"""
POPULATIONS = """
    from sklearn.metrics import (
        mean_absolute_percentage_error,
        mean_squared_log_error,
        root_mean_squared_log_error,
    )

    from course_lib import datasets

    people = datasets.population().set_index("country_name")
    growth = people["pop_2010"] * (people["pop_2010"] / people["pop_2000"])
"""

QUESTIONS = [
    Question(
        id="three-cinemas",
        further=True,
        lesson=5,
        objective=1,
        prompt="Three cinemas forecast their audience for one evening. What MAPE would "
        "scikit-learn return?",
        given={"actual": [20, 50, 400], "predicted": [50, 40, 360]},
        unit="people",
        answer=MetricValue("mape"),
        hints=(
            "Divide each error by that cinema's actual audience.",
            "The first cinema scores 30 / 20 = 1.5. Average the three, and leave it as a fraction.",
        ),
        solution="The smallest cinema has an error of 150%, and makes most of the score. But the "
        "largest error, 40 people, is at the largest cinema.",
    ),
    Question(
        id="staff-coffees",
        lesson=5,
        objective=1,
        prompt="""
            A café sells about 200 coffees a day, but only 2 or 3 on Sundays. Its forecast is wrong
            by about 10 coffees every day, also on Sundays. What is its MAPE for the week?
        """,
        answer=Choice(
            Right(
                "About 60%, mostly from Sunday",
                "Sunday's error is about 400%, and it is one day in seven. A good forecast looks "
                "very bad.",
            ),
            Wrong(
                "About 6%, as the sales on Sunday are so small",
                "That is the week's errors divided by the week's sales. MAPE divides day by day, "
                "and then every day counts equally.",
                "ratio-of-sums",
            ),
            Wrong(
                "About 400%, the same as on Sunday",
                "That is Sunday's own percentage. MAPE averages it with six others.",
            ),
            Wrong(
                "Undefined, as one error is larger than the sales",
                "An error larger than the actual value scores above 100%. That is allowed.",
            ),
        ),
        hints=(
            "Compute the percentage for an ordinary day, and for a Sunday with sales of 2.5.",
            "Average six days at 10 / 200 and one at 10 / 2.5.",
        ),
        solution="Six days at 5% and one at 400% average about 61%. The least important day "
        "decides the café's score.",
    ),
    Question(
        id="wiper-blades",
        further=True,
        lesson=5,
        objective=2,
        prompt="""
            A garage has five weeks of `history` for wiper blades, and `predicted` the next four
            weeks. What is its WAPE, as a fraction? What is its MASE?
        """,
        given={"history": [2, 0, 6, 0, 4], "actual": [0, 5, 0, 3], "predicted": [1, 2, 1, 2]},
        unit="blades",
        answer=Parts(
            {
                "WAPE": MetricValue("wape"),
                "MASE": Number(
                    "np.mean(abs(actual - predicted)) / np.mean(abs(np.diff(history)))",
                    Slip(
                        "np.mean(abs(actual - predicted))",
                        "{answer} is the MAE. MASE has one more division.",
                        "forgot-to-scale",
                    ),
                    Slip(
                        "np.mean(abs(actual - predicted)) / np.mean(abs(np.diff(actual)))",
                        "{answer} takes the naive forecast's errors from the weeks being scored. "
                        "Take them from the history.",
                        "scaled-on-test",
                    ),
                    Slip(
                        "np.mean(abs(actual - predicted)) / (np.sum(abs(np.diff(history))) / 5)",
                        "{answer} divides the history's changes by five. Five weeks have only "
                        "four changes between them.",
                    ),
                    Slip(
                        "np.mean(abs(actual - predicted)) / np.mean(history)",
                        "{answer} divides by the history's mean. Divide by the mean size of its "
                        "changes from week to week.",
                    ),
                ),
            }
        ),
        hints=(
            "Both start from the sizes of the four errors.",
            "For WAPE, divide their total by the total sold. For MASE, divide their mean by the "
            "mean size of the history's four changes. The first change has size 2.",
        ),
        solution="The errors total 6 blades, and 8 were sold. The mean error is 1.5. The naive "
        "forecast's errors were 2, 6, 6 and 4, with a mean of 4.5.",
    ),
    Question(
        id="zero-week-forecasts",
        further=True,
        lesson=5,
        objective=2,
        prompt="""
            A garage forecasts its demand for parts in each week of a year. In one week no parts
            were ordered, and it had forecast 6. Suppose that it had forecast 0.5, with every other
            week as before. Which scores for the year would be better?
        """,
        answer=MultipleChoice(
            Right(
                "WAPE", "WAPE's total error falls by 5.5 parts, and the total demand is unchanged."
            ),
            Right("MASE", "MASE's MAE falls, and the history that scales it is unchanged."),
            Wrong(
                "sMAPE",
                "Compute that week both ways: 6 divided by the average of 0 and 6, then 0.5 "
                "divided by the average of 0 and 0.5.",
            ),
            Wrong(
                "MAPE as defined",
                "MAPE as defined divides by zero in that week, for any forecast, so it has no "
                "value. scikit-learn's huge number would fall, but that number is not a real "
                "MAPE.",
            ),
        ),
        hints=(
            "The error falls from 6 to 0.5. What does each metric divide it by?",
            "Look for the metrics that divide by a number which is not zero, and which does not "
            "depend on the forecast.",
        ),
        solution="sMAPE gives that week 200% both times, and MAPE is undefined both times. Only "
        "the two metrics that divide once, at the end, show the improvement.",
    ),
    Question(
        id="video-views",
        lesson=5,
        objective=3,
        prompt="A model forecasts the views of four videos. Which row adds most to its MSLE?",
        answer=Choice(
            Right(
                "Actual 900, forecast 300",
                "It is wrong by a factor of 3, the largest of the four, though by only 600 views.",
            ),
            Wrong(
                "Actual 900, forecast 1800",
                "This is the largest percentage error, 100%. But MSLE depends on the factor, up "
                "or down, and this factor is 2.",
            ),
            Wrong(
                "Actual 5 million, forecast 4 million",
                "This row would dominate the MSE. As a factor it is only 1.25.",
            ),
            Wrong(
                "Actual 20, forecast 30",
                "MSLE depends on the factor, not on the size of the row. This factor is about 1.5.",
            ),
        ),
        hints=(
            "A difference between two logs measures a factor.",
            "In each row, divide the larger number by the smaller.",
        ),
        solution="The factors are 3, 2, 1.25 and 1.5. For MAPE, the worst row is the forecast of "
        "1,800. For MSE, it is the video with millions of views.",
    ),
    Question(
        id="two-reservoirs",
        lesson=5,
        objective=3,
        prompt="""
            Two models predict the water that flows into a lake each day, in millions of litres. For
            a large lake, the RMSE is 40 and the mean flow is 800. For a small lake, the RMSE is 3
            and the mean flow is 20. Normalise each RMSE by the mean. What is the small lake's
            result divided by the large lake's?
        """,
        given={"large_rmse": 40, "large_mean": 800, "small_rmse": 3, "small_mean": 20},
        answer=Number(
            "(small_rmse / small_mean) / (large_rmse / large_mean)",
            Slip(
                "small_rmse / large_rmse",
                "{answer} compares the RMSEs as they are. First divide each by its own lake's "
                "mean.",
                "forgot-to-scale",
            ),
            Slip(
                "large_rmse / small_rmse",
                "{answer} is the large lake's RMSE divided by the small lake's. First divide each "
                "by its own mean.",
                "forgot-to-scale",
            ),
            Slip(
                "small_rmse / small_mean",
                "{answer} is the small lake's normalised RMSE. Now divide it by the large lake's.",
            ),
            Slip(
                "(large_rmse / large_mean) / (small_rmse / small_mean)",
                "{answer} is the large lake's result divided by the small lake's. Divide in the "
                "other order.",
            ),
            unit="times",
        ),
        hints=(
            "Turn each RMSE into a share of that lake's mean flow.",
            "The large lake's share is 40 / 800. Divide the small lake's share by that.",
        ),
        solution="The errors are 15% and 5% of the mean flow. The model with the much smaller "
        "RMSE is worse for its size.",
    ),
    Question(
        id="score-the-filters",
        lesson=5,
        objective=2,
        prompt="A made-up garage has six weeks of history for its sales of oil filters, and a "
        "forecast for the next five weeks. Write the code under each comment.",
        answer=Code(
            {"filter_wape": "the WAPE", "naive_mae": "the naive MAE", "filter_mase": "the MASE"},
            """
            filter_sizes = np.abs(filter_actual - filter_forecast)
            filter_wape = np.sum(filter_sizes) / np.sum(filter_actual)
            naive_mae = np.mean(np.abs(np.diff(filter_history)))
            filter_mase = np.mean(filter_sizes) / naive_mae
            """,
            Instead(
                "np.sum(filter_actual)",
                "np.sum(filter_forecast)",
                "{answer} divides by the total forecast. WAPE divides by the total of the actual "
                "values.",
                "swapped-arguments",
            ),
            Instead(
                "np.sum(filter_sizes) / np.sum(filter_actual)",
                "np.mean(filter_sizes / filter_actual)",
                "This divides row by row, so it divides by zero. WAPE adds first, and divides "
                "once.",
                "mean-of-ratios",
            ),
            Instead(
                "np.sum(filter_sizes)",
                "np.mean(filter_sizes)",
                "{answer} divides a mean by a total. Use the total size of the errors.",
            ),
            Instead(
                "np.sum(filter_sizes)",
                "100 * np.sum(filter_sizes)",
                "{answer} is right as a percentage. Give the fraction.",
                "percent-not-fraction",
            ),
            *(
                Instead(
                    "np.abs(filter_actual - filter_forecast)",
                    errors,
                    "{answer} lets positive and negative errors cancel. Take `np.abs` before you "
                    "add.",
                    "signed-errors",
                )
                for errors in ("filter_actual - filter_forecast", "filter_forecast - filter_actual")
            ),
            Instead(
                "np.diff(filter_history)",
                "np.diff(filter_actual)",
                "{answer} comes from the weeks that you are scoring. Use the history.",
                "scaled-on-test",
            ),
            Instead(
                "np.abs(np.diff(filter_history))",
                "np.diff(filter_history)",
                "{answer} lets rises and falls cancel. Use the size of each change.",
                "signed-errors",
            ),
            Instead(
                "np.diff(filter_history)",
                "filter_history",
                "{answer} uses the mean of the history. Use the mean size of its changes from "
                "week to week.",
            ),
            Instead(
                "np.mean(filter_sizes) / naive_mae",
                "np.mean(filter_sizes)",
                "{answer} is the forecast's MAE. Now divide it by the naive MAE.",
                "forgot-to-scale",
            ),
            Instead(
                "np.mean(filter_sizes) / naive_mae",
                "np.sum(filter_sizes) / naive_mae",
                "{answer} uses the total of the errors. MASE uses their mean, the MAE.",
                "sum-not-mean",
            ),
            Instead(
                "np.mean(filter_sizes) / naive_mae",
                "naive_mae / np.mean(filter_sizes)",
                "{answer} divides in the wrong order. Divide the forecast's MAE by the naive MAE.",
            ),
            given=FILTERS,
            starter=FILTERS
            + """
    # 1. Set filter_wape to the forecast's WAPE, as a fraction.

    # 2. Set naive_mae to the naive forecast's MAE on the history.

    # 3. Set filter_mase to the forecast's MASE.
    """,
        ),
        hints=(
            "Start with the sizes of the errors: `np.abs(filter_actual - filter_forecast)`. Give "
            "them a name, because you need them twice.",
            "For WAPE, use `np.sum` twice: on the sizes, and on the actual values.",
            "For the naive MAE, take `np.diff` of the history, then `np.abs`, then `np.mean`. "
            "Divide the mean of your sizes by it.",
        ),
        solution="The errors total 80% of the demand, which sounds bad. But the MASE is 0.4: they "
        "are less than half as large as the naive forecast's errors on the history.",
    ),
    Question(
        id="score-no-growth",
        lesson=5,
        objective=3,
        prompt='Is `growth` a good forecast? Score a baseline with no growth: `people["pop_2010"]` '
        "as the forecast for 2020. The two scikit-learn functions that you need are used above.",
        answer=Code(
            {"baseline_mape": "the MAPE", "baseline_rmsle": "the RMSLE"},
            """
            baseline_mape = mean_absolute_percentage_error(people["pop_2020"], people["pop_2010"])
            baseline_rmsle = root_mean_squared_log_error(people["pop_2020"], people["pop_2010"])
            """,
            Instead(
                'percentage_error(people["pop_2020"], people["pop_2010"])',
                'percentage_error(people["pop_2010"], people["pop_2020"])',
                "{answer} has the two arguments swapped, so it divides by the forecast. The actual "
                "values, for 2020, go first. The order does not change MAE, but it changes MAPE.",
                "swapped-arguments",
            ),
            Instead(
                "= mean_absolute",
                "= 100 * mean_absolute",
                "{answer} is right as a percentage. Give the fraction, as scikit-learn does.",
                "percent-not-fraction",
            ),
            Instead(
                'people["pop_2010"]',
                "growth",
                '{answer} is the score of `growth`. The baseline is `people["pop_2010"]`.',
            ),
            Instead(
                'root_mean_squared_log_error(people["pop_2020"], people["pop_2010"])',
                'np.exp(root_mean_squared_log_error(people["pop_2020"], people["pop_2010"]))',
                "{answer} is the factor. Give the RMSLE itself, without `np.exp`.",
            ),
            given=POPULATIONS,
            starter="""
            # 1. Set baseline_mape to the baseline's MAPE, as a fraction.

            # 2. Set baseline_rmsle to the baseline's RMSLE.
            """,
            metrics={
                "baseline_mape": MetricValue("mape", 'people["pop_2020"]', 'people["pop_2010"]'),
                "baseline_rmsle": MetricValue("rmsle", 'people["pop_2020"]', 'people["pop_2010"]'),
            },
        ),
        hints=(
            "The functions are `mean_absolute_percentage_error` and `root_mean_squared_log_error`.",
            'Each takes the actual values first, `people["pop_2020"]`, and the forecast second.',
        ),
        solution="The baseline has a MAPE of 0.127 and an RMSLE of 0.175. `growth` has 0.060 and "
        "0.105. So it helps to assume that growth continues.",
    ),
]

VOTES = [
    Vote(
        id="mape-with-a-zero",
        prompt="""
            Three actual values are 0, 2 and 1000, and each forecast is too high by 1. What does
            scikit-learn's MAPE function do?
        """,
        guesses=(
            Guess("It returns infinity", "np.isinf(mape)"),
            Guess("It returns NaN (not a number)", "np.isnan(mape)"),
            Guess("It skips the row with the zero", "mape < 1"),
            Guess("It returns a very large number", "1 <= mape < np.inf"),
        ),
        given="from sklearn.metrics import mean_absolute_percentage_error",
        code="""
            mape = mean_absolute_percentage_error([0, 2, 1000], [1, 3, 1001])
            print(f"MAPE {mape:.1e}, or {mape:,.0f}")
        """,
        explanation="""
            You cannot divide by zero, so MAPE is undefined here. But scikit-learn divides by a tiny
            number instead, and gives no warning. It returns 1.5e15, a number with sixteen digits.
            If you see a MAPE like that, look for zeros in the actual values.
        """,
    ),
    Vote(
        id="always-forecast-zero",
        prompt="""
            In a simulation, a spare part has no demand in about 70% of weeks. One forecast is
            always the mean of the history. Another is always 0, so the garage never has the part.
            Which has the better WAPE and MASE?
        """,
        guesses=(
            Guess("The mean, on both", "wape[0] < wape[1] and mase[0] < mase[1]"),
            Guess("Always 0, on both", "wape[0] > wape[1] and mase[0] > mase[1]"),
            Guess("Each wins on one", "(wape[0] < wape[1]) != (mase[0] < mase[1])"),
        ),
        given="from course_lib import datasets",
        code="""
            demand = datasets.spare_parts(312, seed=0)
            history, actual = demand[:156], demand[156:]
            wape, mase = [], []
            for name, forecast in {"The mean": history.mean(), "Always 0": 0}.items():
                sizes = np.abs(actual - forecast)
                wape.append(sizes.sum() / actual.sum())
                mase.append(sizes.mean() / np.mean(np.abs(np.diff(history))))
                rmse = np.sqrt(np.mean(sizes**2))
                print(f"{name}: WAPE {wape[-1]:.2f}, MASE {mase[-1]:.2f}, RMSE {rmse:.2f}")
        """,
        explanation="""
            The useless forecast wins. WAPE and MASE both divide the MAE by a number that is the
            same for every forecast. So, like MAE, they reward the median, and here the median is
            0. RMSE rewards the mean, and prefers the useful forecast. With many zeros, look at
            RMSE too, or at pinball loss with a high α.
        """,
    ),
]
