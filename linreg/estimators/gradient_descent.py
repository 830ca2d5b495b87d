"""Least squares by gradient descent, with nothing to tune (chapters 6 to 8)."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg.descent.bowl import Bowl, Place
from linreg.descent.rounds import rounds, steps_in_a_round
from linreg.estimators.fit import Fit
from linreg.inputs import Array, Data, check_count, check_flag, check_number, listed, read_data
from linreg.progress import progress
from linreg.solvers.gram import Gram
from linreg.solvers.moments import Moments
from linreg.solvers.problem import Problem

MOST_FEATURES = 10_000
MOST_STEPS = 10**9
# Rounding blurs the weights by about κ·1e-16, so past this κ six digits cannot be promised.
LARGEST_CONDITION = 1e10
# The share of an entry of X that may be rounding error.
ROUNDING = 1e-14
# Batch descent stops this near to the optimum, so that small weights get their six digits too.
WEIGHT_TOLERANCE = 1e-14
# Stochastic descent stops within this share of the least MSE over n, which puts each weight within
# a tenth of its standard error; or else below the second share of Var(y).
MSE_TOLERANCE, VARIANCE_TOLERANCE = 0.009, 9e-7
# Running updates of the gradient and the MSE may drift by this much, for each unit of κ.
DRIFT = 1e-14
# Standardised data start at an MSE of at most 1.
DIVERGED_MSE = 1e8
QUICK_ROUNDS = 100


class NotConverged(ValueError):
    """Descent diverged, ran out of steps, or faced a bowl too flat to have a definite bottom."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class DescentFit(Fit):
    """A fit found by gradient descent.

    Attributes
    ----------
    steps : int
        The number of gradient steps taken.
    batch_size : int or None
        The rows in each step's batch; None if every step used them all.
    """

    steps: int
    batch_size: int | None


def gradient_descent(
    X: Any,
    y: Any,
    *,
    batch_size: int | None = None,
    seed: int = 0,
    intercept: bool = True,
    step: float | None = None,
    max_steps: int = 1_000_000,
) -> DescentFit:
    r"""Minimise :math:`\lVert \mathbf y - b - \mathbf{Xw} \rVert^2 / n` by walking downhill.

    Parameters
    ----------
    X : array, nested list or DataFrame of shape (n, p)
        The features, in any units and without a column of ones.
    y : array of shape (n,)
        The response.
    batch_size : int, optional
        The rows drawn, with replacement, for each step: 1 for stochastic descent, more for
        mini-batch descent. By default, or if it is n or more, every step uses every row.
    seed : int
        Fixes the draws, so that the same call gives the same fit.
    intercept : bool
        Whether to fit an intercept.
    step : float, optional
        A constant step :math:`\eta` on the MSE of the standardised data, to be used in place of
        the momentum and line search described below. It may diverge.
    max_steps : int
        The number of steps after which to give up.

    Returns
    -------
    DescentFit
        The fit, in the data's units. Batch descent agrees with :func:`ols` to six digits or more,
        except in a weight so small that rounding hides it. With batches, the MSE exceeds the
        least possible by under 1%/n, which puts every weight within a tenth of its standard error
        of the least-squares one. A nearly exact fit may stop sooner, once the MSE is below a
        millionth of the variance of y.

    Raises
    ------
    NotConverged
        A ``ValueError``, if the run diverges or uses up its steps, or if columns are dependent or
        nearly so (:math:`\kappa > 10^{10}` after standardising). It says what to change.

    Notes
    -----
    Three things are added to the plain algorithms of :mod:`linreg.descent`.

    *Scaling.* The columns and y are standardised (only scaled, without an intercept). There is no
    other preconditioning.

    *Momentum.* A move is :math:`-\eta_t \nabla` plus a multiple of each earlier move (up to p of
    them), with the step and the multiples chosen afresh to lower the cost most, so the cost never
    rises. With the full gradient this is the method of conjugate gradients.

    *Variance reduction.* With batches, the net move of a round of steps takes the place of
    :math:`-\nabla`. The first step follows the full gradient. Each later one adds to that gradient
    a batch's estimate of how it has changed since (SVRG), until 256 rows or more have been drawn.

    :math:`\mathbf G` is formed once, at a cost of :math:`O(np^2)` and for at most 10,000 features.
    It keeps the full gradient up to date, and its extreme eigenvalues give a safe step and a
    guaranteed stopping rule. No system of equations is solved.

    Examples
    --------
    >>> area, price = [1000, 1500, 2000, 2500], [150, 200, 250, 300]
    >>> fit = gradient_descent(area, price)
    >>> fit.params.round(6)
    array([50. ,  0.1])
    """
    intercept = check_flag(intercept, "intercept")
    seed = check_count(seed, "seed", low=0)
    max_steps = check_count(max_steps, "max_steps", high=MOST_STEPS)
    step = None if step is None else check_number(step, "step", low=0, strict=True)
    data = read_data(X, y)
    n, p = data.X.shape
    if batch_size is not None and check_count(batch_size, "batch_size") >= n:
        batch_size = None
    if p > MOST_FEATURES:
        raise ValueError(f"X has {p:,} columns, past the limit of {MOST_FEATURES:,}.")
    if n < p + intercept:
        raise NotConverged(
            f"{p + intercept} weights need at least as many rows, but X has {n}, so the cost has "
            "no single lowest point. Use min_norm or ridge."
        )

    problem = Moments.of(data.X, data.y).problem(intercept=intercept, standardize=True)
    y_scale = (problem.gram.total / n) ** 0.5 or 1.0
    bowl, start = _survey(data, problem, y_scale, intercept)
    w, steps = _descend(bowl, start, batch_size, step, seed, max_steps)

    coef = w * y_scale / problem.scale
    kind = {None: "Batch", 1: "Stochastic"}.get(batch_size, "Mini-batch")
    return DescentFit(
        data=data,
        coef=coef,
        intercept=problem.y_mean - problem.x_mean.dot(coef),
        has_intercept=intercept,
        method=f"{kind} gradient descent",
        steps=steps,
        batch_size=batch_size,
    )


def _survey(data: Data, problem: Problem, y_scale: float, centred: bool) -> tuple[Bowl, Place]:
    """The bowl and the start w = 0, from the standardised sums of products."""
    gram, means, scales, n = problem.gram, problem.x_mean, np.asarray(problem.scale), len(data.y)
    assert isinstance(gram, Gram)
    hessian = 2 / n * gram.matrix
    # Curvature that rounding in the data could account for does not count.
    blur = np.minimum(np.abs(ROUNDING * means / scales), 1)
    flattest, steepest = _curvatures(hessian - np.diag(2 * blur**2), data.names)
    y = (data.y - problem.y_mean) / y_scale
    bowl = Bowl(data.X, means, scales, y, centred, hessian, flattest, steepest)
    return bowl, (np.zeros(len(means)), -2 / n / y_scale * gram.moment, float(gram.total > 0))


def _curvatures(certain: Array, names: tuple[str, ...]) -> tuple[float, float]:
    """The least and greatest eigenvalue of a Hessian. One with a flat direction is refused."""
    curvatures = np.linalg.eigvalsh(certain)
    flattest, steepest = float(curvatures[0]), float(curvatures[-1])
    too_flat = max(steepest, 2) / LARGEST_CONDITION  # a column by itself has curvature 2
    if flattest > too_flat:
        return flattest, steepest

    if (alone := certain.diagonal()).min() <= too_flat:
        name = names[alone.argmin()]
        raise NotConverged(f"Column {name!r} is constant, so nothing settles its weight. Drop it.")
    curvatures, directions = np.linalg.eigh(certain)
    flat = curvatures <= max(curvatures[0], too_flat)
    shares = np.linalg.norm(directions[:, flat], axis=1)
    culprits = [name for name, share in zip(names, shares, strict=True) if share > 1e-4]
    raise NotConverged(
        f"Columns {listed(culprits)} are dependent or nearly so, and the cost is too flat for "
        "descent to settle their weights. Drop the redundant ones, or use ols (if they are only "
        "nearly dependent), min_norm or ridge."
    )


def _descend(
    bowl: Bowl, start: Place, batch_size: int | None, step: float | None, seed: int, max_steps: int
) -> tuple[Array, int]:
    """The weights for the standardised data, and the number of steps that it took to find them."""
    share = MSE_TOLERANCE / len(bowl.y)
    negligible = VARIANCE_TOLERANCE * (1.0 if bowl.centred else float(bowl.y.var()))
    stride = steps_in_a_round(batch_size)
    budget, taken = _counted(max_steps // stride), 0

    def walk(start: Place, tolerance: float, seed: int) -> Place:
        nonlocal taken
        w, gradient, mse = start
        places = rounds(bowl, start, batch_size, step, seed)
        while True:
            # The bowl curves by at least `flattest`, so the gradient bounds what is left to gain.
            slope_squared = float(gradient.dot(gradient))
            excess = slope_squared / (2 * bowl.flattest)
            if batch_size and (excess <= share * (mse - excess) or mse <= negligible):
                return w, gradient, mse
            if slope_squared <= (tolerance * bowl.flattest) ** 2 * (1 + float(w.dot(w))):
                return w, gradient, mse
            if not next(budget, 0):
                raise NotConverged(_out_of_steps(bowl, max_steps, step))
            w, gradient, mse = next(places)
            taken += stride
            if not abs(mse) < DIVERGED_MSE:
                raise NotConverged(
                    f"Descent diverged within {taken:,} steps, because the step is too large. "
                    f"Leave step out, or use step={bowl.safe_step(batch_size):.2g} or less."
                )

    # Where the running updates may have drifted, a second leg starts from the rows themselves.
    drift = DRIFT * bowl.steepest / bowl.flattest
    drifts = not batch_size and drift > 100 * WEIGHT_TOLERANCE
    with np.errstate(over="ignore", invalid="ignore"):
        w, _, mse = walk(start, drift if drifts else WEIGHT_TOLERANCE, seed)
        if drifts or (batch_size and drift > mse / 100):
            w, _, _ = walk(bowl.measure(w), WEIGHT_TOLERANCE, seed + 1)
    return w, taken


def _counted(most: int) -> Iterator[int]:
    """1, 2, ..., ``most``. Making a progress bar costs more than a quick run, so it comes late."""
    numbers = range(1, most + 1)
    yield from numbers[:QUICK_ROUNDS]
    yield from progress(numbers[QUICK_ROUNDS:], "gradient descent")


def _out_of_steps(bowl: Bowl, max_steps: int, step: float | None) -> str:
    remedy = "Leave step out, raise max_steps" if step else "Raise max_steps"
    return (
        f"Descent had not converged within max_steps={max_steps:,}. The standardised features "
        f"have κ = {bowl.steepest / bowl.flattest:.2g}, and the larger that is, the more steps it "
        f"takes. {remedy}, or use ols."
    )
