"""Where the book's pages are, and the computed numbers in a notebook's prose."""

import re
from pathlib import Path
from typing import Any

from jupyter_client import BlockingKernelClient
from nbformat import NotebookNode
from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).resolve().parent.parent
EVAL_ROLE = re.compile(r"\{eval\}`([^`]+)`")


def notebooks(root: Path = ROOT) -> list[Path]:
    """Every notebook of the book on disk, whether or not the contents list it."""
    found = (root / "book").rglob("*.ipynb")
    return sorted(path for path in found if ".ipynb_checkpoints" not in path.parts)


def contents(root: Path = ROOT) -> list[str]:
    """The pages that ``_toc.yml`` lists, in reading order and without their suffixes."""
    site_map = parse_toc_yaml(root / "_toc.yml")
    return [site_map.root.docname, *site_map.root.child_files()]


def evaluate_prose(cell: NotebookNode, kernel: BlockingKernelClient) -> list[dict[str, Any]]:
    """The value of each ``{eval}`` in a Markdown cell, in the form that JupyterLab shows."""
    expressions = EVAL_ROLE.findall(cell.source)
    if not expressions:
        return []
    reply = kernel.execute_interactive(
        "", silent=True, user_expressions={text: text for text in expressions}, timeout=120
    )
    results = reply["content"]["user_expressions"]
    for text, result in results.items():
        if result["status"] != "ok":
            raise ValueError(f"{{eval}}`{text}` raised {result['ename']}: {result['evalue']}")
    return [{"expression": text, "result": results[text]} for text in expressions]
