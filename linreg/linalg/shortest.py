"""Of all the weights that fit equally well, the shortest (chapter 4).

The shortest solution of Bw = c has no part in the null space of B, so it is a combination of
the rows: w = Bᵀ(BBᵀ)⁻¹c.
"""

import numpy as np
from scipy.linalg import solve_triangular

from linreg.inputs import Array
from linreg.linalg.design import CHOLESKY_LIMIT, MAX_RANK, Design, cholesky


def shortest_equivalent(design: Design, params: Array) -> Array:
    """The shortest weights with the same fitted values as ``params``, which uses only kept columns.

    Every column is a combination of the kept ones, X = X_kept K, so Kw must equal their weights.
    """
    first = int(design.intercept)
    K, target = design.combinations[first:, first:], params[design.kept[first:]]
    coef = np.zeros(K.shape[1])
    if len(K):
        R = np.linalg.qr(K.T, mode="r")  # RᵀR = KKᵀ
        for _ in range(2):  # solve, then refine
            coef += K.T @ solve_triangular(R, solve_triangular(R, target - K @ coef, trans="T"))
    if not first:
        return coef
    return np.concatenate(([params[0] + design.means @ (params[1:] - coef)], coef))


def shortest_interpolant(X: Array, y: Array, intercept: bool) -> Array | None:
    """The shortest weights that fit a wide X exactly; None unless its rows are clearly independent.

    This needs only the small matrix XXᵀ. Subtracting the first row from the others removes the
    intercept from the equations.
    """
    B, c = (X[1:] - X[0], y[1:] - y[0]) if intercept else (X, y)
    if not 0 < len(B) <= MAX_RANK:
        return None
    G = B @ B.T
    _, T, loss = cholesky(G)
    # A difference of two rows that is mostly their rounding errors is no new direction.
    if loss > CHOLESKY_LIMIT or (intercept and G.diagonal().min() < 1e-16 * (X[0] @ X[0])):
        return None
    unit = np.sqrt(G[0, 0])  # (BBᵀ)⁻¹c by itself could overflow
    coef = np.zeros(X.shape[1])
    for _ in range(2):  # solve, then refine
        coef += (T @ (unit * ((c - B @ coef) @ T))) @ B / unit
    return np.concatenate(([y[0] - X[0] @ coef], coef)) if intercept else coef
