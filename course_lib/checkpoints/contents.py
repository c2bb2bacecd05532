"""Which questions a running checkpoint asks. Its own file knows, whoever has edited it."""

import json
import os
from collections.abc import Iterator, Mapping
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
    # False if the notebook's file was not found, and the course's copy was read instead.
    from_own_file: bool = True


def contents_of(
    name: str, namespace: Mapping[str, Any], checked: list[str], assigned: Mapping[str, Assigned]
) -> Asked:
    """The questions in the saved notebook, and then any others that have been checked."""
    known = with_bank(assigned)
    saved = (_asked_in(path, name, known) for path in _own_paths(name, namespace))
    own: dict[str, int | None] = next(
        filter(None, saved), {each.id: each.number for each in assigned.values()}
    )
    if own:
        return Asked(own | {each: own.get(each) for each in checked})
    shipped = _asked_in(EXERCISES / name / f"{name}.ipynb", name, known)
    if set(checked) & set(map(bank.predecessor, shipped)):
        shipped = {bank.predecessor(each) or each: None for each in shipped}
    return Asked(shipped | {each: shipped.get(each) for each in checked}, from_own_file=False)


def _own_paths(name: str, namespace: Mapping[str, Any]) -> Iterator[Path]:
    """Jupyter and VS Code name the file as it was called when the kernel started."""
    for path in (namespace.get("__vsc_ipynb_file__"), os.environ.get("JPY_SESSION_NAME")):
        if isinstance(path, str):
            yield Path(path)
    yield Path(f"{name}.ipynb")
    yield from sorted(Path().glob("*.ipynb"))


def _asked_in(path: Path, name: str, known: Mapping[str, Question]) -> dict[str, int | None]:
    """Nothing, unless the file is a notebook of this checkpoint."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        set_ups = filter(None, (set_up_in("".join(cell["source"])) for cell in cells))
        return questions_asked(cells, known) if any(each.name == name for each in set_ups) else {}
    except (OSError, ValueError, KeyError, TypeError):
        return {}
