"""Resubmissions, old downloads, edits, stock commands, backups and damage, one case at a time."""

import json
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from datetime import datetime

import pytest
from nbgrader.apps.api import NbGraderAPI

from course_lib.errors import InputError
from course_lib.grading.classroom.folder import open_course
from course_lib.grading.collecting import intake
from course_lib.grading.rebuilding import installation
from course_lib.grading.running.faults import MachineError
from tests.grading.term import QuickGrader, Term, blackboard, canvas, installed, moodle

RIGHT, WRONG = 60, 61
confining = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture
def term(tmp_path, tmp_path_factory):
    return Term(tmp_path, tmp_path_factory.getbasetemp())


def left_out(term):
    return {each.who.split()[0].lower(): each for each in term.export()[1].left}


def configure(term, line):
    with (term.root / "nbgrader_config.py").open("a", encoding="utf-8") as config:
        config.write(f"\n{line}\n")


@confining
def test_emailed_work_outlasts_the_zip_that_it_replaces(term):
    download = term.zip("all.zip", {"ada.ipynb": term.work(WRONG), "bob.ipynb": term.work(WRONG)})
    for source in (download, term.file("ada.ipynb", term.work(RIGHT)), download):
        done = installed("grade", "ps1", source, cwd=term.root)
        assert done.returncode == 0
    assert "0 run, 2 unchanged" in done.stdout
    assert installed("export", "ps1", "gradebook.csv", cwd=term.root).returncode == 0
    assert term.uploaded() == {"ada": 4, "bob": 0}


def test_an_old_email_changes_nothing_until_it_is_called_the_latest(term):
    first = term.file("1/ada.ipynb", term.work(WRONG))
    term.quick(first)
    term.quick(term.file("2/ada.ipynb", term.work(RIGHT)))
    (note,) = term.quick(first).notes
    assert term.scores() == {"ada": 4}
    term.obey(note.partition("run: ")[2])
    assert term.scores() == {"ada": 0}


@pytest.mark.parametrize("later", [("plots.pdf", "%PDF"), ("problems.ipynb", '{"cells": [')])
def test_a_resubmission_with_no_readable_notebook_leaves_the_marked_one(term, later):
    term.quick(term.zip("1.zip", {canvas("ada", 1): term.work(why="One.")}))
    term.mark("ada", 5, "Well put.")
    summary = term.quick(term.zip("2.zip", {canvas("ada", 2, later[0]): later[1]}))
    assert (summary.run, term.scores()) == (0, {"ada": 9})
    assert later[0] in term.results()["ada"].flags[0]
    assert "Well put." in (term.root / "feedback/ada/ps1/problems.html").read_text("utf-8")


@pytest.mark.parametrize("order", [(0, 1), (1, 0), (0, 1, 0)])
@pytest.mark.parametrize("lms", ["Canvas", "Blackboard", "Moodle"])
def test_downloads_may_be_graded_in_any_order(term, lms, order):
    def name(number):
        names = {"Canvas": canvas("ada", number), "Blackboard": blackboard("ada", number)}
        return names.get(lms, moodle("ada"))

    works = ((1, WRONG), (2, RIGHT))
    downloads = [term.zip(f"{n}.zip", {name(n): term.work(total)}, minute=n) for n, total in works]
    for which in order:
        assert term.quick(downloads[which]).complete
    assert term.scores() == {"ada": 4}


def test_where_the_order_cannot_be_known_the_instructor_is_asked(term):
    for folder, total in (("monday", RIGHT), ("friday", WRONG)):
        term.file(f"{folder}/{moodle('ada')}", term.work(total))
        term.file(f"{folder}/{moodle('bob')}", term.work(RIGHT))
        summary = term.quick(term.inbox / folder)
    assert not summary.complete
    assert term.scores() == {"bob": 4}
    assert "--latest" in left_out(term)["ada"].reason

    monday, _ = term.results()["ada"].remedies
    assert "from monday" in monday.condition and monday.command in str(summary)
    assert term.obey(monday.command).complete
    assert term.scores() == {"ada": 4, "bob": 4}
    term.quick(term.inbox / "friday", "--latest")
    assert term.scores() == {"ada": 0, "bob": 4}


def test_work_that_goes_back_to_an_earlier_version_is_a_question_on_moodle(term):
    for minute, total in enumerate((RIGHT, WRONG, RIGHT), 1):
        term.quick(term.zip(f"{minute}.zip", {moodle("ada"): term.work(total)}, minute))
    assert left_out(term)["ada"].kind == "held"


def test_a_folder_that_is_graded_again_holds_the_later_work(term):
    for total, scores in ((WRONG, {"ada": 0}), (RIGHT, {"ada": 4}), (WRONG, {})):
        term.quick(term.file("work/ada.ipynb", term.work(total)).parent)
        assert term.scores() == scores


def test_attempts_whose_dates_cannot_be_read_are_a_question(term):
    days = {"30 xxxx 2026": WRONG, "2 yyyy 2026": RIGHT}
    files = {f"11-500 - Ada Sample - {day} 1000/a.ipynb": term.work(t) for day, t in days.items()}
    (ada, *_) = term.quick(term.zip("all.zip", files)).results.students
    (may,) = [remedy for remedy in ada.remedies if "yyyy" in remedy.condition]
    term.obey(may.command)
    assert term.scores() == {"ada": 4}


def test_one_emailed_notebook_does_not_silently_cost_the_others(tmp_path, tmp_path_factory):
    term = Term(tmp_path, tmp_path_factory.getbasetemp(), notebooks=("problems", "second"))
    both = {
        canvas("ada", n, f"{b}.ipynb"): term.work() for n, b in ((1, "problems"), (2, "second"))
    }
    term.quick(term.zip("all.zip", both))
    assert term.scores() == {"ada": 4}
    term.quick(term.file("second.ipynb", term.work(number=2)), "--student", "ada")
    assert "lacks problems" in left_out(term)["ada"].reason
    term.obey(term.results()["ada"].remedies[0].command)
    assert term.scores() == {"ada": 2}


def test_a_manual_mark_belongs_to_the_answer_that_was_marked(term):
    def resubmit(serial, total, why):
        term.quick(term.zip(f"{serial}.zip", {canvas("ada", serial): term.work(total, why)}))
        return term.scores().get("ada")

    resubmit(1, WRONG, "One.")
    term.mark("ada", 5, "Well put.")
    assert resubmit(2, RIGHT, "One.") == 9
    assert resubmit(3, RIGHT, "Two.") is None
    ada = term.results()["ada"]
    assert ada.flags == ("why has changed since it was marked by hand (5)",)
    assert (ada.status, ada.cells[-1].comment) == ("needs_manual", "")
    with term.gradebook() as gradebook:
        submission = gradebook.find_submission("ps1", "ada")
        assert (submission.score, submission.needs_manual_grade) == (4, True)
    term.mark("ada", 1)
    assert resubmit(4, RIGHT, None) == 4
    assert resubmit(5, RIGHT, "One.") == 9
    assert term.results()["ada"].cells[-1].comment == "Well put."


def test_an_answer_in_a_cell_of_the_students_own_is_part_of_the_answer(term):
    def hand_in(words):
        work = json.loads(term.work(why="See below."))
        work["cells"].append({"cell_type": "markdown", "metadata": {}, "source": words})
        term.quick(term.file(f"{words}/ada.ipynb", json.dumps(work)))

    hand_in("One")
    term.mark("ada", 5)
    hand_in("Two")
    assert term.scores() == {}


def test_an_overruled_test_waits_when_its_code_or_its_result_changes(term):
    term.quick(term.file("1/ada.ipynb", term.work(WRONG)))
    term.mark("ada", 3, name="test-total")
    term.quick("--force")
    assert term.scores() == {"ada": 3}
    term.quick(term.file("2/ada.ipynb", term.work(99)))
    assert left_out(term)["ada"].kind == "needs_manual"
    term.mark("ada", 1, name="test-total")
    with term.editing("test-total") as test:
        test.source = "assert total > 0"
    term.quick()
    assert term.scores() == {}
    assert "(1), and its test gives 4" in term.results()["ada"].flags[0]


def test_a_question_with_no_points_is_dropped_with_its_manual_marks(term):
    term.quick(term.zip("all.zip", {f"{s}.ipynb": term.work(why=s) for s in ("ada", "bob")}))
    term.mark("ada", 5)
    for points, scores in ((0, {"ada": 10, "bob": 10}), (2, {}), (6, {"ada": 9})):
        with term.editing("why") as why:
            why.metadata.nbgrader.points = points
        assert term.scores() == {}
        term.quick()
        assert term.scores() == scores


def test_a_change_to_the_courses_code_grades_again(term, tmp_path, monkeypatch):
    assert "metrics/absolute.py" in installation.marking_files()
    formula = tmp_path / "package/metrics/absolute.py"
    formula.parent.mkdir(parents=True)
    formula.write_text("mean", encoding="utf-8")
    monkeypatch.setattr(installation, "PACKAGE", tmp_path / "package")
    term.quick(term.file("ada.ipynb", term.work()))
    assert term.quick().run == 0
    formula.write_text("median", encoding="utf-8")
    assert left_out(term)["ada"].kind == "stale"
    assert term.quick().run == 1


def test_limits_are_remembered_so_that_a_later_run_cannot_lower_a_score(term):
    term.quick(term.file("ada.ipynb", term.work()))
    assert term.quick("--timeout", 120, "--memory", 8).run == 1
    assert (term.quick().run, term.scores()) == (0, {"ada": 4})


def test_a_fault_of_the_machine_uploads_nothing_and_is_tried_again(term, monkeypatch):
    def fail(self, files):
        raise MachineError("the temporary disk is full")

    term.quick(term.file("1/ada.ipynb", term.work(WRONG)))
    with monkeypatch.context() as patch:
        patch.setattr(QuickGrader, "mark", fail)
        summary = term.quick(term.file("2/ada.ipynb", term.work(RIGHT)))
    assert not summary.complete and "disk is full" in str(summary)
    assert term.scores() == {}
    assert term.quick().complete
    assert term.scores() == {"ada": 4}


def test_a_run_that_stops_before_it_has_read_the_download_holds_everyone(term, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    term.quick(term.zip("1.zip", {canvas("ada", 1): term.work(WRONG)}))
    second = term.zip("2.zip", {canvas("ada", 2): term.work(RIGHT)})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(intake, "file_attempt", interrupt)
        term.quick(second)
    assert term.scores() == {}
    term.obey(left_out(term)["ada"].reason.partition("Run: ")[2])
    assert term.scores() == {"ada": 4}
    with pytest.raises(InputError, match="no zip or folder"):
        term.quick("mistyped.zip")
    assert term.scores() == {"ada": 4}


def test_an_edit_in_submitted_counts_until_it_is_undone_or_a_later_attempt_comes(term):
    download = term.zip("1.zip", {canvas("ada", 1, late=True): term.work(WRONG)})
    term.quick(download)
    copy = term.root / "submitted/ada/ps1/problems.ipynb"
    for total, score in ((RIGHT, 4), (WRONG, 0), (RIGHT, 4)):
        copy.write_text(term.work(total), encoding="utf-8")
        assert term.scores() == {}
        term.quick(download)
        assert term.scores() == {"ada": score}
    assert term.results()["ada"].late
    term.quick(term.zip("2.zip", {canvas("ada", 2): term.work(99)}))
    assert term.scores() == {"ada": 0}


def test_a_deleted_copy_in_submitted_comes_back(term):
    term.quick(term.file("ada.ipynb", term.work()))
    shutil.rmtree(term.root / "submitted")
    assert (term.quick().run, term.scores()) == (0, {"ada": 4})
    assert (term.root / "submitted/ada/ps1/ada.ipynb").is_file()


def press_autograde(term, student):
    course = open_course(term.root)
    return NbGraderAPI(course, config=course.config).autograde("ps1", student)


def test_formgraders_autograde_on_a_renamed_notebook_does_no_harm(term):
    term.quick(term.zip("1.zip", {canvas("ada", 1, "mine.ipynb"): term.work(why="My reason.")}))
    term.mark("ada", 5)
    assert not press_autograde(term, "ada")["success"]
    page = term.root / "feedback/ada/ps1/problems.html"
    page.unlink()
    assert term.scores() == {"ada": 9}
    assert "My reason." in page.read_text("utf-8")
    term.quick()
    assert term.autograded("ada").is_file() and term.scores() == {"ada": 9}


def test_work_that_only_nbgrader_graded_is_exported_while_it_is_current(term):
    term.hand_in("ada", term.work(why="One.").encode())
    assert press_autograde(term, "ada")["success"]
    term.mark("ada", 5)
    assert term.scores() == {"ada": 9}
    term.hand_in("ada", term.work(WRONG, "One.").encode())
    assert left_out(term)["ada"].kind == "stale"
    term.quick()
    assert term.scores() == {"ada": 5}


def test_a_mark_that_nbgrader_kept_through_a_regrade_waits_to_be_resolved(term):
    for why in ("One.", "Two."):
        term.hand_in("ada", term.work(why=why).encode())
        assert press_autograde(term, "ada")["success"]
        if why == "One.":
            term.mark("ada", 5)
    for _ in range(2):
        assert left_out(term)["ada"].kind == "needs_manual"
        term.quick("--force")
    with term.gradebook() as gradebook:
        grade = gradebook.find_grade("why", "problems", "ps1", "ada")
        assert (grade.manual_score, grade.needs_manual_grade) == (5, True)
    term.mark("ada", 5)
    assert term.scores() == {"ada": 9}


def test_a_page_left_open_in_formgrader_cannot_mark_a_newer_answer(term):
    def row_after(name, total, why):
        term.quick(term.file(f"{name}/ada.ipynb", term.work(total, why)))
        with term.gradebook() as gradebook:
            return gradebook.find_grade("why", "problems", "ps1", "ada").id

    assert row_after(1, WRONG, "One.") == row_after(2, RIGHT, "One.") != row_after(3, RIGHT, "Two.")


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="Windows cannot change zone")
def test_lateness_does_not_move_with_the_computers_zone(term, monkeypatch):
    configure(term, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    with term.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=datetime(2030, 1, 1, 2))
    download = term.zip("1.zip", {blackboard("ada", 60): term.work()})
    with monkeypatch.context() as patch:
        for zone in ("UTC0", "EST5"):
            patch.setenv("TZ", zone)
            time.tzset()
            term.quick(download)
            assert term.scores() == {"ada": 4}
    time.tzset()
    term.quick("--time-zone", "America/New_York")
    term.quick(term.file("ada.ipynb", term.work(number=2)))
    assert term.scores() == {"ada": 0}
    assert term.results()["ada"].timestamp == datetime(2030, 1, 1, 6)
    (term.root / "submitted/ada/ps1/timestamp.txt").write_text("2030-01-01 01:00", "utf-8")
    assert (term.quick().run, term.scores()) == (0, {"ada": 4})
    with pytest.raises(InputError, match="no time zone called Mars"):
        term.quick("--time-zone", "Mars")


def test_an_extension_may_be_given_before_or_after_the_work_arrives(term):
    configure(term, "c.LateSubmissionPlugin.penalty_method = 'zero'")
    term.quick(term.zip("1.zip", {blackboard("ada", 60): term.work()}), "--time-zone", "UTC")
    with pytest.raises(InputError, match="no due date"):
        term.quick("--extension", "ada=1")
    with term.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=datetime(2029, 12, 31))
    term.quick("--extension", "ada=1", "--extension", "bob=1.5")
    assert (term.scores(), term.results()["bob"].status) == ({"ada": 0}, "missing")
    term.quick(term.zip("2.zip", {blackboard("bob", 60): term.work()}), "--extension", "ada=2")
    assert term.scores() == {"ada": 4, "bob": 4}
    term.quick("--extension", "ada=0")
    assert term.scores() == {"ada": 0, "bob": 4}
    with term.gradebook() as gradebook:
        assert gradebook.find_submission("ps1", "ada").late_submission_penalty == 4


def test_a_student_whom_nbgraders_settings_exclude_is_left_alone(term):
    term.quick(term.zip("1.zip", {"ada.ipynb": term.work(), "bob.ipynb": term.work()}))
    configure(term, "c.CourseDirectory.student_id_exclude = 'bob'")
    assert (summary := term.quick("--force")).complete
    assert [student.student_id for student in summary.results.students] == ["ada", "cy"]
    assert "Left out bob, as student_id_exclude asks." in str(summary)
    assert term.scores() == {"ada": 4}
    assert term.autograded("bob").is_file()


def test_a_late_plugin_may_lie_beside_the_settings(term):
    term.hand_in("ada", term.work().encode())
    term.hand_in("ada", b"2030-01-03 00:00:00 UTC", "timestamp.txt")
    with term.gradebook() as gradebook:
        gradebook.update_or_create_assignment("ps1", duedate=datetime(2030, 1, 2))
    term.quick()
    configure(term, "c.AssignLatePenalties.plugin_class = 'late_policy.OneMark'")
    done = installed("export", "ps1", "gradebook.csv", cwd=term.root)
    assert done.returncode == 2 and "late-submission plugin" in done.stderr
    (term.root / "late_policy.py").write_text(
        "from nbgrader.plugins import BasePlugin\n"
        "class OneMark(BasePlugin):\n"
        "    def late_submission_penalty(self, student_id, score, total_seconds_late):\n"
        "        return 1\n",
        encoding="utf-8",
    )
    assert installed("grade", "ps1", "--unconfined", cwd=term.root).returncode == 0
    assert term.table()["ada"]["score"] == "3"


@pytest.mark.parametrize(
    "pattern",
    [
        "record/ps1/ledger.json",
        "record/ps1/attempts/*/*",
        "record/ps1/graded/ada/*",
        "autograded/ada/ps1/*.ipynb",
        "submitted/ada/ps1/.attempt",
    ],
)
def test_emptied_bookkeeping_is_rebuilt(term, pattern):
    term.quick(term.zip("1.zip", {canvas("ada", 1): term.work(why="One.")}))
    term.mark("ada", 5)
    (file,) = term.root.glob(pattern)
    file.unlink()
    file.touch()
    assert term.scores() in ({}, {"ada": 9})
    assert term.quick().complete
    assert term.scores() == {"ada": 9}
    assert file.stat().st_size


def test_a_lost_record_is_rebuilt_from_submitted(term):
    download = term.zip("1.zip", {canvas("ada", 1): term.work(why="One.")})
    term.quick(download)
    term.mark("ada", 5)
    shutil.rmtree(term.root / "record")
    for words in ([], [download]):
        assert term.quick(*words).complete
        assert term.scores() == {"ada": 9}


def test_damage_that_cannot_be_rebuilt_is_named(term):
    first = term.zip("1.zip", {canvas("ada", 1): term.work()})
    term.quick(first)
    term.quick(term.zip("2.zip", {canvas("ada", 2): term.work(WRONG)}))
    (kept,) = [
        f for f in term.root.glob("record/*/attempts/*/*") if b"total = 60" in f.read_bytes()
    ]
    kept.write_bytes(b"")
    with pytest.raises(InputError, match=f"{kept.parent.name} are missing or have changed"):
        term.quick(kept.parent, "--latest")
    term.quick(first)
    assert term.scores() == {"ada": 4}

    for text, message in (('{"format": 3}', "newer version"), ("", "ledger.json is damaged")):
        for ledger in term.root.glob("record/ps1/ledger*.json"):
            ledger.write_text(text, encoding="utf-8")
        for command in (term.quick, term.export):
            with pytest.raises(InputError, match=message):
                command()


def test_a_locked_or_damaged_gradebook_is_named(term):
    term.quick(term.file("ada.ipynb", term.work()))
    file = term.root / "gradebook.db"
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        done = installed("grade", "ps1", "--unconfined", cwd=term.root)
    assert done.returncode == 2 and "gradebook.db cannot be used: database is locked" in done.stderr
    for size in (file.stat().st_size // 2, 50, 0):
        file.write_bytes(file.read_bytes()[:size])
        for command in (term.quick, term.export):
            with pytest.raises(InputError, match=r"gradebook\.db .* from a backup"):
                command()
