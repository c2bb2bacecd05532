"""What `course assign` tells the instructor about the questions."""

from collections.abc import Iterator
from itertools import pairwise
from statistics import mean

from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.assigning.listing import facts
from course_lib.grading.keys.key import Key
from course_lib.questions.kinds import Written
from course_lib.questions.question import Question
from course_lib.text.lists import listed


def numbered(key: Key, catalogue: Catalogue) -> Iterator[str]:
    for question in key.questions.values():
        offer = catalogue.offers.get(question.source)
        about = f"  ({', '.join(facts(offer))})" if offer else ""
        yield f"{question.number:>3}. {question.source}{about}"


def weak_points(key: Key) -> Iterator[str]:
    """Of a sealed exam."""
    questions = key.questions.values()
    if open_ones := [str(each.number) for each in questions if not key.entries[each.id].file]:
        yield (
            "From the course, so a student could look them up by their words: "
            f"{listed(open_ones, len(questions))}. Your own questions cannot be looked up."
        )
    if alike := [str(each.number) for each in questions if _is_easy_to_copy(each)]:
        yield f"A neighbour's answer is usually right: {listed(alike, len(questions))}."


def _is_easy_to_copy(question: Question) -> bool:
    if isinstance(question.answer, Written):
        return False
    pairs = list(pairwise(map(str, range(41)))) if question.personal else [("", "")]
    return mean(question.judge(question.model_answer(a), b).correct for a, b in pairs) > 0.65
