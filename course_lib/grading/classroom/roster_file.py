"""`roster.json`: what the instructor's files said that nbgrader's gradebook has no column for."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.lms.person import Person

FORMAT = 1
# In `lists`, the one for every assignment that has none of its own.
ANY_ASSIGNMENT = ""


@dataclass
class RosterFile:
    # By id: each student's login, other ids and sections.
    students: dict[str, Person] = field(default_factory=dict)
    # By assignment: the rows of a file that gave teams, or numbers for one assignment.
    lists: dict[str, list[Person]] = field(default_factory=dict)

    def list_for(self, assignment: str) -> list[Person]:
        return self.lists.get(assignment, self.lists.get(ANY_ASSIGNMENT, []))


def read_roster_file(course: CourseDirectory) -> RosterFile:
    if not (path := _path(course)).exists():
        return RosterFile()
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] <= FORMAT:
            return RosterFile(
                {person.id: person for person in map(_person, saved["students"])},
                {name: list(map(_person, rows)) for name, rows in saved["lists"].items()},
            )
    except (ValueError, LookupError, TypeError, AttributeError):
        raise InputError(
            f"{path} is damaged. Restore it from a backup. Or delete it, and give the roster "
            "again with: course teach . --roster FILE"
        ) from None
    raise InputError(f"{path} was written by a newer version of the course. Install that version.")


def write_roster_file(course: CourseDirectory, saved: RosterFile) -> None:
    content = {
        "format": FORMAT,
        "students": list(map(_fields, saved.students.values())),
        "lists": {name: list(map(_fields, rows)) for name, rows in saved.lists.items()},
    }
    write_text(_path(course), json.dumps(content, ensure_ascii=False, indent=1))


def _path(course: CourseDirectory) -> Path:
    return Path(course.root, "roster.json")


def _fields(person: Person) -> dict[str, Any]:
    return {name: value for name, value in asdict(person).items() if value}


def _person(fields: dict[str, Any]) -> Person:
    typed: dict[str, Any] = {
        name: tuple(map(str, value)) if isinstance(value, list) else str(value)
        for name, value in fields.items()
    }
    return Person(**typed)
