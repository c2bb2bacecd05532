"""The lines that make a notebook a checkpoint. Nothing else spells them or looks for them."""

import ast
import re
from collections import ChainMap
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from course_lib.checkpoints.packed import unpack
from course_lib.content import bank
from course_lib.questions.question import Question

# The notebook's name for its `Checkpoint`.
CHECKER = "checkpoint"
SUMMARY_HEADING = "## Your result"
SUMMARY = f"{CHECKER}.summary()"
# The metadata of an output whose plain text is Markdown.
MARKDOWN_OUTPUT = {"course": "markdown"}

# In a manual answer's metadata: the lesson and the objective that it tests.
OBJECTIVE_KEY = "course_objective"

_PACKED_VARIABLE = "assigned_questions"
_PACKED = re.compile(rf"""^({_PACKED_VARIABLE} *= *)["']([\w+/=:]*)["']""", re.MULTILINE)
_SET_UP = re.compile(rf"^{CHECKER} *= *(Checkpoint *\([^)]{{0,300}}\))", re.MULTILINE)
_CHECK = re.compile(rf"""{CHECKER}\.check\( *["']([\w-]+)["'] *\)""")
_HEADING = re.compile(r"### Question (\d{1,4})\b( \([\d.]+ marks?\))?")


class SetUp(NamedTuple):
    name: str
    exam: bool = False
    # Whether `course assign` made it, so that it carries its own questions.
    assigned: bool = False

    @property
    def line(self) -> str:
        options = ", exam=True" * self.exam + f", questions={_PACKED_VARIABLE}" * self.assigned
        return f'{CHECKER} = Checkpoint("{self.name}"{options})'


def set_up_in(source: str) -> SetUp | None:
    """Read as Python reads it. A mode that only running the cell could tell counts as an exam.

    >>> set_up_in("import numpy\\ncheckpoint=Checkpoint( 'a', exam = True )")
    SetUp(name='a', exam=True, assigned=False)
    """
    found = _SET_UP.search(source)
    try:
        call = ast.parse(found[1], mode="eval").body if found else None
    except (SyntaxError, ValueError):
        return None
    if not isinstance(call, ast.Call):
        return None
    given = dict(zip(["name"], call.args, strict=False))
    given |= {keyword.arg or "exam": keyword.value for keyword in call.keywords}
    name, exam = given.get("name"), given.get("exam", ast.Constant(False))
    return SetUp(
        str(name.value) if isinstance(name, ast.Constant) else "",
        not isinstance(exam, ast.Constant) or bool(exam.value),
        "questions" in given,
    )


def with_set_up(source: str, set_up: SetUp) -> str:
    return _SET_UP.sub(lambda _: set_up.line, source)


def packed_line(packed: str) -> str:
    return f'{_PACKED_VARIABLE} = "{packed}"'


def packed_in(sources: Iterable[str]) -> str:
    """The questions that these cells carry, or nothing."""
    found = (_PACKED.search(source) for source in sources if _PACKED_VARIABLE in source)
    return next((each[2] for each in found if each), "")


def with_packed(source: str, packed: str) -> str:
    return _PACKED.sub(lambda _: packed_line(packed), source)


def questions_in(sources: Iterable[str]) -> Mapping[str, Question]:
    """All that these cells can check, as far as a student's copy knows them."""
    packed = packed_in(sources)
    return with_bank(unpack(packed).questions if packed else {})


def with_bank(assigned: Mapping[str, Question]) -> Mapping[str, Question]:
    return ChainMap(dict(assigned), bank.all_questions())


def question_heading(number: int, points: float) -> str:
    return f"### Question {number}" + f" ({points:g} marks)" * (points != 1)


def with_points(text: str, points: float) -> str:
    """A question's text, with a heading that states these marks."""
    heading = _HEADING.match(text)
    return question_heading(int(heading[1]), points) + text[heading.end() :] if heading else text


def text_cell_id(question_id: str) -> str:
    return f"{question_id}-question"


def own_cell_id(question_id: str) -> str:
    return f"{question_id}-own"


def answer_cell_id(question_id: str) -> str:
    return f"{question_id}-answer"


def check_line(question_id: str) -> str:
    return f'{CHECKER}.check("{question_id}")'


def numbers_call(question_id: str) -> str:
    return f'{CHECKER}.numbers("{question_id}")'


def show_line(question_id: str) -> str:
    return f'{CHECKER}.show("{question_id}")'


def values_call(question_id: str) -> str:
    return f'{CHECKER}.values("{question_id}")'


def uses_checker(source: str) -> bool:
    return f"{CHECKER}." in source


def ids_checked_in(source: str) -> list[str]:
    return _CHECK.findall(source)


def question_checked_by(
    test_cell_source: str, questions: Mapping[str, Question] | None = None
) -> Question | None:
    """One of `questions`, or else of the bank, if the cell is its check and nothing else."""
    call = _CHECK.fullmatch(test_cell_source.strip())
    return (questions or bank.all_questions()).get(call[1]) if call else None


def questions_asked(
    cells: Iterable[Mapping[str, Any]], questions: Mapping[str, Question]
) -> dict[str, int | None]:
    """From a saved notebook's cells: each question's id, and the number in its heading.

    An answer cell counts even if its check has been deleted, since grading puts that back.
    """
    by_answer_cell = {answer_cell_id(name): q for name, q in questions.items()}
    asked: dict[str, int | None] = {}
    number = None
    for cell in cells:
        source = "".join(cell["source"])
        if heading := _HEADING.match(source):
            number = int(heading[1])
        elif question := by_answer_cell.get(cell.get("id", "")) or question_checked_by(
            source, questions
        ):
            asked[question.id] = asked.get(question.id) or number
            number = None
    return asked
