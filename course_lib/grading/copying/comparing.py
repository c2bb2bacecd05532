"""Compare a whole class. The result depends on the work alone, and not on the order of grading."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from course_lib.grading.copying.classmates_numbers import classmates_numbers_flags
from course_lib.grading.copying.hand_in import HandIn
from course_lib.grading.copying.identity import Identities
from course_lib.grading.copying.typed_ids import typed_id_flags
from course_lib.grading.copying.writing import same_writing
from course_lib.grading.rebuilding.assignment import Assignment


class Findings(NamedTuple):
    # By student.
    flags: dict[str, list[str]]
    # On the class as a whole.
    notes: list[str]


def compare_class(
    handed_in: Iterable[HandIn], identities: Identities, assignment: Assignment
) -> Findings:
    works = sorted(handed_in, key=lambda work: work.students)
    written, notes = same_writing(works, assignment)
    flags = defaultdict(list)
    for work, fact in (
        *typed_id_flags(works, identities),
        *classmates_numbers_flags(works, assignment.questions, identities),
        *sorted(written, key=lambda flag: flag[1]),
    ):
        for student in work.students:
            flags[student].append(fact)
    return Findings(dict(flags), notes)
