"""How results show themselves: HTML on a screen, Markdown on the way to paper."""

import base64
import html
import os
from abc import ABC, abstractmethod
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from markdown_it import MarkdownIt


class Display(ABC):
    """A result that a notebook, the site and the printed book can all show."""

    @abstractmethod
    def to_html(self) -> str:
        """The result as an HTML fragment that needs no outside stylesheet."""

    @abstractmethod
    def to_markdown(self) -> str:
        """The result as Markdown with ``$`` mathematics, for print."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        # Only one form is sent, so that a notebook does not store each picture twice.
        if os.environ.get("LINREG_PRINT"):
            return {"text/markdown": self.to_markdown()}
        # JupyterLab shows the first line of a folded output as raw text, so that line is blank.
        return {"text/html": " \n" + self.to_html()}


def escape(text: object) -> str:
    """A user's text as HTML content that neither a browser nor MathJax will interpret.

    >>> escape("<b>$5")
    '&lt;b&gt;<span>$</span>5'
    """
    # MathJax never pairs delimiters that stand in different elements.
    escaped = html.escape(str(text), quote=False)
    return escaped.replace("\\", "<span>\\</span>").replace("$", "<span>$</span>")


def fold_label(text: str) -> str:
    """What opens a ``details`` element, with the triangle that JupyterLab would take away."""
    return f'<summary style="cursor:pointer;list-style:revert">{escape(text)}</summary>'


def data_uri(media_type: str, content: bytes) -> str:
    """An address that holds its own content, so that a page needs no other file.

    >>> data_uri("text/plain", b"w")
    'data:text/plain;base64,dw=='
    """
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def math_html(latex: str) -> str:
    """Inline mathematics, marked so that both the site and JupyterLab typeset it."""
    return f'<span class="math">\\({html.escape(latex, quote=False)}\\)</span>'


def inline_html(markdown: str) -> str:
    """A line of an author's Markdown, with ``$`` mathematics, as HTML.

    >>> inline_html("the *slope* $w$")
    'the <em>slope</em> <span class="math">\\\\(w\\\\)</span>'
    """
    return str(_markdown().renderInline(markdown))


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    # As in Pandoc, "$5 or $6" is money: mathematics cannot start or end with a space.
    parser = MarkdownIt("commonmark", {"html": False})
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False)
    parser.add_render_rule("math_inline", lambda _, tokens, i, *__: math_html(tokens[i].content))
    parser.add_render_rule("text", lambda _, tokens, i, *__: escape(tokens[i].content))
    return parser
