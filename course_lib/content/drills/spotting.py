"""Drills that show someone else's work, and ask what went wrong."""

from typing import Any

from course_lib.checking.mistakes import MISTAKES
from course_lib.checking.working import working
from course_lib.content.drills import tables
from course_lib.content.drills.wording import DATED, MODEL_NAMES, SITUATIONS, one_of
from course_lib.questions.drill import drill
from course_lib.questions.seeded import Draw
from course_lib.text.markup import table
from course_lib.text.numbers import number

NO_SLIP = "Made no mistake in the calculation"
# Where the catalogue's title is too brief for a learner to try the slip from it.
_SPELT_OUT = {
    "explained-over-total": "divided the sum of (predicted − mean)² by SStot",
    "uncentred-total": "left the mean out of SStot, and added up actual²",
    "mean-over-sum": "divided only one of SSres and SStot by n",
    "centred-residuals": "subtracted the bias from each residual first",
    "smape-not-halved": "divided by actual + predicted, not by their average",
}


def option_for(mistake: str) -> str:
    title = _SPELT_OUT.get(mistake, MISTAKES[mistake].title)
    return title[0].upper() + title[1:]


def _students_answer(draw: Draw, *sums: tables.Sum) -> dict[str, Any]:
    """The answer that one of the catalogue's mistakes gives or, now and then, the right one."""
    task = draw.choice(sums)
    scene, given = draw.choice(task.scenes), task.drawn(draw)
    problem = tables.problem_of(given, scene.unit)
    slips = draw.shuffled(task.slipped(problem).items())[:3]
    gives = {option_for(name): values for name, values in slips}
    gives[NO_SLIP] = [problem.score(task.metric)]
    shown = {
        option: list(dict.fromkeys(number(round(value, 9), 3) for value in values))
        for option, values in gives.items()
    }
    right = draw.choice(list(shown))
    remarks = {
        option: f"A student who {option[0].lower()}{option[1:]} would get {' or '.join(values)}."
        for option, values in shown.items()
    }
    if right != NO_SLIP:
        remarks[NO_SLIP] = "Calculate it yourself: the right answer is another number."
    return {
        "prompt": f"{scene} Asked for the {task.wanted(given, scene.unit)}, a student answers "
        f"**{draw.choice(shown[right])}**. What did the student do?",
        "given": given,
        "unit": scene.unit,
        "answer": one_of(remarks, right),
        "hints": ("Calculate it yourself, then try each mistake on the same numbers.", task.method),
        "solution": f"{remarks[right]} The correct calculation:\n\n{working(problem, task.metric)}",
    }


@drill(1, 2, "spot the error")
def slip_in_an_average(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.MAE, tables.MSE, tables.RMSE)


@drill(2, 1, "spot the error")
def slip_in_a_median(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.MEDIAN)


@drill(3, 1, "spot the error")
def slip_in_r_squared(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.R2)


@drill(4, 2, "spot the error")
def slip_in_a_promise(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.PINBALL, tables.TOLERANCE)


@drill(5, 1, "spot the error")
def slip_in_a_percentage(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.MAPE)


@drill(5, 2, "spot the error")
def slip_with_zeros(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.WAPE, tables.SMAPE, tables.MASE)


@drill(6, 2, "spot the error")
def look_alike(draw: Draw) -> dict[str, Any]:
    return _students_answer(draw, tables.R2_LOOK_ALIKES)


@drill(2, 2, "spot the error")
def impossible_scores(draw: Draw) -> dict[str, Any]:
    scene, names = draw.choice(SITUATIONS), draw.shuffled(MODEL_NAMES)[:4]
    even, usual, wild, wrong = draw.shuffled(range(8, 25))[:4]
    cards = [
        draw.choice(
            [
                (wrong, wrong - draw.integer(1, 3), 3 * wrong, "RMSE is never below MAE."),
                (wrong, 2 * wrong, 2 * wrong - 3, "RMSE is never above the max error."),
            ]
        ),
        (even, even, even, "These scores are possible if all the errors have the same size."),
        (
            usual,
            round(1.25 * usual),
            3 * usual,
            "These scores are usual for errors with a normal distribution.",
        ),
        (
            wild,
            3 * wild,
            draw.integer(15, 20) * wild,
            "These scores are possible with many small errors and a few huge ones.",
        ),
    ]
    rows = [[name, *map(str, card[:3])] for name, card in zip(names, cards, strict=True)]
    return {
        "prompt": f"{scene} It scores four models on 100 rows. Whose scores must contain a "
        "mistake?\n\n" + table(["Model", "MAE", "RMSE", "Max error"], draw.shuffled(rows)),
        "answer": one_of(
            {name: card[3] for name, card in zip(names, cards, strict=True)}, names[0]
        ),
        "hints": (
            "A surprising gap is not an impossible one.",
            "On the same rows, the three scores always come in one order. Which?",
        ),
        "solution": "MAE ≤ RMSE ≤ max error, always. A wide gap shows only that the errors differ "
        "in size.",
    }


@drill(2, 3, "spot the error")
def wrongly_removed(draw: Draw) -> dict[str, Any]:
    scene, value, year = draw.choice(DATED), draw.integer(21, 89), draw.integer(2018, 2023)
    misrecorded, out_of_scope = "That row was recorded wrongly.", "That row is outside the scope."
    hard = "That row is real and within the scope. It is only hard to predict."
    # A good reason, why it is good, and a bad reason in nearly the same words.
    reasons = [
        (
            f"Its value is {value}0, and the original paper record says {value}",
            misrecorded,
            f"Its value is {value}0, and the original paper record says {value}0",
        ),
        (
            f"Its value is −{value}, which is impossible for this target",
            misrecorded,
            f"Its residual is −{value}, which is unusual for this model",
        ),
        (
            "It has the value 9999, which means that nothing was measured",
            misrecorded,
            f"It has {draw.integer(40, 80, 5)}% of the squared error, which makes the RMSE large",
        ),
        (
            f"It is from a Monday in {year - draw.integer(1, 3)}, and no model predicted it well",
            out_of_scope,
            f"It is from a Monday in {year + draw.integer(1, 3)}, and no model predicted it well",
        ),
        (
            f"It is from a very unusual Saturday in {year + 1}",
            out_of_scope,
            f"It is from a very unusual Thursday in {year + 1}",
        ),
    ]
    (_, _, right), *others = draw.shuffled(reasons)[:4]
    return {
        "prompt": f"{scene} The model's declared scope is Monday to Friday, in {year} and later. "
        "An analyst removes four test rows, and gives a reason for each. Which reason is **not** "
        "good enough?",
        "answer": one_of({good: why for good, why, _ in others} | {right: hard}, right),
        "hints": (
            "There are only two good reasons to remove a row.",
            "For each, ask: is the record wrong, or is the row outside the declared scope?",
        ),
        "solution": "Removing real hard cases only makes the score look better than it is.",
    }


@drill(8, 1, "spot the error")
def failing_in_service(draw: Draw) -> dict[str, Any]:
    scene, good = draw.choice(SITUATIONS), draw.integer(70, 88)
    sound = [good + 2, good, good - draw.integer(1, 2), good]
    bad = -draw.integer(30, 190)
    # What goes wrong, its sign, and R² on each of the four sets of rows.
    faults = {
        "The model has overfitted": (
            "Overfitting gives a good training score and a bad score on held-out rows.",
            [draw.integer(97, 99), bad, bad - draw.integer(5, 20), bad],
        ),
        "The data has shifted": (
            "Data shift lowers the score on newer rows, but not on held-out rows of the old kind.",
            [*sound[:2], bad, good],
        ),
        "The service prepares rows differently": (
            "Then the same rows get a different score in the service, for example because it fits "
            "a new scaler.",
            [*sound[:3], bad],
        ),
        "Nothing: the model works well": (
            "Then every score would be near the training score.",
            sound,
        ),
    }
    right = draw.choice(list(faults))
    rows = [
        "Training rows, in the notebook",
        "Held-out rows of the same year, in the notebook",
        "Rows of the next year, in the notebook",
        "Held-out rows of the same year, in the live service",
    ]
    scores = (f"{score / 100:.2f}".replace("-", "−") for score in faults[right][1])
    return {
        "prompt": f"{scene} It scores one model in a notebook, and in its live service. "
        "What has gone wrong?\n\n"
        + table(["Scored on", "R²"], map(list, zip(rows, scores, strict=True))),
        "answer": one_of({fault: sign for fault, (sign, _) in faults.items()}, right),
        "hints": (
            "Read down the table. Where does the score first fall a long way, if it does?",
            "What differs between that line and the held-out rows in the notebook?",
        ),
        "solution": "Change one thing at a time: held-out rows, then newer rows, then the code "
        "that prepares the rows. The first change that makes the score bad shows the cause.",
    }


@drill(9, 3, "spot the error")
def flawed_recommendation(draw: Draw) -> dict[str, Any]:
    scene, new, gain = draw.choice(SITUATIONS), draw.integer(12, 30), draw.integer(4, 8)
    count, today, margin = draw.integer(200, 900, 50), new + gain, draw.integer(1, 3)
    # Each part of the note: done soundly, done badly, and what it needs.
    parts = {
        "The choice of metric": (
            "Large errors cost us most, so we chose RMSE before we saw any score.",
            f"We tried {draw.integer(5, 9)} metrics, and use RMSE because it shows the largest "
            "gain.",
            "The metric should follow from the cost of an error, before any result is seen.",
        ),
        "The rows that were scored": (
            f"We scored all {count} held-out rows.",
            draw.choice(
                [
                    f"We scored the {count} rows that the new model was fitted to.",
                    f"We scored {count} held-out rows, without the new model's ten worst.",
                ]
            ),
            "The rows should be held out, and should include the difficult ones.",
        ),
        "The model that it is compared with": (
            f"The new model scores {new}, and the one in use {today}.",
            f"The new model scores {new}, and always guessing the training mean {today}.",
            "A new model should be compared with the method that is in use today.",
        ),
        "The reading of the interval": (
            f"The gain is real: its 95% confidence interval is {gain - margin} to {gain + margin}.",
            f"The gain is real: its 95% confidence interval is −{margin} to {2 * gain + margin}.",
            "If the interval includes 0, the gain may be due to chance.",
        ),
    }
    right = draw.choice(list(parts))
    note = " ".join(bad if part == right else good for part, (good, bad, _) in parts.items())
    return {
        "prompt": f"{scene} One part of this recommendation is not valid. Which?\n\n"
        f"> **Replace the model in use.** {note}",
        "answer": one_of({part: need for part, (_, _, need) in parts.items()}, right),
        "hints": (
            "Take one sentence at a time.",
            "When was the metric chosen? Which rows? Better than what? Does the interval include "
            "0?",
        ),
        "solution": f"A valid note would say something like: “{parts[right][0]}”",
    }
