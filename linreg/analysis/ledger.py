"""An account of every column of the table: how it was used, or why it was not."""

import numpy as np
import pandas as pd

from linreg.analysis.preparation import Category, Encoder
from linreg.analysis.study import Study
from linreg.tables import Table
from linreg.tables.messages import listing, quote


def columns_table(study: Study, table: Table) -> pd.DataFrame:
    """For each column: its kind, whether it is a feature of the fit, and a note."""
    recipe, selection = study.prepared.recipe, study.selection
    used = {encoder.column for encoder in recipe.used}
    notes = dict(selection.columns_left_out)
    for encoder in recipe.encoders:
        name = encoder.column
        repeats = {term: of for term, of in study.prepared.repeats.items() if term.column == name}
        if name in used:
            remarks = ["taken for a code because of its name"] * (name in selection.codes)
            remarks += _treatment(encoder, len(selection.target))
            remarks += [f"{quote(term.name)} is {_function(of)}" for term, of in repeats.items()]
            notes[name] = "; ".join(remarks)
        elif repeats:
            own = [of for term, of in repeats.items() if term.name == name] or repeats.values()
            notes[name] = _function([source for of in own for source in of])
        else:
            notes[name] = "no level has enough rows for a weight"
    kinds = table.kinds | dict.fromkeys(selection.codes, "category")
    return pd.DataFrame(
        [(kinds.get(name, "unreadable"), name in used, notes[name]) for name in table.names],
        pd.Index(table.names, name="column"),
        ["kind", "used", "note"],
    )


def _function(sources: list[str]) -> str:
    names = listing(dict.fromkeys(sources), quoted=True) or "the intercept"
    return f"an exact linear function of {names}, so it adds nothing and needs no weight"


def _treatment(encoder: Encoder, n: int) -> list[str]:
    if isinstance(encoder, Category):
        seen = np.count_nonzero(encoder.group_of[:-1] >= 0)
        remarks = [f"{seen:,} levels, against {encoder.groups[0]}"]
        if encoder.pooled:
            rows = encoder.sizes[-1]
            remarks.append(f"the {encoder.pooled:,} rarest ({rows:,} rows) share a weight")
        if encoder.gaps:
            remarks.append(f"{encoder.gaps:,} missing, treated as a level")
        return remarks
    remarks = []
    if encoder.origin is not None:
        remarks.append(f"{encoder.unit}s since {np.datetime_as_string(encoder.origin, 'D')}")
    if encoder.gaps:
        remarks.append(f"{encoder.gaps:,} of {n:,} missing, given the mean and a term of their own")
    return remarks


def notes_on_rows(study: Study, table: Table) -> list[str]:
    """Sentences on how the table was read, and on the rows that were left out or are repeated."""
    request, selection = study.request, study.selection
    ignored = ("named in exclude", "not named in features")
    read = [name for name in table.names if selection.columns_left_out.get(name) not in ignored]
    notes = table.notes_on([*read, *request.fold_columns])
    for reason, rows in selection.rows_left_out.groupby(selection.rows_left_out.to_numpy()):
        notes.append(f"Left out {table.place(rows.index)}: {reason}.")
    if selection.rows_left_out.empty:
        notes.append(f"All {len(selection.target):,} rows of data were used.")
    if study.copies:
        notes.append(
            f"Rows that repeat an earlier one in the target and every feature: {study.copies:,}. "
            "They were kept; remove them if they are one record entered twice."
        )
    if request.time is not None:
        notes.append(f"The rows were put in order of {quote(request.time)}.")
    return notes
