"""Marking the parts of a result's Markdown, so that the printed book can lay each one out."""

import re

# An escape, code, mathematics as `linreg.display.inline_html` finds it, or else a dollar sign.
_DOLLARS = re.compile(r"\\.|`[^`]*`|(?<!\d)\$(?!\s)(?:\\.|[^$\\])+(?<!\s)\$(?!\d)|(\$)")


def inline(markdown: str) -> str:
    r"""A line of an author's Markdown, with money marked so that it is not read as a formula.

    >>> print(inline("from $103 to $174 for each $x$"))
    from \$103 to \$174 for each $x$
    """
    return _DOLLARS.sub(lambda found: r"\$" if found[1] else found[0], markdown)


def block(kind: str, *parts: str) -> str:
    """Paragraphs of Markdown as one MyST container of the given kind. Empty parts are left out.

    >>> print(block("step", block("reason", "expand"), ""))
    ::::{container} step
    :::{container} reason
    expand
    :::
    ::::
    """
    content = "\n\n".join(filter(None, parts))
    # A fence must be longer than any that it encloses.
    fence = ":" + max(re.findall(r"^:{3,}", content, re.MULTILINE), key=len, default="::")
    return f"{fence}{{container}} {kind}\n{content}\n{fence}"
