"""Kinds of answer and given numbers as JSON, so that a question can travel without its code.

A kind is stored as the arguments that its author wrote. Those are public, so they read the same
in every release.
"""

from collections.abc import Mapping
from dataclasses import astuple
from typing import Any

import numpy as np

from course_lib.errors import InputError
from course_lib.questions import kinds
from course_lib.questions.kinds.choices import Option
from course_lib.questions.kinds.parts import Truth

_CLASSES: dict[str, Any] = {
    each.__name__: each
    for each in (
        *(kinds.Choice, kinds.MultipleChoice, kinds.Gap, kinds.Right, kinds.Wrong),
        *(kinds.Number, kinds.Slip, kinds.MetricValue, kinds.Function, kinds.Written),
        *(kinds.Parts, kinds.Matching, kinds.Pair, kinds.TrueFalse, Truth),
    )
}


def is_portable(value: Any) -> bool:
    """Whether it is one of the classes that are stored by their arguments. A subclass is not."""
    return _CLASSES.get(type(value).__name__) is type(value)


def to_data(value: Any) -> Any:
    """
    >>> to_data(kinds.Number("n - 1", exact=True))
    {'is': 'Number', 'of': ['n - 1'], 'with': {'exact': True}}
    """
    name = type(value).__name__
    if is_portable(value):
        return {"is": name, **_arguments_of(value)}
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple | range):
        return list(map(to_data, value))
    if isinstance(value, Mapping):
        return {"is": "dict", "of": to_data(list(value.items()))}
    if isinstance(value, np.ndarray):
        return {"is": "array", "of": to_data([value.tolist(), value.dtype.str])}
    if name == "Series":
        return {"is": "Series", "of": to_data([value.to_numpy(), value.index.tolist()])}
    raise InputError(f"a {name} cannot be put in a handout")


def from_data(data: Any) -> Any:
    if isinstance(data, list):
        return list(map(from_data, data))
    if not isinstance(data, dict):
        return data
    arguments = from_data(data["of"])
    match data["is"]:
        case "dict":
            return dict(arguments)
        case "array":
            return np.array(*arguments)
        case "Series":
            import pandas as pd

            return pd.Series(*arguments)
    keywords = {name: from_data(each) for name, each in data.get("with", {}).items()}
    made = _CLASSES[data["is"]](*arguments, **keywords)
    if "probes" in data:
        made.probes = from_data(data["probes"])
    return made


def _arguments_of(value: Any) -> dict[str, Any]:
    if not isinstance(value, kinds.Kind):
        return {"of": to_data(astuple(value) if isinstance(value, Option) else tuple(value))}
    arguments, keywords = value.written_with
    data = {"of": to_data(arguments)}
    if keywords:
        data["with"] = {name: to_data(each) for name, each in keywords.items()}
    if isinstance(value, kinds.Function):
        # A later release may choose other inputs for a metric.
        data["probes"] = to_data(value.probes)
    return data
