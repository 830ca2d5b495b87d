"""A Sphinx extension that adjusts the theme."""

from sphinx.application import Sphinx


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_css_file("book.css")
    return {"parallel_read_safe": True}
