import numpy as np
import pytest
from sklearn import metrics

from course_lib import widgets
from course_lib.content import bank
from tests.claims.rerun import after, after_vote

LESSON = "02_one_bad_miss"
each_seed = pytest.mark.parametrize("seed", range(8))


def ratio(errors):
    return np.sqrt(np.mean(errors**2)) / np.mean(abs(errors))


def test_the_worked_examples():
    run = after(LESSON, "np.var(sizes)")
    assert (run.squares[-1], run.squares.sum()) == (3600, 4050)
    for moved in (run.on_most_expensive, run.on_cheapest):
        assert metrics.root_mean_squared_error(run.actual, moved) == pytest.approx(28.460499)
    assert abs(run.actual - run.on_cheapest).argmax() == run.actual.argmin()
    for sizes, scores in ((run.sizes_a, [25, 25, 25, 25]), (run.sizes_b, [0, 25, 61.237244, 150])):
        found = [np.median(sizes), sizes.mean(), np.sqrt(np.mean(sizes**2)), sizes.max()]
        assert found == pytest.approx(scores)
    assert run.squares.mean() == run.sizes.mean() ** 2 + run.sizes.var() == 810


def test_only_the_median_stays_the_same_and_the_others_grow_in_the_order_of_the_recap():
    scores = after_vote("error-grows-hundredfold").scores
    assert [each[0] for each in scores.values()] == pytest.approx([10, 20, 28.460499, 60])
    for median, mae, rmse, largest in np.diff(list(scores.values())).T:
        assert 0 == median < mae < rmse < largest


@each_seed
def test_the_ratio_neither_proves_outliers_nor_rules_them_out(seed):
    run = after_vote("highest-ratio", seed)
    normal, with_outlier, laplace = run.ratios.values()
    assert run.happened == ["Laplace"]
    assert normal == pytest.approx(1.25, abs=0.015)
    assert laplace == pytest.approx(1.41, abs=0.03)
    assert with_outlier == pytest.approx(normal, abs=0.015)
    lesson = after(LESSON, "funnel = ", seed)
    assert lesson.funnel_ratio == pytest.approx(1.4, abs=0.04)
    assert np.array_equal(lesson.laplace, run.laplace)


def test_the_ratios_that_a_question_offers_to_try():
    assert ratio(np.array([0, 0, 10, 10])) == pytest.approx(1.41, abs=0.005)
    assert ratio(np.array([0, 0, 0, 0, 0, 7])) > 2


@each_seed
def test_removing_the_largest_errors_lowers_the_score_far_more_than_the_scope_does(seed):
    run = after(LESSON, "easiest = ", seed)
    in_scope = np.sqrt(np.mean(run.test["error_size"][run.test["gr_liv_area"] < 4000] ** 2))
    assert run.easiest_rmse < 0.85 * in_scope and in_scope <= run.rmse + 1e-6


def test_the_ames_houses_are_as_the_prose_and_the_task_describe_them():
    run = after(LESSON, "worst = ")
    worst = run.worst
    assert list(worst["sale_price"] < worst["predicted"]) == [True, True, False, False, False]
    assert list(worst["sale_condition"] == "Partial") == [True, True, False, False, True]
    assert list(worst["gr_liv_area"] > 4000) == [True, True, True, False, False]
    task, names = bank.find("score-within-scope"), dict(vars(run))
    exec(task.answer.solution, names)
    assert sum(~names["in_scope"]) == 3
    before, within = round(run.rmse, -3), round(names["scope_rmse"], -3)
    assert f"from about {before:,.0f} to about {within:,.0f}" in task.solution


@pytest.mark.parametrize(("house", "area"), [(1, 52), (2, 60), (3, 68)])
def test_a_dot_dragged_to_the_top_moves_the_scores_in_order_and_pulls_the_mse_line(house, area):
    def scores(scene):
        return np.array([float(readout.value) for readout in scene.readouts])

    def left_end(scene):
        return next(each.y for each in scene.panels[0].handles if each.name == "Line, left end")

    widget = widgets.playground("good", metrics=["medae", "mae", "rmse", "max_error"])
    start = widget.scene
    rises = scores(widget.drag(f"House {house}", area, 160)) - scores(start)
    assert list(rises) == sorted(rises)
    assert left_end(widget.press("Best line for MSE")) - left_end(start) > 15
    assert abs(left_end(widget.press("Best line for MAE")) - left_end(start)) < 7


def test_the_figures_that_its_questions_quote():
    actual, predicted = bank.find("five-forecasts-sorted").case().given.values()
    assert list(actual - predicted) == [1, -3, 5, -11, -2]
    exec(bank.find("score-seven-repairs").answer.given, names := {"np": np})
    residuals = names["hours_actual"] - names["hours_predicted"]
    assert min(residuals) == -17 and max(residuals) < 17
    assert ratio(after(LESSON, "sizes_b = ").sizes_b) == pytest.approx(2.5, abs=0.06)
