"""What a sample of a text file shows: its separator, its decimal mark and its plain numbers."""

import re
from dataclasses import dataclass
from itertools import groupby
from math import isnan

from .cells import is_missing
from .messages import LEADING_ZEROS, Note, listing
from .names import find, tidy
from .numbers import is_number, parse_number
from .options import ReadOptions, as_list

SEPARATORS = "\t;|,"  # on a tie the earlier wins: commas also occur inside numbers and prose
_THREE_DECIMALS = re.compile(r"-?\d+\.\d{3}")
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
    text = re.sub(r'(?<![^\n\t;|, ])"[^"]*(?:""[^"]*)*"', "q", "\n".join(lines))
    return [line for line in text.split("\n") if line.strip()] or [""]


def find_separator(lines: list[str]) -> str:
    """The separator found in the longest run of lines, as only the true one is in the header too.

    >>> find_separator(["Sales, 2008", "area;price", "75,5;1200", "80,25;1350"])
    ';'
    """
    lines = unquoted(lines)

    def longest_run(separator: str) -> int:
        runs = groupby(separator in line for line in lines)
        return max((len(list(run)) for found, run in runs if found), default=0)

    best = max(SEPARATORS, key=longest_run)
    if best == "," and "," not in lines[0] and all(is_number(tidy(x)) for x in lines[1:]):
        return "\t"  # a single column, whose commas are inside its numbers
    if len(lines) > max(1, 2 * longest_run(best)):
        words = [line.split() for line in lines]
        aligned = len({len(row) for row in words}) == 1 < len(words[0])
        if aligned and any(map(is_number, words[-1])) and not is_number(tidy(lines[-1])):
            return " "
    return best if longest_run(best) else ","


def plan_parsing(
    names: list[str], rows: list[list[str]], separator: str, options: ReadOptions
) -> Plan:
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
                notes.append(Note(LEADING_ZEROS, name))
    if mark == "," or (assumed and mark == "."):
        notes.append(Note(f'Read "{mark}" in numbers as the decimal mark.'))
    return Plan(mark, gaps, frozenset(mark == "." for mark in marks), notes)


def _mark_shown(cells: list[str]) -> str | None:
    """The decimal mark of the first cell that can have only one, in a column of numbers."""
    if not cells or 2 * sum(map(is_number, cells[:5])) <= len(cells[:5]):
        return None
    for point, comma, _ in (parse_number(cell) for cell in cells if not cell.isdigit()):
        if isnan(point) != isnan(comma):
            return "," if isnan(point) else "."
    return None
