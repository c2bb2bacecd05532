"""All that a class can assign, and where each question has been used."""

import difflib
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from course_lib.content import bank
from course_lib.errors import InputError
from course_lib.grading.keys.freezing import try_out
from course_lib.grading.keys.key import FOLDER, Key, read_key
from course_lib.grading.keys.offers import Offer, course_offers
from course_lib.grading.keys.own_questions import OwnQuestions


class Catalogue:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.own = OwnQuestions(root)
        self.offers = self.own.offers | {offer.id: offer for offer in course_offers()}

    @cached_property
    def uses(self) -> dict[str, list[Key]]:
        """By a question's id. It counts even if the notebook is deleted: students may have it."""
        found = defaultdict(list)
        for path in sorted((self.root / FOLDER).glob("[!.]*.json")):
            # A damaged key is reported with its own assignment.
            with suppress(InputError):
                key = read_key(self.root, path.stem)
                for entry in key.entries.values():
                    found[entry.origin].append(key)
        return found

    def find(self, question_id: str) -> Offer:
        if fault := self.own.fault_of(question_id):
            raise InputError(str(fault))
        if question_id in self.offers:
            return self.offers[question_id]
        if question_id in bank.all_questions():
            raise InputError(
                f"{question_id} cannot be assigned, because it needs the notebook around it. "
                "`course questions` lists those that can."
            )
        near = difflib.get_close_matches(question_id, self.offers, n=1)
        advice = f"Did you mean {near[0]}?" if near else "`course questions` lists them."
        lines = [f"There is no question called {question_id}. {advice}"]
        lines += [
            f"It may be in {fault}" for fault in self.own.faults if fault.file not in self._read
        ]
        raise InputError("\n".join(lines))

    def sound(self) -> tuple[list[Offer], list[str]]:
        """The offers without the class's faulty questions, and a sentence on each of those."""
        faults, faulty = list(map(str, self.own.faults)), set()
        for offer in self.own.offers.values():
            try:
                try_out(offer, self.root, was_assigned=offer.id in self.uses)
            except InputError as error:
                faults.append(str(error))
                faulty.add(offer.id)
        return [offer for name, offer in self.offers.items() if name not in faulty], faults

    @property
    def _read(self) -> set[str]:
        return {offer.file for offer in self.own.offers.values()}
