"""Find the header among a file's first rows, and the row where the data start."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from statistics import median_high

import pandas as pd

from linreg.tables.cells import is_missing, is_value
from linreg.tables.limits import check_shape
from linreg.tables.messages import Note, TableError, listing, skipped
from linreg.tables.names import unique_names

SAMPLE_ROWS = 200
# How many rows of titles may be as wide as the table itself.
WIDE_TITLES = 12


@dataclass
class Grid:
    """Named columns of cells that have no types yet, indexed by their place in the source."""

    cells: pd.DataFrame
    notes: list[Note] = field(default_factory=list)
    noun: str = "line"
    path: Path | None = None
    unnamed: frozenset[str] = frozenset()
    points: frozenset[bool] = frozenset()  # the decimal marks met while parsing: True for a point
    point_is_usual: bool = False


@dataclass(frozen=True)
class Layout:
    """The columns' names, and how many rows come before the first observation."""

    names: list[str]
    unnamed: frozenset[str]
    start: int
    notes: list[Note]


def find_layout(rows: list[list[str]], lines: list[int], header_line: int | None) -> Layout:
    """The layout of a table from its first rows, tidied, and the lines on which they start."""
    filled = [i for i, row in enumerate(rows) if any(row)]
    if not filled:
        raise TableError("The file is empty.")
    widths = [len(row) for row in rows]
    width = max(widths)
    check_shape(len(rows), width)
    rows = [row + [""] * (width - len(row)) for row in rows]
    if header_line and header_line not in (lines[i] for i in filled):
        raise TableError(f"header_line={header_line}, but no row of names starts on that line.")

    top = lines.index(header_line) if header_line else _first_full_row(rows, filled)
    below = [i for i in filled if i > top]
    numeric = _value_columns([rows[i] for i in below])
    if header_line is None:
        top = _past_wide_titles(rows, top, below, numeric)
        below = [i for i in below if i > top]
    titles = [i for i in filled if i < top]
    texts = listing([" ".join(filter(None, rows[i])) for i in titles], quoted=True)
    notes = skipped([lines[i] for i in titles], f"above the table ({texts})")

    header, start = rows[top][: widths[top]], top + 1
    if header_line == 0 or (header_line is None and _is_data(rows[top], numeric)):
        header, start = [""] * len(header), top
        if header_line is None:
            remedy = f"If it is the header, pass header_line={lines[top]}."
            notes.append(Note(f"Read line {lines[top]} as data: it holds numbers. {remedy}"))
    elif len(below) > 1 and _is_units([rows[i] for i in below], numeric):
        start = below[0] + 1
        units = listing(list(filter(None, rows[below[0]])), quoted=True)
        notes += skipped([lines[below[0]]], f"units or labels under the header ({units})")
    names, renamed = unique_names(header)
    unnamed = frozenset(name for name, cell in zip(names, header, strict=True) if not cell)
    return Layout(names, unnamed, start, notes + renamed)


def _count(row: list[str]) -> int:
    return len(row) - row.count("")


def _first_full_row(rows: list[list[str]], filled: list[int]) -> int:
    """The first row that is not a comment and has over half as many cells as is usual."""
    counts = {i: _count(rows[i]) for i in filled}
    usual = median_high([count for count in counts.values() if count > 1] or [1])
    if 4 * sum(count > 1 for count in counts.values()) < len(counts) and len(counts) > 20:
        usual = 1
    full = [i for i in filled if 2 * counts[i] > usual or (usual == 2 and _row_names(rows, i))]
    return full[0]


def _row_names(rows: list[list[str]], i: int) -> bool:
    """Whether a row is the header of a single named column with row names to its left."""
    return not rows[i][0] and _count(rows[i]) == 1 and any(map(is_value, [*rows, []][i + 1]))


def _value_columns(rows: list[list[str]]) -> list[int]:
    """The columns that hold mostly numbers or dates, judged by rows well clear of any title."""
    judged = rows[len(rows) // 2 :][:15]
    votes: Counter[int] = Counter()
    for row in judged:
        for j, cell in enumerate(row):
            if not is_missing(cell):
                votes[j] += 1 if is_value(cell) else -1
    return [j for j, balance in votes.items() if balance > 0]


def _past_wide_titles(rows: list[list[str]], top: int, below: list[int], numeric: list[int]) -> int:
    """Move down to a later row of names, past such rows as ``Exported:, 2024-01-31``."""
    for i in below[:-1][:WIDE_TITLES]:
        row, above = rows[i], rows[top]
        if not numeric or any(is_value(row[j]) or is_missing(row[j]) for j in numeric):
            if _count(row) >= _count(above) and _is_data(row, numeric) and _is_name_row(above):
                break
            continue
        names, names_above = set(row) - {""}, set(above) - {""}
        apart = not any(rows[i - 1])
        labelled = above[0].startswith("#") or above[0].endswith(":") or not _is_name_row(above)
        if len(names) > len(names_above) + (not above[0]) or (
            len(names) >= len(names_above) and (apart or labelled)
        ):
            top = i
    return top


def _is_name_row(row: list[str]) -> bool:
    return not any(map(is_value, row))


def _is_data(row: list[str], numeric: list[int]) -> bool:
    """Whether a row has values wherever the rows below do, and not a run such as 2019, 2020."""
    cells = [row[j] for j in sorted(numeric) if not is_missing(row[j])]
    if not cells or not all(map(is_value, cells)):
        return False
    if len(cells) > 1 and all(re.fullmatch(r"(19|20)\d\d", cell) for cell in cells):
        return any(a >= b for a, b in pairwise(cells))
    return len(cells) == 1 or cells != [str(j) for j in range(len(cells))]


def _is_units(rows: list[list[str]], numeric: list[int]) -> bool:
    """Whether the first row has words in place of numbers, and nothing like the rows below."""
    first, *rest = rows
    if not _is_name_row(first) or all(is_missing(first[j]) for j in numeric):
        return False
    worded = [j for j, cell in enumerate(first) if j not in numeric and not is_missing(cell)]
    return not any(row[j] == first[j] for row in rest for j in worded)
