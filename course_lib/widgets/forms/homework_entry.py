"""The fields of the homework form, made from the registry of metrics, and what is typed in them."""

import re
from typing import Any, NamedTuple

import numpy as np

from course_lib.checking.own_columns import WORKING_COLUMNS
from course_lib.checking.problem import Problem
from course_lib.errors import InputError
from course_lib.metrics import METRICS
from course_lib.metrics.metric import Setting
from course_lib.questions.homework import Homework
from course_lib.questions.kinds import Field
from course_lib.reading import units
from course_lib.reading.answers import one_value
from course_lib.reading.pastes import read_cells, read_column, read_table
from course_lib.text.lists import listed
from course_lib.text.markup import escaped, table
from course_lib.text.numbers import count, number

# So many metrics, from the top of the registry, have a box of their own.
_OWN_BOXES = 5
_ROWS_SHOWN = 12


class Replies(NamedTuple):
    """The learner's replies to the form's questions about a paste."""

    mark: str | None = None
    ends_in_total: bool | None = None


def named_fields() -> dict[str, Field]:
    """An answer's box goes by its metric's name, and a setting's by its keyword."""
    others = tuple((name, METRICS[name].label) for name in METRICS if name not in _boxed())
    return {
        "actual": Field("column", "Actual"),
        "predicted": Field("column", "Predicted"),
        **{name: Field("text", f"Your {METRICS[name].label}") for name in _boxed()},
        "other": Field("select", "Another metric", others, extra=True),
        **{
            setting.keyword: Field(
                "text" if setting.form in ("number", "word") else "column",
                _label(setting),
                extra=True,
            )
            for metric in METRICS.values()
            for setting in metric.settings
        },
        "other_answer": Field("text", "Your answer for it", extra=True),
        "unit": Field("text", "Unit of the data", extra=True),
        **{name: Field("column", f"Your column of {name}", extra=True) for name in WORKING_COLUMNS},
    }


def shown_for(names: list[str]) -> dict[int, tuple[int, list[str]]]:
    """A setting's box shows only while the menu holds a metric that takes it."""
    takers: dict[str, list[str]] = {}
    for name, metric in METRICS.items():
        for setting in metric.settings:
            takers.setdefault(setting.keyword, []).append(name)
    return {names.index(key): (names.index("other"), takers[key]) for key in takers}


class FilledForm:
    """The form's fields, read."""

    def __init__(self, typed: dict[str, str], replies: Replies) -> None:
        self._typed, self._other = typed, METRICS.get(typed["other"])
        interval = self._other is not None and self._other.judges == "interval"
        self.table = read_table(
            typed["actual"],
            typed["predicted"],
            mark=replies.mark,
            ends_in_total=replies.ends_in_total,
            predictions_needed=not interval,
        )
        self._mark = replies.mark or self.table.mark
        self._unit = typed["unit"].strip() or _unit_in(self.table.columns[0].header)
        self._settings = {
            setting: self._setting(setting)
            for setting in (self._other.settings if self._other else ())
        }

    @property
    def guessed(self) -> bool:
        """Whether the order of the columns, or a setting, is only the form's guess."""
        return not self.table.order_known or any(v is None for v in self._settings.values())

    def homework(self, show_working: bool) -> Homework:
        typed = {name: text for name, text in self._typed.items() if text.strip()}
        answers: dict[str, Any] = {
            name: read_cells(typed[name], f"Your column of {name}")
            for name in WORKING_COLUMNS
            if name in typed
        }
        answers |= {name: typed[name] for name in _boxed() if name in typed}
        if self._other:
            answers[typed["other"]] = typed.get("other_answer")
        elif "other_answer" in typed:
            raise InputError("Choose the other metric from its menu.")
        if not answers and not show_working:
            raise InputError("Fill in at least one answer, or press “Show the working”.")
        actual, predicted = [*self.table.values, None][:2]
        problem = Problem(actual, predicted, escaped(self._unit), **self._options())
        answers = answers or dict.fromkeys(_boxed())
        return Homework(problem, answers, show_working, self.table.percentages)

    def as_read(self) -> str:
        """The table and the settings that were used, as Markdown."""
        columns = {
            f"{box} ({escaped(column.header[:30])})"
            if column.header.lower() not in ("", box.lower())
            else box: values
            for box, column, values in zip(
                ("Actual", "Predicted"), self.table.columns, self.table.values, strict=False
            )
        }
        notes = [*self.table.notes]
        used = self._other.settings_from(self._options()) if self._other else {}
        for setting, typed in self._settings.items():
            value = used[setting.keyword]
            if setting.form == "column":
                columns[_label(setting)] = value
            else:
                shown = listed([_exact(each) for each in np.atleast_1d(value).tolist()])
                default = ", since its box is empty" * (typed is None)
                notes.append(f"{_label(setting)}: {shown}{default}.")
        length = len(self.table.values[0])
        rows = [
            [row + 1, *(_exact(column[row]) for column in columns.values())]
            for row in range(length)
            if length <= _ROWS_SHOWN or row < _ROWS_SHOWN - 4 or row >= length - 3
        ]
        if length > _ROWS_SHOWN:
            rows.insert(-3, ["…"] * (len(columns) + 1))
        lead = f"The checker read {count(length, 'row')}. {escaped(' '.join(notes))}"
        return f"{lead}\n\n{table(['Row', *columns], rows)}"

    def _options(self) -> dict[str, Any]:
        return {key.keyword: value for key, value in self._settings.items() if value is not None}

    def _setting(self, setting: Setting) -> Any:
        text, label = self._typed[setting.keyword], _label(setting)
        if not text.strip():
            if setting.required:
                raise InputError(f"This metric needs {setting.asked_as}. Fill in “{label}”.")
            return None
        if setting.form == "word":
            return text.strip().lower()
        if setting.form == "number":
            return one_value(text, self._unit, self._mark)
        values = read_column(text, label, self._mark)
        if setting.form == "column" and len(values) != len(self.table.values[0]):
            raise InputError(
                f"“{label}” has {count(len(values), 'value')} for "
                f"{count(len(self.table.values[0]), 'row')}. Give one for each row."
            )
        return values


def _boxed() -> list[str]:
    return [name for name, metric in METRICS.items() if not metric.settings][:_OWN_BOXES]


def _label(setting: Setting) -> str:
    """A Greek letter keeps its case."""
    return re.sub("^[a-z]", lambda first: first[0].upper(), setting.asked_as)


def _unit_in(header: str) -> str:
    """The unit of a header such as "Price (£k)"."""
    inside = re.search(r"[(\[]([^()[\]]{1,30})[)\]]", header)
    return inside[1] if inside and units.is_unit(inside[1]) else ""


def _exact(value: Any) -> str:
    return value if isinstance(value, str) else number(value, 12)
