"""Categories, merging the spellings that differ in case, spacing or a full stop."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd

from linreg.tables.cells import Cells, Mask
from linreg.tables.messages import listing, quote
from linreg.tables.names import fold, tidy

_WHOLE_NUMBER = re.compile(r"0*(\d+?)(?:\.0+)?")


def level_key(label: str) -> str:
    """What two spellings of one category share; the code 020 is 20 once a spreadsheet saves it."""
    code = _WHOLE_NUMBER.fullmatch(label) if label[:1].isdigit() and len(label) < 40 else None
    if code:
        return code[1]
    return unicodedata.normalize("NFKC", fold(label)).rstrip(".") or label


def as_categories(
    cells: Cells, gaps: Mask, known: tuple[str, ...] = (), *, merge: bool = True
) -> tuple[pd.Categorical, list[str]]:
    """The column as a categorical whose levels start with ``known``, and remarks on it."""
    texts = ["" if gap else tidy(value) for value, gap in zip(cells.values, gaps, strict=True)]
    uses: Counter[str] = Counter()
    for text, count in zip(texts, cells.counts.tolist(), strict=True):
        uses[text] += count
    uses.pop("", None)

    key = level_key if merge else str
    label_of_key = {key(label): label for label in known}
    label_of = {label: label for label in known}
    # The commonest spelling names the level; on a tie, "Stone" is preferred to "STONE".
    for text in sorted(uses, key=lambda t: (-uses[t], t.isupper() or t.islower(), t)):
        if text not in label_of:
            label_of[text] = label_of_key.setdefault(key(text), text)

    levels = [*known, *sorted(sorted(set(label_of.values()) - set(known)), key=_natural_order)]
    position = {label: i for i, label in enumerate(levels)}
    codes = np.array([position[label_of[text]] if text else -1 for text in texts], int)
    merged = [f"{quote(a)} as {quote(b)}" for a, b in label_of.items() if a != b]
    remarks = [f"Read {listing(merged)}."] if merged else []
    return pd.Categorical.from_codes(codes[cells.codes], pd.Index(levels, dtype=str)), remarks


def _natural_order(label: str) -> tuple[int, str]:
    """Codes by length first, so that 20 comes before 120; words by the alphabet, after them."""
    return (len(label) - 1000 if label.isdigit() else 0), label.casefold()
