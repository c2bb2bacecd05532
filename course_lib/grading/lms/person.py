"""What a roster, a row of a gradebook file or a file's name tells about one student."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache


@dataclass(frozen=True)
class Person:
    # These five are the columns of nbgrader's gradebook.
    id: str = ""
    first_name: str = ""
    last_name: str = ""
    email: str = ""
    lms_user_id: str = ""

    login: str = ""
    other_ids: tuple[str, ...] = ()
    other_names: tuple[str, ...] = ()
    # The LMS's number for the student in one assignment, which means nothing in the next.
    number: str = ""
    # For a sender, the part of the name that would be the team's if a team sent the work.
    team: str = ""
    sections: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}".strip()

    def with_clues(self, other: "Person") -> "Person":
        """The same person, with what else is known of them."""
        return replace(
            self,
            lms_user_id=self.lms_user_id or other.lms_user_id,
            login=self.login or other.login,
            number=self.number or other.number,
            other_ids=(*self.other_ids, other.id, *other.other_ids),
            other_names=(*self.other_names, *other.other_names),
        )

    @cached_property
    def id_keys(self) -> frozenset[str]:
        ids = list(filter(None, (self.id, self.email, self.login, *self.other_ids)))
        # A file that is named after an id cannot hold every character of it.
        ids += [_as_file_name(text) for text in ids if " " not in text]
        return frozenset(map(id_key, ids)) - {""}

    @cached_property
    def name_keys(self) -> frozenset[str]:
        """Some downloads run the two names together. With no name known, the id may be one."""
        names = [self.name or self.id, *self.other_names]
        names += [re.sub(r"[\W_]", "", self.last_name + self.first_name)]
        return frozenset(map(name_key, names)) - {""}


def id_key(text: str) -> str:
    """An id or an address, less what a spreadsheet or an LMS adds to it.

    >>> id_key(" #00123"), id_key("123.0"), id_key("Ada@Example.org")
    ('123', '123', 'ada@example.org')
    """
    key = unicodedata.normalize("NFC", text).strip().lstrip("#'").casefold()
    whole = re.fullmatch(r"0*(\d+)(\.0+)?", key[:200])
    return whole[1] if whole else key


@lru_cache(maxsize=8192)
def name_key(name: str) -> str:
    """A name, whatever its order, accents and punctuation.

    >>> name_key("O'Sample, Zoë") == name_key("zoe_osample")
    True
    """
    letters = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(sorted(re.findall(r"[^\W_]+", letters)))


def safe_id(text: str) -> str:
    """nbgrader makes an id into a folder's name, a glob pattern and part of a URL.

    >>> safe_id("../Zoë Sample*")
    'Zoë_Sample'
    """
    return _as_file_name(text) or "student"


def _as_file_name(text: str) -> str:
    word = re.sub(r"[^\w.@-]+", "_", unicodedata.normalize("NFC", text))
    return word.encode()[:100].decode(errors="ignore").strip("._-@")
