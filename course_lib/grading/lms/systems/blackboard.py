"""Blackboard: `Title_ada_attempt_2026-03-01-10-00-00_work.ipynb`, and the Grade Center's file."""

import re
from collections.abc import Sequence
from itertools import takewhile

from course_lib.grading.lms.entries import Entry, Sender, When
from course_lib.grading.lms.person import Person
from course_lib.grading.lms.sheet import Column, Sheet
from course_lib.grading.lms.system import Opening, System

# The word before the time is "attempt" in the language of the course.
_NAME = re.compile(
    r"(?P<prefix>(?P<head>[^/]{1,250}_[^/]{1,100}?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:\.txt|_(?P<path>.+))"
)
# "Title [Total Pts: 5 Score] |9". A column that Blackboard calculates has "up to" before its total.
_HEADER = re.compile(
    r"(?P<title>.+?) ?\[[^\]:]*: ?(?P<up_to>[^\]\d]*)(?P<maximum>\d[\d.,]*) ?(?P<display>[^\]]*)\]"
    r"\s*(\|\d+)?"
)
# A school can add ways to show a grade, under any name. Only these are known to be points.
_POINTS = ("", "score", "points", "puntuación", "pontuação")
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")
_PREVIEW_USER = "_previewuser"


class Blackboard(System):
    name = "Blackboard"
    # A merged course has this column.
    section_headers = (*System.section_headers, "childcourseid")
    how_to_upload = "In Blackboard, choose Work Offline, then Upload."

    def entries(self, names: Sequence[str], opening: Opening) -> dict[str, Entry]:
        matches = [match for name in names if (match := _NAME.fullmatch(name))]
        # The title and the username may both hold underscores. A receipt tells them apart.
        senders = {}
        for match in matches:
            if not match["path"]:
                line = opening(match[0]).decode(errors="replace").partition("\n")[0]
                named = re.search(r":\s*(.*?)\s*\(([^()]+)\)\s*$", line)
                if named and match["head"].endswith(f"_{named[2]}"):
                    senders[match["head"]] = Sender(self.name, named[2], named[1])
        titles = [head.removesuffix(sender.key) for head, sender in senders.items()]
        title = _shared_start(titles or [match["head"] for match in matches])

        entries = {}
        for match in matches:
            username = match["head"].removeprefix(title)
            name = username if senders else match["head"]
            entries[match[0]] = Entry(
                senders.get(match["head"], Sender(self.name, username, name)),
                match["path"] or "",
                f"{match['prefix']}_",
                attempt=match["time"],
                when=When.at(*map(int, match["time"].split("-"))),
            )
        return entries

    def clues(self, sender: Sender) -> Person:
        if sender.name.endswith(f"_{sender.key}"):
            # With no receipt, the username can start after any underscore.
            words = sender.name.split("_")
            endings = ("_".join(words[start:]) for start in range(1, len(words)))
            return Person(other_ids=tuple(endings), team=sender.key)
        # A group's name takes the place of the username.
        return Person(sender.key, login=sender.key, other_names=(sender.name,), team=sender.key)

    def is_test_account(self, sender: Sender) -> bool:
        return f"_{sender.key}".endswith(_PREVIEW_USER)

    def wrote(self, sheet: Sheet) -> bool:
        has_its_columns = any(re.search(r"\|\d+$", header) for header in sheet.header)
        return has_its_columns or (sheet.has("lastaccess") and sheet.has("availability"))

    def students(self, sheet: Sheet) -> dict[int, Person]:
        rows = super().students(sheet).items()
        return {row: person for row, person in rows if not person.id.endswith(_PREVIEW_USER)}

    def column(self, sheet: Sheet, place: int) -> Column | None:
        header = sheet.header[place]
        if not (match := _HEADER.fullmatch(header)):
            bare = re.fullmatch(r"([^\[]+?)\s*\|\d+", header)
            return Column(place, header, bare[1]) if bare else None
        title, display = match["title"], match["display"].strip()
        if match["up_to"].strip():
            obstacle = f"Blackboard calculates “{title}” itself. Name the assignment's own column."
            return Column(place, header, title, is_for_grades=False, obstacle=obstacle)
        if display.casefold() in _POINTS:
            return Column(place, header, title, maximums=(match["maximum"],))
        return Column(
            place,
            header,
            title,
            maximums=(match["maximum"],),
            obstacle=f"Blackboard shows “{title}” as {display}, which is not known to mean points. "
            "Set the column's primary display to Score, and download the file again.",
            is_in_doubt=display.casefold() not in _NOT_POINTS,
        )


def _shared_start(heads: Sequence[str]) -> str:
    """
    >>> _shared_start(["HW_1_ada_s", "HW_1_bob"])
    'HW_1_'
    """
    words = zip(*(head.split("_")[:-1] for head in heads), strict=False)
    return "".join(f"{same[0]}_" for same in takewhile(lambda found: len(set(found)) == 1, words))


SYSTEM = Blackboard()
