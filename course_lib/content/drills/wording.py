"""The situations that problems are set in, and their lists of options."""

from collections.abc import Mapping
from typing import NamedTuple

from course_lib.metrics import METRICS
from course_lib.questions.kinds import Choice, Right, Wrong


class Situation(NamedTuple):
    who: str
    target: str
    unit: str
    one_unit: str

    def __str__(self) -> str:
        return f"{self.who} predicts {self.target}, in {self.unit}."


# Targets that may be zero on one row and huge on the next.
DEMANDS = (
    Situation("A factory", "its daily orders for steel", "tonnes", "tonne"),
    Situation("A market", "its daily sales of fish", "kg", "kg"),
    Situation("A paint shop", "its weekly sales of each colour", "litres", "litre"),
    Situation("A shop", "its weekly sales of cable", "metres", "metre"),
)
SITUATIONS = (
    *DEMANDS,
    Situation("A bus company", "the length of each trip", "minutes", "minute"),
    Situation("A hotel", "its daily use of electricity", "kWh", "kWh"),
    Situation("A farm", "the harvest from each field", "kg", "kg"),
    Situation("A supermarket", "its daily sales of milk", "litres", "litre"),
    Situation("A repair shop", "how long each repair will take", "hours", "hour"),
    Situation("A car rental company", "the distance driven on each rental", "km", "km"),
    Situation("A dentist", "the length of each appointment", "minutes", "minute"),
    Situation("A library", "how long each reader will keep a book", "days", "day"),
    Situation("A school", "the daily energy from its solar panels", "kWh", "kWh"),
)

# Each of their rows falls on one day of the week.
DATED = tuple(
    scene for scene in SITUATIONS if {"daily", "trip", "appointment"} & set(scene.target.split())
)
MODEL_NAMES = ("Alder", "Hazel", "Larch", "Maple", "Rowan", "Aspen", "Holly", "Olive")


def named(metric: str) -> str:
    """A metric's name as it stands inside a sentence.

    >>> named("mae"), named("nrmse"), named("r2")
    ('MAE', 'normalised RMSE', 'R²')
    """
    label = METRICS[metric].label
    return label[0].lower() + label[1:] if label[1].islower() else label


def one_of(options: Mapping[str, str], right: str) -> Choice:
    """`options` maps each text to a remark that is true whether or not it is the right one.

    Draw `right` evenly from them, so that nothing about an option hints that it is the answer.
    """
    return Choice(
        *((Right if text == right else Wrong)(text, why) for text, why in options.items())
    )
