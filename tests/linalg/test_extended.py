from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg.linalg.blocks import row_slices
from linreg.linalg.extended import (
    MOST_TERMS,
    SlicedMatrix,
    precise_column_sums,
    sum_as_pair,
    two_product,
    two_sum,
)

doubles = st.floats(1e-100, 1e100) | st.floats(-1e100, -1e-100)
fractions = np.frompyfunc(Fraction, 1, 1)


@given(doubles, doubles)
def test_sums_and_products_lose_nothing(a, b):
    assert sum(map(Fraction, two_sum(a, b))) == Fraction(a) + Fraction(b)
    assert sum(map(Fraction, two_product(a, b))) == Fraction(a) * Fraction(b)


def test_a_sum_keeps_what_cancellation_would_lose():
    high, low = sum_as_pair([np.array([v]) for v in (1e16, 1.0, 2**-70, -1e16)])
    assert high == 1
    assert abs(low) <= 2**-70


@pytest.mark.parametrize(("slices", "bits"), [(2, 68), (3, 88), (4, 100)])
def test_each_slice_adds_twenty_bits(slices, bits):
    rng = np.random.default_rng(slices)
    units = np.array([1e-30, 1.0, 1e40])
    A, v, e = rng.uniform(1, 2, (50, 3)) * units, rng.normal(size=3) / units, rng.normal(size=50)
    A_low, v_low, e_low = (1e-17 * a for a in (A, v, e))
    whole = fractions(A) + fractions(A_low)
    sliced = SlicedMatrix(A.copy(), A_low, slices)
    for terms, matrix, vector in [
        (sliced.times((v, v_low)), whole, fractions(v) + fractions(v_low)),
        (sliced.transpose_times((e, e_low)), whole.T, fractions(e) + fractions(e_low)),
    ]:
        error = sum(map(fractions, terms)) - matrix @ vector
        assert (abs(error) <= (abs(matrix) @ abs(vector)) / 2**bits).all()


def test_the_longest_sum_of_the_largest_slices_is_still_exact():
    column = 1 - np.random.default_rng(0).integers(1, 99, MOST_TERMS) / 2**20
    terms = SlicedMatrix(column[:, None].copy(), None, 2).transpose_times((column, 0 * column))
    assert Fraction(terms[0][0]) == fractions(column) @ fractions(column)
    assert row_slices(10**6, 1)[0].stop <= MOST_TERMS


def test_long_column_sums_survive_growing_large_before_they_cancel():
    rng = np.random.default_rng(1)
    half = rng.uniform(1, 2, (500, 3)) * [1e-30, 1, 1e30]
    A = np.r_[half, -half[::-1] * (1 + 1e-9)]
    sums = precise_column_sums(A, np.abs(A).sum(axis=0))
    assert (abs(fractions(sums) / fractions(A).sum(axis=0) - 1) < 1e-15).all()
