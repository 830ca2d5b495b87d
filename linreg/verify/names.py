"""Two different things that print alike, which would make a true claim read as a false one."""

import re

from .expression import Expr, walk
from .lowering import means_the_same

_NAMED = ("symbol", "named", "unit", "eye", "ones", "trace")


def ambiguity(*formulas: Expr) -> str | None:
    """What a reader would misread in these formulas, if anything."""
    first: dict[str, Expr] = {}
    for part in walk(*formulas):
        # What holds a private index, such as the terms of a mean, is never printed.
        if part.op in _NAMED and not any(symbol.has("private") for symbol in part.free):
            # LaTeX sets x_i and x_{i} alike, and ignores spaces.
            printed = re.sub(r"([_^])\{(\\?\w+)\}", r"\1\2", repr(part).replace(" ", ""))
            if not _agree(first.setdefault(printed, part), part):
                return f"two different things are both called ${part}$"
    return None


def _agree(one: Expr, other: Expr) -> bool:
    # The size of an identity or a column of ones is read from its neighbours.
    return (one.op == other.op and one.op in ("eye", "ones")) or means_the_same(one, other)
