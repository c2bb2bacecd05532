"""`course refresh`: lesson outputs, the questions in solutions/, and exercises/."""

import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_lib.authoring.lesson_cells import with_derived_cells
from course_lib.authoring.lessons import executed
from course_lib.authoring.minutes import state_minutes
from course_lib.checkpoints.cells import METADATA, expanded
from course_lib.errors import InputError
from course_lib.materials import EXERCISES, NOTEBOOKS, ROOT, SOLUTIONS

# How a picture is rendered differs from one machine to the next. Its alt text does not.
_PNG = re.compile(r"iVBORw0KGgo[\w+/=]+")


def sources() -> list[Path]:
    return sorted(NOTEBOOKS.glob("*.ipynb")) + sorted(SOLUTIONS.glob("*/[!.]*.ipynb"))


def refresh(names: Sequence[str] = ()) -> Iterator[Path]:
    """Rewrite what is derived from the notebooks with these names, or from all of them."""
    if not (ROOT / "nbgrader_config.py").exists():
        raise InputError("`course refresh` rewrites the course's sources: run it from a checkout.")
    wanted = {Path(name).stem for name in names}
    if unknown := wanted - {source.stem for source in sources()}:
        raise InputError(f"There is no lesson or checkpoint called {', '.join(sorted(unknown))}.")
    for source in sources():
        if source.stem in wanted or not wanted:
            for path, notebook in derived_from(source).items():
                if is_stale(path, notebook) or wanted:
                    path.parent.mkdir(exist_ok=True)
                    nbformat.write(notebook, path)
                    yield path.relative_to(ROOT)


def derived_from(source: Path) -> dict[Path, NotebookNode]:
    """What each file that depends on this lesson or checkpoint should hold."""
    notebook = nbformat.read(source, as_version=4)
    if source.parent == NOTEBOOKS:
        notebook = executed(with_derived_cells(notebook))
        state_minutes(notebook)
        notebook.metadata = nbformat.from_dict(METADATA)
        return {source: notebook}
    notebook = expanded(notebook)
    return {
        source: notebook,
        EXERCISES / source.relative_to(SOLUTIONS): _released(notebook, source),
    }


def is_stale(path: Path, fresh: NotebookNode) -> bool:
    return not path.exists() or comparable(nbformat.read(path, as_version=4)) != comparable(fresh)


def comparable(notebook: NotebookNode) -> str:
    return _PNG.sub("PNG", nbformat.writes(notebook))


def _released(notebook: NotebookNode, source: Path) -> NotebookNode:
    from course_lib.grading.release import release

    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(ROOT / "nbgrader_config.py", scratch)
        copy = Path(scratch, source.relative_to(ROOT))
        copy.parent.mkdir(parents=True)
        nbformat.write(notebook, copy)
        release(Path(scratch))
        return nbformat.read(Path(scratch, EXERCISES.name, source.relative_to(SOLUTIONS)), 4)
