"""The source notebooks in a class folder: the course's checkpoints, and each one's mode."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib import materials
from course_lib.checkpoints.notebook_format import ids_checked_in, packed_in, set_up_in, with_set_up
from course_lib.copies import Action, Change, Copies
from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.folder import step_folder
from course_lib.grading.classroom.ledger import record_folder
from course_lib.grading.handouts.contents import contents_of
from course_lib.grading.handouts.converting import read_source
from course_lib.grading.handouts.registering import has_submissions
from course_lib.grading.rebuilding.notebook_file import UnreadableError, read_cells
from course_lib.handout_format import EXAM_KEY, is_exam


class Correction(NamedTuple):
    change: Change
    handed_in: bool


def assignments_in(folder: Path) -> list[str]:
    return sorted({path.parent.name for path in folder.glob("[!.]*/[!.]*.ipynb")})


def update_checkpoints(course: CourseDirectory, gradebook: Gradebook) -> list[Correction]:
    """Add those that the class lacks, and report each correction: made, offered or held back."""
    copies, corrections = Copies(Path(course.root)), []
    for name in assignments_in(materials.SOLUTIONS):
        folder = step_folder(course, course.source_directory, name)
        for original in sorted((materials.SOLUTIONS / name).glob("[!.]*.ipynb")):
            copy = folder / original.name
            released = step_folder(course, course.release_directory, name) / original.name
            handed_in = is_handed_in(course, gradebook, name)
            forbidden = [Action.REPLACED, Action.PUT_BESIDE] if handed_in else []
            # Students may be working on the handout, and would lose marks for other questions.
            if _asked_in(copy) != _asked_in(original):
                forbidden.append(Action.REPLACED)
            change = copies.update(
                original,
                copy,
                adapt=partial(_in_the_mode_of, [copy, released]),
                # In the assignment's own folder, nbgrader would release it as a second notebook.
                beside=folder.parent,
                forbidden=forbidden,
            )
            if change and change.action is not Action.ADDED:
                corrections.append(Correction(change, handed_in))
    return corrections


def set_mode(course: CourseDirectory, name: str, exam: bool) -> None:
    own = step_folder(course, course.source_directory, name) / f"{name}.ipynb"
    is_shipped = (materials.SOLUTIONS / name).is_dir()
    for path in (
        [own] if is_shipped else [each.path for each in contents_of(course, name).notebooks]
    ):
        notebook = read_source(path)
        if is_shipped and not any(set_up_in(cell.source) for cell in notebook.cells):
            raise InputError(f"{path} has lost its `checkpoint = Checkpoint(...)` line.")
        if is_exam(notebook) == exam:
            continue
        if packed_in(cell.source for cell in notebook.cells):
            made_as = "homework" if exam else "a sealed exam"
            raise InputError(f"`course assign` made {name} as {made_as}. Use it to make another.")
        write_text(path, _in_mode(notebook, exam))


def _in_mode(notebook: NotebookNode, exam: bool) -> str:
    set_ups = [(cell, found) for cell in notebook.cells if (found := set_up_in(cell.source))]
    for cell, found in set_ups:
        cell.source = with_set_up(cell.source, found._replace(exam=exam))
    notebook.metadata.pop(EXAM_KEY, None)
    if exam and not set_ups:
        notebook.metadata[EXAM_KEY] = True
    return f"{nbformat.v4.writes(notebook)}\n"


def _in_the_mode_of(earlier: list[Path], shipped: bytes) -> bytes:
    """An exam stays one when it is corrected, or deleted to get a fresh copy."""
    for path in earlier:
        with suppress(FileNotFoundError, InputError):
            if is_exam(read_source(path)):
                return _in_mode(nbformat.v4.reads(shipped.decode()), exam=True).encode()
            break
    return shipped


def _asked_in(path: Path) -> set[str]:
    try:
        return {name for cell in read_cells(path) for name in ids_checked_in(cell.source)}
    except (FileNotFoundError, UnreadableError):
        return set()


def is_handed_in(course: CourseDirectory, gradebook: Gradebook, name: str) -> bool:
    """Work may be held in the record, or wait in submitted/, before the gradebook knows of it."""
    submitted = step_folder(course, course.submitted_directory, name, "*")
    return (
        has_submissions(gradebook, name)
        or (record_folder(course, name) / "attempts").exists()
        or any(Path(submitted.anchor).glob(str(submitted.relative_to(submitted.anchor))))
    )
