"""`course mark`: write marking sheets, or read them back and bring the reports up to date."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from course_lib.errors import InputError
from course_lib.grading.classroom.class_record import ClassRecord
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.folder import find_assignment, open_course, open_gradebook
from course_lib.grading.classroom.gradebook import Recorder
from course_lib.grading.classroom.lock import alone
from course_lib.grading.classroom.mark_sheet import MarkSheet
from course_lib.grading.classroom.results import ClassResults, results_of
from course_lib.grading.marksheets.entering import MarkEntry
from course_lib.grading.marksheets.issuing import Issuer
from course_lib.grading.marksheets.markers import markers_in
from course_lib.grading.marksheets.reading import (
    Refusal,
    ReturnedBook,
    RowPlace,
    read_back,
    workbooks_among,
)
from course_lib.grading.marksheets.register import Register, read_register
from course_lib.grading.marksheets.rescaling import enter_rescaled, marks_to_rescale
from course_lib.grading.marksheets.summaries import SheetsRead, SheetsWritten, markers_table
from course_lib.grading.marksheets.waiting import ClassAnswers
from course_lib.grading.reporting.places import free_stem, grades_folder
from course_lib.grading.reporting.reports import write_reports
from course_lib.grading.reporting.spreadsheet import UTF8_MARK, csv_text
from course_lib.text.numbers import count


def write_sheets(
    root: Path, assignment: str, markers: str | None = None, rescale: bool = False
) -> SheetsWritten:
    chosen = None if markers is None else markers_in(markers)
    with _opened(root, assignment) as (now, register):
        now, rescaled = _rescale(now) if rescale else (now, [])
        if not any(student.notebooks for student in now.results.students):
            raise InputError(
                f"No work for {now.record.name} has a current result. "
                f"First run: course grade {shlex.quote(now.record.name)}"
            )
        issuer = Issuer(now, register)
        issue = issuer.write(chosen)
        questions = {a.question.key: a.question for book in issue.written for a in book.answers}
        notes = [question.note for question in questions.values() if question.note]
        notes += [*rescaled, *_notes_on_old_rubrics(issuer.entry), *_offers_to_rescale(now)]
        results = _refresh(now, register)[0] if issue.copied or rescale else now.results
        return SheetsWritten(issue, results, notes)


def read_sheets(
    root: Path,
    assignment: str,
    files: Sequence[Path],
    overrule: bool = False,
    old_rubric: bool = False,
    rescale: bool = False,
) -> SheetsRead:
    """A folder stands for the workbooks in it."""
    paths = workbooks_among(files)
    with _opened(root, assignment) as (now, register):
        books: dict[str, ReturnedBook] = {}
        unusable = []
        for path in paths:
            try:
                book = read_back(path, register)
                books.setdefault(book.digest, book)
            except InputError as error:
                unusable.append(Refusal(RowPlace(str(path)), str(error)))
        if not books:
            raise InputError("\n".join(f"{file}: {cause}" for file, cause in unusable))
        now, rescaled = _rescale(now) if rescale else (now, [])
        entry = MarkEntry(now, register, overrule, old_rubric, rescale)
        intake = entry.take(list(books.values()))
        intake.refusals += unusable
        intake.notes += rescaled
        register.save()
        entry.recorder.commit()

        given: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for student, key in _marked_cells(entry):
            for mark in entry.authors(student, key):
                given[now.questions.find(key).title][mark.marker].append(entry.worth(mark))
        results, written = _refresh(now, register)
        return SheetsRead(intake, results, given, written)


@contextmanager
def _opened(root: Path, assignment: str) -> Iterator[tuple[ClassAnswers, Register]]:
    course = open_course(root)
    with open_gradebook(course) as gradebook:
        name = find_assignment(gradebook, assignment).name
        with alone(course, name):
            register = read_register(gradebook, name)
            record = ClassRecord(course, gradebook, name)
            record.notice_submitted()
            yield ClassAnswers(record), register


def _rescale(now: ClassAnswers) -> tuple[ClassAnswers, list[str]]:
    """The answers as they are afterwards, and a note on what was done."""
    marks = list(marks_to_rescale(now))
    enter_rescaled(now, marks)
    return ClassAnswers(now.record), [f"Rescaled {count(len(marks), 'earlier mark')}."]


def _offers_to_rescale(now: ClassAnswers) -> list[str]:
    students = Counter(now.questions.find(mark.key).title for mark in marks_to_rescale(now))
    return [
        f"The points of {title} changed after it was marked for {count(number, 'student')}. To "
        f"keep those marks in proportion, run: course mark {shlex.quote(now.record.name)} --rescale"
        for title, number in students.items()
    ]


def _refresh(now: ClassAnswers, register: Register) -> tuple[ClassResults, list[Path]]:
    record = now.record
    record.sheet = MarkSheet(record.gradebook, record.name)
    results = results_of(record, remember=True)
    Recorder(record).enter_lateness(results)
    written = write_reports(record.course, record.gradebook, record.name, (), results)
    stem = free_stem(f"{record.name}_markers", record.gradebook)
    table = grades_folder(record.course) / f"{stem}.csv"
    write_text(table, UTF8_MARK + csv_text(markers_table(register)))
    return results, [*written, table]


def _marked_cells(entry: MarkEntry) -> list[tuple[str, str]]:
    cells = entry.now.record.sheet.cells
    keys = [key for key, cell in cells.items() if cell.max_score]
    marked = [each for each, marks in entry.register.marks.items() if marks and each[1] in keys]
    return sorted(marked, key=lambda each: keys.index(each[1]))


def _notes_on_old_rubrics(entry: MarkEntry) -> list[str]:
    earlier: Counter[str] = Counter()
    for student, key in _marked_cells(entry):
        question = entry.now.questions.find(key)
        given = (entry.register.columns_of(mark.code) for mark in entry.authors(student, key))
        columns = (each for each in given if each.points == question.columns.points)
        earlier[question.title] += not all(map(question.columns.agrees_with, columns))
    return [
        f"{title} keeps {count(number, 'mark')} from before its rubric changed."
        for title, number in earlier.items()
        if number
    ]
