"""What every kind of answer can do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self

import numpy as np

from course_lib.checking.verdict import Verdict
from course_lib.reading.answers import plain


class Case(NamedTuple):
    """One question as one person meets it."""

    # Fixes the order of the choices.
    key: str
    given: dict[str, Any]
    unit: str = ""
    # Whether the choices' words alone decide their order, so that the order in which they are
    # stored can tell nothing.
    by_text: bool = False

    def evaluate(self, formula: str) -> Any:
        """Formulas come from a question's author, never from a learner."""
        return eval(formula, {"np": np, **self.given})


class Field(NamedTuple):
    """One control of a form: "radio", "checkbox", "select", "text", "column" or "code"."""

    control: str
    label: str = ""
    # Each option's value and its Markdown.
    options: tuple[tuple[str, str], ...] = ()
    initial: str = ""
    # Folded away until it is asked for.
    extra: bool = False


class Kind(ABC):
    # Beside the blank in a checkpoint: what to write there.
    wanted = ""
    # Whether a name that Python does not know is likely to be an answer without its quotes.
    takes_words = False
    # The arguments that made it, which is how it is stored.
    written_with: tuple[tuple[Any, ...], dict[str, Any]]

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        kind = super().__new__(cls)
        kind.written_with = arguments, keywords
        return kind

    @abstractmethod
    def judge(self, observed: Any, case: Case) -> Verdict:
        """Needs only the observation, so a grader can do it again in a process of its own."""

    @abstractmethod
    def expression(self, case: Case) -> str:
        """Python that gives the right answer."""

    @abstractmethod
    def worked(self, case: Case) -> str:
        """The right answer, as Markdown."""

    def options_text(self, case: Case) -> str:
        """Markdown that follows the prompt where there is no form."""
        return ""

    def fields(self, case: Case) -> list[Field]:
        return [Field("text", "Your answer")]

    def from_form(self, values: Iterator[Any]) -> Any:
        """The observation, from the values of `fields` in order."""
        return plain(next(values))

    def observe(self, variable: str, namespace: Mapping[str, Any]) -> Any:
        return plain(namespace.get(variable))

    def variable(self, question_id: str) -> str:
        return question_id.replace("-", "_")

    def blank_code(self, variable: str) -> str:
        return f"{variable} = ...  # {self.wanted}"

    def solution_code(self, variable: str, case: Case) -> str:
        return f"{variable} = {self.expression(case)}"
