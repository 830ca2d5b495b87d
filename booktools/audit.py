"""The faults in a stored notebook that nbval and the build would both let through."""

from collections.abc import Iterator
from pathlib import Path

import nbformat

from booktools.notebooks import contents, notebooks

MAX_BYTES = 1_000_000
ESCAPE_HATCHES = ("nbval-", "nbval_", "raises-exception", "skip-execution")


def faults(root: Path) -> Iterator[str]:
    """One sentence for each fault in the notebooks of the book in ``root``."""
    listed = contents(root)
    for path in notebooks(root):
        page = path.relative_to(root).with_suffix("").as_posix()
        if page not in listed:
            yield f"{page} is missing from _toc.yml"
        if path.stat().st_size > MAX_BYTES:
            yield f"{page} is larger than {MAX_BYTES:,} bytes"
        cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
        # nbval compares nothing in a cell that was never run.
        if [cell.execution_count for cell in cells] != list(range(1, len(cells) + 1)):
            yield f"{page} does not store one run from top to bottom: run `make refresh`"
        for cell in cells:
            marks = f"{cell.source} {cell.metadata.get('tags')}".lower()
            if any(hatch in marks for hatch in ESCAPE_HATCHES):
                yield f"{page}: cell {cell.execution_count} opts out of the comparison"
            if any(output.get("name") == "stderr" for output in cell.outputs):
                yield f"{page}: cell {cell.execution_count} stores a warning"
