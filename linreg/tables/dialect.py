"""What a sample of a text file shows: its separator, its decimal mark and its plain numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from math import isnan

from linreg.tables.cells import ANY_MISSING, is_missing
from linreg.tables.messages import LEADING_ZEROS, Note, listing
from linreg.tables.names import find, tidy
from linreg.tables.numbers import is_number, parse_number
from linreg.tables.options import ReadOptions, as_list

SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also occur inside numbers and prose
# A quotation mark opens a cell only at its start. Finding the mark first makes the search quick.
_QUOTED = re.compile(r'"(?<![^\n\t;|, ]")[^"]*(?:""[^"]*)*"')
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
_PADDED = re.compile(r"\n0\d+$", re.MULTILINE)
_USUAL_GAPS = ["", "NA", "NaN", "nan"]
# No number has this decimal mark, so with it the parser takes integers and leaves the rest as text.
_NO_MARK = "\x01"


@dataclass(frozen=True)
class Plan:
    """The columns that the parser converts itself, with the spellings of a gap in each."""

    mark: str
    gaps: dict[str, list[str]]
    points: frozenset[bool]
    notes: list[Note]


def unquoted(lines: list[str]) -> list[str]:
    """The lines that are not blank, with each quoted cell reduced to one letter."""
    text = _QUOTED.sub("q", "\n".join(lines))
    return [line for line in text.split("\n") if line.strip()] or [""]


def find_separator(lines: list[str]) -> str:
    """The separator found in the longest run of lines, as only the true one is in the header too.

    >>> find_separator(["Sales, 2008", "area;price", "75,5;12", "8,25;13"])
    ';'
    """
    lines = unquoted(lines)

    def longest_run(separator: str) -> int:
        runs = groupby([separator in line for line in lines])
        return max((len(list(run)) for found, run in runs if found), default=0)

    best = max(SEPARATORS, key=longest_run)
    run = longest_run(best)
    if best == "," and "," not in lines[0] and all(is_number(tidy(x)) for x in lines[1:]):
        return "\t"  # a single column, whose commas are inside its numbers
    if len(lines) > max(1, 2 * run):
        words = [line.split() for line in lines]
        aligned = len({len(row) for row in words}) == 1 < len(words[0])
        if aligned and any(map(is_number, words[-1])) and not is_number(tidy(lines[-1])):
            return " "
    return best if run else ","


def plan_parsing(
    names: list[str], rows: list[list[str]], separator: str, options: ReadOptions
) -> Plan:
    """Leave to the parser the columns whose sample is plain numbers with one certain meaning."""
    codes = {find(name, names) for name in as_list(options.get("categories"))}
    columns = dict(zip(names, zip_longest(*rows, fillvalue=""), strict=False))
    columns = {name: cells for name, cells in columns.items() if name not in codes}
    numbers = {name: _present(cells) for name, cells in columns.items()}
    shown = {name: _mark_shown(cells) for name, cells in numbers.items()}
    marks = [mark for mark in shown.values() if mark]
    mark: str = options.get("decimal") or max((".", ","), key=marks.count)
    # Between commas, a column in which every number has a point is one of decimals.
    usual = separator == "," and any(
        cells and all(_THREE_DECIMALS.fullmatch(cell) for cell in cells)
        for cells in numbers.values()
    )
    assumed = not (marks or options.get("decimal"))
    if mark == separator or (assumed and not usual):
        mark = _NO_MARK
    digits = re.escape(mark)
    number = rf"[-+]?+(?:\d++{digits}?+\d*+|{digits}\d++)(?:[eE][-+]?\d++)?+"
    plain = re.compile(rf"(?:\n{number})++", re.ASCII)

    gaps, notes = {}, []
    for name, cells in numbers.items():
        text = "\n" + "\n".join(cells)  # one match for the column is far quicker than one a cell
        certain = set(marks) <= {mark} or shown[name] == mark or mark not in text
        if certain and plain.fullmatch(text):
            spellings = sorted(set(columns[name]) - {"", *cells})
            gaps[name] = _USUAL_GAPS + spellings
            if spellings:
                notes.append(Note(f"Read {listing(spellings, quoted=True)} as missing.", name))
            if _PADDED.search(text):
                notes.append(Note(LEADING_ZEROS, name))
    if mark == "," or (assumed and mark == "."):
        notes.append(Note(f'Read "{mark}" in numbers as the decimal mark.'))
    return Plan(mark, gaps, frozenset(mark == "." for mark in marks), notes)


def _present(cells: Sequence[str]) -> Sequence[str]:
    """The cells that are not gaps."""
    if ANY_MISSING.isdisjoint(map(str.lower, cells)):
        return cells
    return [cell for cell in cells if not is_missing(cell)]


def _mark_shown(cells: Sequence[str]) -> str | None:
    """The decimal mark of the first cell that can have only one, in a column of numbers."""
    if not cells or 2 * sum(map(is_number, cells[:5])) <= len(cells[:5]):
        return None
    for point, comma, _ in (parse_number(cell) for cell in cells if not cell.isdigit()):
        if isnan(point) != isnan(comma):
            return "," if isnan(point) else "."
    return None
