"""From what the instructor asked for to the questions, without giving an exam away."""

from collections import Counter
from typing import NamedTuple

from course_lib.errors import InputError
from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.assigning.drawing import drawn, function_in, may_be_drawn
from course_lib.grading.keys.key import Key, class_secret
from course_lib.grading.keys.offers import Offer
from course_lib.questions.seeded import Draw
from course_lib.text.lists import listed
from course_lib.text.numbers import count

DEFAULT_COUNT = 6
MAX_QUESTIONS = 100


class Wanted(NamedTuple):
    ids: list[str]
    lessons: list[int]
    to_draw: int | None
    exam: bool


def check_request(wanted: Wanted) -> None:
    if not wanted.ids and not wanted.lessons:
        raise InputError(
            "Say which questions: give their ids, which `course questions` lists, or draw them "
            "with --lesson N --count K."
        )
    if wanted.to_draw is not None and not wanted.lessons:
        raise InputError("--count needs --lesson, to say where the questions are drawn from.")
    if wanted.to_draw is not None and wanted.to_draw < 1:
        raise InputError("--count must be 1 or more.")
    if len(wanted.ids) + (wanted.to_draw or 0) > MAX_QUESTIONS:
        raise InputError(f"An assignment can have at most {MAX_QUESTIONS} questions.")
    if repeated := [name for name, times in Counter(wanted.ids).items() if times > 1]:
        raise InputError(f"{repeated[0]} is named twice.")


def selected(
    catalogue: Catalogue, name: str, wanted: Wanted, sat: set[str]
) -> tuple[list[Offer], list[str]]:
    """`sat` names the assignments that have been handed in. Also returns what was left out."""

    def elsewhere(question_id: str) -> list[Key]:
        return [key for key in catalogue.uses.get(question_id, ()) if key.name != name]

    def leak(offer: Offer) -> str:
        for key in elsewhere(offer.id) if offer.file else ():
            if wanted.exam and not key.exam:
                return f"{offer.id} is in {key.name}, whose handout holds its answer"
            if key.exam and not wanted.exam and key.name not in sat:
                return f"{offer.id} is in the exam {key.name}, and homework holds its answers"
        return ""

    named = list(map(catalogue.find, wanted.ids))
    if cause := next(filter(None, map(leak, named)), ""):
        raise InputError(f"{cause}. To use it all the same, copy it under a new id.")
    functions = Counter(filter(None, map(function_in, named)))
    if twins := [each.id for each in named if functions[function_in(each)] > 1]:
        raise InputError(f"{listed(twins)} ask for functions of the same name. Choose one.")
    if not wanted.lessons:
        return named, []

    sound, faults = catalogue.sound()
    pool = [each for each in sound if each.item.lesson in wanted.lessons and not leak(each)]
    pool = [each for each in pool if may_be_drawn(each, name, exam=wanted.exam)]
    draw = Draw(class_secret(catalogue.root), name, "questions")
    used = {each.id for each in pool if elsewhere(each.id)}
    more = drawn(pool, wanted.to_draw or DEFAULT_COUNT, draw, named, used)
    if len(more) < (wanted.to_draw or 1):
        raise InputError(
            f"Only {count(len(more), 'question')} can be drawn from there. Lower --count, or add "
            "a lesson."
        )
    return [*named, *more], [f"Left out {fault}" for fault in faults]
