"""A mistake: what it would give on a learner's own numbers, and what to say.

An explanation names what the learner did and leaves them the last step. It may use `{answer}`,
`{n}`, `{metric}`, and `{in_unit}` or `{in_squared}`, which are empty when no unit is known.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from course_lib.checking.any_number import Candidate
from course_lib.checking.problem import Problem
from course_lib.errors import InputError
from course_lib.metrics import METRICS, Metric

# Takes the problem and the metric's short name; gives a value, or a list of its variants.
Gives = Callable[[Problem, str], Any]


class Mistake(NamedTuple):
    # Finishes the sentence "14 of 60 students ...".
    title: str
    lesson: int
    # Short names with spaces between, or a test that also picks out metrics that are added later.
    applies_to: str | Callable[[Metric], bool] = ""
    gives: Gives = lambda problem, metric: []
    explanation: str = ""

    @property
    def metrics(self) -> tuple[str, ...]:
        if isinstance(self.applies_to, str):
            return tuple(self.applies_to.split())
        return tuple(name for name, metric in METRICS.items() if self.applies_to(metric))


MISTAKES: dict[str, Mistake] = {}


def is_own_mistake(name: str) -> bool:
    """An instructor names a mistake of their own by its title. No id has a space."""
    return " " in name


def candidates(problem: Problem, metric: str) -> Iterator[Candidate]:
    if problem.actual.ndim > 1:
        return
    unit = problem.unit
    words = {
        "answer": "{answer}",
        "n": problem.n,
        "metric": METRICS[metric].label,
        "in_unit": f" in {unit}" if unit else "",
        "in_squared": f", in {unit}²" if unit else "",
    }
    for name, known in MISTAKES.items():
        if metric in known.metrics:
            for value in values_of(known, problem, metric):
                yield Candidate(value, known.explanation.format(**words), name)


def values_of(known: Mistake, problem: Problem, metric: str) -> list[float]:
    try:
        with np.errstate(all="ignore"):
            return [float(value) for value in np.ravel(known.gives(problem, metric))]
    except (InputError, ArithmeticError):
        # The slip itself has no value on these rows, so it cannot explain an answer.
        return []


def mistake(
    name: str, title: str, lesson: int, applies_to: str | Callable[[Metric], bool], explanation: str
) -> Callable[[Gives], Gives]:
    """Register a function that gives the mistake's value."""

    def register(gives: Gives) -> Gives:
        MISTAKES[name] = Mistake(title, lesson, applies_to, gives, explanation)
        return gives

    return register
