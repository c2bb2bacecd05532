"""Changing files in a class folder so that an interruption, or a second thought, loses nothing."""

import itertools
import shutil
from pathlib import Path

from course_lib.drafts import replacing

# Where a folder goes when a newer one takes its place.
REPLACED = "replaced"


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        # A student's output can hold half of a surrogate pair.
        draft.write_bytes(text.encode("utf-8", errors="replace"))


def set_aside(folder: Path, attic: Path) -> Path:
    """Move `folder` to the first free one of `attic/1`, `attic/2` and so on."""
    attic.mkdir(parents=True, exist_ok=True)
    places = (attic / str(number) for number in itertools.count(1))
    return Path(shutil.move(folder, next(place for place in places if not place.exists())))
