"""Fit, inference and diagnostics together, against statsmodels with SciPy.

Both sides give the weights, standard errors, p-values, confidence intervals, R², Durbin–Watson,
Breusch–Pagan, Shapiro–Wilk, VIFs, leverages and Cook's distances. statsmodels is timed with each
of its two solvers, and is spared ``variance_inflation_factor``, which fits one regression a column:
it takes the VIFs from the covariance that it already has. In the jobs "with findings" both test
for a curve (statsmodels by RESET), and ``linreg`` also computes a p-value for Durbin–Watson and
writes its sentences. The error is the largest relative error of the VIFs, against a QR
factorisation of the centred columns.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.stattools import durbin_watson

from benchmarks.harness import Job
from linreg import datasets, diagnose, ols
from linreg.inputs import Array

SHAPES = [(100, 5), (1000, 10), (20_000, 20), (200_000, 50)]


def with_linreg(X: Any, y: Any, findings: bool) -> dict[str, Any]:
    fit = ols(X, y)
    diagnosis = diagnose(fit)
    return {
        "inference": (fit.params, fit.stderr, fit.pvalues, fit.conf_int(), fit.r_squared),
        "tests": (diagnosis.durbin_watson, diagnosis.breusch_pagan, diagnosis.shapiro_wilk),
        "rows": (diagnosis.leverage, diagnosis.cooks_distance),
        "vif": diagnosis.vif,
        "findings": findings and diagnosis.findings,
    }


def with_statsmodels(X: Any, y: Any, findings: bool, method: str) -> dict[str, Any]:
    fit = sm.OLS(y, sm.add_constant(X)).fit(method=method)
    design, e, influence = fit.model.exog, np.asarray(fit.resid), fit.get_influence()
    return {
        "inference": (fit.params, fit.bse, fit.pvalues, fit.conf_int(), fit.rsquared),
        "tests": (durbin_watson(e), het_breuschpagan(e, design), stats.shapiro(e)),
        "rows": (influence.hat_matrix_diag, influence.cooks_distance[0]),
        "vif": (np.diag(fit.normalized_cov_params) * design.var(axis=0) * len(e))[1:],
        "findings": findings and linear_reset(fit, power=2, use_f=True, cov_type="HC3"),
    }


def vif_error(expected: Array, result: dict[str, Any]) -> float:
    return float(np.abs(result["vif"] / expected - 1).max())


def job(name: str, X: Any, y: Any, findings: bool = False) -> Job:
    R = np.linalg.qr(stats.zscore(np.asarray(X, dtype=float)), mode="r")
    vif = len(y) * np.sum(np.linalg.inv(R) ** 2, axis=1)
    peers = {
        f"statsmodels ({method})": partial(with_statsmodels, X, y, findings, method)
        for method in ("pinv", "qr")
    }
    name = f"diagnose {name}{', with findings' if findings else ''}"
    return Job(name, partial(with_linreg, X, y, findings), peers, partial(vif_error, vif))


def jobs() -> Iterator[Job]:
    sales = datasets.sacramento_train()
    columns = ["sqft", "beds", "baths", "latitude", "longitude"]
    yield job("Sacramento, DataFrame", sales[columns], sales.price)
    for n, p in SHAPES:
        rng = np.random.default_rng(n)
        X = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) + rng.uniform(0, 10, p)
        y = X @ rng.normal(size=p) + rng.normal(size=n)
        yield job(f"{n}×{p}, array", X, y)
        yield job(f"{n}×{p}, DataFrame", pd.DataFrame(X).add_prefix("x"), pd.Series(y))
        yield job(f"{n}×{p}, array", X, y, findings=True)
