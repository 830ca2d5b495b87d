"""A titled table of results that reads the same as text, HTML and Markdown."""

import re
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

from linreg.display import Display, escape
from linreg.printing import block
from linreg.tabulation import Cells, html_table, markdown_table


def format_number(value: float, digits: int = 6) -> str:
    """``value`` to some significant digits, with an exponent only where it helps.

    >>> [format_number(v) for v in (143 / 600, -0.0, 6704446.85, 2.5e-7)]
    ['0.238333', '0', '6,704,447', '2.5e-07']
    """
    # Rounding twice settles a value that rounding errors could put on either side of a tie.
    value = float(f"{value:.11g}") + 0.0
    return f"{value:,.0f}" if 10**digits - 1 <= abs(value) < 1e11 else f"{value:,.{digits}g}"


def format_r_squared(value: float) -> str:
    """Four decimals, unless the value is hugely negative.

    >>> format_r_squared(20449 / 20532)
    '0.9960'
    """
    return f"{float(f'{value:.11g}'):z.4f}" if value > -1e4 else format_number(value, 4)


@dataclass(frozen=True, repr=False)
class Summary(Display):
    """A title, a table whose first column holds names, then named facts and notes.

    Every cell is plain text, and is escaped for each form.

    >>> Summary("A line", ("term", "weight"), [("x", "2")], [("rows", "3")])
    A line
    term  weight
    x          2
    rows: 3
    """

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    facts: Sequence[tuple[str, str]] = ()
    notes: Sequence[str] = ()

    def __repr__(self) -> str:
        table = [self.header, *self.rows]
        first, *widths = (max(map(len, column)) for column in zip(*table, strict=True))
        lines = [
            "  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
            for name, *cells in table
        ]
        facts = [f"{name}: {value}" for name, value in self.facts]
        return "\n".join([self.title, *lines, *facts, *self.notes])

    def to_html(self) -> str:
        facts = "".join(
            f"<span>{escape(name)}: <strong>{escape(_typeset(value))}</strong></span> "
            for name, value in self.facts
        )
        notes = "".join(f'<div style="margin-top:.3em">{escape(n)}</div>' for n in self.notes)
        return (
            '<div class="linreg-summary" style="margin:.5em 0;overflow-wrap:anywhere">'
            f'<div style="text-align:center"><strong>{escape(self.title)}</strong></div>'
            f"{html_table(*self._table(), escape)}"
            '<div style="font-size:.9em">'
            '<div style="display:flex;flex-wrap:wrap;justify-content:center;gap:0 1.4em">'
            f"{facts}</div>{notes}</div></div>"
        )

    def to_markdown(self) -> str:
        table = markdown_table(*self._table(), markdown_literal)
        facts = "; ".join(f"{name}: {_typeset(value)}" for name, value in self.facts)
        closing = [markdown_literal(text) for text in (facts, *self.notes) if text]
        return block("summary", f"**{markdown_literal(self.title)}**", table, *closing)

    def _table(self) -> tuple[Cells, list[Cells], str]:
        rows: list[Cells] = [[name, *map(_typeset, cells)] for name, *cells in self.rows]
        return self.header, rows, "t".ljust(len(self.header), "n")


class Summarised(Display):
    """A result that shows itself, in every form, as a :class:`Summary`."""

    @abstractmethod
    def _overview(self) -> Summary:
        """The table to show."""

    def to_html(self) -> str:
        return self._overview().to_html()

    def to_markdown(self) -> str:
        return self._overview().to_markdown()

    def __repr__(self) -> str:
        return repr(self._overview())


def _typeset(cell: str) -> str:
    """A number with true minus signs. Plain text keeps hyphens, so that it can be pasted."""
    return cell.replace("-", "−") if re.fullmatch(r"-?[\d,.]+(e[-+]\d+)?", cell) else cell


def markdown_literal(text: str) -> str:
    """A user's text on one line, with nothing left that Markdown would interpret."""
    return re.sub(r"([\\`*_{}\[\]<>|$&#~])", r"\\\1", " ".join(text.split()))
