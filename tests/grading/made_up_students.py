"""Made-up students of mixed ability, judged and compared by the grader's code, with no kernel."""

import random
import unicodedata
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from nbformat.v4 import new_markdown_cell, new_notebook

from course_lib import metrics
from course_lib.checkpoints.checks import rejudge
from course_lib.checkpoints.notebook_format import ids_checked_in
from course_lib.checkpoints.outputs import OBSERVATION_MIME
from course_lib.grading.assigning.drawing import drawn, may_be_drawn
from course_lib.grading.assigning.notebook import source_notebook
from course_lib.grading.copying.comparing import compare_class
from course_lib.grading.copying.hand_in import HandIn
from course_lib.grading.copying.identity import Identities
from course_lib.grading.copying.traces import traces_of
from course_lib.grading.keys.freezing import frozen
from course_lib.grading.keys.key import Key
from course_lib.grading.keys.offers import course_offers
from course_lib.grading.lms.person import Person
from course_lib.grading.rebuilding.assignment import Assignment
from course_lib.grading.rebuilding.rebuild import Template
from course_lib.grading.running.marking import Mark
from course_lib.grading.running.result import Ruling
from course_lib.questions.assigned import id_at
from course_lib.questions.kinds import Function, Work
from course_lib.questions.seeded import Draw
from tests import answers
from tests.grading.ordinary import labelled

# The commonest first. After a colon come the other names that such a person may go by.
GIVEN = """
María:Mari,Masha Mohammed:Mo,Muhammad Wei:David,伟 Michael:Mike Anna:Annie,Anya José:Pepe
Robert:Bob,Rob Priya Daniel:Dan Elizabeth:Liz,Beth David:Dave Jing:Jenny,静 William:Bill,Will
Aleksandr:Sasha,Alex Fatima James:Jim Katherine:Kate Rahul Sofía Xiaoming:Kevin Kevin Zoë
Łukasz:Lukasz Chukwuemeka:Emeka Margaret:Peggy Min-jun:민준 Jürgen:Juergen Thị_Lan:Lan Søren:Soren
Ana_Paula Yuki Olúwáṣeun:Seun Francisco:Paco Aisha Venkatesh:Venky Ekaterina:Katya,Екатерина
Richard:Rick Chloé Li Omar Giuseppe:Beppe Siobhán Arjun Ngozi Mehmet Eleni Tomás Hannah Ivan Amir
"""
FAMILY = """
Wang García Smith Kumar Nguyễn Li Kim Khan Silva Müller Patel Zhang Johnson Rodríguez Chen Singh
Ivanov Okafor O'Brien Kowalski Yılmaz Sato Rossi Hernández_López van_der_Berg Ali Brown Đỗ Dubois
Papadopoulos Andersson Cohen Park Sharma Haddad Novák Mensah Smith-Jones Ng Reddy Costa Popescu
Tanaka Jensen Hussein Martin Lee Wilson Santos Nair Kaya Horváth Diallo Fischer Murphy Wu Das Perez
"""
WORDS = """
a price is never exactly right so the score would be zero for every model and it cannot tell near
misses from large errors we need size of error instead because houses are continuous not classes
"""
# The written answer of the first checkpoint.
WRITTEN = "why-not-accuracy-sentence"


@dataclass(frozen=True)
class Student:
    person: Person
    typed_id: str
    # The code in each answer cell, by question.
    cells: dict
    sentence: str = ""


def checkpoint(name):
    released = answers.exercise(name)
    return Assignment(name, (Template(name, released, released),), {})


def sealed_exam(seed, size=20):
    """Drawn from the course's questions and drills, as `course assign --exam` draws them."""
    offers = [each for each in course_offers() if may_be_drawn(each, "midterm", exam=True)]
    entries = {
        id_at(number): frozen(offer, f"{seed}/{offer.id}", Path(), exam=True)
        for number, offer in enumerate(drawn(offers, size, Draw(seed), [], set()), 1)
    }
    key = Key(Path(), "midterm", True, [], entries)
    notebook = source_notebook(key)
    return Assignment(key.name, (Template(key.name, notebook, notebook),), {}, key=key)


def asked_in(assignment):
    cells = assignment.templates[0].complete.cells
    checked = [name for cell in cells for name in ids_checked_in(cell.source)]
    questions = [assignment.questions[name] for name in checked]
    return [question for question in questions if not isinstance(question.answer, Function | Work)]


def honest(assignment, size, seed):
    """One in twenty works part of the notebook under another form of their id, then changes it."""
    chance, questions, students = random.Random(seed), asked_in(assignment), []
    for place in range(size):
        person, nicknames = _person(chance, place)
        typed_id, earlier = (_typed(chance, person, nicknames) for _ in range(2))
        changed_at = chance.randint(0, len(questions)) if chance.random() < 0.05 else 0
        ability = chance.betavariate(2.5, 1.3) if chance.random() < 0.92 else 0
        habit = chance.choice(["a", "b", "c", None, None, None])
        digits = chance.choice([3, 3, 4, 15])
        cells = {
            question.id: _answer(
                chance, question, earlier if n < changed_at else typed_id, ability, habit, digits
            )
            for n, question in enumerate(questions)
        }
        sentence = " ".join(chance.choices(WORDS.split(), k=chance.randint(0, 40)))
        students.append(Student(person, typed_id, cells, sentence))
    return students


def copied(student, source, *, with_id):
    """Every answer cell of the source's, as it is."""
    return replace(student, cells=source.cells, typed_id=(source if with_id else student).typed_id)


def handed_in(assignment, student, team=()):
    marks, rulings = {}, {}
    for name, code in student.cells.items():
        question, typed_id = assignment.questions[name], student.typed_id
        # Half of a surrogate pair draws no numbers.
        variables = question.variables(typed_id) if typed_id.isprintable() else {}
        answer = _observed(question, code, typed_id, variables)
        seen = {"student": typed_id, "exam": True, "answer": answer, "crash": None}
        judgement = rejudge(question, [{"data": {OBSERVATION_MIME: seen}}])
        verdict, key = judgement.verdict, f"{assignment.name}/{name}"
        marks[key] = Mark(None, float(verdict.correct), 1, question, judgement)
        rulings[key] = Ruling(name, verdict.outcome, verdict.message, [], 0, 0, name)
    written = labelled(new_markdown_cell, student.sentence, WRITTEN, points=1, solution=True)
    traces = traces_of(student.typed_id, marks, {assignment.name: new_notebook(cells=[written])})
    return HandIn((student.person.id, *team), traces, rulings)


def findings(assignment, people, works, *, has_roster=True):
    known = {person.id: person for person in people}
    return compare_class(works, Identities(known, known if has_roster else ()), assignment)


def _observed(question, code, typed_id, variables):
    namespace = {"np": np, "metrics": metrics, **variables}
    exec(code, namespace)
    return question.met_by(typed_id).answer.observe(question.variable, namespace)


def _person(chance, place):
    given, family = (
        chance.choices(names, [1 / (rank + 8) for rank in range(len(names))])[0].replace("_", " ")
        for names in (GIVEN.split(), FAMILY.split())
    )
    first, _, nicknames = given.partition(":")
    # Student numbers are given out in order, so one typing mistake often makes a classmate's.
    number = str(20310000 + place)
    login = f"{_plain(first[0] + family).replace(' ', '').lower()[:7]}{place + 1}"
    email = f"{_plain(first + '.' + family).replace(' ', '').lower()}{place + 1}@example.edu"
    person = Person(login, first, family, email, str(4000 + place), login, (number,))
    return person, nicknames.split(",") if nicknames else [first]


def _typed(chance, person, nicknames):
    first, last, number = person.first_name, person.last_name, person.other_ids[0]
    nickname = chance.choice(nicknames)
    ways = {
        person.name: 22,
        number: 20,
        person.login: 12,
        first: 12,
        person.email: 5,
        _plain(person.name).lower(): 5,
        f"{last}, {first}": 3,
        f"{last.upper()} {first}": 2,
        f"{person.name} ({number})": 3,
        f"S{number}": 2,
        f"{first} {last[0]}.": 2,
        f"{first}_{last}".lower(): 2,
        f"{nickname} {last}": 3,
        nickname: 4,
        last: 1,
        f"{_plain(first).lower().replace(' ', '')}{chance.randint(1, 99)}@example.com": 1,
        f"{person.name}, group {chance.choice('AB')}": 1,
    }
    typed = chance.choices(list(ways), list(ways.values()))[0]
    return _mistyped(chance, typed) if chance.random() < 0.04 and len(typed) > 3 else typed


def _mistyped(chance, text):
    at = chance.randrange(len(text) - 1)
    other = chance.choice("0123456789" if text[at].isdigit() else "aeinrst")
    middle = [
        text[at + 1],
        text[at + 1] + text[at],
        other + text[at + 1],
        other + text[at : at + 2],
    ]
    return text[:at] + chance.choice(middle) + text[at + 2 :]


def _plain(text):
    return unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()


def _answer(chance, question, typed_id, ability, habit, digits):
    """Right, one of the catalogue's slips, a guess, or left blank. It spells out its numbers."""
    if chance.random() < ability:
        value = _rounded(question.model_answer(typed_id), digits)
    elif ability and chance.random() < 0.7:
        as_met = replace(question, answer=question.met_by(typed_id).answer)
        code = chance.choice(answers.wrong_codes(as_met, typed_id))
        value = _rounded(_observed(question, code, typed_id, question.case(typed_id).given), digits)
    elif chance.random() < 0.9:
        value = _guess(chance, question.model_answer(typed_id), habit)
    else:
        value = ...
    return f"{question.variable} = {value!r}"


def _rounded(value, digits):
    if isinstance(value, dict):
        return {label: _rounded(part, digits) for label, part in value.items()}
    return float(f"{value:.{digits}g}") if isinstance(value, float) else value


def _guess(chance, right, habit):
    if isinstance(right, dict):
        return {label: _guess(chance, part, habit) for label, part in right.items()}
    if isinstance(right, bool):
        return chance.random() < 0.5
    if isinstance(right, str):
        return habit or chance.choice("abcd")
    # A number of about the right size is the guess most likely to be right for someone else.
    return _rounded(right * chance.uniform(0.6, 1.4), chance.choice([1, 2, 2, 3]))
