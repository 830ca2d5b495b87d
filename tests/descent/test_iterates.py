import itertools

import numpy as np
import pytest
from scipy.optimize import approx_fprime

from linreg import descent
from linreg.descent import first

rng = np.random.default_rng(6)
X, y = rng.normal(size=(12, 3)), rng.normal(size=12)


def test_the_gradient_is_the_slope_of_the_cost():
    w = np.array([1.0, -2.0, 0.5])
    numerical = approx_fprime(w, lambda v: descent.rss(X, y, v))
    np.testing.assert_allclose(descent.gradient(X, y, w), numerical, rtol=1e-5)


def test_a_step_of_three_tenths_doubles_the_error_on_the_standardised_houses():
    houses = np.column_stack([np.ones(5), np.arange(-2, 3) / np.sqrt(2)])
    path = first(descent.batch(houses, [285, 350, 420, 485, 575], 0.3), 5)
    errors = path - [423, 143 / np.sqrt(2)]
    np.testing.assert_allclose(errors[1:], -2 * errors[:-1])


def test_momentum_of_zero_is_plain_descent():
    np.testing.assert_array_equal(
        first(descent.momentum(X, y, 0.01, 0), 20), first(descent.batch(X, y, 0.01), 20)
    )


def test_a_stochastic_step_follows_the_gradient_of_one_row_and_uses_every_row():
    path = first(descent.stochastic(X, y, 0.05), 200)
    used = set()
    for w, after in itertools.pairwise(path):
        candidates = w - 0.1 * X * (X @ w - y)[:, None]
        (row,) = np.flatnonzero(np.isclose(candidates, after, rtol=0, atol=1e-13).all(axis=1))
        used.add(row)
    assert used == set(range(12))


def test_a_huge_batch_follows_the_gradient_of_the_mean_squared_error():
    after = first(descent.mini_batch(X, y, 1.0, 200_000), 1)[1]
    np.testing.assert_allclose(after, 2 * X.T @ y / 12, atol=0.02)


def test_a_schedule_is_counted_from_zero():
    path = first(descent.stochastic([1], [8], lambda t: 1 / (4 * (t + 1))), 2)
    assert path.ravel().tolist() == [0, 4, 5]


def test_the_seed_fixes_the_run():
    runs = [first(descent.mini_batch(X, y, 0.05, 3, seed=seed), 9) for seed in (1, 1, 2)]
    assert np.array_equal(runs[0], runs[1]) and not np.array_equal(runs[0], runs[2])


def test_the_start_is_not_shared_with_the_caller():
    start = np.ones(3)
    next(descent.batch(X, y, 0.01, start))[:] = 7
    assert start.tolist() == [1, 1, 1]


@pytest.mark.parametrize(
    ("run", "steps", "message"),
    [
        (lambda: descent.batch(X, y, 10), 1000, "overflowed at step"),
        (lambda: descent.batch(X, y, -1), 1, "step must be"),
        (lambda: descent.batch(X, y, np.nan), 1, "step must be"),
        (lambda: descent.batch(X, y, 0.1, [1, 2]), 1, "needs 3 weights"),
        (lambda: descent.batch(X, y[1:], 0.1), 1, "12 rows"),
        (lambda: descent.batch(X, y, 0.1), 10**12, "steps must be"),
        (lambda: descent.momentum(X, y, 0.1, 2), 1, "beta must be"),
        (lambda: descent.mini_batch(X, y, 0.1, 0), 1, "batch_size must be"),
        (lambda: descent.stochastic(X, y, lambda t: np.inf), 1, "step must be"),
    ],
)
def test_bad_runs_are_errors(run, steps, message):
    with pytest.raises(ValueError, match=message):
        first(run(), steps)
