"""Rows that sum up other rows, and would be wild outliers if they were fitted."""

import re
from collections import defaultdict

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.tables.cells import (
    Cells,
    Mask,
    blanks,
    holds_numbers,
    is_missing,
    is_value,
    mask_at,
    row_texts,
    text_columns,
)
from linreg.tables.numbers import is_number
from linreg.tables.readings import as_numbers

_TOTAL = re.compile(r"(grand |sub-? ?)?totals?( ?\(.*\))?:?|(sum|summe|gesamt|totale):?", re.I)
_MEAN = re.compile(r"(average|avg|mean|median):?", re.I)
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|{_MEAN.pattern}|.+ total|total .+", re.I)
# A label that is on more rows than this, or than a third of them, is a category.
MOST_SUMMARIES = 1000


def labelled_summaries(cells: pd.DataFrame) -> Mask:
    """Rows labelled as totals or averages, where something besides the label bears that out.

    The label alone is not enough: "Average" is a grade, and "Total" an oil company.
    """
    labelled = _labelled_rows(cells)
    rows = np.array(sorted({i for group in labelled.values() for i in group}), int)
    others = ~mask_at(len(cells), rows)
    if not rows.size or not others.any():
        return mask_at(len(cells), [])
    numbers = {name: _numbers(cells[name]) for name in cells.columns}
    numeric = {name: x for name, x in numbers.items() if np.isfinite(x[others]).mean() > 0.5}
    is_sum, is_mean, is_largest = _arithmetic(list(numeric.values()), rows, others)
    # A row of totals leaves blank the names and dates that every other row has.
    has_hole = mask_at(len(cells), [])
    for name in cells.columns.difference(list(numeric)):
        blank = blanks(cells[name])
        has_hole |= blank & ~blank[others].any()

    found: list[int] = []
    last = np.flatnonzero(others)[-1]
    for (name, label), group in labelled.items():
        at_end, out_of_place = group[0] > last, name in numeric or has_hole[group].all()
        if _MEAN.fullmatch(label):
            borne_out = at_end and (out_of_place or is_mean[group].all())
        elif _TOTAL.fullmatch(label):
            borne_out = (
                out_of_place or is_sum[group].mean() > 0.5 or (at_end and is_largest[group].all())
            )
        else:
            borne_out = is_sum[group].mean() > 0.5 or (at_end and out_of_place)
        found += group if borne_out else []
    return mask_at(len(cells), found)


def _labelled_rows(cells: pd.DataFrame) -> dict[tuple[str, str], list[int]]:
    """The positions of the rows that have each label, such as "Total", in each column."""
    labelled = defaultdict(list)
    for name in text_columns(cells):
        column = np.asarray(cells[name]).tolist()
        texts = {cell for cell in column if type(cell) is str}
        labels = {text for text in texts if len(text) < 60 and _SUMMARY.fullmatch(text.strip())}
        rows = [i for i, c in enumerate(column) if type(c) is str and c in labels] if labels else []
        if len(rows) <= min(MOST_SUMMARIES, max(len(cells) / 3, 2)):
            for i in rows:
                labelled[name, column[i].strip()].append(i)
    return labelled


def _numbers(column: pd.Series) -> NDArray[np.float64]:
    """A column's numbers, read loosely: enough to check a total."""
    if holds_numbers(column):
        return column.to_numpy(float, na_value=np.nan)
    cells = Cells.of(column.astype(str), "row")
    if not cells.might_hold(is_number):
        return np.full(len(column), np.nan)
    reading = as_numbers(cells, cells.spelt({""}))
    return reading.values(reading.evidence() is not False)[cells.codes]


def _arithmetic(
    columns: list[NDArray[np.float64]], rows: NDArray[np.intp], others: Mask
) -> tuple[Mask, Mask, Mask]:
    """Which of ``rows`` are mostly sums of other rows, mostly their means, or larger than all.

    A sum runs over the whole table, or back to the last of ``rows``, or on to the next.
    """
    tested, sums, means, largest = np.zeros((4, len(others)), int)
    for column in columns:
        counted = others & np.isfinite(column)
        parts, stated = np.where(counted, column, 0.0), column[rows]
        sections = np.add.reduceat(parts, [0, *rows])
        sizes = np.add.reduceat(counted, [0, *rows], dtype=int)
        sections[sizes < 2] = np.nan
        candidates = [sections[:-1], sections[1:], np.full(len(rows), parts.sum())]
        informative = np.isfinite(stated) & (stated != 0)
        tested[rows] += informative
        sums[rows] += informative & np.isclose(stated, candidates, rtol=1e-6, atol=0).any(axis=0)
        means[rows] += informative & np.isclose(stated, parts[counted].mean(), rtol=1e-3, atol=0)
        largest[rows] += np.abs(stated) > np.abs(parts).max()
    return 2 * sums > tested, 2 * means > tested, largest > 0


def unlabelled_total(cells: pd.DataFrame) -> Mask:
    """The last row, if it has no words, and its numbers are all sums of the columns above."""
    nothing, summed = mask_at(len(cells), []), []
    row = row_texts(cells, -1)
    if len(cells) < 5 or not all(is_missing(cell) or is_value(cell) for cell in row):
        return nothing
    for name, cell in zip(cells.columns, row, strict=True):
        if not is_missing(cell):
            column = _numbers(cells[name])
            if not np.isclose(column[-1], np.nansum(column[:-1]), rtol=1e-6, atol=0):
                return nothing
            parts = np.nan_to_num(column[:-1])
            summed += [parts / np.abs(parts).max()] if np.count_nonzero(parts) > 2 else []
    # One match may be chance, as in x = 1, 2, 3, 4, 10, and y = 2x would only repeat it.
    # It is enough only if the rest of the row was left blank.
    matches = np.linalg.matrix_rank(np.array(summed)) if summed else 0
    return mask_at(len(cells), [-1]) if matches >= (1 if "" in row else 2) else nothing
