"""``analyze`` against scikit-learn's nested cross-validation of the same five models.

Both sides fill gaps, encode categories and scale inside five folds, and choose each penalty on four
inner folds from as many values. ``analyze`` also screens the columns, fits the final model and
calibrates its intervals. The error is the lasso's held-out RMSE over that of the true model, less
one. Each side shuffles its own folds, and that alone moves the error by about 0.03 on 200 rows and
5e-05 on 100,000. A smaller difference is luck: its sign changes from one table to the next.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import ElasticNetCV, LassoCV, LinearRegression, RidgeCV
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import linreg
from benchmarks.harness import Job
from linreg.analysis.comparison import LASSO_STEPS, RIDGE_PER_ROW


def simulate(n: int, numbers: int, categories: int) -> tuple[pd.DataFrame, float]:
    """A table with correlated numbers, categories of 12 levels and some gaps; and its noise."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 1)) + rng.normal(size=(n, numbers))
    noise = 3 * rng.normal(size=n)
    table = pd.DataFrame(X).add_prefix("x")
    y = X @ (rng.normal(size=numbers) / np.arange(1, numbers + 1)) + noise
    for j in range(categories):
        level = rng.integers(12, size=n)
        table[f"c{j}"] = np.array(list("abcdefghijkl"))[level]
        y += rng.normal(size=12)[level] / (j + 1)
    if categories:
        table.iloc[::20, numbers - 1] = np.nan
    return table.assign(y=y), float(noise.std())


def ours(table: pd.DataFrame) -> float:
    return float(linreg.analyze(table, "y").scores.rmse["lasso"])


def scikit_learn(table: pd.DataFrame) -> float:
    """Each fold is prepared once for all five models, which is the peer's cheapest way."""
    X, y = table.drop(columns="y"), table.y.to_numpy()
    encode = make_column_transformer(
        (SimpleImputer(add_indicator=True), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(drop="first", sparse_output=False),
    )
    prepare = make_pipeline(encode, StandardScaler())
    models = {
        "mean": DummyRegressor(),
        "least squares": LinearRegression(),
        "ridge": RidgeCV(len(y) * RIDGE_PER_ROW),
        "lasso": LassoCV(alphas=LASSO_STEPS, eps=1e-4, cv=4),
        "elastic net": ElasticNetCV(alphas=LASSO_STEPS, eps=1e-4, cv=4),
    }
    predicted = {name: np.empty(len(y)) for name in models}
    for train, held in KFold(5, shuffle=True, random_state=0).split(X):
        fitting, scoring = prepare.fit_transform(X.iloc[train]), prepare.transform(X.iloc[held])
        for name, model in models.items():
            predicted[name][held] = model.fit(fitting, y[train]).predict(scoring)
    return float(np.sqrt(np.mean((y - predicted["lasso"]) ** 2)))


def excess(noise: float, rmse: float) -> float:
    return abs(rmse / noise - 1)


def jobs() -> Iterator[Job]:
    for n, numbers, categories in [(200, 5, 1), (3_000, 35, 18), (20_000, 8, 1), (100_000, 20, 0)]:
        table, noise = simulate(n, numbers, categories)
        yield Job(
            f"analyze {n:,} rows, {numbers} numeric and {categories} categorical columns",
            ours=partial(ours, table),
            peers={"scikit-learn": partial(scikit_learn, table)},
            error=partial(excess, noise),
        )
