"""The book's data. Everything ships with the package, so nothing is downloaded."""

import zlib
from importlib.resources import files

import pandas as pd

__all__ = [
    "anscombe",
    "five_houses",
    "four_houses",
    "sacramento",
    "sacramento_test",
    "sacramento_train",
]


def five_houses() -> pd.DataFrame:
    """Five made-up houses: ``sqft``, and ``price`` in thousands of dollars.

    >>> five_houses().price.tolist()
    [285, 350, 420, 485, 575]
    """
    return pd.DataFrame(
        {"sqft": [1200, 1500, 1800, 2100, 2400], "price": [285, 350, 420, 485, 575]}
    )


def four_houses() -> pd.DataFrame:
    """Four made-up houses: ``cost`` in dollars, ``area`` in square feet, ``rooms``, year ``built``.

    >>> four_houses().shape
    (4, 4)
    """
    return pd.DataFrame(
        {
            "cost": [150_000, 450_000, 2_000_000, 350_000],
            "area": [1500, 2000, 10_000, 3000],
            "rooms": [3, 4, 10, 2],
            "built": [1950, 1990, 2019, 2010],
        }
    )


def anscombe() -> pd.DataFrame:
    """Anscombe's four sets of eleven points (1973): ``dataset`` (I to IV), ``x`` and ``y``.

    >>> anscombe().groupby("dataset").x.mean().tolist()
    [9.0, 9.0, 9.0, 9.0]
    """
    return _read("anscombe.csv")


def sacramento() -> pd.DataFrame:
    """All 932 homes sold around Sacramento over five days.

    The columns are ``city``, ``zip``, ``beds``, ``baths``, ``sqft``, ``type``, ``price`` in
    dollars, ``latitude`` and ``longitude``. The sales were reported by the Sacramento Bee and
    published by SpatialKey. This copy is ``Sacramento`` from the R package modeldata 1.1.0, under
    the MIT licence.

    >>> len(sacramento())
    932
    """
    return _read("sacramento.csv")


def sacramento_train() -> pd.DataFrame:
    """The sales to learn from: about four in five, under their row numbers in `sacramento`.

    >>> len(sacramento_train()) + len(sacramento_test())
    932
    """
    sales = sacramento()
    return sales[~_is_held_out(sales)]


def sacramento_test() -> pd.DataFrame:
    """The sales kept back to judge a finished model, once.

    >>> sacramento_test().index.intersection(sacramento_train().index).empty
    True
    """
    sales = sacramento()
    return sales[_is_held_out(sales)]


def _is_held_out(sales: pd.DataFrame) -> pd.Series:
    # A checksum of the address keeps duplicates together and, unlike a random generator's
    # stream, cannot change with a library's version.
    addresses = zip(sales.latitude, sales.longitude, strict=True)
    checksums = [zlib.crc32(f"{north:.6f},{east:.6f}".encode()) for north, east in addresses]
    return pd.Series(checksums, index=sales.index) % 5 == 0


def _read(name: str) -> pd.DataFrame:
    with (files(__name__) / "data" / name).open("rb") as file:
        return pd.read_csv(file)
