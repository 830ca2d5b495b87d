"""A Sphinx extension that lays the book out for paper."""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

LATEX_ELEMENTS = {
    "papersize": "a4paper",
    "pointsize": "11pt",
    "extraclassoptions": "openany,oneside",
    "fncychap": "",
    "printindex": "",
    "fvset": r"\fvset{fontsize=\footnotesize}",
    "sphinxsetup": "hmargin=2.4cm, vmargin=2.6cm, TitleColor={rgb}{0,0.27,0.45}",
    "preamble": r"\emergencystretch=3em",
}


def configure(_: Sphinx, config: Config) -> None:
    config.latex_elements = config.latex_elements | LATEX_ELEMENTS
    config.latex_domain_indices = False


def drop_folded_code(app: Sphinx, doctree: nodes.document) -> None:
    """Paper cannot fold, so code that the site folds away is left out."""
    if app.builder.format != "latex":
        return
    for cell in doctree.findall(nodes.container):
        if "tag_hide-input" in cell["classes"]:
            cell["classes"].remove("tag_hide-input")
            cell.attributes.pop("hide_mode", None)
            cell[:] = [part for part in cell if "cell_input" not in part["classes"]]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("config-inited", configure, priority=900)
    app.connect("doctree-read", drop_folded_code)
    return {"parallel_read_safe": True}
