"""The door: a caller's data become checked, private arrays of doubles, or a clear error.

Every estimator starts with :func:`read_data` and may then assume finite numbers of a sane size.
pandas is never imported here; a caller who passes a DataFrame has imported it already.
"""

import sys
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from math import inf, isfinite, prod
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

MAX_VALUES = 1_000_000_000  # 8 GB of doubles
MAX_COLUMNS = 1_000_000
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
    values, given = _read_table(X, "X")
    if values.ndim < 2:
        values = values.reshape(-1, 1)
    n, p = values.shape
    if n == 0 or p == 0:
        raise ValueError(f"X is empty: it has {n} rows and {p} columns.")
    names = given or default_names(p)
    index = _shared_index(X=X, y=y, weights=weights)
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
    return _read_vector(values, what, n, _shared_index(values=values))[0]


def read_new_rows(X: Any, names: tuple[str, ...], named: bool) -> Array:
    """Rows to predict, shape (m, p), with their columns in the order of ``names``.

    Named columns are matched by name and others are ignored. A flat list is a column if the
    model has one feature, and otherwise a single row.

    >>> read_new_rows({"b": 5, "a": 1}, ("a", "b"), named=True)
    array([[1., 5.]])
    """
    p = len(names)
    if named and _is_pandas(X, "Series") and (p > 1 or names[0] in X.index):
        X = X.to_frame().T  # one row of a table: its index holds the column names
    values, _ = _read_table(X, "X", wanted=names if named else None)
    if values.ndim < 2:
        values = values.reshape((-1, 1) if p == 1 else (1, -1))
    if values.shape[1] != p:
        raise ValueError(f"X has {values.shape[1]} columns, but the fit has {p}: {listed(names)}.")
    index = _shared_index(X=X)
    rows = range(len(values)) if index is None else index
    _check_values(values, "X", names, rows, smallest=0.0)
    return values


def check_number(
    value: Any, name: str, low: float = -inf, high: float = inf, *, strict: bool = False
) -> float:
    """``value`` as a finite float from ``low`` to ``high``; ``strict`` excludes both ends."""
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise ValueError(f"{name} must be a number, not {value!r}.")
    number = _as_float(value)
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


def read_only(array: Array) -> Array:
    """The same array, locked against writing."""
    array.setflags(write=False)
    return array


def _is_pandas(value: Any, *kinds: str) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and any(isinstance(value, getattr(pandas, kind)) for kind in kinds)


def _shared_index(**arguments: Any) -> Any:
    """The row labels of those arguments that have any. Rows pair by position, so all must agree."""
    labelled = [(k, v.index) for k, v in arguments.items() if _is_pandas(v, "DataFrame", "Series")]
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


def _read_vector(source: Any, what: str, n: int | None, index: Any) -> tuple[Array, str]:
    values, names = _read_table(source, what)
    if values.ndim == 2 and values.shape[1] != 1:
        raise ValueError(f"{what} must be a single column, but has shape {values.shape}.")
    if n is not None and values.size != n:
        raise ValueError(f"X has {n} rows but {what} has {values.size}.")
    rows = range(values.size) if index is None else index
    _check_values(values.reshape(-1, 1), what, names, rows)
    return values.reshape(-1), names[0] if names else what


def _read_table(
    source: Any, what: str, wanted: tuple[str, ...] | None = None
) -> tuple[Array, tuple[str, ...] | None]:
    """A copy in doubles, with at most two dimensions, and the column names if there are any."""
    if _is_pandas(source, "Series") and source.name is not None:
        source = {source.name: source}
    is_frame = _is_pandas(source, "DataFrame")
    if not (is_frame or isinstance(source, Mapping) or hasattr(source, "columns")):
        return _read_numbers(source, what), None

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
            return source.to_numpy(np.float64, copy=True), wanted
    columns = {name: source[label_of[name]] for name in wanted}
    if not is_frame and len(columns) > 1:
        _shared_index(**columns)
    return _stack_columns(columns, what), wanted


def _stack_columns(columns: Mapping[str, Any], what: str) -> Array:
    stacked = np.empty((0, 0))
    for j, (name, column) in enumerate(columns.items()):
        values = np.atleast_1d(_read_numbers(column, f"Column {name!r} of {what}"))
        if j == 0:
            _check_size((len(values), len(columns)), what)
            stacked = np.empty((len(values), len(columns)), order="F")
        if values.shape != (len(stacked),):
            raise ValueError(
                f"Column {name!r} of {what} has shape {values.shape}, not ({len(stacked)},)."
            )
        stacked[:, j] = values
    return stacked


def _read_numbers(source: Any, what: str) -> Array:
    if hasattr(source, "toarray"):
        raise ValueError(f"{what} is a sparse matrix. Pass its .toarray() instead.")
    if isinstance(source, range):
        _check_size((len(source),), what)
    labels = None
    if _is_pandas(source, "Series"):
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
        values = array.astype(np.float64)
    else:
        values = _read_objects(np.asarray(source, dtype=object), what, labels)
    if type(source) is not np.ndarray and np.ma.isMaskedArray(source):
        values[np.ma.getmaskarray(source)] = np.nan
    return values


def _read_objects(cells: NDArray[Any], what: str, labels: Any) -> Array:
    """The slow road, a cell at a time, for fractions, decimals and whatever is no number."""
    values = np.empty(cells.shape)
    for place, cell in np.ndenumerate(cells):
        if isinstance(cell, Real | Decimal | np.bool_):
            values[place] = _as_float(cell)
        elif cell is None or type(cell).__name__ == "NAType":
            values[place] = np.nan
        elif not place:
            raise ValueError(f"{what} must be numbers, not {type(cell).__name__}.")
        else:
            where = f"row {place[0] if labels is None else labels[place[0]]}"
            if cells.ndim == 2:
                where += f", column {default_names(cells.shape[1])[place[1]]!r}"
            kind = "text" if isinstance(cell, str | bytes) else "not a real number"
            raise ValueError(f"{what} has {cell!r:.60} in {where}, which is {kind}.")
    return values


def _as_float(number: Any) -> float:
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


def _check_values(
    values: Array,
    what: str,
    names: Sequence[str] | None,
    rows: Sequence[Any],
    smallest: float = SMALLEST,
) -> None:
    # One pass finds every fault: a NaN, an infinity or an absurd unit spoils its column's sum.
    squares = np.einsum("ij,ij->j", values, values)
    if squares.min() >= smallest**2 and squares.max() <= LARGEST**2:
        return
    for j in np.flatnonzero(~((squares >= smallest**2) & (squares <= LARGEST**2))).tolist():
        size = np.abs(values[:, j])
        i = int(size.argmax())  # the first NaN, if there is one
        where = f"row {rows[i]}" + (f", column {names[j]!r}" if names else "")
        if np.isnan(size[i]):
            raise ValueError(f"{what} has a missing value (NaN) in {where}. Drop or fill it.")
        if np.isinf(size[i]):
            raise ValueError(f"{what} has an infinite value in {where}.")
        if size[i] > 0:
            raise ValueError(
                f"{what} reaches {values[i, j]:.3g} in {where}. Change its units: the norm of a "
                f"column must lie between {SMALLEST:g} and {LARGEST:g}."
            )
