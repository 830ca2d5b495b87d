import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg.linalg.design import MAX_RANK, factorise


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
@pytest.mark.parametrize("gap", [1.0, 1e-5])
def test_the_factorisation_agrees_with_numpys_qr(intercept, weighted, gap):
    rng = np.random.default_rng(0)
    n = 17_000  # three blocks
    X, v = rng.normal(3, 1, (n, 3)), rng.normal(5, 1, n)
    X[:, 2] = X[:, 0] + gap * X[:, 2]
    weights = rng.uniform(0.1, 9, n) if weighted else None
    root = np.sqrt(weights) if weighted else np.ones(n)
    design = factorise(X, intercept, weights)
    assert (design.gram_loss == 0) == (gap < 1), "QR is for the nearly dependent columns only"

    Q, R = np.linalg.qr(root[:, None] * (np.c_[np.ones(n), X] if intercept else X))
    inverse = np.linalg.inv(R)
    assert_allclose(design.root @ design.root.T, inverse @ inverse.T, rtol=1e-7)
    assert_allclose(design.leverage, (Q**2).sum(axis=1), rtol=1e-7)
    assert_allclose(design.project(v), Q @ (Q.T @ (root * v)) / root, rtol=1e-7)
    explained = np.sum(design.coordinates(v)[intercept:] ** 2)
    assert_allclose(explained, np.sum((Q.T @ (root * v))[intercept:] ** 2), rtol=1e-7)

    means = intercept * np.average(X, axis=0, weights=weights)
    assert_allclose(design.means, means, rtol=1e-12)
    Z = root[:, None] * (X - means)
    Z /= np.linalg.norm(Z, axis=0)
    R = design.factor[intercept:, intercept:] / design.scales
    assert_allclose(R.T @ R, Z.T @ Z, atol=1e-12)
    assert_allclose(design.whitener @ R, np.eye(3), atol=1e-9)
    assert 1 / 3 < design.condition**2 / np.linalg.cond(Z) ** 2 < 3


def test_leverages_are_unchanged_by_a_huge_offset():
    x = np.array([[0.0], [1.0], [2.0], [3.0], [7.0], [8.0], [10.0]])
    expected = 1 / 7 + (x[:, 0] - x.mean()) ** 2 / (7 * x.var())
    assert_allclose(factorise(x + 1e12).leverage, expected, rtol=1e-13)


def test_a_duration_depends_on_its_start_and_end_despite_their_rounding():
    rng = np.random.default_rng(1)
    start, duration = 1.7e9 + rng.uniform(0, 1e4, 40), rng.uniform(0, 10, 40)
    assert factorise(np.c_[start, start + duration, duration]).kept == [0, 1, 2]


def test_many_dependent_columns_leave_the_right_rank_and_combinations():
    rng = np.random.default_rng(2)
    K = np.c_[np.eye(4), rng.integers(-2, 3, (4, 30))]
    design = factorise(rng.normal(size=(60, 4)) @ K, intercept=False)
    assert design.kept == [0, 1, 2, 3]
    assert_allclose(design.combinations, K, rtol=1e-12)  # the zeros are exact
    assert design.leverage.sum() == pytest.approx(4)


def test_too_many_parameters_are_refused_at_once():
    with pytest.raises(ValueError, match="limited to 8,000 parameters"):
        factorise(np.broadcast_to(1.0, (MAX_RANK + 1, MAX_RANK)))


@pytest.mark.parametrize("pivot", [False, True])
@pytest.mark.parametrize("offset", [0, 1000])
def test_a_copy_is_built_from_its_original_and_nothing_else(offset, pivot):
    for seed in range(20):
        rng = np.random.default_rng(seed)
        X = offset + rng.normal(size=(11, 10))[:, rng.integers(10, size=24)]
        design = factorise(X, intercept=False, pivot=pivot)
        assert (np.count_nonzero(design.combinations, axis=0) == 1).all()
