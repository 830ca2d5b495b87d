"""From a reader's file to typed columns, with a note for whatever was skipped or interpreted.

``sources`` turns a file or a DataFrame into a grid of named cells, ``rows`` removes the rows
that are not observations, and ``columns`` gives each column its type.
"""

from .messages import Note, TableError
from .options import ReadOptions
from .table import Schema, Table, read_table

__all__ = ["Note", "ReadOptions", "Schema", "Table", "TableError", "read_table"]
