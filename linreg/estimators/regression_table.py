"""The table that ``summary()`` shows: whatever is defined, and a note on whatever is not."""

from typing import TYPE_CHECKING, Any

import numpy as np

from linreg.estimators.summary import Summary, format_number, format_r_squared
from linreg.inputs import listed

if TYPE_CHECKING:
    from linreg.estimators.inference import LeastSquaresFit


def regression_table(fit: "LeastSquaresFit", level: float) -> Summary:
    """A row for each term, the figures of the whole fit, and notes."""
    columns = {"term": fit.param_names, "weight": _cells(fit._shown_params(), format_number)}
    facts, notes = list(fit._facts()), []
    if not fit.has_intercept and fit.data.y.any():
        uncentred = 1 - fit.rss / fit._sum_of_squares(fit.data.y)
        facts.append(("uncentred R²", format_r_squared(uncentred)))
        notes.append("R² compares the fit with the mean of y; the uncentred R² compares it with 0.")
    try:
        tvalues = fit.tvalues
    except ValueError as reason:
        notes.append(str(reason))
    else:
        lower, upper = fit.conf_int(level).T
        columns["std. error"] = _cells(fit.stderr, _short)
        columns["t"] = _cells(tvalues, _statistic)
        columns["p"] = _cells(fit.pvalues, _pvalue)
        columns[f"lower {100 * level:.10g}%"] = _cells(lower, _short)
        columns[f"upper {100 * level:.10g}%"] = _cells(upper, _short)
        if fit.tss:
            facts.append(("adjusted R²", format_r_squared(fit.adjusted_r_squared)))
        facts += [("s", _short(fit.sigma)), ("degrees of freedom", f"{fit.df_residual:,}")]
        if np.ma.is_masked(tvalues):
            notes.append(
                "A row with leverage 1 is fitted exactly whatever its noise, so standard errors "
                f"that depend on it are undefined. Such rows: {listed(fit.unit_leverage_rows)}."
            )
        try:
            test = fit.f_test()
        except ValueError as reason:
            notes.append(str(reason))
        else:
            facts += [(f"F{test.df}", _statistic(test.statistic)), ("p of F", _pvalue(test.pvalue))]
    rows = list(zip(*columns.values(), strict=True))
    return Summary(f"{fit.method} for {fit.data.target}", list(columns), rows, facts, notes)


def _cells(values: Any, format_: Any) -> list[str]:
    # A masked array lists its undefined entries as None.
    return ["undefined" if value is None else format_(value) for value in values.tolist()]


def _short(value: float) -> str:
    return format_number(value, 4)


def _statistic(value: float) -> str:
    return f"{value:z,.2f}" if abs(value) < 1e6 else f"{value:.3g}"


def _pvalue(value: float) -> str:
    return "<0.0001" if value < 0.0001 else f"{value:.4f}"
