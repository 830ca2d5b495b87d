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
from typing import NamedTuple

import numpy as np

from linreg.inputs import Array
from linreg.linalg.design import EPSILON, Design, design_rows, row_norms, row_slices, sum_of_squares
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
BY_HAND = 12  # so few rows are always refined: a reader may check them, and −6 should be −6.0
MOST_SLICES, MOST_STEPS = 4, 30


@dataclass(frozen=True, eq=False)
class Basis:
    """For a design whose columns stand in for the user's, as centred powers do for powers."""

    to_params: Array  # (d, d): takes the design's weights to the user's
    norms: Array  # (d,): roughly, of the user's columns
    rounding: Callable[[slice], Array]  # what storing these rows of X as doubles left out


class Solution(NamedTuple):
    """Least-squares weights. The last three fields are set only if they were refined."""

    params: Array
    rss: float
    residuals: Array | None = None
    low: Array | None = None  # what rounding ``params`` to doubles left out
    error: float = 0.0  # a generous estimate of ‖Xδ‖


class _Budget:
    """How large an error ‖Xδ‖ rounding makes in this problem, and how large it may be."""

    def __init__(self, design: Design, basis: Basis | None, spread: float) -> None:
        self.design, self.basis, self.spread = design, basis, spread
        self.reach = row_norms(design.root)  # the most that each weight moves if ‖Xδ‖ = 1
        self.magnification = max((self.reach * design.norms).tolist())
        self.rate = 4 * EPSILON * (design.gram_loss + self.magnification)  # of a step
        if basis is not None:
            self.reach = row_norms(basis.to_params @ design.root)

    def of_residuals(self, params: Array) -> float:
        """The error in e, whose terms are each rounded at their own size before they cancel."""
        return EPSILON * math.hypot(*(params * self.design.norms).tolist(), self.spread)

    def of_gradient(self, misfit: float) -> float:
        """The error from Xᵀe, where ‖e‖ = misfit. Near dependence magnifies it."""
        return EPSILON * self.magnification * misfit / 4

    def allowance(self, params: Array, share: float) -> float:
        """The least ‖Xδ‖ that could change one of the user's weights by its own size."""
        norms = (self.basis or self.design).norms.tolist()
        weights = (params if self.basis is None else self.basis.to_params @ params).tolist()
        reach, least = self.reach.tolist(), share * self.spread
        return min([max(abs(weights[j]), least / norms[j]) / reach[j] for j in self.design.kept])

    def goal(self, params: Array, misfit: float) -> float:
        """Once refining, the error at which the weights and the residuals have all their digits."""
        residuals = max(misfit, TINY_SHARE * self.spread)
        return min(EPSILON * self.allowance(params, TINY_SHARE), 100 * EPSILON * residuals)


def solve(design: Design, y: Array, basis: Basis | None = None) -> Solution:
    """The weights that minimise the residual sum of squares, with 0 for a redundant column.

    >>> from linreg.linalg.design import factorise
    >>> solve(factorise(np.array([[1.0], [2.0]])), np.array([1.0, 4.0])).params
    array([-2.,  3.])
    """
    params = np.zeros(len(design.norms))
    params[0] = mean = design.mean(y)
    gradient, spread = _plain_gradient(design, y - mean, None)
    if design.rank == 0:
        return Solution(params, spread**2)
    if y[0] == y[-1] and (design.intercept or y[0] == 0) and np.ptp(y) == 0:
        params[0] = y[0]  # a constant y has no spread to measure errors against
        return Solution(params, 0.0, np.zeros_like(y))
    params += _correction(design, gradient)[0]
    gradient, misfit = _plain_gradient(design, y, params)
    correction, step = _correction(design, gradient)
    params += correction

    budget = _Budget(design, basis, spread)
    in_residuals = budget.of_residuals(params)
    # The errors of the n residuals average out; those of weights still to be converted do not.
    averaged = in_residuals / math.sqrt(len(y)) if basis is None else in_residuals
    error = averaged + budget.of_gradient(misfit) + budget.rate * step
    weights_will_do = error <= WEIGHT_TOLERANCE * budget.allowance(params, SMALL_SHARE)
    residuals_will_do = in_residuals <= RESIDUAL_TOLERANCE * (misfit - step)
    if weights_will_do and residuals_will_do and len(y) > BY_HAND:
        return Solution(params, misfit**2 - step**2)  # by Pythagoras
    return _refine(design, y, params, misfit, budget)


def precise_predictions(X: Array, low: Array | None, intercept: bool, params: Pair) -> Array:
    """[1, X + low] times the weights, for terms that cancel too much for plain doubles."""
    rounding = None if low is None else low.__getitem__
    blocks = _sliced_blocks(X, rounding, intercept, slices=3)
    return np.concatenate([np.empty(0), *(sum_as_pair(A.times(params))[0] for _, A in blocks)])


def _correction(design: Design, gradient: Array) -> tuple[Array, float]:
    """δ = (XᵀX)⁻¹Xᵀe, and ‖Xδ‖."""
    coordinates = gradient.dot(design.root)
    return design.root.dot(coordinates), math.hypot(*coordinates.tolist())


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
        rss += weighted.dot(e)
    return gradient, math.sqrt(rss)


def _refine(design: Design, y: Array, params: Array, misfit: float, budget: _Budget) -> Solution:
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
    return Solution(params, rss, residuals, low, error)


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
