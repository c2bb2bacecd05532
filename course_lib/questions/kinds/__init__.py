"""The kinds of answer that a question can ask for."""

from course_lib.questions.kinds.base import Case, Field, Kind
from course_lib.questions.kinds.choices import Choice, Gap, MultipleChoice, Right, Wrong
from course_lib.questions.kinds.code import Function, Work
from course_lib.questions.kinds.numeric import MetricValue, Number, Slip
from course_lib.questions.kinds.parts import Matching, Pair, Parts, TrueFalse
from course_lib.questions.kinds.written import Written

__all__ = [
    "Case",
    "Choice",
    "Field",
    "Function",
    "Gap",
    "Kind",
    "Matching",
    "MetricValue",
    "MultipleChoice",
    "Number",
    "Pair",
    "Parts",
    "Right",
    "Slip",
    "TrueFalse",
    "Work",
    "Written",
    "Wrong",
]
