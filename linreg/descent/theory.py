r"""What chapter 7 proves about descent on L = RSS, as functions of the design matrix.

Throughout, ``X`` has shape (n, d), and :math:`\mu_{\min}` and :math:`\mu_{\max}` are the extreme
eigenvalues of G = XᵀX.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from linreg.descent.arguments import design, problem
from linreg.inputs import Array, check_count, check_number


def eigenvalues(X: Any) -> Array:
    r""":math:`\mu_{\min}, \dots, \mu_{\max}`: the d eigenvalues of G = XᵀX, in increasing order.

    Those that rounding cannot tell from zero are returned as zero.

    >>> eigenvalues([[1, 0], [0, 2]])
    array([1., 4.])
    """
    X = design(X)
    mu = _singular_triplets(X)[1][::-1] ** 2
    return np.concatenate([np.zeros(X.shape[1] - len(mu)), mu])


def step_limit(X: Any) -> float:
    r""":math:`1/\mu_{\max}`. Descent converges from every start just when the step is below this.

    >>> step_limit([[1, 0], [0, 2]])
    0.25
    """
    return 1 / _extremes(X)[1]


def condition_number(X: Any) -> float:
    r""":math:`\kappa = \mu_{\max}/\mu_{\min}`, the condition number of G; infinite if singular.

    >>> condition_number([[1, 0], [0, 2]])
    4.0
    """
    mu = eigenvalues(X)
    return float(mu[-1] / mu[0]) if mu[0] else math.inf


def rate(X: Any, step: float) -> float:
    r""":math:`\rho = \max_j |1 - 2\eta\mu_j|`, the worst factor on the error in one step.

    The error is the distance to :func:`limit`. Here and in the functions that follow, only the
    eigenvalues that are not zero count, since descent never moves along the null space.

    Parameters
    ----------
    X : array of shape (n, d)
        The design matrix.
    step : float
        The step :math:`\eta`.

    Examples
    --------
    >>> round(rate([[1, 0], [0, 2]], step=6 / 25), 12)
    0.92
    """
    step = check_number(step, "step", low=0)
    return max(abs(1 - 2 * step * mu) for mu in _extremes(X))


def best_step(X: Any) -> float:
    r""":math:`1/(\mu_{\max} + \mu_{\min})`, the step with the least rate, (κ − 1)/(κ + 1).

    >>> best_step([[1, 0], [0, 2]])
    0.2
    """
    return 1 / sum(_extremes(X))


def steps_needed(X: Any, step: float, shrink: float = 1e-6) -> int:
    """The least t with ρᵗ ≤ ``shrink``: enough steps to shrink any error by that factor.

    >>> steps_needed([[1, 0], [0, 2]], step=0.2)
    28
    """
    step = check_number(step, "step", low=0)
    shrink = check_number(shrink, "shrink", 0, 1, strict=True)
    smallest, largest = _extremes(X)
    # 1 − ρ is formed directly, because ρ itself may round to 1.
    gain = min(2 * step * smallest, 2 - 2 * step * largest)
    if gain <= 0:
        raise ValueError(
            f"No number of steps will do: step must be between 0 and {1 / largest:.6g}, "
            f"but it is {step:.6g}."
        )
    return 1 if gain >= 1 else math.ceil(math.log(shrink) / math.log1p(-gain))


def limit(X: Any, y: Any, start: Any = None) -> Array:
    """X⁺y + (I − X⁺X)w₀, where every convergent run from w₀ = ``start`` ends; of shape (d,).

    >>> limit([[1, 1]], [2], start=[3, 0])
    array([ 2.5, -0.5])
    """
    X, y, w = problem(X, y, start)
    U, s, Vt = _singular_triplets(X)
    return w + Vt.T @ (U.T @ y / s - Vt @ w)


def iterate_at(X: Any, y: Any, step: float, t: int, start: Any = None) -> Array:
    """ŵ + (I − 2ηG)ᵗ(w₀ − ŵ): the iterate after ``t`` steps, found without taking them.

    >>> iterate_at([[1.0]], [8.0], step=0.25, t=3)
    array([7.])
    """
    X, y, w = problem(X, y, start)
    step, t = check_number(step, "step", low=0), check_count(t, "t", 0)
    end = limit(X, y, w)
    _, s, Vt = _singular_triplets(X)
    with np.errstate(over="ignore", invalid="ignore"):
        w = end + Vt.T @ ((1 - 2 * step * s**2) ** t * (Vt @ (w - end)))
    if not np.isfinite(w).all():
        raise ValueError(f"The run diverges and overflows within {t} steps. Use a smaller step.")
    return w


class Momentum(NamedTuple):
    """The heavy ball's two settings, and the rate at which its error falls in the long run."""

    step: float
    """The step η."""
    beta: float
    """The momentum β."""
    rate: float
    """The factor ρ by which each step shrinks the error."""


def best_momentum(X: Any) -> Momentum:
    r""":math:`\eta = 2/(\sqrt{\mu_{\max}} + \sqrt{\mu_{\min}})^2` and :math:`\beta = \rho^2`.

    They give the rate :math:`\rho = (\sqrt\kappa - 1)/(\sqrt\kappa + 1)`.

    >>> best_momentum([[1, 0], [0, 3]])
    Momentum(step=0.125, beta=0.25, rate=0.5)
    """
    low, high = map(math.sqrt, _extremes(X))
    rho = (high - low) / (high + low)
    return Momentum(2 / (high + low) ** 2, rho**2, rho)


def _singular_triplets(X: Array) -> tuple[Array, Array, Array]:
    """The SVD of X without its zero singular values. Forming G would lose the small ones."""
    U, s, Vt = np.linalg.svd(X, full_matrices=False)
    kept = s > s[0] * max(X.shape) * np.finfo(float).eps
    return U[:, kept], s[kept], Vt[kept]


def _extremes(X: Any) -> tuple[float, float]:
    """The smallest and the largest of the eigenvalues of G that are not zero."""
    mu = eigenvalues(X)
    if not mu[-1]:
        raise ValueError("X is all zeros, so the cost is flat and descent never moves.")
    return float(mu[mu > 0][0]), float(mu[-1])
