"""An assignment's key: its questions as they were drawn, with all that judging them needs."""

import hashlib
import json
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from course_lib.checkpoints.notebook_format import packed_in, set_up_in, with_bank
from course_lib.checkpoints.packed import edition_of
from course_lib.drafts import replacing
from course_lib.errors import InputError
from course_lib.grading.keys.freezing import Frozen, frozen
from course_lib.grading.keys.own_questions import OwnQuestions, files_digest
from course_lib.questions.assigned import Assigned
from course_lib.questions.question import Question
from course_lib.text.lists import listed

FOLDER = "keys"
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Key:
    root: Path
    name: str
    exam: bool
    # The ids, lessons and count that were asked for.
    request: list[Any]
    # By the id in the notebook.
    entries: dict[str, Frozen]

    @property
    def path(self) -> Path:
        return key_path(self.root, self.name)

    @property
    def text(self) -> str:
        entries = {name: entry._asdict() for name, entry in self.entries.items()}
        saved = {"exam": self.exam, "request": self.request, "entries": entries}
        return json.dumps({"format": FORMAT_VERSION, **saved})

    @property
    def digest(self) -> str:
        """Of all that can change a mark."""
        judging = [(each.keyed, each.is_code and each.read_from) for each in self.entries.values()]
        return hashlib.sha256(json.dumps(judging).encode()).hexdigest()

    @property
    def edition(self) -> str:
        editions = " ".join(entry.edition for entry in self.entries.values())
        return hashlib.sha256(editions.encode()).hexdigest()[:12]

    @cached_property
    def questions(self) -> dict[str, Assigned]:
        own = cache(lambda: OwnQuestions(self.root))
        return {
            name: Assigned.of(name, entry.keyed, lambda origin: own().find(origin))
            for name, entry in self.entries.items()
        }

    def __getstate__(self) -> dict[str, Any]:
        """A question may hold a function, which cannot be sent to a worker."""
        return vars(replace(self))

    @property
    def _command(self) -> str:
        ids, lessons, count, _ = self.request
        words = ["course", "assign", self.name, *ids]
        words += ["--lesson", ",".join(map(str, lessons))] * bool(lessons)
        return " ".join([*words, *["--count", str(count)] * bool(count), *["--exam"] * self.exam])

    def for_students(self, points: Mapping[str, float]) -> dict[str, Any]:
        """The questions that have these points. A picture is in its question's cell already."""
        handed = {}
        for name in filter(points.__contains__, self.entries):
            data = self.entries[name].sealed or self.entries[name].keyed
            handed[name] = data | {"shared": data["shared"] | {"points": points[name]}}
            handed[name].pop("picture", None)
        return handed

    def check_is_current(self) -> None:
        if changed := self.differences(self.corrected()):
            raise InputError(
                f"{changed[0].file} has changed since {self.name} was released, in "
                f"{listed([each.origin for each in changed], 3)}. Run `course teach .` first."
            )

    def orphans(self) -> list[str]:
        """Once it is corrected: the class's own questions that no file has any more."""
        entries = (each for each in self.entries.values() if each.file)
        return [e.origin for e in entries if e.read_from != files_digest(self.root, e.file)]

    def differences(self, other: "Key") -> list[Frozen]:
        return [
            new
            for old, new in zip(self.entries.values(), other.entries.values(), strict=True)
            if old.keyed != new.keyed or (new.is_code and old.read_from != new.read_from)
        ]

    def corrected(self) -> "Key":
        """With the class's own questions as their files have them now."""
        own, entries = cache(lambda: OwnQuestions(self.root)), dict(self.entries)
        for name, entry in self.entries.items():
            if entry.file and entry.read_from != files_digest(self.root, entry.file):
                entries[name] = self._corrected(entry, own())
        return replace(self, entries=entries)

    def _corrected(self, entry: Frozen, own: OwnQuestions) -> Frozen:
        if not (offer := own.offers.get(entry.origin)):
            unread = (each for each in own.faults if each.file == entry.file)
            if fault := own.fault_of(entry.origin) or next(unread, None):
                raise InputError(str(fault))
            return entry
        new = frozen(offer, entry.seed, self.root, exam=self.exam, was_assigned=True)
        if new.edition != entry.edition:
            raise InputError(
                f"{offer.file}, question {offer.id}: its numbers, options or parts are no longer "
                f"those in {self.name}. Undo that change. For later work, copy it under a new id. "
                f"If no student has the handout yet, run: {self._command} --replace"
            )
        return new


def key_path(root: Path, name: str) -> Path:
    return root / FOLDER / f"{name}.json"


def read_key(root: Path, name: str) -> Key:
    path = key_path(root, name)
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] <= FORMAT_VERSION:
            entries = {each: Frozen(**entry) for each, entry in saved["entries"].items()}
            return Key(root, name, saved["exam"], saved["request"], entries)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError) as error:
        fault = "is missing" if isinstance(error, FileNotFoundError) else "is damaged"
        raise InputError(
            f"{FOLDER}/{path.name} {fault}, and holds the answers to {name}. Restore it from a "
            "backup, or run the same `course assign` command as before, with --replace."
        ) from None
    raise InputError(f"A newer version of the course made {path}. Install that version.")


def key_of(root: Path, sources: Iterable[str]) -> Key | None:
    """The key that belongs to these cells, if `course assign` made them."""
    sources = list(sources)
    names = [each.name for each in map(set_up_in, sources) if each and each.assigned]
    if not names:
        return None
    if len(set(names)) > 1:
        raise InputError(f"{names[0]} and {names[-1]} each need an assignment of their own.")
    key = read_key(root, names[0])
    if key.edition != edition_of(packed_in(sources)):
        raise InputError(
            f"The notebook of {key.name} has other questions than {FOLDER}/{key.path.name}. Put "
            "back the two that were made together; earlier ones are in replaced/."
        )
    return key


def questions_with(key: Key | None) -> Mapping[str, Question]:
    return with_bank(key.questions if key else {})


def class_secret(root: Path) -> str:
    """Makes one class's numbers differ from another's, and the same command draw the same."""
    path = root / FOLDER / "secret.txt"
    if not path.exists():
        with replacing(path) as draft:
            draft.write_text(f"{secrets.token_hex(16)}\n", encoding="utf-8")
    return hashlib.sha256(path.read_bytes().strip()).hexdigest()
