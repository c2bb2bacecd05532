"""What the course needs to know about an LMS. The defaults are those of a plain CSV file."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from course_lib.grading.lms.entries import Entry, Sender
from course_lib.grading.lms.person import Person, safe_id
from course_lib.grading.lms.sheet import Column, Sheet

# Gives the first few hundred bytes of the file with this name.
Opening = Callable[[str], bytes]


class System:
    """Each module in `systems/` has one subclass, and changes only what its system needs."""

    # Stored with each sender, so it never changes.
    name: ClassVar[str] = ""
    # Whether a name from another system can look like one of its own.
    has_loose_names: ClassVar[bool] = False
    # Whether a team's name in a download looks just like a student's, number and all.
    names_teams_as_students: ClassVar[bool] = False

    # Headers as `header_key` gives them. The first login or id in a row becomes the roster id.
    login_headers: ClassVar[tuple[str, ...]] = ("username", "login")
    id_headers: ClassVar[tuple[str, ...]] = ("studentid", "idnumber", "id", "studentnumber")
    account_headers: ClassVar[tuple[str, ...]] = ("lmsuserid",)
    email_headers: ClassVar[tuple[str, ...]] = ("email", "emailaddress")
    name_headers: ClassVar[tuple[str, ...]] = ("student", "fullname", "name", "studentname")
    first_name_headers: ClassVar[tuple[str, ...]] = ("firstname", "givenname")
    last_name_headers: ClassVar[tuple[str, ...]] = ("lastname", "surname", "familyname")
    # Not "group", which in a class list is often a whole tutorial group.
    team_headers: ClassVar[tuple[str, ...]] = ("team", "teamname")
    section_headers: ClassVar[tuple[str, ...]] = (
        *("section", "sections", "sectionname", "tutorial", "tutorialgroup", "group", "groups"),
    )

    # What a cell says of a student who is excused, in lower case.
    excused: ClassVar[tuple[str, ...]] = ("ex", "excused", "exempt", "exempted")
    # Said after an export.
    how_to_upload: ClassVar[str] = ""

    # The download

    def entries(self, names: Sequence[str], opening: Opening) -> dict[str, Entry]:
        """The files that this system named. None, unless the download is its own."""
        return {}

    def clues(self, sender: Sender) -> Person:
        """What the download tells about the sender, to be matched with the roster."""
        return Person(sender.key, other_names=(sender.name,), team=sender.name)

    def new_id(self, sender: Sender) -> str:
        """Without a roster: the part of the name that is the same in the next assignment."""
        return safe_id(sender.key)

    def is_anonymous(self, sender: Sender) -> bool:
        return False

    def is_test_account(self, sender: Sender) -> bool:
        return False

    def feedback_prefixes(self, prefix: str, members: Sequence[Person]) -> list[str]:
        """What goes before the name of a feedback page. `members` are given for a team's work."""
        return [prefix]

    # The gradebook file

    def wrote(self, sheet: Sheet) -> bool:
        return False

    @property
    def student_headers(self) -> set[str]:
        """The headers of the columns that say who a row is."""
        ids = (*self.login_headers, *self.id_headers, *self.account_headers, *self.email_headers)
        return {*ids, *self.name_headers, *self.first_name_headers, *self.last_name_headers}

    def students(self, sheet: Sheet) -> dict[int, Person]:
        """By row, without the rows that the system adds and that are not students."""
        return {row: self.student(sheet, row) for row in sheet.body}

    def student(self, sheet: Sheet, row: int) -> Person:
        def ids(*headers: str) -> list[str]:
            return list(filter(None, map(_as_id, sheet.texts(row, *headers))))

        first = sheet.text(row, *self.first_name_headers)
        last = sheet.text(row, *self.last_name_headers)
        if not (first and last) and (name := sheet.text(row, *self.name_headers)):
            first, last = split_name(name)
        known = ids(sheet.id_header, *self.login_headers, *self.id_headers, *self.email_headers)
        account = ids(*self.account_headers)
        own_id = next(iter([*known, *account]), f"{first} {last}".strip().lower())
        return Person(
            own_id and safe_id(own_id),
            first,
            last,
            sheet.text(row, *self.email_headers),
            next(iter(account), ""),
            login=next(iter(ids(*self.login_headers)), ""),
            other_ids=tuple(dict.fromkeys([*known, *account])),
            team=sheet.text(row, *self.team_headers),
        )

    def column(self, sheet: Sheet, place: int) -> Column | None:
        """The column, if its header is in this system's form."""
        return None

    def refusal(self, sheet: Sheet, row: int, column: Column) -> str:
        """Why the system would take no score in this cell, if it would not."""
        return ""


def _as_id(cell: str) -> str:
    """The id in a cell. A long number that a spreadsheet has rounded is nobody's.

    >>> [_as_id(cell) for cell in ("#007", "123.0", "1.23457E+11", "-")]
    ['007', '123', '', '']
    """
    if re.fullmatch(r"(?i)\d[.,]\d+E\+\d+|\W*|#?n/a", cell):
        return ""
    return re.sub(r"^(\d+)\.0+$", r"\1", cell.lstrip("#'"))


def split_name(name: str) -> tuple[str, str]:
    """
    >>> split_name("de Test, Bob"), split_name("Ada B. Sample")
    (('Bob', 'de Test'), ('Ada B.', 'Sample'))
    """
    last, comma, first = map(str.strip, name.partition(","))
    if not comma:
        first, _, last = name.rpartition(" ")
    return first, last
