"""Of all the weights that fit equally well, the shortest (chapter 4).

The shortest solution of Bw = c has no part in the null space of B, so it is a combination of
the rows: w = Bᵀ(BBᵀ)⁻¹c.
"""

import numpy as np
from scipy.linalg import lapack

from linreg.inputs import Array
from linreg.linalg.design import CHOLESKY_LIMIT, MAX_RANK, WORKSPACE, Design, cholesky, row_norms


def shortest_equivalent(design: Design, params: Array) -> Array:
    """The shortest weights with the same fitted values as ``params``, which uses only kept columns.

    Every column is a combination of the kept ones, X = X_kept K, so Kw must equal their weights.
    """
    first = int(design.intercept)
    K, target = design.combinations[first:, first:], params[design.kept[first:]]
    coef = np.zeros(K.shape[1])
    if len(K):
        # RᵀR = KKᵀ, if only the upper triangle is read.
        R = lapack.dgeqrf(K.T, lwork=WORKSPACE * len(K))[0][: len(K)]
        for _ in range(2):  # solve, then refine
            coef += K.T @ lapack.dpotrs(R, target - K @ coef)[0]
    if not first:
        return coef
    return np.concatenate(([params[0] + design.means @ (params[1:] - coef)], coef))


def shortest_interpolant(X: Array, y: Array, intercept: bool) -> Array | None:
    """The shortest weights that fit a wide X exactly; None unless its rows are clearly independent.

    This needs only the small matrix XXᵀ. Subtracting the first row from the others removes the
    intercept from the equations.
    """
    B, c = (X[1:] - X[0], y[1:] - y[0]) if intercept else (X, y)
    lengths = row_norms(B)
    # A difference of two rows that is mostly their rounding errors is no new direction.
    shortest = 1e-8 * np.sqrt(X[0] @ X[0]) if intercept else 0.0
    if not 0 < len(B) <= MAX_RANK or lengths.min() <= shortest:
        return None
    # Scaling an equation changes no solution, and keeps (BBᵀ)⁻¹c from overflowing.
    B, c = np.divide(B, lengths[:, None], out=B if intercept else None), c / lengths
    _, T, loss = cholesky(B @ B.T)
    if loss > CHOLESKY_LIMIT:
        return None
    coef = np.zeros(X.shape[1])
    for _ in range(2):  # solve, then refine
        coef += (T @ ((c - B @ coef) @ T)) @ B
    return np.concatenate(([y[0] - X[0] @ coef], coef)) if intercept else coef
