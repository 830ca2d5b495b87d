from itertools import islice

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import Lasso

from linreg.proximal import coordinate_descent, proximal_gradient, soft_threshold

RNG = np.random.default_rng(0)
X = np.column_stack([RNG.normal(size=(30, 5)) + RNG.normal(size=(30, 1)), np.zeros(30)])
Y = X @ [2, -1, 0, 0, 0.5, 0] + RNG.normal(size=30)
LAM = 15
BEST = Lasso(LAM / 60, fit_intercept=False, tol=1e-14, max_iter=10_000).fit(X, Y).coef_


def objective(w):
    return np.sum((Y - X @ w) ** 2) + LAM * np.abs(w).sum()


@pytest.mark.parametrize("z", [-3, -1, -0.25, 0, 1, 1.5])
def test_the_soft_threshold_minimises_its_objective(z):
    grid = np.arange(-16, 17) / 4
    assert soft_threshold(z, 1) == grid[((grid - z) ** 2 / 2 + np.abs(grid)).argmin()]


@pytest.mark.parametrize("method", [coordinate_descent, proximal_gradient])
def test_the_objective_falls_to_the_lasso_with_exact_zeros(method):
    iterates = list(islice(method(X, Y, LAM), 500))
    assert not iterates[0].any()
    assert (np.diff([objective(w) for w in iterates]) < 1e-10).all()
    assert_allclose(iterates[-1], BEST, rtol=1e-8)


def test_one_sweep_uses_each_new_weight_at_once():
    sweeps = coordinate_descent([[1, 1], [0, 1]], [4, 3], lam=2)
    assert_array_equal(list(islice(sweeps, 2))[1], [3, 1.5])


def test_the_gap_of_proximal_gradient_is_within_its_bound():
    step = 1 / (2 * np.linalg.eigvalsh(X.T @ X)[-1])
    iterates = list(islice(proximal_gradient(X, Y, LAM), 60))
    assert_allclose(iterates, list(islice(proximal_gradient(X, Y, LAM, step), 60)))
    for t, w in enumerate(iterates[1:], start=1):
        assert objective(w) - objective(BEST) <= BEST @ BEST / (2 * step * t)


def test_a_long_step_diverges_and_says_so():
    with np.errstate(all="ignore"), pytest.raises(ValueError, match="too long"):
        list(islice(proximal_gradient(X, Y, LAM, step=1), 1000))


@pytest.mark.parametrize("seed", range(6))
def test_the_step_is_blamed_when_infinities_cancel(seed):
    rng = np.random.default_rng(seed)
    iterates = proximal_gradient(1000 * rng.normal(size=(20, 5)), rng.normal(size=20), 1, step=0.1)
    with np.errstate(all="ignore"), pytest.raises(ValueError, match="too long"):
        list(islice(iterates, 1000))


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="tau"):
        soft_threshold(1, -1)
    with pytest.raises(ValueError, match="lam"):
        next(coordinate_descent(X, Y, -1))
    with pytest.raises(ValueError, match="step"):
        next(proximal_gradient(X, Y, 1, step=0))
