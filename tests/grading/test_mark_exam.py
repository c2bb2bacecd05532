"""The sheets of a sealed exam, in which each student has options in their own order."""

import json
import re

import nbformat

from course_lib import materials
from course_lib.grading.assign import assign
from course_lib.grading.assigning.selecting import Wanted
from course_lib.grading.classroom.folder import open_course
from course_lib.grading.handouts.registering import make_gradebook
from course_lib.grading.mark import read_sheets, write_sheets
from tests.grading.marker import OpenWorkbook, fill, workbooks
from tests.grading.ordinary import cell, course, results_in

QUESTIONS = """\
from course_lib.questions.kinds import Choice, Right, Written, Wrong
from course_lib.questions.question import Question

OPTIONS = [Right("RMSE", "It squares."), Wrong("MAE", "No."), Wrong("Bias", "No.")]
WHY = Written("The errors are uneven.", {"Says uneven": 1.5, "Gives an example": 0.5})
QUESTIONS = [
    Question(id="which", lesson=2, objective=1, prompt="Which grows?", answer=Choice(*OPTIONS)),
    Question(id="explain", lesson=2, objective=2, points=2, prompt="Explain the gap.", answer=WHY),
]
"""


def test_a_written_answer_and_a_held_check(tmp_path):
    (tmp_path / "nbgrader_config.py").write_bytes(
        (materials.ROOT / "nbgrader_config.py").read_bytes()
    )
    (tmp_path / "questions").mkdir()
    (tmp_path / "questions/own.py").write_text(QUESTIONS, encoding="utf-8")
    make_gradebook(open_course(tmp_path))
    assign(tmp_path, "exam", Wanted(["which", "explain"], [], None, exam=True))
    students = ["s1", "s2", "s3"]
    for student in students:
        work = nbformat.read(tmp_path / "exercises/exam/exam.ipynb", 4)
        cell(work, "student-id").source = f"student_id='Moon {student}'"
        cell(work, "question-1-answer").source = "answer_1 = open('notes.txt').read()"
        cell(work, "question-2").source = f"Uneven, says moon-{student}."
        (folder := tmp_path / "submitted" / student / "exam").mkdir(parents=True)
        (folder / "exam.ipynb").write_text(json.dumps(work), encoding="utf-8")
    assert course("grade", "exam", cwd=tmp_path).returncode == 0

    write_sheets(tmp_path, "exam")
    (path,) = workbooks(tmp_path, "exam")
    rows = OpenWorkbook(path).rows
    assert [row.sheet for row in rows] == ["Question 1"] * 3 + ["Question 2"] * 3
    for row in rows[:3]:
        shown, solution = re.findall(r"([abc])\)\W* RMSE", row.answer)
        assert shown == solution
    assert {(row.answer, *row.limits) for row in rows[3:]} == {
        ("Uneven, says [student].", 1.5, 0.5)
    }
    for page in path.parent.rglob("*.html"):
        assert not re.search(r"(?i)moon|[\w+/=]{80}", page.read_text(encoding="utf-8"))

    assert read_sheets(tmp_path, "exam", [fill(path)]).complete
    assert [each.score for each in results_in(tmp_path, "exam").values()] == [3] * 3
