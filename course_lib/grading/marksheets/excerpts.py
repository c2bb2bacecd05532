"""The part of a notebook that a marker reads, as text, outputs and pictures."""

import base64
import mimetypes
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Literal, NamedTuple

from course_lib.grading.classroom.answers import Cell, labels_of, text_of
from course_lib.grading.classroom.listing import MB
from course_lib.grading.reporting.transcript import output_piece
from course_lib.reading.spreadsheets import decode
from course_lib.text.markup import paragraphs

ExcerptKind = Literal["markdown", "code", "output", "error", "picture", "notice"]

_PICTURE = re.compile(
    r"!\[[^\[\]\n]{0,300}\]\( *<?([^()\s>]++)[^()]{0,300}\)"
    r"""|<img\b[^<>]{0,300}?\bsrc=["']([^"']+)["'][^<>]{0,300}>"""
)
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml", "image/webp")
_TEXT_FILES = (".py", ".txt", ".md", ".r", ".sql", ".tex")
_MOST_FILE_BYTES = 10 * MB


class Excerpt(NamedTuple):
    kind: ExcerptKind
    # For a picture, a data: URL.
    content: str


def excerpts_of(cells: Iterable[Cell], files: Mapping[str, Path] = {}) -> list[Excerpt]:
    """`files` are those that were handed in, which a cell may show as pictures."""
    found: list[Excerpt] = []
    for cell in cells:
        if cell["cell_type"] == "markdown":
            found += _markdown(cell, files)
        else:
            found += [Excerpt("code", "".join(cell["source"]).strip("\n")), *outputs_of(cell)]
    return [each for each in found if each.content.strip()]


def outputs_of(cell: Cell) -> Iterator[Excerpt]:
    for output in cell.get("outputs", ()):
        try:
            piece = output_piece(output)
        except Exception:
            # A student's code can put anything in its outputs.
            yield Excerpt("notice", "An output could not be shown.")
            continue
        if piece and piece.kind == "html":
            yield Excerpt("markdown", "".join(output["data"]["text/plain"]))
        elif piece:
            yield Excerpt(piece.kind, piece.content)  # type: ignore[arg-type]


def _markdown(cell: Cell, files: Mapping[str, Path]) -> list[Excerpt]:
    """A picture's name and caption are left out, since they often hold the student's name."""
    pictures = list(outputs_of({"outputs": map(_as_output, cell.get("attachments", {}).values())}))

    def take(found: re.Match[str]) -> str:
        place = (found[1] or found[2]).removeprefix("./").replace("%20", " ")
        if place.startswith("data:image/"):
            pictures.append(Excerpt("picture", place))
        elif place in files:
            pictures.extend(excerpts_of_files({place: files[place]}))
        elif not place.startswith("attachment:"):
            return "[a picture that was not handed in]"
        return "[picture]"

    return [Excerpt("markdown", _PICTURE.sub(take, text_of(cell))), *pictures]


def _as_output(attachment: object) -> Cell:
    return {"output_type": "display_data", "data": attachment}


def excerpts_of_files(files: Mapping[str, Path]) -> Iterator[Excerpt]:
    """Other files stay behind, since a name cannot be removed from them."""
    for name, path in sorted(files.items()):
        suffix, kind = PurePosixPath(name).suffix.lower(), mimetypes.guess_type(name)[0]
        is_small = path.stat().st_size <= _MOST_FILE_BYTES
        described = f"a {suffix} file" if len(suffix) in range(2, 9) else "a file"
        if is_small and kind in _PICTURE_TYPES:
            content = base64.b64encode(path.read_bytes()).decode()
            yield Excerpt("picture", f"data:{kind};base64,{content}")
        elif is_small and suffix in _TEXT_FILES:
            yield Excerpt("notice", f"The student also handed in {described}:")
            yield Excerpt("code", decode(path.read_bytes())[0])
        else:
            yield Excerpt(
                "notice",
                f"The student also handed in {described}, which cannot be shown here. If you need "
                "it, leave the row empty and tell the instructor.",
            )


def as_text(excerpts: Iterable[Excerpt]) -> str:
    """For a spreadsheet's cell. Of an error, it has only the last line."""
    forms = {"output": "Output:\n{0}", "error": "Error: {1}", "picture": "", "notice": "[{0}]"}
    texts = (
        forms.get(kind, "{0}").format(content, content.rstrip().rpartition("\n")[2])
        for kind, content in excerpts
    )
    return paragraphs(*texts)


def place_of(name: str, cells: list[Cell]) -> int | None:
    """The index of the cell with this grade_id."""
    return next(
        (i for i, cell in enumerate(cells) if labels_of(cell).get("grade_id") == name), None
    )


def answer_cells_before(test: int, cells: list[Cell]) -> list[int]:
    """The nearest answer cells above a test, back to the test or the heading before them."""
    found: list[int] = []
    for index in reversed(range(test)):
        labels = labels_of(cells[index])
        if labels.get("solution") and not (found and labels.get("grade")):
            found.insert(0, index)
        elif found and (labels.get("grade") or labels.get("task") or is_heading(cells[index])):
            break
    return found


def is_heading(cell: Cell) -> bool:
    return cell["cell_type"] == "markdown" and bool(re.match(r"#{1,6} ", text_of(cell)))
