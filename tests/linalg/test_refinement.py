from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg import exact
from linreg.linalg import refinement
from linreg.linalg.design import factorise


def test_the_plain_gradient_includes_the_column_of_ones_and_the_weights():
    rng = np.random.default_rng(0)
    X, (y, omega), params = rng.random((9000, 3)), rng.random((2, 9000)), rng.random(4)
    design = np.c_[np.ones(9000), X]
    e = y - design @ params
    gradient, misfit, _ = refinement._plain_gradient(factorise(X, weights=omega), y, params)
    assert_allclose([*gradient, misfit**2], [*(omega * e) @ design, omega @ e**2], rtol=1e-11)


@pytest.mark.parametrize("unit", [2.0**-300, 1, 2.0**300])
@pytest.mark.parametrize("seed", range(10))
def test_an_exact_fit_comes_out_exact_in_any_units(seed, unit):
    rng = np.random.default_rng(seed)
    X = rng.integers(-9, 10, (40, 4)) + 10.0 ** rng.integers(0, 7) * rng.integers(1, 9, (40, 1))
    solution = refinement.solve(factorise(X), unit * (3 + X @ [2, 0, -5, 0]))
    assert_array_equal(solution.params / unit, [3, 2, 0, -5, 0])
    assert solution.rss == 0


@pytest.mark.parametrize("unit", [2.0**-300, 1, 2.0**300])
def test_small_residuals_keep_their_digits_in_any_units(unit):
    rng = np.random.default_rng(1)
    X = rng.normal(size=(40, 3))
    y = unit * (1 + X @ [1, 2, 3] + 1e-12 * rng.normal(size=40))
    b, *w = exact.least_squares(X, y)
    rows = np.vectorize(Fraction, otypes=[object])(np.c_[y, X])
    residuals = rows[:, 0] - b - rows[:, 1:] @ w
    found = refinement.solve(factorise(X), y).residuals
    assert_allclose(found, residuals.astype(float), rtol=0, atol=unit * 1e-22)


def test_a_factorisation_too_poor_to_converge_is_an_error_and_a_rough_one_is_enough():
    rng = np.random.default_rng(2)
    X, y = rng.normal(size=(10, 2)), rng.normal(size=10)

    def solved_with_error(share):
        design = factorise(X)
        spoilt = {"T": design.T * (1 + share), "gram_loss": share / refinement.EPSILON}
        return refinement.solve(replace(design, **spoilt), y).params

    assert exact.correct_digits(solved_with_error(0.1), exact.least_squares(X, y)) > 15
    with pytest.raises(ValueError, match="too nearly dependent"):
        solved_with_error(0.5)


def digits_with_one_small_weight(X, noise, weights=None):
    """Of a fit in which the first weight explains a 500th of the spread of y."""
    y = X[:, 1:].sum(axis=1) + noise
    y -= refinement.solve(factorise(X, weights=weights), y).params[1] * X[:, 0]
    y += (X[:, 0] - X[:, 0].mean()) * y.std() / X[:, 0].std() / 500
    params = refinement.solve(factorise(X, weights=weights), y).params
    return exact.correct_digits(params[1:], exact.least_squares(X, y, weights=weights)[1:])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_thirteen_digits_when_the_residuals_run_in_waves(seed, weighted):
    rng = np.random.default_rng(seed)
    X, wave = rng.normal(30, 1, (5000, 2)), np.sin(np.arange(5000) / 500)
    assert digits_with_one_small_weight(X, wave / 20, 1e-6 * (2 + wave) if weighted else None) >= 13


@pytest.mark.parametrize("seed", range(4))
def test_thirteen_digits_when_rows_repeat(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 3, (5000, 3)) + np.array([0, 20.1, 0])
    assert digits_with_one_small_weight(X, rng.normal(size=5000) / 100) >= 13
