"""Where the reports go in a class folder."""

import itertools
import os
from collections.abc import Callable, Collection
from pathlib import Path
from urllib.parse import quote

from nbgrader.api import Assignment, Gradebook
from nbgrader.coursedir import CourseDirectory


def grades_folder(course: CourseDirectory) -> Path:
    return Path(course.root, "grades")


def page_name(assignment: str, notebooks: Collection[str]) -> str:
    """nbgrader's exchange hands back only the pages that are named after a notebook."""
    return f"{assignment if assignment in notebooks else min(notebooks, default=assignment)}.html"


def link_to(page: Path, course: CourseDirectory) -> str:
    """As a URL from the class folder."""
    return quote(os.path.relpath(page, course.root).replace(os.sep, "/"))


def free_stem(
    wanted: str, gradebook: Gradebook, is_taken: Callable[[str], bool] = lambda stem: False
) -> str:
    """An assignment's own files keep its name, so another report gives way: `term_2`."""
    taken = {name.casefold() for (name,) in gradebook.db.query(Assignment.name)}
    stems = (f"{wanted}_{n}" if n > 1 else wanted for n in itertools.count(1))
    return next(stem for stem in stems if stem.casefold() not in taken and not is_taken(stem))
