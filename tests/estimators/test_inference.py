import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from linreg import datasets, min_norm, ols

FEATURES = ["beds", "baths", "sqft"]
SALES = datasets.sacramento_train()
X, Y = SALES[FEATURES], SALES["price"]
LINE = [1, 2, 3, 4, 5, 6], [1, 2, 4, 3, 8, 3]
COVARIANCES = {
    "classical": ({}, {}),
    "HC3": ({}, {"cov_type": "HC3"}),
    "newey-west": ({"lags": 5}, {"cov_type": "HAC", "cov_kwds": {"maxlags": 5}}),
    "cluster": (
        {"groups": SALES["zip"]},
        {"cov_type": "cluster", "cov_kwds": {"groups": pd.factorize(SALES["zip"])[0]}},
    ),
}


def close(ours, theirs):
    assert_allclose(ours, np.asarray(theirs), rtol=1e-9)


@pytest.mark.parametrize("kind", COVARIANCES)
@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("weighted", [True, False])
def test_inference_on_the_real_sales_agrees_with_statsmodels(kind, intercept, weighted):
    options, their_options = COVARIANCES[kind]
    weights = 1 / SALES["sqft"] if weighted else None
    design = sm.add_constant(X) if intercept else X
    model = sm.WLS(Y, design, weights if weighted else 1.0)
    theirs = model.fit(method="qr", use_t=True, **their_options)
    fit = ols(X, Y, intercept=intercept, weights=weights).with_covariance(kind, **options)

    close(fit.params, theirs.params)
    close(fit.sigma**2, theirs.scale)
    close(fit.covariance, theirs.cov_params())
    close(fit.stderr, theirs.bse)
    close(fit.tvalues, theirs.tvalues)
    close(fit.pvalues, theirs.pvalues)
    close(fit.conf_int(0.9), theirs.conf_int(0.1))
    for names in (None, "beds", ["sqft", "beds"], ["baths", "sqft"], fit.param_names):
        tested = np.isin(fit.param_names, FEATURES if names is None else names)
        expected, test = theirs.f_test(np.eye(len(tested))[tested]), fit.f_test(names)
        close(test[:2], [expected.fvalue, expected.pvalue])
        assert test.df == (expected.df_num, expected.df_denom)
    if intercept:
        close([fit.r_squared, fit.adjusted_r_squared], [theirs.rsquared, theirs.rsquared_adj])
    if kind != "cluster":  # there statsmodels goes back to n − d degrees of freedom
        new_weights = weights[:9].to_numpy() if weighted else None
        expected = theirs.get_prediction(design[:9], weights=new_weights)
        close(fit.confidence_interval(X[:9], 0.8), expected.conf_int(alpha=0.2))
        close(fit.prediction_interval(X[:9], weights=new_weights), expected.conf_int(obs=True))


def test_long_data_and_the_default_lags_agree_with_statsmodels():
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(2, 17_000))  # three blocks
    fit, model = ols(x, y), sm.OLS(y, sm.add_constant(x))
    close(fit.with_covariance("HC3").stderr, model.fit().HC3_se)
    theirs = model.fit(cov_type="HAC", cov_kwds={"maxlags": None})
    close(fit.with_covariance("Newey–West").stderr, theirs.bse)
    close(fit.prediction_interval(x), model.fit().get_prediction().conf_int(obs=True))


@pytest.mark.parametrize("lags", [0, 1, 6, 599, 650, 1299])
def test_newey_west_is_its_definition_for_lags_longer_than_a_block(lags):
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=(1300, 80)), rng.normal(size=1300)  # blocks of 600 rows
    influence = np.linalg.pinv(sm.add_constant(x)) * ols(x, y).residuals
    apart = np.abs(np.subtract.outer(range(1300), range(1300)))
    variances = (influence @ np.maximum(1 - apart / (lags + 1), 0) * influence).sum(axis=1)
    close(ols(x, y).with_covariance("newey-west", lags=lags).stderr ** 2, variances)


@pytest.mark.parametrize("kind", ["classical", "HC3", "newey-west"])
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-130, 1e130), (1e130, 1e-130)])
def test_units_change_no_test(kind, x_unit, y_unit):
    x, y = np.array(LINE)
    plain, scaled = (ols(*d).with_covariance(kind) for d in ((x, y), (x * x_unit, y * y_unit)))
    close(scaled.pvalues, plain.pvalues)
    close(scaled.f_test().pvalue, plain.f_test().pvalue)
    close(scaled.prediction_interval([x_unit]) / y_unit, plain.prediction_interval([1]))


@pytest.mark.parametrize(
    ("fit", "reason"),
    [
        (ols([1, 2], [1, 4]), "No degrees of freedom"),
        (min_norm(np.c_[LINE[0], LINE[0]], LINE[1]), "linearly dependent"),
    ],
)
def test_inference_that_does_not_exist_is_an_error_that_says_why(fit, reason):
    for ask in (
        lambda: fit.stderr,
        lambda: fit.pvalues,
        lambda: fit.covariance,
        lambda: fit.prediction_interval(fit.data.X),
        lambda: fit.with_covariance("HC3"),
        fit.conf_int,
        fit.f_test,
    ):
        with pytest.raises(ValueError, match=reason):
            ask()
    assert reason in str(fit.summary())


def test_two_points_still_give_their_line():
    assert ols([1, 2], [1, 4]).params.tolist() == [-2, 3]


def test_an_exact_fit_has_no_tests_but_a_nearly_exact_one_has():
    x = np.arange(1, 7) / 10
    fit = ols(x, 0.3 * x + 0.7)
    assert fit.stderr.max() < 1e-15
    with pytest.raises(ValueError, match="The fit is exact"):
        _ = fit.pvalues
    assert ols(x, 0.3 * x + 1e-13 * np.array(LINE[1])).pvalues[1] < 1e-30


def test_a_row_with_leverage_one_is_named_and_the_rest_is_given():
    labels = list("abcdefg")
    table = pd.DataFrame({"x": [*LINE[0], 9], "lone": [0] * 6 + [1]}, index=labels)
    fit = ols(table, [*LINE[1], 5]).with_covariance("HC3")
    without = sm.OLS(LINE[1], sm.add_constant(LINE[0])).fit(cov_type="HC3", use_t=True)

    assert fit.unit_leverage_rows == ["g"]
    assert fit.stderr.mask.tolist() == fit.pvalues.mask.tolist() == [False, False, True]
    close(fit.stderr[:2], without.bse)
    close(fit.pvalues[:2], without.pvalues)
    close(fit.conf_int()[:2], without.conf_int())
    close(fit.f_test("x").pvalue, without.f_pvalue)
    assert fit.conf_int().mask[2].all()
    assert fit.covariance.mask.tolist() == [[False, False, True]] * 2 + [[True] * 3]
    assert fit.prediction_interval(table).mask.all(axis=1).tolist() == [False] * 6 + [True]
    with pytest.raises(ValueError, match="undefined"):
        fit.f_test()
    assert "Such rows: 'g'." in str(fit.summary())
    assert "nan" not in str(fit.summary())


def test_the_lone_sales_of_a_zip_code_have_leverage_one():
    sales = datasets.sacramento()
    table = pd.get_dummies(sales[["sqft", "zip"]], drop_first=True)
    lone = sales.index[~sales["zip"].duplicated(keep=False)].tolist()
    assert ols(table, sales["price"]).unit_leverage_rows == lone
    assert len(lone) == 9


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda fit: fit.conf_int(95), "level must be"),
        (lambda fit: fit.summary(0), "level must be"),
        (lambda fit: fit.prediction_interval([1], 1), "level must be"),
        (lambda fit: fit.prediction_interval([1], weights=[0]), "positive"),
        (lambda fit: fit.prediction_interval([1], weights=[1, 2]), "weights has 2"),
        (lambda fit: fit.f_test(["z"]), "Name some of 'intercept' and 'x'"),
        (lambda fit: fit.f_test([]), "Name some of"),
        (lambda fit: fit.with_covariance("HC9"), "kind must be"),
        (lambda fit: fit.with_covariance("HC3", lags=2), "lags= goes only"),
        (lambda fit: fit.with_covariance("newey-west", lags=6), "from 0 to 5"),
        (lambda fit: fit.with_covariance("cluster"), "groups="),
        (lambda fit: fit.with_covariance("cluster", groups=[1] * 6), "two groups"),
        (lambda fit: fit.with_covariance("cluster", groups=[1, 2]), "each of the 6 rows"),
        (lambda fit: fit.with_covariance("cluster", groups=[1, 2, np.nan] * 2), "row 2"),
        (lambda fit: fit.with_covariance("cluster", groups=[1, pd.NaT, 2] * 2), "row 1"),
        (lambda fit: fit.with_covariance("cluster", groups=[pd.NA, 1, 2] * 2), "row 0"),
    ],
)
def test_absurd_requests_are_refused(ask, message):
    with pytest.raises(ValueError, match=message):
        ask(ols(*LINE))


def test_groups_in_another_order_are_refused():
    with pytest.raises(ValueError, match="different indexes"):
        ols(X, Y).with_covariance("cluster", groups=SALES["zip"][::-1])


def test_a_weighted_fit_needs_the_weight_of_a_new_row():
    fit = ols(*LINE, weights=[4] * 6)
    close(fit.prediction_interval([1, 2], weights=4), ols(*LINE).prediction_interval([1, 2]))
    with pytest.raises(ValueError, match="Pass weights="):
        fit.prediction_interval([1])


def test_the_summary_of_the_five_houses():
    houses = datasets.five_houses()
    fit = ols(houses["sqft"], houses["price"])
    close(fit.stderr**2, [1577 / 6, 83 / 1080000])
    assert str(fit.summary()).splitlines() == [
        "Least squares for price",
        "term         weight  std. error      t       p  lower 95%  upper 95%",
        "intercept        -6       16.21  -0.37  0.7359     -57.59      45.59",
        "sqft       0.238333    0.008767  27.19  0.0001     0.2104     0.2662",
        "rows: 5",
        "RMSE: 6.442",
        "R²: 0.9960",
        "adjusted R²: 0.9946",
        "s: 8.317",
        "degrees of freedom: 3",
        "F(1, 3): 739.12",
        "p of F: 0.0001",
    ]
    assert "standard errors: <strong>HC3" in fit.with_covariance("HC3").summary().to_html()
    assert fit.covariance_type == "classical"


@pytest.mark.parametrize(("n", "lags"), [(3, "1 lag"), (99, "3 lags"), (100, "4 lags")])
def test_the_default_number_of_lags(n, lags):
    fit = ols(*np.random.default_rng(2).normal(size=(2, n)))
    assert fit.with_covariance("newey-west").covariance_type == f"Newey–West, {lags}"


def test_an_rss_and_a_standard_error_of_one_are_nothing_special():
    assert ols([1, 0], [3, 1], intercept=False).tvalues.tolist() == [3]


def test_a_standard_error_of_zero_has_no_t():
    fit = ols([[1, 0], [1, 0], [0, 1], [0, 1]], [2, 2, 3, 5], intercept=False)
    with pytest.raises(ValueError, match="standard error of 'x1' is 0"):
        _ = fit.with_covariance("HC3").tvalues
