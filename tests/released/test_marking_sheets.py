"""A class that release 0.1.0 graded can be marked on sheets."""

import pytest
from nbgrader.api import Gradebook

from course_lib.errors import InputError
from course_lib.grading.mark import write_sheets
from tests.grading.marker import OpenWorkbook, fill, workbooks
from tests.grading.ordinary import course, results_in
from tests.released import unpacked

CHECKPOINT = "01_house_prices"


def test_its_written_answers_get_one_mark_column(tmp_path):
    root = unpacked("my-class", tmp_path)
    with Gradebook(f"sqlite:///{root}/gradebook.db") as gradebook:
        grade = gradebook.find_grade("why-not-accuracy-sentence", CHECKPOINT, CHECKPOINT, "bob")
        grade.manual_score, grade.needs_manual_grade = None, True
        gradebook.db.commit()
    with pytest.raises(InputError, match=f"course grade {CHECKPOINT}"):
        write_sheets(root, CHECKPOINT)
    assert course("grade", CHECKPOINT, cwd=root).returncode == 0
    assert course("mark", CHECKPOINT, cwd=root).returncode == 0
    (path,) = workbooks(root, CHECKPOINT)
    assert {tuple(row.limits) for row in OpenWorkbook(path).rows} == {(1,)}
    assert course("mark", CHECKPOINT, fill(path, comment="Good."), cwd=root).returncode == 0
    (cell,) = (cell for cell in results_in(root, CHECKPOINT)["bob"].cells if cell.manual)
    assert (cell.score, cell.comment) == (1, "Say how near is near.\n\nGood.")
