"""The door: a caller's data become checked, private arrays of doubles, or a clear error.

Every estimator starts with :func:`read_data` and may then assume finite numbers of a sane size.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from linreg.conversion import MAX_VALUES as MAX_VALUES
from linreg.conversion import Array as Array
from linreg.conversion import as_float, default_names, is_pandas, shared_index, to_doubles
from linreg.conversion import listed as listed

# A column's norm must lie between these (or be 0), so that its sum of squares is a double too.
SMALLEST, LARGEST = 1e-140, 1e140


@dataclass(frozen=True, eq=False)
class Data:
    """Checked training data. The arrays are read-only copies that nobody else holds."""

    X: Array  # (n, p), without a column of ones
    y: Array  # (n,)
    names: tuple[str, ...]  # of the columns of X; x1, x2, ... if they came without
    named: bool  # whether the caller chose the names, so that new rows are matched by name
    target: str
    row_labels: Sequence[Any]  # the pandas index, or range(n)
    weights: Array | None = None  # (n,), positive

    def __post_init__(self) -> None:
        for array in (self.X, self.y, self.weights):
            if array is not None:
                read_only(array)


def read_data(X: Any, y: Any, weights: Any = None) -> Data:
    """Check and copy the features, the response and any row weights.

    >>> data = read_data({"area": [1, 2, 3]}, [[2], [4], [6]])
    >>> data.names, data.X.shape, data.y.shape
    (('area',), (3, 1), (3,))
    """
    values, given = to_doubles(X, "X")
    if values.ndim < 2:
        values = values.reshape(-1, 1)
    n, p = values.shape
    if n == 0 or p == 0:
        raise ValueError(f"X is empty: it has {n} rows and {p} columns.")
    names = given or default_names(p)
    index = shared_index(X=X, y=y, weights=weights)
    rows = range(n) if index is None else index
    response, target = _read_vector(y, "y", n, index)
    _check_values(values, "X", names, rows)
    if weights is not None:
        weights, _ = _read_vector(weights, "weights", n, index)
        if weights.min() <= 0:
            i = int(weights.argmin())
            raise ValueError(
                f"weights must be positive, but row {rows[i]} has {weights[i]:g}. "
                "To give a row no weight, leave it out."
            )
        if weights.min() < 1e-8 or weights.max() > 1e8:  # enough to push a column out of range
            roots = np.sqrt(weights)[:, None]
            _check_values(roots * values, "X times √weights", names, rows)
            _check_values(roots * response[:, None], "y times √weights", None, rows)
    return Data(values, response, names, given is not None, target, rows, weights)


def read_vector(values: Any, what: str, n: int | None = None) -> Array:
    """A checked copy of one column of numbers, of length ``n`` if that is given."""
    return _read_vector(values, what, n, shared_index(values=values))[0]


def read_new_rows(X: Any, names: tuple[str, ...], named: bool, finite: bool = True) -> Array:
    """Rows to predict, shape (m, p), with their columns in the order of ``names``.

    Named columns are matched by name and others are ignored. A flat list is a column if the
    model has one feature, and otherwise a single row. ``finite=False`` skips the pass that
    looks for NaNs and infinities.

    >>> read_new_rows({"b": 5, "a": 1}, ("a", "b"), named=True)
    array([[1., 5.]])
    """
    p = len(names)
    if named and is_pandas(X, "Series") and (p > 1 or names[0] in X.index):
        X = X.to_frame().T  # one row of a table: its index holds the column names
    values, _ = to_doubles(X, "X", wanted=names if named else None, copy=False)
    if values.ndim < 2:
        values = values.reshape((-1, 1) if p == 1 else (1, -1))
    if values.shape[1] != p:
        raise ValueError(f"X has {values.shape[1]} columns, but the fit has {p}: {listed(names)}.")
    if finite:
        index = shared_index(X=X)
        rows = range(len(values)) if index is None else index
        _check_values(values, "X", names, rows, small_is_fault=False)
    return values


def check_number(
    value: Any, name: str, low: float = -inf, high: float = inf, *, strict: bool = False
) -> float:
    """``value`` as a finite float from ``low`` to ``high``; ``strict`` excludes both ends."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise ValueError(f"{name} must be a number, not {value!r}.")
    number = as_float(value)
    if not isfinite(number) or not (low < number < high if strict else low <= number <= high):
        words = ("above", "below") if strict else ("at least", "at most")
        limits = [f"{w} {b:g}" for w, b in zip(words, (low, high), strict=True) if isfinite(b)]
        raise ValueError(f"{name} must be {' and '.join(['finite', *limits])}, not {number:g}.")
    return number


def check_count(value: Any, name: str, low: int = 1, high: float = inf) -> int:
    """``value`` as a whole number from ``low`` to ``high``."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        limits = f"of at least {low}" if high == inf else f"from {low} to {high:,}"
        raise ValueError(f"{name} must be a whole number {limits}, not {value!r}.")
    return int(value)


def check_flag(value: Any, name: str) -> bool:
    """``value`` as a bool. The text ``"False"`` would otherwise count as true."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def read_only(array: Array) -> Array:
    """The same array, locked against writing."""
    array.setflags(write=False)
    return array


def all_finite(array: Array) -> bool:
    """Whether there is no NaN and no infinity. On a short array, counting beats ``.all()``."""
    return np.count_nonzero(np.isfinite(array)) == array.size


def _read_vector(source: Any, what: str, n: int | None, index: Any) -> tuple[Array, str]:
    values, names = to_doubles(source, what)
    if values.ndim == 2 and values.shape[1] != 1:
        raise ValueError(f"{what} must be a single column, but has shape {values.shape}.")
    if n is not None and values.size != n:
        raise ValueError(f"X has {n} rows but {what} has {values.size}.")
    vector = values.ravel()
    if not SMALLEST**2 <= np.vdot(vector, vector) <= LARGEST**2:  # a fault, or all zeros
        rows = range(len(vector)) if index is None else index
        _check_values(vector[:, None], what, names, rows)
    return vector, names[0] if names else what


def _check_values(
    values: Array,
    what: str,
    names: Sequence[str] | None,
    rows: Sequence[Any],
    small_is_fault: bool = True,
) -> None:
    # A NaN, an infinity or an absurd unit spoils a sum of squares. One sum over the whole table
    # usually settles it, as no column is shorter than its first entry.
    low, high = SMALLEST**2 if small_is_fault else 0.0, LARGEST**2
    flat = values.ravel("K")
    first_row = values[0].tolist() if small_is_fault and len(values) else []
    if np.vdot(flat, flat) <= high and min(map(abs, first_row), default=inf) >= SMALLEST:
        return
    squares = np.einsum("ij,ij->j", values, values)
    for j in np.flatnonzero(~((low <= squares) & (squares <= high))).tolist():
        if not values[:, j].any():
            continue
        i = int(np.abs(values[:, j]).argmax())  # the first NaN, if there is one
        where = f"row {rows[i]}" + (f", column {names[j]!r}" if names else "")
        if np.isnan(values[i, j]):
            raise ValueError(f"{what} has a missing value (NaN) in {where}. Drop or fill it.")
        if np.isinf(values[i, j]):
            raise ValueError(f"{what} has an infinite value in {where}.")
        raise ValueError(
            f"{what} reaches {values[i, j]:.3g} in {where}. Change its units: the norm of a "
            f"column must lie between {SMALLEST:g} and {LARGEST:g}."
        )
