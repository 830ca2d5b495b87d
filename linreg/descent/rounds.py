"""The descent that :func:`linreg.gradient_descent` runs, on standardised data.

It minimises MSE(w) = ‖y − Zw‖²/n in rounds. A round proposes a direction, from the gradient or
from a few stochastic steps, and then moves along it with momentum.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle

import numpy as np

from linreg.inputs import Array

# A stochastic round takes enough steps to sample this many rows, and never fewer steps than this.
ROWS_IN_A_ROUND, LEAST_STEPS_IN_A_ROUND = 256, 4


@dataclass(frozen=True, eq=False)
class Bowl:
    """The cost surface: the data, the Hessian 2ZᵀZ/n, and its least and greatest eigenvalue."""

    Z: Array
    y: Array
    hessian: Array
    flattest: float
    steepest: float

    @cached_property
    def steepest_row(self) -> float:
        """2 max ‖zᵢ‖², the greatest curvature of any one row's squared error."""
        return 2 * float(np.einsum("ij,ij->i", self.Z, self.Z).max())

    def safe_step(self, batch_size: int | None) -> float:
        """A step that neither the whole bowl nor the noise of a batch can make diverge."""
        return 1 / (self.steepest + (self.steepest_row / batch_size if batch_size else 0))


def steps_in_a_round(batch_size: int | None) -> int:
    """How many gradient steps one round takes."""
    return max(LEAST_STEPS_IN_A_ROUND, ROWS_IN_A_ROUND // batch_size) if batch_size else 1


def rounds(
    bowl: Bowl, w: Array, batch_size: int | None, step: float | None, seed: int
) -> Iterator[tuple[Array, Array, float]]:
    """The weights, their gradient and their MSE: at the start ``w``, then after each round.

    A given ``step`` is taken as it is, with neither momentum nor a line search.
    """
    residuals = bowl.y - bowl.Z @ w
    mse = float(residuals @ residuals) / len(residuals)
    gradient = -2 / len(residuals) * (residuals @ bowl.Z)
    yield w, gradient, mse

    eta = step or bowl.safe_step(batch_size)
    rng = np.random.default_rng(seed) if batch_size else None
    # Earlier moves, scaled to unit curvature, and what each adds to the gradient. There are only
    # p independent directions, so after p rounds the memory starts afresh.
    moves, changes = np.zeros((2, len(w), len(w)))
    for k in cycle(range(len(w))):
        if batch_size and rng:
            rows = rng.integers(len(residuals), size=(steps_in_a_round(batch_size), batch_size))
            move = _stochastic_steps(bowl.Z.take(rows, axis=0), gradient, eta)
        else:
            move = -eta * gradient
        if step is None:
            # Momentum: just so much of each earlier move that this one does not undo it.
            move -= (changes[:k] @ move) @ moves[:k]
        change = bowl.hessian @ move
        if step is None and (size := math.sqrt(abs(move @ change))):
            moves[k], changes[k] = move / size, change / size
            # Line search: go to the lowest point of the parabola along this direction.
            length = -(gradient @ moves[k])
            move, change = length * moves[k], length * changes[k]
        # The cost is quadratic, so these updates are exact and need no pass over the rows.
        mse += float(move @ (gradient + change / 2))
        w, gradient = w + move, gradient + change
        yield w, gradient, mse


def _stochastic_steps(batches: Array, gradient: Array, eta: float) -> Array:
    """The net move of one variance-reduced step on each batch; shape (steps, size, p) to (p,).

    A batch estimates only how the gradient has changed since the round began. That change
    vanishes at the optimum, and the noise with it, so there is no noise floor.
    """
    move = np.zeros_like(gradient)
    for batch in batches:
        move -= eta * (gradient + 2 / len(batch) * batch.dot(move).dot(batch))
    return move
