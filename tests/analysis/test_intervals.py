import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from linreg import analyze

ERRORS = {
    "normal": lambda rng, x, z: rng.normal(size=len(x)),
    "fan": lambda rng, x, z: x * rng.normal(size=len(x)),
    "fan along a useless column": lambda rng, x, z: z * rng.normal(size=len(x)),
    "bow tie": lambda rng, x, z: (1 + abs(z - 5.5)) * rng.normal(size=len(x)),
    "skew": lambda rng, x, z: rng.lognormal(size=len(x)),
    "skewed fan": lambda rng, x, z: x * (rng.exponential(size=len(x)) - 1),
    "heavy tails": lambda rng, x, z: rng.standard_t(2.5, size=len(x)),
}


def draw(rng, n, errors):
    x, z = rng.uniform(1, 10, size=(2, n))
    return pd.DataFrame({"x": x, "z": z, "y": 5 * x + ERRORS[errors](rng, x, z)})


def misses(report, new, **options):
    bounds = report.predict(new, **options)
    return pd.DataFrame({"below": new.y < bounds.lower, "above": new.y > bounds.upper})


@pytest.mark.parametrize("errors", ERRORS)
def test_intervals_miss_as_often_as_stated_on_each_side_and_in_each_region(errors):
    rng = np.random.default_rng(0)
    report, new = analyze(draw(rng, 4000, errors), "y"), draw(rng, 30_000, errors)
    missed = misses(report, new)
    # A tail learnt from 4,000 errors has a standard error of 0.0025, and from a third, 0.0043.
    assert_allclose(missed.mean(), 0.025, atol=0.008)
    for column in (new.x, new.z):
        assert_allclose(missed.groupby(pd.qcut(column, 3)).mean(), 0.025, atol=0.015)
    assert report.coverage.inside["all"] == pytest.approx(1 - missed.mean().sum(), abs=0.012)


def test_the_normal_formula_fails_that_test():
    rng = np.random.default_rng(0)
    fit, new = analyze(draw(rng, 4000, "fan"), "y").fit, draw(rng, 30_000, "fan").query("x > 7")
    lower, upper = fit.prediction_interval(new).T
    assert ((new.y < lower) | (new.y > upper)).mean() > 0.12


@pytest.mark.parametrize("n", [12, 100])
def test_small_tables_are_covered_on_average(n):
    rng = np.random.default_rng(1)
    new = draw(rng, 500, "skewed fan")
    missed = [misses(analyze(draw(rng, n, "skewed fan"), "y"), new).mean().sum() for _ in range(15)]
    assert np.mean(missed) < 0.05 + 2 * np.std(missed) / np.sqrt(15)
    assert np.mean(missed) > 0.01


@pytest.mark.parametrize("model", [None, "ridge", "lasso", "elastic net"])
def test_other_levels_and_models(model):
    rng = np.random.default_rng(2)
    report, new = analyze(draw(rng, 1500, "fan"), "y"), draw(rng, 10_000, "fan")
    assert_allclose(misses(report, new, level=0.8, model=model).mean(), 0.1, atol=0.025)


def test_the_way_back_from_the_logarithm_is_unbiased():
    rng = np.random.default_rng(3)
    x = rng.uniform(0, 2, 20_000)
    table = pd.DataFrame({"x": x, "y": np.exp(1 + x + rng.normal(size=len(x)))})
    report = analyze(table, "y", log=True)
    new = report.predict({"x": [0.5, 1.5]})
    assert_allclose(new.prediction, np.exp(1 + np.array([0.5, 1.5]) + 1 / 2), rtol=0.04)
    assert_allclose(np.log(new[["lower", "upper"]]), [[-0.46, 3.46], [0.54, 4.46]], atol=0.12)
    assert report.held_out.prediction.mean() == pytest.approx(table.y.mean(), rel=0.03)


def test_extrapolation_is_flagged_by_range_and_by_combination():
    rng = np.random.default_rng(4)
    a = rng.uniform(0, 10, 200)
    table = pd.DataFrame({"a": a, "b": a + rng.normal(0, 0.3, 200), "y": a + rng.normal(size=200)})
    report = analyze(table, "y")
    assert not report.predict(table).extrapolation.any()
    new = report.predict(pd.DataFrame({"b": [5, 50, 9], "a": [5, 50, 1]}, list("pqr")))
    assert new.extrapolation.to_dict() == {"p": False, "q": True, "r": True}
    assert '"a" is outside' in new.note["q"]
    assert "combination" in new.note["r"]
    widths = new.upper - new.lower
    assert widths["r"] > 1.5 * widths["p"]


def test_a_value_missing_for_the_first_time_still_gets_an_honest_interval():
    rng = np.random.default_rng(5)
    report, new = analyze(draw(rng, 500, "normal"), "y"), draw(rng, 2000, "normal")
    assert misses(report, new.assign(x=np.nan)).mean().sum() < 0.05


def test_predict_names_what_is_wrong(sales):
    report = analyze(sales, "price")
    for table, options, message in [
        (sales.drop(columns="area"), {}, "area"),
        (sales.assign(area="large"), {}, "area"),
        (sales, {"level": 95}, "level"),
        (sales, {"model": "forest"}, "'lasso'"),
    ]:
        with pytest.raises(ValueError, match=message):
            report.predict(table, **options)


def test_a_weights_interval_is_the_widest_of_those_of_statsmodels():
    rng = np.random.default_rng(6)
    table = draw(rng, 200, "fan").assign(shop=np.arange(200) // 20)
    table["y"] += 4 * rng.normal(size=10)[table.shop]
    model = sm.OLS(table.y, sm.add_constant(table[["x", "z"]]))
    kinds = [{}, {"cov_type": "HC3"}, {"cov_type": "cluster", "cov_kwds": {"groups": table.shop}}]
    uppers = [model.fit(use_t=True, **kind).conf_int()[1] for kind in kinds]
    assert_allclose(analyze(table, "y", exclude="shop").weights.upper, np.max(uppers[:2], axis=0))
    assert_allclose(analyze(table, "y", group="shop").weights.upper, np.max(uppers, axis=0))
