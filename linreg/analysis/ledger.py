"""An account of every column of the table: how it was used, or why it was not."""

import pandas as pd

from linreg.analysis.preparation import Category, Encoder
from linreg.analysis.study import Study
from linreg.tables import Table
from linreg.tables.messages import quote


def columns_table(study: Study, table: Table) -> pd.DataFrame:
    """For each column: its kind, whether it is a feature of the fit, and a note."""
    recipe, selection = study.prepared.recipe, study.selection
    used = {encoder.column for encoder in recipe.used}
    notes = dict(selection.columns_left_out)
    for encoder in recipe.encoders:
        name = encoder.column
        repeats = [
            f"{'it' if term == name else quote(term)} is an exact linear function of {sources}"
            for term, sources in study.prepared.repeats.get(name, {}).items()
        ]
        if name in used:
            remarks = _treatment(encoder, len(selection.target))
            remarks += [f"{repeat}, and has no weight of its own" for repeat in repeats]
            if name in selection.codes:
                remarks.insert(0, "taken for a code because of its name")
            notes[name] = "; ".join(remarks)
        else:
            notes[name] = "; ".join(repeats) or "no level has enough rows for a weight"
    kinds = table.kinds | dict.fromkeys(selection.codes, "category")
    return pd.DataFrame(
        [(kinds.get(name, "unreadable"), name in used, notes[name]) for name in table.names],
        pd.Index(table.names, name="column"),
        ["kind", "used", "note"],
    )


def _treatment(encoder: Encoder, n: int) -> list[str]:
    if isinstance(encoder, Category):
        remarks = [f"{len(encoder.levels):,} levels, against {encoder.groups[0]}"]
        if encoder.pooled:
            rows = encoder.sizes[-1]
            remarks.append(f"the {encoder.pooled:,} rarest ({rows:,} rows) share a weight")
        if encoder.gaps:
            remarks.append(f"{encoder.gaps:,} missing, treated as a level")
        return remarks
    remarks = []
    if encoder.origin is not None:
        remarks.append(f"{encoder.unit}s since {encoder.origin:%Y-%m-%d}")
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
    if table.path is not None:
        notes.append("Each row is named by its line in the file.")
    if request.time is not None:
        notes.append(f"The rows were put in order of {quote(request.time)}.")
    return notes
