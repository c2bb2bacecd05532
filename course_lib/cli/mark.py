"""For instructors: write anonymous sheets for marking the written answers, or read them back."""

import argparse
from pathlib import Path

from course_lib.errors import InputError
from course_lib.grading.quick_import import quick_import


def add_options(command: argparse.ArgumentParser) -> None:
    option = command.add_argument
    option("assignment", metavar="ASSIGNMENT")
    files = option(
        "files", metavar="FILE", nargs="+", type=Path, help="marked workbooks, or their folder"
    )
    # With nargs="*", Python 3.11 refuses a FILE that follows an option.
    files.required = False
    command.usage = (
        "%(prog)s ASSIGNMENT [--rescale] [--markers N | FILE... [--overrule] [--old-rubric]]"
    )
    option("--markers", metavar="N", help="how many share the work, or their names: Ana,Ben")
    option("--overrule", action="store_true", help="the marks in FILE replace anyone else's")
    option("--old-rubric", action="store_true", help="take marks whose rubric has changed since")
    option("--rescale", action="store_true", help="scale earlier marks to a question's new points")


def run(arguments: argparse.Namespace) -> int:
    name, files, rescale = arguments.assignment, arguments.files, arguments.rescale
    if files and arguments.markers is not None:
        raise InputError("--markers is for writing sheets, so it cannot be used with FILE.")
    if not files and (arguments.overrule or arguments.old_rubric):
        raise InputError("--overrule and --old-rubric are for reading sheets, so give a FILE.")
    with quick_import():
        from course_lib.grading.mark import read_sheets, write_sheets

    summary = (
        read_sheets(Path.cwd(), name, files, arguments.overrule, arguments.old_rubric, rescale)
        if files
        else write_sheets(Path.cwd(), name, arguments.markers, rescale)
    )
    print(summary)
    return 0 if summary.complete else 1
