"""Text files: settle the conventions on a sample, then let pandas' C parser read the rest."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, islice
from math import isnan
from pathlib import Path
from typing import TextIO

import chardet
import numpy as np
import pandas as pd

from ..progress import progress
from . import limits
from .cells import holds_numbers, is_missing
from .layout import SAMPLE_ROWS, Grid, find_layout
from .messages import Note, TableError, listing, place
from .names import find, tidy
from .numbers import is_number, parse_number
from .options import ReadOptions, as_list

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also occur inside numbers and prose
CHUNK_CELLS = 500_000
HEAD_BYTES = 1_000_000
_USUAL_GAPS = ["", "NA", "NaN", "nan"]
# No number has this decimal mark, so with it the parser takes integers and leaves the rest as text.
_NO_MARK = "\x01"


@dataclass(frozen=True)
class _Plan:
    """The columns that the parser converts itself, with the spellings of a gap in each."""

    mark: str
    gaps: dict[str, list[str]]
    points: frozenset[bool]
    notes: list[Note]


def read_delimited(path: Path, options: ReadOptions) -> Grid:
    """The cells of a CSV file or the like; columns of plain numbers come already converted."""
    expected_lines = _check_size(path)
    raw = path.read_bytes()
    encoding = (
        options.get("encoding")
        or chardet.detect(raw, max_bytes=len(raw), include_encodings=ENCODINGS)["encoding"]
    )
    remedy = "Save it as CSV in UTF-8, or name its encoding with encoding=."
    if encoding is None:
        raise TableError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {remedy}")
    try:
        with io.TextIOWrapper(io.BytesIO(raw), encoding) as text:
            grid = _parse(text, options, expected_lines)
    except UnicodeError as error:
        raise TableError(f"The file is not valid {encoding} ({error}). {remedy}") from None
    except csv.Error as error:
        raise TableError(f"Look for an unclosed quotation mark in the file: {error}.") from None
    if encoding.lower() == "windows-1252" and not raw.isascii():
        grid.notes.append(Note("Read as Windows-1252. If letters look wrong, pass encoding=."))
    return grid


def _check_size(path: Path) -> int:
    """Refuse a file that is too large, from its size and first megabyte; estimate its lines."""
    size = path.stat().st_size
    limits.check_bytes(size, limits.MAX_TEXT_BYTES)
    if not size:
        raise TableError("The file is empty.")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    # Line ends and separators are the same bytes in all the encodings, but for UTF-16's zeros.
    lines = [line.decode("latin-1") for line in head.replace(b"\0", b"").splitlines()] or [""]
    separator = find_separator(lines[:SAMPLE_ROWS])
    columns = _unquoted(lines[:SAMPLE_ROWS])[-2:][0].count(separator) + 1
    rows = len(lines) * size // len(head)
    limits.check_shape(rows, columns if separator != " " else 1)
    return rows


def _unquoted(lines: list[str]) -> list[str]:
    """The lines that are not blank, with each quoted cell reduced to one letter."""
    text = re.sub(r'(?<![^\n\t;|, ])"[^"]*(?:""[^"]*)*"', "q", "\n".join(lines))
    return [line for line in text.split("\n") if line.strip()] or [""]


def find_separator(lines: list[str]) -> str:
    """The separator found in the longest run of lines, as only the true one is in the header too.

    >>> find_separator(["Sales, 2008", "area;price", "75,5;1200", "80,25;1350"])
    ';'
    """
    lines = _unquoted(lines)

    def longest_run(separator: str) -> int:
        runs = groupby(separator in line for line in lines)
        return max((len(list(run)) for found, run in runs if found), default=0)

    best = max(SEPARATORS, key=longest_run)
    if best == "," and "," not in lines[0] and all(is_number(tidy(x)) for x in lines[1:]):
        return "\t"  # a single column, whose commas are inside its numbers
    if 2 * longest_run(best) < len(lines) > 1:
        words = [line.split() for line in lines]
        aligned = len({len(row) for row in words}) == 1 < len(words[0])
        if aligned and any(map(is_number, words[-1])) and not is_number(tidy(lines[-1])):
            return " "
    return best if longest_run(best) else ","


def _records(text: TextIO, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record from the top of the file, with the line on which it starts."""
    text.seek(0)
    lines = (line.strip() for line in text) if separator == " " else text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    for record in reader:
        yield line, record
        line = reader.line_num + 1


def _parse(text: TextIO, options: ReadOptions, expected_lines: int) -> Grid:
    header_line = options.get("header_line")
    above = max((header_line or 0) - 1, 0)
    head = [line.rstrip("\n") for line in islice(text, above, above + SAMPLE_ROWS)]
    separator = options.get("separator") or find_separator(head)
    sample = list(islice(_records(text, separator), above + SAMPLE_ROWS))
    rows = [[tidy(cell) for cell in record] for _, record in sample]
    layout = find_layout(rows, [line for line, _ in sample], header_line)
    names, notes = layout.names, list(layout.notes)
    if layout.start == len(rows):
        return Grid(pd.DataFrame(columns=names))
    for (line, _), row in list(zip(sample, rows, strict=True))[layout.start :]:
        if any(row[len(names) :]) and any(map(is_number, row)):
            raise _too_many_cells(line)

    plan = _plan(names, rows[layout.start :], separator, options)
    first_line = sample[layout.start][0]
    width = max(len(names), *map(len, rows[layout.start :]))
    cells = _read_body(text, first_line, separator, names, width, plan, expected_lines)
    cells.index, multiline = _line_numbers(cells, first_line)
    if len(multiline):
        notes.append(Note(f"A quoted cell runs over several lines from {place(multiline)}."))
    spare = cells.iloc[:, len(names) :]
    cells = cells.iloc[:, : len(names)]
    for line in spare.index[spare.notna().any(axis=1)]:
        if any(map(tidy, spare.loc[line].dropna())) and cells.loc[line].map(_is_numeric).any():
            raise _too_many_cells(line)
    notes += _short_rows(text, separator, cells, layout.unnamed)
    return Grid(
        cells,
        notes + plan.notes,
        unnamed=layout.unnamed,
        points=plan.points,
        point_is_usual=separator == ",",
    )


def _is_numeric(cell: object) -> bool:
    return is_number(tidy(cell))


def _too_many_cells(line: int) -> TableError:
    return TableError(
        f"There are more cells on line {line} than names in the header. A value that holds the "
        'separator, such as "$1,200", needs quotation marks. If the table was split wrongly, '
        "pass separator= or header_line=."
    )


def _plan(names: list[str], rows: list[list[str]], separator: str, options: ReadOptions) -> _Plan:
    """Leave to the parser the columns whose sample is plain numbers with one certain meaning."""
    codes = {find(name, names) for name in as_list(options.get("categories"))}
    columns = {
        name: [row[j] for row in rows if j < len(row)]
        for j, name in enumerate(names)
        if name not in codes
    }
    numbers = {
        name: [cell for cell in cells if not is_missing(cell)] for name, cells in columns.items()
    }
    shown = {name: _mark_shown(cells) for name, cells in numbers.items()}
    marks = [mark for mark in shown.values() if mark]
    mark = options.get("decimal") or max(".,", key=marks.count)
    if mark == separator or not (marks or options.get("decimal")):
        mark = _NO_MARK
    digits = re.escape(mark)
    plain = re.compile(rf"[-+]?(\d+{digits}?\d*|{digits}\d+)([eE][-+]?\d+)?", re.ASCII)

    gaps, notes = {}, []
    for name, cells in numbers.items():
        certain = set(marks) <= {mark} or shown[name] == mark or mark not in "".join(cells)
        if cells and certain and all(map(plain.fullmatch, cells)):
            spellings = sorted(set(columns[name]) - {"", *cells})
            gaps[name] = _USUAL_GAPS + spellings
            if spellings:
                notes.append(Note(f"Read {listing(spellings, quoted=True)} as missing.", name))
            if any(re.fullmatch(r"0\d+", cell) for cell in cells):
                advice = "Read as numbers, though leading zeros suggest codes: see categories=."
                notes.append(Note(advice, name))
    if mark == ",":
        notes.append(Note("Read commas in numbers as decimal marks."))
    return _Plan(mark, gaps, frozenset(mark == "." for mark in marks), notes)


def _mark_shown(cells: list[str]) -> str | None:
    """The decimal mark of the first cell that can have only one, in a column of numbers."""
    if not cells or 2 * sum(map(is_number, cells[:5])) <= len(cells[:5]):
        return None
    for point, comma, _ in (parse_number(cell) for cell in cells if not cell.isdigit()):
        if isnan(point) != isnan(comma):
            return "," if isnan(point) else "."
    return None


def _read_body(
    text: TextIO,
    first_line: int,
    separator: str,
    names: list[str],
    width: int,
    plan: _Plan,
    expected_lines: int,
) -> pd.DataFrame:
    """The rows from ``first_line`` on, with spare columns to catch cells past the last name."""
    text.seek(0)
    for _ in range(first_line - 1):
        text.readline()
    labels = [*names, *range(len(names), width + 1)]
    rows_at_once = max(CHUNK_CELLS // width, 1000)
    chunks, rows = [], 0
    try:
        reader = pd.read_csv(
            text,
            sep=r"\s+" if separator == " " else separator,
            names=labels,
            index_col=False,
            dtype={label: object for label in labels if label not in plan.gaps},
            decimal=plan.mark,
            keep_default_na=False,
            na_values={label: plan.gaps.get(str(label), [""]) for label in labels},
            skipinitialspace=True,
            skip_blank_lines=False,
            low_memory=False,
            chunksize=rows_at_once,
        )
        for chunk in progress(reader, "Reading rows", expected_lines // rows_at_once + 1):
            rows += len(chunk)
            limits.check_shape(rows, len(names))
            chunks.append(chunk)
    except pd.errors.ParserError as error:
        raise _explain(error, text, separator, first_line, len(labels)) from None
    return pd.concat(chunks, ignore_index=True)


def _explain(
    error: Exception, text: TextIO, separator: str, first_line: int, width: int
) -> TableError:
    """The parser's complaint with the right line, since it counts records and not lines."""
    line = first_line
    for line, record in _records(text, separator):
        if line >= first_line and len(record) > width:
            return _too_many_cells(line)
    if "EOF inside string" in str(error):
        return TableError(f"A quotation mark opens on line {line} and is never closed.")
    return TableError(f"The file cannot be split into cells: {error}")


def _line_numbers(cells: pd.DataFrame, first_line: int) -> tuple[pd.Index, pd.Index]:
    """The line on which each row starts, and those of the rows that take several lines."""
    breaks = np.zeros(len(cells), int)
    for label in cells.columns[cells.dtypes.map(lambda dtype: dtype.kind == "O")]:
        column = cells[label].dropna()
        if not holds_numbers(column) and "\n" in "".join(c for c in column if type(c) is str):
            breaks[column.index] += [str(cell).count("\n") for cell in column]
    lines = pd.Index(first_line + np.arange(len(cells)) + np.cumsum(breaks) - breaks, name="line")
    return lines, lines[breaks > 0]


def _short_rows(
    text: TextIO, separator: str, cells: pd.DataFrame, unnamed: frozenset[str]
) -> list[Note]:
    """A note on the rows that end early, which the parser pads in silence."""
    named = [j for j, name in enumerate(cells.columns) if name not in unnamed]
    width = named[-1] + 1 if named else cells.shape[1]
    suspects = set(cells.index[cells.iloc[:, width - 1].isna()].tolist())
    text.seek(0)
    short = [
        number
        for number, line in enumerate(islice(text, max(suspects, default=0)), 1)
        if number in suspects
        and line.count('"') % 2 == 0
        and 1 < len(next(csv.reader([line], delimiter=separator, skipinitialspace=True))) < width
    ]
    remark = f"There are too few cells on {place(short)}; the last ones were taken to be missing."
    return [Note(remark)] if short else []
