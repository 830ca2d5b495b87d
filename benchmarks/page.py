"""The figures as Markdown: the rows of the tables, the headline, and the page that holds them."""

import math
import os
import platform
import statistics
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from pathlib import Path

from benchmarks.harness import Comparison

TARGET_RATIO, TARGET_MEAN = 2.0, 6.0
ROUNDING = 1e-13  # errors below this count as equal
LIBRARIES = ("numpy", "scipy", "pandas", "scikit-learn", "statsmodels")

COLUMNS = ("Job", "Speed-up", "Our time", "Fastest peer", "Error: ours, peer's", "MB: ours, peer's")

METHOD = f"""\
`make bench` measures everything here, and `python -m benchmarks --write` also writes this page. To
repeat a part, name it: `python -m benchmarks penalised -k lasso_path`.

Each job is given to `linreg` and to its peers, scikit-learn and statsmodels, at their default
settings, in one process and on one thread. The contenders take turns, so that they meet the same
noise. A time is the least processor time of one call, input checks included; a call of over a
second is timed once. The speed-up is the fastest peer's time divided by ours. It moves by a tenth
or so between runs, and by more between processors.

The targets are a speed-up of {TARGET_RATIO:g}× on every job and a geometric mean of
{TARGET_MEAN:g}×, at equal or better accuracy. A job below the first is marked **(miss)**.
An error that is larger than the peer's, and larger than {ROUNDING:g}, is marked **(worse)**. Each
section says what its error measures.

MB is the most memory that one call holds beyond its input, as `tracemalloc` sees it. That counts
NumPy's arrays but not what compiled code allocates for itself. A `linreg` fit keeps one copy of X,
so that later edits to your array cannot change it, and its figures include that copy. Sizes are
rows × columns."""


def page(summary: Iterable[str], sections: Iterable[str]) -> str:
    """The whole page, from the paragraphs of its headline and its finished sections."""
    method = ["## Method", METHOD, machine()]
    return "\n\n".join(["# Speed and accuracy", *summary, *method, *sections]) + "\n"


def machine() -> str:
    """The hardware and the versions."""
    processor = platform.processor() or platform.machine()
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        models = (line for line in cpuinfo.read_text().splitlines() if "model name" in line)
        processor = next(models, processor).split(":")[-1].strip()
    versions = ", ".join(f"{name} {version(name)}" for name in LIBRARIES)
    return (
        f"Measured on {processor} ({platform.machine()}, {os.cpu_count()} cores) under "
        f"{platform.system()}, with Python {platform.python_version()}, {versions}."
    )


def header(columns: Sequence[str]) -> str:
    """The first two lines of a table. The first column is aligned left, and the others right."""
    rules = [":--"] + ["--:"] * (len(columns) - 1)
    return f"{line(columns)}\n{line(rules)}"


def line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def row(comparison: Comparison, has_target: bool = True) -> str:
    """One job, under ``COLUMNS``."""
    ours, peer = comparison.ours, comparison.peer
    speed = marked(times(comparison.ratio), has_target and comparison.ratio < TARGET_RATIO)
    errors = ", ".join(_error(side.error) for side in (ours, peer) if side.error is not None)
    errors = marked(errors, _less_accurate(comparison), "worse")
    memory = ", ".join(megabytes(side.peak_bytes) for side in (ours, peer))
    return line([comparison.job, speed, duration(ours.seconds), peer.name, errors, memory])


def headline(comparisons: Sequence[Comparison]) -> str:
    """The geometric mean and the range of the speed-ups, and how many jobs miss a target."""
    ratios = [comparison.ratio for comparison in comparisons]
    return (
        f"Geometric mean {times(statistics.geometric_mean(ratios))} over {len(ratios)} jobs, "
        f"from {times(min(ratios))} to {times(max(ratios))}; "
        f"{sum(ratio < TARGET_RATIO for ratio in ratios)} below {TARGET_RATIO:g}×, "
        f"{sum(map(_less_accurate, comparisons))} less accurate."
    )


def marked(text: str, missed: bool, word: str = "miss") -> str:
    return f"**{text} ({word})**" if missed else text


def times(ratio: float) -> str:
    """Rounded down, so that a miss never shows as the target."""
    places = 2 if ratio < 1 else 1
    return f"{math.floor(round(ratio * 10**places, 9)) / 10**places:,.{places}f}×"


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms"


def megabytes(size: int) -> str:
    return f"{size / 1e6:.2f}" if size < 1e6 else f"{size / 1e6:,.1f}"


def _error(error: float) -> str:
    return f"{error:.0e}" if error else "0"


def _less_accurate(comparison: Comparison) -> bool:
    return (comparison.ours.error or 0) > max(comparison.peer.error or 0, ROUNDING)
