"""Each statistic against statsmodels, SciPy, exact arithmetic or its own definition."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from linreg import datasets, diagnose, min_norm, ols, polynomial, ridge
from linreg.diagnostics.residual_tests import durbin_watson_moments
from linreg.linalg import blocks

TESTS = ("curvature", "serial_correlation", "breusch_pagan", "shapiro_wilk")
SALES = datasets.sacramento_train()
FEATURES = ["sqft", "beds", "baths", "latitude"]


def agree(ours, theirs):
    assert_allclose(ours, theirs, rtol=1e-8, atol=0)


def outcome(test):
    return test.statistic, test.pvalue


def numbers(diagnosis):
    pairs = [outcome(getattr(diagnosis, name)) for name in TESTS]
    return np.concatenate([*pairs, diagnosis.leverage, diagnosis.cooks_distance])


def check_against_peers(X, y):
    ours = diagnose(ols(X, y))
    # Standardising changes no diagnostic, and lets the peer keep eight digits.
    design = sm.add_constant(stats.zscore(X.to_numpy(float)))
    peer = sm.OLS(stats.zscore(np.asarray(y, float)), design).fit(method="qr")
    influence = peer.get_influence()
    hinge = np.abs(peer.fittedvalues - peer.fittedvalues.mean())
    bent = sm.OLS(peer.model.endog, np.c_[design, hinge]).fit(cov_type="HC3", use_t=True)
    reset = linear_reset(peer, power=2, use_f=True, cov_type="HC3")
    statistic, pvalue = max(outcome(reset), (bent.tvalues[-1] ** 2, bent.pvalues[-1]))
    agree(ours.durbin_watson, durbin_watson(peer.resid))
    agree(outcome(ours.breusch_pagan), het_breuschpagan(peer.resid, design)[:2])
    agree(outcome(ours.shapiro_wilk), stats.shapiro(peer.resid))
    agree(outcome(ours.curvature), (statistic, min(2 * pvalue, 1)))
    agree(ours.vif, [variance_inflation_factor(design, j + 1) for j in range(X.shape[1])])
    agree(ours.leverage, influence.hat_matrix_diag)
    agree(ours.studentised_residuals, influence.resid_studentized_internal)
    agree(ours.cooks_distance, influence.cooks_distance[0])


@pytest.mark.parametrize("features", [["sqft"], FEATURES])
@pytest.mark.parametrize("transform", [np.asarray, np.log])
def test_agrees_with_statsmodels_and_scipy_on_the_real_sales(features, transform):
    check_against_peers(SALES[features], transform(SALES.price))


@pytest.mark.filterwarnings("ignore:.*For N > 5000")
@pytest.mark.parametrize(
    ("file", "target"),
    [
        ("published/Auto.csv", "mpg"),
        ("published/prostate.csv", "lpsa"),
        ("tables/housing.csv", "median_house_value"),
    ],
)
def test_agrees_with_statsmodels_and_scipy_on_reference_tables(reference_data, file, target):
    table = pd.read_csv(reference_data / file).select_dtypes("number").dropna()
    check_against_peers(table.drop(columns=target), table[target])


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_weights_and_intercept_match_the_whitened_regression(intercept, weighted):
    X, y = SALES[["sqft", "beds"]].to_numpy(float) / [1000, 1], SALES.price.to_numpy() / 1e5
    weights = 1 / X[:, 0] ** 2 if weighted else np.ones(len(y))
    fit = ols(X, y, intercept=intercept, weights=weights if weighted else None)
    ours = diagnose(fit)
    design, roots = sm.add_constant(X) if intercept else X, np.sqrt(weights)
    peer = sm.OLS(roots * y, roots[:, None] * design).fit()
    hinge = np.abs(fit.fitted - fit.fitted.mean())
    larger = [sm.WLS(y, np.c_[design, c], weights).fit(cov_type="HC3") for c in (hinge, hinge**2)]
    agree(ours.durbin_watson, durbin_watson(peer.resid))
    agree(outcome(ours.breusch_pagan), het_breuschpagan(peer.resid, sm.add_constant(X))[:2])
    agree(ours.cooks_distance, peer.get_influence().cooks_distance[0])
    agree(ours.curvature.statistic, max(model.tvalues[-1] ** 2 for model in larger))
    for j in range(2):
        others = np.delete(design, j + intercept, axis=1)
        agree(ours.vif[j], 1 / (1 - sm.WLS(X[:, j], others, weights).fit().rsquared))


def test_breusch_pagan_is_koenkers_form_and_says_so():
    test = diagnose(ols([1, 2, 3, 4, 5, 6], [1, 2, 4, 3, 8, 3])).breusch_pagan
    assert outcome(test) == pytest.approx((3.1828606, 0.0744143), abs=5e-8)
    assert "Koenker" in test.name


def test_cooks_distance_is_how_far_the_fit_moves_without_the_row():
    houses = datasets.four_houses()
    fit = ols(houses.area, houses.cost)
    diagnosis = diagnose(fit)
    agree(diagnosis.leverage[2], 741 / 755)
    moved = fit.fitted - (100_000 + 100 * houses.area)  # the line through the other three
    agree(diagnosis.cooks_distance[2], moved @ moved / (2 * fit.rss / 2))


def test_rows_of_leverage_one_are_masked_and_the_rest_are_given():
    sales = datasets.sacramento()
    X = pd.get_dummies(sales[["sqft", "zip"]], drop_first=True, dtype=float)
    diagnosis = diagnose(ols(X, np.log(sales.price)))
    alone = (sales.groupby("zip").zip.transform("size") == 1).to_numpy()
    assert alone.sum() == 9
    assert (diagnosis.cooks_distance.mask == alone).all()
    assert (diagnosis.studentised_residuals.mask == alone).all()
    rest = sales[~alone]
    design = pd.get_dummies(rest[["sqft", "zip"]], dtype=float)
    peer = sm.OLS(np.log(rest.price), design).fit(method="qr").get_influence()
    assert_allclose(diagnosis.studentised_residuals[~alone], peer.resid_studentized, atol=1e-9)
    assert np.isfinite(diagnosis.cooks_distance.compressed()).all()
    assert 0 <= diagnosis.curvature.pvalue <= 1


@pytest.mark.parametrize("n", [7, 601, 650])
@pytest.mark.parametrize(("intercept", "weighted"), [(True, False), (True, True), (False, True)])
def test_durbin_watson_moments_match_the_eigenvalues(monkeypatch, n, intercept, weighted):
    monkeypatch.setattr(blocks, "BLOCK_VALUES", 1)  # blocks of 600 rows
    monkeypatch.setattr(blocks, "row_slices", blocks.row_slices.__wrapped__)  # not the cached ones
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 3)).cumsum(axis=0)
    weights = rng.uniform(1, 9, n) if weighted else None
    fit = ols(X, rng.normal(size=n), intercept=intercept, weights=weights)
    design = sm.add_constant(X) if intercept else X
    design = design * np.sqrt(weights)[:, None] if weighted else design
    steps = np.diff(np.linalg.qr(design, mode="complete").Q[:, fit.rank :], axis=0)
    values = np.linalg.eigvalsh(steps.T @ steps)
    expected = values.mean(), 2 * values.var() / (len(values) + 2)
    agree(durbin_watson_moments(fit.design), expected)


def test_durbin_watson_p_value_matches_simulation_when_the_columns_are_trends():
    # Here the statistic's mean is far from 2, and the textbook's N(2, 4/n) would be far off.
    rng = np.random.default_rng(0)
    X = np.vander(np.linspace(-1, 1, 25), 5)
    maker = np.eye(25) - X @ np.linalg.pinv(X)
    simulated = durbin_watson(maker @ rng.normal(size=(25, 100_000)))
    for y in rng.normal(size=(12, 25)):
        test = diagnose(ols(X[:, :-1], y)).serial_correlation
        below = np.mean(simulated < test.statistic)
        assert test.pvalue == pytest.approx(2 * min(below, 1 - below), abs=0.015)


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e100, 1e120), (1e-100, 1e-120), (1e-9, -1e9)])
def test_units_change_nothing(x_unit, y_unit):
    X, y = SALES[FEATURES], SALES.price
    scaled = diagnose(ols(X * x_unit, y * y_unit))
    assert_allclose(numbers(scaled), numbers(diagnose(ols(X, y))), rtol=1e-7)


def test_a_large_offset_in_single_precision_changes_nothing():
    steps, y = np.array([0, 1, 2, 3, 5, 8, 9, 12]), np.array([1, 3, 2, 4, 8, 7, 12, 11])
    shifted = ols((1_700_000_000 + 128 * steps).astype(np.float32), y + 10**6)
    assert_allclose(numbers(diagnose(shifted)), numbers(diagnose(ols(steps, y))), rtol=1e-6)


def test_dependent_columns_change_only_the_vifs():
    X = SALES[["sqft", "beds"]]
    redundant = diagnose(min_norm(X.assign(sum=X.sqft + X.beds, constant=5), SALES.price))
    agree(numbers(redundant), numbers(diagnose(ols(X, SALES.price))))
    with pytest.raises(ValueError, match="exactly dependent"):
        _ = redundant.vif


def test_a_polynomial_matches_a_well_conditioned_basis():
    rng = np.random.default_rng(1)
    x = rng.uniform(20, 30, 80)
    y = np.sin(x) + rng.normal(0, 0.1, 80)
    basis = np.polynomial.legendre.legvander((x - 25) / 5, 5)[:, 1:]
    ours = diagnose(polynomial(x, y, 5))
    assert_allclose(numbers(ours), numbers(diagnose(ols(basis, y))), rtol=1e-5)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_a_polynomial_has_the_vifs_of_the_powers_that_it_names(intercept, weighted):
    x, y = SALES.sqft.to_numpy() / 1000, SALES.price.to_numpy()
    weights = 1 / x if weighted else None
    ours = diagnose(polynomial(x, y, 3, intercept=intercept, weights=weights))
    powers = np.column_stack([x, x**2, x**3])
    agree(ours.vif, diagnose(ols(powers, y, intercept=intercept, weights=weights)).vif)


@pytest.mark.parametrize("name", [*TESTS, "durbin_watson", "cooks_distance"])
@pytest.mark.parametrize(
    ("x", "y", "reason"),
    [
        ([1, 2], [1, 4], "No degrees of freedom"),
        ([0.1, 0.2, 0.3, 0.7, 0.9], [0.3, 0.6, 0.9, 2.1, 2.7], "exact"),
        ([1, 2, 3, 4, 5], [0.1] * 5, "exact"),
    ],
)
def test_a_statistic_that_does_not_exist_says_why(name, x, y, reason):
    with pytest.raises(ValueError, match=reason):
        getattr(diagnose(ols(x, y)), name)


def test_refuses_what_it_cannot_diagnose():
    x, y = [1, 2, 3, 4], [1, 3, 2, 6]
    for other in (ridge(x, y, 1), None, y):
        with pytest.raises(ValueError, match="needs a fit from ols"):
            diagnose(other)
    for rows in (["a"], "abcd", 4):
        with pytest.raises(ValueError, match="one label for each"):
            diagnose(ols(x, y), rows=rows)
    with pytest.raises(ValueError, match="topic must be one of"):
        diagnose(ols(x, y)).finding("luck")


def test_memory_stays_below_a_second_copy_of_the_table():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(60_000, 40))
    fit = ols(X, rng.normal(size=len(X)))
    tracemalloc.start()
    findings = diagnose(fit).findings
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [f.topic for f in findings if f.verdict == "not tested"] == ["omitted variables"]
    assert peak < X.nbytes / 2
