"""`course mark`, in every order of writing, marking, grading and reading back."""

import csv
import shutil
import sqlite3
from contextlib import closing
from datetime import date

import pytest
from nbgrader.api import Gradebook

from course_lib.checkpoints.rubric import RubricLine, mark_scheme
from course_lib.errors import InputError
from course_lib.grading.classroom.folder import open_course
from course_lib.grading.classroom.lock import alone
from course_lib.grading.mark import read_sheets, write_sheets
from course_lib.grading.marksheets.entering import MarkEntry
from course_lib.grading.reporting import reports
from tests.grading.marker import OpenWorkbook, fill, workbooks
from tests.grading.term import Term, canvas

RUBRIC = [RubricLine("Adds the prices", 4), RubricLine("Names the unit", 2)]
ANSWERS = {"ada": "First reason.", "bob": "Second reason.", "cy": "Third reason."}


class MarkedTerm(Term):
    serial = 0

    def hand(self, **answers):
        self.serial += 1
        files = {canvas(who, self.serial): self.work(why=why) for who, why in answers.items()}
        self.quick(self.zip(f"{self.serial}.zip", files))

    def change(self, rubric=None, points=None):
        with self.editing("why") as cell:
            cell.source = f"It adds up.\n{mark_scheme(rubric)}" if rubric else cell.source
            cell.metadata.nbgrader.points = 6 if points is None else points

    def write(self, markers=None, **options):
        return write_sheets(self.root, "ps1", markers, **options)

    def read(self, *files, **options):
        return read_sheets(self.root, "ps1", files, **options)

    def books(self):
        return workbooks(self.root, "ps1")

    def opened(self):
        (path,) = (book.path for book in self.write().issue.written)
        return OpenWorkbook(path)

    def marks(self):
        cells = {who: result.cells for who, result in self.results().items()}
        return {who: c.score for who in cells for c in cells[who] if c.manual and c.marked_by_hand}

    def comment(self, student):
        return self.results()[student].notebooks[0].comments.get("why")

    def log(self):
        with (self.root / "grades/ps1_markers.csv").open(encoding="utf-8-sig") as file:
            return [(r["student_id"], r["marker"], float(r["score"])) for r in csv.DictReader(file)]

    def dump(self):
        with closing(sqlite3.connect(self.root / "gradebook.db")) as database:
            return sorted(database.iterdump())


@pytest.fixture(autouse=True)
def _no_term_page(monkeypatch):
    """It takes a quarter of these tests' time, and `test_mark_sheets.py` writes it."""
    monkeypatch.setattr(reports, "write_term", lambda *_: [])


@pytest.fixture
def empty(tmp_path, tmp_path_factory):
    return MarkedTerm(tmp_path, tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    term = MarkedTerm(tmp_path_factory.mktemp("graded"), tmp_path_factory.getbasetemp())
    term.hand(**ANSWERS)
    return term


@pytest.fixture
def term(empty, graded):
    shutil.copytree(graded.root, empty.root, dirs_exist_ok=True)
    empty.serial = graded.serial
    return empty


@pytest.fixture(scope="module")
def with_rubric(tmp_path_factory):
    """Shared by the tests of rows that are refused."""
    term = MarkedTerm(tmp_path_factory.mktemp("rubric"), tmp_path_factory.getbasetemp())
    term.change(RUBRIC)
    term.hand(**ANSWERS)
    term.write()
    return term


def marked(term, **marks):
    book = term.opened()
    for student, mark in marks.items():
        book.row(ANSWERS[student]).give(mark)
    return book


def causes(summary):
    return [cause for _, cause in sorted(summary.intake.refusals)]


def test_two_markers_from_the_sheets_to_the_upload(term):
    term.change(RUBRIC)
    term.quick()
    term.write("2")
    share = {"First reason.": 1, "Second reason.": 0.5, "Third reason.": 0}.get
    first, second = term.books()
    assert sorted(len(OpenWorkbook(path).rows) for path in (first, second)) == [1, 2]
    owner = {row.answer: "Marker 2" for row in OpenWorkbook(second).rows}

    done = term.read(fill(first, share, "=Say why.", name="Ana"), fill(second, share, "=Say why."))
    assert done.complete
    assert "course export ps1" in str(done)
    assert term.log() == [(s, owner.get(a, "Ana"), 6 * share(a)) for s, a in ANSWERS.items()]
    assert "bob,graded,7,10" in (term.root / "grades/ps1.csv").read_text(encoding="utf-8")
    assert term.scores() == {"ada": 10, "bob": 7, "cy": 4}
    with Gradebook(f"sqlite:///{term.root}/gradebook.db") as gradebook:
        shown = gradebook.find_grade("why", "problems", "ps1", "bob").to_dict()
        assert (shown["manual_score"], shown["needs_manual_grade"]) == (3, False)
    term.quick("--force")
    assert term.scores() == {"ada": 10, "bob": 7, "cy": 4}
    assert not term.write().issue.written


def test_a_comment_reaches_the_feedback_page_as_text(term):
    book = term.opened()
    book.row("First").give(2, comment="<b>Say</b> why.")
    term.read(book.save())
    page = (term.root / "feedback/ada/ps1/problems.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Say&lt;/b&gt; why." in page


def test_identical_answers_are_marked_once_and_untouched_ones_never(empty):
    empty.hand(ada="The same.", bob="The   same.\n", cy=None)
    book = empty.opened()
    (row,) = book.rows
    row.give(5, comment="Good.")
    empty.read(book.save())
    assert empty.scores() == {"ada": 9, "bob": 9, "cy": 4}
    assert empty.comment("ada") == empty.comment("bob") == "Good."


def test_a_team_is_marked_once(empty):
    empty.quick(
        empty.file("team.ipynb", empty.work(why="By Ada and Bob.")), "--student", "ada", "bob"
    )
    book = empty.opened()
    assert [row.answer for row in book.rows] == ["By [student] and [student]."]
    empty.read(fill(book.path))
    assert empty.marks() == {"ada": 6, "bob": 6}


@pytest.mark.parametrize("is_read_first", [True, False])
def test_a_late_answer_shares_the_mark_of_an_identical_one(empty, is_read_first):
    empty.hand(ada="The same.")
    path = fill(empty.opened().path, lambda _: 0.5, "Half.")
    if is_read_first:
        empty.read(path)
    empty.hand(bob="The same.")
    assert not empty.write().issue.written
    if not is_read_first:
        empty.read(path)
    assert (empty.marks(), empty.comment("bob")) == ({"ada": 3, "bob": 3}, "Half.")


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ((4.5, 2), "4.5 is not from 0 to 4"),
        ((-1, 2), "-1 is not from 0 to 4"),
        ((4, None), "not complete"),
        ((4, "ok"), "“ok” is not a number"),
        ((4, "50%"), "not a number"),
        ((4, True), "not a number"),
        ((4, "#DIV/0!"), "not a number"),
        ((4, "1,250"), "two numbers"),
        ((4, date(2030, 1, 2)), "a date"),
        ((None, None), "a comment, but"),
    ],
)
def test_a_bad_row_is_refused_and_the_rest_are_taken(with_rubric, tmp_path, typed, cause):
    term, book = with_rubric, OpenWorkbook(with_rubric.books()[0])
    book.row("First").give("0,5", " 1.5 ")
    book.row("Second").give(*typed, comment="Hm.")
    done = term.read(path := book.save(tmp_path / "back.xlsx"))
    assert term.marks() == {"ada": 2}
    assert not done.complete
    (line,) = (line for line in str(done).splitlines() if line.startswith("Refused"))
    assert f"{path}, sheet “why”, row {book.row('Second').number}: " in line
    assert cause in line


@pytest.mark.parametrize("comment", ["#NAME?", "Err:509", date(2030, 1, 2)])
def test_a_comment_that_the_spreadsheet_spoiled_reaches_no_student(with_rubric, tmp_path, comment):
    book = OpenWorkbook(with_rubric.books()[0])
    book.row("Third").give(1, 1, comment=comment)
    assert "turned its comment into" in causes(with_rubric.read(book.save(tmp_path / "a.xlsx")))[0]


def test_a_total_that_was_typed_over_must_agree(term):
    term.change(RUBRIC)
    term.quick()
    book = term.opened()
    for words, total in {"First": 5, "Second": 6}.items():
        book.row(words).give(4, 1)
        book.row(words)["Total"].value = total
    book.row("Third")["Total"].value = 3
    assert len(causes(term.read(book.save()))) == 2
    assert term.marks() == {"ada": 5}


def test_reading_again_changes_nothing_and_a_marker_corrects_their_own_mark(term):
    book = marked(term, ada=1, bob=2)
    book.row("First")["Comment"].value = "Too short."
    first = book.save(term.inbox / "first.xlsx")
    term.read(first)
    before = term.dump()
    assert term.read(first).intake.unchanged == 2
    assert term.dump() == before

    book.row("Third").give(3)
    second = book.save(term.inbox / "second.xlsx")
    term.read(second)
    book.sign("Ana")
    term.read(book.save(term.inbox / "signed.xlsx"))
    book.row("First").give(4, comment="Fine.")
    done = term.read(book.save(term.inbox / "third.xlsx"))
    assert "Changed from 1 to 4" in str(done)
    for files in ([first], [second], [term.inbox]):
        assert term.read(*files).complete
        assert (term.marks(), term.comment("ada")) == ({"ada": 4, "bob": 2, "cy": 3}, "Fine.")
    assert {marker for _, marker, _ in term.log()} == {"Ana"}


def test_two_copies_that_disagree_are_both_refused_and_the_chosen_one_stays(term):
    book = marked(term, ada=1, bob=2)
    one = book.save(term.inbox / "one.xlsx")
    book.row("First").give(5)
    done = term.read(one, book.save(term.inbox / "other.xlsx"))
    assert ["other.xlsx" in causes(done)[0], "one.xlsx" in causes(done)[1]] == [True, True]
    assert term.marks() == {"bob": 2}
    term.read(one)
    assert term.read(term.inbox).complete
    assert term.marks() == {"ada": 1, "bob": 2}


@pytest.mark.parametrize("is_half_read_alone", [True, False])
def test_a_folder_may_hold_half_and_then_all_and_then_a_correction(term, is_half_read_alone):
    book = marked(term, ada=1)
    book.save(term.inbox / "1 half.xlsx")
    if is_half_read_alone:
        term.read(term.inbox)
    book.sign("Ana")
    book.row("Second").give(2)
    book.save(term.inbox / "2 all.xlsx")
    term.read(term.inbox)
    book.row("First").give(4)
    book.save(term.inbox / "3 corrected.xlsx")
    assert term.read(term.inbox).complete
    assert term.marks() == {"ada": 4, "bob": 2}
    assert term.log() == [("ada", "Ana", 1), ("ada", "Ana", 4), ("bob", "Ana", 2)]


@pytest.mark.parametrize("first_name", ["Ana", "Marker 1"])
def test_a_second_marker_needs_the_instructor_to_overrule(term, first_name):
    book = marked(term, ada=1, bob=2, cy=3)
    book.row("First")["Comment"].value = "Weak."
    book.sign(first_name)
    first = book.save(term.inbox / "first.xlsx")
    term.read(first)
    book.row("First").give(5, comment="Strong.")
    book.sign("Ben")
    (cause,) = causes(term.read(book.save()))
    assert f"ada has 1 from {first_name}" in cause
    assert term.marks()["ada"] == 1
    assert term.read(book.path, overrule=True).complete
    assert len(causes(term.read(first, book.path, overrule=True))) == 2
    term.read(first)
    assert (term.marks()["ada"], term.comment("ada")) == (5, "Strong.")


def test_a_mark_from_formgrader_is_never_replaced_unasked(term):
    book = marked(term, ada=1, bob=2, cy=3)
    book.row("Second")["Comment"].value = "From the sheet."
    term.mark("ada", 6)
    term.mark("bob", 2, "From Formgrader.")
    (cause,) = causes(term.read(book.save()))
    assert "ada has 6 in Formgrader" in cause
    assert term.comment("bob") == "From Formgrader.\n\nFrom the sheet."

    term.mark("cy", 5)
    term.read(book.path)
    book.row("Second").give(0)
    book.row("Third").give(0)
    assert len(causes(term.read(book.save()))) == 3
    assert term.marks() == {"ada": 6, "bob": 2, "cy": 5}


def test_a_mark_that_formgrader_saves_during_the_reading_stays(term, monkeypatch):
    path, take = fill(term.opened().path), MarkEntry.take

    def interrupted(entry, books):
        term.mark("bob", 1)
        return take(entry, books)

    monkeypatch.setattr(MarkEntry, "take", interrupted)
    with pytest.raises(InputError, match="changed in Formgrader just now"):
        term.read(path)
    assert term.marks() == {"bob": 1}


def test_work_that_only_nbgrader_has_graded_can_be_marked(term):
    with closing(sqlite3.connect(term.root / "gradebook.db")) as database, database:
        database.execute("DROP TABLE course_result")
    shutil.rmtree(term.root / "record")
    assert term.read(fill(term.opened().path)).complete
    term.quick()
    assert term.marks() == {"ada": 6, "bob": 6, "cy": 6}


def test_a_mark_belongs_to_the_answer_that_was_marked(empty):
    empty.hand(ada="The same.", bob="The same.", cy="Kept.")
    path = fill(empty.opened().path)
    again = {canvas("bob", 7): empty.work(why="Better."), canvas("cy", 7): empty.work(1, "Kept.")}
    empty.quick(empty.zip("again.zip", again))
    (cause,) = causes(empty.read(path))
    assert "for 1 of the 2 students with this answer, the answer has changed" in cause
    assert empty.marks() == {"ada": 6, "cy": 6}
    book = empty.opened()
    assert [row.answer for row in book.rows] == ["Better."]
    empty.read(fill(book.path, lambda _: 0.5))
    assert empty.read(path).complete
    assert empty.marks()["bob"] == 3

    empty.hand(ada="Worse.")
    assert "ada" not in empty.marks()
    empty.hand(ada="The same.")
    assert empty.marks()["ada"] == 6


def test_work_that_was_edited_and_not_graded_gets_no_mark(term):
    path = fill(term.opened().path)
    (copy,) = (term.root / "submitted/ada/ps1").glob("*.ipynb")
    copy.write_text(term.work(why="Edited."), encoding="utf-8")
    (cause,) = causes(term.read(path))
    assert "course grade ps1" in cause
    term.quick()
    assert term.marks() == {"bob": 6, "cy": 6}


def test_a_dropped_question_needs_no_marks_and_takes_them_when_it_is_back(term):
    path = marked(term, ada=1, bob=99).save()
    term.change(points=0)
    term.quick()
    assert term.read(path).complete
    assert not term.write().issue.written
    assert term.results()["ada"].score == 4
    term.change(points=6)
    term.quick()
    term.read(path)
    assert term.marks() == {"ada": 1}


def test_changed_points_need_new_sheets(term):
    path = marked(term, ada=1).save()
    term.change(points=3)
    term.quick()
    assert [row.limits for row in term.opened().rows] == [[3]] * 3
    (cause,) = causes(term.read(path, overrule=True, old_rubric=True))
    assert "had 6 marks, and now has 3" in cause
    assert term.marks() == {}


def test_marks_can_follow_new_points_in_proportion(term):
    book = marked(term, ada=3, bob=1)
    book.row("First")["Comment"].value = "Half."
    term.read(book.save())
    term.mark("bob", 6)
    book.row("Third").give(2)
    term.change(points=9)
    term.quick()
    assert "was marked for 2 students" in str(term.write())
    assert "Rescaled 2 earlier marks" in str(term.write(rescale=True))
    assert "Rescaled 0" in str(term.write(rescale=True))
    assert (term.marks(), term.comment("ada")) == ({"ada": 4.5, "bob": 9}, "Half.")

    book.row("First").give(4)
    assert term.read(book.save(), rescale=True).complete
    assert term.marks() == {"ada": 6, "bob": 9, "cy": 3}
    assert term.read(book.path).complete


def test_a_mark_for_an_earlier_answer_is_not_rescaled(term):
    term.read(fill(term.opened().path))
    term.change(points=3)
    term.hand(ada="Another reason.")
    term.write(rescale=True)
    assert term.marks() == {"bob": 3, "cy": 3}


def test_a_changed_rubric_is_refused_unless_the_instructor_accepts_the_old_one(term):
    term.change(RUBRIC)
    term.quick()
    book = term.opened()
    book.row("First").give(4, 1)
    term.change(RUBRIC[::-1])
    assert term.read(book.save()).complete

    book.row("Second").give(1, 1)
    term.change([RubricLine("Adds the prices", 3), RubricLine("Names the unit", 3)])
    (cause,) = causes(term.read(book.save()))
    assert "the rubric has changed" in cause
    assert term.read(book.path, old_rubric=True).complete
    assert term.marks() == {"ada": 5, "bob": 2}
    assert "keeps 2 marks from before its rubric changed" in str(term.write())


@pytest.mark.parametrize("rubric", [RUBRIC[:1], [*RUBRIC, ("A", 1), ("No unit", -1)]])
def test_a_rubric_that_is_not_a_sum_of_the_points_gives_one_column(term, rubric):
    term.change([RubricLine(*line) for line in rubric])
    term.quick()
    assert "has one Mark column" in str(term.write())
    book = OpenWorkbook(term.books()[0])
    assert book.rows[0].limits == [6]
    assert any("Adds the prices" in (cell.value or "") for cell in book.book["why"]["B"])


def test_writing_again_offers_only_what_no_marker_has(empty):
    empty.hand(ada="First.", bob="Second.")
    (path,) = [empty.opened().path]
    blank = path.read_bytes()
    empty.read(path.parent)
    assert empty.write().issue.out == {path: 2}
    empty.hand(cy="Third.")
    assert [row.answer for row in empty.opened().rows] == ["Third."]
    assert path.read_bytes() == blank

    typed = fill(path, {"First.": 1}.get).read_bytes()
    assert empty.write("3").issue.out == {path: 2}
    empty.read(path)
    assert [row.answer for row in empty.opened().rows] == ["Second."]
    assert path.read_bytes() == typed


def test_blank_workbooks_are_shared_again_and_their_copies_still_count(term):
    sent = shutil.copy(term.opened().path, term.inbox / "sent.xlsx")
    term.write("Ana, Ben,Çelik")
    assert [path.name for path in term.books()] == [
        "ps1-ana.xlsx",
        "ps1-ben.xlsx",
        "ps1-çelik.xlsx",
    ]
    term.read(fill(sent))
    (cause,) = causes(term.read(fill(term.books()[0], lambda _: 0)))
    assert "from Marker 1" in cause
    term.write()
    assert [path.name for path in term.books()] == ["ps1-ana.xlsx"]


def test_a_workbook_that_is_open_is_left_alone(term):
    path = term.opened().path
    path.with_name(f"~${path.name}").touch()
    assert term.write("2").issue.out == {path: 3}


def test_a_workbook_may_be_sorted_renamed_and_rearranged(term):
    book = marked(term, ada=1, bob=2, cy=3)
    book.row("Second")["Comment"].value = "Kept."
    sheet, header = book.book["why"], book.rows[0].number - 1
    rows = [list(row) for row in sheet.iter_rows(min_row=header, values_only=True)]
    rows[0][2] = "Marks"
    moved = book.book.create_sheet("mine", 0)
    kept = [row for row in rows[1:] if row[1] != "Third reason."]
    for row in [["My notes"], [], kept[1], rows[0], [], kept[0], kept[0], [None, "Mean", 1.5]]:
        moved.append([None, *row[:1], "new", *row[1:][::-1]] if len(row) > 3 else row)
    book.book.remove(sheet)
    book.book.remove(book.book["Start"])
    assert term.read(book.save(term.inbox / "Copy of something.xlsx")).complete
    assert (term.marks(), term.comment("bob")) == ({"ada": 1, "bob": 2}, "Kept.")


@pytest.mark.parametrize(
    "answer", ["It adds up.", "Give the total, and say why.", "Comment", "1", "<r><t>&</r>"]
)
def test_an_answer_that_repeats_the_sheets_own_words_is_an_answer(empty, answer):
    empty.hand(ada=answer)
    assert empty.read(fill(empty.opened().path)).complete
    assert empty.marks() == {"ada": 6}


def test_comments_under_another_header_are_not_lost_in_silence(term):
    book = marked(term, ada=1)
    book.book["why"].cell(book.rows[0].number - 1, 4).value = "Feedback"
    assert "No comments were read" in str(term.read(book.save()))


def swap_codes(book):
    one, other = book.row("First")["Code"], book.row("Second")["Code"]
    one.value, other.value = other.value, one.value


def lose_a_code(book):
    book.row("First")["Code"].value = "done"


def repeat_a_row(book):
    book.book["why"].append([book.row("First")["Code"].value, None, 5])


def rename_the_marks(book):
    book.book["why"].cell(book.rows[0].number - 1, 3).value = "Punkte"


def add_a_second_opinion(book):
    sheet, header = book.book["why"], book.rows[0].number - 1
    sheet.cell(header, 6).value = sheet.cell(header, 3).value


@pytest.mark.parametrize(
    ("edit", "cause", "taken"),
    [
        (swap_codes, "only some columns were sorted", {"cy"}),
        (lose_a_code, "code is missing", {"bob", "cy"}),
        (repeat_a_row, "gives the same answer", {"bob", "cy"}),
        (rename_the_marks, "no column “Mark (0 to 6)”", set()),
        (add_a_second_opinion, "2 of its columns", set()),
    ],
)
def test_an_edit_that_leaves_a_mark_in_doubt_is_refused(term, edit, cause, taken):
    edit(book := marked(term, ada=1, bob=2, cy=3))
    assert cause in causes(term.read(book.save()))[0]
    assert term.marks().keys() == taken


def test_a_file_that_cannot_be_used_does_not_stop_the_others(term):
    book = marked(term, ada=1)
    good = book.save(term.inbox / "good.xlsx")
    damaged = term.inbox / "damaged.xlsx"
    damaged.write_bytes(good.read_bytes()[:900])
    book.book["Start"].cell(book.book["Start"].max_row, 2).value = 2
    newer = book.save(term.inbox / "newer.xlsx")
    book.book.remove(book.book["why"])
    book.book["Start"].delete_rows(1, 50)
    other = book.save(term.inbox / "other.xlsx")
    found = causes(term.read(damaged, good, newer, other))
    assert ["be opened" in found[0], "newer" in found[1], "codes of ps1" in found[2]] == [True] * 3
    assert term.marks() == {"ada": 1}
    with pytest.raises(InputError, match=r"damaged\.xlsx"):
        term.read(damaged)


@pytest.mark.parametrize("markers", ["0", "-1", "2.5", "", "1,2", "Ana,ana", "9" * 5000])
def test_the_markers_are_a_number_or_names(empty, markers):
    with pytest.raises(InputError, match="--markers"):
        empty.write(markers)


def test_it_needs_graded_work_and_the_lock_of_course_grade(empty):
    with pytest.raises(InputError, match="course grade ps1"):
        empty.write()
    with alone(open_course(empty.root), "ps1"), pytest.raises(InputError, match="is working on"):
        empty.write()
