"""Each function runs on 30,000 rows of 20 features, and then on 300,000.

The work grows tenfold, and so should the time and the memory at most. The smaller table fits in the
processor's cache and the larger does not, so time may grow by somewhat more; a miss is growth of
over 15 times in time or 11 in memory. The last column gives the larger run's memory in copies of X.

The polynomial misses because only its larger run needs the step in extended precision.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import linreg
from benchmarks import page
from benchmarks.harness import Job, Measurement, compare
from linreg.inputs import Array

ROWS, FEATURES = 30_000, 20
MOST_TIME, MOST_MEMORY = 15, 11

CALLS: dict[str, Callable[[Array, Array], Any]] = {
    "ols": linreg.ols,
    "ols with HC3": lambda X, y: linreg.ols(X, y).with_covariance("HC3"),
    "ols with Newey–West": lambda X, y: linreg.ols(X, y).with_covariance("newey-west"),
    "min_norm": linreg.min_norm,
    "polynomial, degree 20": lambda X, y: linreg.polynomial(np.sin(X[:, 0]), y, FEATURES),
    "diagnose": lambda X, y: linreg.diagnose(linreg.ols(X, y)).findings,
    "gradient_descent": linreg.gradient_descent,
    "ridge": partial(linreg.ridge, lam=100),
    "lasso": partial(linreg.lasso, lam=100),
    "elastic_net": partial(linreg.elastic_net, lam1=100, lam2=100),
    "ridge_path": linreg.ridge_path,
    "lasso_path": linreg.lasso_path,
    "elastic_net_path": linreg.elastic_net_path,
    "ridge_cv": linreg.ridge_cv,
    "lasso_cv": linreg.lasso_cv,
    "elastic_net_cv": linreg.elastic_net_cv,
    "analyze": lambda X, y: linreg.analyze(pd.DataFrame(X).add_prefix("x").assign(y=y), "y"),
}


def table(wanted: str) -> Iterator[str]:
    yield page.header(
        ("Function", "Larger run", "Growth in time", "Growth in memory", "Copies of X")
    )
    rng = np.random.default_rng(0)
    X = rng.normal(size=(10 * ROWS, FEATURES)) + rng.normal(size=(10 * ROWS, 1))
    y = X @ rng.normal(size=FEATURES) + rng.normal(size=len(X))
    for name, call in CALLS.items():
        if wanted in name:
            job = Job(name, partial(call, X, y), {"small": partial(call, X[:ROWS], y[:ROWS])})
            found = compare(job, seconds=0.1)
            yield _row(name, found.peer, found.ours, X.nbytes)


def _row(name: str, small: Measurement, large: Measurement, size_of_x: int) -> str:
    time, memory = large.seconds / small.seconds, large.peak_bytes / small.peak_bytes
    growth = [
        page.marked(f"{time:.1f}×", time > MOST_TIME),
        page.marked(f"{memory:.1f}×", memory > MOST_MEMORY),
    ]
    copies = f"{large.peak_bytes / size_of_x:.1f}"
    return page.line([name, page.duration(large.seconds), *growth, copies])
