"""Solving for many penalties at once, each from the answer before it, and choosing which."""

import numpy as np

from linreg.inputs import Array
from linreg.progress import progress
from linreg.solvers.active_set import minimise
from linreg.solvers.gram import Columns, Gram, Squares
from linreg.solvers.pivoting import guess_and_check
from linreg.solvers.ridge import is_well_conditioned, ridge_weights

FEW_COLUMNS = 24
STAGES = 0.3 ** np.arange(1, 11)  # as shares of λ_max


def solve_path(squares: Squares, lam1s: Array, lam2s: Array) -> Array:
    r"""A minimiser of RSS :math:`+ \lambda_1\|w\|_1 + \lambda_2\|w\|^2` for each pair; (L, p).

    >>> gram = Gram(np.eye(2), np.array([3.0, 1.0]), total=10.0)
    >>> solve_path(gram, lam1s=np.array([6.0, 4.0, 1.0]), lam2s=np.zeros(3))
    array([[0. , 0. ],
           [1. , 0. ],
           [2.5, 0.5]])
    """
    if not lam1s.any():
        return ridge_weights(squares, lam2s)
    if len(lam1s) == 1:
        return _follow(squares, lam1s, lam2s)
    weights = np.zeros((len(lam1s), len(squares.moment)))
    todo = lam1s > 0
    if not todo.all():
        weights[~todo] = ridge_weights(squares, lam2s[~todo])
    todo &= lam1s < lam_max(squares)
    if isinstance(squares, Gram) and _suits_guessing(squares, int(todo.sum())):
        rows = todo.nonzero()[0]
        weights[rows], solved = guess_and_check(squares, lam1s[rows], lam2s[rows])
        todo[rows[solved]] = False
    rows = todo.nonzero()[0]
    rows = rows[(-lam1s[rows]).argsort(kind="stable")]
    weights[rows] = _follow(squares, lam1s[rows], lam2s[rows])
    return weights


def lam_max(squares: Squares) -> float:
    r""":math:`2\max_j |X_j^\top y|`: from this :math:`\lambda_1` up, every weight is zero.

    >>> lam_max(Gram(np.eye(2), np.array([-3.0, 1.0]), total=10.0))
    6.0
    """
    return 2 * float(np.abs(squares.moment).max())


def default_lams(squares: Squares, mix: float, count: int = 100) -> Array:
    """Falling values of λ, from a fit with no (or next to no) weights to one hardly penalised.

    The penalties are λ₁ = mix·λ and λ₂ = (1 − mix)·λ. The grid runs on until even the column in
    the smallest units is nearly free, since its weight may be the one that matters.

    >>> default_lams(Gram(np.eye(2), np.array([5.0, 1.0]), total=30.0), mix=1, count=3)
    array([1.e+01, 1.e-01, 1.e-03])
    """
    norms = squares.norms[squares.norms > 0]
    if not norms.size or not squares.moment.any():  # every λ gives w = 0
        return np.logspace(0, -4, count)
    if mix == 0:
        top, bottom = 100 * float(norms @ norms), 1e-6 * norms.min() ** 2
    else:
        # Wide data are interpolated long before λ is as small as tall data can use.
        depth = 1e-4 if isinstance(squares, Gram) else 1e-3
        strongest = squares.norms[np.abs(squares.moment).argmax()]
        top = lam_max(squares) / mix * (1 + 1e-15)  # so that mix·top cannot round below λ_max
        bottom = depth * top * (norms.min() / strongest)
        if mix < 1:
            bottom = min(bottom, depth * norms.min() ** 2 / (1 - mix))
    if not 0 < bottom < top < np.inf:
        raise ValueError("No grid of λ suits these units and this mix. Pass lams.")
    lams = np.exp(np.linspace(np.log(top), np.log(bottom), count))
    lams[0] = top
    return lams


def _suits_guessing(gram: Gram, count: int) -> bool:
    few = len(gram.moment) <= FEW_COLUMNS and count > 4
    return few and bool(gram.norms.all()) and is_well_conditioned(gram, 0.0)


def _approach(squares: Squares, lam1: float, lam2: float) -> Array:
    """A start for the first λ₁. Wide data reach a small one sooner in stages than in a leap."""
    w = np.zeros(len(squares.moment))
    if isinstance(squares, Columns):
        stages = lam_max(squares) * STAGES
        for stage in stages[stages > 2 * lam1]:
            w = minimise(squares, stage, lam2, w)
    return w


def _follow(squares: Squares, lam1s: Array, lam2s: Array) -> Array:
    """Solve for falling λ₁, starting each time on the line through the last two answers."""
    weights = np.zeros((len(lam1s), len(squares.moment)))
    steps = range(len(lam1s))
    for k in progress(steps, "path") if len(steps) > 1 else steps:
        start = weights[k - 1] if k else _approach(squares, lam1s[0], lam2s[0])
        if k > 1 and lam1s[k - 1] - lam1s[k] < 2 * (lam1s[k - 2] - lam1s[k - 1]):
            # The lasso's path is piecewise linear, so this is often the answer itself.
            onward = (lam1s[k - 1] - lam1s[k]) / (lam1s[k - 2] - lam1s[k - 1])
            ahead = start + onward * (start - weights[k - 2])
            start = np.where(ahead * np.sign(start) > 0, ahead, 0)
        weights[k] = minimise(squares, lam1s[k], lam2s[k], start)
    return weights
