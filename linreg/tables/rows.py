"""Remove what is in the grid but is not an observation: blank rows, totals and footnotes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from .cells import Cells, Mask, as_text, holds_numbers, is_missing, is_value
from .layout import Grid
from .messages import listing, skipped
from .readings import as_numbers

_TOTAL = re.compile(
    r"(grand |sub-? ?)?totals?( ?\(.*\))?:?|(sum|summe|gesamt|totaal|totale):?", re.I
)
_SUMMARY = re.compile(rf"{_TOTAL.pattern}|(average|avg|mean|median):?|.+ total|total .+", re.I)
_REMARK = re.compile(r"#\s|\*|(source|notes?|generated|exported)\b.*[: ]", re.I)
FOOTER_ROWS = 30
# A label that is on more rows than this, or than a fifth of them, is a category.
MOST_SUMMARIES = 1000


def observations(grid: Grid) -> Grid:
    """The grid without the rows, and the unnamed empty columns, that hold no data."""
    cells, notes = grid.cells, list(grid.notes)
    empty = [name for name in grid.unnamed if _blank(cells[name]).all()]
    if empty:
        cells = cells.drop(columns=empty)
        notes = [note for note in notes if note.column not in empty]
    if cells.empty:
        return replace(grid, cells=cells)

    def drop(rows: Mask, reason: str, *, quoting: bool = True) -> None:
        nonlocal cells
        if rows.any():
            if quoting:
                firsts = [next(filter(None, _row(cells, i))) for i in np.flatnonzero(rows)[:5]]
                reason += f" ({listing(dict.fromkeys(firsts), quoted=True)})"
            notes.extend(skipped(cells.index[rows], reason, grid.noun))
            cells = cells[~rows]

    drop(_blank_rows(cells), "empty", quoting=False)
    if grid.noun == "line" and len(cells):
        drop(_repeated_headers(cells, grid.unnamed), "the header again", quoting=False)
        drop(_remarks(cells), "not data")
    if len(cells) > 2:
        drop(_summaries(cells), "a summary of other rows")
        drop(_unlabelled_total(cells), "the sum of the rows above", quoting=False)
    return replace(grid, cells=cells, notes=notes)


def _row(cells: pd.DataFrame, i: int) -> list[str]:
    return [as_text(cell) for cell in cells.iloc[i].tolist()]


def _blank(column: pd.Series) -> Mask:
    blank = column.isna().to_numpy(copy=True)
    if column.dtype.kind == "O":
        blank |= np.array([type(c) is str and not c.strip() for c in column.tolist()], bool)
    return blank


def _blank_rows(cells: pd.DataFrame) -> Mask:
    """Each column is looked at only on the rows that all those before it left blank."""
    suspects = np.arange(len(cells))
    for j in np.argsort([dtype.kind == "O" for dtype in cells.dtypes], kind="stable"):
        suspects = suspects[_blank(cells.iloc[suspects, j])]
        if not suspects.size:
            break
    return _mask(len(cells), suspects)


def _mask(size: int, positions: NDArray[np.intp] | list[int]) -> Mask:
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask


def _repeated_headers(cells: pd.DataFrame, unnamed: frozenset[str]) -> Mask:
    """Rows that repeat the names, as where two files were joined end to end."""
    named = [name for name in cells.columns if name not in unnamed]
    if len(named) < 2 or any(holds_numbers(cells[name]) for name in named):
        return _mask(len(cells), [])
    suspects = np.arange(len(cells))
    for name in named:
        same = [as_text(cell) == name for cell in cells[name].iloc[suspects].tolist()]
        suspects = suspects[np.array(same, bool)]
    return _mask(len(cells), suspects)


def _remarks(cells: pd.DataFrame) -> Mask:
    """Footnotes under the table, and comments or rules within it: words with no value beside."""
    found = []
    for i in range(len(cells) - 1, max(len(cells) - FOOTER_ROWS, 0), -1):
        first, *rest = written = list(filter(None, _row(cells, i)))
        sparse = not rest and cells.shape[1] > 2 and not is_value(first) and " " in first
        if not sparse and not (_REMARK.match(first) and not any(map(is_value, written[2:]))):
            break
        if len(written) == cells.shape[1] and any(map(is_value, rest)):
            break
        found.append(i)
    if cells.iloc[:, 0].dtype.kind == "O":
        for i, cell in enumerate(cells.iloc[:, 0].tolist()):
            if type(cell) is str and cell.startswith(("# ", "---", "===")):
                found += [] if any(map(is_value, _row(cells, i))) else [i]
    return _mask(len(cells), found)


def _summaries(cells: pd.DataFrame) -> Mask:
    """Rows labelled as totals or averages, where something besides the label bears that out.

    The label alone is not enough: "Average" is a grade, and "Total" an oil company.
    """
    worded = [name for name, dtype in cells.dtypes.items() if dtype.kind == "O"]
    labelled: dict[int, tuple[str, str]] = {}
    for name in worded:
        texts = {cell for cell in cells[name].tolist() if type(cell) is str}
        labels = [text for text in texts if len(text) < 60 and _SUMMARY.fullmatch(text.strip())]
        rows = np.flatnonzero(cells[name].isin(labels)) if labels else []
        if len(rows) <= min(MOST_SUMMARIES, max(len(cells) / 3, 2)):
            labelled |= {int(i): (name, cells[name].iloc[i].strip()) for i in rows}
    if not labelled:
        return _mask(len(cells), [])

    others = ~_mask(len(cells), list(labelled))
    if not others.any():
        return others
    numbers = {name: _numbers(cells[name]) for name in cells.columns}
    numeric = {name: x for name, x in numbers.items() if np.isfinite(x[others]).mean() > 0.5}
    always_filled = [
        n for n in cells.columns if n not in numeric and not _blank(cells[n])[others].any()
    ]
    last = np.flatnonzero(others)[-1]
    found, previous = [], 0
    for i, (name, label) in sorted(labelled.items()):
        row = dict(zip(cells.columns, _row(cells, i), strict=True))
        out_of_place = name in numeric or any(not row[n] for n in always_filled)
        final = i > last and _TOTAL.fullmatch(label) and (cells[name] == label).sum() <= 1
        spans = (slice(0, i), slice(previous, i), slice(i, None))
        adds_up = any(_summarises(numeric, i, span, others) for span in spans)
        if adds_up or final or (out_of_place and (i > last or _TOTAL.fullmatch(label))):
            found.append(i)
        previous = i
    return _mask(len(cells), found)


def _numbers(column: pd.Series) -> NDArray[np.float64]:
    """A column's numbers, read loosely: enough to check a total."""
    if holds_numbers(column):
        return column.to_numpy(float, na_value=np.nan)
    cells = Cells.of(column.astype(str), "row")
    reading = as_numbers(cells, cells.spelt({""}))
    return reading.values(reading.evidence() is not False)[cells.codes]


def _summarises(numeric: dict[str, NDArray[np.float64]], i: int, span: slice, others: Mask) -> bool:
    """Whether most of row i's numbers are the sums, or the means, of the other rows in a span."""
    sums = means = tested = 0
    for column in numeric.values():
        parts = column[span][others[span] & np.isfinite(column[span])]
        if np.isfinite(column[i]) and len(parts) > 1 and parts.any():
            tested += 1
            sums += np.isclose(column[i], parts.sum(), rtol=1e-6, atol=0)
            means += np.isclose(column[i], parts.mean(), rtol=1e-3, atol=0)
    # A row of data often lies at a mean, so a mean counts only on the last rows.
    return 2 * sums > tested or (2 * means > tested and not others[i:].any())


def _unlabelled_total(cells: pd.DataFrame) -> Mask:
    """The last row, if it has no words, and its numbers are all sums of the columns above."""
    nothing, matches = _mask(len(cells), []), 0
    row = _row(cells, -1)
    if len(cells) < 5 or not all(is_missing(cell) or is_value(cell) for cell in row):
        return nothing
    for name, cell in zip(cells.columns, row, strict=True):
        if not is_missing(cell):
            column = _numbers(cells[name])
            if not np.isclose(column[-1], np.nansum(column[:-1]), rtol=1e-6, atol=0):
                return nothing
            matches += np.count_nonzero(np.nan_to_num(column[:-1])) > 2
    # A lone match may be chance, unless the rest of the row was left blank.
    enough = matches >= (1 if "" in row else 2)
    return _mask(len(cells), [-1]) if enough else nothing
