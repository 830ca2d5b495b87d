"""Factorising the design matrix: Cholesky where that is safe, QR where it is not (chapter 5).

The matrix that is factorised is A = √ω [1, X − means]: centring removes the commonest cause of
ill conditioning. It is only ever formed a block of rows at a time, so it needs no memory to speak
of. The result is a small matrix T for which Q = AT has orthonormal columns. Then (AᵀA)⁻¹ = TTᵀ,
the hat matrix is QQᵀ, and the rest of least squares follows.
"""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.linalg import lapack

from linreg.inputs import Array, read_only
from linreg.linalg.blocks import (
    BLOCK_VALUES,
    Blocks,
    centred_blocks,
    design_rows,
    gram,
    row_norms,
    row_squares,
    weighted_mean,
)
from linreg.linalg.factors import cholesky, householder, independent, inverse, partial_cholesky
from linreg.linalg.rank import DependentColumns as DependentColumns
from linreg.linalg.rank import combinations, independent_columns

EPSILON = 2.0**-53  # the largest relative error of one rounding
MAX_RANK = 8_000
WORKSPACE = 64  # values for each column, with which LAPACK's QR can work in blocks


@dataclass(frozen=True, eq=False)
class Design:
    """A design matrix with its factorisation. Of d columns, the first is the ones, if any."""

    X: Array  # (n, p)
    weights: Array | None  # ω, (n,)
    intercept: bool
    means: Array  # (p,), zeros without an intercept
    norms: Array  # (d,), of the columns before centring
    factor: Array  # factorᵀ factor = AᵀA; upper triangular at full rank
    T: Array  # (d, rank), with a row of zeros for each redundant column
    kept: list[int]  # the independent columns
    gram_loss: float  # by how much forming AᵀA magnified rounding errors; 0 if it was not formed

    @property
    def rank(self) -> int:
        return len(self.kept)

    @property
    def full_rank(self) -> bool:
        return self.rank == len(self.norms)

    @cached_property
    def root(self) -> Array:
        """C of shape (d, rank) with CCᵀ = (XᵀX)⁻¹ for the uncentred design: T, centring undone."""
        root = self.T.copy()
        if self.intercept:
            root[0] -= self.means.dot(root[1:])
        return root

    @cached_property
    def scales(self) -> Array:
        """The norms of the centred columns; shape (p,)."""
        return row_norms(self.factor.T[self.intercept :])

    @property
    def whitener(self) -> Array:
        """W with WWᵀ = (ZᵀZ)⁻¹, for the centred columns Z scaled to norm 1. Its diagonal is VIF."""
        return self.T[self.intercept :, self.intercept :] * self.scales[:, None]

    @cached_property
    def condition(self) -> float:
        """√(Σ VIF), which is within a factor √p of the condition number of Z."""
        return float(np.linalg.norm(self.whitener))

    @cached_property
    def combinations(self) -> Array:
        """K of shape (rank, d): each centred column as a combination of the kept ones."""
        return combinations(self.factor, self.norms, self.kept, self.T)

    @cached_property
    def leverage(self) -> Array:
        """The diagonal of the hat matrix; shape (n,)."""
        parts = [self.leverage_of(Q) for _, Q in self.orthonormal_blocks()]
        return read_only(np.concatenate(parts))

    def leverage_of(self, Q: Array) -> Array:
        """The leverage of these rows of Q, exactly 1 where it is 1 to within rounding."""
        h = row_squares(Q)
        if h[h.argmax()] > 1 - 1e-6:
            rounding = 100 * EPSILON * (10 + self.gram_loss + self.condition)
            h[h > 1 - min(rounding, 1e-6)] = 1.0
        return h

    def orthonormal_blocks(self, at_least: int = 0) -> Blocks:
        """The rows of Q = AT, a block at a time, stored by columns."""
        for rows, A in centred_blocks(self.X, self.intercept, self.means, self.weights, at_least):
            yield rows, self.T.T.dot(A.T).T

    def whiten(self, X: Array) -> Array:
        """New, unweighted rows in the coordinates of Q; shape (m, rank)."""
        return self.T.T.dot(design_rows(X, self.intercept, self.means).T).T

    def mean(self, v: Array) -> float:
        """The weighted mean of ``v``; 0 without an intercept, when nothing is centred."""
        return float(weighted_mean(v, self.weights)) if self.intercept else 0.0

    def coordinates(self, v: Array) -> Array:
        """Qᵀ√ω v: the projection of a response onto the columns, in the coordinates of Q."""
        mean = self.mean(v)
        centred = v - mean if self.weights is None else (v - mean) * self.weights
        coordinates = sum(centred[rows].dot(A) for rows, A in self._unweighted_blocks()) @ self.T
        if self.intercept:
            coordinates[0] += mean / self.T[0, 0]
        return coordinates

    def project(self, v: Array) -> Array:
        """The fitted values when ``v`` is regressed on the same columns."""
        centred_weights = self.T.dot(self.coordinates(v))
        return np.concatenate([A.dot(centred_weights) for _, A in self._unweighted_blocks()])

    def _unweighted_blocks(self) -> Blocks:
        return centred_blocks(self.X, self.intercept, self.means, None)


def factorise(
    X: Array, intercept: bool = True, weights: Array | None = None, *, pivot: bool = False
) -> Design:
    """Factorise a design of any rank.

    Among dependent columns the earlier ones are kept; with ``pivot``, those that add the most.

    >>> design = factorise(np.array([[1.0, 2.0], [2.0, 4.0], [4.0, 8.0]]))
    >>> design.rank, design.kept, design.leverage.round(3)
    (2, [0, 1], array([0.714, 0.357, 0.929]))
    """
    n, p = X.shape
    d = p + intercept
    if min(n, d) > MAX_RANK:
        raise ValueError(
            f"X has shape {X.shape}, but least squares is limited to {MAX_RANK:,} parameters "
            "(or rows, if those are fewer). Use gradient_descent."
        )
    means = weighted_mean(X, weights) if intercept else np.zeros(p)

    blocks = partial(centred_blocks, X, intercept, means, weights)
    if n < d:
        factor, loss = np.vstack([block for _, block in blocks()]), 0.0
        norms = _uncentred(row_norms(factor.T), means)
    else:
        G = gram(blocks())
        norms = _uncentred(np.sqrt(G.diagonal()), means)
        if found := cholesky(G, norms):
            factor, T, loss = found
            return Design(X, weights, intercept, means, norms, factor, T, [*range(d)], loss)
        if X.size > BLOCK_VALUES and (in_part := partial_cholesky(G, norms, blocks())):
            factor, loss = in_part  # on one block, QR is quicker
        else:
            factor, loss = householder(blocks(), d), 0.0
            T = inverse(factor)
            if independent(row_norms(T), norms):
                return Design(X, weights, intercept, means, norms, factor, T, [*range(d)], loss)

    order = np.arange(d)
    if pivot:  # the column of ones stays first
        pivots = lapack.dgeqp3(factor[:, intercept:], lwork=WORKSPACE * d)[1]  # counted from 1
        order[intercept:] = intercept + pivots - 1
    kept, T = independent_columns(factor, norms, order.tolist())
    if len(kept) == d:  # independent after all, if barely
        kept, T = [*range(d)], inverse(factor)
    return Design(X, weights, intercept, means, norms, factor, T, kept, loss)


def _uncentred(norms: Array, means: Array) -> Array:
    """The norms of the columns before they were centred, by Pythagoras."""
    if len(norms) > len(means):
        norms[1:] = np.hypot(norms[1:], norms[0] * means)
    return norms
