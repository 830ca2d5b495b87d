"""What every estimator returns: weights, and what follows from them (chapters 1 and 2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite
from typing import Any

import numpy as np

from linreg.estimators.summary import Summarised, Summary, format_number, format_r_squared
from linreg.inputs import Array, Data, all_finite, read_new_rows, read_only
from linreg.linalg.blocks import sum_of_squares, weighted_mean

# A term this much smaller than y is rounding error, and is displayed as 0.
ROUNDING = 1e-14
MOST_TERMS_SHOWN = 30


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Fit(Summarised):
    r"""The fitted model :math:`\hat y = b + w_1 x_1 + \dots + w_p x_p`.

    A fit is immutable, and keeps its own read-only copy of the data.

    Attributes
    ----------
    data : Data
        The copy: ``data.X``, ``data.y`` and, if rows are weighted, ``data.weights``.
    coef : ndarray of shape (p,)
        The weights :math:`w_1, \dots, w_p`, in the data's units.
    intercept : float
        The intercept :math:`b`; 0 if the model has none.
    has_intercept : bool
        Whether an intercept was fitted.
    method : str
        How the weights were found.

    Examples
    --------
    >>> from linreg.inputs import read_data
    >>> data = read_data([1, 2, 3], [2, 4, 7])
    >>> slope = np.array([2.0])
    >>> guess = Fit(data=data, coef=slope, intercept=0.0, has_intercept=False)
    >>> guess.residuals, guess.predict([10])
    (array([0., 0., 1.]), array([20.]))
    """

    data: Data
    coef: Array
    intercept: float
    has_intercept: bool
    method: str = "Linear fit"

    def __post_init__(self) -> None:
        object.__setattr__(self, "coef", read_only(np.array(self.coef, dtype=np.float64)))
        object.__setattr__(self, "intercept", float(self.intercept))
        if not (isfinite(self.intercept) and all_finite(self.coef)):
            raise ValueError("The weights overflow in these units. Rescale X or y.")

    @property
    def n(self) -> int:
        """The number of rows."""
        return len(self.data.y)

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the features, in the order of ``coef``."""
        return self.data.names

    @property
    def param_names(self) -> tuple[str, ...]:
        """The names of the terms, in the order of ``params``."""
        return ("intercept", *self.names) if self.has_intercept else self.names

    @cached_property
    def params(self) -> Array:
        """The intercept, if there is one, then the weights; shape (d,)."""
        if not self.has_intercept:
            return self.coef
        return read_only(np.concatenate(([self.intercept], self.coef)))

    @cached_property
    def fitted(self) -> Array:
        r"""The fitted values :math:`\hat{\mathbf y}`; shape (n,)."""
        return read_only(self._evaluate(self.data.X))

    @cached_property
    def residuals(self) -> Array:
        r""":math:`\mathbf e = \mathbf y - \hat{\mathbf y}`; shape (n,)."""
        return read_only(self.data.y - self.fitted)

    @cached_property
    def rss(self) -> float:
        r""":math:`\sum_i e_i^2`, each term times its row's weight if rows are weighted."""
        return self._sum_of_squares(self.residuals)

    @cached_property
    def tss(self) -> float:
        r""":math:`\sum_i (y_i - \bar y)^2`, weighted like ``rss``."""
        shifted = self.data.y - self.data.y[0]  # exactly 0 for a constant y
        return self._sum_of_squares(shifted - weighted_mean(shifted, self.data.weights))

    @property
    def mse(self) -> float:
        """The mean squared error, RSS/n."""
        return self.rss / self.n

    @property
    def r_squared(self) -> float:
        """1 − RSS/TSS, with TSS about the mean whether or not there is an intercept."""
        if self.tss == 0:
            raise ValueError(f"R² is undefined: {self.data.target} is constant, so TSS is 0.")
        return 1 - self.rss / self.tss

    @np.errstate(over="ignore", invalid="ignore")  # an overflow is reported below
    def predict(self, X: Any) -> Array:
        r"""The predictions :math:`b + \mathbf{Xw}` for new rows; shape (m,).

        Parameters
        ----------
        X : array-like or DataFrame of shape (m, p)
            The new rows. If it and the fitted table both have column names, they are matched by
            name.
        """
        # A NaN or an infinity spoils its row's prediction, so there is no need to look for one
        # first, unless its weight is 0: a matrix product is free to skip that column.
        predictions = self._evaluate(self._read_rows(X, finite=self._has_zero_weight))
        if not all_finite(predictions):
            self._read_rows(X)  # names the cell, if one is to blame
            row = int(np.isfinite(predictions).argmin())
            raise ValueError(f"The prediction for row {row} overflows.")
        return predictions

    @cached_property
    def _has_zero_weight(self) -> bool:
        return not self.coef.all()

    @property
    def _input_names(self) -> tuple[str, ...]:
        """The columns that ``predict`` takes."""
        return self.names

    def _read_rows(self, X: Any, finite: bool = True) -> Array:
        return read_new_rows(X, self._input_names, self.data.named, finite)

    def _evaluate(self, X: Array) -> Array:
        predictions = X.dot(self.coef)
        predictions += self.intercept
        return predictions

    def _sum_of_squares(self, values: Array) -> float:
        return sum_of_squares(values, self.data.weights)

    def _facts(self) -> Sequence[tuple[str, str]]:
        """The named figures shown under the weights. A subclass may add its own."""
        negligible = self.rss <= ROUNDING**2 * self._sum_of_squares(self.data.y)
        rmse = "RMSE" if self.data.weights is None else "weighted RMSE"
        return [
            ("rows", f"{self.n:,}"),
            (rmse, format_number(0 if negligible else self.mse**0.5, 4)),
            ("R²", format_r_squared(self.r_squared) if self.tss else "undefined"),
        ]

    def _shown_params(self) -> Array:
        """``params``, with 0 for any term that adds nothing but rounding error."""
        sizes = np.sqrt(np.einsum("ij,ij->j", self.data.X, self.data.X) / self.n)
        if self.has_intercept:
            sizes = np.concatenate(([1.0], sizes))
        matters = np.abs(self.params) * sizes > ROUNDING * np.abs(self.data.y).max()
        return np.where(matters, self.params, 0.0)

    def _overview(self) -> Summary:
        terms = list(zip(self.param_names, self._shown_params(), strict=True))
        notes = []
        if len(terms) > MOST_TERMS_SHOWN:
            shown = [term for term in terms if term[1] != 0][:MOST_TERMS_SHOWN]
            zeros = sum(weight == 0 for _, weight in terms)
            if hidden := len(terms) - zeros - len(shown):
                notes.append(f"{hidden:,} more weights are in .params.")
            if zeros:
                notes.append(f"Weights that are 0 are not shown: {zeros:,}.")
            terms = shown
        rows = [(name, format_number(weight)) for name, weight in terms]
        title = f"{self.method} for {self.data.target}"
        return Summary(title, ("term", "weight"), rows, self._facts(), notes)
