"""Checks on the arguments that the teaching functions share."""

from typing import Any

import numpy as np

from linreg.inputs import Array, read_data, read_vector

MOST_VALUES = 100_000_000  # in one stored path or one batch: 800 MB


def problem(X: Any, y: Any, w: Any) -> tuple[Array, Array, Array]:
    """The design matrix (n, d), the response (n,) and weights (d,), which default to zero."""
    data = read_data(X, y)
    d = data.X.shape[1]
    w = np.zeros(d) if w is None else read_vector(w, "w")
    if len(w) != d:
        raise ValueError(f"X has {d} columns, so it needs {d} weights, not {len(w)}.")
    return data.X, data.y, w


def design(X: Any) -> Array:
    """The design matrix alone, of shape (n, d)."""
    column = next(iter(X.values()), ()) if isinstance(X, dict) else X
    return read_data(X, np.zeros(np.shape(np.asarray(column, dtype=object))[:1])).X
