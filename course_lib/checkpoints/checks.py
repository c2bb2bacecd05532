"""What a checkpoint notebook calls, and the second judging of what those calls leave behind."""

import os
import sys
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from course_lib.checking.cell_history import CellError, Origin, State, cell_history, stopped
from course_lib.checking.verdict import Outcome, Verdict
from course_lib.checkpoints.contents import Asked, contents_of
from course_lib.checkpoints.notebook_format import MARKDOWN_OUTPUT
from course_lib.checkpoints.outputs import OBSERVATION_MIME, CellOutput, Screen
from course_lib.checkpoints.packed import unpack
from course_lib.checkpoints.summary import Standing, answers_in, marks_by_lesson
from course_lib.content import bank
from course_lib.progress import store
from course_lib.questions.question import Question
from course_lib.questions.seeded import ID_VARIABLE, normalised_id, student_id_in
from course_lib.syllabus import lesson_name
from course_lib.text.markup import literal, to_html, to_text
from course_lib.text.numbers import count

_NO_ID = Verdict(
    Outcome.NOT_ATTEMPTED,
    "This question depends on your id. Type your name or student id between the quotes in "
    f"the `{ID_VARIABLE}` cell at the top, run that cell, and come back.",
)
_NEW_ID = (
    "Your id has changed, and your numbers and options change with it. Run this question's "
    "cells again, and answer it again."
)
_SEALED = "This exam is sealed. Its marks come from <code>course grade</code>, in the class folder."
_RECORDED = Verdict(Outcome.RECORDED, "The verdict comes with your feedback.")
_UNFINISHED = Verdict(Outcome.CRASHED, "The check did not finish.")


class Judgement(NamedTuple):
    verdict: Verdict
    # As typed in the notebook.
    student_id: str = ""
    exam: bool = False
    # As it was observed.
    answer: Any = None

    @property
    def shown(self) -> Verdict:
        """What the student may see before the feedback."""
        if not self.exam:
            return self.verdict
        return self.verdict.unfinished or (_RECORDED if self.verdict.judged else self.verdict)


class Validation(Exception):
    """Validate lists a cell's error and nothing else of its output. This one has no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class _Basis(NamedTuple):
    """What a verdict rests on. It holds for as long as this stays the same."""

    student: str | None
    answer: Origin


class Checkpoint:
    """Checks the answers in the notebook that creates it. In an exam it only records them.

    A grader runs each cell once, from the top, so no value there is an older one. Only in a
    student's own session does a check ask where a value came from before it judges it.
    """

    def __init__(self, name: str, *, exam: bool = False, questions: str = "") -> None:
        """`course assign` writes `questions`. Without them, the questions are the course's."""
        self._sealed, self._assigned = unpack(questions) if questions else (False, {})
        self.name, self.exam = name, exam or self._sealed
        self._notebook = sys._getframe(1).f_globals
        self._history = cell_history()
        self._verdicts: dict[str, tuple[Verdict, _Basis | None]] = {}
        # As things stood when each question's numbers were last shown, and last put in variables.
        self._shown: dict[str, _Basis] = {}
        self._taken: dict[str, _Basis] = {}
        in_editor = self._history.cell_id and not _grading()
        self._screen = Screen(self._history, exam=self.exam) if in_editor else None

    def numbers(self, question_id: str) -> Any:
        """Show your own numbers for a question, and return them in that order."""
        self.show(question_id)
        return self.values(question_id)

    def show(self, question_id: str) -> None:
        """Show the part of a question that depends on your id."""
        question = self._find(question_id)
        student = self._student
        if not _grading():
            self._shown[question.id] = self._basis(question)
        if student:
            text = question.own_numbers(self._student_id)
            html = to_html(text)
        else:
            text, html = str(self._about_the_id()), self._about_the_id().html()
        output = CellOutput(html, text)
        if self._screen:
            output = self._screen.output(
                ["drawn"], html, text, lambda: _NEW_ID * (self._student != student)
            )
        output.show(metadata=MARKDOWN_OUTPUT)

    def values(self, question_id: str) -> Any:
        """Your own numbers for a question, in the order in which they are shown."""
        question = self._find(question_id)
        if not _grading():
            self._taken[question.id] = self._basis(question)
        values = tuple(question.variables(self._student_id).values())
        return values[0] if len(values) == 1 else values

    def check(self, question_id: str) -> CellOutput:
        """Judge the answer in the cell above."""
        question, grading = self._find(question_id), _grading()
        if grading == "autograde" and self._sealed:
            return CellOutput(_SEALED, "0.0", self._observe(question))
        verdict, observation = self._judge_now(question)
        passed = verdict.outcome in (Outcome.RIGHT, Outcome.RECORDED)
        if grading == "validate" and not passed:
            raise Validation(str(verdict))
        extra = (
            "" if passed or self.exam else _help(question, self._student_id, verdict, bool(grading))
        )
        if self._screen is None:
            score = str(float(question.points * passed))
            # What was observed of a model or a function can tell whether it is right.
            kept = observation if grading or not self.exam else None
            return CellOutput(verdict.html(extra), score, kept)
        basis, roles = self._basis(question), ["check", "drawn"] if question.personal else ["check"]
        html = verdict.html(extra + _subject(question, observation))
        return self._screen.output(
            roles, html, str(verdict), lambda: _change(basis, self._basis(question))
        )

    def solution(self, question_id: str) -> CellOutput:
        """Show the worked solution. In assigned homework, it is on other numbers than yours."""
        text = "There are no solutions during an exam."
        if not self.exam:
            text = self._find(question_id).worked_solution(self._student_id)
        return CellOutput(to_html(text), text)

    def summary(self) -> CellOutput:
        """Add up every question in the notebook, whether or not its check has been run."""
        grading = _grading()
        if grading == "autograde" and self._sealed:
            return CellOutput("", "0.0")
        if grading:
            numbers = {name: each.number for name, each in self._assigned.items()}
            contents = Asked({name: numbers.get(name) for name in self._verdicts})
        else:
            contents = contents_of(self.name, self._notebook, list(self._verdicts), self._assigned)
        questions = list(map(self._find, contents.numbers))
        standings = [Standing(q, self._current(q), contents.numbers[q.id]) for q in questions]
        if self.exam and grading != "autograde":
            text = f"{answers_in(standings)}\n\nThe marks come with your feedback."
        else:
            text = marks_by_lesson(standings)
        if contents.written:
            written = count(contents.written, "written answer")
            text += f"\n\nThis leaves out {written}, which a person marks."
        if self.exam and grading == "validate":
            # Or else Validate would announce that every test has passed.
            raise Validation(
                "This cell has not failed, and costs no marks. Validate cannot mark an exam, and "
                f"has no other way to show this notice.\n\n{to_text(text)}"
            )
        if standings and not contents.from_own_file:
            text += "\n\nThis counts the questions in the course's own copy of the checkpoint."
        if self._screen is None:
            return CellOutput(to_html(text), "0.0")

        def state() -> object:
            return self._student, [(self._basis(q), self._verdicts[q.id]) for q in questions]

        counted, why = state(), "An answer or your id has changed. Run this cell again."
        return self._screen.output(
            ["total"], to_html(text), to_text(text), lambda: why * (state() != counted)
        )

    def _find(self, question_id: str) -> Question:
        return self._assigned.get(question_id) or bank.find(question_id)

    def _current(self, question: Question) -> Verdict:
        """The check's verdict while it holds, since later cells may reuse a model or a plot."""
        verdict, basis = self._verdicts.get(question.id, (_UNFINISHED, None))
        if _grading() or basis == self._basis(question):
            return verdict
        return self._judge_now(question)[0]

    def _judge_now(self, question: Question) -> tuple[Verdict, dict[str, Any] | None]:
        """The verdict as it may be shown, and what was observed."""
        grading = _grading()
        basis = None if grading else self._basis(question)
        self._verdicts[question.id] = _UNFINISHED, None
        if basis and (objection := self._objection(question, basis)):
            self._verdicts[question.id] = objection, basis
            return objection, None
        observation = self._observe(question)
        judgement = _judge(question, observation)
        verdict = judgement.verdict if grading == "autograde" else judgement.shown
        self._verdicts[question.id] = verdict, basis
        store.record(question.met_by(self._student_id), verdict, observation["answer"])
        return verdict, observation

    def _observe(self, question: Question) -> dict[str, Any]:
        return {
            "student": self._student_id,
            "exam": self.exam,
            "answer": question.answer.observe(question.variable, self._notebook),
            "crash": self._history.error_of(question.variable),
        }

    def _objection(self, question: Question, basis: _Basis) -> Verdict | None:
        """Why the variable's value is not the answer that is on the screen."""
        if question.personal and not basis.student:
            return self._about_the_id()
        if basis.answer.state is State.FAILED and basis.answer.error:
            return _stopped(question, basis.answer.error)
        for drawn in (each.get(question.id, basis) for each in (self._shown, self._taken)):
            # A student may have taken the line that shows the numbers out of the answer cell.
            rerun = basis.answer.cell_id == drawn.answer.cell_id and basis.answer != drawn.answer
            if drawn.student != basis.student and not rerun:
                return Verdict(Outcome.OUT_OF_DATE, _NEW_ID)
        return basis.answer.objection(question.variable)

    def _basis(self, question: Question) -> _Basis:
        return _Basis(
            self._student if question.personal else "", self._history.origin(question.variable)
        )

    @property
    def _student_id(self) -> str:
        return student_id_in(self._notebook)

    @property
    def _student(self) -> str | None:
        """The id as it draws numbers. None if the variable holds an older one."""
        if not _grading() and self._history.origin(ID_VARIABLE).objection(ID_VARIABLE):
            return None
        return normalised_id(self._student_id)

    def _about_the_id(self) -> Verdict:
        if error := self._history.error_of(ID_VARIABLE):
            return Verdict(
                Outcome.CRASHED,
                f"The `{ID_VARIABLE}` cell at the top stopped with {literal(error.text)}. Type "
                "your name or student id between quotes, and run that cell.",
            )
        return _NO_ID


def rejudge(question: Question, outputs: Iterable[Mapping[str, Any]]) -> Judgement:
    """Judge again what a test cell observed. Its outputs came from a student's process."""
    found = [
        data[OBSERVATION_MIME]
        for output in outputs
        if OBSERVATION_MIME in (data := output.get("data", {}))
    ]
    try:
        return _judge(question, found[-1])
    except Exception:
        return Judgement(Verdict(Outcome.CRASHED, "The check left no answer that could be read."))


def _judge(question: Question, observation: Mapping[str, Any]) -> Judgement:
    student_id = str(observation["student"])
    if question.personal and not normalised_id(student_id):
        verdict = _NO_ID
    else:
        verdict = question.judge(observation["answer"], student_id)
    if observation["crash"] and verdict.outcome is Outcome.NOT_ATTEMPTED:
        verdict = _stopped(question, CellError(*observation["crash"]))
    return Judgement(verdict, student_id, bool(observation["exam"]), observation["answer"])


def _grading() -> str:
    """Either "autograde" or "validate", and nothing in a student's own session."""
    return os.environ.get("NBGRADER_EXECUTION", "")


def _stopped(question: Question, error: CellError) -> Verdict:
    if not error.unknown_name:
        return stopped(error)
    if question.answer.takes_words:
        return stopped(error, "A letter or a word goes in quotes.")
    return stopped(error, "Check the spelling, and run the cells above it.")


def _change(before: _Basis, now: _Basis) -> str:
    if now.student != before.student:
        return _NEW_ID
    return "The answer cell has changed or run again. Run this check again." * (now != before)


def _subject(question: Question, observation: Mapping[str, Any] | None) -> str:
    """Which answer and whose numbers a verdict is about. It stays true in a saved notebook."""
    if observation is None:
        return ""
    answer, parts = observation["answer"], []
    if isinstance(answer, str | int | float):
        parts.append(f"Your answer: {literal(answer)}.")
    if question.personal:
        parts.append(f"Your id: {literal(observation['student'])}.")
    return f'<div style="font-size:.9em">{to_html(" ".join(parts))}</div>'


def _help(question: Question, student_id: str, verdict: Verdict, grading: bool) -> str:
    reread = to_html(f"Reread {lesson_name(question.lesson)}.") if verdict.judged else ""
    if grading:
        return reread
    solution = f'For the worked solution, run `checkpoint.solution("{question.id}")` in a new cell.'
    last = to_html(solution) if question.has_worked_solution else ""
    return question.met_by(student_id).folded_hints(last) + reread
