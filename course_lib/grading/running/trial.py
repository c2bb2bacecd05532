"""Run and mark the instructor's own notebooks, by the rules of `course grade`."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from course_lib.grading.running.forking import ForkedKernels, Preparation, WarmProcess
from course_lib.grading.running.kernels import Kernels, OrdinaryKernels
from course_lib.grading.running.limits import Limits

if TYPE_CHECKING:
    from nbformat import NotebookNode

    from course_lib.grading.running.marking import Mark
    from course_lib.questions.question import Question


@dataclass(frozen=True)
class Trial:
    """By notebook."""

    marks: dict[str, list["Mark"]]
    notes: dict[str, list[str]]


@contextmanager
def trial_kernels(notebooks: Iterable[Path]) -> Iterator[ForkedKernels | OrdinaryKernels]:
    """Unconfined kernels. On Linux they begin to load the notebooks' libraries at once."""
    if sys.platform == "linux":
        with WarmProcess(False, notebooks) as warm:
            yield warm.prepare(Preparation(Limits().memory_bytes, False, (), ()))
    else:
        with tempfile.TemporaryDirectory(prefix="grade-", ignore_cleanup_errors=True) as folder:
            yield OrdinaryKernels(Path(folder), "autograde")


def try_notebooks(
    notebooks: Mapping[str, "NotebookNode"],
    kernels: Kernels,
    questions: Mapping[str, "Question"],
    files: Mapping[str, Path] | None = None,
    limits: Limits | None = None,
) -> Trial:
    """Copies of the notebooks run in order, in one scratch folder that holds copies of `files`."""
    # Not at the top, since the warm process is started before anything slow is imported.
    from nbformat import from_dict

    from course_lib.grading.rebuilding.assignment import copy_files
    from course_lib.grading.running.marking import mark
    from course_lib.grading.running.run import run_notebooks

    copies = {name: from_dict(notebook) for name, notebook in notebooks.items()}
    reports = run_notebooks(
        copies, kernels, limits or Limits(), lambda made: copy_files(files or {}, made / "work")
    )
    return Trial(
        {name: mark(notebook, questions) for name, notebook in copies.items()},
        {name: report.notes for name, report in reports.items()},
    )
