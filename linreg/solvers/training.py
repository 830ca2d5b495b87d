"""A training set, in whichever form makes its penalised fits quick and accurate."""

from dataclasses import dataclass
from functools import cached_property
from types import EllipsisType

import numpy as np

from linreg.inputs import Array
from linreg.solvers.gram import Columns, Gram, Mask, Squares
from linreg.solvers.moments import Moments
from linreg.solvers.path import solve_path
from linreg.solvers.problem import Problem, needs_copy
from linreg.solvers.ridge import is_well_conditioned
from linreg.solvers.single_precision import refined_ridge

# From here on, a few more passes over X cost less than its Gram matrix in double precision.
MANY_COLUMNS = 160
COLUMNS_WORTH_A_COPY = 400  # the same, if tall data must first be centred or scaled
MOST_STORED_VALUES = 50_000_000  # in working copies that only save time; 400 MB


@dataclass(frozen=True, eq=False)
class Training:
    """The rows to fit, and how to centre and scale them.

    Examples
    --------
    >>> training = Training(np.array([[-1.0], [1.0]]), np.array([1.0, 9.0]), True, False)
    >>> training.fit(lam1s=np.array([8.0]), lam2s=np.array([2.0]))
    (array([5.]), array([[1.]]))
    """

    X: Array
    y: Array
    intercept: bool
    standardize: bool
    rows: Mask | EllipsisType = ...  # all of them
    moments: Moments | None = None  # of those rows, if the caller has them already

    @cached_property
    def problem(self) -> Problem[Squares]:
        """By the Gram matrix if there are more rows than columns, and otherwise by the columns."""
        moments = self.moments
        if moments is None:
            if len(self.y[self.rows]) <= self.X.shape[1]:
                return self.by_columns
            moments = Moments.of(self.X[self.rows], self.y[self.rows])
        return moments.problem(intercept=self.intercept, standardize=self.standardize)

    @cached_property
    def by_columns(self) -> Problem[Columns]:
        """By the columns, which keep the digits that forming a Gram matrix loses (chapter 5)."""
        X, y = self.X[self.rows], self.y[self.rows]
        return Problem.of_columns(X, y, intercept=self.intercept, standardize=self.standardize)

    def fit(self, lam1s: Array, lam2s: Array) -> tuple[Array, Array]:
        """The intercepts (L,) and the coefficients (L, p), in the data's units."""
        gram, smooth = self.problem.gram, lam1s == 0
        least = min(lam2s[smooth].tolist(), default=None)
        if least is None or not isinstance(gram, Gram) or is_well_conditioned(gram, least):
            return self.problem.in_data_units(solve_path(gram, lam1s, lam2s))
        # Ridge needs digits that this Gram matrix has lost.
        weights = np.empty((len(lam1s), self.X.shape[1]))
        weights[smooth] = solve_path(self.by_columns.gram, lam1s[smooth], lam2s[smooth])
        if not smooth.all():
            weights[~smooth] = solve_path(gram, lam1s[~smooth], lam2s[~smooth])
        return self.problem.in_data_units(weights)

    def fit_once(self, lam1: float, lam2: float) -> tuple[Array, Array]:
        """As :meth:`fit` with L = 1, when no other fit will share the cost of a Gram matrix.

        With many columns it is quicker to form only a part of that matrix, or a rough one.
        """
        lam1s, lam2s = np.array([lam1]), np.array([lam2])
        if self._gram_is_dear(sparse=lam1 > 0):
            problem = self.by_columns
            if lam1:
                return problem.in_data_units(solve_path(problem.gram, lam1s, lam2s))
            if (w := refined_ridge(problem.gram, lam2)) is not None:
                return problem.in_data_units(w[None])
        return self.fit(lam1s, lam2s)

    def _gram_is_dear(self, sparse: bool) -> bool:
        n, p = self.X.shape
        if min(n, p) < MANY_COLUMNS or (n * p > MOST_STORED_VALUES and not sparse):
            return False
        if n > p and needs_copy(self.X, intercept=self.intercept, standardize=self.standardize):
            return p >= COLUMNS_WORTH_A_COPY and n * p <= MOST_STORED_VALUES
        return True
