"""Newton's basis for polynomials: t − r₁, (t − r₁)(t − r₂), …, where t is x in a handy unit.

These columns span the same curves as the powers of x. But each node r is put at the row where the
column so far is largest, so the next column is 0 there and must be large somewhere else. That
keeps the columns far from dependence, wherever the data lie (the nodes are Leja's points).
"""

import math
from dataclasses import dataclass
from decimal import Context, Decimal, localcontext
from itertools import pairwise

import numpy as np
from scipy.linalg import blas

from linreg.inputs import Array
from linreg.linalg.extended import two_product, two_sum
from linreg.linalg.rank import TOLERANCE

LONG_DECIMALS = Context(prec=60, traps=[])  # a refined weight has some 32 digits


@dataclass(frozen=True)
class NewtonBasis:
    """A column for each node. Without an intercept the first node is 0, so all vanish there."""

    nodes: list[float]
    unit: float  # a power of two, so that t = x/unit is exact
    intercept: bool

    def columns(self, x: Array) -> Array:
        """The columns in doubles; shape (n, degree)."""
        columns = x / self.unit - np.array(self.nodes)[:, None]
        for j in range(1, len(columns)):
            columns[j] *= columns[j - 1]
        return columns.T

    def rounding(self, x: Array) -> Array:
        """What :meth:`columns` leaves out, from the same products with their errors tracked."""
        t, low = x / self.unit, np.empty((len(self.nodes), len(x)))
        column, low[0] = two_sum(t, -self.nodes[0])
        for j, node in enumerate(self.nodes[1:], start=1):
            factor, factor_low = two_sum(t, -node)
            carried = column * factor_low + low[j - 1] * factor
            column, lost = two_product(column, factor)
            low[j] = lost + carried
        return low.T

    def expansion(self) -> Array:
        """The matrix that takes weights on these columns to weights on powers of x."""
        d = len(self.nodes) + 1
        products = [[1.0] + [0.0] * (d - 1)]  # the coefficients of 1, x, x², … in each column
        for node in self.nodes:  # times x/unit − node
            pairs = pairwise([0.0, *products[-1]])
            products.append([lower / self.unit - node * same for lower, same in pairs])
        first = 1 - self.intercept
        return np.array(products).T[first:, first:]

    def expand_precisely(self, high: Array, low: Array) -> Array:
        """``expansion() @ (high + low)`` by Horner's rule in long decimals, as its terms cancel."""
        first = 1 - self.intercept
        with localcontext(LONG_DECIMALS):
            pairs = zip(high.tolist(), low.tolist(), strict=True)
            weights = [Decimal(a) + Decimal(b) for a, b in pairs]
            for start, node in reversed([*enumerate(map(Decimal, self.nodes[first:]))]):
                for k in range(start, len(weights) - 1):
                    weights[k] -= node * weights[k + 1]
        return np.array([float(w) / self.unit**k for k, w in enumerate(weights, start=first)])


def unit_for(span: float) -> float:
    """The power of two in which a span is from 4 to 8 long, so that no product dwindles."""
    return math.ldexp(1.0, math.frexp(span)[1] - 3)


def choose_basis(
    x: Array, unit: float, degree: int, intercept: bool
) -> tuple[NewtonBasis, Array] | None:
    """A basis for these x, and its columns; None if too few x differ by more than rounding.

    >>> choose_basis(np.array([0.0, 1.0, 2.0, 4.0]), 1.0, 3, True)[1]
    array([[ 0., -0.,  0.],
           [ 1., -3.,  3.],
           [ 2., -4., -0.],
           [ 4.,  0.,  0.]])
    """
    t, columns = x / unit, np.empty((degree, len(x)))
    nodes, sizes = [], []
    place = t[t.argmin()] if intercept else 0.0
    for j, column in enumerate(columns):
        # Finer bits than t − r can hold would be lost alike in every row, and never average out.
        nodes.append(round(float(place) * 2**50) / 2**50)
        np.subtract(t, nodes[j], out=column)
        if j:
            column *= columns[j - 1]
        peak = blas.idamax(column)  # the row of the largest absolute value, counted from 0
        place = t[peak]
        sizes.append(abs(column[peak]))
    if min(sizes) <= TOLERANCE * sizes[0]:
        return None
    return NewtonBasis(nodes, unit, intercept), columns.T
