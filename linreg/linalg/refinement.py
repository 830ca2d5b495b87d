"""The least-squares weights, by iterative refinement (chapter 5).

Every step is the same: find the residuals e of the weights so far, and add (XᵀX)⁻¹Xᵀe. The
factorisation need only be roughly right, because the next step corrects this one. What limits the
result is the precision of e and of Xᵀe. So two steps are taken in plain doubles, and more in
extended precision only if an estimate of the rounding errors calls for them.

An error δ in the weights is measured by ‖Xδ‖. It then moves weight j by at most ‖Xδ‖ times the
square root of the j-th diagonal entry of (XᵀX)⁻¹.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linreg.inputs import Array
from linreg.linalg.design import EPSILON, Design, design_rows, row_norms, row_slices
from linreg.linalg.extended import (
    SLICE_BITS,
    Pair,
    SlicedMatrix,
    power_of_two_above,
    sum_as_pair,
    two_product,
)

# Plain doubles will do if they leave these relative errors in each weight and in the residuals.
WEIGHT_TOLERANCE, RESIDUAL_TOLERANCE = 5e-14, 1e-12
# Zero has no correct digits to find. A weight whose term is less than this share of the spread of
# y is judged as if it were that large: the first in plain doubles, the second when refining.
SMALL_SHARE, TINY_SHARE = 1e-3, 1e-9
MOST_SLICES, MOST_STEPS = 4, 30


@dataclass(frozen=True, eq=False)
class Basis:
    """For a design whose columns stand in for the user's, as centred powers do for powers."""

    to_params: Array  # (d, d): takes the design's weights to the user's
    norms: Array  # (d,): roughly, of the user's columns
    rounding: Callable[[slice], Array]  # what storing these rows of X as doubles left out


@dataclass(frozen=True, eq=False)
class Solution:
    """Least-squares weights. The last three fields are set only if they were refined."""

    params: Array
    low: Array | None = None  # what rounding ``params`` to doubles left out
    residuals: Array | None = None
    error: float = 0.0  # a generous estimate of ‖Xδ‖


def solve(design: Design, y: Array, basis: Basis | None = None) -> Solution:
    """The weights that minimise the residual sum of squares, with 0 for a redundant column.

    >>> from linreg.linalg.design import factorise
    >>> solve(factorise(np.array([[1.0], [2.0]])), np.array([1.0, 4.0])).params
    array([-2.,  3.])
    """
    params = np.zeros(len(design.norms))
    params[0] = mean = design.mean(y)
    gradient, spread = _plain_gradient(design, y - mean, None)
    if (
        spread <= 1e-10 * abs(mean) * design.norms[0]
        and (not y.any() or design.intercept)
        and np.ptp(y) == 0
    ):
        params[0] = y[0]  # a constant y
        return Solution(params, np.zeros_like(params), np.zeros_like(y))
    params += _correction(design, gradient)[0]
    gradient, misfit = _plain_gradient(design, y, params)
    correction, step = _correction(design, gradient)
    params += correction

    # The terms of a residual are rounded at their own size, and the errors average out over the
    # rows. Those of Xᵀe are magnified by near dependence, as is the error of the last step.
    size = math.hypot(*(params * design.norms).tolist(), spread)
    magnification = float((design.root_norms * design.norms).max())
    rate = 4 * EPSILON * (design.gram_loss + magnification)
    noise = EPSILON * (size / math.sqrt(len(y)) + magnification * misfit / 4)
    if basis is not None:
        noise += EPSILON * size  # of rounding the weights before they are converted
    allowance = _allowance(design, basis, spread)
    if (
        noise + rate * step <= WEIGHT_TOLERANCE * allowance(params, SMALL_SHARE)
        and EPSILON * size <= RESIDUAL_TOLERANCE * misfit
    ):
        return Solution(params)

    def goal(params: Array) -> float:
        residual_goal = RESIDUAL_TOLERANCE / 100 * max(misfit, TINY_SHARE * spread)
        return min(EPSILON * allowance(params, TINY_SHARE), residual_goal)

    return _refine(design, y, params, basis, goal, noise + EPSILON * size, rate)


def precise_predictions(X: Array, low: Array | None, intercept: bool, params: Pair) -> Array:
    """[1, X + low] times the weights, for terms that cancel too much for plain doubles."""
    rounding = None if low is None else low.__getitem__
    blocks = _sliced_blocks(X, rounding, intercept, slices=3)
    return np.concatenate([np.empty(0), *(sum_as_pair(A.times(params))[0] for _, A in blocks)])


def _correction(design: Design, gradient: Array) -> tuple[Array, float]:
    """δ = (XᵀX)⁻¹Xᵀe, and ‖Xδ‖."""
    coordinates = gradient @ design.root
    return design.root @ coordinates, math.hypot(*coordinates.tolist())


def _plain_gradient(design: Design, y: Array, params: Array | None) -> tuple[Array, float]:
    """Xᵀe and ‖e‖ in doubles. Without ``params``, e is y itself."""
    first = int(design.intercept)
    gradient, rss = np.zeros(len(design.norms)), 0.0
    for rows in row_slices(*design.X.shape):
        X, e = design.X[rows], y[rows]
        if params is not None:
            e = (e - params[0] if first else e) - X @ params[first:]
        weighted = e if design.weights is None else e * design.weights[rows]
        gradient[first:] += weighted @ X
        if first:
            gradient[0] += weighted.sum()
        rss += weighted @ e
    return gradient, math.sqrt(rss)


def _allowance(
    design: Design, basis: Basis | None, spread: float
) -> Callable[[Array, float], float]:
    """A function that gives the least ‖Xδ‖ able to change some weight by its own size."""
    if basis is None:
        reach, norms = design.root_norms, design.norms
    else:
        reach, norms = row_norms(basis.to_params @ design.root), basis.norms
    kept = slice(None) if design.full_rank else design.kept

    def allowance(params: Array, share: float) -> float:
        reported = params if basis is None else basis.to_params @ params
        sizes = np.maximum(np.abs(reported[kept]), share * spread / norms[kept])
        return float((sizes / reach[kept]).min())

    return allowance


def _refine(
    design: Design,
    y: Array,
    params: Array,
    basis: Basis | None,
    goal: Callable[[Array], float],
    noise: float,
    rate: float,
) -> Solution:
    """Take steps in extended precision, each of which multiplies the error by about ``rate``."""
    low, residuals, last_step = np.zeros_like(params), np.empty_like(y), math.inf
    for _ in range(MOST_STEPS):
        bits_wanted = math.log2(4 * noise / goal(params))
        slices = min(max(2, 1 + math.ceil(bits_wanted / SLICE_BITS)), MOST_SLICES)
        gradient = _precise_gradient(design, y, (params, low), basis, slices, residuals)
        correction, step = _correction(design, gradient)
        params, low = sum_as_pair([params, correction, low])
        floor = 4 * noise * max(2.0 ** (-SLICE_BITS * (slices - 1)), EPSILON)
        wanted = goal(params)
        at_limit = slices == MOST_SLICES and (step <= floor or step > last_step / 2)
        if max(floor, rate * step) <= wanted or at_limit:
            break
        last_step = step
    if not (rate * step <= wanted or step <= 1e3 * floor):
        raise ValueError(
            "The columns of X are too nearly dependent for the weights to be found. Centre them, "
            "drop one, or use ridge."
        )

    first = int(design.intercept)
    residuals -= design.X @ correction[first:] + first * correction[0]
    # What is smaller than its own error is zero: an exact fit should come out exact.
    error = min(4 * max(floor, rate * step), 4 * wanted)
    if basis is None:
        zero = np.abs(params) <= error * design.root_norms
        params[zero] = low[zero] = 0.0
    weighted = residuals if design.weights is None else residuals * np.sqrt(design.weights)
    if design.rank == len(y) or np.abs(weighted).max() <= error:
        residuals[:] = 0.0
    return Solution(params, low, residuals, error)


def _precise_gradient(
    design: Design, y: Array, params: Pair, basis: Basis | None, slices: int, residuals: Array
) -> Array:
    """Xᵀe in extended precision, rounded only at the end. Fills in ``residuals``."""
    minus_params = -params[0], -params[1]
    # In units of y, so that no small term underflows.
    unit = power_of_two_above(max(y.max(), -y.min()))
    terms = []
    rounding = None if basis is None else basis.rounding
    for rows, A in _sliced_blocks(design.X, rounding, design.intercept, slices):
        e, e_low = sum_as_pair([y[rows], *A.times(minus_params)])
        residuals[rows] = e
        e, e_low = e / unit, e_low / unit
        if design.weights is not None:
            e, lost = two_product(e, design.weights[rows])
            e_low = lost + e_low * design.weights[rows]
        terms += A.transpose_times((e, e_low))
    return unit * np.array([math.fsum(column.tolist()) for column in np.array(terms).T])


def _sliced_blocks(
    X: Array, rounding: Callable[[slice], Array] | None, intercept: bool, slices: int
) -> Iterator[tuple[slice, SlicedMatrix]]:
    for rows in row_slices(*X.shape):
        low = None
        if rounding is not None:
            low = design_rows(rounding(rows), 0.0, intercept)
            low[:, : int(intercept)] = 0.0  # the ones are exact
        yield rows, SlicedMatrix(design_rows(X[rows], 0.0, intercept), low, slices)
