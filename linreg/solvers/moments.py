"""Means and centred sums of products: all that a penalised fit needs to know of tall data.

They are gathered in one pass, and those of two sets of rows can be pooled. So cross-validation
reads each row once, and builds every training set from the other folds' sums alone.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from linreg.inputs import Array
from linreg.linalg.blocks import column_sums, row_slices
from linreg.linalg.design import EPSILON
from linreg.solvers.gram import Gram, Indices
from linreg.solvers.problem import Problem, scales, typical
from linreg.solvers.uncentred import is_near_zero

LEAST_ROWS = 1024  # in a block, so that adding its p × p products to the total costs little


@dataclass(frozen=True, eq=False)
class Moments:
    """The means and the scatter matrix of the p columns of X followed by y.

    The means are kept as ``origin + offset``, where the origin is a value from the data. A large
    common part, as in timestamps, then cancels exactly, and a constant column scatters by 0.
    A large table whose columns all lie near zero is read as it is, from an origin of 0.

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
        n, p = len(y if rows is None else rows), X.shape[1]
        origin, sums, products = np.zeros(p + 1), np.zeros(p + 1), np.zeros((p + 1, p + 1))
        if shifted := rows is not None or not is_near_zero(X):
            origin[:p] = typical(X, rows)
        origin[p] = typical(y, rows)
        y = (y if rows is None else y[rows]) - origin[p]
        sums[p], products[p, p] = column_sums(y), y @ y
        for span in row_slices(n, p, at_least=max(LEAST_ROWS, p)):
            block = X[span if rows is None else rows[span]]
            if shifted:
                block = block - origin[:p]
            products[:p, :p] += block.T @ block
            products[p, :p] += y[span] @ block
            sums[:p] += column_sums(block)
        products[:p, p] = products[p, :p]
        offset = sums / n
        return cls(n, origin, offset, products - n * (offset * offset[:, None]))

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
