"""Re-run notebooks and store what they compute: ``python -m booktools.refresh [notebook ...]``."""

import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from jupyter_client import BlockingKernelClient
from nbclient import NotebookClient

from booktools import results
from booktools.execution import CLIENT_OPTIONS
from booktools.folding import fold
from booktools.notebooks import evaluate_prose, notebooks

KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def refresh(path: Path) -> None:
    """Store a notebook's outputs and prose numbers, and nothing that depends on the machine."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        record_timing=False,
        resources={"metadata": {"path": str(path.parent)}},
        **CLIENT_OPTIONS,
    )
    with client.setup_kernel():
        assert client.km is not None
        prose_kernel = BlockingKernelClient()
        prose_kernel.load_connection_info(client.km.get_connection_info())
        prose_kernel.start_channels()
        prose_kernel.wait_for_ready()
        for position, cell in enumerate(notebook.cells):
            cell.id = f"cell-{position}"
            fold(cell)
            if cell.cell_type == "code":
                client.execute_cell(cell, position)
            elif numbers := evaluate_prose(cell, prose_kernel):
                cell.metadata.user_expressions = numbers
        prose_kernel.stop_channels()
    notebook.metadata = {"kernelspec": KERNEL, "language_info": {"name": "python"}}
    notebook.nbformat_minor = 5
    nbformat.write(notebook, path)


if __name__ == "__main__":
    with ProcessPoolExecutor() as pool:
        list(pool.map(refresh, [Path(name) for name in sys.argv[1:]] or notebooks()))
    results.write()
