"""The `course` command. Each module here parses, calls and prints, and imports its code late."""

import argparse
import io
import sys

from course_lib import materials
from course_lib.cli import (
    assign,
    check,
    export,
    grade,
    mark,
    progress,
    questions,
    refresh,
    score,
    start,
    teach,
)
from course_lib.errors import InputError


class _PrintVersion(argparse.Action):
    """argparse's own action would look the version up for every command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(parser.prog, materials.version())
        parser.exit()


def parser() -> argparse.ArgumentParser:
    course = argparse.ArgumentParser(
        prog="course", description="How to judge a regression model: learn, check and grade."
    )
    course.add_argument(
        "--version",
        action=_PrintVersion,
        nargs=0,
        default=argparse.SUPPRESS,
        help="print the version",
    )
    commands = course.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for module in (
        start,
        score,
        progress,
        check,
        teach,
        questions,
        assign,
        grade,
        mark,
        export,
        refresh,
    ):
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=module.run)
        module.add_options(command)
    return course


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected Windows console may have no way to write ² or ✓.
        sys.stdout.reconfigure(errors="replace")
    arguments = parser().parse_args(argv)
    try:
        return arguments.run(arguments)
    except BrokenPipeError:
        # As after `| head`. Python would otherwise complain again when it flushes at exit.
        sys.stdout = None
        return 141
    except (InputError, OSError) as error:
        print(f"course: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
