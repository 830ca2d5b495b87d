"""Everything that was computed for one table, and the final fit of each model."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import special

from linreg.analysis import comparison as models
from linreg.analysis.comparison import Comparison, exp
from linreg.analysis.dependence import Prepared
from linreg.analysis.extrapolation import Cloud, remarks
from linreg.analysis.features import Features, Mask, features_of
from linreg.analysis.intervals import Intervals
from linreg.analysis.selection import Request, Selection
from linreg.analysis.splits import Plan, Rows, thinned
from linreg.estimators.fit import Fit
from linreg.estimators.penalised import elastic_net, lasso, ridge
from linreg.inputs import Array, listed
from linreg.solvers.path import lam_max
from linreg.solvers.training import Training

CALIBRATION_ROWS, CALIBRATION_CELLS = 50_000, 5_000_000
# What is this much smaller than the spread of the target is rounding error.
ROUNDING = 1e-9


@dataclass(frozen=True)
class Model:
    """A fit to every row, with what its held-out errors say about new ones."""

    fit: Fit
    smearing: float
    intervals: Intervals


@dataclass(frozen=True)
class Study:
    """The results of each step. A model is fitted to all rows when it is first asked for."""

    request: Request
    selection: Selection
    prepared: Prepared
    plan: Plan
    comparison: Comparison
    copies: int
    wide: bool
    _models: dict[str, Model] = field(default_factory=dict)

    @property
    def main(self) -> str:
        """The model whose weights are reported."""
        return models.RIDGE if self.prepared.least_squares is None else models.LEAST_SQUARES

    @cached_property
    def fold(self) -> Rows:
        """The fold of each scored row."""
        return self.plan.block_of[self.comparison.rows]

    @cached_property
    def actual(self) -> Array:
        """The target of each scored row."""
        return self.selection.target[self.comparison.rows]

    @cached_property
    def scores(self) -> pd.DataFrame:
        return models.scores(self.comparison, self.actual, self.fold)

    @cached_property
    def is_exact(self) -> bool:
        """Whether the held-out errors are only rounding, in which no pattern means anything."""
        return bool(self.scores.rmse[self.main] <= ROUNDING * self.scores.rmse[models.MEAN])

    def beats(self, model: str, rival: str) -> bool:
        """Whether a model's RMSE is far lower, or a little lower and steadily so across folds."""
        own, other = self.scores.rmse[model], self.scores.rmse[rival]
        if own >= 0.98 * other:
            return False
        ours, theirs = (
            models.rmse_by_fold(self.actual - self.comparison.predicted[name], self.fold)
            for name in (model, rival)
        )
        scored = ours + theirs > 0
        gains = (theirs - ours)[scored] / (ours + theirs)[scored]
        if own < 0.85 * other:
            return bool(np.median(gains) > 0)
        # Three standard errors, since folds share training rows and so agree more than they should.
        return len(gains) > 1 and bool(gains.mean() > 3 * gains.std(ddof=1) / len(gains) ** 0.5)

    @cached_property
    def better(self) -> str | None:
        """The best penalised model, if it clearly beats both the main one and the mean."""
        best = str(self.scores.rmse[list(models.PENALISED)].idxmin())
        wins = not self.is_exact and self.beats(best, self.main) and self.beats(best, models.MEAN)
        return best if wins else None

    @cached_property
    def is_measure(self) -> Mask:
        return np.array([term.is_measure for term in self.prepared.recipe.terms], dtype=bool)

    @cached_property
    def cloud(self) -> Cloud:
        return Cloud.learn(self.prepared.X.to_numpy(), self.is_measure)

    def model(self, name: str | None = None) -> Model:
        name = self.main if name is None else name
        known = list(dict.fromkeys([self.main, *models.PENALISED]))
        if name not in known:
            raise ValueError(f"model must be one of {listed(known)}, not {name!r}.")
        if name not in self._models:
            self._models[name] = Model(*self._fit(name), self._calibrate(name))
        return self._models[name]

    def _fit(self, name: str) -> tuple[Fit, float]:
        X, y, fit = self.prepared.X, self.prepared.y, self.prepared.least_squares
        if name == models.LEAST_SQUARES and fit is not None:
            return fit, models.smearing_factor(fit.residuals) if self.request.log else 1.0
        problem = Training(X.to_numpy(), y.to_numpy(), intercept=True, standardize=True).problem
        choice = self.comparison.choices[name]
        lam1s, lam2s = models.penalties(name, lam_max(problem.gram), y.to_numpy(), self.wide)
        lam1, lam2 = lam1s[choice.step], lam2s[choice.step]
        if name == models.RIDGE:
            return ridge(X, y, lam2, standardize=True), choice.smearing
        if name == models.LASSO:
            return lasso(X, y, lam1, standardize=True), choice.smearing
        return elastic_net(X, y, lam1, lam2, standardize=True), choice.smearing

    def _calibrate(self, name: str) -> Intervals:
        X, scored = self.prepared.X.to_numpy(), self.comparison.rows
        limit = min(CALIBRATION_ROWS, CALIBRATION_CELLS // X.shape[1])
        sample = thinned(np.arange(len(scored)), max(limit, 2 * X.shape[1] + 1))
        rows, predicted = scored[sample], self.comparison.linear[name][sample]
        y = self.prepared.y.to_numpy()[rows]
        return Intervals.learn(X[rows], self.is_measure, y, predicted, self.fold[sample], self.plan)

    def predict(self, rows: pd.DataFrame, level: float, name: str | None) -> pd.DataFrame:
        """Predictions with intervals and flags, for typed rows."""
        model, recipe = self.model(name), self.prepared.recipe
        features = features_of(rows, self.selection.codes)
        X = recipe.matrix(features)
        centre = model.fit.predict(X)
        leverage = self.cloud.leverage(X)
        # Beyond the fitted rows the error of the weights grows as it does in chapter 9's formula.
        stretch = np.sqrt(np.maximum((1 + leverage) / (1 + self.cloud.edge), 1))
        doubt = special.ndtri((1 + level) / 2) * self._unknown_part(features, len(rows), model.fit)
        below, above = model.intervals.margins(X, centre, level)
        lower = centre - np.hypot(stretch * below, doubt)
        upper = centre + np.hypot(stretch * above, doubt)
        if self.request.log:
            centre, lower, upper = exp(centre) * model.smearing, exp(lower), exp(upper)
        flags, notes = remarks(features, recipe.used, leverage > self.cloud.edge)
        columns = {"prediction": centre, "lower": lower, "upper": upper}
        return pd.DataFrame(columns | {"extrapolation": flags, "note": notes}, rows.index)

    def _unknown_part(self, features: Features, n: int, fit: Fit) -> Array:
        """For each row, how much the columns that had to be guessed move a fitted value."""
        recipe, deviation = self.prepared.recipe, np.zeros(n)
        owners = np.array([term.column for term in recipe.terms])
        for encoder in recipe.used:
            if (guessed := encoder.guessed(features[encoder.column])).any():
                own = owners == encoder.column
                deviation[guessed] += np.std(fit.data.X[:, own] @ fit.coef[own])
        return deviation
