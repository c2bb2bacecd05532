"""What a student's computer had and the grader's lacks, and which tests can depend on it."""

import ast
import builtins
import json
import re
from collections.abc import Collection, Iterable
from functools import cached_property

from nbformat import NotebookNode
from nbgrader.utils import is_locked

from course_lib.checkpoints.checks import OBSERVATION_MIME
from course_lib.grading.rebuilding.matching import is_test
from course_lib.grading.rebuilding.statements import Statement, statements
from course_lib.grading.running.conversation import STOPPED
from course_lib.grading.running.marking import Mark
from course_lib.questions.seeded import ID_VARIABLE

_BUILT_IN = {name: kind for name, kind in vars(builtins).items() if isinstance(kind, type)}
# A kernel gives only the name of an error's class.
_ABSENCES = {
    # A package, a file, a folder or a program.
    *(name for name, kind in _BUILT_IN.items() if issubclass(kind, OSError | ImportError)),
    *("PackageNotFoundError", "CalledProcessError", "ExecutableNotFound", "UsageError"),
    # The network.
    *("URLError", "HTTPError", "gaierror", "SSLError", "ConnectError", "MaxRetryError"),
    # A person, or a screen.
    *("StdinNotImplementedError", "EOFError", "TclError"),
}
_ANY_NAME = "*"


class Absences:
    """Follows one notebook's failed statements to every name whose value they could have set."""

    def __init__(self, notebook: NotebookNode, ran_there: Collection[str]) -> None:
        self.notebook, self._ran_there = notebook, ran_there
        self.causes: list[str] = []
        self._cause_by_name: dict[str, str] = {}

    def excuses(self, cell: NotebookNode, failed: Iterable[Statement], error: str) -> bool:
        """Whether the student's own computer may not have raised this error."""
        return (
            error in _ABSENCES
            or (cell.source in self._ran_there and not is_locked(cell))
            or any(_sets_any_name(each) or self._cause_of(each.mentions) for each in failed)
        )

    def add(self, failed: Statement | None, error: str, label: str) -> None:
        """`failed` is None for a whole cell that this Python cannot read."""
        cause = self._cause_of(failed.mentions) if failed else ""
        if not cause:
            line = f" at `{failed.code.splitlines()[0][:80]}`" if failed else ""
            cause = f"{label} stopped with {_named(error)}{line}"
            self.causes.append(cause)
        names = self._touched_by(failed) if failed and not _sets_any_name(failed) else {_ANY_NAME}
        while new := names - self._cause_by_name.keys():
            self._cause_by_name |= dict.fromkeys(new, cause)
            users = (each for each in self._statements if each.mentions & new)
            names = {name for each in users for name in self._touched_by(each)}

    def cause_of_loss(self, test: Mark) -> str:
        """Why a test that lost marks might have passed on the student's computer, if it might."""
        names: set[str] = set()
        if self.causes:
            names = {name for each in statements(test.cell.source) for name in each.mentions}
        if test.question:
            names |= {test.question.variable, *[ID_VARIABLE] * test.question.personal}
        errors = set(_errors_in(test.cell))
        # A check raises nothing there either, whatever its verdict.
        if test.question or test.cell.source not in self._ran_there:
            errors &= _ABSENCES
        errors -= {"AssertionError", STOPPED}
        return self._cause_of(names) or (f"it stopped with {_named(min(errors))}" if errors else "")

    def _cause_of(self, names: Iterable[str]) -> str:
        known = self._cause_by_name
        return next((known[name] for name in (*sorted(names), _ANY_NAME) if name in known), "")

    def _touched_by(self, statement: Statement) -> set[str]:
        """A statement can change any variable that it mentions, as `rows.append(row)` does."""
        return {*statement.binds, *(statement.mentions & self._variables)}

    @cached_property
    def _statements(self) -> list[Statement]:
        code = (c for c in self.notebook.cells if c.cell_type == "code" and not is_test(c))
        return [each for cell in code for each in statements(cell.source)]

    @cached_property
    def _variables(self) -> set[str]:
        return {name for each in self._statements if not each.is_import for name in each.binds}


def _named(error: str) -> str:
    """An error's own words stay out of the notes, since they can quote a hidden test."""
    return error if error in _ABSENCES or error in _BUILT_IN else "an error"


def _sets_any_name(statement: Statement) -> bool:
    if isinstance(statement.node, ast.ImportFrom):
        return statement.node.names[0].name == "*"
    magics = ("run_line_magic('run'", "run_line_magic('store'", "run_cell_magic(")
    return "exec" in statement.mentions or any(magic in statement.code for magic in magics)


def _errors_in(test: NotebookNode) -> list[str]:
    """A check catches what the student's function raises, and records it as "Class: text"."""
    seen = [output.get("data", {}).get(OBSERVATION_MIME) for output in test.outputs]
    raised = [output.ename for output in test.outputs if output.output_type == "error"]
    return raised + re.findall(r'"raised": "(\w+):', json.dumps(seen))
