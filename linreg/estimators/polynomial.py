"""Polynomial regression: least squares on the powers of one feature (chapter 11).

The powers of x are nearly dependent whenever x is far from 0. So the fit is found in powers of
t = (x − centre)/unit, which span the same curves, and is then expanded back into powers of x.
"""

import math
from dataclasses import dataclass, replace
from decimal import Context, Decimal, localcontext
from typing import Any

import numpy as np

from linreg.estimators.inference import LeastSquaresFit
from linreg.inputs import (
    MAX_VALUES,
    Array,
    check_count,
    check_flag,
    read_data,
)
from linreg.linalg.design import factorise, row_norms
from linreg.linalg.extended import power_of_two_above, two_product, two_sum
from linreg.linalg.refinement import Basis, Solution, precise_predictions, solve

MAX_DEGREE = 40
MAX_POWER = 1e120  # of |x|**degree and of its reciprocal
LONG_DECIMALS = Context(prec=60, traps=[])  # a refined weight has some 32 digits


@dataclass(frozen=True)
class CentredPowers:
    """The columns t, t², …; without an intercept x, xt, xt², …, which all vanish at x = 0."""

    centre: float
    unit: float  # a power of two, so that dividing by it is exact
    degree: int
    intercept: bool

    def columns(self, x: Array) -> Array:
        """The columns in doubles; shape (n, degree)."""
        t = (x - self.centre) / self.unit
        return _running_products(t if self.intercept else x, t, self.degree)

    def rounding(self, x: Array) -> Array:
        """What :meth:`columns` leaves out, from the same products with their errors tracked."""
        t, t_low = (part / self.unit for part in two_sum(x, -self.centre))
        low = np.empty((len(x), self.degree), order="F")
        column, low[:, 0] = (t, t_low) if self.intercept else (x, 0.0)
        for j in range(1, self.degree):
            carried = column * t_low + low[:, j - 1] * t
            column, lost = two_product(column, t)
            low[:, j] = lost + carried
        return low

    def expansion(self) -> Array:
        """The matrix that takes weights on these columns to weights on powers of x."""
        d = self.degree + self.intercept
        shift, unit = -self.centre / self.unit, self.unit
        return np.array(
            [
                [math.comb(k, j) * shift ** (k - j) / unit**j if k >= j else 0.0 for k in range(d)]
                for j in range(d)
            ]
        )

    def expand_precisely(self, high: Array, low: Array) -> Array:
        """``expansion() @ (high + low)`` by Horner's rule in long decimals, as its terms cancel."""
        with localcontext(LONG_DECIMALS):
            centre, unit = Decimal(self.centre), Decimal(self.unit)
            pairs = zip(high.tolist(), low.tolist(), strict=True)
            weights = [(Decimal(a) + Decimal(b)) / unit**k for k, (a, b) in enumerate(pairs)]
            for done in range(len(weights) - 1):
                for k in reversed(range(done, len(weights) - 1)):
                    weights[k] -= centre * weights[k + 1]
        return np.array([float(weight) for weight in weights])


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PolynomialFit(LeastSquaresFit):
    """A least-squares fit in x, x², …. Its ``predict`` and its intervals take x itself."""

    _powers: CentredPowers

    @property
    def degree(self) -> int:
        """The highest power of x."""
        return self._powers.degree

    @property
    def _root(self) -> Array:
        return self._powers.expansion() @ super()._root

    @property
    def _input_names(self) -> tuple[str, ...]:
        return self.names[:1]

    def _in_design_columns(self, rows: Array) -> Array:
        return self._powers.columns(rows[:, 0])

    def _evaluate(self, X: Array) -> Array:
        columns, first = self._in_design_columns(X), int(self.has_intercept)
        params, low = self._solution.params, self._solution.low
        if low is None:
            return first * params[0] + columns @ params[first:]
        rounding = self._powers.rounding(X[:, 0])
        return precise_predictions(columns, rounding, self.has_intercept, (params, low))


def polynomial(
    x: Any, y: Any, degree: int, *, intercept: bool = True, weights: Any = None
) -> PolynomialFit:
    r"""Fit :math:`\hat y = b + w_1 x + w_2 x^2 + \dots + w_k x^k` by least squares.

    Parameters
    ----------
    x, y : array-like of shape (n,)
    degree : int
        The highest power k, from 1 to 40. ``x`` needs a distinct value for each parameter.
    intercept : bool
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
    powers, largest = _choose_powers(x, degree, intercept)
    design = factorise(powers.columns(x), intercept, data.weights)
    if not design.full_rank:
        raise _too_few_values(x, degree, intercept)

    expansion = powers.expansion()
    total_weight = len(x) if data.weights is None else data.weights.sum()
    norms = math.sqrt(total_weight) * largest ** np.arange(1 - intercept, degree + 1)
    solution = solve(design, data.y, Basis(expansion, norms, lambda rows: powers.rounding(x[rows])))
    params = _expand(solution, powers, expansion, design.root)
    names = (name, *(f"{name}^{k}" for k in range(2, degree + 1)))
    return PolynomialFit(
        data=replace(data, X=_running_products(x, x, degree), names=names),
        coef=params[intercept:],
        intercept=params[0] if intercept else 0.0,
        has_intercept=intercept,
        method=f"Polynomial of degree {degree}",
        _solution=solution,
        _design=design,
        _powers=powers,
    )


def _choose_powers(x: Array, degree: int, intercept: bool) -> tuple[CentredPowers, float]:
    """Columns centred and scaled to suit x, and the largest |x|."""
    if len(x) * degree > MAX_VALUES:
        raise ValueError(f"The powers of x would pass the limit of {MAX_VALUES:,} values.")
    least, most, centre = float(x.min()), float(x.max()), float(x.sum()) / len(x)
    largest = max(most, -least)
    if largest == 0 or (least == most and degree + intercept > 1):
        raise _too_few_values(x, degree, intercept)
    unit = float(power_of_two_above(max(most - centre, centre - least)))
    exponents = math.log(largest), math.log(unit), math.log(largest / unit)
    if degree * max(map(abs, exponents)) > math.log(MAX_POWER):
        raise ValueError(
            f"x runs from {least:g} to {most:g}, so the weights of its powers up to {degree} would "
            "be too large or too small to work with. Centre and scale x."
        )
    return CentredPowers(centre, unit, degree, intercept), largest


def _expand(solution: Solution, powers: CentredPowers, expansion: Array, root: Array) -> Array:
    if solution.low is None:
        return expansion @ solution.params
    params = powers.expand_precisely(solution.params, solution.low)
    params[np.abs(params) <= solution.error * row_norms(expansion @ root)] = 0.0
    return params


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


def _running_products(first: Array, factor: Array, count: int) -> Array:
    """The columns first, first·factor, first·factor², …."""
    columns = np.empty((len(first), count), order="F")
    columns[:, 0] = first
    for j in range(1, count):
        np.multiply(columns[:, j - 1], factor, out=columns[:, j])
    return columns
