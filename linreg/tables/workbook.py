"""Excel and OpenDocument workbooks, read by python-calamine."""

import zipfile
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetVisibleEnum,
)

from linreg.tables.cells import as_text
from linreg.tables.layout import SAMPLE_ROWS, Grid, find_layout
from linreg.tables.messages import Note, TableError, listing, place, quote
from linreg.tables.names import fold
from linreg.tables.options import ReadOptions

from . import limits

# A zip archive (xlsx, xlsb, ods) and a compound file (xls), whatever the file is called.
SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_workbook(path: Path, options: ReadOptions) -> Grid:
    """The cells of one sheet, indexed by the spreadsheet's own row numbers."""
    try:
        parts = _part_sizes(path)
        limits.check_bytes(sum(parts.values()), limits.MAX_WORKBOOK_BYTES)
        merges = "content.xml" not in parts  # calamine has no merged cells for OpenDocument
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            sheet, notes = _choose_sheet(book, options.get("sheet"), merges)
            limits.check_shape(sheet.total_height + 1, sheet.total_width + 1)
            rows = [
                [str(cell) if isinstance(cell, CellError) else cell for cell in row]
                for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)
            ]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise TableError(f"The file cannot be opened as a workbook: {error}") from None

    header_line = options.get("header_line")
    head = [list(map(as_text, row)) for row in rows[: (header_line or 0) + SAMPLE_ROWS]]
    layout = find_layout(head, list(range(1, len(head) + 1)), header_line)
    notes += _fill_merged(rows, sheet, layout.start) if merges else []
    lines = pd.RangeIndex(layout.start + 1, len(rows) + 1, name="line")
    cells = pd.DataFrame(rows[layout.start :], lines, layout.names, dtype=object)
    cells = cells.mask(cells == "").infer_objects()
    return Grid(cells, notes + layout.notes, unnamed=layout.unnamed)


def _fill_merged(rows: list[list[Any]], sheet: CalamineSheet, start: int) -> list[Note]:
    """Copy a cell that is merged down several rows into each; the file has it only in the first."""
    lines = set()
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if start <= top < min(bottom, len(rows)) and left < len(rows[top]):
            lines.add(top + 1)
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    remark = f"Cells merged downwards from {place(sorted(lines))} were repeated on each row."
    return [Note(remark)] if lines else []


def _part_sizes(path: Path) -> dict[str, int]:
    """The size of each part of a workbook once unzipped, read from the archive's directory."""
    if not zipfile.is_zipfile(path):
        return {path.name: path.stat().st_size}
    with zipfile.ZipFile(path) as archive:
        return {member.filename: member.file_size for member in archive.infolist()}


def _choose_sheet(
    book: CalamineWorkbook, wanted: str | None, merges: bool
) -> tuple[CalamineSheet, list[Note]]:
    """The sheet asked for, or else the visible one with the most cells."""
    names = book.sheet_names
    open_sheet = partial(book.get_sheet_by_name, load_merged_cells=merges)
    if wanted is not None:
        for name in names:
            if fold(name) == fold(wanted):
                return open_sheet(name), []
        raise TableError(f"There is no sheet {quote(wanted)}, only {listing(names, quoted=True)}.")
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sheets = map(open_sheet, visible or names)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    others = listing([name for name in names if name != sheet.name], quoted=True)
    remark = f"Read the largest sheet, {quote(sheet.name)}, and not {others}: see sheet=."
    return sheet, [Note(remark)] if others else []
