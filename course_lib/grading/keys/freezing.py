"""Draw a question's variants once, as data, so that no later release can change them."""

import hashlib
import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from inspect import cleandoc
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from course_lib.errors import InputError
from course_lib.grading.keys.offers import Offer
from course_lib.grading.keys.own_questions import (
    QuestionFault,
    beside_the_questions,
    described,
    files_digest,
)
from course_lib.grading.keys.sealing import with_letters, without_key
from course_lib.grading.keys.vetting import vet, vet_problems, with_plain_numbers
from course_lib.questions.kinds import Case, Work, Written
from course_lib.questions.portable import to_data
from course_lib.questions.question import Question, is_column

VARIANTS = 200
# For all of a question's variants, before they are compressed.
MAX_BYTES = 5_000_000
_FIELDS = ("lesson", "objective", "points", "prompt", "unit", "hints", "solution")

Data = dict[str, Any]


class Frozen(NamedTuple):
    # What `Assigned.of` reads: with the key, and for a sealed exam also without it.
    keyed: Data
    sealed: Data | None
    # A digest of what gives an answer its meaning: each student's numbers, options and labels.
    edition: str
    seed: str
    # For a question of the class's own: where it came from, and `files_digest` at that time.
    file: str
    read_from: str

    @property
    def origin(self) -> str:
        return str(self.keyed["origin"])

    @property
    def is_code(self) -> bool:
        """Whether its judge is a function, which stays in its file."""
        return self.keyed["shared"].get("answer", True) is None


def frozen(
    offer: Offer, seed: str, root: Path, *, exam: bool, was_assigned: bool = False
) -> Frozen:
    with _naming_faults(offer), beside_the_questions(root) if offer.file else nullcontext():
        if offer.file and isinstance(offer.item, Question):
            vet(offer.item, was_assigned=was_assigned)
        problems = _problems(offer, seed)
        if offer.file and isinstance(problems[0].answer, Work) and not exam:
            raise InputError("the judge of a Work is code, so it can be only in a sealed exam")
        if exam:
            problems = list(map(with_letters, problems))
        first = problems[0]
        shown = _shown(offer, first)
        given = first.case().given
        # A formula on a student's own numbers would be right for a neighbour too.
        in_table = {name for name in shown if is_column(given[name]) or not np.ndim(given[name])}
        held = [name for name in shown if not (exam and problems[1:] and name in in_table)]
        common = {
            "salt": _digest(seed, "salt"),
            "shown": shown,
            "held": held,
            "own_order": exam and bool(first.shared_options()),
        }
        keyed = common | {"origin": offer.id, **_split(list(map(_with_key, problems)))}
        if first.picture:
            keyed["picture"] = {"png": first.picture.png_base64(), "alt": first.picture.alt}
        sealed = None
        if exam:
            sealed = common | {"origin": "", **_split([_sealed(each, shown) for each in problems])}
        seen = [_as_seen(each, shown, offer.shelf == "drill") for each in problems]
        read_from = offer.file and files_digest(root, offer.file)
        return Frozen(keyed, sealed, _digest(offer.id, common, seen), seed, offer.file, read_from)


def try_out(offer: Offer, root: Path, *, was_assigned: bool) -> None:
    """Raises `InputError` for a faulty question of the class's own."""
    exam = isinstance(getattr(offer.item, "answer", None), Work)
    frozen(offer, "", root, exam=exam, was_assigned=was_assigned)


@contextmanager
def _naming_faults(offer: Offer) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        numbers = "".join(f", with {each}" for each in getattr(error, "__notes__", ()) if each)
        cause = described(error).rstrip(".") + numbers
        raise InputError(str(QuestionFault(offer.file or "The course", offer.id, cause))) from None


def _problems(offer: Offer, seed: str) -> list[Question]:
    """Distinct ones that set the same task, so that one answer cell fits them all."""

    def drawn(count: int) -> list[Question]:
        return [with_plain_numbers(offer.problem(f"{seed}/{place}")) for place in range(count)]

    count = VARIANTS if offer.has_own_numbers else 1
    if len(json.dumps(to_data(drawn(1)[0].given))) * count > MAX_BYTES:
        raise InputError(f"its numbers take more than {MAX_BYTES // 10**6} MB. Use fewer rows")
    problems = drawn(count)
    if offer.file:
        again = drawn(min(count, 30))
        if any(repr(a.given) != repr(b.given) for a, b in zip(problems, again, strict=False)):
            raise InputError("draw gives other numbers each time. Use only the Draw that it gets")
        vet_problems(problems)
    by_task: dict[object, dict[str, Question]] = defaultdict(dict)
    for each in problems:
        by_task[_task(offer, each)].setdefault(json.dumps(_with_key(each)), each)
    return list(max(by_task.values(), key=len).values())


def _task(offer: Offer, problem: Question) -> object:
    """One drill may ask for RMSE or for MSE, which its hints tell apart. A class gets one."""
    has_options = bool(problem.shared_options())
    method = "" if has_options else re.sub(r"[\d.,−-]", "", str(problem.hints))
    return *_shown(offer, problem), problem.answer.blank_code(""), has_options, method


def _shown(offer: Offer, problem: Question) -> list[str]:
    """A card shows only a table. Its other numbers serve the formulas, and may be the answer."""
    is_card = offer.shelf in ("lesson", "drill")
    return [name for name, value in problem.case().given.items() if is_column(value) or not is_card]


def _with_key(problem: Question) -> Data:
    fields = {name: getattr(problem, name) for name in _FIELDS}
    answer = None if isinstance(problem.answer, Work) else problem.answer
    fields |= {"prompt": cleandoc(problem.prompt), "given": problem.given, "answer": answer}
    return {name: to_data(value) for name, value in fields.items()}


def _sealed(problem: Question, shown: Sequence[str]) -> Data:
    return {
        "lesson": 0,
        "objective": 0,
        "points": problem.points,
        "prompt": cleandoc(problem.prompt),
        "unit": problem.unit,
        "given": to_data({name: problem.given[name] for name in shown}),
        "answer": to_data(without_key(problem.answer)),
    }


def _as_seen(problem: Question, shown: Sequence[str], with_prompt: bool) -> list[Any]:
    """The wording of a prompt that all students share can be corrected at any time."""
    kind = problem.answer
    labels = list(getattr(kind, "parts", None) or getattr(kind, "keys", ()))
    return [
        problem.prompt * with_prompt,
        [problem.given[name] for name in shown],
        kind.options_text(Case("", {}, by_text=True)),
        labels,
        kind.variable(""),
        isinstance(kind, Written),
    ]


def _split(variants: Sequence[Mapping[str, Any]]) -> Data:
    first = variants[0]
    shared = {name: first[name] for name in first if all(v[name] == first[name] for v in variants)}
    own = ({name: each[name] for name in first if name not in shared} for each in variants)
    return {"shared": shared, "variants": [json.dumps(each, separators=(",", ":")) for each in own]}


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
