"""Remove from an answer what tells whose it is."""

import base64
import io
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from PIL import Image, ImageOps

from course_lib.grading.lms.person import Person
from course_lib.grading.marksheets.excerpts import Excerpt
from course_lib.materials import lesson_words
from course_lib.questions.seeded import ID_VARIABLE

HIDDEN = "[student]"
_WORD = re.compile(r"[^\W_]+")
_TYPED_ID = rf"""(\b{ID_VARIABLE} *= *["'])([^"'\n]+)"""
# Whoever they name: the id that is typed in a checkpoint, an email address, a home folder.
# Only the usual endings make an address, since `X@model.wt` is a product of matrices.
_ALWAYS = re.compile(
    rf"{_TYPED_ID}"
    r"|(?<![\w.+-])[\w.+-]{1,64}@(?:[\w-]{2,63}\.){1,5}(?:com|org|net|edu|ac|co)(?:\.[a-z]{2})?\b"
    r"|(?:(?<=/home/)|(?<=/Users/)|(?<=\\Users\\)|(?<=\\Users\\\\))[^/\\\s'\"]+"
)
# A name this short may be a common word that the lessons do not use, as Art is.
_SHORT_NAME = 4
# What a plot has in its properties.
_HARMLESS = {"dpi", "Software", "transparency", "gamma", "srgb"}


def typed_id_in(code: str) -> str:
    return next((typed for _, typed in reversed(re.findall(_TYPED_ID, code))), "")


def words_in(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(word for text in texts for word in _WORD.findall(text.casefold()))


class Anonymiser:
    """A name that is also a word of the assignment stays, so a student called Mae keeps her MAE."""

    def __init__(self, roster: Iterable[Person], vocabulary: Collection[str]) -> None:
        self._vocabulary = vocabulary
        # By their first word. A partner's name tells nearly as much as the author's.
        self._full_names: dict[str, list[_Clue]] = defaultdict(list)
        for person in roster:
            for name in (person.name, f"{person.last_name} {person.first_name}"):
                for words in _spellings(name):
                    if sum(len(word) > 1 for word in words) > 1:
                        self._full_names[words[0].casefold()].append(_Clue(words))

    def anonymous(self, excerpts: Sequence[Excerpt], authors: Iterable[Person]) -> list[Excerpt]:
        used = words_in(each.content for each in excerpts if each.kind != "picture")
        classmates = (clue for word in used for clue in self._full_names.get(word, ()))
        # Most answers hold no clue, and compiling a pattern for each would take most of the time.
        clues = {
            clue
            for clue in (*(_clues(authors) if used else ()), *classmates)
            if used >= words_in(clue.words) and _is_telling(clue.words, self._vocabulary)
        }
        names = "|".join(clue.pattern for clue in sorted(clues, key=lambda clue: -len(clue.words)))

        def without_clues(text: str) -> str:
            text = _ALWAYS.sub(rf"\1{HIDDEN}", text)
            return re.sub(rf"(?<![^\W_])(?:{names})(?![^\W_])", HIDDEN, text) if names else text

        return [
            Excerpt(kind, _without_properties(text) if kind == "picture" else without_clues(text))
            for kind, text in excerpts
        ]


def _without_properties(url: str) -> str:
    """A photograph can hold its author and its place. Pillow saves it again without them."""
    start, _, content = url.partition(",")
    # Pillow's errors share no base class. A picture that it cannot read, such as an SVG, stays.
    with suppress(Exception), Image.open(io.BytesIO(base64.b64decode(content))) as picture:
        if picture.info.keys() - _HARMLESS:
            upright = ImageOps.exif_transpose(picture)
            upright.info = {key: value for key, value in picture.info.items() if key in _HARMLESS}
            upright.save(data := io.BytesIO(), picture.format, quality=90)
            return f"{start},{base64.b64encode(data.getvalue()).decode()}"
    return url


class _Clue(NamedTuple):
    words: tuple[str, ...]
    # Without it, "will" and "long" are words of the answer.
    needs_capital: bool = False

    @property
    def pattern(self) -> str:
        text = r"[\W_]{1,3}".join(self.words)
        return f"{text[0].upper()}(?i:{text[1:]})" if self.needs_capital else f"(?i:{text})"


def _clues(authors: Iterable[Person]) -> Iterator[_Clue]:
    for person in authors:
        first, last = person.first_name, person.last_name
        names = [f"{first} {last}", f"{last} {first}", first, last, *person.other_names]
        ids = [person.id, person.email, person.login, person.lms_user_id, *person.other_ids]
        for text in {*names, *ids}:
            for words in _spellings(text):
                alone = [(word,) for word in words] if text in names else []
                for form in {words, ("".join(words),), *alone}:
                    is_short_name = text not in ids and len("".join(form)) <= _SHORT_NAME
                    is_common = len(form) == 1 and form[0].casefold() in lesson_words()
                    yield _Clue(form, is_short_name or is_common)


def _spellings(name: str) -> set[tuple[str, ...]]:
    """Its words, with and without their accents."""
    unaccented = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return {tuple(_WORD.findall(each)) for each in (name, unaccented)}


def _is_telling(words: Sequence[str], vocabulary: Collection[str]) -> bool:
    """A short number is more likely to be part of the answer."""
    letters = "".join(words).casefold()
    is_common = len(words) == 1 and letters in vocabulary
    return len(letters) >= (5 if letters.isdecimal() else 2) and not is_common
