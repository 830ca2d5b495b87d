r"""The lasso and the elastic net, solved exactly by finding the signs of the weights.

Once the signs s of the non-zero weights A are known, the optimality conditions are linear:
:math:`(G_{AA} + \lambda_2 I)w_A = X_A^\top y - (\lambda_1/2)s`. Each round admits columns that
break their condition, and solves those equations, dropping any weight that would change sign.
The objective falls in every round and there are finitely many patterns of signs, so it ends.
"""

import numpy as np

from linreg.inputs import Array
from linreg.linalg.design import EPSILON
from linreg.solvers.gram import Indices, Mask, Squares
from linreg.solvers.optimality import TooDependent, cancels, tolerances, violations

FEWEST_ADMITTED = 16


def minimise(squares: Squares, lam1: float, lam2: float, start: Array) -> Array:
    r"""The weights that minimise RSS :math:`+ \lambda_1\|w\|_1 + \lambda_2\|w\|^2`; shape (p,).

    Any ``start`` gives the minimum, and a close one gives it sooner.

    >>> from linreg.solvers.gram import Gram
    >>> minimise(Gram(np.eye(2), np.array([3.0, 0.5]), 10.0), lam1=2, lam2=0, start=np.zeros(2))
    array([2., 0.])
    """
    w = start.copy()
    for _ in range(200 + 10 * len(w)):
        if cancels(squares, w, most=1 / EPSILON):  # rounding error alone is driving the weights
            break
        pull = squares.correlations(w) - lam2 * w
        excess = violations(pull, w, lam1 / 2) - tolerances(squares, w)
        if excess.max() <= 0:
            if cancels(squares, w):
                break
            return w
        active = (w != 0).nonzero()[0]
        waiting = ((excess > 0) & (w == 0)).nonzero()[0]
        # Single precision makes a tie of what differs only by rounding, and the earlier column
        # then wins it on every processor.
        urgency = (excess[waiting] / squares.norms[waiting] / squares.total**0.5).astype("f4")
        admitted = waiting[(-urgency).argsort(kind="stable")[: max(FEWEST_ADMITTED, len(active))]]
        columns = np.concatenate((active, admitted))
        signs = np.sign(np.concatenate((w[active], pull[admitted])))
        _descend(squares, w, columns, signs, pull[columns] - lam1 / 2 * signs, lam1, lam2)
    raise TooDependent(lam1, lam2)


def _descend(
    squares: Squares, w: Array, columns: Indices, signs: Array, g: Array, lam1: float, lam2: float
) -> None:
    """Move ``w``, in place, until the weights that are left meet their conditions.

    While the signs hold, the objective is a quadratic whose gradient in ``columns`` is −2g.
    """
    face, v = squares.restrict(columns), w[columns]
    while True:
        step, dependent = face.solve(g, lam2)
        target = v + step
        crossing = target * signs <= 0
        dropped = _turned_away(v == 0, dependent, crossing)
        if not dropped.any():
            if not crossing.any():
                w[columns] = target
                return
            v, g = _stop_at_zero(face, v, step, signs, g, lam1, lam2)
            w[columns] = v
            dropped = v == 0
        kept = (~dropped).nonzero()[0]
        if not kept.size:
            return
        face, columns = face.restrict(kept), columns[kept]
        v, signs, g = v[kept], signs[kept], g[kept]


def _turned_away(new: Mask, dependent: Mask, crossing: Mask) -> Mask:
    """The newly admitted columns that must wait for another round."""
    # One dependent column may come in, to push an old one out. The others add nothing yet.
    redundant = new & dependent
    redundant[new.argmax()] = False
    return redundant if redundant.any() else new & crossing


def _stop_at_zero(
    face: Squares, v: Array, step: Array, signs: Array, g: Array, lam1: float, lam2: float
) -> tuple[Array, Array]:
    """Take as much of ``step`` as changes no sign, and give the new weights and their g."""
    crossing = ((v + step) * signs <= 0).nonzero()[0]
    shares = -v[crossing] / step[crossing]
    share = shares.min()
    # Stopping each weight at its own zero can drop many at once. Do so if it gains more.
    clipped = v + step
    clipped[crossing] = 0
    g_clipped = face.correlations(clipped) - lam2 * clipped - lam1 / 2 * signs
    if (g + g_clipped) @ (clipped - v) > share * (2 - share) * (g @ step):
        return clipped, g_clipped
    v = v + share * step
    v[crossing[shares.argmin()]] = 0
    v[v * signs < 0] = 0  # a tie for first, lost by rounding
    return v, face.correlations(v) - lam2 * v - lam1 / 2 * signs
