"""Polynomial regression: least squares on the powers of one feature (chapter 11).

The powers of x are nearly dependent, above all when x is far from 0. So the fit is found in
Newton's basis, which spans the same curves, and is then expanded back into powers of x.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from linreg.estimators.inference import LeastSquaresFit
from linreg.inputs import MAX_VALUES, Array, check_count, check_flag, read_data
from linreg.linalg.blocks import row_norms
from linreg.linalg.design import factorise
from linreg.linalg.extended import precise_predictions
from linreg.linalg.newton import NewtonBasis, choose_basis, unit_for
from linreg.linalg.refinement import solve
from linreg.linalg.rounding import Basis

MAX_DEGREE = 40
MAX_POWER = 1e120  # of |x|**degree and of its reciprocal


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PolynomialFit(LeastSquaresFit):
    """A least-squares fit in x, x², …. Its ``predict`` and its intervals take x itself."""

    _basis: NewtonBasis

    @property
    def degree(self) -> int:
        """The highest power of x."""
        return len(self._basis.nodes)

    @property
    def _root(self) -> Array:
        return self._basis.expansion() @ super()._root

    @property
    def _input_names(self) -> tuple[str, ...]:
        return self.names[:1]

    def _in_design_columns(self, rows: Array) -> Array:
        return self._basis.columns(rows[:, 0])

    def _evaluate(self, X: Array) -> Array:
        columns, first = self._in_design_columns(X), int(self.has_intercept)
        params, low = self._solution.params, self._solution.low
        if low is None or self._solution.residuals is None:  # plain doubles were enough to fit
            return first * params[0] + columns @ params[first:]
        rounding = self._basis.rounding(X[:, 0])
        return precise_predictions(columns, rounding, self.has_intercept, (params, low))


def polynomial(
    x: Any, y: Any, degree: int, *, intercept: bool = True, weights: Any = None
) -> PolynomialFit:
    r"""Fit :math:`\hat y = b + w_1 x + w_2 x^2 + \dots + w_k x^k` by least squares.

    Parameters
    ----------
    x : array-like of shape (n,)
        The one feature. It needs a distinct value for each parameter.
    y : array-like of shape (n,)
        The response.
    degree : int
        The highest power k, from 1 to 40.
    intercept : bool
        Whether to fit :math:`b`. If not, the curve passes through the origin.
    weights : array-like of shape (n,), optional
        A positive weight for each row, as in :func:`ols`.

    Returns
    -------
    PolynomialFit
        A least-squares fit whose ``coef`` is :math:`w_1, \dots, w_k` and whose ``predict`` takes x.

    Notes
    -----
    The weights are as accurate as those of :func:`ols`, with the powers taken exactly. Far from
    0 the terms :math:`w_j x^j` cancel, so use ``predict`` and do not add them up yourself.

    Examples
    --------
    >>> fit = polynomial([0, 1, 2, 3], [1, 2, 5, 10], degree=2)
    >>> fit.params, fit.predict([10])
    (array([1., 0., 1.]), array([101.]))
    """
    degree = check_count(degree, "degree", 1, MAX_DEGREE)
    intercept = check_flag(intercept, "intercept")
    data = read_data(x, y, weights)
    if data.X.shape[1] != 1:
        raise ValueError(f"x must be a single column, but has shape {data.X.shape}.")
    x, name = data.X[:, 0], data.names[0]
    unit, largest = _check_range(x, degree, intercept)
    chosen = choose_basis(x, unit, degree, intercept)
    if chosen is None:
        raise _too_few_values(x, degree, intercept)
    basis, columns = chosen
    design = factorise(columns, intercept, data.weights)
    if not design.full_rank:
        raise _too_few_values(x, degree, intercept)

    expansion = basis.expansion()
    size = math.sqrt(len(x) if data.weights is None else data.weights.sum())
    norms = np.array([size * largest**k for k in range(1 - intercept, degree + 1)])
    solution = solve(design, data.y, Basis(expansion, norms, lambda rows: basis.rounding(x[rows])))
    if solution.low is None:
        params = expansion.dot(solution.params)
    else:
        params = basis.expand_precisely(solution.params, solution.low)
    if solution.error:  # what is smaller than its own error is zero
        params[np.abs(params) <= solution.error * row_norms(expansion @ design.root)] = 0.0
    names = (name, *[f"{name}^{k}" for k in range(2, degree + 1)])
    return PolynomialFit(
        data=replace(data, X=_powers(x, degree), names=names),
        coef=params[intercept:],
        intercept=params[0] if intercept else 0.0,
        has_intercept=intercept,
        method=f"Polynomial of degree {degree}",
        _solution=solution,
        _design=design,
        _basis=basis,
    )


def _check_range(x: Array, degree: int, intercept: bool) -> tuple[float, float]:
    """A unit that suits x, and the largest |x|, if its powers are fit to work with."""
    if len(x) * degree > MAX_VALUES:
        raise ValueError(f"The powers of x would pass the limit of {MAX_VALUES:,} values.")
    least, most = float(x[x.argmin()]), float(x[x.argmax()])
    largest, unit = max(most, -least), unit_for(most - least)
    if largest == 0 or (least == most and degree + intercept > 1):
        raise _too_few_values(x, degree, intercept)
    exponents = math.log(largest), math.log(unit), math.log(largest / unit)
    if degree * max(map(abs, exponents)) > math.log(MAX_POWER):
        raise ValueError(
            f"x runs from {least:g} to {most:g}, so the weights of its powers up to {degree} would "
            "be too large or too small to work with. Centre and scale x."
        )
    return unit, largest


def _too_few_values(x: Array, degree: int, intercept: bool) -> ValueError:
    distinct = len(np.unique(x if intercept else x[x != 0]))
    if distinct < degree + intercept:
        kind = "distinct" if intercept else "distinct non-zero"
        return ValueError(
            f"A polynomial of degree {degree} needs {degree + intercept} {kind} values of x, "
            f"and there are {distinct}. Lower the degree."
        )
    return ValueError(
        f"At these values of x, the powers up to {degree} are linearly dependent to within "
        "rounding. Lower the degree."
    )


def _powers(x: Array, degree: int) -> Array:
    """The columns x, x², …."""
    powers = np.empty((degree, len(x)))
    powers[0] = x
    for j in range(1, degree):
        np.multiply(powers[j - 1], x, out=powers[j])
    return powers.T
