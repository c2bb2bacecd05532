"""The sections in a roster's cells, where one cell can name several."""

import re
from collections.abc import Collection, Iterable

# Canvas writes "A and B" or "A, B, and C", and Moodle writes "A, B".
_JOINT = re.compile(r",? and |, ?")
_LONGEST_LIST = 500


def sections_in(cells: Iterable[str]) -> dict[str, list[str]]:
    """By cell. A name may hold a comma or an "and", so a list is known by the other cells.

    >>> sections_in(["Mon and Wed", "Lab 1", "Lab 1 and Mon and Wed", "X; Y"])
    ... # doctest: +NORMALIZE_WHITESPACE
    {'Mon and Wed': ['Mon and Wed'], 'Lab 1': ['Lab 1'],
     'Lab 1 and Mon and Wed': ['Lab 1', 'Mon and Wed'], 'X; Y': ['X', 'Y']}
    """
    parts = {cell: list(filter(None, map(str.strip, cell.split(";")))) for cell in cells}
    alone = {part for own in parts.values() for part in own}
    return {
        cell: [name for part in own for name in _split(part, alone)] for cell, own in parts.items()
    }


def _split(text: str, alone: Collection[str]) -> list[str]:
    for joint in _JOINT.finditer(text) if len(text) <= _LONGEST_LIST else ():
        before, after = text[: joint.start()], text[joint.end() :]
        if before in alone or after in alone:
            return list(filter(None, [*_split(before, alone), *_split(after, alone)]))
    return [text]
