"""How well a typed id fits a student, in any of the ways in which people write who they are."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cached_property

from rapidfuzz.distance import OSA

from course_lib.grading.lms.person import Person, id_key, name_key
from course_lib.materials import lesson_words

# Words past these are not compared.
_MOST_WORDS = 12
_ABOUT_AN_ID = {"my", "student", "id"}


class Likeness(IntEnum):
    NONE = 0
    # Some of its words, as in "Ada from group B".
    PARTLY = 1
    # Shortened, run together or with a typing mistake; or their family name with a nickname.
    NEARLY = 2
    # It holds one of their ids or their whole name, or has only words of their name.
    EXACTLY = 3


class Spelling:
    """A typed id, in the forms in which it is compared."""

    def __init__(self, text: str) -> None:
        self.words = _words(text)[:_MOST_WORDS]
        self.compact = _compact(text)
        pieces = re.findall(r"[\w.@+-]+", text)[:_MOST_WORDS]
        # Beside other words, only what cannot be a name is taken for an id.
        coded = [piece for piece in pieces if re.search(r"[\d@]", piece) and len(piece) > 3]
        coded += re.findall(r"\d{6,}", text)[:_MOST_WORDS]
        self.ids = {_compact(each) for one in (text, *coded) for each in _with_local_part(one)}
        self.ids.discard("")

    @property
    def may_be_anyones(self) -> bool:
        """One word may be a nickname, which no roster holds. Common words name nobody.

        >>> [Spelling(text).may_be_anyones for text in ("Bob T.", "my id", "Ada Byron", "b12")]
        [True, True, False, False]
        """
        words = [word for word in self.words if len(word) > 1]
        is_common = (word in _ABOUT_AN_ID or word in lesson_words() for word in words)
        return self.compact.isalpha() and (len(words) <= 1 or all(is_common))

    @property
    def shape(self) -> str:
        """The pattern of an id with a number in it.

        >>> Spelling("AB-1234").shape, Spelling("Ada").shape
        ('a9999', '')
        """
        shape = re.sub(r"\d", "9", re.sub(r"\D+", "a", self.compact))
        return shape if "999" in shape else ""


class Identity:
    """All that is known of one student."""

    def __init__(self, person: Person) -> None:
        known = (person.id, person.email, person.login, person.lms_user_id, *person.other_ids)
        self.ids = {_compact(each) for one in known for each in _with_local_part(one)} - {""}
        self.full_name = frozenset(_words(person.name))
        names = (person.name, *person.other_names, *(one.partition("@")[0] for one in known))
        self._family_name = frozenset(_words(person.last_name))
        self.words = {word for name in names for word in _words(name)}
        self._first, self._last = _compact(person.first_name), _compact(person.last_name)

    def likeness(self, typed: Spelling) -> Likeness:
        words = set(typed.words)
        has_name = len(self.full_name) > 1 and self.full_name <= words
        if typed.ids & self.ids or has_name or (words and words <= self.full_name):
            return Likeness.EXACTLY
        if any(_is_mistyped(one, own) for one in typed.ids for own in self.ids | self._joined):
            return Likeness.NEARLY
        fitting = {word for word in words if self._has(word)}
        initials = words & {word[0] for word in self.words}
        has_nickname = self._family_name and self._family_name < words and typed.compact.isalpha()
        if has_nickname or (words and fitting | initials == words):
            return Likeness.NEARLY
        return Likeness.PARTLY if fitting else Likeness.NONE

    def could_not_be_called(self, typed: Spelling) -> bool:
        """Whether it reads as another full name. A name in another script cannot be compared."""
        words = [word for word in typed.words if len(word) > 1]
        is_a_name = typed.compact.isalpha() and not typed.may_be_anyones
        return is_a_name and len(self.full_name) > 1 and _scripts(words) <= _scripts(self.full_name)

    def _has(self, word: str) -> bool:
        if word.isdecimal():
            # A number counts only as a whole, since a class's ids share their first digits.
            return any(_is_mistyped(word, own) for own in self.words)
        return len(word) > 1 and any(
            _is_mistyped(word, own)
            or own.startswith(word)
            or (len(word) > 2 and word in own)
            or (len(own) > 2 and own in word)
            for own in self.words
        )

    @cached_property
    def _joined(self) -> set[str]:
        first, last = self._first, self._last
        return {first + last, last + first, first[:1] + last, first + last[:1]} - {""}


class Identities:
    def __init__(self, people: Mapping[str, Person], enrolled: Iterable[str]) -> None:
        self._known = {student: Identity(person) for student, person in people.items()}
        self.enrolled = frozenset(enrolled)
        self._by_id: dict[str, set[str]] = defaultdict(set)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        for student in self.enrolled:
            identity = self._known[student]
            for key in identity.ids:
                self._by_id[key].add(student)
            if len(identity.full_name) > 1:
                self._by_word[min(identity.full_name)].add(student)

    def likeness(self, students: Iterable[str], typed: Spelling) -> Likeness:
        """A team may type the id of any member."""
        return max(self._known[student].likeness(typed) for student in students)

    def owners(self, typed: Spelling) -> set[str]:
        """Those on the roster whose id or whole name it holds."""
        by_id = (self._by_id.get(key, ()) for key in typed.ids)
        words = set(typed.words)
        alike = (student for word in words for student in self._by_word.get(word, ()))
        return {each for each in alike if self._known[each].full_name <= words}.union(*by_id)

    def is_own(self, students: Iterable[str], typed: Spelling) -> bool:
        """A near miss is their own, unless it is exactly someone else's."""
        likeness = self.likeness(students, typed)
        return likeness is Likeness.EXACTLY or (
            likeness is Likeness.NEARLY and not self.owners(typed)
        )

    def is_another_name(self, students: Iterable[str], typed: Spelling) -> bool:
        return all(self._known[student].could_not_be_called(typed) for student in students)


def _words(text: str) -> list[str]:
    """
    >>> _words("Sample, Zoë (s0123)")
    ['s', '123', 'sample', 'zoe']
    """
    return list(map(id_key, re.findall(r"\d+|[^\d ]+", name_key(re.sub(r"@\S+", "", text)))))


def _compact(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", id_key(text)))


def _with_local_part(text: str) -> set[str]:
    return {text, text.partition("@")[0]}


def _is_mistyped(typed: str, own: str) -> bool:
    """The same but for one wrong, missing, extra or swapped character, or two in a long word."""
    length = max(len(typed), len(own))
    most = 0 if length < 3 else 1 if length < 8 or not own.isalpha() else 2
    return OSA.distance(typed, own, score_cutoff=most) <= most


def _scripts(words: Iterable[str]) -> set[str]:
    return {unicodedata.name(word[0], "").partition(" ")[0] for word in words}
