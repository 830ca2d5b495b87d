"""Single penalised fits, against the optimality conditions, exact arithmetic and scikit-learn."""

import numpy as np
import pandas as pd
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNet, Lasso, Ridge

from linreg import elastic_net, elastic_net_path, lasso, ridge


def independent(rng, n, p):
    return rng.normal(size=(n, p))


def correlated(rng, n, p):
    return rng.normal(size=(n, 1)) + 10 ** rng.uniform(-7, -1) * rng.normal(size=(n, p))


def duplicated(rng, n, p):
    X = rng.normal(size=(n, p))
    return X[:, rng.integers(0, p // 2 + 1, p)] * rng.choice([1, 1, -1, 2], p)


def with_constants(rng, n, p):
    return np.where(rng.random(p) < 0.4, rng.choice([0, 0.1, 5], p), rng.normal(size=(n, p)))


def badly_scaled(rng, n, p):
    return (rng.normal(size=(n, p)) + rng.normal(size=(n, 1))) * 10 ** rng.uniform(-8, 8, p)


def dummies(rng, n, p):
    fine = rng.integers(0, p, n)
    levels = [fine, fine // 3, rng.integers(0, 3, n)]  # the second is nested in the first
    return np.column_stack([np.eye(level.max() + 1)[level] for level in levels])


def tied(rng, n, p):
    return rng.integers(-1, 2, (n, p)).astype(float)


def wide(rng, n, p):
    return rng.normal(size=(n, n + 4 * p)) + rng.choice([0, 3]) * rng.normal(size=(n, 1))


def low_rank(rng, n, p):
    return rng.normal(size=(n, 3)) @ rng.normal(size=(3, p))


DESIGNS = [
    independent, correlated, duplicated, with_constants, badly_scaled, dummies, tied, wide, low_rank
]  # fmt: skip
designs = pytest.mark.parametrize("design", DESIGNS)
seeds = st.integers(0, 10**6)


def draw(design, seed):
    rng = np.random.default_rng(seed)
    n, p = rng.integers(3, 60), rng.integers(1, 30)
    X = design(rng, n, p)
    if design is tied:
        return rng, X, rng.integers(-2, 3, n).astype(float)
    truth = rng.normal(size=X.shape[1]) / np.where(X.std(axis=0) > 1e-15, X.std(axis=0), 1)
    return rng, X, X @ truth + rng.choice([0, 0.1, 3]) * rng.normal(size=n) + rng.normal()


def centre(values):
    values = values - values[0]
    return values - values.mean(axis=0)


def assert_optimal(X, y, w, lam1, lam2):
    """The conditions, from X itself and each column in its own units. Zeros must be exact."""
    pull = X.T @ (y - X @ w) - lam2 * w
    missed = np.where(w == 0, np.abs(pull) - lam1 / 2, np.abs(pull - lam1 / 2 * np.sign(w)))
    assert (missed <= 1e-8 * np.linalg.norm(X, axis=0) * np.linalg.norm(y)).all()
    assert not w[~X.any(axis=0)].any()
    assert not np.signbit(w[w == 0]).any()
    return missed


@designs
@given(seed=seeds, intercept=st.booleans(), standardize=st.booleans())
def test_every_fit_meets_its_optimality_conditions(design, seed, intercept, standardize):
    rng, X, y = draw(design, seed)
    Z, target = (centre(X), centre(y)) if intercept else (X, y)
    scale = np.sqrt((Z**2).mean(axis=0)) + ~Z.any(axis=0) if standardize else 1
    Z = Z / scale
    lam1 = 2 * np.abs(Z.T @ target).max() * 10 ** rng.uniform(-5, 0.1)
    lam2 = len(y) * 10 ** rng.uniform(-8, 1)
    for penalties in [(lam1, 0), (0, lam2), (lam1, lam2)]:
        fit = elastic_net(X, y, *penalties, intercept=intercept, standardize=standardize)
        missed = assert_optimal(Z, target, fit.coef * scale, *penalties)
        if penalties[0]:
            # Also as a share of λ₁, down to what rounding the weights to doubles must cost.
            norms = np.linalg.norm(Z, axis=0)
            rounding = 4e-15 * norms * (np.abs(fit.coef * scale) @ norms)
            assert (missed <= 1e-8 * lam1 + rounding).all()
        if intercept:
            assert abs(fit.residuals.mean()) <= 1e-8 * np.abs(y).max()


@designs
@settings(max_examples=6)
@given(seed=seeds, mix=st.sampled_from([0, 0.05, 0.9, 1, 1]))
def test_every_point_of_a_default_path_is_optimal(design, seed, mix):
    _, X, y = draw(design, seed)
    path = elastic_net_path(X, y, mix=mix)
    for lam, w in zip(path.lams, path.coefs, strict=True):
        assert_optimal(centre(X), centre(y), w, mix * lam, (1 - mix) * lam)


@designs
@settings(max_examples=10)
@given(seed=seeds)
def test_column_order_and_a_shift_of_y_change_nothing(design, seed):
    rng, X, y = draw(design, seed)
    order, lam = rng.permutation(X.shape[1]), 0.05 * np.abs(centre(X).T @ y).max()
    close = 1e-7 * (1 + np.abs(y).max())
    for penalties in [(lam, 0), (0, 1), (lam, 1)]:
        fit = elastic_net(X, y, *penalties)
        moved = elastic_net(X[:, order], y + 1000, *penalties)
        assert_allclose(moved.fitted, fit.fitted + 1000, rtol=0, atol=close)
        if penalties[1] or (design is independent and len(y) > X.shape[1]):  # w is unique
            assert (np.abs(moved.coef - fit.coef[order]) * X.std(axis=0)[order] <= close).all()


@pytest.mark.parametrize("shape", [(40, 6), (12, 30)])
def test_the_conversions_to_scikit_learn(shape):
    rng = np.random.default_rng(1)
    X = rng.normal(size=shape) + 2
    y, n = X[:, :3] @ [3, -2, 1] + rng.normal(size=shape[0]), shape[0]
    tight = {"tol": 1e-14, "max_iter": 100_000}
    alpha = 7 / (2 * n) + 3 / n
    pairs = [
        (ridge(X, y, 3), Ridge(3)),
        (lasso(X, y, 7), Lasso(7 / (2 * n), **tight)),
        (elastic_net(X, y, 7, 3), ElasticNet(alpha, l1_ratio=7 / (2 * n * alpha), **tight)),
    ]
    for ours, theirs in pairs:
        theirs.fit(X, y)
        assert_allclose(ours.params, [theirs.intercept_, *theirs.coef_], rtol=1e-9)

    # RSS/2n with a penalty λ: the gradient of that objective itself must vanish.
    lam, Z = 0.2, centre(X)
    w = Ridge(2 * n * lam).fit(X, y).coef_
    assert_allclose(Z.T @ (y - Z @ w) / n, 2 * lam * w, atol=1e-12)
    assert_allclose(ridge(X, y, 2 * n * lam).coef, w, rtol=1e-9)
    w = Lasso(lam, **tight).fit(X, y).coef_
    assert_allclose((Z.T @ (y - Z @ w) / n)[w != 0], lam * np.sign(w[w != 0]), rtol=1e-9)
    assert_allclose(lasso(X, y, 2 * n * lam).coef, w, rtol=1e-9)


def exact_ridge(X, y, lam):
    X, y = (sympy.Matrix(a).applyfunc(sympy.Rational) for a in (X, y))
    X -= sympy.ones(X.rows, X.rows) * X / X.rows
    system = X.T * X + sympy.Rational(lam) * sympy.eye(X.cols)
    return np.array(system.LUsolve(X.T * y), dtype=float).ravel()


@pytest.mark.parametrize("lam", [1e-14, 1e-6, 1.0])
@pytest.mark.parametrize("kind", ["powers", "twins", "units", "wide units"])
def test_ridge_keeps_its_digits_where_a_gram_matrix_would_not(kind, lam):
    rng = np.random.default_rng(2)
    x, base = np.linspace(1, 3, 12), rng.normal(size=(12, 4))
    X = {
        "powers": x[:, None] ** np.arange(1, 8),
        "twins": base[:, [0, 0, 1, 2]] * [1e6, 1e6, 1, 1e-4],
        "units": base * [1e9, 1, 1e-9, 1e3],
        "wide units": base.T[:, :7] * [1e9, 1, 1e-5, 1e3, 1, 1e-2, 1e-7],
    }[kind]
    y = rng.normal(size=len(X))
    assert_allclose(ridge(X, y, lam).coef, exact_ridge(X, y, lam), rtol=1e-7)


@pytest.mark.parametrize("n", [12, 30, 200])
@pytest.mark.parametrize("span", [(0, 1), (1, 3), (0, 10), (10, 20)])
def test_ridge_on_raw_powers_is_optimal_or_refused(n, span):
    rng = np.random.default_rng(n)
    X, y = rng.uniform(*span, (n, 1)) ** np.arange(1, 16), rng.normal(size=n)
    refused = []
    for lam in [0, *np.logspace(-20, 12, 17)]:
        try:
            w = ridge(X, y, lam).coef
        except ValueError as error:
            assert "standardize=True" in str(error)
            refused.append(lam)
        else:
            assert_optimal(centre(X), centre(y), w, 0, lam)
    assert 1e12 not in refused
    ridge(X, y, 1e-6, standardize=True)  # the advice works


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_lasso_does_not_stop_early(order):
    X = np.array([[1, 1, -1, -1], [1.01, 0.99, -0.99, -1.01]]).T
    fit = lasso(X[:, order], X.sum(axis=1), 0.08)
    assert_allclose(fit.coef, np.array([0.99, 1.0])[order], rtol=1e-10)


def test_ridge_leaves_the_intercept_alone():
    assert_allclose(ridge([-1, 0, 1], [98, 100, 102], 1).params, [100, 4 / 3], rtol=1e-14)


def test_identical_columns_share_under_the_elastic_net_and_the_first_wins_the_lasso():
    X, y = np.array([[1.0, 2, 4, 7]] * 3).T, [1, 3, 2, 6]  # Sxx = 21, Sxy = 15
    assert_allclose(elastic_net(X, y, 2, 7).coef, [14 / 70] * 3, rtol=1e-12)
    assert_allclose(lasso(X, y, 2).coef, [14 / 21, 0, 0], rtol=1e-14)


FITS = {
    "ridge": lambda X, y, lam, **options: ridge(X, y, lam, **options),
    "lasso": lambda X, y, lam, **options: lasso(X, y, lam, **options),
    "elastic_net": lambda X, y, lam, **options: elastic_net(X, y, lam, lam, **options),
}


@pytest.mark.parametrize("fit", FITS.values(), ids=FITS)
class TestAwkwardInput:
    def test_columns_are_matched_by_name(self, fit):
        X = pd.DataFrame({"a": [0, 1, 0, 2], "b": [0, 0, 1, 3]})
        model = fit(X, 1 + 2 * X.a + 10 * X.b, 1e-10)
        assert_allclose(model.predict(pd.DataFrame({"b": [5], "a": [1]})), [53])
        with pytest.raises(ValueError, match="'a'"):
            model.predict(pd.DataFrame({"b": [5]}))

    @pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])
    def test_a_large_offset_costs_nothing(self, fit, dtype):
        x = (1_700_000_000 + 128 * np.array([0, 1, 2, 3, 5])).astype(dtype)
        assert_allclose(fit(x, [1, 2, 3, 4, 6], 1e-12).params, [-13281249, 1 / 128], rtol=1e-13)

    @pytest.mark.parametrize("standardize", [False, True])
    @pytest.mark.parametrize("lam", [0, 1e-9])
    def test_a_constant_column_gets_no_weight(self, fit, standardize, lam):
        model = fit({"x": [1, 2, 3, 4], "c": [5] * 4}, [3, 5, 7, 9], lam, standardize=standardize)
        assert_allclose(model.params, [1, 2, 0], rtol=1e-8)

    def test_standardising_does_not_magnify_a_last_bit(self, fit):
        X = {"x": [1, 2, 3, 4], "c": [0.3, 0.1 + 0.2, 0.3, 0.3]}
        assert fit(X, [3, 9, 7, 9], 0.01, standardize=True).selected == ("x",)

    @pytest.mark.parametrize("shift", [2, 1e6])
    def test_no_penalty_gives_the_smallest_least_squares_fit(self, fit, shift):
        x = np.array([0.1, 0.2, 0.3, 0.7])
        weights = fit(np.c_[x, x + shift], [1, 3, 2, 6], 0).coef
        assert_allclose(weights, [320 / 83] * 2, rtol=1e-14 * shift)

    def test_without_an_intercept(self, fit):
        model = fit([1, 2, 3], [11, 10, 12], 0, intercept=False)
        assert_allclose([*model.params, model.r_squared], [67 / 14, -593 / 28])

    def test_a_column_shaped_y(self, fit):
        assert_array_equal(
            fit([1, 2, 3], [[2], [4], [6]], 1).residuals, fit([1, 2, 3], [2, 4, 6], 1).residuals
        )

    @pytest.mark.parametrize("lam", [0, 1])
    def test_one_row_or_a_constant_y_leaves_only_the_intercept(self, fit, lam):
        assert_array_equal(fit([[1, 2]], [7], lam).params, [7, 0, 0])
        assert_array_equal(fit([1, 2, 4], [0.1] * 3, lam).params, [0.1, 0])

    @pytest.mark.parametrize("unit", [1e-130, 1e130])
    def test_standardised_fits_ignore_the_units_of_x(self, fit, unit):
        _, X, y = draw(independent, 3)
        scaled = fit(X * unit, y, 2, standardize=True)
        assert_allclose(scaled.coef * unit, fit(X, y, 2, standardize=True).coef, rtol=1e-9)

    def test_an_enormous_penalty_leaves_the_mean(self, fit):
        assert_allclose(fit([1, 2, 3], [2, 4, 9], 1e300).params, [5, 0], atol=1e-290)

    def test_the_input_is_not_changed(self, fit):
        _, X, y = draw(wide, 4)
        before = X.copy(), y.copy()
        fit(X[::2], y[::2], 1, standardize=True)
        assert_array_equal(X, before[0])
        assert_array_equal(y, before[1])

    @pytest.mark.parametrize("lam", [-1, np.nan, np.inf, "1", None, [1, 2], True])
    def test_a_bad_penalty_is_named(self, fit, lam):
        with pytest.raises(ValueError, match="lam"):
            fit([1, 2, 3], [2, 4, 9], lam)

    def test_a_missing_value_or_a_bad_option_is_named(self, fit):
        with pytest.raises(ValueError, match="row 2"):
            fit([1, 2, 3, 4], [3, 5, np.nan, 9], 1)
        with pytest.raises(ValueError, match="standardize"):
            fit([1, 2, 3], [2, 4, 9], 1, standardize="no")


def test_a_fit_shows_its_penalties_and_what_it_kept():
    X, y = {"a": [1, -1, 1, -1], "<b>": [1, 1, -1, -1]}, [4, -2, 2, -4]
    assert "λ: 10\nfeatures kept: 1 of 2" in repr(lasso(X, y, 10))
    assert "λ₁: 2\nλ₂: 3\npenalty on: standardised" in repr(
        elastic_net(X, y, 2, 3, standardize=True)
    )
    assert "<b>" not in ridge(X, y, 1).to_html()
