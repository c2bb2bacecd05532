"""A question as an instructor assigned it: variants drawn beforehand, of which an id picks one."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from course_lib.questions.kinds import Case, Choice, Kind, Work
from course_lib.questions.portable import from_data
from course_lib.questions.question import Question, SavedPicture, as_code
from course_lib.questions.seeded import Draw, normalised_id
from course_lib.text.markup import paragraphs

# Finds the question whose judge is code, and so is not in the data.
Finder = Callable[[str], Question]

_STORED = ("origin", "salt", "shared", "variants", "shown", "held", "own_order")
_NO_OTHER_NUMBERS = (
    "This question has no other numbers to show the method on, so its worked solution would be "
    "your answer."
)


@dataclass(frozen=True, kw_only=True)
class Assigned(Question):
    """Its own fields are those of the first variant, but for the id, which tells nothing."""

    origin: str
    # Differs between classes and between assignments.
    salt: str
    # The fields that all variants share, as data; and for each variant the rest, as JSON text.
    shared: Mapping[str, Any]
    variants: Sequence[str]
    # The given numbers that students see, and those of them that the answer cell holds.
    shown: Sequence[str]
    held: Sequence[str]
    own_order: bool
    find: Finder
    _read: dict[int, Question] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, data: Mapping[str, Any], find: Finder) -> "Assigned":
        first = _variant(data["origin"], data["shared"], data["variants"][0], find)
        picture = data.get("picture")
        fields: dict[str, Any] = vars(first) | {key: data[key] for key in _STORED}
        fields |= {"id": name, "picture": picture and SavedPicture(**picture)}
        return cls(**fields, find=find)

    @property
    def number(self) -> int:
        return int(self.id.rpartition("-")[2])

    @property
    def variable(self) -> str:
        return self.answer.variable(f"answer-{self.number}")

    @property
    def source(self) -> str:
        return self.origin

    @property
    def personal(self) -> bool:
        return self.own_order or len(self.variants) > 1

    @property
    def loose(self) -> list[str]:
        """The numbers that a student may calculate with, and has to copy into the answer cell."""
        is_picked = isinstance(self.answer, Choice)
        return [name for name in self.shown if name not in self.held and not is_picked]

    @property
    def has_worked_solution(self) -> bool:
        return len(self.variants) > 1

    def met_by(self, student_id: str) -> Question:
        return self._at(self._place(student_id))

    def case(self, student_id: str = "") -> Case:
        orderer = normalised_id(student_id) * self.own_order
        return self._case(self.met_by(student_id), orderer)

    def statement(self) -> str:
        """What all students are asked alike."""
        if "prompt" not in self.shared:
            return ""
        return paragraphs(self.prompt, self._numbers_of(self) * ("given" in self.shared))

    def shared_options(self) -> str:
        return "" if self._options_differ else super().shared_options()

    def own_parts(self, student_id: str) -> list[str]:
        variant, case = self.met_by(student_id), self.case(student_id)
        parts = []
        if "prompt" not in self.shared:
            parts += [variant.prompt, self._numbers_of(variant)]
        elif "given" not in self.shared:
            parts += [f"Your numbers:\n\n{self._numbers_of(variant)}"]
        if self._options_differ:
            parts += [variant.answer.options_text(case)]
        return list(filter(None, parts))

    def own_numbers(self, student_id: str) -> str:
        """With the code for any that are not in variables."""
        text, given = super().own_numbers(student_id), self.case(student_id).given
        if not (loose := {name: given[name] for name in self.loose}):
            return text
        code = "\n".join(["```", *as_code(loose), "```"])
        return paragraphs(
            text, "To calculate below, put this in place of the line that sets them:", code
        )

    def variables(self, student_id: str = "") -> dict[str, Any]:
        given = self.case(student_id).given
        return {name: given[name] for name in self.held}

    def model_code(self, student_id: str = "") -> str:
        code = super().model_code(student_id)
        if isinstance(self.answer, Work):
            # Its author's code sets the variable that is named after the author's id.
            return f"{code}\n{self.variable} = {self.met_by(student_id).variable}"
        return code

    def worked_solution(self, student_id: str = "") -> str:
        """On the variant whose answer has the least in common with the student's."""
        place, own = self._place(student_id), self.met_by(student_id)
        mine = list(_leaves(self._answer_to(own)))
        later = range(place + 1, place + min(len(self.variants), 30))

        def in_common(other: Question) -> int:
            return sum(map(_alike, mine, _leaves(self._answer_to(other))))

        others = [self._at(each % len(self.variants)) for each in later]
        other = min(others, key=in_common, default=own)
        if in_common(other) == len(mine):
            return _NO_OTHER_NUMBERS
        case = self._case(other, "")
        return paragraphs(
            "**The same kind of question, with other numbers than yours.**",
            other.prompt,
            self._numbers_of(other),
            other.answer.options_text(case),
            "**Its solution.**",
            other.solution_on(case),
        )

    @property
    def _options_differ(self) -> bool:
        return self.own_order or "answer" not in self.shared

    def _place(self, student_id: str) -> int:
        draw = Draw(self.salt, "variant", normalised_id(student_id))
        return draw.integer(0, len(self.variants) - 1)

    def _at(self, place: int) -> Question:
        if place not in self._read:
            self._read[place] = _variant(self.origin, self.shared, self.variants[place], self.find)
        return self._read[place]

    def _case(self, variant: Question, orderer: str) -> Case:
        return variant.case()._replace(key=f"{self.salt}/{orderer}", by_text=True)

    def _numbers_of(self, variant: Question) -> str:
        given = variant.case().given
        return variant.described({name: given[name] for name in self.shown})

    def _answer_to(self, variant: Question) -> Any:
        return variant.answer_on(self._case(variant, ""))


def id_at(number: int) -> str:
    return f"question-{number}"


def _variant(origin: str, shared: Mapping[str, Any], own: str, find: Finder) -> Question:
    fields = {name: from_data(data) for name, data in {**shared, **json.loads(own)}.items()}
    answer: Kind = fields.pop("answer") or find(origin).answer
    return Question(id=origin, answer=answer, **fields)


def _leaves(answer: Any) -> Iterator[Any]:
    if isinstance(answer, dict):
        for part in answer.values():
            yield from _leaves(part)
    else:
        yield answer


def _alike(one: Any, other: Any) -> bool:
    if isinstance(one, int | float) and isinstance(other, int | float):
        return bool(np.isclose(one, other, rtol=0.02))
    return bool(one == other)
