"""Numbers such as −999, with which many sources mark a gap.

A run of nines is no proof by itself: a pressure may be 999 and a price often is. It is taken for a
gap when it lies further out than its column's own tail can explain, and the rest of its row does
not bear it out. One that is merely out of place is fitted as a number, with a warning.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg.analysis.features import Mask
from linreg.analysis.selection import CODE_WORDS, Request, last_word
from linreg.inputs import Array
from linreg.tables import Note, Table
from linreg.tables.messages import quote
from linreg.tables.names import name_words

NINES = frozenset(
    float(sign + "9" * digits + decimals)
    for sign in "+-"
    for digits in range(2, 11)
    for decimals in ("", ".9", ".99")
)
# In single precision, which is common in weather data, −999.9 is −999.90002.
NINES |= {float(np.float32(code)) for code in NINES if abs(code) < 1e4}
# How many times as far from zero as its nearest neighbour a code must be. 99 arises more by chance.
FAR, FAR_FOR_TWO_DIGITS = 2, 5
BEYOND_ANY_TAIL = 100
# The tail is this many of the furthest values. Its chance of reaching a code must be below RARE.
TAIL, RARE = 10, 1e-3
PRICE_WORDS = {"price", "prices", "cost", "fee", "fare", "rent", "charge", "amount", "msrp"}


@dataclass(frozen=True)
class StandIns:
    """For each column, the codes that mark a gap, and those that only might."""

    gaps: dict[str, list[float]]
    doubts: dict[str, list[float]]
    candidates: frozenset[float]

    @classmethod
    def find(cls, data: pd.DataFrame, request: Request, keep: Collection[float]) -> "StandIns":
        """Search the columns of quantities for any code that is not in ``keep``."""
        codes = frozenset(code for code in NINES if not keep or round(code, 2) not in keep)
        found = cls({}, {}, codes)
        # A group or a postcode is no quantity, so a run of nines is as good a label as any.
        numbers = {
            str(name): column.to_numpy()
            for name, column in data.items()
            if column.dtype == float
            and name != request.group
            and (name == request.target or last_word(column) not in CODE_WORDS)
        }
        for name, values in numbers.items():
            if codes.isdisjoint([np.fmin.reduce(values), np.fmax.reduce(values)]):
                continue
            plain = _is_plain(values, codes)
            rest = values[plain]
            if not rest.size or not np.ptp(rest):
                continue
            # The target speaks for a feature, and any feature for the target.
            witnesses = [
                other
                for key, other in numbers.items()
                if (key == request.target) != (name == request.target)
                and key not in request.exclude
            ]
            for code in np.unique(values[~plain & ~np.isnan(values)]).tolist():
                if _is_unlikely(code, int(np.sum(values == code)), rest, name) and not any(
                    _bears_out(other, values, code, plain & _is_plain(other, codes))
                    for other in witnesses
                ):
                    found.gaps.setdefault(name, []).append(code)
                elif _is_far(code, rest) or np.abs(rest - code).min() > np.ptp(rest):
                    found.doubts.setdefault(name, []).append(code)
        return found

    def in_new_rows(self, new: pd.DataFrame, fitted: pd.DataFrame) -> "StandIns":
        """The gaps in rows to predict, each judged alone against the fitted ones.

        A large positive number may be a real question about a large house, so it is a gap only if
        it was one in the same column of the fitted table.
        """
        gaps = {}
        for name in new.select_dtypes(float):
            if codes := [
                code
                for code in sorted(self.candidates.intersection(new[name].tolist()))
                if code in self.gaps.get(name, ())
                or (code < 0 and _is_unlikely(code, 1, fitted[name].dropna().to_numpy(), name))
            ]:
                gaps[name] = codes
        return StandIns(gaps, {}, self.candidates)

    def blank(self, table: Table) -> Table:
        """The table with gaps in place of the codes, and a note on each column that had any."""
        if not self.gaps:
            return table
        data, notes = table.data.copy(deep=False), list(table.notes)
        for name, codes in self.gaps.items():
            for code in codes:
                where = table.place(data.index[data[name] == code])
                notes.append(Note(f"Took {_written(code)} on {where} for a missing value.", name))
            data[name] = data[name].mask(data[name].isin(codes))
        return replace(table, data=data, notes=tuple(notes))

    def warnings(self, names: Iterable[str]) -> Iterable[str]:
        """What was done with the codes in these columns, and how to have it otherwise."""
        for name in names:
            for code in map(_written, self.gaps.get(name, ())):
                yield (
                    f"{quote(name)} holds {code}, far beyond its other values, and that was taken "
                    f"for a missing value. If it is a real one, pass keep=[{code}]."
                )
            for code in map(_written, self.doubts.get(name, ())):
                yield (
                    f"{quote(name)} holds {code}, apart from its other values, and that went into "
                    "the fit as a quantity. If it marks a gap, the fit is wrong: pass "
                    f"missing=[{code}]."
                )


def _written(code: float) -> str:
    return f"{round(code, 2):.12g}"


def _is_plain(values: Array, codes: Collection[float]) -> Mask:
    return ~np.isin(values, list(codes)) & ~np.isnan(values)


def _is_far(code: float, others: Array) -> bool:
    nearest = np.max(np.sign(code) * others)
    return bool(abs(code) > nearest * (FAR if abs(code) > 100 else FAR_FOR_TWO_DIGITS))


def _is_unlikely(code: float, times: int, others: Array, name: str) -> bool:
    """Whether a column that holds ``others`` would hardly hold the code on so many rows."""
    if not _is_far(code, others):
        return False
    if abs(code) > BEYOND_ANY_TAIL * np.abs(others).max():
        return True
    if code < 0 <= others.min() and (code < -100 or times > 1):
        return True  # its sign gives it away, though a single −99 may be a small loss
    if code > 0 and (PRICE_WORDS.intersection(name_words(name)) or _are_shop_prices(others)):
        return False  # a seller picks 999 on purpose, so chance has nothing to say
    size = min(TAIL, len(others) // 4) + 2
    tail = np.append(np.sort(np.sign(code) * others)[-size:], abs(code))
    if code > 0 and tail[0] > 0 and others.min() >= 0:
        tail = np.log(tail)  # sizes and counts spread out by ratios
    # An exponential tail passes its furthest value by d with probability exp(−d / mean excess).
    jump, mean_excess = tail[-1] - tail[-2], np.mean(tail[1:-1] - tail[0])
    return bool(times * jump > -np.log(RARE) * mean_excess)


def _bears_out(witness: Array, values: Array, code: float, plain: Mask) -> bool:
    """Whether another column, on most rows with the code, is as extreme as a real value implies.

    It must pass its own range on the ``plain`` rows, and get halfway to what their line predicts.
    """
    x, y, seen = values[plain], witness[plain], witness[values == code]
    seen = seen[_is_plain(seen, NINES)]
    if not seen.size or x.size < 3 or not np.ptp(x) or not np.ptp(y):
        return False
    u, v = (x - x.mean()) / np.ptp(x), (y - y.mean()) / np.ptp(y)
    expected = (u @ v) / (u @ u) * (code - x.mean()) / np.ptp(x)
    actual = (np.median(seen) - y.mean()) / np.ptp(y)
    side = np.sign(expected)
    # A line that predicts nothing unusual has no evidence to give.
    return bool(min(abs(expected), side * actual) > np.max(side * v) and actual / expected > 0.5)


def _are_shop_prices(values: Array) -> bool:
    """Whether most of the different values end in a nine, as 249 and 12.99 do."""
    cents = np.round(100 * np.unique(values))
    return bool(np.mean((cents % 1000 == 900) | (cents % 100 == 99)) > 0.5)
