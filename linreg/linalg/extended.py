"""Arithmetic beyond double precision, from doubles alone (chapter 5).

A number is held as a *pair*: a rounded value, and what the rounding left out. A matrix product is
made exact by cutting both sides into slices so short that their products and sums never round,
which leaves the heavy work to the ordinary, fast matrix routines.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from linreg.inputs import Array
from linreg.linalg.blocks import column_sums, design_rows, row_slices

Pair = tuple[Array, Array]

# Two slices multiply to 40 bits, and 2**13 such products add up within a double's 53.
SLICE_BITS = 20
MOST_TERMS = 2**13
FEW_TERMS = 8  # a plain sum of so few loses next to nothing


def two_sum(a: Any, b: Any) -> Pair:
    """The rounded sum and its rounding error, which add up to exactly a + b.

    >>> two_sum(1.0, 1e-20)
    (1.0, 1e-20)
    """
    total = a + b
    b_kept = total - a
    return total, (a - (total - b_kept)) + (b - b_kept)


def two_product(a: Any, b: Any) -> Pair:
    """The rounded product and its rounding error, which add up to exactly a·b.

    >>> two_product(1 + 2**-30, 1 - 2**-30) == (1, -(2**-60))
    True
    """
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def sum_as_pair(terms: Sequence[Array]) -> Pair:
    """The sum of two or more arrays, as if computed in twice the precision."""
    total, lost = two_sum(terms[0], terms[1])
    for term in terms[2:]:
        total, error = two_sum(total, term)
        lost += error
    return two_sum(total, lost)


def precise_column_sums(A: Array, bounds: Array) -> Array:
    """The sum down each column, to a few roundings however long. No Σᵢ|Aᵢⱼ| may pass its bound.

    >>> precise_column_sums(np.array([[1e9], [0.1], [-1e9]] * 4), np.array([1e10]))
    array([0.4])
    """
    if len(A) <= FEW_TERMS:
        return column_sums(A)
    big = 4 * bounds  # adding it drops so many bits that what is left adds up exactly
    high = A + big
    high -= big
    exact = column_sums(high)
    return exact + column_sums(np.subtract(A, high, out=high))


def power_of_two_above(size: Any) -> Any:
    """A unit for numbers up to ``size``. Dividing by a power of two never rounds."""
    return np.ldexp(1.0, np.frexp(size)[1])


class SlicedMatrix:
    """A matrix A whose products with vectors carry 20 more bits for each slice after the first.

    Each product is returned as terms that add up to it. The matrix is ``high + low``, has at most
    ``MOST_TERMS`` rows, and takes over the memory of ``high``.

    >>> A = SlicedMatrix(np.array([[1.0, 1.0, -1.0]]), None, slices=3)
    >>> sum_as_pair(A.times((np.array([1e17, 3.0, 1e17]), np.zeros(3))))[0]
    array([3.])
    """

    def __init__(self, high: Array, low: Array | None, slices: int) -> None:
        largest = np.maximum(high.max(axis=0), -high.min(axis=0))
        self.units = power_of_two_above(largest)
        self.in_use = largest != 0  # the weight of an empty column must not set the scale
        high /= self.units
        self.slices = []
        for k in range(1, slices):
            self.slices.append(_leading_bits(high, k))
            high -= self.slices[-1]
        self.slices.append(high if low is None else high + low / self.units)

    def times(self, vector: Pair) -> list[Array]:
        """Terms that add up to A v."""
        units = self.units * self.in_use
        return _product_terms(self.slices, vector[0] * units, vector[1] * units)

    def transpose_times(self, vector: Pair) -> list[Array]:
        """Terms that add up to Aᵀv."""
        terms = _product_terms([piece.T for piece in self.slices], *vector)
        return [term * self.units for term in terms]


def sliced_blocks(
    X: Array, rounding: Callable[[slice], Array] | None, intercept: bool, slices: int
) -> Iterator[tuple[slice, SlicedMatrix]]:
    """[1, X] a block of rows at a time. ``rounding`` gives what storing those rows left out."""
    for rows in row_slices(*X.shape):
        low = None
        if rounding is not None:
            low = design_rows(rounding(rows), intercept)
            low[:, : int(intercept)] = 0.0  # the ones are exact
        yield rows, SlicedMatrix(design_rows(X[rows], intercept), low, slices)


def precise_predictions(X: Array, low: Array | None, intercept: bool, params: Pair) -> Array:
    """[1, X + low] times the weights, for terms that cancel too much for plain doubles."""
    rounding = None if low is None else low.__getitem__
    blocks = sliced_blocks(X, rounding, intercept, slices=3)
    return np.concatenate([np.empty(0), *(sum_as_pair(A.times(params))[0] for _, A in blocks)])


def _product_terms(matrix_slices: Sequence[Array], high: Array, low: Array) -> list[Array]:
    """Long multiplication: products of leading slices are exact, and the small rest is rounded."""
    unit = power_of_two_above(np.abs(high).max())
    vector_slices: list[Array] = []
    rests = [high]  # rests[k] is the vector without its first k slices
    for k in range(1, len(matrix_slices)):
        vector_slices.append(_leading_bits(rests[-1], k, unit))
        rests.append(rests[-1] - vector_slices[-1])
    exact, rounded = [], []
    for matrix, k in zip(matrix_slices, reversed(range(len(rests))), strict=True):
        exact += [matrix @ piece for piece in vector_slices[:k]]
        rounded.append(matrix @ (rests[k] + low))
    return [*exact, sum(rounded[1:], rounded[0])]


def _leading_bits(values: Array, k: int, unit: float = 1.0) -> Array:
    """``values`` rounded to k·20 binary places of ``unit``: adding a big number drops the rest."""
    big = 1.5 * 2.0 ** (52 - k * SLICE_BITS) * unit
    rounded = values + big
    rounded -= big
    return rounded


def _halves(a: Any) -> Pair:
    """Two numbers of 26 bits that add up to ``a`` (Veltkamp's splitting)."""
    spread = (2.0**27 + 1) * a
    high = spread - (spread - a)
    return high, a - high
