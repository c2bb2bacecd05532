"""Drills that show a picture. It is a chart, which a browser draws without matplotlib."""

from typing import Any

import numpy as np

from course_lib import datasets
from course_lib.content.drills.wording import MODEL_NAMES, SITUATIONS, one_of
from course_lib.questions.drill import drill
from course_lib.questions.kinds import Number, Slip
from course_lib.questions.question import Picture
from course_lib.questions.seeded import Draw
from course_lib.scenes.marks import Columns, Line, Mark, Note, Points, Rule
from course_lib.scenes.scales import Axis
from course_lib.scenes.scene import Chart
from course_lib.text.numbers import number


def _picture(marks: list[Mark], x: Axis, y: Axis, alt: str, title: str = "") -> Picture:
    return Picture.of(Chart(marks, x, y, alt=alt, title=title))


def _zero_line() -> Rule:
    return Rule(y=0, colour="prediction", dash="solid", width=2)


@drill(3, 2, "read the plot")
def r_squared_by_eye(draw: Draw) -> dict[str, Any]:
    scene, rng = draw.choice(SITUATIONS), np.random.default_rng(draw.integer(0, 2**32))
    centre, spread = draw.integer(60, 120, 10), draw.integer(6, 10)
    # Two columns with a mean of 0, a spread of 1 and no correlation, so that R² comes out exactly.
    columns = rng.uniform(size=(60, 2))
    signal, noise = np.linalg.qr(columns - columns.mean(axis=0))[0].T * 60**0.5
    remarks = {
        "About 0.95": "That needs errors far smaller than the spread of the actual values.",
        "About 0.5": "That needs dots that follow the line loosely, on both sides of it.",
        "About 0": "That needs errors as large as those of always guessing the mean.",
        "Well below 0": "That needs errors larger than those of always guessing the mean.",
    }
    right = draw.choice(list(remarks))
    # The predictions and the residuals, in spreads of the actual values.
    shift = draw.choice([-1.6, 1.6])
    shapes = {
        "About 0.95": [(0.975 * signal, 0.22 * noise, "lie close to the line from end to end")],
        "About 0.5": [(0.7 * signal, 0.7 * noise, "follow the line in a broad band")],
        "About 0": [(0.06 * signal, noise, "form a vertical column, centred on the line")],
        "Well below 0": [
            (signal, -2 * signal + 0.3 * noise, "fall from left to right, across the line"),
            (
                signal - shift,
                shift + 0.2 * noise,
                "run parallel to the line, about half of their own range away from it",
            ),
        ],
    }
    guesses, misses, looks = draw.choice(shapes[right])
    predicted = centre + spread * guesses
    actual = predicted + spread * misses
    ends = [np.min([actual, predicted]), np.max([actual, predicted])]
    return {
        "prompt": f"{scene} These rows are simulated. Estimate **R²** from the plot.",
        "given": {"actual": actual, "predicted": predicted},
        "picture": _picture(
            [
                Points(predicted, actual, size=7, opacity=0.8),
                Line(ends, ends, label="Perfect prediction"),
            ],
            Axis(f"Predicted ({scene.unit})"),
            Axis(f"Actual ({scene.unit})"),
            f"Actual against predicted, with the line of perfect prediction. The dots {looks}.",
            "Test rows",
        ),
        "answer": one_of(remarks, right),
        "hints": (
            "A dot's error is its distance above or below the line.",
            "Imagine a horizontal line at the mean of the actual values. Which line is nearer the "
            "dots?",
        ),
        "solution": f"The dots {looks}. R² compares their squared distances from that line with "
        "their squared distances from the mean.",
    }


@drill(4, 2, "read the plot")
def promise_from_bars(draw: Draw) -> dict[str, Any]:
    things = draw.choice(
        ["repairs", "passport applications", "deliveries", "blood tests", "refunds"]
    )
    first, alpha = draw.integer(1, 6), draw.choice([0.25, 0.5, 0.75, 0.9])
    while True:
        counts = np.bincount([min(draw.integer(0, 7), draw.integer(0, 7)) for _ in range(20)])
        # Where a running total lands on the share itself, two promises tie.
        if 20 * alpha not in counts.cumsum():
            break
    days = first + np.arange(len(counts))
    labels = [Note(float(day), count, str(count)) for day, count in zip(days, counts, strict=True)]
    heights = ", ".join(f"{count} at {day}" for day, count in zip(days, counts, strict=True))
    return {
        "prompt": f"An office must promise one number of days for all its {things}. On these 20, "
        f"which promise has the lowest **pinball loss** with α = {alpha}?",
        # Not flat, or it would be listed in a table above the picture.
        "given": {"days": np.repeat(days, counts).reshape(1, -1)},
        "picture": _picture(
            [Columns(days - 0.4, days + 0.4, counts), *labels],
            Axis("Days taken", ticks=days.tolist()),
            Axis("How many", (0, counts.max() * 1.2), ticks=[]),
            f"A bar chart of how many took each number of days: {heights}.",
            f"20 {things}",
        ),
        "answer": Number(
            f"np.quantile(days, {alpha})",
            Slip(
                f"np.quantile(days, 1 - {alpha})",
                "{answer} counts from the wrong end. α is the share at or below the promise.",
                "pinball-reversed",
            ),
            Slip(
                "np.mean(days)",
                "{answer} is the mean, which gives the lowest squared error.",
                "median-mean-mixup" if alpha == 0.5 else None,
            ),
            unit="days",
            exact=True,
        ),
        "hints": (
            "Pinball loss is lowest at the α quantile.",
            f"Add up the bars from the left, until the total passes {20 * alpha:g} of the 20.",
        ),
        "solution": f"That is the shortest promise that at least {alpha:.0%} of them meet.",
    }


@drill(7, 1, "read the plot")
def behind_the_dot(draw: Draw) -> dict[str, Any]:
    scene = draw.choice(SITUATIONS)
    predicted = draw.shuffled(range(40, 101, 10))[:5]
    residuals = draw.shuffled([-15, -10, -5, 5, 10, 15])[:5]
    across, up = predicted[0], residuals[0]
    ring = Points(across, up, colour="accent", size=22, hollow=True)
    return {
        "prompt": f"{scene} This is its residual plot. What was the **actual value** of the "
        "circled row?",
        "picture": _picture(
            [_zero_line(), Points(predicted, residuals), ring],
            Axis(f"Predicted ({scene.unit})", (30, 110), ticks=range(40, 101, 10)),
            Axis(f"Residual ({scene.unit})", (-20, 20), ticks=range(-20, 21, 5)),
            f"Five dots. The circled one is at {across} on the horizontal axis and {up} on the "
            "vertical axis.",
        ),
        "answer": Number(
            f"{across} + ({up})",
            Slip(
                f"{across} - ({up})",
                "{answer} uses the residual with the wrong sign.",
                "sign-flipped",
            ),
            Slip(f"{across}", "{answer} is the row's prediction."),
            Slip(f"{up}", "{answer} is the row's residual."),
            unit=scene.unit,
            exact=True,
        ),
        "hints": ("Read the dot's position on both axes.", "A residual is actual − predicted."),
        "solution": f"The dot is {'above' if up > 0 else 'below'} zero, so the prediction was too "
        f"{'low' if up > 0 else 'high'}, by {abs(up)}.",
    }


# Each pattern's remedy, the sign that calls for it, and how it looks.
_REMEDIES = {
    "cloud": (
        "Keep the model: there is no pattern to fix",
        "That is for a level, even band on zero, with nothing far outside it.",
        "form a level band of even height around zero",
    ),
    "curve": (
        "Add a squared feature",
        "That is for a band whose middle bends while its height stays the same.",
        "lie on one side of zero at both ends, and on the other side in the middle",
    ),
    "funnel": (
        "Report the error for small and large predictions separately",
        "That is for a band that gets wider while its middle stays on zero.",
        "stay centred on zero, close to it on the left and widely spread on the right",
    ),
    "curved funnel": (
        "Try the log of the target, and score in the original unit",
        "That is for a band that both bends and gets wider.",
        "lie above zero at both ends and below it in the middle, and spread more widely to the "
        "right",
    ),
    "stray points": (
        "Check a few rows in the records",
        "That is for outliers: a few dots far outside an even band.",
        "form a narrow level band around zero, except for three that lie far from it",
    ),
    "bias": (
        "Shift every prediction by the same amount",
        "That is for a level band that lies above or below zero.",
        "form a level band of even height, nearly all on one side of zero",
    ),
}


@drill(7, 2, "read the plot")
def next_step(draw: Draw) -> dict[str, Any]:
    # Either remedy for a bend may help with the other bend too, so a problem offers only one.
    left_out = draw.choice(["curve", "curved funnel"])
    offered = {name: entry for name, entry in _REMEDIES.items() if name != left_out}
    scene, pattern = draw.choice(SITUATIONS), draw.choice(list(offered))
    actual, predicted = datasets.residual_pattern(
        "cloud" if pattern == "bias" else pattern,
        draw.integer(90, 150),
        seed=draw.integer(0, 2**32),
    )
    if pattern == "bias":
        actual = actual + draw.choice([-1, 1]) * draw.integer(24, 34)
    scale = draw.choice([0.1, 0.2, 0.5, 1])
    residuals = scale * (actual - predicted)
    reach = 1.1 * abs(residuals).max()
    remedy, _, looks = offered[pattern]
    name = "outliers" if pattern == "stray points" else pattern
    return {
        "prompt": f"{scene} Its residuals are simulated. What is the best next step?",
        "picture": _picture(
            [Points(scale * predicted, residuals, size=7, opacity=0.8), _zero_line()],
            Axis(f"Predicted ({scene.unit})"),
            Axis(f"Residual ({scene.unit})", (-reach, reach)),
            f"Residuals against predictions. The dots {looks}.",
            "Test rows",
        ),
        "answer": one_of({step: sign for step, sign, _ in offered.values()}, remedy),
        "hints": (
            "Think of the dots as a band. Does its middle stay on zero?",
            "Does its height stay the same? Is anything far outside it?",
        ),
        "solution": f"The dots {looks}. The name of this pattern is “{name}”.",
    }


@drill(7, 2, "read the plot")
def wide_end_of_a_funnel(draw: Draw) -> dict[str, Any]:
    scene, predicted = draw.choice(SITUATIONS), range(60, 201, 20)
    narrow, wide = [5, 5, 10, 10], sorted(draw.integer(15, 40, 5) for _ in range(4))
    side = draw.choice([1, -1])
    residuals = [size * side * (-1) ** place for place, size in enumerate([*narrow, *wide])]
    dots = "; ".join(f"{up} at {across}" for across, up in zip(predicted, residuals, strict=True))
    total = f"({' + '.join(map(str, wide))})"
    return {
        "prompt": f"{scene} Its residual plot shows a funnel, so it will report two MAEs: one for "
        f"predictions below 130 {scene.unit}, and one for those above. Each residual is a "
        "multiple of 5. What is the **MAE for the large predictions**?",
        "picture": _picture(
            [_zero_line(), Points(list(predicted), residuals)],
            Axis(f"Predicted ({scene.unit})", (50, 210), ticks=predicted),
            Axis(f"Residual ({scene.unit})", (-45, 45), ticks=range(-40, 41, 10)),
            f"Eight dots, each a residual at its prediction: {dots}.",
        ),
        "answer": Number(
            f"{total} / 4",
            Slip(
                f"({sum(narrow)} + {total}) / 8",
                "{answer} is the MAE of all eight rows, which fits neither end of a funnel.",
                "average-for-every-group",
            ),
            Slip(f"{sum(narrow)} / 4", "{answer} is the MAE for the small predictions."),
            Slip(f"{sum(residuals[4:])} / 4", "{answer} lets the errors cancel.", "signed-errors"),
            Slip(total, "{answer} is the total of the four errors.", "sum-not-mean"),
            unit=scene.unit,
        ),
        "hints": (
            "Use only the dots to the right of 130.",
            "Read each one's distance from the zero line, up or down, and take the mean.",
        ),
        "solution": f"For the small predictions the MAE is only {number(sum(narrow) / 4)}. One "
        "figure for all the rows would be too high for those, and too low for the large ones.",
    }


@drill(8, 3, "read the plot")
def real_gap(draw: Draw) -> dict[str, Any]:
    scene, names = draw.choice(SITUATIONS), draw.shuffled(MODEL_NAMES)[:4]
    # Each model's gap and half the width of its interval, in tenths, with what that shows.
    gaps = []
    for sign, verdict in [(-1, "lower than today's"), (1, "higher than today's")]:
        sure, unsure = draw.integer(10, 25), draw.integer(8, 35)
        gaps += [
            (sign * sure, sure - draw.integer(4, 7), f"does not include 0: its MAE is {verdict}"),
            (
                sign * unsure,
                unsure + draw.integer(5, 12),
                "includes 0: its gap may be due to chance",
            ),
        ]
    asked, right = draw.choice([("better", names[0]), ("worse", names[2])])
    rows = draw.shuffled(zip(names, gaps, strict=True))
    marks: list[Mark] = [Rule(x=0, width=2)]
    for level, (_, (gap, half, _)) in enumerate(rows):
        interval = Line([(gap - half) / 10, (gap + half) / 10], level, colour="accent")
        marks += [interval, Points(gap / 10, level, colour="accent")]
    ends = "; ".join(
        f"{name}, {(gap - half) / 10} to {(gap + half) / 10}" for name, (gap, half, _) in rows
    )
    return {
        "prompt": f"{scene} It compares four new models with today's, on the same validation rows. "
        f"For which model is there clear evidence that it is **{asked}** than today's?",
        "picture": _picture(
            marks,
            Axis(f"Its MAE minus today's ({scene.unit})"),
            Axis("", (3.6, -0.6), ticks=range(4), text=lambda level: rows[int(level)][0]),
            f"Confidence intervals for each model's MAE minus today's: {ends}.",
            "95% confidence intervals",
        ),
        "answer": one_of({name: f"{name}'s interval {gap[2]}." for name, gap in rows}, right),
        "hints": (
            "On which side of 0 does a model with smaller errors lie?",
            "Use the whole interval, not only its dot.",
        ),
        "solution": "If the interval does not include 0, the gap is probably real, even if it is "
        "small. If the interval includes 0, even a large gap may be due to chance.",
    }
