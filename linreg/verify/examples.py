"""An author's own values for the symbols of a claim."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .evaluation import Instance
from .expression import Expr, extent, wrap
from .symbols import block

Pinned = tuple[tuple[Expr, Expr], ...]


def pin(example: Mapping[Expr, Any]) -> Pinned:
    """The values as expressions, together with the sizes that they imply."""
    pinned: dict[Expr, Expr] = {}
    for symbol, given in example.items():
        value = block(given) if hasattr(given, "__len__") else wrap(given)
        if symbol.op != "symbol" or value.free:
            raise ValueError(f"an example gives numbers to symbols, not {value} to {symbol}")
        _require_kind(symbol, value)
        pinned[symbol] = value
    for symbol, value in list(pinned.items()):
        _infer(symbol.rows, value.rows, pinned)
        _infer(symbol.cols, value.cols, pinned)
    count = Instance({s: Instance({}).value(value) for s, value in pinned.items()}).count
    for symbol, value in pinned.items():
        lengths = [symbol.rows, symbol.cols, *symbol.args * symbol.has("index")]
        if not all(length.free <= pinned.keys() for length in lengths):
            raise ValueError(f"an example that gives {symbol} must also give its sizes")
        if (count(symbol.rows), count(symbol.cols)) != (count(value.rows), count(value.cols)):
            raise ValueError(f"{value} is the wrong size for {symbol}")
        if symbol.has("index") and count(value) > count(symbol.args[0]):
            raise ValueError(f"the index {symbol} does not reach {value}")
    return tuple(pinned.items())


def _infer(size: Expr, length: Expr, pinned: dict[Expr, Expr]) -> None:
    """Work out n from n = 5, or p from p + 1 = 3."""
    if size.has("size"):
        pinned.setdefault(size, length)
    elif size.op == "add" and size.args[1].op == "number":
        _infer(size.args[0], extent(length.data - size.args[1].data), pinned)


def _require_kind(symbol: Expr, value: Expr) -> None:
    if symbol.has("size") or symbol.has("index"):
        extent(value)
    if symbol.has("integer") and not (value.op == "number" and value.data.denominator == 1):
        raise ValueError(f"{symbol} must be a whole number, not {value}")
    if symbol.has("symmetric"):
        entries = Instance({}).value(value)
        allowed = np.diag(entries.diagonal()) if symbol.has("diagonal") else entries.T
        if not np.array_equal(entries, allowed):
            raise ValueError(f"{value} is not symmetric or diagonal, as {symbol} must be")
