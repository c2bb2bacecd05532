"""nbgrader's `submitted/`: a copy of each attempt that counts, and a way to hand work in."""

import json
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc

from course_lib.grading.classroom.attempts import KeptAttempt, StudentStanding
from course_lib.grading.classroom.files import REPLACED, set_aside, write_text
from course_lib.grading.classroom.folder import TIMESTAMP, step_folder, student_folders
from course_lib.grading.classroom.ledger import Ledger, copy_files
from course_lib.grading.classroom.listing import File, digest_of, file_digests, in_folder
from course_lib.grading.lms.entries import Sender
from course_lib.grading.lms.person import safe_id

# Names the attempt that a folder is a copy of. It travels with the folder, so that a copy put
# back from a backup is not taken for an edit.
_LABEL = ".attempt"


@dataclass
class SubmittedFolder:
    student: str
    path: Path
    # The SHA-256 of each file by its path, oldest first.
    files: dict[str, str]
    # The time in `timestamp.txt`, if any.
    utc: str
    refused: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    # The student, the attempt and the time, as they were when the folder was last seen.
    label: tuple[str, ...] = ()
    # The id of the attempt that it holds now.
    attempt: str = ""


def read_submitted(
    course: CourseDirectory, assignment: str, trusted: Ledger | None = None
) -> dict[str, SubmittedFolder]:
    """With `trusted`, files that have the sizes and times of the copies that it keeps are not read.

    That will do for an overview, and not for a grade.
    """
    folders = student_folders(course, course.submitted_directory, assignment)
    return {student: read_folder(student, Path(path), trusted) for student, path in folders.items()}


def read_folder(student: str, path: Path, trusted: Ledger | None = None) -> SubmittedFolder:
    found = sorted(in_folder(path), key=lambda file: file.modified)
    refused = tuple(f"refused {file.name}: {file.fault}" for file in found if file.fault)
    folder = SubmittedFolder(student, path, {}, utc="", refused=refused)
    with suppress(OSError, ValueError, TypeError):
        saved = file.read_bytes() if (file := path / _LABEL).is_file() else b""
        labelled_for, attempt, utc = json.loads(saved)
        if labelled_for == student:
            folder.label = (student, str(attempt), str(utc))
    work = {file.name: file for file in found if not file.fault}
    if work.pop(TIMESTAMP, None):
        try:
            folder.utc = str(parse_utc((path / TIMESTAMP).read_text(encoding="utf-8").strip()))
        except (ValueError, OverflowError):
            folder.notes = (f"{TIMESTAMP} holds no time, so lateness is unknown",)
    copied = trusted.attempts.get(folder.label[1]) if trusted and folder.label else None
    if trusted and copied and _look_alike(work.values(), in_folder(trusted.folder_of(copied))):
        folder.files = copied.files
    else:
        folder.files = file_digests(path, work)
    return folder


def _look_alike(one: Iterable[File], other: Iterable[File]) -> bool:
    ours, theirs = ({(f.name, f.size, f.modified) for f in files} for files in (one, other))
    return bool(ours) and ours == theirs


def notice(
    ledger: Ledger,
    folders: Mapping[str, SubmittedFolder],
    standing_of: Callable[[str], StudentStanding | None],
) -> None:
    """Tell which attempt each folder holds, and add new ones to `ledger`. Nothing is written."""
    step = ledger.step + 1
    for student, folder in folders.items():
        copied = ledger.attempts.get(folder.label[1]) if folder.label else None
        is_redated = bool(copied) and folder.utc != folder.label[2]
        if copied and copied.files == folder.files and not is_redated:
            folder.attempt = copied.id
            continue
        standing = standing_of(student)
        own = standing.attempts if standing else ()
        copied = copied if copied in own else None
        utc = folder.utc if is_redated or not copied else ""
        if standing and (known := _unlabelled(folder, standing, copied, utc)):
            folder.attempt = known.id
            continue
        attempt = KeptAttempt(
            attempt_id(student, folder.files, step),
            copied.sender if copied else Sender("", student, student),
            folder.files,
            step,
            entry=next(reversed(folder.files), ""),
            prefix=copied.prefix if copied else "",
            utc=utc or (copied.utc if copied and copied.edit_of else ""),
            # Old work with no label may have come back on purpose, or from a backup.
            replaces=not copied and all(each.files != folder.files for each in own),
            edit_of=copied.original if copied else "",
            refused=folder.refused,
            notes=folder.notes,
        )
        if not copied:
            ledger.choices.owners[attempt.id] = [student]
        ledger.attempts[attempt.id], folder.attempt, ledger.step = attempt, attempt.id, step


def _unlabelled(
    folder: SubmittedFolder, standing: StudentStanding, copied: KeptAttempt | None, utc: str
) -> KeptAttempt | None:
    """The attempt in a folder whose label was lost, or was not written before a run stopped."""
    counted, last = standing.counted, standing.attempts[-1]
    if counted and (counted.files, str(standing.timestamp or "")) == (folder.files, folder.utc):
        return counted
    is_from_here = not last.source and last.edit_of == (copied.original if copied else "")
    return last if is_from_here and (last.files, last.utc) == (folder.files, utc) else None


def attempt_id(name: str, *facts: object) -> str:
    return f"{safe_id(name)[:30]}-{digest_of(name, *facts)[:12]}"


def label(folder: SubmittedFolder) -> None:
    if folder.label != (wanted := (folder.student, folder.attempt, folder.utc)):
        with suppress(PermissionError):
            write_text(folder.path / _LABEL, json.dumps(wanted))
            folder.label = wanted


def put_copy(
    course: CourseDirectory,
    assignment: str,
    student: str,
    attempt: KeptAttempt,
    kept: Path,
    utc: str,
) -> SubmittedFolder:
    """Copy the attempt from `kept` to the student's folder, all at once or not at all."""
    path = step_folder(course, course.submitted_directory, assignment, student)
    path.parent.mkdir(parents=True, exist_ok=True)
    folder = SubmittedFolder(
        student, path, attempt.files, utc, label=(student, attempt.id, utc), attempt=attempt.id
    )
    with TemporaryDirectory(prefix=".incoming-", dir=path.parent) as scratch:
        incoming = Path(scratch, "work")
        copy_files(attempt.files, kept, incoming)
        (incoming / _LABEL).write_text(json.dumps(folder.label), encoding="utf-8")
        if utc:
            (incoming / TIMESTAMP).write_text(f"{utc} UTC", encoding="utf-8")
        if path.exists():
            retire(course, assignment, student)
        incoming.rename(path)
    return folder


def retire(course: CourseDirectory, assignment: str, student: str) -> None:
    path = step_folder(course, course.submitted_directory, assignment, student)
    set_aside(path, attic(course, assignment, student))


def attic(course: CourseDirectory, assignment: str, student: str) -> Path:
    return Path(course.root, REPLACED, "submitted", student, assignment)
