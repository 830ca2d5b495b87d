"""Column names: tidied, made unique and found again however they are typed."""

import difflib
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from linreg.tables.messages import Note, TableError, listing, quote

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\x00"))
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def tidy(value: object) -> str:
    """A cell as text, with single spaces and no invisible marks; 2019.0 becomes ``"2019"``."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = str(value)
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def fold(value: object) -> str:
    """The form in which two spellings that differ only in case or spacing are equal."""
    text = tidy(value).casefold()
    return text if text.isascii() else text.translate(_STRAIGHT_QUOTES)


def name_words(name: str) -> list[str]:
    """The words of a name, in lower case.

    >>> name_words("SalePriceID"), name_words("paid_on")
    (['sale', 'price', 'id'], ['paid', 'on'])
    """
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|#", name)]


def _without_punctuation(name: object) -> str:
    return re.sub(r"[\s_.()\[\]-]", "", unicodedata.normalize("NFKC", fold(name)))


def unique_names(header: Iterable[object]) -> tuple[list[str], list[Note]]:
    """A distinct name for each cell of a header, and a note for each name that was made up.

    >>> unique_names([" price ", "", "price"])[0]
    ['price', 'column 2', 'price (2)']
    """
    written = [tidy(cell) for cell in header]
    reserved = set(written)
    names: dict[str, None] = {}
    notes = []
    for position, original in enumerate(written, 1):
        name = stem = original or f"column {position}"
        copy = 1
        while name in names or (name != original and name in reserved):
            copy += 1
            name = f"{stem} ({copy})"
        if not original:
            notes.append(Note("Named by position, for want of a name in the header.", name))
        elif name != original:
            notes.append(
                Note(f"{quote(original)} is repeated: column {position} is {quote(name)}.")
            )
        names[name] = None
    return list(names), notes


def find(name: object, names: Sequence[str]) -> str:
    """The one of ``names`` that is meant, ignoring case, spaces and punctuation if need be.

    >>> find("sale_price", ["Lot Area", "SalePrice"])
    'SalePrice'
    """
    if isinstance(name, str) and name in names:
        return name
    forms: list[Callable[[object], str]] = [tidy, fold, _without_punctuation]
    for form in forms:
        wanted = form(name)
        matches = [candidate for candidate in names if form(candidate) == wanted]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise TableError(
                f"{quote(name)} could be any of {listing(matches, quoted=True)}. Type it exactly."
            )

    def distance(candidate: str) -> tuple[bool, float]:
        bare = _without_punctuation(candidate)
        return wanted not in bare, -difflib.SequenceMatcher(None, wanted, bare).ratio()

    nearest = listing(sorted(names, key=distance)[:3], quoted=True)
    hint = f" The nearest names are {nearest}." if names else ""
    raise TableError(f"There is no column {quote(name)}.{hint}")
