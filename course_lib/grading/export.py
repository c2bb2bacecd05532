"""Fill a class's scores into a copy of the gradebook file that the LMS exported."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.drafts import replacing
from course_lib.errors import InputError
from course_lib.grading.classroom.folder import open_course, open_gradebook
from course_lib.grading.classroom.results import ClassResults, StudentResult, load_results
from course_lib.grading.classroom.roster import Roster, keep_list, load_roster
from course_lib.grading.lms import grade_column
from course_lib.grading.lms.class_list import ClassList
from course_lib.grading.lms.directory import Directory
from course_lib.grading.lms.entries import Sender
from course_lib.grading.lms.sheet import Column
from course_lib.grading.lms.systems import system_of
from course_lib.grading.reporting.origins import own_origins
from course_lib.grading.reporting.reports import write_reports
from course_lib.grading.reporting.wording import anonymous_work, why_no_score, with_id
from course_lib.text.lists import rows_listed
from course_lib.text.markup import printable
from course_lib.text.numbers import count, marks


class Omission(NamedTuple):
    who: str
    # The student's status, or else "unmatched", "excused" or "locked".
    kind: str
    reason: str


@dataclass
class Export:
    path: Path
    column: str
    max_score: float
    out_of: float
    # Whether `out_of` is the file's own figure.
    stated: bool
    how_to_upload: str
    filled: int = 0
    # Each is a student and what there is to say.
    changed: list[tuple[str, str]] = field(default_factory=list)
    lowered: list[tuple[str, str]] = field(default_factory=list)
    left: list[Omission] = field(default_factory=list)

    def __str__(self) -> str:
        source = "the file's maximum" if self.stated else "--out-of"
        lines = [
            f"Filled in {count(self.filled, 'score')} under “{self.column}”, scaled from "
            f"{marks(self.max_score)} marks to {marks(self.out_of)} ({source})."
        ]
        remarks = {
            "Changed": self.changed,
            "Lowered to the maximum, because the LMS skips a higher score": self.lowered,
            "Left alone": [(who, f"{kind}: {reason}") for who, kind, reason in self.left],
        }
        for title, students in remarks.items():
            lines += [f"{title}:"] * bool(students)
            lines += [f"  {student}: {remark}" for student, remark in students]
        ending = [self.how_to_upload, f"The file to upload is {self.path}"]
        return "\n".join([*map(printable, lines), *filter(None, ending)])


class _Claim(NamedTuple):
    """The rows that fit a student."""

    rows: list[int]
    # Whether they are all meant, as a team's are.
    is_team: bool = False


def export(
    folder: Path,
    assignment: str,
    file: Path,
    *,
    column: str = "",
    id_column: str = "",
    out_of: float | None = None,
    points: bool = False,
    output: Path | None = None,
) -> Export:
    """Also brings the feedback up to date, so that a page and its uploaded score agree."""
    course, listing = open_course(folder), ClassList(file, id_column)
    output = output or Path(course.root, "grades", f"{assignment}_upload{file.suffix}")
    if output.resolve() == file.resolve():
        raise InputError(f"The copy would replace {file}. Name another file with --output.")
    with open_gradebook(course) as gradebook:
        results = load_results(course, gradebook, assignment)
        if not results.held and all(student.status == "missing" for student in results.students):
            raise InputError(f"Nobody has been graded yet. Run `course grade {assignment}` first.")
        if not results.max_score:
            raise InputError(f"{assignment} carries no marks, so there is nothing to scale.")
        others = {other.name for other in gradebook.assignments} - {assignment}
        target = grade_column.choose(listing, assignment, others, column)
        if target.obstacle and not (target.is_in_doubt and points):
            way_out = " If that word does mean points, add --points." * target.is_in_doubt
            raise InputError(target.obstacle + way_out)
        stated = grade_column.maximum(listing, target)
        if not (scale := stated or out_of) or not 0 < scale < math.inf:
            raise InputError(
                f"{file} does not say clearly what “{target.title}” is out of. Give a positive "
                f"number with --out-of: --out-of {marks(results.max_score)} leaves the scores "
                "unscaled."
            )
        done = Export(
            output,
            target.header,
            results.max_score,
            scale,
            bool(stated),
            listing.system.how_to_upload,
        )
        rows = Directory(listing.students)
        results, roster = _with_the_files_teams(course, gradebook, results, rows)
        _Filling(done, listing, target, results).fill(_claims(results, roster, rows))
        write_reports(course, gradebook, assignment, results=results)
    with replacing(output) as draft:
        draft.write_bytes(listing.sheet.file.to_bytes())
    return done


def _with_the_files_teams(
    course: CourseDirectory, gradebook: Gradebook, results: ClassResults, rows: Directory[int]
) -> tuple[ClassResults, Roster]:
    """A file about this very assignment knows its teams and numbers better than the roster does."""
    assignment = results.assignment
    roster = load_roster(course, gradebook, assignment)
    senders = [sender for student in results.students for sender, _ in student.origins]
    senders += [work.sender for work in results.held]
    clues = (system_of(sender).clues(sender) for sender in senders)
    knows_better = any(rows.team(who) or rows.by_number(who) for who in clues)
    kept = list(rows.people.values()) if knows_better else list(roster.rows)
    keep_list(course, assignment, kept)
    if kept == roster.rows:
        return results, roster
    return load_results(course, gradebook, assignment), replace(roster, rows=kept)


def _claims(results: ClassResults, roster: Roster, rows: Directory[int]) -> dict[str, _Claim]:
    return {
        student: _claim(student, [origin.sender for origin in origins], roster, rows)
        for student, origins in own_origins(results, roster).items()
    }


def _claim(student: str, senders: Sequence[Sender], roster: Roster, rows: Directory[int]) -> _Claim:
    who = roster.person(student)
    for sender in senders:
        clues = system_of(sender).clues(sender)
        if not (team := rows.team(clues)) and not roster.team_of(sender):
            who = who.with_clues(clues)
        elif team and student not in roster.enrolled:
            # With no roster, the team was graded as one student.
            outsiders = set(rows.find(clues).labels) - set(team)
            return _Claim(sorted({*team, *outsiders}), is_team=not outsiders)
    return _Claim(rows.find(who).labels)


class _Filling:
    """Only a current, finished score, whose row is beyond doubt, is filled in."""

    def __init__(
        self, done: Export, listing: ClassList, target: Column, results: ClassResults
    ) -> None:
        self.done, self.listing, self.target, self.results = done, listing, target, results
        self.anonymous = anonymous_work(results)
        self.decimal_mark = _decimal_mark(listing)
        self.claimants: dict[int, list[StudentResult]] = defaultdict(list)

    def fill(self, claims: dict[str, _Claim]) -> None:
        for student in self.results.students:
            for row in claims[student.student_id].rows:
                self.claimants[row].append(student)
        for student in self.results.students:
            self._student(student, claims[student.student_id])
        for work in self.results.held:
            self._leave(work.file, "unmatched", f"{work.reason}. To settle it: {work.command}")
        for row, person in self.listing.students.items():
            if row not in self.claimants:
                self._leave(person.name or person.id, "missing", "no work matches this row")

    def _student(self, student: StudentResult, claim: _Claim) -> None:
        label = with_id(student)
        if student.status != "graded":
            before = self._cell(claim.rows[0]) if len(claim.rows) == 1 else ""
            still = f" (the file still has {before})" if _number_in(before) else ""
            self._leave(label, student.status, why_no_score(student, self.anonymous) + still)
        elif claim.is_team:
            for row in claim.rows:
                member = self.listing.students[row]
                self._row(row, student, f"{member.name or member.id}, of {label}")
        elif len(claim.rows) == 1:
            self._row(claim.rows[0], student, label)
        else:
            numbers = rows_listed([row + 1 for row in claim.rows])
            doubt = f"{numbers} could each be theirs" if claim.rows else "no row is theirs"
            self._leave(label, "unmatched", f"{doubt} ({_earned(student)})")

    def _row(self, row: int, student: StudentResult, who: str) -> None:
        system, before = self.listing.system, self._cell(row)
        rivals = [s for s in self.claimants[row] if s is not student and s.status != "missing"]
        if rivals:
            doubt = f"row {row + 1} also fits {with_id(rivals[0])}"
            self._leave(who, "unmatched", f"{doubt} ({_earned(student)})")
        elif before.casefold() in system.excused:
            self._leave(who, "excused", f"the file says {before}")
        elif refusal := system.refusal(self.listing.sheet, row, self.target):
            self._leave(who, "locked", f"{refusal} ({_earned(student)})")
        else:
            self._put(row, who, (student.score or 0) / self.done.max_score * self.done.out_of)

    def _put(self, row: int, who: str, score: float) -> None:
        done, before = self.done, self._cell(row)
        now = marks(score if self.target.takes_extra_credit else min(score, done.out_of))
        if now != marks(score):
            done.lowered.append((who, f"earned {marks(score)}, filled in as {now}"))
        if _number_in(before) not in ("", now):
            done.changed.append((who, f"was {before}, now {now}"))
        self.listing.sheet.file.put(row, self.target.place, now.replace(".", self.decimal_mark))
        done.filled += 1

    def _cell(self, row: int) -> str:
        return self.listing.sheet.file.cell(row, self.target.place)

    def _leave(self, who: str, kind: str, reason: str) -> None:
        self.done.left.append(Omission(who, kind, reason))


def _earned(student: StudentResult) -> str:
    return f"earned {marks(student.score or 0)} of {marks(student.max_score)}"


def _number_in(cell: str) -> str:
    """The score in a cell as it would be filled in, or nothing."""
    return marks(float(cell.replace(",", "."))) if re.fullmatch(r"\d+([.,]\d+)?", cell) else ""


def _decimal_mark(listing: ClassList) -> str:
    """An LMS reads numbers the way it writes them."""
    sheet, of_students = listing.sheet, listing.system.student_headers
    places = [place for place, key in enumerate(sheet.keys) if key not in of_students]
    cells = (sheet.file.cell(row, place) for row in sheet.body for place in places)
    found = (match for cell in cells if (match := re.fullmatch(r"\d+([.,])(\d\d?|\d{4,})", cell)))
    return next((match[1] for match in found), ".")
