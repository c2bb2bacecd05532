"""What each written answer tests. For a course question, its ruling says that."""

import json
from contextlib import suppress
from typing import NamedTuple

from course_lib.checkpoints.notebook_format import OBJECTIVE_KEY
from course_lib.errors import InputError
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.folder import step_folder
from course_lib.syllabus import LESSONS


class Topic(NamedTuple):
    lesson: int
    objective: int
    # The question's own id, if `course assign` gave it another.
    source: str = ""


def is_objective(lesson: int, objective: int) -> bool:
    return 0 <= lesson < len(LESSONS) and 0 < objective <= len(LESSONS[lesson].objectives)


def written_topics(record: ClassRecord) -> dict[str, Topic]:
    """By "notebook/cell"."""
    release = step_folder(record.course, record.course.release_directory, record.name)
    topics = {}
    for notebook in {cell.notebook for cell in record.sheet.cells.values() if cell.manual}:
        with suppress(OSError, ValueError):
            for cell in json.loads((release / f"{notebook}.ipynb").read_bytes())["cells"]:
                # An instructor may have typed it.
                with suppress(LookupError, TypeError, ValueError):
                    tested, labelled = (cell["metadata"][k] for k in (OBJECTIVE_KEY, "nbgrader"))
                    lesson, objective = int(tested["lesson"]), int(tested["objective"])
                    if is_objective(lesson, objective):
                        name = labelled["grade_id"]
                        topic = Topic(lesson, objective, _source(record, name))
                        topics[f"{notebook}/{name}"] = topic
    return topics


def _source(record: ClassRecord, name: str) -> str:
    with suppress(InputError):
        if (key := record.assignment.key) and name in key.entries:
            return key.entries[name].origin
    return ""
