"""The files in a folder of students' work, listed without reading them, the unsafe ones marked."""

import hashlib
import json
import os
import stat
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

MB = 1_000_000
MAX_FILE_BYTES = 200 * MB
_in_order = json.JSONEncoder(sort_keys=True).encode
_CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class File:
    name: str
    size: int
    modified: tuple[float, ...]
    open: Callable[[], IO[bytes]]
    # Why it must not be read, if it must not.
    fault: str = ""


def in_folder(folder: Path | str, prefix: str = "") -> list[File]:
    """A folder's own files come before those of its folders. `prefix` goes before each name."""
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        return []
    files, deeper = [], []
    for entry in entries:
        if is_clutter(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            deeper += in_folder(entry.path, f"{prefix}{entry.name}/")
        else:
            files.append(on_disk(entry.path, prefix + entry.name))
    return files + deeper


def on_disk(path: Path | str, name: str) -> File:
    status = os.lstat(path)
    # A link could lead to the solutions, and a pipe would never end.
    is_file = stat.S_ISREG(status.st_mode)
    fault = size_fault(status.st_size) if is_file else "it is a link, or not an ordinary file"
    return File(name, status.st_size, (status.st_mtime,), lambda: Path(path).open("rb"), fault)


def size_fault(size: int) -> str:
    if size <= MAX_FILE_BYTES:
        return ""
    return f"it comes to {size / MB:,.0f} MB, past the limit of {MAX_FILE_BYTES // MB} MB a file"


def is_clutter(name: str) -> bool:
    return name in _CLUTTER or (name.startswith(".") and name not in (".", ".."))


def file_digests(folder: Path, names: Iterable[str]) -> dict[str, str]:
    """The SHA-256 of each of these files that is there."""
    digests = {}
    for name in names:
        try:
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            continue
    return digests


def digest_of(*values: object) -> str:
    """The SHA-256 of anything that JSON can hold."""
    return hashlib.sha256(_in_order(values).encode()).hexdigest()
