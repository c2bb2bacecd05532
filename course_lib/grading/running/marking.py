"""Mark a notebook that has been run: by nbgrader's rule, or by judging a question again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from nbformat import NotebookNode, from_dict
from nbgrader.utils import determine_grade, is_grade, is_locked, is_solution

from course_lib.checking.verdict import Outcome, Verdict
from course_lib.checkpoints.checks import Judgement, rejudge
from course_lib.checkpoints.notebook_format import MARKDOWN_OUTPUT, question_checked_by, show_line
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.grading.running.conversation import STOPPED
from course_lib.questions.question import Question
from course_lib.questions.seeded import normalised_id
from course_lib.text.markup import literal


@dataclass(frozen=True)
class Mark:
    cell: NotebookNode
    # None if a person has to give it.
    score: float | None
    max_score: float
    question: Question | None = None
    judgement: Judgement | None = None

    @property
    def name(self) -> str:
        return grade_id(self.cell)

    @property
    def is_test(self) -> bool:
        return self.cell.cell_type == "code" and not is_solution(self.cell)

    @property
    def failure(self) -> str:
        """The error that the cell raised, if any."""
        errors = (each for each in self.cell.get("outputs", ()) if each.output_type == "error")
        return next((f"{e.ename}: {e.evalue[:300]}".removesuffix(": ") for e in errors), "")


def mark(notebook: NotebookNode, questions: Mapping[str, Question]) -> list[Mark]:
    return [_mark(cell, questions) for cell in notebook.cells if is_grade(cell)]


def _mark(cell: NotebookNode, questions: Mapping[str, Question]) -> Mark:
    points = float(cell.metadata.nbgrader["points"])
    if not points and not question_checked_by(cell.source, questions):
        # A dropped question, which nobody need mark.
        return Mark(cell, 0.0, points)
    question = None if is_solution(cell) else question_checked_by(cell.source, questions)
    if question:
        judgement = rejudge(question, cell.outputs)
        for output in cell.outputs:
            if output.get("ename") == STOPPED:
                judgement = Judgement(Verdict(Outcome.CRASHED, literal(output.evalue)))
            elif "ename" in output and judgement.verdict.outcome is Outcome.CRASHED:
                cause = literal(f"{output.ename}: {output.evalue}"[:300])
                judgement = Judgement(Verdict(Outcome.CRASHED, f"The check stopped with {cause}."))
        return Mark(cell, points * judgement.verdict.correct, points, question, judgement)
    try:
        return Mark(cell, determine_grade(cell)[0], points)
    except (ValueError, KeyError):
        # The test's value is above its marks, or has no text. nbgrader gives up on the student.
        return Mark(cell, None, points)


# Many students get the same verdict.
_html = lru_cache(maxsize=1024)(Verdict.html)


def show_judgements(notebook: NotebookNode, marks: Iterable[Mark]) -> None:
    """Replace what the student's process said, so that Formgrader shows the verdict that counts,
    under the numbers and the options that it is about."""
    by_source = {cell.source: cell for cell in notebook.cells if is_locked(cell)}
    for each in marks:
        if not (each.question and each.judgement):
            continue
        data = {"text/plain": str(each.score), "text/html": _html(each.judgement.verdict)}
        count = each.cell.execution_count
        result = {"output_type": "execute_result", "execution_count": count, "metadata": {}}
        each.cell.outputs = [from_dict(result | {"data": data})]
        if cell := by_source.get(show_line(each.question.id)):
            typed_id = each.judgement.student_id
            parts = each.question.own_parts(typed_id) if normalised_id(typed_id) else []
            cell.outputs = list(map(_markdown_output, parts))


def _markdown_output(text: str) -> NotebookNode:
    data = {"text/plain": text, "text/markdown": text}
    return from_dict({"output_type": "display_data", "data": data, "metadata": MARKDOWN_OUTPUT})
