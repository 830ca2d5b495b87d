"""Following a path down from one λ to the next, by guessing the signs of each answer.

The path is nearly straight over a short step, so the last two answers foretell the next one's
signs, and one linear solve gives its weights. A wrong guess is mended all at once: weights of the
wrong sign leave, and columns that pull too hard enter. That is quick but not sure to settle, so
the active-set method takes over when it does not, and the optimality conditions have the last word.
"""

from itertools import pairwise
from math import inf

import numpy as np

from linreg.inputs import Array
from linreg.progress import progress
from linreg.solvers.active_set import minimise
from linreg.solvers.equations import ColumnEquations, RowEquations
from linreg.solvers.gram import Gram, Squares
from linreg.solvers.optimality import MARGIN, are_optimal

Answer = tuple[Array, Array]  # weights and scores

PATIENCE = 3  # guesses that may fail to improve on the best so far
FIRM = 1e-3  # a λ₂ above this share of every column's square keeps dependent columns apart
QUICK_JOB = 30_000  # a path with fewer weights is over too soon to be worth a progress bar


def follow(squares: Squares, lam1s: Array, lam2s: Array, start: Array, rank: float = inf) -> Array:
    """The minimisers for falling λ₁, beginning from the weights ``start``; shape (L, p).

    ``rank`` is the most columns that can be independent, if the caller knows of a limit.

    >>> gram = Gram(np.eye(2), np.array([3.0, 1.0]), total=10.0)
    >>> follow(gram, np.array([4.0, 1.0]), np.zeros(2), start=np.zeros(2))
    array([[1. , 0. ],
           [2.5, 0.5]])
    """
    weights, walk = np.zeros((len(lam1s), len(start))), _Walk(squares, start, rank)
    steps = list(zip(lam1s.tolist(), lam2s.tolist(), _strides(lam1s), strict=True))
    for k, step in enumerate(steps if weights.size < QUICK_JOB else progress(steps, "path")):
        weights[k] = walk.step(*step)
    for i in (~are_optimal(squares, weights, lam1s, lam2s)).nonzero()[0]:
        weights[i] = minimise(squares, lam1s[i], lam2s[i], weights[i])
    return weights


def _strides(lam1s: Array) -> list[float]:
    """Each step in λ₁ as a multiple of the one before; 0 where that one is too short a guide."""
    steps = [a - b for a, b in pairwise(lam1s.tolist())]
    strides = [b / a if b < 2 * a else 0.0 for a, b in pairwise(steps)]
    return [0.0, 0.0, *strides][: len(lam1s)]


class _Walk:
    r"""The last two answers on a path, each as its weights w and its scores z.

    The score :math:`z_j = X_j^\top(y - Xw) + \|X_j\|^2 w_j` is what coordinate descent would
    soft-threshold. At the minimum it exceeds λ₁/2 in size exactly where the weight is not zero,
    and has the weight's sign.
    """

    def __init__(self, squares: Squares, start: Array, rank: float) -> None:
        self.squares, self.rank, self.diagonal = squares, rank, squares.norms**2
        self.firm_lam2 = FIRM * self.diagonal.max()
        self.equations = (
            ColumnEquations(squares) if isinstance(squares, Gram) else RowEquations(squares)
        )
        self.last = self.before = self._with_scores(start)

    def step(self, lam1: float, lam2: float, stride: float) -> Array:
        """The next answer, which lies about ``stride`` times the last step further on."""
        (w, z), (w_before, z_before) = self.last, self.before
        answer = self._guess(z + stride * (z - z_before), int(np.count_nonzero(w)), lam1 / 2, lam2)
        if answer is None:
            ahead = w + stride * (w - w_before)
            start = np.where(ahead * np.sign(w) > 0, ahead, 0)
            answer = self._with_scores(minimise(self.squares, lam1, lam2, start))
        self.last, self.before = answer, self.last
        return answer[0]

    def _with_scores(self, w: Array) -> Answer:
        return w, self.squares.correlations(w) + self.diagonal * w

    def _guess(self, z: Array, kept: int, half_lam1: float, lam2: float) -> Answer | None:
        """An answer whose signs agree with its scores, if mending those of z soon finds one."""
        limit, fewest_wrong, patience = MARGIN * half_lam1, inf, PATIENCE
        active = (np.abs(z) > limit).nonzero()[0]
        while patience and active.size:
            # Without a firm λ₂ the equations turn singular at the rank. Go half way there at most.
            most = inf if lam2 > self.firm_lam2 else max((kept + self.rank) / 2, kept + 1)
            if len(active) > most:
                active = np.sort(active[(-np.abs(z[active])).argsort(kind="stable")[: int(most)]])
            solution = self.equations.solve(active, z, half_lam1, lam2)
            if solution is None:
                break
            guessed, v, correlations = solution
            agree = v * np.sign(z[guessed]) > 0
            z = correlations
            z[guessed] = (z[guessed] + self.diagonal[guessed] * v) * agree  # the others sit out
            kept, active = int(np.count_nonzero(agree)), (np.abs(z) > limit).nonzero()[0]
            wrong = len(guessed) - kept + abs(len(active) - kept)  # those that leave, or enter
            if not wrong:
                w = np.zeros(len(z))
                w[guessed] = v
                return w, z
            patience, fewest_wrong = patience - (wrong >= fewest_wrong), min(wrong, fewest_wrong)
        return None
