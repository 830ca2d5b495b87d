"""Which rows are held out together, and from which rows they are predicted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Blocks = tuple[int, ...]
Rows = NDArray[np.intp]

# Two blocks are held out at once while a penalty is chosen, and one must be left to fit.
MIN_BLOCKS = 3


@dataclass(frozen=True)
class Plan:
    """A block number for each row. Blocks in time order are predicted only from earlier ones."""

    block_of: Rows
    in_time_order: bool
    independent_units: int
    description: str

    @cached_property
    def blocks(self) -> Blocks:
        return tuple(range(self.block_of.max() + 1))

    def splits(self, blocks: Blocks) -> list[tuple[Blocks, int]]:
        """Every way to hold out one of ``blocks``: the blocks to fit, and the block to predict."""
        if self.in_time_order:
            return [(blocks[:i], blocks[i]) for i in range(1, len(blocks))]
        return [(blocks[:i] + blocks[i + 1 :], blocks[i]) for i in range(len(blocks))]

    @property
    def folds(self) -> list[tuple[Blocks, int]]:
        """The splits that are scored: those whose training blocks can be split again."""
        return [(train, held) for train, held in self.splits(self.blocks) if len(train) > 1]

    def rows(self, blocks: Blocks) -> Rows:
        return np.array([block in blocks for block in self.blocks]).take(self.block_of).nonzero()[0]


def thinned(rows: Rows, limit: int) -> Rows:
    """At most ``limit`` of the rows: always the same sample, in their order.

    >>> len(thinned(np.arange(1000), 10)), len(thinned(np.arange(5), 10))
    (10, 5)
    """
    if len(rows) <= limit:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, limit, replace=False))


def shuffled(units: Rows, folds: int, seed: int) -> Plan:
    """Random folds. Rows that share a unit number are copies, and stay together."""
    count = int(units.max()) + 1
    folds = min(folds, count)
    # A unit takes its first row's place in the shuffle, so that two analyses of one table get
    # nearly the same folds even if their features make different rows copies.
    places = np.random.default_rng(seed).permutation(len(units))
    rank = places[np.unique(units, return_index=True)[1]].argsort().argsort()
    description = f"The rows were shuffled into {folds} folds, each predicted from the others."
    return Plan((rank * folds // count)[units], False, count, description)


def by_group(labels: pd.Series, folds: int, seed: int) -> Plan:
    """Folds of whole groups, as equal in size as the groups allow."""
    group, sizes = _distinct(labels, "group")
    folds = min(folds, len(sizes))
    order = np.random.default_rng(seed).permutation(len(sizes))
    loads, block = [0] * folds, np.empty(len(sizes), dtype=np.intp)
    for g in order[np.argsort(-sizes[order], kind="stable")]:
        block[g] = lightest = loads.index(min(loads))
        loads[lightest] += int(sizes[g])
    description = (
        f"The {len(sizes):,} groups of “{labels.name}” were dealt into {folds} folds, so each row "
        "was predicted without any row of its own group."
    )
    return Plan(block[group], False, len(sizes), description)


def by_time(times: pd.Series, folds: int) -> Plan:
    """Consecutive periods of about equal size. Rows of one moment stay together."""
    if times.dtype.kind not in "fM":
        raise ValueError(f"time='{times.name}' must hold dates or numbers, to put rows in order.")
    moment, sizes = _distinct(times, "time")
    count = min(folds + 2, len(sizes))
    cuts = np.searchsorted(np.cumsum(sizes) - sizes / 2, np.arange(1, count) * len(times) / count)
    # However uneven the moments are, every period must get at least one of them.
    steps = np.arange(1, count)
    cuts = np.maximum.accumulate(np.clip(cuts - steps, 0, len(sizes) - count)) + steps
    description = (
        f"The rows were cut into {count} periods by “{times.name}”, and each from the third on was "
        "predicted from the periods before it."
    )
    return Plan(np.searchsorted(cuts, moment, side="right"), True, len(times), description)


def _distinct(values: pd.Series, option: str) -> tuple[Rows, Rows]:
    codes, distinct = pd.factorize(values, sort=True)
    if len(distinct) < MIN_BLOCKS:
        raise ValueError(
            f"{option}='{values.name}' has only {len(distinct)} distinct values; folds that follow "
            f"it need at least {MIN_BLOCKS}."
        )
    return codes, np.bincount(codes)
