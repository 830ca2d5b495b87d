"""The checks of assignment 1."""

from collections.abc import Callable
from typing import Any

import numpy as np

import linreg
from coursework.feedback import call, check, close, compare, dollars, numbers, require, trial_data
from coursework.towns import Town


@check
def line(fit_line: Callable[..., Any]) -> None:
    for n in (7, 24):
        X, y = trial_data(n, 1)
        x, fit = X[:, 0], linreg.ols(X, y)
        b, w = numbers(call(fit_line, x, y), "The result", (2,), "Return (intercept, slope).")
        require(not close([w, b], fit.params), "Return the intercept first, and then the slope.")
        divisors = "Your covariance and variance divide by different counts, n and n − 1."
        slips = {
            f"{divisors} See `ddof` in np.cov and np.var.": fit.coef * n / (n - 1),
            divisors: fit.coef * (n - 1) / n,
            "That is the best line through the origin. Centre x and y.": linreg.ols(
                X, y, intercept=False
            ).coef,
        }
        compare(w, fit.coef, slips, "Your residuals still trend with x, so a tilt would lower RSS.")
        require(
            close(b + w * x.mean(), y.mean()),
            "The slope is right, but the line misses the point of means.",
        )


@check
def readings(town: Town, gap: Any, typical_miss: Any) -> None:
    sales = town.sales()
    fit = linreg.ols(sales.sqft, sales.price)
    slips = {"That is a price. In a difference the intercept cancels.": fit.predict([300])[0]}
    dollars(gap, "gap", 300 * fit.coef[0], slips, "Compare the line's heights at two areas.")
    slips = {
        "That is in squared units.": fit.mse,
        "That is the mean absolute residual.": np.abs(fit.residuals).mean(),
        "The MSE divides RSS by the number of sales.": fit.sigma,
    }
    dollars(typical_miss, "typical_miss", fit.mse**0.5, slips, "Start from the line's residuals.")


@check
def plane(fit_plane: Callable[..., Any]) -> None:
    for p in (3, 5):
        X, y = trial_data(p=p)
        w = numbers(call(fit_plane, X, y), "The result", (p + 1,), "Is there a column of ones?")
        params = linreg.ols(X, y).params
        slips = {"The intercept should come first, not last.": np.roll(params, -1)}
        compare(w, params, slips, "Your residuals are not at right angles to every column.")


@check
def bedroom(town: Town, spare_beds: Any, per_bedroom: Any) -> None:
    sales = town.sales()
    spare = numbers(spare_beds, "spare_beds", (len(sales),))
    require(close(spare.mean(), 0), "spare_beds should average zero, as residuals do.")
    require(spare.any(), "spare_beds is all zeros. Was beds among its own predictors?")
    for other in ("sqft", "age"):
        correlation = np.corrcoef(spare, sales[other])[0, 1]
        require(abs(correlation) < 1e-8, f"spare_beds is still correlated with {other}.")
    require(
        linreg.ols(sales[["sqft", "age"]], sales.beds - spare).mse < 1e-12,
        "What you took away from beds is not a linear function of sqft and age.",
    )
    weight = linreg.ols(sales[["sqft", "beds", "age"]], sales.price).coef[1]
    slips = {"That holds nothing else equal.": linreg.ols(sales.beds, sales.price).coef[0]}
    dollars(per_bedroom, "per_bedroom", weight, slips, "It needs a slope of price on spare_beds.")
