"""The course's questions and drills, in the one form in which any of them can be assigned."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from course_lib.content import bank
from course_lib.content.drills import DRILLS
from course_lib.questions.drill import Drill
from course_lib.questions.kinds import Work
from course_lib.questions.portable import is_portable
from course_lib.questions.question import Question
from course_lib.questions.seeded import Draw

Shelf = Literal["own", "drill", "checkpoint", "lesson"]


class Offer(NamedTuple):
    item: Question | Drill
    shelf: Shelf
    # For a question of the class's own, from the class folder.
    file: str = ""

    @property
    def id(self) -> str:
        return self.item.id

    @property
    def place(self) -> tuple[int, int]:
        return self.item.lesson, self.item.objective

    @property
    def has_own_numbers(self) -> bool:
        """A picture is drawn once, for the whole class."""
        if isinstance(self.item, Drill):
            return self.item.style != "read the plot"
        return self.item.personal

    def problem(self, seed: object = "") -> Question:
        """With its numbers drawn."""
        if isinstance(self.item, Drill):
            return replace(self.item.problem(seed), id=self.id)
        if self.item.draw:
            return replace(self.item, draw=None, given=self.item.draw(Draw(self.id, seed)))
        return self.item


def is_assignable(question: Question) -> bool:
    """A lesson's coding task builds on the cells around it."""
    return question.stands_alone and (type(question.answer) is Work or is_portable(question.answer))


def course_offers() -> Iterator[Offer]:
    for module in bank.module_names():
        shelf: Shelf = "lesson" if module.startswith("lesson") else "checkpoint"
        yield from (Offer(q, shelf) for q in bank.questions_in(module) if is_assignable(q))
    yield from (Offer(drill, "drill") for drill in DRILLS)
