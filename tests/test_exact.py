from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
import sympy

from linreg import exact


def test_the_weighted_solution_is_sympys():
    rng = np.random.default_rng(0)
    X, y, weights = rng.normal(size=(7, 3)), rng.normal(size=7), rng.uniform(1, 2, 7)
    design, response, omega = (
        sympy.Matrix(a).applyfunc(sympy.Rational) for a in (np.c_[np.ones(7), X], y, weights)
    )
    weighted = design.T * sympy.diag(*omega)
    expected = (weighted * design).solve(weighted * response)
    assert exact.least_squares(X, y, weights=weights) == [Fraction(w.p, w.q) for w in expected]


def test_numbers_are_taken_at_their_exact_value():
    assert exact.least_squares([1, 2, 3], [11, 10, 12], intercept=False) == [Fraction(67, 14)]
    assert exact.least_squares([1], [Decimal("0.1")], intercept=False) == [Fraction(1, 10)]
    assert exact.least_squares([1], [0.1], intercept=False) == [Fraction(0.1)]
    assert exact.least_squares(np.array([2**62, 2**62 + 1]), [0, 1]) == [-(2**62), 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2], [2, 4], [3, 6]], [1, 2, 4]), "Column 2 .* not unique"),
        (([1, 2], [1, np.nan]), "y has nan in row 1"),
        ((["1", "2"], [1, 2]), "not a finite number"),
        (([1, 2], [1]), "y has 1"),
        (([], []), "X must be"),
        (([1, 2], [1, 2], True, [1, 0]), "positive"),
        ((np.eye(61), np.ones(61)), "limited"),
    ],
)
def test_bad_problems_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        exact.least_squares(*arguments)


def test_correct_digits_are_those_of_the_worst_entry():
    assert exact.correct_digits([1.0, 2.002], [1, 2]) == pytest.approx(3)
    assert exact.correct_digits([1e-7], [0]) == pytest.approx(7)
    assert exact.correct_digits([0.5], [Fraction(1, 2)]) == 16
    assert exact.correct_digits([np.nan], [1]) == exact.correct_digits([-50], [1]) == 0
    with pytest.raises(ValueError, match="Cannot compare"):
        exact.correct_digits([1, 2], [1])
