"""Which questions a running checkpoint asks. Its own file knows, whoever has edited it."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from course_lib.checkpoints.notebook_format import questions_asked, set_up_in, with_bank
from course_lib.content import bank
from course_lib.materials import EXERCISES
from course_lib.questions.assigned import Assigned
from course_lib.questions.question import Question


class Asked(NamedTuple):
    # Each question's id, and its number if a heading gives one.
    numbers: dict[str, int | None]
    # How many answers a person marks.
    written: int = 0
    # False if the notebook's file was not found, and the course's copy was read instead.
    from_own_file: bool = True


def contents_of(
    name: str, namespace: Mapping[str, Any], checked: list[str], assigned: Mapping[str, Assigned]
) -> Asked:
    """The questions in the saved notebook, and then any others that have been checked."""
    known = with_bank(assigned)
    saved = (_asked_in(path, name, known) for path in _own_paths(name, namespace))
    packed = Asked({each.id: each.number for each in assigned.values()})
    asked = next((each for each in saved if each.numbers), packed)
    if not asked.numbers:
        asked = _asked_in(EXERCISES / name / f"{name}.ipynb", name, known)
        asked = asked._replace(from_own_file=False)
        if set(checked) & set(map(bank.predecessor, asked.numbers)):
            asked = asked._replace(numbers={bank.predecessor(k) or k: None for k in asked.numbers})
    return asked._replace(numbers=asked.numbers | {k: asked.numbers.get(k) for k in checked})


def _own_paths(name: str, namespace: Mapping[str, Any]) -> Iterator[Path]:
    """Jupyter and VS Code name the file as it was called when the kernel started."""
    for path in (namespace.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")):
        if isinstance(path, str):
            yield Path(path)
    yield Path(f"{name}.ipynb")
    yield from sorted(Path().glob("*.ipynb"))


def _asked_in(path: Path, name: str, known: Mapping[str, Question]) -> Asked:
    """Nothing, unless the file is a notebook of this checkpoint."""
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        cells = json.loads(path.read_bytes())["cells"]
        set_ups = filter(None, (set_up_in("".join(cell["source"])) for cell in cells))
        if any(each.name == name for each in set_ups):
            labels = [cell.get("metadata", {}).get("nbgrader", {}) for cell in cells]
            written = sum(bool(each.get("solution") and each.get("points")) for each in labels)
            return Asked(questions_asked(cells, known), written)
    return Asked({})
