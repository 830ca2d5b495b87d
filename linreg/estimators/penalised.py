"""Ridge, the lasso and the elastic net: one objective with two penalties (chapters 12 to 14)."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linreg.estimators.fit import Fit
from linreg.estimators.summary import format_number
from linreg.inputs import Data, check_flag, check_number, read_data
from linreg.solvers.training import Training

LARGEST_PENALTY = 1e300


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PenalisedFit(Fit):
    r"""A minimiser of :math:`\mathrm{RSS} + \lambda_1\|\mathbf w\|_1 + \lambda_2\|\mathbf w\|^2`.

    It has no standard errors: those of least squares do not hold for weights that were shrunk or
    selected.

    Attributes
    ----------
    lam1 : float
        The penalty on the absolute weights.
    lam2 : float
        The penalty on the squared weights.
    standardized : bool
        Whether they applied to the weights of standardised columns. ``coef`` is in the data's
        units either way.

    Examples
    --------
    >>> lasso({"a": [1, -1, 1, -1], "b": [1, 1, -1, -1]}, [4, -2, 2, -4], lam=10).selected
    ('a',)
    """

    lam1: float
    lam2: float
    standardized: bool

    @property
    def selected(self) -> tuple[str, ...]:
        """The names of the features whose weight is not zero."""
        return tuple(self.names[j] for j in np.flatnonzero(self.coef))

    def _facts(self) -> Sequence[tuple[str, str]]:
        facts = list(super()._facts())
        if self.lam1 and self.lam2:
            facts += [("λ₁", format_number(self.lam1)), ("λ₂", format_number(self.lam2))]
        else:
            facts.append(("λ", format_number(self.lam1 or self.lam2)))
        if self.standardized:
            facts.append(("penalty on", "standardised weights"))
        if self.lam1:
            facts.append(("features kept", f"{len(self.selected):,} of {len(self.coef):,}"))
        return facts


def ridge(
    X: Any, y: Any, lam: float, *, intercept: bool = True, standardize: bool = False
) -> PenalisedFit:
    r"""Minimise :math:`\|\mathbf y - b - \mathbf{Xw}\|^2 + \lambda\|\mathbf w\|^2`.

    On centred data the answer is :math:`\mathbf w = (\mathbf X^\top \mathbf X
    + \lambda \mathbf I)^{-1}\mathbf X^\top \mathbf y`. This λ is the ``alpha`` of scikit-learn's
    ``Ridge``. The accuracy is that of :func:`lasso`: if the columns are too nearly dependent for so
    small a λ, as high raw powers can be, it raises a ``ValueError``.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lam : float
        The penalty λ ≥ 0. At 0 the fit is the least-squares fit of smallest norm.
    intercept : bool
        Whether to fit the intercept b. It is never penalised.
    standardize : bool
        Penalise each weight times its column's standard deviation (which divides by n), so that
        the fit does not depend on the units. Without an intercept nothing is centred, and the
        root mean square takes the deviation's place. Results stay in the data's units.

    Returns
    -------
    PenalisedFit

    Examples
    --------
    >>> ridge([-1, 0, 1], [98, 100, 102], lam=2).params
    array([100.,   1.])
    """
    return _fit("Ridge", X, y, 0.0, check_penalty(lam, "lam"), intercept, standardize)


def lasso(
    X: Any, y: Any, lam: float, *, intercept: bool = True, standardize: bool = False
) -> PenalisedFit:
    r"""Minimise :math:`\|\mathbf y - b - \mathbf{Xw}\|^2 + \lambda\|\mathbf w\|_1`.

    scikit-learn's ``Lasso`` has ``alpha`` = λ/2n.

    Zeros are exact, and there is no tolerance to set: the solver goes on until each column's
    optimality condition holds to rounding error, and at worst to
    :math:`10^{-8}\|\mathbf X_j\|\|\mathbf y\|`. If it cannot get there it raises a ``ValueError``.
    Dependent columns can leave many minimisers, all with the same fitted values; this is one of
    them.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lam : float
        The penalty λ ≥ 0. At 0 the fit is the least-squares fit of smallest norm.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    PenalisedFit

    Examples
    --------
    >>> lasso([[1, 1], [-1, 1], [1, -1], [-1, -1]], [4, -2, 2, -4], lam=10).coef
    array([1.75, 0.  ])
    """
    return _fit("Lasso", X, y, check_penalty(lam, "lam"), 0.0, intercept, standardize)


def elastic_net(
    X: Any, y: Any, lam1: float, lam2: float, *, intercept: bool = True, standardize: bool = False
) -> PenalisedFit:
    r"""Minimise :math:`\|\mathbf y - b - \mathbf{Xw}\|^2 + \lambda_1\|\mathbf w\|_1
    + \lambda_2\|\mathbf w\|^2`.

    scikit-learn's ``ElasticNet`` has ``alpha`` = λ₁/2n + λ₂/n and ``l1_ratio`` = λ₁/(2n·alpha).
    The accuracy is that of :func:`lasso`.

    Parameters
    ----------
    X : array-like or DataFrame of shape (n, p)
        The features, without a column of ones. They may be dependent, and p may exceed n.
    y : array-like of shape (n,)
        The response.
    lam1 : float
        The penalty λ₁ ≥ 0 on the absolute weights.
    lam2 : float
        The penalty λ₂ ≥ 0 on the squared weights.
    intercept : bool
        Whether to fit an intercept. It is never penalised.
    standardize : bool
        Whether to penalise the weights of standardised columns, as :func:`~linreg.ridge` explains.

    Returns
    -------
    PenalisedFit

    Examples
    --------
    Identical columns share their weight.

    >>> elastic_net([[1, 1], [-1, -1]], [3, -3], lam1=2, lam2=1).coef
    array([1., 1.])
    """
    lam1, lam2 = check_penalty(lam1, "lam1"), check_penalty(lam2, "lam2")
    return _fit("Elastic net", X, y, lam1, lam2, intercept, standardize)


def training_set(data: Data, intercept: bool, standardize: bool) -> Training:
    """All the rows of ``data``, with the caller's two options checked.

    >>> training_set(read_data([1, 3], [2, 6]), True, False).problem.y_mean
    4.0
    """
    flags = check_flag(intercept, "intercept"), check_flag(standardize, "standardize")
    return Training(data.X, data.y, *flags)


def check_penalty(lam: float, name: str) -> float:
    """``lam`` as a float, if it is a usable penalty.

    >>> check_penalty(2, "lam")
    2.0
    """
    return check_number(lam, name, low=0, high=LARGEST_PENALTY)


def _fit(
    method: str, X: Any, y: Any, lam1: float, lam2: float, intercept: bool, standardize: bool
) -> PenalisedFit:
    data = read_data(X, y)
    training = training_set(data, intercept, standardize)
    intercepts, coefs = training.fit_once(lam1, lam2)
    return PenalisedFit(
        data=data,
        coef=coefs[0],
        intercept=intercepts[0],
        has_intercept=training.intercept,
        method=method,
        lam1=lam1,
        lam2=lam2,
        standardized=training.standardize,
    )
