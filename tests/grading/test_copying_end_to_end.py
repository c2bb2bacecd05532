"""The copying flags through `course grade`, as work arrives and the roster changes."""

import json
import shutil
import sys
import zipfile

import nbformat
import pytest

from course_lib.grading.assign import assign
from course_lib.grading.assigning.selecting import Wanted
from course_lib.grading.classroom import comparison
from course_lib.grading.classroom.folder import open_course, open_gradebook
from course_lib.grading.keys.key import read_key
from course_lib.grading.release import release
from course_lib.grading.teach import teach
from course_lib.materials import ROOT, SOLUTIONS
from tests import answers
from tests.grading.made_up_students import WRITTEN
from tests.grading.ordinary import cell, course, results_in
from tests.grading.test_copying import OWN_WORDS, SAME_ID

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

NAME = "01_house_prices"


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    root = tmp_path_factory.mktemp("released")
    shutil.copytree(SOLUTIONS / NAME, root / "solutions" / NAME)
    shutil.copy(ROOT / "nbgrader_config.py", root)
    release(root)
    return root


@pytest.fixture
def root(released, tmp_path):
    return shutil.copytree(released, tmp_path / "class")


def worked(root, typed_id, numbers_of, sentence=""):
    """With each number typed in, as after working by hand."""
    blank = nbformat.read(root / "exercises" / NAME / f"{NAME}.ipynb", 4)
    notebook = answers.submission(NAME, typed_id, released=blank)
    for question in answers.questions_of(blank):
        if question.personal:
            typed = f"\n{question.variable} = {question.model_answer(numbers_of)!r}"
            cell(notebook, f"{question.id}-answer").source += typed
    cell(notebook, WRITTEN).source = sentence
    return json.dumps(notebook)


def hand_in(root, student, *work, **options):
    (folder := root / "submitted" / student / NAME).mkdir(parents=True, exist_ok=True)
    (folder / f"{NAME}.ipynb").write_text(worked(root, *work, **options), encoding="utf-8")


def grade(root, *source):
    done = course("grade", NAME, *source, cwd=root)
    assert done.returncode == 0, done.stderr
    return done.stdout


def flags_in(root):
    return {name: list(each.flags) for name, each in results_in(root, NAME).items() if each.flags}


def test_flags_follow_the_work_and_reach_only_the_instructor(root, monkeypatch):
    hand_in(root, "bob", "Bob", numbers_of="Ada Sample", sentence=OWN_WORDS.lower())
    hand_in(root, "cy", "Ada Sample", numbers_of="Ada Sample")
    grade(root)
    before = results_in(root, NAME)

    hand_in(root, "s1", "Ada Sample", numbers_of="Ada Sample", sentence=OWN_WORDS)
    assert "1 run, 2 unchanged" in grade(root)
    flags, same_words = flags_in(root), f"gave the same long written answer to {WRITTEN} as"
    assert flags["s1"] == [f"{SAME_ID} cy", f"{same_words} bob"]
    assert flags["cy"] == [f"{SAME_ID} s1"]
    assert "right for those of cy, s1" in flags["bob"][0]
    assert flags["bob"][1:] == [f"{same_words} s1"]
    assert all(results_in(root, NAME)[name].cells == before[name].cells for name in before)
    for report in ("csv", "html"):
        assert "right for those of" in (root / f"grades/{NAME}.{report}").read_text("utf-8")
    pages = [page.read_text("utf-8") for page in root.glob("feedback/*/*/*.html")]
    assert len(pages) == 3
    assert not any(flag in page for page in pages for own in flags.values() for flag in own)

    with monkeypatch.context() as patch:
        patch.delattr(comparison, "compare_class")
        assert flags_in(root) == flags
    (root / "record" / NAME / "copying.json").write_text("[", encoding="utf-8")
    assert flags_in(root) == flags

    hand_in(root, "bob", "Bob", numbers_of="Bob")
    grade(root)
    with open_gradebook(open_course(root)) as gradebook:
        gradebook.update_or_create_student("s1", first_name="Ada", last_name="Sample")
        gradebook.update_or_create_student("cy", first_name="Cy", last_name="Young")
    assert flags_in(root) == {
        "cy": [f"{SAME_ID} s1", "typed the id “Ada Sample”, which belongs to s1"],
        "s1": [f"{SAME_ID} cy"],
    }


def test_a_canvas_group_is_one_upload_and_a_copy_of_it_is_another(root):
    work = worked(root, "Ada Sample", "Ada Sample")
    with zipfile.ZipFile(root / "download.zip", "w") as download:
        for prefix in ("sampleada_101_900", "jonesbob_102_900", "youngcy_103_901"):
            download.writestr(f"{prefix}_{NAME}.ipynb", work)
    grade(root, "download.zip")
    assert flags_in(root) == {
        "101": [f"{SAME_ID} 103"],
        "102": [f"{SAME_ID} 103"],
        "103": [f"{SAME_ID} 101, 102"],
    }


def test_a_sealed_exam_flags_a_copy_and_holds_work_on_an_earlier_handout(tmp_path):
    def sat(typed_id, answers_of):
        notebook = nbformat.read(tmp_path / "exercises" / "midterm" / "midterm.ipynb", 4)
        cell(notebook, "student-id").source = f"student_id = {typed_id!r}"
        for name, question in read_key(tmp_path, "midterm").questions.items():
            typed = f"\n{question.variable} = {question.model_answer(answers_of)!r}"
            cell(notebook, f"{name}-answer").source += typed
        return json.dumps(notebook)

    teach(tmp_path)
    (tmp_path / "keys").mkdir(exist_ok=True)
    (tmp_path / "keys" / "secret.txt").write_text("the same numbers in every run", "utf-8")
    ids = ["exam-chargers", "exam-blood-bank", "houses-r-squared", "houses-mape", "exam-kiln"]
    assign(tmp_path, "midterm", Wanted(ids[::-1], [], None, exam=True))
    works = {"di": sat("di", "di")}
    assign(tmp_path, "midterm", Wanted(ids, [], None, exam=True), replace=True)
    works |= {"ada": sat("ada", "ada"), "bob": sat("bob", "ada")}
    for student, work in works.items():
        (folder := tmp_path / "submitted" / student / "midterm").mkdir(parents=True)
        (folder / "midterm.ipynb").write_text(work, "utf-8")
    assert course("grade", "midterm", cwd=tmp_path).returncode == 0

    ada, bob, di = results_in(tmp_path, "midterm").values()
    assert (ada.score, ada.flags) == (ada.max_score, ())
    assert bob.score <= 1
    assert "right for those of ada: question-1" in bob.flags[0]
    assert (di.status, di.flags) == ("needs_manual", ())
    assert [each.score for each in di.cells if each.max_score] == [None] * 5
    assert any("from another version of the handout" in note for note in di.notes)
