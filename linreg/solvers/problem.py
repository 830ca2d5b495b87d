r"""Taking the intercept and the units out of a penalised fit, and putting them back (chapter 12).

The intercept is not penalised, so it is :math:`\bar y - \bar x^\top w` whatever w is, and the
weights solve a problem without one on centred columns.
"""

from dataclasses import dataclass

import numpy as np

from linreg.inputs import Array
from linreg.solvers.gram import Columns, Indices, Squares

SAMPLED_ROWS = 9


@dataclass(frozen=True, eq=False)
class Problem:
    """The RSS of ``(X − x_mean)/scale`` against ``y − y_mean``.

    Without an intercept the means are 0.

    Examples
    --------
    >>> X, y = np.array([[1.0], [5.0]]), np.array([0.0, 8.0])
    >>> problem = Problem.of_columns(X, y, intercept=True, standardize=True)
    >>> problem.in_data_units(np.array([[4.0]]))
    (array([-2.]), array([[2.]]))
    """

    gram: Squares
    scale: Array | float
    x_mean: Array
    y_mean: float

    @classmethod
    def of_columns(cls, X: Array, y: Array, *, intercept: bool, standardize: bool) -> "Problem":
        """The problem on a centred and scaled copy of X."""
        x_mean, y_mean = np.zeros(X.shape[1]), 0.0
        if intercept:
            origin = typical_row(X, y)
            X, y = X - origin[:-1], y - origin[-1]
            x_offset, y_offset = np.ones(len(y)) @ X / len(y), y.mean()
            X -= x_offset
            y -= y_offset
            x_mean, y_mean = origin[:-1] + x_offset, origin[-1] + y_offset
        scale: Array | float = 1.0
        if standardize:
            scale = scales(np.einsum("ij,ij->j", X, X) / len(y), x_mean)
            X = X / scale
        return cls(Columns(X, y, x_mean / scale), scale, x_mean, y_mean)

    def in_data_units(self, weights: Array) -> tuple[Array, Array]:
        """The intercepts (L,) and coefficients (L, p) that the solver's weights stand for."""
        coefs = weights / self.scale + 0.0  # adding 0 turns −0 into 0
        return self.y_mean - coefs @ self.x_mean, coefs


def typical_row(X: Array, y: Array, rows: Indices | None = None) -> Array:
    """A middling value from each column of X, then from y; shape (p + 1,).

    Unlike a mean it is one of the data, so subtracting it makes a constant column exactly 0.

    >>> typical_row(np.array([[0.1], [0.1], [0.1]]), np.array([9.0, 1.0, 2.0]))
    array([0.1, 2. ])
    """
    every = slice(None, None, len(y if rows is None else rows) // SAMPLED_ROWS + 1)
    chosen = every if rows is None else rows[every]
    sample = np.concatenate((X[chosen], y[chosen, None]), axis=1)
    sample.sort(axis=0)
    return sample[len(sample) // 2]


def scales(variances: Array, means: Array) -> Array:
    """Standard deviations; infinite, so that the weight is 0, for a column that does not vary.

    A column that varies only in its last bit, as 0.1 + 0.2 does from 0.3, does not vary.

    >>> scales(np.array([4.0, 0.0]), np.array([1.0, 5.0]))
    array([ 2., inf])
    """
    deviations = np.sqrt(variances)
    return np.where(deviations > np.spacing(np.abs(means)), deviations, np.inf)
