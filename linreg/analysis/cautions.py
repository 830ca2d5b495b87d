"""What a reader must know before trusting the figures, each with what to do about it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from linreg.analysis.comparison import MEAN
from linreg.analysis.document import figures
from linreg.analysis.intervals import errors_needed
from linreg.analysis.selection import last_word
from linreg.analysis.stand_ins import StandIns
from linreg.analysis.study import Study
from linreg.analysis.weights import LEVEL
from linreg.estimators.summary import format_number
from linreg.prose import pct
from linreg.tables import Table
from linreg.tables.messages import LEADING_ZEROS, listing, quote


def cautions(study: Study, table: Table, stand_ins: StandIns) -> list[str]:
    """The warnings that apply, as plain sentences, the gravest first."""
    used = [encoder.column for encoder in study.prepared.recipe.used]
    return [
        *study.selection.warnings,
        *stand_ins.warnings(dict.fromkeys([*study.selection.fold_labels, *used])),
        *_on_the_model(study),
        *_on_the_target(study),
        *_on_the_rows(study, table),
        *_on_the_columns(study, table),
        *_on_the_folds(study, table),
        *_on_the_intervals(study),
    ]


def _held_out_errors(study: Study) -> np.ndarray:
    return study.actual - study.comparison.predicted[study.main]


def _on_the_model(study: Study) -> Iterator[str]:
    n, p = study.prepared.X.shape
    rmse = study.scores.rmse
    if study.prepared.least_squares is None:
        yield (
            f"Least squares has no unique solution: there are {p:,} terms and an intercept, but "
            f"only {n - study.copies:,} distinct rows. The fit is ridge, with λ chosen by "
            "cross-validation; “least squares” in the comparison is the minimum-norm solution."
        )
    elif n == p + 1:
        yield "The fit has as many weights as rows, so fitting them all proves nothing."
    if not study.beats(study.main, MEAN) and study.scores.r_squared[study.main] < 0.5:
        yield f"On held-out rows {study.main} is not clearly better than guessing the mean."
    if best := study.better:
        yield (
            f"The held-out RMSE of {best} is {pct(1 - rmse[best] / rmse[study.main])} smaller than "
            f'that of {study.main}. To use it, pass model="{best}" to predict.'
        )


def _on_the_target(study: Study) -> Iterator[str]:
    y, name = study.selection.target, quote(study.request.target)
    if ((y == y.min()) | (y == y.max())).all():
        yield (
            f"{name} takes only two values. A line can estimate the share of each, but may pass "
            "beyond them, and its intervals say little; logistic regression suits such a target."
        )
        return
    distinct, times = np.unique(y, return_counts=True)
    for inwards, word in ((-1, "largest"), (1, "smallest")):
        values, counts = distinct[::inwards], times[::inwards]
        # A pile-up, rather than coarse values: none of the next values along is nearly as common.
        if counts[0] >= max(10, len(y) / 100) and counts[0] > 3 * counts[1 : counts[0]].max():
            yield (
                f"{counts[0]:,} rows ({pct(counts[0] / len(y), 1)}) have exactly the {word} value "
                f"of {name}, {_plain(values[0])}. If it was cut off there, the weights are "
                "pulled towards zero and predictions near that value cannot be trusted."
            )
    if study.request.log or y.min() <= 0 or study.is_exact:
        return
    predicted, sizes = study.comparison.predicted[study.main], np.abs(_held_out_errors(study))
    low, _, high = np.array_split(sizes[np.argsort(predicted, kind="stable")], 3)
    signs = []
    if len(low) >= 20 and np.median(high) > 1.5 * np.median(low) > 0:
        ratio = np.median(high) / np.median(low)
        signs.append(f"errors are {ratio:.1f} times as large for high predictions as for low ones")
    if negative := np.count_nonzero(predicted < 0):
        signs.append(f"the held-out prediction is negative for {negative:,} of the rows")
    if signs:
        yield (
            f"{name} is always positive, and {listing(signs)}. Try log=True, and compare the "
            "held-out errors."
        )


def _plain(value: float) -> str:
    return f"{value:,.0f}" if value % 1 == 0 and abs(value) < 1e15 else format_number(value)


def _on_the_rows(study: Study, table: Table) -> Iterator[str]:
    rows, lost = study.selection.features, len(study.selection.rows_left_out)
    if lost > len(rows) / 20:
        yield (
            f"{lost:,} of {lost + len(rows):,} rows could not be used. If they differ from the "
            "rest, the fit does not describe them."
        )
    squares = _held_out_errors(study) ** 2
    if len(squares) >= 100 and not study.is_exact:
        largest = np.flatnonzero(squares >= np.partition(squares, -3)[-3])
        worst = largest[np.argsort(-squares[largest], kind="stable")[:3]]
        if (share := squares[worst].sum() / squares.sum()) > 0.1 + 30 / len(squares):
            place = table.place(rows.index[study.comparison.rows[np.sort(worst)]])
            rest = np.sqrt(np.delete(squares, worst).mean())
            yield (
                f"Three rows ({place}) make {pct(share)} of the held-out squared error; on the "
                f"rest the RMSE is {figures(rest)}. Check them, and compare models by their median "
                "error too."
            )


def _on_the_columns(study: Study, table: Table) -> Iterator[str]:
    rows = study.selection.features
    numbers = [term.column for term in study.prepared.recipe.terms if term.is_measure]
    padded = {note.column for note in table.notes if note.text == LEADING_ZEROS}
    if codes := [name for name in numbers if name in padded]:
        yield (
            f"Leading zeros suggest codes in {listing(codes, quoted=True)}, which went into the "
            "fit as quantities. If their order and spacing mean nothing, list them in "
            "categories=[...]."
        )
    counters = [name for name in numbers if name != study.request.time and _counts_rows(rows[name])]
    if counters and rows.shape[1] > 1 and study.request.features is None:
        yield (
            f"{listing(counters, quoted=True)} goes up by one with each row. If it only numbers "
            "the rows, name it in exclude=[...]."
        )


def _counts_rows(values: pd.Series) -> bool:
    return values.dtype == float and len(values) >= 20 and bool((np.diff(values) == 1).all())


def _on_the_folds(study: Study, table: Table) -> Iterator[str]:
    if study.request.fold_columns or study.is_exact:
        return
    errors = pd.Series(_held_out_errors(study)).rank()
    if len(errors) >= 50 and errors.nunique() > 2:
        likeness = errors.autocorr()
        if likeness > max(0.25, 3 / np.sqrt(len(errors))):
            yield (
                f"Neighbouring rows have similar errors (rank correlation {likeness:.2f}). Unless "
                "the table is merely sorted by the target, they share a place, time or source: "
                "shuffled folds then understate the error for a new one, and the weights' "
                "intervals are too narrow. Pass group= or time=."
            )
    for name, values in table.data.items():
        if last_word(values) == "id" and 10 <= values.nunique() < 0.9 * values.count():
            yield (
                f"Several rows share each {quote(name)}, and shuffled folds split them. To measure "
                f"the error for a new one, pass group={quote(name)}."
            )
    rows = study.selection.features
    if dates := [name for name in rows if table.kinds[name] == "date"]:
        yield (
            "Shuffled folds predict the past from the future. To measure the error of a forecast, "
            f"pass time={quote(dates[0])}."
        )


def _on_the_intervals(study: Study) -> Iterator[str]:
    intervals = study.model().intervals
    units = min(intervals.units, len(intervals.scores))
    if units < errors_needed(LEVEL):
        what = "groups" if study.request.group else "held-out rows"
        yield (
            f"{units} {what} are too few to show the tails of the errors, so the prediction "
            "intervals lean on a normal distribution, and the ranking of the models is rough."
        )
    elif not study.is_exact:
        coverage = intervals.coverage(LEVEL)
        short = coverage[coverage.inside < LEVEL - 0.02 - 3 * np.sqrt(0.05 / coverage.rows)]
        if len(short):
            yield (
                f"The {pct(LEVEL)} prediction intervals held only {pct(short.inside.iloc[0])} of "
                f"held-out rows ({short.index[0]}). The errors differ from fold to fold, so expect "
                "the same of new rows."
            )
