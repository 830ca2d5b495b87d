from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from linreg import exact, ols, polynomial


@given(
    st.integers(0, 10**6),
    st.integers(1, 10),
    st.sampled_from([1, 30, 2000]),
    st.sampled_from([1e-6, 1, 1e5]),
    st.booleans(),
)
def test_thirteen_digits_against_exact_powers(seed, degree, offset, unit, intercept):
    rng = np.random.default_rng(seed)
    t = rng.uniform(-1, 1, 25)
    x, y = (t + offset) * unit, 3 + np.sin(3 * t) + 0.1 * rng.normal(size=25)
    powers = np.array([[Fraction(v) ** k for k in range(degree + 1)] for v in x])
    truth = exact.least_squares(powers[:, 1:], y, intercept)
    fit = polynomial(x, y, degree, intercept=intercept)
    assert exact.correct_digits(fit.params, truth) >= 13
    assert exact.correct_digits(fit.predict(x), powers[:, 1 - intercept :] @ truth) >= 13


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("kind", ["classical", "HC3"])
def test_inference_is_that_of_least_squares_on_the_powers(intercept, kind):
    rng = np.random.default_rng(0)
    x, y, weights = rng.uniform(1, 5, 30), rng.normal(size=30), rng.uniform(1, 3, 30)
    powers = {"x": x, "x^2": x**2, "x^3": x**3}
    fit = polynomial(x, y, 3, intercept=intercept, weights=weights).with_covariance(kind)
    plain = ols(powers, y, intercept=intercept, weights=weights).with_covariance(kind)
    for name in ("params", "covariance", "pvalues", "residuals", "leverage", "r_squared"):
        assert_allclose(getattr(fit, name), getattr(plain, name), rtol=1e-8)
    for names in (None, "x^2", ["x", "x^3"]):
        assert_allclose(fit.f_test(names)[:2], plain.f_test(names)[:2], rtol=1e-8)
    assert_allclose(fit.confidence_interval(x), plain.confidence_interval(powers), rtol=1e-8)
    assert_allclose(fit.data.X, plain.data.X)


def test_degree_twenty_five_interpolates():
    x = np.cos(np.linspace(0, np.pi, 26))
    assert_allclose(polynomial(x, np.abs(x), 25).predict(x), np.abs(x), rtol=1e-13)


def test_the_feature_is_found_by_name():
    fit = polynomial(pd.Series([0, 1, 2, 3], name="age"), [1, 2, 5, 10], 2)
    assert (fit.param_names, fit.degree) == (("intercept", "age", "age^2"), 2)
    assert fit.predict(pd.DataFrame({"other": [1], "age": [4]})).tolist() == [17]


@pytest.mark.parametrize(
    ("x", "degree", "message"),
    [
        ([1, 2, 3, 4], 0, "degree must be"),
        ([1, 2, 3, 4], 2.5, "degree must be"),
        ([1, 2, 3, 4], 10**9, "degree must be"),
        ([1, 2, 3, 4], 4, "needs 5 distinct values of x, and there are 4"),
        ([1, 1, 2, 2], 2, "needs 3 distinct values of x, and there are 2"),
        ([0.1] * 4, 1, "needs 2 distinct values of x, and there are 1"),
        ([0, 1e-20, 2e-20, 1], 3, "dependent to within rounding"),
        ([1e60, 2e60, 3e60, 4e60], 3, "Centre and scale x"),
        (np.eye(4), 2, "single column"),
    ],
)
def test_impossible_polynomials_are_refused(x, degree, message):
    with pytest.raises(ValueError, match=message):
        polynomial(x, [1, 3, 2, 5], degree)


def test_a_flag_must_be_a_flag():
    with pytest.raises(ValueError, match=r"^intercept must be True or False"):
        polynomial([1, 2, 3], [1, 2, 4], 1, intercept="no")


def test_a_prediction_too_far_out_is_an_error():
    fit = polynomial(range(9), [1, 3, 2, 5, 4, 8, 6, 9, 7], 4)
    for ask in (fit.predict, fit.prediction_interval):
        with pytest.raises(ValueError, match="overflows"):
            ask([1e100])


def test_without_an_intercept_zero_is_of_no_use():
    with pytest.raises(ValueError, match="needs 2 distinct non-zero values of x, and there are 1"):
        polynomial([0, 0, 3, 3], [1, 3, 2, 5], 2, intercept=False)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_a_weight_near_zero_does_not_call_for_extended_precision_in_any_units(unit):
    t, noise = np.random.default_rng(1).uniform(-1, 1, (2, 5000))
    t, y = np.r_[t, -t], np.tile(1 + t**2 + noise, 2)  # an even function has no linear term
    fit = polynomial(unit * t, y, 2)
    assert abs(fit.coef[0] * unit) < 1e-15
    assert fit._solution.residuals is None


def test_without_an_intercept_one_value_fixes_a_line_unless_it_is_zero():
    assert polynomial([2, 2], [5, 7], 1, intercept=False).params.tolist() == [3]
    with pytest.raises(ValueError, match="and there are 0"):
        polynomial([0, 0], [5, 7], 1, intercept=False)


def test_small_predictions_keep_their_digits_beside_large_ones():
    x = np.linspace(0.1, 3.3, 20)
    y = 1 + (3 * x) ** 7
    powers = np.array([[Fraction(v) ** k for k in range(8)] for v in x])
    truth = powers @ exact.least_squares(powers, y, intercept=False)
    assert exact.correct_digits(polynomial(x, y, 7).predict(x), truth) >= 13
