"""Which files in an assignment's source folder are handed out, and why the others are not."""

import hashlib
import json
import logging
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import chdir
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import permutations
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import is_grade, is_solution, is_task

from course_lib import materials
from course_lib.copies import wording
from course_lib.errors import InputError
from course_lib.grading.classroom.folder import step_folder
from course_lib.grading.handouts.converting import Converted, convert, read_source
from course_lib.grading.handouts.leaks import Secrets
from course_lib.grading.keys.key import Key, key_of
from course_lib.grading.rebuilding.matching import grade_id

# What editors and operating systems leave in a folder. It is left out without a word.
_CLUTTER = (".*", "Thumbs.db", "desktop.ini", "__MACOSX", "~$*")
BACKUPS = ("*.bak", "*~", "*.orig", "*.old", "*.swp", "*.tmp", "#*#", "*.ipynb?*")
_COPY_MARK = re.compile(r"copy|copi[ae]|kopie|conflict|backup|(?<![a-z])(bak|old)(?![a-z])|\(\d+\)")
_NAMED_AS_SOLUTION = re.compile(
    r"(?<![a-z])(solutions?|answer[ _-]?key|model[ _-]?answers?)(?![a-z])"
)
# After a notebook's name, what nbconvert calls an export whose text cannot be searched.
_EXPORTS = (".pdf", "_files")

# A question or a test: its nbgrader id, and its text.
Task = tuple[str, str]


@dataclass(frozen=True)
class Contents:
    name: str
    notebooks: list[Converted]
    files: dict[str, Path]
    # Each file's name, and the reason.
    left_out: dict[str, str]
    # Those of them that hidden tests use, and that grading supplies.
    private: dict[str, Path]
    # It says what one of the course's checkpoints says, and the course's own tests run those.
    tested: bool
    # If `course assign` made it.
    key: Key | None

    @cached_property
    def digests(self) -> dict[str, str]:
        """Of every file that is handed out, by name."""
        notebooks = {each.path.name: hashlib.sha256(each.content) for each in self.notebooks}
        files = {name: file_digest(path) for name, path in self.files.items()}
        return {name: digest.hexdigest() for name, digest in notebooks.items()} | files

    def digest_with(self, *others: object) -> str:
        return hashlib.sha256(json.dumps([self.digests, others]).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def generator_for(course: CourseDirectory, assignment: str) -> GenerateAssignment:
    """nbgrader's `generate_assignment --force`, without its chatter."""
    own = CourseDirectory(config=course.config, root=course.root, assignment_id=assignment)
    log = logging.getLogger(__name__)
    log.setLevel(logging.CRITICAL)
    return GenerateAssignment(coursedir=own, config=course.config, force=True, log=log)


def contents_of(course: CourseDirectory, name: str) -> Contents:
    folder = step_folder(course, course.source_directory, name)
    found = dict(_files_in(folder, [*course.ignore, *_CLUTTER]))
    paths = [path for path in found.values() if path.parent == folder and path.suffix == ".ipynb"]
    left_out = {
        path.name: f"a copy of {other.name}"
        for path, other in permutations(paths, 2)
        if is_named_as_copy(path.stem, other.stem)
    }
    sources = {path: read_source(path) for path in paths if path.name not in left_out}
    left_out |= _copies_among(sources, name)
    sources = {path: source for path, source in sources.items() if path.name not in left_out}

    generator = generator_for(course, name)
    as_shipped = all(
        _says_the_same(each, materials.SOLUTIONS / name / path.name)
        for path, each in sources.items()
    )
    # The settings name a header and a footer from the class folder.
    with chdir(course.root):
        notebooks = [convert(generator, *each, tested=as_shipped) for each in sources.items()]
    tested = as_shipped and all(
        _says_the_same(each.released, materials.EXERCISES / name / each.path.name)
        for each in notebooks
    )

    secrets = Secrets([each for each in notebooks if tasks_in(each.source.cells)])
    for each in notebooks:
        if not tasks_in(each.source.cells) and (reason := _why_not_notebook(each, secrets)):
            left_out[each.path.name] = reason
    others = {file: path for file, path in found.items() if path not in paths}
    for file, path in others.items():
        if reason := _why_not_file(file, path, [each.stem for each in paths], secrets):
            left_out[file] = reason
    return Contents(
        name,
        [each for each in notebooks if each.path.name not in left_out],
        {file: path for file, path in others.items() if file not in left_out},
        dict(sorted(left_out.items())),
        {f: path for f, path in others.items() if f in left_out and secrets.is_used_by_a_test(f)},
        tested,
        key_of(
            Path(course.root), (cell.source for each in sources.values() for cell in each.cells)
        ),
    )


def tasks_in(cells: Iterable[NotebookNode]) -> set[Task]:
    labelled = (cell for cell in cells if is_grade(cell) or is_solution(cell) or is_task(cell))
    return {(grade_id(cell), cell.source) for cell in labelled}


def is_named_as_copy(name: str, original: str) -> bool:
    """
    >>> [is_named_as_copy(name, "ps1") for name in ("ps1-Copy1", "ps1 (2)", "ps1_holdout")]
    [True, True, False]
    """
    return original in name and bool(_COPY_MARK.search(name.replace(original, " ").lower()))


def are_mostly_the_same(some: set[Task], others: set[Task]) -> bool:
    return 2 * len(some & others) > max(len(some), len(others))


def _copies_among(sources: dict[Path, NotebookNode], assignment: str) -> dict[str, str]:
    """Programs that sync files name a conflicting copy in many ways, so the cells decide."""
    tasks = {path: tasks_in(source.cells) for path, source in sources.items()}
    alike = [(a, b) for a, b in permutations(tasks, 2) if are_mostly_the_same(tasks[a], tasks[b])]
    copies = {
        path.name: f"a copy of {other.name}"
        for path, other in alike
        if path.stem != assignment and (other.stem == assignment or other.stem in path.stem)
    }
    for path, other in alike:
        if path.name not in copies and other.name not in copies:
            raise InputError(
                f"{path.name} and {other.name} hold the same questions. Move one of them out of "
                f"{path.parent}."
            )
    return copies


def _why_not_notebook(notebook: Converted, secrets: Secrets) -> str:
    """For one with no questions. nbgrader removes none of its text."""
    if notebook.name.startswith("Untitled"):
        return "an untitled notebook with no questions"
    if _NAMED_AS_SOLUTION.search(notebook.name.lower()):
        return "named as a solution"
    text = "\n".join(cell.source for cell in notebook.released.cells)
    return "holds a solution or a hidden test" if secrets.are_in_text(text) else ""


def _why_not_file(name: str, path: Path, notebooks: list[str], secrets: Secrets) -> str:
    if path.suffix == ".ipynb":
        return "a notebook in a subfolder"
    if any(fnmatch(path.name.lower(), pattern) for pattern in BACKUPS):
        return "a backup"
    if name.partition("/")[0] in (stem + ending for stem in notebooks for ending in _EXPORTS):
        return "named as an export of the notebook"
    if _NAMED_AS_SOLUTION.search(name.lower()):
        return "named as a solution"
    if secrets.is_linked_by_an_answer(name) and not secrets.is_needed_by_students(name):
        return "part of a model answer"
    if secrets.is_used_by_a_test(name) and not secrets.is_needed_by_students(name):
        return "only hidden tests use it"
    if not path.is_file():
        return "a link to a folder or to nothing"
    return "holds a solution or a hidden test" if secrets.are_in(path) else ""


def _says_the_same(notebook: NotebookNode, shipped: Path) -> bool:
    own = json.dumps(notebook).encode()
    return shipped.is_file() and wording(own) == wording(shipped.read_bytes())


def _files_in(folder: Path, ignored: list[str]) -> Iterator[tuple[str, Path]]:
    def kept(names: list[str]) -> list[str]:
        return sorted(name for name in names if not any(fnmatch(name, each) for each in ignored))

    for parent, folders, names in os.walk(folder):
        folders[:] = kept(folders)
        for name in kept(names) + [each for each in folders if Path(parent, each).is_symlink()]:
            yield Path(parent, name).relative_to(folder).as_posix(), Path(parent, name)
