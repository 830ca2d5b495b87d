"""Marking the parts of a result's Markdown, so that the printed book can lay each one out."""

import re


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
