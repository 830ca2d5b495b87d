"""The checks of assignment 2."""

from collections.abc import Callable
from typing import Any

import numpy as np

import linreg
from coursework.feedback import call, check, close, compare, numbers, require, trial_data, with_ones
from linreg.inputs import Array

FEATURES, Y = trial_data()
X = with_ones(FEATURES)
N, D = X.shape
START = np.linspace(-1, 2, D)


def _measured_slopes(X: Array, y: Array, w: Array) -> Array:
    # A central difference of a quadratic is exact, however long the nudge.
    rises = [np.sum((y - X @ (w + u)) ** 2 - (y - X @ (w - u)) ** 2) for u in np.eye(len(w))]
    return np.array(rises) / 2


@check
def gradient(rss_gradient: Callable[..., Any]) -> None:
    slopes = _measured_slopes(X, Y, START)
    slips = {
        "It points downhill. A gradient points uphill.": -slopes,
        "That is the gradient of RSS/2.": slopes / 2,
        "That is the gradient of RSS/n.": slopes / N,
        "That is the gradient of RSS/2n.": slopes / (2 * N),
    }
    answer = numbers(call(rss_gradient, X, Y, START), "The gradient", (D,))
    compare(answer, slopes, slips, "It disagrees with how RSS changes when one weight is nudged.")


@check
def path(descend: Callable[..., Any]) -> None:
    for step, steps in ((5e-4, 6), (2e-4, 9)):
        hint = "The start counts as a row."
        rows = numbers(call(descend, X, Y, step, steps), "The path", (steps + 1, D), hint)
        require(np.ptp(rows, axis=0).any(), "All rows are equal. Did you store one array often?")
        require(not rows[0].any(), "The first row should be the start, all zeros.")
        for t in range(steps):
            uphill = step * _measured_slopes(X, Y, rows[t])
            slips = {"Your steps climb the cost.": uphill}
            otherwise = f"Move {t + 1} does not follow the gradient at the point that it leaves."
            compare(rows[t + 1] - rows[t], -uphill, slips, otherwise)


@check
def steps(step_sizes: Callable[..., Any]) -> None:
    for design in (X, FEATURES - FEATURES.mean(axis=0)):
        limit, best = numbers(call(step_sizes, design), "The result", (2,), "Return (limit, best).")
        require(not close(_factors(design, limit / 2)[0], -1), "That is the limit for RSS/2.")
        steepest = _factors(design, limit)[0]
        require(steepest > -1 - 1e-6, "Descent diverges at some steps below your limit.")
        require(steepest < -1 + 1e-6, "Descent still converges at steps beyond your limit.")
        require(0 < best < limit, "Your best step does not converge at all.")
        steepest, *_, flattest = _factors(design, best)
        lagging = "flattest" if flattest > -steepest else "steepest"
        require(
            close(flattest, -steepest),
            f"The limit is right, but at your best step the {lagging} direction lags behind.",
        )


def _factors(X: Array, step: float) -> Array:
    """What one step multiplies the error by in each eigendirection, the steepest first."""
    moved = [u - step * _measured_slopes(X, np.zeros(len(X)), u) for u in np.eye(X.shape[1])]
    return np.linalg.eigvalsh(np.array(moved)).astype(float)


@check
def units(in_data_units: Callable[..., Any]) -> None:
    means, scales = FEATURES.mean(axis=0), FEATURES.std(axis=0)
    w = linreg.ols((FEATURES - means) / scales, Y).params
    answer = numbers(call(in_data_units, w, means, scales), "The result", (D,), "Intercept first.")
    fit = linreg.ols(FEATURES, Y)
    slips = {"A feature with a wide spread needs a smaller weight per unit.": w[1:] * scales}
    compare(answer[1:], fit.coef, slips, "The weights are not per unit of the raw features.")
    slips = {"Your intercept is still the price of the average home.": w[0]}
    compare(answer[0], fit.intercept, slips, "The weights are right, but all prices are shifted.")


@check
def epoch(one_pass: Callable[..., Any]) -> None:
    step, batches = 0.01, [np.array([7, 2, 19, 4]), np.array([11, 0, 5]), np.array([9])]
    w = START
    for count, rows in enumerate(batches, start=1):
        answer = numbers(call(one_pass, X, Y, START, step, batches[:count]), "The result", (D,))
        move = -step * _measured_slopes(X[rows], Y[rows], w)
        slips = {
            "You sum over the batch, so a larger batch takes a longer step.": w + move,
            "You average over all the rows, but only the batch's were used.": w + move / N,
        }
        otherwise = f"Batch {count} goes wrong. Use its own rows and size, and the latest weights."
        w = w + move / len(rows)
        compare(answer, w, slips, otherwise)
