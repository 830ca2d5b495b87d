"""Least squares on the prepared table, after dropping terms that repeat others (chapter 4)."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg.analysis.features import Features
from linreg.analysis.preparation import Recipe, Term
from linreg.estimators.least_squares import LeastSquaresFit, ols
from linreg.inputs import Array
from linreg.linalg.design import DependentColumns


@dataclass(frozen=True)
class Prepared:
    """The prepared table, and its least-squares fit where that is unique."""

    recipe: Recipe
    X: pd.DataFrame
    y: pd.Series
    least_squares: LeastSquaresFit | None
    repeats: dict[Term, list[str]]
    """Each dropped term, and the terms of which it is a linear function."""


def prepare(features: Features, y: pd.Series, recipe: Recipe, distinct_rows: int) -> Prepared:
    """Build the matrix and fit it. Of terms that are exactly dependent, the later ones go."""
    terms = recipe.terms
    X = pd.DataFrame(recipe.matrix(features), y.index, [term.name for term in terms], copy=False)
    try:
        return _fitted(recipe, ols(X, y), y, {})
    except DependentColumns as error:
        redundant = set(error.redundant)
    if len(terms) >= distinct_rows and len(terms) - len(redundant) > distinct_rows / 2:
        # It is the lack of rows that makes these terms dependent, so no choice of them is right.
        return Prepared(recipe, X, y, None, {})
    dropped = {j: term for j, term in enumerate(terms) if term.name in redundant}
    fit = ols(X.drop(columns=list(redundant)), y)
    repeats = {term: _sources(fit, X[term.name].to_numpy()) for term in dropped.values()}
    return _fitted(replace(recipe, omitted=frozenset(dropped)), fit, y, repeats)


def _fitted(
    recipe: Recipe, fit: LeastSquaresFit, y: pd.Series, repeats: dict[Term, list[str]]
) -> Prepared:
    # The fit's own copy of the matrix is the only one that is kept.
    X = pd.DataFrame(fit.data.X, y.index, list(fit.names), copy=False)
    return Prepared(recipe, X, y, fit, repeats)


def _sources(fit: LeastSquaresFit, values: Array) -> list[str]:
    """The terms that have a weight when ``values`` is regressed on the fit's."""
    design, centred = fit.design, values - values.mean()
    moment = (centred @ fit.data.X - centred.sum() * design.means) / design.scales
    sizes = np.abs(design.whitener @ (design.whitener.T @ moment))
    return [name for name, size in zip(fit.names, sizes, strict=True) if size > 1e-5 * sizes.max()]
