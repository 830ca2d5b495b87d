"""Which columns depend on which (chapter 4).

Columns are judged in units of their own norm, as they were given, because that is the scale of
their rounding errors. They are dependent if a combination of them, with coefficients of norm 1,
is shorter than ``TOLERANCE``.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import blas, lapack

from linreg.inputs import Array, listed
from linreg.linalg.blocks import row_norms
from linreg.progress import progress

# Rounding leaves dependent columns about 1e-16 apart, or 1e-15 if they were saved to 15 digits.
TOLERANCE = 3e-14
LONG_JOB = 1_000_000  # entries of a matrix whose columns take seconds to go through


class DependentColumns(ValueError):
    """The least-squares weights are not unique.

    Attributes
    ----------
    built_from : dict
        For each redundant column, the earlier columns of which it is a combination (with the
        intercept, if any). A constant column is built from none. Left empty if X has fewer rows
        than parameters and over a million entries.
    redundant : tuple of str
        The columns whose removal restores full rank.
    columns : tuple of str
        Every column involved.
    """

    def __init__(self, message: str, built_from: Mapping[str, Sequence[str]] | None = None) -> None:
        super().__init__(message)
        self.built_from = dict(built_from or {})
        self.redundant = tuple(self.built_from)
        sources = [name for names in self.built_from.values() for name in names]
        self.columns = tuple(dict.fromkeys([*sources, *self.redundant]))


def dependence_error(
    built_from: Mapping[str, Sequence[str]], n: int, d: int, intercept: bool
) -> DependentColumns:
    """An error that names the dependent columns and says what to do."""
    if n < d:
        reasons = [f"{d} parameters need at least {d} rows, and X has {n}"]
    else:
        alone = "is constant, like the intercept" if intercept else "is all zeros"
        also = " (with a constant, perhaps)" if intercept else ""
        reasons = [
            f"{name!r} is a combination of {listed(sources)}{also}"
            if sources
            else f"{name!r} {alone}"
            for name, sources in list(built_from.items())[:5]
        ]
    to_drop = listed(list(built_from)) or "some columns"
    return DependentColumns(
        f"The columns of X are linearly dependent, so the weights are not unique: "
        f"{'; '.join(reasons)}. Drop {to_drop}, or use min_norm or ridge.",
        built_from,
    )


def independent_columns(A: Array, norms: Array, order: Iterable[int]) -> tuple[list[int], Array]:
    """Gram–Schmidt on the columns in ``order``, passing over any that those before it explain.

    Returns the columns kept, and T of shape (d, rank) such that AT has orthonormal columns.
    """
    most = min(A.shape)
    Q, T = np.zeros((most, len(A))), np.zeros((most, most))
    order = [j for j in order if norms[j] > 0]
    leading = np.array(order[:most], dtype=int)
    kept = order[: _take_leading(A[:, leading] / norms[leading], Q, T)]
    order = order[len(kept) :]
    for j in progress(order, "Finding dependent columns") if A.size > LONG_JOB else order:
        k = len(kept)
        if k == most:
            break
        rest, along = A[:, j] / norms[j], np.zeros(k)
        for _ in range(2):  # the second pass removes what the first one's rounding left
            overlap = Q[:k].dot(rest)
            rest -= overlap.dot(Q[:k])
            along += overlap
        # The combination of the columns that equals `rest`.
        combination = np.concatenate((-(T[:k, :k] @ along), [1.0]))
        length = blas.dnrm2(rest)
        if length > TOLERANCE * blas.dnrm2(combination):
            Q[k], T[: k + 1, k] = rest / length, combination / length
            kept.append(j)
    rank = len(kept)
    full = np.zeros((A.shape[1], rank))
    full[kept] = T[:rank, :rank] / norms[kept, None]
    return kept, full


def _take_leading(A: Array, Q: Array, T: Array) -> int:
    """Fill in Q and T up to the first dependent column, by one QR, and say how many that is."""
    basis, R = np.linalg.qr(A)
    k = _count_leading(np.abs(R.diagonal()) > TOLERANCE)
    if k == 0:
        return 0
    inverse = lapack.dtrtri(R[:k, :k])[0]
    # Column j of the inverse is the combination that has length 1, so this is the loop's test.
    k = _count_leading(np.hypot.reduce(inverse, axis=0) < 1 / TOLERANCE)
    Q[:k], T[:k, :k] = basis.T[:k], inverse[:k, :k]
    return k


def _count_leading(passed: NDArray[np.bool_]) -> int:
    return len(passed) if passed.all() else int(passed.argmin())


def combinations(A: Array, norms: Array, kept: list[int], T: Array) -> Array:
    """K of shape (rank, d) with A = A[:, kept] K, and exact zeros where a column plays no part."""
    units, chosen = np.where(norms > 0, norms, 1.0), np.array(kept, dtype=int)
    kept_units = units[chosen, None]
    scaled_T, scaled = T[chosen] * kept_units, A / units
    Q = A.dot(T)
    K = scaled_T.dot(Q.T.dot(scaled))
    K += scaled_T.dot(Q.T.dot(scaled - scaled[:, chosen].dot(K)))  # Q is only roughly orthonormal
    noise = TOLERANCE / 10 * row_norms(scaled_T)[:, None] * row_norms(K.T)
    K[np.abs(K) < np.minimum(noise, 1e-10)] = 0
    K[:, chosen] = np.eye(len(kept))
    return K * units / kept_units
