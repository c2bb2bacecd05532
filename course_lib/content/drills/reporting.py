"""Drills on the figure that goes in a report: which rows, which score, and what it shows."""

import math
from typing import Any

from course_lib.content.drills.wording import DATED, SITUATIONS
from course_lib.questions.drill import drill
from course_lib.questions.kinds import Number, Slip
from course_lib.questions.seeded import Draw


def _signed(draw: Draw, sizes: list[int]) -> list[int]:
    """The sizes in order, with both signs among them."""
    signs = draw.shuffled([1, -1] * len(sizes))[: len(sizes) - 2]
    return [size * sign for size, sign in zip(sizes, draw.shuffled([1, -1, *signs]), strict=True)]


@drill(2, 2, "compute")
def ratio_of_the_scores(draw: Draw) -> dict[str, Any]:
    scene, small, large = draw.choice(SITUATIONS), draw.integer(1, 5), draw.integer(9, 16)
    if draw.choice([True, True, False]):
        sizes = [*(draw.integer(1, small) for _ in range(5)), draw.integer(15, 40)]
        shape = "Here one error is far larger than the others, but only the rows can show that."
    else:
        sizes = [small - 1, small, small, large, large + 1, large + draw.integer(2, 3)]
        shape = "Here half of the errors are small and half are large, and none is an outlier."
    mse, mae = "np.mean(residual**2)", "np.mean(abs(residual))"
    return {
        "prompt": f"{scene} These are its residuals on six rows. What is its **RMSE divided by "
        "its MAE**?",
        "given": {"residual": draw.shuffled(_signed(draw, sizes))},
        "unit": scene.unit,
        "answer": Number(
            f"np.sqrt({mse}) / {mae}",
            Slip(f"{mse} / {mae}", "{answer} divides the MSE by the MAE.", "forgot-root"),
            Slip(
                f"{mae} / np.sqrt({mse})",
                "{answer} is the MAE divided by the RMSE. RMSE is never below MAE.",
            ),
            Slip(f"np.sqrt({mse})", "{answer} is the RMSE. Now divide it by the MAE."),
            Slip(
                f"np.sqrt(6 * {mse}) / {mae}",
                "{answer} takes the root of the total of the squares. Take their mean first.",
                "sum-not-mean",
            ),
            unit="times",
        ),
        "hints": (
            "Write down the size and the square of each residual.",
            "MAE is the mean of the sizes. RMSE is the root of the mean of the squares.",
        ),
        "solution": f"A ratio above 1 shows only that the errors differ in size. {shape}",
    }


@drill(2, 3, "compute")
def score_the_right_rows(draw: Draw) -> dict[str, Any]:
    """The row outside the scope is predicted well, and a row that must stay is predicted badly."""
    scene, day = draw.choice(DATED), draw.choice(["Tuesday", "Wednesday", "Thursday"])
    wrong, outside, hard, *ordinary = draw.shuffled(range(6))
    sizes = {row: draw.integer(2, 7) for row in ordinary}
    sizes |= {wrong: draw.integer(60, 90), outside: 1, hard: draw.integer(25, 45)}
    notes = {
        wrong: "was recorded wrongly, and its true value is lost",
        outside: f"is from an ordinary {draw.choice(['Saturday', 'Sunday'])}",
        hard: f"is from a very unusual {day}, and was recorded correctly",
    }

    def mae_with(*rows: int) -> str:
        return f"np.mean(abs(residual[{sorted([*ordinary, *rows])}]))"

    return {
        "prompt": f"{scene} The model's declared scope is Monday to Friday. These are its "
        "residuals on six test rows. Remove the rows that should not be scored. What is the "
        "**MAE** of the others?\n\n"
        + "".join(f"- Row {row + 1} {notes[row]}.\n" for row in sorted(notes))
        + "- The other rows are from ordinary days, Monday to Friday.",
        "given": {"residual": _signed(draw, [sizes[row] for row in range(6)])},
        "unit": scene.unit,
        "answer": Number(
            mae_with(hard),
            Slip(mae_with(*notes), "{answer} scores all six rows. Some should not be scored."),
            Slip(mae_with(), f"{{answer}} leaves out row {hard + 1}, a real but difficult row."),
            Slip(
                mae_with(outside),
                "{answer} leaves out the two largest errors. The size of an error is not a reason "
                "to remove its row.",
            ),
            Slip(
                mae_with(hard, outside),
                f"{{answer}} keeps row {outside + 1}. The scope applies to good predictions too.",
            ),
            Slip(
                mae_with(hard, wrong),
                f"{{answer}} keeps row {wrong + 1}, whose error does not measure the model.",
            ),
            unit=scene.unit,
        ),
        "hints": (
            "Decide on each row without looking at its residual.",
            "Remove a row only if its record is wrong, or if it is outside the scope.",
        ),
        "solution": f"Row {wrong + 1} is a wrong record, and row {outside + 1} is outside the "
        f"scope. Row {hard + 1} is real, so it stays. Python counts the rows from 0.",
    }


@drill(4, 3, "compute")
def loss_or_report(draw: Draw) -> dict[str, Any]:
    scene, loss = draw.choice(SITUATIONS), draw.choice(["squared error", "Huber loss"])
    while True:
        training = [draw.integer(1, 3) for _ in range(5)]
        new = [*(draw.integer(2, 9) for _ in range(4)), draw.integer(14, 24)]
        if not math.isclose(sum(new), sum(size**2 for size in training), rel_tol=0.05):
            break
    return {
        "prompt": f"{scene} The model was trained with {loss}. These are its residuals on five "
        f"training rows and five new rows. A manager asks: “When we use it, by how many "
        f"{scene.unit} will it be wrong, on average?” Which **number** do you report?",
        "given": {"training": _signed(draw, training), "new": draw.shuffled(_signed(draw, new))},
        "unit": scene.unit,
        "answer": Number(
            "np.mean(abs(new))",
            Slip(
                "np.mean(abs(training))",
                "{answer} comes from rows that the model has already seen.",
                "scored-on-training-rows",
            ),
            Slip(
                "np.mean(training**2)",
                "{answer} is the training MSE. The manager did not ask how well training went.",
                "scored-on-training-rows",
            ),
            Slip("np.mean(new**2)", "{answer} is an MSE, which is in a squared unit."),
            Slip(
                "np.sqrt(np.mean(new**2))",
                "{answer} is an RMSE, which gives large errors more weight than a plain average.",
            ),
            Slip("np.mean(new)", "{answer} lets the errors cancel.", "signed-errors"),
            unit=scene.unit,
        ),
        "hints": (
            "The report does not have to use the training loss. What does the manager ask for?",
            "Choose the rows that are like real use, and average the sizes of their errors.",
        ),
        "solution": "The loss is for the training. The report gives the metric that its reader "
        "needs, here the MAE, on rows that the model has not seen.",
    }
