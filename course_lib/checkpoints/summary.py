"""The words of a checkpoint's last cell."""

from collections.abc import Sequence
from typing import NamedTuple

from course_lib.checking.verdict import Outcome, Verdict
from course_lib.questions.question import Question
from course_lib.syllabus import LESSONS
from course_lib.text.lists import listed
from course_lib.text.markup import paragraphs


class Standing(NamedTuple):
    question: Question
    # As the student may see it.
    verdict: Verdict
    number: int | None = None


def marks_by_lesson(standings: Sequence[Standing]) -> str:
    """Markdown: the marks in all, the questions that are left, and what to read again."""
    if not standings:
        return "No answer has been checked yet. Choose *Run → Run All Cells*."
    rows = ["| Lesson | Marks | Next |", "|:--|--:|:--|"]
    for lesson in sorted({each.question.lesson for each in standings}):
        own = [each for each in standings if each.question.lesson == lesson]
        earned, possible = _marks(own)
        if earned >= 0.8 * possible:
            advice = "✓ Strong"
        elif any(each.verdict.judged and not each.verdict.correct for each in own):
            advice = "Read it again"
        else:
            advice = "Answer the rest" if earned else "Not answered"
        rows.append(f"| {lesson:02} {LESSONS[lesson].title} | {earned} of {possible} | {advice} |")
    parts = [
        "**{} of {}** automatic marks.".format(*_marks(standings)),
        _named("Not right yet", standings, Outcome.WRONG, Outcome.NEARLY),
        *_missing(standings),
        "\n".join(rows),
    ]
    return paragraphs(*parts)


def answers_in(standings: Sequence[Standing]) -> str:
    """Markdown, for an exam: how many answers are recorded, and which are not."""
    count = sum(each.verdict.outcome is Outcome.RECORDED for each in standings)
    parts = [f"**{count} of {len(standings)}** answers are in.", *_missing(standings)]
    return paragraphs(*parts)


def _marks(standings: Sequence[Standing]) -> tuple[int, int]:
    earned = sum(each.question.points for each in standings if each.verdict.correct)
    return earned, sum(each.question.points for each in standings)


def _missing(standings: Sequence[Standing]) -> list[str]:
    return [
        _named("Not answered, or not run", standings, Outcome.NOT_ATTEMPTED, Outcome.OUT_OF_DATE),
        _named("Could not be checked", standings, Outcome.CRASHED),
    ]


def _named(label: str, standings: Sequence[Standing], *outcomes: Outcome) -> str:
    names = [
        each.number or f"`{each.question.id}`"
        for each in standings
        if each.verdict.outcome in outcomes
    ]
    noun = "question" if len(names) == 1 else "questions"
    return f"{label}: {noun} {listed(names, len(names))}." if names else ""
