"""Do 95% intervals cover 95% of the time? Seeded simulations, held to three standard errors."""

import numpy as np
import pytest
from scipy import stats
from scipy.signal import lfilter

from linreg import ols

RUNS = 2000
TRUTH = np.array([50.0, 3.0, -2.0])
NEW_ROW = np.array([[2.5, -1.0]])
NEW_MEAN = TRUTH[0] + NEW_ROW[0] @ TRUTH[1:]


def near(level, runs=RUNS):
    return pytest.approx(level, abs=3 * np.sqrt(level * (1 - level) / runs))


def covers(intervals, values):
    return (intervals[..., 0] <= values) & (values <= intervals[..., 1])


def features(n, rng):
    return rng.normal(size=(n, 2)) @ [[1, 0.7], [0, 0.7]]


def fits(X, errors, **options):
    return [ols(X, TRUTH[0] + X @ TRUTH[1:] + e, **options) for e in errors]


def slope_coverage(simulated, covariance=None):
    if covariance:
        simulated = [fit.with_covariance(covariance) for fit in simulated]
    return covers(np.array([fit.conf_int()[1] for fit in simulated]), TRUTH[1]).mean()


@pytest.fixture(scope="module")
def small_fits():
    """Seven rows, so few that a normal quantile or a miscounted degree of freedom would show."""
    rng = np.random.default_rng(0)
    return fits(features(7, rng), rng.normal(0, 4, (RUNS, 7)))


@pytest.mark.parametrize("level", [0.5, 0.95])
def test_intervals_for_the_weights_cover(small_fits, level):
    intervals = np.array([fit.conf_int(level) for fit in small_fits])
    assert covers(intervals, TRUTH).mean(axis=0) == near(level)


def test_intervals_for_the_mean_and_for_a_new_row_cover(small_fits):
    new_y = NEW_MEAN + np.random.default_rng(1).normal(0, 4, RUNS)
    for_mean = np.array([fit.confidence_interval(NEW_ROW)[0] for fit in small_fits])
    for_row = np.array([fit.prediction_interval(NEW_ROW)[0] for fit in small_fits])
    assert covers(for_mean, NEW_MEAN).mean() == near(0.95)
    assert covers(for_row, new_y).mean() == near(0.95)


def test_the_interval_for_the_mean_covers_a_new_row_only_as_often_as_theory_says(small_fits):
    centre = small_fits[0].data.X.mean(axis=0, keepdims=True)
    new_y = np.random.default_rng(1).normal(TRUTH[0] + centre @ TRUTH[1:], 4, RUNS)
    for_mean = np.array([fit.confidence_interval(centre)[0] for fit in small_fits])
    t = stats.t(7 - 3)  # the interval allows for σ²/7, and the new row misses by σ²(1 + 1/7)
    assert covers(for_mean, new_y).mean() == near(2 * t.cdf(t.ppf(0.975) / np.sqrt(8)) - 1)


def test_p_values_are_uniform_when_the_weights_are_zero():
    rng = np.random.default_rng(2)
    X = features(7, rng)
    simulated = [ols(X, y) for y in rng.normal(5, 1, (RUNS, 7))]
    for pvalues in ([f.pvalues[1] for f in simulated], [f.f_test().pvalue for f in simulated]):
        assert stats.kstest(pvalues, "uniform").pvalue > 0.003


def test_the_right_weights_restore_exact_coverage():
    rng = np.random.default_rng(3)
    X = features(12, rng)
    spread, new_spread = np.exp(X[:, 0]), np.exp(NEW_ROW[:, 0])
    simulated = fits(X, spread * rng.normal(size=(RUNS, 12)), weights=spread**-2)
    for_row = [fit.prediction_interval(NEW_ROW, weights=new_spread**-2)[0] for fit in simulated]
    assert slope_coverage(simulated) == near(0.95)
    assert covers(np.array(for_row), rng.normal(NEW_MEAN, new_spread, RUNS)).mean() == near(0.95)


def test_hc3_restores_the_coverage_that_unequal_variance_takes():
    rng = np.random.default_rng(4)
    X = features(200, rng)
    simulated = fits(X, np.abs(X[:, 0]) * rng.normal(size=(RUNS, 200)))
    assert slope_coverage(simulated) < 0.88
    assert slope_coverage(simulated, "HC3") == near(0.95)


def test_newey_west_restores_part_of_the_coverage_that_correlation_takes():
    rng = np.random.default_rng(5)
    X = lfilter([1], [1, -0.8], features(200, rng), axis=0)
    simulated = fits(X, lfilter([1], [1, -0.8], rng.normal(size=(RUNS, 200))))
    classical, repaired = slope_coverage(simulated), slope_coverage(simulated, "newey-west")
    assert classical < 0.75
    assert classical + 0.1 < repaired < 0.93


def test_skewed_errors_spare_the_weights_but_not_a_prediction():
    rng = np.random.default_rng(6)
    simulated = fits(features(200, rng), rng.exponential(size=(RUNS, 200)) - 1)
    lower = np.array([fit.prediction_interval(NEW_ROW)[0, 0] for fit in simulated])
    assert slope_coverage(simulated) == near(0.95)
    assert np.mean(lower > NEW_MEAN + rng.exponential(size=RUNS) - 1) < 0.005  # not 0.025
