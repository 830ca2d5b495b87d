"""The statistics of chapter 10, gathered for one fit."""

from collections.abc import Mapping, Sequence, Set, Sized
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linreg.diagnostics import residual_tests, wording
from linreg.diagnostics.finding import Finding
from linreg.diagnostics.residual_tests import NEGLIGIBLE, ResidualTest, Untestable
from linreg.display import Display, escape
from linreg.estimators.least_squares import LeastSquaresFit
from linreg.estimators.polynomial import PolynomialFit
from linreg.inputs import Array, read_only
from linreg.linalg.blocks import row_norms, row_squares, weighted_mean
from linreg.linalg.design import factorise


def diagnose(fit: LeastSquaresFit, *, rows: Sequence[Any] | None = None) -> "Diagnosis":
    r"""Look for evidence against :math:`\varepsilon \sim N(0, \sigma^2 I)` in a fit's residuals.

    Parameters
    ----------
    fit : LeastSquaresFit
        A fit from ``ols``, ``polynomial`` or ``min_norm``. If its rows are weighted, the tests
        look at :math:`\sqrt{\omega_i}\, e_i`.
    rows : sequence, optional
        A label for each of the n rows, by which the findings name them. The default is the index
        of the table that was fitted, or positions from 0.

    Returns
    -------
    Diagnosis
        The statistics, and for each assumption a finding in plain words.

    Examples
    --------
    >>> from linreg import ols
    >>> diagnosis = diagnose(ols([1, 2, 3, 4, 5, 6], [1, 2, 4, 3, 8, 3]))
    >>> diagnosis.breusch_pagan
    Breusch–Pagan (Koenker's form) = 3.183, p = 0.074
    >>> diagnosis.finding("equal variance").verdict
    'nothing found'
    """
    if not isinstance(fit, LeastSquaresFit):
        raise ValueError(
            f"diagnose needs a fit from ols, polynomial or min_norm, not a {type(fit).__name__}: "
            "its tests hold for least-squares residuals only. Try diagnose(ols(X, y))."
        )
    if rows is None:
        return Diagnosis(fit, fit.data.row_labels)
    if isinstance(rows, str | Set | Mapping) or not isinstance(rows, Sized) or len(rows) != fit.n:
        raise ValueError(f"rows needs one label for each of the fit's {fit.n:,} rows.")
    return Diagnosis(fit, np.array(rows, dtype=object))  # a copy, looked up by position


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis(Display):
    """What the residuals of a least-squares fit say about its assumptions; see :func:`diagnose`.

    Each statistic is computed when it is first read. One that does not exist, as when the fit is
    exact, raises a ``ValueError`` that says why. ``findings`` reports that reason instead.

    Examples
    --------
    >>> from linreg import datasets, ols
    >>> houses = datasets.four_houses()
    >>> diagnosis = diagnose(ols(houses.area, houses.cost))
    >>> diagnosis.leverage.round(2)
    array([0.4 , 0.35, 0.98, 0.28])
    >>> [finding.topic for finding in diagnosis.problems]
    ['influence']
    """

    fit: LeastSquaresFit
    row_labels: Any

    @cached_property
    def curvature(self) -> ResidualTest:
        r"""The larger squared t value, by HC3, of adding :math:`c^2` or :math:`|c|` as a column.

        Here c holds the centred fitted values, and the p-value is doubled for the two tries. The
        ``effect`` is the share of RSS that the column would remove.
        """
        return residual_tests.curvature(self._testable, self.fit.fitted, self.fit.design)

    @cached_property
    def durbin_watson(self) -> float:
        r""":math:`\sum_i (e_i - e_{i-1})^2 / \sum_i e_i^2`. It depends on the order of the rows."""
        return residual_tests.durbin_watson(self._scaled_residuals)

    @cached_property
    def serial_correlation(self) -> ResidualTest:
        """``durbin_watson`` with a two-sided p-value, from a beta approximation.

        Its ``effect`` estimates the correlation between the errors of neighbouring rows.
        """
        return residual_tests.serial_correlation(self._testable, self.fit.design)

    @cached_property
    def breusch_pagan(self) -> ResidualTest:
        r"""Breusch–Pagan in Koenker's form, the :math:`nR^2` of :math:`e_i^2` on the features.

        Its ``effect`` is the ratio of typical residuals between the rows that this regression
        predicts to be noisier than average and the rest.
        """
        e, design = self._testable, self.fit.design
        if design.weights is not None or not design.intercept:
            design = factorise(design.X, intercept=True, weights=None)
        return residual_tests.breusch_pagan(e, design)

    @cached_property
    def shapiro_wilk(self) -> ResidualTest:
        """SciPy's Shapiro–Wilk test on the residuals. Its ``effect`` is 1 − W.

        Beyond 5,000 rows the p-value is too large: a small one still counts as evidence.
        """
        if np.ptp(self._testable) <= NEGLIGIBLE:
            raise Untestable("The residuals are all equal, so they have no shape to test.")
        return residual_tests.shapiro_wilk(self._testable)

    @cached_property
    def vif(self) -> Array:
        """The variance inflation factors :math:`1/(1 - R_j^2)`; shape (p,).

        Without an intercept :math:`R_j^2` is uncentred, as the variance of that model requires.
        """
        if not self.fit.design.full_rank:
            raise Untestable("Some columns are exactly dependent, so their VIFs are infinite.")
        if isinstance(self.fit, PolynomialFit):
            return read_only(_vif_of_powers(self.fit))
        # The diagonal of the inverse correlation matrix: one inverse replaces p regressions.
        return read_only(row_squares(self.fit.design.whitener))

    @property
    def leverage(self) -> Array:
        """The diagonal :math:`h_i` of the hat matrix; shape (n,)."""
        return self.fit.leverage

    @cached_property
    def studentised_residuals(self) -> np.ma.MaskedArray:
        r""":math:`e_i / (s\sqrt{1 - h_i})`; shape (n,), masked where the leverage is 1."""
        return self._masked(self._studentised)

    @cached_property
    def cooks_distance(self) -> np.ma.MaskedArray:
        r""":math:`e_i^2 h_i / (d s^2 (1 - h_i)^2)`; shape (n,), masked where the leverage is 1."""
        if self.fit.rank == 0:
            raise Untestable("Every column is zero, so there is no fit for a row to move.")
        return self._masked(self._studentised**2 * self.leverage / (self.fit.rank * self._slack))

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """A finding for each assumption, then one on influence and one on omitted variables."""
        return tuple(self.finding(topic) for topic in wording.TOPICS)

    @property
    def problems(self) -> tuple[Finding, ...]:
        """The findings whose verdict is "found"."""
        return tuple(finding for finding in self.findings if finding.verdict == "found")

    def finding(self, topic: str) -> Finding:
        """The finding on one topic.

        Parameters
        ----------
        topic : str
            One of "linearity", "independence", "equal variance", "normality", "collinearity",
            "influence" and "omitted variables".
        """
        if topic not in tuple(wording.TOPICS):
            raise ValueError(f"topic must be one of {', '.join(wording.TOPICS)}; got {topic!r}.")
        return wording.describe(self, topic)

    def __repr__(self) -> str:
        return "\n\n".join([*map(repr, self.findings), wording.caveat(self.fit)])

    def to_html(self) -> str:
        findings = "".join(finding.to_html() for finding in self.findings)
        caveat = f'<div style="font-size:.9em">{escape(wording.caveat(self.fit))}</div>'
        return f'<div class="linreg-diagnosis">{findings}{caveat}</div>'

    def to_markdown(self) -> str:
        findings = [finding.to_markdown() for finding in self.findings]
        return "\n\n".join([*findings, wording.caveat(self.fit)])

    @cached_property
    def _scaled_residuals(self) -> Array:
        """The weighted residuals, with a mean square of 1."""
        if self.fit.df_residual == 0:
            raise Untestable("No degrees of freedom are left, so the fit passes through every row.")
        if self.fit.is_exact:
            raise Untestable("The fit is exact: its residuals are only rounding error.")
        e = self.fit.weighted_residuals / np.abs(self.fit.weighted_residuals).max()
        return e / np.sqrt(e @ e / len(e))

    @property
    def _testable(self) -> Array:
        if self.fit.df_residual == 1:
            raise Untestable("With one degree of freedom, X alone fixes the residuals' pattern.")
        return self._scaled_residuals

    @cached_property
    def _slack(self) -> Array:
        """1 − h, which is NaN where dividing by it has no meaning."""
        return np.where(self.leverage < 1, 1 - self.leverage, np.nan)

    @cached_property
    def _studentised(self) -> Array:
        return self._scaled_residuals * np.sqrt(self.fit.df_residual / self.fit.n / self._slack)

    def _masked(self, values: Array) -> np.ma.MaskedArray:
        return np.ma.MaskedArray(read_only(values), mask=self.leverage == 1, fill_value=np.nan)


def _vif_of_powers(fit: PolynomialFit) -> Array:
    """Sⱼⱼ(G⁻¹)ⱼⱼ for x, x², …, whose VIFs differ from those of the columns that were factorised."""
    X, weights = fit.data.X, fit.data.weights
    centred = X - weighted_mean(X, weights) if fit.has_intercept else X
    spreads = row_norms(centred.T if weights is None else centred.T * np.sqrt(weights))
    root = fit._basis.expansion() @ fit.design.root
    return row_squares(spreads[:, None] * root[fit.has_intercept :])
