"""The half of a kind of answer that a sealed exam may hold."""

from collections.abc import Iterable
from dataclasses import replace
from inspect import cleandoc

from course_lib.errors import InputError
from course_lib.questions import kinds
from course_lib.questions.kinds import Kind
from course_lib.questions.kinds.choices import Option
from course_lib.questions.kinds.parts import Truth
from course_lib.questions.question import Question
from course_lib.reading.answers import plain
from course_lib.text.markup import paragraphs


def with_letters(question: Question) -> Question:
    """A word from a list, or True, is the same for a neighbour, and its letter is not."""
    task = kinds.TrueFalse.TASK * isinstance(question.answer, kinds.TrueFalse)
    prompt = paragraphs(cleandoc(question.prompt), task)
    return replace(question, prompt=prompt, answer=_lettered(question.answer))


def _lettered(kind: Kind) -> Kind:
    if isinstance(kind, kinds.Gap) and kind.offer:
        return kinds.Choice(*kind.offered)
    if isinstance(kind, Truth):
        right = kinds.Right(str(kind.true), f"It is {str(kind.true).lower()}.")
        return kinds.Choice(right, kinds.Wrong(str(not kind.true), kind.if_wrong))
    if isinstance(kind, kinds.Parts) and not isinstance(kind, kinds.Matching):
        return kinds.Parts({label: _lettered(part) for label, part in kind.parts.items()})
    return kind


def without_key(kind: Kind) -> Kind:
    """It observes the same as a kind `with_letters`, and finds the same blank or unreadable.

    Where a key would stand it has a constant, and its options are in alphabetical order.
    """
    match kind:
        case kinds.Matching():
            first, *spare = sorted(kind.rights)
            pairs = (kinds.Pair(left, first, "") for left in kind.parts)
            return kinds.Matching(*pairs, spare=tuple(spare))
        case kinds.Parts():
            return kinds.Parts({label: without_key(part) for label, part in kind.parts.items()})
        case kinds.Choice():
            return type(kind)(*_blank(kind.options))
        case kinds.Number() | kinds.MetricValue():
            return kinds.Number("0", unit=kind.unit if isinstance(kind, kinds.Number) else "")
        case kinds.Function():
            sealed = kinds.Function(kind.name, "return 0", probes=[dict.fromkeys(kind.probes[0])])
            sealed.probes = kind.probes
            return sealed
        case kinds.Work() if kind.observe_one is not plain:
            raise InputError("a sealed exam cannot hold its observe function")
        case kinds.Work():
            return kinds.Parts(dict.fromkeys(kind.keys, _ANY_WORD))
    return _ANY_WORD


_ANY_WORD = kinds.Gap(kinds.Right("", ""))


def _blank(options: Iterable[Option]) -> list[Option]:
    return [kinds.Wrong(text, "") for text in sorted(each.text for each in options)]
