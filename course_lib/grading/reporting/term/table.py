"""`term.csv`: a row for each student."""

from collections.abc import Mapping
from pathlib import Path

from course_lib.grading.reporting.spreadsheet import UTF8_MARK, Cell, csv_text, in_one_cell
from course_lib.grading.reporting.term.falling_behind import Concern
from course_lib.grading.reporting.term.overview import StudentTerm, Term
from course_lib.grading.reporting.term.summary import AssignmentSummary

_FOR_EACH_ASSIGNMENT = ("status", "score", "provisional", "max_score")


def term_csv(term: Term, behind: Mapping[str, Concern]) -> str:
    objectives = term.objectives
    rows: list[list[Cell]] = [
        [
            *("student_id", "name", "email", "sections", "falling_behind", "missing"),
            *(f"{each.name} {part}" for each in term.assignments for part in _FOR_EACH_ASSIGNMENT),
            *(f"objective {lesson}.{number} percent" for lesson, number in objectives),
            "recurring_mistakes",
        ]
    ]
    for student in term.students:
        reasons = behind[student.id].reasons if student.id in behind else ()
        tested = map(student.objectives.get, objectives)
        mistakes = (f"{title} ({len(where)})" for title, where in student.recurring)
        rows.append(
            [
                *(student.id, student.name, student.email, in_one_cell(student.sections)),
                *(in_one_cell(reasons), len(student.missing)),
                *(cell for each in term.assignments for cell in _marks(student, each)),
                *(round(100 * marks.share, 1) if marks else None for marks in tested),
                in_one_cell(mistakes),
            ]
        )
    return UTF8_MARK + csv_text(rows)


def is_another_table(file: Path) -> bool:
    """An instructor may keep their own totals under this name."""
    return file.is_file() and b"falling_behind" not in file.read_bytes()


def _marks(student: StudentTerm, assignment: AssignmentSummary) -> list[Cell]:
    if not (work := student.work.get(assignment.name)):
        return [None, None, None, assignment.max_score]
    scores = (work.score, None) if work.status == "graded" else (None, work.score)
    return [work.status, *scores, assignment.max_score]
