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

# How many batteries lasted 1 hour, 2 hours, and so on: a tail on the left, unlike the parcels'.
BATTERIES = (4, 3, 2, 2, 2, 2, 2, 3, 4, 6, 11, 19, 23, 13, 4)
BATTERY_LINES = {"W": 4, "X": 10.7, "Y": 12, "Z": 14}


def _seven_crates(draw: Draw) -> dict[str, Any]:
    while True:
        days = draw.shuffled([*draw.shuffled(range(1, 10))[:6], draw.integer(45, 70)])
        if days[3] != sorted(days)[3]:
            return {"days": days}


def _two_zones(draw: Draw) -> dict[str, Any]:
    """Each zone has one very slow trip, which parts its mean from its median."""
    town = [*draw.shuffled(range(6, 36))[:4], draw.integer(110, 150, 10)]
    hills = [*draw.shuffled(range(40, 96))[:4], draw.integer(250, 320, 10)]
    trips = draw.shuffled([("town", time) for time in town] + [("hills", time) for time in hills])
    return {"zone": [zone for zone, _ in trips], "minutes": [time for _, time in trips]}


def _zone_median(zone: str) -> Number:
    return Number(
        f'np.median(minutes[zone == "{zone}"])',
        Slip(
            "np.median(minutes)",
            "{answer} is the median of all ten trips. The model knows the zone, so the other "
            "zone's trips do not change this prediction.",
        ),
        Slip(
            f'np.mean(minutes[zone == "{zone}"])',
            "{answer} is this zone's mean, which it would learn with squared error.",
            "median-mean-mixup",
        ),
        Slip(
            f'np.median(minutes[zone != "{zone}"])',
            "{answer} is what it will predict for the other zone.",
        ),
        unit="minutes",
        exact=True,
    )


def _ten_meals(draw: Draw) -> dict[str, Any]:
    quickest = draw.integer(12, 50)
    while True:
        usual = draw.shuffled(range(quickest, quickest + 40))[:9]
        minutes = draw.shuffled([*usual, quickest + draw.integer(60, 90)])
        if sorted(minutes)[7] not in (minutes[7], sum(minutes) / 10, 4 * max(minutes) / 5):
            return {"minutes": minutes}


def _five_promises(draw: Draw) -> dict[str, Any]:
    return {**draw.rows(5, low=20, high=60), "alpha": draw.choice([0.7, 0.8])}


def _cake_costs(draw: Draw) -> dict[str, Any]:
    return {"lost_profit": draw.integer(2, 9), "waste": draw.integer(11, 24)}


def _ten_slots(draw: Draw) -> dict[str, Any]:
    """One miss lies on the edge of the tolerance, one well inside it and one beyond each side."""
    tolerance = draw.integer(3, 6)
    while True:
        residuals = [
            draw.choice([-1, 1]) * tolerance,
            draw.integer(-2, 2),
            draw.integer(45, 120),
            -tolerance - draw.integer(3, 9),
            *(draw.integer(-tolerance - 4, tolerance + 4) for _ in range(6)),
        ]
        # With five inside, counting those outside would earn the mark too.
        if sum(abs(residual) <= tolerance for residual in residuals) != 5:
            break
    predicted = [draw.integer(20, 60, 5) for _ in residuals]
    actual = [sum(row) for row in zip(predicted, draw.shuffled(residuals), strict=True)]
    return {"actual": actual, "predicted": predicted, "tolerance": tolerance}


def _battery_histogram() -> "Axes":
    from matplotlib.figure import Figure

    ax = Figure(figsize=(6.4, 3.2)).subplots()
    hours = np.arange(1, len(BATTERIES) + 1)
    ax.bar(hours, BATTERIES, color=style.ACTUAL, alpha=0.7)
    for name, place in BATTERY_LINES.items():
        ax.vlines(place, 0, 25, color=style.INK, linestyle="dashed", linewidth=1.4)
        ax.text(place, 25.5, name, ha="center", fontsize=12, fontweight="bold")
    ax.set(xlabel="Battery life (hours)", ylabel="Batteries", xticks=hours, ylim=(0, 28))
    ax.set_title("Most of 100 batteries last a long time; a few fail early")
    return ax


def _unequal_loss() -> "Axes":
    from matplotlib.figure import Figure

    ax = Figure(figsize=(5.6, 3.1)).subplots()
    ax.plot([-10, 0, 10], [8, 0, 2], marker="o", color=style.BLUE)
    ax.set(
        xlabel="Residual: actual − predicted (hours)",
        ylabel="Cost of the row (hours)",
        xticks=range(-10, 11, 5),
        yticks=range(9),
    )
    ax.set_title("A pinball loss, steeper on one side")
    return ax


QUESTIONS = [
    Question(
        id="own-seven-crates",
        lesson=4,
        objective=1,
        prompt="""
            Below are the `days` that seven boxes took to reach a shop. You must predict one time
            for all seven. Which prediction gives the lowest RMSE, and which gives the lowest MAE?
        """,
        draw=_seven_crates,
        unit="days",
        answer=Parts(
            {
                "best for RMSE": Number(
                    "np.mean(days)",
                    Slip(
                        "np.median(days)",
                        "{answer} is the median. RMSE squares the errors, so the slow box counts "
                        "much more than the others.",
                        "median-mean-mixup",
                    ),
                    Slip(
                        "(days.min() + days.max()) / 2",
                        "{answer} is halfway between the extremes. With RMSE, all seven boxes "
                        "count.",
                    ),
                    Slip(
                        "np.sqrt(np.mean(days**2))",
                        "{answer} is the RMSE of predicting 0 days. The question asks for a "
                        "prediction.",
                    ),
                    Slip(
                        "np.std(days)",
                        "{answer} is the lowest RMSE itself. Give the prediction that has it.",
                    ),
                    unit="days",
                ),
                "best for MAE": Number(
                    "np.median(days)",
                    Slip(
                        "np.mean(days)",
                        "{answer} is the mean. Six boxes are below it and one is above, so a "
                        "lower prediction has a lower MAE.",
                        "median-mean-mixup",
                    ),
                    Slip(
                        "days[3]",
                        "{answer} is in the middle of the unsorted table. Sort the times first.",
                        "unsorted-median",
                    ),
                    unit="days",
                ),
            }
        ),
        hints=(
            "The root changes the score, but not where it is lowest.",
            "One answer has equal numbers of boxes above and below it. The other makes the "
            "residuals add up to zero.",
        ),
        solution="RMSE is lowest where MSE is, at the mean. MAE is lowest at the median, the "
        "fourth of the seven sorted times.",
    ),
    Question(
        id="delivery-outliers",
        lesson=4,
        objective=1,
        prompt="""
            You are scoring a model of parcel delivery times. A few parcels were delayed for weeks.
            Those rows are real and stay in the data, but they must not dominate the score. Which of
            these metrics is best for that?
        """,
        answer=Choice(
            Wrong(
                "RMSE",
                "The root is taken after the squares are added, and the few long delays make "
                "almost all of that total.",
            ),
            Right(
                "MAE",
                "Each delay counts in proportion to its size. The delayed parcels still raise the "
                "MAE, but much less than if their errors were squared.",
            ),
            Wrong(
                "MSE",
                "An error of 20 days costs as much as 400 errors of one day, so it dominates the "
                "score.",
            ),
            Wrong(
                "R²",
                "R² is built from the same squared errors as MSE. More data would not help: it "
                "brings more long delays with it.",
            ),
        ),
        hints=(
            "With each metric, how much does an error of 20 days cost, compared with an error of "
            "one day?",
            "Three of the four square the residuals somewhere in their formula.",
        ),
        solution="MSE and RMSE square the delays, and R² uses the same squares, however many rows "
        "there are. Only MAE does not square them. It still grows with every delay.",
    ),
    Question(
        id="battery-lines",
        lesson=4,
        objective=1,
        prompt="""
            A company tested 100 batteries, and will print one battery life on the box. Each dashed
            line is a possible choice. At which line is each loss lowest?
        """,
        picture=Picture(
            _battery_histogram,
            "A histogram of 100 battery lives, with a peak at 13 hours and a long tail down to 1 "
            "hour. Line W is at 4 hours, with about 10 batteries below it; X at 10.7, with 30 "
            "below; Y at 12, with about half below; Z at 14, with about 90 below.",
        ),
        answer=Matching(
            Pair(
                "squared error",
                "X",
                "With this loss, distant values have the most influence. On which side are they "
                "here?",
            ),
            Pair(
                "absolute error",
                "Y",
                "With this loss, all batteries have the same influence. Count the batteries on "
                "each side.",
            ),
            Pair(
                "pinball at 0.1",
                "W",
                "At its lowest point, a share α of the batteries is below the line.",
            ),
            spare=("Z",),
        ),
        hints=(
            "Name the summary that each loss rewards, and then find it in the picture.",
            "This distribution has a long tail on the left, and the tail pulls the mean that way.",
        ),
        solution="The median is 12 hours. The early failures pull the mean below it, to 10.7. The "
        "10% quantile is 4 hours: about nine batteries in ten last that long.",
    ),
    Question(
        id="own-two-zones",
        lesson=4,
        objective=1,
        prompt="""
            A model has one feature, the `zone`, and can predict any time for each zone. It is
            trained with absolute error on the ten trips below. How many `minutes` will it predict
            for a trip in each zone?
        """,
        draw=_two_zones,
        answer=Parts({zone: _zone_median(zone) for zone in ("town", "hills")}),
        hints=(
            "Which of the ten trips does the prediction for the hills have to fit?",
            "Sort each zone's five trips. Which summary of them does absolute error reward?",
        ),
        solution="With a feature and absolute error, a model learns the conditional median: the "
        "middle one of each zone's five trips.",
    ),
    Question(
        id="drivers-hours",
        lesson=4,
        objective=1,
        prompt="""
            A delivery company predicts how long each job will take. It adds up the predictions to
            plan its drivers' hours. Most jobs are quick, and a few take all day. The model was
            trained with absolute error and has a good MAE, but the planned total is too low every
            month. What is the best fix?
        """,
        answer=Choice(
            Wrong(
                "Train with more data, so that its MAE falls",
                "More data would give a better estimate of the same summary. Does that summary add "
                "up to the total?",
            ),
            Right(
                "Train with squared error, to get means",
                "With a long tail on the right, the median is below the mean. Only means add up "
                "to the total. The MAE will probably get a little worse.",
            ),
            Wrong(
                "Train with pinball loss at 0.9, so that few jobs take longer than it predicts",
                "Nine jobs in ten would take less than their predicted time. That is a promise "
                "for one job. A sum of such promises does not estimate the total.",
            ),
            Wrong(
                "Train without the all-day jobs, which are outliers",
                "Those hours are real and must be paid for. Without them, the predictions would "
                "be even lower.",
            ),
        ),
        hints=(
            "What does a model trained with absolute error predict?",
            "Which summary, multiplied by the number of jobs, gives their total?",
        ),
        solution="The model predicts conditional medians, which do not include the hours in the "
        "long tail. A total needs conditional means.",
    ),
    Question(
        id="own-ten-meals",
        lesson=4,
        objective=2,
        prompt="""
            A kitchen delivered ten meals in the `minutes` below. What is the shortest promise that
            at least 80% of them would have met? A meal that takes exactly the promised time is on
            time.
        """,
        draw=_ten_meals,
        unit="minutes",
        answer=Number(
            "np.sort(minutes)[7]",
            Slip(
                "np.sort(minutes)[8]",
                "{answer} is met by nine of the ten meals. A shorter promise is enough.",
            ),
            Slip("np.sort(minutes)[6]", "{answer} is met by only seven of the ten meals."),
            Slip(
                "np.sort(minutes)[1]",
                "With {answer}, 80% of the meals are late. 80% should be on time.",
            ),
            Slip(
                "minutes[7]",
                "{answer} is the eighth meal in the unsorted table. Sort the times first.",
            ),
            Slip(
                "0.8 * minutes.max()",
                "{answer} is 80% of the longest time. The 80% is a share of the meals.",
            ),
            Slip(
                "np.mean(minutes)",
                "{answer} is the mean, which does not tell you how many meals are on time.",
            ),
            Slip(
                "np.quantile(minutes, 0.8)",
                "{answer} is `np.quantile`'s figure, which is between two of the meals. A "
                "slightly shorter promise is met by just as many.",
            ),
            unit="minutes",
            exact=True,
        ),
        hints=(
            "How many of the ten meals must be on time?",
            "Sort the times, and count up from the fastest until you have that many.",
        ),
        solution="Eight meals must be on time, so the promise is the eighth of the sorted times. "
        "It does not matter how slow the last two were.",
    ),
    Question(
        id="own-five-promises",
        lesson=4,
        objective=2,
        prompt="""
            A taxi company `predicted` how many minutes five customers would wait. Compute its
            pinball loss by hand, with your `alpha`.
        """,
        draw=_five_promises,
        unit="minutes",
        answer=MetricValue("pinball"),
        hints=(
            "Start with the residuals, actual − predicted. A positive one is a late taxi.",
            "Multiply the late minutes by α and the early minutes by 1 − α. Then average over all "
            "five taxis.",
        ),
        solution="Every row's cost is positive or zero. With α above a half, a late minute costs "
        "more than an early one.",
    ),
    Question(
        id="own-cake-costs",
        lesson=4,
        objective=2,
        prompt="""
            A baker makes as many cakes as a model predicts she will sell. Each customer who finds
            no cake costs her `lost_profit` pounds. Each unsold cake costs her `waste` pounds. Which
            α should the model's pinball loss use?
        """,
        draw=_cake_costs,
        answer=Number(
            "lost_profit / (lost_profit + waste)",
            Slip(
                "waste / (lost_profit + waste)",
                "With {answer} she would make many cakes, but waste is her more expensive error. "
                "α is the weight for predicting too low.",
                "pinball-reversed",
            ),
            Slip(
                "lost_profit / waste",
                "{answer} divides one cost by the other. α and 1 − α are shares of the sum of the "
                "two costs.",
            ),
            Slip(
                "waste / lost_profit",
                "{answer} is a ratio of the costs. α is a share, between 0 and 1.",
            ),
            Slip(
                "0.5",
                "{answer} gives the two errors the same weight, but their costs are different.",
            ),
        ),
        hints=(
            "If the model predicts too low, does she have too few cakes or too many?",
            "α is the cost of predicting one cake too few, as a share of the sum of the two costs.",
        ),
        solution="Predicting too low loses a sale, which is the cheaper error. So α is below 0.5: "
        "it is best for her to sell all her cakes on most days.",
    ),
    Question(
        id="lopsided-loss",
        lesson=4,
        objective=2,
        prompt="""
            A model is trained well, with the loss in the picture. On new rows, about what share of
            the actual values will be **above** its predictions?
        """,
        picture=Picture(
            _unequal_loss,
            "A V with unequal sides. The cost is 8 at a residual of −10, 0 at a residual of 0, "
            "and 2 at a residual of +10.",
        ),
        answer=Choice(
            Right(
                "80%",
                "A positive residual costs 0.2 an hour, so α is 0.2. The model predicts the 20% "
                "quantile, and the other 80% are above it.",
            ),
            Wrong(
                "20%",
                "The model avoids the expensive kind of error. Is that an actual value above the "
                "prediction, or below it?",
                "pinball-reversed",
            ),
            Wrong("50%", "That needs a V with equal slopes, which is absolute error."),
            Wrong(
                "25%",
                "That is one slope divided by the other. The shares above and below must have the "
                "same ratio as the slopes, and add up to 100%.",
            ),
        ),
        hints=(
            "An actual value above the prediction has a positive residual. What does each hour of "
            "it cost?",
            "That cost is α, and the model learns the α quantile. What share is above that "
            "quantile?",
        ),
        solution="The slopes are 0.2 on the right and 0.8 on the left. Predicting too high costs "
        "four times as much, so the model predicts too low on four rows in five.",
    ),
    Question(
        id="write-average-fine",
        lesson=4,
        objective=2,
        prompt="""
            A delivery company pays a fine (a penalty) when a truck does not arrive at its
            `promised` time. It pays `late_rate` pounds for each hour late, and `early_rate` pounds
            for each hour early. Write a function that returns the average fine per truck. `actual`
            and `promised` are NumPy arrays of hours, and each rate is one number.
        """,
        answer=Function(
            "average_fine",
            """
            rate = np.where(actual > promised, late_rate, early_rate)
            return np.mean(rate * abs(actual - promised))
            """,
            probes=[
                {"actual": [7], "promised": [4], "late_rate": 10, "early_rate": 2},
                {"actual": [4], "promised": [7], "late_rate": 10, "early_rate": 2},
                {"actual": [9, 2], "promised": [5, 5], "late_rate": 10, "early_rate": 2},
                {"actual": [6, 6, 1], "promised": [6, 4, 8], "late_rate": 3, "early_rate": 5},
                {
                    "actual": [2.5, 30, 8, 11, 4],
                    "promised": [3, 12, 8, 9.5, 10],
                    "late_rate": 7.5,
                    "early_rate": 0,
                },
            ],
        ),
        hints=(
            "Each truck's fine is a rate times the size of its error, and is never negative.",
            "`np.where(condition, a, b)` gives `a` in the rows where the condition is true, and "
            "`b` in the others.",
        ),
        solution="This is pinball loss in pounds. Divide it by the sum of the two rates, and you "
        "have the loss at α = late_rate / (late_rate + early_rate).",
    ),
    Question(
        id="two-plumbers",
        lesson=4,
        objective=2,
        prompt="""
            Two models each promise a time that 90% of repair visits should meet. On new visits, 99%
            meet model P's time, and 90% meet model Q's time. A manager says: “That is enough to
            show that P is the better model for this job.”
        """,
        answer=TrueFalse(
            False,
            Right(
                "Any model can raise its share on time, simply by making all of its promises too "
                "long",
                "P is well above the 90% that was wanted. Pinball loss at 0.9 would count the "
                "cost of promises that are too long.",
            ),
            Wrong(
                "The share on time is useless, and only the MAE can rank two promises",
                "The share on time is a useful check. And MAE would prefer a promise that is met "
                "only half of the time.",
            ),
            Wrong(
                "A late visit costs more than an early one, so the model with fewer late visits "
                "wins",
                "It costs more, but an early one is not free. By this rule a promise of a year "
                "would be best.",
            ),
            Wrong(
                "The share on time is best at the true quantile and nowhere else",
                "That is true of pinball loss. For which promise is the share on time highest?",
            ),
            if_wrong="Think of a third model that promises every visit within a year. How would "
            "the manager rate it?",
        ),
        hints=(
            "What is the easiest way to make a promise that is always met?",
            "The job was a time that 90% meet. Which score has a cost for being early, and also "
            "for being late?",
        ),
        solution="The share on time can be raised without any skill. Check that it is near 90%, "
        "and rank the models by pinball loss.",
    ),
    Question(
        id="own-ten-slots",
        lesson=4,
        objective=2,
        prompt="""
            A food shop `predicted` when ten vans would arrive, in minutes from now. Compute its
            tolerance accuracy as a fraction, with your `tolerance` in minutes. Also compute the MAE
            to report beside it.
        """,
        draw=_ten_slots,
        unit="minutes",
        answer=Parts(
            {"tolerance accuracy": MetricValue("tolerance_accuracy"), "mae": MetricValue("mae")}
        ),
        hints=(
            "Both start from the sizes of the errors. An early van has an error too.",
            "Count the sizes that are no larger than the tolerance, and divide by ten. Then "
            "average all ten sizes.",
        ),
        solution="An error of exactly the tolerance is within it. All larger errors count the "
        "same, so only the MAE shows the van that was very late.",
    ),
    Question(
        id="tolerance-accuracy",
        lesson=4,
        objective=2,
        prompt="""
            A house seller asks for the “accuracy” of your house price model. May you report the
            share of its predictions that are within £10,000 of the sale price?
        """,
        answer=Choice(
            Wrong(
                "Yes, instead of MAE or RMSE, as it gives the same facts in simpler words",
                "It counts an error of £11,000 and an error of £300,000 as the same. Two models "
                "can have the same share and very different errors in pounds.",
            ),
            Right(
                "Yes, but also give MAE or RMSE, which show how large errors are",
                "It answers the seller's question in simple words, and MAE or RMSE shows what it "
                "hides.",
            ),
            Wrong(
                "No, as accuracy can be defined only for classification",
                "Exact matches are useless for prices, but a tolerance defines which predictions "
                "count as right.",
            ),
            Wrong(
                "No, unless the model was trained to make that share as high as possible",
                "The reported metric can differ from the training loss. Also, small training "
                "steps usually do not change this share.",
            ),
        ),
        hints=(
            "Is the share well defined? Would the seller understand it?",
            "What happens to it if an error of £11,000 grows to £300,000?",
        ),
        solution="Report tolerance accuracy beside an error metric, not instead of one. Agree on "
        "the tolerance before you see the results.",
    ),
    Question(
        id="train-vs-report",
        lesson=4,
        objective=3,
        prompt="""
            Your model was trained by making its MSE small. The operations team wants you to report
            its quality as MAE. Is that acceptable?
        """,
        answer=Choice(
            Right(
                "Yes: the loss is for the training, and the score is for the people who use it",
                "Smooth losses suit training, and the report should suit its readers. If MAE is "
                "what matters, it is also worth trying a loss that is closer to it.",
            ),
            Wrong(
                "Yes: the model with the lowest MSE is sure to have the lowest MAE as well",
                "One rewards the mean and the other the median. So the two metrics can pick "
                "different winners.",
            ),
            Wrong(
                "No: a score is valid only for a model that was trained with that score as its "
                "loss",
                "A metric needs only actual values and predictions. It does not know how they were "
                "made.",
            ),
            Wrong(
                "No: MAE is not smooth at zero, so it is an unreliable score",
                "A sharp corner makes training harder. It is no problem when you only compute a "
                "score.",
            ),
        ),
        hints=(
            "Who, or what, uses the training loss? Who uses the report?",
            "Check the reason as well as the yes or no. Do MAE and MSE always prefer the same "
            "model?",
        ),
        solution="The two have different jobs and may differ. It is usual to train on MSE or "
        "Huber loss, and report whatever expresses the cost of an error.",
    ),
    Question(
        id="unlabelled-ferry-models",
        lesson=4,
        objective=3,
        prompt="""
            Three models of ferry crossing times differ only in their training loss, and their
            labels have been lost. A few crossings are badly delayed. These results are for
            new crossings. Which loss trained which model?

            | Model | Mean residual (minutes) | Crossings at or below the prediction |
            |:--|--:|--:|
            | Kestrel | +6.2 | 50% |
            | Osprey | −9.5 | 80% |
            | Tern | +0.1 | 68% |
        """,
        answer=Matching(
            Pair(
                "Kestrel",
                "Absolute error",
                "Which summary has half of the crossings at or below it?",
            ),
            Pair(
                "Osprey",
                "Pinball loss at 0.8",
                "Its predictions are high. What share of the crossings is at or below the α "
                "quantile?",
            ),
            Pair("Tern", "Squared error", "Around which summary do the residuals add up to zero?"),
            spare=("Pinball loss at 0.2",),
        ),
        hints=(
            "Each loss balances something.",
            "One balances the counts above and below, one the residuals themselves, and one leaves "
            "a share α below.",
        ),
        solution="Kestrel predicts medians, Tern means and Osprey the 80% quantile. Kestrel's "
        "positive mean residual is expected: the delays are far above a median.",
    ),
    Question(
        id="vendor-slide",
        lesson=4,
        objective=3,
        prompt="""
            A software seller says: “Our delivery model reached a training Huber loss of only 0.02.”
            You need promises that customers can trust. Which other facts would be evidence that the
            model can give them?
        """,
        answer=MultipleChoice(
            Right(
                "The share of new parcels, not used in training, that met its promise",
                "The share on time is what customers notice, and it is measured on new rows.",
            ),
            Right(
                "Its pinball loss on new parcels, beside that of your current promise",
                "Pinball loss also has a cost for promises that are too long, and your current "
                "promise is the baseline.",
            ),
            Wrong(
                "That longer training brought the loss down further, to 0.002",
                "A model can lower its training loss by memorising rows, and get worse on new "
                "ones.",
            ),
            Wrong(
                "That another company's model reached a training MSE of 0.5, which is much higher",
                "Those are two different formulas, each on rows that the model had seen.",
            ),
            Wrong(
                "The share of its training parcels that it predicted to within a day",
                "The metric is easier to read, but these are still rows that it may have "
                "memorised.",
            ),
        ),
        hints=(
            "For each fact, ask which rows it was measured on.",
            "Keep the facts that are about new parcels, and about the kind of error that matters "
            "to you.",
        ),
        solution="A training loss says how closely a model fits rows it has seen. Evidence of "
        "value comes from new rows, a metric that matches the job, and a baseline.",
    ),
]
