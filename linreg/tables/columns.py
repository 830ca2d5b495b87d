"""Decide what each column holds, and convert it."""

import re
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.tables.categories import as_categories
from linreg.tables.cells import (
    ANY_MISSING,
    MISSING,
    MISSING_UNLESS_CATEGORY,
    Cells,
    Mask,
    holds_numbers,
)
from linreg.tables.dates import is_date, names_a_date, numbers_as_dates
from linreg.tables.messages import TableError, listing, place, quote
from linreg.tables.names import fold, tidy
from linreg.tables.numbers import is_number, parse_number
from linreg.tables.readings import Kind, Reading, as_booleans, as_dates, as_numbers, is_boolean

# Up to this share of a numeric column, or one cell, may be stray words.
STRAY_SHARE = 0.05
# More distinct words than this, in more than a fifth of the rows, are codes such as ticket numbers.
MANY_WORDS = 20
_INFINITY = {sign + word for sign in ("", "+", "-") for word in ("inf", "infinity", "∞")}


@dataclass(frozen=True)
class ColumnType:
    """How a column was read, and so how more of its rows are to be read."""

    kind: Kind
    convention: bool | None = None  # True for the decimal point, or for the day first
    unit: str = ""
    levels: tuple[str, ...] = ()
    strays: tuple[str, ...] = ()
    largest: float = 0.0  # of a column of percentages


@dataclass(frozen=True)
class Column:
    """A converted column, with remarks on whatever was interpreted."""

    values: Any
    type: ColumnType
    remarks: tuple[str, ...] = ()


@dataclass(frozen=True)
class Context:
    """What the reader and the rest of the table say about a column."""

    noun: str
    missing: tuple[str | float, ...]
    conventions: dict[Kind, bool]
    guess: bool = False  # whether to take, as a last resort, the convention that is usual
    point_is_usual: bool = False


def read_column(column: pd.Series, context: Context, known: ColumnType | None = None) -> Column:
    """Convert a column to the ``known`` type, or else to the one that its cells suggest."""
    kind = known.kind if known else None
    if holds_numbers(column) and kind in (None, "number", "date"):
        numbers = column.to_numpy(float, na_value=np.nan, copy=column.dtype != np.float64)
        if known and known.unit == "%":
            _check_percentages(column, numbers, known, context.noun)
        read = _finish_numbers(Column(numbers, ColumnType("number")), column, context, kind)
        # Handing on the Series itself lets pandas share its memory until someone writes to it.
        untouched = read.values is numbers and column.dtype == np.float64
        return replace(read, values=column) if untouched else read
    if column.dtype.kind == "M" and kind in (None, "date"):
        remarks = ("Times were converted to UTC.",) if column.dt.tz else ()
        naive = column.dt.tz_convert(None) if column.dt.tz else column
        return Column(naive.to_numpy("datetime64[us]", copy=True), ColumnType("date"), remarks)
    if column.dtype.kind == "m" and kind in (None, "number"):
        days = (column / pd.Timedelta(days=1)).to_numpy(copy=True)
        return Column(days, ColumnType("number"), ("Durations were read as days.",))
    if column.dtype.kind == "c":
        raise TableError(f"Column {quote(column.name)} holds complex numbers.")

    cells = Cells.of(column, context.noun)
    declared = cells.spelt({*map(fold, context.missing), *(known.strays if known else ())})
    if context.missing:
        declared |= [value in context.missing for value in cells.values]
    # The reader who made a pandas categorical has already said what its levels are.
    if isinstance(column.dtype, pd.CategoricalDtype) and kind in (None, "category"):
        return _categories(cells, declared | cells.spelt({""}), known, merge=bool(known))
    if kind == "category":
        return _categories(cells, declared | _gaps_among_words(cells, known), known)

    gaps = declared | cells.spelt(ANY_MISSING)
    reading = _read_as(known, cells, gaps) if known else _best_reading(cells, gaps)
    if reading is None or not (known or _mostly(reading, cells, gaps)):
        words = _categories(cells, declared | _gaps_among_words(cells, known), known)
        if reading is None or 5 * cells.rows(reading.readable) < cells.rows(~gaps):
            return words
        example = cells.cite_one(int(np.argmax(reading.readable)))
        remark = f"Read as categories, though it has some {reading.kind}s, such as {example}."
        return replace(words, remarks=(remark, *words.remarks))
    result = _convert(reading, cells, gaps, context, known)
    return _finish_numbers(result, column, context, kind) if reading.kind == "number" else result


def _best_reading(cells: Cells, gaps: Mask) -> Reading | None:
    """The reading that makes sense of the most rows; numbers for a column that is empty."""
    if gaps.all():
        return None if cells.spelt(MISSING_UNLESS_CATEGORY).any() else as_numbers(cells, gaps)
    if is_boolean(cells, gaps):
        # Beside yes and no, "unknown" and "none" are a third answer.
        return None if cells.spelt(MISSING_UNLESS_CATEGORY).any() else as_booleans(cells, gaps)
    readings = [as_numbers(cells, gaps)] if cells.might_hold(is_number) else []
    if cells.might_hold(is_date):
        readings.append(as_dates(cells, gaps))
    return max(readings, key=lambda reading: cells.rows(reading.readable), default=None)


def _read_as(known: ColumnType, cells: Cells, gaps: Mask) -> Reading:
    if known.kind == "boolean":
        return as_booleans(cells, gaps)
    if known.kind == "date" and (cells.might_hold(is_date) or not cells.might_hold(is_number)):
        return as_dates(cells, gaps)
    return as_numbers(cells, gaps, known.unit)


def _mostly(reading: Reading, cells: Cells, gaps: Mask) -> bool:
    """Whether the column is of the reading's kind, with at worst some words in it."""
    words = ~gaps & ~reading.readable
    if words.sum() > MANY_WORDS and 5 * cells.rows(words) > cells.rows(~gaps):
        return False
    return cells.rows(words) <= cells.rows(reading.readable)


def _convert(
    reading: Reading, cells: Cells, gaps: Mask, context: Context, known: ColumnType | None
) -> Column:
    remarks = [*reading.remarks, *_gap_remarks(cells, gaps)]
    strays = ~gaps & ~reading.readable
    if strays.any():
        few = cells.rows(strays) <= max(1, STRAY_SHARE * cells.rows(~gaps))
        if known or not few or cells.spelt(_INFINITY)[strays].any():
            raise _mixture(reading, cells, strays, new_rows=bool(known))
        remarks.append(f"Not a {reading.kind}, so read as missing: {cells.cite(strays)}.")

    convention = _convention(reading, cells, context, known)
    values = reading.values(convention is not False)
    remarks += _example(reading, cells, values)
    column_type = ColumnType(
        reading.kind, convention, reading.unit, strays=tuple(map(fold, cells.texts(strays)))
    )
    if reading.unit == "%":
        column_type = replace(column_type, largest=np.nanmax(np.abs(values), initial=0.0))
    rows = values[cells.codes]
    if reading.kind == "boolean":
        return Column(pd.array(rows, dtype="boolean"), column_type, tuple(remarks))
    return Column(rows, column_type, tuple(remarks))


def _convention(
    reading: Reading, cells: Cells, context: Context, known: ColumnType | None
) -> bool | None:
    """The convention that the column shows, or else the one that is known from outside it."""
    shown, ambiguous = reading.evidence(), reading.ambiguous
    if not ambiguous.any():
        return shown
    # One value against many may be a slip: 1,20 among 1,200 and 1,350.
    if shown is not None and (reading.witnesses(shown).sum() > 1 or ambiguous.sum() < 20):
        return shown
    outside = context.conventions.get(reading.kind)
    if outside is not None:
        return outside
    if not context.guess:
        raise reading.question(cells)
    if shown is not None and (reading.kind == "date" or shown or not context.point_is_usual):
        return shown
    if known and known.convention is not None:
        return known.convention
    if reading.witnesses(False).any():
        raise reading.question(cells)
    texts = cells.texts(ambiguous)
    if reading.kind == "date" and all(re.match(r"\d+\.", text) for text in texts):
        return True  # dates with dots put the day first
    if reading.kind == "number" and context.point_is_usual:
        # 836 beside 1.167 suggests thousands, wherever the file comes from.
        hundreds = ~ambiguous & (np.abs(reading.first) >= 100)
        if not (hundreds.any() and "." in texts[0]):
            return True
    raise reading.question(cells)


def _example(reading: Reading, cells: Cells, values: NDArray[Any]) -> list[str]:
    """A remark that shows how the column was read, unless every value speaks for itself."""
    if reading.kind == "boolean":
        return []
    plain = re.compile(r"[-+]?\d*\.?\d*([eE][-+]?\d+)?|\d{4}-\d\d-\d\d.*")
    readable = np.flatnonzero(reading.readable[: len(cells.words)])
    unusual = (i for i in readable if not plain.fullmatch(cells.words[i]))
    example = int(np.argmax(reading.ambiguous)) if reading.ambiguous.any() else next(unusual, None)
    if example is None:
        return []
    written, meaning = quote(cells.values[example]), reading.show(values[example])
    return [f"Read {written} as {meaning}, and the rest likewise."]


def _mixture(reading: Reading, cells: Cells, strays: Mask, *, new_rows: bool) -> TableError:
    unit = f" in {reading.unit}" if reading.unit else ""
    remedies = f"Correct the cells, or pass missing={cells.texts(strays)[:5]} to read them as gaps"
    if not new_rows:
        remedies += f", or categories={[cells.name]} if the column is one of categories"
    return TableError(
        f"Column {quote(cells.name)} holds {reading.kind}s{unit}, but has {cells.cite(strays)}. "
        f"{remedies}."
    )


def _check_percentages(
    column: pd.Series, numbers: NDArray[np.float64], known: ColumnType, noun: str
) -> None:
    """Refuse a bare 12 in a column where 12% was read as 0.12."""
    if (large := np.abs(numbers) > max(1.0, known.largest)).any():
        value = numbers[large][0]
        raise TableError(
            f"Column {quote(column.name)} holds percentages, but has {value:g} on "
            f'{place(column.index[large][:1], noun)}. Write "{value:g}%" or {value / 100:g}.'
        )


def _finish_numbers(read: Column, column: pd.Series, context: Context, kind: Kind | None) -> Column:
    """Blank the reader's codes for a gap, refuse infinities, and recognise numbered dates."""
    numbers, remarks, name = read.values, read.remarks, str(column.name)
    for code in context.missing:
        text = fold(code)
        value = float(text.replace("∞", "inf")) if text in _INFINITY else parse_number(text).point
        if abs(value) < 2**24 and str(column.dtype).lower() == "float32":
            value = float(np.float32(value))  # which holds −999.9 as −999.90002
        if (coded := numbers == value).any():
            numbers = np.where(coded, np.nan, numbers)
            remarks += (f"Read {quote(tidy(code))} as missing.",)
    if (infinite := np.isinf(numbers)).any():
        raise TableError(
            f"Column {quote(name)} is infinite on {place(column.index[infinite], context.noun)}. "
            'Correct the cells, or pass missing=["inf", "-inf"] to read them as gaps.'
        )
    if kind == "date" or (kind is None and names_a_date(name)):
        if dated := numbers_as_dates(numbers):
            remark = f"Read as dates, taking the numbers for {dated[1]}."
            return Column(dated[0], ColumnType("date"), (*remarks, remark))
        if kind == "date" and (present := ~np.isnan(numbers)).any():
            where = place(column.index[present], context.noun)
            raise TableError(f"Column {quote(name)} holds dates, but has numbers on {where}.")
        if kind == "date":
            return Column(np.full(len(numbers), "NaT", "datetime64[us]"), ColumnType("date"))
    return Column(numbers, read.type, remarks)


def _gaps_among_words(cells: Cells, known: ColumnType | None) -> Mask:
    gaps = cells.spelt(MISSING)
    levels = {"Na", "Nan", "Nat", *(known.levels if known else ())}  # sodium, and two names
    if "+" in cells.words:
        levels |= {"-", "--"}
    for i in np.flatnonzero(gaps):
        gaps[i] = cells.values[i] not in levels
    return gaps


def _categories(cells: Cells, gaps: Mask, known: ColumnType | None, merge: bool = True) -> Column:
    values, remarks = as_categories(cells, gaps, known.levels if known else (), merge=merge)
    column_type = ColumnType("category", levels=tuple(values.categories.tolist()))
    return Column(values, column_type, (*_gap_remarks(cells, gaps), *remarks))


def _gap_remarks(cells: Cells, gaps: Mask) -> list[str]:
    spellings = sorted(set(cells.texts(gaps)) - {""})
    return [f"Read {listing(spellings, quoted=True)} as missing."] if spellings else []
