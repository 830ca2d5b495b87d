"""Of all the weights that fit equally well, the shortest (chapter 4).

The shortest solution of Bw = c has no part in the null space of B, so it is a combination of
the rows: w = Bᵀ(BBᵀ)⁻¹c.
"""

import numpy as np
from scipy.linalg import lapack

from linreg.inputs import Array
from linreg.linalg.blocks import row_norms
from linreg.linalg.design import MAX_RANK, WORKSPACE, Design
from linreg.linalg.factors import cholesky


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
            coef += lapack.dpotrs(R, target - K @ coef)[0] @ K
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
    shortest = 1e-8 * np.sqrt(X[0].dot(X[0])) if intercept else 0.0
    if not 0 < len(B) <= MAX_RANK or lengths.min() <= shortest:
        return None
    # Scaling an equation changes no solution, and keeps (BBᵀ)⁻¹c from overflowing.
    B, c = np.multiply(B, 1 / lengths[:, None], out=B if intercept else None), c * (1 / lengths)
    if not (found := cholesky(B.dot(B.T), np.ones(len(B)))):
        return None
    _, T, _ = found
    coef = T.dot(c.dot(T)).dot(B)
    coef += T.dot((c - B.dot(coef)).dot(T)).dot(B)  # one step of refinement
    return np.concatenate(([y[0] - X[0].dot(coef)], coef)) if intercept else coef
