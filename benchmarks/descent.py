"""Gradient descent on raw data, beside the default ``SGDRegressor`` on standardised data.

The peer's time leaves out the standardising; ours includes it. The error is how far the MSE is
above the least possible, as a share of it. On hard problems the peer stops early, far from the
least MSE, while ``gradient_descent`` goes on until it can guarantee its answer. Much of our time on
small tables goes into forming XᵀX and finding its extreme eigenvalues, which that guarantee needs.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import SGDRegressor

from benchmarks.harness import Job
from linreg import Fit, gradient_descent
from linreg.inputs import Array

# Rows, features, the correlation between neighbouring features, and the size of the noise.
PROBLEMS = [
    (1_000, 5, 0.0, 1.0),
    (1_000, 20, 0.9, 0.1),
    (1_000, 50, 0.0, 1.0),
    (1_000, 30, 0.99, 0.01),
    (10_000, 20, 0.5, 1.0),
    (200_000, 50, 0.0, 1.0),
]
FORMS: dict[str, Any] = {"array": np.asarray, "DataFrame": pd.DataFrame}


def jobs() -> Iterator[Job]:
    rng = np.random.default_rng(0)
    for n, p, correlation, noise in PROBLEMS:
        covariance = correlation ** np.abs(np.subtract.outer(range(p), range(p)))
        Z = rng.normal(size=(n, p)) @ np.linalg.cholesky(covariance).T
        yield from _jobs(f"{n}×{p}, r = {correlation:g}", Z, noise, rng)
    # The hard case for momentum: no two curvatures alike, and a million between the extremes.
    rotation = np.linalg.qr(rng.normal(size=(30, 30))).Q
    Z = rng.normal(size=(1000, 30)) * np.logspace(0, -3, 30) @ rotation
    yield from _jobs("1000×30, spread eigenvalues", Z, 0.01, rng)


def _jobs(name: str, Z: Array, noise: float, rng: np.random.Generator) -> Iterator[Job]:
    n, p = Z.shape
    Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
    y = Z @ rng.normal(size=p) + noise * rng.normal(size=n)
    X = (Z + rng.normal(size=p)) * np.logspace(-2, 4, p)
    least = np.var(y - Z @ np.linalg.lstsq(Z, y)[0])
    for rows, batch_size, form in [
        ("batches of 256", 256, "array"),
        ("batches of 256", 256, "DataFrame"),
        ("all rows", None, "array"),
    ]:
        yield Job(
            f"gradient_descent {name}, {rows}, {form}",
            ours=partial(gradient_descent, FORMS[form](X), y, batch_size=batch_size),
            peers={"SGDRegressor": partial(_peer, FORMS[form](Z), y)},
            error=partial(_excess, Z, y, least),
        )


def _peer(Z: Any, y: Array) -> SGDRegressor:
    return SGDRegressor(random_state=0).fit(Z, y)


def _excess(Z: Array, y: Array, least: float, fit: Any) -> float:
    mse = fit.mse if isinstance(fit, Fit) else np.mean((y - fit.predict(Z)) ** 2)
    return max(float(mse / least - 1), 0.0)
