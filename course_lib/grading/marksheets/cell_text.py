"""Text as a spreadsheet's cell can hold it and show it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from course_lib.grading.marksheets.excerpts import Excerpt, as_text
from course_lib.grading.marksheets.waiting import WaitingAnswer
from course_lib.text.markup import to_text

# In characters.
ANSWER_WIDTH = 72
# Heights are in points, and Excel allows a row 409.
_LINE, _PADDING, _MOST_LINES = 15, 8, 26

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\ufffe\uffff]")
_FORMULA_OR_TABLE = re.compile(r"\$[^$]{0,200}[\\^_][^$]{0,200}\$|\| ?:?--")


class ShownAnswer(NamedTuple):
    text: str
    has_page: bool


def shown(answer: WaitingAnswer) -> ShownAnswer:
    """What the Answer cell says."""
    text, is_whole = fitted(as_text(answer.excerpts), ANSWER_WIDTH)
    has_page = not is_whole or bool(answer.context) or needs_page(answer.excerpts)
    return ShownAnswer(text or ("[See the link]" if has_page else "[No answer]"), has_page)


def printable_text(text: str) -> str:
    text = _UNPRINTABLE.sub("\ufffd", text.replace("\r\n", "\n")).expandtabs(4)
    # Older versions of XlsxWriter take text between <r> and </r> for XML of their own.
    return f"{text} " if text.startswith("<r>") else text


def without_emphasis(excerpt: Excerpt) -> Excerpt:
    """The instructor's Markdown, as it reads best in a cell."""
    if excerpt.kind != "markdown":
        return excerpt
    text = re.sub(r"(?m)^#{1,6} +(.*)\n*", r"\1\n\n", to_text(excerpt.content))
    text = re.sub(r"(?m)^\*([^*\n]+)\*$", r"\1", text)
    text = re.sub(r"(?<=[\w,.;?])\n(?=[^\W\d])", " ", text)
    return excerpt._replace(content=re.sub(r"\n{2,}", "\n", text).strip())


def needs_page(excerpts: Sequence[Excerpt]) -> bool:
    return any(
        kind in ("picture", "error") or (kind == "markdown" and _FORMULA_OR_TABLE.search(content))
        for kind, content in excerpts
    )


def fitted(text: str, width: int) -> tuple[str, bool]:
    """As much as one row can show, and whether that is all."""
    text = printable_text(text[: _MOST_LINES * width * 2])
    if lines_of(text, width) <= _MOST_LINES:
        return text, True
    kept, room = [], _MOST_LINES - 1
    for line in text.split("\n"):
        while lines_of(line, width) > room > 0:
            line = line[: len(line) * 9 // 10]
        if room > 0:
            kept.append(line)
            room -= lines_of(line, width)
    return "\n".join([*kept, "[Continues: see the link]"]), False


def lines_of(text: str, width: int) -> int:
    """An estimate, since only a spreadsheet program knows. Chinese letters are twice as wide."""
    lengths = (len(line) + (len(line.encode()) - len(line)) / 2 for line in text.split("\n"))
    return sum(max(1, math.ceil(length / width)) for length in lengths)


def height_of(lines: int) -> int:
    return min(lines, _MOST_LINES) * _LINE + _PADDING
