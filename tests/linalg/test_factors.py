import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg import exact, min_norm, ols
from linreg.linalg.design import factorise
from linreg.linalg.rank import DependentColumns

N = 9000  # with six columns or more, that is more than one block


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    X = (rng.normal(size=(N, 5)) + rng.normal(3, 1, (N, 1))) * [1, 1e-3, 1e4, 1, 1]
    return X, X @ (1 / X.std(axis=0)) + rng.normal(size=N), rng


@pytest.mark.parametrize("intercept", [True, False])
def test_a_plain_dependence_among_many_rows_needs_no_qr(table, intercept):
    X, y, _ = table
    fit = min_norm(np.c_[X, 2 * X[:, 4], np.zeros(N)], y, intercept=intercept)
    *others, last = exact.least_squares(X, y, intercept)
    assert fit.design.gram_loss > 0
    assert exact.correct_digits(fit.params, [*others, last / 5, 2 * last / 5, 0]) >= 13
    Q = np.linalg.qr(np.c_[np.ones(N), X] if intercept else X).Q
    assert_allclose(fit.leverage, (Q**2).sum(axis=1), rtol=1e-10)


def test_it_names_the_columns_involved_and_no_others(table):
    X, y, rng = table
    X[:, 1] = X[:, 0] + 20 * X[:, 1]  # so that the Gram matrix alone gives the combinations poorly
    X = np.c_[X, np.eye(3)[rng.integers(3, size=N)], X[:, 0] / 10.764]
    assert factorise(X).gram_loss > 1000
    with pytest.raises(DependentColumns) as caught:
        ols(X, y)
    assert caught.value.built_from == {"x8": ("x6", "x7"), "x9": ("x1",)}


@pytest.mark.parametrize("unit", [1e-20, 1e20])
@pytest.mark.parametrize(("gap", "rank"), [(1e-8, 7), (2e-13, 7), (1e-15, 6)])
def test_a_gap_too_small_for_the_gram_matrix_still_counts(table, gap, rank, unit):
    X, _, rng = table
    X = unit * np.c_[X, X[:, 0] * (1 + gap * rng.normal(size=N))]
    design = factorise(X)
    assert (design.rank, design.gram_loss == 0) == (rank, rank == 7)  # QR only where it is needed


def test_many_rows_of_zeros_have_rank_zero():
    assert factorise(np.zeros((N, 6)), intercept=False).rank == 0
