"""Follows docs/instructor.md. It runs the `sh` blocks; the others install or start a server."""

import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import get_args

import nbformat
import pytest
from nbclient import NotebookClient

from book.lite import learner_wheel
from course_lib.cli import parser
from course_lib.grading.classroom.ledger import FORMAT
from course_lib.grading.classroom.listing import MAX_FILE_BYTES, MB
from course_lib.grading.classroom.results import Status
from course_lib.grading.collecting import download
from course_lib.syllabus import CHECKPOINTS
from tests.grading.assigned import worked, write_questions
from tests.grading.handed_out import change
from tests.grading.marker import fill, workbooks
from tests.grading.ordinary import cell

DOCS = Path(__file__).parents[2] / "docs"
GUIDE = (DOCS / "instructor.md").read_text(encoding="utf-8")
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,week_1 (55),midterm (56)
    Points Possible,,,,,60.00,70.00
"Sample, Ada",101,S1,ada,Lab A,,
"Sample, Bob",102,S2,bob,Lab A,,
"Sample, Cy",103,S3,cy,Lab B,,
"""
CANVAS = {"ada": "sampleada_101", "bob": "samplebob_102", "cy": "samplecy_103"}
HERE = Path()


@pytest.fixture
def follow(installed, tmp_path, monkeypatch):
    """Runs, from the wheel, the commands under a heading or some words in bold."""
    monkeypatch.chdir(tmp_path)
    wheel = os.environ | {"PYTHONPATH": str(installed)}

    def python(*words):
        done = subprocess.run([sys.executable, "-P", *words], env=wheel, capture_output=True)
        assert done.returncode == 0, (done.stdout + done.stderr).decode()
        return done.stdout.decode()

    def run(title, lines=slice(None)):
        parts = re.split(r"(?m)^(?:## |\*\*(?=An? ))", GUIDE)
        (part,) = [each for each in parts if each.startswith(title)]
        commands = "".join(re.findall(r"(?s)```sh\n(.*?)```", part)).splitlines()[lines]
        assert commands
        printed = ""
        for program, *words in map(shlex.split, commands):
            if program == "cd":
                monkeypatch.chdir(*words)
            else:
                printed += python("-m", {"course": "course_lib"}.get(program, program), *words)
        return printed

    assert str(installed) in python("-c", "import course_lib; print(course_lib.__file__)")
    return run


def hand_in(file, name, serial=1, **works):
    with zipfile.ZipFile(file, "w") as pack:
        for student, work in works.items():
            pack.writestr(f"{CANVAS[student]}_900{serial}_{name}.ipynb", json.dumps(work))


def rows_of(name):
    with Path("grades", name).open(encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def uploaded(name):
    rows = rows_of(f"{name}_upload.csv")[1:]
    return [next(row[key] for key in row if key.startswith(name)) for row in rows]


def run_with_the_learners_wheel(notebook, folder):
    with zipfile.ZipFile(learner_wheel.build(folder)) as wheel:
        wheel.extractall(folder / "site")
    nbformat.write(notebook, folder / "midterm.ipynb")
    proof = "import importlib.util\nassert not importlib.util.find_spec('course_lib.grading')"
    notebook.cells.append(nbformat.v4.new_code_cell(proof))
    only_theirs = os.environ | {"PYTHONPATH": str(folder / "site")}
    NotebookClient(notebook, timeout=300).execute(cwd=folder, env=only_theirs)
    del notebook.cells[-1]
    return notebook


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux confines the code.")
def test_the_guide_leads_from_nothing_through_a_term(follow, tmp_path):
    Path("gradebook.csv").write_text(GRADEBOOK, encoding="utf-8")
    follow("2. Make")
    assert sorted(path.stem for path in Path("handouts").glob("*.zip")) == list(CHECKPOINTS)
    shutil.copy(tmp_path / "gradebook.csv", ".")

    assert "drill-bias" in follow("3. Set")
    bob = worked(HERE, "week_1", "bob", wrong=["houses-mae"])
    hand_in("submissions.zip", "week_1", ada=worked(HERE, "week_1", "ada"), bob=bob)
    follow("4. Grade")
    assert re.search(r"Cy Sample \(cy\).*handed in nothing", follow("5. Upload"))
    assert uploaded("week_1") == ["60", "50", ""]

    write_questions(HERE, re.search(r"(?s)```python\n(.*?)```", GUIDE)[1], "exam.py")
    follow("An exam")
    sat = worked(HERE, "midterm", "ada", written="A few errors are huge, so look at those rows.")
    sat = run_with_the_learners_wheel(sat, tmp_path / "laptop")
    assert "<strong>5 of 5</strong> answers are in" in json.dumps(cell(sat, "summary").outputs)
    assert "leaves out 1 written answer" in json.dumps(cell(sat, "summary").outputs)
    assert 'data-outcome=\\"right' not in json.dumps(sat)
    hand_in(
        "exams.zip",
        "midterm",
        ada=sat,
        bob=worked(HERE, "midterm", "bob", wrong=["taxi-fares"], written="It is a bad model."),
        cy=worked(HERE, "midterm", "cy", written="The errors are uneven."),
    )
    follow("Written", slice(2))
    books, shares = workbooks(HERE, "midterm"), {"A few": 1, "It is": 0, "The e": 0.5}
    assert len(books) == 2
    Path("returned").mkdir()
    for book in books:
        fill(book, lambda answer: shares[answer[:5]], save_as=Path("returned", book.name))
    follow("Written", slice(2, None))
    assert uploaded("midterm") == ["70", "40", "60"]
    assert len({row["marker"] for row in rows_of("midterm_markers.csv")}) == 2
    assert "It looks as if you" in Path("feedback/bob/midterm/midterm.html").read_text(
        encoding="utf-8"
    )
    assert not any(row["notes"] for row in rows_of("midterm.csv"))
    for named in re.findall(r"`((?:grades|handouts|feedback|marking)/[^`]+)`", GUIDE):
        assert Path(named.replace("STUDENT", "ada")).exists()

    def drop_the_first(notebook):
        cell(notebook, "question-1").metadata.nbgrader.points = 0

    change(Path("solutions/midterm/midterm.ipynb"), drop_the_first)
    follow("A dropped question")
    follow("Written", slice(3, None))
    assert [float(each) for each in uploaded("midterm")] == pytest.approx([70, 46.67, 58.33], 1e-3)
    term = {row["student_id"]: row for row in rows_of("term.csv")}
    assert [row["midterm score"] for row in term.values()] == ["6", "4", "5"]
    assert (term["cy"]["week_1 status"], term["cy"]["week_1 score"]) == ("missing", "")
    assert "Lab B" in Path("grades/term.html").read_text(encoding="utf-8")

    hand_in("resubmissions.zip", "week_1", serial=2, bob=worked(HERE, "week_1", "bob"))
    follow("A resubmission")
    nbformat.write(worked(HERE, "week_1", "cy"), "emailed.ipynb")
    follow("An emailed file")
    Path("submitted/cy/week_1/timestamp.txt").write_text("2030-03-04 17:00 UTC", "utf-8")
    follow("An extension")
    assert "1 day" in rows_of("week_1.csv")[2]["notes"]
    (copy,) = Path("submitted/bob/week_1").glob("*.ipynb")
    nbformat.write(bob, copy)
    follow("A regrade")
    follow("5. Upload")
    assert uploaded("week_1") == ["60", "50", "60"]


def test_the_page_on_the_record_names_what_exists(capsys):
    page = (DOCS / "record.md").read_text(encoding="utf-8")
    assert set(re.findall(r"(?m)^\| `([a-z_]+)` \|", page)) == set(get_args(Status))
    assert f"in format {FORMAT}" in page
    with pytest.raises(SystemExit):
        parser().parse_args(["grade", "--help"])
    options = set(re.findall(r"--[\w-]+", capsys.readouterr().out))
    assert set(re.findall(r"[` ](--[\w-]+)", page)) <= options


def test_the_stated_limits_are_true():
    page = " ".join((DOCS / "lms.md").read_text(encoding="utf-8").split())
    for limit in (
        f"{MAX_FILE_BYTES // MB} MB",
        f"{download.MAX_STUDENT_BYTES // MB} MB or {download.MAX_STUDENT_FILES:,}",
        f"{download.MAX_DOWNLOAD_BYTES // 10**9} GB or {download.MAX_DOWNLOAD_FILES:,}",
    ):
        assert limit in page
