import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import lars_path

from linreg import elastic_net, elastic_net_path, lasso_path, ols, ridge_path


def sample(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + 3
    return X, X[:, :3] @ [2, -1, 0.5] + rng.normal(size=n)


def test_diabetes_variables_enter_and_drop_in_the_published_order(reference_data):
    folder = reference_data / "published"
    expected = json.loads((folder / "expected.json").read_text())["lars_diabetes"]
    table = pd.read_csv(folder / "diabetes.csv")
    X = table.drop(columns="y")
    X = (X - X.mean()) / (X.std(ddof=0) * np.sqrt(len(X)))
    path = lasso_path(X, table.y, np.geomspace(2000, 0.5, 2000))
    changes = np.diff((path.coefs != 0).astype(int), axis=0)
    steps, columns = changes.nonzero()
    assert list(changes[steps, columns] * (columns + 1)) == expected["actions"]
    knots = 2 * len(X) * np.array(expected["knots_sklearn_alpha_computed_only"][:-1])
    assert ((path.lams[steps] > knots) & (knots > path.lams[steps + 1])).all()
    at_1000 = path.coefs[np.abs(np.abs(path.coefs).sum(axis=1) - 1000).argmin()]
    assert list(np.flatnonzero(at_1000) + 1) == expected["active_at_l1_norm_1000"]


@pytest.mark.parametrize("shape", [(50, 8), (80, 40), (20, 60)])
def test_the_lasso_path_is_that_of_least_angle_regression(shape):
    X, y = sample(*shape)
    alphas, _, knots = lars_path(X - X.mean(axis=0), y - y.mean(), method="lasso")
    path = lasso_path(X, y)
    expected = [np.interp(-path.lams / (2 * len(y)), -alphas, weights) for weights in knots]
    assert_allclose(path.coefs.T, expected, atol=1e-9)


@pytest.mark.parametrize("shape", [(50, 8), (80, 40), (10, 90)])
@pytest.mark.parametrize("mix", [0, 0.3, 1])
@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"intercept": False}])
def test_each_row_is_the_single_fit_in_the_order_given(shape, mix, options):
    X, y = sample(*shape)
    lams = np.random.default_rng(0).permutation([0, 5, 5, 1e9, *np.geomspace(0.1, 200, 11)])
    path = elastic_net_path(X, y, lams, mix=mix, **options)
    assert_array_equal(path.lams, lams)
    for k, lam in enumerate(lams):
        fit = elastic_net(X, y, mix * lam, (1 - mix) * lam, **options)
        assert_allclose(path.coefs[k], fit.coef, rtol=1e-7)
        assert_allclose(path.predict(X)[:, k], fit.fitted, rtol=1e-7)


@pytest.mark.parametrize("mix", [0, 0.3, 1])
@pytest.mark.parametrize("units", [1, [1e4, 1e-3, 1]])
def test_the_default_grid_runs_from_nothing_to_least_squares(mix, units):
    X, y = sample(60, 3)
    X, y = X * units, 1e5 * y
    path, full = elastic_net_path(X, y, mix=mix), ols(X, y)
    assert len(path.lams) == 100
    assert (np.diff(path.lams) < 0).all()
    assert_allclose(path.coefs[-1], full.coef, rtol=0.01)
    assert path.predict(X)[:, 0].std() < 0.02 * full.fitted.std()
    if mix:
        assert not path.coefs[0].any()
        assert path.coefs[1].any()


def test_a_constant_y_has_a_path_of_zeros():
    path = lasso_path([1, 2, 4], [3, 3, 3])
    assert not path.coefs.any()
    assert_array_equal(path.intercepts, 3)


def test_a_path_is_read_only_and_knows_its_scales():
    path = ridge_path({"a": [0, 4], "c": [1, 1]}, [1, 2], 1.0, standardize=True)
    assert_array_equal(path.scales, [2, 1])
    assert "Ridge path" in path.to_html()
    assert "Ridge path" in path.to_markdown()
    with pytest.raises(ValueError, match="read-only"):
        path.coefs[0] = 0


@pytest.mark.parametrize("lams", [[], [1, -1], [np.nan], [np.inf], "all", [[1, 2]], range(10**8)])
def test_bad_penalties_are_named(lams):
    with pytest.raises(ValueError, match="lams"):
        lasso_path([1, 2, 3], [2, 4, 9], lams)


@pytest.mark.parametrize("mix", [-0.1, 1.1, None, 1e-320])
def test_a_bad_mix_is_named(mix):
    with pytest.raises(ValueError, match="mix"):
        elastic_net_path([1, 2, 3], [2, 4, 9], mix=mix)


def test_a_lasso_path_may_end_at_zero_on_dependent_columns():
    X, y = np.array([[1.0, 2, 4, 7]] * 2).T, [1, 3, 2, 6]  # Sxx = 21, Sxy = 15
    coefs = lasso_path(X, y, [2, 0, 10]).coefs
    # The lasso fixes only the twins' total, and that their signs agree.
    assert_allclose(coefs.sum(axis=1), [14 / 21, 15 / 21, 10 / 21], rtol=1e-13)
    assert (coefs >= 0).all()
    assert_allclose(coefs[1], [15 / 42, 15 / 42], rtol=1e-13)
