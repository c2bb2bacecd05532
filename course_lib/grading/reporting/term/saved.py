"""Each assignment's summary is saved, and made again only when something under it has changed.

Every `course grade` writes the term's report, and must not read the whole term's work each time.
"""

import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory

from course_lib.errors import InputError
from course_lib.grading.classroom.files import write_text
from course_lib.grading.classroom.folder import open_gradebook
from course_lib.grading.classroom.last_graded import LastGraded
from course_lib.grading.classroom.ledger import Ledger, read_ledger
from course_lib.grading.classroom.listing import digest_of
from course_lib.grading.classroom.results import ClassResults
from course_lib.grading.classroom.roster import Roster, load_roster, match
from course_lib.grading.rebuilding.assignment import load_assignment
from course_lib.grading.reporting.all_cores import on_all_cores
from course_lib.grading.reporting.term.stamps import Stamps, stamps_of
from course_lib.grading.reporting.term.summary import AssignmentSummary, Work, summarise

# Raise it whenever the same work would get another summary.
FORMAT = 1
# In submissions to read.
_WORTH_A_FORK = 300


@dataclass
class _Saved:
    summary: AssignmentSummary
    stamps: Stamps
    # A digest of whose each attempt is.
    owners: str
    # The assignment's digest when the summary was made, and when it was last looked at.
    made_with: str
    last_seen: str

    @property
    def current(self) -> AssignmentSummary:
        if self.last_seen == self.made_with:
            return self.summary
        return self.summary._replace(
            work={
                student: work if work.status == "held" else work._replace(status="stale")
                for student, work in self.summary.work.items()
            }
        )


def saved_folder(course: CourseDirectory) -> Path:
    return Path(course.root, ".term")


def _file(course: CourseDirectory, name: str) -> Path:
    return saved_folder(course) / f"{name}.json"


def summaries(
    course: CourseDirectory, gradebook: Gradebook, roster: Roster, known: ClassResults | None
) -> list[AssignmentSummary]:
    """`known` are results that were just read, which their summary must agree with."""
    # The stamps come first, so that a change during the reading is noticed next time.
    stamps = stamps_of(course, gradebook, roster)
    saved = {name: _read(_file(course, name)) for name in stamps}
    due = [name for name, own in saved.items() if not own or own.stamps.work != stamps[name].work]

    def make(name: str) -> None:
        # A fork needs a connection of its own. Any fault is met again below.
        with suppress(Exception), open_gradebook(course) as own:
            _summary(course, own, name, stamps[name], None, None)

    on_all_cores(make, due, least_each=1 + _WORTH_A_FORK // (len(roster.people) + 1))
    saved |= {name: _read(_file(course, name)) for name in due}
    found = []
    for name in stamps:
        try:
            found.append(_summary(course, gradebook, name, stamps[name], saved[name], known))
        except Exception as error:
            # Whatever is wrong with one assignment must not stop the grading of another.
            cause = str(error) if isinstance(error, InputError) else f"{error!r}."
            found.append(AssignmentSummary(name, fault=cause))
    return found


def _summary(
    course: CourseDirectory,
    gradebook: Gradebook,
    name: str,
    stamps: Stamps,
    saved: _Saved | None,
    known: ClassResults | None,
) -> AssignmentSummary:
    file = _file(course, name)
    if saved and saved.stamps == stamps and _agree(saved.current, known):
        return saved.current
    # A changed digest makes the course's results stale, and says nothing of any others.
    if saved and saved.stamps.work == stamps.work and not saved.summary.by_nbgrader:
        owners = _owners(read_ledger(course, name), load_roster(course, gradebook, name))
        saved.stamps, saved.last_seen = stamps, _digest(course, gradebook, name)
        is_comparable = saved.made_with and saved.last_seen and owners == saved.owners
        if is_comparable and _agree(saved.current, known):
            return _write(file, saved)
    record = LastGraded(course, gradebook, name)
    summary = summarise(record)
    digest = record.assignment_digest if summary.work and not summary.fault else ""
    owners = _owners(record.ledger, record.roster)
    return _write(file, _Saved(summary, stamps, owners, digest, digest))


def _owners(ledger: Ledger, roster: Roster) -> str:
    senders = (attempt.sender for attempt in ledger.attempts.values())
    return digest_of(repr(list(match(senders, roster).values())))


def _digest(course: CourseDirectory, gradebook: Gradebook, name: str) -> str:
    """Empty if the assignment cannot be graded now."""
    with suppress(InputError):
        return load_assignment(course, gradebook, name).digest()
    return ""


def _agree(summary: AssignmentSummary, known: ClassResults | None) -> bool:
    if not known or known.assignment != summary.name:
        return True
    statuses = {s.student_id: s.status for s in known.students if s.status != "missing"}
    return statuses == {student: work.status for student, work in summary.work.items()}


def _read(file: Path) -> _Saved | None:
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        fields = json.loads(file.read_bytes())
        if fields.pop("format") == FORMAT:
            summary = AssignmentSummary(*fields.pop("summary"))
            work = {student: Work(*own) for student, own in summary.work.items()}
            return _Saved(summary._replace(work=work), Stamps(*fields.pop("stamps")), **fields)
    return None


def _write(file: Path, saved: _Saved) -> AssignmentSummary:
    write_text(file, json.dumps({"format": FORMAT, **vars(saved)}))
    return saved.current
