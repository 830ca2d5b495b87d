r"""Prediction intervals made from held-out errors, with no assumption of normal or equal errors.

Each held-out error :math:`e_i` is divided by a modelled spread :math:`s(x_i)`. The interval for a
new row is :math:`\hat y + s(x)\,[q_{\alpha/2},\, q_{1-\alpha/2}]`, where the :math:`q` are order
statistics of those ratios. The spread follows a fan, and two separate quantiles follow a skew.
"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from linreg.analysis.features import Mask
from linreg.analysis.splits import Plan, Rows
from linreg.estimators.paths import ridge_path
from linreg.inputs import Array
from linreg.linalg.blocks import row_squares

ROWS_TO_MODEL_SPREAD = 50
RIDGE_PER_ROW = np.geomspace(1e3, 1e-3, 13)
ERRORS_PER_TAIL = 10
MAX_BANDS = 8


@dataclass(frozen=True)
class Clues:
    """What the size of an error may depend on: each term, and where the prediction ranks."""

    centre: Array
    scale: Array
    is_measure: Mask
    ladder: Array

    def __call__(self, X: Array, predicted: Array) -> Array:
        rank = np.interp(predicted, self.ladder, np.linspace(0.01, 0.99, len(self.ladder)))
        logit = special.logit(rank) / 2
        ranks = np.column_stack([4 * rank, logit, logit**2 / 2])
        if not self.centre.size:
            return ranks
        Z = np.clip((X - self.centre) / self.scale, -3, 3)
        # Errors most often grow with the prediction, so its three clues are shrunk the least.
        return np.column_stack([ranks * math.sqrt(Z.shape[1]), Z, np.abs(Z[:, self.is_measure])])


@dataclass(frozen=True)
class Spread:
    """A ridge regression of log|error| on the clues, kept within the range that it was tried on."""

    clues: Clues
    intercept: float
    coef: Array
    limits: tuple[float, float]

    def __call__(self, X: Array, predicted: Array) -> Array:
        return np.exp(np.clip(self.intercept + self.clues(X, predicted) @ self.coef, *self.limits))


def _learn_spread(
    X: Array, is_measure: Mask, predicted: Array, errors: Array, block: Rows
) -> tuple[Spread | None, Array]:
    """The model of spread, and each row's spread according to the other folds."""
    sizes = np.abs(errors)
    if np.count_nonzero(sizes) < ROWS_TO_MODEL_SPREAD or np.ptp(block) == 0:
        return None, np.ones(len(errors))
    log_size = np.log(np.maximum(sizes, np.quantile(sizes[sizes > 0], 0.05)))
    terms = X if 2 * X.shape[1] < len(X) else X[:, :0]
    scale = terms.std(axis=0)
    ladder = np.quantile(predicted, np.linspace(0.01, 0.99, 50))
    clues = Clues(terms.mean(axis=0), np.where(scale > 0, scale, 1), is_measure, ladder)
    Z, lams = clues(X, predicted), len(X) * RIDGE_PER_ROW
    guesses = np.empty((len(X), len(lams)))
    for held in (block == k for k in np.unique(block)):
        guesses[held] = ridge_path(Z[~held], log_size[~held], lams).predict(Z[held])
    best = int(np.argmin(row_squares(guesses.T - log_size)))
    low, high = np.quantile(guesses[:, best], [0.005, 1])
    final = ridge_path(Z, log_size, lams[[best]])
    spread = Spread(clues, float(final.intercepts[0]), final.coefs[0], (low, high))
    return spread, np.exp(np.clip(guesses[:, best], low, high))


def errors_needed(level: float) -> int:
    """The fewest errors whose smallest and largest enclose a new one with probability ``level``.

    >>> errors_needed(0.95)
    39
    """
    return math.ceil(round(2 / (1 - level), 6)) - 1


def _tails(scores: Array, level: float, units: int) -> tuple[float, float]:
    """Bounds that a new score passes, on each side, with probability at most (1 − level)/2."""
    ordered = np.sort(scores)
    k = max(int(round((len(ordered) + 1) * (1 - level) / 2, 6)), 1)
    low, high = ordered[k - 1], ordered[-k]
    units = min(units, len(ordered))
    if units < errors_needed(level):
        # The tail has not been seen, so Student's t has to stand in for it.
        reach = special.stdtrit(max(units - 1, 1), (1 + level) / 2) * math.sqrt(np.mean(scores**2))
        low, high = min(low, -reach), max(high, reach)
    return min(low, 0.0), max(high, 0.0)


def _bounds(
    scores: Array, predicted: Array, at: Array, level: float, units: int
) -> tuple[Array, Array]:
    """The tails in bands of the sorted predictions, joined by lines and read off ``at``."""
    count = np.clip(int(len(scores) * (1 - level) / 2 / ERRORS_PER_TAIL), 1, MAX_BANDS)
    middles = [
        (band[len(band) // 2] + band[(len(band) - 1) // 2]) / 2
        for band in np.array_split(predicted, count)
    ]
    low, high = np.transpose([_tails(band, level, units) for band in np.array_split(scores, count)])
    return np.interp(at, middles, low), np.interp(at, middles, high)


@dataclass(frozen=True)
class Intervals:
    """Held-out errors in units of their spread, sorted by their predictions."""

    spread: Spread | None
    scores: Array
    predicted: Array
    block: Rows
    units: int
    in_time_order: bool

    @classmethod
    def learn(
        cls, X: Array, is_measure: Mask, y: Array, predicted: Array, block: Rows, plan: Plan
    ) -> "Intervals":
        """From held-out predictions of ``y``, and the terms and fold of each of those rows."""
        spread, sizes = _learn_spread(X, is_measure, predicted, y - predicted, block)
        order = np.argsort(predicted, kind="stable")
        scores, predicted, block = ((y - predicted) / sizes)[order], predicted[order], block[order]
        return cls(spread, scores, predicted, block, plan.independent_units, plan.in_time_order)

    def margins(self, X: Array, predicted: Array, level: float) -> tuple[Array, Array]:
        """How far the interval reaches below and above each prediction."""
        low, high = _bounds(self.scores, self.predicted, predicted, level, self.units)
        size = 1.0 if self.spread is None else self.spread(X, predicted)
        return -size * low, size * high

    def coverage(self, level: float) -> pd.DataFrame:
        """How often a fold's rows fell below, inside and above intervals set by the other folds."""
        side = np.full(len(self.scores), np.nan)
        for k in np.unique(self.block):
            held = self.block == k
            known = self.block < k if self.in_time_order else ~held
            if known.any():
                low, high = _bounds(
                    self.scores[known], self.predicted[known], self.predicted[held], level,
                    self.units,
                )  # fmt: skip
                side[held] = 1.0 * (self.scores[held] > high) - (self.scores[held] < low)
        ordered = side[~np.isnan(side)]
        names = ["all", "lowest third", "middle third", "highest third"]
        return pd.DataFrame(
            [
                (name, len(part), np.mean(part < 0), np.mean(part == 0), np.mean(part > 0))
                for name, part in zip(names, [ordered, *np.array_split(ordered, 3)], strict=True)
                if len(part)
            ],
            columns=["predictions", "rows", "below", "inside", "above"],
        ).set_index("predictions")
