r"""The optimality conditions of chapters 13 and 14, which vouch for a penalised fit.

With the *pull* :math:`g = X^\top(y - Xw) - \lambda_2 w`, the weights are optimal exactly when
:math:`g_j = (\lambda_1/2)\operatorname{sign} w_j` wherever :math:`w_j \ne 0`, and
:math:`|g_j| \le \lambda_1/2` elsewhere.
"""

import numpy as np

from linreg.inputs import Array
from linreg.linalg.design import EPSILON
from linreg.linalg.rank import TOLERANCE
from linreg.solvers.gram import Columns, Mask, NotSolved, Squares

# Solvers stop when what is left could be rounding error: this share of the terms that cancel in g.
ROUNDING = 2e-15
# Weights whose terms are this many times the size of y leave fewer than 8 digits in g.
MOST_CANCELLATION = 1e7
# The twin of a column in use pulls exactly as hard as λ₁/2 allows. This margin keeps it out.
MARGIN = 1 + 1e-10


class TooDependent(NotSolved):
    """The columns are too nearly dependent for double precision at these penalties."""

    def __init__(self, lam1: float, lam2: float) -> None:
        super().__init__(lam1, lam2)
        self.lam1, self.lam2 = lam1, lam2

    def __str__(self) -> str:
        return (
            f"The optimality conditions cannot be met at λ₁ = {self.lam1:g}, λ₂ = {self.lam2:g}: "
            "the columns are too nearly dependent for so small a penalty. Use a larger one, or "
            "standardize=True."
        )


def violations(pull: Array, w: Array, half_lam1: Array | float) -> Array:
    """By how much each weight misses its condition; negative where a zero has room to spare.

    >>> violations(np.array([1.0, 0.25, -3.0]), np.array([2.0, 0.0, 0.0]), half_lam1=1.0)
    array([ 0.  , -0.75,  2.  ])
    """
    return np.abs(pull - half_lam1 * np.sign(w)) - half_lam1 * (w == 0)


def tolerances(squares: Squares, w: Array) -> Array:
    r"""The violation allowed to each weight, never more than :math:`10^{-9}\|X_j\|\|y\|`.

    Each column is judged in its own units, so a large column cannot hide a small one's error.

    >>> from linreg.solvers.gram import Gram
    >>> tolerances(Gram(np.diag([1.0, 100.0]), np.ones(2), total=1.0), np.zeros(2))
    array([2.e-15, 2.e-14])
    """
    length = squares.total**0.5
    share = np.minimum(ROUNDING * (length + np.abs(w) @ squares.norms), 1e-9 * length)
    return share[..., None] * squares.norms


def are_optimal(squares: Squares, weights: Array, lam1s: Array, lam2s: Array) -> Mask:
    """Which rows of ``weights`` meet their conditions, and keep enough digits to show it.

    >>> columns = Columns(np.eye(1), np.ones(1))
    >>> are_optimal(columns, np.array([[0.5], [0.4]]), np.ones(2), np.zeros(2))
    array([ True, False])
    """
    pull = squares.correlations(weights) - lam2s[:, None] * weights
    met = violations(pull, weights, lam1s[:, None] / 2) <= tolerances(squares, weights)
    return met.all(axis=1) & ~cancels(squares, weights)


def cancels(squares: Squares, w: Array, most: float = MOST_CANCELLATION) -> Mask:
    """Whether the terms of Xw add up, without their signs, to over ``most`` times the length of y.

    >>> cancels(Columns(np.ones((1, 2)), np.ones(1)), np.array([[1, 0], [1e8 + 1, -1e8]]))
    array([False,  True])
    """
    return np.abs(w) @ squares.norms > most * squares.total**0.5


def may_cancel(squares: Squares, lam1: float, lam2: float) -> bool:
    r"""Whether these penalties are too small to rule out that the best weights cancel so.

    The best weights cost no more than zeros do, so each penalty term is at most :math:`\|y\|^2`.

    >>> columns = Columns(np.ones((1, 2)), np.ones(1))
    >>> may_cancel(columns, 1e-6, 0), may_cancel(columns, 1e-8, 0)
    (False, True)
    """
    norms = squares.norms / MOST_CANCELLATION
    return bool(lam1 < norms.max() * squares.total**0.5 and lam2 < norms @ norms)


def require_ridge_optimal(columns: Columns, weights: Array, lams: Array) -> None:
    r"""Raise unless each row of ``weights`` meets its conditions to :math:`10^{-8}\|X_j\|\|y\|`.

    If the terms of Xw cancel enough, even the exact weights fail once they are rounded.

    >>> require_ridge_optimal(Columns(np.eye(1), np.ones(1)), np.array([[0.5]]), np.ones(1))
    """
    pull = columns.correlations(weights) - lams[:, None] * weights
    length = columns.total**0.5
    unseen = EPSILON * (np.abs(weights) @ columns.norms)  # the rounding error of this very check
    # A column is known only to within its rounding error, which centring does not shrink.
    allowed = np.outer(1e-8 * length - unseen, columns.norms) + TOLERANCE * length * columns.sizes
    failed = ~(np.abs(pull) <= allowed).all(axis=1)
    if failed.any():
        raise TooDependent(0.0, lams[failed].max())
