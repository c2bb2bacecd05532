"""A typed id that is a classmate's, that is nobody's, or that two students share."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from course_lib.grading.copying.hand_in import Flag, HandIn, authors
from course_lib.grading.copying.identity import Identities, Likeness, Spelling
from course_lib.text.lists import listed

# No name is so common that more students than this type it by chance.
_MOST_NAMESAKES = 50
_FEWEST_ANSWERS = 5
# What two students must share, beyond their differences, when the id is each one's own.
_WRONG_ANSWERS = 2


def typed_id_flags(works: Sequence[HandIn], identities: Identities) -> Iterator[Flag]:
    spellings = {work: Spelling(work.typed_id) for work in works if work.variant}
    likeness = {
        work: identities.likeness(work.students, typed) for work, typed in spellings.items()
    }
    # The class may use a kind of id that the roster lacks, such as the number on a student card.
    votes: Counter[str] = Counter()
    for work, typed in spellings.items():
        votes[typed.shape] += 1 if likeness[work] >= Likeness.NEARLY else -1

    foreign, sharing = {}, defaultdict(list)
    for work, typed in spellings.items():
        sharing[work.variant].append(work)
        if likeness[work] >= Likeness.NEARLY or not identities.enrolled.issuperset(work.students):
            continue
        if owners := identities.owners(typed):
            foreign[work] = f"which belongs to {listed(sorted(owners), 5)}"
        elif likeness[work] is Likeness.NONE and (
            votes[typed.shape] > 0
            if typed.shape
            else identities.is_another_name(work.students, typed)
        ):
            foreign[work] = "which is not their id or name on the roster"

    for group in sharing.values():
        if len(group) > 1:
            # No nickname or namesake explains why these typed it.
            plain = {
                work
                for work in group
                if work in foreign
                or len(group) > _MOST_NAMESAKES
                or (likeness[work] is Likeness.NONE and not spellings[work].may_be_anyones)
            }
            own = {work for work in group if identities.is_own(work.students, spellings[work])}
            yield from _shared_id_flags(group, plain, own)
    for work, fact in foreign.items():
        yield work, f"typed the id “{work.typed_id.strip()[:60]}”, {fact}"


def _shared_id_flags(group: list[HandIn], plain: set[HandIn], own: set[HandIn]) -> Iterator[Flag]:
    """Two students may both be "Maria", or "Bob". Then only their answers can tell."""
    for work in group:
        others = [
            other
            for other in group
            if other is not work
            if work in plain
            or other in plain
            or agree(work, other, _WRONG_ANSWERS * (work in own and other in own))
        ]
        if others:
            yield work, f"typed the same id, so had the same numbers, as {authors(others)}"


def agree(one: HandIn, other: HandIn, margin: int = 0) -> bool:
    """Whether their identical wrong answers outnumber their differences by `margin`."""
    both = one.answers.keys() & other.answers.keys()
    same = [cell for cell in both if one.answers[cell] == other.answers[cell]]
    differences = len(both) - len(same)
    # Two students who guess "b" throughout share many wrong answers, and only one habit.
    repeats = Counter(repr(one.answers[cell]) for cell in same if not one.is_right(cell))
    wrong = sum(min(times, _WRONG_ANSWERS) for times in repeats.values())
    return len(both) >= _FEWEST_ANSWERS and wrong - differences >= margin
