import html
import json
import re
import shutil
import sys
from dataclasses import replace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.converters import GenerateFeedback
from nbgrader.exchange.default import ExchangeReleaseFeedback

from course_lib.content import bank
from course_lib.grading.classroom.folder import open_course
from course_lib.grading.classroom.results import (
    CellResult,
    ClassResults,
    HeldWork,
    NotebookResult,
    StudentResult,
)
from course_lib.grading.classroom.topics import Topic
from course_lib.grading.lms.entries import Sender
from course_lib.grading.reporting import prose
from course_lib.grading.reporting.class_report import class_page
from course_lib.grading.reporting.reports import write_reports
from course_lib.grading.reporting.student_page import student_page
from course_lib.grading.reporting.tables import grades_csv
from course_lib.grading.reporting.tally import Marks, by_lesson
from course_lib.grading.reporting.transcript import Released
from course_lib.grading.running.result import Ruling
from tests.grading.ordinary import labelled
from tests.grading.sample_class import ALARM, graded_class, page_of

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines the code.")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    return graded_class(tmp_path_factory.getbasetemp())


def words(page):
    body = page.partition("<body>")[2].replace("</th>", " ")
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", body)).split())


def read(made, student):
    return page_of(made, student).read_text(encoding="utf-8")


def test_a_page_shows_the_work_and_its_marks(made):
    page = read(made, "ada_b_sample")
    assert "7 of 10 marks so far" in words(page)
    assert "return np.mean(np.abs(np.subtract(a, p)))" in words(page)
    assert '<img src="data:image/svg+xml;base64,' in page
    assert all(markup in page for markup in ("R<sup>2</sup>", "<mfrac>"))
    assert "aside" not in page


@pytest.mark.parametrize("student", ["ada_b_sample", "bob", "cy"])
def test_no_page_shows_anything_hidden(made, student):
    assert "secret" in made.autograded(student).read_text(encoding="utf-8")
    assert not re.search("secret|3141", read(made, student).partition("<body>")[2])


def test_a_failure_is_explained_as_far_as_it_can_be(made):
    assert "A hidden test in this cell did not pass" in words(read(made, "bob"))
    cy = words(read(made, "cy"))
    assert "Line 1: assert np.isclose(mae([3], [1]), 2) AssertionError" in cy
    assert "name 'prises' is not defined" in cy
    assert "This is not a zero" in words(read(made, "di"))


def test_students_text_stays_text(made):
    report = (made.root / "grades/ps1.html").read_text(encoding="utf-8")
    for page in (read(made, "ada_b_sample"), report):
        assert ALARM in words(page)
        assert "Ada <b>Sample" in words(page)
        assert not re.search(r'<script|<img src="?x|href="javascript', page)
    table = made.table()
    assert table["di"]["notes"].startswith("'=1+1.ipynb")
    assert (table["'=eve"]["status"], table["'=eve"]["score"]) == ("missing", "")


def test_only_a_changed_page_is_written_again(made):
    before = {student: page_of(made, student).stat().st_mtime_ns for student in ("bob", "cy")}
    with made.gradebook() as gradebook:
        gradebook.find_comment("why", "problems", "ps1", "bob").manual_comment = "Use <abs>."
        gradebook.db.commit()
        write_reports(open_course(made.root), gradebook, "ps1")
    assert "Use <abs>." in words(read(made, "bob"))
    assert page_of(made, "cy").stat().st_mtime_ns == before["cy"]


def test_the_notes_on_a_download_outlast_a_rewrite_of_the_report(made):
    with made.gradebook() as gradebook:
        report, *_ = write_reports(open_course(made.root), gradebook, "ps1")
    assert "essay.pdf" in report.read_text(encoding="utf-8")


def test_stock_nbgrader_releases_these_pages_and_can_make_its_own(made, tmp_path):
    root = shutil.copytree(made.root, tmp_path / "class")
    (tmp_path / "exchange").mkdir()
    course = open_course(root)
    course.course_id, course.assignment_id = "class", "ps1"
    ExchangeReleaseFeedback(coursedir=course, root=str(tmp_path / "exchange")).start()
    released = {path.read_text(encoding="utf-8") for path in tmp_path.glob("exchange/**/*.html")}
    assert released == {read(made, student) for student in ("ada_b_sample", "bob", "cy", "di")}
    course.student_id = "cy"
    GenerateFeedback(coursedir=course, force=True).start()
    assert "Score: 4.0 / 10.0" in (root / "feedback/cy/ps1/problems.html").read_text("utf-8")


def result(name, *cells, path=None, **fields):
    notebook = NotebookResult("book", path, cells, {}, 0)
    score = sum(cell.score for cell in cells)
    return StudentResult(name, name, "graded", score, len(cells), notebooks=(notebook,), **fields)


def about(question):
    found = bank.find(question)
    return found.lesson, found.objective, found.source


def answered(question, *mistakes):
    ruling = Ruling(
        question, "wrong" if mistakes else "right", "", list(mistakes), *about(question)
    )
    return CellResult("book", question, float(not mistakes), 1, False, False, "", ruling)


def test_an_answer_that_waits_for_marks_is_not_called_the_hardest():
    unanswered = CellResult("book", "essay", 0, 1, True, False, "", None)
    ada = result("ada", answered("r2-zero"), unanswered)
    waiting = replace(ada.notebooks[0], cells=(unanswered._replace(score=None),))
    results = ClassResults("book", 2, (ada, replace(ada, student_id="bob", notebooks=(waiting,))))
    report = words(class_page(results, {"book": Released()}, {}, []))
    assert "essay" not in report.partition("Hardest questions")[2].partition("Students to check")[0]


def test_mistakes_and_lessons_are_counted():
    first, second = "why-not-accuracy", "r2-zero"
    assert [bank.find(name).lesson for name in (first, second)] == [1, 3]
    forgiven = answered(first, "forgot-root")._replace(score=1, marked_by_hand=True)
    students = (
        result("ada", answered(first, "forgot-root"), answered(second, "forgot-root")),
        result("bob", answered(first), answered(second, "forgot-root", "sum-not-mean")),
        result("cy", forgiven, answered(second), late=True, seconds_late=7300),
        StudentResult("di", "di", "missing", None, 2),
    )
    results, released = ClassResults("book", 2, students), {"book": Released()}

    page = class_page(results, released, {}, [])
    report = words(page)
    assert report.index("2 of 3 forgot the root") < report.index("1 of 3 never divided by n")
    assert re.search(rf"Hardest questions.*{second}.*?33%.*{first}.*?67%", report)
    assert "median is 1 of 2" in report
    assert "Students by score. 0: 1. 1: 1. 2: 1." in page
    assert "ada earned under half: 0 of 2 cy 2 hours late di handed in nothing" in report
    assert grades_csv(results).splitlines()[3:] == ["cy,graded,2,2,2 hours late", "di,missing,,2,"]

    bob = words(student_page(students[1], "book", released))
    assert "It looks as if you forgot the root, or never divided by n. Reread lesson 03." in bob
    assert re.search(r"01 How wrong.*1 / 1 ✓ Strong.*03 R².*0 / 1 Reread it", bob)


def test_no_notebook_can_stop_or_swamp_a_page(tmp_path):
    cells = [new_markdown_cell(text * 9000) for text in (">", "[", "*a", "$\\frac{$", "- ")]
    cells += [new_code_cell("odd"), new_code_cell("huge"), new_code_cell("the last cell")]
    cells[-3].outputs = [{"output_type": "error", "traceback": 1}]
    cells[-2].outputs = [{"output_type": "display_data", "data": {"image/png": "A" * 11_000_000}}]
    notebook = new_notebook() | {"cells": cells}
    (tmp_path / "book.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
    page = student_page(result("ada", path=tmp_path / "book.ipynb"), "book", {"book": Released()})
    assert "the last cell" in page
    assert len(page) < 1_000_000


def page_with(tmp_path, cell, comment=""):
    source = labelled(new_code_cell, "", cell.name, points=1)
    (tmp_path / "book.ipynb").write_text(json.dumps(new_notebook(cells=[source])), encoding="utf-8")
    notebook = NotebookResult("book", tmp_path / "book.ipynb", (cell,), {cell.name: comment}, 0)
    student = replace(result("ada", cell), notebooks=(notebook,))
    return student_page(student, "book", {"book": Released()})


def test_a_comment_is_markdown_and_its_html_stays_text(tmp_path):
    page = page_with(tmp_path, answered("r2-zero"), "Use **RMSE**, not `mse` or <b>this</b>.")
    assert "Use <strong>RMSE</strong>, not <code>mse</code> or &lt;b&gt;this" in page


@pytest.mark.parametrize(
    ("outcome", "score", "is_shown"),
    [("wrong", 0.5, True), ("wrong", 0, True), ("wrong", 1, False), ("right", 0.5, False)],
)
def test_the_verdict_stays_unless_the_instructors_mark_contradicts_it(
    tmp_path, outcome, score, is_shown
):
    ruling = Ruling("r2-zero", outcome, "The checker's words.", [], *about("r2-zero"))
    page = words(page_with(tmp_path, CellResult("book", "q", score, 1, False, True, "", ruling)))
    assert "Your instructor set this mark." in page
    assert ("The checker's words." in page) == is_shown


def test_a_formula_in_a_verdict_is_typeset(tmp_path):
    ruling = Ruling("r2-zero", "wrong", r"That is $\mathrm{MSE} = 4$.", [], *about("r2-zero"))
    page = page_with(tmp_path, CellResult("book", "q", 0, 1, False, False, "", ruling))
    assert re.search(r"That is <math.*<mn>4</mn>.*</math>\.", page)


def test_a_written_answer_counts_for_its_lesson_once_it_is_marked():
    essay = CellResult("book", "question-2", 0, 3, True, True, "", None, Topic(3, 1, "why-r2"))
    checks, released = map(answered, ("why-not-accuracy", "r2-zero")), {"book": Released()}
    ada = result("ada", *checks, essay)

    def with_essay(**changes):
        cells = (*ada.cells[:2], essay._replace(marked_by_hand=False, **changes))
        return replace(ada, student_id="bob", notebooks=(replace(ada.notebooks[0], cells=cells),))

    assert re.search(r"03 R².*1 / 4 Reread it", words(student_page(ada, "book", released)))
    assert "Reread" not in words(student_page(with_essay(score=None), "book", released))
    report = words(class_page(ClassResults("book", 5, (ada,)), released, {}, []))
    assert "· why-r2 · lesson 03" in report
    assert re.search(r"By lesson.*03 R².*?25%", report)
    # The zero of a student who wrote nothing counts only when nobody waits.
    assert by_lesson([with_essay(score=0), with_essay(score=None)])[3] == Marks(2, 2)
    assert by_lesson([with_essay(score=0), ada])[3] == Marks(2, 8)


def test_namesakes_are_told_apart_and_halves_round_up():
    students = [result(f"s{n}", answered("r2-zero", *["forgot-root"] * (n < 3))) for n in range(8)]
    students[:2] = [replace(student, name="Li Wang") for student in students[:2]]
    report = words(
        class_page(ClassResults("book", 1, tuple(students)), {"book": Released()}, {}, [])
    )
    assert "Li Wang s0, Li Wang s1, s2 " in report
    assert "63%" in report


def test_held_work_and_scores_that_are_not_current_are_shown_with_the_reason():
    students = (
        StudentResult("ada", "ada", "stale", None, 2, reason="run course grade"),
        StudentResult("bob", "bob", "held", None, 2, reason="it may be Cy's"),
        StudentResult("cy", "cy", "missing", None, 2),
    )
    held = HeldWork(Sender("Canvas", "anon_Ab12c", ""), "=x.ipynb", "no name", "course grade x")
    results = ClassResults("book", 2, students, (held,))
    report = words(class_page(results, {"book": Released()}, {}, []))
    assert re.search(r"=x.ipynb ?no name. ?course grade x", report)
    assert "ada run course grade bob it may be Cy's cy no work has their name" in report
    assert "because of anonymous grading" in report
    assert grades_csv(results).splitlines()[1:] == [
        "ada,stale,,2,run course grade",
        "bob,held,,2,it may be Cy's",
        "cy,missing,,2,",
        ",unmatched,,2,'=x.ipynb: no name; course grade x",
    ]
    for student in students[:2]:
        page = words(student_page(student, "book", {}))
        assert "no score yet. This is not a zero" in page
        assert student.reason not in page


@pytest.mark.parametrize("cells", ["59 | -6.5", "1,200 | −3", "<b> | 7", "\ue000 | 7", "1 | 2 | 3"])
def test_a_students_own_numbers_are_rendered_as_any_table_is(cells):
    table = f"Your numbers:\n\n| in lakh | 1 | 2 |\n| --: | --: | --: |\n| `actual` | {cells} |"
    assert prose.text_with_numbers(table) == prose.students_text(table)


@pytest.mark.parametrize(
    "verdict",
    [
        "✗ **mae**: MAE = −2.5 lakh, or 1,200.\n\n1. Add 3 rows.\n2. Divide by **n = 4**.",
        "You typed `mean 7` and x = -3. See <b x 1> and [row 2](https://example.org 5).",
        "It is $x = 2^3$, not 6.",
        "[row 1]\n\n[row 2]: https://example.org",
    ],
)
def test_a_verdict_with_own_numbers_is_rendered_as_any_text_is(verdict):
    assert prose.text_with_numbers(verdict) == prose.students_text(verdict)
