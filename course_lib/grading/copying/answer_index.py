"""For which of many ids an answer would be right, found without judging it once for each."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.checking.any_number import DUST, TOLERANCE
from course_lib.errors import InputError
from course_lib.questions.kinds.choices import bare
from course_lib.reading.answers import readings


class AnswerIndex:
    """One question's right answers. It errs a little either way, so a match must be judged."""

    def __init__(self, expected: Sequence[Any], unit: str) -> None:
        self._unit, size = unit, len(expected)
        self._labels = next((list(each) for each in expected if isinstance(each, dict)), [])
        self._parts = np.zeros(size, int)
        # By the label of the part, and then by id.
        self._numbers: dict[str, NDArray[np.float64]] = {}
        self._words: dict[tuple[str, str], list[int]] = {}
        self._found: dict[str, NDArray[np.bool_]] = {}
        for place, answer in enumerate(expected):
            for label, value in _parts(answer):
                self._parts[place] += 1
                if type(value) in (int, float):
                    if label not in self._numbers:
                        self._numbers[label] = np.full(size, np.nan)
                    self._numbers[label][place] = value
                else:
                    self._words.setdefault((label, _word(value)), []).append(place)

    def fits(self, answer: Any) -> NDArray[np.bool_]:
        key = json.dumps(answer)
        if key not in self._found:
            if isinstance(answer, list) and len(answer) == len(self._labels):
                answer = dict(zip(self._labels, answer, strict=True))
            matched = np.zeros_like(self._parts)
            for label, value in dict(_parts(answer)).items():
                matched[self._words.get((label, _word(value)), [])] += 1
                if label in self._numbers:
                    matched += self._near(value, self._numbers[label])
            self._found[key] = matched == self._parts
        return self._found[key]

    def _near(self, answer: Any, truths: NDArray[np.float64]) -> NDArray[np.bool_]:
        """At the answer's own digits, rounded or cut short, and perhaps as a percentage."""
        near = np.zeros(len(truths), bool)
        with suppress(InputError):
            for value, digits, *_ in readings(answer, self._unit):
                last_place = 10.0 ** (Decimal(value).adjusted() - max(digits, 2) + 1) * bool(value)
                room = max(last_place * 0.5001, min(last_place, TOLERANCE * abs(value)), DUST)
                near |= abs(truths - value) <= room
                if value > 1:
                    near |= (abs(100 * truths - value) <= room) & (truths <= 1)
        return near


def _parts(answer: Any, label: str = "") -> Iterator[tuple[str, Any]]:
    if isinstance(answer, dict):
        for name, part in answer.items():
            yield from _parts(part, f"{label}/{bare(name)}")
    else:
        yield label, answer


def _word(value: Any) -> str:
    """
    >>> _word("C and a") == _word(["a", "c"]) == _word("a, c"), _word("true") == _word(True)
    (True, True)
    """
    return "".join(sorted(re.sub(r"\band\b|\W", "", str(value).casefold())))
