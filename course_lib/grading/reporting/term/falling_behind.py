"""Who is falling behind, and why. Only the last few assignments count, so a student can recover."""

from collections.abc import Mapping
from statistics import fmean
from typing import NamedTuple

from course_lib.grading.reporting.term.overview import (
    WEAK,
    Objective,
    StudentTerm,
    Term,
    marks_by_objective,
    medians,
)
from course_lib.text.numbers import percent

RECENT = 3
MISSED = 2
# With this many in the whole term, one recent missed assignment is enough.
MISSED_IN_ALL = 3
LOW = 0.5
FALL = 0.25


class Concern(NamedTuple):
    reasons: list[str]
    recent: list[str]
    # Of the weak objectives in those assignments, the one that cost the most marks.
    start_with: Objective | None
    # The mean of the recent assignments, with nothing for a missed one. It only orders the list.
    rank: float


def falling_behind(term: Term) -> dict[str, Concern]:
    """By student, the furthest behind first."""
    typical = medians(term.students)
    concerns = {student.id: _concern(student, typical) for student in term.students}
    found = [(student, concern) for student, concern in concerns.items() if concern.reasons]
    return dict(sorted(found, key=lambda pair: pair[1].rank))


def _concern(student: StudentTerm, typical: Mapping[str, float]) -> Concern:
    recent, shares, reasons = list(student.work)[-RECENT:], student.shares, []
    missed = [name for name in student.missing if name in recent]
    now = {name: share for name, share in shares.items() if name in recent}
    before = {name: share for name, share in shares.items() if name not in recent}

    if missed and len(student.missing) == len(student.work):
        reasons.append("has handed in nothing")
    elif len(missed) >= MISSED:
        reasons.append(f"missed {len(missed)} of the last {len(recent)} assignments")
    elif missed and len(student.missing) >= MISSED_IN_ALL:
        in_all = f"{len(student.missing)} of {len(student.work)} assignments"
        reasons.append(f"missed {in_all}, most recently {missed[-1]}")
    if min(len(now), len(before)) >= 2 and _fall(before, now, typical) >= FALL:
        was, is_now = (percent(fmean(part.values())) for part in (before, now))
        reasons.append(f"fell from {was} to {is_now}")
    elif now and round(fmean(now.values()), 2) < LOW:
        reasons.append(f"earned {percent(fmean(now.values()))} in recent work")
    totals = marks_by_objective(student.work[name] for name in recent if reasons)
    lost = {each: m.possible - m.earned for each, m in sorted(totals.items()) if m.share < WEAK}
    start_with = max(lost, key=lost.__getitem__, default=None)
    return Concern(reasons, recent, start_with, sum(now.values()) / (len(now) + len(missed) or 1))


def _fall(
    before: Mapping[str, float], now: Mapping[str, float], typical: Mapping[str, float]
) -> float:
    """Less the class's own fall, so that a hard exam does not put everyone on the list."""
    own = fmean(before.values()) - fmean(now.values())
    of_class = fmean(typical[name] for name in before) - fmean(typical[name] for name in now)
    return round(own - max(of_class, 0), 9)
