"""Answers that are one number."""

from typing import Any, NamedTuple

from course_lib.checking.any_number import Candidate, judge_number
from course_lib.checking.metric_value import judge_metric
from course_lib.checking.problem import Problem
from course_lib.checking.verdict import Verdict
from course_lib.checking.working import working
from course_lib.errors import InputError
from course_lib.metrics import METRICS
from course_lib.questions.kinds.base import Case, Kind
from course_lib.text.numbers import number


class Slip(NamedTuple):
    """A formula that a learner might use instead. `{answer}` in `why` is what they typed."""

    formula: str
    why: str
    mistake: str | None = None


def check_metric_name(metric: str) -> None:
    if metric not in METRICS:
        raise InputError(f"there is no metric called {metric!r}. There are: {', '.join(METRICS)}")


class Number(Kind):
    """The value of a NumPy formula over the question's given numbers.

    `exact` is for a count. `share` is for a fraction that may also be given as a percentage.
    """

    wanted = "a number"

    def __init__(
        self, formula: str, *slips: Slip, unit: str = "", exact: bool = False, share: bool = False
    ) -> None:
        self.formula, self.slips = formula, slips
        self.unit, self.exact, self.share = unit, exact, share

    def candidates(self, case: Case) -> list[Candidate]:
        return [
            Candidate(float(case.evaluate(slip.formula)), slip.why, slip.mistake)
            for slip in self.slips
        ]

    def judge(self, observed: Any, case: Case) -> Verdict:
        return judge_number(
            observed,
            float(case.evaluate(self.formula)),
            lambda: self.candidates(case),
            praise=f"It is {self._stated(case)}.",
            unit=self.unit or ("" if self.share else case.unit),
            exact=self.exact,
            share=self.share,
        )

    def expression(self, case: Case) -> str:
        return self.formula

    def worked(self, case: Case) -> str:
        return f"**{self._stated(case)}**, from `{self.formula}`."

    def _stated(self, case: Case) -> str:
        value = float(case.evaluate(self.formula))
        if self.share:
            return f"{number(value)}, or {number(100 * value, 3)}%"
        return f"{number(value)} {self.unit}".rstrip()


class MetricValue(Kind):
    """A metric, diagnosed from the catalogue. `actual` and `predicted` are formulas over the given
    numbers; an option such as `alpha` is the given number of that name. A metric of intervals has
    no `predicted`: its options are the given `lower` and `upper`."""

    def __init__(self, metric: str, actual: str = "actual", predicted: str = "predicted") -> None:
        check_metric_name(metric)
        self.metric, self.actual, self.predicted = metric, actual, predicted
        self._columns = [actual, predicted] if METRICS[metric].judges == "point" else [actual]
        self.wanted = "a fraction" if METRICS[metric].unit == "fraction" else "a number"

    def problem(self, case: Case) -> Problem:
        options = {name: case.given[name] for name in self._options(case)}
        predicted = case.evaluate(self.predicted) if len(self._columns) == 2 else None
        return Problem(case.evaluate(self.actual), predicted, case.unit, **options)

    def judge(self, observed: Any, case: Case) -> Verdict:
        return judge_metric(observed, self.problem(case), self.metric)

    def expression(self, case: Case) -> str:
        arguments = [*self._columns, *(f"{name}={name}" for name in self._options(case))]
        return f"metrics.{METRICS[self.metric].function.__name__}({', '.join(arguments)})"

    def worked(self, case: Case) -> str:
        return working(self.problem(case), self.metric)

    def _options(self, case: Case) -> list[str]:
        metric = METRICS[self.metric]
        return [name for name in metric.needs + metric.takes if name in case.given]
