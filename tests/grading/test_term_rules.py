"""Who is falling behind, what counts as missing, and what the term's page and table say."""

import csv
import io
import re

import pytest

from course_lib.grading.classroom.results import CellResult, ClassResults
from course_lib.grading.lms.class_list import ClassList
from course_lib.grading.reporting.class_report import class_page
from course_lib.grading.reporting.student_page import student_page
from course_lib.grading.reporting.tables import questions_csv
from course_lib.grading.reporting.tally import slips_in
from course_lib.grading.reporting.term import overview
from course_lib.grading.reporting.term.falling_behind import falling_behind
from course_lib.grading.reporting.term.summary import WorkSummary
from course_lib.grading.reporting.term.table import term_csv
from course_lib.grading.reporting.transcript import Released
from course_lib.grading.running.result import Ruling
from tests.grading.sample_class import ALARM
from tests.grading.term_marks import page_of_term, scored, term_with
from tests.grading.test_reports import result, words

NO_SCORE = [WorkSummary("", status) for status in ("needs_manual", "held", "unreadable", "stale")]


def reasons(own, others=None):
    term = term_with({"ada": own} | dict.fromkeys("bcd", others or [80] * len(own)))
    behind = falling_behind(term)
    return behind["ada"].reasons if "ada" in behind else []


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ([50, 50, 50], []),
        ([49, 49, 49], ["earned 49% in recent work"]),
        ([90, None, 90], []),
        ([None, 60, None], ["missed 2 of the last 3 assignments"]),
        ([None, None, 30], ["missed 2 of the last 3 assignments", "earned 30% in recent work"]),
        ([None, None, 90, None, 90], ["missed 3 of 5 assignments, most recently hw4"]),
        ([None, None, None, 90, 90, 90], []),
        ([None], ["has handed in nothing"]),
        ([None, 10, 80, 80, 80], []),
        ([90, 90, 65, 65, 65], ["fell from 90% to 65%"]),
        ([90, 90, 66, 66, 66], []),
        ([100, 60, 60, 60], []),
        ([scored(90, penalty=0.9)], []),
        ([scored(20, "stale")], ["earned 20% in recent work"]),
        (NO_SCORE, []),
        ([*[90] * 9, None, 90, None], ["missed 2 of the last 3 assignments"]),
    ],
)
def test_the_rule(own, expected):
    assert reasons(own) == expected


def test_a_fall_that_the_class_shares_is_no_reason():
    marks = [90, 90, 60, 60, 60]
    assert reasons(marks, marks) == []
    assert reasons([70] * 5, [50, 50, 90, 90, 90]) == []


def test_the_furthest_behind_come_first():
    term = term_with({"a": [40, 40], "b": [None, None], "c": [20, 20], "d": [90, 90]})
    assert list(falling_behind(term)) == ["b", "c", "a"]


def test_no_kind_of_absent_mark_lowers_an_average():
    term = term_with({"ada": [80, None, *NO_SCORE], "bob": [60] * 6})
    assert term.students[0].average == 0.8
    assert overview.medians(term.students) == pytest.approx(
        {"hw1": 0.7} | {f"hw{n}": 0.6 for n in range(2, 7)}
    )
    assert overview.by_objective(term.students[:1]) == {(1, 2): (0.8, 1, 0)}


def missing(term):
    return {student.id for student in term.students if student.missing}


def test_work_is_missing_only_where_it_has_been_collected():
    marks = {f"{section}{n}": [None] for section in "ab" for n in range(6)} | {"c0": [None]}
    sections = {student: (student[0],) for student in marks}
    assert term_with(marks).assignments == []
    assert missing(term_with(marks | {"a0": [90]})) == set()
    marks |= {f"a{n}": [90] for n in range(5)}
    assert missing(term_with(marks, sections)) == {"a5", "c0"}
    assert missing(term_with(marks, sections, excluded=["c0"])) == {"a5"}
    assert missing(term_with(marks, sections, anonymous=True)) == set()


def test_a_mistake_recurs_only_in_another_assignment():
    root, other = "forgot the root", "never divided by n"
    once, both = scored(50, mistakes={root: 1}), scored(50, mistakes={root: 1, other: 1})
    term = term_with({"ada": [once, 90, both], "bob": [once, 90, 90]})
    assert [student.recurring for student in term.students] == [[(root, ["hw1", "hw3"])], []]
    assert overview.common_mistakes(term.students) == [(root, 2, 1), (other, 1, 0)]
    assert "2 of 2 forgot the root Lesson 01 How wrong" in words(page_of_term(term))


def test_a_classs_own_mistake_is_named_like_any_other():
    own = f"averaged {ALARM}"
    ruling = Ruling("q", "wrong", "No.", ["forgot-root", own, "no-longer-known"], 8, 2, "q")
    ada = result("ada", CellResult("book", "q", 0, 1, False, False, "", ruling))
    slips, released = slips_in(ada.cells[0]), {"book": Released()}
    assert slips == {"forgot the root": 1, own: 8}
    term = term_with({"ada": [scored(0, mistakes=slips)] * 2})
    pages = {
        f"or {own}.": student_page(ada, "book", released),
        f"1 of 1 {own}": class_page(ClassResults("book", 1, (ada,)), released, {}, []),
        f"1 of 1 {own} Lesson 08": page_of_term(term),
    }
    for sentence, page in pages.items():
        assert sentence in words(page)
        assert "<script" not in page
    assert f"{own} (2)" in term_csv(term, {})


def test_users_text_stays_text():
    marks = {ALARM: [scored(10, link='"><script>')], "=1+1": [10]}
    term = term_with(marks, {ALARM: ("</style><script>",), "=1+1": ("-A", "@B")})
    term.assignments[0] = term.assignments[0]._replace(name="=hw")
    page = page_of_term(term)
    assert ALARM in words(page)
    assert not re.search("<script|<img", page)
    table = list(csv.reader(io.StringIO(term_csv(term, {}))))
    assert ["'=1+1", "'=1+1", "", "'-A; '@B"] in [row[:4] for row in table]
    assert "'=hw status" in table[0]


def test_only_the_instructor_sees_where_a_question_came_from():
    ruling = Ruling("question-3", "wrong", "No.", ["forgot-root"], 1, 2, "own-rmse")
    ada = result("ada", CellResult("book", "question-3", 0, 1, False, False, "", ruling))
    results, released = ClassResults("book", 1, (ada,)), {"book": Released()}
    assert "question-3 (own-rmse) out of 1" in questions_csv(results, released)
    assert class_page(results, released, {}, []).count("own-rmse") == 2
    assert "own-rmse" not in student_page(ada, "book", released)


@pytest.mark.parametrize(
    ("header", "row", "several"),
    [
        ("Student,ID,SIS Login ID,Section", '"Sample, S{0}",10{0},s{0},"{1}"', "A, B, and C and D"),
        ("First name,Last name,Email address,Groups", 'S{0},X,s{0}@x.org,"{1}"', "A, B, C and D"),
        ("Username,Last Access,Availability,Child Course ID", 's{0},,Yes,"{1}"', "A; B; C and D"),
        ("OrgDefinedId,Sections,End-of-Line Indicator", '#{0},"{1}",#', "A, B, C and D"),
        ("username,Tutorial group", 's{0},"{1}"', "A;B; C and D;"),
    ],
)
def test_sections_are_read_as_each_system_writes_them(tmp_path, header, row, several):
    rows = (row.format(*pair) for pair in enumerate(["A", "C and D", "", several], 1))
    (tmp_path / "roster.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    sections = ClassList(tmp_path / "roster.csv").sections()
    assert list(sections.values()) == [["A"], ["C and D"], [], ["A", "B", "C and D"]]


def test_a_moodle_worksheets_group_is_a_team_and_no_section(tmp_path):
    text = "Identifier,Full name,Status,Group,Grade\nParticipant 11,Ada Sample,Submitted,Red,\n"
    (tmp_path / "roster.csv").write_text(text, encoding="utf-8")
    assert ClassList(tmp_path / "roster.csv").sections() is None
