"""Answers that are wrong for a student's own numbers, and right for one classmate's.

A classmate's numbers are a random draw that an honest student never sees. So whatever that student
answers, the chance that it fits one given classmate is the share of all ids that it fits. This is
a permutation test, which needs no model of how students guess or slip.
"""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from course_lib.grading.copying.answer_index import AnswerIndex
from course_lib.grading.copying.hand_in import Flag, HandIn, authors, cell_name
from course_lib.grading.copying.identity import Identities, Likeness, Spelling
from course_lib.grading.copying.traces import expected_of
from course_lib.grading.copying.typed_ids import agree
from course_lib.questions.question import Question
from course_lib.text.lists import listed

# The chance of any such flag in an honest class, over all its pairs, is at most this.
FALSE_ALARM = 0.01
_FEWEST_ANSWERS = 3
# A smaller class is filled up with other ids, or no answer in it could be rare.
_FEWEST_IDS = 40
# Evidence is counted in whole steps, of which this many make one bit.
_STEPS = 3

# By cell, and then for each id.
_Masks = Mapping[str, NDArray[np.bool_]]


class _FitEvidence:
    """What one student's wrong answers say about each id, and how often chance says as much."""

    def __init__(self, fits: _Masks, asked: Mapping[str, Question], own_place: int) -> None:
        self.fits = fits
        # Questions on the same numbers are not independent, so they are weighed together.
        draws = defaultdict(list)
        for cell in fits:
            draws[asked[cell].draw_key or asked[cell].id].append(cell)
        self._weights: list[tuple[list[str], NDArray[np.int_]]] = []
        chances = np.ones(1)
        for cells in draws.values():
            fitting = _count([fits[cell] for cell in cells])
            ids = np.bincount(fitting)
            ids[fitting[own_place]] -= 1
            shares = ids / ids.sum()
            at_least = np.maximum(_tail(shares), 1 / ids.sum())
            weights = np.rint(-_STEPS * np.log2(at_least)).astype(int)
            self._weights.append((cells, weights))
            chances = np.convolve(chances, np.bincount(weights, shares))
        self._at_least = _tail(np.trim_zeros(chances, "b"))
        self.least_chance = float(self._at_least[-1])

    def chances(self, fits: _Masks) -> NDArray[np.float64]:
        """For each id, the chance of evidence as strong as these of the student's fits."""
        total = sum(weights[_count([fits[c] for c in cells])] for cells, weights in self._weights)
        chances = self._at_least.take(total, mode="clip")
        return np.where(_several(fits), chances, 1.0)


class _Pool:
    """Each typed id once, with those who typed it. Made-up ids follow, up to `fewest`."""

    def __init__(
        self, works: Sequence[HandIn], questions: Mapping[str, Question], fewest: int = 0
    ) -> None:
        by_variant = defaultdict(list)
        for work in works:
            by_variant[work.variant].append(work)
        self.groups = list(by_variant.values())
        self.places = {variant: place for place, variant in enumerate(by_variant)}
        self.asked = {
            cell: questions[work.rulings[cell].question]
            for work in works
            for cell in work.traces["expected"]
        }
        expected = [ChainMap(*(work.traces["expected"] for work in each)) for each in self.groups]
        made_up = [f"#{place}#" for place in range(len(self.groups), fewest)]
        self._indexes, self._was_right = {}, {}
        for cell, question in self.asked.items():
            answers = [each.get(cell) for each in expected]
            answers += [expected_of(question, typed_id) for typed_id in made_up]
            self._indexes[cell] = AnswerIndex(answers, question.unit)
            was_right = [any(work.is_right(cell) for work in group) for group in self.groups]
            self._was_right[cell] = np.array(was_right + [False] * len(made_up))

    def fits(self, works: Iterable[HandIn]) -> dict[HandIn, _Masks]:
        """The ids that each wrong answer would be right for, where there are enough of them."""
        fits: dict[HandIn, _Masks] = {}
        for work in works:
            wrong = [c for c in work.answers if c in self.asked and not work.is_right(c)]
            if len(wrong) >= _FEWEST_ANSWERS:
                fits[work] = {cell: self._indexes[cell].fits(work.answers[cell]) for cell in wrong}
        return fits

    def copiable(self, fits: _Masks) -> _Masks:
        """Only where the classmate had the right answer to give. This can only remove flags."""
        return {cell: mask & self._was_right[cell] for cell, mask in fits.items()}


def classmates_numbers_flags(
    works: Sequence[HandIn], questions: Mapping[str, Question], identities: Identities
) -> Iterator[Flag]:
    works = [work for work in works if work.traces.get("expected")]
    pool = _Pool(works, questions)
    fits = pool.fits(works)
    if len(pool.groups) < 2 or not any(_several(pool.copiable(f)).any() for f in fits.values()):
        return
    if len(pool.groups) < _FEWEST_IDS:
        pool = _Pool(works, questions, _FEWEST_IDS)
        fits = pool.fits(works)
    weighed = {
        w: _FitEvidence(each, pool.asked, pool.places[w.variant]) for w, each in fits.items()
    }
    limit = _limit([each.least_chance for each in weighed.values()], len(pool.groups) - 1)
    for work, evidence in weighed.items():
        for group, cells in _sources(work, evidence, pool, limit):
            if not _may_have_begun_as(work, group, identities):
                fact = (
                    f"{len(cells)} answers are wrong for their own numbers or options, and right "
                    f"for those of {authors(group)}: {listed(list(map(cell_name, cells)), 4)}"
                )
                yield work, fact
                break


def _may_have_begun_as(work: HandIn, group: list[HandIn], identities: Identities) -> bool:
    """Whether they may have worked under that id themselves, and then changed it."""
    typed = Spelling(group[0].typed_id)
    if identities.is_own(work.students, typed):
        return True
    # A nickname or a typing mistake could be theirs, but would not give them the same answers.
    is_open = typed.may_be_anyones or identities.likeness(work.students, typed) is Likeness.NEARLY
    return is_open and not any(agree(source, work) for source in group)


def _sources(
    work: HandIn, evidence: _FitEvidence, pool: _Pool, limit: float
) -> Iterator[tuple[list[HandIn], list[str]]]:
    """Those whom the answers fit too well for chance, the best fit first, with those answers."""
    fits = pool.copiable(evidence.fits)
    chances = evidence.chances(fits)
    for place in sorted(np.flatnonzero(chances <= limit), key=chances.__getitem__):
        group = pool.groups[place]
        cells = [
            cell
            for cell, mask in fits.items()
            if mask[place] and pool.asked[cell].judge(work.answers[cell], group[0].typed_id).correct
        ]
        if evidence.chances({cell: np.array([cell in cells]) for cell in fits})[0] <= limit:
            yield group, cells


def _limit(least_chances: Sequence[float], classmates: int) -> float:
    """Bonferroni's limit for one pair, over only the students who could reach it (Tarone's rule).

    >>> _limit([1e-9, 1e-9, 0.5], 100) == FALSE_ALARM / 200
    True
    """
    ordered, tested = [*sorted(least_chances), 1.0, 1.0], 1
    while ordered[tested] <= FALSE_ALARM / (classmates * tested):
        tested += 1
    return FALSE_ALARM / (classmates * tested)


def _several(fits: _Masks) -> NDArray[np.bool_]:
    return _count(list(fits.values())) >= _FEWEST_ANSWERS


def _count(masks: Sequence[NDArray[np.bool_]]) -> NDArray[np.int16]:
    return np.add.reduce(masks, dtype=np.int16)


def _tail(chances: NDArray[np.floating[Any]]) -> NDArray[np.float64]:
    """The chance of each value or a larger one."""
    return np.cumsum(chances[::-1], dtype=float)[::-1]
