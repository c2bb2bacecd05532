"""The questions that an assigned notebook carries, as one line of text.

They are inside the notebook so that it needs no other file, wherever it is uploaded.
"""

import base64
import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from course_lib.content import bank
from course_lib.errors import InputError
from course_lib.questions.assigned import Assigned

FORMAT_VERSION = 1


class Unpacked(NamedTuple):
    # Whether the keys were left out.
    sealed: bool
    # By each question's id in the notebook.
    questions: dict[str, Assigned]


def pack(data: Mapping[str, Any], edition: str, *, sealed: bool) -> str:
    """Two handouts with one `edition` show each student the same numbers and options."""
    text = json.dumps({"sealed": sealed, "questions": data}, separators=(",", ":"))
    compressed = base64.b64encode(zlib.compress(text.encode(), 9)).decode()
    return f"{FORMAT_VERSION}:{edition}:{compressed}"


def edition_of(packed: str) -> str:
    return packed.partition(":")[2].partition(":")[0]


def holds(packed: str, data: Mapping[str, Any]) -> bool:
    """Another computer may compress the same questions into other text."""
    return bool(_opened(packed)["questions"] == data)


@lru_cache(maxsize=4)
def unpack(packed: str) -> Unpacked:
    found = _opened(packed)
    questions = {k: Assigned.of(k, data, bank.find) for k, data in found["questions"].items()}
    return Unpacked(found["sealed"], questions)


def _opened(packed: str) -> dict[str, Any]:
    try:
        version, _, text = packed.split(":")
        if int(version) <= FORMAT_VERSION:
            return dict(json.loads(zlib.decompress(base64.b64decode(text, validate=True))))
    except (ValueError, zlib.error):
        raise InputError(
            "The cell that holds the questions has been changed. Copy it from a fresh handout."
        ) from None
    raise InputError("A newer version of the course made this handout. Install that version.")
