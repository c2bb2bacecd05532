"""`check_homework` as a form, with no code to write."""

import hashlib
from functools import partial
from typing import Any

from course_lib.checking.problem import Problem
from course_lib.checking.verdict import Outcome, Verdict
from course_lib.errors import InputError
from course_lib.progress.homework import record
from course_lib.questions.homework import Homework
from course_lib.reading.columns import UnclearMarkError
from course_lib.reading.pastes import UnclearTotalError
from course_lib.text.markup import escaped, literal, to_html
from course_lib.widgets.forms.form import Form, Press, still_card
from course_lib.widgets.forms.homework_entry import FilledForm, Replies, named_fields, shown_for
from course_lib.widgets.toolkit.base import MimeBundle

_INTRO = (
    "Type the values, one on each line or with commas between them, or paste both columns of a "
    "spreadsheet into the first box. Then fill in the answers that you have."
)


class HomeworkForm(Form):
    def __init__(self) -> None:
        super().__init__()
        fields = named_fields()
        self.names = list(fields)
        self._show_working = False
        # A reply holds only for the data that it was about.
        self._replies, self._replied_about = Replies(), ""
        self.lay_out("Homework checker", to_html(_INTRO), [*fields.values()], shown_for(self.names))
        self._offer({})
        self.resume("homework-form")

    def state(self) -> dict[str, Any]:
        return {
            "working": self._show_working,
            "replies": self._replies._asdict(),
            "about": self._replied_about,
        }

    def restore(self, state: dict[str, Any]) -> None:
        self._show_working, self._replied_about = state["working"], state["about"]
        self._replies = Replies(**state["replies"])
        if self.checked is not None:
            self._show(remember=False)

    def fallback(self) -> MimeBundle:
        text = "Run this cell to open the form."
        example = Homework(Problem([50, 60, 70], [48, 63, 69]), {"mae": 2, "rmse": 4.67})
        sample = to_html("For the houses 50, 60, 70, predicted as 48, 63, 69:")
        work = self.saved_work(sample + example._repr_html_())
        return {"text/html": still_card(to_html(text) + work), "text/plain": text}, {}

    def _offer(self, below: dict[str, Press]) -> None:
        checks: dict[str, Press] = {
            "Check": partial(self._check, False),
            "Show the working": partial(self._check, True),
        }
        self.offer(checks, below=below)

    def _check(self, show_working: bool, _values: list[Any]) -> None:
        self._show_working = show_working
        self._show()

    def _reply(self, replies: Replies, _values: list[Any]) -> None:
        self._replies = replies
        self._show()

    def _swap(self, _values: list[Any]) -> None:
        try:
            table = FilledForm(self._typed(), self._current_replies()).table
        except InputError:
            return self._show()
        boxes = [self._typed()[name] for name in ("actual", "predicted")]
        if not all(map(str.strip, boxes)):
            boxes = ["\n".join([each.header, *each.cells]).lstrip("\n") for each in table.columns]
            if table.columns[0].between_commas:
                # The commas showed the decimal mark, and now they are gone.
                self._replies = self._replies._replace(mark=table.mark)
        self.values = [*(self._typed() | {"actual": boxes[1], "predicted": boxes[0]}).values()]
        self._replied_about = self._data_fingerprint()
        return self._show()

    def _show(self, remember: bool = True) -> None:
        replies = self._current_replies()
        try:
            entry = FilledForm(self._typed(), replies)
            homework = entry.homework(self._show_working)
        except UnclearMarkError as unclear:
            meanings = {
                f"It is {meaning}": replies._replace(mark=mark)
                for mark, meaning in unclear.meanings.items()
            }
            return self._ask(f"Does {literal(unclear.cell)} have decimals, or thousands?", meanings)
        except UnclearTotalError as unclear:
            meanings = {
                "It is a total": replies._replace(ends_in_total=True),
                "It is data": replies._replace(ends_in_total=False),
            }
            return self._ask(f"{unclear} Is it a total, or data?", meanings)
        except InputError as error:
            self._offer({})
            # These messages quote cells as they were typed, so they are not Markdown.
            return self.show_result([Verdict(Outcome.CRASHED, escaped(str(error)))])
        # What is wrong only because of the form's own guess is not the learner's mistake.
        if remember and (homework.correct or not entry.guessed):
            record(homework)
        below: dict[str, Press] = {}
        if len(entry.table.values) == 2:
            below["Swap the columns"] = self._swap
        if replies != Replies():
            below["Change my reply"] = partial(self._reply, Replies())
        self._offer(below)
        sections = [
            block
            for label, verdict, steps in homework.sections()
            for block in (f"**{label}**", verdict, steps)
            if block
        ]
        read = entry.as_read()
        return self.show_result([*sections, read], homework._repr_html_() + to_html(read))

    def _ask(self, question: str, meanings: dict[str, Replies]) -> None:
        self._offer({label: partial(self._reply, reply) for label, reply in meanings.items()})
        self.show_result([f"**One question first.** {question}"])

    def _typed(self) -> dict[str, str]:
        return {name: value or "" for name, value in zip(self.names, self.values, strict=True)}

    def _current_replies(self) -> Replies:
        if self._replied_about != self._data_fingerprint():
            self._replies, self._replied_about = Replies(), self._data_fingerprint()
        return self._replies

    def _data_fingerprint(self) -> str:
        data = [self._typed()[name] for name in ("actual", "predicted")]
        return hashlib.sha256(ascii(data).encode()).hexdigest()[:16]


def homework_form() -> HomeworkForm:
    """A form that checks hand calculations on any numbers."""
    return HomeworkForm()
