"""Answers that are code: a function to probe, or open work judged by a function of its own."""

import textwrap
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from course_lib.checking.any_number import judge_number
from course_lib.checking.metric_value import judge_metric
from course_lib.checking.own_function import Probe, judge_function, metric_probes, observe_function
from course_lib.checking.problem import Problem
from course_lib.checking.verdict import Outcome, Verdict
from course_lib.errors import InputError
from course_lib.questions.kinds.base import Case, Field, Kind
from course_lib.questions.kinds.numeric import check_metric_name
from course_lib.questions.kinds.parts import blank_dictionary, by_label
from course_lib.reading.answers import plain
from course_lib.text.markup import literal


class Function(Kind):
    """Write the function `name`; `body` is the model answer.

    With `metric`, it takes `actual, predicted` and then the keys of `options`, and is diagnosed
    from the catalogue. `traps` adds an input for each of "broadcast", "integer-overflow" and
    "index-alignment" that the prompt asks it to survive. Without `metric`, give `probes`, smallest
    first: it must return the number that `body` does on each.
    """

    def __init__(
        self,
        name: str,
        body: str,
        *,
        metric: str | None = None,
        options: Sequence[dict[str, Any]] = ({},),
        traps: Sequence[str] = (),
        probes: Sequence[Probe] = (),
    ) -> None:
        if not isinstance(body, str) or not (metric or probes):
            raise InputError(
                'Function takes a name, a body in quotes, and either metric="mae" or the inputs to '
                'try, as in probes=[{"x": 2}, {"x": 5}]'
            )
        if metric:
            check_metric_name(metric)
        self.name, self.body = name, textwrap.dedent(body).strip()
        self.metric, self.options, self.traps, self._probes = metric, options, traps, probes
        parameters = ["actual", "predicted", *options[0]] if metric else list(probes[0])
        self.header = f"def {name}({', '.join(parameters)}):"

    @cached_property
    def probes(self) -> list[Probe]:
        if self.metric:
            return metric_probes(self.metric, self.options, self.traps)
        return [
            {
                name: np.array(value, float) if np.ndim(value) else value
                for name, value in probe.items()
            }
            for probe in self._probes
        ]

    def variable(self, question_id: str) -> str:
        return self.name

    def observe(self, variable: str, namespace: Mapping[str, Any]) -> Any:
        function = namespace.get(variable)
        if not callable(function):
            return None
        return observe_function(lambda probe: function(*probe.values()), self.probes)

    def from_form(self, values: Iterator[Any]) -> Any:
        try:
            namespace = self._run(next(values))
        except (Exception, SystemExit) as error:
            raise InputError(
                f"The code stops with {literal(f'{type(error).__name__}: {error}')}."
            ) from None
        return self.observe(self.name, namespace)

    def judge(self, observed: Any, case: Case) -> Verdict:
        if observed is None:
            return Verdict(Outcome.NOT_ATTEMPTED, f"There is no function called `{self.name}` yet.")
        if observed["borrowed"]:
            return Verdict(
                Outcome.WRONG,
                "This calls a library's own metric. That is right in a real project, but here you "
                "must write the formula yourself.",
            )
        return judge_function(observed, self.probes, self._judge_result)

    def _judge_result(self, returned: Any, probe: Probe) -> Verdict:
        if self.metric is None:
            model = self._run(self.expression(Case("", {})))[self.name]
            return judge_number(returned, float(model(*probe.values())))
        options = {name: probe[name] for name in self.options[0]}
        return judge_metric(
            returned, Problem(probe["actual"], probe["predicted"], **options), self.metric
        )

    def expression(self, case: Case) -> str:
        return f"{self.header}\n{textwrap.indent(self.body, '    ')}"

    def worked(self, case: Case) -> str:
        return f"```python\n{self.expression(case)}\n```"

    def fields(self, case: Case) -> list[Field]:
        return [
            Field(
                "code",
                "Your function (NumPy is imported as `np`)",
                initial=f"{self.header}\n    return ...",
            )
        ]

    def blank_code(self, variable: str) -> str:
        return f"{self.header}\n    return ...  # your formula, in Python or NumPy"

    def solution_code(self, variable: str, case: Case) -> str:
        return self.expression(case)

    @staticmethod
    def _run(source: str) -> dict[str, Any]:
        namespace = {"np": np}
        exec(source, namespace)
        return namespace


class Work(Kind):
    """A dictionary of the learner's own results, for a checkpoint.

    `wanted` says what goes under each key, and `code` is a model answer that assigns the question's
    variable. `judge(answers, given)` gets every key filled in, as plain JSON, and raises
    `InputError` for an answer that it cannot read. `observe` turns into JSON whatever `plain`
    cannot, such as a plot.
    """

    def __init__(
        self,
        wanted: dict[str, str],
        code: str,
        judge: Callable[[dict[str, Any], dict[str, Any]], Verdict],
        observe: Callable[[Any], Any] = plain,
    ) -> None:
        self.keys, self.code = wanted, textwrap.dedent(code).strip()
        self._judge, self.observe_one = judge, observe

    def observe(self, variable: str, namespace: Mapping[str, Any]) -> Any:
        work = namespace.get(variable)
        if not isinstance(work, Mapping):
            return plain(work)
        return {str(key): self.observe_one(value) for key, value in work.items()}

    def judge(self, observed: Any, case: Case) -> Verdict:
        answers = by_label(observed, list(self.keys))
        if blank := [key for key, answer in answers.items() if answer is None]:
            some = len(blank) < len(answers)
            return Verdict(Outcome.NOT_ATTEMPTED, f"Still blank: {', '.join(blank)}." * some)
        return self._judge(answers, case.given)

    def expression(self, case: Case) -> str:
        return self.code

    def worked(self, case: Case) -> str:
        return f"```python\n{self.code}\n```"

    def blank_code(self, variable: str) -> str:
        return blank_dictionary(variable, self.keys)

    def solution_code(self, variable: str, case: Case) -> str:
        return self.code
