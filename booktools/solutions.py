"""A Sphinx extension that folds a solution's code into the solution.

A notebook cannot nest a code cell in Markdown, so the cell, tagged ``solution``, stands just before
the solution that it belongs to.
"""

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx_exercise.nodes import solution_node

logger = logging.getLogger(__name__)


def fold_code_into_solutions(_: Sphinx, doctree: nodes.document) -> None:
    for cell in list(doctree.findall(nodes.container)):
        if "tag_solution" not in cell["classes"]:
            continue
        solution = cell.next_node(solution_node, descend=False, siblings=True)
        if solution is None:
            logger.warning("a cell tagged 'solution' has no solution after it", location=cell)
            continue
        cell.parent.remove(cell)
        solution.append(cell)


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", fold_code_into_solutions, priority=100)
    return {"parallel_read_safe": True}
