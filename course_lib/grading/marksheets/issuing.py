"""Give out the answers that wait and that no marker has yet, in workbooks under `marking/`."""

import hashlib
import itertools
import re
import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from course_lib.drafts import replacing
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.listing import file_digests
from course_lib.grading.marksheets.cell_text import shown
from course_lib.grading.marksheets.entering import MarkEntry
from course_lib.grading.marksheets.layout import fingerprint
from course_lib.grading.marksheets.markers import MarkerList, numbered
from course_lib.grading.marksheets.reading import RowPlace, TypedRow
from course_lib.grading.marksheets.register import IssuedBook, IssuedRow, Register
from course_lib.grading.marksheets.sharing import share, share_as_before
from course_lib.grading.marksheets.waiting import ClassAnswers, WaitingAnswer
from course_lib.grading.marksheets.writing import MarkerFiles, marker_files, pages_folder


class NewBook(NamedTuple):
    path: Path
    answers: list[WaitingAnswer]
    # Its folder of pages, if it has any.
    pages: Path | None


@dataclass
class Issue:
    """What writing the sheets did."""

    written: list[NewBook] = field(default_factory=list)
    # The workbooks that markers still have, each with the number of answers that wait in it.
    out: dict[Path, int] = field(default_factory=dict)
    # Each is one of those, and a question in it whose points or rubric have changed.
    outdated: list[tuple[Path, str]] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)
    # Answers that took the mark of an identical one.
    copied: int = 0


class Issuer:
    def __init__(self, now: ClassAnswers, register: Register) -> None:
        self.now, self.register, self.issue = now, register, Issue()
        self.entry = MarkEntry(now, register)
        self.folder = Path(now.record.course.root, "marking", now.record.name)

    def write(self, markers: MarkerList | None) -> Issue:
        """Without `markers`, those of the last workbooks keep their questions."""
        books = self.register.books
        rows = defaultdict(list)
        for code, row in self.register.rows.items():
            if self._is_as_issued(row.book, row.key):
                rows[row.likeness].append(code)
        waiting = self.now.waiting()
        answers = [each for each in waiting if not self._copy_mark(each, rows[each.likeness])]

        wanted = {self.register.rows[code].book for a in answers for code in rows[a.likeness]}
        out = {name for name in wanted if self._is_out(name, markers)}
        for name in sorted(out):
            self.issue.outdated += [
                (self.folder / books[name].file, key.partition("/")[2])
                for key in books[name].columns
                if not self._is_as_issued(name, key)
            ]
        unsent = [each for each in answers if not self._joins(each, rows[each.likeness], out)]
        for name in books.keys() - out:
            books[name].state = "withdrawn" if books[name].state == "out" else books[name].state
        # A marker who has saved nothing in a workbook loses nothing with it.
        blank = {
            book.file for name, book in books.items() if name not in out and self._is_blank(book)
        }

        files = self._new_files(unsent, markers, blank)
        # First, so that no workbook exists whose codes are unknown.
        self.register.save()
        self.entry.recorder.commit()
        for file in sorted(blank):
            (self.folder / file).unlink()
            shutil.rmtree(self.folder / pages_folder(file), ignore_errors=True)
            self.issue.removed += [self.folder / file] * (file not in files)
        for file, (workbook, pages) in files.items():
            for page, text in sorted(pages.items()):
                write_text(self.folder / page, text)
            with replacing(self.folder / file) as draft:
                draft.write_bytes(workbook)
        return self.issue

    def _is_as_issued(self, book: str, key: str) -> bool:
        cell = self.now.record.sheet.cells.get(key)
        columns = self.register.books[book].columns[key]
        return cell is not None and columns.agrees_with(self.now.questions.find(key).columns)

    def _is_blank(self, book: IssuedBook) -> bool:
        """Excel and LibreOffice keep a lock file beside a workbook that is open."""
        locks = (f"~${book.file}", f"~${book.file[2:]}", f".~lock.{book.file}#")
        is_open = any((self.folder / lock).exists() for lock in locks)
        return not is_open and file_digests(self.folder, [book.file]).get(book.file) == book.digest

    def _is_out(self, name: str, markers: MarkerList | None) -> bool:
        book = self.register.books[name]
        if book.state != "out" or not (self.folder / book.file).is_file():
            return False
        return not markers or markers.names == book.markers or not self._is_blank(book)

    def _copy_mark(self, answer: WaitingAnswer, codes: Sequence[str]) -> bool:
        """Give a late answer the mark of an identical one, unless that was changed or cleared."""
        key = answer.question.key
        for code in codes:
            row = self.register.rows[code]
            if any(self.register.marks_under(code, student) for student in answer.students):
                return False
            marked = [
                self.entry.authors(student, key)
                for student, version in row.students.items()
                if self.now.manual_score(student, key) is not None
                and version.is_still(self.now.version(student, key))
            ]
            if marked and all(marked) and len({self.entry.worth(m[-1]) for m in marked}) == 1:
                mark = marked[0][-1]
                self.register.rows[mark.code].students |= answer.students
                typed = (mark.code, mark.parts, mark.comment, mark.marker, mark.file)
                self.entry.enter(TypedRow(RowPlace(""), *typed), answer.students)
                self.issue.copied += 1
                return True
        return False

    def _joins(self, answer: WaitingAnswer, codes: Sequence[str], out: set[str]) -> bool:
        """If a marker has this answer already, their row stands for its new authors too."""
        for row in (self.register.rows[code] for code in codes):
            if row.book in out:
                row.students |= answer.students
                path = self.folder / self.register.books[row.book].file
                self.issue.out[path] = self.issue.out.get(path, 0) + 1
                return True
        return False

    def _new_files(
        self, answers: list[WaitingAnswer], markers: MarkerList | None, blank: set[str]
    ) -> dict[str, MarkerFiles]:
        books = list(self.register.books.values())
        if markers or not books:
            markers = markers or numbered(1)
            shares = share(answers, markers.names)
        else:
            markers = MarkerList(books[-1].markers, books[-1].is_named)
            earlier: dict[str, dict[str, None]] = defaultdict(dict)
            for book in books:
                for key in book.columns if book.markers == markers.names else ():
                    earlier[key][book.marker] = None
            shares = share_as_before(answers, markers.names, {k: [*v] for k, v in earlier.items()})

        files: dict[str, MarkerFiles] = {}
        for marker, own in shares.items():
            if not own:
                continue
            columns = {answer.question.key: answer.question.columns for answer in own}
            book = IssuedBook(marker, markers.are_named, markers.names, columns)
            book.file = self._free_name(marker, blank, {name.casefold() for name in files})
            name = self.register.add_book(book)
            coded = {self.register.add_row(_row(name, answer)): answer for answer in own}
            made = files[book.file] = marker_files(book.file, self.now.record.name, marker, coded)
            book.digest = hashlib.sha256(made.workbook).hexdigest()
            pages = self.folder / pages_folder(book.file) if made.pages else None
            self.issue.written.append(NewBook(self.folder / book.file, own, pages))
        return files

    def _free_name(self, marker: str, blank: set[str], taken: set[str]) -> str:
        """Not that of a workbook that came back, which the marker may still be correcting."""
        stem = "-".join(re.findall(r"\w+", f"{self.now.record.name} {marker.lower()}"))
        returned = {book.file for book in self.register.books.values() if book.state == "returned"}
        names = (f"{stem}{f'-part-{n}' if n > 1 else ''}.xlsx" for n in itertools.count(1))
        return next(
            name
            for name in names
            if name.casefold() not in taken
            and name not in returned
            and (name in blank or not (self.folder / name).exists())
        )


def _row(book: str, answer: WaitingAnswer) -> IssuedRow:
    shown_print = fingerprint(shown(answer).text)
    return IssuedRow(book, answer.question.key, answer.likeness, shown_print, answer.students)
