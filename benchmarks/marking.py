"""Time `course mark` in a class with a term's work: writing the sheets, and reading them back.

    python benchmarks/marking.py FOLDER --students 150 300 600

The classes are kept in FOLDER, where benchmarks/term.py can use them too.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from simulated_class import grade, simulated_class, week
from timing import duration, print_table

from tests.grading.marker import OpenWorkbook, fill, workbooks
from tests.grading.ordinary import course, results_in

ASSIGNMENT = week(1)


def timed(root: Path, *words: object) -> float:
    start = time.perf_counter()
    done = course("mark", ASSIGNMENT, *words, cwd=root)
    seconds = time.perf_counter() - start
    assert done.returncode == 0, done.stdout + done.stderr
    return seconds


def measure(original: Path) -> list[object]:
    """On a copy of the class, with three markers who comment on every answer."""
    with tempfile.TemporaryDirectory() as folder:
        root = shutil.copytree(original, Path(folder, "class"))
        # As it is after grading. The term's summaries of the original do not hold for a copy.
        grade(root, ASSIGNMENT)
        writing = timed(root, "--markers", 3)
        files = workbooks(root, ASSIGNMENT)
        rows = sum(len(OpenWorkbook(file).rows) for file in files)
        for file in files:
            fill(file, lambda answer: len(answer) % 3 / 2, "Say which errors count for more.")
        reading, again = timed(root, *files), timed(root, *files)
        assert all(each.status != "needs_manual" for each in results_in(root, ASSIGNMENT).values())
    return [rows, *map(duration, (writing, reading, writing + reading, again))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, nargs="+", default=[150, 300, 600])
    parser.add_argument("--assignments", type=int, default=12)
    options = parser.parse_args()
    classes = (
        (n, simulated_class(options.folder, n, options.assignments)) for n in options.students
    )
    print_table(
        f"`course mark` on one of {options.assignments} assignments",
        ["Students", "Rows", "Write", "Read back", "Both", "Read again"],
        ([size, *measure(root)] for size, root in classes),
    )


if __name__ == "__main__":
    main()
