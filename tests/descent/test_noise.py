from itertools import product

import numpy as np
import pytest

from linreg import descent

X = np.array([[1.0, -1.0], [1.0, 0.5], [1.0, 1.0]])
y = np.array([1.0, -1.0, 2.0])
best = np.linalg.lstsq(X, y)[0]


def batch_gradients(w, size):
    batches = [list(rows) for rows in product(range(3), repeat=size)]
    return np.array([2 * X[rows].T @ (X[rows] @ w - y[rows]) / size for rows in batches])


@pytest.mark.parametrize("size", [1, 2, 4])
def test_the_variance_is_that_of_all_possible_batches(size):
    w = np.array([2.0, -1.0])
    expected = batch_gradients(w, size).var(axis=0).sum()
    assert descent.gradient_variance(X, y, w, size) == pytest.approx(expected)


@pytest.mark.parametrize("share", [0.05, 0.5, 0.95])
@pytest.mark.parametrize("size", [1, 2])
def test_the_bound_holds_for_the_mean_of_all_possible_runs(share, size):
    step = share * descent.stochastic_step_limit(X)
    runs = np.array([[3.0, -2.0]])
    for bound in descent.distance_bound(X, y, step, 3, size, runs[0]):
        assert np.sum((runs - best) ** 2, axis=1).mean() <= bound * (1 + 1e-12)
        runs = np.concatenate([w - step * batch_gradients(w, size) for w in runs])


@pytest.mark.parametrize("size", [1, 4])
def test_the_floor_is_attained_when_the_model_is_a_mean(size):
    ones, step = np.ones(3), 0.1
    path = descent.first(descent.mini_batch(ones, y, step, size), 20_000)
    measured = np.mean((path[100:] - y.mean()) ** 2)
    floor = descent.noise_floor(ones, y, step, size)
    assert measured == pytest.approx(floor, rel=0.12)


def test_an_exact_fit_has_no_floor():
    path = descent.first(descent.stochastic(X, X @ [1, 2], 0.25), 300)
    np.testing.assert_allclose(path[-1], [1, 2])
    assert descent.noise_floor(X, X @ [1, 2], 0.25) < 1e-25


def test_the_bound_refuses_to_speak_outside_its_hypotheses():
    with pytest.raises(ValueError, match=r"step below 0\.5"):
        descent.noise_floor(X, y, 0.5)
    with pytest.raises(ValueError, match="full column rank"):
        descent.noise_floor(np.ones((3, 2)), y, 0.1)
    with pytest.raises(ValueError, match="all zeros"):
        descent.stochastic_step_limit([0, 0])
