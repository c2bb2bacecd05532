"""The instructor's view of a graded class, for one assignment."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from course_lib.grading.classroom.results import ClassResults, StudentResult
from course_lib.grading.reporting import tally
from course_lib.grading.reporting.transcript import Released
from course_lib.grading.reporting.wording import anonymous_work, lateness, templates, why_no_score
from course_lib.text.numbers import marks


class Band(NamedTuple):
    low: int
    high: int
    students: int


@dataclass
class QuestionTally:
    title: str = ""
    # The question's own id, or else nbgrader's, where it adds to the title.
    name: str = ""
    lesson: int | None = None
    marks: tally.Marks = field(default_factory=tally.Marks)
    not_attempted: int = 0


def class_page(
    results: ClassResults,
    released: Mapping[str, Released],
    links: Mapping[str, str],
    notes: Sequence[str],
) -> str:
    """`links` leads from a student's id to their page, as a URL from the class folder."""
    scored = [student for student in results.students if student.score is not None]
    scores = [student.score or 0.0 for student in scored]
    names = Counter(student.name for student in results.students)
    anonymous = anonymous_work(results)
    page = templates().get_template("class.html")
    return page.render(
        results=results,
        links=links,
        notes=notes,
        statuses=Counter(student.status for student in results.students),
        anonymous=anonymous if any(s.status == "missing" for s in results.students) else 0,
        namesakes={name for name, times in names.items() if times > 1},
        scores=scores,
        median=statistics.median(scores) if scores else None,
        bands=_bands(scores, results.max_score),
        hardest=_hardest(scored, released),
        slips=tally.by_mistake(scored),
        lessons=tally.by_lesson(scored),
        waiting=Counter(c.name for student in scored for c in student.cells if c.score is None),
        concerns=[(s, reasons) for s in results.students if (reasons := _concerns(s, anonymous))],
    )


def _bands(scores: list[float], max_score: float) -> list[Band]:
    """At most a dozen equal bands of whole marks, so that none holds more possible scores."""
    top = math.floor(max([max_score, *scores]))
    width = math.ceil((top + 1) / 12)
    counts = Counter((top - math.floor(score)) // width for score in scores)
    highs = enumerate(range(top, -1, -width))
    return [Band(max(high - width + 1, 0), high, counts[band]) for band, high in highs][::-1]


def _hardest(
    students: list[StudentResult], released: Mapping[str, Released]
) -> list[QuestionTally]:
    questions: dict[tuple[str, str], QuestionTally] = defaultdict(QuestionTally)
    for student in students:
        for cell in student.cells:
            question = questions[cell.notebook, cell.name]
            question.marks.add(cell)
            if cell.ruling or cell.topic:
                question.name, question.lesson = tally.source_of(cell), tally.lesson_of(cell)
            if cell.ruling:
                question.not_attempted += cell.ruling.outcome == "not attempted"
    for (notebook, name), question in questions.items():
        title = released[notebook].titles.get(name, name)
        question.name = question.name or ("" if name == title else name)
        question.title = f"{notebook}: {title}" if len(released) > 1 else title
    # While marks are awaited, the only ones in are the zeros of those who wrote nothing.
    waiting = tally.awaited(students)
    marked = [q for key, q in questions.items() if q.marks.possible and key not in waiting]
    return sorted(marked, key=lambda question: question.marks.share)


def _concerns(student: StudentResult, anonymous: int) -> list[str]:
    if student.status == "missing":
        return [why_no_score(student, anonymous)]
    reasons = list(dict.fromkeys([*student.flags, *student.refused]))
    if student.status == "unreadable":
        return list(dict.fromkeys(["unreadable, so there is no score", *student.notes, *reasons]))
    if student.score is None:
        return [student.question or student.reason, *reasons]
    marked = tally.Marks()
    for cell in student.cells:
        marked.add(cell)
    if marked.possible and marked.share < 0.5:
        reasons.append(f"earned under half: {marks(marked.earned)} of {marks(marked.possible)}")
    return [*reasons, lateness(student)] if student.late else reasons
