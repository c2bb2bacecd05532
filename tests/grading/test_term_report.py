"""The term's report in a class folder, as the folder changes under it."""

import csv
import hashlib
import json
import os
import shutil
import threading
from datetime import datetime
from unittest.mock import patch

import nbformat
import pytest

from course_lib.grading import batch
from course_lib.grading.classroom.folder import open_course
from course_lib.grading.classroom.lock import exclusive
from course_lib.grading.classroom.roster import enrol
from course_lib.grading.lms.class_list import ClassList
from course_lib.grading.release import release
from course_lib.grading.reporting import all_cores
from course_lib.grading.reporting.term import saved
from course_lib.grading.reporting.term.writing import write_term
from course_lib.grading.request import Request
from tests.grading.ordinary import cell
from tests.grading.term import QuickGrader, Term, canvas, grade_here
from tests.grading.test_reports import words
from tests.released import unpacked


class TwoWeeks(Term):
    def add(self, name):
        shutil.copytree(self.source, self.source.with_name(name))
        release(self.root, name)

    def also(self, name, **works):
        """`course grade NAME`, after these students have handed in."""
        for student, work in works.items():
            (folder := self.root / "submitted" / student / name).mkdir(parents=True, exist_ok=True)
            (folder / "problems.ipynb").write_text(work, encoding="utf-8")
        with (
            patch.object(batch, "Grader", QuickGrader),
            patch.object(batch, "grade_all", grade_here),
        ):
            return batch.grade_class(Request(name, root=self.root), warm=None)

    def enrol(self, roster):
        with self.gradebook() as gradebook:
            enrol(open_course(self.root), gradebook, ClassList(self.file("roster.csv", roster)))

    def marks(self, name="ps1", file="term.csv"):
        return marks_in(self.root / "grades" / file, name)

    def page(self):
        return words((self.root / "grades/term.html").read_text(encoding="utf-8"))


def rows_in(file):
    with file.open(encoding="utf-8-sig", newline="") as table:
        return {row["student_id"]: row for row in csv.DictReader(table)}


def marks_in(file, name):
    """Each student's status, final score and provisional score."""
    parts = ("status", "score", "provisional")
    return {s: tuple(row[f"{name} {part}"] for part in parts) for s, row in rows_in(file).items()}


GRADED = {"ada": ("graded", "4", ""), "bob": ("needs_manual", "", "0"), "cy": ("missing", "", "")}
STALE = GRADED | {"ada": ("stale", "", "4"), "bob": ("stale", "", "0")}


@pytest.fixture
def term(tmp_path, tmp_path_factory):
    """The tests change ps1, and then grade ps2."""
    made = TwoWeeks(tmp_path, tmp_path_factory.getbasetemp())
    made.add("ps2")
    made.add("unused")
    made.also("ps2", ada=made.work())
    works = {canvas("ada", 1): made.work(), canvas("bob", 2): made.work(61, "It is a sum.")}
    made.quick(made.zip("1.zip", works))
    return made


def test_only_work_that_was_collected_is_missing_and_none_is_a_zero(term):
    assert term.marks() == GRADED
    assert "unused" not in term.page()
    assert (term.root / "grades/ps1_questions.csv").read_text("utf-8-sig").splitlines() == [
        "student_id,name,status,test-total out of 4,why out of 6,late_penalty,score,max_score",
        "ada,Ada Sample,graded,4,0,0,4,10",
        "bob,Bob Sample,needs_manual,0,,0,0,10",
        "cy,Cy Sample,missing,,,,,10",
    ]
    assert rows_in(term.root / "grades/term.csv")["cy"]["falling_behind"] == "has handed in nothing"


def test_an_assignment_is_read_again_only_when_it_has_changed(term):
    with patch.object(saved, "summarise", side_effect=saved.summarise) as summarise:
        term.also("ps2")
        term.also("ps2", bob=term.work())
        term.mark("bob", 5)
        term.also("ps2")
    assert [call.args[0].name for call in summarise.call_args_list] == ["ps2", "ps1"]
    assert term.marks()["bob"] == ("graded", "5", "")


def test_a_new_assignment_makes_nothing_be_read_until_it_has_work(term):
    with patch.object(saved, "summarise", side_effect=saved.summarise) as summarise:
        term.add("ps3")
        term.also("ps2")
    assert not summarise.called
    assert {file.stem for file in (term.root / ".term").glob("*.json")} == {"ps1", "ps2"}


def test_a_new_roster_or_release_keeps_the_marks(term):
    term.enrol("username,name\ndi,Di Sample\nada,Ada Newname\n")
    release(term.root, "ps1")
    term.also("ps2")
    assert term.marks() == GRADED | {"di": ("missing", "", "")}
    assert "Ada Newname" in term.page()


def test_assignments_that_are_read_in_forks_give_the_same_report(term, monkeypatch):
    before = term.page()
    shutil.rmtree(term.root / ".term")
    monkeypatch.setattr(saved, "_WORTH_A_FORK", 0)
    monkeypatch.setattr(all_cores, "_cores", lambda: 2)
    with patch.object(saved, "summarise", side_effect=saved.summarise) as summarise:
        term.also("ps2")
    assert not summarise.called
    assert term.page() == before


def test_a_new_roster_that_finds_the_owner_of_held_work_changes_the_report(term):
    term.quick(term.zip("2.zip", {"sampledi_104_3_problems.ipynb": term.work()}))
    assert "ps1 has 1 submission with no known owner" in term.page()
    term.enrol("Student,ID,SIS Login ID,Section\nDi Sample,104,di,A\n")
    term.also("ps2")
    assert term.marks()["di"] == ("stale", "", "")
    assert "no known owner" not in term.page()


def test_after_an_installation_the_last_marks_are_shown_but_not_as_final(term, monkeypatch):
    (term.inbox / "new-1.0.dist-info").mkdir()
    monkeypatch.syspath_prepend(term.inbox)
    term.also("ps2")
    assert term.marks() == STALE
    assert all(text in term.page() for text in ("Not final: ps1.", "40†", "course grade ps1"))
    term.quick()
    assert term.marks() == GRADED
    assert "Not final" not in term.page()


def test_the_marks_of_replaced_work_are_not_shown(term):
    (term.root / "submitted/ada/ps1/problems.ipynb").write_text(term.work(7), encoding="utf-8")
    term.also("ps2")
    assert term.marks() == GRADED | {"ada": ("stale", "", "")}


def test_work_that_is_replaced_by_an_older_file_of_the_same_size_is_noticed(term):
    file = term.root / "submitted/ada/ps1/problems.ipynb"
    file.write_bytes(file.read_bytes().replace(b"total", b"tutal", 1))
    os.utime(file, (1e9, 1e9))
    term.also("ps2")
    assert term.marks()["ada"] == ("stale", "", "")


def test_the_report_reads_no_students_notebook_that_is_unchanged(term):
    term.mark("bob", 5)
    shutil.rmtree(term.root / ".term")
    with patch("hashlib.file_digest", wraps=hashlib.file_digest) as read, term.gradebook() as book:
        write_term(open_course(term.root), book)
    assert term.marks()["bob"] == ("graded", "5", "")
    assert not [call for call in read.call_args_list if str(call.args[0].name).endswith(".ipynb")]


def test_assignments_are_in_the_order_in_which_their_work_came(term):
    def order():
        term.quick()
        columns = rows_in(term.root / "grades/term.csv")["ada"]
        return [column.split()[0] for column in columns if column.endswith(" status")]

    # Both came today, and ps2 was the first.
    assert order() == ["ps2", "ps1"]
    with term.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=datetime(2000, 1, 1))
    assert order() == ["ps1", "ps2"]


def test_a_dropped_question_is_no_zero(term):
    with term.editing("why") as question:
        question.metadata.nbgrader.points = 0
    term.also("ps2")
    assert term.marks()["ada"] == ("stale", "", "")
    term.quick()
    assert term.marks()["bob"] == ("graded", "0", "")
    assert "100100" in term.page()
    assert "why" not in (term.root / "grades/ps1_questions.csv").read_text(encoding="utf-8")


def test_a_new_roster_brings_its_students_and_sections(term):
    term.enrol("username,section\nada,Mon\nbob,Tue\nbob,Mon\ndi,Tue\n")
    term.enrol("username\nada\n")
    term.also("ps2")
    sections = {s: row["sections"] for s, row in rows_in(term.root / "grades/term.csv").items()}
    assert sections == {"ada": "Mon", "bob": "Mon; Tue", "cy": "", "di": "Tue"}
    assert term.marks()["di"] == ("missing", "", "")


def test_work_is_not_missing_before_its_due_date_or_during_an_extension(term):
    for year, expected in ((2999, ""), (2020, "missing")):
        with term.gradebook() as gradebook:
            gradebook.update_or_create_assignment("ps1", duedate=datetime(year, 1, 1))
        term.also("ps2")
        assert term.marks()["cy"][0] == expected
    with term.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=datetime.now().date().isoformat())
    term.quick("--extension", "cy=3")
    assert term.marks()["cy"][0] == ""


@pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning")
def test_the_marks_of_stock_nbgrader_are_shown(term):
    (folder := term.root / "submitted/cy/ps1").mkdir(parents=True)
    (folder / "problems.ipynb").write_text(term.work(), encoding="utf-8")
    term.also("ps2")
    assert term.marks()["cy"] == ("stale", "", "")
    # What `nbgrader autograde` leaves.
    shutil.copytree(term.root / "autograded/ada/ps1", term.root / "autograded/cy/ps1")
    with term.gradebook() as gradebook:
        for grade in gradebook.add_submission("ps1", "cy").notebooks[0].grades:
            grade.auto_score, grade.needs_manual_grade = 4 * (grade.name == "test-total"), False
        gradebook.db.commit()
    term.also("ps2")
    assert term.marks()["cy"] == ("graded", "4", "")


@pytest.mark.parametrize("gone", ["release/ps1", "record/ps1"])
def test_an_assignment_that_has_lost_a_folder_keeps_its_last_marks(term, gone):
    shutil.rmtree(term.root / gone)
    term.also("ps2")
    assert term.marks() == STALE
    assert ("The released notebooks are not in" in term.page()) == (gone == "release/ps1")


def test_a_broken_assignment_is_named_and_a_removed_one_is_forgotten(term):
    for ledger in (term.root / "record/ps1").glob("ledger*"):
        ledger.write_text("{", encoding="utf-8")
    assert term.also("ps2", ada=term.work()).complete
    assert "ps1 is left out." in term.page()
    assert term.marks("ps2")["ada"] == ("graded", "4", "")
    with term.gradebook() as gradebook:
        gradebook.remove_assignment("ps1")
    term.also("ps2")
    assert "ps1" not in term.page()


@pytest.mark.parametrize("damage", ["", "[]", '{"format": 1}'])
def test_a_damaged_summary_is_made_again(term, damage):
    (saved.saved_folder(open_course(term.root)) / "ps1.json").write_text(damage, encoding="utf-8")
    term.also("ps2")
    assert term.marks() == GRADED


def test_an_assignments_own_files_keep_their_names(term):
    for name in ("term", "ps1_questions"):
        term.add(name)
        term.also(name, cy=term.work())
    written = {path.name for path in term.quick().written}
    assert {"term_2.html", "term_2.csv", "ps1_questions_2.csv"} <= written
    for name in ("term", "ps1_questions"):
        assert rows_in(term.root / f"grades/{name}.csv")["cy"]["score"] == "4"
        assert term.marks(name, "term_2.csv")["cy"] == ("graded", "4", "")
    assert "Class report" in term.page()


def test_the_instructors_own_table_of_the_term_is_kept(term):
    (term.root / "grades/term.csv").write_text("ada,97", encoding="utf-8")
    term.also("ps2")
    assert (term.root / "grades/term.csv").read_text(encoding="utf-8") == "ada,97"
    assert term.marks(file="term_2.csv") == GRADED


def test_a_run_that_waits_for_another_reads_the_term_after_it(term):
    reached = threading.Event()

    def announced(*arguments, **options):
        reached.set()
        return exclusive(*arguments, **options)

    other = threading.Thread(target=lambda: term.also("ps2", cy=term.work()))
    with patch("course_lib.grading.reporting.term.writing.exclusive", announced):
        with exclusive(saved.saved_folder(open_course(term.root)) / "lock", "busy"):
            other.start()
            assert reached.wait(60)
            term.mark("bob", 5)
        other.join()
    assert term.marks()["bob"] == ("graded", "5", "")
    assert term.marks("ps2")["cy"] == ("graded", "4", "")


def test_a_written_answer_counts_for_its_objective_once_it_is_marked(term):
    notebook = nbformat.read(term.source / "problems.ipynb", 4)
    cell(notebook, "why").metadata["course_objective"] = {"lesson": 3, "objective": 1}
    nbformat.write(notebook, term.source / "problems.ipynb")
    release(term.root, "ps1")
    term.quick()
    assert "objective" not in json.dumps(rows_in(term.root / "grades/term.csv"))
    term.mark("bob", 3)
    term.quick()
    shares = [
        row["objective 3.1 percent"] for row in rows_in(term.root / "grades/term.csv").values()
    ]
    assert shares == ["0", "50", ""]


def test_a_folder_from_the_release_shows_its_marks_as_not_final(tmp_path):
    made = TwoWeeks.__new__(TwoWeeks)
    made.root = unpacked("my-class", tmp_path)
    (made.root / "submitted/cy/01_house_prices/01_house_prices.ipynb").write_text("{}", "utf-8")
    with made.gradebook() as gradebook:
        write_term(open_course(made.root), gradebook)
    assert made.marks("01_house_prices") == {
        "ada": ("stale", "", "22.5"),
        "bob": ("stale", "", "9.75"),
        "cy": ("stale", "", ""),
        "di": ("stale", "", ""),
        "eve": ("missing", "", ""),
    }
    assert made.marks("ps1")["ada"] == ("stale", "", "5")
