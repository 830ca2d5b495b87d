"""Choosing the penalty by the error on rows that the fit has not seen (chapters 11 to 14)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from linreg.estimators.paths import Path, method_name, read_lams, trace_path
from linreg.estimators.penalised import PenalisedFit, training_set
from linreg.estimators.summary import format_number
from linreg.folds import assign_folds
from linreg.inputs import Array, Data, check_count, check_number, read_data, read_only
from linreg.solvers.gram import Indices
from linreg.solvers.k_fold import KFold
from linreg.solvers.leave_one_out import LeaveOneOut
from linreg.solvers.optimality import may_cancel
from linreg.solvers.path import default_lams, within_reach

Rule = Literal["min", "1se"]

MOST_FOLDS = 10_000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CrossValidatedFit(PenalisedFit):
    """The fit to all the rows at the λ that cross-validation chose, with the error curve.

    Attributes
    ----------
    lam : float
        The chosen λ: ``lam_min`` or ``lam_1se``, as ``rule`` asked.
    lams : ndarray of shape (L,)
        The candidates.
    cv_mse : ndarray of shape (L,)
        The mean squared error over all held-out rows, at each candidate.
    cv_stderr : ndarray of shape (L,)
        That mean's standard error, from its spread between folds.
    lam_min : float
        The λ with the least error. That error is a little optimistic, for having been chosen.
    lam_1se : float
        The largest λ whose error is within one standard error of the least.
    mix : float
        The share of λ that is λ₁.
    folds : int
        How many there were; n for leave-one-out.

    Examples
    --------
    >>> fit = ridge_cv([1, 2, 3, 4, 5], [1, 3, 2, 5, 4], lams=[0.1, 1, 10, 100])
    >>> fit.lam_min, fit.lam_1se, fit.cv_mse.round(2)
    (1.0, 1.0, array([1.79, 1.7 , 2.1 , 2.93]))
    """

    lam: float
    lams: Array
    cv_mse: Array
    cv_stderr: Array
    lam_min: float
    lam_1se: float
    mix: float
    folds: int

    @cached_property
    def path(self) -> Path:
        """The fits to all the rows at every candidate λ."""
        training = training_set(self.data, self.has_intercept, self.standardized)
        return trace_path(self.data, training, self.lams, self.mix)

    def _facts(self) -> Sequence[tuple[str, str]]:
        scheme = "leave-one-out" if self.folds == self.n else f"{self.folds}-fold"
        error = self.cv_mse[self.lams == self.lam][0]
        facts = [*super()._facts(), (f"{scheme} MSE", format_number(error))]
        if self.lams.min() == self.lam_min < self.lams.max():
            facts.append(("least error", "at the smallest λ tried"))
        return facts


def ridge_cv(
    X: Any,
    y: Any,
    lams: Any = None,
    folds: Any = None,
    *,
    rule: Rule = "min",
    seed: int = 0,
    intercept: bool = True,
    standardize: bool = False,
) -> CrossValidatedFit:
    r"""Ridge at the λ that minimises :math:`\frac1n\sum_i (e_i/(1 - h_i))^2`.

    That is the leave-one-out error: n refits at the same λ, found from a single decomposition.
    The short cut holds the columns' scales fixed, and scales taken from all the rows would leak.
    So ``standardize=True`` uses ten folds instead, each standardised by itself.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lams : array-like of shape (L,), optional
        The candidates; by default those of :func:`~linreg.ridge_path`.
    folds : int, or array-like of shape (n,), optional
        How many folds to shuffle the rows into, or a fold label for each row.
        Giving either asks for k-fold cross-validation, as in :func:`lasso_cv`.
    rule : {"min", "1se"}
        Take the λ with the least error, or the largest within one standard error of that.
    seed : int
        Fixes the shuffle.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    CrossValidatedFit

    Examples
    --------
    >>> ridge_cv([1, 2, 3, 4, 5], [1, 3, 2, 5, 4], lams=[0.1, 1, 10, 100]).lam
    1.0
    """
    return _cross_validate(X, y, lams, folds, 0.0, rule, seed, intercept, standardize)


def lasso_cv(
    X: Any,
    y: Any,
    lams: Any = None,
    folds: Any = 10,
    *,
    rule: Rule = "min",
    seed: int = 0,
    intercept: bool = True,
    standardize: bool = False,
) -> CrossValidatedFit:
    r"""The lasso at the λ that minimises :math:`\frac1n\sum_i (y_i - \hat y_i^{(-k(i))})^2`.

    Each row is predicted by a fit that left out its fold k(i). Each training set is centred and
    scaled by itself. It takes λ times its share of the rows, because the RSS grows with the rows.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lams : array-like of shape (L,), optional
        The candidates; by default those of :func:`~linreg.lasso_path`.
    folds : int, or array-like of shape (n,)
        How many folds to shuffle the rows into, or a fold label for each row.
    rule : {"min", "1se"}
        Take the λ with the least error, or the largest within one standard error of that.
    seed : int
        Fixes the shuffle.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    CrossValidatedFit

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 5))
    >>> lasso_cv(X[:, :4], 3 * X[:, 1] + X[:, 4], rule="1se").selected
    ('x2',)
    """
    return _cross_validate(X, y, lams, folds, 1.0, rule, seed, intercept, standardize)


def elastic_net_cv(
    X: Any,
    y: Any,
    lams: Any = None,
    folds: Any = 10,
    *,
    mix: float = 0.5,
    rule: Rule = "min",
    seed: int = 0,
    intercept: bool = True,
    standardize: bool = False,
) -> CrossValidatedFit:
    r"""The elastic net with :math:`(\lambda_1, \lambda_2) = (m\lambda, (1 - m)\lambda)`, best λ.

    The folds are treated as in :func:`lasso_cv`. One ``seed`` gives one set of folds, so the errors
    of two mixes can be compared.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lams : array-like of shape (L,), optional
        The candidates; by default those of :func:`~linreg.elastic_net_path`.
    folds : int, or array-like of shape (n,)
        How many folds to shuffle the rows into, or a fold label for each row.
    mix : float
        The share m of λ that falls on the absolute weights, from 0 (ridge) to 1 (the lasso).
    rule : {"min", "1se"}
        Take the λ with the least error, or the largest within one standard error of that.
    seed : int
        Fixes the shuffle.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    CrossValidatedFit

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(60, 5))
    >>> fit = elastic_net_cv(X[:, :4], 3 * X[:, 1] + X[:, 4], lams=[4, 4000], mix=0.75)
    >>> fit.lam1, fit.lam2
    (3.0, 1.0)
    """
    mix = check_number(mix, "mix", low=0, high=1)
    return _cross_validate(X, y, lams, folds, mix, rule, seed, intercept, standardize)


def _cross_validate(
    X: Any, y: Any, lams: Any, folds: Any, mix: float, rule: Rule, seed: int, *options: bool
) -> CrossValidatedFit:
    if not isinstance(rule, str) or rule not in ("min", "1se"):
        raise ValueError(f"rule must be 'min' or '1se', not {rule!r}.")
    data = read_data(X, y)
    training, n = training_set(data, *options), len(data.y)
    if n < 2:
        raise ValueError("Cross-validation needs at least 2 rows, but there is only 1.")
    seed = check_count(seed, "seed", low=0)
    given = None if lams is None else read_lams(lams, data)

    scheme: LeaveOneOut | KFold
    if folds is None and mix == 0 and not training.standardize:
        scheme, count = LeaveOneOut(training, data.row_labels), n
    else:
        held_out = _held_out_rows(data, min(10, n) if folds is None else folds, seed)
        scheme, count = KFold(training, held_out, mix), len(held_out)

    def attempt(grid: Array) -> tuple[Array, Array, dict[Rule, float], tuple[Array, Array]]:
        if given is None and may_cancel(scheme.squares, mix * grid[-1], (1 - mix) * grid[-1]):
            trace_path(data, training, grid, mix)  # the fit's .path must be within reach too
        mse, stderr = scheme.errors(grid)
        choices = _choose(grid, mse, stderr)
        return mse, stderr, choices, scheme.fit(choices[rule])

    if given is None:
        grid, outcome = within_reach(default_lams(scheme.squares, mix), attempt)
    else:
        grid, outcome = given, attempt(given)
    mse, stderr, choices, (intercepts, coefs) = outcome
    return CrossValidatedFit(
        data=data,
        coef=coefs[0],
        intercept=intercepts[0],
        has_intercept=training.intercept,
        method=f"Cross-validated {method_name(mix).lower()}",
        lam1=mix * choices[rule],
        lam2=(1 - mix) * choices[rule],
        standardized=training.standardize,
        lam=choices[rule],
        lams=read_only(grid),
        cv_mse=read_only(mse),
        cv_stderr=read_only(stderr),
        lam_min=choices["min"],
        lam_1se=choices["1se"],
        mix=mix,
        folds=count,
    )


def _choose(lams: Array, mse: Array, stderr: Array) -> dict[Rule, float]:
    """The λ of each rule. Of equal errors the larger λ, the simpler fit, wins."""
    if not np.isfinite(mse + stderr).all():
        raise ValueError("The held-out errors overflow in these units. Rescale X or y.")
    best = np.lexsort((-lams, mse))[0]
    return {"min": float(lams[best]), "1se": float(lams[mse <= mse[best] + stderr[best]].max())}


def _held_out_rows(data: Data, folds: Any, seed: int) -> list[Indices]:
    fold_of_row = assign_folds(len(data.y), folds, seed)
    index, rows = getattr(folds, "index", None), data.row_labels
    if hasattr(index, "equals") and hasattr(rows, "equals") and not rows.equals(index):
        raise ValueError("folds and the data have different indexes. Put them in the same order.")
    sizes = np.bincount(fold_of_row)
    if len(sizes) > MOST_FOLDS:
        raise ValueError(f"There are {len(sizes):,} folds, past the limit of {MOST_FOLDS:,}.")
    return np.split(fold_of_row.argsort(kind="stable"), sizes.cumsum()[:-1])
