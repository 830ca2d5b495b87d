r"""Ridge's leave-one-out errors, :math:`e_i/(1 - h_i)`, for every λ from one decomposition."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linreg.inputs import Array, listed
from linreg.linalg.blocks import column_sums, row_squares
from linreg.progress import progress
from linreg.solvers.spectrum import decompose
from linreg.solvers.training import Training

VALUES_PER_BLOCK = 50_000  # a few arrays of this size stay in the processor's cache


class LeaveOneOut:
    """Ridge fits, each judged on the one row that it has not seen. Labels name rows in an error.

    Examples
    --------
    >>> training = Training(np.ones((2, 1)), np.array([2.0, 2.0]), False, False)
    >>> LeaveOneOut(training, row_labels="ab").errors(np.array([1.0]))[0]
    array([1.])
    """

    def __init__(self, training: Training, row_labels: Sequence[Any]) -> None:
        self.problem, self.intercept = training.by_columns, training.intercept
        self.squares, self.row_labels = self.problem.gram, row_labels
        self.spectrum = decompose(self.squares)

    def fit(self, lam: float) -> tuple[Array, Array]:
        """The intercept (1,) and the coefficients (1, p) of the fit to all the rows."""
        return self.problem.in_data_units(self.spectrum.weights(np.array([lam])))

    def errors(self, lams: Array) -> tuple[Array, Array]:
        """The mean squared leave-one-out residual and its standard error; each of shape (L,)."""
        y, U, n = self.squares.y, self.spectrum.U, len(self.squares.y)
        unit = float(np.abs(y).max()) or 1.0  # fourth powers of y itself could overflow
        along_u = (y / unit) @ U
        # Both e and 1 − h are what least squares leaves, plus what the penalty gives up. Adding
        # the two parts keeps the digits that 1 − h would lose at a leverage near 1.
        residuals = y / unit - U @ along_u
        slack = 1 - self.intercept / n - row_squares(U)
        interpolated = slack < 8 * self.spectrum.rounding
        residuals[interpolated] = slack[interpolated] = 0
        given_up = lams / (self.spectrum.s[:, None] ** 2 + lams)
        if interpolated.any() and not given_up.any(axis=0).all():
            rows = listed([self.row_labels[i] for i in interpolated.nonzero()[0].tolist()])
            raise ValueError(
                f"Leave-one-out is undefined at λ = {lams.min():g}, where these rows have "
                f"leverage 1: {rows}. Use larger values of lams."
            )

        squares, fourths = np.zeros((2, len(lams)))
        lost_fit, size = along_u[:, None] * given_up, max(VALUES_PER_BLOCK // len(lams), 1)
        starts = range(0, n, size)
        for start in progress(starts, "leave-one-out") if n > size else starts:
            block = slice(start, start + size)
            errors = residuals[block, None] + U[block] @ lost_fit
            errors /= slack[block, None] + U[block] ** 2 @ given_up
            errors *= errors
            squares += column_sums(errors)
            fourths += row_squares(errors.T)
        variance = np.maximum(fourths - squares**2 / n, 0) / (n - 1)
        return unit**2 * squares / n, unit**2 * np.sqrt(variance / n)
