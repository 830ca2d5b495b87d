r"""Two ways to hold :math:`\lVert y - Xw\rVert^2`: by :math:`X^\top X`, or by the columns of X.

A solver asks the same three things of either: the correlations :math:`X^\top(y - Xw)`, the problem
on a subset of the columns, and the solution of :math:`(X^\top X + \lambda I)d = g`. The last comes
down to a Cholesky factor and two substitutions (chapter 5).
"""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np
from numpy.typing import DTypeLike, NDArray
from scipy.linalg.blas import dtrsv
from scipy.linalg.lapack import dpotrf

from linreg.inputs import Array
from linreg.linalg.blocks import row_norms

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# A column counts as dependent when earlier columns explain all but this share of its square.
DEPENDENT = 1e-10
# A Gram matrix with a condition number above this keeps fewer than about nine digits.
WELL_CONDITIONED = 1e7
# Shares of the diagonal that are added to it, in turn, until a singular matrix can be factorised.
DAMPINGS = (0.0, 1e-14, 1e-12, 1e-10)
# SciPy factorises a small matrix sooner than NumPy does. But from this size it would start its own
# threads, which fight NumPy's for the processor (see ``linalg.blocks``).
THREADED = 128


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

    def solve(
        self, g: Array, lam: float, dampings: Sequence[float] = DAMPINGS
    ) -> tuple[Array, Mask]:
        r"""Solve :math:`(G + \lambda I)d = g`, and mark the columns that depend on earlier ones.

        If the matrix is singular and no solution exists, d is a very long step along the null
        space. That is the direction in which a lasso trades one dependent column for another.
        A caller who knows that the matrix is singular can skip the first ``dampings``.
        """
        diagonal = self.matrix.diagonal() + lam
        for damping in dampings:
            factor = shifted_cholesky(self.matrix.copy(), lam + damping * diagonal)
            if factor is not None:
                unexplained = factor.diagonal() ** 2 / diagonal
                if unexplained.min() > 1e-15:
                    return substitute(factor, g), unexplained < DEPENDENT
        raise NotSolved("The Gram matrix is not positive semidefinite.")


class Columns:
    """The RSS by way of X itself, for when its Gram matrix would cost too much or lose digits.

    Parameters
    ----------
    X : ndarray of shape (n, p)
        The columns.
    y : ndarray of shape (n,)
        The response.
    means : ndarray of shape (p,), optional
        What centring took from each column. Its rounding error stayed.

    Examples
    --------
    >>> columns = Columns(np.array([[1.0, 2.0, 0.0]]), np.array([3.0]))
    >>> columns.correlations(np.array([1.0, 0.0, 0.0]))
    array([2., 4., 0.])
    """

    def __init__(self, X: Array, y: Array, means: Array | float = 0.0) -> None:
        self.X, self.y, self.means = X, y, means
        self.shape, self.total = X.shape, float(y @ y)

    def times(self, w: Array) -> Array:
        """Xw, for one w or for each row of a stack."""
        return w @ self.X.T

    def transpose_times(self, r: Array) -> Array:
        r""":math:`X^\top r`, for one r or for each row of a stack."""
        return r @ self.X

    def take(self, columns: Indices) -> Array:
        """These k columns, as the rows of an array of shape (k, n)."""
        return self.X.T[columns]

    def column_products(self, precision: DTypeLike = np.float64) -> Array:
        r""":math:`X^\top X`."""
        X = self.X.astype(precision, copy=False)
        return X.T @ X

    def row_products(self, precision: DTypeLike = np.float64) -> Array:
        r""":math:`XX^\top`."""
        X = self.X.astype(precision, copy=False)
        return X @ X.T

    @cached_property
    def moment(self) -> Array:
        r""":math:`X^\top y`."""
        return self.transpose_times(self.y)

    @cached_property
    def norms(self) -> Array:
        """The length of each column."""
        return row_norms(self.X.T)

    @cached_property
    def sizes(self) -> Array:
        """The length of each column before centring, which sets the size of its rounding error."""
        return np.sqrt(self.norms**2 + len(self.y) * self.means**2)

    @cached_property
    def primal(self) -> Gram:
        r"""The p equations :math:`X^\top Xw = X^\top y`."""
        return Gram(self.column_products(), self.moment, self.total)

    @cached_property
    def dual(self) -> Gram:
        r"""The n equations :math:`XX^\top a = y`, from which :math:`w = X^\top a`."""
        return Gram(self.row_products(), self.y, self.total)

    @cached_property
    def least_dual_lam(self) -> float:
        """The λ below which n equations cannot stand in for p, since they would leave no digits."""
        return 1e-13 * float(self.norms @ self.norms)

    def correlations(self, w: Array) -> Array:
        r""":math:`X^\top(y - Xw)`, for one w or for each row of a stack."""
        return self.transpose_times(self.y - self.times(w))

    def restrict(self, columns: Indices) -> "Gram | Columns":
        """The same problem with only these columns, in whichever form is then the cheaper."""
        fewer = Columns(self.take(columns).T, self.y)
        return fewer if len(columns) > 1.2 * len(self.y) + 16 else fewer.primal

    def solve(self, g: Array, lam: float) -> tuple[Array, Mask]:
        r"""As :meth:`Gram.solve`, from n equations in place of p, by Woodbury's identity.

        :math:`(X^\top X + \lambda I)^{-1} = (I - X^\top(XX^\top + \lambda I)^{-1}X)/\lambda`.
        """
        if lam <= self.least_dual_lam:
            return self.primal.solve(g, lam)
        a, _ = self.dual.solve(self.times(g), lam)
        return (g - self.transpose_times(a)) / lam, np.zeros(len(g), dtype=bool)


Squares = Gram | Columns


def shifted_cholesky(matrix: Array, shift: Array | float) -> Array | None:
    r"""R with :math:`R^\top R` = ``matrix`` + diag(``shift``), or None if there is no such R.

    The symmetric ``matrix`` is overwritten. Only the upper triangle of R counts.

    >>> [shifted_cholesky(np.array([[3.0]]), shift) for shift in (1.0, -3.0)]
    [array([[2.]]), None]
    """
    np.einsum("ii->i", matrix)[:] += shift  # unlike .diagonal(), a view that can be written to
    # The transposes give the same matrix, and then R, stored by columns as LAPACK wants them.
    if len(matrix) < THREADED:
        factor, failed = dpotrf(matrix.T, clean=False, overwrite_a=True)
        return None if failed else factor
    try:
        return cast(Array, np.linalg.cholesky(matrix.T).T)
    except np.linalg.LinAlgError:
        return None


def substitute(factor: Array, g: Array) -> Array:
    r"""Solve :math:`R^\top Rd = g`, forwards and then backwards.

    >>> substitute(np.array([[2.0]]), np.array([12.0]))
    array([3.])
    """
    # For a single right-hand side this is quicker than LAPACK's dpotrs, and uses no threads.
    return dtrsv(factor, dtrsv(factor, g, trans=1))
