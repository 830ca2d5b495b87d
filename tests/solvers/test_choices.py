"""The solvers' own choices: where a grid ends, which route is taken, and how ties are settled."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg import lasso, lasso_cv, lasso_path, ridge, ridge_cv
from linreg.solvers import following, pivoting, screening, training
from linreg.solvers.active_set import _stop_at_zero, minimise
from linreg.solvers.gram import Columns, Gram
from linreg.solvers.moments import Moments
from linreg.solvers.optimality import TooDependent, are_optimal, may_cancel
from linreg.solvers.path import default_lams, solve_path, within_reach
from linreg.solvers.spectrum import decompose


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
    X, y = sample(500, 320)
    lasso(X, y, 0.01, intercept=False)
    assert [len(call[0].moment) for call in problems] == [screening.LEAST_ROOM, 320]


def test_only_a_long_path_asks_for_a_progress_bar(monkeypatch):
    bars, (X, y) = record(monkeypatch, following, "progress"), sample(60, 40)
    lasso_path(X, y)
    assert not bars
    lasso_path(X, y, np.linspace(9, 8, 800))
    assert len(bars) == 1


def test_the_grid_runs_on_until_the_squared_penalty_is_slight_too():
    gram = Gram(np.eye(2), np.array([5e3, 1.0]), total=3e7)
    assert_allclose(default_lams(gram, 0.75, count=2), [4e4 / 3, 4e-4])
    assert_allclose(default_lams(Gram(np.eye(2), np.zeros(2), 0.0), 1, count=2), [1, 1e-4])


@pytest.mark.parametrize("x", [1e-20, 1.0, 1e20])
@pytest.mark.parametrize("y", [1e-100, 1.0, 1e100])
class TestAnyUnits:
    def test_the_penalties_that_rule_out_cancellation(self, x, y):
        columns = Columns(np.array([[3 * x, 4 * x]]), np.array([y]))
        assert [may_cancel(columns, c * 4e-7 * x * y, 0) for c in (0.9, 1.1)] == [True, False]
        assert [may_cancel(columns, 0, c * 25e-14 * x**2) for c in (0.9, 1.1)] == [True, False]

    @pytest.mark.filterwarnings("error")
    def test_the_active_set_method(self, x, y):
        gram = Gram(np.diag([x**2, x**2]), np.array([3, 0.5]) * x * y, 10 * y**2)
        assert_allclose(minimise(gram, 2 * x * y, 0, np.zeros(2)), [2 * y / x, 0])

    def test_a_small_singular_value_is_not_taken_for_zero(self, x, y):
        X = x * np.array([[1, 1], [2.0**-20, -(2.0**-20)], [0, 0]])
        spectrum = decompose(Columns(X, np.full(3, y)))
        assert_allclose(np.sort(spectrum.s), 2**0.5 * x * np.array([2.0**-20, 1]))


def test_a_long_ridge_path_takes_no_eigenvalue_that_is_mostly_rounding_error():
    # The eigenvalues are 3, 0 and 0; the columns are identical, so only the total weight is fixed.
    lams = np.append(np.arange(1.0, 20), np.logspace(-17, -14, 7))
    weights = solve_path(Gram(np.ones((3, 3)), np.ones(3), 1.0), 0 * lams, lams)
    assert_allclose(weights.sum(axis=1), 3 / (3 + lams))
    assert np.abs(weights).max() <= 1


def test_the_rounding_in_a_held_out_error_counts_every_term():
    moments = Moments.of(np.array([[-2.0, -3], [2, 3]]), np.array([-7.0, 7]))
    assert_allclose(moments.rounding_in_mse(np.array([[1.0, -1]])) * 2**53, (2 + 3 + 7) ** 2)


def test_leave_one_out_refuses_no_ordinary_row_of_correlated_columns():
    X, y = sample(30, 4)
    X[:, 1] = X[:, 0] + 2e-3 * X[:, 1]
    X[0, 2] *= 300  # a leverage near 1
    Q = np.linalg.qr(np.c_[np.ones(30), X])[0]
    errors = (y - Q @ (y @ Q)) / (1 - (Q**2).sum(axis=1))
    assert_allclose(ridge_cv(X, y, [0]).cv_mse, np.mean(errors**2), rtol=1e-5)


@pytest.mark.parametrize(("p", "tries"), [(100, 0), (200, 1)])
def test_only_ridge_with_many_columns_tries_single_precision(monkeypatch, p, tries):
    calls = record(monkeypatch, training, "refined_ridge")
    ridge(*sample(300, p), 50, intercept=False)
    assert len(calls) == tries
