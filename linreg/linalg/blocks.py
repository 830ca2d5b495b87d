"""Going through a tall matrix a block of rows at a time, and the sums that least squares needs.

A block stays in the processor's cache while it is worked on, and needs no memory to speak of.

NumPy and SciPy may each bring their own BLAS, with its own threads. A loop that gives large jobs to
both in turn can run a hundred times slower, so each loop over blocks keeps to one of the two.
"""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from linreg.inputs import Array, read_only

BLOCK_VALUES = 48_000  # a block and a working copy fit in the cache
LEAST_ROWS, MOST_ROWS = 600, 8_000  # matrix products are slow on fewer rows than the first
RUN = 32  # rows in one of the short sums of `sums_over_runs`
ONES = read_only(np.ones(MOST_ROWS))

Blocks = Iterator[tuple[slice, Array]]


@lru_cache(maxsize=16)
def row_slices(n: int, d: int, at_least: int = 0) -> tuple[slice, ...]:
    """The rows of each block of an n × d matrix.

    >>> row_slices(5000, 20)
    (slice(0, 2400, None), slice(2400, 4800, None), slice(4800, 7200, None))
    """
    step = max(min(BLOCK_VALUES // d, MOST_ROWS), LEAST_ROWS, at_least)
    return tuple(slice(start, start + step) for start in range(0, n, step))


def design_rows(X: Array, intercept: bool, means: Array | None = None) -> Array:
    """[1, X − means], stored by columns. Without an intercept, X as it is."""
    block = np.empty((len(X), X.shape[1] + intercept), order="F")
    if intercept:
        block[:, 0] = 1.0
    if intercept and means is not None:
        np.subtract(X, means, out=block[:, 1:], order="F")
    else:
        block[:, intercept:] = X
    return block


def centred_blocks(
    X: Array, intercept: bool, means: Array, weights: Array | None, at_least: int = 0
) -> Blocks:
    """The rows of A = √ω [1, X − means]."""
    for rows in row_slices(*X.shape, at_least):
        block = design_rows(X[rows], intercept, means)
        if weights is not None:
            block *= np.sqrt(weights[rows, None])
        yield rows, block


def gram(blocks: Blocks) -> Array:
    """AᵀA."""
    _, block = next(blocks)
    G = block.T.dot(block)
    for _, block in blocks:
        G += block.T.dot(block)
    return G


def column_sums(values: Array) -> Array:
    """1ᵀ times a matrix or a vector, which is several times quicker than NumPy's ``sum``."""
    n = len(values)
    return (ONES[:n] if n <= MOST_ROWS else np.ones(n)).dot(values)


def sums_over_runs(v: Array, X: Array, intercept: bool) -> Array:
    """vᵀ[1, X] for each run of ``RUN`` rows, the last of which may be short; shape (runs, d)."""
    n, p = X.shape
    starts = np.arange(0, n, RUN)
    last = (len(starts) - 1) * RUN
    sums = np.empty((len(starts), p + intercept))
    if intercept:
        sums[:, 0] = np.add.reduceat(v, starts)
    np.vecmat(v[:last].reshape(-1, RUN), X[:last].reshape(-1, RUN, p), out=sums[:-1, intercept:])
    sums[-1, intercept:] = v[last:].dot(X[last:])
    return sums


def weighted_mean(values: Array, weights: Array | None) -> Array:
    """Σ ωᵢvᵢ / Σ ωᵢ, for a vector or for each column of a matrix."""
    if weights is None:
        return column_sums(values) / len(values)
    return (weights / weights.sum()).dot(values)


def sum_of_squares(values: Array, weights: Array | None) -> float:
    """Σ ωᵢvᵢ²."""
    return float(values.dot(values if weights is None else weights * values))


def row_squares(A: Array) -> Array:
    """The sum of the squares in each row; infinite, with no warning, if it overflows."""
    return np.einsum("ij,ij->i", A, A)


def row_norms(A: Array) -> Array:
    """The Euclidean norm of each row."""
    return np.sqrt(row_squares(A))
