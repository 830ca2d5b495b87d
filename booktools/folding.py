"""From an author's tags, what the site and JupyterLab each need in order to fold a cell."""

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

# What a reader is told of the code that each tag folds away. The first that a cell has counts.
FOLDED = {
    "proof": "the code that checks this",
    "figure": "the code for this figure",
    "quiz": "the questions and answers as code",
    "setup": "the imports",
    "hide-input": "the code",
}
# JupyterLab shows the first line of a folded cell, which had better not give an answer away.
LABELS = {
    tag: f"# Show {contents}\n"
    for tag, contents in ({"solution": "the solution's code"} | FOLDED).items()
}


def fold(cell: nbformat.NotebookNode) -> None:
    """Set a cell's metadata and its label from its tags, and drop all other metadata."""
    tags = cell.metadata.get("tags", [])
    metadata: dict[str, object] = {"tags": tags} if tags else {}
    if folded := [FOLDED[tag] for tag in FOLDED if tag in tags]:
        metadata["jupyter"] = {"source_hidden": True}
        metadata["tags"] = sorted({*tags, "hide-input"})
        metadata["mystnb"] = {
            "code_prompt_show": f"Show {folded[0]}",
            "code_prompt_hide": f"Hide {folded[0]}",
        }
    elif "hide-output" in tags:
        metadata["mystnb"] = {
            "code_prompt_show": "Show the output",
            "code_prompt_hide": "Hide the output",
        }
    if "solution" in tags:
        metadata["jupyter"] = {"source_hidden": True, "outputs_hidden": True}
        metadata["collapsed"] = True
    cell.metadata = nbformat.from_dict(metadata)
    if cell.cell_type == "code":
        label = next((LABELS[tag] for tag in LABELS if tag in tags), "")
        cell.source = label + unlabelled(cell.source)


def unlabelled(code: str) -> str:
    for label in LABELS.values():
        code = code.replace(label, "")
    return code


def drop_labels(_: Sphinx, doctree: nodes.document) -> None:
    """The site's folds have labels of their own, and paper has no folds."""
    for block in doctree.findall(nodes.literal_block):
        if (code := unlabelled(block.astext())) != block.astext():
            block.rawsource = code
            block[:] = [nodes.Text(code)]


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("doctree-read", drop_labels)
    return {"parallel_read_safe": True}
