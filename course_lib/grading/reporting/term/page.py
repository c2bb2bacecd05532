"""`term.html`. Each section's figures are worked out here, and the style sheet shows one set."""

import shlex
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from markupsafe import Markup, escape

from course_lib.grading.reporting.term import falling_behind, overview
from course_lib.grading.reporting.term.falling_behind import Concern
from course_lib.grading.reporting.term.overview import (
    WEAK,
    CommonMistake,
    Objective,
    ObjectiveTally,
    StudentTerm,
    Term,
)
from course_lib.grading.reporting.term.summary import AssignmentSummary, WorkSummary
from course_lib.grading.reporting.wording import templates

_WORDS = {"needs_manual": "to mark", "stale": "to grade", "graded": "done"}


class Group(NamedTuple):
    """The whole class, or one section."""

    name: str
    students: Sequence[StudentTerm]
    behind: list[StudentTerm]
    objectives: dict[Objective, ObjectiveTally]
    mistakes: list[CommonMistake]
    medians: dict[str, float]
    handed_in: Counter[str]

    @property
    def weak(self) -> list[tuple[Objective, ObjectiveTally]]:
        return [pair for pair in self.objectives.items() if round(pair[1].share, 2) < WEAK]

    @property
    def to_mark(self) -> int:
        return sum(work.waits for one in self.students for work in one.work.values())


def term_page(
    term: Term, behind: Mapping[str, Concern], faults: Mapping[str, str], title: str, today: date
) -> str:
    ranks = {student: rank for rank, student in enumerate(behind)}
    groups = [_group(name, members, ranks) for name, members in _choices(term)]
    classes: dict[str, list[str]] = {student.id: [] for student in term.students}
    for number, group in enumerate(groups):
        for student in group.students:
            classes[student.id].append(f"g{number}")
    names, objectives = [each.name for each in term.assignments], term.objectives
    page = templates().get_template("term.html")
    return page.render(
        term=term,
        title=title,
        today=today,
        groups=groups,
        classes={student: " ".join(own) for student, own in classes.items()},
        behind=behind,
        faults=faults,
        objectives=objectives,
        to_grade={
            each.name: f"course grade {shlex.quote(each.name)}"
            for each in term.assignments
            if _needs_grading(each) and each.name not in faults
        },
        rule=falling_behind,
        WEAK=WEAK,
        lesson_of=term.lessons_of_mistakes,
        linked=_linked,
        work_cell=_work_cell,
        average_cell=lambda student: _mean_cell(student.average, student.work.values()),
        median_cell=lambda group, name: _mean_cell(
            group.medians.get(name), (student.work.get(name) for student in group.students)
        ),
        # A row at a time, since the template takes far longer over each cell.
        work_cells=lambda student: _row(_work_cell(student.work.get(name)) for name in names),
        objective_cells=lambda totals: _row(
            _share_cell(totals[each].share if each in totals else None) for each in objectives
        ),
    )


def _choices(term: Term) -> list[tuple[str, list[StudentTerm]]]:
    everyone = term.students
    sections = [pair for pair in term.sections.items() if len(pair[1]) < len(everyone)]
    if sections and (others := [student for student in everyone if not student.sections]):
        sections.append(("No section", others))
    return [("Whole class", everyone), *sections]


def _group(name: str, students: Sequence[StudentTerm], ranks: Mapping[str, int]) -> Group:
    return Group(
        name,
        students,
        sorted((one for one in students if one.id in ranks), key=lambda one: ranks[one.id]),
        overview.by_objective(students),
        overview.common_mistakes(students),
        overview.medians(students),
        Counter(n for one in students for n, work in one.work.items() if work.status != "missing"),
    )


def _needs_grading(assignment: AssignmentSummary) -> bool:
    return any(work.status == "stale" for work in assignment.work.values())


def _linked(text: str, link: str) -> Markup:
    """JupyterLab's viewer needs another address than a browser does."""
    text, link = str(escape(text)), str(escape(link))
    if not link:
        return Markup(text)
    return Markup(
        f'<a class="not-in-lab" href="../{link}">{text}</a>'
        f'<a class="in-lab" href="../../view/{link}">{text}</a>'
    )


def _row(cells: Iterable[Markup]) -> Markup:
    return Markup("".join(cells))


def _mean_cell(share: float | None, works: Iterable[WorkSummary | None]) -> Markup:
    """For an average or a median, which is only as final as the works under it."""
    if share is None:
        return _share_cell(None)
    look, text = _figure(share)
    return Markup(f'<td class="{look}">{text}{_signs(list(filter(None, works)))}</td>')


def _signs(works: Sequence[WorkSummary]) -> str:
    counted = [work for work in works if work.share is not None]
    is_partial, is_stale = any(w.waits for w in counted), any(w.status == "stale" for w in counted)
    return "*" * is_partial + "†" * is_stale


def _work_cell(work: WorkSummary | None) -> Markup:
    if work is None:
        return _share_cell(None)
    if work.share is None:
        look, text = "words", _WORDS.get(work.status, work.status)
        look += " missed" * (work.status == "missing")
    else:
        look, text = _figure(work.share - work.penalty)
        text += _signs([work])
    late = "<small>late</small>" * work.late
    return Markup(f'<td class="{look}">{_linked(text, work.link)}{late}</td>')


@lru_cache(maxsize=1024)
def _share_cell(share: float | None) -> Markup:
    if share is None:
        return Markup('<td class="words">–</td>')
    return Markup('<td class="{}">{}</td>').format(*_figure(share))


def _figure(share: float) -> tuple[str, str]:
    """A class in the style sheet, and the whole percentage. Only full marks are shown as 100."""
    whole = min(int(100 * share + 0.5 + 1e-9), 99 if share < 1 else 10**6)
    look = "low" if whole < 100 * falling_behind.LOW else "weak" if whole < 100 * WEAK else "fine"
    return look, str(whole)
