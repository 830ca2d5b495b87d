"""Time a job beside its peers in the same run, and record accuracy and peak memory too."""

import gc
import math
import time
import tracemalloc
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

Run = Callable[[], Any]

TARGET_RATIO = 2.0
# Calls are timed in batches at least this long, so that the clock's resolution does not matter.
BATCH_SECONDS = 0.02
LEAST_ROUNDS, MOST_ROUNDS = 2, 15


@dataclass(frozen=True)
class Job:
    """One task on one input, as ``linreg`` does it and as each peer does.

    ``error`` takes what any of them returns and gives its error (smaller is better), so they
    should all return the same kind of thing. It is not timed. ``peers`` may be empty.
    """

    name: str
    ours: Run
    peers: Mapping[str, Run]
    error: Callable[[Any], float] | None = None


@dataclass(frozen=True)
class Measurement:
    """The best CPU time of one call, its error and the most memory that it held."""

    name: str
    seconds: float
    error: float | None
    peak_bytes: int


@dataclass(frozen=True)
class Comparison:
    """A job's figures for ``linreg`` and for the fastest of its peers."""

    job: str
    ours: Measurement
    peer: Measurement | None

    @property
    def ratio(self) -> float | None:
        return None if self.peer is None else self.peer.seconds / self.ours.seconds


def compare(job: Job, seconds: float = 1.0) -> Comparison:
    """Time everyone in turns for about ``seconds`` in all, so that they meet the same noise."""
    runs = {"linreg": job.ours, **job.peers}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a peer that stops early shows it in its error
        first = {name: _first_call(run, job.error) for name, run in runs.items()}
        best = {name: elapsed for name, (elapsed, _) in first.items()}
        start = time.process_time()
        for round_ in range(MOST_ROUNDS):
            if round_ >= LEAST_ROUNDS and time.process_time() - start > seconds:
                break
            for name, run in runs.items():
                calls = math.ceil(BATCH_SECONDS / max(best[name], 1e-6))
                best[name] = min(best[name], _seconds_per_call(run, calls))

        def measure(name: str) -> Measurement:
            return Measurement(name, best[name], first[name][1], peak_bytes(runs[name]))

        fastest = min(job.peers, key=best.__getitem__, default=None)
        return Comparison(job.name, measure("linreg"), measure(fastest) if fastest else None)


def peak_bytes(run: Run) -> int:
    """The most that one call allocates through Python and NumPy (not inside compiled code)."""
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


HEADER = (
    "| Job | Fastest peer | linreg | Peer | Ratio | Error | Peer's error | MB | Peer's MB |\n"
    "|:--|:--|--:|--:|--:|--:|--:|--:|--:|"
)


def table_row(comparison: Comparison) -> str:
    """One line of the Markdown table under ``HEADER``."""
    ours, peer, ratio = comparison.ours, comparison.peer, comparison.ratio
    verdict = "" if ratio is None else f"{ratio:.1f}×" + (" (miss)" if ratio < TARGET_RATIO else "")
    times, errors, memory = zip(_cells(ours), _cells(peer), strict=True)
    cells = [comparison.job, peer.name if peer else "none", *times, verdict, *errors, *memory]
    return f"| {' | '.join(cells)} |"


def headline(comparisons: Sequence[Comparison]) -> str:
    """The geometric mean and the range of the ratios, and how many miss the target."""
    ratios = [c.ratio for c in comparisons if c.ratio is not None]
    if not ratios:
        return "No job had a peer."
    mean = math.exp(sum(map(math.log, ratios)) / len(ratios))
    misses = sum(ratio < TARGET_RATIO for ratio in ratios)
    return (
        f"Geometric mean {mean:.1f}× over {len(ratios)} jobs, from {min(ratios):.1f}× to "
        f"{max(ratios):.1f}×; {misses} below {TARGET_RATIO:g}×."
    )


def _first_call(run: Run, error: Callable[[Any], float] | None) -> tuple[float, float | None]:
    start = time.process_time()
    result = run()
    elapsed = time.process_time() - start
    return elapsed, None if error is None else float(error(result))


def _seconds_per_call(run: Run, calls: int) -> float:
    gc.disable()  # as timeit does: one contender should not pay to collect another's rubbish
    try:
        start = time.process_time()
        for _ in range(calls):
            run()
        return (time.process_time() - start) / calls
    finally:
        gc.enable()


def _cells(measurement: Measurement | None) -> tuple[str, str, str]:
    if measurement is None:
        return "", "", ""
    seconds, error = measurement.seconds, measurement.error
    return (
        f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1e3:.3g} ms",
        "" if error is None else f"{error:.0e}" if error else "0",
        f"{measurement.peak_bytes / 1e6:.2f}",
    )
