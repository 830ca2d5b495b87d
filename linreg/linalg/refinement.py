"""The least-squares weights, by iterative refinement (chapter 5).

Every step is the same: find the residuals e of the weights so far, and add (XᵀX)⁻¹Xᵀe. The
factorisation need only be roughly right, because the next step corrects this one. What limits the
result is the precision of e and of Xᵀe. So two steps are taken in plain doubles, and more in
extended precision only if an estimate of the rounding errors calls for them.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.linalg import blas

from linreg.inputs import Array
from linreg.linalg.blocks import column_sums, sum_of_squares, sums_over_runs
from linreg.linalg.design import EPSILON, Design
from linreg.linalg.extended import (
    SLICE_BITS,
    Pair,
    power_of_two_above,
    precise_column_sums,
    sliced_blocks,
    sum_as_pair,
    two_product,
    two_sum,
)
from linreg.linalg.rounding import (
    RESIDUAL_TOLERANCE,
    SMALL_SHARE,
    WEIGHT_TOLERANCE,
    Basis,
    Budget,
)

BY_HAND = 12  # so few rows are always refined: a reader may check them, and −6 should be −6.0
MOST_SLICES, MOST_STEPS = 4, 30


class Solution(NamedTuple):
    """Least-squares weights. The last two fields are set only after extended precision."""

    params: Array
    rss: float
    low: Array | None = None  # what rounding ``params`` to doubles left out, where that matters
    residuals: Array | None = None
    error: float = 0.0  # a generous estimate of ‖Xδ‖


def solve(design: Design, y: Array, basis: Basis | None = None) -> Solution:
    """The weights that minimise the residual sum of squares, with 0 for a redundant column.

    >>> from linreg.linalg.design import factorise
    >>> solve(factorise(np.array([[1.0], [2.0]])), np.array([1.0, 4.0])).params
    array([-2.,  3.])
    """
    if y[0] == y[-1] and (design.intercept or y[0] == 0) and np.ptp(y) == 0:
        params = np.zeros(len(design.norms))
        params[0] = y[0]  # a constant y has no spread to measure errors against
        return Solution(params, 0.0, residuals=np.zeros_like(y))
    start, spread = _first_step(design, y)
    if design.rank == 0:
        return Solution(start, spread**2)
    gradient, misfit, runs = _plain_gradient(design, y, start)
    correction, step = _correction(design, gradient)
    params = start + correction

    budget = Budget(design, basis, spread)
    in_residuals = budget.of_residuals(params)
    if len(y) > BY_HAND and in_residuals <= RESIDUAL_TOLERANCE * (misfit - step):
        rss = misfit**2 - step**2  # by Pythagoras
        error = in_residuals + budget.of_gradient(misfit) + budget.rate * step
        if error <= WEIGHT_TOLERANCE * budget.allowance(params, SMALL_SHARE):
            return Solution(params, rss)
        if budget.on_average(params, misfit, step, runs) <= WEIGHT_TOLERANCE:
            # A change of basis would magnify even the error of storing the weights as doubles.
            return Solution(params, rss, None if basis is None else two_sum(start, correction)[1])
    return _refine(design, y, params, misfit, budget)


def _first_step(design: Design, y: Array) -> tuple[Array, float]:
    """The weights after one step from the mean of y, and the spread of y about that mean."""
    mean = design.mean(y)
    e = y - mean
    weighted = e if design.weights is None else e * design.weights
    gradient = np.empty(len(design.norms))
    gradient[0] = column_sums(weighted)  # overwritten, if there is no column of ones
    gradient[design.intercept :] = weighted.dot(design.X)
    params = design.root.dot(gradient.dot(design.root))
    params[0] += mean
    return params, math.sqrt(weighted.dot(e))


def _correction(design: Design, gradient: Array) -> tuple[Array, float]:
    """δ = (XᵀX)⁻¹Xᵀe, and ‖Xδ‖."""
    coordinates = gradient.dot(design.root)
    return design.root.dot(coordinates), blas.dnrm2(coordinates)


def _plain_gradient(design: Design, y: Array, params: Array) -> tuple[Array, float, Array]:
    """Xᵀe and ‖e‖ in doubles, and the part of Xᵀe from each run of rows.

    An addition is rounded at the size of the sum so far. On sorted rows or a time series that sum
    can grow very large before it cancels, so only short runs are added up plainly.
    """
    X, first = design.X, int(design.intercept)
    e = y - X.dot(params[first:])
    if first:
        e -= params[0]  # last, or its own last bits would be lost alike in every row
    weighted = e if design.weights is None else e * design.weights
    misfit = math.sqrt(weighted.dot(e))
    runs = sums_over_runs(weighted, X, design.intercept)
    # By the Cauchy–Schwarz inequality, no sum of terms from column j can pass ‖Xⱼ‖‖e‖.
    return precise_column_sums(runs, design.norms * misfit), misfit, runs


def _refine(design: Design, y: Array, params: Array, misfit: float, budget: Budget) -> Solution:
    """Take steps in extended precision until the error meets the goal or can fall no further."""
    low, residuals, last_step = np.zeros_like(params), np.empty_like(y), math.inf
    goal = budget.goal(params, misfit)
    for _ in range(MOST_STEPS):
        noise = 4 * (budget.of_residuals(params) + budget.of_gradient(misfit))
        slices = min(max(2, 1 + math.ceil(math.log2(noise / goal) / SLICE_BITS)), MOST_SLICES)
        floor = noise * max(2.0 ** (-SLICE_BITS * (slices - 1)), EPSILON)
        gradient = _precise_gradient(design, y, (params, low), budget.basis, slices, residuals)
        correction, step = _correction(design, gradient)
        params, low = sum_as_pair([params, correction, low])
        misfit = math.sqrt(sum_of_squares(residuals, design.weights))
        goal, error = budget.goal(params, misfit), max(floor, budget.rate * step)
        if error <= goal or (slices == MOST_SLICES and (step <= floor or step > last_step / 2)):
            break
        last_step = step if slices == MOST_SLICES else math.inf
    if error > goal and step > 1e3 * floor:
        raise ValueError(
            "The columns of X are too nearly dependent for the weights to be found. Centre them, "
            "drop one, or use ridge."
        )

    first = int(design.intercept)
    residuals -= design.X @ correction[first:] + first * correction[0]
    rss = sum_of_squares(residuals, design.weights)
    # What is smaller than its own error is zero: an exact fit should come out exact.
    error = 4 * min(error, goal)
    if budget.basis is None:
        zero = np.abs(params) <= error * budget.reach
        params[zero] = low[zero] = 0.0
    if design.rank == len(y) or math.sqrt(rss) <= error:
        residuals[:] = rss = 0.0
    return Solution(params, rss, low, residuals, error)


def _precise_gradient(
    design: Design, y: Array, params: Pair, basis: Basis | None, slices: int, residuals: Array
) -> Array:
    """Xᵀe in extended precision, rounded only at the end. Fills in ``residuals``."""
    minus_params = -params[0], -params[1]
    # In units of y, so that no small term underflows.
    unit = power_of_two_above(max(y.max(), -y.min()))
    terms = []
    rounding = None if basis is None else basis.rounding
    for rows, A in sliced_blocks(design.X, rounding, design.intercept, slices):
        e, e_low = sum_as_pair([y[rows], *A.times(minus_params)])
        residuals[rows] = e
        e, e_low = e / unit, e_low / unit
        if design.weights is not None:
            e, lost = two_product(e, design.weights[rows])
            e_low = lost + e_low * design.weights[rows]
        terms += A.transpose_times((e, e_low))
    return unit * np.array([math.fsum(column) for column in np.array(terms).T.tolist()])
