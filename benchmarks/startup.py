"""Each statement runs in a fresh process, and the best of three times counts.

`import linreg` alone loads next to nothing, because each module waits until it is used. So the
fairer test is to import a function, with the NumPy and SciPy that it needs. The target is under a
third of the time of importing scikit-learn's linear models.
"""

import subprocess
import sys
from collections.abc import Iterator

from benchmarks import page

PEER = "import sklearn.linear_model"
OURS = ("import linreg", "from linreg import ols", "from linreg import lasso_cv")
TARGET_SHARE, ROUNDS = 1 / 3, 3


def table(wanted: str) -> Iterator[str]:
    yield page.header(("Statement", "Time", "Share of scikit-learn's"))
    if statements := [statement for statement in OURS if wanted in statement]:
        rounds = [{s: _seconds(s) for s in (PEER, *statements)} for _ in range(ROUNDS)]
        best = {statement: min(found[statement] for found in rounds) for statement in rounds[0]}
        for statement, seconds in best.items():
            share = seconds / best[PEER]
            verdict = page.marked(f"{share:.0%}", statement != PEER and share >= TARGET_SHARE)
            yield page.line([f"`{statement}`", page.duration(seconds), verdict])


def _seconds(statement: str) -> float:
    # The importing thread's time: the threads that BLAS starts would add their idle spinning.
    code = f"from time import thread_time as now; t = now(); {statement}; print(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))
