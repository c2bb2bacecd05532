from typing import TYPE_CHECKING, Any

import numpy as np

from course_lib.plots import style
from course_lib.questions.kinds import (
    Choice,
    Function,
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

# Each shop's actual sales and residual.
SHOPS = {"P": (10, 2), "Q": (40, -30), "R": (200, -60), "S": (350, 70), "T": (480, -15)}
PUMP_DEMAND = (0, 0, 4, 0, 0, 0, 6, 0, 2, 0, 0, 0, 5, 0, 0, 0, 0, 3, 0, 0)

_A_PERCENTAGE = (
    "{answer} is the right figure as a percentage. Give the fraction, or write the % sign."
)


def _four_books(draw: Draw) -> dict[str, Any]:
    """Round percentages. The smallest title is far under-forecast, and another well over."""
    actual = [20, *draw.shuffled([40, 60, 80, 100])[:2], draw.integer(300, 600, 100)]
    percents = [
        -draw.integer(60, 80, 5),
        draw.integer(15, 30, 5),
        draw.choice([-15, -10, -5, 5, 10, 15]),
        draw.choice([-1, 1]) * draw.integer(2, 12),
    ]
    rows = draw.shuffled(zip(actual, percents, strict=True))
    return {
        "actual": [sold for sold, _ in rows],
        "predicted": [sold * (100 + percent) // 100 for sold, percent in rows],
    }


def _six_weeks(draw: Draw) -> dict[str, Any]:
    """The forecasts run low in all, so that dividing by their total gives another answer."""
    busy = [draw.integer(6, 12) for _ in range(3)]
    rows = [(sold, sold - draw.integer(3, 5)) for sold in busy]
    rows = draw.shuffled([*rows, (0, 0), (0, 1), (0, draw.integer(1, 3))])
    return {"actual": [sold for sold, _ in rows], "predicted": [guess for _, guess in rows]}


def _valves(draw: Draw) -> dict[str, Any]:
    """The history takes much larger steps than the weeks being scored."""
    history = [0, draw.integer(7, 12), 0, draw.integer(7, 12), draw.integer(0, 2)]
    actual = [draw.integer(2, 4), 0, draw.integer(2, 5)]
    predicted = [actual[0] + draw.integer(1, 3), draw.integer(1, 4), draw.integer(0, 1)]
    return {"history": history, "actual": actual, "predicted": predicted}


def _quiet_days(draw: Draw) -> dict[str, Any]:
    """On the two busy days, the actual value and the forecast have a round average."""
    over, under = draw.integer(13, 23), draw.integer(1, 15)
    busy = [(25 - over, 25 + over), (20 + under, 20 - under)]
    rows = draw.shuffled([*busy, (0, draw.integer(1, 9)), (0, 0)])
    return {"actual": [sold for sold, _ in rows], "predicted": [guess for _, guess in rows]}


def _three_colonies(draw: Draw) -> dict[str, Any]:
    """1 + predicted is a whole multiple of 1 + actual, or the other way round."""
    small, middle, large = draw.integer(2, 3), draw.integer(10, 50, 10), draw.integer(200, 900, 100)
    over, under = draw.integer(6, 20), draw.integer(2, 5)
    return {
        "actual": [small - 1, middle * under - 1, large - 1],
        "predicted": [small * over - 1, middle - 1, large - 1],
    }


def _orchard(draw: Draw) -> dict[str, Any]:
    lowest = draw.integer(100, 200, 10)
    spread = draw.integer(40, 80, 10)
    return {
        "rmse": draw.integer(6, 15),
        "mean": lowest + spread // 2 - 5,
        "lowest": lowest,
        "highest": lowest + spread,
    }


def _shop_residuals() -> "Axes":
    from matplotlib.figure import Figure

    ax = Figure(figsize=(6.4, 3.3)).subplots()
    sales, residuals = np.array(list(SHOPS.values())).T
    ax.axhline(0, color=style.PREDICTED)
    ax.vlines(sales, 0, residuals, color=style.RESIDUAL, linestyle="dashed", linewidth=1.5)
    ax.scatter(sales, residuals, color=style.ACTUAL, s=50, zorder=3)
    for name, place in SHOPS.items():
        ax.annotate(name, place, xytext=(7, 4), textcoords="offset points", fontweight="bold")
    ax.set(
        xlabel="Actual sales (loaves)",
        ylabel="Actual − predicted (loaves)",
        xticks=range(0, 501, 50),
        ylim=(-80, 85),
    )
    ax.set_title("Five shops of very different sizes, and each one's error")
    return ax


def _pump_forecasts() -> "Axes":
    from matplotlib.figure import Figure

    ax = Figure(figsize=(6.4, 3.1)).subplots()
    weeks = np.arange(1, len(PUMP_DEMAND) + 1)
    ax.axhline(1, color=style.PREDICTED, label="Forecast F: always 1")
    ax.axhline(0, color=style.BLUE, linestyle="dashed", label="Forecast G: always 0")
    ax.scatter(weeks, PUMP_DEMAND, color=style.ACTUAL, s=45, zorder=3, label="Actual")
    ax.set(xlabel="Week", ylabel="Pumps ordered", xticks=weeks, yticks=range(7), ylim=(-0.4, 6.5))
    ax.set_title("Twenty pumps were ordered, in five of the twenty weeks")
    ax.legend(loc="upper right")
    return ax


QUESTIONS = [
    Question(
        id="own-four-books",
        lesson=5,
        objective=1,
        prompt="""
            A bookshop `predicted` one month's sales of four books. Compute the MAPE by hand, and
            give it as a fraction.
        """,
        draw=_four_books,
        unit="copies",
        answer=MetricValue("mape"),
        hints=(
            "Find each book's own percentage before you average.",
            "Divide the size of each error by that book's actual sales, and average the four.",
        ),
        solution="The book that sold 20 copies makes at least half of the score, although it is a "
        "very small part of the bookshop's sales.",
    ),
    Question(
        id="trap-mape-scale",
        lesson=5,
        objective=1,
        prompt="A tutorial says: “In scikit-learn, `mean_absolute_percentage_error` runs from 0 "
        "to 100.”",
        answer=TrueFalse(
            False,
            Right(
                "The result is a fraction with no upper limit",
                "0.25 means 25%, and a forecast of five times the actual value scores 4.",
            ),
            Wrong(
                "It returns a fraction between 0 and 1",
                "Can an error be larger than the actual value? Try a forecast of 50 for an actual "
                "10.",
            ),
            Wrong(
                "It returns a percentage, and this is what its name says",
                "The name is misleading. Does the function multiply by 100?",
                "percent-not-fraction",
            ),
            Wrong(
                "It limits each row to 100% before it takes the average",
                "There is no limit. That is why one small actual value can dominate the score.",
            ),
            if_wrong="What would it return for a forecast of 110 when the actual value is 100? And "
            "for a forecast of 50,000?",
        ),
        hints=(
            "There are two things to check: the scale, and whether it has an upper limit.",
            "Divide the error by the actual value, for a forecast of 50 and an actual value of 10.",
        ),
        solution="The result is a fraction: multiply by 100 for a percentage. It starts at 0 and "
        "has no upper limit.",
    ),
    Question(
        id="five-bread-shops",
        lesson=5,
        objective=1,
        prompt="""
            A model predicted the sales of bread in five shops. Which shop adds most to the MAE, and
            which adds most to the MAPE?
        """,
        picture=Picture(
            _shop_residuals,
            "Residuals against actual sales, in loaves. "
            + "; ".join(
                f"{name} sold {sold}, residual {miss}" for name, (sold, miss) in SHOPS.items()
            )
            + ".",
        ),
        answer=Matching(
            Pair(
                "MAE",
                "S",
                "MAE depends only on the length of the dashed line, up or down.",
            ),
            Pair(
                "MAPE",
                "Q",
                "MAPE divides each line's length by that shop's sales. Estimate that for each "
                "shop. The smallest shop is not always the worst.",
            ),
            spare=("P", "R", "T"),
        ),
        hints=(
            "Read two numbers for each shop: its sales and the size of its error.",
            "For MAE, compare the errors. For MAPE, compare each error divided by the sales.",
        ),
        solution="S has the largest error, 70 loaves, but that is 20% of its sales. Q's 30 loaves "
        "are 75% of its sales. P is the smallest shop, and its error is only 20%.",
    ),
    Question(
        id="solar-dashboard",
        lesson=5,
        objective=1,
        prompt="""
            A model forecasts the electricity from solar panels for every hour of the day and night.
            Its MAE and its plots look good, but scikit-learn gives a MAPE of 4.7e14, with no
            warning. What is the most likely cause?
        """,
        answer=Choice(
            Wrong(
                "Some forecasts are 0, and it divided by a tiny number in those rows",
                "MAPE does not divide by the forecast. A forecast of 0 scores just 100%.",
                "swapped-arguments",
            ),
            Right(
                "Some actual values are 0, and it divided by a tiny number",
                "At night the output is 0. MAPE is undefined on this data: report MAE or WAPE.",
            ),
            Wrong(
                "The values are in watts, and should be in megawatts",
                "A change of unit does not change MAPE.",
            ),
            Wrong(
                "One forecast is far too high, and the MAE hides it in the average",
                "An error large enough to give this MAPE in an ordinary hour would also make the "
                "MAE huge.",
            ),
        ),
        hints=(
            "What does MAPE divide by?",
            "How much do solar panels produce at midnight?",
        ),
        solution="At a zero, scikit-learn does not stop or return infinity. It divides by about "
        "2e-16, so any error at night becomes a huge number.",
    ),
    Question(
        id="ice-cream-bonus",
        lesson=5,
        objective=1,
        prompt="""
            A shop sells 20 ice creams on a wet day and 100 on a dry day. Half of all days are wet,
            and nobody knows which in advance. A planner is paid more for a lower MAPE, and must use
            the same forecast every day. Which forecast has the lowest MAPE?
        """,
        answer=Choice(
            Wrong(
                "60",
                "This is the mean, best for squared error. Compute its percentage on a wet day.",
            ),
            Right(
                "20",
                "It is exact on wet days and wrong by 80% on dry days: a MAPE of 40%. So the "
                "planner is paid for ordering too little.",
            ),
            Wrong(
                "45",
                "This is wrong by about the same factor in both directions, which is good for "
                "MSLE. On a wet day its error is still 125%.",
            ),
            Wrong(
                "100",
                "It is exact on dry days, but what is an error of 80 as a percentage of a wet "
                "day's sales?",
            ),
        ),
        hints=(
            "For each forecast, compute the percentage error on a wet day and on a dry day.",
            "Raising the forecast by one adds 1/20 to a wet day's score, and subtracts 1/100 from "
            "a dry day's.",
        ),
        solution="Forecasts of 20, 45, 60 and 100 have MAPEs of 40%, 90%, 120% and 200%. Small "
        "actual values have the most weight, so MAPE rewards low forecasts.",
    ),
    Question(
        id="own-six-weeks",
        lesson=5,
        objective=2,
        prompt="""
            A garage `predicted` six weeks of demand for brake discs. Compute the WAPE by hand, and
            give it as a fraction.
        """,
        draw=_six_weeks,
        unit="discs",
        answer=MetricValue("wape"),
        hints=(
            "WAPE divides only once, so keep the weeks with no demand.",
            "Add up the sizes of all six errors, and divide by the total actual demand.",
        ),
        solution="A forecast for a week with no demand adds to the errors, but not to the total "
        "demand. No row is divided by zero.",
    ),
    Question(
        id="own-valves",
        lesson=5,
        objective=2,
        prompt="""
            A shop has five weeks of `history` for its sales of valves, and `predicted` the next
            three weeks. Compute the MASE by hand.
        """,
        draw=_valves,
        unit="valves",
        answer=Number(
            "np.mean(abs(actual - predicted)) / np.mean(abs(np.diff(history)))",
            Slip(
                "np.mean(abs(actual - predicted))",
                "{answer} is the MAE in valves. MASE has one more division.",
                "forgot-to-scale",
            ),
            Slip(
                "np.mean(abs(actual - predicted)) / np.mean(abs(np.diff(actual)))",
                "{answer} takes the naive forecast's errors from the weeks being scored. MASE "
                "takes them from the history.",
                "scaled-on-test",
            ),
            Slip(
                "np.mean(abs(actual - predicted)) / (np.sum(abs(np.diff(history))) / 5)",
                "{answer} divides the history's changes by five. Count the changes between five "
                "weeks.",
            ),
            Slip(
                "np.sum(abs(actual - predicted)) / np.sum(abs(np.diff(history)))",
                "{answer} divides one total by another, but they cover different numbers of weeks. "
                "Average each first.",
                "sum-not-mean",
            ),
            Slip(
                "np.mean(abs(actual - predicted)) / np.mean(history)",
                "{answer} divides by the history's mean. The naive forecast's errors are the "
                "changes from week to week.",
            ),
        ),
        hints=(
            "You need two MAEs: the forecast's, and that of “the same as last week” on the "
            "history.",
            "The second is the mean size of the four changes in the history. Divide the first by "
            "it.",
        ),
        solution="It is below 1, so the forecast's errors are smaller than the naive forecast's "
        "were on the history.",
    ),
    Question(
        id="own-quiet-days",
        lesson=5,
        objective=2,
        prompt="""
            A shop that rents out tools `predicted` four days of demand for ladders. Compute the
            sMAPE by hand, and give it as a fraction. An exact forecast of a zero counts as no
            error.
        """,
        draw=_quiet_days,
        unit="ladders",
        answer=MetricValue("smape"),
        hints=(
            "Divide each error by the average of that day's actual value and forecast.",
            "One day scores 0, and one scores the most that sMAPE can give. Average over all four.",
        ),
        solution="The day with no demand and a forecast above zero scores 2, or 200%, for any "
        "such forecast. No day can score more.",
    ),
    Question(
        id="pump-forecasts",
        lesson=5,
        objective=2,
        prompt="""
            The picture shows the weekly orders for pumps, and two forecasts. Forecast F adds up to
            exactly the 20 pumps that were ordered. Forecast G adds up to none. Which metrics still
            rank G as the better forecast?
        """,
        picture=Picture(
            _pump_forecasts,
            "Twenty weeks of orders. Fifteen weeks are zero, and the others are 4, 6, 2, 5 and 3. "
            "Forecast F is a horizontal line at 1, and forecast G a horizontal line at 0.",
        ),
        answer=MultipleChoice(
            Right("WAPE", "WAPE is 100% for G and 150% for F."),
            Right("MASE", "MASE divides both MAEs by one number, and G's MAE is lower."),
            Right(
                "sMAPE",
                "sMAPE gives F 200% for each of the fifteen weeks with no orders. It gives G 200% "
                "for only the other five.",
            ),
            Wrong("RMSE", "RMSE rewards the mean. What is the mean of these twenty weeks?"),
            Wrong(
                "RMSE divided by the mean demand",
                "Dividing both forecasts' RMSEs by one number cannot change their order.",
            ),
        ),
        hints=(
            "What are the median and the mean of the twenty weeks?",
            "Sort the metrics into those built on absolute errors and those built on squares. For "
            "sMAPE, count the weeks that score 200%.",
        ),
        solution="G is the median and F is the mean. Every metric here that uses absolute errors "
        "prefers to keep no pumps. A score can be well defined and still not be useful.",
    ),
    Question(
        id="write-rmsle",
        lesson=5,
        objective=3,
        prompt="""
            Write RMSLE in NumPy. `actual` and `predicted` are arrays of the same length, and may
            contain zeros.
        """,
        answer=Function(
            "my_rmsle",
            """
            gaps = np.log1p(actual) - np.log1p(predicted)
            return np.sqrt(np.mean(gaps**2))
            """,
            metric="rmsle",
        ),
        hints=(
            "It is the RMSE, after you transform both arrays.",
            "Take the log of 1 + each value. Then subtract, square, average and take the root.",
        ),
        solution="Take the logs before you subtract. Then each difference measures a factor.",
    ),
    Question(
        id="own-three-colonies",
        lesson=5,
        objective=3,
        prompt="""
            A scientist `predicted` the numbers of nests in three colonies (groups) of birds.
            Compute the MSLE with a calculator, or with `np.log`.
        """,
        draw=_three_colonies,
        unit="nests",
        answer=MetricValue("msle"),
        hints=(
            "Add 1 to every number first. Then divide the larger number in each row by the "
            "smaller: each ratio is a whole number.",
            "Take the natural log of each ratio, square it, and average over the three colonies.",
        ),
        solution="The smallest colony is wrong by the largest factor, so it makes most of the "
        "score.",
    ),
    Question(
        id="app-downloads",
        lesson=5,
        objective=3,
        prompt="""
            An app is downloaded 10,000 times. Ana had forecast 4,000 and Ben 16,000. A colleague
            says: “Both were wrong by 60%, but MSLE gives Ana a worse score than Ben.”
        """,
        answer=TrueFalse(
            True,
            Right(
                "MSLE measures factors, and Ana is wrong by a larger factor than Ben is",
                "Ana is wrong by a factor of 2.5, and Ben by 1.6.",
            ),
            Wrong(
                "In MSLE, too high costs more than too low",
                "What matters is the ratio to 10,000. For each person, divide the larger number "
                "by the smaller.",
            ),
            Wrong(
                "The logs in MSLE turn equal percentages into equal distances",
                "They turn equal factors into equal distances. Is 60% down the same factor as 60% "
                "up?",
            ),
            Wrong(
                "MSLE divides the error by the forecast, and the one by Ana is smaller",
                "MSLE never computes the error in downloads. It takes the logs first, and "
                "subtracts those.",
            ),
            if_wrong="MAE and MAPE would score them equally. By what factor is each forecast "
            "wrong?",
        ),
        hints=(
            "MSLE looks at ratios.",
            "Compare 10,000 / 4,000 with 16,000 / 10,000.",
        ),
        solution="Ana's forecast costs 0.84 and Ben's 0.22. Too low by some amount is a larger "
        "factor than too high by the same amount.",
    ),
    Question(
        id="flour-in-kilograms",
        lesson=5,
        objective=3,
        prompt="""
            A bakery records its flour in grams, with values from 200 to 3,000. It converts
            everything to kilograms: the history, the actual values and the forecasts. Which scores
            stay exactly the same?
        """,
        answer=MultipleChoice(
            Right("MAPE", "In MAPE the unit cancels in every row."),
            Right("MASE", "MASE divides one MAE by another in the same unit."),
            Right(
                "RMSE divided by the range",
                "The RMSE and the range both become 1,000 times smaller.",
            ),
            Wrong(
                "RMSLE",
                "It would stay the same with plain logs. But think what adding 1 does to 200, and "
                "to 0.2.",
            ),
            Wrong(
                "RMSE",
                "It is in the target's unit, so its number becomes a thousand times smaller.",
            ),
        ),
        hints=(
            "A score stays the same if it divides two amounts that both change by the factor of "
            "1,000.",
            "Write out each formula. One of them adds something before it takes a ratio.",
        ),
        solution="A ratio of two weights has no unit. RMSLE is almost a function of ratios only "
        "when the values are far above 1, and 0.2 is not.",
    ),
    Question(
        id="own-orchard",
        lesson=5,
        objective=3,
        prompt="""
            A model predicts the number of apples on each tree of a farm, with the `rmse` below. You
            also have the `mean`, `lowest` and `highest` of the actual values. Give its normalised
            RMSE in both ways, as fractions.
        """,
        draw=_orchard,
        answer=Parts(
            {
                "by the mean": Number(
                    "rmse / mean",
                    Slip(
                        "rmse / (highest - lowest)",
                        "{answer} divides by the range. This part asks for the mean.",
                    ),
                    Slip(
                        "rmse**2 / mean",
                        "{answer} divides the MSE, whose unit is squared and does not cancel.",
                        "forgot-root",
                    ),
                    Slip("100 * rmse / mean", _A_PERCENTAGE, "percent-not-fraction"),
                ),
                "by the range": Number(
                    "rmse / (highest - lowest)",
                    Slip(
                        "rmse / highest",
                        "{answer} divides by the highest value. The range is the highest minus "
                        "the lowest.",
                    ),
                    Slip(
                        "rmse / mean", "{answer} divides by the mean. This part asks for the range."
                    ),
                    Slip("100 * rmse / (highest - lowest)", _A_PERCENTAGE, "percent-not-fraction"),
                ),
            }
        ),
        hints=(
            "Each is the RMSE divided by one measure of the target's size.",
            "The range is the highest value minus the lowest.",
        ),
        solution="One model gets two very different figures with one name, so always say what you "
        "divided by.",
    ),
    Question(
        id="different-targets",
        lesson=5,
        objective=3,
        prompt="""
            One team predicts the prices of used cars, with an RMSE of £1,500. Another predicts the
            prices of used phones, with an RMSE of £60. How can you find out whose predictions are
            closer, for the size of their target?
        """,
        answer=Choice(
            Right(
                "Compare the MAPEs, or each RMSE divided by its mean price",
                "That removes the scale. Dividing by the range also works. Use the same method "
                "for both, and check that you do not divide by a number near zero, or one set by "
                "an outlier.",
            ),
            Wrong(
                "Compare the RMSEs directly, since both are in pounds",
                "The unit is the same, but the scale is not. Is £60 a small error on a £100 phone?",
            ),
            Wrong(
                "Compare the MAEs, since they do not give extra weight to a high price",
                "MAE is in pounds too, and grows with the prices just as RMSE does.",
            ),
            Wrong(
                "Compare the RMSEs, each divided by the number of rows in its data",
                "RMSE is already an average over the rows. This would reward the team with more "
                "data.",
            ),
        ),
        hints=(
            "Suppose that a typical car costs £15,000 and a typical phone £150.",
            "Look for a score that would stay the same if every price were ten times as large.",
        ),
        solution="Errors in the target's unit cannot be compared across targets. Relative errors "
        "can, with care: they say which is closer for its size, but not which task was harder.",
    ),
    Question(
        id="match-metrics",
        lesson=5,
        objective=3,
        prompt="Four clients say what matters to them. Match each metric to one client.",
        answer=Matching(
            Pair(
                "MAPE",
                "Give me each error as a share of the true value",
                "It divides each error by its actual value, and averages.",
            ),
            Pair(
                "MSLE",
                "My target grows exponentially, so judge the factor",
                "It takes logs before it subtracts.",
            ),
            Pair("`max_error`", "I must know the worst case", "One row decides it."),
            Pair(
                "RMSE",
                "Give large errors more weight, and keep my unit",
                "It squares, averages and takes the root.",
            ),
        ),
        hints=(
            "Two of the metrics are in the target's unit, and two are relative.",
            "One relative metric divides, and the other takes logs. Which of these turns "
            "multiplying into adding?",
        ),
        solution="MAPE is relative error, MSLE suits exponential growth, and `max_error` is the "
        "worst case. RMSE gives large errors more weight, in the target's own unit.",
    ),
]
