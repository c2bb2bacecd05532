"""Choose which of a student's files is the worked copy of each released notebook."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nbformat import NotebookNode

from course_lib.checkpoints.notebook_format import set_up_in
from course_lib.grading.rebuilding.matching import CellMatching, grade_id
from course_lib.grading.rebuilding.notebook_file import HandedCell, UnreadableError, read_cells
from course_lib.grading.rebuilding.rebuild import Template

# What a notebook may be called by a student whose LMS or mail refuses .ipynb.
_DISGUISES = (".txt", ".json", "")


@dataclass(frozen=True)
class Copy:
    file: str
    matching: CellMatching


@dataclass
class ChosenFiles:
    # By the released notebook's name.
    copies: dict[str, Copy] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)
    # Whether there may be work that could not be read, so that any score could be too low.
    unreadable: bool = False


def choose(templates: Sequence[Template], files: Mapping[str, Path]) -> ChosenFiles:
    """A file is known by its cells. Its name only settles a doubt."""
    copies: dict[str, list[Copy]] = {template.name: [] for template in templates}
    damaged, foreign = [], []
    for file, path in files.items():
        is_named = ".ipynb" in file.lower()
        if not is_named and PurePosixPath(file).suffix.lower() not in _DISGUISES:
            continue
        try:
            cells = read_cells(path)
        except UnreadableError as fault:
            damaged += [f"{file} {fault}"] * is_named
            continue
        fits = [_fit(template, file, cells) for template in templates]
        fitness, name, matching = max(fits, key=lambda fit: fit[0])
        if fitness:
            copies[name].append(Copy(file, matching))
        else:
            foreign.append(f"{file} is not a notebook of this assignment")

    choice = ChosenFiles(notes=list(damaged))
    for name, found in copies.items():
        if found:
            _choose_among(found, name, choice)
    unanswered = len(choice.copies) < len(templates) or not all(
        copy.matching.answered for copy in choice.copies.values()
    )
    choice.unreadable = not choice.copies or (unanswered and bool(damaged))
    if unanswered:
        choice.notes += foreign
    if not choice.copies and not choice.notes:
        others = f", only {', '.join(list(files)[:3])}" if files else ""
        choice.notes.append(f"no notebook was handed in{others}")
    if not choice.unreadable:
        lacking = [f"{name}.ipynb was not handed in" for name in copies if not copies[name]]
        choice.notes += lacking
        choice.flags += lacking
        if damaged or (unanswered and foreign):
            choice.flags.append("handed in another notebook too, which could not be graded")
    return choice


def _fit(template: Template, file: str, cells: list[HandedCell]) -> tuple[float, str, CellMatching]:
    released = template.released.cells
    matching = CellMatching(released, cells)
    theirs, ours = {cell.grade_id for cell in cells} - {""}, set(map(grade_id, released)) - {""}
    if len(theirs & ours) * 2 < min(len(theirs), len(ours)) or not cells:
        return 0, template.name, matching
    share = matching.recognised / len(released)
    named = _letters(template.name) in _letters(PurePosixPath(file).name)
    # Notebooks made from one pattern share their labels, though not their text.
    texts = {cell.source.strip() for cell in cells}
    wording = sum(cell.source.strip() in texts for cell in released) / len(released)
    fitness = share + wording + named / 4 if named or min(share, 2 * wording) >= 1 / 4 else 0
    return fitness, template.name, matching


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _choose_among(found: list[Copy], name: str, choice: ChosenFiles) -> None:
    """The copy with most answers; between equals the one with the right name, then the newest."""
    expected = f"{name}.ipynb"

    def merit(copy: Copy) -> tuple[int, int, bool]:
        answers = len(copy.matching.answered)
        # Canvas adds -1, -2 and so on to the name of a file that is handed in again.
        is_named = re.fullmatch(rf"{re.escape(name)}(-\d+)?\.ipynb", copy.file)
        return answers, 0 if answers else copy.matching.novel, bool(is_named)

    best = max(reversed(found), key=merit)
    choice.copies[name] = best
    if others := [copy.file for copy in found if copy is not best]:
        choice.notes.append(f"graded {best.file} rather than {', '.join(others[:5])}")
    elif best.file != expected:
        choice.notes.append(f"graded {best.file} as {expected}")
    if any(set(copy.matching.answered) - set(best.matching.answered) for copy in found):
        choice.flags.append(f"handed in copies of {expected} with different answers")
    if best.matching.recognised * 4 < len(best.matching.released):
        choice.flags.append(f"{best.file} has few of the released cells")
    if best.matching.is_untouched:
        choice.flags.append(f"{best.file} is untouched, and may be the wrong copy")
    if _modes(best.matching.released) == {True} and False in _modes(best.matching.handed):
        choice.flags.append("worked with exam mode off, so could see the verdicts")


def _modes(cells: Sequence[NotebookNode | HandedCell]) -> set[bool]:
    """For each `Checkpoint` that the cells make, whether it is an exam. A sealed one stays so."""
    return {found.exam or found.assigned for cell in cells if (found := set_up_in(cell.source))}
