"""The generators of practice problems. Importing a module here registers its drills."""

from course_lib.content.drills import (
    choosing,
    computing,
    fair_testing,
    intervals,
    reading_plots,
    reporting,
    spotting,
)
from course_lib.questions.drill import DRILLS, Drill

__all__ = [
    "DRILLS",
    "Drill",
    "choosing",
    "computing",
    "fair_testing",
    "intervals",
    "reading_plots",
    "reporting",
    "spotting",
]
