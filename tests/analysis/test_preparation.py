import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from sklearn.linear_model import Ridge
from sklearn.preprocessing import scale

from linreg import analyze, datasets


def test_numbers_booleans_and_categories_give_the_fit_of_statsmodels(sales):
    before = sales.copy()
    report = analyze(sales, " PRICE ")
    peer = smf.ols("price ~ area + rooms + pool + zone", sales).fit().params
    order = ["Intercept", "area", "rooms", "pool[T.True]", "zone[T.north]", "zone[T.south]"]
    assert_allclose(report.fit.params, peer[order], rtol=1e-9)
    assert report.weights.compares["zone: north"] == "against east"
    assert report.cautions == ()
    pd.testing.assert_frame_equal(sales, before)


@pytest.mark.parametrize(("days_apart", "unit", "days"), [(1, "day", 1), (30, "year", 365.25)])
def test_a_date_has_a_weight_per_day_or_year(days_apart, unit, days):
    elapsed = days_apart * np.arange(40)
    sold = pd.Timestamp("2020-03-01") + pd.to_timedelta(elapsed, "D")
    report = analyze({"sold": sold, "y": 7 + 3 * elapsed}, "y")
    assert_allclose(report.fit.params, [7, 3 * days])
    assert report.weights.compares["sold"] == f"per {unit}"
    assert report.predict({"sold": "2020-03-11"}).prediction.item() == pytest.approx(37)


def test_rare_levels_share_a_weight(sales):
    sales.loc[:2, "zone"] = ["moor", "marsh", "cliff"]
    report = analyze(sales, "price")
    assert report.weights.rows["zone: rare levels"] == 3
    assert "3 rarest" in report.columns.note["zone"]
    new = report.predict(
        {"area": [900] * 2, "rooms": [2] * 2, "pool": [True] * 2, "zone": ["moor", "cliff"]}
    )
    assert new.prediction[0] == new.prediction[1]
    assert not new.extrapolation.any()


def test_an_unseen_level_is_the_average_and_less_certain(sales):
    report = analyze(sales, "price")
    new = report.predict(sales.iloc[[0] * 4].assign(zone=["east", "north", "south", "sea"]))
    shares = sales.zone.value_counts(normalize=True)[["east", "north", "south"]].to_numpy()
    assert new.prediction.iloc[3] == pytest.approx(shares @ new.prediction.iloc[:3])
    assert new.extrapolation.tolist() == [False, False, False, True]
    widths = (new.upper - new.lower).to_numpy()
    assert widths[3] > 1.3 * widths[:3].max()


def test_every_column_is_accounted_for(sales):
    n = len(sales)
    table = sales.assign(
        SaleID=np.random.default_rng(1).permutation(n) + 10_000,
        address=[f"{i} {street}" for i, street in enumerate(["Oak St", "Elm Rd", "High Way"] * 40)],
        country="UK",
        blank=np.nan,
        sparse=[1.0, 2.0, 5.0] + [np.nan] * (n - 3),
        area_m2=sales.area * 0.0929,
        side=sales.zone.map({"east": "E", "north": "N", "south": "S"}),
        comment=sales.rooms**2,
    )
    report = analyze(table, "price", exclude="comment")
    reasons = report.columns.note[~report.columns.used]
    expected = {
        "price": "target",
        "SaleID": "identifier",
        "address": "identifier",
        "country": "same in every row",
        "blank": "empty",
        "sparse": "3 of 120",
        "area_m2": 'function of "area"',
        "side": 'function of "zone: north"',
        "comment": "exclude",
    }
    assert list(reasons.index) == list(expected)
    assert all(words in reasons[name] for name, words in expected.items())
    assert_allclose(report.fit.params, analyze(sales, "price").fit.params)
    assert len(report.predict(sales)) == n  # the columns that were left out are not asked for


def test_a_counter_is_an_identifier_only_if_its_name_agrees(sales):
    report = analyze(sales.assign(week=range(120), paid=np.arange(120) ** 2), "price")
    assert report.columns.used[["week", "paid"]].all()
    assert any('"week" goes up by one' in caution for caution in report.cautions)
    assert analyze(sales.assign(id=range(120)), "price", features=["id"]).fit.names == ("id",)


def test_codes_become_categories_by_request_or_by_name(sales):
    coded = sales.zone.map({"east": 10, "north": 20, "south": 30})
    expected = analyze(sales, "price").predict(sales).prediction
    for name, options in [
        ("district", {"categories": ["District"]}),
        ("zip", {}),
        ("zip", {"features": ["area", "rooms", "pool", "zip"]}),
    ]:
        table = sales.drop(columns="zone").assign(**{name: coded})
        report = analyze(table, "price", **options)
        assert report.fit.names[-2:] == (f"{name}: 20", f"{name}: 30")
        assert_allclose(report.predict(table).prediction, expected)


def test_gaps_cost_no_rows_and_do_not_bend_the_weight(sales):
    sales.loc[:89, "area"] = np.nan
    report = analyze(sales, "price", features=["area"])
    assert report.fit.n == 120
    assert report.fit.coef[0] == pytest.approx(np.polyfit(sales.area[90:], sales.price[90:], 1)[0])
    filled = report.predict({"area": [None, 1000]})
    assert filled.prediction[0] == pytest.approx(sales.price[:90].mean())
    assert filled.note.tolist() == ['"area" is missing', ""]


def test_rows_without_a_target_are_named(sales):
    sales.loc[[3, 7], "price"] = np.nan
    report = analyze(sales, "price")
    assert report.rows_left_out.index.tolist() == [3, 7]
    assert 'Left out rows 3 and 7: no value for "price".' in report.notes


def test_a_weight_that_rests_on_one_row_says_so(sales):
    sales.loc[5, "zone"] = "moor"
    weights = analyze(sales, "price").weights
    assert weights.note["zone: moor"] == "rests on one row"
    assert weights.lower.isna().tolist() == (weights.index == "zone: moor").tolist()


@pytest.mark.parametrize("repeats", [0, 3])
def test_more_columns_than_rows_give_ridge_and_the_reason(repeats):
    rng = np.random.default_rng(2)
    X = rng.normal(size=(25, 1)) + rng.normal(size=(25, 60))
    table = pd.DataFrame(X).add_prefix("x").assign(y=X.mean(axis=1) + rng.normal(0, 0.1, 25))
    table = pd.concat([table, table[:repeats]])
    report = analyze(table, "y")
    assert "no unique solution" in report.cautions[0]
    Z = scale(table.drop(columns="y"))
    peer = Ridge(report.fit.lam2).fit(Z, table.y)
    assert_allclose(report.predict(table).prediction, peer.predict(Z), atol=1e-8)
    assert report.scores.r_squared["ridge"] > 0.8


def test_the_four_houses_are_fitted_exactly_and_without_intervals():
    report = analyze(datasets.four_houses(), "cost")
    assert_allclose(report.fit.params, np.array([-3090750000, 40250, 58175000, 1500000]) / 461)
    assert report.weights.lower.isna().all()
    assert "proves nothing" in report.to_markdown()


@pytest.mark.parametrize(
    "leak",
    [lambda y: y / 1000, lambda y: (0.012 * y).round(2) + 5, np.log],
    ids=["k", "tax", "log"],
)
def test_a_column_computed_from_the_target_is_left_out_unless_asked_for(sales, leak):
    table = sales.assign(other=leak(sales.price))
    report = analyze(table, "price")
    assert '"other" was left out' in report.cautions[0]
    assert_allclose(report.fit.params, analyze(sales, "price").fit.params)
    insisted = analyze(table, "price", features=["other", "area"])
    assert insisted.fit.names == ("other", "area")
    assert '"other" may give the target away' in insisted.cautions[0]


@pytest.mark.parametrize(("rate", "digits"), [(0.0011, 2), (0.011347, 2), (0.01, 0), (0.001, 0)])
def test_a_tax_on_prices_that_are_mostly_round_is_left_out(rate, digits):
    homes = datasets.sacramento_train()[["sqft", "beds", "price"]]
    report = analyze(homes.assign(tax=(rate * homes.price).round(digits)), "price")
    assert '"tax" was left out' in report.cautions[0]


def test_a_cause_that_dwarfs_the_others_is_kept(sales):
    report = analyze(sales.assign(price=1000 * sales.area + sales.rooms), "price")
    assert_allclose(report.fit.coef[:2], [1000, 1])


@pytest.mark.parametrize("noise", [0.1, 0.05, 0.002])
def test_a_precisely_measured_cause_is_kept_though_another_column_tracks_it(noise):
    rng, mass = np.random.default_rng(0), np.repeat(np.arange(50.0, 650, 50), 4)
    spring = {"mass": mass, "minute": np.cumsum(rng.uniform(1, 3, 48))}
    report = analyze(spring | {"stretch": 0.04 * mass + rng.normal(0, noise, 48)}, "stretch")
    assert report.weights.lower["mass"] < 0.04 < report.weights.upper["mass"]
    assert '"mass" may give the target away' in report.cautions[0]


def test_a_leak_is_noticed_despite_gaps_a_typo_or_a_curve(sales):
    for leak in [
        (1.02 * sales.price).where(sales.index % 3 == 0),
        (0.02 * sales.price).mask(sales.index == 3, 9000),
        -np.exp(sales.price / 50),
    ]:
        caution = analyze(sales.assign(other=leak), "price").cautions[0]
        assert caution.startswith('"other"')
        assert "give the target away" in caution
    assert not any("away" in caution for caution in analyze(sales, "price").cautions)


@pytest.mark.parametrize(
    ("name", "used"),
    [("price index", True), ("ReynoldsNumber", True), ("Order Number", False), ("index", False)],
)
def test_an_index_or_a_number_may_be_a_measurement(sales, name, used):
    table = sales.assign(area=(10 * sales.area).round()).rename(columns={"area": name})
    assert analyze(table, "price").columns.used[name] == used


def test_a_column_called_intercept_is_told_from_the_intercept(sales):
    report = analyze(sales.rename(columns={"area": "intercept"}), "price")
    assert report.weights.weight["intercept"] == report.fit.intercept
    assert report.columns.used["intercept"]


def test_a_ratio_or_a_banding_of_the_target_is_pointed_out(sales):
    ratio = analyze(sales.assign(rate=sales.price / sales.area), "price")
    assert 'formula in "area" and "rate"' in ratio.cautions[0]
    banded = analyze(sales.assign(band=pd.qcut(sales.price, 3, ["a", "b", "c"])), "price")
    assert '"band" may give the target away' in banded.cautions[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "prise"}, 'nearest names are "price"'),
        ({"target": "zone"}, "must hold numbers"),
        ({"features": []}, "features is empty"),
        ({"features": ["area", "price"]}, "cannot also be in features"),
        ({"exclude": ["area", "rooms", "pool", "zone"]}, "No column is left"),
        ({"target": "pool", "log": True}, "needs a positive target"),
        ({"group": "pool"}, "only 2 distinct values"),
        ({"time": "zone"}, "dates or numbers"),
        ({"group": "zone", "time": "area"}, "not both"),
        ({"folds": 10**9}, "folds"),
        ({"log": "no"}, "log"),
        ({"catagories": ["rooms"]}, "no option catagories"),
    ],
)
def test_a_bad_request_names_its_cause(sales, options, message):
    with pytest.raises(ValueError, match=message):
        analyze(sales, **({"target": "price"} | options))


def test_too_few_rows_and_a_constant_target_are_refused(sales):
    with pytest.raises(ValueError, match="at least 4"):
        analyze(sales[:3], "price")
    with pytest.raises(ValueError, match="nothing to explain"):
        analyze(sales.assign(price=5), "price")
