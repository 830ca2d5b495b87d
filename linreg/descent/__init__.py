"""Gradient descent as chapters 6 to 8 teach it, and the theory that predicts what it does.

Everything here takes the design matrix ``X`` as it stands: no column of ones is added, nothing is
scaled, and a step that is too large diverges. For a fit that needs no tuning, use
:func:`linreg.gradient_descent`.
"""

from .iterates import batch, first, gradient, mini_batch, momentum, rss, stochastic
from .noise import distance_bound, gradient_variance, noise_floor, stochastic_step_limit
from .theory import (
    Momentum,
    best_momentum,
    best_step,
    condition_number,
    eigenvalues,
    iterate_at,
    limit,
    rate,
    step_limit,
    steps_needed,
)

__all__ = [
    "Momentum",
    "batch",
    "best_momentum",
    "best_step",
    "condition_number",
    "distance_bound",
    "eigenvalues",
    "first",
    "gradient",
    "gradient_variance",
    "iterate_at",
    "limit",
    "mini_batch",
    "momentum",
    "noise_floor",
    "rate",
    "rss",
    "step_limit",
    "steps_needed",
    "stochastic",
    "stochastic_step_limit",
]
