"""The solvers as a caller with its own Gram matrices meets them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg.solvers.active_set import minimise
from linreg.solvers.gram import Columns, Gram, NotSolved
from linreg.solvers.moments import Moments, all_but_one
from linreg.solvers.path import default_lams, solve_path
from linreg.solvers.pivoting import guess_and_check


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
