"""Which rows and columns are used, with the reason for each that is not."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from linreg.analysis.features import features_of
from linreg.analysis.leaks import giveaways
from linreg.analysis.splits import MIN_BLOCKS, Rows
from linreg.inputs import Array
from linreg.tables import Table, TableError
from linreg.tables.messages import quote
from linreg.tables.names import name_words

MIN_ROWS = MIN_BLOCKS + 1
FEW_VALUES = 10
# Each is looked for as the last word of a name.
CODE_WORDS = {"id", "code", "zip", "zipcode", "postcode", "fips"}
SERIAL_WORDS = CODE_WORDS | {
    "#", "idx", "index", "key", "no", "nr", "number", "obs", "order", "pid", "row", "rownames",
    "serial", "uid", "unnamed",
}  # fmt: skip
# A price index and a Reynolds number are measurements. These two words name a row only when they
# stand alone, or follow a word for a record.
MEASURE_WORDS = {"index", "number"}
RECORD_WORDS = SERIAL_WORDS | {
    "account", "case", "customer", "employee", "invoice", "item", "line", "listing", "parcel",
    "patient", "phone", "policy", "record", "ref", "reference", "sample", "student", "subject",
    "ticket", "transaction",
}  # fmt: skip


@dataclass(frozen=True)
class Request:
    """The reader's choices, under the table's exact column names."""

    target: str
    features: tuple[str, ...] | None
    exclude: tuple[str, ...]
    categories: tuple[str, ...]
    group: str | None
    time: str | None
    log: bool

    @property
    def fold_columns(self) -> list[str]:
        return [name for name in (self.group, self.time) if name is not None]


@dataclass(frozen=True)
class Selection:
    """The rows and columns that go on to be prepared, and what became of the others."""

    features: pd.DataFrame
    target: Array
    fold_labels: pd.DataFrame
    codes: frozenset[str]
    columns_left_out: dict[str, str]
    rows_left_out: pd.Series
    warnings: list[str]


def select(table: Table, request: Request) -> Selection:
    """Apply the reader's choices, then leave out what cannot or must not be a feature."""
    left_out = _not_requested(table.names, request)
    candidates = [name for name in request.features or table.names if name not in left_out]
    for name in candidates:
        if name in table.problems:
            raise TableError(f"{table.problems[name]} Or leave it out: exclude=[{quote(name)}].")
    needed = table.select(list(dict.fromkeys([request.target, *request.fold_columns])))
    gaps = needed.isna()
    kept = ~gaps.any(axis=1).to_numpy()
    reasons = "no value for " + gaps[~kept].idxmax(axis=1).astype(str).map(quote).astype(str)
    needed, features = needed[kept], table.data[candidates][kept]
    if request.time is not None:  # so that the checks for serial correlation follow time
        order = np.argsort(needed[request.time].to_numpy(), kind="stable")
        needed, features = needed.iloc[order], features.iloc[order]
    target = _target(needed[request.target], request.log, table)

    # A column that the reader asked for by name is never taken for an identifier or a leak.
    insisted = {*(request.features or ()), *request.categories, *request.fold_columns}
    for name, values in features.items():
        if reason := _unusable(values) or (name not in insisted and _identifier(values)):
            left_out[str(name)] = reason
    features = features[[name for name in candidates if name not in left_out]]
    codes = {name for name in features if name != request.time and _is_code(features[name])}
    leaks, warnings = giveaways(features_of(features, codes), target, insisted)
    left_out |= leaks
    features = features.drop(columns=list(leaks))
    if features.columns.empty:
        why = "; ".join(f"{quote(name)}: {reason}" for name, reason in list(left_out.items())[:8])
        raise ValueError(f"No column is left to predict {quote(request.target)} from ({why}).")
    return Selection(
        features, target, needed, frozenset(codes), left_out, reasons.rename("reason"), warnings
    )


def _not_requested(names: Collection[str], request: Request) -> dict[str, str]:
    if request.features is not None and not request.features:
        raise ValueError("features is empty. Name at least one column, or leave the option out.")
    for option in ("features", "exclude", "categories", "fold_columns"):
        if request.target in (getattr(request, option) or ()):
            option = option.replace("fold_columns", "group or time")
            raise ValueError(f"The target {quote(request.target)} cannot also be in {option}.")
    reasons = {request.target: "the target"}
    chosen = set(request.features or names)
    for name in names:
        if name in request.exclude:
            reasons[name] = "named in exclude"
        elif name == request.group and name not in (request.features or ()):
            reasons[name] = "the group column, which only sets the folds"
        elif name not in chosen:
            reasons.setdefault(name, "not named in features")
    return reasons


def _target(values: pd.Series, log: bool, table: Table) -> Array:
    name = quote(values.name)
    if len(values) < MIN_ROWS:
        raise ValueError(
            f"Only {len(values)} of the table's rows can be used (they need a value for {name}, "
            f"and for any group or time column). Cross-validation needs at least {MIN_ROWS}."
        )
    if values.dtype not in (float, "boolean"):
        raise ValueError(f"The target {name} must hold numbers, not {quote(values.iloc[0])}.")
    y = values.to_numpy(dtype=float)
    if y.min() == y.max():
        raise ValueError(
            f"The target {name} is {y[0]:g} in every row: there is nothing to explain."
        )
    if log and y.min() <= 0:
        raise ValueError(
            f"log=True needs a positive target, but {name} is zero or negative on "
            f"{table.place(values.index[y <= 0])}."
        )
    return y


def _unusable(values: pd.Series) -> str | None:
    present = values.count()
    if present == 0:
        return "empty"
    if present == len(values) and (values.array == values.array[0]).all():
        return "the same in every row"
    if values.dtype.kind in "fM" and present < min(FEW_VALUES, len(values) / 2):
        return f"almost empty: a value in {present} of {len(values):,} rows"
    return None


def _words(values: pd.Series) -> list[str]:
    name = str(values.name)
    if name == "column 1":  # no heading: how pandas and R save a table's row labels
        return ["unnamed"]
    return name_words(name) or [""]


def last_word(values: pd.Series) -> str:
    """The last word of a column's name, in lower case."""
    return _words(values)[-1]


def _is_named_as_serial(values: pd.Series) -> bool:
    *before, last = _words(values)
    return before[-1] in RECORD_WORDS if before and last in MEASURE_WORDS else last in SERIAL_WORDS


def _is_whole(values: pd.Series) -> bool:
    return values.dtype == float and bool((values.dropna() % 1 == 0).all())


def _identifier(values: pd.Series) -> str | None:
    """Why the column only names its rows, if it does."""
    present = values.count()
    if values.dtype == "category":
        distinct = values.nunique()
        if distinct > max(present / 2, FEW_VALUES) or distinct == len(values):
            return f"an identifier or free text: {distinct:,} different values in {present:,} rows"
    # Its values alone cannot tell a serial number from a year or a dose, so the name must agree.
    elif _is_named_as_serial(values) and _is_whole(values) and values.nunique() >= 0.95 * present:
        return "an identifier, by its name and because its whole numbers hardly ever repeat"
    return None


def _is_code(values: pd.Series) -> bool:
    return last_word(values) in CODE_WORDS and _is_whole(values) and not _identifier(values)


def copies(selection: Selection) -> Rows:
    """A number for each row, which only copies of one record share.

    Where a few combinations of features recur with many values of the target, as in a designed
    experiment, equal rows are coincidences and each keeps a number of its own.
    """
    alike = pd.util.hash_pandas_object(selection.features, index=False).to_numpy()
    record, records = pd.factorize(alike ^ pd.util.hash_array(selection.target * np.pi))
    are_copies = len(pd.unique(alike)) >= 0.9 * len(records) >= min(0.45 * len(alike), 30)
    return record if are_copies and len(records) >= MIN_ROWS else np.arange(len(alike))
