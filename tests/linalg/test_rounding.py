import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg import exact
from linreg.linalg import refinement, rounding
from linreg.linalg.design import factorise


def test_a_few_rows_tell_roughly_how_many_values_a_column_takes():
    counts = np.array([2, 3000, 10**12])
    X = np.random.default_rng(0).integers(counts, size=(40_000, 3)).astype(float)
    assert_allclose(rounding._shares_left(X) ** -2, [1, 3000, 40_000], rtol=0.4)


@pytest.mark.parametrize("pattern", ["noise", "waves"])
def test_the_closer_estimate_is_of_the_size_of_the_true_error(pattern):
    ratios = []
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(1000, 1)) + rng.normal(size=(1000, 2)) / 30
        e = rng.normal(size=1000) if pattern == "noise" else X[:, 0] * np.repeat([1, -1], 500)
        y, design = 5 + X @ [0.1, 0.2] + 9 * e, factorise(X)
        start, spread = refinement._first_step(design, y)
        gradient, misfit, runs = refinement._plain_gradient(design, y, start)
        correction, step = refinement._correction(design, gradient)
        estimate = rounding.Budget(design, None, spread).on_average(start, misfit, step, runs)
        ratios.append(
            exact.relative_error(start + correction, exact.least_squares(X, y)) / estimate
        )
    assert 0.05 < max(ratios) < 1e-13 / rounding.WEIGHT_TOLERANCE
