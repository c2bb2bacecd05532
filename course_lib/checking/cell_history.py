"""Which run of which cell a notebook's variable comes from.

A kernel keeps a value after the cell that set it has failed, been rewritten or been deleted. A
check asks here before it trusts one.
"""

import ast
import re
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cache
from typing import Any, NamedTuple

from course_lib.checking.verdict import Outcome, Verdict
from course_lib.text.markup import literal


class CellError(NamedTuple):
    # As in the last line of the traceback.
    text: str
    # The name that a NameError did not find.
    unknown_name: str = ""

    @classmethod
    def of(cls, error: BaseException) -> "CellError":
        name = error.name if isinstance(error, NameError) else None
        return cls(f"{type(error).__name__}: {error}".removesuffix(": ")[:300], name or "")


class State(Enum):
    # No cell that sets the variable has run since the history began.
    NOT_RUN = auto()
    SET = auto()
    # The last cell to set it stopped before it had done so.
    FAILED = auto()
    # That cell has been deleted, or has run again without setting it.
    REMOVED = auto()


class Origin(NamedTuple):
    state: State
    # Grows with each cell that is run, so two origins are equal only if nothing has happened.
    run: int = 0
    cell_id: str | None = None
    # Also given when the cell set the variable and stopped afterwards.
    error: CellError | None = None

    def objection(self, variable: str) -> Verdict | None:
        """What to say in place of a verdict, if the variable holds an older value."""
        if self.state is State.FAILED and self.error:
            return stopped(self.error)
        if self.state is State.REMOVED:
            return Verdict(
                Outcome.NOT_ATTEMPTED,
                f"The cell that set `{variable}` no longer does. Write your answer under that "
                "name, and run its cell.",
            )
        return None


def stopped(error: CellError, advice: str = "") -> Verdict:
    message = f"The answer cell stopped with {literal(error.text)}. {advice}"
    return Verdict(Outcome.CRASHED, message.rstrip())


@dataclass
class _CellRun:
    info: Any
    deleted_cells: list[str]
    error: CellError | None = None
    # Where it stopped. 0 if it never began, as after a SyntaxError.
    line: int = 0
    last_lines: dict[str, float | None] = field(default_factory=dict)

    @property
    def cell_id(self) -> str | None:
        return getattr(self.info, "cell_id", None)


class CellHistory:
    """Running a cell only adds it to a list. Its code is read when a check asks."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._runs: list[_CellRun] = []
        self._listeners: list[Callable[[], None]] = []
        if shell is not None:
            shell.events.register("pre_run_cell", self._begin)
            shell.events.register("post_run_cell", self._end)
            self._end(shell.last_execution_result)

    @property
    def cell_id(self) -> str | None:
        """Of the running cell. An editor such as JupyterLab sends one, and a grader does not."""
        return self._request("metadata").get("cellId")

    @property
    def page(self) -> str | None:
        """Who sent the running cell. It changes when the page is reloaded."""
        return self._request("header").get("session")

    def after_each_cell(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def origin(self, variable: str) -> Origin:
        # The first later run that replaced or deleted each cell.
        replaced: dict[str | None, int] = {}
        for number in range(len(self._runs), 0, -1):
            run = self._runs[number - 1]
            if (last_line := self._last_line_setting(variable, run)) is not None:
                if run.cell_id and run.cell_id in replaced:
                    return Origin(State.REMOVED, replaced[run.cell_id], run.cell_id)
                state = State.FAILED if run.error and run.line <= last_line else State.SET
                return Origin(state, number, run.cell_id, run.error)
            replaced |= dict.fromkeys([run.cell_id, *run.deleted_cells], number)
        return Origin(State.NOT_RUN)

    def error_of(self, variable: str) -> CellError | None:
        """The same as `origin(variable).error`, but it reads no code if no cell has failed."""
        return self.origin(variable).error if any(run.error for run in self._runs) else None

    def _last_line_setting(self, variable: str, run: _CellRun) -> float | None:
        source = run.info.raw_cell or ""
        if variable not in source:
            return None
        if variable not in run.last_lines:
            run.last_lines[variable] = self._read(variable, source)
        return run.last_lines[variable]

    def _read(self, variable: str, source: str) -> float | None:
        try:
            with warnings.catch_warnings(action="ignore"):
                python = self._shell.transform_cell(source)
                statements = ast.parse(python).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            pass
        else:
            ends = [each.end_lineno for each in statements if variable in names_set(each)]
            # A magic such as %%time holds its code in a string.
            if ends or "get_ipython()" not in python:
                return ends[-1] if ends else None
        name = re.escape(variable)
        looks_set = re.search(rf"(?m)^(def +)?{name}\b|\b{name} *(,[\w ,]*)?=(?!=)", source)
        return float("inf") if looks_set else None

    def _begin(self, info: Any) -> None:
        self._runs.append(_CellRun(info, self._request("metadata").get("deletedCells", [])))

    def _request(self, part: str) -> dict[str, Any]:
        """What the editor sent beside the running cell's code."""
        return (getattr(self._shell, "parent_header", None) or {}).get(part, {})

    def _end(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        run = next((run for run in reversed(self._runs) if run.info is result.info), None)
        if run is None:
            self._begin(result.info)
            run = self._runs[-1]
        if not result.success:
            error = result.error_before_exec or result.error_in_exec
            frames = traceback.walk_tb(error.__traceback__)
            notebook = self._shell.user_global_ns
            run.error = CellError.of(error)
            run.line = next((line for frame, line in frames if frame.f_globals is notebook), 0)
        for listener in self._listeners:
            listener()


def cell_history() -> CellHistory:
    """This kernel's history, which begins at the first call. Outside IPython it stays empty."""
    ipython = sys.modules.get("IPython")
    return _history_of(ipython and ipython.get_ipython())


_history_of = cache(CellHistory)

_OWN_SCOPE = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


def names_set(node: ast.AST) -> Iterator[str]:
    """The notebook's names that a statement assigns, defines, imports or assigns a part of."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name.partition(".")[0]
    elif isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and not isinstance(
        node, ast.Tuple | ast.List
    ):
        while isinstance(node, ast.Subscript | ast.Attribute | ast.Starred):
            node = node.value
        if isinstance(node, ast.Name):
            yield node.id
    elif not isinstance(node, _OWN_SCOPE):
        for child in ast.iter_child_nodes(node):
            yield from names_set(child)
