"""``read_table`` beside a bare ``pandas.read_csv`` that is told the file's conventions.

``read_table`` calls that same parser, after it has found the encoding, the header and the
conventions, so the aim is to stay near 1×, not to reach 2×. That search takes a few
milliseconds, which on a small file is most of the time. The error is the largest difference
from the numbers that were written.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.harness import Job
from linreg import read_table

COLUMNS = 20
FILES: list[tuple[str, int, dict[str, Any]]] = [
    ("CSV", 1_000, {}),
    ("CSV", 100_000, {}),
    ("Semicolons and decimal commas", 100_000, {"sep": ";", "decimal": ","}),
    ("CSV", 1_000_000, {}),
]
# Longer files repeat this many rows, since writing a file takes far longer than reading it.
BLOCK_ROWS = 10_000


def jobs() -> Iterator[Job]:
    rng = np.random.default_rng(0)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, rows, dialect in FILES:
            block = rng.normal(0, 100, (min(rows, BLOCK_ROWS), COLUMNS)).round(6)
            text = pd.DataFrame(block).add_prefix("x").to_csv(index=False, **dialect)
            header, body = text.split("\n", 1)
            path.write_text(f"{header}\n{body * (rows // len(block))}", newline="")
            yield Job(
                f"{name}, {rows:,} × {COLUMNS}",
                lambda: read_table(path).data,
                {"pandas.read_csv": partial(pd.read_csv, path, **dialect)},
                partial(_largest_error, block),
            )


def _largest_error(block: np.ndarray, table: pd.DataFrame) -> float:
    return float(np.abs(table.to_numpy().reshape(-1, *block.shape) - block).max())
