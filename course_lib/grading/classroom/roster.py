"""Who is in the class, and whose work a download holds. In doubt, it is nobody's."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Literal

from nbgrader.api import Gradebook, Student
from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.roster_file import (
    ANY_ASSIGNMENT,
    read_roster_file,
    write_roster_file,
)
from course_lib.grading.lms.class_list import ClassList
from course_lib.grading.lms.directory import Directory
from course_lib.grading.lms.entries import Sender
from course_lib.grading.lms.person import Person, name_key, safe_id
from course_lib.grading.lms.systems import system_of
from course_lib.text.lists import listed

_DETAILS = ("first_name", "last_name", "email", "lms_user_id")


@dataclass(frozen=True)
class Match:
    # More than one for a team. None if there is a problem.
    students: tuple[str, ...] = ()
    problem: Literal["", "nobody", "several", "shared", "anonymous", "test_account"] = ""
    # Whose it could be.
    candidates: tuple[str, ...] = ()


@dataclass(frozen=True)
class Roster:
    """The class, for one assignment."""

    # Everyone in the gradebook, by id.
    people: Mapping[str, Person]
    # Those whom the instructor listed. Grading added the others. Empty if there is no roster.
    enrolled: Collection[str] = ()
    # The rows of the file that gave this assignment's teams, or its own numbers for students.
    rows: Sequence[Person] = ()

    def find(self, text: str) -> Match:
        """The student whom an instructor means by an id, a login, an address or a full name."""
        if text in self.people:
            return Match((text,))
        who = Person(text)
        found = self._enrolled.find(who).labels or Directory(self.people).find(who).labels
        return self._one_of(found, who)

    def person(self, student: str) -> Person:
        return self.people.get(student, Person(student))

    def student_in(self, row: Person) -> str | None:
        found = self._enrolled.find(row).labels
        return found[0] if len(found) == 1 else None

    def team_of(self, sender: Sender) -> list[Person]:
        """The rows of the members, if the sender is a team."""
        return [self.rows[row] for row in self._rows.team(system_of(sender).clues(sender))]

    def may_be_a_team(self, sender: Sender) -> bool:
        """If so, its number may be that of an unrelated student, who must not get its feedback."""
        system = system_of(sender)
        if not system.names_teams_as_students or system.is_anonymous(sender):
            return False
        who = system.clues(sender)
        is_listed = self.team_of(sender) or self._rows.by_number(who)
        return not (is_listed or self._enrolled.find(who).labels)

    def look_up(self, sender: Sender) -> tuple[Match, bool]:
        """The match among those enrolled, and whether it rests on a name alone."""
        who = system_of(sender).clues(sender)
        found, by_name_alone = self._enrolled.find(who)
        if team := self.team_of(sender):
            members = self._students_in(team)
            # The sender also fits someone outside the team, or two teams have nearly one name.
            if set(found) - set(members) or len({name_key(row.team) for row in team}) > 1:
                return Match((), "several", tuple(sorted({*members, *found}))), False
            return (Match(tuple(members)) if members else Match((), "nobody")), False
        if numbered := self._students_in(self.rows[row] for row in self._rows.by_number(who)):
            return self._one_of(numbered, who), False
        return self._one_of(found, who), by_name_alone

    def _one_of(self, found: list[str], who: Person) -> Match:
        if len(found) == 1:
            return Match((found[0],))
        if found:
            return Match((), "several", tuple(found))
        return Match((), "nobody", tuple(self._enrolled.similar(who)))

    def _students_in(self, rows: Iterable[Person]) -> list[str]:
        return sorted(set(filter(None, map(self.student_in, rows))))

    @cached_property
    def _enrolled(self) -> Directory[str]:
        return _directory_of(frozenset(self.people[student] for student in self.enrolled))

    @cached_property
    def _rows(self) -> Directory[int]:
        return Directory(dict(enumerate(self.rows)))


@lru_cache(maxsize=1)
def _directory_of(people: frozenset[Person]) -> Directory[str]:
    """One command loads the same class several times, and for every assignment."""
    return Directory({person.id: person for person in people})


def load_roster(course: CourseDirectory, gradebook: Gradebook, assignment: str) -> Roster:
    saved = read_roster_file(course)
    people, enrolled = {}, set()
    columns = (Student.id, *(getattr(Student, name) for name in _DETAILS))
    for student, *details in gradebook.db.query(*columns).order_by(Student.id):
        known: dict[str, Any] = dict(zip(_DETAILS, (text or "" for text in details), strict=True))
        people[student] = replace(saved.students.get(student, Person(student)), **known)
        if any(details) or student in saved.students:
            enrolled.add(student)
    return Roster(people, frozenset(enrolled), saved.list_for(assignment))


def match(
    senders: Iterable[Sender], roster: Roster, chosen: Mapping[Sender, Sequence[str]] | None = None
) -> dict[Sender, Match]:
    """Whose work each sender's is. `chosen` holds what the instructor has said.

    Give the senders in the order in which they were first seen: without a roster, the first of two
    students with one name keeps the id without a number.
    """
    matches, by_name_alone, newcomers = {}, set(), _Newcomers(roster.people)
    for sender in dict.fromkeys(senders):
        system = system_of(sender)
        found, is_weak = roster.look_up(sender)
        if system.is_test_account(sender) and (is_weak or not found.students):
            found = Match((), "test_account")
        elif not roster.enrolled:
            found = newcomers.match(sender)
        elif system.is_anonymous(sender) and (is_weak or not found.students):
            # With a number, the score can go back to the LMS without a name.
            has_number = system.clues(sender).number
            found = newcomers.match(sender) if has_number else Match((), "anonymous")
        elif is_weak:
            by_name_alone.add(sender)
        if chosen and sender in chosen:
            found = Match(tuple(chosen[sender]))
            by_name_alone.discard(sender)
        matches[sender] = found

    # Two of an LMS's users are two people, even if the roster has only one of that name.
    users = defaultdict(set)
    for sender, found in matches.items():
        for student in found.students if sender.lms else ():
            users[sender.lms, student].add(_user(sender))
    for sender in by_name_alone:
        students = matches[sender].students
        if students and len(users[sender.lms, students[0]]) > 1:
            matches[sender] = Match((), "shared", students)
    return matches


def explain(sender: Sender, found: Match) -> str:
    """Why the sender's work is nobody's."""
    others = listed(found.candidates, 5)
    return {
        "": "",
        "nobody": f"{sender.name} is not on the roster"
        + (f" (a similar name: {others})" if others else ""),
        "several": f"{sender.name} fits more than one student: {others}",
        "shared": f"more than one {sender.lms} user is called {sender.name}, and only one can be "
        f"{others}",
        "anonymous": f"{sender.lms} hid the student's name, because the assignment is graded "
        "anonymously. Turn that off, and download the work again",
        "test_account": f"Left out {sender.name}, which is {sender.lms}'s test account.",
    }[found.problem]


def is_named_after(student: str, sender: Sender) -> bool:
    """Whether this is an id that the sender gets when there is no roster."""
    return student.casefold() in map(str.casefold, _ids_for(sender))


def _ids_for(sender: Sender) -> tuple[str, str]:
    """The second is for when a namesake has the first."""
    student = system_of(sender).new_id(sender)
    return student, f"{student}_{safe_id(sender.key)}"


def _user(sender: Sender) -> tuple[str, str]:
    return sender.lms, system_of(sender).clues(sender).number or sender.key


class _Newcomers:
    """Without a roster, the senders are the class, and each needs an id."""

    def __init__(self, known: Iterable[str]) -> None:
        self.spelling = {student.casefold(): student for student in known}
        self.directory: Directory[str] = Directory({})
        self.given: dict[tuple[str, str], str] = {}
        # By id in lower case: the systems that the student's work has come from.
        self.taken: dict[str, set[str]] = {}

    def match(self, sender: Sender) -> Match:
        if _user(sender) not in self.given:
            who = system_of(sender).clues(sender)
            # A file sent by email joins the same student's work from the LMS, in either order.
            found = [one for one in self.directory.find(who).labels if self._may_be(sender, one)]
            if len(found) > 1:
                return Match((), "several", tuple(found))
            student = found[0] if found else self._new_id(sender)
            self.given[_user(sender)] = student
            self.taken.setdefault(student.casefold(), set()).add(sender.lms)
            self.directory.add(student, replace(who, other_ids=(*who.other_ids, student)))
        return Match((self.given[_user(sender)],))

    def _may_be(self, sender: Sender, student: str) -> bool:
        """Two senders in one system are two people, unless a file's name is the very id."""
        is_the_id = not sender.lms and safe_id(sender.name).casefold() == student.casefold()
        sources = self.taken[student.casefold()]
        return is_the_id or (sender.lms not in sources if sender.lms else any(sources))

    def _new_id(self, sender: Sender) -> str:
        student, numbered = _ids_for(sender)
        if sender.lms and (
            student.casefold() in self.taken or numbered.casefold() in self.spelling
        ):
            student = numbered
        while student.casefold() in self.taken:
            student += "_2"
        return self.spelling.get(student.casefold(), student)


def enrol(course: CourseDirectory, gradebook: Gradebook, listing: ClassList) -> int:
    """Put the file's students on the roster, and return how many are new. Nobody is removed."""
    people = load_roster(course, gradebook, ANY_ASSIGNMENT).people
    rows, fits = Directory(listing.students), defaultdict(list)
    for person in people.values():
        if len(found := rows.find(person).labels) == 1:
            fits[found[0]].append(person.id)
    planned: dict[str, int] = {}
    for row, person in listing.students.items():
        student = fits[row][0] if person.id not in people and len(fits[row]) == 1 else person.id
        twin = planned.setdefault(student.casefold(), row)
        if listing.students[twin] != person:
            raise InputError(
                f"In {listing.sheet.path}, rows {twin + 1} and {row + 1} are both {student}. Each "
                "student needs an id or an email address of their own."
            )
        fits[row] = [student]

    # A student in two sections may have a row for each.
    in_rows, sections = listing.sections(), defaultdict(set)
    for row, names in (in_rows or {}).items():
        sections[fits[row][0].casefold()].update(names)

    saved, new = read_roster_file(course), 0
    for row in planned.values():
        (student,), person = fits[row], listing.students[row]
        before = saved.students.get(student, Person())
        ids = tuple(dict.fromkeys((*before.other_ids, *person.other_ids)))
        own = tuple(sorted(sections[student.casefold()])) if in_rows else before.sections
        saved.students[student] = Person(
            student, login=person.login or before.login, other_ids=ids, sections=own
        )
        details = {name: text for name in _DETAILS if (text := getattr(person, name))}
        gradebook.db.merge(Student(id=student, **details))
        new += student not in people
    if any(person.team or person.number for person in listing.students.values()):
        saved.lists[ANY_ASSIGNMENT] = list(listing.students.values())
    write_roster_file(course, saved)
    gradebook.db.commit()
    return new


def keep_list(course: CourseDirectory, assignment: str, rows: Sequence[Person]) -> None:
    """Make these the assignment's teams and numbers, whatever roster is given later."""
    saved = read_roster_file(course)
    if saved.lists.get(assignment, []) != list(rows):
        saved.lists[assignment] = list(rows)
        write_roster_file(course, saved)
