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


def least_digits_with_a_small_weight(X, noise, weights=None):
    """Over fits in which the first weight explains from a 30th to a 900th of the spread of y."""
    y, first = X[:, 1:].sum(axis=1) + noise, X[:, 0] - X[:, 0].mean()
    design = factorise(X, weights=weights)
    y -= refinement.solve(design, y).params[1] * first
    digits = []
    for share in 1 / np.array([30, 100, 300, 900]):
        response = y + share * first * y.std() / first.std()
        found, truth = (
            refinement.solve(design, response),
            exact.least_squares(X, response, True, weights),
        )
        digits.append(exact.correct_digits(found.params[1:], truth[1:]))
    return min(digits)


@pytest.mark.parametrize(("seed", "weight"), [(0, None), (0, 1e-6), (1, None)])
def test_thirteen_digits_when_the_residuals_run_in_waves(seed, weight):
    rng = np.random.default_rng(seed)
    X, wave = rng.normal(2, 1, (6000, 4)), np.sin(np.arange(6000) / 950)
    assert (
        least_digits_with_a_small_weight(X, wave, weight and weight * rng.uniform(1, 2, 6000)) >= 13
    )


@pytest.mark.parametrize("seed", range(3))
def test_thirteen_digits_when_values_repeat(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 2, (3000, 4)) + np.array([0, 20.1, 7.3, 0])
    X[:, 3] = rng.normal(size=3000)
    assert least_digits_with_a_small_weight(X, rng.normal(size=3000) / 100) >= 13


@pytest.mark.parametrize("order", ["C", "F"])
def test_thirteen_digits_when_a_slope_changes_half_way(order):
    rng = np.random.default_rng(0)
    X = np.asarray(rng.normal(size=(6000, 3)) + rng.normal(size=(6000, 1)), order=order)
    assert least_digits_with_a_small_weight(X, X[:, 0] * np.repeat([1, -1], 3000)) >= 13


def test_the_first_step_is_least_squares_and_measures_y_about_its_mean():
    rng = np.random.default_rng(3)
    X, y, omega = rng.normal(size=(50, 2)), rng.normal(1000, 1, 50), rng.uniform(1, 9, 50)
    params, spread = refinement._first_step(factorise(X, weights=omega), y)
    assert exact.correct_digits(params, exact.least_squares(X, y, weights=omega)) > 10
    assert spread**2 == pytest.approx(omega @ (y - np.average(y, weights=omega)) ** 2)


@pytest.mark.parametrize("unit", [2.0**-300, 2.0**300])
def test_the_plain_gradient_keeps_its_digits_over_many_rows(unit):
    half = unit * np.random.default_rng(4).integers(2**46, 2**47, 32_000)  # short sums are exact
    y = np.r_[half, unit - half[::-1]]
    gradient, *_ = refinement._plain_gradient(
        factorise(np.ones((64_000, 1)), False), y, np.zeros(1)
    )
    assert gradient[0] == 32_000 * unit


@pytest.mark.parametrize("unit", [2.0**-300, 2.0**300])
@pytest.mark.parametrize("gap", [1, 1e-3])
def test_a_large_misfit_costs_no_digits_even_when_the_weights_are_modest(gap, unit):
    rng = np.random.default_rng(5)
    X, e = rng.normal(size=(100, 1)) + gap * rng.normal(size=(100, 2)), rng.normal(size=100)
    e -= factorise(X).project(e)
    y = unit * (1 + X @ [1, 2] + e)
    solution = refinement.solve(factorise(X), y)
    assert exact.correct_digits(solution.params, exact.least_squares(X, y)) >= 13
    assert solution.rss / unit**2 == pytest.approx(e @ e, rel=1e-12)
