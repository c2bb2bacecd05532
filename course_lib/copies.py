"""Keep someone's copies of the course's notebooks up to date, and never touch one that they edited.

A folder remembers what it was given. A copy that still says what one of those versions said has
not been edited, however often it was run and saved.
"""

import hashlib
import json
import os
from collections.abc import Callable, Collection
from enum import Enum, auto
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from course_lib import materials
from course_lib.drafts import replacing
from course_lib.errors import InputError

RECORD = ".course-copies.json"
FORMAT_VERSION = 1
# The first release kept no record. This is the one that it would have kept.
_FIRST_RELEASE = Path(__file__).with_name("first_release.json")
_ROLES = ("grade", "solution", "locked", "task", "grade_id", "points")


class Action(Enum):
    ADDED = auto()
    REPLACED = auto()
    PUT_BESIDE = auto()
    HELD_BACK = auto()


class Change(NamedTuple):
    action: Action
    copy: Path
    # Where the new version is, unless it was held back.
    written: Path | None


class Copies:
    def __init__(self, folder: Path) -> None:
        self._record = folder / RECORD
        # For each of the course's files: the digest of the last version given, and the wording of
        # every version given.
        self._given = _read_record(_FIRST_RELEASE) | _read_record(self._record)

    def update(
        self,
        original: Path,
        copy: Path,
        *,
        adapt: Callable[[bytes], bytes] = bytes,
        beside: Path | None = None,
        forbidden: Collection[Action] = (),
    ) -> Change | None:
        """Bring `copy` up to date with `original`, as `adapt` changes it for this folder.

        The new version of an edited copy goes in the folder `beside`, by default the copy's own.
        A `forbidden` action is held back, and is reported again next time.
        """
        name = _name_of(original)
        given = self._given.get(name, {"last": "", "wordings": []})
        shipped = original.read_bytes()
        version = hashlib.sha256(shipped).hexdigest()
        exists = os.path.lexists(copy)
        if exists and given["last"] == version:
            return None

        content = adapt(shipped)
        new = wording(content)
        known = list(dict.fromkeys([*given["wordings"], new]))
        change = None
        if not exists:
            change = Change(Action.ADDED, copy, copy)
        elif _wording_at(copy) in known:
            if copy.read_bytes() != content:
                change = Change(Action.REPLACED, copy, copy)
        elif new not in given["wordings"][-1:]:
            place = _place_beside(copy, beside or copy.parent, known)
            change = Change(Action.PUT_BESIDE, copy, place)

        if change and change.action in forbidden:
            return None if _wording_at(copy) == new else Change(Action.HELD_BACK, copy, None)
        if change and change.written:
            _write(change.written, content)
        earlier = [each for each in known if each != new]
        self._given[name] = {"last": version, "wordings": [*earlier, new]}
        _write(self._record, json.dumps({"format": FORMAT_VERSION, "given": self._given}).encode())
        return change


def wording(content: bytes) -> str:
    """A digest of what a person can write in a notebook: its cells' text, roles and marks.

    Outputs, empty cells, exam mode and the metadata that editors rewrite are no part of it. Any
    other file, and a damaged notebook, is known by its bytes.
    """
    try:
        cells = map(_written, json.loads(content)["cells"])
        content = json.dumps(list(filter(None, cells))).encode()
    except (ValueError, LookupError, TypeError, AttributeError):
        content = content.replace(b"\r\n", b"\n")
    return hashlib.sha256(content).hexdigest()[:32]


def _written(cell: dict[str, Any]) -> list[Any]:
    # Not at the top: it loads the questions, and most starts have no notebook to compare.
    from course_lib.checkpoints.notebook_format import set_up_in, with_set_up

    source = "".join(cell["source"]).replace("\r\n", "\n").strip()
    if (set_up := set_up_in(source)) and set_up.exam:
        source = with_set_up(source, set_up._replace(exam=False))
    label = cell["metadata"].get("nbgrader", {})
    roles = {role: label[role] for role in _ROLES if label.get(role)}
    if "points" in roles:
        roles["points"] = float(roles["points"])
    tags = sorted(cell["metadata"].get("tags", ()))
    return [cell["cell_type"], source, roles, tags] if source or roles else []


def _wording_at(path: Path) -> str:
    """A link is its owner's arrangement, and so counts as an edit."""
    return wording(path.read_bytes()) if path.is_file() and not path.is_symlink() else ""


def _name_of(original: Path) -> str:
    parts = (materials.NOTEBOOKS, materials.EXERCISES, materials.SOLUTIONS)
    part = next(part for part in parts if original.is_relative_to(part))
    return original.relative_to(part.parent).as_posix()


def _place_beside(copy: Path, folder: Path, known: list[str]) -> Path:
    """An earlier new version gives way, unless it has been edited too."""
    labels = ("new version" if number == 1 else f"new version {number}" for number in count(1))
    places = (folder / f"{copy.stem} ({label}){copy.suffix}" for label in labels)
    return next(p for p in places if not os.path.lexists(p) or _wording_at(p) in known)


def _read_record(path: Path) -> dict[str, dict[str, Any]]:
    """Without its record, a folder's later copies count as edited, which loses nothing."""
    try:
        record = json.loads(path.read_bytes())
        if record["format"] <= FORMAT_VERSION:
            return {
                name: {"last": each["last"], "wordings": list(each["wordings"])}
                for name, each in record["given"].items()
            }
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return {}
    raise InputError(f"A newer version of the course made {path.parent}. Install that version.")


def _write(path: Path, content: bytes) -> None:
    # A copy that was cut short must not be taken for someone's work next time.
    with replacing(path) as draft:
        draft.write_bytes(content)
