"""The software that an assignment runs on: its kernel, the libraries and the course's own code."""

import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager, NoSuchKernel
from nbformat import NotebookNode

import course_lib
from course_lib.errors import InputError

PACKAGE = Path(course_lib.__file__).parent
# Every other file of the package counts, so that a new one cannot be forgotten.
_NO_BEARING = {
    *("authoring", "cli", "lab_settings", "shipped", "workspace.py"),
    *("grading/classroom", "grading/collecting", "grading/handouts", "grading/lms"),
    *("grading/assigning", "grading/assign.py", "checkpoints/cells.py"),
    *("grading/reporting", "grading/export.py", "grading/teach.py"),
    *("grading/mark.py", "grading/marksheets"),
}
_NO_BEARING_ENDINGS = (".js", ".css", ".html", ".md", ".pyi", "__pycache__")


def other_kernel(notebook: NotebookNode) -> KernelSpec | None:
    """The installed kernel that a notebook asks for, unless this Python will do."""
    asked = notebook.metadata.get("kernelspec", {})
    if (name := asked.get("name") or "python3") == "python3":
        return None
    try:
        return KernelSpecManager().get_kernel_spec(name)
    except NoSuchKernel:
        if asked.get("language", "python").lower() == "python":
            return None
        raise InputError(f"The notebook needs the kernel {name}, which is not installed.") from None


def marking_files() -> dict[str, Path]:
    """The course's code and data that can change a mark."""
    return dict(_marking_files_in(PACKAGE, ""))


def _marking_files_in(folder: Path, prefix: str) -> Iterator[tuple[str, Path]]:
    for path in folder.iterdir():
        name = prefix + path.name
        if name in _NO_BEARING or name.endswith(_NO_BEARING_ENDINGS) or path.name.startswith("."):
            continue
        if path.is_dir():
            yield from _marking_files_in(path, f"{name}/")
        else:
            yield name, path


def versions(notebooks: Iterable[NotebookNode]) -> list[str]:
    """Of Python and of every installed package, since a student may import any of them."""
    folders, found = [Path(path) for path in sys.path], {sys.version.split()[0]}
    for spec in filter(None, map(other_kernel, notebooks)):
        found.add(" ".join(spec.argv))
        if program := shutil.which(spec.argv[0]):
            folders += Path(program).parent.parent.glob("lib/python*/site-packages")
    # The names of these folders hold the versions, and are far quicker to read than their files.
    for folder in folders:
        with suppress(OSError):
            found.update(each.name for each in folder.glob("*.dist-info"))
    return sorted(found)
