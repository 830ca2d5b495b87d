"""The one way in which a table is written, as HTML and as Markdown.

A table's ``layout`` has a letter for each column: t for text, which goes left, and n for numbers,
which go right. ``typeset`` turns a cell into markup, and so decides what in it is escaped.
"""

from collections.abc import Callable, Sequence

Cells = Sequence[str]

RULE = "1px solid rgba(128,128,128,.5)"  # grey shows on light and dark backgrounds alike
_SHORT = 12  # characters; longer text gets room, so that it does not wrap after every word


def html_table(
    header: Cells, rows: Sequence[Cells], layout: str, typeset: Callable[[str], str]
) -> str:
    """A table with three rules, in a box that scrolls if the screen is too narrow for it."""

    def cell(text: str, kind: str, heading: bool) -> str:
        tag = "th" if heading and text else "td"  # an empty cell heads nothing
        style = f"padding:.2em .55em;text-align:{'left' if kind == 't' else 'right'}"
        if not heading and kind == "n":
            style += ";white-space:nowrap"
        elif not heading and len(text) > _SHORT:
            style += ";min-width:6em"
        return f'<{tag} style="{style}">{typeset(text)}</{tag}>'

    def row(cells: Cells, heading: bool = False) -> str:
        html = "".join(cell(*pair, heading) for pair in zip(cells, layout, strict=True))
        return f'<tr style="background:none;vertical-align:baseline">{html}</tr>'

    return (
        '<div class="linreg-table" tabindex="0" style="overflow-x:auto">'
        '<table style="border-collapse:collapse;table-layout:auto;width:auto;margin:.4em auto;'
        "color:inherit;font-variant-numeric:tabular-nums;overflow-wrap:normal;"
        f'border-top:{RULE};border-bottom:{RULE}">'
        f'<thead style="border-bottom:{RULE}">{row(header, heading=True)}</thead>'
        f"<tbody>{''.join(map(row, rows))}</tbody></table></div>"
    )


def markdown_table(
    header: Cells, rows: Sequence[Cells], layout: str, typeset: Callable[[str], str]
) -> str:
    """A table in Markdown. ``typeset`` must escape the bar that separates the cells.

    >>> print(markdown_table(["term", "weight"], [["x", "2"]], "tn", str))
    | term | weight |
    | :-- | --: |
    | x | 2 |
    """
    head, *body = (" | ".join(map(typeset, cells)) for cells in [header, *rows])
    rule = " | ".join(":--" if kind == "t" else "--:" for kind in layout)
    return "\n".join(f"| {line} |" for line in [head, rule, *body])
