"""The four tests that look for a pattern in the residuals (chapter 10).

Each takes the residuals ``e`` of a fit, weighted if the fit is and scaled to a mean square of 1,
so that their powers can neither overflow nor underflow.
"""

import inspect
import warnings
from dataclasses import dataclass

import numpy as np
from scipy import special

from linreg.inputs import Array
from linreg.linalg.design import Design

# A vector this much shorter than the one that it came from is taken for rounding error.
NEGLIGIBLE = 1e-7
# SciPy's p-value for Shapiro–Wilk is calibrated up to this many rows, and too large beyond.
SHAPIRO_WILK_ROWS = 5000


class Untestable(ValueError):
    """A statistic does not exist for this fit. The message says why."""


@dataclass(frozen=True, repr=False)
class ResidualTest:
    """The outcome of a test on the residuals.

    Attributes
    ----------
    name : str
        The test, and its form where several share a name.
    statistic : float
        The test statistic.
    pvalue : float
        The chance of a statistic at least this extreme if the assumption held.
    effect : float
        How large the pattern is, on a scale that each test defines. With enough rows, even a
        harmless pattern has a small p-value.

    Examples
    --------
    >>> ResidualTest("Shapiro–Wilk W", 0.93127, 0.00002, 0.06873)
    Shapiro–Wilk W = 0.931, p < 0.001
    """

    name: str
    statistic: float
    pvalue: float
    effect: float

    def __repr__(self) -> str:
        statistic = f"{self.statistic:,.{3 if self.statistic < 10 else 1}f}".replace("inf", "∞")
        chance = "p < 0.001" if self.pvalue < 0.001 else f"p = {self.pvalue:.3f}"
        return f"{self.name} = {statistic}, {chance}"


def curvature(e: Array, fitted: Array, design: Design) -> ResidualTest:
    """Would a curved function of the fitted values earn a place as one more column?

    Two are tried: the square of the centred fitted values, as in Ramsey's RESET, and their
    absolute value. On skewed data each misses plain curves that the other finds. The stronger is
    reported, with its p-value doubled to pay for the second try.
    """
    hinge = np.abs(fitted - fitted.mean())
    if hinge.max() <= 1e-13 * np.abs(fitted).max():
        raise Untestable("The fitted values are all the same, so they cannot trace a curve.")
    hinge /= hinge.max()
    tries = [found for column in (hinge, hinge**2) if (found := _added_column(e, column, design))]
    if not tries:
        raise Untestable("Too few distinct rows are free to depart from the fit to show a curve.")
    statistic, share = max(tries)
    pvalue = len(tries) * float(special.fdtrc(1, len(e) - design.rank - 1, statistic))
    return ResidualTest("Robust F for a curve", statistic, min(pvalue, 1.0), share)


def _added_column(e: Array, column: Array, design: Design) -> tuple[float, float] | None:
    """A new column's squared t value and the share of RSS that it removes, if they exist.

    By the Frisch–Waugh–Lovell theorem the larger model need not be fitted. The standard error is
    HC3, so that a fan is not mistaken for a curve.
    """
    roots = 1.0 if design.weights is None else np.sqrt(design.weights)
    new = roots * (column - design.project(column))
    length = np.linalg.norm(new)
    if length <= NEGLIGIBLE * np.linalg.norm(roots * column):
        return None  # the model holds this column already
    new /= length
    free = design.leverage < 1  # the other rows are fitted exactly with or without the new column
    slack = (1 - design.leverage - new**2)[free]
    if slack.min() <= NEGLIGIBLE / 100:
        return None  # a single row would decide its weight
    weight = float(new @ e)
    stderr = float(np.linalg.norm((new * (e - weight * new))[free] / slack))
    if max(abs(weight), stderr) <= NEGLIGIBLE:
        return None  # it touches only rows that are fitted exactly
    return (weight / stderr) ** 2 if stderr > NEGLIGIBLE else np.inf, weight**2 / len(e)


def durbin_watson(e: Array) -> float:
    """Σ(eᵢ − eᵢ₋₁)² / Σeᵢ²."""
    steps = np.diff(e)
    return float(steps @ steps / (e @ e))


def serial_correlation(e: Array, design: Design) -> ResidualTest:
    """The Durbin–Watson test, two-sided.

    The statistic's distribution depends on X. It is approximated by the beta distribution on
    (0, 4) that has its exact mean and variance.
    """
    statistic = durbin_watson(e)
    mean, variance = durbin_watson_moments(design)
    if variance <= NEGLIGIBLE / 100 / len(e):
        raise Untestable("With these columns, Durbin–Watson is the same whatever the errors are.")
    total = mean * (4 - mean) / variance - 1
    shape = (total * mean / 4, total * (1 - mean / 4))
    below = float(special.betainc(*shape, statistic / 4))
    above = float(special.betainc(*shape[::-1], 1 - statistic / 4))
    return ResidualTest("Durbin–Watson", statistic, 2 * min(below, above), (mean - statistic) / 2)


def durbin_watson_moments(design: Design) -> tuple[float, float]:
    """The mean and variance of the statistic when the errors are independent and normal.

    If D takes differences of neighbouring rows and A = DᵀD, the statistic is eᵀAe/eᵀe. Its
    moments need tr(MA) and tr(MAMA), and with M = I − QQᵀ those need only QᵀAQ and ‖AQ‖².
    """
    n = len(design.X)
    qaq, neighbours = np.zeros((design.rank, design.rank)), 0.0
    carried = np.empty((0, design.rank))  # the last two rows of the previous block
    for _, block in design.orthonormal_blocks():
        q = np.concatenate([carried, block])
        steps = q[1:] - q[:-1]  # rows of DQ
        new = steps[1:] if len(carried) else steps
        qaq += new.T @ new
        neighbours += float(np.einsum("ij,ij->", steps[1:], steps[:-1]))
        carried = q[-2:]
    aq_squared = 2 * (np.trace(qaq) - neighbours)  # AQ holds the differences of DQ's rows
    trace = 2 * (n - 1) - np.trace(qaq)
    trace_of_square = 6 * n - 8 - 2 * aq_squared + np.vdot(qaq, qaq)
    df = n - design.rank
    mean = trace / df
    return float(mean), float(2 * (trace_of_square - trace * mean) / (df * (df + 2)))


def breusch_pagan(e: Array, design: Design) -> ResidualTest:
    """n·R² of the squared residuals on ``design``, which has an intercept and no weights."""
    df = design.rank - 1
    if df == 0:
        raise Untestable("No feature varies, so the spread has nothing to depend on.")
    excess = e**2 - 1
    if np.abs(excess).max() <= NEGLIGIBLE:
        raise Untestable("The residuals all have the same size, so there is no spread to explain.")
    predicted = design.project(excess)
    statistic = float(len(e) * (predicted @ predicted) / (excess @ excess))
    noisy = predicted > NEGLIGIBLE
    ratio = 1.0
    if noisy.any():
        loud, quiet = np.linalg.norm(e[noisy]), np.linalg.norm(e[~noisy])
        balance = np.sqrt(len(e) / noisy.sum() - 1)
        ratio = float(balance * loud / quiet) if quiet > NEGLIGIBLE * loud else np.inf
    pvalue = float(special.chdtrc(df, statistic))
    return ResidualTest("Breusch–Pagan (Koenker's form)", statistic, pvalue, ratio)


def shapiro_wilk(e: Array) -> ResidualTest:
    """How straight the Q–Q plot is: W is 1 for a perfect line."""
    from scipy import stats  # slow to import

    with warnings.catch_warnings():
        # The finding passes on this caveat, and says in which direction the p-value errs.
        warnings.filterwarnings("ignore", message=f".*For N > {SHAPIRO_WILK_ROWS}")
        # SciPy's wrapper for axes and NaNs takes longer than the test, and e needs neither.
        statistic, pvalue = map(float, inspect.unwrap(stats.shapiro)(e))
    return ResidualTest("Shapiro–Wilk W", statistic, pvalue, 1 - statistic)
