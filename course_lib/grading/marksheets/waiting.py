"""The answers that wait for a mark, with identical ones as one."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from course_lib.checkpoints.notebook_format import uses_checker
from course_lib.grading.classroom.answers import (
    Answer,
    Cell,
    answers_in,
    labels_of,
    read_notebooks,
    text_of,
)
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.folder import STAMPS
from course_lib.grading.classroom.listing import digest_of
from course_lib.grading.classroom.result_table import StoredResult
from course_lib.grading.classroom.results import CellResult, StudentResult, scores_of
from course_lib.grading.lms.entries import is_work
from course_lib.grading.lms.person import Person
from course_lib.grading.marksheets.anonymity import Anonymiser, typed_id_in, words_in
from course_lib.grading.marksheets.excerpts import (
    Excerpt,
    answer_cells_before,
    as_text,
    excerpts_of,
    excerpts_of_files,
    outputs_of,
    place_of,
)
from course_lib.grading.marksheets.questions import SheetQuestion, SheetQuestions
from course_lib.grading.marksheets.register import AnswerVersion
from course_lib.grading.rebuilding.strays import added_words


@dataclass
class WaitingAnswer:
    question: SheetQuestion
    # Equal for identical answers.
    likeness: str
    excerpts: list[Excerpt]
    # The rest of the student's work that it may depend on.
    context: list[Excerpt]
    students: dict[str, AnswerVersion] = field(default_factory=dict)


class ClassAnswers:
    """The class's answers and marks as they are now."""

    def __init__(self, record: ClassRecord) -> None:
        self.record, self.results = record, scores_of(record)
        self.questions = SheetQuestions(record)
        self.students = {student.student_id: student for student in self.results.students}
        self._by_nbgrader: dict[str, dict[str, Answer]] = {}

    def cell(self, student: str, key: str) -> CellResult | None:
        """None unless the student has a current result."""
        cells = self.students[student].cells if student in self.students else []
        return next((cell for cell in cells if f"{cell.notebook}/{cell.name}" == key), None)

    def manual_score(self, student: str, key: str) -> float | None:
        """Without extra credit. It may be a mark that another member of their team was given."""
        cell = self.cell(student, key)
        if not cell or cell.score is None or not cell.marked_by_hand:
            return None
        own = self.record.sheet.students[student].grades[key].by_hand
        return cell.score if own is None else own

    def version(self, student: str, key: str) -> AnswerVersion:
        if stored := self.record.results.get(student):
            return AnswerVersion(stored.content, *stored.answers.get(key, ("", "")))
        # Only `nbgrader autograde` has graded it.
        if student not in self._by_nbgrader:
            shown = read_notebooks(self.record.shown_folder(student), self.record.sheet.notebooks)
            self._by_nbgrader[student] = answers_in(shown)
        return AnswerVersion("", *self._by_nbgrader[student].get(key, ("", "")))

    def waiting(self) -> list[WaitingAnswer]:
        """In the order of the questions."""
        reader, found = _WorkReader(self), dict[str, WaitingAnswer]()
        for student in self.results.students:
            for answer in reader.waiting_in(student):
                same = found.setdefault(answer.likeness, answer)
                key = answer.question.key
                same.students[student.student_id] = self.version(student.student_id, key)
        anonymiser = Anonymiser(self.record.roster.people.values(), reader.vocabulary)
        for answer in found.values():
            authors = [clue for student in answer.students for clue in reader.clues_to(student)]
            answer.excerpts = anonymiser.anonymous(answer.excerpts, authors)
            answer.context = anonymiser.anonymous(answer.context, authors)
        order = {key: self.questions.in_order(key) for key in self.record.sheet.cells}
        return sorted(found.values(), key=lambda answer: order[answer.question.key])


class _WorkReader:
    def __init__(self, now: ClassAnswers) -> None:
        self.now, self.record = now, now.record
        cells = [cell for cells in now.questions.released.values() for cell in cells]
        self.given = {text_of(cell) for cell in cells}
        self.given_by_id = {cell["id"]: text_of(cell) for cell in cells if "id" in cell}
        models = (
            as_text(now.questions.find(key).model)
            for key, cell in self.record.sheet.cells.items()
            if cell.manual
        )
        self.vocabulary = words_in([*self.given, *models])
        self.typed_ids: dict[str, str] = {}
        self.teams: dict[str, list[str]] = defaultdict(list)
        for student, result in self.record.results.items():
            self.teams[result.attempt or student].append(student)

    def clues_to(self, student: str) -> Iterator[Person]:
        """The student and their team, as the roster, the LMS and the notebook name them."""
        for member in self.teams.get(self._stored(student).attempt, [student]):
            person, result = self.record.roster.people.get(member), self.now.students.get(member)
            names = [sender.name for sender, _ in result.origins] if result else []
            yield person or Person(member)
            yield Person(self.typed_ids.get(member, ""), other_names=tuple(names))

    def _stored(self, student: str) -> StoredResult:
        return self.record.results.get(student) or StoredResult()

    def waiting_in(self, student: StudentResult) -> Iterator[WaitingAnswer]:
        for notebook in student.notebooks:
            names = [c.name for c in notebook.cells if c.score is None and c.max_score]
            if not (names and notebook.path):
                continue
            cells = json.loads(notebook.path.read_bytes())["cells"]
            # Grading keeps no id if it held every check.
            judged = self._stored(student.student_id).traces.get("typed_id")
            typed = judged or typed_id_in("\n".join(map(text_of, cells)))
            self.typed_ids[student.student_id] = typed
            files = self._other_files(student.student_id)
            for name in names:
                if (index := place_of(name, cells)) is not None:
                    question = self.now.questions.find(f"{notebook.name}/{name}")
                    yield self._answer(student.student_id, question, cells, index, files)

    def _other_files(self, student: str) -> dict[str, Path]:
        attempt = self.record.ledger.attempts.get(self._stored(student).attempt)
        names = [
            name
            for name in (attempt.files if attempt else ())
            if not (is_work(name) or name in STAMPS or name in self.record.assignment.files)
        ]
        folder = self.record.files_of(attempt) if attempt and names else Path()
        return {name: folder / name for name in names}

    def _answer(
        self,
        student: str,
        question: SheetQuestion,
        cells: list[Cell],
        index: int,
        files: dict[str, Path],
    ) -> WaitingAnswer:
        """It shows what `answers_in` counts as the answer."""
        labelled = [i for i, cell in enumerate(cells) if labels_of(cell).get("grade_id")]
        start = max((i + 1 for i in labelled if i < index), default=0)
        stop = min((i for i in labelled if i > index), default=len(cells))
        if question.kind == "task":
            # What follows the task is most likely its answer.
            start = index + 1
        elif question.kind == "test":
            start, stop = min(answer_cells_before(index, cells), default=start), index
        excerpts = [
            *_own_question(cells[:start]),
            *excerpts_of(self._own(cells[start:stop]), files),
        ]
        if question.kind == "written":
            context = excerpts_of(self._own(_last_code_answer(cells[:start])))
            results = [each for each in context if each.kind in ("output", "picture")]
            words = [text.split() if kind == "markdown" else text for kind, text in excerpts]
            likeness = digest_of(question.key, words, results)
            return WaitingAnswer(question, likeness, excerpts, context if results else [])

        around = [cell for cell in cells[:start] if cell["cell_type"] == "code"]
        if question.kind == "task":
            around = cells[:start] + cells[stop:]
        elif question.kind == "test":
            excerpts += self._about_test(student, question, cells[index])
        context = [*excerpts_of(self._own(around), files), *excerpts_of_files(files)]
        version = self.now.version(student, question.key)
        likeness = digest_of(question.key, version.text, version.context)
        return WaitingAnswer(question, likeness, excerpts, context)

    def _about_test(self, student: str, question: SheetQuestion, test: Cell) -> Iterator[Excerpt]:
        cause, typed = self._stored(student).held.get(question.key), self.typed_ids[student]
        yield Excerpt("notice", f"The test's mark is held: {cause or 'a person must give it'}")
        # The output of a check is only its score.
        yield from () if question.checked else outputs_of(test)
        for asked in question.checked:
            if asked.personal and typed:
                yield Excerpt("notice", "The solution for this student, in the current handout")
                yield Excerpt("markdown", asked.met_by(typed).solution_on(asked.case(typed)))

    def _own(self, cells: list[Cell]) -> Iterator[Cell]:
        """The cells that the student wrote, and what they added to the instructor's text."""
        for cell in cells:
            labels, text = labels_of(cell), text_of(cell)
            if labels.get("solution"):
                yield cell
            elif not labels.get("grade_id") and text not in self.given:
                given = self.given_by_id.get(cell.get("id"), "")
                added = cell["cell_type"] == "markdown" and given and added_words(text, given)
                yield cell | {"source": added} if added else cell


def _last_code_answer(cells: list[Cell]) -> list[Cell]:
    """With the code after it. A written answer is often about its plot or its output."""
    code = [cell for cell in cells if cell["cell_type"] == "code"]
    answers = [index for index, cell in enumerate(code) if labels_of(cell).get("solution")]
    return code[answers[-1] :] if answers else []


def _own_question(cells: list[Cell]) -> Iterator[Excerpt]:
    """In an assigned question, the cell above the answer shows the student's numbers or options."""
    labels = labels_of(cells[-1]) if cells else {}
    if labels.get("locked") and not labels.get("grade") and uses_checker(text_of(cells[-1])):
        yield from outputs_of(cells[-1])
