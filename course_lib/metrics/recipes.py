"""How a metric is built: a column with a cost for each row, pooled into one number.

The working, the generic slips and the bootstrap are all derived from this. Every function here
takes the rows, and the metric's settings by keyword.
"""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

import numpy as np

from course_lib.metrics import absolute, explained, intervals, relative
from course_lib.metrics.outputs import Score
from course_lib.metrics.rows import Array, Rows
from course_lib.text.numbers import number


class RowColumn(NamedTuple):
    heading: str
    of: Callable[..., Array]
    # How to fill it in by hand, where the heading does not say. It may quote a setting: {alpha}.
    rule: str = ""
    # The columns that come before it on paper.
    after: tuple["RowColumn", ...] = ()


class Divisor(NamedTuple):
    """A divisor that is the same for every model."""

    # All the working that follows the table.
    steps: Callable[..., list[str]]
    # The column whose mean the divisor follows, or None if other rows would give the same one.
    column: RowColumn | None


class Recipe(NamedTuple):
    cost: RowColumn
    pool: Literal["mean", "total", "median", "largest"]
    root: bool = False
    scale: Divisor | None = None

    @property
    def plain_average(self) -> bool:
        """Whether the metric is the mean of its column, or the root of that."""
        return self.pool == "mean" and self.scale is None


def each_row(average: Callable[..., Score]) -> Callable[..., Array]:
    """The column that a metric averages. Each row is scored as an output of its own, so that no
    formula is written twice."""

    def column(rows: Rows, **settings: Any) -> Array:
        wide = Rows(rows.actual[np.newaxis], rows.predicted[np.newaxis])
        ends = [
            np.reshape(settings.pop(end), (1, -1)) for end in ("lower", "upper") if end in settings
        ]
        return average(wide, *(ends if ends else (wide,)), multioutput="raw_values", **settings)

    return column


def averaged(heading: str, values: Array) -> str:
    """
    >>> averaged("size", np.array([2, 3, 1]))
    'Average the “size” column: 6 / 3 = 2.'
    """
    division = f"{number(values.sum())} / {len(values)}"
    return f"Average the “{heading}” column: {division} = {number(values.mean())}."


ACTUAL = RowColumn("actual", lambda rows, **_: rows.actual)
PREDICTED = RowColumn("predicted", lambda rows, **_: rows.predicted)
RESIDUAL = RowColumn("residual", lambda rows, **_: rows.residuals, after=(PREDICTED,))
SIZE = RowColumn("size", lambda rows, **_: abs(rows.residuals), after=(RESIDUAL,))
SQUARE = RowColumn("square", lambda rows, **_: rows.residuals**2, after=(RESIDUAL,))
CENTRED_SQUARE = RowColumn(
    "(residual − bias)²",
    lambda rows, **_: (rows.residuals - rows.residuals.mean()) ** 2,
    after=(RESIDUAL,),
)
SPREAD = RowColumn("(actual − mean)²", lambda rows, **_: (rows.actual - rows.actual.mean()) ** 2)
SPREAD_ALONE = SPREAD._replace(
    rule="Subtract the mean of the actual values from each one, and square."
)
SHARE = RowColumn(
    "share",
    each_row(relative.mean_absolute_percentage_error),
    "Divide each size by the size of that row's actual value.",
    (SIZE,),
)
SYMMETRIC_SHARE = RowColumn(
    "share",
    each_row(relative.symmetric_mean_absolute_percentage_error),
    "Divide each size by the average size of actual and predicted.",
    (SIZE,),
)
SQUARED_LOG_GAP = RowColumn(
    "squared gap",
    each_row(relative.mean_squared_log_error),
    after=(
        PREDICTED,
        RowColumn("ln(1 + actual)", lambda rows: np.log1p(rows.actual)),
        RowColumn("ln(1 + predicted)", lambda rows: np.log1p(rows.predicted)),
    ),
)
PINBALL_COST = RowColumn(
    "cost",
    each_row(absolute.mean_pinball_loss),
    "Multiply each size by {alpha} where the residual is positive, and by 1 − {alpha} where it is "
    "negative.",
    (SIZE,),
)
HUBER_COST = RowColumn(
    "cost",
    each_row(absolute.mean_huber_loss),
    "A size up to {delta} costs size² / 2; a larger one {delta} × (size − {delta} / 2).",
    (SIZE,),
)
HIT = RowColumn(
    "hit",
    each_row(absolute.tolerance_accuracy),
    "Score 1 where the size is at most {tolerance}, else 0.",
    (SIZE,),
)
_ENDS = (
    RowColumn("lower", lambda rows, lower, **_: lower),
    RowColumn("upper", lambda rows, upper, **_: upper),
)
INSIDE = RowColumn(
    "inside",
    each_row(intervals.interval_coverage),
    "Score 1 where the actual value is inside the interval or on one of its ends, else 0.",
    _ENDS,
)
WIDTH = RowColumn("width", lambda rows, lower, upper, **_: upper - lower, after=_ENDS)
OUTSIDE = RowColumn(
    "outside by",
    lambda rows, lower, upper, **_: intervals.bounded(rows, lower, upper).outside,
    "Where the actual value is outside the interval, find its distance to the nearer end.",
    _ENDS,
)
INTERVAL_COST = RowColumn(
    "cost",
    each_row(intervals.interval_score),
    "Each row costs its width, plus that distance times 2 / (1 − {confidence}).",
    (WIDTH, OUTSIDE),
)


def _wape_steps(rows: Rows) -> list[str]:
    misses, sizes = number(SIZE.of(rows).sum()), number(abs(rows.actual).sum())
    return [
        f"The sizes add up to {misses}, the actual values to {sizes}.",
        f"Divide: {misses} / {sizes}.",
    ]


def _mase_steps(rows: Rows, y_train: Array, season: int) -> list[str]:
    naive = number(relative.naive_error(y_train, season))
    return [
        averaged(SIZE.heading, SIZE.of(rows)),
        f"In the history, repeating the value {number(season)} step(s) back is wrong by {naive} on "
        "average.",
        f"Divide: {number(SIZE.of(rows).mean())} / {naive}.",
    ]


def _nrmse_steps(rows: Rows, by: str) -> list[str]:
    return [
        averaged(SQUARE.heading, SQUARE.of(rows)),
        f"Take the root of {number(SQUARE.of(rows).mean())}.",
        f"Divide by the {by} of the actual values, {number(relative.target_size(rows, by))}.",
    ]


def _rse_steps(rows: Rows, n_features: int) -> list[str]:
    total, spare_rows = SQUARE.of(rows).sum(), len(rows) - n_features - 1
    return [
        f"Add up the “{SQUARE.heading}” column: SSE = {number(total)}.",
        f"Divide by n − p − 1, with p = {number(n_features)} predictor(s): {number(total)} / "
        f"{number(spare_rows)} = {number(total / spare_rows)}.",
        f"Take the root of {number(total / spare_rows)}.",
    ]


def _explained_steps(rows: Rows, cost: RowColumn = SQUARE) -> list[str]:
    unexplained, total = number(cost.of(rows).sum()), number(SPREAD.of(rows).sum())
    return [
        f"The mean of the actual values is {number(rows.actual.mean())}"
        + ("." if cost is SQUARE else f", and the bias is {number(rows.residuals.mean())}."),
        f"Add up the last two columns: SSres = {unexplained} and SStot = {total}.",
        f"Work out 1 − {unexplained} / {total}."
        if rows.variance(lambda row: row.actual)
        else "A constant target has nothing to explain: it scores 1 if predicted exactly, else 0.",
    ]


def _adjusted_steps(rows: Rows, n_features: int) -> list[str]:
    unexplained, n = number(1 - explained.r2_score(rows, rows)), len(rows)
    return [
        *_explained_steps(rows),
        f"Adjust: 1 − {unexplained} × ({n} − 1) / ({n} − {number(n_features)} − 1).",
    ]


OVER_TOTAL = Divisor(_wape_steps, RowColumn("size of actual", lambda rows: abs(rows.actual)))
OVER_NAIVE_ERROR = Divisor(_mase_steps, None)
OVER_TARGET_SIZE = Divisor(
    _nrmse_steps,
    RowColumn("actual", lambda rows, by: rows.actual if by == "mean" else np.ones(len(rows))),
)
OVER_SPARE_ROWS = Divisor(_rse_steps, None)
OVER_SPREAD = Divisor(_explained_steps, SPREAD)
OVER_SPREAD_ADJUSTED = Divisor(_adjusted_steps, SPREAD)
OVER_SPREAD_CENTRED = Divisor(lambda rows: _explained_steps(rows, CENTRED_SQUARE), SPREAD)
