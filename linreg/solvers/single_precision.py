r"""One large ridge fit, from a Gram matrix in single precision and refinement in double.

Nearly all of the work is in the Gram matrix, and single precision halves it. That leaves about six
digits of the weights. The residual of the equations, taken from X itself in double precision, then
gives about six more at each step, as in chapter 5.
"""

from collections.abc import Callable

import numpy as np

from linreg.inputs import Array
from linreg.solvers.gram import Columns, Gram, shifted_cholesky, substitute
from linreg.solvers.ridge import is_well_conditioned

MOST_CONDITION = 1e5  # up to here, each step gains two digits at the least
MOST_STEPS = 8
LAST_STEP = 1e-10  # as a share of the answer; the error that it leaves is smaller again


@np.errstate(all="ignore")  # single precision has a narrow range; what leaves it ends in None
def refined_ridge(columns: Columns, lam: float) -> Array | None:
    """The ridge weights, of shape (p,), or None if single precision is not enough to find them.

    >>> refined_ridge(Columns(np.array([[0.1], [0.2]]), np.array([1.0, 1.0])), lam=0.05)
    array([3.])
    """
    tall = columns.shape[0] > columns.shape[1]
    first: Callable[[Array], Array]
    second: Callable[[Array], Array]
    if tall:  # solve (XᵀX + λI)w = Xᵀy
        matrix, side = columns.column_products(np.float32), columns.moment
        first, second = columns.times, columns.transpose_times
    else:  # solve (XXᵀ + λI)a = y, and then w = Xᵀa
        matrix, side = columns.row_products(np.float32), columns.y
        first, second = columns.transpose_times, columns.times
    rough = Gram(matrix.astype(np.float64), side, columns.total)
    if not np.isfinite(rough.norms).all() or not is_well_conditioned(rough, lam, MOST_CONDITION):
        return None
    units = np.sqrt(rough.norms**2 + lam)
    factor = shifted_cholesky(rough.matrix, lam)
    if factor is None:
        return None
    answer = substitute(factor, side)
    for _ in range(MOST_STEPS):
        step = substitute(factor, side - second(first(answer)) - lam * answer)
        answer += step
        if np.abs(units * step).max() < LAST_STEP * np.abs(units * answer).max():
            return answer if tall else first(answer)
    return None
