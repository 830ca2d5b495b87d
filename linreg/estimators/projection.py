"""A least-squares fit as a projection: its rank, leverages and residuals (chapter 4)."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linreg.estimators.fit import Fit
from linreg.inputs import Array, read_only
from linreg.linalg.design import EPSILON, Design, factorise
from linreg.linalg.extended import precise_predictions
from linreg.linalg.refinement import Solution

# Predictions use extended precision if their terms are this many times the size of their sum.
CANCELLATION = 1e3


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Projection(Fit):
    """What is true of a least-squares fit whatever the errors are like."""

    _solution: Solution
    _design: Design | None  # None if the fit passes through every row and needed no factorisation

    @cached_property
    def design(self) -> Design:
        """The design matrix with its factorisation."""
        return self._design or factorise(self.data.X, self.has_intercept, pivot=True)

    @property
    def rank(self) -> int:
        """The rank of the design matrix, its column of ones included."""
        return self.n if self._design is None else self._design.rank

    @property
    def df_residual(self) -> int:
        """The degrees of freedom left in the residuals, n − rank."""
        return self.n - self.rank

    @property
    def leverage(self) -> Array:
        r"""The diagonal :math:`h_i` of the hat matrix; shape (n,)."""
        return self.design.leverage

    @property
    def unit_leverage_rows(self) -> list[Any]:
        """The labels of the rows with leverage 1, which the fit passes through whatever y is."""
        return [self.data.row_labels[i] for i in np.flatnonzero(self.leverage == 1).tolist()]

    @cached_property
    def residuals(self) -> Array:
        r""":math:`\mathbf e = \mathbf y - \hat{\mathbf y}`; shape (n,)."""
        refined = self._solution.residuals
        return read_only(self.data.y - self.fitted if refined is None else refined)

    @cached_property
    def rss(self) -> float:
        r""":math:`\sum_i \omega_i e_i^2`, with :math:`\omega_i = 1` unless rows are weighted."""
        return self._solution.rss

    @cached_property
    def weighted_residuals(self) -> Array:
        r""":math:`\sqrt{\omega_i}\, e_i`; the residuals themselves if rows are not weighted."""
        weights = self.data.weights
        return self.residuals if weights is None else read_only(np.sqrt(weights) * self.residuals)

    @cached_property
    def is_exact(self) -> bool:
        """Whether the residuals are no more than the rounding errors of the data."""
        return self.rss == 0 or math.sqrt(self.rss) <= 4 * EPSILON * self._size_of_terms

    @cached_property
    def _size_of_terms(self) -> float:
        return float(np.abs(self._solution.params).dot(self.design.norms))

    def _evaluate(self, X: Array) -> Array:
        params, low = self._solution.params, self._solution.low
        if low is None or self._size_of_terms <= CANCELLATION * self._size_of_y:
            return super()._evaluate(X)
        return precise_predictions(X, None, self.has_intercept, (params, low))

    @cached_property
    def _size_of_y(self) -> float:
        return math.sqrt(self._sum_of_squares(self.data.y))

    def _facts(self) -> Sequence[tuple[str, str]]:
        d = len(self.params)
        return [*super()._facts(), *([("rank", f"{self.rank} of {d}")] if self.rank < d else [])]
