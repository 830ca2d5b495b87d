"""The largest tables that are read. Larger ones are refused before they are loaded."""

from linreg.tables.messages import TableError

MAX_CELLS = 100_000_000
MAX_COLUMNS = 20_000
MAX_TEXT_BYTES = 2_000_000_000
# Once unzipped. A workbook's cells all pass through Python objects, which cost far more memory.
MAX_WORKBOOK_BYTES = 1_000_000_000


def check_shape(rows: int, columns: int) -> None:
    """Refuse a table with too many columns or cells."""
    if columns > MAX_COLUMNS:
        raise TableError(f"The table has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_CELLS:
        raise TableError(
            f"The table has about {rows:,} rows of {columns:,} columns; the limit is "
            f"{MAX_CELLS:,} cells. Use a sample of the rows, or fewer columns."
        )


def check_bytes(size: int, limit: int) -> None:
    """Refuse a file that holds too many bytes."""
    if size > limit:
        raise TableError(
            f"The file holds {size / 1e6:,.0f} MB; the limit is {limit / 1e6:,.0f} MB. "
            "Use a sample of the rows, or fewer columns."
        )
