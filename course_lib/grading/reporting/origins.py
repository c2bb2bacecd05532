"""Under which of an LMS's names a student's score and feedback go back."""

from collections.abc import Mapping
from typing import NamedTuple

from course_lib.grading.classroom.results import ClassResults
from course_lib.grading.classroom.roster import Roster, is_named_after, match
from course_lib.grading.lms.entries import Sender
from course_lib.grading.lms.systems import system_of


class ReturnAddress(NamedTuple):
    sender: Sender
    prefix: str


def own_origins(results: ClassResults, roster: Roster) -> dict[str, list[ReturnAddress]]:
    """Each student's origins, less those of work that was moved to them from someone else."""
    origins = {
        one.student_id: [ReturnAddress(*pair) for pair in one.origins] for one in results.students
    }
    # On no roster, a student's id was made from their first sender, whom the others then joined.
    founders = {
        origin.sender: student
        for student, own in origins.items()
        for origin in own
        if student not in roster.enrolled and is_named_after(student, origin.sender)
    }
    senders = [*founders, *(origin.sender for own in origins.values() for origin in own)]
    matches = match(senders, roster)

    def is_theirs(sender: Sender, student: str) -> bool:
        found = matches[sender]
        could_be = found.candidates if found.problem in ("several", "shared") else ()
        return student in (*found.students, *could_be, founders.get(sender))

    return {
        student: [origin for origin in own if is_theirs(origin.sender, student)]
        for student, own in origins.items()
    }


def feedback_prefixes(
    student: str, origins: Mapping[str, list[ReturnAddress]], roster: Roster
) -> list[str]:
    """What goes before the name of the student's page in the zip: once for each copy needed."""
    for sender, prefix in origins[student]:
        if prefix and not roster.may_be_a_team(sender):
            members = roster.team_of(sender)
            if members and student in roster.enrolled:
                members = [row for row in members if roster.student_in(row) == student]
                if not members:
                    continue
            if prefixes := system_of(sender).feedback_prefixes(prefix, members):
                return prefixes
    return [f"{student}_"]
