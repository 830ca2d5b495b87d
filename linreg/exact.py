"""Least squares without rounding, and a count of correct digits (chapters 1 and 5).

Every double is a fraction, so a problem stored in doubles has an exact answer. This module finds
it, slowly and with code too plain to share a fault with the fast solvers that it judges.
"""

import math
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from operator import mul
from typing import Any

import numpy as np

MAX_COLUMNS = 60  # the fractions grow with every column eliminated
MAX_VALUES = 2_000_000
MOST_DIGITS = 16.0  # all that a double can hold


def least_squares(X: Any, y: Any, intercept: bool = True, weights: Any = None) -> list[Fraction]:
    r"""Solve :math:`\mathbf X^\top \mathbf X \mathbf w = \mathbf X^\top \mathbf y` in fractions.

    Parameters
    ----------
    X : array-like of shape (n, p) or (n,)
        Integers, fractions, decimals or floats. A float counts as the number that it stores,
        so 0.1 is not quite 1/10.
    y : array-like of shape (n,)
        The response, in any of the same kinds of number.
    intercept : bool
        Whether to put a column of ones first.
    weights : array-like of shape (n,), optional
        A positive weight for each row.

    Returns
    -------
    list of Fraction
        The intercept, if any, then the weights.

    Examples
    --------
    >>> least_squares([1200, 1500, 1800, 2100, 2400], [285, 350, 420, 485, 575])
    [Fraction(-6, 1), Fraction(143, 600)]
    """
    table = np.asarray(X, dtype=object)
    if table.ndim not in (1, 2) or table.size == 0:
        raise ValueError(f"X must be a table or a column of numbers, not of shape {table.shape}.")
    n = len(table)
    table = table.reshape(n, -1)
    if table.shape[1] > MAX_COLUMNS or table.size > MAX_VALUES:
        raise ValueError(
            f"Exact arithmetic is limited to {MAX_COLUMNS} columns and {MAX_VALUES:,} values."
        )
    ones = [Fraction(1)] * n
    columns = [ones] * bool(intercept) + [_fractions(column, "X") for column in table.T]
    response = _fractions(y, "y")
    row_weights = ones if weights is None else _fractions(weights, "weights")
    for name, values in (("y", response), ("weights", row_weights)):
        if len(values) != n:
            raise ValueError(f"X has {n} rows but {name} has {len(values)}.")
    if min(row_weights) <= 0:
        raise ValueError("weights must be positive.")

    # Sums of whole numbers are far quicker than sums of fractions.
    whole = [_over_common_denominator(column) for column in [*columns, response]]
    omega, _ = _over_common_denominator(row_weights)
    weighted = [(list(map(mul, omega, a)), unit) for a, unit in whole[:-1]]
    return _eliminate(
        [[Fraction(sum(map(mul, a, b)), u * v) for b, v in whole] for a, u in weighted]
    )


def relative_error(computed: Any, exact: Any) -> float:
    r"""The largest :math:`|\hat w_j - w_j| / |w_j|`; where :math:`w_j = 0`, the absolute error.

    Parameters
    ----------
    computed : array-like of shape (d,)
        The values to judge. A NaN or an infinity among them gives an infinite error.
    exact : array-like of shape (d,)
        The true values.

    Examples
    --------
    >>> relative_error([1.0, 2.5], [1, 2])
    0.25
    """
    truths = _fractions(exact, "exact")
    values = np.asarray(computed, dtype=object).ravel()
    if len(values) != len(truths) or not truths:
        raise ValueError(f"Cannot compare {len(values)} computed values with {len(truths)} exact.")
    if any(isinstance(v, float | np.floating) and not math.isfinite(v) for v in values):
        return math.inf
    pairs = zip(_fractions(values, "computed"), truths, strict=True)
    worst = max(abs(value - truth) / (abs(truth) or 1) for value, truth in pairs)
    return float(worst) if worst < 1e308 else math.inf


def correct_digits(computed: Any, exact: Any) -> float:
    r""":math:`-\log_{10}` of the worst entry's relative error, held between 0 and 16.

    Parameters
    ----------
    computed : array-like of shape (d,)
        The values to judge.
    exact : array-like of shape (d,)
        The true values.

    Examples
    --------
    >>> round(correct_digits([3.1416], [Fraction(355, 113)]), 1)
    5.6
    """
    error = relative_error(computed, exact)
    return MOST_DIGITS if error == 0 else min(max(0.0, -math.log10(error)), MOST_DIGITS)


def _fractions(values: Any, what: str) -> list[Fraction]:
    fractions = []
    for i, value in enumerate(np.asarray(values, dtype=object).ravel()):
        if isinstance(value, Rational):
            fractions.append(Fraction(int(value.numerator), int(value.denominator)))
        elif isinstance(value, Real | Decimal) and math.isfinite(value):
            fractions.append(Fraction(value if isinstance(value, Decimal) else float(value)))
        else:
            raise ValueError(f"{what} has {value!r} in row {i}, which is not a finite number.")
    return fractions


def _over_common_denominator(values: list[Fraction]) -> tuple[list[int], int]:
    denominator = math.lcm(*{value.denominator for value in values})
    return [value.numerator * (denominator // value.denominator) for value in values], denominator


def _eliminate(rows: list[list[Fraction]]) -> list[Fraction]:
    """Gaussian elimination on [G | Xᵀy]. As G is semidefinite, a zero pivot means dependence."""
    for k, pivot_row in enumerate(rows):
        if pivot_row[k] == 0:
            raise ValueError(
                f"Column {k} of the design (counting from 0, the ones included) is a combination "
                "of those before it, so the weights are not unique."
            )
        for row in rows[k + 1 :]:
            multiple = row[k] / pivot_row[k]
            row[k:] = [a - multiple * b for a, b in zip(row[k:], pivot_row[k:], strict=True)]
    solution: list[Fraction] = []
    for k, row in reversed(list(enumerate(rows))):
        solution.insert(0, (row[-1] - sum(map(mul, row[k + 1 : -1], solution))) / row[k])
    return solution
