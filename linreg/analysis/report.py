"""What ``analyze`` returns."""

from functools import cached_property
from pathlib import Path
from typing import Unpack

import pandas as pd

from linreg.analysis import files, page
from linreg.analysis.cautions import cautions
from linreg.analysis.document import Section
from linreg.analysis.ledger import columns_table, notes_on_rows
from linreg.analysis.stand_ins import StandIns
from linreg.analysis.study import Study
from linreg.analysis.weights import LEVEL, weights_table
from linreg.diagnostics import Diagnosis, diagnose
from linreg.display import Display
from linreg.estimators.fit import Fit
from linreg.inputs import check_number, listed
from linreg.tables import ReadOptions, Table
from linreg.tables.sources import Source

SECTIONS = {
    "summary": page.summary,
    "accuracy": page.accuracy,
    "weights": page.weights,
    "checks": page.checks,
    "inputs": page.inputs,
}


class Report(Display):
    """The analysis of one table. It displays as a page, and each part is also a DataFrame.

    Attributes
    ----------
    fit : Fit
        Least squares on the prepared table; ridge where that has no unique solution.
    smearing : float
        The factor on exp(predicted logarithm); 1 without ``log=True``.
    cautions : tuple of str
        What to know before relying on the figures.
    notes : tuple of str
        What was skipped or interpreted in reading the table.
    scores : DataFrame
        The held-out errors of the five models, in the target's units.
    columns : DataFrame
        Every column of the table, whether it was used, and how or why not.
    rows_left_out : Series
        The reason for each row without a target, group or time, by line number or index label.

    Examples
    --------
    >>> from linreg import analyze, datasets
    >>> sales = datasets.sacramento_train()
    >>> report = analyze(sales, "price", features=["sqft", "type"])
    >>> list(report.scores.index)
    ['mean', 'least squares', 'ridge', 'lasso', 'elastic net']
    >>> list(report.weights.index)
    ['intercept', 'sqft', 'type: Condo', 'type: Multi_Family']
    """

    def __init__(self, study: Study, table: Table, stand_ins: StandIns) -> None:
        self._study, self._schema, self._path = study, table.schema, table.path
        self._stand_ins = stand_ins
        self.fit: Fit = study.model().fit
        self.smearing = study.model().smearing
        self.cautions = tuple(cautions(study, table, stand_ins))
        self.notes = tuple(notes_on_rows(study, table))
        self.scores = study.scores.copy()
        self.columns = columns_table(study, table)
        self.rows_left_out = study.selection.rows_left_out

    @cached_property
    def weights(self) -> pd.DataFrame:
        """Each weight with its 95% interval; with ``log=True``, on the logarithm's scale."""
        return weights_table(self._study)

    @cached_property
    def prepared(self) -> pd.DataFrame:
        """The matrix that was fitted, with a named column for each term."""
        return self._study.prepared.X.copy()

    @cached_property
    def held_out(self) -> pd.DataFrame:
        """Each scored row's fold and target, and its prediction while it was held out."""
        study = self._study
        predicted = study.comparison.predicted[study.main]
        columns = {"fold": study.fold, "actual": study.actual, "prediction": predicted}
        return pd.DataFrame(columns, study.prepared.X.index[study.comparison.rows])

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """The shares of held-out rows below, inside and above their 95% prediction intervals."""
        return self._study.model().intervals.coverage(LEVEL)

    @cached_property
    def diagnosis(self) -> Diagnosis:
        """The checks of chapter 10, on a least-squares fit."""
        if (fit := self._study.prepared.least_squares) is None:
            raise ValueError("The checks need least squares, which has no unique solution here.")
        return diagnose(fit)

    def model(self, name: str) -> Fit:
        """``"ridge"``, ``"lasso"`` or ``"elastic net"`` on all rows, at the λ that was chosen."""
        return self._study.model(name).fit

    def predict(
        self,
        table: Source,
        level: float = LEVEL,
        *,
        model: str | None = None,
        **options: Unpack[ReadOptions],
    ) -> pd.DataFrame:
        """Predict new rows, in the target's units.

        Parameters
        ----------
        table : path, DataFrame or dict
            Rows with the columns that were used, in any order.
        level : float
            The share of such rows that the intervals should hold.
        model : {"ridge", "lasso", "elastic net"}, optional
            Predict with this model rather than with ``fit``.
        **options
            Passed to `read_table`.

        Returns
        -------
        DataFrame
            ``prediction`` (a mean), ``lower``, ``upper``, ``extrapolation`` (whether the row is
            unlike those fitted, so that the interval promises nothing) and a ``note`` on why.
        """
        level = check_number(level, "level", low=0, high=1, strict=True)
        used = [encoder.column for encoder in self._study.prepared.recipe.used]
        new = self._schema.read(table, used, **options)
        new = self._stand_ins.in_new_rows(new.data, self._study.selection.features).blank(new)
        predictions = self._study.predict(new.data, level, model)
        predictions.attrs["notes"] = new.notes_on()
        return predictions

    def section(self, name: str) -> Display:
        """One part of the page: summary, accuracy, weights, checks or inputs."""
        if name not in SECTIONS:
            raise ValueError(f"The sections are {listed(list(SECTIONS))}, not {name!r}.")
        return Section(list(SECTIONS[name](self, self._study)))

    @cached_property
    def _page(self) -> Section:
        return Section([part for parts in SECTIONS.values() for part in parts(self, self._study)])

    def to_html(self) -> str:
        return self._page.to_html()

    def to_markdown(self) -> str:
        return self._page.to_markdown()

    def __repr__(self) -> str:
        unused = self.columns[~self.columns.used].drop(index=self._study.request.target)
        left_out = [f"Left out {name}: {note}." for name, note in unused.note.items()]
        overview = " ".join(page.overview(self, self._study))
        return "\n- ".join([overview, *self.cautions, *self.notes, *left_out])

    def save(self, path: files.Place) -> Path:
        """Write the page as one self-contained HTML file. The input is never overwritten."""
        title = f"Analysis of {self._study.request.target}"
        return files.write_page(path, title, self.to_html(), self._path)

    def export(self, folder: files.Place) -> list[Path]:
        """Write the tables into a folder as CSV files, in which no text can run as a formula."""
        tables = {
            "weights": self.weights,
            "scores": self.scores,
            "coverage": self.coverage,
            "held_out": self.held_out,
            "columns": self.columns,
            "rows_left_out": self.rows_left_out.to_frame(),
        }
        return files.write_tables(folder, tables, self._path)
