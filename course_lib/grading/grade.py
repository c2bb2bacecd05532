"""`course grade`. The warm process starts first, and loads while this one imports nbgrader."""

import glob
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from course_lib.errors import InputError
from course_lib.grading.quick_import import quick_import
from course_lib.grading.request import Request
from course_lib.grading.running.forking import WarmProcess

if TYPE_CHECKING:
    from course_lib.grading.batch import Summary


def grade(request: Request) -> "Summary":
    if request.confined and (obstacle := _obstacle()):
        raise InputError(
            f"This computer cannot confine the students' code: {obstacle}. docs/platforms.md "
            "shows how to grade in WSL or Lima. With --unconfined their code runs as you, "
            "and can read the solutions and your files."
        )
    if sys.platform != "linux":
        return _grade_class(request, None)
    notebooks = sorted(request.root.glob(f"*/{glob.escape(Path(request.assignment).name)}/*.ipynb"))
    with WarmProcess(request.confined, notebooks) as warm:
        return _grade_class(request, warm)


def _obstacle() -> str:
    if sys.platform != "linux":
        return "it needs Linux"
    from course_lib.grading.running.confinement import obstacle

    return obstacle()


def _grade_class(request: Request, warm: WarmProcess | None) -> "Summary":
    with quick_import():
        from course_lib.grading.batch import grade_class

    return grade_class(request, warm)
