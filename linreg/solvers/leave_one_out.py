r"""Ridge's leave-one-out errors, :math:`e_i/(1 - h_i)`, for every λ from one decomposition."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from linreg.inputs import Array, listed
from linreg.progress import progress
from linreg.solvers.spectrum import Spectrum

VALUES_PER_BLOCK = 200_000


def leave_one_out(
    spectrum: Spectrum, lams: Array, *, intercept: bool, row_labels: Sequence[Any]
) -> tuple[Array, Array]:
    """The mean squared leave-one-out residual and its standard error; each of shape (L,).

    With an intercept, X and y must be centred. The labels name rows in an error.

    >>> from linreg.solvers.gram import Columns
    >>> from linreg.solvers.spectrum import decompose
    >>> spectrum = decompose(Columns(np.ones((2, 1)), np.array([2.0, 2.0])))
    >>> leave_one_out(spectrum, np.array([1.0]), intercept=False, row_labels="ab")[0]
    array([1.])
    """
    y, U = spectrum.columns.y, spectrum.U
    n = len(y)
    unit = float(np.abs(y).max()) or 1.0  # fourth powers of y itself could overflow
    along_u = (y / unit) @ U
    # Both e and 1 − h are what least squares leaves, plus what the penalty gives up. Adding the
    # two parts keeps the digits that 1 − h would lose at a leverage near 1.
    residuals = y / unit - U @ along_u
    slack = 1 - intercept / n - np.einsum("ij,ij->i", U, U)
    interpolated = slack < 8 * spectrum.rounding
    residuals[interpolated] = slack[interpolated] = 0
    given_up = lams / (spectrum.s[:, None] ** 2 + lams)
    if interpolated.any() and not given_up.any(axis=0).all():
        rows = listed([row_labels[i] for i in interpolated.nonzero()[0]])
        raise ValueError(
            f"Leave-one-out is undefined at λ = {lams.min():g}, where these rows have leverage 1: "
            f"{rows}. Use larger values of lams."
        )

    squares, fourths = np.zeros((2, len(lams)))
    size = max(VALUES_PER_BLOCK // len(lams), 1)
    for start in progress(range(0, n, size), "leave-one-out"):
        block = slice(start, start + size)
        errors = residuals[block, None] + (U[block] * along_u) @ given_up
        errors /= slack[block, None] + U[block] ** 2 @ given_up
        errors *= errors
        squares += errors.sum(axis=0)
        fourths += np.einsum("il,il->l", errors, errors)
    variance = np.maximum(fourths - squares**2 / n, 0) / (n - 1)
    return unit**2 * squares / n, unit**2 * np.sqrt(variance / n)
