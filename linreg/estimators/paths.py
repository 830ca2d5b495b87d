"""How the weights move as the penalty changes (chapters 12 to 14)."""

from dataclasses import dataclass
from operator import length_hint
from typing import Any

import numpy as np

from linreg.conversion import to_doubles
from linreg.estimators.penalised import check_penalty, training_set
from linreg.estimators.summary import Summarised, Summary, format_number
from linreg.inputs import (
    MAX_VALUES,
    Array,
    Data,
    check_number,
    read_data,
    read_new_rows,
    read_only,
)
from linreg.solvers.path import default_lams, within_reach
from linreg.solvers.training import Training

MOST_LAMS = 100_000
ROWS_SHOWN = 7


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Path(Summarised):
    r"""The fits with :math:`\lambda_1 = m\lambda` and :math:`\lambda_2 = (1 - m)\lambda`.

    Attributes
    ----------
    lams : ndarray of shape (L,)
        The values of λ, in the order given. The default grid falls.
    coefs : ndarray of shape (L, p)
        A row of weights for each λ, in the data's units.
    intercepts : ndarray of shape (L,)
        The intercept for each λ; zeros if none was fitted.
    mix : float
        The share m: 1 for the lasso and 0 for ridge.
    names : tuple of str
        The features, in the order of the columns of ``coefs``.
    scales : ndarray of shape (p,)
        ``coefs * scales`` are the weights that were penalised: the standard deviations under
        ``standardize=True``, and otherwise ones.

    Examples
    --------
    >>> lasso_path([-1, 0, 1], [1, 3, 5], lams=[8, 4])
    Lasso path
    λ  features kept  largest weight
    8              0               0
    4              1               1
    values of λ: 2
    """

    lams: Array
    coefs: Array
    intercepts: Array
    mix: float
    names: tuple[str, ...]
    named: bool
    scales: Array

    def __post_init__(self) -> None:
        for array in (self.lams, self.coefs, self.intercepts, self.scales):
            if not np.isfinite(read_only(array)).all():
                raise ValueError("The weights overflow in these units. Rescale X or y.")

    def predict(self, X: Any) -> Array:
        """The predictions for new rows, a column for each λ.

        Parameters
        ----------
        X : array-like or DataFrame of shape (m, p)
            The new rows. If these columns and the path's both have names, they are matched by name.

        Returns
        -------
        ndarray of shape (m, L)
        """
        rows = read_new_rows(X, self.names, self.named)
        with np.errstate(over="ignore", invalid="ignore"):
            predictions = self.intercepts + rows @ self.coefs.T
        if not np.isfinite(predictions).all():
            raise ValueError("The predictions overflow.")
        return predictions

    def _overview(self) -> Summary:
        count = len(self.lams)
        shown = np.linspace(0, count - 1, min(count, ROWS_SHOWN)).round().astype(int)
        rows = [
            (format_number(lam, 4), f"{np.count_nonzero(w):,}", format_number(np.abs(w).max(), 4))
            for lam, w in zip(self.lams[shown], self.coefs[shown], strict=True)
        ]
        header = ("λ", "features kept", "largest weight")
        title = f"{method_name(self.mix)} path"
        return Summary(title, header, rows, [("values of λ", f"{count:,}")])


def ridge_path(
    X: Any, y: Any, lams: Any = None, *, intercept: bool = True, standardize: bool = False
) -> Path:
    r"""Minimise :math:`\mathrm{RSS} + \lambda\|\mathbf w\|^2` for each λ.

    On nearly dependent columns, such as high raw powers, double precision cannot meet the
    optimality conditions below some λ. A default grid, here and in every other path and
    cross-validation, stops short of that λ. If ``lams`` goes past it, a ``ValueError`` says so.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lams : array-like of shape (L,), optional
        Penalties, in any order. By default, 100 that fall by a constant factor from a fit with
        next to no weights to one that is hardly penalised.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    Path

    Examples
    --------
    >>> ridge_path([-1, 0, 1], [1, 3, 5], lams=[0, 2, 6]).coefs.ravel()
    array([2. , 1. , 0.5])
    """
    return elastic_net_path(X, y, lams, mix=0, intercept=intercept, standardize=standardize)


def lasso_path(
    X: Any, y: Any, lams: Any = None, *, intercept: bool = True, standardize: bool = False
) -> Path:
    r"""Minimise :math:`\mathrm{RSS} + \lambda\|\mathbf w\|_1` for each λ.

    The default grid starts at :math:`\lambda_{\max} = 2\max_j|\mathbf X_j^\top \mathbf y|`, the
    least λ at which every weight is zero. It ends as :func:`ridge_path` describes.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lams : array-like of shape (L,), optional
        Penalties, in any order. By default, 100 that fall by a constant factor from a fit with
        no weights to one that is hardly penalised.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    Path

    Examples
    --------
    >>> lasso_path([-1, 0, 1], [1, 3, 5], lams=[8, 4, 2]).coefs.ravel()
    array([0. , 1. , 1.5])
    """
    return elastic_net_path(X, y, lams, mix=1, intercept=intercept, standardize=standardize)


def elastic_net_path(
    X: Any,
    y: Any,
    lams: Any = None,
    *,
    mix: float = 0.5,
    intercept: bool = True,
    standardize: bool = False,
) -> Path:
    r"""Minimise :math:`\mathrm{RSS} + \lambda\,(m\|\mathbf w\|_1 + (1 - m)\|\mathbf w\|^2)` for
    each λ.

    One penalty grows with the weights and the other with their squares, so what a given mix does
    depends on the units of y. It is best read with y of spread near 1.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lams : array-like of shape (L,), optional
        Penalties, in any order. By default, 100 that fall by a constant factor from a fit with
        no weights to one that is hardly penalised.
    mix : float
        The share m of λ that falls on the absolute weights, from 0 (ridge) to 1 (the lasso).
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    Path

    Examples
    --------
    >>> elastic_net_path([-1, 0, 1], [1, 3, 5], lams=[16, 4], mix=0.5).coefs.ravel()
    array([0.  , 0.75])
    """
    mix = check_number(mix, "mix", low=0, high=1)
    data = read_data(X, y)
    training = training_set(data, intercept, standardize)
    if lams is not None:
        return trace_path(data, training, read_lams(lams, data), mix)
    grid = default_lams(training.problem.gram, mix)
    return within_reach(grid, lambda grid: trace_path(data, training, grid, mix))[1]


def trace_path(data: Data, training: Training, lams: Array, mix: float) -> Path:
    """The path for arguments that have been checked.

    >>> data = read_data([-1, 1], [0, 4])
    >>> trace_path(data, training_set(data, True, False), np.array([2.0]), mix=0).coefs
    array([[1.]])
    """
    intercepts, coefs = training.fit(mix * lams, (1 - mix) * lams)
    scale = training.problem.scale
    return Path(
        lams=lams,
        coefs=coefs,
        intercepts=intercepts,
        mix=mix,
        names=data.names,
        named=data.named,
        scales=np.where(np.isfinite(scale), scale, np.ones(len(data.names))),
    )


def read_lams(lams: Any, data: Data) -> Array:
    """A checked copy of a caller's penalties.

    >>> read_lams([1, 10], read_data([1, 2], [1, 2]))
    array([ 1., 10.])
    """
    most = min(MOST_LAMS, MAX_VALUES // len(data.names))
    count = length_hint(lams, 1)  # a single number counts as one
    if not 0 < count <= most:
        raise ValueError(f"lams must hold from 1 to {most:,} values, not {count:,}.")
    values, _ = to_doubles(lams, "lams")
    if values.size != count:
        raise ValueError(f"lams must be a single column, but has shape {values.shape}.")
    for extreme in (values.min(), values.max()):
        check_penalty(extreme, "Each of lams")
    return values.reshape(-1)


def method_name(mix: float) -> str:
    """What the estimator with this mix is called.

    >>> method_name(0), method_name(0.5)
    ('Ridge', 'Elastic net')
    """
    return "Ridge" if mix == 0 else "Lasso" if mix == 1 else "Elastic net"
