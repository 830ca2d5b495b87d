"""Time a job beside its peers in the same run, and record accuracy and peak memory too."""

import gc
import math
import time
import tracemalloc
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

Run = Callable[[], Any]

# Calls are timed in batches at least this long, so that the clock's resolution does not matter.
BATCH_SECONDS = 0.02
LEAST_ROUNDS, MOST_ROUNDS = 2, 15
# A call that takes longer than this is timed once: warming up is a small part of it.
LONG_SECONDS = 1.0


@dataclass(frozen=True)
class Job:
    """One task on one input, as ``linreg`` does it and as each peer does.

    ``error`` takes what any of them returns and gives its error (smaller is better), so they
    should all return the same kind of thing. It is not timed.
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
    peer: Measurement

    @property
    def ratio(self) -> float:
        return self.peer.seconds / self.ours.seconds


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
                if best[name] < LONG_SECONDS:
                    calls = math.ceil(BATCH_SECONDS / max(best[name], 1e-6))
                    best[name] = min(best[name], _seconds_per_call(run, calls))

        def measure(name: str) -> Measurement:
            return Measurement(name, best[name], first[name][1], peak_bytes(runs[name]))

        fastest = min(job.peers, key=best.__getitem__)
        return Comparison(job.name, measure("linreg"), measure(fastest))


def peak_bytes(run: Run) -> int:
    """The most that one call allocates through Python and NumPy (not inside compiled code)."""
    tracemalloc.start()
    try:
        run()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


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
