"""Remove what is in the grid but is not an observation: blank rows, totals and footnotes."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from linreg.tables.cells import Mask, as_text, blanks, holds_numbers, is_value, mask_at, row_texts
from linreg.tables.layout import Grid
from linreg.tables.messages import listing, skipped
from linreg.tables.totals import labelled_summaries, unlabelled_total

_REMARK = re.compile(r"#\s|\*+\s?\w+ |```|(source|notes?) ?:|(generated|exported)\b.", re.I)
FOOTER_ROWS = 30


def observations(grid: Grid) -> Grid:
    """The grid without the rows, and the unnamed empty columns, that hold no data."""
    cells, notes = grid.cells, list(grid.notes)
    empty = [name for name in grid.unnamed if blanks(cells[name]).all()]
    if empty:
        cells = cells.drop(columns=empty)
        notes = [note for note in notes if note.column not in empty]
    if cells.empty:
        return replace(grid, cells=cells)

    def drop(rows: Mask, reason: str, *, quoting: bool = True) -> None:
        nonlocal cells
        if rows.any():
            if quoting:
                firsts = [
                    next(filter(None, row_texts(cells, i)), "") for i in np.flatnonzero(rows)[:5]
                ]
                reason += f" ({listing(dict.fromkeys(firsts), quoted=True)})"
            notes.extend(skipped(cells.index[rows], reason, grid.noun))
            cells = cells[~rows]

    drop(_blank_rows(cells), "empty", quoting=False)
    if grid.noun == "line" and len(cells):
        drop(_repeated_headers(cells, grid.unnamed), "the header again", quoting=False)
        drop(_remarks(cells), "not data")
    if len(cells) > 2:
        drop(labelled_summaries(cells), "a summary of other rows")
        drop(unlabelled_total(cells), "the sum of the rows above", quoting=False)
    return replace(grid, cells=cells, notes=notes)


def _blank_rows(cells: pd.DataFrame) -> Mask:
    """Each column is looked at only on the rows that all those before it left blank."""
    suspects = np.arange(len(cells))
    for j in np.argsort([dtype.kind == "O" for dtype in cells.dtypes], kind="stable"):
        suspects = suspects[blanks(cells.iloc[suspects, j])]
        if not suspects.size:
            break
    return mask_at(len(cells), suspects)


def _repeated_headers(cells: pd.DataFrame, unnamed: frozenset[str]) -> Mask:
    """Rows that repeat the names, as where two files were joined end to end."""
    named = [name for name in cells.columns if name not in unnamed]
    if len(named) < 2 or any(holds_numbers(cells[name]) for name in named):
        return mask_at(len(cells), [])
    suspects = np.arange(len(cells))
    for name in named:
        same = [as_text(cell) == name for cell in cells[name].iloc[suspects].tolist()]
        suspects = suspects[np.array(same, bool)]
    return mask_at(len(cells), suspects)


def is_remark(text: str) -> bool:
    """Whether a row's first cell starts as comments and footnotes do."""
    return bool(_REMARK.match(text))


def _remarks(cells: pd.DataFrame) -> Mask:
    """Footnotes under the table, and comments or rules within it: words with no value beside."""
    found = []
    for i in range(len(cells) - 1, max(len(cells) - FOOTER_ROWS, 0), -1):
        written = list(filter(None, row_texts(cells, i)))
        if not written:  # only invisible marks
            found.append(i)
            continue
        first, *rest = written
        sparse = not rest and cells.shape[1] > 2 and not is_value(first) and " " in first
        if not sparse and not (is_remark(first) and not any(map(is_value, written[2:]))):
            break
        if len(written) == cells.shape[1] and any(map(is_value, rest)):
            break
        found.append(i)
    if cells.iloc[:, 0].dtype.kind == "O":
        for i, cell in enumerate(cells.iloc[:, 0].tolist()):
            if type(cell) is str and cell.startswith(("# ", "---", "===")):
                found += [] if any(map(is_value, row_texts(cells, i))) else [i]
    return mask_at(len(cells), found)
