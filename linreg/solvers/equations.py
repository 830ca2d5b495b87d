r"""The weights that go with guessed signs, for a guess that changes little from call to call.

If the columns A are in use, with signs s, the optimality conditions are the linear equations
:math:`(G_{AA} + \lambda_2 I)w_A = X_A^\top y - (\lambda_1/2)s`. Each class solves them, and keeps
what the next guess can use again. ``solve`` takes s from the signs of z. It gives the columns that
it used, their weights and :math:`X^\top(y - Xw)`, or None where the equations are nearly singular
and call for the care of the active-set method.
"""

import numpy as np

from linreg.inputs import Array
from linreg.solvers.gram import (
    DAMPINGS,
    DEPENDENT,
    Columns,
    Gram,
    Indices,
    Mask,
    shifted_cholesky,
    substitute,
)

Solution = tuple[Indices, Array, Array] | None


class ColumnEquations:
    """An equation for each column in use. Where the lasso's path is straight, one factor serves.

    >>> equations = ColumnEquations(Gram(np.diag([3.0, 1.0]), np.array([9.0, 0.5]), total=30.0))
    >>> equations.solve(np.array([0]), np.ones(2), half_lam1=1.0, lam2=1.0)
    (array([0]), array([2.]), array([3. , 0.5]))
    """

    def __init__(self, gram: Gram) -> None:
        self.gram, self.least_pivots = gram, DEPENDENT**0.5 * gram.norms
        self.factorised = (b"", 0.0)  # the columns and the λ₂ of the last factor

    def solve(self, active: Indices, z: Array, half_lam1: float, lam2: float) -> Solution:
        if not self._factorise(active, lam2):
            # Of twins only the first need enter. Any other dependent column will be back.
            active = active[~self.gram.restrict(active).solve(z[active], lam2, DAMPINGS[2:])[1]]
            if not self._factorise(active, lam2):
                return None
        v = substitute(self.factor, self.gram.moment[active] - np.copysign(half_lam1, z[active]))
        return active, v, self.gram.moment - v.dot(self.rows)

    def _factorise(self, active: Indices, lam2: float) -> bool:
        if (wanted := (active.tobytes(), lam2)) != self.factorised:
            rows = self.gram.matrix.take(active, axis=0)
            factor = shifted_cholesky(rows.take(active, axis=1), lam2)
            if factor is None or np.count_nonzero(factor.diagonal() < self.least_pivots[active]):
                return False
            self.factorised, self.rows, self.factor = wanted, rows, factor
        return True


class RowEquations:
    r"""An equation for each row, for an elastic net that uses more columns than there are rows.

    The conditions say that :math:`\lambda_2 w_A = X_A^\top e - (\lambda_1/2)s`. Putting that into
    :math:`e = y - X_Aw_A` leaves equations for the residuals:
    :math:`(I + X_AX_A^\top/\lambda_2)e = y + X_As\,\lambda_1/(2\lambda_2)`.

    >>> equations = RowEquations(Columns(np.array([[1.0, 1.0, 1.0]]), np.array([9.0])))
    >>> equations.solve(np.arange(3), np.ones(3), half_lam1=1.0, lam2=1.0)
    (array([0, 1, 2]), array([2., 2., 2.]), array([3., 3., 3.]))
    """

    def __init__(self, columns: Columns) -> None:
        n, p = columns.shape
        self.columns, self.used = columns, np.zeros(p, dtype=bool)
        self.products = np.zeros((n, n))  # XXᵀ for the columns in use

    def solve(self, active: Indices, z: Array, half_lam1: float, lam2: float) -> Solution:
        columns = self.columns
        if lam2 <= columns.least_dual_lam:
            return None
        s = np.zeros(len(self.used))
        s[active] = np.sign(z[active])
        self._use(s != 0)
        factor = shifted_cholesky(self.products / lam2, 1.0)
        if factor is None:
            return None
        residuals = substitute(factor, columns.y + half_lam1 / lam2 * columns.times(s))
        correlations = columns.transpose_times(residuals)
        return active, (correlations - half_lam1 * s)[active] / lam2, correlations

    def _use(self, used: Mask) -> None:
        """Add the outer products of the columns that enter, and take off those that leave."""
        changed = (used != self.used).nonzero()[0]
        if changed.size:
            block = self.columns.take(changed)
            self.products += np.dot(block.T * np.where(used[changed], 1, -1), block)
        self.used = used
