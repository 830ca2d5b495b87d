"""``read_table`` and what it returns."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from linreg.display import Display, escape
from linreg.progress import progress
from linreg.tables.columns import Column, ColumnType, Context, read_column
from linreg.tables.layout import Grid
from linreg.tables.messages import AmbiguousValue, Note, TableError, place, sentences
from linreg.tables.names import find
from linreg.tables.options import ReadOptions, as_list, checked
from linreg.tables.readings import Kind
from linreg.tables.rows import observations
from linreg.tables.sources import Source, load


@dataclass(frozen=True)
class Schema:
    """The types and conventions of a table, without its data."""

    types: dict[str, ColumnType]
    conventions: dict[Kind, bool]
    missing: tuple[str | float, ...]

    def read(
        self, source: Source, columns: Iterable[str] | None = None, **options: Unpack[ReadOptions]
    ) -> "Table":
        """Read more rows of the same table: see :meth:`Table.read_new`."""
        options = checked(options)
        options["missing"] = [*self.missing, *as_list(options["missing"])]
        known = list(self.types)
        names = known if columns is None else [find(name, known) for name in as_list(columns)]
        codes = [name for name in names if self.types[name].kind == "category"]
        grid = load(source, options | {"categories": codes})
        # Predictions must line up with the rows of a DataFrame, so all of those are kept.
        grid = _with_rows(observations(grid) if grid.path else grid)
        found = list(grid.cells.columns)
        # A column that has one of the known names cannot also stand in for another.
        spare = [name for name in found if name not in self.types]
        new_names = {name if name in found else find(name, spare): name for name in names}
        if len(new_names) < len(set(names)):
            raise TableError(f"The new rows need a separate column for each of {names}.")
        notes = [replace(n, column=new_names.get(n.column or "", n.column)) for n in grid.notes]
        cells = grid.cells[list(new_names)].set_axis(list(new_names.values()), axis="columns")
        table = _typed(replace(grid, cells=cells, notes=notes), options, self)
        table.select(table.problems)  # raises the first problem, if there is one
        return table


@dataclass(frozen=True, eq=False, repr=False)
class Table(Display):
    """Typed columns, and a record of how they were read.

    Attributes
    ----------
    data : DataFrame
        The readable columns, each of dtype ``float64``, ``boolean``, ``datetime64[us]`` or
        ``category``. The index holds a file's line numbers; a DataFrame keeps its own.
    names : tuple of str
        All the columns in order, readable or not.
    problems : dict
        For each column that is left out of ``data``, why, and the option that settles it.
    notes : tuple of Note
        Whatever was skipped or interpreted.
    schema : Schema
        The types and conventions, for reading more rows.
    path : Path or None
        The file that was read.
    """

    data: pd.DataFrame
    names: tuple[str, ...]
    problems: dict[str, str]
    notes: tuple[Note, ...]
    schema: Schema
    path: Path | None

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """For each readable column: ``"number"``, ``"boolean"``, ``"date"`` or ``"category"``."""
        return {name: column_type.kind for name, column_type in self.schema.types.items()}

    def find(self, name: object) -> str:
        """The exact name of a column, or an error that lists the nearest names."""
        return find(name, self.names)

    def select(self, names: Iterable[str]) -> pd.DataFrame:
        """Some columns, by loosely typed names. An unreadable one raises its problem."""
        exact = [self.find(name) for name in as_list(names)]
        for name in exact:
            if name in self.problems:
                raise TableError(self.problems[name])
        return self.data[exact]

    def notes_on(self, names: Iterable[str] | None = None) -> list[str]:
        """The notes on the whole table and on the given columns (by default, all), as text."""
        wanted = {None, *(self.names if names is None else map(self.find, as_list(names)))}
        return sentences(note for note in self.notes if note.column in wanted)

    def place(self, labels: Iterable[Any]) -> str:
        """Labels from the index of ``data`` in words, such as ``lines 7 and 9``."""
        return place(as_list(labels), "line" if self.path else "row")

    def read_new(
        self, source: Source, columns: Iterable[str] | None = None, **options: Unpack[ReadOptions]
    ) -> "Table":
        """Read new rows, even a single one, with this table's types and conventions.

        The result has just ``columns`` (by default, all), under this table's names. Categories
        keep their levels, with unseen ones after them. An absent column or an unreadable value
        is an error.

        Examples
        --------
        >>> sold = ["31/01/2008", "15/02/2008"]
        >>> sales = read_table({"sold": sold, "area": ["80,5", "95"]})
        >>> sales.read_new({"Sold": "01/02/2008", "Area": "1.200"}).data
                sold    area
        0 2008-02-01  1200.0
        """
        self.select(as_list(columns))
        return self.schema.read(source, columns, **options)

    def _summary(self) -> list[str]:
        kinds = list(self.kinds.values())
        counts = ", ".join(f"{kind}: {kinds.count(kind)}" for kind in dict.fromkeys(kinds))
        shape = f"Rows: {len(self.data):,}. Columns: {len(self.names):,} ({counts})."
        return [shape, *self.notes_on(), *self.problems.values()]

    def __repr__(self) -> str:
        return "\n- ".join(self._summary())

    def to_html(self) -> str:
        shape, *notes = map(escape, self._summary())
        return f"<p>{shape}</p><ul>{''.join(f'<li>{note}</li>' for note in notes)}</ul>"

    def to_markdown(self) -> str:
        # Indented as a block of code, in which nothing that the table says is markup.
        return "\n".join(f"    {line}" for line in self._summary())


def read_table(source: Source, **options: Unpack[ReadOptions]) -> Table:
    """Read a table as people save it, into columns of numbers, booleans, dates and categories.

    Nothing is skipped or interpreted without a note. A column that could be read in two ways
    is set aside in ``problems``, and is an error only when it is selected.

    Parameters
    ----------
    source : path, DataFrame, dict of columns or list of dicts
        A path names a CSV, TSV or Excel file.
    categories : list of str, optional
        Columns to read as categories whatever they hold, such as numeric codes.
    missing : list of str or float, optional
        Further spellings of a missing value, such as ``-999``.
    decimal : {".", ","}, optional
        The decimal mark, for values such as ``68.212``.
    dayfirst : bool, optional
        Whether ``01/02/2008`` is in February.
    sheet : str, optional
        The sheet of a workbook; by default, the largest.
    header_line : int, optional
        The line that holds the names, counted from 1; 0 if there is none.
    separator : str, optional
        The character between a text file's cells, if it is not found unaided.
    encoding : str, optional
        A text file's encoding, if it is not UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    Table

    Raises
    ------
    TableError
        A ``ValueError``, if the source holds no table or is past the limits on size.

    Examples
    --------
    >>> prices, pools = ["$1,200", "$950", "ask"], ["yes", "No", "no"]
    >>> table = read_table({"Price ": prices, "pool": pools})
    >>> table.select(["price", "pool"])
        Price   pool
    0  1200.0   True
    1   950.0  False
    2     NaN  False
    >>> table
    Rows: 3. Columns: 2 (number: 1, boolean: 1).
    - "Price": Not a number, so read as missing: "ask" on row 2.
    - "Price": Read "$1,200" as 1200, and the rest likewise.
    """
    options = checked(options)
    return _typed(_with_rows(observations(load(source, options))), options)


def _with_rows(grid: Grid) -> Grid:
    if grid.cells.empty:
        raise TableError("The table has no rows of data.")
    return grid


def _typed(grid: Grid, options: ReadOptions, training: Schema | None = None) -> Table:
    """Convert every column, and come back to the ambiguous ones with what the others showed."""
    names = tuple(grid.cells.columns)
    known = {find(name, names): ColumnType("category") for name in as_list(options["categories"])}
    known |= training.types if training else {}
    stated: dict[Kind, bool] = {}
    if decimal := options.get("decimal"):
        stated["number"] = decimal == "."
    if (dayfirst := options.get("dayfirst")) is not None:
        stated["date"] = bool(dayfirst)
    missing = tuple(as_list(options["missing"]))
    context = Context(grid.noun, missing, stated, point_is_usual=grid.point_is_usual)

    columns: dict[str, Column] = {}
    errors: dict[str, TableError] = {}

    def convert(names: list[str], context: Context) -> None:
        for name in progress(names, "Reading columns"):
            try:
                columns[name] = read_column(grid.cells[name], context, known.get(name))
                errors.pop(name, None)
            except TableError as error:
                errors[name] = error

    convert(list(names), context)
    conventions = (training.conventions if training else {}) | _shown(grid, columns) | stated
    ambiguous = [name for name, error in errors.items() if isinstance(error, AmbiguousValue)]
    convert(ambiguous, replace(context, conventions=conventions, guess=True))

    read = {name: columns[name] for name in names if name in columns}
    remarks = [Note(text, name) for name, column in read.items() for text in column.remarks]
    return Table(
        data=pd.DataFrame(
            {name: c.values for name, c in read.items()}, grid.cells.index, copy=False
        ),
        names=names,
        problems={name: str(error) for name, error in errors.items()},
        notes=tuple(dict.fromkeys(grid.notes + remarks)),
        schema=Schema({name: c.type for name, c in read.items()}, conventions, missing),
        path=grid.path,
    )


def _shown(grid: Grid, columns: dict[str, Column]) -> dict[Kind, bool]:
    """The conventions on which all the columns that show one agree."""
    shown: dict[Kind, set[bool]] = {"number": set(grid.points), "date": set()}
    for column in columns.values():
        if column.type.convention is not None:
            shown[column.type.kind].add(column.type.convention)
    return {kind: found.pop() for kind, found in shown.items() if len(found) == 1}
