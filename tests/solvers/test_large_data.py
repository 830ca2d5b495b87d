"""The routes that only large tables take, against the optimality conditions and plain algebra."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Ridge, RidgeCV

from linreg import elastic_net, elastic_net_path, lasso, ridge, ridge_cv
from linreg.solvers import equations, following, screening
from linreg.solvers.gram import Columns, Gram
from linreg.solvers.moments import Moments
from linreg.solvers.path import default_lams, solve_path
from linreg.solvers.single_precision import refined_ridge
from linreg.solvers.uncentred import Uncentred, is_near_zero

TALL, WIDE = (400, 170), (50, 1100)
KINDS = ["plain", "correlated", "twins", "dummies", "units", "far from zero"]


def sample(shape, kind="plain"):
    rng = np.random.default_rng(shape)
    X, p = rng.normal(size=shape), shape[1]
    X = {
        "plain": X + 0.5,
        "correlated": X.cumsum(axis=1) / np.sqrt(np.arange(1, p + 1)),
        "twins": X[:, rng.integers(0, p // 2, p)],
        "dummies": np.eye(10)[rng.integers(0, 10, shape)].reshape(len(X), -1)[:, :p],
        "units": X * 10 ** rng.uniform(-3, 3, p),
        "far from zero": np.round(8 * X) + 2.0**40,
    }[kind]
    used = centre(X)[:, rng.choice(p, 8)]
    return X, used / (used.std(axis=0) + 1e-9) @ rng.normal(size=8) + rng.normal(size=len(X)) + 5


def centre(values):
    values = values - values[0]
    return values - values.mean(axis=0)


def assert_optimal(X, y, W, lam1, lam2):
    X, y = centre(X), centre(y)
    pull = (y - W @ X.T) @ X - lam2 * W
    missed = np.where(W == 0, np.abs(pull) - lam1 / 2, np.abs(pull - lam1 / 2 * np.sign(W)))
    assert (missed <= 1e-11 * np.linalg.norm(X, axis=0) * np.linalg.norm(y)).all()


def count_calls(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or function(*a, **k))
    return calls


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("shape", [TALL, WIDE])
def test_single_fits_are_optimal_from_empty_to_dense(shape, kind):
    X, y = sample(shape, kind)
    top = 2 * np.abs(centre(y) @ centre(X)).max()
    for lam1, lam2 in [(1.1 * top, 0), (top / 3, 0), (top / 500, 0), (top / 50, 100), (0, 30)]:
        fit = elastic_net(X, y, lam1, lam2)
        assert_optimal(X, y, fit.coef, lam1, lam2)
        assert_allclose(fit.intercept, y.mean() - X.mean(axis=0) @ fit.coef, rtol=1e-10)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("mix", [0, 0.3, 1])
def test_wide_paths_are_optimal(kind, mix):
    X, y = sample(WIDE, kind)
    path = elastic_net_path(X, y, mix=mix)
    lams = path.lams[:, None]
    assert_optimal(X, y, path.coefs, mix * lams, (1 - mix) * lams)


@pytest.mark.parametrize("shape", [TALL, WIDE])
def test_of_identical_columns_the_first_wins_the_lasso(shape):
    X, y = sample(shape)
    lam = 0.2 * np.abs(centre(y) @ X).max()
    assert_allclose(lasso(np.c_[X, X], y, lam).coef, np.r_[lasso(X, y, lam).coef, 0 * X[0]])


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(400, 170), (170, 400)])
def test_ridge_and_its_leave_one_out_error_are_those_of_scikit_learn(shape, order):
    X, y = sample(shape)
    X = np.array(X, order=order)
    peer = Ridge(7).fit(X, y)
    assert_allclose(ridge(X, y, 7).params, [peer.intercept_, *peer.coef_], rtol=0, atol=1e-12)
    errors = RidgeCV([1, 50], store_cv_results=True).fit(X, y).cv_results_
    assert_allclose(ridge_cv(X, y, [1, 50]).cv_mse, errors.mean(axis=0), rtol=1e-9)


@pytest.mark.parametrize("unit", [1e-100, 1e-22, 1e-19, 1e19, 1e100])
def test_ridge_is_right_beyond_the_range_of_single_precision(unit):
    X, y = sample(TALL)
    assert_allclose(ridge(X * unit, y, 7 * unit**2).coef * unit, ridge(X, y, 7).coef, atol=1e-12)


@pytest.mark.parametrize("shape", [(30, 8), (8, 30)])
def test_single_precision_serves_only_where_it_is_enough(shape):
    X, y = sample(shape)
    expected = np.linalg.solve(X.T @ X + 0.5 * np.eye(shape[1]), y @ X)
    assert_allclose(refined_ridge(Columns(X, y), 0.5), expected, rtol=0, atol=1e-13)
    X[:, 1] = X[:, 0]
    X[1] = X[0]
    assert refined_ridge(Columns(X, y), 1e-5) is None


def test_uncentred_columns_behave_as_a_centred_copy():
    X, y = sample((7, 5))
    lazy, Z, y = Uncentred(X, centre(y)), centre(X), centre(y)
    for ours, expected in [
        (lazy.X, Z),
        (lazy.times(X[:2]), X[:2] @ Z.T),
        (lazy.transpose_times(X.T), X.T @ Z),
        (lazy.take(np.array([3, 1])), Z.T[[3, 1]]),
        (lazy.norms, np.linalg.norm(Z, axis=0)),
        (lazy.sizes, np.linalg.norm(X, axis=0)),
        (Columns(Z, y, X.mean(axis=0)).sizes, np.linalg.norm(X, axis=0)),
        (lazy.primal.matrix, Z.T @ Z),
        (lazy.dual.matrix, Z @ Z.T),
    ]:
        assert_allclose(ours, expected, atol=1e-13)


@pytest.mark.parametrize(("column", "near"), [(0, True), (0.1, False), (1e9, False)])
def test_one_column_far_from_zero_has_the_table_centred_first(column, near):
    X, y = sample(TALL)
    X[:, 3] = column
    assert is_near_zero(X) == near
    scatter = Moments.of(X, y).scatter
    assert_allclose(scatter, 399 * np.cov(centre(np.c_[X, y]).T), atol=1e-11)
    assert_array_equal(scatter[3], 0)
    assert ridge(X, y, 1).coef[3] == lasso(X, y, 1e-9).coef[3] == 0


@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"intercept": False}])
def test_tall_data_with_enough_columns_to_be_worth_a_copy(options):
    X, y = sample((450, 400))
    X += 30 * options.get("intercept", True)
    for mix in (0, 0.5):
        whole = elastic_net_path(X, y, [400], mix=mix, **options)  # by the whole Gram matrix
        fit = elastic_net(X, y, 400 * mix, 400 * (1 - mix), **options)
        assert_allclose(fit.coef, whole.coefs[0], rtol=0, atol=1e-11)
        assert_allclose(fit.intercept, whole.intercepts[0], rtol=1e-9)


def test_a_sparse_fit_never_forms_the_whole_gram_matrix(monkeypatch):
    X, y = sample(TALL)
    whole = count_calls(monkeypatch, Uncentred, "column_products")
    rounds = count_calls(monkeypatch, screening, "follow")
    lasso(X, y, 0.2 * np.abs(centre(y) @ X).max())
    assert not whole
    assert 0 < len(rounds) <= 3
    lasso(X, y, 1e-3)
    assert len(whole) == 1


@pytest.mark.parametrize("kind", ["plain", "twins"])
@pytest.mark.parametrize(("shape", "mix"), [((200, 60), 1), ((200, 60), 0.5), (WIDE, 0.5)])
def test_guesses_seldom_need_the_active_set_method(monkeypatch, shape, mix, kind):
    careful = count_calls(monkeypatch, following, "minimise")
    factors = count_calls(monkeypatch, equations, "shifted_cholesky")
    elastic_net_path(*sample(shape, kind), mix=mix)
    assert len(careful) <= 10
    assert len(factors) <= 250


def test_one_factor_serves_a_straight_stretch_of_the_path(monkeypatch):
    X, y = sample((90, 30))
    gram, factors = (
        Gram(X.T @ X, y @ X, y @ y),
        count_calls(monkeypatch, equations, "shifted_cholesky"),
    )
    solve_path(gram, default_lams(gram, 1, count=1000), np.zeros(1000))
    assert len(factors) < 100
