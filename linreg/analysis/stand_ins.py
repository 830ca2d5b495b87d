"""Numbers such as −999, with which many sources mark a gap.

A run of nines is no proof by itself: a pressure may be 999 and a price often is. It is taken for a
gap when it also lies far beyond everything else on its side of zero. One that is merely out of
place is fitted as a number, with a warning.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg.inputs import Array
from linreg.tables import Note, Table
from linreg.tables.messages import quote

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


@dataclass(frozen=True)
class StandIns:
    """For each column, the codes that mark a gap, and those that only might."""

    gaps: dict[str, list[float]]
    doubts: dict[str, list[float]]
    candidates: frozenset[float]

    @classmethod
    def find(cls, data: pd.DataFrame, names: Iterable[str], keep: Collection[float]) -> "StandIns":
        """Search the named columns for any code that is not in ``keep``."""
        codes = frozenset(code for code in NINES if not keep or round(code, 2) not in keep)
        found = cls({}, {}, codes)
        for name in names:
            if name not in data or (column := data[name]).dtype != float:
                continue
            values = column.to_numpy()
            if codes.isdisjoint([np.fmin.reduce(values), np.fmax.reduce(values)]):
                continue
            coded = np.isin(values, list(codes))
            rest = values[~coded & ~np.isnan(values)]
            for code in np.unique(values[coded]).tolist() if rest.size and np.ptp(rest) else ():
                if _is_far(code, rest) and not (code > 0 and _are_shop_prices(rest)):
                    found.gaps.setdefault(name, []).append(code)
                elif np.abs(rest - code).min() > np.ptp(rest):
                    found.doubts.setdefault(name, []).append(code)
        return found

    def in_new_rows(self, new: pd.DataFrame, fitted: pd.DataFrame) -> "StandIns":
        """The gaps in rows to predict, judged against the fitted ones.

        A large positive number may be a real question about a large house, so it is a gap only if
        the fitted table used that code too.
        """
        used = {code for codes in self.gaps.values() for code in codes}
        suspects = {code for code in self.candidates if code < 0 or code in used}
        gaps = {}
        for name in new.select_dtypes(float):
            present = sorted(suspects.intersection(new[name].tolist()))
            if codes := [code for code in present if _is_far(code, fitted[name].to_numpy())]:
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


def _is_far(code: float, others: Array) -> bool:
    nearest = np.nanmax(np.sign(code) * others)
    return bool(abs(code) > nearest * (FAR if abs(code) > 100 else FAR_FOR_TWO_DIGITS))


def _are_shop_prices(values: Array) -> bool:
    """Whether most of the different values end in a nine, as 249 and 12.99 do."""
    cents = np.round(100 * np.unique(values))
    return bool(np.mean((cents % 1000 == 900) | (cents % 100 == 99)) > 0.5)
