"""What the reader is told: errors, notes and the places that they point to."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import islice
from typing import Any

LISTED = 5
QUOTED_CHARACTERS = 60
LEADING_ZEROS = "Read as numbers, though leading zeros suggest codes: see categories=."


class TableError(ValueError):
    """A table, or a column of it, cannot be read. The message says where and what to do."""


class AmbiguousValue(TableError):
    """A value has two readings, and nothing in its own column chooses between them."""


@dataclass(frozen=True)
class Note:
    """A sentence on something skipped or interpreted, in one column or in the whole table."""

    text: str
    column: str | None = None


def quote(value: object) -> str:
    """A cell or a name in quotation marks, cut short if it is long."""
    text = " ".join(str(value).split())
    return f'"{text[:QUOTED_CHARACTERS]}{"…" * (len(text) > QUOTED_CHARACTERS)}"'


def listing(items: Collection[Any], *, quoted: bool = False) -> str:
    """The first few items as an English list.

    >>> listing(range(1, 9))
    '1, 2, 3, 4, 5 and 3 more'
    """
    shown = [quote(item) if quoted else str(item) for item in islice(items, LISTED)]
    if len(items) > LISTED:
        shown.append(f"{len(items) - LISTED:,} more")
    return " and ".join([", ".join(shown[:-1]), shown[-1]] if len(shown) > 1 else shown)


def place(labels: Collection[Any], noun: str = "line") -> str:
    """Where some rows are.

    >>> place([7]), place([7, 9], "row")
    ('line 7', 'rows 7 and 9')
    """
    return f"{noun}{'s' * (len(labels) != 1)} {listing(labels)}"


def skipped(labels: Collection[Any], reason: str, noun: str = "line") -> list[Note]:
    """The note for some skipped rows, or no note if there are none."""
    return [Note(f"Skipped {place(labels, noun)}: {reason}.")] if len(labels) else []


def sentences(notes: Iterable[Note]) -> list[str]:
    """The notes as sentences, with one sentence for all the columns that share a note."""
    columns: dict[str, list[str]] = {}
    for note in notes:
        columns.setdefault(note.text, []).extend([] if note.column is None else [note.column])
    return [
        f"{', '.join(map(quote, names))}: {text}" if names else text
        for text, names in columns.items()
    ]
