"""Estimates of the covariance of the weights that do not assume equal, independent errors.

Each is a sandwich (XᵀX)⁻¹ B (XᵀX)⁻¹ (chapter 10). With X = QR it becomes s²·C S Cᵀ, where C = R⁻¹
and the *filling* S is built from the scores qᵢeᵢ/s. The classical covariance has S = I.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg.inputs import Array, check_count
from linreg.linalg.blocks import Blocks, gram
from linreg.linalg.design import Design

# A direction whose cosine with a row of leverage 1 is below this does not depend on that row.
UNRELATED = 1e-7


@dataclass(frozen=True, eq=False)
class Sandwich:
    """A filling S, its name, and the degrees of freedom of the tests that use it."""

    name: str
    filling: Array  # (d, d)
    df: int
    lone_rows: list[Array]  # the rows of Q with leverage 1, whose noise nothing can estimate

    def variances(self, units: Array) -> Array:
        """uᵀSu for each row u, which has length 1; exactly 0 where it is all rounding error."""
        variances = np.vecdot(units.dot(self.filling), units)
        variances[variances < 1e-14 * sum(self.filling.diagonal().tolist())] = 0.0
        return variances

    def undefined(self, units: Array) -> Any:
        """For each row u, whether it depends on a row of the data with leverage 1."""
        lone = np.reshape(self.lone_rows, (-1, len(self.filling)))
        return (np.abs(units @ lone.T) > UNRELATED).any(axis=1)


def hc3(design: Design, e: Array) -> Sandwich:
    """S = Σ qᵢqᵢᵀ eᵢ²/(1 − hᵢ)², over the rows that have a leave-one-out residual."""
    lone_rows: list[Array] = []
    filling = gram(_scores(design, e, lone_rows, leave_out=True))
    return Sandwich("HC3", filling, len(e) - design.rank, lone_rows)


def newey_west(design: Design, e: Array, lags: int | None) -> Sandwich:
    """S = Σᵢⱼ (1 − |i − j|/(L + 1))₊ eᵢeⱼ qᵢqⱼᵀ, for L lags.

    Rows i and j share L + 1 − |i − j| windows of L + 1 rows. So S is the Gram matrix of the
    window sums over L + 1, which costs little more for a large L and is plainly semidefinite.
    """
    n = len(e)
    if lags is None:
        lags = min(int(4 * (n / 100) ** (2 / 9)), n - 1)
    lags = check_count(lags, "lags", 0, n - 1)
    lone_rows: list[Array] = []
    scores = _scores(design, e, lone_rows, at_least=lags)
    filling = gram(_window_sums(scores, lags + 1, n, design.rank)) / (lags + 1)
    name = f"Newey–West, {lags} lag{'s' * (lags != 1)}"
    return Sandwich(name, filling, n - design.rank, lone_rows)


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
    lone_rows: list[Array] = []
    for rows, scores in _scores(design, e, lone_rows):
        np.add.at(sums, group[rows], scores)
    correction = m / (m - 1) * (n - 1) / (n - design.rank)
    return Sandwich(f"clustered, {m} groups", correction * (sums.T @ sums), m - 1, lone_rows)


def _scores(
    design: Design, e: Array, lone_rows: list[Array], leave_out: bool = False, at_least: int = 0
) -> Blocks:
    """The rows qᵢeᵢ, or qᵢeᵢ/(1 − hᵢ). Those of Q with leverage 1 are added to ``lone_rows``."""
    for rows, Q in design.orthonormal_blocks(at_least):
        h = design.leverage_of(Q)
        if h[h.argmax()] == 1:
            lone = h == 1
            lone_rows.extend(Q[lone])
            Q[lone], h[lone] = 0.0, 0.0  # such a row has no score
        Q *= (e[rows] / (1 - h) if leave_out else e[rows])[:, None]
        yield rows, Q


def _window_sums(blocks: Blocks, width: int, n: int, d: int) -> Blocks:
    """The sum of every run of ``width`` rows, with the runs that overhang either end."""
    earlier = zeros = np.zeros((width - 1, d), order="F")
    for rows, block in blocks:
        padded = np.concatenate([earlier, block, zeros] if rows.stop >= n else [earlier, block])
        yield rows, _sliding_sums(padded, width)
        earlier = padded[len(block) :]


def _sliding_sums(A: Array, width: int) -> Array:
    """The sum of every run of ``width`` rows of A, from pairs of runs that are half as long."""
    if width == 1:
        return A
    half = width // 2
    shorter = _sliding_sums(A, half)
    sums = shorter[:-half] + shorter[half:]
    return sums[:-1] + A[width - 1 :] if width % 2 else sums
