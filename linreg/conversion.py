"""From whatever a caller passes (arrays, lists, DataFrames, dicts of columns) to doubles.

pandas is never imported here; a caller who passes a DataFrame has imported it already.
"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from math import inf, prod
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MAX_VALUES = 1_000_000_000  # 8 GB of doubles
MAX_COLUMNS = 1_000_000


@lru_cache(maxsize=16)
def default_names(p: int) -> tuple[str, ...]:
    """The book's names for columns that came without any."""
    return ("x",) if p == 1 else tuple([f"x{j}" for j in range(1, p + 1)])


def listed(items: Sequence[Any], most: int = 12) -> str:
    """Names for a message.

    >>> listed(["a", "b", "c"]), listed(range(100), most=2)
    ("'a', 'b' and 'c'", '0, 1 and 98 more')
    """
    words = [repr(str(item)) if isinstance(item, str) else str(item) for item in items[:most]]
    if len(items) > most:
        words.append(f"{len(items) - most} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def is_pandas(value: Any, *kinds: str) -> bool:
    """Whether ``value`` is of one of these pandas classes."""
    if value is None or type(value) is np.ndarray or "pandas" not in sys.modules:
        return False
    return isinstance(value, tuple([getattr(sys.modules["pandas"], kind) for kind in kinds]))


def shared_index(**arguments: Any) -> Any:
    """The row labels of those arguments that have any. Rows pair by position, so all must agree."""
    labelled = [(k, v.index) for k, v in arguments.items() if is_pandas(v, "DataFrame", "Series")]
    if not labelled:
        return None
    first, index = labelled[0]
    for other, labels in labelled[1:]:
        if len(labels) == len(index) and not labels.equals(index):
            raise ValueError(
                f"{first} and {other} have different indexes, so their rows may not belong "
                "together. Put them in the same order, or pass .to_numpy() to pair by position."
            )
    return index


def to_doubles(
    source: Any, what: str, wanted: tuple[str, ...] | None = None, copy: bool = True
) -> tuple[Array, tuple[str, ...] | None]:
    """The values as doubles, with at most two dimensions, and the column names if there are any."""
    if type(source) is np.ndarray:
        return _read_numbers(source, what, copy), None
    if is_pandas(source, "Series") and source.name is not None:
        if not wanted:  # the commonest y, which needs no matching by name
            name = str(source.name)
            return _read_numbers(source, f"Column {name!r} of {what}", copy)[:, None], (name,)
        source = {source.name: source}
    is_frame = is_pandas(source, "DataFrame")
    if not (is_frame or isinstance(source, Mapping) or hasattr(source, "columns")):
        return _read_numbers(source, what, copy), None

    labels = source.columns.tolist() if is_frame else list(getattr(source, "columns", source))
    names = tuple(map(str, labels))
    label_of = dict(zip(names, labels, strict=True))
    wanted = wanted or names
    if missing := [name for name in wanted if name not in label_of]:
        raise ValueError(f"{what} has no column {listed(missing)}; it has {listed(names)}.")
    if len(label_of) < len(names):
        counts = Counter(names)
        if repeated := sorted({name for name in wanted if counts[name] > 1}):
            raise ValueError(f"{what} has more than one column named {listed(repeated)}.")
    if not wanted:
        raise ValueError(f"{what} is empty: it has no columns.")

    if is_frame:
        if wanted != names:
            source = source[[label_of[name] for name in wanted]]
        _check_size(source.shape, what)
        if all(isinstance(t, np.dtype) and t.kind in "biuf" for t in set(source.dtypes.array)):
            return source.to_numpy(np.float64, copy=copy), wanted
    columns = {name: source[label_of[name]] for name in wanted}
    if not is_frame and len(columns) > 1:
        shared_index(**columns)
    return _stack_columns(columns, what), wanted


def _stack_columns(columns: Mapping[str, Any], what: str) -> Array:
    stacked = np.empty((0, 0))
    for j, (name, column) in enumerate(columns.items()):
        values = np.atleast_1d(_read_numbers(column, f"Column {name!r} of {what}", copy=False))
        if j == 0:
            _check_size((len(values), len(columns)), what)
            stacked = np.empty((len(values), len(columns)), order="F")
        if values.shape != (len(stacked),):
            raise ValueError(
                f"Column {name!r} of {what} has shape {values.shape}, not ({len(stacked)},)."
            )
        stacked[:, j] = values
    return stacked


def _read_numbers(source: Any, what: str, copy: bool) -> Array:
    if hasattr(source, "toarray"):
        raise ValueError(f"{what} is a sparse matrix. Pass its .toarray() instead.")
    if isinstance(source, range):
        _check_size((len(source),), what)
    labels = None
    if is_pandas(source, "Series"):
        if source.dtype == "category":
            raise ValueError(f"{what} holds categories. Make it into columns of 0s and 1s first.")
        labels = source.index
        source = source.to_numpy()
    try:
        array = np.asarray(source)
    except ValueError as error:
        raise ValueError(f"{what} has rows of different lengths.") from error
    if array.ndim > 2:
        raise ValueError(f"{what} must have one or two dimensions, but has shape {array.shape}.")
    _check_size(array.shape, what)
    if array.dtype.kind in "mM":
        raise ValueError(f"{what} holds dates or times. Make them numbers, such as days elapsed.")
    if array.dtype.kind in "biuf":
        values = array.astype(np.float64, copy=copy)
    else:
        values = _read_objects(np.asarray(source, dtype=object), what, labels)
    if type(source) is not np.ndarray and np.ma.isMaskedArray(source):
        values = np.where(np.ma.getmaskarray(source), np.nan, values)
    return values


def _read_objects(cells: NDArray[Any], what: str, labels: Any) -> Array:
    """The slow road, a cell at a time, for fractions, decimals and whatever is no number."""
    values = np.empty(cells.shape)
    for place, cell in np.ndenumerate(cells):
        if isinstance(cell, Real | Decimal | np.bool_):
            values[place] = as_float(cell)
        elif not place:
            raise ValueError(f"{what} must be numbers, not {type(cell).__name__}.")
        elif cell is None or type(cell).__name__ == "NAType":
            values[place] = np.nan
        else:
            where = f"row {place[0] if labels is None else labels[place[0]]}"
            if cells.ndim == 2:
                where += f", column {default_names(cells.shape[1])[place[1]]!r}"
            kind = "text" if isinstance(cell, str | bytes) else "not a real number"
            raise ValueError(f"{what} has {cell!r:.60} in {where}, which is {kind}.")
    return values


def as_float(number: Any) -> float:
    """``float(number)``, but infinite for an integer too large for that."""
    try:
        return float(number)
    except OverflowError:
        return inf if number > 0 else -inf


def _check_size(shape: tuple[int, ...], what: str) -> None:
    if prod(shape) > MAX_VALUES or prod(shape[1:]) > MAX_COLUMNS:
        raise ValueError(
            f"{what} has shape {shape}, past the limit of {MAX_VALUES:,} values "
            f"and {MAX_COLUMNS:,} columns."
        )
