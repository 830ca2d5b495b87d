"""From a typed table to a matrix of numbers, by a recipe learnt from the training rows alone."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.inputs import Array

Mask = NDArray[np.bool_]

MAX_LEVELS = 200
MAX_TERMS = 10_000
MAX_SHORTER_SIDE = 2_000
MAX_CELLS = 100_000_000
# With fewer gaps than this to learn from, the error of filling one in has not been measured.
ENOUGH_GAPS = 30
DAYS_IN = {"day": 1.0, "year": 365.25}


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
    origin: pd.Timestamp | None
    mean: float
    low: float
    high: float
    present: int
    gaps: int

    @classmethod
    def learn(cls, values: pd.Series) -> "Measure":
        kind, origin = values.dtype.kind, None
        unit = "yes" if kind == "b" else "unit"
        if kind == "M":
            origin = values.min()
            unit = "year" if values.max() - origin > pd.Timedelta(days=730) else "day"
        numbers = _numbers(values, origin, unit)
        gaps = np.isnan(numbers)
        known = numbers[~gaps] if gaps.any() else numbers
        mean, low, high = (known.mean(), known.min(), known.max()) if known.size else (0, 0, 0)
        return cls(str(values.name), unit, origin, mean, low, high, known.size, int(gaps.sum()))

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

    def encode(self, values: pd.Series) -> Iterable[Array | Mask]:
        numbers = _numbers(values, self.origin, self.unit)
        gaps = np.isnan(numbers)
        if self.low < self.high:
            yield np.where(gaps, self.mean, numbers) if gaps.any() else numbers
        if self.gaps and self.present:
            yield gaps

    def outside(self, values: pd.Series) -> Mask:
        numbers = _numbers(values, self.origin, self.unit)
        return (numbers < self.low) | (numbers > self.high)

    def guessed(self, values: pd.Series) -> Mask:
        return values.isna().to_numpy() & (self.gaps < ENOUGH_GAPS)


def _numbers(values: pd.Series, origin: pd.Timestamp | None, unit: str) -> Array:
    if origin is not None:
        values = (values - origin) / pd.Timedelta(days=DAYS_IN[unit])
    return values.to_numpy(dtype=float)


@dataclass(frozen=True)
class Category:
    """An indicator for each group but the largest. Rare levels share one group.

    ``group_of`` has an entry for each of ``levels``, then one for a missing value and one for an
    unseen level. What was never seen is in group −1, which is given the average of all groups: the
    rare levels are too few, and too often unusual, to stand in for it.
    """

    column: str
    levels: pd.Index
    group_of: NDArray[np.intp]
    groups: tuple[str, ...]
    sizes: tuple[int, ...]
    pooled: int
    gaps: int

    @classmethod
    def learn(cls, values: pd.Series) -> "Category":
        seen = values.value_counts(sort=False).sort_index()
        seen = seen[seen > 0]
        gaps = len(values) - int(seen.sum())
        counts = np.append(seen.to_numpy(), gaps)
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        common = min(int(np.sum(counts >= rare_below(len(values)))), MAX_LEVELS)
        if len(order) - common == 1:
            common += 1  # a lone rare level has nothing to be pooled with
        own, rare = order[:common], order[common:]
        groups = [_label(seen.index[i]) if i < len(seen) else "missing" for i in own]
        sizes = counts[own].tolist()
        group_of = np.full(len(counts) + 1, -1)
        group_of[own] = np.arange(common)
        if rare.size:
            groups.append("rare levels")
            sizes.append(int(counts[rare].sum()))
            group_of[rare] = common
        levels = pd.Index(np.asarray(seen.index))
        return cls(str(values.name), levels, group_of, tuple(groups), tuple(sizes), rare.size, gaps)

    def _positions(self, values: pd.Series) -> NDArray[np.intp]:
        coded = pd.Categorical(values)
        lookup = np.append(self.levels.get_indexer(coded.categories), len(self.levels))
        return lookup[coded.codes]

    def terms(self) -> list[Term]:
        return [
            Term(f"{self.column}: {group}", self.column, f"against {self.groups[0]}", size)
            for group, size in zip(self.groups[1:], self.sizes[1:], strict=True)
        ]

    def encode(self, values: pd.Series) -> Iterable[Array | Mask]:
        group = self.group_of[self._positions(values)]
        unknown, n = group < 0, sum(self.sizes)
        for k in range(1, len(self.groups)):
            yield np.where(unknown, self.sizes[k] / n, group == k)

    def outside(self, values: pd.Series) -> Mask:
        return self._positions(values) < 0

    def guessed(self, values: pd.Series) -> Mask:
        return self.outside(values) | (values.isna().to_numpy() & (self.gaps < ENOUGH_GAPS))


def _label(level: object) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


Encoder = Measure | Category


@dataclass(frozen=True)
class Recipe:
    """How each column becomes terms, and which of those terms are left out."""

    encoders: tuple[Encoder, ...]
    omitted: frozenset[int] = frozenset()

    @classmethod
    def learn(cls, rows: pd.DataFrame, codes: Collection[str] = ()) -> "Recipe":
        """The recipe for these rows. ``codes`` names numeric columns that are categories."""
        return cls(
            tuple(
                (Category if name in codes or values.dtype == "category" else Measure).learn(values)
                for name, values in rows.items()
            )
        )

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

    def matrix(self, rows: pd.DataFrame) -> Array:
        """The terms of these rows, of shape (rows, terms)."""
        X = np.empty((len(rows), len(self.terms)), order="F")
        first, filled = 0, 0
        for encoder in self.encoders:
            span = range(first, first + len(encoder.terms()))
            first = span.stop
            if self.omitted.issuperset(span):
                continue
            for j, values in zip(span, encoder.encode(rows[encoder.column]), strict=True):
                if j not in self.omitted:
                    X[:, filled] = values
                    filled += 1
        return X


def check_size(n: int, recipe: Recipe) -> None:
    """Refuse a prepared table past the limits before it is built."""
    p = len(recipe.terms)
    if n * p > MAX_CELLS or p > MAX_TERMS or min(n, p) > MAX_SHORTER_SIDE:
        raise ValueError(
            f"The prepared table would have {n:,} rows and {p:,} columns (a category takes one for "
            f"each level). The limit is {MAX_CELLS:,} cells and {MAX_SHORTER_SIDE:,} columns, or "
            f"{MAX_TERMS:,} columns with up to {MAX_SHORTER_SIDE:,} rows. Choose fewer columns "
            "with features=[...], or take a sample of the rows."
        )
