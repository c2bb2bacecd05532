"""Make a class folder, or bring one up to date: an nbgrader course and its handouts."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import Execute

from course_lib import materials
from course_lib.checkpoints.notebook_format import packed_in
from course_lib.copies import Action
from course_lib.errors import InputError
from course_lib.grading.assigning.notebook import bring_up_to_date
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.folder import open_course, open_gradebook, step_folder
from course_lib.grading.classroom.roster import enrol
from course_lib.grading.handouts import packing
from course_lib.grading.handouts.contents import Contents, contents_of, generator_for
from course_lib.grading.handouts.install_cell import site_address
from course_lib.grading.handouts.proving import Proofs, check_cells, check_marks
from course_lib.grading.handouts.registering import make_gradebook, register
from course_lib.grading.handouts.sources import (
    Correction,
    assignments_in,
    set_mode,
    update_checkpoints,
)
from course_lib.grading.handouts.templating import rendered
from course_lib.grading.lms.class_list import ClassList
from course_lib.grading.running.limits import Limits
from course_lib.grading.running.trial import trial_kernels
from course_lib.handout_format import GUIDE
from course_lib.text.lists import listed
from course_lib.text.markup import paragraphs
from course_lib.text.numbers import count

# By whether it is a checkpoint, and whether it is an exam.
_MODES = {
    (True, False): "homework: each check gives its verdict at once",
    (True, True): "exam: checks only record, and the verdict comes with the feedback",
    (False, False): "homework: your own assignment",
    (False, True): "exam: your own assignment",
}
_ADVICE = """\
The course is open, so its answers can be looked up. Each student's own numbers only stop copying
from a neighbour. For an exam that counts, seal one with your own questions:
  course assign NAME ID... --exam

When you have the students' work, go to the class folder and run:
  course grade ASSIGNMENT DOWNLOAD.zip"""


@dataclass
class Handout:
    assignment: str
    contents: Contents | None = None
    # Why it is not handed out, if it is not.
    fault: str = ""
    # Whether an earlier zip, which students may have, was different.
    changed: bool = False


class Taught(NamedTuple):
    handouts: list[Handout]
    corrections: list[Correction]
    # A sentence, if a roster was given.
    roster_note: str


def teach(
    folder: Path,
    *,
    exam: list[str] | None = None,
    homework: list[str] | None = None,
    install_from: str = "",
    site: str = "",
    roster: Path | None = None,
    id_column: str = "",
) -> Taught:
    """An assignment named in neither `exam` nor `homework` stays as it is.

    An empty list names every checkpoint.
    """
    exams = _exams(folder, exam, homework)
    class_list = ClassList(roster, id_column) if roster else None
    site = site and site_address(site)
    course = _configured(folder)
    for option, given in (("site", site), ("install_from", install_from)):
        if given:
            write_text(_option_file(course, option), f"{given}\n")

    make_gradebook(course)
    with open_gradebook(course) as gradebook:
        corrections = update_checkpoints(course, gradebook)
        for name, is_exam in exams.items():
            set_mode(course, name, is_exam)
        handouts = hand_out(course, gradebook, _assignments_of(course))
        roster_note = ""
        if class_list:
            new = enrol(course, gradebook, class_list)
            roster_note = f"The roster has {count(len(gradebook.students), 'student')} ({new} new)."
    return Taught(handouts, corrections, roster_note)


def summary(folder: Path, taught: Taught) -> str:
    lines = [f"The handouts to give your students are in {folder / 'handouts'}:"]
    width = max((len(f"{each.assignment}.zip") for each in taught.handouts), default=0)
    for handout in taught.handouts:
        first, *rest = described(handout)
        lines += [f"  {handout.assignment + '.zip':{width}}  {first}"]
        lines += [f"      {line}" for line in rest]
    notes = [_correction(folder, each) for each in taught.corrections] + [taught.roster_note]
    return paragraphs("\n".join(lines), "\n".join(filter(None, notes)), _ADVICE)


def _option_file(course: CourseDirectory, option: str) -> Path:
    return Path(course.root, "handouts", f"{option}.txt")


def _remembered(course: CourseDirectory, option: str) -> str:
    """The last value that was given for an option."""
    file = _option_file(course, option)
    return file.read_text(encoding="utf-8-sig").strip() if file.is_file() else ""


def described(handout: Handout) -> Iterator[str]:
    contents = handout.contents
    if handout.fault or not contents:
        yield f"NOT RELEASED. {handout.fault}"
    else:
        mode = _MODES[packing.is_checkpoint(contents), packing.is_exam(contents)]
        yield f"sealed {mode}" if contents.key and contents.key.exam else mode
        yield f"Holds {listed({**contents.digests, GUIDE: ''}, 40)}"
        if orphans := contents.key and contents.key.orphans():
            yield f"No longer in questions/, so judged as before: {listed(orphans)}"
    for name, reason in contents.left_out.items() if contents else ():
        yield f"Left out {name}: {reason}"
    if handout.changed:
        yield "It has changed. If your students have the earlier one, give them this one."


def _correction(folder: Path, correction: Correction) -> str:
    change = correction.change
    name = change.copy.parent.name
    if change.action is Action.REPLACED:
        return f"{name} is updated to the course's new version."
    if correction.handed_in:
        return f"{name} has a new version, but stays as it is, because work has been handed in."
    if not change.written:
        return (
            f"{name} has a new version with other questions, so it stays as it is. If no student "
            f"has its handout yet, delete {_shown(folder, change.copy.parent)} and run this again."
        )
    place = _shown(folder, change.written)
    return f'You have edited {name}, so it stays as it is. Its new version is "{place}".'


def _shown(folder: Path, path: Path) -> Path:
    """From `folder` as it was typed."""
    return folder / os.path.relpath(path, folder.resolve())


def _check(course: CourseDirectory, handouts: list[Handout]) -> None:
    proofs, unproven = Proofs(course), []
    for handout in handouts:
        with _noting_fault(handout):
            handout.contents = _current_contents(course, handout.assignment)
            check_cells(handout.contents)
            if handout.contents not in proofs:
                unproven.append((handout, handout.contents))
    if not unproven:
        return
    seconds = Execute(config=course.config).timeout or -1
    limits = Limits(seconds if seconds > 0 else float("inf"))
    paths = [notebook.path for _, contents in unproven for notebook in contents.notebooks]
    with trial_kernels(paths) as kernels:
        for handout, contents in unproven:
            with _noting_fault(handout):
                check_marks(contents, kernels, limits)
                proofs.add(contents)


def _current_contents(course: CourseDirectory, name: str) -> Contents:
    contents = contents_of(course, name)
    for each in contents.notebooks:
        is_assigned = packed_in(cell.source for cell in each.source.cells)
        if contents.key and is_assigned and bring_up_to_date(each.path, each.source, contents.key):
            return contents_of(course, name)
    return contents


def hand_out(course: CourseDirectory, gradebook: Gradebook, names: list[str]) -> list[Handout]:
    """Check these assignments, and release each that passes."""
    site = _remembered(course, "site")
    ways_in = packing.WaysIn(_remembered(course, "install_from"), site and site_address(site))
    handouts = [Handout(name) for name in names]
    _check(course, handouts)
    for handout in handouts:
        if handout.contents and not handout.fault:
            with _noting_fault(handout):
                register(gradebook, handout.contents)
                packing.write_release(course, handout.contents)
                handout.changed = packing.write_zip(course, handout.contents, ways_in)
        if handout.fault:
            packing.withdraw_zip(course, handout.assignment)
    return handouts


@contextmanager
def _noting_fault(handout: Handout) -> Iterator[None]:
    """One assignment's fault does not stop the others."""
    try:
        yield
    except InputError as error:
        handout.fault = str(error)


def _assignments_of(course: CourseDirectory) -> list[str]:
    return assignments_in(step_folder(course, course.source_directory, "*").parent)


def _exams(folder: Path, exam: list[str] | None, homework: list[str] | None) -> dict[str, bool]:
    """Whether each assignment that was named is to be an exam."""
    shipped = assignments_in(materials.SOLUTIONS)
    named = dict.fromkeys(exam or (), True) | dict.fromkeys(homework or (), False)
    known = set(shipped)
    if named.keys() - known and folder.is_dir():
        known.update(_assignments_of(open_course(folder)), assignments_in(folder / "solutions"))
    if unknown := sorted(named.keys() - known):
        raise InputError(
            f"There is no assignment called {unknown[0]}. There are: {', '.join(sorted(known))}."
        )
    if exam == homework == [] or set(exam or ()) & set(homework or ()):
        raise InputError("An assignment cannot be given to both --exam and --homework.")
    return dict.fromkeys(shipped if [] in (exam, homework) else (), exam == []) | named


def _configured(folder: Path) -> CourseDirectory:
    config = folder / "nbgrader_config.py"
    if folder.resolve() == materials.ROOT.resolve():
        raise InputError(f"{folder} is the course itself. Name a new folder for your class.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder for your class.")
    if brackets := re.search(r"\[[^/\\]+\]", str(folder.resolve())):
        raise InputError(
            f"nbgrader reads {brackets[0]} in {folder.resolve()} as a pattern, and would find no "
            "notebooks there. Name a folder whose path has no square brackets."
        )
    if not config.exists():
        if (folder / "exercises").exists():
            raise InputError(
                f"{folder} already has exercises/, which may hold someone's answers. "
                "Name a new folder for your class."
            )
        write_text(config, rendered(config.name, has_source=(folder / "source").is_dir()))
    course = open_course(folder)
    generator = generator_for(course, "*")
    if generator.pre_convert_hook or generator.post_convert_hook:
        raise InputError(
            f"{config} sets a conversion hook, and `course teach` cannot check what a hook does. "
            "Set it for other commands only, as in `c.Autograde.pre_convert_hook`."
        )
    return course
