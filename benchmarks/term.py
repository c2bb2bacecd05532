"""The term's report for a class with 12 assignments, and what it adds to `course grade`.

    python benchmarks/term.py FOLDER --students 60 120

The classes are kept in FOLDER. Making them takes about a second for each student.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from simulated_class import WRITTEN, simulated_class, week
from timing import duration, print_table

from course_lib.grading.classroom.folder import open_course, open_gradebook
from course_lib.grading.reporting.term.saved import saved_folder
from course_lib.grading.reporting.term.writing import write_term


def best_time(task: Callable[[], object], before: Callable[[], object] = lambda: None) -> str:
    """An even number of laps, so that a change which is undone each second time leaves nothing."""
    laps = []
    for _ in range(4):
        before()
        start = time.perf_counter()
        task()
        laps.append(time.perf_counter() - start)
    return duration(min(laps))


def at_size(folder: Path, students: int) -> list[str]:
    root = simulated_class(folder, students)
    course, packages = open_course(root), folder / "packages"
    (packages / "another-1.0.dist-info").mkdir(parents=True, exist_ok=True)

    def report() -> None:
        with open_gradebook(course) as gradebook:
            write_term(course, gradebook)

    def forget() -> None:
        shutil.rmtree(saved_folder(course))

    def mark_or_unmark() -> None:
        with open_gradebook(course) as gradebook:
            (notebook,) = gradebook.assignment_submissions(week(1))[0].notebooks
            (grade,) = (each for each in notebook.grades if each.name == WRITTEN)
            grade.manual_score = 1 if grade.manual_score is None else None
            gradebook.db.commit()

    def install_or_remove() -> None:
        if str(packages) in sys.path:
            sys.path.remove(str(packages))
        else:
            sys.path.append(str(packages))

    def grade_again() -> None:
        command = [sys.executable, "-m", "course_lib", "grade", week(2)]
        subprocess.run(command, cwd=root, check=True, capture_output=True)

    times = [best_time(report, change) for change in (forget, install_or_remove, mark_or_unmark)]
    times += [best_time(report), best_time(grade_again)]
    return [str(students), *times, f"{(root / 'grades/term.html').stat().st_size / 1e6:.1f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, nargs="+", default=[60, 300, 600])
    options = parser.parse_args()
    changes = ("No saved summaries", "After `pip install`", "One mark changed", "Nothing changed")
    print_table(
        "The term's report, with 12 assignments",
        ["Students", *changes, "`course grade`, nothing changed", "The page"],
        (at_size(options.folder, students) for students in options.students),
    )


if __name__ == "__main__":
    main()
