"""A short cut for a path with few columns: guess the signs for every λ at once.

With ten columns a linear solve takes less time than the Python around it, so one stacked solve
for the whole path beats a hundred small ones. The guesses are not sure to settle; whatever fails
the optimality conditions is left to the active-set method.
"""

import numpy as np

from linreg.inputs import Array
from linreg.solvers.gram import Gram, Mask
from linreg.solvers.optimality import tolerances, violations

MOST_GUESSES = 8


def guess_and_check(gram: Gram, lam1s: Array, lam2s: Array) -> tuple[Array, Mask]:
    """Weights of shape (L, p), and which of the L rows are optimal. G must be well conditioned.

    >>> gram = Gram(np.eye(2), np.array([3.0, 0.5]), total=10.0)
    >>> guess_and_check(gram, lam1s=np.array([2.0]), lam2s=np.array([1.0]))
    (array([[1., 0.]]), array([ True]))
    """
    p, norms = len(gram.moment), gram.norms
    cosines = gram.matrix / np.outer(norms, norms)
    weights, solved = np.zeros((len(lam1s), p)), np.zeros(len(lam1s), dtype=bool)
    todo = np.arange(len(lam1s))
    # z is what coordinate descent would soft-threshold; here it only suggests the signs.
    z = np.tile(gram.moment, (len(todo), 1))
    for _ in range(MOST_GUESSES):
        half_lam1, lam2 = lam1s[todo, None] / 2, lam2s[todo, None]
        active = np.abs(z) > half_lam1
        # An inactive column keeps only its diagonal entry, and so the equation w_j = 0.
        systems = cosines * (active[:, :, None] & active[:, None, :])
        systems.reshape(len(todo), -1)[:, :: p + 1] = 1 + lam2 / norms**2
        sides = np.where(active, gram.moment - half_lam1 * np.sign(z), 0) / norms
        w = np.linalg.solve(systems, sides[:, :, None])[:, :, 0] / norms
        pull = gram.correlations(w) - lam2 * w
        passed = (violations(pull, w, half_lam1) <= tolerances(gram, w)).all(axis=1)
        weights[todo], solved[todo] = w, passed
        # A weight that came out with the wrong sign sits out the next guess.
        z = np.where(w * np.sign(z) < 0, 0, pull + norms**2 * w)[~passed]
        todo = todo[~passed]
        if not todo.size:
            break
    return weights, solved
