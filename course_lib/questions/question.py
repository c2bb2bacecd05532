"""A question: its words, its numbers and the kind of answer that it takes."""

import base64
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from inspect import cleandoc
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from course_lib import metrics
from course_lib.checking.verdict import Outcome, Verdict, folded
from course_lib.errors import InputError
from course_lib.plots.style import house_style, png_bytes
from course_lib.questions.kinds import Case, Kind
from course_lib.questions.seeded import ID_VARIABLE, Draw, normalised_id
from course_lib.text.markup import paragraphs, table, to_html
from course_lib.text.numbers import number

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from course_lib.scenes.scene import Chart


class Picture(NamedTuple):
    draw: Callable[[], "Figure | Axes"]
    # Describes what is drawn, well enough to answer from, without naming the answer.
    alt: str
    # If it has one, a card draws this in the browser, and needs no matplotlib.
    chart: "Chart | None" = None

    @classmethod
    def of(cls, chart: "Chart") -> "Picture":
        return cls(chart.figure, chart.alt, chart)

    def png_base64(self) -> str:
        # Markdown shows a picture at its own size in pixels.
        with house_style():
            if not hasattr(drawn := self.draw(), "get_figure"):
                raise InputError("a picture's function must return its figure or its axes")
            return base64.b64encode(png_bytes(drawn, dpi=110)).decode()


class SavedPicture(NamedTuple):
    """A picture that was drawn when its question was assigned."""

    png: str
    alt: str
    chart: None = None

    def png_base64(self) -> str:
        return self.png


@dataclass(frozen=True, kw_only=True)
class Question:
    """Texts are Markdown, with Unicode in place of LaTeX."""

    id: str
    # The last lesson that it needs, and which of that lesson's objectives (1 to 3) it tests.
    lesson: int
    objective: int
    prompt: str
    answer: Kind
    # From a nudge to nearly the method.
    hints: tuple[str, ...] = ()
    # The reasoning. The right answer, and a metric's working, are added to it.
    solution: str = ""
    # Numbers that formulas can name. Lists are shown as a table; the prompt states the others.
    given: Mapping[str, Any] = field(default_factory=dict)
    # In place of `given`: numbers of each student's own. Once released, a change needs a new id.
    draw: Callable[[Draw], Mapping[str, Any]] | None = None
    # Questions with one key, and one `draw`, give a student the same numbers.
    draw_key: str | None = None
    unit: str = ""
    picture: Picture | SavedPicture | None = None
    points: int = 1
    # Asked in a lesson's optional part, "Going further".
    further: bool = False
    # False if it needs the notebook around it, so that it cannot be assigned.
    stands_alone: bool = True

    @property
    def variable(self) -> str:
        return self.answer.variable(self.id)

    @property
    def source(self) -> str:
        """The id that its author gave it."""
        return self.id

    @property
    def personal(self) -> bool:
        """Whether it differs from one student to the next."""
        return self.draw is not None

    @property
    def has_worked_solution(self) -> bool:
        return True

    def met_by(self, student_id: str) -> "Question":
        """With the words and the key that this student gets."""
        return self

    def case(self, student_id: str = "") -> Case:
        given = self.given
        if self.draw:
            given = self.draw(Draw(self.draw_key or self.id, normalised_id(student_id)))
        arrays = {k: np.array(v) if isinstance(v, list | tuple) else v for k, v in given.items()}
        return Case(self.id, arrays, self.unit)

    def judge(self, observed: Any, student_id: str = "") -> Verdict:
        try:
            return self.met_by(student_id).answer.judge(observed, self.case(student_id))
        except InputError as error:
            return Verdict(Outcome.CRASHED, str(error))

    def model_code(self, student_id: str = "") -> str:
        """What makes the answer cell right."""
        case = self.case(student_id)
        code = self.met_by(student_id).answer.solution_code(self.variable, case)
        unset = set(re.findall(r"\w+", code)) - set(self.variables(student_id))
        lines = as_code({name: value for name, value in case.given.items() if name in unset})
        imports = "from course_lib import metrics" * ("metrics." in code)
        return paragraphs(imports, "\n".join([*lines, code]))

    def model_answer(self, student_id: str = "") -> Any:
        """What is observed of the right answer."""
        return self.met_by(student_id).answer_on(self.case(student_id), student_id)

    def answer_on(self, case: Case, student_id: str = "") -> Any:
        namespace = {"np": np, "metrics": metrics, ID_VARIABLE: student_id, **case.given}
        exec(self.answer.solution_code(self.variable, case), namespace)
        return self.answer.observe(self.variable, namespace)

    def statement(self) -> str:
        """The prompt with its fixed numbers."""
        return paragraphs(
            cleandoc(self.prompt), "" if self.draw else self._table(self.case().given)
        )

    def shared_options(self) -> str:
        return self.answer.options_text(self.case())

    def text(self) -> str:
        """All that is needed to answer on paper."""
        return paragraphs(self.statement(), self.shared_options())

    def own_parts(self, student_id: str) -> list[str]:
        """All that `statement` and `shared_options` leave out."""
        return [f"Your numbers:\n\n{self.described(self.case(student_id).given)}"]

    def own_numbers(self, student_id: str) -> str:
        return paragraphs(*self.own_parts(student_id))

    def variables(self, student_id: str = "") -> dict[str, Any]:
        """The given numbers that the answer cell starts with."""
        return self.case(student_id).given

    def described(self, given: Mapping[str, Any]) -> str:
        others = [
            f"`{name}` has {len(value):,} rows" if np.ndim(value) else f"`{name}` = {_cell(value)}"
            for name, value in given.items()
            if not is_column(value)
        ]
        return paragraphs(self._table(given), ", ".join(others))

    def worked_solution(self, student_id: str = "") -> str:
        return self.solution_on(self.case(student_id))

    def solution_on(self, case: Case) -> str:
        return paragraphs(self.answer.worked(case), cleandoc(self.solution))

    def folded_hints(self, last_html: str = "") -> str:
        """HTML in which each hint, once opened, offers the next."""
        html = last_html
        for place, hint in reversed(list(enumerate(self.hints, 1))):
            html = folded(f"Hint {place} of {len(self.hints)}", to_html(hint) + html)
        return html

    def _table(self, given: Mapping[str, Any]) -> str:
        by_length: dict[int, dict[str, np.ndarray]] = {}
        for name, value in given.items():
            if is_column(value):
                by_length.setdefault(len(value), {})[name] = value
        corner = f"in {self.unit}" if self.unit else "row"
        return paragraphs(
            *(
                table(
                    [corner, *map(str, range(1, length + 1))],
                    ([f"`{name}`", *map(_cell, values)] for name, values in columns.items()),
                )
                for length, columns in by_length.items()
            )
        )


def is_column(value: Any) -> bool:
    """Whether these given numbers are shown in a table."""
    return isinstance(value, np.ndarray) and value.ndim == 1 and len(value) <= 20


def as_code(given: Mapping[str, Any]) -> list[str]:
    """
    >>> as_code({"actual": np.array([2, 5]), "alpha": 0.9})
    ['actual = np.array([2, 5])', 'alpha = 0.9']
    """
    return [f"{name} = {_literal(value)}" for name, value in given.items()]


def _literal(value: Any) -> str:
    array = np.asarray(value)
    code = f"np.array({array.tolist()})" if isinstance(value, np.ndarray) else repr(value)
    return re.sub("nan|inf", r"np.\g<0>", code) if array.dtype.kind == "f" else code


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else number(value, 9)
