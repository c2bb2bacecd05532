"""The copying flags for a class's current results, kept until what they rest on changes."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.listing import digest_of
from course_lib.grading.copying.comparing import Findings, compare_class
from course_lib.grading.copying.hand_in import HandIn
from course_lib.grading.copying.identity import Identities

_FORMAT = 1


def compared(
    record: ClassRecord, teams: Sequence[Sequence[str]], names: Mapping[str, str], remember: bool
) -> Findings:
    """Each of `teams` handed in one attempt. `names` stand in where the roster has none."""
    results, roster = record.results, record.roster
    works = [HandIn(tuple(t), results[t[0]].traces, results[t[0]].rulings) for t in teams]
    if not any(work.typed_id or work.traces.get("writing") for work in works):
        return Findings({}, [])
    people = {
        student: person
        if (person := roster.person(student)).name
        else replace(person, first_name=name)
        for student, name in names.items()
    }
    basis = digest_of(
        _FORMAT,
        [(team, results[team[0]].inputs, results[team[0]].notebooks) for team in teams],
        [repr(person) for person in people.values()],
        sorted(roster.enrolled),
    )
    path = record.ledger.folder / "copying.json"
    with suppress(OSError, ValueError, LookupError, TypeError):
        saved = json.loads(path.read_bytes())
        if saved["basis"] == basis:
            return Findings(saved["flags"], saved["notes"])
    findings = compare_class(works, Identities(people, roster.enrolled), record.assignment)
    if remember:
        write_text(path, json.dumps({"format": _FORMAT, "basis": basis, **findings._asdict()}))
    return findings
