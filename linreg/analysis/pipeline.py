"""``analyze``: the steps from a table to a report."""

from collections.abc import Iterable
from typing import Unpack

import numpy as np
import pandas as pd

from linreg.analysis import splits
from linreg.analysis.comparison import compare
from linreg.analysis.dependence import prepare
from linreg.analysis.features import features_of
from linreg.analysis.preparation import Recipe, check_size
from linreg.analysis.report import Report
from linreg.analysis.selection import Request, Selection, copies, select
from linreg.analysis.stand_ins import StandIns
from linreg.analysis.study import Study
from linreg.inputs import check_count, check_flag, check_number
from linreg.tables import ReadOptions, read_table
from linreg.tables.options import as_list
from linreg.tables.sources import Source

MAX_FOLDS = 20


def analyze(
    table_or_path: Source,
    target: str,
    *,
    features: Iterable[str] | None = None,
    exclude: Iterable[str] = (),
    keep: Iterable[float] | float = (),
    log: bool = False,
    group: str | None = None,
    time: str | None = None,
    folds: int = 5,
    seed: int = 0,
    **options: Unpack[ReadOptions],
) -> Report:
    r"""Fit :math:`y = b + \mathbf{x}^\top \mathbf{w}` to a table as it comes, and report on it.

    The report says which rows and columns were used, gives the weights with intervals, checks the
    residuals, and compares the mean, least squares, ridge, lasso and elastic net on held-out rows.

    Parameters
    ----------
    table_or_path : path or DataFrame
        A CSV, TSV or Excel file, or anything else that `read_table` takes.
    target : str
        The column to predict. Here and below, case and spaces in a name do not matter.
    features : list of str, optional
        The columns to predict from. By default, all but identifiers and columns that give the
        target away; a column named here is never taken for either.
    exclude : list of str, optional
        Columns to leave out.
    keep : list of float, optional
        Values that are real, though they look like a code for a gap. By default a run of nines,
        such as -999, is read as missing if it lies too far beyond the rest of its column to be
        real.
    log : bool
        Fit the logarithm of the target. Errors and predictions stay in the target's units.
    group : str, optional
        A column whose rows are held out together, to measure the error on new groups.
    time : str, optional
        A column of dates or numbers. Each period is then predicted from earlier ones.
    folds : int
        The number of folds, from 3 to 20.
    seed : int
        Fixes the shuffle into folds.
    **options
        Passed to `read_table`, for example ``categories=["zip"]`` for numbers that are codes.

    Returns
    -------
    Report

    Raises
    ------
    ValueError
        If the table cannot be read or analysed, or is too large. The message names the cause.

    Examples
    --------
    >>> houses = {
    ...     "sqft": [1200, 1500, 1800, 2100, 2400],
    ...     "price": [285, 350, 420, 485, 575],
    ... }
    >>> report = analyze(houses, "price")
    >>> report.fit.params.round(4)
    array([-6.    ,  0.2383])
    >>> new = report.predict({"sqft": [2000, 5000]})
    >>> new[["prediction", "extrapolation"]].round()
       prediction  extrapolation
    0       471.0          False
    1      1186.0           True
    """
    folds = check_count(folds, "folds", splits.MIN_BLOCKS, MAX_FOLDS)
    seed, log = check_count(seed, "seed", 0), check_flag(log, "log")
    keep = [check_number(value, "Each value in keep") for value in as_list(keep)]
    if group is not None and time is not None:
        raise ValueError("Folds can follow a group or a time column, but not both at once.")
    options["categories"] = as_list(options.get("categories"))
    table = read_table(table_or_path, **options)

    def exact(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(table.find, as_list(names))))

    request = Request(
        target=table.find(target),
        features=None if features is None else exact(features),
        exclude=exact(exclude),
        categories=exact(options["categories"]),
        group=None if group is None else table.find(group),
        time=None if time is None else table.find(time),
        log=log,
    )
    stand_ins = StandIns.find(table.data, request, keep)
    table = stand_ins.blank(table)
    return Report(_study(select(table, request), request, folds, seed), table, stand_ins)


def _study(selection: Selection, request: Request, folds: int, seed: int) -> Study:
    rows = selection.features
    features = features_of(rows, selection.codes)
    recipe = Recipe.learn(features)
    check_size(len(rows), recipe)
    if not recipe.terms:
        raise ValueError("No feature is left: every level of the chosen categories is too rare.")
    record = copies(selection)
    if request.group is not None:
        plan = splits.by_group(selection.fold_labels[request.group], folds, seed)
    elif request.time is not None:
        plan = splits.by_time(selection.fold_labels[request.time], folds)
    else:
        plan = splits.shuffled(record, folds, seed)

    y = np.log(selection.target) if request.log else selection.target
    name = f"log({request.target})" if request.log else request.target
    distinct = int(record.max()) + 1
    prepared = prepare(features, pd.Series(y, rows.index, name=name), recipe, distinct)
    used = {encoder.column: features[encoder.column] for encoder in prepared.recipe.used}
    wide = 2 * prepared.X.shape[1] > distinct
    comparison = compare(used, y, plan, request.log, wide)
    return Study(request, selection, prepared, plan, comparison, len(rows) - distinct, wide)
