"""Estimates of the covariance of the weights that do not assume equal, independent errors.

Each is a sandwich (XᵀX)⁻¹ B (XᵀX)⁻¹ (chapter 10). With X = QR it becomes s²·C S Cᵀ, where C = R⁻¹
and the *filling* S is built from the scores qᵢeᵢ/s. The classical covariance has S = I.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg.inputs import Array, check_count
from linreg.linalg.design import Design


@dataclass(frozen=True, eq=False)
class Sandwich:
    """A filling S, its name, and the degrees of freedom of the tests that use it."""

    name: str
    filling: Array  # (d, d)
    df: int


def hc3(design: Design, e: Array) -> Sandwich:
    """S = Σ qᵢqᵢᵀ eᵢ²/(1 − hᵢ)², over the rows that have a leave-one-out residual."""
    h = design.leverage
    left_out = np.divide(e, 1 - h, out=np.zeros_like(e), where=h < 1)
    filling = np.zeros((design.rank, design.rank))
    for rows, Q in design.orthonormal_blocks():
        Q *= left_out[rows, None]
        filling += Q.T @ Q
    return Sandwich("HC3", filling, len(e) - design.rank)


def newey_west(design: Design, e: Array, lags: int | None) -> Sandwich:
    """S = Σᵢⱼ (1 − |i − j|/(L + 1))₊ eᵢeⱼ qᵢqⱼᵀ, for L lags.

    Rows i and j share L + 1 − |i − j| windows of L + 1 rows. So S is the Gram matrix of the
    window sums over L + 1, which costs the same for any L and is plainly semidefinite.
    """
    n = len(e)
    if lags is None:
        lags = min(int(4 * (n / 100) ** (2 / 9)), n - 1)
    lags = check_count(lags, "lags", 0, n - 1)
    running = np.zeros((n + 2 * lags + 1, design.rank), order="F")
    for rows, Q in design.orthonormal_blocks():
        running[lags + 1 : lags + 1 + n][rows] = Q * e[rows, None]
    running.cumsum(axis=0, out=running)
    windows = running[lags + 1 :] - running[: n + lags]
    name = f"Newey–West, {lags} lag{'s' * (lags != 1)}"
    return Sandwich(name, windows.T @ windows / (lags + 1), n - design.rank)


def clustered(design: Design, e: Array, groups: Any) -> Sandwich:
    """S = c Σ uuᵀ, where u sums the scores of one of m groups; c = m/(m − 1)·(n − 1)/(n − d)."""
    n = len(e)
    labels = np.asarray(groups, dtype=object)
    if labels.shape != (n,):
        raise ValueError(f"groups must give a label to each of the {n} rows.")
    number_of: dict[str, int] = {}
    group = np.array([number_of.setdefault(str(label), len(number_of)) for label in labels])
    for i, label in enumerate(labels):
        if label is None or (not isinstance(label, str) and str(label) in ("nan", "NaT", "<NA>")):
            raise ValueError(f"groups has a missing label in row {i}.")
    m = len(number_of)
    if m < 2:
        raise ValueError("Clustered standard errors need at least two groups.")
    sums = np.zeros((m, design.rank))
    for rows, Q in design.orthonormal_blocks():
        np.add.at(sums, group[rows], Q * e[rows, None])
    correction = m / (m - 1) * (n - 1) / (n - design.rank)
    return Sandwich(f"clustered, {m} groups", correction * (sums.T @ sums), m - 1)
