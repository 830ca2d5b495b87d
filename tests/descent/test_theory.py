"""Each prediction is held against a real run."""

import numpy as np
import pytest

from linreg import descent
from linreg.descent import first


@pytest.fixture(params=[(20, 2, 2), (30, 5, 5), (10, 4, 2), (3, 6, 3)], ids=str)
def problem(request):
    n, d, rank = request.param
    rng = np.random.default_rng(n)
    left, right = (np.linalg.qr(rng.normal(size=(size, rank)))[0] for size in (n, d))
    X = left * np.linspace(1, 6, rank) @ right.T
    return X, rng.normal(size=n), rng.normal(size=d)


def distances(run, steps, problem):
    return np.linalg.norm(first(run, steps) - descent.limit(*problem), axis=1)


def test_eigenvalues_are_those_of_the_gram_matrix(problem):
    X = problem[0]
    mu = descent.eigenvalues(X)
    np.testing.assert_allclose(mu, np.linalg.eigvalsh(X.T @ X), atol=1e-12)
    assert np.count_nonzero(mu) == np.linalg.matrix_rank(X)
    assert descent.condition_number(X) == pytest.approx(36 if mu.all() else np.inf)


def test_the_step_limit_separates_convergence_from_divergence(problem):
    X, y, start = problem
    below, at, above = (
        distances(descent.batch(X, y, share * descent.step_limit(X), start), 1500, problem)
        for share in (0.99, 1, 1.01)
    )
    assert below[-1] < 1e-10 and above[-1] > 1e10
    assert at[-1] == pytest.approx(at[-2]) and at[-1] > 1e-3


@pytest.mark.parametrize("share", [0.5, 0.9, 0.995, 1.05])
def test_the_rate_bounds_every_step_and_is_reached(problem, share):
    X, y, start = problem
    step = share * descent.step_limit(X)
    errors = distances(descent.batch(X, y, step, start), 250, problem)
    ratios = errors[1:] / errors[:-1]
    assert ratios.max() <= descent.rate(X, step) + 1e-8
    assert ratios[-1] == pytest.approx(descent.rate(X, step), abs=1e-5)


def test_the_best_step_beats_its_neighbours(problem):
    X, y, _ = problem
    # "Best" is about the worst case, so the start errs equally along every eigenvector.
    start = descent.limit(X, y) + np.linalg.svd(X).Vh.sum(axis=0)
    best = descent.best_step(X)
    ends = [
        distances(descent.batch(X, y, share * best, start), 400, (X, y, start))[-1]
        for share in (0.9, 1, 1.01)
    ]
    assert np.argmin(ends) == 1
    assert descent.rate(X, best) == pytest.approx(35 / 37)


def test_steps_needed_is_exact_at_the_best_step_in_two_dimensions():
    X, y = np.diag([1.0, 5.0]), np.array([1.0, 2.0])
    steps = descent.steps_needed(X, descent.best_step(X), shrink=1e-4)
    errors = distances(descent.batch(X, y, descent.best_step(X)), steps, (X, y))
    assert errors[-1] <= 1e-4 * errors[0] < errors[-2]


def test_steps_needed_survives_a_rate_that_rounds_to_one():
    assert descent.steps_needed([[1]], 5e-21, shrink=np.exp(-1)) == pytest.approx(1e20)
    assert descent.steps_needed([[1]], 0.5) == 1


def test_the_limit_keeps_the_null_part_of_the_start(problem):
    X, y, start = problem
    inverse = np.linalg.pinv(X, rtol=1e-10)
    expected = inverse @ y + start - inverse @ X @ start
    np.testing.assert_allclose(descent.limit(X, y, start), expected, atol=1e-12)


@pytest.mark.parametrize("t", [0, 1, 7, 40])
def test_the_closed_form_is_the_iterate(problem, t):
    X, y, start = problem
    taken = first(descent.batch(X, y, 0.02, start), t)[-1]
    np.testing.assert_allclose(descent.iterate_at(X, y, 0.02, t, start), taken, atol=1e-12)


def test_best_momentum_has_its_promised_rate(problem):
    X, y, start = problem
    step, beta, rate = descent.best_momentum(X)
    errors = distances(descent.momentum(X, y, step, beta, start), 70, problem)
    assert rate == pytest.approx(5 / 7)
    # At the best settings the error is about t·ρᵗ.
    assert (errors[70] / 70 / (errors[35] / 35)) ** (1 / 35) == pytest.approx(rate, rel=0.01)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: descent.step_limit(np.zeros((3, 2))), "all zeros"),
        (lambda: descent.step_limit([]), "empty"),
        (lambda: descent.step_limit([[1, np.nan]]), "NaN"),
        (lambda: descent.step_limit([[1, 2], [3]]), "different lengths"),
        (lambda: descent.steps_needed([[1]], 1), "No number of steps"),
        (lambda: descent.steps_needed([[1]], 0.1, shrink=2), "shrink must be"),
        (lambda: descent.iterate_at([[1]], [1], 5, 10**6), "overflows"),
    ],
)
def test_questions_without_an_answer_are_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call()
