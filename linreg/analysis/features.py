"""A table's columns as plain arrays, from which cross-validation takes rows hundreds of times."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from linreg.analysis.splits import Rows

Mask = NDArray[np.bool_]


class Feature(NamedTuple):
    """One column. That of a category holds positions in ``levels``, and −1 for a gap."""

    name: str
    values: NDArray[Any]
    levels: pd.Index | None = None
    is_boolean: bool = False

    @property
    def gaps(self) -> Mask:
        return np.isnan(self.values) if self.levels is None else self.values < 0


Features = dict[str, Feature]


def features_of(table: pd.DataFrame, codes: Collection[str] = ()) -> Features:
    """The columns of a typed table. ``codes`` names the numeric ones that are categories.

    >>> table = pd.DataFrame({"zip": [20.0, None, 10.0]})
    >>> features_of(table, codes=["zip"])["zip"].values
    array([ 1, -1,  0])
    """
    features = {}
    for name in table:
        column = table[name]
        if name in codes or isinstance(column.dtype, pd.CategoricalDtype):
            coded = pd.Categorical(column)
            features[name] = Feature(name, coded.codes.astype(np.intp), coded.categories)
        elif column.dtype.kind == "b":
            features[name] = Feature(name, column.to_numpy(float, na_value=np.nan), is_boolean=True)
        else:
            features[name] = Feature(name, column.to_numpy())
    return features


def take(features: Features, rows: Rows) -> Features:
    """The same columns on some of the rows."""
    return {name: f._replace(values=f.values.take(rows)) for name, f in features.items()}
