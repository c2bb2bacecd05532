"""Changing files in a class folder so that an interruption, or a second thought, loses nothing."""

import itertools
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# Where a folder goes when a newer one takes its place.
REPLACED = "replaced"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which takes the place of `path` only once it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Another process may be writing the same file.
    draft = path.with_name(f".{path.name}.{os.getpid()}.draft")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        # A student's output can hold half of a surrogate pair.
        draft.write_bytes(text.encode("utf-8", errors="replace"))


def set_aside(folder: Path, attic: Path) -> Path:
    """Move `folder` to the first free one of `attic/1`, `attic/2` and so on."""
    attic.mkdir(parents=True, exist_ok=True)
    places = (attic / str(number) for number in itertools.count(1))
    return Path(shutil.move(folder, next(place for place in places if not place.exists())))
