"""`course assign`: make an assignment from chosen or drawn questions, and hand it out."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import nbformat
from nbgrader.coursedir import CourseDirectory

from course_lib.checkpoints.notebook_format import packed_in
from course_lib.checkpoints.packed import edition_of
from course_lib.errors import InputError
from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.assigning.drawing import drawn, function_in, may_be_drawn
from course_lib.grading.assigning.listing import facts
from course_lib.grading.assigning.notebook import source_notebook
from course_lib.grading.classroom.files import REPLACED, set_aside, write_text
from course_lib.grading.classroom.folder import open_course, open_gradebook, step_folder
from course_lib.grading.handouts.sources import is_handed_in
from course_lib.grading.keys.freezing import frozen
from course_lib.grading.keys.key import Key, class_secret, key_path, read_key
from course_lib.grading.keys.offers import Offer
from course_lib.grading.rebuilding.notebook_file import read_cells
from course_lib.grading.teach import Handout, described, teach
from course_lib.questions.assigned import id_at
from course_lib.questions.kinds import Written
from course_lib.questions.question import Question
from course_lib.questions.seeded import Draw
from course_lib.syllabus import CHECKPOINTS
from course_lib.text.lists import listed
from course_lib.text.numbers import count

DEFAULT_COUNT = 6
MAX_QUESTIONS = 100


class Wanted(NamedTuple):
    ids: list[str]
    lessons: list[int]
    to_draw: int | None
    exam: bool


class Made(NamedTuple):
    key: Key
    notebook: Path
    handouts: list[Handout]
    # What `course questions` says of each question, and what else the instructor should know.
    facts: dict[str, str]
    notes: list[str]

    @property
    def complete(self) -> bool:
        return not any(each.fault for each in self.handouts)

    def __str__(self) -> str:
        key, lines = self.key, []
        for question in key.questions.values():
            about = self.facts.get(question.source, "no longer in questions/")
            lines.append(f"{question.number:>3}. {question.source}  ({about})")
        lines += [
            "",
            f"To read or edit it, open {self.notebook}. After an edit, run: course teach .",
        ]
        for handout in self.handouts:
            first, *rest = described(handout)
            lines += [f"handouts/{handout.assignment}.zip  {first}", *(f"    {x}" for x in rest)]
        return "\n".join([*lines, *self.notes])


def assign(root: Path, name: str, wanted: Wanted, *, replace: bool = False) -> Made:
    course = open_course(root)
    with open_gradebook(course) as gradebook:
        catalogue = Catalogue(Path(course.root))
        _check_name(name, catalogue)
        _check_request(wanted)
        others = {key.name: key for keys in catalogue.uses.values() for key in keys}
        if name in others and others[name].exam and not wanted.exam:
            raise InputError(
                f"{name} is a sealed exam, and homework holds its answers. Add --exam, or choose "
                "another name."
            )
        sat = {each for each in others if is_handed_in(course, gradebook, each)}
        folder = step_folder(course, course.source_directory, name)
        notes: list[str] = []
        if replace or not _is_made(folder, catalogue.root, name, wanted):
            offers, notes = _chosen(catalogue, name, wanted, sat)
            key = _key_for(catalogue.root, name, wanted, offers)
            if is_handed_in(course, gradebook, name) and key.edition not in _editions(course, name):
                raise InputError(
                    f"Work has been handed in for {name}, so it cannot get other questions. "
                    "Choose another name."
                )
            _write(course, folder, key)
    handouts = [
        each
        for each in teach(root).handouts
        if each.assignment == name or (each.changed and not each.fault)
    ]
    key = read_key(catalogue.root, name)
    offers = [
        catalogue.offers[e.origin] for e in key.entries.values() if e.origin in catalogue.offers
    ]
    about = {offer.id: ", ".join(facts(offer)) for offer in offers}
    notebook = folder.relative_to(course.root) / f"{name}.ipynb"
    return Made(key, notebook, handouts, about, [*notes, *_warnings(key, offers)])


def _check_name(name: str, catalogue: Catalogue) -> None:
    if not re.fullmatch(r"[^\W_][\w-]{0,63}", name):
        raise InputError(
            f"{shlex.quote(name)} cannot name an assignment. Use up to 64 letters, digits, "
            "hyphens and underscores, as in week_1."
        )
    if name in CHECKPOINTS:
        raise InputError(f"{name} is one of the course's checkpoints. Choose another name.")
    if name in catalogue.offers and not key_path(catalogue.root, name).exists():
        raise InputError(f"{name} is a question. Name the assignment first: course assign NAME ID")


def _check_request(wanted: Wanted) -> None:
    if not wanted.ids and not wanted.lessons:
        raise InputError(
            "Say which questions: give their ids, which `course questions` lists, or draw them "
            "with --lesson N --count K."
        )
    if wanted.to_draw is not None and not wanted.lessons:
        raise InputError("--count needs --lesson, to say where the questions are drawn from.")
    if wanted.to_draw is not None and wanted.to_draw < 1:
        raise InputError("--count must be 1 or more.")
    if len(wanted.ids) + (wanted.to_draw or 0) > MAX_QUESTIONS:
        raise InputError(f"An assignment can have at most {MAX_QUESTIONS} questions.")
    if repeated := [name for name, times in Counter(wanted.ids).items() if times > 1]:
        raise InputError(f"{repeated[0]} is named twice.")


def _is_made(folder: Path, root: Path, name: str, wanted: Wanted) -> bool:
    """Whether this very request has made it. Any other one must not take its place unasked."""
    has_key = key_path(root, name).exists()
    if not folder.exists() and not has_key:
        return False
    if has_key and read_key(root, name).request == list(wanted):
        return folder.exists()
    raise InputError(
        f"There is an assignment called {name} already, which was made in another way. Choose "
        "another name. If no student has its handout yet, you can add --replace; the old one "
        f"then moves to {REPLACED}/."
    )


def _chosen(
    catalogue: Catalogue, name: str, wanted: Wanted, sat: set[str]
) -> tuple[list[Offer], list[str]]:
    """`sat` names the assignments that have been handed in. Also returns what was left out."""

    def elsewhere(question_id: str) -> list[Key]:
        return [key for key in catalogue.uses.get(question_id, ()) if key.name != name]

    def leak(offer: Offer) -> str:
        for key in elsewhere(offer.id) if offer.file else ():
            if wanted.exam and not key.exam:
                return f"{offer.id} is in {key.name}, whose handout holds its answer"
            if key.exam and not wanted.exam and key.name not in sat:
                return f"{offer.id} is in the exam {key.name}, and homework holds its answers"
        return ""

    named = list(map(catalogue.find, wanted.ids))
    if cause := next(filter(None, map(leak, named)), ""):
        raise InputError(f"{cause}. To use it all the same, copy it under a new id.")
    functions = Counter(filter(None, map(function_in, named)))
    if twins := [each.id for each in named if functions[function_in(each)] > 1]:
        raise InputError(f"{listed(twins)} ask for functions of the same name. Choose one.")
    if not wanted.lessons:
        return named, []

    sound, faults = catalogue.sound()
    pool = [each for each in sound if each.item.lesson in wanted.lessons and not leak(each)]
    pool = [each for each in pool if may_be_drawn(each, name, exam=wanted.exam)]
    draw = Draw(class_secret(catalogue.root), name, "questions")
    used = {each.id for each in pool if elsewhere(each.id)}
    more = drawn(pool, wanted.to_draw or DEFAULT_COUNT, draw, named, used)
    if len(more) < (wanted.to_draw or 1):
        raise InputError(
            f"Only {count(len(more), 'question')} can be drawn from there. Lower --count, or add "
            "a lesson."
        )
    return [*named, *more], [f"Left out {fault}" for fault in faults]


def _key_for(root: Path, name: str, wanted: Wanted, offers: Sequence[Offer]) -> Key:
    secret = class_secret(root)
    entries = {
        id_at(number): frozen(offer, _seed_for(secret, name, offer.id), root, exam=wanted.exam)
        for number, offer in enumerate(offers, 1)
    }
    return Key(root, name, wanted.exam, list(wanted), entries)


def _seed_for(secret: str, name: str, question_id: str) -> str:
    return f"{Draw(secret, name, question_id).integer(0, 2**63):x}"


def _editions(course: CourseDirectory, name: str) -> set[str]:
    """Of each notebook that students may have been given under this name."""
    release = step_folder(course, course.release_directory, name)
    earlier = Path(course.root, REPLACED, Path(course.release_directory).name, name)
    return set(map(_edition_in, [release / f"{name}.ipynb", *earlier.glob(f"*/{name}.ipynb")]))


def _edition_in(notebook: Path) -> str:
    with suppress(FileNotFoundError, InputError):
        return edition_of(packed_in(cell.source for cell in read_cells(notebook)))
    return ""


def _write(course: CourseDirectory, folder: Path, key: Key) -> None:
    """The key goes first, so that the same command can finish a run that was stopped."""
    path = folder / f"{key.name}.ipynb"
    if not key.path.exists() and _edition_in(path) == key.edition:
        # Only the key was lost, and the notebook may have been edited.
        write_text(key.path, key.text)
        return
    text = f"{nbformat.v4.writes(source_notebook(key))}\n"
    if folder.exists() or key.path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        attic = Path(course.root, REPLACED, Path(course.source_directory).name, key.name)
        kept = set_aside(folder, attic)
        if key.path.exists():
            key.path.replace(kept / key.path.name)
    write_text(key.path, key.text)
    write_text(path, text)


def _warnings(key: Key, offers: Sequence[Offer]) -> Iterator[str]:
    if not key.exam:
        return
    number = {each.source: str(each.number) for each in key.questions.values()}
    if open_ones := [number[each.id] for each in offers if not each.file]:
        yield (
            f"From the course, so a student could look them up by their words: "
            f"{listed(open_ones, MAX_QUESTIONS)}. Your own questions cannot be looked up."
        )
    if alike := [str(each.number) for each in key.questions.values() if _is_easy_to_copy(each)]:
        yield f"An answer copied from a neighbour is usually right: {listed(alike, MAX_QUESTIONS)}."


def _is_easy_to_copy(question: Question) -> bool:
    if isinstance(question.answer, Written):
        return False
    pairs = list(pairwise(map(str, range(41)))) if question.personal else [("", "")]
    return mean(question.judge(question.model_answer(a), b).correct for a, b in pairs) > 0.65
