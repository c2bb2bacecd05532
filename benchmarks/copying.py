"""How often the copying flags are raised in simulated classes of 200, and how long they take.

`python run.py benchmarks/copying.py [CLASSES [FIRST_SEED]]`
"""

import random
import sys
import time
from collections import Counter, defaultdict
from statistics import mean

from timing import duration, print_table

from tests.grading.guessing import chance_of_a_guess
from tests.grading.made_up_students import (
    asked_in,
    checkpoint,
    copied,
    findings,
    handed_in,
    honest,
    sealed_exam,
)

SIZE, COPIERS, ROUNDS = 200, 4, 5
SOURCES = ("Own id; source all right", "75% or more", "less")


def trial(assignment, seed, counts):
    students = honest(assignment, SIZE, seed)
    people = [student.person for student in students]
    works = [handed_in(assignment, student) for student in students]
    for label, has_roster in (("Honest", True), ("Honest, no roster", False)):
        flags = findings(assignment, people, works, has_roster=has_roster).flags
        counts[label][bool(flags)] += 1
        for student, facts in flags.items():
            print(f"{assignment.name}, seed {seed}, {label}: {student} {facts}", file=sys.stderr)
    chance = random.Random(seed)
    for with_id in [False] * ROUNDS + [True] * ROUNDS:
        places, mixed = chance.sample(range(0, SIZE, 2), COPIERS), list(works)
        for place in places:
            copy = copied(students[place], students[place + 1], with_id=with_id)
            mixed[place] = handed_in(assignment, copy)
        flags = findings(assignment, people, mixed).flags
        for place in places:
            source = works[place + 1]
            right = list(map(source.is_right, source.traces["expected"]))
            band = SOURCES[0 if all(right) else 1 if sum(right) >= 0.75 * len(right) else 2]
            counts["Source's id" if with_id else band][people[place].id in flags] += 1


def seconds(assignment, size):
    students = honest(assignment, size, seed=0)
    works = [handed_in(assignment, student) for student in students]
    start = time.process_time()
    findings(assignment, [student.person for student in students], works)
    return time.process_time() - start


def copied_and_guessed(first_seed, exams=8):
    """The share of the questions that each gets right. The neighbour has everything right."""
    copies, guesses = [], []
    for seed in range(first_seed, first_seed + exams):
        ids = [f"{seed}-{place}" for place in range(SIZE)]
        for question in (each for each in asked_in(sealed_exam(seed)) if each.personal):
            right = list(map(question.model_answer, ids))
            copies += [question.judge(right[n - 1], ids[n]).correct for n in range(SIZE)]
            guesses.append(chance_of_a_guess(question.answer, right))
    return [f"{mean(shares):.1%}" for shares in (copies, guesses)]


def main(classes=20, first_seed=10_000):
    assignments = {
        "01_house_prices": lambda _: checkpoint("01_house_prices"),
        "07_exam": lambda _: checkpoint("07_exam"),
        "A sealed exam of 20": sealed_exam,
    }
    columns = ["Honest", "Honest, no roster", "Source's id", *SOURCES]
    rows = []
    for name, assignment_for in assignments.items():
        counts = defaultdict(Counter)
        for seed in range(first_seed, first_seed + classes):
            trial(assignment_for(seed), seed, counts)
        shares = (f"{counts[each][True]} of {counts[each].total()}" for each in columns)
        rows.append([name, *shares])
    print_table("Honest classes with any flag, and copiers who are flagged", ["", *columns], rows)
    print_table(
        "A sealed exam", ["A copy earns", "A guess earns"], [copied_and_guessed(first_seed)]
    )
    sizes = (200, 600, 1800)
    print_table(
        "Comparing a class",
        ["Students", *map(str, sizes)],
        (
            [name, *(duration(seconds(made(0), size)) for size in sizes)]
            for name, made in assignments.items()
        ),
    )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
