from course_lib.questions.kinds import Choice, Matching, Number
from course_lib.questions.kinds.parts import Truth


def parts_of(question, student_id=""):
    """The label, kind and case of each part. An answer in one part has the label ""."""
    kind, case = question.answer, question.case(student_id)
    return list(kind.each(case)) if hasattr(kind, "each") else [("", kind, case)]


def choices_in(question):
    if isinstance(question.answer, Matching):
        return []
    return [(kind, case) for _, kind, case in parts_of(question) if isinstance(kind, Choice)]


def asked(question):
    """All that the student sees before answering."""
    numbers = question.own_numbers("student") if question.draw else ""
    alt = question.picture.alt if question.picture else ""
    return " ".join([question.text(), numbers, alt, question.answer.blank_code("answer")])


def told(question):
    """All that the student may be told afterwards."""
    texts = [*question.hints, question.solution]
    for _, kind, _ in parts_of(question):
        reasons = kind.slips if isinstance(kind, Number) else getattr(kind, "options", ())
        texts += [reason.why for reason in reasons if hasattr(reason, "why")]
        texts += [kind.if_wrong] if isinstance(kind, Truth) else []
    return " ".join(texts)
