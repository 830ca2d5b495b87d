from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linreg.linalg.newton import choose_basis, unit_for

fractions = np.frompyfunc(Fraction, 1, 1)


def chosen(x, degree, intercept=True):
    return choose_basis(x, unit_for(np.ptp(x)), degree, intercept)


@pytest.mark.parametrize("intercept", [True, False])
def test_columns_and_their_rounding_are_the_exact_products(intercept):
    x = np.random.default_rng(0).normal(10, 30, 20)
    basis, columns = chosen(x, 6, intercept)
    products = np.cumprod(fractions(x / basis.unit)[:, None] - fractions(basis.nodes), axis=1)
    assert_array_equal(basis.columns(x), columns)
    error = fractions(columns) + fractions(basis.rounding(x)) - products
    assert (abs(error) <= abs(products) / 10**30).all()


@pytest.mark.parametrize("intercept", [True, False])
def test_the_expansion_gives_the_same_curve(intercept):
    rng = np.random.default_rng(1)
    x, weights = rng.uniform(-50, 90, 9), rng.normal(size=4 + intercept)
    basis, columns = chosen(x, 4, intercept)
    curve = intercept * weights[0] + columns @ weights[intercept:]
    powers = np.vander(x, 5, increasing=True)[:, 1 - intercept :]
    for params in (
        basis.expansion() @ weights,
        basis.expand_precisely(weights / 4, weights * 0.75),
    ):
        assert_allclose(powers @ params, curve, atol=1e-11)


@pytest.mark.parametrize("draw", ["uniform", "normal", "lognormal"])
def test_the_columns_are_far_from_dependence_wherever_the_data_lie(draw):
    x = 1000 + getattr(np.random.default_rng(2), draw)(size=500)
    design = np.c_[np.ones(500), chosen(x, 15)[1]]
    assert np.linalg.cond(design / np.linalg.norm(design, axis=0)) < 200
