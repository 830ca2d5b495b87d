"""Ridge, the lasso and the elastic net against scikit-learn at its default tolerance.

Neighbouring columns have correlation 0.7, and up to twenty have a true weight. Both sides get the
same 100 penalties and the same ten folds. The error is the worst violation of the optimality
conditions, as a share of ‖column‖·‖y‖. The data are centred beforehand, as scikit-learn's path
functions require; ours centre them again. scikit-learn has no ridge path, so its ``Ridge`` gets a
copy of y for each penalty, all in one call.

The misses have three causes.

- **The Gram matrix.** ``Ridge`` and the peer's paths on tall data form it by the same routine as we
  do, and that alone takes from about a third to three quarters of their time. With 160 or more rows
  and columns, a single ridge fit forms it in single precision and refines the answer. At 50000×100
  the refining passes cost more than they save.
- **Exact zeros and a tight tolerance.** A path solves linear equations for each λ, where the peer
  stops coordinate descent at an error near 1e-5. At 3000×250 the Gram matrix and the Cholesky
  factors together take half of the peer's time, before any Python has run.
- **Passes over X.** A single lasso or elastic net with many columns needs only a part of the Gram
  matrix. But it copies X, checks it and passes over it several more times, while on tall data the
  peer stops after some fifteen sweeps of compiled code.

Columns whose means are within about two standard deviations of zero, as here, are centred without a
copy. Other data, and ``standardize=True``, cost a tenth more at 50000×100 and up to half as much
again at 200×5000. On tall data they also get the whole Gram matrix, in double precision, unless
there are 400 columns or more. At 3000×250 a single fit then takes two to three times as long as in
the table.

Large Cholesky factors come from NumPy, although SciPy's make a path a tenth to a quarter quicker on
one thread. On several threads, their default, the two libraries' threads get in each other's way.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn import linear_model as peer
from sklearn.model_selection import PredefinedSplit

import linreg
from benchmarks.harness import Job
from linreg.folds import assign_folds
from linreg.inputs import Array

SHAPES = [(442, 10), (3000, 250), (50_000, 100), (200, 5000)]
CORRELATION = 0.7
# scikit-learn's default l1_ratio = 1/2 is this mix, with λ = 3nα/2.
MIX = 2 / 3

Answer = tuple[Array, Any, Any]  # weights (L, p), and the λ₁ and λ₂ that they are for


def jobs() -> Iterator[Job]:
    for n, p in SHAPES:
        X, y = _sample(n, p)
        error = partial(_violation, X, y)
        for form, table in [("array", X), ("DataFrame", pd.DataFrame(X).add_prefix("x"))]:
            for name, ours, peer_name, theirs in _pairs(table, y, 2 * np.abs(y @ X).max()):
                # The form of the input matters only in the jobs that are quick.
                if form == "array" or p == 10 or not name.endswith(("_path", "_cv")):
                    yield Job(f"{name} {n}×{p}, {form}", ours, {peer_name: theirs}, error)


def _sample(n: int, p: int) -> tuple[Array, Array]:
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, p))
    for j in range(1, p):
        X[:, j] = CORRELATION * X[:, j - 1] + np.sqrt(1 - CORRELATION**2) * X[:, j]
    used = rng.choice(p, min(p // 2, 20), replace=False)
    signal = X[:, used] @ rng.normal(size=len(used))
    y = signal + signal.std() / 2 * rng.normal(size=n)
    return X - X.mean(axis=0), y - y.mean()


def _pairs(X: Any, y: Array, lam_max: float) -> Iterator[tuple[str, Callable, str, Callable]]:
    n = len(y)
    lams, ridge_lams = lam_max * np.logspace(0, -3, 100), n * np.logspace(2, -4, 100)
    lam, folds = lam_max / 20, assign_folds(n, 10)
    split, alphas = PredefinedSplit(folds), lams / (2 * n)

    def ours(function: Callable, *arguments: Any, **options: Any) -> Callable[[], Answer]:
        return lambda: _our_answer(function(X, y, *arguments, **options))

    def fit(model: Any, l1_ratio: float) -> Callable[[], Answer]:
        def run() -> Answer:
            model.fit(X, y)
            alpha = model.alpha_ if hasattr(model, "alpha_") else model.alpha
            return model.coef_[None], *_penalties(alpha, l1_ratio, n)

        return run

    def path(l1_ratio: float) -> Callable[[], Answer]:
        grid = alphas / l1_ratio
        trace = peer.lasso_path if l1_ratio == 1 else partial(peer.enet_path, l1_ratio=l1_ratio)
        return lambda: (trace(X, y, alphas=grid)[1].T, *_penalties(grid, l1_ratio, n))

    def ridge_for_each_lam() -> Answer:
        copies = np.broadcast_to(y[:, None], (n, len(ridge_lams)))
        return peer.Ridge(ridge_lams).fit(X, copies).coef_, 0.0, ridge_lams

    net = peer.ElasticNet(lam / n)
    net_cv = peer.ElasticNetCV(alphas=2 * alphas, cv=split)
    yield "ridge", ours(linreg.ridge, n / 10), "Ridge", fit(peer.Ridge(n / 10), 0)
    yield "lasso", ours(linreg.lasso, lam), "Lasso", fit(peer.Lasso(lam / (2 * n)), 1)
    yield "elastic_net", ours(linreg.elastic_net, lam, lam / 2), "ElasticNet", fit(net, 0.5)
    yield "ridge_path", ours(linreg.ridge_path, ridge_lams), "Ridge", ridge_for_each_lam
    yield "ridge_cv", ours(linreg.ridge_cv, ridge_lams), "RidgeCV", fit(peer.RidgeCV(ridge_lams), 0)
    yield "lasso_path", ours(linreg.lasso_path, lams), "lasso_path", path(1)
    yield (
        "lasso_cv",
        ours(linreg.lasso_cv, lams, folds),
        "LassoCV",
        fit(peer.LassoCV(alphas=alphas, cv=split), 1),
    )
    yield (
        "elastic_net_path",
        ours(linreg.elastic_net_path, lams / MIX, mix=MIX),
        "enet_path",
        path(0.5),
    )
    yield (
        "elastic_net_cv",
        ours(linreg.elastic_net_cv, lams / MIX, folds, mix=MIX),
        "ElasticNetCV",
        fit(net_cv, 0.5),
    )


def _penalties(alpha: Any, l1_ratio: float, n: int) -> tuple[Any, Any]:
    """λ₁ and λ₂ for scikit-learn's α. Its Ridge, alone, does not divide the RSS by 2n."""
    return (2 * n * alpha * l1_ratio, n * alpha * (1 - l1_ratio)) if l1_ratio else (0.0, alpha)


def _our_answer(result: Any) -> Answer:
    if hasattr(result, "coefs"):
        return result.coefs, result.mix * result.lams, (1 - result.mix) * result.lams
    return result.coef[None], result.lam1, result.lam2


def _violation(X: Array, y: Array, answer: Answer) -> float:
    W, lam1, lam2 = answer[0], np.reshape(answer[1], (-1, 1)), np.reshape(answer[2], (-1, 1))
    pull = (y - W @ X.T) @ X - lam2 * W
    missed = np.where(W == 0, np.abs(pull) - lam1 / 2, np.abs(pull - lam1 / 2 * np.sign(W)))
    return max(float((missed / np.linalg.norm(X, axis=0)).max() / np.linalg.norm(y)), 0.0)
