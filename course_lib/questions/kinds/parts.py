"""Answers in several labelled parts, written as a dictionary. The mark needs all of them."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from course_lib.checking.verdict import Outcome, Verdict, combined
from course_lib.errors import InputError
from course_lib.questions.kinds.base import Case, Field, Kind
from course_lib.questions.kinds.choices import Choice, Option, Right, Wrong, bare, lettered


def blank_dictionary(variable: str, wanted: dict[str, str]) -> str:
    lines = [f"    {_quoted(label)}: ...,  # {what}" for label, what in wanted.items()]
    return "\n".join([f"{variable} = {{", *lines, "}"])


def by_label(observed: Any, labels: list[str]) -> dict[str, Any]:
    """The parts of an answer, from a dictionary or from a list in the same order."""
    if isinstance(observed, list) and len(observed) == len(labels):
        return dict(zip(labels, observed, strict=True))
    if not isinstance(observed, dict | None):
        raise InputError(f"The answer is a dictionary with these keys: {', '.join(labels)}.")
    given = {bare(label): value for label, value in (observed or {}).items()}
    return {label: given.get(bare(label)) for label in labels}


def _quoted(label: str) -> str:
    return json.dumps(label.replace("`", ""), ensure_ascii=False)


class Parts(Kind):
    def __init__(self, parts: dict[str, Kind]) -> None:
        self.parts = parts
        self.takes_words = any(kind.takes_words for kind in parts.values())

    def each(self, case: Case) -> Iterator[tuple[str, Kind, Case]]:
        for label, kind in self.parts.items():
            yield label, kind, case._replace(key=f"{case.key}/{label}")

    def judge(self, observed: Any, case: Case) -> Verdict:
        answers = by_label(observed, list(self.parts))
        return combined(
            {label: kind.judge(answers[label], own) for label, kind, own in self.each(case)}
        )

    def expression(self, case: Case) -> str:
        lines = [
            f"    {_quoted(label)}: {kind.expression(own)}," for label, kind, own in self.each(case)
        ]
        return "\n".join(["{", *lines, "}"])

    def worked(self, case: Case) -> str:
        answers = {label: kind.worked(own) for label, kind, own in self.each(case)}
        return "\n\n".join(
            f"{label}:" + ("\n\n" if "\n" in text else " ") + text
            for label, text in answers.items()
        )

    def options_text(self, case: Case) -> str:
        texts = {label: kind.options_text(own) for label, kind, own in self.each(case)}
        return "\n\n".join(f"For “{label}”:\n\n{text}" for label, text in texts.items() if text)

    def fields(self, case: Case) -> list[Field]:
        return [
            field._replace(
                label=label[0].upper() + label[1:]
                if label.islower() and "_" not in label
                else label
            )
            for label, kind, own in self.each(case)
            for field in kind.fields(own)
        ]

    def from_form(self, values: Iterator[Any]) -> Any:
        return {label: kind.from_form(values) for label, kind in self.parts.items()}

    def blank_code(self, variable: str) -> str:
        return blank_dictionary(
            variable, {label: kind.wanted for label, kind in self.parts.items()}
        )


class Truth(Kind):
    wanted = "True or False"

    def __init__(self, true: bool, if_wrong: str) -> None:
        self.true, self.if_wrong = true, if_wrong

    def judge(self, observed: Any, case: Case) -> Verdict:
        if observed is None:
            return Verdict(Outcome.NOT_ATTEMPTED)
        said = {"true": True, "t": True, "false": False, "f": False}.get(bare(observed))
        if said is None:
            raise InputError("For the claim, write True or False.")
        if said == self.true:
            return Verdict(Outcome.RIGHT, f"It is {str(self.true).lower()}.")
        return Verdict(Outcome.WRONG, self.if_wrong)

    def expression(self, case: Case) -> str:
        return str(self.true)

    def worked(self, case: Case) -> str:
        return f"**{self.true}**"

    def fields(self, case: Case) -> list[Field]:
        return [Field("radio", options=(("true", "True"), ("false", "False")))]


class TrueFalse(Parts):
    """A claim and the reason. Offer reasons for both sides, or they give the claim away."""

    TASK = "True or false, and for which reason?"

    def __init__(self, true: bool, *reasons: Option, if_wrong: str) -> None:
        super().__init__({"claim": Truth(true, if_wrong), "reason": Choice(*reasons)})

    def options_text(self, case: Case) -> str:
        _, (_, reasons, own) = self.each(case)
        return f"{self.TASK}\n\n{reasons.options_text(own)}"


class Pair(NamedTuple):
    left: str
    right: str
    # Shown when `left` is matched wrongly: a reminder of what it is, short of the answer.
    clue: str


class Matching(Parts):
    """Each left item goes with one right item. `spare` right items go with none."""

    def __init__(self, *pairs: Pair, spare: tuple[str, ...] = ()) -> None:
        self.rights = [*dict.fromkeys(pair.right for pair in pairs), *spare]
        super().__init__({pair.left: _one_match(pair, self.rights) for pair in pairs})

    def each(self, case: Case) -> Iterator[tuple[str, Kind, Case]]:
        """Under one key, every part letters the right items alike: and not in the pairs' order."""
        rights = list(range(len(self.parts)))
        while not case.by_text and list(lettered(rights, case).values()) == rights:
            case = case._replace(key=case.key + "'")
        for label, kind in self.parts.items():
            yield label, kind, case

    def options_text(self, case: Case) -> str:
        _, first, own = next(self.each(case))
        items = " · ".join(self.parts)
        return f"Match: {items}\n\nWith:\n\n{first.options_text(own)}"

    def fields(self, case: Case) -> list[Field]:
        return [field._replace(control="select") for field in super().fields(case)]


def _one_match(pair: Pair, rights: list[str]) -> Choice:
    return Choice(
        *(
            Right(right, f"{right.rstrip('.')}.")
            if right == pair.right
            else Wrong(right, f"Not “{right.rstrip('.')}”. {pair.clue}")
            for right in rights
        )
    )
