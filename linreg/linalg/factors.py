"""Three ways to a small matrix R with RᵀR = AᵀA: Cholesky, QR, and Cholesky in part (chapter 5)."""

import numpy as np
from scipy.linalg import blas, lapack

from linreg.inputs import Array
from linreg.linalg.blocks import Blocks, row_norms, row_squares
from linreg.linalg.rank import TOLERANCE

# Cholesky loses about log10(Σ VIF) digits. Up to here, standard errors keep ten.
CHOLESKY_LIMIT = 2e5
LOST_IN_GRAM = 1e-13  # a smaller share of a column's sum of squares may be all rounding error


def cholesky(G: Array, norms: Array) -> tuple[Array, Array, float] | None:
    """R with RᵀR = G, its inverse and Σ VIF; None if the columns are too near dependence.

    ``norms`` are those of the columns before any centring.

    >>> cholesky(np.array([[1.0, 1.0], [1.0, 2.0]]), np.sqrt([1, 2]))[0]
    array([[1., 1.],
           [0., 1.]])
    """
    R, failed = lapack.dpotrf(G)  # zeroes the lower triangle
    if failed:
        return None
    T = inverse(R)
    lengths = row_norms(T)
    loss = _inflation(lengths, np.sqrt(G.diagonal()))
    return (R, T, loss) if loss <= CHOLESKY_LIMIT and independent(lengths, norms) else None


def householder(blocks: Blocks, d: int) -> Array:
    """The R of A = QR. Each step factorises the R so far, stacked on the next block."""
    R = np.zeros((d, d), order="F")
    for _, block in blocks:
        R = lapack.dtpqrt(0, min(d, 8 + d // 32), R, block, overwrite_a=True, overwrite_b=True)[0]
    return R


def partial_cholesky(G: Array, norms: Array, blocks: Blocks) -> tuple[Array, float] | None:
    """R of shape (rank, d) and Σ VIF, if some columns are far from dependence and explain the rest.

    That is the common kind of dependence, as with a dummy for every category, and it needs no QR.
    G is too coarse to prove it, so one pass over A measures what the other columns leave over.
    """
    scales = np.sqrt(G.diagonal())
    units = np.where(scales > 0, scales, 1.0)
    _, pivots, rank, _ = lapack.dpstrf(G / np.outer(units, units), tol=LOST_IN_GRAM)
    kept, rest = pivots[:rank] - 1, pivots[rank:] - 1  # LAPACK counts from 1
    if rank in (0, len(G)) or not (found := cholesky(G[kept][:, kept], norms[kept])):
        return None
    R, T, loss = found

    # Each column of V regresses one of the rest on the kept columns, so AV holds the residuals.
    V = np.eye(len(G))[:, rest]
    V[kept] = -T @ (T.T @ G[kept][:, rest])
    gradient, rss = np.zeros_like(V), np.zeros(len(rest))
    for _, A in blocks:
        residuals = A @ V
        gradient += A.T @ residuals
        rss += row_squares(residuals.T)
    correction = T.T @ gradient[kept]  # one step of refinement
    V[kept] -= T @ correction
    if (rss - row_squares(correction.T) > row_squares(TOLERANCE / 2 * V.T * norms)).any():
        return None
    factor = np.empty((rank, len(G)))
    factor[:, kept], factor[:, rest] = R, -R @ V[kept]
    return factor, loss


def inverse(R: Array) -> Array:
    """Of an upper triangular matrix; all NaN if there is none."""
    T, singular = lapack.dtrtri(R)
    return np.full_like(R, np.nan) if singular else T


def independent(lengths: Array, norms: Array) -> bool:
    """Whether columns with these norms are beyond doubt independent, given the row norms of R⁻¹."""
    return _inflation(lengths, norms) < TOLERANCE**-2


def _inflation(lengths: Array, norms: Array) -> float:
    """Σ (AᵀA)⁻¹ⱼⱼ‖Aⱼ‖², which for centred columns is Σ VIF."""
    scaled = lengths * norms
    return blas.ddot(scaled, scaled)  # unlike NumPy's, it overflows without a warning
