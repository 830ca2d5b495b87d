"""Text files: settle the conventions on a sample, then let pandas' C parser read the rest."""

import codecs
import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

import chardet
import numpy as np
import pandas as pd

from linreg.progress import progress
from linreg.tables.cells import row_texts, text_columns
from linreg.tables.dialect import Plan, find_separator, plan_parsing, unquoted
from linreg.tables.layout import SAMPLE_ROWS, Grid, find_layout
from linreg.tables.messages import Note, TableError, place
from linreg.tables.names import tidy
from linreg.tables.numbers import is_number
from linreg.tables.options import ReadOptions
from linreg.tables.rows import is_remark

from . import limits

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
CHUNK_CELLS = 500_000
HEAD_BYTES = 1_000_000
ASCII_BYTES_EXAMINED = 4_000


def read_delimited(path: Path, options: ReadOptions) -> Grid:
    """The cells of a CSV file or the like; columns of plain numbers come already converted."""
    expected_lines = _check_size(path)
    encoding, notes = (options["encoding"], []) if options.get("encoding") else _detect(path)
    remedy = "Save it as CSV in UTF-8, or name its encoding with encoding=."
    if encoding is None:
        raise TableError(f"The file is not text in UTF-8, UTF-16 or Windows-1252. {remedy}")
    try:
        with path.open(encoding=encoding) as text:
            grid = _parse(text, options, expected_lines)
    except UnicodeError as error:
        raise TableError(f"The file is not valid {encoding} ({error}). {remedy}") from None
    grid.notes += notes
    return grid


def _detect(path: Path) -> tuple[str | None, list[Note]]:
    """The file's encoding, and a note if it is a guess."""
    raw = path.read_bytes()
    is_ascii = raw.isascii()
    # One accented letter anywhere may decide it. With none, the start says all there is to say.
    examined = ASCII_BYTES_EXAMINED if is_ascii else len(raw)
    encoding = chardet.detect(raw, max_bytes=examined, include_encodings=ENCODINGS)["encoding"]
    is_guess = not is_ascii and encoding is not None and codecs.lookup(encoding).name == "cp1252"
    return encoding, [
        Note("Read as Windows-1252. If letters look wrong, pass encoding=.")
    ] * is_guess


def _check_size(path: Path) -> int:
    """Refuse a file that is too large, from its size and first megabyte; estimate its lines."""
    size = path.stat().st_size
    limits.check_bytes(size, limits.MAX_TEXT_BYTES)
    if not size:
        raise TableError("The file is empty.")
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    # Line ends and separators are the same bytes in all the encodings, but for UTF-16's zeros.
    lines = head.replace(b"\0", b"").splitlines() or [b""]
    sample = [line.decode("latin-1") for line in lines[:SAMPLE_ROWS]]
    separator = find_separator(sample)
    columns = unquoted(sample)[-2:][0].count(separator) + 1
    rows = len(lines) * size // len(head)
    limits.check_shape(rows, columns if separator != " " else 1)
    return rows


def _records(text: TextIO, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each record from the top of the file, with the line on which it starts."""
    text.seek(0)
    lines = (line.strip() for line in text) if separator == " " else text
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            yield line, record
            line = reader.line_num + 1
    except csv.Error as error:
        raise TableError(f"Is a quotation mark left open on line {line}? ({error})") from None


def _parse(text: TextIO, options: ReadOptions, expected_lines: int) -> Grid:
    header_line = options.get("header_line")
    above = max((header_line or 0) - 1, 0)
    head = [line.rstrip("\n") for line in islice(text, above, above + SAMPLE_ROWS)]
    separator = options.get("separator") or find_separator(head)
    sample = list(islice(_records(text, separator), above + SAMPLE_ROWS))
    rows = [_tidied(record) for _, record in sample]
    layout = find_layout(rows, [line for line, _ in sample], header_line)
    names, notes = layout.names, list(layout.notes)
    if layout.start == len(rows):
        return Grid(pd.DataFrame(columns=names))
    plan = plan_parsing(names, rows[layout.start :], separator, options)
    first_line = sample[layout.start][0]
    width = max(len(names), *map(len, rows[layout.start :]))
    cells = _read_body(text, first_line, separator, names, width, plan, expected_lines)
    cells.index, multiline = _line_numbers(cells, first_line)
    if len(multiline):
        _refuse_swallowed_rows(cells.loc[multiline], separator, len(names))
        notes.append(Note(f"A quoted cell runs over several lines from {place(multiline)}."))
    _refuse_long_rows(cells, len(names))
    cells = cells.iloc[:, : len(names)]
    notes += _short_rows(text, separator, cells, layout.unnamed)
    return Grid(
        cells,
        notes + plan.notes,
        unnamed=layout.unnamed,
        points=plan.points,
        point_is_usual=separator == ",",
    )


def _tidied(record: list[str]) -> list[str]:
    """A row's cells, tidied. Most rows have nothing to tidy, and one look at the whole shows it."""
    whole = "".join(record)
    is_tidy = whole.isascii() and whole.isprintable() and " " not in whole
    return record if is_tidy else list(map(tidy, record))


def _refuse_swallowed_rows(cells: pd.DataFrame, separator: str, width: int) -> None:
    """Two stray quotation marks in one column, such as ditto marks, make one cell of many rows."""
    for line, *row in cells.itertuples():
        for cell in (cell for cell in row if isinstance(cell, str) and "\n" in cell):
            breaks, pieces = cell.count("\n"), cell.replace("\n", separator).split(separator)
            if len(pieces) == breaks * width + 1 > 3 and any(map(is_number, map(tidy, pieces))):
                raise TableError(
                    f"A quotation mark opens on line {line} and closes on line {line + breaks}, "
                    "and what lies between looks like rows of the table. Remove the two marks."
                )


def _refuse_long_rows(cells: pd.DataFrame, width: int) -> None:
    """A footnote may have any number of commas; a row of data may not."""
    for i in np.flatnonzero(pd.notna(cells.iloc[:, width:].to_numpy()).any(axis=1)):
        texts = row_texts(cells, int(i))
        if any(texts[width:]) and any(map(is_number, texts)) and not is_remark(texts[0]):
            raise _too_many_cells(cells.index[i])


def _too_many_cells(line: int) -> TableError:
    return TableError(
        f"There are more cells on line {line} than names in the header. A value that holds the "
        'separator, such as "$1,200", needs quotation marks. If the table was split wrongly, '
        "pass separator= or header_line=."
    )


def _read_body(
    text: TextIO,
    first_line: int,
    separator: str,
    names: list[str],
    width: int,
    plan: Plan,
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
    for label in text_columns(cells):
        column = cells[label].dropna()
        if "\n" in "".join([cell for cell in column.tolist() if type(cell) is str]):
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
        and ('"' in line or line.count(separator) < width - 1)
        and line.count('"') % 2 == 0
        and 1 < len(next(csv.reader([line], delimiter=separator, skipinitialspace=True))) < width
    ]
    remark = f"There are too few cells on {place(short)}; the last ones were taken to be missing."
    return [Note(remark)] if short else []
