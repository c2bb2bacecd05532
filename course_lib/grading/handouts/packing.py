"""Put a checked assignment in the release folder and in its zip, unless it is already there."""

import re
import shutil
import zipfile
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbgrader.coursedir import CourseDirectory

from course_lib import handout_format, materials
from course_lib.checkpoints.notebook_format import set_up_in
from course_lib.drafts import replacing
from course_lib.grading.classroom.files import REPLACED, set_aside
from course_lib.grading.classroom.folder import step_folder
from course_lib.grading.handouts.contents import Contents, file_digest, generator_for
from course_lib.grading.handouts.converting import Converted
from course_lib.grading.handouts.install_cell import with_install_cell
from course_lib.grading.handouts.templating import rendered
from course_lib.syllabus import CHECKPOINTS


class WaysIn(NamedTuple):
    """Where students get the course. Either may be empty."""

    install_from: str
    site: str


def zip_of(course: CourseDirectory, name: str) -> Path:
    return Path(course.root, "handouts", f"{name}.zip")


def is_exam(contents: Contents) -> bool:
    return any(handout_format.is_exam(each.released) for each in contents.notebooks)


def is_checkpoint(contents: Contents) -> bool:
    return any(set_up_in(cell.source) for each in contents.notebooks for cell in each.source.cells)


def write_release(course: CourseDirectory, contents: Contents) -> None:
    """The folder appears whole or not at all. The one before it is kept, in case it was edited."""
    folder = step_folder(course, course.release_directory, contents.name)
    present = {
        path.relative_to(folder).as_posix(): file_digest(path)
        for path in folder.rglob("*")
        if path.is_file() and ".ipynb_checkpoints" not in path.parts
    }
    if present == contents.digests:
        return
    draft = folder.with_name(f".{folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    for notebook in contents.notebooks:
        (draft / notebook.path.name).write_bytes(notebook.content)
    for name, path in contents.files.items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, draft / name)
    if folder.exists():
        attic = Path(course.root, REPLACED, Path(course.release_directory).name, contents.name)
        set_aside(folder, attic)
    draft.rename(folder)
    generator_for(course, contents.name).set_permissions(contents.name, ".")


def write_zip(course: CourseDirectory, contents: Contents, ways_in: WaysIn) -> bool:
    """Returns whether it takes the place of a different one."""
    name, path = contents.name, zip_of(course, contents.name)
    guide = rendered(
        handout_format.GUIDE,
        name=name,
        version=materials.version(),
        exam=is_exam(contents),
        is_checkpoint=is_checkpoint(contents),
        notebooks=[each.path.name for each in contents.notebooks],
        last_lesson=CHECKPOINTS.get(name),
        install_from=_requirement(ways_in.install_from),
        site=ways_in.site,
        has_files=bool(contents.files),
    )
    stamp, existed = contents.digest_with(guide).encode(), path.exists()
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as earlier:
            if earlier.comment == stamp:
                return False
    texts = {
        handout_format.GUIDE: guide.encode(),
        handout_format.LABEL: handout_format.label(is_exam(contents)).encode(),
    } | {each.path.name: _handed_out(each, ways_in.site) for each in contents.notebooks}
    with (
        replacing(path) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as pack,
    ):
        pack.comment = stamp
        for file, content in texts.items():
            # An instructor's own guide takes the place of ours.
            if file not in contents.files:
                pack.writestr(f"{name}/{file}", content)
        for file, source in contents.files.items():
            pack.write(source, f"{name}/{file}")
        for entry in pack.infolist():
            entry.external_attr = 0o100644 << 16
    return existed


def withdraw_zip(course: CourseDirectory, name: str) -> None:
    """So that handouts/ holds nothing that is out of date, or that was never checked."""
    if (path := zip_of(course, name)).exists():
        attic = Path(course.root, REPLACED, path.parent.name)
        attic.mkdir(parents=True, exist_ok=True)
        path.replace(attic / path.name)


def _handed_out(notebook: Converted, site: str) -> bytes:
    """Only the zip has the install cell, so it can be added after work has been graded."""
    code = (cell.source for cell in notebook.released.cells if cell.cell_type == "code")
    if not site or not any("course_lib" in source for source in code):
        return notebook.content
    return f"{nbformat.v4.writes(with_install_cell(notebook.released, site))}\n".encode()


def _requirement(install_from: str) -> str:
    """
    >>> _requirement("https://example.org/course.git"), _requirement("course-1-py3-none-any.whl")
    ('git+https://example.org/course.git', 'course-1-py3-none-any.whl')
    """
    is_repository = re.match(r"https?://(?!.*\.(whl|zip|tar\.gz)$)", install_from)
    return f"git+{install_from}" if is_repository else install_from
