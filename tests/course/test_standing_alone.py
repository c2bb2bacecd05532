"""An instructor may assign any question without its lesson, its story or its neighbours.

In a sealed exam, each student also gets the options in an order of their own.
"""

import re
from functools import cache

import numpy as np
import pytest

from course_lib.content import bank
from course_lib.content.drills import DRILLS
from course_lib.questions.kinds import Function
from course_lib.questions.kinds.task import Code
from course_lib.text.numbers import number
from tests.course.parts import asked, told

_PLACE = "first|second|third|fourth|last|next|previous|earlier|following"
_SHOWN = "plot|picture|chart|table|list|output|results?|code|cell|guide|scores?|numbers"
# Each kind of fault, and examples of it that the pattern must find.
TELLTALES = {
    r"\b(this|the|that|last|next|previous) (lesson|checkpoint|section|course)\b(?! \d)": [
        "Which model in this lesson had a ratio like that?",
        "In the lesson, what did it print?",
    ],
    r"\b(widget|playground|slider|vote|drag|(on|watch) the leaderboard)\b": [
        "In the playground, could any line get a high R²?",
        "Look again at the vote on the line and the tree.",
    ],
    rf"\b({_PLACE})( two| three)? questions?\b|\bquestions? \d": [
        "Keep them for the next two questions.",
        "Multiply it as in the last question.",
        "Use your answer to question 3.",
    ],
    rf"\b({_SHOWN}|printed|shown|see)( \w+)? above\b(?! (\w+ )?(\d|zero))|` above\b": [
        "Find each figure in the output above.",
        "Set the guide above to each of those shapes.",
        "Look at the scores of `[5, 5, 6]` above.",
    ],
    r"\b(look again|as we saw|you saw|we added|did we|remember the|this time"
    r"|use the same \w+ \w+s|here are \w+ (other|new)|those \d\d\d)\b": [
        "Look again at the ratios of the simulated sets.",
        "Use the same five houses.",
        "Here are six other houses.",
        "Which sentence is a fair report of those 200 splits?",
    ],
    r"\b(on the (flights|parcels)|the Ames|houses of lesson|(use|replace) our model)\b": [
        "On the flights, the two metrics picked different winners.",
        "It often does better, as on the Ames houses.",
        "A bank wants to use our model in another city.",
    ],
    rf"\b(of the above|({_PLACE}|top|bottom) (options?|choices?|reasons?)"
    r"|(option|choice) \(?[b-f]\b|the (former|latter))|(?<![\w(])\([a-f]\)": [
        "Both of the above",
        "The first option ignores the sign.",
        "That is the same as (b).",
        "Compare it with option c.",
    ],
}
each_source = pytest.mark.parametrize("source", [*bank.module_names(), "drills"])


@cache
def assignable(source):
    if source == "drills":
        return [drill.problem(seed) for drill in DRILLS for seed in range(12)]
    return [
        question
        for question in bank.questions_in(source)
        if question.stands_alone and not isinstance(question.answer, Code)
    ]


def telltales_in(text):
    text = " ".join(text.split())
    return [found[0] for pattern in TELLTALES for found in re.finditer(pattern, text, re.I)]


def faults(source, find):
    return {question.id: found for question in assignable(source) if (found := find(question))}


@pytest.mark.parametrize("example", [text for texts in TELLTALES.values() for text in texts])
def test_each_kind_of_telltale_is_found(example):
    assert telltales_in(example)


@each_source
def test_nothing_points_outside_the_question_or_at_an_options_place(source):
    assert not faults(source, lambda question: telltales_in(asked(question) + told(question)))


@each_source
def test_whoever_is_spoken_of_has_been_introduced(source):
    def strangers(question):
        people = "company|agency|shop|bank|team|airline|lender|client|colleague|analyst"
        named = re.findall(rf"\bthe ({people})\b", f"{asked(question)} {told(question)}", re.I)
        return [who for who in named if not re.search(rf"(?<![Tt]he )\b{who}", asked(question))]

    assert not faults(source, strangers)


@each_source
def test_a_lakh_is_explained_wherever_it_is_used(source):
    def unexplained(question):
        return "lakh" in asked(question) + told(question) and "00,000" not in asked(question)

    assert not faults(source, unexplained)


@each_source
def test_help_names_no_variable_that_the_question_does_not(source):
    from_libraries = {"abs", "ravel", "fit", "neg_", "r2_score", "multioutput", "force_finite"}

    def unknown(question):
        names = set(re.findall(r"`([a-z_]\w*)`", told(question))) - from_libraries
        return [name for name in names if name not in asked(question)]

    assert not faults(source, unknown)


@each_source
def test_each_single_number_is_stated_or_explained_in_the_prompt(source):
    """A fixed one is not shown apart from the prompt. A drawn one is shown under its name alone."""

    def missing(question):
        given = question.case().given
        singles = {name: value for name, value in given.items() if np.ndim(value) == 0}
        if question.draw:
            return [name for name in singles if f"`{name}`" not in question.prompt]
        return [name for name, value in singles.items() if not stated(value, question.prompt)]

    def stated(value, prompt):
        forms = [value] if isinstance(value, str) else [number(value), f"{100 * value:g}%"]
        return any(re.search(rf"(?<![\w.]){re.escape(form)}(?!\d)", prompt) for form in forms)

    assert not faults(source, missing)


@each_source
def test_every_number_fits_in_a_table_on_the_page(source):
    """A sealed exam puts none of them in variables. A picture's rows need not be listed."""

    def too_long(question):
        if question.picture or isinstance(question.answer, Function):
            return []
        return [name for name, value in question.case().given.items() if np.size(value) > 20]

    assert not faults(source, too_long)
