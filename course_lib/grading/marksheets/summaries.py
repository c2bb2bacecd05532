"""What `course mark` tells the instructor, and the table of who gave which mark."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from course_lib.grading.classroom.results import ClassResults
from course_lib.grading.marksheets.entering import Intake
from course_lib.grading.marksheets.issuing import Issue
from course_lib.grading.marksheets.reading import Refusal
from course_lib.grading.marksheets.register import Register
from course_lib.text.lists import listed, rows_listed
from course_lib.text.markup import printable
from course_lib.text.numbers import count, marks


@dataclass(frozen=True)
class SheetsWritten:
    issue: Issue
    results: ClassResults
    notes: Sequence[str]

    @property
    def complete(self) -> bool:
        return not _without_result(self.results)

    def __str__(self) -> str:
        issue, name, lines = self.issue, shlex.quote(self.results.assignment), []
        if answers := [answer for book in issue.written for answer in book.answers]:
            students = count(len({s for answer in answers for s in answer.students}), "student")
            lines.append(f"{self.results.assignment}: {count(len(answers), 'answer')} to mark, "
                         f"from {students}.")  # fmt: skip
        for book in issue.written:
            titles = Counter(answer.question.title for answer in book.answers)
            lines.append(f"Wrote {_short(book.path)}")
            lines += [f"  {number:>4} for {title}" for title, number in titles.items()]
            lines += [f"  Send it with the folder {_short(book.pages)}"] if book.pages else []
        lines += [f"Removed {_short(path)}, which was blank." for path in issue.removed]
        if issue.copied:
            lines.append(f"Gave {count(issue.copied, 'answer')} the mark of an identical answer.")
        for path, number in sorted(issue.out.items()):
            lines.append(f"Not read back yet: {_short(path)} ({count(number, 'answer')} to mark).")
        for path, question in issue.outdated:
            lines.append(
                f"Tell the marker of {_short(path)} to skip {question}, which has changed."
            )
        if issue.out:
            lines.append("To give out those answers again, move their workbook out of its folder.")
        lines += self.notes
        if issue.written or issue.out:
            lines += _without_result(self.results)
            lines.append(f"When the workbooks come back, run: course mark {name} FILE...")
        else:
            lines += _next_step(self.results)
        return "\n".join(map(printable, lines))


@dataclass(frozen=True)
class SheetsRead:
    intake: Intake
    results: ClassResults
    # By a question's title and then by marker: the marks that stand.
    given: dict[str, dict[str, list[float]]]
    written: list[Path]

    @property
    def complete(self) -> bool:
        return not self.intake.refusals

    def __str__(self) -> str:
        intake = self.intake
        lines = [
            f"{self.results.assignment}: {count(len(intake.entered), 'row')} entered, "
            f"{intake.unchanged} unchanged, {len({r.place for r in intake.refusals})} refused."
        ]
        for title, by_marker in self.given.items():
            lines += [
                f"  {title}: {marker} marked {count(len(scores), 'student')}, "
                f"mean {marks(fmean(scores))}"
                for marker, scores in sorted(by_marker.items())
            ]
        for place, old, new in intake.replaced:
            lines.append(f"Changed from {marks(old)} to {marks(new)}: {place}")
        lines += [*_refusals(intake.refusals), *intake.notes]
        lines += [f"Wrote {_short(path)}" for path in self.written]
        return "\n".join(map(printable, [*lines, *_next_step(self.results)]))


def _refusals(refusals: Sequence[Refusal]) -> Iterator[str]:
    """The rows of one sheet that have the same cause share a line."""
    rows = defaultdict(list)
    for place, cause in sorted(refusals):
        rows[place._replace(row=0), cause].append(place.row)
    for (place, cause), numbers in rows.items():
        where = f", {rows_listed(numbers, 40)}" if place.sheet and numbers[0] else ""
        yield f"Refused {place}{where}: {cause.removesuffix('.')}"


def _without_result(results: ClassResults) -> list[str]:
    students = [each.student_id for each in results.students if each.status in ("stale", "held")]
    line = (
        f"The work of {listed(students)} is not graded, and so is on no sheet. "
        f"Run: course grade {shlex.quote(results.assignment)}"
    )
    return [line] if students else []


def _next_step(results: ClassResults) -> list[str]:
    name = shlex.quote(results.assignment)
    lines = _without_result(results)
    if waiting := sum(student.status == "needs_manual" for student in results.students):
        lines.append(
            f"Still waiting for a mark: {count(waiting, 'student')}. "
            f"For sheets with what is left, run: course mark {name}"
        )
    return lines or [f"No answer waits for a mark. Next, run: course export {name} LMS.csv"]


def _short(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def markers_table(register: Register) -> list[list[str | float]]:
    """Every mark that was taken from a sheet, by student. A later one follows an earlier one."""
    table: list[list[str | float]] = [
        ["student_id", "question", "marker", "score", "max_score", "rubric", "comment", "code"]
    ]
    for _, given in sorted(register.marks.items()):
        for mark in given:
            columns = register.columns_of(mark.code)
            lines = zip(columns.rubric, mark.parts, strict=False)
            rubric = "; ".join(f"{line.text}: {marks(part)}" for line, part in lines)
            about = [mark.student, mark.cell.partition("/")[2], mark.marker]
            table.append([*about, mark.score, columns.points, rubric, mark.comment, mark.code])
    return table
