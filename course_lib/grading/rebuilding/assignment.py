"""An assignment as the grader needs it: the released notebooks, their tests and their files."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbgrader import api
from nbgrader.converters import Autograde
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import find_all_files

from course_lib.errors import InputError
from course_lib.grading.keys.key import Key, key_of, questions_with
from course_lib.grading.rebuilding.edits import edited_since_release
from course_lib.grading.rebuilding.installation import marking_files, versions
from course_lib.grading.rebuilding.matching import grade_id
from course_lib.grading.rebuilding.rebuild import Template
from course_lib.questions.question import Question
from course_lib.text.lists import listed


@dataclass(frozen=True)
class Assignment:
    name: str
    templates: tuple[Template, ...]
    # The instructor's files that lie beside the notebooks, and replace the student's copies.
    files: dict[str, Path]
    # Those of them that the tests need and the students were not given.
    private: frozenset[str] = frozenset()
    # If `course assign` made it.
    key: Key | None = None

    @property
    def questions(self) -> Mapping[str, Question]:
        """By the id that the notebooks check."""
        return questions_with(self.key)

    def digest(self) -> str:
        """It changes with anything that could change a mark: code, data or a library."""
        notebooks = [template.complete for template in self.templates]
        software = digest(versions(notebooks), marking_files())
        return digest(
            [json.dumps(notebooks), software, self.key.digest if self.key else ""], self.files
        )

    def furnish(self, handed: Mapping[str, Path], folder: Path) -> Path:
        """Copy the instructor's files into `folder`, and the student's where there is room."""
        copy_files(self.files, folder)
        for name, path in handed.items():
            with suppress(FileExistsError, NotADirectoryError):
                if not (folder / name).exists():
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(path, folder / name)
        return folder


def copy_files(files: Mapping[str, Path], folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
        # The source may be read-only, and the notebook may need to write or run it.
        (folder / name).chmod(path.stat().st_mode | 0o200)
    return folder


def digest(texts: Iterable[str], files: Mapping[str, Path]) -> str:
    parts = list(texts)
    for name, path in sorted(files.items()):
        with path.open("rb") as file:
            parts += [name, hashlib.file_digest(file, "sha256").hexdigest()]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def load_assignment(course: CourseDirectory, gradebook: api.Gradebook, name: str) -> Assignment:
    notebooks = gradebook.find_assignment(name).notebooks
    released = Path(course.format_path(course.release_directory, ".", name))
    if not notebooks or not all((released / f"{n.name}.ipynb").is_file() for n in notebooks):
        raise InputError(
            f"The released notebooks are not in {released}. "
            f"Run `nbgrader generate_assignment {name} --force` first."
        )
    source = Path(course.format_path(course.source_directory, ".", name))
    templates = tuple(_template(notebook, released) for notebook in notebooks)
    added = course.config.IncludeHeaderFooter
    frame = [Path(course.root, added[part]) for part in ("header", "footer") if added.get(part)]
    for template in templates if _is_released_as_written(course) else ():
        if cells := edited_since_release([source / f"{template.name}.ipynb", *frame], template):
            raise InputError(
                f"{source / template.name}.ipynb has changed since it was released, in "
                f"{listed(cells, 3)}. Run `course teach .` first, or in a folder that it did not "
                f"make, `nbgrader generate_assignment {name} --force`."
            )
    key = key_of(Path(course.root), (c.source for each in templates for c in each.complete.cells))
    if key:
        key.check_is_current()

    found = map(Path, find_all_files(str(source), [*course.ignore, "*.ipynb*"]))
    students_own = Autograde(course, config=course.config).exclude_overwriting.get(name, ())
    files = {
        file.relative_to(source).as_posix(): file
        for file in found
        if file not in (source / own for own in students_own)
    }
    # A file that was kept out of the release may hold solutions, and student code could read it.
    private = {file for file in files if not (released / file).exists()}
    unused = {file for file in private if not _is_named_in(templates, file)}
    files = {file: path for file, path in files.items() if file not in unused}
    return Assignment(name, templates, files, frozenset(private - unused), key)


def _is_released_as_written(course: CourseDirectory) -> bool:
    """An instructor's own preprocessor may rewrite the tests, which then cannot be compared."""
    steps = course.config.GenerateAssignment.get("preprocessors", [])
    return isinstance(steps, list) and all(
        str(getattr(step, "__module__", step)).startswith(("nbgrader.", "course_lib."))
        for step in steps
    )


def _is_named_in(templates: Iterable[Template], file: str) -> bool:
    """Whether the instructor's code names the file, its module or a folder that holds it."""
    *folders, name = file.split("/")
    words = [rf"""["'/]{re.escape(part)}["'/]""" for part in (*folders, name)]
    if name.endswith(".py"):
        words += [rf"(import|from) +{re.escape([*folders, name[:-3]][0])}\b", re.escape(name)]
    cells = (cell for template in templates for cell in template.complete.cells)
    return any(re.search("|".join(words), c.source) for c in cells if c.cell_type == "code")


def _template(entry: api.Notebook, folder: Path) -> Template:
    file = folder / f"{entry.name}.ipynb"
    released = nbformat.reads(file.read_bytes(), as_version=4)
    saved = json.loads(file.read_bytes())
    for cell, as_saved in zip(released.cells, saved["cells"], strict=True):
        # nbformat makes up an id for a cell that has none, and a new one each time.
        if "id" not in as_saved:
            cell.pop("id", None)
    complete = nbformat.from_dict(released)
    originals = {cell.name: cell for cell in entry.source_cells}
    points = {cell.name: cell.max_score for cell in (*entry.grade_cells, *entry.task_cells)}
    if not originals.keys() <= set(map(grade_id, released.cells)):
        raise InputError(
            f"{file} lacks cells that the gradebook lists. "
            f"Run `nbgrader generate_assignment {entry.assignment.name} --force` first."
        )
    for cell in complete.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
        if original := originals.get(grade_id(cell)):
            cell.source = original.source
            cell.metadata.nbgrader["checksum"] = original.checksum
            if original.name in points:
                cell.metadata.nbgrader["points"] = points[original.name]
    return Template(entry.name, released, complete)
