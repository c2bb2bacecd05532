"""Draw questions from lessons: every objective in turn, and the best that is left for each."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath

from course_lib.grading.keys.offers import Offer
from course_lib.questions.kinds import Function, Work
from course_lib.questions.seeded import Draw

_NAMED_AS_EXAM = re.compile(r"(?<![a-z])(exams?|midterms?|finals?)(?![a-z])")


def may_be_drawn(offer: Offer, name: str, *, exam: bool) -> bool:
    """An exam's file is kept for the exam of its name, so that no earlier work gives it away."""
    problem, stem = offer.problem(), PurePath(offer.file).stem.lower()
    if _NAMED_AS_EXAM.search(stem) and not (exam and stem == name.lower()):
        return False
    needs_sealing = offer.file and isinstance(problem.answer, Work)
    return bool(problem.points) and not problem.further and (exam or not needs_sealing)


def function_in(offer: Offer) -> str:
    """The name of the function that it asks for. One notebook can ask for each only once."""
    kind = getattr(offer.item, "answer", None)
    return kind.name if isinstance(kind, Function) else ""


def drawn(
    offers: Iterable[Offer], count: int, draw: Draw, named: Sequence[Offer], used: Collection[str]
) -> list[Offer]:
    """At most `count`, in the order of the course. None of them is among those `named`."""

    def worth(offer: Offer) -> tuple[bool, ...]:
        # A lesson's question has been met there, with its solution.
        is_unseen, is_own = offer.shelf != "lesson", offer.shelf == "own"
        return offer.id not in used, is_own, is_unseen, offer.has_own_numbers

    pool = draw.shuffled(sorted(offers, key=lambda offer: offer.id))
    by_objective: dict[tuple[int, int], list[Offer]] = defaultdict(list)
    for offer in sorted(pool, key=worth, reverse=True):
        by_objective[offer.place].append(offer)

    chosen = list(named)
    while len(chosen) < len(named) + count and any(by_objective.values()):
        places = [each.place for each in chosen]
        lessons = [lesson for lesson, _ in places]
        least_covered = min(
            (place for place, left in by_objective.items() if left),
            key=lambda place: (places.count(place), lessons.count(place[0])),
        )
        offer = by_objective[least_covered].pop(0)
        taken = {each.id for each in chosen} | {function_in(each) for each in chosen} - {""}
        if taken.isdisjoint({offer.id, function_in(offer)}):
            chosen.append(offer)
    return sorted(chosen[len(named) :], key=lambda offer: offer.place)
