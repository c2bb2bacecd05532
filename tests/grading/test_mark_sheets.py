"""What a marker sees, of every kind of answer, and what they must not see."""

import base64
import io
import re
import zipfile
from collections import Counter
from types import SimpleNamespace

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell
from PIL import ExifTags, Image

from course_lib.grading.lms.person import Person
from course_lib.grading.marksheets.anonymity import Anonymiser
from course_lib.grading.marksheets.excerpts import Excerpt
from course_lib.grading.marksheets.sharing import share, share_as_before
from tests.grading.marker import OpenWorkbook, fill, workbooks
from tests.grading.ordinary import Class, cell, course, labelled, place, source_notebook
from tests.grading.sample_class import ALARM, TASK

PEOPLE = {"qz4471": "Imogen Varga", "qz4472": "Tobias Okonkwo", "qz4473": "Mae Lindqvist"}
PLOT = """\
### BEGIN SOLUTION
print(prices.max())
# === BEGIN MARK SCHEME ===
# - Uses the prices (1 mark)
# - Prints the largest (1 mark)
# === END MARK SCHEME ===
### END SOLUTION"""
FORMULA = '=HYPERLINK("https://example.org")\x00\x1b _x000D_ https://example.org'
LONG = "A long answer goes on. " * 2000 + f"The end. {ALARM}"


def picture():
    Image.new("RGB", (120, 40), "teal").save(data := io.BytesIO(), "png")
    return data.getvalue()


def varied_class(root):
    source = source_notebook()
    source.cells += [
        new_markdown_cell("## Show: the largest/highest price?\n\nPrint it."),
        labelled(new_code_cell, PLOT, "largest", points=2, solution=True),
        labelled(new_markdown_cell, TASK, "task", points=1, task=True),
    ]
    made = Class(root, {"problems": source})
    first = made.worked(
        why="Imogen VARGA (qz4471), i.varga@example.org: ![imogen](attachment:varga.png) "
        "![mine](imogen.png)",
        largest="print('/home/ivarga/work', prices.max())",
    )
    cell(first, "why").attachments = {
        "varga.png": {"image/png": base64.b64encode(picture()).decode()}
    }
    first.cells.insert(0, new_markdown_cell("Name: Imogen Varga"))
    first.cells.append(new_markdown_cell("My reply to the task."))
    made.hand_in("qz4471", picture(), "imogen.png")
    made.hand_in("qz4471", b"%PDF Varga", "varga.pdf")
    second = made.worked(why=FORMULA, total="total = sum(np.loadtxt('mine.txt'))")
    cell(second, "squares").source += "\nprint('What I saw')"
    third = made.worked(why=LONG)
    third.cells.insert(place(third, "why"), new_markdown_cell("MAE first, says Lindqvist."))
    with made.gradebook() as gradebook:
        for (student, name), work in zip(PEOPLE.items(), (first, second, third), strict=True):
            gradebook.add_student(student, first_name=name.split()[0], last_name=name.split()[1])
            made.hand_in(student, work)
    made.grade()
    return made


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    made = varied_class(tmp_path_factory.mktemp("varied") / "class")
    done = course("mark", "ps1", cwd=made.root)
    assert done.returncode == 0, done.stderr
    assert "Send it with the folder" in done.stdout
    return made


@pytest.fixture
def book(made):
    return OpenWorkbook(workbooks(made.root, "ps1")[0])


def page(book, row):
    target = row["Whole answer"].hyperlink.target.replace("\\", "/")
    return (book.path.parent / target).read_text(encoding="utf-8")


def heading(book, row):
    rows = book.book[row.sheet].iter_rows(values_only=True)
    return {cells[0]: cells[1] for cells in rows}


def test_nothing_that_a_marker_gets_names_a_student(made):
    texts = []
    for file in (made.root / "marking").rglob("*.*"):
        texts.append(str(file.relative_to(made.root)))
        if file.suffix == ".xlsx":
            with zipfile.ZipFile(file) as parts:
                texts += [parts.read(name).decode() for name in parts.namelist()]
        else:
            texts.append(file.read_text(encoding="utf-8"))
    assert len(texts) > 20
    assert not re.findall(r"(?i)qz447|imogen|varga|tobias|okonkwo|lindqvist", " ".join(texts))


def test_a_students_text_stays_text(book):
    answer = book.row("HYPERLINK")["Answer"]
    assert (answer.data_type, answer.number_format, answer.hyperlink) == ("s", "@", None)
    assert answer.value.startswith('=HYPERLINK("https://example.org")\ufffd\ufffd')


def test_a_long_answer_is_cut_to_its_row_and_whole_on_its_page(book):
    row = book.row("A long answer")
    assert row.answer.startswith("MAE first, says [student].")
    assert row.answer.endswith("[Continues: see the link]")
    assert 300 < book.book[row.sheet].row_dimensions[row.number].height <= 409
    assert "The end. &lt;img" in page(book, row)
    assert heading(book, row)["Question"] == "Why square an error?"
    assert heading(book, row)["Model answer"] == "Big misses cost more."


def test_a_written_answer_links_to_the_output_that_it_may_be_about(book):
    assert ">What I saw</pre>" in page(book, book.row("HYPERLINK"))


def test_pictures_travel_with_the_workbook(book):
    assert page(book, book.row("[picture]")).count(base64.b64encode(picture()).decode()) == 2


def test_code_comes_with_its_output_and_the_code_above_it(book):
    row = book.row("prices.max()")
    assert row.answer.endswith("Output:\n/home/[student]/work 30.0")
    assert row.limits == [1, 1]
    assert heading(book, row)["Model answer"] == "print(prices.max())"
    assert "total = sum(prices)" in page(book, row)


def test_a_task_shows_its_scheme_and_the_whole_work(book):
    row = book.row("My reply to the task.")
    assert heading(book, row)["Question"] == "Explain."
    assert heading(book, row)["Mark scheme"] == "The secret scheme."
    assert all(words in page(book, row) for words in ("def mae", "Name: [student]", "a .pdf file"))


def test_a_held_test_shows_the_answer_the_test_and_the_cause(book):
    row = book.row("The test's mark is held")
    assert row.answer.startswith("total = sum(np.loadtxt('mine.txt'))")
    assert "may not happen on the student's computer" in row.answer
    assert heading(book, row)["Question"] == "Add up the prices."
    assert heading(book, row)["Test"] == "assert np.isclose(total, 60)"


def test_the_command_takes_every_kind_back(made, tmp_path):
    (path,) = workbooks(made.root, "ps1")
    returned = fill(path, comment="Seen.", save_as=tmp_path / "back.xlsx")
    done = course("mark", "ps1", "--old-rubric", returned, cwd=made.root)
    assert done.returncode == 0, done.stdout + done.stderr
    scores = {student: (row["status"], row["score"]) for student, row in made.table().items()}
    assert scores == {
        "qz4471": ("graded", "13"),
        "qz4472": ("graded", "11"),
        "qz4473": ("graded", "11"),
    }
    assert made.results()["qz4472"].notebooks[0].comments["total"] == "Seen."
    assert ",graded,13," in (made.root / "grades/term.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mae O'Neil, O’NEIL MAE, maeoneil_df", "[student], [student], [student]_df"),
        ("Zoe says so, and will. So", "[student] says so, and will. [student]"),
        ("The MAE is 101, or 1101.", "The MAE is 101, or 1101."),
        ('student_id="moon 7"', 'student_id="[student]"'),
        (r"C:\Users\mo\a.py, X@w.T, X@beta.T, a@b.reshape(2)", None),
        ("Ask s77@uni.ac.uk.", "Ask [student]."),
    ],
)
def test_names_go_and_the_answer_stays(text, expected):
    mae = Person("s77", "Mae", "O'Neil", lms_user_id="101", other_names=("Zoë Will So",))
    (result,) = Anonymiser([], {"mae"}).anonymous([Excerpt("markdown", text)], [mae])
    assert result.content == (expected or text.replace(r"\mo", r"\[student]"))


@pytest.mark.parametrize(
    ("author", "text", "expected"),
    [
        (Person("k1", "Min-jun", "Kim"), "Minjun says. min-jun", "[student] says. [student]"),
        (Person("will"), "It will grow. Will", "It will grow. [student]"),
        (Person("p2", "Ann", "Price"), "The price rose. Price", "The price rose. [student]"),
        (Person("p2"), "With jose singh, on Singh's law", "With [student], on Singh's law"),
    ],
)
def test_a_common_word_stays_and_a_partners_name_goes(author, text, expected):
    anonymiser = Anonymiser([author, Person("j3", "José", "Singh")], ())
    assert anonymiser.anonymous([Excerpt("markdown", text)], [author])[0].content == expected


def test_a_photograph_loses_its_properties_and_stays_upright():
    exif = Image.Exif()
    exif[ExifTags.Base.Artist], exif[ExifTags.Base.Orientation] = "Imogen Varga", 6
    Image.new("RGB", (120, 40)).save(data := io.BytesIO(), "jpeg", exif=exif, comment="Varga")
    url = f"data:image/jpeg;base64,{base64.b64encode(data.getvalue()).decode()}"
    (result,) = Anonymiser([], ()).anonymous([Excerpt("picture", url)], [])
    saved = base64.b64decode(result.content.partition(",")[2])
    assert b"Varga" not in saved
    assert Image.open(io.BytesIO(saved)).size == (40, 120)


def answers(*counts):
    return [
        SimpleNamespace(question=SimpleNamespace(key=key), excerpts=[], number=number)
        for key, how_many in enumerate(counts)
        for number in range(how_many)
    ]


def tally(shares):
    return [dict(Counter(answer.question.key for answer in own)) for own in shares.values()]


@pytest.mark.parametrize(
    ("counts", "markers", "expected"),
    [
        ((100,), "ab", [{0: 50}, {0: 50}]),
        ((100, 93), "ab", [{0: 100}, {1: 93}]),
        ((93, 100), "ab", [{0: 93}, {1: 100}]),
        ((100, 100, 100), "ab", [{0: 100, 1: 50}, {1: 50, 2: 100}]),
        ((2, 298), "abc", [{0: 2, 1: 98}, {1: 100}, {1: 100}]),
        ((1,), "abc", [{}, {0: 1}, {}]),
    ],
)
def test_shares_are_even_and_cut_as_few_questions_as_they_can(counts, markers, expected):
    assert tally(share(answers(*counts), markers)) == expected


def test_late_answers_go_to_the_marker_of_their_question():
    assert tally(share_as_before(answers(9, 1), "ab", {0: ["b"], 1: ["a"]})) == [{1: 1}, {0: 9}]


def test_rows_are_not_in_the_order_of_the_roster():
    order = [answer.number for answer in share(answers(50), "a")["a"]]
    assert order != sorted(order) == list(range(50))
