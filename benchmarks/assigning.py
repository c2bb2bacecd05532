"""`course assign`, and a sealed exam's grading beside that of a checkpoint with its questions."""

import argparse
import random
import shutil
import tempfile
from pathlib import Path

import nbformat
from grading import cost
from timing import duration, print_table

from course_lib.grading.keys.key import read_key
from course_lib.grading.teach import teach
from tests import answers

CHECKPOINTS = ("01_house_prices", "07_exam")


def hand_in(root: Path, name: str, students: int, assigned: bool) -> None:
    """Each student gets about one answer in five wrong, in a way of their own."""
    released = nbformat.read(root / "exercises" / name / f"{name}.ipynb", as_version=4)
    known = read_key(root, name).questions if assigned else None
    sources = [question.source for question in answers.questions_of(released, known)]
    for student in (f"student{number:04}" for number in range(students)):
        chance = random.Random(student)
        wrong = [each for each in sources if chance.random() < 0.2]
        work = answers.submission(name, student, wrong, chance.randrange(9), released, known)
        (folder := root / "submitted" / student / name).mkdir(parents=True)
        nbformat.write(work, folder / f"{name}.ipynb")


def grading_time(blank: Path, name: str, words: list[str], students: int, runs: int) -> float:
    """With `words`, `course assign` makes the assignment. Each run has a class of its own."""
    root = shutil.copytree(blank, blank.with_name("handed in"))
    if words:
        cost(root, ["course_lib", "assign", name, *words])
    hand_in(root, name, students, assigned=bool(words))
    times = []
    for _ in range(runs):
        copy = shutil.copytree(root, blank.with_name("graded"))
        times.append(cost(copy, ["course_lib", "grade", name]).wall)
        shutil.rmtree(copy)
    shutil.rmtree(root)
    return min(times)


def row(blank: Path, checkpoint: str, students: int, runs: int) -> list[str]:
    ids = [question.id for question in answers.questions_of(answers.exercise(checkpoint))]
    plain = grading_time(blank, checkpoint, [], students, runs)
    homework = grading_time(blank, "homework", ids, students, runs)
    sealed = grading_time(blank, "sealed", [*ids, "--exam"], students, runs)
    times = map(duration, (plain, homework, sealed))
    return [checkpoint, str(len(ids)), *times, f"{sealed / plain:.2f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        teach(blank := Path(scratch, "blank"))
        print_table(
            f"Grading {options.students} submissions with the same questions",
            [
                "Questions of",
                "Count",
                "Checkpoint",
                "Homework",
                "Sealed exam",
                "Sealed ÷ checkpoint",
            ],
            (row(blank, name, options.students, options.runs) for name in CHECKPOINTS),
        )
        commands = (
            "questions",
            "assign week_1 --lesson 1-2 --count 6",
            "assign final --lesson 1-11 --count 30 --exam",
        )
        print_table(
            "Setting work",
            ["course ...", "Time"],
            (
                [each, duration(cost(blank, ["course_lib", *each.split()]).wall)]
                for each in commands
            ),
        )


if __name__ == "__main__":
    main()
