r"""Ridge regression by eigendirection (chapter 12): with :math:`X = USV^\top`, every λ is cheap."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr
from scipy.linalg.lapack import dgejsv

from linreg.inputs import Array
from linreg.solvers.gram import Columns, NotSolved

EPS = float(np.finfo(np.float64).eps)
# A Gram matrix with a condition number above this keeps fewer than about nine digits.
WELL_CONDITIONED = 1e7
# Columns of unit length that are dependent to within this are taken to be exactly so.
NEGLIGIBLE = 1e-13


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The singular value decomposition of X, without the directions in which X is zero."""

    X: Array  # (n, p)
    U: Array  # (n, rank)
    s: Array  # (rank,)
    V: Array | None  # (p, rank); None where XᵀU/s is accurate and dearer than the fit itself
    rounding: float  # how far the columns of U may be from orthonormal

    def weights(self, y: Array, lams: Array) -> Array:
        r""":math:`\sum_j v_j\, s_j (u_j^\top y)/(s_j^2 + \lambda)` for each λ; shape (L, p)."""
        along_v = (y @ self.U) * (self.s / (self.s**2 + lams[:, None]))
        return (along_v / self.s) @ self.U.T @ self.X if self.V is None else along_v @ self.V.T


def decompose(columns: Columns) -> Spectrum:
    """The spectrum of X: from the smaller Gram matrix if that is accurate, and otherwise from X.

    >>> decompose(Columns(np.array([[3.0, 3.0], [4.0, 4.0]]), np.ones(2))).s ** 2
    array([50.])
    """
    X, norms = columns.X, columns.norms[columns.norms > 0]
    n, p = X.shape
    if not norms.size:
        return Spectrum(X, np.zeros((n, 0)), np.zeros(0), np.zeros((p, 0)), EPS)
    if norms.max() > WELL_CONDITIONED**0.5 * norms.min():
        return _decompose_carefully(columns)
    mu, vectors = np.linalg.eigh(X.T @ X if n > p else columns.dual.matrix)
    large = mu > mu[-1] / WELL_CONDITIONED
    # The Gram matrix cannot tell a small eigenvalue from a zero one. X itself can.
    remainder = (X if n > p else X.T) @ vectors[:, ~large]
    if np.linalg.norm(remainder) > NEGLIGIBLE * mu[-1] ** 0.5:
        return _decompose_carefully(columns)
    s, vectors = np.sqrt(mu[large]), vectors[:, large]
    rounding = EPS * (max(n, p) ** 0.5 + (s[-1] / s[0]) ** 2)
    if n > p:
        return Spectrum(X, X @ (vectors / s), s, vectors, rounding)
    return Spectrum(X, vectors, s, None, rounding)


def _decompose_carefully(columns: Columns) -> Spectrum:
    """An SVD whose accuracy does not depend on the units of the columns."""
    X, norms = columns.X, columns.norms
    Q, R, order = qr(
        X / np.where(norms > 0, norms, 1), mode="economic", pivoting=True, check_finite=False
    )
    rank = np.count_nonzero(np.abs(R.diagonal()) > NEGLIGIBLE)
    # What rounding left of a dependent column in large units could drown a column in small ones.
    R = np.where(np.abs(R[:rank]) > 8 * EPS, R[:rank], 0)
    # Jacobi's method finds small singular values to full relative accuracy; joba=2 allows
    # for rows of any scale, and jobr=0 and jobp=0 keep it from rounding small ones away.
    s, V, rotation, scaling, _, failed = dgejsv(
        (R[:, order.argsort()] * norms).T, joba=2, jobr=0, jobp=0
    )
    if failed:
        raise NotSolved("The singular values of X could not be found. Try standardize=True.")
    V[norms == 0] = 0
    s *= scaling[0] / scaling[1]
    return Spectrum(X, Q[:, :rank] @ rotation, s, V, EPS * max(X.shape) ** 0.5)
