"""Whatever the reader hands over, as a grid of named cells."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from linreg.tables.delimited import read_delimited
from linreg.tables.layout import Grid
from linreg.tables.limits import check_shape
from linreg.tables.messages import TableError, quote
from linreg.tables.names import unique_names
from linreg.tables.options import ReadOptions
from linreg.tables.workbook import SIGNATURES, read_workbook

Source: TypeAlias = (
    str | os.PathLike[str] | pd.DataFrame | pd.Series | Mapping[Any, Any] | Sequence[Mapping]
)


def load(source: Source, options: ReadOptions) -> Grid:
    """The cells of a file, a DataFrame, a mapping of columns or a list of rows."""
    if isinstance(source, str | os.PathLike):
        return _load_file(Path(source).expanduser(), options)
    frame = _as_frame(source)
    check_shape(*frame.shape)
    header = [
        " ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns
    ]
    names, notes = unique_names(header)
    return Grid(frame.set_axis(names, axis="columns"), notes, "row", point_is_usual=True)


def _load_file(path: Path, options: ReadOptions) -> Grid:
    try:
        if not path.is_file():
            raise TableError(
                f"There is no file {quote(path.name)} in {path.absolute().parent}."
                if not path.exists()
                else f"{path} is a folder or a device, not a file."
            )
        with path.open("rb") as file:
            read = read_workbook if file.read(4) in SIGNATURES else read_delimited
        return replace(read(path, options), path=path.resolve())
    except OSError as error:
        raise TableError(f"Cannot read {quote(path)}: {error.strerror}.") from None


def _as_frame(source: Any) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return source
    if isinstance(source, pd.Series):
        return pd.DataFrame([source]).infer_objects()
    if isinstance(source, Mapping):
        one_row = not any(map(pd.api.types.is_list_like, source.values()))
        try:
            return pd.DataFrame([source] if one_row else dict(source))
        except (TypeError, ValueError) as error:
            raise TableError(f"The columns do not make a table: {error}.") from None
    if isinstance(source, Sequence) and all(isinstance(row, Mapping) for row in source):
        return pd.DataFrame(list(source))
    raise TableError(
        "A table is a path, a DataFrame, a dict of columns or a list of dicts, "
        f"not {type(source).__name__}."
    )
