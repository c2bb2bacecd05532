"""A written answer's rubric, as a list inside nbgrader's mark scheme block."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from course_lib.reading.figures import plain_signs

_BEGIN, _END = "BEGIN MARK SCHEME", "END MARK SCHEME"
_FRACTIONS = {"½": 0.5, "¼": 0.25, "¾": 0.75}
_NUMBER = r"(?P<marks>[-+−]?(?:\d{0,3}[½¼¾]|\d{1,3}/[1-9]\d?|\d{0,3}[.,]\d{1,17}|\d{1,3}))"
_UNIT = r"(?:marks?|points?|pts?|p)\b\.?"
_BRACKETED = rf"[*_]*[(\[] ?{_NUMBER} ?(?:{_UNIT})? ?[)\]][*_]*"
_WITH_UNIT = rf"[*_]*{_NUMBER} ?{_UNIT}[*_]*"
_TEXT = r"(?P<text>.+?)"
# The surest first, since a line's text may hold other numbers.
_FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_BRACKETED}[ :–—]*(?:- )?{_TEXT}",
        rf"{_TEXT} {_BRACKETED}\.?",
        rf"\| ?{_TEXT} ?\| ?{_NUMBER} ?(?:{_UNIT})? ?\|",
        rf"\| ?{_NUMBER} ?(?:{_UNIT})? ?\| ?{_TEXT} ?\|",
        rf"{_WITH_UNIT}[ :*–—-]+(?:for )?{_TEXT}",
        rf"{_TEXT} ?[:,.=–—-] {_WITH_UNIT}",
        rf"{_NUMBER} ?[:–—-] {_TEXT}",
        rf"(?=\+){_NUMBER} (?:for )?{_TEXT}",
        rf"{_TEXT}: {_NUMBER}",
    )
]
_BULLET = re.compile(r"(?:[-*+•–]|\d{1,2}[.)]|\(?[a-z]\)) |[-*•](?=[(\[])")
_TOTAL = re.compile(r"\W*(?:total|maximum|max|out of)\W*", re.IGNORECASE)


class RubricLine(NamedTuple):
    text: str
    marks: float


def mark_scheme(lines: Iterable[RubricLine]) -> str:
    """The block that follows a model answer.

    >>> print(mark_scheme([RubricLine("Gives an example with prices", 0.5)]))
    === BEGIN MARK SCHEME ===
    - (0.5) Gives an example with prices
    === END MARK SCHEME ===
    """
    items = (f"- ({line.marks:.12g}) {' '.join(line.text.split())}" for line in lines)
    return "\n".join([f"=== {_BEGIN} ===", *items, f"=== {_END} ==="])


def split_scheme(source: str) -> tuple[str, str]:
    """A cell's text outside its mark schemes, and inside them, found as nbgrader finds them."""
    outside, inside, is_inside = list[str](), list[str](), False
    for line in source.splitlines():
        if _BEGIN in line or _END in line:
            is_inside = _BEGIN in line
        else:
            (inside if is_inside else outside).append(line)
    return "\n".join(outside).strip(), "\n".join(inside).strip("\n")


def rubric_in(source: str) -> list[RubricLine]:
    """The lines of a cell's mark scheme that carry marks. The others are advice to the marker.

    >>> rubric_in("BEGIN MARK SCHEME\\nBe kind.\\n1. Names the unit (½ mark)\\nEND MARK SCHEME")
    [RubricLine(text='Names the unit', marks=0.5)]
    """
    lines = map(_with_marks, _items(split_scheme(source)[1]))
    return [line for line in lines if line and not _TOTAL.fullmatch(line.text)]


def _items(scheme: str) -> list[str]:
    """Without bullets or comment signs. An indented line continues the item above it."""
    items, depth = list[str](), None
    for typed in scheme.splitlines():
        line = re.sub(r"^\s*(?:#+|//|%)", "", typed)
        text, indent = " ".join(line.split()), len(line) - len(line.lstrip())
        if bullet := _BULLET.match(text):
            items.append(text[bullet.end() :])
            depth = indent
        elif text and depth is not None and indent > depth:
            items[-1] += f" {text}"
        else:
            items.append(text)
            depth = None
    return items


def _with_marks(item: str) -> RubricLine | None:
    for form in _FORMS:
        if found := form.fullmatch(item):
            return RubricLine(found["text"].strip(), _value(plain_signs(found["marks"])))
    return None


def _value(number: str) -> float:
    sign, digits = -1 if number[0] == "-" else 1, number.lstrip("+-")
    if digits[-1] in _FRACTIONS:
        return sign * (int(digits[:-1] or 0) + _FRACTIONS[digits[-1]])
    above, _, below = digits.replace(",", ".").partition("/")
    return sign * float(above) / int(below or 1)
