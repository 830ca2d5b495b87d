r"""Ridge regression by eigendirection (chapter 12): with :math:`X = USV^\top`, every λ is cheap."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular
from scipy.linalg.lapack import dgejsv

from linreg.inputs import Array
from linreg.linalg.design import EPSILON
from linreg.linalg.rank import TOLERANCE
from linreg.solvers.gram import WELL_CONDITIONED, Columns, NotSolved
from linreg.solvers.optimality import require_ridge_optimal

# A singular value below this share of the largest is rounding error.
NEGLIGIBLE = 1e-13
# Eigenvectors of the Gram matrix serve every column well if none is this many times another.
SIMILAR_UNITS = 1e3


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The singular value decomposition of X, without the directions in which X is zero."""

    columns: Columns
    U: Array  # (n, rank)
    s: Array  # (rank,)
    V: Array | None  # (p, rank); None where XᵀU/s is accurate and dearer than the fit itself
    rounding: float  # how far the columns of U may be from orthonormal

    def weights(self, lams: Array) -> Array:
        r""":math:`\sum_j v_j\, s_j (u_j^\top y)/(s_j^2 + \lambda)` for each λ; shape (L, p)."""
        along_v = (self.columns.y @ self.U) * (self.s / (self.s**2 + lams[:, None]))
        if self.V is None:
            weights = self.columns.transpose_times((along_v / self.s) @ self.U.T)
        else:
            weights = along_v @ self.V.T
        require_ridge_optimal(self.columns, weights, lams)
        return weights


def decompose(columns: Columns) -> Spectrum:
    """The spectrum of X: from the smaller Gram matrix if that is accurate, and otherwise from X.

    >>> decompose(Columns(np.array([[3.0, 3.0], [4.0, 4.0]]), np.ones(2))).s ** 2
    array([50.])
    """
    (n, p), norms = columns.shape, columns.norms[columns.norms > 0]
    if not norms.size:
        return Spectrum(columns, np.zeros((n, 0)), np.zeros(0), np.zeros((p, 0)), 2 * EPSILON)
    if norms.max() > SIMILAR_UNITS * norms.min():
        return _decompose_carefully(columns)
    mu, vectors = np.linalg.eigh((columns.primal if n > p else columns.dual).matrix)
    large = mu > mu[-1] / WELL_CONDITIONED
    # The Gram matrix cannot tell a small eigenvalue from a zero one. X itself can.
    remainder = (columns.times if n > p else columns.transpose_times)(vectors[:, ~large].T)
    if np.linalg.norm(remainder) > NEGLIGIBLE * mu[-1] ** 0.5:
        return _decompose_carefully(columns)
    s, vectors = np.sqrt(mu[large]), vectors[:, large]
    rounding = 2 * EPSILON * (max(n, p) ** 0.5 + (s[-1] / s[0]) ** 2)
    if n > p:
        vectors[columns.norms == 0] = 0
        return Spectrum(columns, columns.times((vectors / s).T).T, s, vectors, rounding)
    return Spectrum(columns, vectors, s, None, rounding)


def _decompose_carefully(columns: Columns) -> Spectrum:
    """An SVD whose accuracy does not depend on the units of the columns."""
    X, norms = columns.X, columns.sizes
    Q, R, order = qr(X / np.where(norms > 0, norms, 1), mode="economic", pivoting=True)
    rank = max(int(np.count_nonzero(np.abs(R.diagonal()) > TOLERANCE)), 1)
    # Write every column as a combination of the independent ones, cleared of rounding error:
    # what is left of a large column could otherwise pass for a share of a small one.
    recipes = solve_triangular(R[:rank, :rank], R[:rank])[:, order.argsort()]
    recipes[np.abs(recipes) < TOLERANCE] = 0
    basis, coordinates = _row_space(recipes * norms)
    # Jacobi's method finds small singular values to full relative accuracy; joba=2 allows
    # for any scaling, and jobr=0 and jobp=0 keep it from rounding small ones away.
    s, left, right, scaling, _, failed = dgejsv(
        R[:rank, :rank] @ coordinates, joba=2, jobr=0, jobp=0
    )
    if failed:
        raise NotSolved("The singular values of X could not be found. Try standardize=True.")
    s *= scaling[0] / scaling[1]
    return Spectrum(
        columns, Q[:, :rank] @ left, s, basis @ right, 2 * EPSILON * max(X.shape) ** 0.5
    )


def _row_space(A: Array) -> tuple[Array, Array]:
    """An orthonormal basis B of the rows of A, and C with A = CBᵀ."""
    # QR respects small rows if the large ones come first and the columns are pivoted.
    by_size = (-np.abs(A).max(axis=0)).argsort(kind="stable")
    Q, R, order = qr(A.T[by_size], mode="economic", pivoting=True)
    return Q[by_size.argsort()], R[:, order.argsort()].T
