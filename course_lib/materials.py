"""Where the lessons and checkpoints are: inside an installed wheel, or beside the package."""

import json
import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
ROOT = _PACKAGE / "shipped" if (_PACKAGE / "shipped").is_dir() else _PACKAGE.parent

NOTEBOOKS = ROOT / "notebooks"
EXERCISES = ROOT / "exercises"
SOLUTIONS = ROOT / "solutions"


def lesson_prose() -> list[str]:
    """The Markdown cells of the lessons, the glossary and the cheat sheet."""
    return [
        "".join(cell["source"])
        for path in NOTEBOOKS.glob("*.ipynb")
        for cell in json.loads(path.read_bytes())["cells"]
        if cell["cell_type"] == "markdown"
    ]


@cache
def lesson_words() -> frozenset[str]:
    """In lower case. They stand for the common words of English."""
    return frozenset(re.findall(r"[^\W_]+", " ".join(lesson_prose()).casefold()))


def version() -> str:
    # Not at the top, since it takes as long to import as `course --help` takes to run.
    from importlib import metadata

    return metadata.version("regression-metrics-course")
