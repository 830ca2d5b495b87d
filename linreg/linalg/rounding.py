"""How large an error rounding leaves in least-squares weights, and how large it may be (chapter 5).

An error δ in the weights is measured by ‖Xδ‖. It then moves weight j by at most ‖Xδ‖ times that
weight's *reach*, the square root of the j-th diagonal entry of (XᵀX)⁻¹. These are estimates, not
bounds: a bound would have every rounding err in the same direction.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from linreg.inputs import Array
from linreg.linalg.blocks import row_norms
from linreg.linalg.design import EPSILON, Design

# The relative errors that may be left in each weight and in the residuals. The first is well
# under 1e-13, because an error can be two or three times its estimate.
WEIGHT_TOLERANCE, RESIDUAL_TOLERANCE = 3e-14, 1e-12
# Zero has no correct digits to find. A weight whose term is less than this share of the spread of
# y is judged as if it were that large: the first in plain doubles, the second when refining.
SMALL_SHARE, TINY_SHARE = 1e-3, 1e-9


@dataclass(frozen=True, eq=False)
class Basis:
    """For a design whose columns stand in for the user's, as other polynomials do for powers."""

    to_params: Array  # (d, d): takes the design's weights to the user's
    norms: Array  # (d,): roughly, of the user's columns
    rounding: Callable[[slice], Array]  # what storing these rows of X as doubles left out


class Budget:
    """The rounding errors of one problem.

    ``spread`` is the norm of y about its mean. ``waves`` is 1 if the residuals are like noise, and
    otherwise says how many times larger their running sums become.
    """

    def __init__(self, design: Design, basis: Basis | None, spread: float, waves: float) -> None:
        self.design, self.basis, self.spread, self.waves = design, basis, spread, waves
        self.root, self.norms, self.reach = design.root, design.norms, row_norms(design.root)
        self.magnification = max((self.reach * design.norms).tolist())
        self.rate = 4 * EPSILON * (design.gram_loss + self.magnification)  # of a step
        if basis is not None:
            self.root, self.norms = basis.to_params.dot(design.root), basis.norms
            self.reach = row_norms(self.root)

    def of_residuals(self, params: Array, share_of_y: float = 1.0) -> float:
        """The error in e, whose terms are each rounded at their own size before they cancel."""
        terms = (params * self.design.norms).tolist()
        return EPSILON * math.hypot(*terms, share_of_y * self.spread)

    def of_gradient(self, misfit: float) -> float:
        """The error from the sums in Xᵀe, where ‖e‖ = misfit. Near dependence magnifies it."""
        return EPSILON * self.magnification * self.waves * misfit / 4

    def allowance(self, params: Array, share: float) -> float:
        """The least ‖Xδ‖ that could change one of the user's weights by its own size."""
        weights = self._users(params).tolist()
        norms, reach = self.norms.tolist(), self.reach.tolist()
        least = share * self.spread
        return min([max(abs(weights[j]), least / norms[j]) / reach[j] for j in self.design.kept])

    def on_average(self, params: Array, misfit: float, step: float) -> tuple[float, float]:
        """The worst relative error of a weight: from the sums in Xᵀe, and from everything else.

        This is a closer look, for when the worst case is too large. The errors in different rows
        mostly cancel, and one in Xᵀe moves each weight by the matching entry of (XᵀX)⁻¹.
        """
        design, kept = self.design, self.design.kept
        sizes = np.abs(self._users(params)[kept])
        sizes = np.maximum(sizes, SMALL_SHARE * self.spread / self.norms[kept])
        shares = _shares_left(design.X)
        least = shares.min()  # the intercept and y are rounded with the sum of all the terms
        averaged = params * np.concatenate(([least] * design.intercept, shares))
        in_residuals = self.of_residuals(averaged, least)
        through_inverse = EPSILON * row_norms(self.root.dot(design.root.T * design.norms))
        others = (in_residuals + self.rate * step) * self.reach
        if self.basis is not None:  # the columns were rounded too, up to d times
            others += least * math.sqrt(len(params)) / 2 * misfit * through_inverse
        in_sums = self.waves * misfit / 4 * max((through_inverse[kept] / sizes).tolist())
        return in_sums, max((others[kept] / sizes).tolist())

    def _users(self, params: Array) -> Array:
        return params if self.basis is None else self.basis.to_params.dot(params)


def _shares_left(X: Array) -> Array:
    """For each column, the share of its rounding errors that does not cancel between rows.

    That is 1/√k for k different values, since equal values are rounded alike. Among m values
    drawn from k, about m²/2k are repeats, so the first few rows are enough to tell.
    """
    n = len(X)
    sample = np.sort(X[: 4 * math.isqrt(n)], axis=0)
    m, repeats = len(sample), (sample[1:] == sample[:-1]).sum(axis=0)
    return np.sqrt(np.clip(2 * repeats / (m * (m - repeats)), 1 / n, 1))
