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
from course_lib.questions.kinds.task import Code, Instead
from course_lib.questions.question import Question
from course_lib.questions.vote import Guess, Vote

DINNERS = """
    dinner_times = np.array([24, 31, 22, 58, 27, 35, 26, 41, 29, 25, 33])
"""
FLIGHTS = """
    from sklearn.ensemble import HistGradientBoostingRegressor
    from sklearn.metrics import mean_absolute_error, root_mean_squared_error
    from sklearn.model_selection import train_test_split

    from course_lib import datasets

    flights = datasets.flights()
    flights["minutes"] = flights["dep_delay"] + flights["air_time"]
    inputs = ["distance", "hour", "month"]
    train, test = train_test_split(flights, random_state=1)
"""

QUESTIONS = [
    Question(
        id="lift-repairs",
        further=True,
        lesson=4,
        objective=1,
        prompt="""
            An engineer took these times to repair five lifts. You must quote (promise) one time for
            all of them. Which quote has the lowest MAE, and which has the lowest MSE?
        """,
        given={"times": [3, 1, 17, 2, 7]},
        unit="hours",
        answer=Parts(
            {
                "Quote with the lowest MAE": Number(
                    "np.median(times)",
                    Slip(
                        "np.mean(times)",
                        "{answer} is the mean. Three jobs are below it and two are above, so a "
                        "lower quote has a lower MAE.",
                    ),
                    Slip(
                        "times[2]",
                        "{answer} is in the middle of the unsorted table. Sort the times first.",
                    ),
                    Slip(
                        "np.mean(abs(times - np.median(times)))",
                        "{answer} is the lowest MAE itself. Give the quote that has it.",
                    ),
                    unit="hours",
                ),
                "Quote with the lowest MSE": Number(
                    "np.mean(times)",
                    Slip(
                        "np.median(times)",
                        "{answer} is the median. With squared error the 17-hour job counts much "
                        "more than the rest.",
                    ),
                    Slip(
                        "(times.min() + times.max()) / 2",
                        "{answer} is halfway between the extremes, which makes the max error "
                        "lowest. With squared error all five jobs count.",
                    ),
                    Slip(
                        "np.var(times)",
                        "{answer} is the lowest MSE itself. Give the quote that has it.",
                    ),
                    unit="hours",
                ),
            }
        ),
        hints=(
            "You do not need to try many quotes. Each loss is lowest at a summary that you know.",
            "For one, sort the times and take the middle. For the other, add them up and divide.",
        ),
        solution="Absolute error is lowest at the median. Squared error is lowest at the mean, "
        "which the one long job pulls up.",
    ),
    Question(
        id="depot-gets-worse",
        lesson=4,
        objective=1,
        prompt="""
            A shop promises one delivery time for ten parcels. Nine took 2 days each. The tenth was
            recorded as 21 days, but now you learn that it took 41. What happens to the best
            promise, the one with the lowest score?
        """,
        answer=Choice(
            Right(
                "It rises by 2 days with MSE, and stays the same with MAE",
                "The 20 extra days, shared among ten parcels, add 2 to the mean. The median is "
                "the same as before. The MAE itself rises, but no other promise would lower it.",
            ),
            Wrong(
                "It rises by 2 days with MSE, and by 2 days with MAE",
                "Both scores get worse, but the question is where each is lowest. With absolute "
                "error, does it matter how far above the promise a parcel is?",
            ),
            Wrong(
                "It rises by 20 days with MSE, and by only 2 days with MAE",
                "The slow parcel is only one of ten. Compute the new mean and the new median.",
            ),
            Wrong(
                "It stays the same with MSE and with MAE",
                "For one of the two losses, only the number of parcels on each side matters. For "
                "the other, their distance matters too.",
            ),
        ),
        hints=(
            "Which summary of the ten times is best for each loss?",
            "Compute the mean and the median of nine 2s and a 41. They were 3.9 and 2.",
        ),
        solution="The mean goes from 3.9 to 5.9 days, and the median stays at 2. So the best "
        "*prediction* for MAE is not changed by this outlier. The *score* is: this one parcel "
        "takes the MAE from 1.9 to 3.9 days.",
    ),
    Question(
        id="four-pizzas",
        further=True,
        lesson=4,
        objective=2,
        prompt="""
            A pizza shop promised four deliveries in 30 minutes each. What is its pinball loss, with
            α = 0.9?
        """,
        given={"actual": [24, 26, 30, 50], "predicted": [30, 30, 30, 30], "alpha": 0.9},
        unit="minutes",
        answer=MetricValue("pinball"),
        hints=(
            "Which pizzas were late, which were early, and by how much?",
            "A minute late costs 0.9 and a minute early 0.1. Average the cost over all four.",
        ),
        solution="The early pizzas total 10 minutes, which costs 1. The late one is 20 minutes "
        "late, which costs 18.",
    ),
    Question(
        id="leaving-for-the-train",
        further=True,
        lesson=4,
        objective=2,
        prompt="""
            An app predicts how long your walk to the station will take. If it predicts too low, you
            must run. If it predicts too high, you wait for the train. For you, 1 minute of running
            is as bad as 3 minutes of waiting. Which α should the app's pinball loss use?
        """,
        given={"running": 3, "waiting": 1},
        answer=Number(
            "running / (running + waiting)",
            Slip(
                "waiting / (running + waiting)",
                "{answer} would make the app predict short walks, and you would run on most days. "
                "α is the weight for predicting too low.",
                "pinball-reversed",
            ),
            Slip(
                "running / waiting",
                "{answer} is the ratio of the two costs. α is a share of their total, between 0 "
                "and 1.",
            ),
            Slip(
                "waiting / running",
                "{answer} divides one cost by the other. Divide by the sum of the two.",
            ),
            Slip(
                "1 - waiting / running",
                "At {answer}, running costs only twice as much as waiting. α must be three times "
                "1 − α.",
            ),
            Slip(
                "0.9",
                "{answer} is right for costs of 9 and 1. Yours are different.",
            ),
            Slip(
                "100 * running / (running + waiting)",
                "{answer} is the right figure as a percentage. α itself is between 0 and 1.",
                "percent-not-fraction",
            ),
        ),
        hints=(
            "Which of the two, running or waiting, comes from predicting too low?",
            "Call the costs 3 and 1. What share of their total is the cost of predicting too low?",
        ),
        solution="The app should predict the 75% quantile of your walks. You will still run on "
        "one day in four. To run less often, you would have to wait too much.",
    ),
    Question(
        id="six-bus-arrivals",
        lesson=4,
        objective=2,
        prompt="""
            A sign at a bus stop predicted these waiting times. What is its tolerance accuracy,
            within 2 minutes? Give a fraction.
        """,
        given={"actual": [5, 9, 3, 30, 8, 6], "predicted": [4, 7, 8, 6, 8, 5], "tolerance": 2},
        unit="minutes",
        answer=MetricValue("tolerance_accuracy"),
        hints=(
            "Write down the size of each error, early or late.",
            "Count the errors of 2 minutes or less, and divide by the number of buses.",
        ),
        solution="The bus that was 24 minutes late counts the same as the one that was 5 minutes "
        "early.",
    ),
    Question(
        id="airline-analyst",
        further=True,
        lesson=4,
        objective=1,
        prompt="""
            An airline wants a time that 90% of its flights will meet. It trains three models: with
            squared error, absolute error and pinball loss at 0.9. An analyst says: “The pinball
            model has about twice the MAE of the other two, so it is the worst of the three for this
            job.”
        """,
        answer=TrueFalse(
            False,
            Right(
                "MAE rewards the median, but a time that 90% of flights meet is a higher quantile",
                "A good 90% promise is above most flights on purpose. Judge it by pinball loss at "
                "0.9, and check its share on time.",
            ),
            Wrong(
                "RMSE is the right metric for this job, and the pinball model wins on it",
                "RMSE rewards the mean. Do you expect 90% of the flights to take less than the "
                "mean time?",
            ),
            Wrong(
                "Larger average errors always mean a worse model",
                "That gives a minute early and a minute late the same cost. Does this airline?",
            ),
            Wrong(
                "The large bias of the pinball model shows that its training failed",
                "Its bias is far below zero because most flights take less time than it promises. "
                "Was that an accident?",
            ),
            if_wrong="Its MAE can really be twice as large. But what share of the flights would "
            "meet the time of the model with the best MAE?",
        ),
        hints=(
            "Which summary of the flight times does the airline want?",
            "Which metric is lowest when a model predicts that summary?",
        ),
        solution="On MAE, a good 90% promise loses to one that fails half of the time. The metric "
        "must match what you want to predict.",
    ),
    Question(
        id="three-training-losses",
        further=True,
        lesson=4,
        objective=3,
        prompt="Three teams tried three training losses. Which loss caused each complaint?",
        answer=Matching(
            Pair(
                "“One row with a typing error changed the whole fit”",
                "Squared error",
                "Which loss gives a row more and more influence as its error grows?",
            ),
            Pair(
                "“A small step never changes the loss, so training cannot start”",
                "The share outside a tolerance",
                "Which loss is flat almost everywhere, and so has no slope to follow?",
            ),
            Pair(
                "“It squares only small errors, and we must say how small”",
                "Huber loss",
                "Which loss changes from a curve to a straight line, at a size that you set?",
            ),
            spare=("Absolute error",),
        ),
        hints=(
            "Draw each loss against the size of the error, and compare the slopes.",
            "One grows steeper without limit, one is flat, and one changes shape at a size that "
            "you set.",
        ),
        solution="Training follows the slope. Squared error gives an outlier a very steep slope, "
        "Huber loss limits the slope, and a count of errors has none. You can still report any of "
        "them.",
    ),
    Question(
        id="promise-a-dinner",
        lesson=4,
        objective=2,
        prompt="A made-up restaurant must promise one delivery time. Below are its last eleven "
        "times, in minutes. A dinner costs it 12 cents for each minute late, and 3 cents for each "
        "minute early. Write the code under each comment.",
        answer=Code(
            {
                "dinner_alpha": "α",
                "dinner_promise": "the best promise",
                "dinner_loss": "its pinball loss",
            },
            """
            dinner_alpha = 12 / (12 + 3)
            dinner_promise = np.quantile(dinner_times, dinner_alpha)
            dinner_weights = np.where(dinner_times > dinner_promise, dinner_alpha, 1 - dinner_alpha)
            dinner_loss = np.mean(dinner_weights * np.abs(dinner_times - dinner_promise))
            """,
            Instead(
                "12 / (12 + 3)",
                "3 / (12 + 3)",
                "{answer} gives α to the early dinners. α is the weight for a promise that is too "
                "low, which makes the dinner late.",
                "pinball-reversed",
            ),
            Instead(
                "12 / (12 + 3)\ndinner_promise = np.quantile(dinner_times, dinner_alpha)",
                "12 / 3\ndinner_promise = 0",
                "{answer} is not between 0 and 1. Divide by the sum of the two costs, and put "
                "brackets around that sum.",
            ),
            Instead(
                "12 / (12 + 3)",
                "3 / 12",
                "{answer} divides one cost by the other. Divide the cost of being late by the sum "
                "of the two costs.",
            ),
            Instead(
                "12 / (12 + 3)",
                "0.9",
                "{answer} uses the shop's `alpha`, 0.9. This restaurant has other costs.",
            ),
            Instead(
                "np.quantile(dinner_times, dinner_alpha)",
                "np.percentile(dinner_times, dinner_alpha)",
                "{answer} comes from `np.percentile`, which needs a number from 0 to 100. For α, "
                "use `np.quantile`.",
            ),
            Instead(
                "np.quantile(dinner_times, dinner_alpha)",
                "np.quantile(dinner_times, 0.9)",
                "{answer} uses the shop's `alpha`, 0.9. This restaurant has other costs, so use "
                "`dinner_alpha`.",
            ),
            Instead(
                "np.quantile(dinner_times, dinner_alpha)",
                "np.median(dinner_times)",
                "{answer} is the median, which is best only when the two costs are equal.",
            ),
            Instead(
                "dinner_times > dinner_promise",
                "dinner_times < dinner_promise",
                "{answer} has the two weights swapped. A late dinner, whose time is above the "
                "promise, gets the weight α.",
                "pinball-reversed",
            ),
            Instead(
                "dinner_alpha, 1 - dinner_alpha",
                "0.9, 0.1",
                "{answer} uses the shop's `alpha`, 0.9. Use `dinner_alpha` for the weights.",
            ),
            Instead(
                "dinner_alpha, 1 - dinner_alpha",
                "0.5, 0.5",
                "{answer} uses α = 0.5, which is the default of `mean_pinball_loss`. Give it "
                "`alpha=dinner_alpha`.",
            ),
            Instead(
                "dinner_alpha, 1 - dinner_alpha",
                "12, 3",
                "{answer} is the mean cost in cents. Pinball loss uses the weights α and 1 − α.",
            ),
            Instead(
                "dinner_weights * ",
                "",
                "{answer} is the MAE. Multiply each error by its weight before you take the mean.",
            ),
            Instead(
                "np.abs(dinner_times - dinner_promise)",
                "(dinner_times - dinner_promise)",
                "{answer} lets early and late dinners cancel. Use the size of each error.",
                "signed-errors",
            ),
            Instead(
                "np.mean(",
                "np.sum(",
                "{answer} is the total for all the dinners. Take the mean.",
                "sum-not-mean",
            ),
            given=DINNERS,
            starter=DINNERS
            + """
    # 1. Set dinner_alpha from the two costs.

    # 2. Set dinner_promise to the best promise for these times.

    # 3. Set dinner_loss to the pinball loss of that promise.
    """,
        ),
        hints=(
            "A late dinner means that the promise was too low. So the cost if too low is 12, and "
            "the cost if too high is 3. Start with `dinner_alpha = `, and run the cell.",
            "The best promise is the α quantile. `np.quantile` takes the times first, and then α.",
            "Step 3 needs two lines, like `weights` and `loss` above. Use `dinner_times`, "
            "`dinner_promise` and `dinner_alpha` in them.",
        ),
        solution="Being late costs four times as much as being early, so the best promise is the "
        "80% quantile. Two of the eleven dinners are still late.",
    ),
    Question(
        id="promise-the-flights",
        lesson=4,
        objective=3,
        prompt="An airline wants times that 90% of its flights will meet. Train a boosting model "
        'with `loss="quantile"` and `quantile=0.9`, and check its promises on the test flights.',
        answer=Code(
            {"flight_promises": "the predictions", "share_on_time": "the share on time"},
            """
            promise_model = HistGradientBoostingRegressor(loss="quantile", quantile=0.9)
            promise_model.fit(train[inputs], train["minutes"])
            flight_promises = promise_model.predict(test[inputs])
            share_on_time = np.mean(test["minutes"] <= flight_promises)
            """,
            # Each slip that is tried fits a model, so the likeliest come first.
            Instead(
                'loss="quantile", ',
                "",
                "This model was trained with squared error, so it predicts means. It uses "
                '`quantile` only if you also give `loss="quantile"`.',
            ),
            Instead(
                'loss="quantile", quantile=0.9',
                'loss="absolute_error"',
                "This comes from a model of medians, like the lesson's `model`. Use your new "
                "model, with the quantile loss at 0.9.",
            ),
            Instead(
                "<=",
                ">",
                "{answer} is the share of late flights. A flight is on time if its actual time is "
                "at or below the promise.",
            ),
            Instead(
                'predict(test[inputs])\nshare_on_time = np.mean(test["minutes"]',
                'predict(train[inputs])\nshare_on_time = np.mean(train["minutes"]',
                "This uses the training flights, which the model has already seen. Use the test "
                "flights.",
                "scored-on-training-rows",
            ),
            Instead(
                "np.mean(",
                "100 * np.mean(",
                "{answer} is right as a percentage. Give the share as a fraction, from 0 to 1.",
                "percent-not-fraction",
            ),
            Instead(
                "np.mean(",
                "np.sum(",
                "{answer} is the number of flights on time. `np.mean` gives their share.",
                "sum-not-mean",
            ),
            Instead(
                'fit(train[inputs], train["minutes"])',
                'fit(test[inputs], test["minutes"])',
                "This model learned from the test flights, so the test is not fair. Fit it on "
                "`train`.",
                "saw-the-test-rows",
            ),
            Instead(
                'fit(train[inputs], train["minutes"])',
                'fit(flights[inputs], flights["minutes"])',
                "This model learned from all the flights, which include the test flights. Fit it "
                "on `train`.",
                "saw-the-test-rows",
            ),
            given=FLIGHTS,
            starter="""
            # 1. Make the model, and call it promise_model.

            # 2. Fit it on the training flights.

            # 3. Set flight_promises to its predictions for the test flights.

            # 4. Set share_on_time to the share of test flights that meet them (0 to 1).
            """,
        ),
        hints=(
            "Steps 1 to 3 are like the three lines above that make `model` and `predicted`. Change "
            "the names and the loss, and add no other settings.",
            '`fit` takes the features and then the target: `train[inputs], train["minutes"]`.',
            '`test["minutes"] <= flight_promises` is true for each flight that is on time. '
            "`np.mean` of that gives the share.",
        ),
        solution="About 88% of the test flights are on time, which is close to the 90% that we "
        "wanted. The loss does not guarantee that share, so always check it on new rows.",
    ),
]

VOTES = [
    Vote(
        id="promise-the-mean",
        prompt="""
            Now take 200 simulated parcels. Most take a few days, and a few take more than a week.
            The shop promises their mean time. How many parcels arrive on time?
        """,
        guesses=(
            Guess("About three quarters", "on_time >= 0.62"),
            Guess("About half", "0.38 < on_time < 0.62"),
            Guess("About a quarter", "on_time <= 0.38"),
        ),
        given="from course_lib import datasets",
        code="""
            days = datasets.parcels(200, seed=0)
            on_time = np.mean(days <= np.mean(days))
            print(f"Mean:   {np.mean(days):.1f} days, {on_time:.0%} on time")
            print(f"Median: {np.median(days):.1f} days, half on time")
        """,
        explanation="""
            The mean is not the middle. The few very slow parcels pull it up, so most parcels are
            faster than the mean. It is the median that has half of the parcels on each side.
        """,
    ),
    Vote(
        id="two-flight-losses",
        prompt="""
            We train a second model in the same way, but with `loss="squared_error"`. Then we
            compute the MAE and the RMSE of both models on the test flights. Which model wins?
        """,
        guesses=(
            Guess("Squared error, on both", "mae[0] < mae[1] and rmse[0] < rmse[1]"),
            Guess("Absolute error, on both", "mae[0] > mae[1] and rmse[0] > rmse[1]"),
            Guess("Each wins on one", "(mae[0] < mae[1]) != (rmse[0] < rmse[1])"),
        ),
        given=FLIGHTS,
        code="""
            mae, rmse = [], []
            for loss in ["squared_error", "absolute_error"]:
                model = HistGradientBoostingRegressor(loss=loss)
                model.fit(train[inputs], train["minutes"])
                predicted = model.predict(test[inputs])
                mae.append(mean_absolute_error(test["minutes"], predicted))
                rmse.append(root_mean_squared_error(test["minutes"], predicted))
                print(f"{loss:15} MAE {mae[-1]:.1f}, RMSE {rmse[-1]:.1f}")
        """,
        explanation="""
            Each model wins on the loss that it was trained on. Squared error learns conditional
            means, and has the lower RMSE. Absolute error learns conditional medians, and has the
            lower MAE. Delays are skewed, so the two differ. To say which model is better, you must
            know what it is for.
        """,
    ),
]
