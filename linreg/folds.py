"""Dealing rows into the folds of a cross-validation (chapter 11)."""

from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg.inputs import check_count


def assign_folds(n: int, folds: Any = 10, seed: int = 0) -> NDArray[np.intp]:
    """The fold, from 0 to k − 1, in which each of n rows is held out.

    Parameters
    ----------
    n : int
        The number of rows.
    folds : int, or array-like of shape (n,)
        A count k: the rows are shuffled, since tables often come sorted, and dealt into k folds
        whose sizes differ by at most one. Or a label for each row: rows with one label stay
        together, and the folds are numbered in the labels' sorted order.
    seed : int
        Fixes the shuffle.

    Returns
    -------
    ndarray of shape (n,)

    Examples
    --------
    >>> np.bincount(assign_folds(7, 3))
    array([3, 2, 2])
    >>> assign_folds(4, ["north", "east", "north", "south"])
    array([1, 0, 1, 2])
    """
    n, seed = check_count(n, "n"), check_count(seed, "seed", low=0)
    if n < 2:
        raise ValueError("Cross-validation needs at least 2 rows, but there is only 1.")
    if isinstance(folds, Number | str) or not hasattr(folds, "__len__"):
        count = check_count(folds, "folds", low=2, high=n)
        return np.random.default_rng(seed).permutation(n) % count
    # In a list with any text, NumPy would make text of the rest, even of a NaN.
    labels = np.asarray(folds, dtype=object if isinstance(folds, list | tuple) else None)
    if labels.shape != (n,):
        raise ValueError(
            f"folds must be a count, or one label for each of the {n} rows, "
            f"but has shape {labels.shape}."
        )
    try:
        distinct, fold_of_row = np.unique(labels, return_inverse=True)
    except TypeError as error:
        raise ValueError("folds has missing labels, or labels of different types.") from error
    if (missing := labels != labels).any():
        raise ValueError(f"folds has a missing label in row {missing.argmax()}.")
    if len(distinct) < 2:
        raise ValueError("folds must have at least 2 different labels.")
    return fold_of_row
