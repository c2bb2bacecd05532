"""For instructors: list the questions and drills that can be assigned, with the class's own."""

import argparse
import sys
from pathlib import Path

from course_lib.cli.options import add_lessons


def add_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("ids", metavar="ID", nargs="*", help="show these, with their answers")
    add_lessons(command, "list only these lessons")


def run(arguments: argparse.Namespace) -> int:
    from course_lib.grading.assigning.catalogue import Catalogue
    from course_lib.grading.assigning.listing import in_full, listing

    catalogue = Catalogue(Path())
    if arguments.ids:
        print("\n\n\n".join([in_full(catalogue, name) for name in arguments.ids]))
        return 0
    offers, faults = catalogue.sound()
    wanted = [each for each in offers if each.item.lesson in (arguments.lessons or range(1, 100))]
    print(listing(catalogue, wanted), flush=True)
    for fault in faults:
        print(f"course: {fault}", file=sys.stderr)
    return int(bool(faults))
