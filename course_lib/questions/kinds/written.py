"""An answer in the student's own words, which a person marks."""

from collections.abc import Mapping
from inspect import cleandoc
from typing import Any

from course_lib.checking.verdict import Outcome, Verdict
from course_lib.errors import InputError
from course_lib.questions.kinds.base import Case, Kind


class Written(Kind):
    """`rubric` gives the marks for each thing that a good answer does. Students do not see it."""

    def __init__(self, model_answer: str, rubric: Mapping[str, float] | None = None) -> None:
        if not isinstance(rubric, Mapping | None):
            raise InputError('a rubric gives each line its marks, as in {"Names the unit": 0.5}')
        self.model_answer, self.rubric = cleandoc(model_answer), dict(rubric or {})

    def judge(self, observed: Any, case: Case) -> Verdict:
        return Verdict(Outcome.RECORDED, "A person marks this one.")

    def expression(self, case: Case) -> str:
        return repr(self.model_answer)

    def worked(self, case: Case) -> str:
        return self.model_answer
