"""A whole column read as numbers, as dates or as booleans, whether or not it suits."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.tables.cells import Cells, Mask
from linreg.tables.dates import NOT_A_DATE, parse_date
from linreg.tables.messages import AmbiguousValue, quote
from linreg.tables.numbers import CURRENCY, POWERS_OF_TEN, parse_number

Kind = Literal["number", "boolean", "date", "category"]

_TRUE = {"true", "yes", "y", "t", "wahr", "vrai", "verdadero", "ja", "oui", "sí"}
_FALSE = {"false", "no", "n", "f", "falsch", "faux", "falso", "nein", "non"}


@dataclass
class Reading:
    """Each distinct value under the two conventions, with NaN or NaT where it has no meaning.

    The first convention is the decimal point, or the day before the month.
    """

    kind: Kind
    first: NDArray[Any]
    second: NDArray[Any]
    unit: str = ""
    remarks: list[str] = field(default_factory=list)

    @property
    def readable(self) -> Mask:
        """The values that have a meaning under either convention."""
        return ~(np.isnan(self.first) & np.isnan(self.second))

    @property
    def ambiguous(self) -> Mask:
        """The values that have two different meanings."""
        return ~np.isnan(self.first) & ~np.isnan(self.second) & (self.first != self.second)

    def witnesses(self, first: bool) -> Mask:
        """The values that have a meaning under one convention alone."""
        return self.readable & np.isnan(self.second if first else self.first)

    def evidence(self) -> bool | None:
        """Whether the column itself shows that it follows the first convention, if it shows."""
        shown = [first for first in (True, False) if self.witnesses(first).any()]
        return shown[0] if len(shown) == 1 else None

    def values(self, first: bool) -> NDArray[Any]:
        """The values under one convention, or under the other where only that makes sense."""
        preferred, other = (self.first, self.second) if first else (self.second, self.first)
        return np.where(np.isnan(preferred), other, preferred)

    def show(self, value: Any) -> str:
        """One value, written so that it cannot be misread."""
        if self.kind == "date":
            return f"{value.item().day} {value.item():%B %Y}"
        return f"{value:.15g}"

    def question(self, cells: Cells) -> AmbiguousValue:
        """The error that sets out both meanings of the first ambiguous value."""
        i = int(np.argmax(self.ambiguous))
        one, other = self.show(self.first[i]), self.show(self.second[i])
        options = ('decimal="."', 'decimal=","')
        if self.kind == "date":
            options = ("dayfirst=True", "dayfirst=False")
        return AmbiguousValue(
            f"In column {quote(cells.name)}, {cells.cite_one(i)} could be {one} or {other}. "
            f"Pass {options[0]} for the first or {options[1]} for the second."
        )


def as_numbers(cells: Cells, gaps: Mask, unit: str = "") -> Reading:
    """The column as numbers in one unit: the one given, or else its commonest."""
    parsed = [parse_number(word) for word in cells.words]
    numbers = cells.values[len(parsed) :]
    point = np.array([number.point for number in parsed] + numbers, float)
    comma = np.array([number.comma for number in parsed] + numbers, float)
    reading = Reading("number", point, comma)
    unusable = gaps.copy()
    if any(number.unit for number in parsed):
        # "1 year" and "2 years" share a unit, but "2 ms" and "2 m" do not.
        units = np.array([u.removesuffix("s") if len(u) > 2 else u for _, _, u in parsed])
        units = cells.widen(units, "")
        bare = units == ""
        tally = Counter(units[~bare & ~gaps].tolist())
        commonest = max(tally, key=tally.__getitem__, default="")
        usual = cells.rows(units == commonest) >= cells.rows(bare & reading.readable & ~gaps)
        reading.unit = unit or (commonest if usual or CURRENCY.fullmatch(commonest) else "")
        # Beside 12% or 250k, a bare number may or may not be on the same scale.
        scaled = reading.unit in ("%", *POWERS_OF_TEN)
        unusable |= (units != reading.unit) & (~bare | (scaled & (point != 0)))
    point[unusable] = comma[unusable] = np.nan
    return reading


def as_dates(cells: Cells, gaps: Mask) -> Reading:
    """The column as dates."""
    parsed = [
        parse_date(value) if type(value) is str and not gap else NOT_A_DATE
        for value, gap in zip(cells.values, gaps, strict=True)
    ]
    day_first, month_first = (
        pd.DatetimeIndex([date[k] for date in parsed], dtype="datetime64[us]").to_numpy()
        for k in (0, 1)
    )
    remarks = sorted({date.remark for date in parsed} - {""})
    return Reading("date", day_first, month_first, remarks=remarks)


def as_booleans(cells: Cells, gaps: Mask) -> Reading:
    """The column as ones and zeros."""
    meanings: dict[object, float] = {1: 1.0, "1": 1.0, 0: 0.0, "0": 0.0}
    meanings |= dict.fromkeys(_TRUE, 1.0) | dict.fromkeys(_FALSE, 0.0)
    keys = (value.lower() if type(value) is str else value for value in cells.values)
    truth = np.array([meanings.get(key, np.nan) for key in keys])
    truth[gaps] = np.nan
    return Reading("boolean", truth, truth)


def is_boolean(cells: Cells, gaps: Mask) -> bool:
    """Whether all the values are answers to a yes-or-no question, some of them in words."""
    words = {word.lower() for word, gap in zip(cells.words, gaps, strict=False) if not gap}
    words -= {"0", "1"}
    if not words or not words <= _TRUE | _FALSE:
        return False
    if not all(number in (0, 1) for number in cells.values[len(cells.words) :]):
        return False
    # Single letters must come in their pair: F may be female, and T and N may be anything.
    letters = {word for word in words if len(word) == 1}
    return letters in ({"y", "n"}, {"t", "f"}) or words != letters
