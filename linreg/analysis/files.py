"""Writing a report to disk, without harming the input or the program that opens the output."""

import csv
import html
import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

# A spreadsheet runs a cell that starts with one of these, and some do so after a space.
FORMULA_STARTS = tuple("=+-@＝＋－＠")
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>body {{ font: 16px/1.5 system-ui, sans-serif; max-width: 50em; margin: 0 auto;
 padding: 1em; color: #222; background: #fff }} h1 {{ overflow-wrap: anywhere }}</style></head>
<body><main><h1>{title}</h1>{body}</main></body></html>
"""

Place = str | os.PathLike[str]


def write_page(path: Place, title: str, body: str, source: Path | None) -> Path:
    """Write one HTML file that needs nothing else."""
    path = _spared(Path(path).expanduser(), source)
    # A DataFrame does not say which file it came from, so any other kind of file is spared too.
    if path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise ValueError(f"{path} exists and is not an HTML file. Choose a name ending in .html.")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(PAGE.format(title=html.escape(title), body=body), encoding="utf-8")
    return path


def write_tables(
    folder: Place, tables: Mapping[str, pd.DataFrame], source: Path | None
) -> list[Path]:
    """Write each table as a CSV file. Nothing is written if one would replace the input."""
    folder = _spared(Path(folder).expanduser(), source)
    if folder.is_file():
        raise ValueError(f"{folder} is a file. The tables need a folder.")
    paths = [_spared(folder / f"{name}.csv", source) for name in tables]
    folder.mkdir(parents=True, exist_ok=True)
    for path, table in zip(paths, tables.values(), strict=True):
        safe = table.reset_index(allow_duplicates=True).apply(_inert_column).rename(columns=inert)
        # The mark at the start is what tells Excel that the file is UTF-8.
        safe.to_csv(path, index=False, encoding="utf-8-sig", quoting=csv.QUOTE_NONNUMERIC)
    return paths


def inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which marks it as text.

    >>> inert("=1+1"), inert("area"), inert(-2.5)
    ("'=1+1", 'area', -2.5)
    """
    is_formula = isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def _inert_column(values: pd.Series) -> pd.Series:
    return values if values.dtype.kind in "fiub" else values.astype(object).map(inert)


def _spared(path: Path, source: Path | None) -> Path:
    if source is not None and source.exists() and path.exists() and path.samefile(source):
        raise ValueError(f"{path} is the table that was analysed. Choose another name.")
    return path
