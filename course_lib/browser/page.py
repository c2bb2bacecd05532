"""The live cells of one web page. Requests and replies are JSON, so that a worker can pass them."""

import json
import re
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from course_lib.browser.code_cell import CodeCell
from course_lib.browser.running import after, run
from course_lib.errors import InputError
from course_lib.progress import store
from course_lib.widgets.forms.form import Form
from course_lib.widgets.toolkit.base import CourseWidget

# Where progress links to: a notebook, or a cell of one.
_NOTEBOOK_LINK = re.compile(r'\.ipynb(?=["#])')


class Cell(TypedDict):
    """What the book's build knows of a live cell."""

    id: str
    code: str
    # The earlier cells' statements that work with NumPy alone.
    earlier: NotRequired[str]
    # If given, the reader edits the code under this heading, and `id` is the key of their work.
    editor: NotRequired[str]
    # Worked out by the build, since they may need other libraries. Both go with `id`.
    reveal: NotRequired[list[str]]
    picture: NotRequired[str]


class Page:
    """`elsewhere` names the questions that need a notebook."""

    def __init__(self, elsewhere: list[str]) -> None:
        self._elsewhere = set(elsewhere)
        self.widgets: dict[str, CourseWidget] = {}
        self._sent: dict[str, dict[str, Any]] = {}

    def answer(self, request: str) -> str:
        name, *arguments = json.loads(request)
        method = {"open": self.open, "act": self.act, "merge": self.merge}[name]
        return json.dumps(method(*arguments))  # type: ignore[operator]

    def open(self, cell: Cell) -> dict[str, Any]:
        """A widget's script, style and traits, or else the HTML of the learner's progress."""
        shown = self._value_of(cell)
        if not isinstance(shown, CourseWidget):
            shown.elsewhere = self._elsewhere
            return {"html": _NOTEBOOK_LINK.sub(".html", shown.page())}
        self.widgets[cell["id"]], self._sent[cell["id"]] = shown, {}
        return {
            "script": shown._esm,
            "style": shown._css,
            "traits": self._news(cell["id"]),
            "keepsWork": isinstance(shown, Form),
        }

    def act(self, cell_id: str, action: dict[str, Any]) -> dict[str, Any]:
        """The traits that the action changed."""
        self.widgets[cell_id].actions = [action]
        return self._news(cell_id)

    def merge(self, file: str) -> dict[str, Any]:
        from course_lib.progress.merging import merge

        folder = store.own_folder()
        assert folder is not None
        try:
            return {"merged": True, "message": str(merge(Path(file), folder))}
        except InputError as error:
            return {"merged": False, "message": str(error)}

    def _value_of(self, cell: Cell) -> Any:
        if "editor" in cell:
            return CodeCell(f"code/{cell['id']}", cell["editor"], cell["code"], cell["earlier"])
        _take_results_of_build(cell)
        ran = run(cell["code"], after(cell.get("earlier", "")))
        if ran.error:
            raise ran.error
        return ran.value

    def _news(self, cell_id: str) -> dict[str, Any]:
        traits, sent = self.widgets[cell_id].trait_values(sync=True), self._sent[cell_id]
        del traits["actions"]
        self._sent[cell_id] = traits
        return {name: now for name, now in traits.items() if name not in sent or sent[name] != now}


def _take_results_of_build(cell: Cell) -> None:
    if "reveal" in cell:
        from course_lib.content.votes import find_vote
        from course_lib.questions.vote import Reveal

        vars(find_vote(cell["id"]))["reveal"] = Reveal(*cell["reveal"])
    if "picture" in cell:
        from course_lib.content import bank
        from course_lib.questions.question import SavedPicture

        question = bank.find(cell["id"])
        assert question.picture is not None
        vars(question)["picture"] = SavedPicture(cell["picture"], question.picture.alt)
