"""Solving for many penalties at once, each from the answer before it, and choosing which."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

import numpy as np

from linreg.inputs import Array
from linreg.progress import progress
from linreg.solvers.following import follow
from linreg.solvers.gram import Gram, Squares
from linreg.solvers.optimality import TooDependent
from linreg.solvers.pivoting import guess_and_check
from linreg.solvers.ridge import ridge_weights
from linreg.solvers.screening import screen

T = TypeVar("T")

FEW_COLUMNS, FEW_LAMS = 24, 4
STAGES = 0.3 ** np.arange(2, 11)  # as shares of λ_max
HEADROOM = 3  # a default grid ends at this multiple of a λ that was out of reach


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
    if len(lam1s) == 1 and isinstance(squares, Gram):
        return _in_turn(squares, lam1s, lam2s)
    weights = np.zeros((len(lam1s), len(squares.moment)))
    todo = lam1s > 0
    if not todo.all():
        weights[~todo] = ridge_weights(squares, lam2s[~todo])
    rows = (todo & (lam1s < lam_max(squares))).nonzero()[0]
    if isinstance(squares, Gram) and weights.shape[1] <= FEW_COLUMNS and len(rows) > FEW_LAMS:
        weights[rows], solved = guess_and_check(squares, lam1s[rows], lam2s[rows])
        rows = rows[~solved]
    if rows.size:
        rows = rows[(-lam1s[rows]).argsort(kind="stable")]
        weights[rows] = _in_turn(squares, lam1s[rows], lam2s[rows])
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


def within_reach(lams: Array, attempt: Callable[[Array], T]) -> tuple[Array, T]:
    """A default grid that ends where double precision does, and what ``attempt`` gives for it.

    On columns such as high raw powers, the best weights for a small λ cancel so heavily that no
    doubles meet the optimality conditions. Nobody asked for that λ, so the grid stops short of it.

    >>> def attempt(lams):
    ...     if lams[-1] < 2:
    ...         raise TooDependent(lams[-1], 0)
    >>> within_reach(np.array([300.0, 17.0, 1.0]), attempt)
    (array([300.,  30.,   3.]), None)
    """
    while True:
        try:
            return lams, attempt(lams)
        except TooDependent as error:
            least = HEADROOM * max(error.lam1 + error.lam2, lams[-1])
            if least >= lams[0]:
                raise
            lams = np.geomspace(lams[0], least, len(lams))


def _in_turn(squares: Squares, lam1s: Array, lam2s: Array) -> Array:
    """Solve for falling λ₁, each from the answer before it."""
    if isinstance(squares, Gram):
        return follow(squares, lam1s, lam2s, start=np.zeros(len(squares.moment)))
    # Wide data reach a small λ₁ sooner in stages than in a leap.
    n, p = squares.shape
    stages = lam_max(squares) * STAGES
    stages = stages[(stages > 2.5 * lam1s[0]) & (n <= p)]
    answers = screen(squares, np.append(stages, lam1s), np.append(0 * stages + lam2s[0], lam2s))
    wanted = islice(answers, len(stages), None)
    return np.array(list(progress(wanted, "path", len(lam1s)) if len(lam1s) > 1 else wanted))
