"""The constant guesses that a model should beat. Each metric names the one that suits it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from course_lib.metrics.rows import Array
from course_lib.text.numbers import percent


class ConstantGuess(NamedTuple):
    name: str
    # From the values to learn from: one number, or the two ends of an interval.
    learn: Callable[[Array], Any]


# Takes the metric's settings by keyword.
Baseline = Callable[..., ConstantGuess]


def mean(**_: Any) -> ConstantGuess:
    return ConstantGuess("mean", np.mean)


def median(**_: Any) -> ConstantGuess:
    return quantile(alpha=0.5)


def quantile(*, alpha: float, **_: Any) -> ConstantGuess:
    name = "median" if alpha == 0.5 else f"{percent(alpha, 3)} quantile"
    return ConstantGuess(name, lambda values: np.quantile(values, alpha))


def mean_of_logs(**_: Any) -> ConstantGuess:
    return ConstantGuess("mean of logs", lambda values: np.expm1(np.log1p(values.clip(0)).mean()))


def middle_share(*, confidence: float = 0.9, **_: Any) -> ConstantGuess:
    ends = [(1 - confidence) / 2, (1 + confidence) / 2]
    return ConstantGuess(
        f"middle {percent(confidence, 3)}", lambda values: np.quantile(values, ends)
    )
