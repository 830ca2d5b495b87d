r"""Taking the intercept and the units out of a penalised fit, and putting them back (chapter 12).

The intercept is not penalised, so it is :math:`\bar y - \bar x^\top w` whatever w is, and the
weights solve a problem without one on centred columns.
"""

from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from linreg.inputs import Array
from linreg.linalg.blocks import column_sums, row_squares
from linreg.solvers.gram import Columns, Indices, Squares
from linreg.solvers.uncentred import Uncentred, is_near_zero

Form = TypeVar("Form", bound=Squares, covariant=True)

SAMPLED_ROWS = 9


@dataclass(frozen=True, eq=False)
class Problem(Generic[Form]):
    """The RSS of ``(X − x_mean)/scale`` against ``y − y_mean``.

    Without an intercept the means are 0.

    Examples
    --------
    >>> X, y = np.array([[1.0], [5.0]]), np.array([0.0, 8.0])
    >>> problem = Problem.of_columns(X, y, intercept=True, standardize=True)
    >>> problem.in_data_units(np.array([[4.0]]))
    (array([-2.]), array([[2.]]))
    """

    gram: Form
    scale: Array | float
    x_mean: Array
    y_mean: float

    @staticmethod
    def of_columns(X: Array, y: Array, *, intercept: bool, standardize: bool) -> "Problem[Columns]":
        """The problem by way of the columns of X, which are copied only if they must be."""
        if intercept and not needs_copy(X, intercept=intercept, standardize=standardize):
            y, y_mean = centred(y)
            columns = Uncentred(X, y)
            return Problem(columns, 1.0, columns.means, float(y_mean))
        x_mean, y_mean = np.zeros(X.shape[1]), 0.0
        if intercept:
            (X, x_mean), (y, y_mean) = centred(X), centred(y)
        scale: Array | float = 1.0
        if standardize:
            scale = scales(row_squares(X.T) / len(y), x_mean)
            X = np.divide(X, scale, out=X if intercept else None)  # in the copy, if there is one
        return Problem(Columns(X, y, x_mean / scale), scale, x_mean, y_mean)

    def in_data_units(self, weights: Array) -> tuple[Array, Array]:
        """The intercepts (L,) and coefficients (L, p) that the solver's weights stand for."""
        coefs = weights / self.scale + 0.0  # adding 0 turns −0 into 0
        return self.y_mean - coefs @ self.x_mean, coefs


def needs_copy(X: Array, *, intercept: bool, standardize: bool) -> bool:
    """Whether :meth:`Problem.of_columns` must work on a copy of X.

    >>> needs_copy(np.ones((3, 2)), intercept=False, standardize=False)
    False
    """
    return standardize or (intercept and not is_near_zero(X))


def centred(values: Array) -> tuple[Array, Any]:
    """A centred copy of a vector or of each column of a table, and the means.

    >>> centred(np.array([0.1, 0.1, 0.1]))
    (array([0., 0., 0.]), np.float64(0.1))
    """
    origin = typical(values)
    values = values - origin
    offset = column_sums(values) / len(values)
    values -= offset
    return values, origin + offset


def typical(values: Array, rows: Indices | None = None) -> Any:
    """A middling value of a vector or of each column of a table, among these rows or all.

    Unlike a mean it is one of the data, so subtracting it makes a constant column exactly 0.

    >>> typical(np.array([[0.1, 9.0], [0.1, 1.0], [0.1, 2.0]]))
    array([0.1, 2. ])
    """
    every = slice(None, None, len(values if rows is None else rows) // SAMPLED_ROWS + 1)
    sample = values[every].copy() if rows is None else values[rows[every]]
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
