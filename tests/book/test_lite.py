"""JupyterLite, from local files only: it has NumPy, and no matplotlib, pandas or scikit-learn."""

import csv
import json
import re
import subprocess
import sys
import zipfile
from urllib.parse import urljoin

import nbformat
import pytest
from playwright.sync_api import expect

from book import lite
from book.lite import packages
from course_lib.grading.assign import assign
from course_lib.grading.assigning.selecting import Wanted
from course_lib.grading.teach import teach
from tests.answers import exercise, questions_of, submission
from tests.book.lite_lab import LiteLab, errors_in, typed_in
from tests.book.reader import Reader
from tests.grading.assigned import EVERY_ID, EVERY_KIND, handed_out, worked, write_questions

NAME = "01_house_prices"


@pytest.fixture
def reader(browser, address):
    reader = Reader(browser, address)
    yield reader
    reader.context.close()
    # No other host is asked. JupyterLite's service worker answers some paths outside the site.
    own = (urljoin(address, "/"), "attachment:")
    assert [url for url in reader.requests if not url.startswith(own)] == []


def graded(folder, files, name=NAME):
    """Each student's row of the results, from the command itself."""
    command = [sys.executable, "-m", "course_lib", "grade", name, str(files)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    with (folder / f"grades/{name}.csv").open(encoding="utf-8-sig") as file:
        return {row["student_id"]: row for row in csv.DictReader(file)}


def test_work_from_jupyterlite_and_with_the_install_cell_gets_the_same_marks(reader, tmp_path):
    folder, inbox = tmp_path / "class", tmp_path / "inbox"
    teach(folder, site=reader.address)
    with zipfile.ZipFile(folder / f"handouts/{NAME}.zip") as handout:
        handout.extractall(tmp_path)
    given = tmp_path / NAME / f"{NAME}.ipynb"
    assert "import course_lib" in nbformat.read(given, 4).cells[0].source
    questions = questions_of(exercise(NAME))
    wrong = ["houses-mae", "write-r-squared"]
    total = sum(question.points for question in questions)
    earned = sum(question.points for question in questions if question.id not in wrong)

    lab = LiteLab(reader.page, reader.address).upload(given)
    lab.write(typed_in(submission(NAME, "ada", wrong)))
    cells = lab.run_all()
    assert errors_in(cells) == []
    assert f"<strong>{earned} of {total}</strong>" in json.dumps(cells[-1]["outputs"])
    (inbox / "ada").mkdir(parents=True)
    lab.download(inbox / "ada")

    (inbox / "bob").mkdir()
    nbformat.write(submission(NAME, "bob", wrong), inbox / "bob" / given.name)
    rows = graded(folder, inbox)
    assert float(rows["ada"]["score"]) == earned < total
    assert rows["ada"] | {"student_id": "bob"} == rows["bob"]


def test_a_sealed_exam_is_sat_in_jupyterlite_and_judged_at_home(reader, tmp_path):
    folder, inbox = tmp_path / "class", tmp_path / "inbox"
    teach(folder, site=reader.address)
    write_questions(folder, EVERY_KIND, "exam.py")
    assert assign(folder, "final", Wanted(EVERY_ID, [], None, exam=True)).complete
    nbformat.write(handed_out(folder, "final"), given := tmp_path / "final.ipynb")

    lab = LiteLab(reader.page, reader.address).upload(given)
    lab.write(typed_in(worked(folder, "final", "ada", wrong=EVERY_ID[:3])))
    cells = lab.run_all()
    assert errors_in(cells) == []
    assert "<strong>11 of 11</strong> answers are in" in json.dumps(cells[-1]["outputs"])
    (inbox / "ada").mkdir(parents=True)
    lab.download(inbox / "ada")
    assert graded(folder, inbox, "final")["ada"]["score"] == "8"


def test_a_lesson_opens_from_its_link_and_keeps_an_answer(reader):
    lab = LiteLab(reader.page, reader.address).open("notebooks/01_how_wrong.ipynb")
    card = lab.run_cell('quiz("four-taxi-rides")')
    card.get_by_role("textbox").first.fill("4")
    card.get_by_role("textbox").last.fill("5.05")
    card.get_by_role("button", name="Check").click()
    expect(card).to_contain_text("Right")
    lab.open("notebooks/01_how_wrong.ipynb")
    card = lab.run_cell('quiz("four-taxi-rides")')
    expect(card.get_by_role("textbox").last).to_have_value("5.05")


@pytest.mark.usefixtures("pyodide")
def test_the_site_offers_every_notebook_and_no_solution(site):
    for path in lite.notebooks():
        assert (site / "lite/files" / path).is_file()
        assert "install -q" in nbformat.read(site / lite.colab_address(path), 4).cells[0].source
    assert not [file for file in site.rglob("*.ipynb") if b"BEGIN SOLUTION" in file.read_bytes()]


@pytest.mark.usefixtures("pyodide")
def test_published_it_takes_the_large_libraries_from_pyodides_distribution(site, tmp_path):
    (wheel,) = site.glob("wheels/*.whl")
    packages.add_pyodide(tmp_path, wheel)
    folder = tmp_path / packages.PYODIDE
    lock = json.loads((folder / "pyodide-lock.json").read_bytes())["packages"]
    (course,) = (name for name, each in lock.items() if "course_lib" in each["imports"])
    files = [each["file_name"] for each in packages.needed_by([course], lock).values()]
    outside = [file for file in files if not (folder / file).is_file()]
    assert all(file.startswith(packages.DISTRIBUTION) for file in outside)
    names = {re.search(r"(\w+)-[^/]+$", file)[1] for file in outside}
    assert {"matplotlib", "numpy", "pandas", "scikit_learn", "scipy"} <= names
