"""Means and centred sums of products: all that a penalised fit needs to know of tall data.

They are gathered in one pass, and those of two sets of rows can be pooled. So cross-validation
reads each row once, and builds every training set from the other folds' sums alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

import numpy as np

from linreg.inputs import Array
from linreg.linalg.design import EPSILON
from linreg.solvers.gram import Gram, Indices
from linreg.solvers.problem import Problem, scales, typical
from linreg.solvers.uncentred import is_near_zero

ROWS_PER_BLOCK = 1024


@dataclass(frozen=True, eq=False)
class Moments:
    """The means and the scatter matrix of the p columns of X followed by y.

    The means are kept as ``origin + offset``, where the origin is a value from the data. A large
    common part, as in timestamps, then cancels exactly, and a constant column scatters by 0.

    Examples
    --------
    >>> X, y = np.array([[1.0], [2.0], [3.0], [6.0]]), np.array([2.0, 2.0, 4.0, 4.0])
    >>> both = Moments.of(X[:2], y[:2]) + Moments.of(X[2:], y[2:])
    >>> both.scatter
    array([[14.,  6.],
           [ 6.,  4.]])
    """

    n: int
    origin: Array  # (p + 1,)
    offset: Array  # (p + 1,)
    scatter: Array  # (p + 1, p + 1)

    @classmethod
    def of(cls, X: Array, y: Array, rows: Indices | None = None) -> "Moments":
        """The moments of all the rows, or of those listed, without a copy of X."""
        n, origin = len(y if rows is None else rows), np.zeros(X.shape[1] + 1)
        origin[-1] = typical(y, rows)
        if rows is None and is_near_zero(X):
            sums = _sums_in_place(X, y - origin[-1])
        else:
            origin[:-1] = typical(X, rows)
            sums = _sums_about(origin, X, y, rows)
        offset = sums[-1, :-1] / n
        return cls(n, origin, offset, sums[:-1, :-1] - n * (offset * offset[:, None]))

    def __add__(self, other: "Moments") -> "Moments":
        n = self.n + other.n
        gap = (other.origin - self.origin) + (other.offset - self.offset)
        between = self.n * other.n / n * (gap * gap[:, None])
        offset = self.offset + other.n / n * gap
        return Moments(n, self.origin, offset, self.scatter + other.scatter + between)

    def problem(self, *, intercept: bool, standardize: bool) -> Problem[Gram]:
        """The penalised problem on these rows, centred and scaled by their own statistics."""
        means, sums = self.origin + self.offset, self.scatter
        if not intercept:
            means, sums = np.zeros_like(means), sums + self.n * (means * means[:, None])
        matrix, moment = sums[:-1, :-1], sums[-1, :-1]
        scale: Array | float = 1.0
        if standardize:
            scale = scales(matrix.diagonal() / self.n, means[:-1])
            matrix, moment = matrix / scale / scale[:, None], moment / scale
        gram = Gram(np.ascontiguousarray(matrix), moment, float(sums[-1, -1]))
        return Problem(gram, scale, means[:-1], float(means[-1]))

    def mse(self, intercepts: Array, coefs: Array) -> Array:
        """The mean squared error of each of L fits on these rows; shape (L,)."""
        contrasts = np.column_stack((-coefs, np.ones(len(coefs))))  # y − Xw
        spread = np.einsum("lj,lj->l", contrasts @ self.scatter, contrasts) / self.n
        bias = contrasts @ (self.origin + self.offset) - intercepts
        return np.maximum(spread, 0) + bias**2

    def rounding_in_mse(self, coefs: Array) -> Array:
        """Roughly how far :meth:`mse` may be out, from the terms that cancel in it; shape (L,)."""
        deviations = np.sqrt(np.abs(self.scatter.diagonal()) / self.n)
        return EPSILON * (np.abs(coefs) @ deviations[:-1] + deviations[-1]) ** 2


def all_but_one(parts: Sequence[Moments]) -> Iterator[Moments]:
    """For each of two or more parts in turn, the other parts pooled.

    Subtracting a part from the total would be shorter, but a wild value in that part would leave
    its rounding error behind, in a training set that should know nothing of it.

    >>> parts = [Moments.of(np.ones((n, 1)), np.ones(n)) for n in (1, 2, 4)]
    >>> [rest.n for rest in all_but_one(parts)]
    [6, 5, 3]
    """
    after = list(accumulate(reversed(parts[1:])))
    yield after.pop()
    for before in accumulate(parts[:-1]):
        yield before + after.pop() if after else before


def _sums_about(origin: Array, X: Array, y: Array, rows: Indices | None) -> Array:
    """AᵀA for A = [X, y, 1] less the origin. The ones make one product give the plain sums too."""
    n, p = len(y if rows is None else rows), X.shape[1]
    order: Literal["C", "F"] = "F" if X.flags.f_contiguous and rows is None else "C"
    buffer = np.ones((min(n, max(ROWS_PER_BLOCK, p)), p + 2), order=order)
    sums = np.zeros((p + 2, p + 2))
    for start in range(0, n, len(buffer)):
        span = slice(start, start + len(buffer))
        chosen, block = span if rows is None else rows[span], buffer[: n - start]
        np.subtract(X[chosen], origin[:p], out=block[:, :p])
        np.subtract(y[chosen], origin[p], out=block[:, p])
        sums += block.T @ block
    return sums


def _sums_in_place(X: Array, y: Array) -> Array:
    """AᵀA for A = [X, y, 1], from X where it lies."""
    sides = np.stack((y, np.ones(len(y))))
    products = np.stack([side @ X for side in sides])  # quicker than one thin matrix product
    return np.block([[X.T @ X, products.T], [products, sides @ sides.T]])
