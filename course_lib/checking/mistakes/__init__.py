"""The catalogue of mistakes, in one module for each family. Importing a family registers it."""

from course_lib.checking.mistakes import (  # noqa: F401
    averages,
    in_code,
    intervals,
    method,
    promises,
    relative,
    sums_of_squares,
    unfair_tests,
)
from course_lib.checking.mistakes.catalogue import MISTAKES, candidates, is_own_mistake, values_of

__all__ = ["MISTAKES", "candidates", "is_own_mistake", "values_of"]
