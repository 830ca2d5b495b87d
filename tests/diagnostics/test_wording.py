"""The findings: the right verdict for each planted fault, in words that claim no more."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from linreg import datasets, diagnose, min_norm, ols

TESTED = ("linearity", "independence", "equal variance", "normality")
FAULTS = {
    "linearity": lambda x, rng: x**2 + rng.normal(size=x.size),
    "independence": lambda x, rng: lfilter([1], [1, -0.6], rng.normal(size=x.size)),
    "equal variance": lambda x, rng: np.exp(x / 2) * rng.normal(size=x.size),
    "normality": lambda x, rng: rng.exponential(size=x.size),
}


def planted(errors, n=300, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.uniform(-2, 2, n)
    return ols(x, 3 * x + errors(x, rng))


def alarm_rate(errors, topic, runs=400):
    fits = (planted(errors, n=80, seed=seed) for seed in range(runs))
    return np.mean([diagnose(fit).finding(topic).verdict != "nothing found" for fit in fits])


@pytest.mark.parametrize("topic", TESTED)
def test_a_planted_fault_is_found(topic):
    assert topic in [finding.topic for finding in diagnose(planted(FAULTS[topic])).problems]


@pytest.mark.parametrize("topic", TESTED)
def test_false_alarms_come_one_time_in_twenty(topic):
    rate = alarm_rate(lambda x, rng: rng.normal(size=x.size), topic)
    assert rate == pytest.approx(0.05, abs=0.033)  # three standard errors


def test_a_fan_is_not_mistaken_for_a_curve():
    assert alarm_rate(lambda x, rng: x**2 * rng.normal(size=x.size), "linearity") < 0.083


@pytest.mark.parametrize(
    ("topic", "errors"),
    [
        ("linearity", lambda x, rng: 0.02 * x**2 + rng.normal(size=x.size)),
        ("independence", lambda x, rng: lfilter([1], [1, -0.02], rng.normal(size=x.size))),
        ("equal variance", lambda x, rng: (1 + 0.02 * x) * rng.normal(size=x.size)),
        ("normality", lambda x, rng: rng.gamma(150, size=x.size)),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_tiny_fault_in_many_rows_is_called_slight(topic, errors):
    assert diagnose(planted(errors, n=100_000)).finding(topic).verdict == "slight"


def test_one_wild_row_among_many_is_named():
    fit = planted(lambda x, rng: rng.normal(size=x.size) + 9 * (np.arange(x.size) == 77), 100_000)
    finding = diagnose(fit).finding("normality")
    assert finding.verdict == "found"
    assert "row 77," in finding.meaning
    assert "Beyond 5,000 rows" in finding.evidence


@pytest.mark.parametrize(
    ("rho", "words"), [(0.6, "too small"), (-0.6, "too large"), (0, "no link")]
)
def test_independence_gives_the_direction_and_mentions_the_order(rho, words):
    fit = planted(lambda x, rng: lfilter([1], [1, -rho], rng.normal(size=x.size)))
    diagnosis = diagnose(fit)
    assert diagnosis.serial_correlation.effect == pytest.approx(rho, abs=0.12)
    assert words in diagnosis.finding("independence").meaning
    assert "order of the rows" in diagnosis.finding("independence").meaning


def test_the_spread_ratio_recovers_a_planted_one():
    rng = np.random.default_rng(0)
    noisy = np.arange(20_000) < 4000
    fit = ols(noisy, np.where(noisy, 3, 1) * rng.normal(size=noisy.size))
    assert diagnose(fit).breusch_pagan.effect == pytest.approx(3, rel=0.04)


@pytest.mark.parametrize(
    ("topic", "kind"), [("equal variance", "HC3"), ("independence", "newey-west")]
)
def test_advice_does_not_repeat_a_repair_that_is_made(topic, kind):
    fit = planted(FAULTS[topic])
    assert f'with_covariance("{kind}")' in diagnose(fit).finding(topic).advice
    assert "with_covariance" not in diagnose(fit.with_covariance(kind)).finding(topic).advice


def test_collinear_features_are_named():
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 50))
    finding = diagnose(ols({"a": a, "near_a": a + b / 10, "c": c}, y)).finding("collinearity")
    assert finding.verdict == "found"
    assert "reproduce 'a' and 'near_a' (" in finding.meaning


def test_rows_are_named_by_index_or_by_the_given_labels():
    houses = datasets.four_houses().set_axis([10, 20, 30, 40])
    fit = ols(houses.area, houses.cost)
    assert "row 30" in diagnose(fit).finding("influence").meaning
    labels = pd.Series(list("abcd"), index=[3, 2, 1, 0])
    assert "row 'c'" in diagnose(fit, rows=labels).finding("influence").meaning


def test_a_row_of_leverage_one_is_named():
    rows = datasets.anscombe().query("dataset == 'IV'")
    finding = diagnose(ols(rows.x, rows.y)).finding("influence")
    assert finding.verdict == "found"
    assert f"leverage is 1 for row {rows.x.idxmax()}." in finding.meaning
    assert "undefined" in finding.meaning


def test_an_exact_bend_is_found_without_printing_rounding_error():
    x = np.arange(10.0)
    finding = diagnose(ols(x, x + np.abs(x - 4.5))).finding("linearity")
    assert (finding.verdict, finding.evidence) == ("found", "Robust F for a curve = ∞, p < 0.001.")


@pytest.mark.parametrize("curve", [np.log, np.square])
def test_a_curve_in_a_skewed_feature_is_found(curve):
    rng = np.random.default_rng(0)
    for x in rng.lognormal(size=(30, 200)):
        fit = ols(x, curve(x) + rng.normal(0, 0.2, 200))
        assert diagnose(fit).finding("linearity").verdict == "found"


def test_two_groups_cannot_show_a_curve():
    fit = ols([0, 0, 0, 1, 1, 1], [1, 2, 4, 6, 7, 9])
    assert diagnose(fit).finding("linearity").verdict == "not tested"


def test_clean_data_are_never_said_to_meet_an_assumption():
    diagnosis = diagnose(planted(lambda x, rng: rng.normal(size=x.size), seed=1))
    assert {finding.verdict for finding in diagnosis.findings} == {"nothing found", "not tested"}
    assert not re.search(r"\b(holds?|satisfied|is met|passe[sd]|are normal)\b", repr(diagnosis))


def test_names_stay_text():
    name = "<b>$x$ *y*"
    diagnosis = diagnose(ols({name: [1, 2, 3, 4, 9]}, [1, 3, 2, 6, 1]), rows=[name] * 5)
    assert name in repr(diagnosis)
    assert "<b>" not in diagnosis.to_html()
    assert "$x$" not in diagnosis.to_html()
    assert r"\<b\>\$x\$ \*y\*" in diagnosis.to_markdown()


@given(
    st.lists(st.tuples(*[st.integers(-2, 2)] * 3), min_size=1, max_size=9),
    st.booleans(),
)
@pytest.mark.filterwarnings("error")
def test_any_small_table_gets_its_findings(rows, intercept):
    table = np.array(rows)
    diagnosis = diagnose(min_norm(table[:, :2], table[:, 2], intercept=intercept))
    assert len(diagnosis.findings) == 7
    assert not re.search(r"\b(nan|inf)\b", repr(diagnosis))
