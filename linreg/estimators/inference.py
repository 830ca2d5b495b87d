"""How sure a least-squares fit can be: standard errors, tests and intervals (chapter 9).

Nothing here is computed until it is asked for.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import scipy  # loads scipy.special on first use

from linreg.conversion import is_pandas, shared_index
from linreg.estimators import covariance
from linreg.estimators.projection import Projection
from linreg.estimators.regression_table import regression_table
from linreg.estimators.summary import Summary
from linreg.inputs import Array, all_finite, check_number, listed, read_only, read_vector
from linreg.linalg.blocks import row_norms, row_slices

TINY = 1e-300  # added to a length, it changes nothing but makes 0/0 come out as 0


class FTest(NamedTuple):
    """An F statistic, its p-value, and its two degrees of freedom."""

    statistic: float
    pvalue: float
    df: tuple[int, int]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LeastSquaresFit(Projection):
    r"""A least-squares fit, with inference from :math:`s^2 (\mathbf X^\top \mathbf X)^{-1}`.

    Standard errors, tests and intervals are in the order of ``params``. Asking for one that does
    not exist, as when no degrees of freedom are left, raises a ``ValueError`` that says why.

    Examples
    --------
    >>> from linreg import ols
    >>> fit = ols([1200, 1500, 1800, 2100, 2400], [285, 350, 420, 485, 575])
    >>> fit.stderr.round(4).tolist()
    [16.2121, 0.0088]
    >>> fit.prediction_interval([2000]).round(1)
    array([[441.1, 500.2]])
    """

    _sandwich: covariance.Sandwich | None = None

    @property
    def covariance_type(self) -> str:
        """``"classical"``, or the name of the estimate chosen by :meth:`with_covariance`."""
        return "classical" if self._sandwich is None else self._sandwich.name

    @cached_property
    def sigma(self) -> float:
        r"""The residual standard error, :math:`s = \sqrt{\mathrm{RSS}/(n - d)}`."""
        if self.df_residual == 0:
            raise ValueError(
                f"No degrees of freedom are left: {self.rank} parameters fit {self.n} rows exactly "
                "whatever the noise, so there are no standard errors, tests or intervals."
            )
        return math.sqrt(self.rss / self.df_residual)

    @property
    def adjusted_r_squared(self) -> float:
        r""":math:`1 - s^2 / (\mathrm{TSS}/(n - 1))`, with TSS about the mean."""
        _ = self.sigma  # says why, if no degrees of freedom are left
        return 1 - (1 - self.r_squared) * (self.n - 1) / self.df_residual

    @cached_property
    def covariance(self) -> Array:
        """The estimated covariance matrix of ``params``; shape (d, d)."""
        root = self.sigma * self._root
        with np.errstate(over="ignore", invalid="ignore"):
            matrix = root @ self._filling @ root.T
        if not all_finite(matrix):
            raise ValueError("The covariance overflows in these units. Rescale X or y.")
        undefined = np.ma.getmaskarray(self.stderr)
        return read_only(_masked(matrix, undefined[:, None] | undefined))

    @cached_property
    def stderr(self) -> Array:
        """The standard errors, the square roots of the diagonal of ``covariance``; shape (d,)."""
        return read_only(self._standard_errors(self._root))

    @cached_property
    def tvalues(self) -> Array:
        """Each parameter over its standard error; shape (d,)."""
        stderr = self.stderr
        self._require_noise()
        if stderr.min() == 0:
            name = self.param_names[int(stderr.argmin())]
            raise ValueError(f"The standard error of {name!r} is 0, so its t is undefined.")
        return read_only(self.params / stderr)

    @cached_property
    def pvalues(self) -> Array:
        """Two-sided p-values, from the t distribution, for each parameter being 0; shape (d,)."""
        return read_only(2 * scipy.special.stdtr(self._df, -np.abs(self.tvalues)))

    def conf_int(self, level: float = 0.95) -> Array:
        r"""Intervals :math:`\hat w_j \pm t_{\mathrm{crit}} \operatorname{se}_j`; shape (d, 2).

        Parameters
        ----------
        level : float
            The confidence level, strictly between 0 and 1.
        """
        return self._interval(self.params, self.stderr, level)

    @np.errstate(over="ignore", invalid="ignore")  # _interval reports an overflow
    def confidence_interval(self, X: Any, level: float = 0.95) -> Array:
        """Intervals for the *mean* response at new rows; shape (m, 2), lower and upper.

        Parameters
        ----------
        X : array-like or DataFrame of shape (m, p)
            The new rows, as for ``predict``.
        level : float
            The confidence level, strictly between 0 and 1.
        """
        rows = self._read_rows(X)
        return self._interval(self._evaluate(rows), self._mean_stderr(rows), level)

    @np.errstate(over="ignore", invalid="ignore")  # _interval reports an overflow
    def prediction_interval(self, X: Any, level: float = 0.95, *, weights: Any = None) -> Array:
        r"""Intervals for one *new observation* at each new row; shape (m, 2), lower and upper.

        The variance is that of the mean plus :math:`s^2/\omega`. The new error is taken to be
        normal with that variance, even after :meth:`with_covariance`, which repairs only the
        mean's part.

        Parameters
        ----------
        X : array-like or DataFrame of shape (m, p)
            The new rows, as for ``predict``.
        level : float
            The confidence level, strictly between 0 and 1.
        weights : float or array-like of shape (m,), optional
            The weights :math:`\omega` of the new rows, which a weighted fit needs.
        """
        rows = self._read_rows(X)
        noise: Any = self.sigma
        if weights is not None:
            omega = read_vector(weights, "weights", None if np.ndim(weights) == 0 else len(rows))
            if omega.min() <= 0:
                raise ValueError("weights must be positive.")
            noise = noise / np.sqrt(omega)
        elif self.data.weights is not None:
            raise ValueError(
                "In a weighted fit the noise of a row depends on its weight. "
                "Pass weights= for the new rows, on the same scale."
            )
        return self._interval(self._evaluate(rows), np.hypot(self._mean_stderr(rows), noise), level)

    def f_test(self, names: str | Sequence[str] | None = None) -> FTest:
        r"""Test that the named parameters are all 0; by default, every weight but the intercept.

        :math:`F = \hat{\mathbf w}_S^\top \operatorname{Cov}(\hat{\mathbf w}_S)^{-1}
        \hat{\mathbf w}_S / q` for the q parameters in S. With classical errors this is the rise in
        RSS on dropping them, over :math:`q s^2`.

        Parameters
        ----------
        names : str or sequence of str, optional
            The parameters in S, as they are called in ``param_names``.

        Returns
        -------
        FTest
            With the fields ``statistic``, ``pvalue`` and ``df``.
        """
        root, d = self._root, len(self.params)
        self._require_noise()
        tested = range(self.has_intercept, d) if names is None else self._positions(names)
        q = len(tested)
        # An orthonormal basis, in the coordinates of Q, of what only the tested columns explain.
        if tested[0] == d - q:
            directions = np.eye(d)[:, d - q :]  # Q was built column by column, and these came last
        else:
            directions = np.linalg.qr((root[tested] / row_norms(root[tested])[:, None]).T).Q
        z = self.design.coordinates(self.data.y) @ directions / self.sigma
        if self._sandwich is None:
            statistic = float(z @ z) / q
        else:
            variances, axes = np.linalg.eigh(directions.T @ self._filling @ directions)
            undefined = self._sandwich.undefined(directions.T).any()
            if undefined or variances[0] <= 1e-12 * variances[-1]:
                raise ValueError(
                    f"This F test is undefined with these errors ({self.covariance_type}): "
                    "some combination of the weights rests on too few rows or groups."
                )
            statistic = float(np.sum((z @ axes) ** 2 / variances)) / q
        return FTest(statistic, float(scipy.special.fdtrc(q, self._df, statistic)), (q, self._df))

    def with_covariance(self, kind: str, *, lags: int | None = None, groups: Any = None) -> Self:
        r"""The same fit, with standard errors that survive a broken assumption (chapter 10).

        Parameters
        ----------
        kind : {"HC3", "newey-west", "cluster", "classical"}
            HC3 allows unequal variances. Newey–West also allows correlation between nearby rows,
            so their order matters; clustering allows it within groups of rows.
        lags : int, optional
            For Newey–West; by default :math:`\lfloor 4 (n/100)^{2/9} \rfloor`.
        groups : array-like of shape (n,), optional
            For clustering: a label for each row.

        Notes
        -----
        Tests and intervals use the t distribution with n − d degrees of freedom, or one fewer
        than the number of groups. A row with leverage 1 has a residual of 0 whatever its noise.
        Results that depend on such a row are undefined, and come back *masked* in a
        ``numpy.ma`` array; ``unit_leverage_rows`` and the summary name the rows.
        """
        key = "".join(filter(str.isalnum, str(kind).lower()))
        if key not in ("classical", "hc3", "neweywest", "cluster"):
            raise ValueError(
                f"kind must be 'HC3', 'newey-west', 'cluster' or 'classical', not {kind!r}."
            )
        if (lags is not None and key != "neweywest") or (groups is not None) != (key == "cluster"):
            raise ValueError("lags= goes only with 'newey-west', and groups= with 'cluster'.")
        if key == "classical":
            return replace(self, _sandwich=None)
        _ = self._root  # says why, if there are no standard errors
        e = self.weighted_residuals / (self.sigma or 1.0)
        if key == "hc3":
            return replace(self, _sandwich=covariance.hc3(self.design, e))
        if key == "neweywest":
            return replace(self, _sandwich=covariance.newey_west(self.design, e, lags))
        labels: Any = self.data.row_labels
        if is_pandas(labels, "Index"):
            shared_index(X=labels.to_series(), groups=groups)
        return replace(self, _sandwich=covariance.clustered(self.design, e, groups))

    def summary(self, level: float = 0.95) -> Summary:
        """The table of weights, standard errors, tests and intervals, as text or HTML.

        Parameters
        ----------
        level : float
            The confidence level, strictly between 0 and 1.
        """
        return regression_table(self, check_number(level, "level", 0, 1, strict=True))

    @property
    def _df(self) -> int:
        return self.df_residual if self._sandwich is None else self._sandwich.df

    @property
    def _filling(self) -> Array:
        return np.eye(self.rank) if self._sandwich is None else self._sandwich.filling

    @property
    def _root(self) -> Array:
        """C with CCᵀ = (XᵀX)⁻¹: row j gives parameter j from the coordinates of Q."""
        _ = self.sigma
        if self.rank < len(self.params):
            raise ValueError(
                "The columns are linearly dependent, so the data do not determine the weights and "
                "they have no standard errors. ols names the columns to drop."
            )
        return self.design.root

    def _require_noise(self) -> None:
        if self.is_exact:
            raise ValueError("The fit is exact, so there is no noise to test the weights against.")

    def _standard_errors(self, combinations: Array) -> Array:
        """Of each row's combination of the coordinates of Q."""
        lengths, sandwich = row_norms(combinations), self._sandwich
        if sandwich is None:
            return self.sigma * lengths
        units = combinations / (lengths + TINY)[:, None]
        errors = self.sigma * lengths * np.sqrt(sandwich.variances(units))
        return _masked(errors, sandwich.undefined(units)) if sandwich.lone_rows else errors

    def _mean_stderr(self, rows: Array) -> Array:
        _ = self._root
        blocks = [rows[part] for part in row_slices(*rows.shape)] or [rows]
        whitened = (self.design.whiten(self._in_design_columns(block)) for block in blocks)
        parts = [self._standard_errors(block) for block in whitened]
        return (np.ma if any(map(np.ma.isMaskedArray, parts)) else np).concatenate(parts)

    def _in_design_columns(self, rows: Array) -> Array:
        return rows

    def _interval(self, centre: Array, stderr: Array, level: float) -> Array:
        level = check_number(level, "level", 0, 1, strict=True)
        t = scipy.special.stdtrit(self._df, (1 - level) / 2)  # negative
        bounds = (centre + np.array([[t], [-t]]) * stderr).T
        if not all_finite(np.ma.filled(bounds, 0.0)):
            raise ValueError("The interval overflows in these units. Rescale X or y.")
        return bounds

    def _positions(self, names: str | Sequence[str]) -> list[int]:
        wanted = [str(name) for name in np.atleast_1d(np.asarray(names, dtype=object))]
        position = {name: j for j, name in enumerate(self.param_names)}
        if not wanted or not set(wanted) <= position.keys():
            raise ValueError(f"Name some of {listed(self.param_names)} to test, not {names!r}.")
        return sorted({position[name] for name in wanted})

    def _facts(self) -> Sequence[tuple[str, str]]:
        robust = [] if self._sandwich is None else [("standard errors", self.covariance_type)]
        return [*super()._facts(), *robust]


def _masked(values: Array, undefined: Any) -> Array:
    if not undefined.any():
        return values
    return np.ma.masked_array(np.where(undefined, np.nan, values), undefined, fill_value=np.nan)
