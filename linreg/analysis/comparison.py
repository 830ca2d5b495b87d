"""Five models on the same folds, with nothing learnt from the rows that are scored (chapter 11).

Each fold's recipe, scaling and weights come from its training rows, and so does its penalty, which
is chosen by holding out each training fold in turn. A fit without folds j and k serves both when j
is scored and when k is, so K folds cost K(K + 1)/2 fits rather than K².
"""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg.analysis.preparation import Recipe
from linreg.analysis.splits import Blocks, Plan, Rows, thinned
from linreg.inputs import Array
from linreg.progress import progress
from linreg.solvers.gram import Columns, Squares
from linreg.solvers.path import lam_max, solve_path
from linreg.solvers.training import Training

MEAN, LEAST_SQUARES, RIDGE, LASSO, ELASTIC_NET = MODELS = (
    "mean", "least squares", "ridge", "lasso", "elastic net",
)  # fmt: skip
PENALISED = (RIDGE, LASSO, ELASTIC_NET)
RIDGE_PER_ROW = np.geomspace(1e4, 1e-6, 41)
LASSO_STEPS = 25
TUNING_ROWS_PER_FOLD = 10_000
LARGE_TABLE = 5_000_000  # cells
# Eigenvalues of a Gram matrix below this share of the largest are rounding error.
NULL_EIGENVALUE = 1e-13


@dataclass(frozen=True)
class Choice:
    """A place in a model's list of penalties, and the mean of exp(held-out error) there."""

    step: int
    smearing: float


def penalties(model: str, largest: float, y: Array, wide: bool) -> tuple[Array, Array]:
    """The λ₁ and λ₂ to try on standardised terms, given the λ₁ that makes every weight zero."""
    if model == RIDGE:
        return np.zeros_like(RIDGE_PER_ROW), len(y) * RIDGE_PER_ROW
    lam1s = largest * np.geomspace(1, 1e-2 if wide else 1e-4, LASSO_STEPS)
    # An even mix for a target of deviation 1, so that the choice does not depend on its units.
    return lam1s, lam1s / (2 * y.std()) * (model == ELASTIC_NET)


@dataclass(frozen=True)
class Features:
    """The feature columns. Numbers without gaps need no recipe, and so are kept as a matrix."""

    plain: Array
    others: pd.DataFrame
    codes: Collection[str]

    @classmethod
    def of(cls, table: pd.DataFrame, codes: Collection[str]) -> "Features":
        is_plain = (table.dtypes == "float64") & table.notna().all() & ~table.columns.isin(codes)
        plain = np.ascontiguousarray(table.loc[:, is_plain].to_numpy(dtype=float))
        return cls(plain, table.loc[:, ~is_plain].reset_index(drop=True), codes)

    def recipe(self, rows: Rows) -> Recipe:
        return Recipe.learn(self.others.iloc[rows], self.codes)

    def matrix(self, recipe: Recipe, rows: Rows) -> Array:
        plain = self.plain.take(rows, axis=0)
        return np.hstack([plain, recipe.matrix(self.others.iloc[rows])]) if recipe.terms else plain


@dataclass(frozen=True)
class Candidates:
    """Every model at every penalty, fitted to one set of training rows."""

    recipe: Recipe
    paths: dict[str, tuple[Array, Array]]
    smearing: dict[str, float]

    @classmethod
    def fit(cls, features: Features, rows: Rows, y: Array, log: bool, wide: bool) -> "Candidates":
        recipe = features.recipe(rows)
        X = features.matrix(recipe, rows)
        flat = np.array([y.mean()]), np.zeros((1, X.shape[1]))
        paths = dict.fromkeys(MODELS, flat)
        if X.size and np.ptp(y):
            problem = Training(X, y, intercept=True, standardize=True).problem
            gram = problem.gram
            paths[LEAST_SQUARES] = problem.in_data_units(_shortest_solution(gram)[None])
            for model in PENALISED if lam_max(gram) else ():
                lams = penalties(model, lam_max(gram), y, wide)
                paths[model] = problem.in_data_units(solve_path(gram, *lams))
        smearing = {
            model: smearing_factor(y - paths[model][0] - X @ paths[model][1][0]) if log else 1.0
            for model in (MEAN, LEAST_SQUARES)
        }
        return cls(recipe, paths, smearing)

    def predict(self, X: Array, model: str, steps: int | slice = slice(None)) -> Array:
        intercepts, coefs = self.paths[model]
        if len(intercepts) == 1 and isinstance(steps, int):
            steps = 0
        return intercepts[steps] + X @ coefs[steps].T


def _shortest_solution(gram: Squares) -> Array:
    """Least squares at any rank: a fold can lose the only rows that tell two terms apart."""
    if isinstance(gram, Columns):
        return _shortest_solution(gram.dual) @ gram.X
    values, vectors = np.linalg.eigh(gram.matrix)
    real = values > NULL_EIGENVALUE * values[-1]
    return vectors[:, real] @ (gram.moment @ vectors[:, real] / values[real])


def smearing_factor(residuals: Array) -> float:
    """The mean of exp(e), which turns exp(predicted log) into a predicted mean.

    >>> round(smearing_factor(np.log([0.5, 2])), 2)
    1.25
    """
    return float(np.mean(exp(residuals)))


def exp(logs: Array) -> Array:
    """exp, capped where a wild prediction would overflow once its error is squared."""
    return np.exp(np.minimum(logs, 330.0))


@dataclass(frozen=True)
class Comparison:
    """Held-out predictions of the scored rows, and the penalties to use on the whole table.

    ``linear`` is on the scale that was fitted, and ``predicted`` in the target's own units.
    """

    rows: Rows
    linear: dict[str, Array]
    predicted: dict[str, Array]
    choices: dict[str, Choice]


def compare(
    table: pd.DataFrame, y: Array, codes: Collection[str], plan: Plan, log: bool, wide: bool
) -> Comparison:
    """Nested cross-validation of all five models. With ``log``, ``y`` is already the logarithm."""
    outer = [plan.blocks, *(train for train, _ in plan.folds)]
    needed = sorted({train for blocks in outer for train, _ in plan.splits(blocks)})
    features, fitted = Features.of(table, codes), {}
    for train in progress(needed, "Cross-validating", at_once=table.size >= LARGE_TABLE):
        rows = plan.rows(train)
        fitted[train] = Candidates.fit(features, rows, y[rows], log, wide)

    def choose(blocks: Blocks) -> dict[str, Choice]:
        errors: dict[str, list[Array]] = {model: [] for model in PENALISED}
        for train, held in plan.splits(blocks):
            rows = thinned(plan.rows((held,)), TUNING_ROWS_PER_FOLD)
            X = features.matrix(fitted[train].recipe, rows)
            for model, parts in errors.items():
                parts.append(y[rows, None] - fitted[train].predict(X, model))
        return {model: _best(parts, log) for model, parts in errors.items()}

    linear = {model: np.empty(len(y)) for model in MODELS}
    predicted = {model: np.empty(len(y)) for model in MODELS} if log else linear
    for train, held in progress(plan.folds, "Scoring"):
        rows, candidates = plan.rows((held,)), fitted[train]
        X = features.matrix(candidates.recipe, rows)
        unpenalised = {model: Choice(0, factor) for model, factor in candidates.smearing.items()}
        for model, choice in (unpenalised | choose(train)).items():
            linear[model][rows] = candidates.predict(X, model, choice.step)
            if log:
                predicted[model][rows] = exp(linear[model][rows]) * choice.smearing
    scored = plan.rows(tuple(held for _, held in plan.folds))
    linear = {model: values[scored] for model, values in linear.items()}
    predicted = {model: values[scored] for model, values in predicted.items()} if log else linear
    return Comparison(scored, linear, predicted, choose(plan.blocks))


def _best(parts: list[Array], log: bool) -> Choice:
    """The penalty with the least squared error. A fold with nothing to fit has one column."""
    steps = max(part.shape[1] for part in parts)
    errors = np.vstack([np.broadcast_to(part, (len(part), steps)) for part in parts])
    squares = np.einsum("ij,ij->j", errors, errors)
    step = int(np.argmax(squares <= squares.min() * (1 + 1e-9)))  # of equals, the most penalised
    # A penalised fit can pass through its training rows, so their residuals would say too little.
    return Choice(step, smearing_factor(errors[:, step]) if log else 1.0)


def scores(comparison: Comparison, target: Array, fold: Rows) -> pd.DataFrame:
    """Each model's held-out errors in the target's units; R² is measured against the mean's."""
    table = {}
    for model, predicted in comparison.predicted.items():
        errors = np.abs(target - predicted)
        by_fold = np.sqrt(pd.Series(errors**2).groupby(fold).mean())
        table[model] = {
            "rmse": np.sqrt(np.mean(errors**2)),
            "best_fold": by_fold.min(),
            "worst_fold": by_fold.max(),
            "median_error": np.median(errors),
        }
    frame = pd.DataFrame(table).T.rename_axis("model")
    return frame.assign(r_squared=1 - (frame.rmse / frame.rmse[MEAN]) ** 2)
