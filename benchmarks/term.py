"""The term's report for a class with 12 assignments, alone and as part of `course grade`.

    python run.py benchmarks/term.py FOLDER --students 150 600

The classes are kept in FOLDER, where benchmarks/marking.py can use them too.
"""

import argparse
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from simulated_class import MARKED, simulated_class, timed, week
from timing import duration, print_table

from course_lib.grading.classroom.folder import open_course, open_gradebook
from course_lib.grading.reporting.term.saved import saved_folder
from course_lib.grading.reporting.term.writing import write_term


def at_size(folder: Path, students: int) -> list[str]:
    root = simulated_class(folder, students)
    course = open_course(root)

    def report() -> float:
        start = time.perf_counter()
        with open_gradebook(course) as gradebook:
            write_term(course, gradebook)
        return time.perf_counter() - start

    def grade_again() -> float:
        return timed(root, "grade", week(MARKED[0]))

    def best(task: Callable[[], float], is_cold: bool) -> str:
        laps = []
        for _ in range(3):
            if is_cold:
                shutil.rmtree(saved_folder(course))
            laps.append(task())
        return duration(min(laps))

    times = [best(task, is_cold) for task in (report, grade_again) for is_cold in (True, False)]
    return [str(students), *times, f"{(root / 'grades/term.html').stat().st_size / 1e6:.1f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--students", type=int, nargs="+", default=[150, 600])
    options = parser.parse_args()
    cases = [
        f"{task}, {state}"
        for task in ("The report", "Unchanged `course grade`")
        for state in ("no summaries", "saved summaries")
    ]
    print_table(
        "The term's report, with 12 assignments",
        ["Students", *cases, "The page"],
        (at_size(options.folder, students) for students in options.students),
    )


if __name__ == "__main__":
    main()
