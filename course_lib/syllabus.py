"""The order of the course: its lessons, and the checkpoints that test them."""

from typing import NamedTuple


class Lesson(NamedTuple):
    notebook: str
    title: str
    objectives: tuple[str, ...] = ()


LESSONS = (
    Lesson("00_start_here", "Start here"),
    Lesson(
        "01_how_wrong",
        "How wrong is a prediction?",
        (
            "Compute residuals, and say why exact matches and signed errors are poor scores",
            "Compute MAE, MSE and RMSE by hand, in NumPy and with scikit-learn",
            "Read MAE, MSE and RMSE, each in its own unit",
        ),
    ),
    Lesson(
        "02_one_bad_miss",
        "One bad miss",
        (
            "Predict how one large error changes MAE, RMSE, and the median and max errors",
            "Say what the gap between RMSE and MAE does and does not show",
            "Decide when a row may be removed",
        ),
    ),
    Lesson(
        "03_r_squared",
        "R²: better than a constant guess?",
        (
            "Compute R² from the errors of a model and of always guessing the mean",
            "Say what an R² of 1, 0, below 0 or just above 0 means",
            "Report R² beside MAE, RMSE and MAPE, and say what each one tells you",
        ),
    ),
    Lesson(
        "04_delivery_times",
        "Delivery times: what are you predicting?",
        (
            "Match squared and absolute error to the mean and the median",
            "Set and score a promise with a quantile, pinball loss and tolerance accuracy",
            "Explain how the loss that trains a model differs from the metric that you report",
        ),
    ),
    Lesson(
        "05_percentages_and_logs",
        "Percentages, logs and scale",
        (
            "Compute MAPE, and say why it fails on small and zero values",
            "Score data with many zeros by WAPE and MASE, and say why sMAPE does not help",
            "Use MSLE, RMSLE and normalised RMSE when targets differ in scale",
        ),
    ),
    Lesson(
        "06_r_squared_traps",
        "The traps in R²",
        (
            "Explain how training R², adjusted R² and test R² differ",
            "Say why R² depends on spread, and how it differs from correlation and explained "
            "variance",
            "Call r2_score correctly: argument order, several outputs and constant targets",
        ),
    ),
    Lesson(
        "07_residual_plots",
        "Reading residual plots",
        (
            "Draw a residual plot, and say what it shows that no score can",
            "Recognise a cloud, a curve, a funnel and outliers, and say what to do about each",
            "Try a log target when a funnel also bends, and check it in the original unit",
        ),
    ),
    Lesson(
        "08_comparing_models",
        "Comparing models fairly",
        (
            "Score on held-out data and with cross-validation, and explain a negative test R²",
            "Rank models by one primary metric, on validation rows",
            "Use a paired bootstrap to decide whether a gap between two models is real",
        ),
    ),
    Lesson(
        "09_scores_to_decision",
        "From scores to a decision",
        (
            "Choose a metric from the cost of a miss",
            "Judge a model against a usable baseline and the model it would replace",
            "Turn scores, residuals and worst rows into a recommendation",
        ),
    ),
    Lesson(
        "10_fair_tests",
        "Is the test fair?",
        (
            "Find data leakage in the inputs or in their preparation, and prevent it",
            "Give training, validation and test rows one job each",
            "Split by group or by time, so that the test matches how the model will be used",
        ),
    ),
    Lesson(
        "11_intervals_and_groups",
        "How sure, and for whom?",
        (
            "Judge a prediction interval by its coverage, its width and the interval score",
            "Build an interval from two quantile models or by split conformal prediction",
            "Check coverage and bias for each group, not only on average",
        ),
    ),
)

# Each checkpoint, with the last lesson that it may draw on.
CHECKPOINTS = {
    "01_house_prices": 3,
    "02_delivery_times": 4,
    "03_relative_errors": 5,
    "04_r_squared_traps": 6,
    "05_diagnose_and_compare": 8,
    "06_capstone": 9,
    "07_exam": 9,
    "08_fair_tests": 11,
}


def lesson_name(number: int) -> str:
    """
    >>> lesson_name(2)
    'lesson 02, “One bad miss”'
    """
    return f"lesson {number:02}, “{LESSONS[number].title}”"
