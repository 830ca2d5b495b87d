r"""Two ways to hold :math:`\lVert y - Xw\rVert^2`: by :math:`X^\top X`, or by the columns of X.

A solver asks the same three things of either: the correlations :math:`X^\top(y - Xw)`, the problem
on a subset of the columns, and the solution of :math:`(X^\top X + \lambda I)d = g`.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dpotrf, dpotrs

from linreg.inputs import Array

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A column counts as dependent when earlier columns explain all but this share of its square.
DEPENDENT = 1e-10
# Shares of the diagonal that are added to it, in turn, until a singular matrix can be factorised.
DAMPINGS = (0.0, 1e-14, 1e-12, 1e-10)


class NotSolved(ValueError):
    """The optimality conditions could not be met in double precision."""


class Gram:
    r"""The RSS as :math:`y^\top y - 2w^\top X^\top y + w^\top Gw`, whatever the number of rows.

    Parameters
    ----------
    matrix : ndarray of shape (p, p)
        :math:`G = X^\top X`. It may be singular.
    moment : ndarray of shape (p,)
        :math:`X^\top y`.
    total : float
        :math:`y^\top y`.

    Examples
    --------
    >>> gram = Gram(np.diag([1.0, 4.0]), np.array([3.0, 8.0]), total=25.0)
    >>> gram.correlations(np.array([3.0, 1.0]))
    array([0., 4.])
    """

    def __init__(self, matrix: Array, moment: Array, total: float) -> None:
        self.matrix, self.moment, self.total = matrix, moment, total

    @cached_property
    def norms(self) -> Array:
        """The length of each column."""
        return np.sqrt(self.matrix.diagonal())

    def correlations(self, w: Array) -> Array:
        r""":math:`X^\top(y - Xw)`, for one w or for each row of a stack."""
        return self.moment - w @ self.matrix

    def restrict(self, columns: Indices) -> "Gram":
        """The same problem with only these columns, in this order."""
        block = self.matrix.take(columns, axis=0).take(columns, axis=1)
        return Gram(block, self.moment[columns], self.total)

    def solve(self, g: Array, lam: float) -> tuple[Array, Mask]:
        r"""Solve :math:`(G + \lambda I)d = g`, and mark the columns that depend on earlier ones.

        If the matrix is singular and no solution exists, d is a very long step along the null
        space. That is the direction in which a lasso trades one dependent column for another.
        """
        diagonal = self.matrix.diagonal() + lam
        for damping in DAMPINGS:
            shifted = self.matrix.copy()
            shifted.ravel()[:: len(g) + 1] = diagonal * (1 + damping)
            # The transpose is the same matrix, in the memory order that LAPACK overwrites.
            factor, failed = dpotrf(shifted.T, lower=True, clean=False, overwrite_a=True)
            if not failed:
                unexplained = factor.diagonal() ** 2 / diagonal
                if unexplained.min() > 1e-15:
                    return dpotrs(factor, g, lower=True)[0], unexplained < DEPENDENT
        raise NotSolved("The Gram matrix is not positive semidefinite.")


class Columns:
    """The RSS by way of X itself, for when X is wide and its Gram matrix would be the larger.

    ``removed`` is the mean that centring took from each column. Its rounding error stayed.

    Examples
    --------
    >>> columns = Columns(np.array([[1.0, 2.0, 0.0]]), np.array([3.0]))
    >>> columns.correlations(np.array([1.0, 0.0, 0.0]))
    array([2., 4., 0.])
    """

    def __init__(self, X: Array, y: Array, removed: Array | float = 0.0) -> None:
        self.X, self.y, self.removed = X, y, removed
        self.moment, self.total = y @ X, float(y @ y)

    @cached_property
    def norms(self) -> Array:
        """The length of each column."""
        return np.sqrt(np.einsum("ij,ij->j", self.X, self.X))

    @cached_property
    def sizes(self) -> Array:
        """The length of each column before centring, which sets the size of its rounding error."""
        return np.hypot(self.norms, len(self.X) ** 0.5 * self.removed)

    @cached_property
    def dual(self) -> Gram:
        r"""The n equations :math:`XX^\top a = y`, from which :math:`w = X^\top a`."""
        return Gram(self.X @ self.X.T, self.y, self.total)

    @cached_property
    def _by_column(self) -> Array:
        """The transpose, laid out so that gathering a few columns reads little memory."""
        return np.ascontiguousarray(self.X.T)

    def correlations(self, w: Array) -> Array:
        r""":math:`X^\top(y - Xw)`."""
        active = (w != 0).nonzero()[0]
        return self._by_column @ (self.y - w[active] @ self._by_column[active])

    def restrict(self, columns: Indices) -> "Gram | Columns":
        """The same problem with only these columns, in whichever form is then the cheaper."""
        rows = self._by_column[columns]
        if len(columns) > 1.2 * len(self.y) + 16:
            return Columns(rows.T, self.y)
        return Gram(rows @ rows.T, rows @ self.y, self.total)

    def solve(self, g: Array, lam: float) -> tuple[Array, Mask]:
        r"""As :meth:`Gram.solve`, from n equations in place of p, by Woodbury's identity.

        :math:`(X^\top X + \lambda I)^{-1} = (I - X^\top(XX^\top + \lambda I)^{-1}X)/\lambda`.
        """
        if lam <= 1e-13 * (self.norms @ self.norms):  # the subtraction would leave no digits
            return Gram(self.X.T @ self.X, self.moment, self.total).solve(g, lam)
        a, _ = self.dual.solve(self.X @ g, lam)
        return (g - a @ self.X) / lam, np.zeros(len(g), dtype=bool)


Squares = Gram | Columns
