"""What chapter 8 proves about descent on MSE = RSS/n with rows drawn with replacement.

Throughout, ``X`` has shape (n, d), ℓ² = max ‖xᵢ‖², and ``batch_size`` is the size of the batch B.
"""

from typing import Any

import numpy as np

from linreg.descent.arguments import MOST_VALUES, design, problem
from linreg.descent.iterates import rss
from linreg.descent.theory import eigenvalues, limit
from linreg.inputs import Array, check_count, check_number


def gradient_variance(X: Any, y: Any, w: Any, batch_size: int = 1) -> float:
    """E‖g − ∇MSE(w)‖² for the gradient g of a random batch: one row's variance over the size.

    >>> gradient_variance([1, 1], [0, 2], w=[1], batch_size=4)
    1.0
    """
    X, y, w = problem(X, y, w)
    row_gradients = 2 * X * (X @ w - y)[:, None]
    return float(row_gradients.var(axis=0).sum()) / check_count(batch_size, "batch_size", 1)


def stochastic_step_limit(X: Any) -> float:
    """1/ℓ². Any constant step below this is safe for batches of every size.

    >>> stochastic_step_limit([[1, 0], [0, 2]])
    0.25
    """
    longest = float(np.sum(design(X) ** 2, axis=1).max())
    if not longest:
        raise ValueError("X is all zeros, so the cost is flat and descent never moves.")
    return 1 / longest


def noise_floor(X: Any, y: Any, step: float, batch_size: int = 1) -> float:
    r"""A bound on E‖w − ŵ‖² in the long run, for batches of m rows.

    .. math:: \frac{\eta\ell^2\,\mathrm{RSS}(\hat{\mathbf w})}{(1 - \eta\ell^2)\,\mu_{\min}\,m}

    >>> round(noise_floor([1, 1], [0, 2], step=0.2), 12)
    0.25
    """
    share, mu_min = _hypotheses(X, step)
    size = check_count(batch_size, "batch_size", 1)
    return share * rss(X, y, limit(X, y)) / ((1 - share) * mu_min * size)


def distance_bound(
    X: Any,
    y: Any,
    step: float,
    steps: int,
    batch_size: int = 1,
    start: Any = None,
) -> Array:
    r"""qᵗ‖w₀ − ŵ‖² + (1 − qᵗ) · floor, which bounds E‖wₜ − ŵ‖², for t = 0, ..., ``steps``.

    Here :math:`q = 1 - 4\eta(1 - \eta\ell^2)\mu_{\min}/n`, and the floor is :func:`noise_floor`.

    >>> distance_bound([1, 1], [0, 2], step=0.2, steps=2).round(4)
    array([1.    , 0.52  , 0.3472])
    """
    X, y, w = problem(X, y, start)
    share, mu_min = _hypotheses(X, step)
    q = 1 - 4 * step * (1 - share) * mu_min / len(y)
    left = q ** np.arange(check_count(steps, "steps", 0, MOST_VALUES) + 1)
    return left * np.sum((w - limit(X, y)) ** 2) + (1 - left) * noise_floor(X, y, step, batch_size)


def _hypotheses(X: Any, step: float) -> tuple[float, float]:
    """ηℓ² and μ_min, provided that the first is below 1 and the second above 0."""
    largest_step, mu_min = stochastic_step_limit(X), float(eigenvalues(X)[0])
    if check_number(step, "step", low=0) >= largest_step:
        raise ValueError(f"The bound needs a step below {largest_step:.6g}, not {step:.6g}.")
    if not mu_min:
        raise ValueError("The bound needs X to have full column rank.")
    return step / largest_step, mu_min
