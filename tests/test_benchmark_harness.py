import numpy as np

from benchmarks import harness, page
from benchmarks.harness import Comparison, Job, Measurement


def test_the_fastest_peer_is_the_one_compared(monkeypatch):
    now = [0.0]
    monkeypatch.setattr(harness.time, "process_time", lambda: now[0])

    def taking(seconds, answer):
        def run():
            now[0] += seconds
            return answer

        return run

    peers = {"slow": taking(9, 1.0), "quick": taking(3, 1.5)}
    result = harness.compare(Job("job", taking(1, 1.25), peers, error=lambda answer: answer - 1))
    assert (result.peer.name, result.ratio) == ("quick", 3)
    assert (result.ours.error, result.peer.error) == (0.25, 0.5)


def test_misses_are_reported_and_the_mean_is_geometric():
    def with_ratio(ratio):
        return Comparison("job", Measurement("linreg", 1, None, 0), Measurement("a", ratio, 0, 0))

    assert "**1.0× (miss)**" in page.row(with_ratio(1))
    assert "miss" not in page.row(with_ratio(2))
    assert page.headline([with_ratio(1), with_ratio(16)]) == (
        "Geometric mean 4.0× over 2 jobs, from 1.0× to 16.0×; 1 below 2×, 0 less accurate."
    )
    assert "1.9× (miss)" in page.row(with_ratio(1.99))  # never rounded up to the target


def test_a_larger_error_than_the_peers_is_marked_unless_it_is_rounding():
    def with_errors(ours, theirs):
        return Comparison("job", Measurement("linreg", 1, ours, 0), Measurement("a", 3, theirs, 0))

    assert "(worse)" in page.row(with_errors(1e-3, 1e-4))
    assert "(worse)" not in page.row(with_errors(1e-4, 1e-3)) + page.row(with_errors(1e-15, 0))
    assert page.headline([with_errors(1e-3, 1e-4)]).endswith("1 less accurate.")


def test_peak_memory_counts_arrays_that_are_freed_again():
    assert 8e6 <= harness.peak_bytes(lambda: np.ones(10**6).sum()) < 8.1e6
