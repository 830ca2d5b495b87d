"""The errors of k-fold cross-validation (chapter 11), reading each row of tall data only once."""

from dataclasses import replace

import numpy as np

from linreg.inputs import Array
from linreg.progress import progress
from linreg.solvers.gram import Indices
from linreg.solvers.moments import Moments, all_but_one
from linreg.solvers.training import MOST_STORED_VALUES, Training


class KFold:
    """Fits with λ₁ = mix·λ and λ₂ = (1 − mix)·λ, each judged on a fold that it has not seen.

    Examples
    --------
    >>> training = Training(np.ones((4, 1)), np.array([1.0, 1.0, 3.0, 3.0]), True, False)
    >>> KFold(training, [np.array([0, 1]), np.array([2, 3])], mix=1).errors(np.ones(1))
    (array([4.]), array([0.]))
    """

    def __init__(self, training: Training, held_out: list[Indices], mix: float) -> None:
        n, p = training.X.shape
        self.held_out, self.mix, self.parts = held_out, mix, []
        # Moments serve unless the training sets are wide, or the matrices too many.
        if n - max(map(len, held_out)) > p and len(held_out) * p**2 <= MOST_STORED_VALUES:
            self.parts = [Moments.of(training.X, training.y, rows) for rows in held_out]
            training = replace(training, moments=sum(self.parts[1:], self.parts[0]))
        self.training, self.squares = training, training.problem.gram

    def fit(self, lam: float) -> tuple[Array, Array]:
        """The intercept (1,) and the coefficients (1, p) of the fit to all the rows."""
        return self.training.fit(np.array([self.mix * lam]), np.array([(1 - self.mix) * lam]))

    def errors(self, lams: Array) -> tuple[Array, Array]:
        """The mean squared error over all the rows, and its standard error; each of shape (L,)."""
        k = len(self.held_out)
        others = all_but_one(self.parts) if self.parts else [None] * k
        folds = progress(enumerate(others), "folds", k)
        errors = np.array([self._fold_errors(fold, moments, lams) for fold, moments in folds])
        shares = np.array([len(rows) for rows in self.held_out]) / len(self.training.y)
        mse = shares @ errors
        deviations = np.sqrt(shares[:, None] / (k - 1)) * (errors - mse)
        return mse, np.hypot.reduce(deviations, axis=0)  # a norm that squares nothing large

    def _fold_errors(self, fold: int, others: Moments | None, lams: Array) -> Array:
        """The mean squared error on one fold, at each λ, of the fits to the other folds."""
        X, y, rows = self.training.X, self.training.y, self.held_out[fold]
        kept = np.ones(len(y), dtype=bool)
        kept[rows] = False
        lams = (1 - len(rows) / len(y)) * lams  # the RSS grows with the rows
        training = replace(self.training, rows=kept, moments=others)
        intercepts, coefs = training.fit(self.mix * lams, (1 - self.mix) * lams)
        errors, unsure = np.zeros(len(lams)), np.ones(len(lams), dtype=bool)
        if self.parts:
            errors = self.parts[fold].mse(intercepts, coefs)
            # Moments lose twice as many digits to cancellation as the residuals themselves do.
            unsure = errors <= 1e9 * self.parts[fold].rounding_in_mse(coefs)
        if unsure.any():
            residuals = y[rows, None] - intercepts[unsure] - X[rows] @ coefs[unsure].T
            errors[unsure] = (residuals**2).mean(axis=0)
        return errors
