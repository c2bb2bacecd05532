"""`course questions`: what can be assigned."""

import re
import shutil
import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import get_args

from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.keys.freezing import try_out
from course_lib.grading.keys.offers import Offer, Shelf
from course_lib.grading.keys.vetting import with_plain_numbers
from course_lib.questions import kinds
from course_lib.syllabus import LESSONS
from course_lib.text.markup import paragraphs, printable, to_text
from course_lib.text.numbers import count

# The more particular first.
_ASKS = {
    kinds.MultipleChoice: "all that apply",
    kinds.Choice: "one option",
    kinds.Gap: "one word",
    kinds.Matching: "matching",
    kinds.TrueFalse: "true or false",
    kinds.Parts: "several parts",
    kinds.Function: "a function",
    kinds.Work: "open work",
    kinds.Written: "written",
}
_SHELVES = get_args(Shelf)


def listing(catalogue: Catalogue, offers: Sequence[Offer]) -> str:
    lines = []
    ordered = sorted(offers, key=lambda offer: (offer.place, _SHELVES.index(offer.shelf)))
    for (lesson, objective), group in groupby(ordered, lambda offer: offer.place):
        aim = LESSONS[lesson].objectives[objective - 1]
        lines += ["", f"Lesson {lesson:02}, objective {objective}: {aim}"]
        for offer in group:
            used = [f"in {key.name}" for key in catalogue.uses.get(offer.id, ())]
            lines += [f"  {offer.id}  ({', '.join([*facts(offer), *used])})"]
            lines += [f"      {_first_words(offer.problem().prompt)}"]
    advice = "To read one with its answer, run: course questions ID"
    return "\n".join(
        [*map(printable, lines[1:]), "", f"{count(len(offers), 'question')}. {advice}"]
    )


def facts(offer: Offer) -> Iterator[str]:
    problem = offer.problem()
    yield offer.file or offer.shelf
    yield next(
        (word for kind, word in _ASKS.items() if isinstance(problem.answer, kind)), "a number"
    )
    if offer.has_own_numbers:
        yield "own numbers"
    if problem.picture:
        yield "picture"
    if problem.further:
        yield "going further"
    if problem.points != 1:
        yield f"{problem.points:g} marks"


def in_full(catalogue: Catalogue, question_id: str) -> str:
    offer = catalogue.find(question_id)
    if offer.file:
        try_out(offer, catalogue.root, was_assigned=offer.id in catalogue.uses)
    problem = with_plain_numbers(offer.problem())
    text = paragraphs(
        f"{offer.id}  (lesson {problem.lesson:02}, {', '.join(facts(offer))})",
        problem.statement(),
        f"Picture: {problem.picture.alt}" if problem.picture else "",
        problem.shared_options(),
        *(f"Hint {place}: {hint}" for place, hint in enumerate(problem.hints, 1)),
        "Answer:",
        problem.worked_solution(),
    )
    return to_text(text)


def _first_words(prompt: str) -> str:
    width = max(shutil.get_terminal_size().columns, 60) - 8
    return textwrap.shorten(re.sub("[`>]", "", to_text(prompt)), min(width, 160), placeholder=" …")
