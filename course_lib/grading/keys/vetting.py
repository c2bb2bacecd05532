"""What an instructor's question must pass. Our own pass the same in the course's tests."""

import ast
import builtins
import difflib
import keyword
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from numbers import Integral, Real
from string import ascii_lowercase
from typing import Any

import numpy as np

from course_lib.checking.any_number import TOLERANCE
from course_lib.checking.mistakes import MISTAKES, is_own_mistake
from course_lib.errors import InputError
from course_lib.metrics import METRICS
from course_lib.questions import kinds
from course_lib.questions.kinds import Kind
from course_lib.questions.kinds.choices import Option, bare
from course_lib.questions.kinds.parts import Truth
from course_lib.questions.portable import is_portable
from course_lib.questions.question import Picture, Question, as_code
from course_lib.syllabus import LESSONS
from course_lib.text.lists import listed
from course_lib.text.markup import to_text

# The notebook's own.
_TAKEN_NAMES = {"np", "metrics", "checkpoint", "student_id"}
_BY_PLACE = re.compile(
    r"(?i)\b(all|none|both|either|neither) of the above\b"
    r"|^(both|neither|either|only) \(?[a-f]\)? (and|nor|or) \(?[a-f]\)?\W*$"
)


def vet(question: Question, *, was_assigned: bool = False) -> None:
    """Raises `InputError` with the first cause. Once a question `was_assigned`, a second option
    may be accepted as right too."""
    for cause in _faults_of(question):
        raise InputError(cause)
    for kind in _parts_of(question.answer):
        for cause in _faults_in(kind, was_assigned):
            raise InputError(cause)


def with_plain_numbers(problem: Question) -> Question:
    """NumPy's and pandas's values become lists and numbers."""
    if not hasattr(problem.given, "items"):
        raise InputError("its numbers must be a dictionary, such as {'actual': [3, 5]}")
    given = {name: np.asarray(value).tolist() for name, value in problem.given.items()}
    return replace(problem, given=given)


def vet_problems(problems: Sequence[Question]) -> None:
    """Each draw has an answer, which is judged right."""
    first, kinds_used = problems[0], _parts_of(problems[0].answer)
    if any(list(problem.given) != list(first.given) for problem in problems):
        raise InputError("draw must give the same names each time")
    for name in [*first.given, *(k.name for k in kinds_used if isinstance(k, kinds.Function))]:
        if not str(name).isidentifier() or keyword.iskeyword(name) or name in _TAKEN_NAMES:
            raise InputError(f"{name!r} cannot be the name of a variable in the notebook")
    if isinstance(first.answer, kinds.Written):
        return
    for formula in (formula for kind in kinds_used for formula in _formulas_of(kind)):
        _vet_formula(formula, first.given)
    for problem in problems[: 3 if isinstance(first.answer, kinds.Work | kinds.Function) else None]:
        try:
            with np.errstate(all="ignore"):
                _try(problem)
        except Exception as error:
            error.add_note("; ".join(as_code(problem.case().given))[:200])
            raise
    for kind in (each for each in kinds_used if isinstance(each, kinds.Number)):
        values = [problem.case().evaluate(kind.formula) for problem in problems]
        is_large_count = all(isinstance(each, Integral) for each in values) and (
            max(map(abs, values)) * TOLERANCE >= 1
        )
        if is_large_count and "exact" not in kind.written_with[1]:
            raise InputError(
                "its answer is a large whole number. Add exact=True to Number if every digit "
                f"matters, or exact=False to accept an answer within {TOLERANCE:.1%}"
            )
        for slip in kind.slips:
            same = f"np.isclose({slip.formula}, {kind.formula})"
            with np.errstate(all="ignore"):
                if all(problem.case().evaluate(same) for problem in problems):
                    raise InputError(f"the slip {slip.formula!r} gives the right answer")


def _formulas_of(kind: Kind) -> list[str]:
    if isinstance(kind, kinds.MetricValue):
        return [kind.actual, *[kind.predicted] * (METRICS[kind.metric].judges == "point")]
    if isinstance(kind, kinds.Number):
        return [kind.formula, *(slip.formula for slip in kind.slips)]
    return []


def _vet_formula(formula: object, given: Mapping[str, Any]) -> None:
    if not isinstance(formula, str):
        raise InputError(f'a formula goes in quotes, such as "{formula}"')
    nodes = list(ast.walk(ast.parse(formula.strip(), mode="eval")))
    if any(isinstance(node, ast.BitXor) for node in nodes):
        raise InputError(f"in Python ^ is not a power. Write ** in {formula!r}")
    names = [node for node in nodes if isinstance(node, ast.Name)]
    known = {"np", *given, *vars(builtins), *(n.id for n in names if isinstance(n.ctx, ast.Store))}
    known |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    if unknown := [node.id for node in names if node.id not in known]:
        raise InputError(
            f"its answer needs {unknown[0]}, and a formula knows only {listed(['np', *given], 9)}"
        )


def _try(problem: Question) -> None:
    for kind in (each for each in _parts_of(problem.answer) if isinstance(each, kinds.Number)):
        for formula in _formulas_of(kind):
            if np.ndim(problem.case().evaluate(formula)):
                raise InputError(f"{formula!r} gives several numbers, and one is wanted")
    verdict = problem.judge(problem.model_answer())
    if not verdict.correct:
        reason = " ".join(to_text(verdict.message).split()).rstrip(".")
        raise InputError(f"its own answer is not judged right ({reason or verdict.outcome})")


def _faults_of(question: Question) -> Iterator[str]:
    if not isinstance(question.id, str) or not re.fullmatch(r"\w[\w-]*", question.id):
        yield "an id is made of letters, digits and hyphens"
    if type(question.lesson) is not int or question.lesson not in range(1, len(LESSONS)):
        yield f"lesson must be a number from 1 to {len(LESSONS) - 1}, not {question.lesson!r}"
    if type(question.objective) is not int or question.objective not in range(1, 4):
        yield f"objective must be 1, 2 or 3, not {question.objective!r}"
    if not isinstance(question.prompt, str) or not question.prompt.strip():
        yield "it has no prompt"
    if isinstance(question.hints, str) or not _are_texts(question.hints):
        yield 'hints must be a list of texts, such as ["Start with the residuals."]'
    if not _are_texts([question.solution, question.unit]):
        yield "solution and unit must be texts"
    if not isinstance(question.points, Real) or not 0 <= question.points < math.inf:
        yield f"points must be a number, 0 or more, not {question.points!r}"
    if question.draw and len(question.given):
        yield "it has both given and draw. Let draw return the fixed numbers too"
    if question.picture and not (isinstance(question.picture, Picture) and question.picture.alt):
        yield "picture must be Picture(function_that_draws, alt_text)"
    kind = question.answer
    if type(kind) is not kinds.Work and not (isinstance(kind, Kind) and is_portable(kind)):
        yield (
            f"its answer is a {type(kind).__name__}. Use one of the kinds in the authoring guide, "
            "such as Number, Choice, Function or Written"
        )
    if isinstance(kind, kinds.Written):
        total = sum(kind.rubric.values())
        if question.draw:
            yield "a written answer cannot have draw, since a marker sees one model answer"
        if not kind.model_answer or any(marks <= 0 for marks in kind.rubric.values()):
            yield "Written needs a model answer, and marks above 0 for each line of its rubric"
        if kind.rubric and question.points and not math.isclose(total, question.points):
            yield f"its rubric adds up to {total:g}, but points is {question.points:g}"


def _faults_in(kind: Kind, was_assigned: bool) -> Iterator[str]:
    if isinstance(kind, kinds.Parts):
        simple = kinds.Choice | kinds.Gap | kinds.Number | kinds.MetricValue | Truth
        if not kind.parts or not all(isinstance(each, simple) for each in kind.parts.values()):
            yield "each part must be a Choice, MultipleChoice, Gap, Number or MetricValue"
        if len(set(map(bare, kind.parts))) < len(kind.parts):
            yield "two parts have the same label"
    if isinstance(kind, kinds.Matching) and len(kind.written_with[0]) > len(kind.parts):
        yield "two pairs have the same left item"
    if isinstance(kind.written_with[1].get("spare"), str):
        yield 'spare must be a list, such as ["MAE"]'
    if isinstance(kind, kinds.Choice | kinds.Gap):
        if not all(type(each) in (kinds.Right, kinds.Wrong) for each in kind.options):
            yield "each option must be Right(text, why) or Wrong(text, why)"
        if not _are_texts([text for each in kind.options for text in (each.text, each.why)]):
            yield "an option's text and its why must be in quotes"
        yield from _unknown_mistakes(kind.options)
    if isinstance(kind, kinds.Choice):
        rights = sum(type(each) is kinds.Right for each in kind.options)
        if not rights:
            yield "no option is Right"
        if rights > 1 and not (was_assigned or isinstance(kind, kinds.MultipleChoice)):
            yield f"{rights} options are Right. For all that apply, use MultipleChoice"
        if not 2 <= len(kind.options) <= len(ascii_lowercase):
            yield f"it needs from 2 to {len(ascii_lowercase)} options"
        if len({each.text.strip() for each in kind.options}) < len(kind.options):
            yield "two options have the same text"
    if isinstance(kind, kinds.Choice) or getattr(kind, "offer", False):
        for text in (each.text for each in getattr(kind, "options", ())):
            if re.fullmatch("[a-z]", bare(text)):
                yield f"the option {text!r} could be taken for a letter. Add a word: 'Model B'"
            if _BY_PLACE.search(text):
                yield f"the options are shuffled, so {text!r} cannot refer to their places"
    if isinstance(kind, kinds.Function) and not re.search(r"\breturn\b", kind.body):
        yield "the function's body needs a return"
    if isinstance(kind, kinds.Number):
        if not all(isinstance(each, kinds.Slip) for each in kind.slips):
            yield "each slip must be Slip(formula, why)"
        yield from _unknown_mistakes(kind.slips)
    if isinstance(kind, Truth) and type(kind.true) is not bool:
        yield "the claim must be True or False, without quotes"


def _unknown_mistakes(slips: Sequence[Option] | Sequence[kinds.Slip]) -> Iterator[str]:
    for name in (each.mistake for each in slips):
        if name and name not in MISTAKES and not is_own_mistake(name):
            near = difflib.get_close_matches(name, MISTAKES, n=1)
            advice = f"Did you mean {near[0]!r}?" if near else ""
            yield (
                f"the catalogue has no mistake called {name!r}. {advice} For one of your own, "
                'write words that finish "14 students ...", such as "averaged two RMSEs"'
            ).replace("  ", " ")


def _parts_of(kind: Kind) -> list[Kind]:
    return [kind, *kind.parts.values()] if isinstance(kind, kinds.Parts) else [kind]


def _are_texts(values: Any) -> bool:
    return isinstance(values, list | tuple) and all(isinstance(each, str) for each in values)
