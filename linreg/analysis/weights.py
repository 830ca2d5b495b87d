"""The weights in the data's units, with intervals that lean on as few assumptions as they can."""

import numpy as np
import pandas as pd

from linreg.analysis.study import Study
from linreg.diagnostics.wording import HIGH_VIF
from linreg.estimators.least_squares import LeastSquaresFit
from linreg.inputs import Array
from linreg.tables.messages import listing

LEVEL = 0.95


def weights_table(study: Study) -> pd.DataFrame:
    """A row for the intercept and for each term. A note says why an interval is absent."""
    fit, terms = study.model().fit, study.prepared.recipe.terms
    names = ["intercept", *fit.names]
    table = pd.DataFrame(
        {
            "compares": ["all terms 0", *(term.compares for term in terms)],
            "rows": [fit.n, *(term.rows for term in terms)],
            "weight": fit.params,
            "lower": np.nan,
            "upper": np.nan,
            "note": "",
        },
        pd.Index(names, name="term"),
    )
    if not isinstance(fit, LeastSquaresFit):
        return table.assign(note="shrunk by ridge, so no interval")
    if fit.df_residual == 0:
        return table.assign(note="no rows are left over to give an interval")
    margin = _widest_margin(fit, study)
    vif = np.append(1, (fit.design.whitener**2).sum(axis=1))
    flags = np.select(
        [np.isnan(margin) & (table.rows == 1), np.isnan(margin), vif > HIGH_VIF],
        ["rests on one row", "only one row tells it from other terms", "entangled"],
        "",
    )
    carried: dict[str, list[str]] = {}
    for term, sources in study.prepared.repeats.items():
        for source in sources:
            carried.setdefault(source, []).append(term.name)
    notes = [
        "; ".join(
            filter(None, [note, f"includes {listing(carried[name])}" if name in carried else ""])
        )
        for name, note in zip(names, flags, strict=True)
    ]
    return table.assign(lower=fit.params - margin, upper=fit.params + margin, note=notes)


def _widest_margin(fit: LeastSquaresFit, study: Study) -> Array:
    """Robust errors are noisy for a small category, so the classical ones serve as a floor."""
    versions = [fit, fit.with_covariance("HC3")]
    if study.request.time is not None:
        versions.append(fit.with_covariance("newey-west"))
    if study.request.group is not None:
        groups = study.selection.fold_labels[study.request.group]
        versions.append(fit.with_covariance("cluster", groups=pd.factorize(groups)[0]))
    uppers = [np.ma.filled(version.conf_int(LEVEL), np.nan)[:, 1] for version in versions]
    return np.max(uppers, axis=0) - fit.params
