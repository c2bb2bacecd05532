"""Share the answers between markers, so that each question has as few markers as possible."""

import secrets
from collections.abc import Mapping, Sequence
from itertools import groupby

from course_lib.grading.marksheets.waiting import WaitingAnswer

# Deciding on a mark takes about as long as reading this many characters.
_DECIDING = 300
_MOST_READ = 3000
# To keep a question with one marker, a share may end this far, as a part of a share, from its end.
_SLACK = 0.1


def share(
    answers: Sequence[WaitingAnswer], markers: Sequence[str]
) -> dict[str, list[WaitingAnswer]]:
    """The questions are laid end to end, each in random order, and cut into equal reading times."""
    questions = [_shuffled(list(group)) for _, group in groupby(answers, lambda a: a.question.key)]
    efforts = [sum(map(_effort, group)) for group in questions]
    each_share = sum(efforts) / len(markers)
    shares: dict[str, list[WaitingAnswer]] = {marker: [] for marker in markers}
    done = 0
    for group, effort in zip(questions, efforts, strict=True):
        # In shares: where the question starts and ends, and where it may be cut.
        start, end = done / each_share, (done + effort) / each_share
        slack = min(_SLACK, (end - start) / 2)
        for number, answer in enumerate(group):
            place = start + (end - start) * (number + 0.5) / len(group)
            shares[markers[int(max(start + slack, min(place, end - slack)))]].append(answer)
        done += effort
    return shares


def share_as_before(
    answers: Sequence[WaitingAnswer], markers: Sequence[str], earlier: Mapping[str, list[str]]
) -> dict[str, list[WaitingAnswer]]:
    """Late answers go to those who had their question, which `earlier` gives by its key."""
    shares = share([answer for answer in answers if answer.question.key not in earlier], markers)
    for key, group in groupby(answers, lambda answer: answer.question.key):
        if key in earlier:
            for marker, more in share(list(group), earlier[key]).items():
                shares[marker] += more
    keys = list(dict.fromkeys(answer.question.key for answer in answers))
    for own in shares.values():
        own.sort(key=lambda answer: keys.index(answer.question.key))
    return shares


def _shuffled(answers: list[WaitingAnswer]) -> list[WaitingAnswer]:
    secrets.SystemRandom().shuffle(answers)
    return answers


def _effort(answer: WaitingAnswer) -> int:
    return _DECIDING + min(_MOST_READ, sum(len(each.content) for each in answer.excerpts))
