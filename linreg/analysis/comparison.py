"""Five models on the same folds, with nothing learnt from the rows that are scored (chapter 11).

Each fold's recipe, scaling and weights come from its training rows, and so does its penalty, which
is chosen by holding out each training fold in turn. A fit without folds j and k serves both when j
is scored and when k is, so K folds cost K(K + 1)/2 fits rather than K².
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg.analysis.features import Features, take
from linreg.analysis.preparation import Recipe
from linreg.analysis.splits import Blocks, Plan, Rows, thinned
from linreg.inputs import Array
from linreg.linalg.blocks import row_slices
from linreg.progress import progress
from linreg.solvers.gram import Columns, Squares
from linreg.solvers.moments import Moments
from linreg.solvers.path import lam_max, solve_path
from linreg.solvers.training import Training

MEAN, LEAST_SQUARES, RIDGE, LASSO, ELASTIC_NET = MODELS = (
    "mean", "least squares", "ridge", "lasso", "elastic net",
)  # fmt: skip
PENALISED = (RIDGE, LASSO, ELASTIC_NET)
RIDGE_PER_ROW = np.geomspace(1e4, 1e-6, 41)
LASSO_STEPS = 25
LASSO_SHARES, WIDE_LASSO_SHARES = np.geomspace(1, [1e-4, 1e-2], LASSO_STEPS).T
TUNING_ROWS_PER_FOLD = 10_000
# Up to this many terms, their sums of products cost less than the errors at every penalty do.
FEW_TERMS = 60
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
    lam1s = largest * (WIDE_LASSO_SHARES if wide else LASSO_SHARES)
    # An even mix for a target of deviation 1, so that the choice does not depend on its units.
    return lam1s, lam1s / (2 * y.std()) * (model == ELASTIC_NET)


@dataclass(frozen=True)
class Sample:
    """Some rows of the table. Numbers without gaps need no recipe, and so are kept as a matrix."""

    plain: Array
    others: Features
    y: Array

    @classmethod
    def of(cls, features: Features, y: Array) -> "Sample":
        others = {
            name: f for name, f in features.items() if f.values.dtype != float or f.gaps.any()
        }
        columns = [f.values for name, f in features.items() if name not in others]
        plain = np.empty((len(y), len(columns)))
        for span in row_slices(*plain.shape) if columns else ():  # a block stays in the cache
            plain[span] = np.transpose([values[span] for values in columns])
        return cls(plain, others, y)

    def take(self, rows: Rows) -> "Sample":
        return Sample(self.plain.take(rows, axis=0), take(self.others, rows), self.y[rows])

    def matrix(self, recipe: Recipe) -> Array:
        return np.hstack([self.plain, recipe.matrix(self.others)]) if recipe.width else self.plain


@dataclass(frozen=True)
class Candidates:
    """Every model at every penalty, fitted to one set of training rows."""

    recipe: Recipe
    paths: dict[str, tuple[Array, Array]]
    smearing: dict[str, float]

    @classmethod
    def fit(cls, sample: Sample, log: bool, wide: bool) -> "Candidates":
        recipe = Recipe.learn(sample.others)
        X, y = sample.matrix(recipe), sample.y
        flat = np.array([y.mean()]), np.zeros((1, X.shape[1]))
        paths = dict.fromkeys(MODELS, flat)
        if X.size and np.ptp(y):
            problem = Training(X, y, intercept=True, standardize=True).problem
            gram = problem.gram
            paths[LEAST_SQUARES] = problem.in_data_units(_shortest_solution(gram)[None])
            largest = lam_max(gram)
            for model in PENALISED if largest else ():
                lams = penalties(model, largest, y, wide)
                paths[model] = problem.in_data_units(solve_path(gram, *lams))
        smearing = {
            model: smearing_factor(y - paths[model][0] - X @ paths[model][1][0]) if log else 1.0
            for model in (MEAN, LEAST_SQUARES)
        }
        return cls(recipe, paths, smearing)

    def predict(self, X: Array, model: str, step: int) -> Array:
        intercepts, coefs = self.paths[model]
        step = min(step, len(intercepts) - 1)  # a fold with nothing to fit has only the mean
        return intercepts[step] + X @ coefs[step]

    def squared_errors(self, X: Array, y: Array) -> dict[str, Array]:
        """Each penalised model's RSS on some rows, at each of its penalties."""
        if X.shape[1] <= FEW_TERMS < len(y):
            moments = Moments.of(X, y)
            return {model: len(y) * moments.mse(*self.paths[model]) for model in PENALISED}
        squares = {}
        for model in PENALISED:
            intercepts, coefs = self.paths[model]
            errors = coefs @ X.T + intercepts[:, None] - y
            squares[model] = np.einsum("ij,ij->i", errors, errors)
        return squares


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


def compare(features: Features, y: Array, plan: Plan, log: bool, wide: bool) -> Comparison:
    """Nested cross-validation of all five models. With ``log``, ``y`` is already the logarithm."""
    outer = [plan.blocks, *(train for train, _ in plan.folds)]
    needed = sorted({train for blocks in outer for train, _ in plan.splits(blocks)})
    table, fitted = Sample.of(features, y), {}
    for train in progress(
        needed, "Cross-validating", at_once=len(y) * len(features) >= LARGE_TABLE
    ):
        fitted[train] = Candidates.fit(table.take(plan.rows(train)), log, wide)
    tuning = [table.take(thinned(plan.rows((k,)), TUNING_ROWS_PER_FOLD)) for k in plan.blocks]

    def choose(blocks: Blocks) -> dict[str, Choice]:
        pairs = [(fitted[train], tuning[held]) for train, held in plan.splits(blocks)]
        return _best([(fit, held.matrix(fit.recipe), held.y) for fit, held in pairs], log)

    linear = {model: np.empty(len(y)) for model in MODELS}
    predicted = {model: np.empty(len(y)) for model in MODELS} if log else linear
    for train, held in progress(plan.folds, "Scoring"):
        rows, candidates = plan.rows((held,)), fitted[train]
        X = table.take(rows).matrix(candidates.recipe)
        unpenalised = {model: Choice(0, factor) for model, factor in candidates.smearing.items()}
        for model, choice in (unpenalised | choose(train)).items():
            linear[model][rows] = candidates.predict(X, model, choice.step)
            if log:
                predicted[model][rows] = exp(linear[model][rows]) * choice.smearing
    scored = plan.rows(tuple(held for _, held in plan.folds))
    linear = {model: values[scored] for model, values in linear.items()}
    predicted = {model: values[scored] for model, values in predicted.items()} if log else linear
    return Comparison(scored, linear, predicted, choose(plan.blocks))


def _best(trials: list[tuple[Candidates, Array, Array]], log: bool) -> dict[str, Choice]:
    """Each model's penalty with the least squared error, from fits and their held-out X and y."""
    by_trial = [candidates.squared_errors(X, y) for candidates, X, y in trials]
    choices = {}
    for model in PENALISED:
        squares = np.sum(np.broadcast_arrays(*(trial[model] for trial in by_trial)), axis=0)
        step = int(np.argmax(squares <= squares.min() * (1 + 1e-9)))  # of equals, most penalised
        smearing = 1.0
        if log:  # a penalised fit can pass through its training rows, whose residuals say little
            errors = [y - candidates.predict(X, model, step) for candidates, X, y in trials]
            smearing = smearing_factor(np.concatenate(errors))
        choices[model] = Choice(step, smearing)
    return choices


def rmse_by_fold(errors: Array, fold: Rows) -> Array:
    """The RMSE of each fold that has rows.

    >>> rmse_by_fold(np.array([1.0, -7.0, 2.0]), np.array([2, 2, 3]))
    array([5., 2.])
    """
    sizes = np.bincount(fold)
    return np.sqrt(np.bincount(fold, errors**2)[sizes > 0] / sizes[sizes > 0])


def scores(comparison: Comparison, target: Array, fold: Rows) -> pd.DataFrame:
    """Each model's held-out errors in the target's units; R² is measured against the mean's."""
    errors = np.abs([target - comparison.predicted[model] for model in MODELS])
    rmse = np.sqrt(np.mean(errors**2, axis=1))
    by_fold = np.array([rmse_by_fold(row, fold) for row in errors])
    columns = {
        "rmse": rmse,
        "best_fold": by_fold.min(axis=1),
        "worst_fold": by_fold.max(axis=1),
        "median_error": np.median(errors, axis=1),
        "r_squared": 1 - (rmse / rmse[MODELS.index(MEAN)]) ** 2,
    }
    return pd.DataFrame(columns, pd.Index(MODELS, name="model"))
