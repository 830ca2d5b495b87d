"""Headings, paragraphs and tables of plain text, each escaped for the form that it is shown in."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from linreg.display import Display, escape, fold_label
from linreg.estimators.summary import markdown_literal
from linreg.printing import block
from linreg.prose import num, sci
from linreg.tabulation import RULE, html_table, markdown_table


def figures(value: float, noise: float = 0.0, digits: int = 3) -> str:
    """A number to a few significant figures, or 0 if it is no larger than ``noise``.

    >>> figures(26035.4), figures(-0.0123456), figures(3e-17, noise=1e-9)
    ('26,000', '−0.0123', '0')
    """
    if abs(value) <= noise:
        return "0"
    value = float(f"{float(f'{value:.9g}'):.{digits}g}")  # twice, so that noise cannot tip a tie
    if not 1e-5 <= abs(value) < 1e12:
        return sci(value, digits)
    return num(value, max(digits - 1 - math.floor(math.log10(abs(value))), 0))


@dataclass(frozen=True)
class Heading(Display):
    text: str

    def to_html(self) -> str:
        # Not an <h2>, which would join the outline of the notebook or chapter around it.
        return (
            '<div role="heading" aria-level="2" style="font-size:1.2em;font-weight:600;'
            f'margin:1.3em 0 .4em">{escape(self.text)}</div>'
        )

    def to_markdown(self) -> str:
        return block("heading", markdown_literal(self.text))


@dataclass(frozen=True)
class Paragraph(Display):
    text: str

    def to_html(self) -> str:
        return f'<p style="margin:.5em 0">{escape(self.text)}</p>'

    def to_markdown(self) -> str:
        return markdown_literal(self.text)


@dataclass(frozen=True)
class Bullets(Display):
    items: Sequence[str]

    def to_html(self) -> str:
        items = "".join(f'<li style="margin:.3em 0">{escape(item)}</li>' for item in self.items)
        return f'<ul style="margin:.5em 0;padding-left:1.3em">{items}</ul>' if items else ""

    def to_markdown(self) -> str:
        return "\n".join(f"- {markdown_literal(item)}" for item in self.items)


@dataclass(frozen=True)
class Grid(Display):
    """A table. ``layout`` has a letter for each column: t for text that wraps, n for numbers."""

    header: Sequence[str]
    layout: str
    rows: Sequence[Sequence[str]]

    def to_html(self) -> str:
        return html_table(self.header, self.rows, self.layout, escape)

    def to_markdown(self) -> str:
        return markdown_table(self.header, self.rows, self.layout, markdown_literal)


@dataclass(frozen=True)
class Folded(Display):
    """Detail that is one click away on a screen, and is left out on paper."""

    label: str
    content: Display

    def to_html(self) -> str:
        inside = fold_label(self.label) + self.content.to_html()
        return f'<details style="margin:.5em 0">{inside}</details>'

    def to_markdown(self) -> str:
        return f"({markdown_literal(self.label)}: in the saved report.)"


@dataclass(frozen=True, repr=False)
class Section(Display):
    """Parts shown one after another, in a frame that sets them off from a chapter's text."""

    parts: Sequence[Display]

    def __repr__(self) -> str:
        texts = (getattr(part, "text", None) for part in self.parts)
        return "\n".join(filter(None, texts))

    def to_html(self) -> str:
        body = "".join(part.to_html() for part in self.parts)
        return (
            '<div class="linreg-report" style="overflow-wrap:break-word;font-size:.92em;'
            f'border:{RULE};border-radius:6px;padding:.3em .8em">{body}</div>'
        )

    def to_markdown(self) -> str:
        return block("report", *(part.to_markdown() for part in self.parts))
