from course_lib.questions.kinds import Number, Slip
from course_lib.questions.question import Question

QUESTIONS = [
    Question(
        id="first-miss",
        lesson=0,
        objective=0,
        # It shows how to answer, and asks for a wrong answer first.
        stands_alone=False,
        prompt="""
            A shop predicts that each of two parcels will take 4 days. One arrives after 2 days and
            the other after 8. By how many days was a prediction wrong, on average?

            Try a wrong answer first, such as 1 or 6, to see what the course does with it.
        """,
        given={"early": 2, "late": 4},
        answer=Number(
            "(early + late) / 2",
            Slip(
                "(late - early) / 2",
                "{answer} lets the early parcel cancel part of the late one. Both are errors.",
                "signed-errors",
            ),
            Slip(
                "early + late",
                "{answer} is the two errors added up. An average needs one more step.",
                "sum-not-mean",
            ),
            Slip(
                "5",
                "{answer} is how long the parcels took on average, not the size of the errors.",
            ),
            unit="days",
        ),
        hints=(
            "By how many days was each prediction wrong?",
            "Early or late, count it as positive.",
        ),
        solution="The errors are 2 days and 4 days. Lesson 01 gives this average a name.",
    )
]
