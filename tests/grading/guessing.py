"""What guessing earns on a sealed exam."""

import math
from collections import Counter

from course_lib.questions.kinds import Choice, Matching, MultipleChoice, Parts


def chance_of_a_guess(kind, answers):
    """For a guess that ignores the student's own options and numbers. `answers` are the class's.

    It picks as many letters as apply, and for a number it gives the one that is right most often.
    """
    if isinstance(kind, MultipleChoice):
        return 1 / math.comb(len(kind.options), len(answers[0].split(",")))
    if isinstance(kind, Matching):
        return 1 / math.perm(len(kind.rights), len(kind.parts))
    if isinstance(kind, Choice):
        return 1 / len(kind.options)
    if isinstance(kind, Parts):
        parts = [(part, [each[label] for each in answers]) for label, part in kind.parts.items()]
        lettered = [chance_of_a_guess(*each) for each in parts if isinstance(each[0], Choice)]
        numbers = [own for part, own in parts if not isinstance(part, Choice)]
        return math.prod(lettered) * chance_of_a_guess(
            None, list(zip(*numbers, strict=True)) or [()]
        )
    return max(Counter(map(repr, answers)).values()) / len(answers)
