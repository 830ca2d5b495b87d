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

# Plain doubles will do if they leave these relative errors in each weight and in the residuals.
WEIGHT_TOLERANCE, RESIDUAL_TOLERANCE = 5e-14, 1e-12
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
    """The rounding errors of one problem, where y has this ``spread`` about its mean."""

    def __init__(self, design: Design, basis: Basis | None, spread: float) -> None:
        self.design, self.basis, self.spread = design, basis, spread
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
        return EPSILON * self.magnification * misfit / 2

    def allowance(self, params: Array, share: float) -> float:
        """The least ‖Xδ‖ that could change one of the user's weights by its own size."""
        weights = self._users(params).tolist()
        norms, reach = self.norms.tolist(), self.reach.tolist()
        least = share * self.spread
        return min([max(abs(weights[j]), least / norms[j]) / reach[j] for j in self.design.kept])

    def on_average(self, params: Array, misfit: float, step: float, runs: Array) -> float:
        """The worst relative error of a weight, on a closer look than ``allowance`` takes.

        The errors in different rows mostly cancel. Those in Xᵀe are in proportion to its sums
        over ``runs`` of rows, and move each weight by the matching entry of (XᵀX)⁻¹. The constants
        make the result about twice a typical error.
        """
        design, kept = self.design, np.array(self.design.kept)
        shares = _shares_left(design.X)
        least = min(shares.tolist())  # b and y are rounded with the sum of all the terms
        averaged = params * np.concatenate(([least] * design.intercept, shares))
        errors = (1.5 * self.of_residuals(averaged, least) + self.rate * step) * self.reach

        norms = design.norms[kept]
        in_sums = 3 * math.sqrt(len(design.X)) * row_norms((runs[:, kept] / norms).T)
        roundings = 1 if self.basis is None else len(params)  # of each entry of X times e
        in_gradient = min(least, 0.25) * np.hypot(in_sums, math.sqrt(roundings) * misfit)
        # Relative to the spread of y, so that the squares stay in range.
        moves = self.root.dot(design.root[kept].T * (norms * (in_gradient / self.spread)))
        errors = np.hypot(errors, EPSILON * self.spread * row_norms(moves))  # they are independent

        sizes = np.abs(self._users(params)[kept])
        sizes = np.maximum(sizes, SMALL_SHARE * self.spread / self.norms[kept])
        return max((errors[kept] / sizes).tolist())

    def goal(self, params: Array, misfit: float) -> float:
        """Once refining, the error at which the weights and the residuals have all their digits."""
        residuals = max(misfit, TINY_SHARE * self.spread)
        return min(EPSILON * self.allowance(params, TINY_SHARE), 100 * EPSILON * residuals)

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
    return np.sqrt(np.minimum(2 / m * repeats / (m - repeats) + 1 / n, 1))
