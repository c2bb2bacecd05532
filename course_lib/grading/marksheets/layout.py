"""The words by which a workbook's cells are found again, wherever a marker has moved them."""

import hashlib
import re
import secrets
from typing import NamedTuple

from course_lib.checkpoints.rubric import RubricLine
from course_lib.text.numbers import marks

# Of the workbooks, and of the register that goes with them.
FORMAT = 1

FORMAT_LABEL, MARKER_LABEL = "Marking sheet format", "Marked by"
CODE, ANSWER, LINK, TOTAL, COMMENT = "Code", "Answer", "Whole answer", "Total", "Comment"
MARK = "Mark"

# Consonants spell no word, and no spreadsheet takes them for a number or a date.
_LETTERS = "BCDFGHJKMNPQRSTVWXZ"
CODE_PATTERN = re.compile(rf"[{_LETTERS}]{{4}}-[{_LETTERS}]{{4}}")


class MarkColumns(NamedTuple):
    """The columns in which a question's marks are typed."""

    points: float
    # Empty if there is one column for the whole mark.
    rubric: tuple[RubricLine, ...]

    @property
    def limits(self) -> list[float]:
        return [line.marks for line in self.rubric] or [self.points]

    @property
    def labels(self) -> list[str]:
        """What each header starts with."""
        return [f"{number}." for number in range(1, len(self.rubric) + 1)] or [MARK]

    @property
    def headers(self) -> list[str]:
        texts = [f" {line.text}" for line in self.rubric] or [""]
        return [
            f"{label}{text}\n(0 to {marks(limit)})"
            for label, text, limit in zip(self.labels, texts, self.limits, strict=True)
        ]

    def agrees_with(self, other: "MarkColumns") -> bool:
        """The order of the lines, their letter case and their spacing do not matter."""
        mine, theirs = (
            sorted((plain(line.text), line.marks) for line in each.rubric) for each in (self, other)
        )
        return self.points == other.points and mine == theirs


def new_code() -> str:
    return "-".join("".join(secrets.choice(_LETTERS) for _ in range(4)) for _ in range(2))


def plain(text: str) -> str:
    """Without the differences of spacing and letter case that editing and saving bring."""
    return "".join(text.split()).casefold()


def fingerprint(answer: str) -> str:
    return hashlib.sha256(plain(answer).encode(errors="replace")).hexdigest()[:16]
