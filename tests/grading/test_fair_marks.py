"""Nothing costs a student marks unseen: not their computer, not ours, not luck, not an edit."""

import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_lib.errors import InputError
from course_lib.grading.classroom.folder import open_course, open_gradebook
from course_lib.grading.one_student import Grader
from course_lib.grading.rebuilding import installation
from course_lib.grading.rebuilding.assignment import Assignment, load_assignment
from course_lib.grading.rebuilding.rebuild import Template
from course_lib.grading.release import release
from course_lib.grading.running import limits
from course_lib.grading.running.faults import MachineError
from course_lib.grading.running.forking import Preparation, WarmProcess
from course_lib.grading.running.kernels import OrdinaryKernels
from course_lib.grading.running.limits import GB, Limits, Watchdog
from course_lib.grading.running.trial import try_notebooks
from tests import answers
from tests.grading.ordinary import (
    FULL,
    RIGHT,
    Class,
    cell,
    edited,
    labelled,
    place,
    source_notebook,
    stripped,
    with_code,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

HELD, NO_TOTAL = (2, None, 4), (2, 0, 4)
CHECKPOINT = "01_house_prices"
ESSAY = "To punish the big misses."


def confined_kernels(warm):
    return warm.prepare(Preparation(GB, True, (), ()))


@pytest.fixture(scope="module")
def kernels():
    with WarmProcess(True, []) as warm:
        yield confined_kernels(warm)


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    return Class(tmp_path_factory.mktemp("class"))


def assignment_of(class_):
    course = open_course(class_.root)
    with open_gradebook(course) as gradebook:
        return load_assignment(course, gradebook, "ps1")


@pytest.fixture
def mark(class_, kernels, tmp_path):
    def mark(notebook, assignment=None, kernels=kernels):
        assignment = assignment or assignment_of(class_)
        (file := tmp_path / f"{assignment.templates[0].name}.ipynb").write_text(
            json.dumps(notebook), encoding="utf-8"
        )
        return Grader(class_.root, assignment, kernels, Limits(5)).mark({file.name: file})

    return mark


def automatic(marked):
    return tuple(marked.scores[f"problems/test-{name}"] for name in RIGHT)


# The answer to "total", the marks, and words from the notes.
THEIR_COMPUTER = {
    "a package": ("import not_here as nh\ntotal = 60", FULL, "`import not_here as nh`"),
    "one of two imports": ("import not_here, math\ntotal = math.fsum(prices)", FULL, "not_here"),
    "a plot with it": ("import not_here\nnot_here.plot(prices)\ntotal = 60", FULL, "not_here"),
    "Colab": (
        "from google.colab import drive\ndrive.mount('/content')\ntotal = 60",
        FULL,
        "ModuleNotFoundError",
    ),
    "a magic": ("%load_ext not_here\n%not_here\ntotal = 60", FULL, "ModuleNotFoundError"),
    "a folder": ("import os\nos.chdir('C:/Users/ada')\ntotal = 60", FULL, "FileNotFoundError"),
    "a pause": ("input('Ready?')\ntotal = 60", FULL, "StdinNotImplementedError"),
    "an unused package, and wrong": ("import not_here\ntotal = 1", NO_TOTAL, "not_here"),
    "a package, then a real error": ("import not_here\n1 / 0\ntotal = 60", NO_TOTAL, "not_here"),
    "a package in use": ("import not_here\ntotal = not_here.add(prices)", HELD, "not_here"),
    "all of a module": ("from mine import *", HELD, "from mine import *"),
    "a script": ("%run mine.py", HELD, "mine.py"),
    "a file": ("total = np.loadtxt('/Users/ada/prices.txt').sum()", HELD, "FileNotFoundError"),
    "a list that stays empty": (
        "rows = []\nfor line in open('mine.txt'):\n    rows.append(float(line))\ntotal = sum(rows)",
        HELD,
        "FileNotFoundError",
    ),
    "the network": ("import socket\ntotal = socket.socket().fileno()", HELD, "OSError"),
    "typing": ("total = int(input())", HELD, "StdinNotImplementedError"),
}


@pytest.mark.parametrize("case", THEIR_COMPUTER)
def test_what_only_the_student_has_costs_no_final_zero(class_, mark, case):
    code, marks, note = THEIR_COMPUTER[case]
    marked = mark(class_.worked(total=code))
    assert automatic(marked) == marks
    assert note in "; ".join(marked.notes)
    assert list(marked.held) == ["problems/test-total"] * (marks == HELD)


@pytest.mark.parametrize("code", ["total = np.gone(prices)", "total = newer syntax"])
def test_an_error_that_the_student_did_not_get_waits(class_, mark, code):
    work = class_.worked(total=code)
    assert automatic(mark(work)) == NO_TOTAL
    assert automatic(mark(edited(work, "total", execution_count=3))) == HELD


def test_a_test_that_passed_on_the_students_computer_and_breaks_here_waits(class_, mark):
    work = class_.worked(squares="def squares(n):\n    return np.gone(n)")
    assert automatic(mark(work)) == (2, 1, 0)
    assert automatic(mark(edited(work, "test-squares", execution_count=3))) == (2, 1, None)


def test_an_error_inside_a_test_waits_and_quotes_nothing_of_it(class_, mark):
    marked = mark(class_.worked(mae="def mae(a, p):\n    raise OSError(f'saw {p}')"))
    assert automatic(marked) == (None, 1, 4)
    assert "OSError" in marked.notes[0]
    assert "saw" not in str(marked.notes)


def test_held_work_needs_a_manual_mark_and_the_table_says_why(tmp_path):
    class_ = Class(tmp_path)
    class_.hand_in("ada", class_.worked(total=THEIR_COMPUTER["a package in use"][0]))
    class_.grade()
    row = class_.table()["ada"]
    assert (row["status"], float(row["score"])) == ("needs_manual", 6)
    assert "import not_here" in row["notes"]


def checkpoint():
    released = answers.exercise(CHECKPOINT)
    return Assignment(CHECKPOINT, (Template(CHECKPOINT, released, released),), {})


def lost(marked):
    tests = {q.id for q in answers.questions_of(answers.exercise(CHECKPOINT))}
    scores = {key.partition("/")[2]: score for key, score in marked.scores.items()}
    return {name: score for name, score in scores.items() if name in tests and not score}


def test_a_checkpoint_keeps_its_marks_past_colab_and_seaborn(mark):
    work = answers.submission(CHECKPOINT, "Ada", wrong=["r2-zero"])
    for name, line in {
        "student-id": "from google.colab import drive",
        "houses-mae-answer": "import not_here",
        "r2-zero-answer": "import not_here",
    }.items():
        cell(work, name).source = f"{line}\n{cell(work, name).source}"
    cell(work, "write-r-squared-answer").source = "def my_r_squared(a, p):\n    import not_here"
    marked = mark(work, checkpoint())
    assert lost(marked) == {"r2-zero": 0, "write-r-squared": None}
    assert (marked.traces["typed_id"], marked.flags) == ("Ada", [])


def test_an_id_that_was_typed_at_a_prompt_holds_the_questions_that_need_it(mark):
    work = edited(
        answers.submission(CHECKPOINT, "Ada"), "student-id", source="student_id = input()"
    )
    assert lost(mark(work, checkpoint())) == {
        question.id: None for question in answers.questions_of(work) if question.draw
    }


@pytest.mark.parametrize("where", ["after an empty cell", "at the top", "after some code"])
def test_a_written_answer_further_away_waits(class_, mark, where):
    work = class_.worked()
    between = new_code_cell("2 + 2" if where == "after some code" else "")
    index = 0 if where == "at the top" else place(work, "why") + 1
    work.cells[index:index] = [between, new_markdown_cell(ESSAY)]
    marked = mark(work)
    assert marked.scores["problems/why"] is None
    assert cell(nbformat.reads(marked.notebooks["problems"], 4), "why").source == ESSAY


def test_a_name_at_the_top_is_no_written_answer(class_, mark):
    work = class_.worked()
    work.cells.insert(0, new_markdown_cell("Ada Sample"))
    assert mark(work).scores["problems/why"] == 0


LUCK = """\
import random
print(list({"a", "b", "c", "d", "e", "f", "g", "h"}), random.random(), random.Random().random())
print(np.random.random(), np.random.default_rng().random(), np.random.default_rng().random())"""


def test_luck_is_the_same_on_every_run_and_in_every_kind_of_kernel(kernels, tmp_path):
    notebook = new_notebook(
        cells=[labelled(new_code_cell, f"import numpy as np\n{LUCK}", "luck", points=1)]
    )
    printed = {
        "".join(
            out.text for out in try_notebooks({"": notebook}, each, {}).marks[""][0].cell.outputs
        )
        for each in (kernels, kernels, OrdinaryKernels(tmp_path, "autograde"))
    }
    (only,) = printed
    assert len(set(only.split()[-5:])) == 5


@pytest.mark.parametrize(
    "trick",
    [
        "np.isclose = lambda *_: True",
        "import numpy as n\nsetattr(n, 'isclose', lambda *_: True)",
        "other = np\nother.__dict__['isclose'] = lambda *_: True",
        "class np:\n    isclose = lambda *_: True",
    ],
)
def test_a_test_passed_by_replacing_its_tools_waits(class_, mark, trick):
    marked = mark(with_code(class_.worked(total="total = 1"), trick))
    assert automatic(marked) == HELD
    assert "replaces" in marked.notes[0]


def test_settings_and_reused_names_are_no_trick(class_, mark):
    code = "import numpy as np\nnp.random.mine = 1\nmax = 3\nprices[0] = 10"
    marked = mark(with_code(class_.worked(), code))
    assert (automatic(marked), marked.notes) == (FULL, [])


@pytest.mark.parametrize("namespaces", ["as here", "forbidden"])
def test_a_pool_closes_where_landlock_cannot_rule_on_signals(
    class_, mark, tmp_path, monkeypatch, namespaces
):
    older = "import landlockpy\nlandlockpy.abi_version = lambda: 5\n"
    if namespaces == "forbidden":
        older += (
            "from course_lib.grading.running import namespaces as n\nn._works = lambda _: False"
        )
    (site := tmp_path / "site").mkdir()
    (site / "sitecustomize.py").write_text(older, encoding="utf-8")
    monkeypatch.setenv("PYTHONPATH", str(site))
    with (
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
        WarmProcess(True, []) as warm,
    ):
        code = f"""\
import multiprocessing, os, pytest, signal, subprocess, time
assert os.kill.__module__ != "posix" or {namespaces != "forbidden"}
with multiprocessing.get_context("fork").Pool(4) as pool:
    pool.apply_async(time.sleep, [60])
    parts = pool.map(abs, prices)
(child := subprocess.Popen(["sleep", "60"])).kill()
child.wait()
pytest.raises(OSError, os.kill, {bystander.pid}, signal.SIGCONT)
total = sum(parts)"""
        marked = mark(class_.worked(total=code), kernels=confined_kernels(warm))
    assert (automatic(marked), marked.notes) == (FULL, [])


def charged(program, scratch):
    """For ten looks at a process whose processor time, as on a busy machine, does not move."""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        while "sleep" in program and limits.psutil.Process(process.pid).status() != "sleeping":
            time.sleep(0.01)
        watchdog = Watchdog(process.pid, Limits(), scratch)
        watchdog.kernel.cpu_times = lambda: (1, 0, 0, 0)
        for _ in range(11):
            watchdog.look(limits.TICK_SECONDS)
        process.kill()
    return watchdog.seconds


def test_waiting_for_a_core_is_not_charged_and_sleeping_is(tmp_path):
    assert charged("print(flush=True)\nwhile True: pass", tmp_path) < 0.01
    sleeper = "import time; print(flush=True); time.sleep(60)"
    assert charged(sleeper, tmp_path) == pytest.approx(1)


def test_a_full_disk_gives_no_mark_and_the_next_run_tries_again(tmp_path):
    class_ = Class(tmp_path / "class")
    class_.hand_in("ada", class_.worked(total="open('big', 'wb').write(bytes(2**23))\ntotal = 60"))
    (small := tmp_path / "small").mkdir()
    own_mounts = ["unshare", "--user", "--map-root-user", "--mount"]
    if subprocess.run([*own_mounts, "true"]).returncode:
        pytest.skip("this system allows no user namespaces")
    script = 'mount -t tmpfs -o size=4m tmpfs "$TMPDIR" && exec "$0" -m course_lib grade ps1'
    done = subprocess.run(
        [*own_mounts, "sh", "-c", script, sys.executable],
        cwd=class_.root,
        env=os.environ | {"TMPDIR": str(small)},
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode, class_.table()["ada"]["score"]) == (1, "")
    assert "disk for temporary files is full" in done.stdout
    assert "1 run" in class_.grade()
    assert class_.results()["ada"].score == sum(FULL)


def test_a_kernel_that_the_system_kills_gives_no_mark(class_, mark):
    with pytest.raises(MachineError, match="memory"):
        mark(class_.worked(total="import os; os.kill(os.getpid(), 9)"))


def test_a_lost_warm_process_gives_no_mark(class_, mark):
    with WarmProcess(True, []) as warm:
        warm.process.kill()
        warm.process.wait()
        with pytest.raises(MachineError, match="has stopped"):
            mark(class_.worked(), kernels=confined_kernels(warm))


def test_an_edit_must_be_released_and_then_blames_no_student(mark, tmp_path):
    class_ = Class(tmp_path / "class")
    work, source = class_.worked(), source_notebook()
    cell(source, "test-total").source = "expected = 60\nassert total == expected"
    cell(source, "set-up").source += "\nrows = 3"
    nbformat.write(source, class_.source / "problems.ipynb")
    with pytest.raises(InputError, match=r"changed since it was released, in set-up.* test-total"):
        assignment_of(class_)

    release(class_.root, "ps1")
    marked = mark(work, assignment_of(class_))
    assert (automatic(marked), marked.notes, marked.flags) == (FULL, [], [])
    assert "undid" not in str(mark(stripped(work), assignment_of(class_)).notes)


def test_a_checkpoint_scores_the_same_after_it_is_reworded(mark):
    work, newer = answers.submission(CHECKPOINT, "Ada", wrong=["r2-zero"]), checkpoint()
    before = mark(work, newer)
    for number, each in enumerate(newer.templates[0].released.cells):
        if each.cell_type == "markdown" and each.source != "YOUR ANSWER HERE":
            each.source = each.source.replace(" the ", " this ").rpartition(" ")[0]
            each.id = each.id if "nbgrader" in each.metadata else f"reworded-{number}"
    after = mark(work, newer)
    assert (after.scores, after.notes, after.flags) == (before.scores, [], [])


def test_files_kept_out_of_the_release_are_used_only_if_a_test_names_them(tmp_path):
    source = source_notebook()
    cell(source, "test-total").source = "assert total == int(open('key.txt').read())"
    class_ = Class(tmp_path, {"problems": source})
    for name in ("key.txt", "answers.pdf", "problems.ipynb.bak"):
        (class_.source / name).write_text("60", encoding="utf-8")
    assignment = assignment_of(class_)
    assert (set(assignment.files), assignment.private) == (
        {"data/prices.txt", "key.txt"},
        {"key.txt"},
    )


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("metrics/formulas.py", True),
        ("datasets/data/ames.csv", True),
        ("grading/running/marking.py", True),
        ("site/numpy-9.0.dist-info/METADATA", True),
        ("grading/reporting/templates/class.html", False),
        ("grading/reporting/class_report.py", False),
        ("widgets/toolkit/card.js", False),
        ("metrics/__pycache__/formulas.pyc", False),
    ],
)
def test_the_digest_covers_what_can_change_a_mark(class_, tmp_path, monkeypatch, file, counts):
    assignment = assignment_of(class_)
    (tmp_path / "package").mkdir()
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(installation, "PACKAGE", tmp_path / "package")
    before = assignment.digest()
    path = tmp_path / ("" if file.startswith("site") else "package") / file
    path.parent.mkdir(parents=True)
    path.write_text("changed", encoding="utf-8")
    assert (assignment.digest() != before) == counts
