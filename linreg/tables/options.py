"""The options that settle what a table leaves open."""

from collections.abc import Iterable
from typing import Any, Literal, TypedDict

from linreg.tables.messages import TableError, quote

# pandas' C parser splits at a single byte.
_SEPARATORS = [chr(byte) for byte in range(1, 128) if byte not in b'"\r\n']


class ReadOptions(TypedDict, total=False):
    """The keyword arguments of :func:`read_table`, which describes them."""

    categories: Iterable[str] | str
    missing: Iterable[str | float] | str | float
    decimal: Literal[".", ","] | None
    dayfirst: bool | None
    sheet: str | None
    header_line: int | None
    separator: str | None
    encoding: str | None


def checked(options: ReadOptions) -> ReadOptions:
    """The options once validated, with ``categories`` and ``missing`` as lists."""
    known = ReadOptions.__annotations__
    if unknown := sorted(options.keys() - known.keys()):
        raise TableError(f"There is no option {unknown[0]}. The options are {', '.join(known)}.")
    line, separator = options.get("header_line"), options.get("separator")
    if options.get("decimal") not in (None, ".", ","):
        raise TableError('decimal must be "." or ",".')
    if options.get("dayfirst") not in (None, True, False):
        raise TableError("dayfirst must be True or False.")
    if line is not None and (type(line) is not int or line < 0):
        raise TableError("header_line must be a line number, counted from 1, or 0 for no header.")
    if separator is not None and separator not in _SEPARATORS:
        raise TableError('separator must be one character of ASCII, such as ";".')
    if encoding := options.get("encoding"):
        try:
            "text".encode(encoding)  # codecs.lookup would also accept "hex" and "zip"
        except (LookupError, TypeError):
            raise TableError(f"There is no encoding called {quote(encoding)}.") from None
    return options | {
        "categories": as_list(options.get("categories")),
        "missing": as_list(options.get("missing")),
    }


def as_list(value: Any) -> list[Any]:
    """One item, several or none, as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
