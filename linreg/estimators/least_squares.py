"""Ordinary least squares, and the minimum-norm fit (chapters 1 to 5)."""

from typing import Any

import numpy as np

from linreg.estimators.inference import LeastSquaresFit as LeastSquaresFit
from linreg.inputs import Data, check_flag, read_data
from linreg.linalg.design import Design, factorise
from linreg.linalg.rank import LONG_JOB, DependentColumns, dependence_error
from linreg.linalg.refinement import Solution, solve
from linreg.linalg.shortest import shortest_equivalent, shortest_interpolant


def ols(X: Any, y: Any, *, intercept: bool = True, weights: Any = None) -> LeastSquaresFit:
    r"""Minimise :math:`\mathrm{RSS} = \sum_i (y_i - b - \mathbf x_i^\top \mathbf w)^2`.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p), or (n,) for one feature
        The features, without a column of ones.
    y : array-like of shape (n,)
        The response.
    intercept : bool
        Whether to fit :math:`b`. If not, it is 0.
    weights : array-like of shape (n,), optional
        A positive :math:`\omega_i` that multiplies each term of RSS; best in inverse proportion
        to the variance of that row's error.

    Returns
    -------
    LeastSquaresFit
        The weights, with their standard errors, tests and intervals on request.

    Raises
    ------
    ValueError
        If the columns are linearly dependent, with their names; or if the input is not a table
        of finite numbers, with the row and the column.

    Notes
    -----
    The centred columns are factorised by Cholesky's method, or by QR if they are nearly dependent,
    and the solution is refined. The aim is 13 correct digits in every weight, against exact
    arithmetic on the same doubles. A weight whose term is under a thousandth of the spread of y
    may instead have the absolute error of a weight of that size. The limit is 8,000 parameters.

    Examples
    --------
    >>> ols({"sqft": [1200, 1500, 1800, 2100, 2400]}, [285, 350, 420, 485, 575])
    Least squares for y
    term         weight
    intercept        -6
    sqft       0.238333
    rows: 5
    RMSE: 6.442
    R²: 0.9960
    """
    intercept = check_flag(intercept, "intercept")
    data = read_data(X, y, weights)
    n, p = data.X.shape
    if n < p + intercept and n * p > LONG_JOB:  # hopeless, so spare the search for names
        raise dependence_error({}, n, p + intercept, intercept)
    design = factorise(data.X, intercept, data.weights)
    if not design.full_rank:
        raise _name_dependence(design, data.names)
    solution = solve(design, data.y)
    method = "Least squares" if weights is None else "Weighted least squares"
    return _fit(data, intercept, solution, design, method)


def min_norm(X: Any, y: Any, *, intercept: bool = True) -> LeastSquaresFit:
    r"""Of all least-squares fits, the one with the smallest :math:`\lVert\mathbf w\rVert`.

    This is :math:`\mathbf w = \mathbf X^+ \mathbf y` for the centred data, so the intercept is
    outside the norm. It exists at any rank, and at full rank it is the fit of :func:`ols`. Below
    full rank the data do not determine the weights, which then have no standard errors.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p), or (n,) for one feature
        The features, without a column of ones. There may be more columns than rows.
    y : array-like of shape (n,)
        The response.
    intercept : bool
        Whether to fit :math:`b`. If not, it is 0.

    Returns
    -------
    LeastSquaresFit
        The fit, whose ``rank`` counts the independent columns, the column of ones included.

    Examples
    --------
    Two copies of a column share its weight.

    >>> fit = min_norm([[1, 1], [2, 2], [3, 3]], [5, 9, 13])
    >>> fit.params.round(12), fit.rank
    (array([1., 2., 2.]), 2)
    """
    intercept = check_flag(intercept, "intercept")
    data = read_data(X, y)
    method = "Minimum-norm least squares"
    n, p = data.X.shape
    if n < p + intercept:
        params = shortest_interpolant(data.X, data.y, intercept)
        if params is not None:
            return _fit(data, intercept, Solution(params, 0.0, residuals=np.zeros(n)), None, method)
    design = factorise(data.X, intercept, pivot=True)
    solution = solve(design, data.y)
    if not design.full_rank:
        solution = solution._replace(params=shortest_equivalent(design, solution.params), low=None)
    return _fit(data, intercept, solution, design, method)


def _fit(
    data: Data, intercept: bool, solution: Solution, design: Design | None, method: str
) -> LeastSquaresFit:
    return LeastSquaresFit(
        data=data,
        coef=solution.params[intercept:],
        intercept=solution.params[0] if intercept else 0.0,
        has_intercept=intercept,
        method=method,
        _solution=solution,
        _design=design,
    )


def _name_dependence(design: Design, names: tuple[str, ...]) -> DependentColumns:
    first = int(design.intercept)
    kept = [names[j - first] for j in design.kept[first:]]
    uses = design.combinations[first:, first:] != 0
    redundant = sorted(set(range(len(names))) - {j - first for j in design.kept})
    kept_names = np.array(kept, dtype=object)
    built_from = {names[j]: tuple(kept_names[uses[:, j]]) for j in redundant}
    return dependence_error(built_from, len(design.X), len(design.norms), design.intercept)
