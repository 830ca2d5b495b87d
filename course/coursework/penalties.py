"""The checks of assignment 4."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.linear_model import Lasso

import linreg
from coursework.feedback import call, check, close, compare, numbers, require, trial_data, with_ones
from coursework.towns import Town

LAM = 12.0


@check
def ridge(fit_ridge: Callable[..., Any]) -> None:
    for n, p in ((24, 3), (6, 9)):
        X, y = trial_data(n, p)
        answer = numbers(call(fit_ridge, X, y, LAM), "The result", (p + 1,), "Intercept first.")
        fit = linreg.ridge(X, y, LAM)
        slips = {
            "You penalise the intercept, so the fit depends on where y has its zero.": linreg.ridge(
                with_ones(X), y, LAM, intercept=False
            ).coef,
            "The weights are right, but the intercept is for centred X.": np.r_[y.mean(), fit.coef],
            "Your penalty is added to RSS/n, not to RSS.": linreg.ridge(X, y, n * LAM).params,
        }
        compare(answer, fit.params, slips, "The objective's gradient is not zero at your answer.")


@check
def validation(cv_mse: Callable[..., Any]) -> None:
    X, y = trial_data()
    for count in (4, 3):
        folds = np.arange(len(y)) % count
        answer = numbers(call(cv_mse, X, y, LAM, folds), "The result")
        lams = [LAM, LAM * count / (count - 1)]
        right, unscaled = (linreg.ridge_cv(X, y, [lam], folds=folds).cv_mse[0] for lam in lams)
        slips = {
            "Each fit has seen the rows that it is scored on.": linreg.ridge(X, y, LAM).mse,
            "A fold trains on fewer rows, so it needs a smaller penalty.": unscaled,
            "Return the mean square, not its root.": np.sqrt(right),
            "Return the mean, not the sum.": len(y) * right,
        }
        compare(answer, right, slips, "Predict every row once, by a fit that left its fold out.")


@check
def lasso(fit_lasso: Callable[..., Any]) -> None:
    X, y = trial_data(30, 7)
    X, y = X - X.mean(axis=0), y - y.mean()
    for lam in (30.0, 4.0):
        answer = numbers(call(fit_lasso, X, y, lam), "The result", (7,), "There is no intercept.")
        right = linreg.lasso(X, y, lam).coef
        slips = {
            "Your threshold suits RSS/2, and the objective has RSS.": linreg.lasso(
                X, y, 2 * lam
            ).coef,
            "The penalty has had no effect.": linreg.ols(X, y).coef,
        }
        otherwise = (
            "Some weight could still lower the objective by itself. Does each update see the "
            "latest values of the others, keep its sign, and allow for its column's length?"
        )
        compare(answer, right, slips, otherwise, tolerance=1e-4)


@check
def scales(town: Town, lam_max: Any, alpha: Any) -> None:
    X, y, _ = town.flats()
    lam, alpha = float(numbers(lam_max, "lam_max")), float(numbers(alpha, "alpha"))
    require(lam > 0 and alpha > 0, "A penalty is positive.")
    require(not linreg.lasso(X, y, 1.001 * lam).coef.any(), "Some weights survive your lam_max.")
    require(
        linreg.lasso(X, y, 0.999 * lam).coef.any(),
        "A smaller penalty than your lam_max removes every weight too. Did you centre?",
    )
    theirs = Lasso(alpha, tol=1e-10, max_iter=100_000).fit(X, y).coef_
    ours = linreg.lasso(X, y, lam / 4).coef
    effect = "more" if np.abs(theirs).sum() < np.abs(ours).sum() else "less"
    require(
        close(np.abs(theirs).sum(), np.abs(ours).sum(), 1e-3),
        f"scikit-learn shrinks {effect} at your alpha. What does it divide RSS by?",
    )
