"""The sections of a report, in words."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from linreg.analysis.comparison import MEAN
from linreg.analysis.document import Bullets, Folded, Grid, Heading, Paragraph, figures
from linreg.analysis.study import ROUNDING, Study
from linreg.analysis.weights import LEVEL
from linreg.diagnostics.wording import HIGH_VIF, caveat
from linreg.display import Display
from linreg.prose import num, pct
from linreg.tables.messages import listing, quote

if TYPE_CHECKING:
    from linreg.analysis.report import Report

WEIGHTS_SHOWN, SHOWN_PER_COLUMN, COLUMNS_SHOWN = 15, 4, 12


def _noise(study: Study) -> float:
    return ROUNDING * float(study.scores.rmse[MEAN])


def _r_squared(value: float) -> str:
    return num(value, 3) if value > -10 else "below −10"


def overview(report: "Report", study: Study) -> list[str]:
    """The result in a few sentences."""
    request, scores, (n, p) = study.request, study.scores, study.prepared.X.shape
    target, own = quote(request.target), scores.loc[study.main]
    return [
        f"{study.main.capitalize()} for {'the logarithm of ' * request.log}{target}, on {n:,} of "
        f"{n + len(report.rows_left_out):,} rows and {report.columns.used.sum():,} of "
        f"{len(report.columns) - 1:,} other columns, which make {p:,} term{'s' * (p != 1)}.",
        "On rows that it had not seen, its root mean squared error (RMSE) was "
        f"{figures(own.rmse, _noise(study))}, against {figures(scores.rmse[MEAN])} for guessing "
        f"the mean (R² {_r_squared(own.r_squared)}). Half of its errors were within "
        f"{figures(own.median_error, _noise(study))}.",
    ]


def summary(report: "Report", study: Study) -> Iterator[Display]:
    yield Paragraph(" ".join(overview(report, study)))
    if report.cautions:
        yield Heading("Before you rely on it")
        yield Bullets(report.cautions)


def accuracy(report: "Report", study: Study) -> Iterator[Display]:
    from linreg.plots.analysis import held_out

    noise, scores = _noise(study), report.scores
    yield Heading("How well it predicts")
    together = study.copies and not study.request.fold_columns
    yield Paragraph(
        f"{study.plan.description} {'Copies of a row stayed together. ' * bool(together)}Filling "
        "gaps, pooling rare levels, scaling and choosing λ were all redone inside each fold. "
        f"Errors are in the units of {quote(study.request.target)}."
    )
    yield Grid(
        ["model", "RMSE", "median error", "R²", "RMSE by fold"],
        "tnnnn",
        [
            [
                str(model),
                figures(row.rmse, noise),
                figures(row.median_error, noise),
                _r_squared(row.r_squared),
                f"{figures(row.best_fold, noise)} to {figures(row.worst_fold, noise)}",
            ]
            for model, row in scores.iterrows()
        ],
    )
    if study.is_exact:
        return
    if not any(study.beats(model, study.main) for model in scores.index):
        yield Paragraph(f"No other fit is clearly better than {study.main} across the folds.")
    yield held_out(report.held_out.prediction, report.held_out.actual, study.request.target)
    if len(coverage := report.coverage) and coverage.rows.iloc[0] >= 30:
        yield Paragraph(
            "Prediction intervals come from these held-out errors, so they widen where errors are "
            f"larger and lean where errors are skewed. This is where each fold's rows fell, "
            f"against {pct(LEVEL)} intervals set by the other folds."
        )
        yield Grid(
            ["predictions", "rows", "below", "inside", "above"],
            "tnnnn",
            [
                [str(name), num(rows), *(pct(share, 1) for share in shares)]
                for name, rows, *shares in coverage.itertuples()
            ],
        )


def weights(report: "Report", study: Study) -> Iterator[Display]:
    request, table = study.request, report.weights
    target, terms = quote(request.target), table.iloc[1:]
    yield Heading("The weights")
    meaning = (
        f"A weight w is a difference in the logarithm of {target}, shown here as a percentage, "
        "100(exp(w) − 1),"
        if request.log
        else f"A weight is the difference in {target}"
    )
    yield Paragraph(
        f"{meaning} between rows that are alike in every other term. It does not say what "
        f"changing a column would cause. {_on_intervals(table, study)}"
    )
    spread = study.prepared.X.std(ddof=0).to_numpy()
    noise = ROUNDING * study.prepared.y.std()
    size = np.abs(terms.weight.to_numpy()) * spread
    strength = size / np.maximum((terms.upper - terms.lower).to_numpy() * spread, noise)
    ranking = size if terms.lower.isna().all() else np.nan_to_num(strength, nan=-1)
    cells = [
        _weight_cells(row, request.log, noise / deviation)
        for row, deviation in zip(terms.itertuples(), spread, strict=True)
    ]
    header = ["term", "weight", f"{pct(LEVEL)} interval", "compares", "rows", "note"]
    if len(terms) > WEIGHTS_SHOWN:
        how = "largest for their spread" if terms.lower.isna().all() else "largest for their margin"
        owners = pd.Series([term.column for term in study.prepared.recipe.terms])
        owners = owners.iloc[np.argsort(-ranking.astype(np.float32), kind="stable")]
        top = owners.groupby(owners).head(SHOWN_PER_COLUMN).index[:WEIGHTS_SHOWN]
        yield Paragraph(
            f"Here are the weights that are {how}, at most {SHOWN_PER_COLUMN} from any column."
        )
        yield _without_blanks(header, "tnntnt", [cells[j] for j in top])
        yield Folded(f"All {len(terms):,} weights", _without_blanks(header, "tnntnt", cells))
    else:
        yield _without_blanks(header, "tnntnt", cells)
    intercept = table.weight.iloc[0]
    closing = (
        f"The intercept is {figures(intercept, noise)}: the fit where every term is 0, "
        "which may be far from any row."
    )
    if request.log:
        closing += (
            " The exponential of a predicted logarithm falls short of the mean, so predictions are "
            f"multiplied by {num(report.smearing, 3)}, the average of exp(residual)."
        )
    if terms.note.str.startswith("entangled").any():
        closing += (
            f" An entangled term (VIF above {HIGH_VIF}) is nearly a combination of others: its "
            "size and even its sign depend on which of them are in the model."
        )
    yield Paragraph(closing)


def _on_intervals(table: pd.DataFrame, study: Study) -> str:
    if table.lower.isna().all():
        return ""
    kinds = ["classical", "HC3"]
    kinds += ["clustered by group"] * bool(study.request.group)
    kinds += ["Newey–West"] * bool(study.request.time)
    return (
        f"Each interval is the widest of these: {listing(kinds)}. About one in twenty will miss by "
        "chance."
    )


def _weight_cells(row: tuple, log: bool, noise: float) -> list[str]:
    term, compares, rows, weight, lower, upper, note = row

    # A narrow interval gets enough digits for its ends to differ.
    width = upper - lower
    digits = (
        int(np.clip(2 + math.log10(abs(weight) / width), 3, 8))
        if min(width, abs(weight)) > noise
        else 3
    )

    def show(value: float) -> str:
        if not log or abs(value) <= noise:
            return figures(value, noise, digits)
        return (
            figures(100 * math.expm1(value), 0, digits) + "%"
            if abs(value) < 5
            else f"w = {figures(value)}"
        )

    interval = "" if math.isnan(lower) else f"{show(lower)} to {show(upper)}"
    return [term, show(weight), interval, compares, num(rows), note]


def _without_blanks(header: list[str], layout: str, rows: list[list[str]]) -> Grid:
    kept = [j for j, column in enumerate(zip(*rows, strict=True)) if any(column)]
    return Grid(
        [header[j] for j in kept],
        "".join(layout[j] for j in kept),
        [[row[j] for j in kept] for row in rows],
    )


def checks(report: "Report", study: Study) -> Iterator[Display]:
    from linreg.plots.diagnostics import panel

    yield Heading("Checks on the fit")
    fit = study.prepared.least_squares
    if fit is None or fit.df_residual == 0 or fit.is_exact:
        yield Paragraph(
            "The checks examine the residuals of least squares, and here there are none: it passes "
            "through every row."
        )
        return
    if study.prepared.X.index.name == "line":
        yield Paragraph("A row's number is its line in the file.")
    yield panel(report.diagnosis)
    for finding in report.diagnosis.findings:
        if finding.verdict in ("found", "slight") and (advice := _advice(finding.topic, study)):
            finding = replace(finding, advice=advice)
        yield finding
    yield Paragraph(caveat(fit))


def _advice(topic: str, study: Study) -> str | None:
    """What to do next, where `analyze` has done it already or has an option for it."""
    can_log = not study.request.log and study.selection.target.min() > 0
    logs = " A fit with log=True may suit the data better." * bool(can_log)
    folds = (
        "The folds and the weights' intervals in this report follow the column that you named. "
        "Look for a missing trend, season or place."
        if study.request.fold_columns
        else "If the rows come in groups or in order of time, pass group= or time=: the folds and "
        "the weights' intervals will then allow for it."
    )
    return {
        "linearity": "Plot report.fit.residuals against each feature, and add a column for a "
        "square, logarithm or product where they bend. List whole numbers that are codes or "
        f"grades in categories=[...].{logs}",
        "independence": folds,
        "equal variance": f"The intervals in this report already allow for it.{logs}",
        "normality": "The prediction intervals in this report do not assume normal errors. Check "
        f"the furthest rows for mistakes.{logs}",
    }.get(topic)


def inputs(report: "Report", study: Study) -> Iterator[Display]:
    columns = report.columns.drop(index=study.request.target)
    yield Heading("Rows and columns")
    yield Bullets(report.notes)
    for used, label in ((False, "left out"), (True, "used")):
        part = columns[columns.used == used]
        if part.empty:
            continue
        rows = [[str(name), kind * used, note] for name, kind, _, note in part.itertuples()]
        grid = _without_blanks([f"column {label}", "kind", "how" if used else "why"], "ttt", rows)
        yield grid if len(part) <= COLUMNS_SHOWN else Folded(f"{len(part):,} columns {label}", grid)
