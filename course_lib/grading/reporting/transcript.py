"""A graded notebook as its student may see it: their work and its output, and nothing hidden."""

import base64
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from course_lib.checkpoints.notebook_format import (
    MARKDOWN_OUTPUT,
    SUMMARY,
    SUMMARY_HEADING,
    packed_in,
)
from course_lib.grading.classroom.results import CellResult, NotebookResult
from course_lib.grading.reporting import prose
from course_lib.text.markup import uncoloured

Json = dict[str, Any]

MAX_TEXT = 20_000
MAX_PAGE = 10_000_000


class Piece(NamedTuple):
    kind: Literal["html", "code", "output", "error", "picture", "notice"]
    content: str


class Block(NamedTuple):
    """One cell."""

    pieces: list[Piece]
    result: CellResult | None
    comment: str
    is_answer: bool


@dataclass
class Released:
    """A notebook as the students got it. Of the instructor's cells, a page shows only this."""

    by_id: dict[str, str] = field(default_factory=dict)
    prose: set[str] = field(default_factory=set)
    lines: set[str] = field(default_factory=set)
    # For each cell with marks, in order: the heading above it, or else its id.
    titles: dict[str, str] = field(default_factory=dict)


def read_released(path: Path) -> Released:
    released, heading = Released(), ""
    uses: Counter[str] = Counter()
    for cell in _cells(path) if path.is_file() else []:
        source, tags = _text(cell["source"]), _tags(cell)
        released.by_id[tags.get("grade_id", "")] = source
        released.lines.update(line.strip() for line in source.splitlines())
        if cell["cell_type"] == "markdown" and not tags.get("solution"):
            released.prose.add(source)
            heading = [heading, *re.findall(r"(?m)^#{2,6} +(.+)", source)][-1]
        if tags.get("points"):
            # The marks have a column of their own.
            title = re.sub(r"[*`]|\([\d.]+ (mark|point).*\)", "", heading).strip()
            uses[title] += 1
            part = f", part {uses[title]}" if uses[title] > 1 else ""
            released.titles[tags["grade_id"]] = title + part if title else tags["grade_id"]
    return released


def transcript(notebook: NotebookResult, released: Released) -> list[Block]:
    cells = _cells(notebook.path) if notebook.path else []
    results = {result.name: result for result in notebook.cells if result.max_score or result.score}
    secrets = hidden_lines(cells, released)
    blocks: list[Block] = []
    room = MAX_PAGE
    for cell in (each for each in cells if _is_worth_showing(_text(each["source"]))):
        name = _tags(cell).get("grade_id", "")
        result = results.get(name)
        try:
            pieces = [] if result and result.ruling else list(_pieces(cell, released, secrets))
        except Exception:
            # A student's code can put anything in its outputs, and must not stop the reports.
            pieces = [Piece("notice", "This cell could not be shown.")]
        if (size := sum(len(piece.content) for piece in pieces)) > room:
            pieces, size = [Piece("notice", "This cell is left out for its size.")], 0
        room -= size
        comment = notebook.comments.get(name, "")
        if pieces or result or comment:
            blocks.append(Block(pieces, result, comment, bool(_tags(cell).get("solution"))))
    return blocks


def hidden_lines(cells: list[Json], released: Released) -> set[str]:
    """A traceback, or `print(In)`, can quote a hidden test far from its own cell.

    Very short lines, such as `else:`, reveal nothing and appear everywhere.
    """
    return {
        line
        for cell in cells
        if is_instructors(cell)
        for line in map(str.strip, _text(cell["source"]).splitlines())
        if len(line) >= 8 and line not in released.lines
    }


@lru_cache(maxsize=512)
def _is_worth_showing(source: str) -> bool:
    """A checkpoint ends by adding up its checks, and the page opens with the sum that counts. An
    assigned one also has a cell of packed questions, which nobody can read, and is slow to search.
    """
    return source not in (SUMMARY_HEADING, SUMMARY) and not packed_in([source])


def _pieces(cell: Json, released: Released, secrets: set[str]) -> Iterator[Piece]:
    source = shown = _text(cell["source"])
    if is_instructors(cell):
        shown = released.by_id.get(_tags(cell).get("grade_id", ""), "")
    if cell["cell_type"] == "markdown":
        if shown in released.prose:
            yield Piece("html", prose.instructors_text(_with_attachments(shown, cell)))
        else:
            yield Piece("html", prose.students_text(_with_attachments(_cut(shown), cell)))
        return
    if shown.strip():
        yield Piece("code", _cut(shown.strip("\n")))
    has_hidden = shown.strip() != source.strip()
    outputs = cell.get("outputs", [])
    for piece in (
        [_outcome(cell, shown)] if has_hidden else filter(None, map(output_piece, outputs))
    ):
        if piece.kind != "picture" and any(secret in piece.content for secret in secrets):
            yield Piece("notice", "Some output is left out, because it quotes a hidden test.")
        else:
            yield piece


def _outcome(cell: Json, shown: str) -> Piece:
    """What a hidden test prints or raises can give it away, so only its outcome is told."""
    errors = [output for output in cell["outputs"] if output["output_type"] == "error"]
    if not errors:
        return Piece("notice", "This cell also holds hidden tests.")
    frames = re.findall(rf"Cell In\[{cell['execution_count']}\], line (\d+)", _traceback(errors[0]))
    reached = _text(cell["source"]).strip("\n").splitlines()[: max(map(int, frames), default=0)]
    if not reached or reached != shown.strip("\n").splitlines()[: len(reached)]:
        return Piece("notice", "A hidden test in this cell did not pass.")
    # It stopped before the first hidden line ran.
    error = f"{errors[0]['ename']}: {errors[0]['evalue']}".removesuffix(": ")
    return Piece("error", _cut(f"Line {len(reached)}: {reached[-1].strip()}\n{error}"))


def output_piece(output: Json) -> Piece | None:
    if output["output_type"] == "error":
        return Piece("error", _cut(_traceback(output)))
    data = output.get("data", {})
    for kind in ("image/png", "image/jpeg", "image/gif", "image/svg+xml"):
        if kind in data:
            return Piece("picture", _data_url(kind, _text(data[kind])))
    if MARKDOWN_OUTPUT.items() <= output.get("metadata", {}).items():
        return Piece("html", prose.text_with_numbers(_cut(_text(data["text/plain"]))))
    # Never text/html: a student's markup and scripts stay out of the page.
    text = _text(output.get("text") or data.get("text/markdown") or data.get("text/plain", ""))
    if re.fullmatch(r"<IPython\.[\w.]+ object>", text):
        text = _text(data.get("text/html") or data.get("text/latex", text))
    text = uncoloured(_cut(text)).strip("\n")
    return Piece("output", text) if text.strip() else None


def _traceback(error: Json) -> str:
    text = uncoloured("\n".join(error["traceback"]))
    return re.sub(r"^-{20,}\n", "", text) or f"{error['ename']}: {error['evalue']}"


def _with_attachments(markdown: str, cell: Json) -> str:
    for name, bundle in cell.get("attachments", {}).items():
        for kind, content in bundle.items():
            url = _data_url(kind, _text(content))
            markdown = markdown.replace(f"(attachment:{name})", f"({url})", 1)
    return markdown


def _data_url(kind: str, content: str) -> str:
    # A notebook holds SVG as text. As the source of an <img>, its scripts never run.
    if kind == "image/svg+xml" and "<" in content:
        content = base64.b64encode(content.encode(errors="replace")).decode()
    return f"data:{kind};base64,{''.join(content.split())}"


def _cut(text: str) -> str:
    if len(text) <= MAX_TEXT:
        return text
    half = MAX_TEXT // 2
    return f"{text[:half]}\n… {len(text) - MAX_TEXT:,} characters left out …\n{text[-half:]}"


def _cells(path: Path) -> list[Json]:
    # nbformat would spend longer validating the notebook than the whole page takes.
    return json.loads(path.read_bytes())["cells"]


def _text(lines: object) -> str:
    return "".join(map(str, lines)) if isinstance(lines, list) else str(lines)


def _tags(cell: Json) -> Json:
    return cell["metadata"].get("nbgrader", {})


def is_instructors(cell: Json) -> bool:
    tags = _tags(cell)
    return not tags.get("solution") and any(map(tags.get, ("grade", "locked", "task")))
