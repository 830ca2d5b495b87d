"""The solvers' own choices: where a grid ends, which route is taken, and how ties are settled."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg import lasso, lasso_cv, lasso_path, ridge, ridge_cv
from linreg.solvers import following, pivoting, screening
from linreg.solvers.active_set import _stop_at_zero
from linreg.solvers.gram import Columns, Gram
from linreg.solvers.moments import Moments
from linreg.solvers.optimality import TooDependent, are_optimal
from linreg.solvers.path import default_lams, solve_path, within_reach


def sample(n, p):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1))
    return X, X[:, :4] @ [2, -2, 1, -1] + rng.normal(size=n)


def record(monkeypatch, owner, name):
    calls, function = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or function(*a, **k))
    return calls


@pytest.mark.filterwarnings("error")
def test_the_default_grid_is_shorter_for_wide_data():
    columns = Columns(np.eye(2), np.array([5.0, 1.0]))
    assert_allclose(default_lams(columns, 1, count=2), [10, 1e-2])
    assert_allclose(default_lams(columns.primal, 1, count=2), [10, 1e-3])


@pytest.mark.parametrize("shape", [(20, 6), (20, 20)])
def test_cross_validation_tries_the_grid_of_the_path(shape):
    X, y = sample(*shape)
    assert_allclose(lasso_cv(X, y, folds=2).lams, lasso_path(X, y).lams)


def test_a_grid_ends_just_above_the_penalty_that_failed_or_else_raises():
    def attempt(lams):
        if lams[-1] <= 10:
            raise TooDependent(4.0, 6.0)

    assert_allclose(within_reach(np.array([3000, 10, 1e-6]), attempt)[0], [3000, 300, 30])
    with pytest.raises(TooDependent):
        within_reach(np.array([20.0, 1.0]), attempt)


@pytest.mark.parametrize("seed", range(20))
def test_weights_that_reach_zero_together_do_not_cross_it(seed):
    v = np.random.default_rng(seed).uniform(1, 2, 9)
    step = np.append(-v[:8] / 0.3, 40)
    # Columns so alike that stopping each weight at its own zero is the worse move.
    blind = np.eye(9) - np.outer(step, step) / (step @ step)
    matrix = np.eye(9) + 1e3 * blind
    gram = Gram(matrix, matrix @ (v + step), 1.0)
    moved, _ = _stop_at_zero(gram, v, step, np.ones(9), matrix @ step, 0, 0)
    assert (moved >= 0).all()
    assert_allclose(moved, [0] * 8 + [v[8] + 12], atol=1e-14)


def test_a_long_ridge_path_on_a_singular_gram_matrix_may_end_at_zero():
    lams = np.arange(20.0)
    weights = solve_path(Gram(np.ones((2, 2)), np.ones(2), 1.0), 0 * lams, lams)
    assert_allclose(weights.sum(axis=1), 2 / (2 + lams))


def test_each_column_is_judged_constant_by_its_own_mean():
    x = np.array([1.0, 2, 4, 7])
    X = np.c_[2.0**50 + x, 1e-3 * x]  # twins, once standardised
    assert_allclose(ridge(X, x, 8, standardize=True).coef, [0.25, 250])


def test_leave_one_out_tells_a_leverage_near_one_from_one():
    x = np.append(1, np.full(4096, 2.0**-24))  # 1 − h is 2⁻³⁶ in the first row
    y = np.append(4.0, x[1:])  # the other rows predict 1 for it, and it predicts 4x for them
    assert_allclose(ridge_cv(x, y, [0], intercept=False).cv_mse, 9 / 4097, rtol=1e-3)


def test_k_fold_reads_tall_data_once_and_keeps_its_digits_in_any_units(monkeypatch):
    rng = np.random.default_rng(0)
    X, y = rng.uniform(1, 3, (90, 1)) ** np.arange(1, 8), rng.normal(size=90)
    passes = record(monkeypatch, Moments, "of")
    plain = ridge_cv(X, y, [0], folds=3).cv_mse
    assert len(passes) == 3
    assert_allclose(ridge_cv(X, 1e30 * y, [0], folds=3).cv_mse, 1e60 * plain, rtol=1e-8)


@pytest.mark.parametrize("setting", [("MOST_GUESSES", 1), ("REFLECTIONS", 0)])
@pytest.mark.parametrize("mix", [0.5, 1])
def test_the_first_guess_and_the_mending_each_settle_most_of_a_path(monkeypatch, setting, mix):
    gram = Columns(*sample(60, 8)).primal
    lams = default_lams(gram, mix)
    monkeypatch.setattr(pivoting, *setting)
    assert pivoting.guess_and_check(gram, mix * lams, (1 - mix) * lams)[1].mean() > 0.9


def test_the_earlier_of_tied_columns_gets_the_last_place_on_a_shortlist():
    pulls = np.array([1, 2, 3, 2 + 1e-15, 2, 0])
    assert_array_equal(screening._strongest(pulls, 2).nonzero()[0], [1, 2])
    assert screening._strongest(pulls, 9).all()


def test_after_too_many_setbacks_wide_data_are_solved_whole(monkeypatch):
    columns, lams = Columns(*sample(40, 600)), np.array([0.5])
    monkeypatch.setattr(screening, "MOST_SETBACKS", 1)
    problems = record(monkeypatch, screening, "follow")
    weights = np.array(list(screening.screen(columns, lams, lams)))
    assert are_optimal(columns, weights, lams, lams).all()
    assert [call[0] is columns for call in problems] == [False, True]  # and with no Gram matrix


def test_a_dense_fit_to_tall_data_gives_up_screening_at_once(monkeypatch):
    problems = record(monkeypatch, screening, "follow")
    X, y = sample(500, 250)
    lasso(X, y, 0.01, intercept=False)
    assert [len(call[0].moment) for call in problems] == [screening.LEAST_ROOM, 250]


def test_only_a_long_path_asks_for_a_progress_bar(monkeypatch):
    bars, (X, y) = record(monkeypatch, following, "progress"), sample(60, 40)
    lasso_path(X, y)
    assert not bars
    lasso_path(X, y, np.linspace(9, 8, 800))
    assert len(bars) == 1
