"""A short cut for a path with few columns: guess the signs for every λ at once.

With ten columns a linear solve takes less time than the Python around it, so one stacked solve
for the whole path beats a hundred small ones. The guesses are mended as in ``following``, and are
not sure to settle; whatever fails the optimality conditions is left to that module.
"""

import numpy as np

from linreg.inputs import Array
from linreg.solvers.gram import WELL_CONDITIONED, Gram, Mask
from linreg.solvers.optimality import are_optimal

MOST_GUESSES = 8
REFLECTIONS = 12


def guess_and_check(gram: Gram, lam1s: Array, lam2s: Array) -> tuple[Array, Mask]:
    """Weights of shape (L, p), and which rows are optimal: none, if G is badly conditioned.

    >>> gram = Gram(np.eye(2), np.array([3.0, 0.5]), total=10.0)
    >>> guess_and_check(gram, lam1s=np.array([2.0]), lam2s=np.array([1.0]))
    (array([[1., 0.]]), array([ True]))
    """
    p, norms = len(gram.moment), gram.norms
    weights, solved = np.zeros((len(lam1s), p)), np.zeros(len(lam1s), dtype=bool)
    if not norms.all():
        return weights, solved
    # Work in the weights u = norms·w of columns of length 1, whose penalties then differ.
    cosines, moment = gram.matrix / norms / norms[:, None], gram.moment / norms
    limits, ridges = lam1s[:, None] / 2 / norms, lam2s[:, None] / norms**2
    mu, V = np.linalg.eigh(cosines)
    if mu[0] < mu[-1] / WELL_CONDITIONED:
        return weights, solved
    z, todo = _rough_scores(mu, V, moment, limits, ridges), np.arange(len(lam1s))
    for _ in range(MOST_GUESSES):
        active, signs = np.abs(z) > limits, np.sign(z)
        # An inactive column keeps only its diagonal entry, and so the equation u_j = 0.
        systems = np.einsum("li,lj->lij", active * 1.0, active * 1.0) * cosines
        systems.reshape(len(todo), -1)[:, :: p + 1] = 1 + ridges
        sides = np.where(active, moment - limits * signs, 0)
        u = np.linalg.solve(systems, sides[:, :, None])[:, :, 0]
        weights[todo] = w = u / norms
        solved[todo] = passed = are_optimal(gram, w, lam1s[todo], lam2s[todo])
        if passed.all():
            break
        z = np.where(u * signs < 0, 0, moment - u @ cosines + u)[~passed]
        todo, limits, ridges = todo[~passed], limits[~passed], ridges[~passed]
    return weights, solved


def _rough_scores(mu: Array, V: Array, moment: Array, limits: Array, ridges: Array) -> Array:
    """A first guess, by Peaceman and Rachford's cousin of chapter 13's proximal gradient.

    It reflects z in the soft threshold, and then in a ridge fit with the penalty q. With the best
    q, the geometric mean of the extreme eigenvalues, the error shrinks at the rate of momentum.
    """
    q = (mu[0] * mu[-1]) ** 0.5
    mirror, offset = V * ((q - mu) / (q + mu)) @ V.T, V @ (2 * q / (q + mu) * (moment @ V))
    lower, stretch = -limits, 2 * q / (q + ridges)
    z = np.broadcast_to(moment, limits.shape)
    for _ in range(REFLECTIONS):
        thresholded = z - np.minimum(np.maximum(z, lower), limits)
        z = (stretch * thresholded - z) @ mirror + offset
    return z
