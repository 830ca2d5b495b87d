"""A column's cells, reduced to their distinct values so that each is read only once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.tables.dates import is_date
from linreg.tables.messages import TableError, listing, place, quote
from linreg.tables.names import tidy
from linreg.tables.numbers import is_number

Mask = NDArray[np.bool_]

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "nat", "null", "<na>", "\\n", "?", ".", "-", "--"}
    | {"–", "—", "#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"}
)
# Among words these are answers: a house whose veneer is "None" has no veneer.
MISSING_UNLESS_CATEGORY = frozenset({"none", "missing", "unknown", "nil", "..", "..."})
ANY_MISSING = MISSING | MISSING_UNLESS_CATEGORY
PROBED = 200


def is_missing(text: str) -> bool:
    """Whether a tidied cell marks a gap in a column of numbers, dates or booleans."""
    return text.lower() in ANY_MISSING


def is_value(text: str) -> bool:
    """Whether a tidied cell is a number or a date, and so is unlikely to be a name."""
    return is_number(text) or is_date(text)


def as_text(cell: object) -> str:
    """Any cell as tidied text, empty if it holds nothing."""
    if not isinstance(cell, str) and pd.isna(cell) is True:
        return ""
    return tidy(cell.isoformat() if isinstance(cell, date) else cell)


def holds_numbers(column: pd.Series) -> bool:
    """Whether a column's dtype is already one of integers or floats."""
    return column.dtype.kind in "iuf"


def text_columns(cells: pd.DataFrame) -> list[Any]:
    """The names of the columns that may hold text."""
    return [name for name, dtype in cells.dtypes.items() if dtype.kind == "O"]


def row_texts(cells: pd.DataFrame, i: int) -> list[str]:
    """The cells of one row as text."""
    return [as_text(cell) for cell in cells.iloc[i].tolist()]


def blanks(column: pd.Series) -> Mask:
    """Which cells of a column hold nothing but spaces."""
    blank = column.isna().to_numpy(copy=True)
    if column.dtype.kind == "O":
        blank |= np.array([type(c) is str and not c.strip() for c in column.tolist()], bool)
    return blank


def mask_at(size: int, positions: NDArray[np.intp] | list[int]) -> Mask:
    """A mask that is true at the given positions."""
    mask = np.zeros(size, bool)
    mask[positions] = True
    return mask


@dataclass(frozen=True)
class Cells:
    """Row i holds ``values[codes[i]]``: one of ``words``, or a number that was never text."""

    name: str
    words: list[str]
    values: list[Any]  # the words and then the numbers
    codes: NDArray[np.intp]
    counts: NDArray[np.intp]
    labels: pd.Index
    noun: str

    @classmethod
    def of(cls, column: pd.Series, noun: str) -> "Cells":
        """The distinct values of a column whose rows are called ``noun`` in messages."""
        try:
            codes, distinct = pd.factorize(column, use_na_sentinel=False)
        except TypeError:
            raise TableError(
                f"Column {quote(column.name)} holds lists or the like, not one value to a cell."
            ) from None
        if column.dtype == object and any(_is_zero_or_one(v) for v in distinct.tolist()):
            # To a hash table True is 1, so whichever came first has stood for both.
            cells = [str(c) if isinstance(c, bool | np.bool_) else c for c in column.tolist()]
            codes, distinct = pd.factorize(pd.Series(cells, dtype=object), use_na_sentinel=False)
        stored = [v if type(v) is float and v == v else _stored(v) for v in distinct.tolist()]
        is_word = np.array([type(value) is str for value in stored], bool)
        order = np.argsort(~is_word, kind="stable")
        values = np.array(stored, object)[order].tolist()
        codes = np.argsort(order, kind="stable")[codes]
        counts = np.bincount(codes, minlength=len(values))
        words = values[: is_word.sum()]
        return cls(str(column.name), words, values, codes, counts, column.index, noun)

    def widen(self, of_words: Any, fill: Any) -> NDArray[Any]:
        """An array with an entry for each word, filled out to one for each value."""
        return np.concatenate([of_words, np.full(len(self.values) - len(self.words), fill)])

    def spelt(self, spellings: Collection[str]) -> Mask:
        """Which distinct values are among some lower-case spellings."""
        if not spellings:
            return np.zeros(len(self.values), bool)
        return self.widen(np.array([word.lower() in spellings for word in self.words], bool), False)

    def might_hold(self, test: Callable[[str], bool]) -> bool:
        """Whether any of the commonest values passes a test: a way to skip hopeless readings."""
        commonest = np.argsort(-self.counts, kind="stable")[:PROBED]
        return any(test(tidy(self.values[i])) for i in commonest)

    def rows(self, chosen: Mask) -> int:
        """How many rows hold one of the chosen values."""
        return int(self.counts[chosen].sum())

    def texts(self, chosen: Mask) -> list[str]:
        """The chosen values as text, without repeats."""
        return list(dict.fromkeys(tidy(self.values[i]) for i in np.flatnonzero(chosen)))

    def cite(self, chosen: Mask) -> str:
        """The chosen values and their places, as in ``"ask" on lines 4 and 9``."""
        where = place(self.labels[chosen[self.codes]], self.noun)
        return f"{listing(self.texts(chosen), quoted=True)} on {where}"

    def cite_one(self, value: int) -> str:
        """One distinct value and the first place that holds it."""
        where = place([self.labels[np.argmax(self.codes == value)]], self.noun)
        return f"{quote(tidy(self.values[value]))} on {where}"


def _is_zero_or_one(value: Any) -> bool:
    return type(value) is not str and isinstance(value, Real | np.bool_) and value in (0, 1)


def _stored(value: Any) -> Any:
    if type(value) is str:
        return tidy(value)
    if isinstance(value, Real | Decimal) and not isinstance(value, bool):
        return value if value == value else ""
    return as_text(value)
