import pytest

from course_lib.checkpoints.rubric import RubricLine, mark_scheme, rubric_in, split_scheme


def block(text):
    return f"The model answer (2 marks)\n=== BEGIN MARK SCHEME ===\n{text}\n=== END MARK SCHEME ==="


def test_what_is_written_is_read_back():
    lines = [
        RubricLine("Says that the RMSE is higher (2)", 0.5),
        RubricLine("-3 is the residual: 1 mark", 1),
        RubricLine("Names R²", 0.125),
    ]
    assert rubric_in(f"Because.\n\n{mark_scheme(lines)}") == lines


@pytest.mark.parametrize(
    "typed",
    [
        "- (0.5) Names the unit",
        "-(0.5) Names the unit",
        "* [0,5] Names the unit",
        "  + (.5 marks): Names the unit",
        "1. Names the unit (½ mark)",
        "a) Names the unit [1/2]",
        "• Names the unit: 0.5 pts",
        "Names the unit - 0.5 points",
        "- Names the unit: 0.5",
        "0.5 marks for Names the unit",
        "- **0.5 pt** Names the unit",
        "- **(0.5)** Names the unit",
        "0.5: Names the unit",
        "+0.5 Names the unit",
        "# - (0.5) Names\n#   the unit",
        "- Names the\r\n  unit (0.5)",
        "| Line | Marks |\n|---|---|\n| Names the unit | 0.5 |",
        "Accept any currency.\n\n- (0.5) Names the unit\n  \nTotal: 0.5 marks",
    ],
)
def test_a_line_as_people_type_it(typed):
    assert rubric_in(block(typed)) == [RubricLine("Names the unit", 0.5)]


def test_a_deduction_keeps_its_sign():
    assert rubric_in(block("- (−1) No unit\n-1 mark: No plot")) == [
        ("No unit", -1),
        ("No plot", -1),
    ]


@pytest.mark.parametrize("advice", ["Be kind.", "- 3 houses are enough", "1. Uses f(2)", ""])
def test_advice_carries_no_marks(advice):
    assert rubric_in(block(advice)) == []
    assert split_scheme(block(advice)) == ("The model answer (2 marks)", advice)
