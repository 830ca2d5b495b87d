"""A Sphinx extension that adjusts the theme's pages for readers and their screen readers."""

import re
from typing import Any

from bs4 import BeautifulSoup, NavigableString
from sphinx.application import Sphinx
from sphinx.config import Config

# Thebe is not used, and declares its constants twice. Folding is left to the browser.
UNUSED_ASSET = re.compile("thebe|toggle", re.IGNORECASE)
NOTEBOOK_LINK = re.compile(r"^([^:#]+)\.ipynb(?=#|$)")
LONGEST_NUMBER = 20

Context = dict[str, Any]


def configure(_: Sphinx, config: Config) -> None:
    config.html_context["default_mode"] = "auto"
    # The book has its own index of results.
    config.html_domain_indices = False
    # MathJax cannot measure the text around a folded formula, so the size is set once for all.
    config.mathjax3_config = (config.mathjax3_config or {}) | {
        "chtml": {"matchFontHeight": False, "scale": 1.06}
    }


def drop_unused_assets(app: Sphinx, page: str, template: str, context: Context, _: Any) -> None:
    for kind in ("script_files", "css_files"):
        context[kind][:] = [
            asset
            for asset in context[kind]
            if not UNUSED_ASSET.search(f"{asset.filename} {asset.attributes.get('body')}")
        ]


def adjust_body(app: Sphinx, page: str, template: str, context: Context, _: Any) -> None:
    if "body" not in context:
        return
    body = BeautifulSoup(context["body"], "html.parser")
    fold_natively(body)
    keep_punctuation_with_formulas(body)
    # A cell's output links to notebooks, as it must in JupyterLab.
    for link in body.select(".cell_output a[href]"):
        link["href"] = NOTEBOOK_LINK.sub(r"\1.html", str(link["href"]))
    # A computed number is one word, though a browser would break −$5 or 2 × 10⁷ across lines.
    for value in body.select("span.output.text_plain"):
        if len(value.text) <= LONGEST_NUMBER:
            value["style"] = "white-space: nowrap"
    # Every fold has this same label, which hides its own words from a screen reader.
    for summary in body.select("summary[aria-label]"):
        del summary["aria-label"]
    for script in body.select('script[type="text/x-thebe-config"]'):
        script.decompose()
    context["body"] = str(body)


def fold_natively(body: BeautifulSoup) -> None:
    """Make each folded box a ``details`` element, which needs no script and takes the keyboard."""
    for title in body.select("div.admonition.dropdown > .admonition-title"):
        assert title.parent is not None
        title.parent.name = "details"
        title.name = "summary"
        # A click on a solution's title should open it, and not jump back to the exercise.
        for link in title.select("a"):
            link.unwrap()


def keep_punctuation_with_formulas(body: BeautifulSoup) -> None:
    """A browser may break a line after any formula, and start the next with its comma."""
    for formula in body.select("p > span.math"):
        after = formula.next_sibling
        if isinstance(after, NavigableString) and after.startswith(tuple(".,;:?)")):
            formula.wrap(body.new_tag("span", style="white-space: nowrap")).append(after[0])
            after.replace_with(after[1:])


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("fonts.css")
    app.add_css_file("book.css", priority=900)
    app.add_js_file("book.js", loading_method="defer")
    # Sphinx does not see the mathematics in a cell's output, and would leave MathJax out.
    app.set_html_assets_policy("always")
    app.connect("config-inited", configure)
    app.connect("html-page-context", adjust_body)
    app.connect("html-page-context", drop_unused_assets, priority=900)
    return {"parallel_read_safe": True}
