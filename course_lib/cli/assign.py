"""For instructors: make homework or a sealed exam from chosen or drawn questions."""

import argparse
from pathlib import Path

from course_lib.cli.options import add_lessons
from course_lib.grading.quick_import import quick_import


def add_options(command: argparse.ArgumentParser) -> None:
    option = command.add_argument
    option("name", metavar="NAME", help="the new assignment")
    option("ids", metavar="ID", nargs="*", help="questions, as `course questions` lists them")
    add_lessons(command, "draw questions from these lessons")
    option("--count", metavar="K", type=int, help="how many to draw (default: 6)")
    option("--exam", action="store_true", help="seal it: the handout holds no answers")
    option("--replace", action="store_true", help="take the place of the assignment of this name")


def run(arguments: argparse.Namespace) -> int:
    with quick_import():
        from course_lib.grading.assign import assign
        from course_lib.grading.assigning.selecting import Wanted

    ids = [name for typed in arguments.ids for name in typed.replace(",", " ").split()]
    wanted = Wanted(ids, sorted(set(arguments.lessons)), arguments.count, arguments.exam)
    made = assign(Path(), arguments.name, wanted, replace=arguments.replace)
    print(made.report)
    return int(not made.complete)
