r"""Centring without a centred copy of X, where that costs next to no digits.

The centred columns are :math:`X - 1\bar x^\top`, so the means can be taken off each product
afterwards. Chapter 5 shows the danger: if a mean is large beside its column's spread, the
subtraction cancels. :func:`is_near_zero` rules that out first.
"""

from functools import cached_property

import numpy as np
from numpy.typing import DTypeLike

from linreg.inputs import Array
from linreg.linalg.blocks import column_sums, row_norms, row_squares
from linreg.solvers.gram import Columns, Indices

FEWEST_VALUES = 50_000  # a smaller table is centred sooner than it is examined
LONGEST_STRIDE = 64


def is_near_zero(X: Array) -> bool:
    """Whether X is large, and in a sample of its rows each mean is within two deviations of 0.

    The whole column scatters at least as much as the sample, which holds one row in 64 or more.
    So even a freak sample hides a loss of less than three digits.

    >>> X = np.tile([[0.0], [1.0], [2.0]], (20_000, 1))
    >>> is_near_zero(X), is_near_zero(X + 2000)
    (True, False)
    """
    if X.size < FEWEST_VALUES:
        return False
    sample = X[:: min(len(X) // 16 + 1, LONGEST_STRIDE)]
    # mean² ≤ 4·variance is the same as mean² ≤ 0.8·(mean square), in which nothing cancels.
    return bool((column_sums(sample) ** 2 <= 0.8 * len(sample) * row_squares(sample.T)).all())


class Uncentred(Columns):
    """The :class:`Columns` of ``table`` less their means, for a centred y.

    Examples
    --------
    >>> Uncentred(np.array([[0.0], [4.0]]), np.array([-1.0, 1.0])).primal.matrix
    array([[8.]])
    """

    means: Array

    def __init__(self, table: Array, y: Array) -> None:
        self.table, self.y, self.shape, self.total = table, y, table.shape, float(y @ y)
        self.means = column_sums(table) / len(y)

    @cached_property
    def X(self) -> Array:  # type: ignore[override]
        """The centred copy after all, which only a careful decomposition asks for."""
        return self.table - self.means

    def times(self, w: Array) -> Array:
        products = w @ self.table.T
        products -= (w @ self.means)[..., None]
        return products

    def transpose_times(self, r: Array) -> Array:
        return (r - r.mean(axis=-1, keepdims=True)) @ self.table

    def take(self, columns: Indices) -> Array:
        taken = self.table.T[columns]
        taken -= self.means[columns, None]
        return taken

    def column_products(self, precision: DTypeLike = np.float64) -> Array:
        table = self.table.astype(precision, copy=False)
        return table.T @ table - np.outer(len(table) * self.means, self.means)

    def row_products(self, precision: DTypeLike = np.float64) -> Array:
        table = self.table.astype(precision, copy=False)
        products = table @ table.T
        means = products.mean(axis=0)
        return products - np.add.outer(means, means) + means.mean()

    @cached_property
    def sizes(self) -> Array:
        return row_norms(self.table.T)

    @cached_property
    def norms(self) -> Array:
        return np.sqrt(self.sizes**2 - len(self.y) * self.means**2)
