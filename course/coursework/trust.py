"""The checks of assignment 3."""

from collections.abc import Callable
from typing import Any

import numpy as np

import linreg
from coursework.feedback import call, check, compare, dollars, numbers, trial_data, with_ones
from coursework.towns import Town


@check
def usual_errors(standard_errors: Callable[..., Any]) -> None:
    for n, d in ((24, 4), (11, 3)):
        X, y = trial_data(n, d - 1)
        answer = numbers(call(standard_errors, with_ones(X), y), "The result", (d,))
        fit = linreg.ols(X, y)
        slips = {
            "Those are variances.": fit.stderr**2,
            "Residuals are smaller than errors, so RSS/n underestimates σ².": fit.stderr
            * np.sqrt((n - d) / n),
            "The intercept uses up a degree of freedom too.": fit.stderr
            * np.sqrt((n - d) / (n - d + 1)),
            "The noise level is missing.": fit.stderr / fit.sigma,
        }
        compare(answer, fit.stderr, slips, "Check s² first, and then the matrix that it scales.")


@check
def intervals(town: Town, for_seller: Any, for_assessor: Any) -> None:
    sales = town.sales()
    fit = linreg.ols(sales[["sqft", "beds", "age"]].to_numpy(), sales.price)
    home = [[2000, 3, 25]]
    one, mean = fit.prediction_interval, fit.confidence_interval
    for name, answer, right, other, confusion in (
        ("for_seller", for_seller, one, mean, "That leaves out the luck of a single sale."),
        ("for_assessor", for_assessor, mean, one, "The luck of single sales averages out."),
    ):
        slips = {confusion: other(home, 0.9)[0], "That is a 95% interval.": right(home, 0.95)[0]}
        otherwise = "Check the three features, their order and the level."
        dollars(answer, name, right(home, 0.9)[0], slips, otherwise)


@check
def robust_errors(hc3_errors: Callable[..., Any]) -> None:
    for n, d in ((24, 4), (11, 3)):
        X, y = trial_data(n, d - 1)
        answer = numbers(call(hc3_errors, with_ones(X), y), "The result", (d,))
        fit = linreg.ols(X, y)
        robust = fit.with_covariance("HC3").stderr
        # Row i is how far each weight moves when target i rises by one.
        pulls = np.array([linreg.ols(X, unit).params for unit in np.eye(n)])
        plain = (pulls.T * fit.residuals) ** 2
        slips = {
            "Those are variances.": robust**2,
            "Those are the usual errors, with one variance for all rows.": fit.stderr,
            "The residuals are not corrected for leverage.": np.sqrt(plain.sum(axis=1)),
            "The leverage correction is squared along with the residual.": np.sqrt(
                plain @ (1 / (1 - fit.leverage))
            ),
        }
        compare(answer, robust, slips, "Check that your leverages add up to the number of columns.")


@check
def count(coverage: Callable[..., Any]) -> None:
    # Intervals that miss on either side, hold easily, or hold only thanks to t's heavy tails.
    distances = np.array([-9, -4, -2.3, -1.2, 0, 0.4, 1.5, 2.0, 2.2, 2.4, 3.1])
    errors = np.linspace(0.5, 3, len(distances))
    for df, held in ((5, 8), (500, 4)):
        answer = numbers(call(coverage, 7 + distances * errors, errors, 7.0, df), "The result")
        slips = {"Return a share between 0 and 1.": 100 * held / 11, "Divide the count.": held}
        if df == 5:
            slips |= {
                "With few degrees of freedom, t reaches further than the normal's 1.96.": 4 / 11,
                "An interval can miss on either side.": 10 / 11,
            }
        otherwise = "A 95% interval leaves 2.5% in each tail of t with df degrees of freedom."
        compare(answer, held / 11, slips, otherwise)
