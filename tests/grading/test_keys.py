"""Questions as they are frozen for an assignment, sealed, and vetted. No class is graded here."""

import json
import re
from collections import Counter

import numpy as np
import pytest

from course_lib.checking.verdict import Outcome
from course_lib.checkpoints.cells import question_cells
from course_lib.checkpoints.checks import Judgement
from course_lib.checkpoints.packed import pack, unpack
from course_lib.content import bank
from course_lib.errors import InputError
from course_lib.grading.assigning.catalogue import Catalogue
from course_lib.grading.keys import freezing
from course_lib.grading.keys.offers import course_offers
from course_lib.materials import ROOT
from course_lib.questions.assigned import Assigned
from course_lib.questions.kinds import Work
from course_lib.questions.question import Picture, as_code
from tests.answers import judged, right_code, wrong_codes
from tests.grading.assigned import EVERY_KIND, write_questions

OFFERS = {offer.id: offer for offer in course_offers()}
STUDENTS = [f"student {place}" for place in range(40)]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "nbgrader_config.py").touch()
    return tmp_path


def assigned(offer, root, exam, seed="a class"):
    """As the class folder has it, and as a student does. Both have been through JSON."""
    entry = freezing.Frozen(*json.loads(json.dumps(freezing.frozen(offer, seed, root, exam=exam))))
    theirs = unpack(pack({"question-7": entry.sealed or entry.keyed}, "", sealed=exam))
    find = Catalogue(root).own.find if offer.file else bank.find
    return Assigned.of("question-7", entry.keyed, find), theirs.questions["question-7"]


def shown(question, code, student):
    return Judgement(judged(question, code, student), exam=True).shown


@pytest.mark.parametrize("exam", [False, True], ids=["homework", "exam"])
def test_every_question_of_the_course_can_be_assigned(root, monkeypatch, exam):
    monkeypatch.setattr(freezing, "VARIANTS", 5)
    monkeypatch.setattr(Picture, "png_base64", lambda _: "")
    assert len(OFFERS) > 250
    for offer in OFFERS.values():
        ours, theirs = assigned(offer, root, exam)
        assert ours.variable == theirs.variable == getattr(ours.answer, "name", "answer_7")
        assert ours.statement() == theirs.statement(), offer.id
        for student in STUDENTS[:2]:
            assert ours.own_numbers(student) == theirs.own_numbers(student), offer.id
            right, wrong = right_code(ours, student), wrong_codes(ours, student)
            assert judged(ours, right, student).correct, offer.id
            assert not any(judged(ours, code, student).correct for code in wrong), offer.id
            for code in [right, *wrong] if not isinstance(ours.answer, Work) else [right]:
                if exam:
                    code = "\n".join([*as_code(ours.case(student).given), code])
                    assert shown(theirs, code, student).outcome is Outcome.RECORDED, offer.id
                else:
                    assert judged(theirs, code, student) == judged(ours, code, student), offer.id


def test_a_frozen_question_names_the_same_mistakes_as_its_original(root):
    for name in ("four-taxi-rides", "write-sturdy-rmse"):
        original, (ours, _) = bank.find(name), assigned(OFFERS[name], root, exam=False)
        codes = zip(wrong_codes(original), wrong_codes(ours), strict=True)
        assert all(judged(original, one) == judged(ours, other) for one, other in codes)


def test_each_class_and_each_student_get_other_numbers(root):
    one, other = (assigned(OFFERS["houses-mae"], root, False, seed)[1] for seed in "ab")
    tables = [{question.own_numbers(student) for student in STUDENTS} for question in (one, other)]
    assert len(tables[0]) > 30 and tables[0].isdisjoint(tables[1])
    assert one.own_numbers(" Ada L") == one.own_numbers("adal")


@pytest.mark.parametrize("name", ["houses-mae", "houses-mse-rmse", "drill-bias", "four-folds"])
def test_a_worked_solution_is_on_other_numbers_with_another_answer(root, name):
    _, question = assigned(OFFERS[name], root, exam=False)
    variants = {question.met_by(each).worked_solution(): each for each in map(str, range(2000))}
    for student in STUDENTS:
        text = question.worked_solution(student)
        (other,) = (variants[solution] for solution in variants if text.endswith(solution))
        assert not question.judge(question.model_answer(other), student).correct
        assert question.described(question.variables(student)) not in text


def test_a_question_with_no_other_numbers_keeps_its_solution(root):
    _, question = assigned(OFFERS["four-taxi-rides"], root, exam=False)
    assert "no other numbers" in question.worked_solution("ada")
    assert not question.has_worked_solution
    assert "5.05" not in question.worked_solution("ada")


def test_in_an_exam_each_letter_is_right_for_about_as_many_students(root):
    ours, _ = assigned(OFFERS["why-not-accuracy"], root, exam=True)
    letters = Counter(ours.model_answer(str(student)) for student in range(800))
    assert len(letters) == 4 and all(160 < times < 240 for times in letters.values())


def test_a_drill_sets_the_whole_class_one_task(root):
    ours, _ = assigned(OFFERS["drill-average-miss"], root, exam=True)
    assert len({ours.met_by(each).answer.metric for each in STUDENTS}) == 1
    assert len(ours.variants) > 60


def test_in_an_exam_a_claim_has_letters_and_still_takes_true_or_false(root):
    ours, theirs = assigned(OFFERS["two-plumbers"], root, exam=True)
    assert "True or false" in theirs.statement()
    assert {ours.model_answer(each)["claim"] for each in STUDENTS} == {"a", "b"}
    assert ours.judge(ours.model_answer("ada") | {"claim": False}, "ada").correct


def test_an_exam_shows_numbers_without_putting_them_in_variables(root):
    _, theirs = assigned(OFFERS["houses-mae"], root, exam=True)
    assert theirs.variables("ada") == {} and "actual = np.array([" in theirs.own_numbers("ada")


def test_the_numbers_behind_a_picture_stay_at_home(root, monkeypatch):
    monkeypatch.setattr(Picture, "png_base64", lambda _: "")
    _, theirs = assigned(OFFERS["drill-r-squared-by-eye"], root, exam=True)
    assert theirs.case("ada").given == {}


def sealed_data(root, source):
    write_questions(root, source)
    offers = Catalogue(root).own.offers.values()
    return [freezing.frozen(offer, "seed", root, exam=True).sealed for offer in offers]


def test_a_sealed_question_is_the_same_whatever_its_answer_is(root):
    other_answers = {
        'MetricValue("rmse")': 'MetricValue("mse")',
        "size * 31415": "size + 1",
        '"north", "south", "east", "west"': '"west", "north", "east", "south"',
        'Right("oak", "SECRET too")': 'Wrong("oak", "no")',
        'False, *options("rain", "snow",': 'True, *options("snow", "rain",',
        '"red", "SECRET 1"': '"pink", "1"',
        'spare=("pink",)': 'spare=("red",)',
        '"sqrt", "log"': '"log", "sqrt"',
        '"up", "down"': '"down", "up"',
        'np.mean(abs(actual - predicted))", metric="mae"': 'max(abs(actual - predicted))", '
        'metric="max_error"',
        "271828": "5",
        "lesson=2": "lesson=3",
        "SECRET ": "HIDDEN ",
        "SECRETword": "other",
    }
    changed = EVERY_KIND
    for old, new in other_answers.items():
        assert old in changed
        changed = changed.replace(old, new)
    assert sealed_data(root, EVERY_KIND) == sealed_data(root, changed)


def test_format_1_draws_and_orders_the_same_in_every_release(root):
    """A student and the grader may run different ones, and a key is corrected by drawing again."""
    write_questions(root, EVERY_KIND)
    offers = list(Catalogue(root).own.offers.values())
    editions = [freezing.frozen(each, "a class", root, exam=True).edition[:4] for each in offers]
    assert " ".join(editions) == "0adc bbb6 a17a 526d 3747 3095 5efb 0fbb 8555 e5e2 5af7 f9c7"
    answers = [assigned(each, root, exam=True)[0].model_answer("ada") for each in offers[1:7]]
    claim, pairs = {"claim": "a", "reason": "b"}, {"x": "c", "y": "a"}
    assert answers == [7413940, "b", "b, d", claim, pairs, "c"]


@pytest.mark.parametrize(
    ("code", "outcome"),
    [
        ("answer_7 = ...", Outcome.NOT_ATTEMPTED),
        ("answer_7 = {'claim': True, 'reason': ...}", Outcome.NOT_ATTEMPTED),
        ("answer_7 = {'claim': 'maybe', 'reason': 'a'}", Outcome.CRASHED),
        ("answer_7 = {'claim': True, 'reason': 'z'}", Outcome.CRASHED),
    ],
)
def test_a_sealed_question_still_says_what_is_blank_or_unreadable(root, code, outcome):
    _, theirs = assigned(OFFERS["two-plumbers"], root, exam=True)
    assert shown(theirs, code, "ada").outcome is outcome


GOOD = 'id="mine", lesson=1, objective=1, prompt="How many?"'
TWO = 'Right("up", "yes"), Wrong("down", "no")'


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (GOOD, "line 4: TypeError: .*'answer'"),
        (f'{GOOD}, answer=MetricValue("rmsee")', "line 4: there is no metric called .rmsee.*rmse"),
        (f'{GOOD}, answer=Numbr("1")', "line 4: NameError"),
        (f'{GOOD}, answer=Number("a^2"), given={{"a": 3}}', "is not a power"),
        (f'{GOOD}, answer=Number("a - 1"), given={{"a": [3, 4]}}', "gives several numbers"),
        (f'{GOOD}, answer=Number("2 * 2", Slip("2 + 2", "no"))', "gives the right answer"),
        (f'{GOOD}, answer=MetricValue("mae"), given={{"y": [1]}}', "needs actual"),
        (f'{GOOD}, answer=Choice({TWO}, Wrong("B", "no"))', "taken for a letter"),
        (f'{GOOD}, answer=Choice({TWO}, Wrong("None of the above", "no"))', "are shuffled"),
        (f'{GOOD}, answer=Matching(Pair("x", "up", ""), spare=("down"))', "spare must be a list"),
        (f'{GOOD}, answer=Gap(Wrong("log", "no"))', "needs a Right"),
        (f'{GOOD}, answer=Function("f", "return 1")', "either metric="),
        (f'{GOOD}, answer=Function("f", "np.mean(actual)", metric="mae")', "needs a return"),
        (f'{GOOD}, answer=Function("my mae", "return 1", metric="mae")', "cannot be the name"),
        (f'{GOOD}, answer=Written("So.", ["Says so"])', "gives each line its marks"),
        (f'{GOOD}, answer=Number("1"), picture=Picture(list, "A plot")', "return its figure"),
        (f'{GOOD}, answer=Number("n - 3"), given={{"n": 1151}}', "Add exact=True"),
        (f"{GOOD}, answer=4.5", "its answer is a float"),
        (f"{GOOD}, answer=Number(4.5)", 'a formula goes in quotes, such as "4.5"'),
        (f'{GOOD}, answer=Number("size")', "needs size, and a formula knows only np"),
        (f'{GOOD}, answer=Number("1", Slip("siz", "no"))', "needs siz"),
        (f'{GOOD}, answer=Number("1", Slip("2", "no", "forgot-rot"))', "mean 'forgot-root'"),
        (f'{GOOD}, answer=Number("1"), hints="One."', "hints must be a list"),
        (f'{GOOD}, answer=Number("1"), points="2"', "points must be a number"),
        (f'{GOOD}, answer=Number("1"), given={{"my size": 1}}', "cannot be the name"),
        (f'{GOOD}, answer=Number("1"), given={{"x": object()}}', "cannot be put in a handout"),
        (f'{GOOD}, answer=Number("1"), draw=lambda draw: [1]', "must be a dictionary"),
        (f'{GOOD}, answer=Number("1"), draw=lambda: {{}}', "TypeError"),
        (f'{GOOD}, answer=Number("x"), draw=lambda _: {{"x": np.random.randint(3)}}', "each time"),
        (f'{GOOD}, answer=Number("1"), draw=lambda _: {{"x": np.ones(10**5)}}', "than 5 MB"),
        (
            f'{GOOD}, answer=Number("1 / x"), draw=lambda draw: {{"x": draw.integer(0, 3)}}',
            "ZeroDivisionError.*with x = 0",
        ),
        (
            f'{GOOD}, answer=MetricValue("mape"), given={{"actual": [0, 1], "predicted": [1, 1]}}',
            r"MAPE.*with actual = np.array\(\[0, 1\]\)",
        ),
        (f'{GOOD}, answer=Choice(Wrong("a", "no"), Wrong("b", "no"))', "no option is Right"),
        (f'{GOOD}, answer=Choice({TWO}, Right("c", "yes"))', "2 options are Right"),
        (f'{GOOD}, answer=Choice({TWO}, Wrong("down", "again"))', "the same text"),
        (f'{GOOD}, answer=Choice("a", "b")', "must be Right"),
        (f'{GOOD}, answer=Choice(Right(1, "yes"), Wrong(2, "no"))', "in quotes"),
        (f'{GOOD}, answer=TrueFalse("False", {TWO}, if_wrong="")', "without quotes"),
        (f'{GOOD}, answer=Function("f", "return 1", metric="mae")', "not judged right"),
        (f'{GOOD}, answer=Written("So.", {{"Says so": 2}})', "adds up to 2, but points is 1"),
        (f'{GOOD.replace("lesson=1", "lesson=12")}, answer=Number("1")', "from 1 to 11, not 12"),
        (f'{GOOD.replace("objective=1", "objective=0")}, answer=Number("1")', "1, 2 or 3"),
    ],
)
def test_a_faulty_question_is_refused_with_its_file_its_id_and_the_cause(root, arguments, cause):
    write_questions(root, f"QUESTIONS = [Question({arguments})]")
    offers, (fault,) = Catalogue(root).sound()
    assert re.match(f"questions/mine.py, question mine: .*{cause}", fault), fault
    assert "mine" not in [offer.id for offer in offers]


@pytest.mark.parametrize(
    ("source", "fault"),
    [
        ("QUESTIONS = [", "questions/mine.py: line 4: SyntaxError"),
        ("questions = []", "questions/mine.py: it has no list called QUESTIONS"),
        ("QUESTIONS = [3]", "questions/mine.py: item 1 of QUESTIONS is a int"),
        ("raise SystemExit", "questions/mine.py: line 4: SystemExit"),
        (
            f'QUESTIONS = [Question({GOOD}, answer=Number("1"))] * 2',
            "questions/mine.py, question mine: questions/mine.py has a question with this id too",
        ),
        (
            f'QUESTIONS = [Question({GOOD.replace("mine", "r2-zero")}, answer=Number("1"))]',
            "questions/mine.py, question r2-zero: the course uses this id",
        ),
        (
            "from course_lib.checking.mistakes.catalogue import mistake\n"
            "mistake('x', 'did x', 1, 'mae', 'No.')(print)\nQUESTIONS = []",
            "questions/mine.py: it adds to the catalogue",
        ),
    ],
)
def test_a_faulty_file_is_named_and_the_others_are_read(root, source, fault):
    write_questions(root, source)
    write_questions(
        root, f'QUESTIONS = [Question({GOOD.replace("mine", "ok")}, answer=Number("1"))]', "ok.py"
    )
    catalogue = Catalogue(root)
    assert [each[: len(fault)] for each in catalogue.sound()[1]] == [fault]
    assert list(catalogue.own.offers) == ["ok"]


def test_numbers_may_come_from_numpy_and_pandas(root):
    table = 'pd.DataFrame({"actual": [2, 4], "predicted": pd.Series([3, np.nan])})'
    answer = 'answer=Number("np.nansum(predicted)"), points=np.float64(1.5)'
    write_questions(
        root, f"import pandas as pd\nQUESTIONS = [Question({GOOD}, given={table}, {answer})]"
    )
    ours, theirs = assigned(Catalogue(root).find("mine"), root, exam=True)
    assert "| `actual` | 2 | 4 |" in theirs.statement() and theirs.points == 1.5
    exec("\n".join(as_code(theirs.variables())), namespace := {"np": np})
    assert np.isnan(namespace["predicted"][1]) and ours.model_answer() == 3


def test_words_that_fit_two_options_are_not_taken_for_one(root):
    options = 'Right("(a + b) / n", "yes"), Wrong("a + b / n", "no")'
    write_questions(root, f"QUESTIONS = [Question({GOOD}, answer=Choice({options}))]")
    question = Catalogue(root).find("mine").problem()
    assert "Give a letter" in question.judge("(a + b) / n").message


def test_in_an_exam_a_formula_never_uses_the_numbers_of_another_question(root):
    ours, _ = assigned(OFFERS["houses-mae"], root, exam=True)
    blank = [*question_cells(ours, 7)][2].source.partition("###")[0]
    earlier = {"np": np, "actual": np.array([1, 2]), "predicted": np.array([2, 4])}
    with pytest.raises(TypeError):
        exec(f"{blank}answer_7 = np.mean(abs(actual - predicted))", earlier)


def test_the_questions_in_the_reference_page_are_sound(root):
    page = (ROOT / "docs/assignments.md").read_text(encoding="utf-8")
    write_questions(root, re.search(r"(?s)```python\n(.*?)```", page)[1])
    catalogue = Catalogue(root)
    assert catalogue.sound()[1] == [] and len(catalogue.own.offers) == 2
    ours, _ = assigned(catalogue.find("two-shops"), root, exam=True)
    slip = sum(ours.case("ada").given.values()) / 2
    assert ours.judge(slip, "ada").mistakes == ("averaged two RMSEs",)


def test_a_file_may_use_a_helper_and_data_beside_it(root):
    write_questions(root, "SIZE = int(open('size.txt').read())", "_sizes.py")
    (root / "questions/size.txt").write_text("42", encoding="utf-8")
    source = f"from _sizes import SIZE\nQUESTIONS = [Question({GOOD}, answer=Number(str(SIZE)))]"
    write_questions(root, source)
    assert Catalogue(root).find("mine").problem().model_answer() == 42
    (root / "questions/size.txt").write_text("43", encoding="utf-8")
    assert Catalogue(root).find("mine").problem().model_answer() == 43


def test_outside_a_class_folder_no_file_is_run(tmp_path):
    write_questions(tmp_path, "raise SystemExit")
    assert Catalogue(tmp_path).sound()[1] == []


@pytest.mark.parametrize(
    ("damage", "says"),
    [(lambda text: text[:-9], "fresh handout"), (lambda text: f"9{text}", "newer version")],
)
def test_damaged_or_newer_packed_questions_are_refused(damage, says):
    with pytest.raises(InputError, match=says):
        unpack(damage(pack({}, "", sealed=True)))
