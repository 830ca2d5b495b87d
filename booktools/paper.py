"""A Sphinx extension that lays the book out for paper, with the same numbers as the site.

This module arranges the pages, `booktools.latex` writes them, and ``paper.sty`` styles them.
"""

import re
import unicodedata
from pathlib import Path

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders.latex import LaTeXBuilder
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.texescape import escape
from sphinx_exercise.nodes import is_exercise_node, solution_node
from sphinx_proof.nodes import NODE_TYPES

from booktools.latex import PaperTranslator

logger = logging.getLogger(__name__)

OBJECT_REPR = re.compile(r"<\w.*>")
STYLE = Path(__file__).with_suffix(".sty")
SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}
LATEX_ELEMENTS = {
    "papersize": "a4paper",
    "pointsize": "11pt",
    "extraclassoptions": "openany,oneside",
    "passoptionstopackages": r"\PassOptionsToPackage{no-math}{fontspec}",
    "babel": r"\usepackage[british]{babel}",
    "fontpkg": "",
    "fncychap": "",
    "fvset": "",
    "makeindex": "",
    "printindex": "",
    "sphinxsetup": "hmargin=2.6cm, vmargin=2.6cm",
    "preamble": rf"\usepackage{{{STYLE.stem}}}",
    "maketitle": r"\booktitlepage",
    "tableofcontents": r"\bookcontents",
}


def configure(_: Sphinx, config: Config) -> None:
    config.latex_elements = config.latex_elements | LATEX_ELEMENTS
    config.latex_additional_files = [str(STYLE)]
    config.latex_domain_indices = False
    config.latex_table_style = []
    config.latex_show_urls = "inline"


def lay_out(app: Sphinx, book: nodes.document, _: str) -> None:
    if isinstance(app.builder, LaTeXBuilder):
        drop_folded_code(book)
        mark_boxes(book)
        arrange_pages(book, app.env)
        app.builder.context["preamble"] += glyph_definitions(book.astext())


def drop_folded_code(book: nodes.document) -> None:
    """Paper cannot fold, so code that the site folds away is left out, apart from the imports."""
    for cell in list(book.findall(nodes.container)):
        if "tag_hide-input" in cell["classes"] and "tag_setup" not in cell["classes"]:
            cell[:] = [part for part in cell if "cell_input" not in part["classes"]]


def mark_boxes(book: nodes.document) -> None:
    """Sphinx writes every box as the same admonition, so a container says which kind it is."""
    for box in list(book.findall(lambda node: isinstance(node, nodes.Admonition))):
        assert isinstance(box, nodes.Element)
        if isinstance(box, solution_node):
            kind = "solution"
            # It stands under its exercise, whose title it need not repeat.
            box[0] = nodes.title(text="Solution")
        elif is_exercise_node(box):
            kind = "exercise"
        elif isinstance(box, tuple(NODE_TYPES.values())):
            kind = "theorem"
        elif "warning" in box["classes"]:
            kind = "warning"
        else:
            continue
        _enclose(box, kind)
    for text in list(book.findall(nodes.literal_block)):
        if "output" in text["classes"]:
            _enclose(text, "printed")
            if OBJECT_REPR.fullmatch(text.astext()):
                logger.warning("%s has no form for print", text.astext(), location=text)


def arrange_pages(book: nodes.document, env: BuildEnvironment) -> None:
    """Make the home page a preface and every other page a chapter, numbered if the site's is."""
    pages = {page["docname"]: page for page in book.findall(addnodes.start_of_file)}
    for page in pages.values():
        page.parent.remove(page)
    home = book.next_node(nodes.section)
    home[0] = nodes.title(text="Preface")
    # Sphinx takes the first section's title for the book's, and does not print it.
    book.insert(0, nodes.section("", nodes.title(text=env.config.project)))
    for part in env.get_doctree(env.config.root_doc).findall(addnodes.toctree):
        if caption := part.get("caption"):
            numeral, _, title = escape(caption, "xelatex").rpartition(". ")
            book += _raw(rf"\bookpart{{{numeral}}}{{{title}}}")
        for name in part["includefiles"]:
            number = env.toc_secnumbers.get(name, {}).get("")
            book += _raw(rf"\numberedchapter{{{number[0]}}}" if number else r"\plainchapter")
            book += pages[name]


def _enclose(node: nodes.Element, kind: str) -> None:
    container = nodes.container(classes=[kind])
    node.parent.replace(node, container)
    container.append(node)


def glyph_definitions(text: str) -> str:
    """How to print each character of the text that the book's fonts may lack."""
    definitions = []
    for character in sorted(set(text)):
        form, _, code = unicodedata.decomposition(character).partition(" ")
        if form in SCRIPTS:
            latex = rf'{SCRIPTS[form]}{{\glyph{{"{code}}}}}'
        elif ord(character) > 0xFF:
            latex = rf'\glyph{{"{ord(character):X}}}'
        else:
            continue
        definitions.append(rf"\printas{{{character}}}{{{latex}}}")
    return "\n".join(["", *definitions])


def _raw(latex: str) -> nodes.raw:
    return nodes.raw("", f"\n{latex}\n", format="latex")


def choose_translator(app: Sphinx) -> None:
    # The site's theme leaves out its accessibility fixes if any translator is registered.
    if app.builder.format == "latex":
        app.set_translator("latex", PaperTranslator)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", choose_translator)
    app.connect("config-inited", configure, priority=900)
    app.connect("doctree-resolved", lay_out, priority=900)
    return {"parallel_read_safe": True}
