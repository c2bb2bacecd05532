import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split

from course_lib import datasets, metrics
from course_lib.content import bank
from course_lib.plots import findings
from tests.answers import judged
from tests.claims.rerun import after, after_vote

LESSON = "07_residual_plots"
each_seed = pytest.mark.parametrize("seed", range(1, 9))


INPUTS = ["gr_liv_area", "total_bsmt_sf", "year_built", "garage_cars"]


def held_out(houses, seed, inputs=INPUTS):
    """The test rows, the plain model's dollars and the log model's logs."""
    train, test = train_test_split(houses, random_state=seed)
    targets = np.column_stack([train.sale_price, np.log(train.sale_price)])
    return test, *LinearRegression().fit(train[inputs], targets).predict(test[inputs]).T


def widening(misses, predicted):
    low, _, high = np.array_split(np.asarray(misses)[predicted.argsort()], 3)
    return abs(high).mean() / abs(low).mean()


def test_anscombes_four_data_sets():
    quartet = datasets.columns("anscombe")
    sets = {k: (quartet[f"x{k}"], quartet[f"y{k}"]) for k in (1, 2, 3, 4)}
    lines = {k: np.polyfit(*sets[k], 1) for k in sets}
    assert np.round([*lines.values()], 2).tolist() == [[0.5, 3]] * 4
    x, y = sets[3]
    others = np.argsort(abs(y - np.polyval(lines[3], x)))[:-1]
    assert np.corrcoef(x[others], y[others])[0, 1] > 0.9999
    assert np.ptp(np.sort(sets[4][0])[:-1]) == 0


@each_seed
def test_a_model_with_no_fault_slopes_against_the_actual_alone(seed):
    run = after_vote("residuals-against-the-actual", seed)
    assert run.happened == ["They rise"]
    assert abs(run.against_predicted) < 0.15


def test_the_learners_plot_is_a_curved_funnel_with_two_outliers_at_the_bottom_right():
    test, plain, _ = held_out(datasets.ames(), 0, ["gr_liv_area", "year_built"])
    assert findings.pattern(findings.one_output(test.sale_price, plain)) == "curved funnel"
    far_below = (test.sale_price - plain < -250_000).to_numpy()
    assert set(np.flatnonzero(far_below)) == set(plain.argsort()[-2:])


@pytest.mark.parametrize(("pattern", "helps"), [("funnel", False), ("curved funnel", True)])
def test_the_log_helps_a_funnel_only_if_it_also_bends(pattern, helps):
    for seed in range(200):
        y, x = datasets.residual_pattern(pattern, 1100, seed=seed)
        plain, logs = (
            np.polyval(np.polyfit(x[:100], target[:100], 1), x[100:]) for target in (y, np.log(y))
        )
        wins = metrics.r2_score(y[100:], np.exp(logs)) > metrics.r2_score(y[100:], plain)
        assert wins == helps


def test_the_log_is_worse_for_a_funnel_that_bends_the_other_way():
    for seed in range(50):
        rng = np.random.default_rng(seed)
        x = rng.uniform(10, 400, size=1100)
        y = 20 * np.sqrt(x) * rng.normal(1, 0.08, size=1100)
        plain, logs = (
            np.polyval(np.polyfit(x[:100], target[:100], 1), x[100:]) for target in (y, np.log(y))
        )
        assert np.polyfit(plain, y[100:] - plain, 2)[0] < 0
        assert metrics.r2_score(y[100:], np.exp(logs)) < metrics.r2_score(y[100:], plain)


@each_seed
def test_the_funnel_is_in_dollars_and_not_in_shares_or_logs(seed):
    test, plain, logs = held_out(datasets.ames(), seed)
    price = test.sale_price
    assert findings.pattern(findings.one_output(price, plain)) == "curved funnel"
    assert 1.5 < widening(price - plain, plain) < 2.5
    assert widening((price - plain) / price, plain) < 1.1
    assert findings.pattern(findings.one_output(np.log(price), logs)) in ("cloud", "stray points")
    assert widening(np.log(price) - logs, logs) < 1.1
    assert widening(price - np.exp(logs), logs) > 1.5


def test_the_log_model_loses_only_when_it_meets_a_huge_unfinished_house():
    houses, losses = datasets.ames(), 0
    for seed in range(200, 260):
        test, plain, logs = held_out(houses, seed)
        unfinished = ((test.gr_liv_area >= 4000) & (test.sale_condition == "Partial")).to_numpy()
        price, logged = test.sale_price, np.exp(logs)
        lost = metrics.r2_score(price, logged) < metrics.r2_score(price, plain)
        assert lost == unfinished.any()
        assert all(logged[unfinished] > 900_000)
        losses += lost
    assert losses > 30


def test_within_the_scope_the_log_model_wins_other_splits_too():
    houses = datasets.ames(under_sq_ft=4000)
    for seed in range(200, 260):
        test, plain, logs = held_out(houses, seed)
        price = test.sale_price
        assert metrics.r2_score(price, np.exp(logs)) > metrics.r2_score(price, plain)


def test_the_gain_comes_from_the_bend_and_not_from_the_funnel():
    run = after(LESSON, "squares_scores = ")
    assert np.median([run.without_log, run.with_log], axis=1) == pytest.approx(
        [0.77, 0.82], abs=0.005
    )
    assert np.mean(run.weighted_scores < run.without_log) > 0.9
    assert np.mean(run.squares_scores > run.without_log) > 0.95
    assert np.median(run.squares_scores - run.with_log) == pytest.approx(0, abs=0.015)


@each_seed
def test_the_log_model_adds_up_too_little_and_ignores_the_kind_of_sale(seed):
    test, _, logs = held_out(datasets.ames(under_sq_ft=4000), seed)
    residuals = test.sale_price - np.exp(logs)
    by_kind = residuals.groupby(test.sale_condition).median()
    assert by_kind["Abnorml"] < 0 < by_kind["Partial"]
    run = after(LESSON, "share = ")
    train, _ = train_test_split(run.in_scope, random_state=seed)
    fitted = run.final_model.fit(train[INPUTS], train.sale_price).predict(train[INPUTS])
    assert 0.97 < fitted.sum() / train.sale_price.sum() < 0.997


def test_the_figures_that_the_questions_quote():
    run = after_vote("log-model-in-dollars")
    assert (round(run.plain_r2, 2), round(run.log_r2, 2)) == (0.71, 0.01)
    assert all(run.in_dollars[run.worst_first[:2]] > 1e6)
    assert round(np.exp(0.15), 2) == 1.16


def test_the_table_of_200_splits_in_a_question_is_what_the_lesson_computes():
    lesson, question = after(LESSON, "share = "), bank.find("credit-for-the-log")
    for houses in (lesson.houses, datasets.ames(under_sq_ft=4000)):
        plain, logs = lesson.compare_on_200_splits(houses)
        scores = f"{np.median(plain):.2f} | {np.median(logs):.2f} | {np.sum(logs > plain)} |"
        (row,) = (line for line in question.statement().splitlines() if f"{len(houses):,}" in line)
        assert row.endswith(scores)


@pytest.mark.parametrize(
    ("question_id", "answer"),
    [
        ("place-the-dot", '{"horizontal": "240k", "vertical": "-25k"}'),
        ("log-miss-in-money", '"197k"'),
    ],
)
def test_an_answer_in_thousands_may_end_in_k(question_id, answer):
    question = bank.find(question_id)
    assert judged(question, f"{question.variable} = {answer}").correct
