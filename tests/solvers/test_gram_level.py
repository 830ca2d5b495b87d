"""The solvers as a caller with its own Gram matrices meets them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg.solvers.active_set import _stop_at_zero, minimise
from linreg.solvers.gram import Columns, Gram, NotSolved
from linreg.solvers.moments import Moments, all_but_one
from linreg.solvers.path import default_lams, solve_path
from linreg.solvers.pivoting import guess_and_check
from linreg.solvers.ridge import is_well_conditioned
from linreg.solvers.spectrum import decompose


def gram_of(X, y):
    return Gram(X.T @ X, X.T @ y, y @ y)


@pytest.mark.parametrize("mix", [0, 0.5, 1])
def test_hundreds_of_dummies_with_exact_dependences(mix):
    rng = np.random.default_rng(0)
    zips = rng.integers(0, 150, 3000)
    levels = [zips, zips // 10, rng.integers(0, 40, 3000)]
    X = np.column_stack([np.eye(level.max() + 1)[level] for level in levels])
    y = X @ rng.normal(size=X.shape[1]) + rng.normal(size=3000)
    gram = Moments.of(X, y).problem(intercept=True, standardize=True).gram
    lams = default_lams(gram, mix, count=20)[:, None]
    W = solve_path(gram, mix * lams[:, 0], (1 - mix) * lams[:, 0])
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    pull = (y - y.mean() - W @ Z.T) @ Z - (1 - mix) * lams * W
    half = mix * lams / 2
    missed = np.where(W == 0, np.abs(pull) - half, np.abs(pull - half * np.sign(W)))
    assert missed.max() < 1e-11 * np.abs(gram.moment).max()


@pytest.mark.parametrize("lam2", [0, 1e-12, 2])
def test_both_forms_and_any_start_give_one_answer(lam2):
    rng = np.random.default_rng(1)
    X, y = rng.normal(size=(8, 70)), rng.normal(size=8)
    expected = minimise(gram_of(X, y), 0.1, lam2, np.zeros(70))
    assert_allclose(minimise(Columns(X, y), 0.1, lam2, rng.normal(size=70)), expected, rtol=1e-9)


def test_guessing_settles_and_agrees_with_the_active_set():
    rng = np.random.default_rng(2)
    gram = gram_of(rng.normal(size=(40, 6)) * [1, 10, 1, 0.1, 1, 1], rng.normal(size=40))
    lams = default_lams(gram, 0.8, count=15)
    weights, solved = guess_and_check(gram, 0.8 * lams, 0.2 * lams)
    assert solved.all()
    expected = [minimise(gram, 0.8 * lam, 0.2 * lam, np.zeros(6)) for lam in lams]
    assert_allclose(weights, expected, rtol=1e-10)


def test_an_answer_that_cannot_be_vouched_for_is_an_error():
    # The weights are near ±5e7, so the Gram matrix leaves their conditions under 8 digits.
    gram = gram_of(np.array([[1, 1], [0, 2e-8]]), np.array([0.0, 1.0]))
    with pytest.raises(NotSolved, match="nearly dependent"):
        minimise(gram, 1e-12, 0, np.zeros(2))
    with pytest.raises(NotSolved, match="semidefinite"):
        Gram(np.array([[1.0, 2], [2, 1]]), np.ones(2), 1.0).solve(np.ones(2), 0)


@pytest.mark.parametrize("order", "CF")
def test_moments_in_blocks_survive_a_large_offset(order):
    small = np.random.default_rng(3).integers(-9, 9, (2500, 3)).astype(float)
    X, y = np.array(small[:, :2] + 1e15, order=order), small[:, 2]
    rows = np.arange(2500)
    pooled = Moments.of(X, y, rows[:1100]) + Moments.of(X, y, rows[1100:])
    for moments in (Moments.of(X, y), pooled):
        assert_allclose(moments.scatter, 2499 * np.cov(small.T), rtol=1e-12)


def test_a_held_out_fold_leaves_no_trace_in_its_training_set():
    rng = np.random.default_rng(4)
    X, y = rng.normal(size=(40, 3)), rng.normal(size=40)
    folds = np.arange(40).reshape(4, 10)
    for k, rows in enumerate(folds):
        wild = X.copy()
        wild[rows] *= 1e30
        tame, other = (
            list(all_but_one([Moments.of(A, y, fold) for fold in folds]))[k] for A in (X, wild)
        )
        assert_array_equal(other.scatter, tame.scatter)
        assert_allclose(tame.scatter, 29 * np.cov(np.delete(np.c_[X, y], rows, 0).T))


@pytest.mark.parametrize("seed", range(30))
def test_stopping_at_zero_takes_the_better_of_its_two_moves(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(12, 6)) + 2 * rng.normal(size=(12, 1)), 10 * rng.normal(size=12)
    gram, v = gram_of(X, y), rng.normal(size=6)
    signs = np.sign(v)

    def objective(w):
        return np.sum((y - X @ w) ** 2) + 3 * np.abs(w).sum() + 0.5 * w @ w

    def slope(w):
        return X.T @ (y - X @ w) - 0.5 * w - 1.5 * signs

    step = np.linalg.solve(X.T @ X + 0.5 * np.eye(6), slope(v))
    first = v + np.min(-v / step, where=v * step < 0, initial=1) * step
    clipped = np.where((v + step) * signs > 0, v + step, 0)
    moved, g = _stop_at_zero(gram, v, step, signs, slope(v), 3, 0.5)
    assert_allclose(objective(moved), min(objective(first), objective(clipped)))
    assert_allclose(g, slope(moved), atol=1e-10)


def test_a_lasso_path_needs_few_solves_where_it_is_straight(monkeypatch):
    rng = np.random.default_rng(5)
    gram = gram_of(rng.normal(size=(90, 30)), rng.normal(size=90))
    solves, solve = [], Gram.solve
    monkeypatch.setattr(Gram, "solve", lambda *args: solves.append(1) or solve(*args))
    solve_path(gram, default_lams(gram, 1, count=1000), np.zeros(1000))
    assert len(solves) < 300


@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
@pytest.mark.parametrize("lam", [1e-15, 1e-3, 10])
def test_wide_equations_are_solved_in_any_units(unit, lam):
    rng = np.random.default_rng(6)
    X, lam = unit * rng.normal(size=(4, 30)), lam * unit**2
    g = rng.normal(size=4) @ X
    d, _ = Columns(X, np.ones(4)).solve(g, lam)
    assert_allclose(X @ d @ X + lam * d, g, atol=1e-8 * unit)


def test_conditioning_is_judged_with_the_penalty_and_without_the_units():
    # Large columns that are independent, and small twins that only the penalty tells apart.
    matrix = np.diag([1e20, 1.0, 1.0])
    matrix[1, 2] = matrix[2, 1] = 1
    gram = Gram(matrix, np.ones(3), 1.0)
    assert [is_well_conditioned(gram, lam) for lam in (1e-9, 1e-5, 2)] == [False, True, True]


def test_ordinary_wide_data_take_the_quick_routes():
    rng = np.random.default_rng(0)
    columns = Columns(rng.normal(size=(20, 200)), rng.normal(size=20))
    assert decompose(columns).V is None  # from the 20 × 20 Gram matrix, with no SVD
    assert isinstance(columns.restrict(np.arange(20)), Gram)
    assert isinstance(columns.restrict(np.arange(100)), Columns)
