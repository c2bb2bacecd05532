"""Write everything that people read once a class is graded."""

import csv
import hashlib
import io
import os
import re
import shutil
import zipfile
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.drafts import replacing
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.folder import (
    STAMPS,
    find_assignment,
    step_folder,
    student_folders,
)
from course_lib.grading.classroom.results import ClassResults, StudentResult, load_results
from course_lib.grading.classroom.roster import Roster, load_roster
from course_lib.grading.reporting.all_cores import meanwhile, on_all_cores
from course_lib.grading.reporting.class_report import class_page
from course_lib.grading.reporting.origins import feedback_prefixes, own_origins
from course_lib.grading.reporting.places import free_stem, grades_folder, link_to, page_name
from course_lib.grading.reporting.student_page import student_page
from course_lib.grading.reporting.tables import grades_csv, questions_csv
from course_lib.grading.reporting.term.writing import write_term
from course_lib.grading.reporting.transcript import Released, read_released


class FeedbackFile(NamedTuple):
    path: Path
    # Of all that the page says. It is also the page's first line, in a comment.
    digest: str


def write_reports(
    course: CourseDirectory,
    gradebook: Gradebook,
    assignment: str,
    notes: Sequence[str] = (),
    results: ClassResults | None = None,
) -> list[Path]:
    """Bring the students' pages in `feedback/` and the files in `grades/` up to date.

    Call it once, after the gradebook is committed. `notes` are for the instructor, and join those
    on the last download. Returns the files in `grades/`, the class report first.
    """
    results = results or load_results(course, gradebook, assignment)
    names = sorted(notebook.name for notebook in find_assignment(gradebook, assignment).notebooks)
    release = step_folder(course, course.release_directory, assignment)
    released = {name: read_released(release / f"{name}.ipynb") for name in names}
    pages = _refresh_pages(course, results, released, page_name(assignment, names))
    _remove_other_pages(course, assignment, {page.path for page in pages.values()})

    grades = grades_folder(course)
    report, table = grades / f"{assignment}.html", grades / f"{assignment}.csv"
    by_question = grades / f"{free_stem(f'{assignment}_questions', gradebook)}.csv"
    archive = grades / f"{assignment}_feedback.zip"
    roster = load_roster(course, gradebook, assignment)

    def write_own_files() -> None:
        links = {student: link_to(page.path, course) for student, page in pages.items()}
        all_notes = list(dict.fromkeys([*results.notes, *notes]))
        write_text(report, class_page(results, released, links, all_notes))
        _refresh_table(table, results)
        write_text(by_question, questions_csv(results, released))
        _refresh_zip(archive, _by_name_in_zip(pages, results, roster))

    with meanwhile(write_own_files):
        return [report, table, by_question, archive, *write_term(course, gradebook, results)]


def _by_name_in_zip(
    pages: Mapping[str, FeedbackFile], results: ClassResults, roster: Roster
) -> dict[str, FeedbackFile]:
    origins, ending, copies = (
        own_origins(results, roster),
        f"{results.assignment}_feedback.html",
        {},
    )
    for student, page in pages.items():
        for prefix in feedback_prefixes(student, origins, roster):
            # A team's members can share one place in the LMS.
            copies[f"{student}_{ending}" if prefix + ending in copies else prefix + ending] = page
    return copies


def _refresh_pages(
    course: CourseDirectory, results: ClassResults, released: Mapping[str, Released], name: str
) -> dict[str, FeedbackFile]:
    """Write each page that does not already say what it should."""
    shared = _digest(version("regression-metrics-course"), [b.by_id for b in released.values()])
    students = [student for student in results.students if student.status != "missing"]
    pages = {}
    for student in students:
        folder = step_folder(
            course, course.feedback_directory, results.assignment, student.student_id
        )
        pages[student.student_id] = FeedbackFile(folder / name, _digest(shared, student))

    def write(student: StudentResult) -> None:
        path, digest = pages[student.student_id]
        text = student_page(student, results.assignment, released)
        path.parent.mkdir(parents=True, exist_ok=True)
        _copy_stamps(course, results.assignment, student.student_id, path.parent)
        write_text(path, f"<!-- {digest} -->\n{text}")

    due = [s for s, page in zip(students, pages.values(), strict=True) if not _is_written(page)]
    on_all_cores(write, due, least_each=40)
    return pages


def _remove_other_pages(course: CourseDirectory, assignment: str, keep: Collection[Path]) -> None:
    """Such as the page of a student whose work turned out to be another's."""
    folders = student_folders(course, course.feedback_directory, assignment).values()
    in_use = {page.parent for page in keep}
    for page in [page for folder in folders for page in Path(folder).glob("*.html")]:
        if page not in keep and _digest_in(page):
            page.unlink()
            if page.parent not in in_use:
                for name in STAMPS:
                    page.with_name(name).unlink(missing_ok=True)
                with suppress(OSError):
                    os.removedirs(page.parent)


def _refresh_table(table: Path, results: ClassResults) -> None:
    """A file for upload that was filled from other scores must not stay, to be sent by mistake."""

    def scores(text: str) -> list[list[str]]:
        with suppress(csv.Error):
            return [row[:4] for row in csv.reader(io.StringIO(text, newline=""))]
        return []

    text = grades_csv(results)
    before = table.read_bytes().decode(errors="replace") if table.is_file() else ""
    if scores(before) != scores(text):
        for suffix in (".csv", ".tsv", ".txt", ".xls"):
            table.with_name(f"{results.assignment}_upload{suffix}").unlink(missing_ok=True)
    write_text(table, text)


def _refresh_zip(archive: Path, copies: Mapping[str, FeedbackFile]) -> None:
    digest = _digest({name: page.digest for name, page in copies.items()}).encode()
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(archive) as existing:
        if existing.comment == digest:
            return
    with replacing(archive) as draft, zipfile.ZipFile(draft, "w", strict_timestamps=False) as pack:
        pack.comment = digest
        for name, page in copies.items():
            entry = name.encode(errors="replace").decode()
            pack.write(page.path, entry, zipfile.ZIP_DEFLATED, compresslevel=1)


def _digest(*sources: object) -> str:
    return hashlib.sha256(ascii(sources).encode()).hexdigest()


def _is_written(page: FeedbackFile) -> bool:
    return _digest_in(page.path) == page.digest


def _digest_in(page: Path) -> str:
    """Empty unless it is a page that was written here."""
    with suppress(OSError), page.open("rb") as file:
        if found := re.fullmatch(rb"<!-- ([0-9a-f]{64}) -->\n", file.readline(100)):
            return found[1].decode()
    return ""


def _copy_stamps(course: CourseDirectory, assignment: str, student: str, folder: Path) -> None:
    """`nbgrader release_feedback` stops at a folder without these, even for work from an LMS."""
    submitted = step_folder(course, course.submitted_directory, assignment, student)
    for name in STAMPS:
        if (submitted / name).is_file() and not (submitted / name).is_symlink():
            shutil.copyfile(submitted / name, folder / name)
        else:
            # With no secret of the student's own, a guessable one would publish their page.
            made_up = "" if name == "timestamp.txt" else os.urandom(32).hex()
            (folder / name).write_text(made_up, encoding="utf-8")
