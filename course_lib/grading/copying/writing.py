"""Long written answers that are the same, once the course's own words are taken out."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import compress

from course_lib.content import bank
from course_lib.grading.copying.hand_in import Flag, HandIn, authors, cell_name
from course_lib.grading.rebuilding.assignment import Assignment
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.materials import lesson_prose
from course_lib.questions.kinds import Choice

# In letters. English has about 4.5 to a word.
LONG = 80
_QUOTATION = 24
# More works than this with one answer suggest a source that the whole class has, such as a slide.
_MOST_SHARING = 5

_Groups = dict[tuple[str, str], list[HandIn]]


def letters_of(markdown: str) -> str:
    r"""Without case, accents, spacing, punctuation, LaTeX's commands or the targets of links.

    >>> letters_of(r"It's  *NOT* $\frac{1}{n}$: see [the café](https://example.org/menu).")
    'itsnot1nseethecafe'
    """
    words = re.sub(r"\\[a-zA-Z]+|\b(?:https?|attachment|data):\S+", "", markdown)
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", words).casefold())


def same_writing(works: Sequence[HandIn], assignment: Assignment) -> tuple[list[Flag], list[str]]:
    """The flags, and a note for the class on each answer that too many share to be flagged."""
    released = {
        f"{template.name}/{grade_id(cell) or place}": letters_of(cell.source)
        for template in assignment.templates
        for place, cell in enumerate(template.released.cells)
    }
    groups: _Groups = defaultdict(list)
    for work in works:
        for cell, letters in work.traces.get("writing", {}).items():
            # The blank's own text may be too short to be found as a quotation.
            groups[cell, letters.replace(released.get(cell, ""), "")].append(work)
    groups = _without(groups, _runs(released.values()))
    if any(len(group) > 1 for group in groups.values()):
        feedback = {ruling.message for work in works for ruling in work.rulings.values()}
        asked = {ruling.question for work in works for ruling in work.rulings.values()}
        questions = [assignment.questions[name] for name in asked & assignment.questions.keys()]
        shown = [*feedback, *(text for q in questions for text in (*q.hints, q.solution))]
        groups = _without(_without(groups, _course_runs()), _runs(map(letters_of, shown)))
    common = {key: group for key, group in groups.items() if len(group) > _MOST_SHARING}
    notes = [
        f"{len(group)} notebooks have the same long answer to {cell_name(cell)}: {authors(group)}. "
        "They are not flagged, because so many may have taken it from your own material."
        for (cell, _), group in common.items()
    ]
    groups = _without(groups, _runs(letters for _, letters in common))
    return list(_flags(groups)), sorted(notes)


def _flags(groups: _Groups) -> Iterator[Flag]:
    for (cell, _), group in groups.items():
        for work in group if len(group) > 1 else ():
            others = authors(other for other in group if other is not work)
            yield work, f"gave the same long written answer to {cell_name(cell)} as {others}"


def _without(groups: Mapping[tuple[str, str], list[HandIn]], given: frozenset[str]) -> _Groups:
    """Grouped again by what is left of each answer, if that is still long."""
    regrouped: _Groups = defaultdict(list)
    for (cell, letters), group in groups.items():
        is_own = bytearray([True]) * len(letters)
        for start in range(len(letters) - _QUOTATION + 1):
            if letters[start : start + _QUOTATION] in given:
                is_own[start : start + _QUOTATION] = bytes(_QUOTATION)
        own = "".join(compress(letters, is_own))
        if sum(map(str.isalpha, own)) >= LONG:
            regrouped[cell, own] += group
    return regrouped


def _runs(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(
        text[start : start + _QUOTATION]
        for text in texts
        for start in range(len(text) - _QUOTATION + 1)
    )


@cache
def _course_runs() -> frozenset[str]:
    """Of the lessons, the glossary and the cheat sheet, and of the questions that lessons ask."""
    texts = lesson_prose()
    for question in bank.all_questions().values():
        options = question.answer.options if isinstance(question.answer, Choice) else ()
        texts += [question.prompt, question.solution, *question.hints]
        texts += [text for option in options for text in (option.text, option.why)]
    return _runs(map(letters_of, texts))
