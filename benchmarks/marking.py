"""Time `course mark` in a class with a term's work: writing the sheets, and reading them back.

    python run.py benchmarks/marking.py FOLDER --students 150 600

The classes are kept in FOLDER, where benchmarks/term.py can use them too.
"""

import argparse
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from simulated_class import MARKED, simulated_class, timed, week
from timing import duration, print_table

from tests.grading.marker import OpenWorkbook, fill, workbooks
from tests.grading.ordinary import results_in


def rows_for(folder: Path, students: int) -> Iterator[list[object]]:
    original = simulated_class(folder, students)
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        root = shutil.copytree(original, Path(scratch, "class"))
        # As it is after grading. The term's summaries of the original do not hold for a copy.
        timed(root, "grade", week(MARKED[0]))
        for kind, number in zip(("Checkpoint", "Assigned"), MARKED, strict=True):
            yield [students, kind, *measure(root, week(number))]


def measure(root: Path, assignment: str) -> list[object]:
    """With three markers who comment on every answer."""
    writing = timed(root, "mark", assignment, "--markers", 3)
    files = workbooks(root, assignment)
    rows = sum(len(OpenWorkbook(file).rows) for file in files)
    for file in files:
        fill(file, lambda answer: len(answer) % 3 / 2, "Say which errors count for more.")
    reading, again = (timed(root, "mark", assignment, *files) for _ in range(2))
    assert all(each.status != "needs_manual" for each in results_in(root, assignment).values())
    return [rows, *map(duration, (writing, reading, writing + reading, again))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, nargs="+", default=[150, 600])
    options = parser.parse_args()
    print_table(
        "`course mark` on one of 12 assignments",
        ["Students", "Assignment", "Rows", "Write", "Read back", "Both", "Read again"],
        (row for size in options.students for row in rows_for(options.folder.resolve(), size)),
    )


if __name__ == "__main__":
    main()
