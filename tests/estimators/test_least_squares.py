import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from benchmarks.harness import peak_bytes
from linreg import datasets, exact, min_norm, ols
from linreg.linalg.rank import DependentColumns

seeds = st.integers(0, 10**6)


def digits(fit):
    data = fit.data
    truth = exact.least_squares(data.X, data.y, fit.has_intercept, data.weights)
    return exact.correct_digits(fit.params, truth)


def test_the_five_houses():
    houses = datasets.five_houses()
    fit = ols(houses[["sqft"]], houses["price"])
    assert fit.params.tolist() == [-6, 143 / 600]
    assert_allclose(fit.residuals, [5, -1.5, -3, -9.5, 9], rtol=1e-14)
    assert_allclose([fit.mse, fit.r_squared], [83 / 2, 20449 / 20532], rtol=1e-14)


def test_the_four_houses():
    houses = datasets.four_houses()
    fit = ols(houses[["area", "rooms", "built"]], houses["cost"])
    assert_allclose(461 * fit.params, [-3090750000, 40250, 58175000, 1500000], rtol=1e-15)
    assert (fit.mse, fit.r_squared, fit.df_residual) == (0, 1, 0)
    assert ols(houses["area"], houses["cost"]).leverage[2] == pytest.approx(741 / 755, rel=1e-14)


@pytest.mark.parametrize("estimator", [ols, min_norm])
class TestKnownTraps:
    def test_columns_are_matched_by_name(self, estimator):
        X = pd.DataFrame({"a": [0, 1, 0, 2], "b": [0, 0, 1, 3]})
        fit = estimator(X, 1 + 2 * X["a"] + 10 * X["b"])
        assert fit.predict(pd.DataFrame({"b": [5], "a": [1]})).tolist() == [53]
        with pytest.raises(ValueError, match="no column 'b'"):
            fit.predict(X[["a"]])

    @pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
    def test_an_offset_is_not_dependence(self, estimator, dtype):
        x = (1_700_000_000 + 128 * np.array([0, 1, 2, 3, 5])).astype(dtype)
        assert estimator(x, [1, 2, 3, 4, 6]).params.tolist() == [-13281249, 1 / 128]

    def test_r_squared_is_about_the_mean_without_an_intercept(self, estimator):
        fit = estimator([1, 2, 3], [11, 10, 12], intercept=False)
        assert_allclose([*fit.params, fit.r_squared], [67 / 14, -593 / 28], rtol=1e-14)
        assert fit.intercept == 0
        assert f"uncentred R²: {4489 / 5110:.4f}" in str(fit.summary())

    def test_a_column_shaped_y_does_not_broadcast(self, estimator):
        fit = estimator([1, 2, 3], [[2], [4], [6]])
        assert (fit.params.tolist(), fit.mse) == ([0, 2], 0)
        assert fit.residuals.shape == fit.predict([1, 2, 3]).shape == (3,)

    @pytest.mark.parametrize("level", [0.0, 0.1])
    def test_a_constant_y(self, estimator, level):
        fit = estimator([1, 2, 4], [level] * 3)
        assert (fit.params.tolist(), fit.mse) == ([level, 0], 0)
        assert "R²: undefined" in str(fit.summary())
        with pytest.raises(ValueError, match="y is constant"):
            _ = fit.r_squared

    def test_a_flag_must_be_a_flag(self, estimator):
        with pytest.raises(ValueError, match="intercept must be True or False"):
            estimator([1, 2, 3], [1, 2, 4], intercept="no")


def test_a_constant_column_is_named():
    X, y = {"x": [1, 2, 3, 4], "c": [5, 5, 5, 5]}, [3, 5, 7, 9]
    with pytest.raises(DependentColumns, match="'c' is constant") as caught:
        ols(X, y)
    assert caught.value.columns == pickle.loads(pickle.dumps(caught.value)).columns == ("c",)
    assert min_norm(X, y).params.tolist() == [1, 2, 0]
    assert_allclose(ols(X, y, intercept=False).params, [2, 1 / 5])


def test_columns_dependent_to_within_rounding_are_both_named():
    x = np.array([0.1, 0.2, 0.3, 0.7])
    X, y = np.c_[x, x + 2], [1, 3, 2, 6]
    with pytest.raises(ValueError, match="'x2' is a combination of 'x1'"):
        ols(X, y)
    assert_allclose(min_norm(X, y).coef, [320 / 83] * 2, rtol=1e-13)


def test_only_the_columns_involved_are_named():
    rng = np.random.default_rng(0)
    kind = np.arange(30) % 3
    X = {"area": rng.normal(size=30), "a": kind == 0, "b": kind == 1, "c": kind == 2}
    X |= {"age": rng.normal(size=30), "metres": X["area"] / 10.764}
    with pytest.raises(DependentColumns) as caught:
        ols(X, rng.normal(size=30))
    assert caught.value.built_from == {"c": ("a", "b"), "metres": ("area",)}


def test_too_few_rows():
    with pytest.raises(DependentColumns, match="2 parameters need at least 2 rows, and X has 1"):
        ols([3], [6])
    with pytest.raises(DependentColumns, match=r"X has 500\. Drop some columns"):
        ols(np.ones((500, 3000)), np.ones(500))
    assert ols([3], [6], intercept=False).params.tolist() == [2]
    assert min_norm([3], [6]).params.tolist() == [6, 0]
    assert min_norm([0, 0], [3, 4], intercept=False).mse == 12.5


@pytest.mark.parametrize("noise", [0, 1e-6, 1])
@pytest.mark.parametrize("gap", [1e-2, 1e-4, 1e-6, 1e-8, 1e-10, 1e-12])
def test_thirteen_digits_on_nearly_dependent_columns(gap, noise):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(40, 3))
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    assert digits(ols(X, 1 + X @ [1, 2, 3] + noise * rng.normal(size=40))) >= 13


@settings(max_examples=150)
@given(
    seeds,
    st.sampled_from([0, 1, 30]),
    st.floats(0, 5),
    st.floats(0, 5),
    st.sampled_from([0, 1e-8, 0.1]),
    st.sampled_from([0, 100]),
    st.booleans(),
    st.booleans(),
)
def test_thirteen_digits_in_any_units(seed, df, near, offset, noise, units, intercept, weighted):
    rng = np.random.default_rng(seed)
    n = 3 + intercept + df
    X = rng.normal(size=(n, 3))
    X[:, 2] = X[:, 0] - X[:, 1] + 10**-near * X[:, 2]
    X += 10**offset
    y = 5 * intercept + X @ [1, -2, 3] + noise * rng.normal(size=n)
    scale = 10 ** rng.uniform(-units, units, 4)
    weights = 10 ** rng.uniform(-2, 2, n) if weighted else None
    assert digits(ols(X * scale[:3], y * scale[3], intercept=intercept, weights=weights)) >= 13


def test_thirteen_digits_across_blocks_of_sorted_rows():
    rng = np.random.default_rng(2)
    x = np.sort(rng.uniform(1000, 1001, 20_000))
    assert digits(ols(np.c_[x, x**2], np.sin(9 * x), weights=rng.uniform(1, 2, len(x)))) >= 13


def test_residuals_and_predictions_keep_their_digits_when_terms_cancel():
    rng = np.random.default_rng(3)
    x, y = 1e11 + rng.uniform(0, 9, 20), rng.normal(size=20)
    b, w = exact.least_squares(x, y)
    fitted = [b + w * Fraction(value) for value in x]
    residuals = [Fraction(value) - f for value, f in zip(y, fitted, strict=True)]
    fit = ols(x, y)
    assert exact.correct_digits(fit.predict(x), fitted) >= 13
    assert exact.correct_digits(fit.residuals, residuals) >= 12
    assert exact.correct_digits([fit.rss], [sum(e * e for e in residuals)]) >= 13


def test_a_weight_near_zero_does_not_call_for_extended_precision():
    rng = np.random.default_rng(4)
    X = rng.normal(size=(2000, 3))
    y = X[:, 0] + rng.normal(size=2000)
    y -= ols(X, y).coef[2] * X[:, 2]
    fit = ols(X, y)
    assert abs(fit.coef[2]) < 1e-15
    assert fit._solution.low is None


def test_whole_weights_are_repeated_rows():
    x, y, counts = np.array([1, 2, 4, 7]), np.array([3, 1, 8, 9]), [1, 3, 2, 5]
    weighted, repeated = ols(x, y, weights=counts), ols(x.repeat(counts), y.repeat(counts))
    for name in ("params", "rss", "r_squared"):
        assert_allclose(getattr(weighted, name), getattr(repeated, name), rtol=1e-13)


@pytest.mark.parametrize("gap", [1, 1e-6])
def test_a_tall_fit_holds_one_copy_of_x_and_a_few_vectors(gap):
    rng = np.random.default_rng(5)
    X, y = rng.normal(size=(100_000, 20)), rng.normal(size=100_000)
    X[:, 1] = X[:, 0] + gap * X[:, 1]
    assert peak_bytes(lambda: ols(X, y).pvalues) < X.nbytes + 6 * y.nbytes


@settings(max_examples=150)
@given(seeds, st.integers(1, 9), st.integers(1, 9), st.integers(1, 9), st.booleans())
def test_min_norm_is_the_pseudo_inverse_at_any_shape_and_rank(seed, n, p, rank, intercept):
    rng = np.random.default_rng(seed)
    X = rng.integers(-3, 4, (n, rank)) @ rng.integers(-2, 3, (rank, p))
    y = rng.normal(size=n)
    centred = X - intercept * X.mean(axis=0)
    coef = np.linalg.pinv(centred, rtol=1e-11) @ (y - intercept * y.mean())
    fit = min_norm(X, y, intercept=intercept)
    assert_allclose(fit.coef, coef, rtol=1e-8, atol=1e-10)
    assert_allclose(fit.residuals, y - intercept * y.mean() - centred @ coef, atol=1e-8)
    assert_allclose(fit.predict(X), y - fit.residuals, atol=1e-9)
    assert fit.rank == np.linalg.matrix_rank(centred, rtol=1e-11) + intercept
    assert fit.leverage.sum() == pytest.approx(fit.rank)


def test_min_norm_keeps_a_column_in_small_units():
    rng = np.random.default_rng(6)
    big, small, y = 1e9 * rng.normal(size=9), 1e-9 * rng.normal(size=9), rng.normal(size=9)
    b, w_big, w_small = exact.least_squares(np.c_[big, small], y)
    fit = min_norm(np.c_[big, small, 2 * big], y)
    assert exact.correct_digits(fit.params, [b, w_big / 5, w_small, 2 * w_big / 5]) >= 13


def test_min_norm_on_wide_rows_of_wildly_different_sizes():
    fit = min_norm([[1e125, 0, 0], [0, 1e-138, 1e-138]], [1, 1], intercept=False)
    assert_allclose(fit.coef, [1e-125, 5e137, 5e137], rtol=1e-14)


def test_min_norm_averages_rows_that_differ_only_by_rounding():
    X = np.array([[0.1 + 0.2, 1, 2], [0.3, 1, 2]])
    assert_array_equal(min_norm(X, [1, 3]).params, [2, 0, 0, 0])


def test_min_norm_moves_the_intercept_when_a_dependence_involves_a_constant():
    x, y = np.array([1.0, 2, 3, 7]), [1, 3, 2, 6]
    b, w = exact.least_squares(x, y)  # b + wx = (b − w) + (w/2)x + (w/2)(x + 2)
    assert exact.correct_digits(min_norm(np.c_[x, x + 2], y).params, [b - w, w / 2, w / 2]) > 13


def test_a_square_design_is_given_every_reason():
    X = {"a": [1, 2, 4], "b": [2, 4, 8], "c": [0, 0, 0]}
    with pytest.raises(DependentColumns, match=r"of 'a'; 'c' is all zeros\. Drop 'b' and 'c',"):
        ols(X, [1, 2, 3], intercept=False)


def test_a_large_square_design_is_solved(monkeypatch):
    monkeypatch.setattr("linreg.estimators.least_squares.LONG_JOB", 1)
    assert ols([[1, 0], [0, 1], [0, 0]], [3, 4, 1]).params.tolist() == [1, 2, 3]


def test_min_norm_at_a_higher_rank():
    rng = np.random.default_rng(7)
    X, y = rng.normal(size=(90, 40)) @ rng.normal(size=(40, 60)), rng.normal(size=90)
    fit = min_norm(X, y, intercept=False)
    assert_allclose(fit.coef, np.linalg.pinv(X, rtol=1e-11) @ y, rtol=1e-9)
    assert "rank: 40 of 60" in repr(fit).splitlines()


def test_weights_alone_do_not_call_for_extended_precision():
    rng = np.random.default_rng(8)
    X = rng.normal(size=(200, 3))
    fit = ols(X, 1 + X @ [1, 2, 3] + rng.normal(size=200), weights=rng.uniform(5, 50, 200))
    assert fit._solution.low is None
    assert digits(fit) >= 13


def test_min_norm_does_not_build_on_two_nearly_equal_columns():
    x, z, y = np.random.default_rng(9).integers(-99, 99, (3, 30))
    X = np.c_[x, x + z / 2**30, z]
    fit = min_norm(X, y, intercept=False)
    assert_allclose(fit.coef, np.linalg.pinv(X, rtol=1e-13) @ y, rtol=1e-12)
