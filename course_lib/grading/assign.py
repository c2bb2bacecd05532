"""`course assign`: make an assignment from chosen or drawn questions, and hand it out."""

import re
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbgrader.coursedir import CourseDirectory

from course_lib.checkpoints.notebook_format import packed_in
from course_lib.checkpoints.packed import edition_of
from course_lib.errors import InputError
from course_lib.grading.assigning.advice import numbered, weak_points
from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.assigning.notebook import source_notebook
from course_lib.grading.assigning.selecting import Wanted, check_request, selected
from course_lib.grading.classroom.files import REPLACED, set_aside, write_text
from course_lib.grading.classroom.folder import open_course, open_gradebook, step_folder
from course_lib.grading.handouts.sources import is_handed_in
from course_lib.grading.keys.freezing import frozen
from course_lib.grading.keys.key import Key, class_secret, key_path, read_key
from course_lib.grading.keys.offers import Offer
from course_lib.grading.rebuilding.notebook_file import read_cells
from course_lib.grading.teach import described, hand_out
from course_lib.questions.assigned import id_at
from course_lib.questions.seeded import Draw
from course_lib.syllabus import CHECKPOINTS


class Made(NamedTuple):
    complete: bool
    report: str


def assign(root: Path, name: str, wanted: Wanted, *, replace: bool = False) -> Made:
    course = open_course(root)
    with open_gradebook(course) as gradebook:
        catalogue = Catalogue(Path(course.root))
        _check_name(name, catalogue)
        check_request(wanted)
        exams = {key.name for keys in catalogue.uses.values() for key in keys if key.exam}
        if name in exams and not wanted.exam:
            raise InputError(
                f"{name} is a sealed exam, and homework holds its answers. Add --exam, or choose "
                "another name."
            )
        folder = step_folder(course, course.source_directory, name)
        notes: list[str] = []
        if replace or not _is_made(folder, catalogue.root, name, wanted):
            sat = {each for each in exams if is_handed_in(course, gradebook, each)}
            offers, notes = selected(catalogue, name, wanted, sat)
            key = _key_for(catalogue.root, name, wanted, offers)
            if is_handed_in(course, gradebook, name) and key.edition not in _editions(course, name):
                raise InputError(
                    f"Work has been handed in for {name}, so it cannot get other questions. "
                    "Choose another name."
                )
            _write(course, folder, key)
        (handout,) = hand_out(course, gradebook, [name])
    key, (first, *rest) = read_key(catalogue.root, name), described(handout)
    lines = [
        *numbered(key, catalogue),
        "",
        f"To read or edit it, open {folder.relative_to(course.root) / name}.ipynb. After an edit, "
        "run: course teach .",
        f"handouts/{name}.zip  {first}",
        *(f"    {line}" for line in rest),
        *notes,
        *(weak_points(key) if key.exam else ()),
    ]
    return Made(not handout.fault, "\n".join(lines))


def _check_name(name: str, catalogue: Catalogue) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name):
        raise InputError(
            f"{shlex.quote(name)} cannot name an assignment. Use up to 64 letters, digits, "
            "hyphens and underscores, as in week_1."
        )
    if name in CHECKPOINTS:
        raise InputError(f"{name} is one of the course's checkpoints. Choose another name.")
    if name in catalogue.offers and not key_path(catalogue.root, name).exists():
        raise InputError(f"{name} is a question. Name the assignment first: course assign NAME ID")


def _is_made(folder: Path, root: Path, name: str, wanted: Wanted) -> bool:
    """Whether this very request has made it. Any other one must not take its place unasked."""
    has_key = key_path(root, name).exists()
    if not folder.exists() and not has_key:
        return False
    if has_key and read_key(root, name).request == list(wanted):
        return folder.exists()
    raise InputError(
        f"There is an assignment called {name} already, which was made in another way. Choose "
        "another name. If no student has its handout yet, you can add --replace; the old one "
        f"then moves to {REPLACED}/."
    )


def _key_for(root: Path, name: str, wanted: Wanted, offers: Sequence[Offer]) -> Key:
    secret = class_secret(root)
    entries = {
        id_at(number): frozen(offer, _seed_for(secret, name, offer.id), root, exam=wanted.exam)
        for number, offer in enumerate(offers, 1)
    }
    return Key(root, name, wanted.exam, list(wanted), entries)


def _seed_for(secret: str, name: str, question_id: str) -> str:
    return f"{Draw(secret, name, question_id).integer(0, 2**63):x}"


def _editions(course: CourseDirectory, name: str) -> set[str]:
    """Of each notebook that students may have been given under this name."""
    release = step_folder(course, course.release_directory, name)
    earlier = Path(course.root, REPLACED, Path(course.release_directory).name, name)
    return set(map(_edition_in, [release / f"{name}.ipynb", *earlier.glob(f"*/{name}.ipynb")]))


def _edition_in(notebook: Path) -> str:
    with suppress(FileNotFoundError, InputError):
        return edition_of(packed_in(cell.source for cell in read_cells(notebook)))
    return ""


def _write(course: CourseDirectory, folder: Path, key: Key) -> None:
    """The key goes first, so that the same command can finish a run that was stopped."""
    path = folder / f"{key.name}.ipynb"
    if not key.path.exists() and _edition_in(path) == key.edition:
        # Only the key was lost, and the notebook may have been edited.
        write_text(key.path, key.text)
        return
    text = f"{nbformat.v4.writes(source_notebook(key))}\n"
    if folder.exists() or key.path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        attic = Path(course.root, REPLACED, Path(course.source_directory).name, key.name)
        kept = set_aside(folder, attic)
        if key.path.exists():
            key.path.replace(kept / key.path.name)
    write_text(key.path, key.text)
    write_text(path, text)
