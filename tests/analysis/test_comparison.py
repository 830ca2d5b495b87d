import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, scale

from linreg import analyze
from linreg.analysis import splits
from linreg.analysis.comparison import LASSO_STEPS, MODELS, RIDGE_PER_ROW, compare
from linreg.analysis.features import features_of
from linreg.tables import read_table


def test_held_out_predictions_are_those_of_a_scikit_learn_pipeline(sales):
    sales.loc[::7, "area"] = np.nan
    report = analyze(sales, "price")
    steps = make_column_transformer(
        (SimpleImputer(add_indicator=True), ["area", "rooms"]),
        (OneHotEncoder(drop="first"), ["zone", "pool"]),
    )
    folds = PredefinedSplit(report.held_out.fold)
    peer = cross_val_predict(make_pipeline(steps, LinearRegression()), sales, sales.price, cv=folds)
    assert_allclose(report.held_out.prediction, peer, rtol=1e-9)
    rmse = np.sqrt(np.mean((sales.price - peer) ** 2))
    assert report.scores.rmse["least squares"] == pytest.approx(rmse)


def ridge_at(step, X, y):
    return Ridge(len(y) * RIDGE_PER_ROW[step])


def lasso_at(step, X, y):
    largest = np.abs(scale(X).T @ (y - y.mean())).max() / len(y)
    return Lasso(largest * np.geomspace(1, 1e-4, LASSO_STEPS)[step], tol=1e-12)


@pytest.mark.parametrize(
    ("model", "at", "steps"),
    [("ridge", ridge_at, len(RIDGE_PER_ROW)), ("lasso", lasso_at, LASSO_STEPS)],
)
@pytest.mark.parametrize("n", [45, 210])  # a tall fold is scored from its sums of products
def test_a_penalised_model_is_tuned_as_a_plain_nested_loop_would(model, at, steps, n):
    rng = np.random.default_rng(3)
    X = rng.normal(size=(n, 6)) * [1, 10, 100, 1, 1, 1]
    y, block = X[:, 0] + rng.normal(size=n), np.arange(n) % 3

    def predict(step, train, held):
        scaler = StandardScaler().fit(X[train])
        fit = at(step, X[train], y[train]).fit(scaler.transform(X[train]), y[train])
        return fit.predict(scaler.transform(X[held]))

    def inner_error(step):
        pairs = [(block == 1, block == 2), (block == 2, block == 1)]
        return sum(np.sum((y[held] - predict(step, train, held)) ** 2) for train, held in pairs)

    expected = predict(min(range(steps), key=inner_error), block != 0, block == 0)
    plan = splits.Plan(block, False, n, "")
    ours = compare(features_of(pd.DataFrame(X).add_prefix("x")), y, plan, log=False, wide=False)
    assert_allclose(ours.predicted[model][block == 0], expected, atol=1e-8)


@pytest.mark.parametrize("in_time_order", [False, True])
def test_nothing_about_a_folds_other_rows_reaches_a_held_out_prediction(sales, in_time_order):
    sales.loc[::9, "area"] = np.nan
    plan = splits.Plan(np.arange(120) // 24, in_time_order, 120, "")

    def predictions_for_row_48(table):
        typed = read_table(table).data
        y = np.log(typed.pop("price").to_numpy())
        result = compare(features_of(typed), y, plan, log=True, wide=False)
        return [result.predicted[model][result.rows == 48].item() for model in MODELS]

    changed, last = sales.copy(), 119 if in_time_order else 71
    changed.loc[48:last, "price"] *= 100
    changed.loc[49:last, ["area", "zone"]] = 1e6, "elsewhere"
    assert_allclose(predictions_for_row_48(changed), predictions_for_row_48(sales), rtol=1e-12)
    changed.loc[0, "price"] *= 100  # whereas a training row does reach it
    assert not np.isclose(predictions_for_row_48(changed), predictions_for_row_48(sales)).any()


def test_screening_the_whole_table_picks_no_column_for_its_luck_with_the_target():
    rng = np.random.default_rng(7)
    table = pd.DataFrame(rng.normal(size=(40, 12))).add_prefix("x")
    table = table.assign(id=range(40), twice=2 * table.x0, same=1)
    targets = [rng.normal(size=40), table.x1 + rng.normal(size=40), table.twice + table.x5**3]
    for y in targets:
        columns = analyze(table.assign(y=y), "y").columns
        assert list(columns.index[~columns.used]) == ["id", "twice", "same", "y"]


def test_leaving_out_a_leak_gives_the_errors_of_a_table_that_never_had_it(sales):
    table = sales.assign(tax=0.01 * sales.price)
    screened = analyze(table, "price").scores
    pd.testing.assert_frame_equal(screened, analyze(sales, "price").scores)
    kept = analyze(table, "price", features=table.columns.drop("price")).scores
    assert (screened.rmse >= kept.rmse).all()


def test_group_folds_expose_a_model_that_only_remembers_groups():
    rng = np.random.default_rng(4)
    shop = np.repeat(np.arange(12), 10)
    table = {"shop": [f"s{i}" for i in shop], "x": rng.normal(size=120)}
    table["y"] = 5 * rng.normal(size=12)[shop] + rng.normal(size=120)
    assert analyze(table, "y").scores.r_squared["least squares"] > 0.8
    grouped = analyze(table, "y", group="shop", features=["shop", "x"])
    assert grouped.scores.r_squared["least squares"] < 0.1
    assert (grouped.held_out.fold.groupby(shop).nunique() == 1).all()


def test_time_folds_predict_each_period_from_the_past(sales):
    sales["year"] = np.random.default_rng(5).integers(2000, 2020, 120)
    held_out = analyze(sales, "price", features=["area"], time="year").held_out
    for _, period in held_out.groupby("fold"):
        now = sales.loc[period.index]
        past = sales[sales.year < now.year.min()]
        line = np.polyfit(past.area, past.price, 1)
        assert_allclose(period.prediction, np.polyval(line, now.area))
    assert held_out.fold.nunique() == 5


@pytest.mark.parametrize("sizes", [[100, 1, 1], [1, 1, 100], [1, 50, 1, 1, 1, 1, 1, 1, 90]])
def test_no_period_is_empty_however_uneven_the_times(sizes):
    times = pd.Series(np.repeat(np.arange(len(sizes), dtype=float), sizes))
    block = splits.by_time(times, 5).block_of
    assert np.unique(block).tolist() == list(range(min(len(sizes), 7)))
    assert (np.diff(block) >= 0).all()


def test_copies_of_a_row_share_a_fold_but_coincidences_do_not(sales):
    doubled = analyze(pd.concat([sales, sales]), "price").held_out.fold.to_numpy()
    assert (doubled[:120] == doubled[120:]).all()
    coarse = sales.assign(price=sales.price // 200)
    folds = analyze(coarse, "price", features=["pool"]).held_out.fold
    assert folds.value_counts().tolist() == [24] * 5


def test_the_comparison_does_not_depend_on_units(sales):
    rescaled = sales.assign(area=sales.area * 1e-9, price=sales.price * 1e12)
    assert_allclose(
        analyze(rescaled, "price").scores.rmse, analyze(sales, "price").scores.rmse * 1e12
    )


def test_on_pure_noise_no_model_appears_to_beat_the_mean():
    table = pd.DataFrame(np.random.default_rng(6).normal(size=(60, 31))).add_prefix("x")
    report = analyze(table, "x0")
    assert report.scores.r_squared.max() < 0.02
    assert any(
        "not clearly better than guessing the mean" in caution for caution in report.cautions
    )
