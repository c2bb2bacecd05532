"""Grade one submission, from its files to its marks. Workers run this, without the gradebook."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode
from nbgrader import utils
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import IgnorePattern, LimitOutput

from course_lib.checking.verdict import Outcome
from course_lib.checkpoints.notebook_format import packed_in
from course_lib.checkpoints.packed import edition_of
from course_lib.grading.classroom.folder import open_course, step_folder
from course_lib.grading.copying.traces import traces_of
from course_lib.grading.rebuilding.assignment import Assignment
from course_lib.grading.rebuilding.choosing import choose
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.grading.rebuilding.notebook_file import HandedCell
from course_lib.grading.rebuilding.rebuild import Template, rebuild
from course_lib.grading.running.kernels import Kernels
from course_lib.grading.running.limits import Limits
from course_lib.grading.running.marking import Mark, mark, show_judgements
from course_lib.grading.running.result import Marked, Ruling
from course_lib.grading.running.run import RunReport, run_notebooks
from course_lib.grading.running.tampering import replaced_tools
from course_lib.questions.seeded import normalised_id
from course_lib.text.lists import listed
from course_lib.text.numbers import count

_OTHER_EDITION = (
    "the notebook is from another version of the handout, with other numbers or options"
)


@dataclass(frozen=True)
class Grader:
    # The course's folder. Its settings may hold classes that cannot be sent to a worker.
    root: Path
    assignment: Assignment
    kernels: Kernels
    limits: Limits

    @cached_property
    def course(self) -> CourseDirectory:
        return open_course(self.root)

    def mark(self, files: Mapping[str, Path]) -> Marked:
        """Writes nothing in the class folder. Raises MachineError if the work could not be run."""
        templates = self.assignment.templates
        choice = choose(templates, files)
        marked = Marked(choice.unreadable, choice.notes, choice.flags)
        if choice.unreadable:
            return marked

        handed = [template for template in templates if template.name in choice.copies]
        notebooks, repairs = {}, {}
        for template in handed:
            name = template.name
            notebooks[name], repairs[name] = rebuild(template, choice.copies[name].matching)
        # One notebook may `%run` another by its released name.
        renamed = {f"{name}.ipynb": files[copy.file] for name, copy in choice.copies.items()}
        copies = choice.copies.values()
        reports = run_notebooks(
            notebooks,
            self.kernels,
            self.limits,
            lambda made: self.assignment.furnish({**files, **renamed}, made / self.assignment.name),
            {cell.source for copy in copies for cell in copy.matching.handed if cell.ran},
        )

        marks: dict[str, Mark] = {}
        for template in handed:
            name, notebook = template.name, notebooks[template.name]
            IgnorePattern(config=self.course.config)(notebook, {})
            given = mark(notebook, self.assignment.questions)
            if self._is_another_edition(choice.copies[name].matching.handed):
                held = {test.name: _OTHER_EDITION for test in _scored_tests(given)}
            else:
                held = _held(given, notebook, template, reports[name])
            prefix = f"{name}: " if len(templates) > 1 else ""
            notes = repairs[name] + reports[name].notes + _notes_on(held)
            marked.notes += [prefix + note for note in notes]
            _enter(marked, name, notebook, given, held)
            LimitOutput(config=self.course.config)(notebook, {})
            marked.notebooks[name] = json.dumps(notebook)
            marks |= {f"{name}/{each.name}": each for each in given if each.name not in held}
        marked.traces = traces_of(_typed_id(marked, marks.values()), marks, notebooks)
        return marked

    def save(self, marked: Marked, files: Mapping[str, Path], student_id: str) -> None:
        """Leave in `autograded/` what `nbgrader autograde` would."""
        course, name = self.course, self.assignment.name
        folder = step_folder(course, course.autograded_directory, name, student_id)
        if folder.exists():
            utils.rmtree(str(folder))
        others = {file: path for file, path in files.items() if ".ipynb" not in file.lower()}
        self.assignment.furnish(others, folder)
        # `nbgrader generate_feedback` hands this whole folder back to the student.
        for file in self.assignment.private:
            (folder / file).unlink()
        for title, text in marked.notebooks.items():
            (folder / f"{title}.ipynb").write_bytes(text.encode())
        self._autograde.set_permissions(name, student_id)

    def _is_another_edition(self, handed: Iterable[HandedCell]) -> bool:
        key, packed = self.assignment.key, packed_in(cell.source for cell in handed)
        return bool(key and packed and edition_of(packed) != key.edition)

    @cached_property
    def _autograde(self) -> Autograde:
        return Autograde(self.course, config=self.course.config)


def _scored_tests(marks: list[Mark]) -> list[Mark]:
    return [each for each in marks if each.is_test and each.max_score and each.score is not None]


def _held(
    marks: list[Mark], notebook: NotebookNode, template: Template, report: RunReport
) -> dict[str, str]:
    """The tests whose automatic mark cannot be trusted, each with the reason."""
    tests, held = _scored_tests(marks), {}
    for test in tests:
        if test.score != test.max_score and (cause := report.absences.cause_of_loss(test)):
            held[test.name] = f"{cause}, which may not happen on the student's computer"
    if passed := {test.name for test in tests if test.score and not test.question}:
        for name, tool in replaced_tools(notebook, template.released).items():
            if name in passed:
                held[name] = f"the notebook replaces `{tool}`, which the test uses"
    return held


def _notes_on(held: Mapping[str, str]) -> list[str]:
    by_cause = defaultdict(list)
    for name, cause in held.items():
        by_cause[cause].append(name)
    return [
        f"{listed(names, 4)} must be marked by hand: {cause}" for cause, names in by_cause.items()
    ]


def _enter(
    marked: Marked, name: str, notebook: NotebookNode, marks: list[Mark], held: Mapping[str, str]
) -> None:
    for given in marks:
        key = f"{name}/{given.name}"
        marked.scores[key] = None if given.name in held else given.score
        if given.name in held:
            marked.held[key] = held[given.name]
        elif given.question and given.judgement:
            question, verdict = given.question, given.judgement.verdict
            marked.rulings[key] = Ruling(
                question.id,
                verdict.outcome,
                verdict.message,
                list(verdict.mistakes),
                question.lesson,
                question.objective,
                question.source,
            )
        elif given.is_test and given.score is None:
            marked.flags.append(f"{given.name} gave a value that cannot be its score")
    show_judgements(notebook, marks)
    marked.untouched += [
        f"{name}/{grade_id(cell)}"
        for cell in notebook.cells
        if utils.is_solution(cell)
        and cell.metadata.nbgrader["checksum"] == utils.compute_checksum(cell)
    ]


def _typed_id(marked: Marked, marks: Iterable[Mark]) -> str:
    """The id under which most questions were answered. Flags a missing or a changing one."""
    spellings = defaultdict(list)
    without_id = 0
    for given in marks:
        if given.question and given.judgement:
            typed_id = given.judgement.student_id
            if variant := normalised_id(typed_id):
                spellings[variant].append(typed_id)
            elif given.question.personal:
                without_id += given.judgement.verdict.outcome is Outcome.NOT_ATTEMPTED
    if without_id and any(marked.scores.values()):
        lost = count(without_id, "question")
        marked.flags.append(f"typed no id that could be read, so {lost} with own numbers scored 0")
    if len(spellings) > 1:
        marked.flags.append("changed the typed id from one question to another")
    return max(spellings.values(), key=len, default=[""])[0]
