"""The descent that :func:`linreg.gradient_descent` runs, in rounds.

A round proposes a direction, from the gradient or from a few stochastic steps, and then moves along
it with momentum. The vectors are short and the rounds many, so the cost is in the calls, and
BLAS's are the cheapest: ``ddot(x, y)`` is xᵀy, and ``daxpy(x, y, p, a)`` adds ax to y in place.
Matrix products stay with NumPy, whose threads would otherwise contend with SciPy's.
"""

import math
from collections.abc import Iterator
from itertools import cycle

import numpy as np
from scipy.linalg.blas import daxpy, ddot

from linreg.descent.bowl import Bowl, Place
from linreg.inputs import Array

ROWS_IN_A_ROUND = 256  # a stochastic round draws batches until it has sampled this many
ROWS_DRAWN_AT_ONCE = 2048


def steps_in_a_round(batch_size: int | None) -> int:
    """One step on the full gradient, and one more for each batch."""
    return 1 + math.ceil(ROWS_IN_A_ROUND / batch_size) if batch_size else 1


def rounds(
    bowl: Bowl, start: Place, batch_size: int | None, step: float | None, seed: int
) -> Iterator[Place]:
    """Where the descent stands after each round.

    A given ``step`` is taken as it is, with neither momentum nor a line search.
    """
    w, gradient, mse = start
    p = len(w)
    eta = step or bowl.safe_step(batch_size)
    draws = _draws(bowl, batch_size, seed) if batch_size else None
    # Earlier directions, and what each adds to the gradient for a unit of its curvature. There are
    # only p independent directions, so after p rounds the memory starts afresh.
    directions, changes = np.empty((2, p, p))
    for k in cycle(range(p)):
        uphill = _stochastic_steps(next(draws), gradient, eta) if draws else gradient
        if step is None and k:
            # Momentum: just so much of each earlier move that this one does not undo it.
            uphill = uphill - changes[:k].dot(uphill).dot(directions[:k])
        change = bowl.hessian.dot(uphill)
        slope, curvature, length = ddot(gradient, uphill), ddot(uphill, change), eta
        if step is None:
            # Line search: go to the lowest point of the parabola along this direction.
            inverse = 1 / curvature if curvature > 0 else 0.0
            directions[k], changes[k], length = uphill, inverse * change, inverse * slope
        # The cost is quadratic, so these updates are exact and need no pass over the rows.
        mse -= length * (slope - length * curvature / 2)
        w = daxpy(uphill, w.copy(), p, -length)
        gradient = daxpy(change, gradient.copy(), p, -length)
        yield w, gradient, mse


def _draws(bowl: Bowl, batch_size: int, seed: int) -> Iterator[Array]:
    """Each round's batches, of shape (batches, batch_size, p)."""
    rng, batches = np.random.default_rng(seed), steps_in_a_round(batch_size) - 1
    shape = (max(ROWS_DRAWN_AT_ONCE // (batches * batch_size), 1), batches, batch_size)
    while True:
        yield from map(bowl.rows, rng.integers(len(bowl.y), size=shape))


def _stochastic_steps(batches: Array, gradient: Array, eta: float) -> Array:
    """The sum of the gradients met in one round of variance-reduced steps, which moves by −η·sum.

    A batch estimates only how the gradient has changed since the round began, so the first step
    needs none. That change vanishes at the optimum, and the noise with it: there is no noise floor.
    """
    total, factor = gradient, 2 * eta / batches.shape[1]
    for batch in batches:
        total = daxpy(batch.dot(total).dot(batch), total + gradient, len(total), -factor)
    return total
