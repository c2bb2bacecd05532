"""Answers picked from a list, or typed as one word."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from course_lib.checking.verdict import Outcome, Verdict
from course_lib.errors import InputError
from course_lib.questions.kinds.base import Case, Field, Kind
from course_lib.questions.seeded import Draw
from course_lib.text.markup import literal


@dataclass(frozen=True)
class Option:
    text: str
    # Shown to whoever picks it. For a wrong option: what is wrong with it, not which is right.
    why: str
    mistake: str | None = None


class Right(Option):
    pass


class Wrong(Option):
    pass


def lettered(options: Iterable[Any], case: Case) -> dict[str, Any]:
    """Letter to option, in an order that the case fixes and that no author's habit shows in."""
    if case.by_text:
        options = sorted(options, key=lambda option: option.text)
    return dict(zip(ascii_lowercase, Draw(case.key, "order").shuffled(options), strict=False))


def _bulleted(texts: dict[str, str]) -> str:
    return "\n".join(f"- **{letter})** {text}" for letter, text in texts.items())


def bare(text: object) -> str:
    """A word without the case, quotes, brackets or module that it may be typed with."""
    word = re.sub(r"[\s`'\"“”‘’()\[\]]", "", str(text).casefold()).rstrip(".")
    return re.sub(r"^(np|numpy|math|(sklearn\.)?metrics)\.", "", word)


def letter_of(answer: Any, texts: dict[str, str]) -> str:
    """The letter that an answer names, either directly or by the option's own words."""
    if isinstance(answer, list) and len(answer) == 1:
        answer = answer[0]
    alike = Counter(map(bare, texts.values()))
    meanings = {bare(text): letter for letter, text in texts.items() if alike[bare(text)] == 1}
    meanings |= {bare(letter + text): letter for letter, text in texts.items()}
    meanings |= {letter: letter for letter in texts}
    if bare(answer) not in meanings:
        raise InputError(
            f"{literal(answer)} is not one of the choices. Give a letter from a to {max(texts)}, "
            "in quotes."
        )
    return meanings[bare(answer)]


def _picked(options: Iterable[Option]) -> tuple[str, ...]:
    return tuple(option.mistake for option in options if option.mistake)


class Choice(Kind):
    wanted = "one letter, in quotes"
    takes_words = True
    control = "radio"

    def __init__(self, *options: Option) -> None:
        self.options = options

    def by_letter(self, case: Case) -> dict[str, Option]:
        return lettered(self.options, case)

    def texts(self, case: Case) -> dict[str, str]:
        return {letter: option.text for letter, option in self.by_letter(case).items()}

    def right_letters(self, case: Case) -> list[str]:
        return [letter for letter, option in self.by_letter(case).items() if type(option) is Right]

    def judge(self, observed: Any, case: Case) -> Verdict:
        if observed is None:
            return Verdict(Outcome.NOT_ATTEMPTED)
        option = self.by_letter(case)[letter_of(observed, self.texts(case))]
        outcome = Outcome.RIGHT if type(option) is Right else Outcome.WRONG
        return Verdict(outcome, option.why, _picked([option]))

    def expression(self, case: Case) -> str:
        return json.dumps(self.right_letters(case)[0])

    def worked(self, case: Case) -> str:
        texts = self.texts(case)
        return "; ".join(f"**{letter})** {texts[letter]}" for letter in self.right_letters(case))

    def options_text(self, case: Case) -> str:
        return _bulleted(self.texts(case))

    def fields(self, case: Case) -> list[Field]:
        options = tuple((key, f"{key}) {text}") for key, text in self.texts(case).items())
        return [Field(self.control, options=options)]


class MultipleChoice(Choice):
    wanted = "every letter that applies, in one pair of quotes"
    control = "checkbox"

    def judge(self, observed: Any, case: Case) -> Verdict:
        if not observed:
            return Verdict(Outcome.NOT_ATTEMPTED)
        if not isinstance(observed, list):
            words = re.findall(r"[\w²]+", re.sub(r"\band\b", "", str(observed).casefold()))
            # "ac" is two letters, unless it is an option's own text.
            named = set(map(bare, self.texts(case).values()))
            observed = [item for word in words for item in ([word] if word in named else word)]
        letters = {letter_of(item, self.texts(case)) for item in observed}
        picked = [option for letter, option in self.by_letter(case).items() if letter in letters]
        wrong = [option for option in picked if type(option) is Wrong]
        missing = bool(set(self.right_letters(case)) - letters)
        if not wrong and not missing:
            return Verdict(Outcome.RIGHT, " ".join(option.why for option in picked))
        lines = [f"“{option.text.rstrip('.')}” does not belong. {option.why}" for option in wrong]
        if missing:
            lines.append(
                "At least one that you left out is right."
                if wrong
                else "What you picked is right, but it is not complete."
            )
        return Verdict(Outcome.WRONG, "\n\n".join(lines), _picked(wrong))

    def expression(self, case: Case) -> str:
        return json.dumps(", ".join(self.right_letters(case)))

    def options_text(self, case: Case) -> str:
        return "Choose all that apply.\n\n" + super().options_text(case)

    def fields(self, case: Case) -> list[Field]:
        return [field._replace(label="Choose all that apply") for field in super().fields(case)]


class Gap(Kind):
    """One typed word. Several `Right` options are spellings of it; `offer` lists the options."""

    wanted = "one word, in quotes"
    takes_words = True

    def __init__(self, *options: Option, offer: bool = False) -> None:
        self.options = options
        self.offer = offer
        if not (rights := [option for option in options if type(option) is Right]):
            raise InputError("a Gap needs a Right(word, why)")
        self.right = rights[0]
        self.offered = [each for each in options if type(each) is Wrong or each is self.right]

    def judge(self, observed: Any, case: Case) -> Verdict:
        if observed is None:
            return Verdict(Outcome.NOT_ATTEMPTED)
        for option in self.options:
            if bare(option.text) == bare(observed):
                outcome = Outcome.RIGHT if type(option) is Right else Outcome.WRONG
                return Verdict(outcome, option.why, _picked([option]))
        return Verdict(Outcome.WRONG, f"{literal(observed)} does not fit the gap.")

    def expression(self, case: Case) -> str:
        return json.dumps(self.right.text, ensure_ascii=False)

    def worked(self, case: Case) -> str:
        return f"`{self.right.text}`"

    def options_text(self, case: Case) -> str:
        words = ", ".join(f"`{option.text}`" for option in lettered(self.offered, case).values())
        return f"One of: {words}" if self.offer else ""

    def fields(self, case: Case) -> list[Field]:
        return [Field("text", self.options_text(case) or "The missing word")]
