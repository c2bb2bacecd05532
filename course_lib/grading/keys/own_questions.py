"""A class's own questions: the `QUESTIONS` of each file in its `questions/` folder."""

import ast
import hashlib
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from course_lib.checking.mistakes import MISTAKES
from course_lib.content import bank
from course_lib.errors import InputError
from course_lib.grading.keys.offers import Offer
from course_lib.questions.drill import is_practice
from course_lib.questions.question import Question

FOLDER = "questions"


class QuestionFault(NamedTuple):
    file: str
    # Empty if the file cannot be read at a place outside any question.
    id: str
    cause: str

    def __str__(self) -> str:
        where = f"{self.file}, question {self.id}" if self.id else self.file
        return f"{where}: {self.cause.rstrip('.')}."


class OwnQuestions:
    """Reading them runs the instructor's code. They are tried only when they are frozen."""

    def __init__(self, root: Path) -> None:
        self.offers: dict[str, Offer] = {}
        self.faults: list[QuestionFault] = []
        self._root = root.resolve()
        # Any other folder called questions/ is not ours to run.
        is_class = (root / "nbgrader_config.py").is_file()
        for path in sorted((self._root / FOLDER).glob("[!._]*.py")) if is_class else ():
            file = f"{FOLDER}/{path.name}"
            for question in self._read(path, file):
                self._add(question, file)

    def find(self, question_id: str) -> Question:
        if question_id in self.offers:
            return self.offers[question_id].problem()
        return bank.all_questions().get(question_id) or _gone(question_id)

    def _read(self, path: Path, file: str) -> list[Question]:
        try:
            with beside_the_questions(self._root), _only_our_mistakes():
                questions = runpy.run_path(str(path)).get("QUESTIONS")
        except (Exception, SystemExit) as error:
            line = _line_of(error, path)
            cause = f"line {line}: " * bool(line) + described(error)
            self.faults.append(QuestionFault(file, _id_around(path, line), cause))
            return []
        if not isinstance(questions, list | tuple):
            cause = "it has no list called QUESTIONS. If it is a helper, start its name with _"
            self.faults.append(QuestionFault(file, "", cause))
            return []
        for place, each in enumerate(questions, 1):
            if not isinstance(each, Question):
                cause = f"item {place} of QUESTIONS is a {type(each).__name__}, not a Question"
                self.faults.append(QuestionFault(file, "", cause))
        return [each for each in questions if isinstance(each, Question)]

    def _add(self, question: Question, file: str) -> None:
        name = str(question.id)
        if name in bank.all_questions() or is_practice(name):
            cause = "the course uses this id. Choose another"
        elif twin := self.offers.pop(name, None) or self.fault_of(name):
            cause = f"{twin.file} has a question with this id too. Each needs its own"
        else:
            self.offers[name] = Offer(question, "own", file)
            return
        self.faults.append(QuestionFault(file, name, cause))

    def fault_of(self, question_id: str) -> QuestionFault | None:
        return next((each for each in self.faults if each.id == question_id), None)


def _gone(question_id: str) -> Question:
    raise InputError(f"{FOLDER}/ no longer has {question_id}, whose judge grading needs.")


@contextmanager
def beside_the_questions(root: Path) -> Iterator[None]:
    """A question's code may import a helper, or open a file, that lies beside it."""
    folder, loaded = str(root.resolve() / FOLDER), set(sys.modules)
    sys.path.append(folder)
    try:
        with chdir(folder):
            yield
    finally:
        sys.path.remove(folder)
        # Formgrader's process outlives an edit of a helper.
        for name in sys.modules.keys() - loaded:
            if str(getattr(sys.modules[name], "__file__", "")).startswith(folder):
                del sys.modules[name]


@contextmanager
def _only_our_mistakes() -> Iterator[None]:
    """Students' computers would not know one that a class's file registers."""
    ours = dict(MISTAKES)
    try:
        yield
    finally:
        added = ours != MISTAKES
        MISTAKES.clear()
        MISTAKES.update(ours)
    if added:
        raise InputError(
            "it adds to the catalogue of mistakes. Instead, name yours in a Slip or a Wrong, in "
            'words such as "averaged two RMSEs"'
        )


def files_digest(root: Path, file: str) -> str:
    """Of a file of questions, with the helpers and the data that it may read."""
    others = (root / FOLDER).rglob("[!.]*")
    digest = hashlib.sha256()
    for path in [root / file, *sorted(filter(_is_helper, others))]:
        with suppress(OSError):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def _is_helper(path: Path) -> bool:
    is_clutter = path.parent.name in ("__pycache__", ".ipynb_checkpoints")
    return not is_clutter and (path.suffix != ".py" or path.name.startswith("_"))


def described(error: BaseException) -> str:
    if isinstance(error, InputError):
        return str(error)
    message = error.msg if isinstance(error, SyntaxError) else error
    return f"{type(error).__name__}: {message}".removesuffix(": ")[:300]


def _line_of(error: BaseException, path: Path) -> int:
    if isinstance(error, SyntaxError) and error.filename == str(path):
        return error.lineno or 0
    frames = traceback.extract_tb(error.__traceback__)
    return next((each.lineno or 0 for each in reversed(frames) if each.filename == str(path)), 0)


def _id_around(path: Path, line: int) -> str:
    """Of the `Question(...)` that was being made at this line."""
    with suppress(SyntaxError, ValueError, OSError):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Call) and node.lineno <= line <= (node.end_lineno or 0):
                for each in node.keywords:
                    if each.arg == "id" and isinstance(each.value, ast.Constant):
                        return str(each.value.value)
    return ""
