"""Every attempt at an assignment, with its files, and the instructor's choices: `record/NAME/`."""

import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.attempts import Choices, KeptAttempt
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.listing import file_digests
from course_lib.grading.lms.entries import Sender, When

# Release 0.1.0 kept receipts and records instead, which are format 1.
FORMAT = 2
# Either is enough. The spare is written first, so it is never the older.
_COPIES = ("ledger.spare.json", "ledger.json")
_UNREAD = "unread.txt"


def record_folder(course: CourseDirectory, assignment: str) -> Path:
    return Path(course.root, "record", assignment)


def check_format(found: int, where: object) -> None:
    if found > FORMAT:
        raise InputError(f"{where} was written by a newer version of the course. Install that one.")


@dataclass
class Ledger:
    folder: Path
    # Rises with each download and each choice, and so puts them in order without a clock.
    step: int = 0
    attempts: dict[str, KeptAttempt] = field(default_factory=dict)
    choices: Choices = field(default_factory=Choices)
    # What was said of the last download, such as the files that were left out.
    notes: list[str] = field(default_factory=list)
    # To save reading them again: an attempt's readable notebooks, by it and the assignment.
    readable: dict[str, list[str]] = field(default_factory=dict)

    def next_step(self) -> int:
        self.step += 1
        return self.step

    def folder_of(self, attempt: KeptAttempt) -> Path:
        return self.folder.joinpath("attempts", attempt.id)

    def has_files(self, attempt: KeptAttempt) -> bool:
        folder = self.folder_of(attempt)
        return folder.is_dir() and file_digests(folder, attempt.files) == attempt.files

    def keep_files(self, attempt: KeptAttempt, folder: Path) -> None:
        """Copy the attempt's files from `folder`, unless a whole copy is kept already."""
        if not self.has_files(attempt):
            copy_files(attempt.files, folder, self.folder_of(attempt))

    def note_unread(self, source: Path | None) -> None:
        """Until new work is in the ledger, any score may be about to change."""
        if source:
            write_text(self.folder / _UNREAD, str(source.resolve()))
        else:
            (self.folder / _UNREAD).unlink(missing_ok=True)

    def unread_source(self) -> str:
        file = self.folder / _UNREAD
        return file.read_text(encoding="utf-8", errors="replace") if file.is_file() else ""

    def save(self) -> None:
        saved = {name: value for name, value in vars(self).items() if name != "folder"}
        saved["attempts"] = [_fields(attempt) for attempt in self.attempts.values()]
        text = json.dumps({"format": FORMAT, **saved}, default=asdict)
        for file in (self.folder / name for name in _COPIES):
            if not file.is_file() or file.read_bytes() != text.encode():
                write_text(file, text)


def copy_files(names: Iterable[str], source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).unlink(missing_ok=True)
        shutil.copy2(source / name, target / name)


def read_ledger(course: CourseDirectory, assignment: str) -> Ledger:
    folder = record_folder(course, assignment)
    files = [folder / name for name in _COPIES if (folder / name).exists()]
    # The two are nearly always the same.
    texts = {file.read_bytes(): file for file in files}
    copies = [ledger for text, file in texts.items() if (ledger := _parsed(text, file))]
    if files and not copies:
        raise InputError(
            f"{files[-1]} is damaged, and so is its spare copy. Restore it from a backup, or "
            "delete both and grade the downloads again. Your marks and submitted/ are not affected."
        )
    return max(copies, key=lambda ledger: ledger.step, default=Ledger(folder))


def _parsed(text: bytes, file: Path) -> Ledger | None:
    try:
        saved = json.loads(text)
        check_format(saved.pop("format"), file)
        saved["attempts"] = {each["id"]: _attempt(each) for each in saved["attempts"]}
        return Ledger(file.parent, **saved | {"choices": Choices(**saved["choices"])})
    except InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError):
        return None


def _fields(attempt: KeptAttempt) -> dict[str, Any]:
    return {name: getattr(attempt, name) for name in attempt.__dataclass_fields__}


def _attempt(saved: dict[str, Any]) -> KeptAttempt:
    lists: dict[str, Any] = {
        name: tuple(value) for name, value in saved.items() if isinstance(value, list)
    }
    parts: dict[str, Any] = {"sender": Sender(**saved["sender"]), "when": When(**saved["when"])}
    return KeptAttempt(**saved | lists | parts)
