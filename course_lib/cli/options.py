"""Options that several commands take."""

import argparse
import re

from course_lib.syllabus import LESSONS


def add_lessons(command: argparse.ArgumentParser, purpose: str) -> None:
    command.add_argument(
        "--lesson",
        metavar="N",
        dest="lessons",
        type=_lessons,
        action="extend",
        default=[],
        help=f"{purpose}: 3, or 1-4, or 1,3,5",
    )


def _lessons(typed: str) -> list[int]:
    """
    >>> _lessons("01-3, 7")
    [1, 2, 3, 7]
    """
    lessons: list[int] = []
    for part in typed.split(","):
        ends = re.fullmatch(r"\s*(\d{1,3})(?:\s*[-–]\s*(\d{1,3}))?\s*", part)
        first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
        if not 1 <= first <= last < len(LESSONS):
            raise argparse.ArgumentTypeError(
                f"{typed} is not a lesson from 1 to {len(LESSONS) - 1}, or a range such as 1-4"
            )
        lessons += range(first, last + 1)
    return lessons
