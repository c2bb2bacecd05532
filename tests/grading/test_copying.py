"""Copying is flagged, and honest work is not. These tests run without a kernel."""

import json
import random
from dataclasses import replace
from functools import cache

import pytest

from course_lib.content import bank
from course_lib.grading.copying.answer_index import AnswerIndex
from course_lib.grading.lms.person import Person
from course_lib.materials import NOTEBOOKS
from tests.grading.made_up_students import (
    WRITTEN,
    Student,
    asked_in,
    checkpoint,
    copied,
    findings,
    handed_in,
    honest,
)
from tests.grading.ordinary import place

EXAM, HOUSES = checkpoint("07_exam"), checkpoint("01_house_prices")
GARCIA = Person("mg12", "María José", "García", "m.garcia@example.edu", "801", "mg12", ("2031045",))
LOPEZ = Person("ml3", "Maria", "Lopez", "m.lopez@example.edu", "802", "ml3", ("2031046",))
SAMPLE = Person("rs7", "Robert", "Sample", "rs7@example.edu", "803", "rs7", ("2038888",))
JONES = Person("rj2", "Robert", "Jones", "rj2@example.edu", "804", "rj2", ("2037777",))
PEOPLE = [GARCIA, LOPEZ, SAMPLE, JONES]
SAME_ID = "typed the same id, so had the same numbers, as"


def worked(person, typed_id, wrong=slice(0), assignment=EXAM):
    """Right for `typed_id`, but for a slice of the questions with options."""
    values = {question.id: question.model_answer(typed_id) for question in asked_in(assignment)}
    for name in [name for name, value in values.items() if value in ("a", "b", "c")][wrong]:
        values[name] = "d"
    cells = {name: f"{bank.find(name).variable} = {value!r}" for name, value in values.items()}
    return Student(person, typed_id, cells)


def flags(*students, assignment=EXAM, people=PEOPLE, **options):
    works = [handed_in(assignment, student) for student in students]
    return findings(assignment, people, works, **options).flags


def typing(person, typed_id):
    return Student(person, typed_id, {})


@pytest.mark.parametrize(
    "typed",
    [
        *("mg12", " MG12 ", "801", "2031045", "S2031045", "203-1045", "02031045", "2013045"),
        *("m.garcia@example.edu", "m.garcia", "mjg1999@example.com", "mgarcia", "mariagarcia"),
        *("María José García", "Garcia, Maria Jose", "maria garcia", "Maria", "García", "M. J. G."),
        *("Maria Gracia", "Mraia Garcai", "Pepa", "Pepa García", "Мария Гарсия", "玛丽亚"),
        *("Maria Garcia (2031045)", "Maria from group B", "Maria Garcia and Robert Jones", "?"),
        *("my id", "your name here"),
    ],
)
def test_any_way_of_saying_who_you_are_is_your_own_id(typed):
    assert not flags(typing(GARCIA, typed), typing(SAMPLE, "2038888"), typing(JONES, "2037777"))


@pytest.mark.parametrize(
    "typed", ["rs7", "RS7@example.edu", "2038888", "Sample, Robert", "robert sample", "me 2038888"]
)
def test_a_classmates_id_is_flagged_even_if_they_handed_in_nothing(typed):
    assert flags(typing(GARCIA, typed)) == {
        "mg12": [f"typed the id “{typed}”, which belongs to rs7"]
    }


@pytest.mark.parametrize("typed", ["Ada Byron", "1977123"])
def test_a_strangers_name_or_number_is_flagged_only_with_a_roster(typed):
    students = typing(GARCIA, typed), typing(SAMPLE, "2038888"), typing(JONES, "2037777")
    assert flags(*students) == {
        "mg12": [f"typed the id “{typed}”, which is not their id or name on the roster"]
    }
    assert not flags(*students, has_roster=False)


def test_a_kind_of_id_that_the_roster_lacks_is_not_flagged():
    cards = ["5550912", "5558341", "5551777"]
    assert not flags(*map(typing, PEOPLE, cards), typing(JONES, "2037777"))


@pytest.mark.parametrize(
    ("one", "other", "typed"),
    [
        (GARCIA, LOPEZ, "Maria"),
        (SAMPLE, JONES, "Bob"),
        (GARCIA, LOPEZ, "2031046"),
        (GARCIA, JONES, "your name here"),
    ],
)
@pytest.mark.parametrize("has_roster", [True, False])
def test_where_an_id_may_be_shared_by_chance_the_answers_decide(one, other, typed, has_roster):
    first = worked(one, typed, slice(0, 4))
    assert not flags(first, worked(other, typed, slice(3, 7)), has_roster=has_roster)
    assert flags(first, worked(other, typed, slice(0, 4)), has_roster=has_roster) == {
        one.id: [f"{SAME_ID} {other.id}"],
        other.id: [f"{SAME_ID} {one.id}"],
    }


def test_two_faultless_notebooks_are_flagged_unless_the_id_is_each_ones_own():
    assert not flags(worked(GARCIA, "Maria"), worked(LOPEZ, "maria"))
    assert flags(worked(GARCIA, "Maria"), worked(SAMPLE, "maria")).keys() == {"mg12", "rs7"}


@pytest.mark.parametrize("typed", ["S2031046", "Maria Lopez, group B"])
def test_a_faultless_copy_is_flagged_though_the_id_is_nearly_the_copiers_own(typed):
    cousin = replace(GARCIA, first_name="Ana", last_name="Lopez")
    found = flags(worked(LOPEZ, typed), worked(cousin, typed), people=[LOPEZ, cousin])
    assert found.keys() == {"mg12", "ml3"}


def test_namesakes_who_guess_one_letter_throughout_are_not_flagged():
    one, other = worked(GARCIA, "Maria", slice(None)), worked(LOPEZ, "Maria", slice(None))
    other.cells["exam-chargers"] = "exam_chargers = 3"
    assert not flags(one, other)


def test_a_classmates_full_name_is_flagged_however_the_answers_differ():
    students = worked(SAMPLE, "Robert Sample"), worked(GARCIA, "Robert Sample", slice(9))
    assert flags(*students, has_roster=False)["mg12"] == [f"{SAME_ID} rs7"]


@pytest.mark.parametrize("typed", ["\ud83d", "@", "²³ ½", "9" * 200, "a " * 100, "\u0301"])
@pytest.mark.parametrize(
    "value", ["1e299", "5e-324", "{'a': {'b': [1]}}", "[1] * 999", "'\\ud83d'"]
)
def test_odd_ids_and_answers_stop_nothing(typed, value):
    odd = {question.id: f"{question.variable} = {value}" for question in asked_in(EXAM)}
    assert "rs7" not in flags(Student(GARCIA, typed, odd), worked(SAMPLE, "rs7"))


def test_a_team_shares_an_id_and_its_words():
    work = handed_in(EXAM, replace(worked(GARCIA, "2038888"), sentence=OWN_WORDS), team=["rs7"])
    assert not findings(EXAM, PEOPLE, [work, handed_in(EXAM, worked(JONES, "rj2"))]).flags


@cache
def class_of_200(name):
    assignment = checkpoint(name)
    students = honest(assignment, 200, seed=2030)
    return assignment, students, [handed_in(assignment, student) for student in students]


@pytest.mark.parametrize("has_roster", [True, False])
def test_an_honest_class_raises_no_flag(has_roster):
    assignment, students, works = class_of_200("01_house_prices")
    people = [student.person for student in students]
    assert findings(assignment, people, works, has_roster=has_roster) == ({}, [])


def test_copied_numbers_are_flagged_in_any_order_of_grading():
    assignment, students, works = class_of_200("01_house_prices")
    personal = works[0].traces["expected"]
    source = next(n for n in range(1, 200) if all(map(works[n].is_right, personal)))
    works = [
        handed_in(assignment, copied(students[0], students[source], with_id=False)),
        *works[1:],
    ]
    people = [student.person for student in students]
    found = findings(assignment, people, works)
    assert list(found.flags) == [people[0].id]
    (flag,) = found.flags[people[0].id]
    assert flag.startswith("6 answers are wrong for their own numbers")
    assert f"right for those of {people[source].id}: houses-mean-residual" in flag
    assert findings(assignment, people[::-1], random.Random(1).sample(works, 200)) == found


def test_copied_numbers_are_flagged_in_a_class_of_two():
    source = worked(SAMPLE, "rs7")
    assert flags(source, copied(typing(GARCIA, "mg12"), source, with_id=False)).keys() == {"mg12"}


def test_a_student_who_began_under_a_shared_first_name_is_not_flagged():
    changed = replace(worked(GARCIA, "Maria"), typed_id="2031045")
    assert not flags(changed, worked(LOPEZ, "Maria"))


def test_a_student_who_began_under_a_nickname_is_flagged_only_with_the_same_answers():
    changed = replace(worked(SAMPLE, "Bob", slice(3)), typed_id="rs7")
    assert not flags(changed, worked(JONES, "Bob", slice(3, 6)))
    assert flags(changed, worked(JONES, "Bob", slice(3))).keys() == {"rs7"}


def test_answers_on_one_set_of_numbers_are_one_piece_of_evidence():
    assignment, students, works = class_of_200("01_house_prices")
    source, own = (worked(person, person.id, assignment=HOUSES) for person in (SAMPLE, GARCIA))
    linked = {name: code for name, code in source.cells.items() if bank.find(name).draw_key}
    assert len(linked) == 3
    pair = [handed_in(HOUSES, each) for each in (source, replace(own, cells=own.cells | linked))]
    people = [*PEOPLE, *(student.person for student in students)]
    assert not findings(assignment, people, [*works, *pair]).flags


@pytest.mark.parametrize(
    ("expected", "same", "other"),
    [
        (5.3479, [5.3479, 5.35, 5.34, 5.3, "5,35", "5.35 minutes", [5.35]], [5.36, 5, -5.35, "x"]),
        (0.06422, ["6.42%", 6.42, 0.064], [0.64, None, {}]),
        (0, [0, 0.0, 1e-15], [0.01, False]),
        ("b", ["b", "B)", ["b"]], ["a", "ab", 2]),
        ("a, c", ["ca", "A and C", ["a", "c"]], ["a", "abc"]),
        (
            {"claim": True, "reason": "c"},
            [{"Reason": "C", "claim": "true"}, [True, "c"]],
            [{"claim": True}, {"claim": False, "reason": "c"}, "c"],
        ),
    ],
)
def test_an_answer_is_found_however_it_is_typed(expected, same, other):
    index = AnswerIndex([expected, 77.7], "minutes")
    assert [index.fits(each).tolist() for each in same] == [[True, False]] * len(same)
    assert not any(index.fits(each).any() for each in other)


OWN_WORDS = (
    "My model was only ten rupees away on the second house, but accuracy would treat that guess "
    "just like one that missed by a million."
)


def wrote(*sentences):
    people = [Person(f"s{number}") for number in range(len(sentences))]
    students = [Student(one, "", {}, text) for one, text in zip(people, sentences, strict=True)]
    return findings(HOUSES, people, [handed_in(HOUSES, student) for student in students])


def question_text():
    released = HOUSES.templates[0].released
    return released.cells[place(released, WRITTEN) - 1].source


def test_the_same_long_answer_is_flagged_after_small_changes():
    disguised = f"YOUR ANSWER HERE\n\n**{OWN_WORDS.upper().replace(',', ';').replace(' ', '  ')}**"
    found = wrote(OWN_WORDS, disguised, f"{question_text()}\n{OWN_WORDS}", OWN_WORDS[:-9])
    assert found.flags.keys() == {"s0", "s1", "s2"}
    assert found.flags["s0"] == [f"gave the same long written answer to {WRITTEN} as s1, s2"]


def test_short_answers_and_the_courses_own_words_are_not_flagged():
    lesson = json.loads((NOTEBOOKS / "01_how_wrong.ipynb").read_bytes())["cells"]
    quoted = max(("".join(c["source"]) for c in lesson if c["cell_type"] == "markdown"), key=len)
    for text in (
        "Accuracy needs exact matches, and prices are continuous.",
        question_text(),
        f"As the lesson says: {quoted[40:400]} So I agree.",
        r"$\mathrm{RMSE} = \sqrt{\frac{1}{n} \sum_{i=1}^{n} \left(y_i - \hat{y}_i\right)^2}$" * 3,
    ):
        assert wrote(text, text) == ({}, [])


def test_an_answer_that_many_share_is_a_note_for_the_class():
    found = wrote(*[OWN_WORDS] * 6, *[f"{OWN_WORDS} That is why."] * 2)
    assert not found.flags
    assert [note.partition(":")[0] for note in found.notes] == [
        f"6 notebooks have the same long answer to {WRITTEN}"
    ]
