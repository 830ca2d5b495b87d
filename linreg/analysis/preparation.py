"""From a typed table to a matrix of numbers, by a recipe learnt from the training rows alone."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.analysis.features import Feature, Features, Mask
from linreg.inputs import Array

MAX_LEVELS = 200
MAX_TERMS = 10_000
MAX_SHORTER_SIDE = 2_000
MAX_CELLS = 100_000_000
# With fewer gaps than this to learn from, the error of filling one in has not been measured.
ENOUGH_GAPS = 30
DAY = np.timedelta64(24, "h")
LENGTH_OF = {"day": DAY, "year": 365.25 * DAY}


def rare_below(n: int) -> int:
    """The number of rows, out of ``n``, that a category needs to get a weight of its own.

    >>> rare_below(20), rare_below(300), rare_below(10_000)
    (2, 3, 5)
    """
    return min(max(n // 100, 2), 5)


@dataclass(frozen=True)
class Term:
    """One column of the prepared matrix."""

    name: str
    column: str
    compares: str
    rows: int
    is_measure: bool = False


@dataclass(frozen=True)
class Measure:
    """A number, a yes or no, or a date. A gap gets the mean, and a 1 in a term of its own."""

    column: str
    unit: str
    origin: np.datetime64 | None
    mean: float
    low: float
    high: float
    present: int
    gaps: int

    @classmethod
    def learn(cls, feature: Feature) -> "Measure":
        unit, origin = "yes" if feature.is_boolean else "unit", None
        gaps = np.count_nonzero(feature.gaps)
        known = feature.values[~feature.gaps] if gaps else feature.values
        if known.dtype.kind == "M":
            origin = known.min() if known.size else np.datetime64("NaT", "us")
            unit = "year" if known.size and known.max() - origin > 730 * DAY else "day"
        known = _numbers(known, origin, unit)
        mean, low, high = (known.mean(), known.min(), known.max()) if known.size else (0, 0, 0)
        return cls(feature.name, unit, origin, mean, low, high, known.size, int(gaps))

    @property
    def width(self) -> int:
        return int(self.low < self.high) + bool(self.gaps and self.present)

    def terms(self) -> list[Term]:
        terms = []
        if self.low < self.high:
            compares = "yes against no" if self.unit == "yes" else f"per {self.unit}"
            terms.append(Term(self.column, self.column, compares, self.present, self.unit != "yes"))
        if self.gaps and self.present:
            terms.append(
                Term(f"{self.column}: missing", self.column, "against its mean", self.gaps)
            )
        return terms

    def encode(self, feature: Feature, out: Array) -> None:
        """Write the terms into ``out``, of shape (terms, rows)."""
        gaps = feature.gaps
        if self.low < self.high:
            out[0] = _numbers(feature.values, self.origin, self.unit)
            out[0, gaps] = self.mean
        if self.gaps and self.present:
            out[-1] = gaps

    def outside(self, feature: Feature) -> Mask:
        numbers = _numbers(feature.values, self.origin, self.unit)
        return (numbers < self.low) | (numbers > self.high)

    def guessed(self, feature: Feature) -> Mask:
        return feature.gaps & (self.gaps < ENOUGH_GAPS)


def _numbers(values: NDArray[Any], origin: np.datetime64 | None, unit: str) -> Array:
    return values if origin is None else (values - origin) / LENGTH_OF[unit]


@dataclass(frozen=True)
class Category:
    """An indicator for each group but the largest. Rare levels share one group.

    ``group_of`` has an entry for each of ``levels``, then one for any other level and one for a
    gap. What was never seen is in group −1, which is given the average of all groups: the rare
    levels are too few, and too often unusual, to stand in for it.
    """

    column: str
    levels: pd.Index
    group_of: NDArray[np.intp]
    own: NDArray[np.intp]  # the entries that have a group to themselves, commonest first
    sizes: NDArray[np.intp]
    pooled: int
    gaps: int

    @classmethod
    def learn(cls, feature: Feature, levels: pd.Index) -> "Category":
        gaps_first = np.bincount(feature.values + 1, minlength=len(levels) + 2)
        counts = np.concatenate([gaps_first[1:], gaps_first[:1]])
        order = (-counts).argsort(kind="stable")[: np.count_nonzero(counts)]
        common = min(int(np.count_nonzero(counts >= rare_below(len(feature.values)))), MAX_LEVELS)
        if len(order) - common == 1:
            common += 1  # a lone rare level has nothing to be pooled with
        own, rare = order[:common], order[common:]
        group_of = np.full(len(counts), -1)
        group_of[own], group_of[rare] = np.arange(common), common
        sizes = np.append(counts[own], counts[rare].sum()) if rare.size else counts[own]
        return cls(feature.name, levels, group_of, own, sizes, rare.size, int(counts[-1]))

    @property
    def width(self) -> int:
        return len(self.sizes) - 1

    @cached_property
    def groups(self) -> list[str]:
        """The name of each group."""
        levels = self.levels.tolist()
        names = [_label(levels[i]) if i < len(levels) else "missing" for i in self.own]
        return names + ["rare levels"] * bool(self.pooled)

    def terms(self) -> list[Term]:
        return [
            Term(f"{self.column}: {group}", self.column, f"against {self.groups[0]}", size)
            for group, size in zip(self.groups[1:], self.sizes[1:].tolist(), strict=True)
        ]

    def encode(self, feature: Feature, out: Array) -> None:
        """Write the terms into ``out``, of shape (terms, rows)."""
        group = self._group(feature)
        out[:] = group == np.arange(1, len(self.sizes))[:, None]
        if group.min() < 0:
            out[:, group < 0] = self.sizes[1:, None] / self.sizes.sum()

    def outside(self, feature: Feature) -> Mask:
        return (self._group(feature) < 0) & ~feature.gaps

    def guessed(self, feature: Feature) -> Mask:
        return self.outside(feature) | (feature.gaps & (self.gaps < ENOUGH_GAPS))

    def _group(self, feature: Feature) -> NDArray[np.intp]:
        group_of = self.group_of
        if feature.levels is not None and feature.levels is not self.levels:  # from another table
            places = self.levels.get_indexer(feature.levels)
            group_of = group_of[np.append(np.where(places < 0, len(self.levels), places), -1)]
        return group_of.take(feature.values)


def _label(level: object) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


Encoder = Measure | Category


@dataclass(frozen=True)
class Recipe:
    """How each column becomes terms, and which of those terms are left out."""

    encoders: tuple[Encoder, ...]
    omitted: frozenset[int] = frozenset()

    @classmethod
    def learn(cls, features: Features) -> "Recipe":
        """The recipe for these rows."""
        return cls(
            tuple(
                Measure.learn(f) if f.levels is None else Category.learn(f, f.levels)
                for f in features.values()
            )
        )

    @cached_property
    def width(self) -> int:
        """The number of terms, which is far quicker to find than their names."""
        return sum(encoder.width for encoder in self.encoders) - len(self.omitted)

    @cached_property
    def terms(self) -> list[Term]:
        """The matrix's columns, under names that are all different."""
        terms: dict[str, Term] = {}
        for j, term in enumerate(term for encoder in self.encoders for term in encoder.terms()):
            while term.name in terms or term.name == "intercept":
                term = replace(term, name=term.name + "′")
            if j not in self.omitted:
                terms[term.name] = term
        return list(terms.values())

    @cached_property
    def used(self) -> list[Encoder]:
        """The encoders of the columns that still give a term."""
        columns = {term.column for term in self.terms}
        return [encoder for encoder in self.encoders if encoder.column in columns]

    def matrix(self, features: Features) -> Array:
        """The terms of these rows, of shape (rows, terms)."""
        n = len(next(iter(features.values())).values)
        terms = np.empty((self.width, n))
        first, filled = 0, 0
        for encoder in self.encoders:
            width = encoder.width
            kept = [j for j in range(width) if first + j not in self.omitted]
            out = terms[filled : filled + len(kept)]
            if 0 < len(kept) == width:
                encoder.encode(features[encoder.column], out)
            elif kept:
                encoder.encode(features[encoder.column], whole := np.empty((width, n)))
                out[:] = whole[kept]
            first, filled = first + width, filled + len(kept)
        return terms.T


def check_size(n: int, recipe: Recipe) -> None:
    """Refuse a prepared table past the limits before it is built."""
    p = recipe.width
    if n * p > MAX_CELLS or p > MAX_TERMS or min(n, p) > MAX_SHORTER_SIDE:
        raise ValueError(
            f"The prepared table would have {n:,} rows and {p:,} columns (a category takes one for "
            f"each level). The limit is {MAX_CELLS:,} cells and {MAX_SHORTER_SIDE:,} columns, or "
            f"{MAX_TERMS:,} columns with up to {MAX_SHORTER_SIDE:,} rows. Choose fewer columns "
            "with features=[...], or take a sample of the rows."
        )
