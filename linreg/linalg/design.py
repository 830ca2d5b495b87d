"""Factorising the design matrix: Cholesky where that is safe, QR where it is not (chapter 5).

The matrix that is factorised is A = √ω [1, X − means]: centring removes the commonest cause of
ill conditioning. It is only ever formed a block of rows at a time, so it needs no memory to speak
of. The result is a small matrix T for which Q = AT has orthonormal columns. Then (AᵀA)⁻¹ = TTᵀ,
the hat matrix is QQᵀ, and the rest of least squares follows.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial

import numpy as np
from scipy.linalg import lapack

from linreg.inputs import Array, read_only
from linreg.linalg.rank import TOLERANCE, combinations, independent_columns
from linreg.linalg.rank import DependentColumns as DependentColumns

EPSILON = 2.0**-53  # the largest relative error of one rounding
MAX_RANK = 8_000
# Cholesky loses about log10(Σ VIF) digits. Up to here, standard errors keep ten.
CHOLESKY_LIMIT = 2e5
BLOCK_VALUES = 48_000  # a block and a working copy fit in the processor's cache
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
    def R(self) -> Array:
        """The triangular factor of Z, the centred columns scaled to norm 1; shape (p, p)."""
        return self.factor[self.intercept :, self.intercept :] / self.scales

    @property
    def whitener(self) -> Array:
        """W = R⁻¹. The squared norms of its rows are the variance inflation factors."""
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
        """The diagonal of the hat matrix, exactly 1 where it is 1 to within rounding."""
        leverage = np.empty(len(self.X))
        for rows, Q in self.orthonormal_blocks():
            leverage[rows] = np.einsum("ij,ij->i", Q, Q)
        rounding = 100 * EPSILON * (10 + self.gram_loss + self.condition)
        leverage[leverage > 1 - min(rounding, 1e-6)] = 1.0
        return read_only(leverage)

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        """The rows of A, a block at a time."""
        return _blocks(self.X, self.means, self.intercept, self.weights)

    def orthonormal_blocks(self) -> Iterator[tuple[slice, Array]]:
        """The rows of Q = AT, a block at a time."""
        for rows, block in self.blocks():
            yield rows, (self.T.T @ block.T).T

    def whiten(self, X: Array) -> Array:
        """New, unweighted rows in the coordinates of Q; shape (m, rank)."""
        return design_rows(X, self.means, self.intercept) @ self.T

    def mean(self, v: Array) -> float:
        """The weighted mean of ``v``; 0 without an intercept, when nothing is centred."""
        return float(_mean(v, self.weights)) if self.intercept else 0.0

    def coordinates(self, v: Array) -> Array:
        """Qᵀ√ω v: the projection of a response onto the columns, in the coordinates of Q."""
        mean = self.mean(v)
        centred = v - mean if self.weights is None else (v - mean) * np.sqrt(self.weights)
        coordinates = sum(centred[rows] @ block for rows, block in self.blocks()) @ self.T
        if self.intercept:
            coordinates[0] += mean / self.T[0, 0]
        return coordinates

    def explained(self, v: Array) -> float:
        """The explained sum of squares when ``v`` is regressed on the same columns."""
        coordinates = self.coordinates(v)[self.intercept :]
        return float(coordinates @ coordinates)

    def project(self, v: Array) -> Array:
        """The fitted values when ``v`` is regressed on the same columns."""
        centred_weights = self.T @ self.coordinates(v)
        blocks = _blocks(self.X, self.means, self.intercept, None)
        return np.concatenate([block @ centred_weights for _, block in blocks])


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
    means = _mean(X, weights) if intercept else np.zeros(p)

    blocks = partial(_blocks, X, means, intercept, weights)
    if n < d:
        factor = np.vstack([block for _, block in blocks()])
        norms = _uncentred(row_norms(factor.T), means)
    else:
        G = _gram(blocks())
        norms = _uncentred(np.sqrt(G.diagonal()), means)
        factor, T, gram_loss = cholesky(G)
        if gram_loss > CHOLESKY_LIMIT or not _independent(T, norms):
            factor, gram_loss = _householder(blocks(), d), 0.0
            T = _inverse(factor)
        if gram_loss or _independent(T, norms):
            return Design(X, weights, intercept, means, norms, factor, T, [*range(d)], gram_loss)

    order = np.arange(d)
    if pivot:  # the column of ones stays first
        pivots = lapack.dgeqp3(factor[:, intercept:], lwork=WORKSPACE * d)[1]  # counted from 1
        order[intercept:] = intercept + pivots - 1
    kept, T = independent_columns(factor, norms, order.tolist())
    if len(kept) == d:  # independent after all, if barely
        kept, T = [*range(d)], _inverse(factor)
    return Design(X, weights, intercept, means, norms, factor, T, kept, 0.0)


def cholesky(G: Array) -> tuple[Array, Array, float]:
    """R with RᵀR = G, its inverse, and Σ VIF (infinite if G is not positive definite)."""
    R, failed = lapack.dpotrf(G)
    if failed:
        return R, R, np.inf
    T = _inverse(R)
    loss = _scaled_square(T, np.sqrt(G.diagonal()))
    return R, T, loss if loss < np.inf else np.inf  # a NaN counts as infinite


@lru_cache(maxsize=16)
def row_slices(n: int, d: int) -> tuple[slice, ...]:
    """Blocks of rows: small enough for the cache, tall enough for matrix products to be fast."""
    step = min(max(BLOCK_VALUES // d, 600), 8_000)
    return tuple(slice(start, start + step) for start in range(0, n, step))


def design_rows(X: Array, shift: Array | float, intercept: bool) -> Array:
    """[1, X − shift], or X − shift alone, stored by columns."""
    block = np.empty((len(X), X.shape[1] + intercept), order="F")
    if intercept:
        block[:, 0] = 1.0
    np.subtract(X, shift, out=block[:, intercept:], order="F")
    return block


def row_norms(A: Array) -> Array:
    """The Euclidean norm of each row."""
    return np.sqrt(np.einsum("ij,ij->i", A, A))


def sum_of_squares(values: Array, weights: Array | None) -> float:
    """Σ ωᵢvᵢ²."""
    return float(values.dot(values if weights is None else weights * values))


def _mean(values: Array, weights: Array | None) -> Array:
    if weights is not None:
        return (weights / weights.sum()).dot(values)
    # A product with ones is several times quicker than NumPy's sum down the columns of a table.
    return (values.sum() if values.ndim == 1 else np.ones(len(values)).dot(values)) / len(values)


def _blocks(
    X: Array, means: Array, intercept: bool, weights: Array | None
) -> Iterator[tuple[slice, Array]]:
    for rows in row_slices(*X.shape):
        block = design_rows(X[rows], means, intercept)
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        yield rows, block


def _gram(blocks: Iterator[tuple[slice, Array]]) -> Array:
    products = (block.T.dot(block) for _, block in blocks)
    G = next(products)
    for product in products:
        G += product
    return G


def _householder(blocks: Iterator[tuple[slice, Array]], d: int) -> Array:
    """The R of A = QR. Each step factorises the R so far, stacked on the next block."""
    R = np.zeros((d, d), order="F")
    for _, block in blocks:
        R = lapack.dtpqrt(0, min(d, 8 + d // 32), R, block, overwrite_a=True, overwrite_b=True)[0]
    return R


def _inverse(R: Array) -> Array:
    T, singular = lapack.dtrtri(R)
    return np.full_like(R, np.nan) if singular else T


def _independent(T: Array, norms: Array) -> bool:
    """Whether the columns, in units of their norms, are beyond doubt independent."""
    return _scaled_square(T, norms) < TOLERANCE**-2


@np.errstate(over="ignore", invalid="ignore")  # T may be the inverse of a singular R
def _scaled_square(T: Array, norms: Array) -> float:
    """The sum of the squares of the entries of T, with its rows in the units of ``norms``."""
    scaled = (T.T * norms).ravel("K")
    return float(np.vdot(scaled, scaled))


def _uncentred(norms: Array, means: Array) -> Array:
    """The norms of the columns before they were centred, by Pythagoras."""
    if len(norms) > len(means):
        norms[1:] = np.hypot(norms[1:], norms[0] * means)
    return norms
