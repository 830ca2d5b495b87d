import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from linreg import analyze

CODES = [
    ("area", -999),
    ("area", 9999),
    ("area", -99.9),
    ("price", -99),
    ("rooms", 99),
    ("price", -9999),
    ("price", 99999),
]


def with_value(sales, column, value):
    return sales.assign(**{column: sales[column].mask(sales.index < 3, value)})


@pytest.mark.parametrize(("column", "code"), CODES)
def test_an_unmistakable_code_gives_the_fit_of_an_empty_cell(sales, column, code):
    table = with_value(sales, column, code)
    report, blank = analyze(table, "price"), analyze(with_value(sales, column, np.nan), "price")
    assert_allclose(report.fit.params, blank.fit.params)
    assert_allclose(report.scores, blank.scores)
    assert f'"{column}": Took {code} on rows 0, 1 and 2 for a missing value.' in report.notes
    assert f"pass keep=[{code}]" in report.cautions[0]
    assert (table[column][:3] == code).all()


@pytest.mark.parametrize(("column", "code"), CODES)
def test_a_code_can_be_kept(sales, column, code):
    table = with_value(sales, column, code)
    report = analyze(table, "price", features=["area", "rooms"], keep=[code])
    design = np.column_stack([np.ones(120), table.area, table.rooms])
    assert_allclose(report.fit.params, np.linalg.lstsq(design, table.price)[0])
    assert "missing" not in repr(report)
    assert "missing" not in "".join(report.predict(table).note)


def test_a_code_in_single_precision_is_found_and_can_be_kept(sales):
    table = with_value(sales, "area", -999.9).astype({"area": "float32"})
    assert "pass keep=[-999.9]" in analyze(table, "price").cautions[0]
    assert "area: missing" not in analyze(table, "price", keep=-999.9).fit.names


def test_two_codes_in_one_column_are_both_found(sales):
    sales.loc[:2, "area"] = [-999, -9999, 99999]
    assert analyze(sales, "price").weights.rows["area: missing"] == 3


@pytest.mark.parametrize(
    "values",
    [[1011, 1012, 1014, 1016], [19, 49, 129, 249], [9.99, 24.99, 50, 79.99], [510, 530, 550, 570]],
    ids=["pressure", "prices", "cents", "near"],
)
def test_a_doubtful_code_is_a_number_with_a_warning(sales, values):
    table = with_value(sales.assign(other=np.resize(values, 120)), "other", 999)
    report = analyze(table, "price")
    assert report.prepared.other.tolist() == table.other.tolist()
    assert "pass missing=[999]" in report.cautions[0]
    assert "missing=" not in repr(analyze(table, "price", missing=[999]))


def test_nines_at_the_end_of_an_ordinary_range_are_a_quantity(sales):
    assert "missing" not in repr(analyze(sales.assign(rooms=94 + sales.rooms), "price"))


def test_a_code_costs_a_row_its_time_but_not_its_group(sales):
    table = with_value(sales.assign(year=2000 + sales.index % 9), "year", 9999)
    assert analyze(table, "price", time="year").fit.n == 117
    assert analyze(table, "price", group="year").fit.n == 120


@pytest.mark.parametrize(
    ("fitted", "new", "is_gap"), [(9999, 9999, True), (700, -999, True), (700, 9999, False)]
)
def test_codes_in_new_rows(sales, fitted, new, is_gap):
    report = analyze(with_value(sales, "area", fitted), "price", features=["area"])
    coded, blank = report.predict({"area": [new]}), report.predict({"area": [np.nan]})
    if is_gap:
        pd.testing.assert_frame_equal(coded, blank)
        assert f"Took {new}" in coded.attrs["notes"][0]
    else:
        assert coded.extrapolation.item()


def fits_every_row(table, feature, target):
    report = analyze(table, target, features=[feature])
    assert_allclose(report.fit.params, np.polyfit(table[feature], table[target], 1)[::-1])
    assert "pass missing=" in " ".join(report.cautions)
    assert "missing" not in "".join(report.predict(table).note)


@pytest.mark.parametrize(
    ("name", "values", "real"),
    [
        ("list price", np.resize([20, 50, 120, 400], 120), [999] * 9),
        ("fee", np.linspace(2, 15, 120), [99.99]),
        ("followers", np.round(4000 / np.arange(1, 121)), [9999]),
        ("visits", np.round(300 / np.arange(1, 121) ** 0.7), [999]),
        ("profit", np.linspace(-12, 5000, 120), [-99]),
        ("balance", np.linspace(30, 5000, 120), [-99]),
    ],
)
@pytest.mark.parametrize("is_target", [False, True])
def test_a_price_or_the_end_of_a_long_tail_is_real(sales, name, values, real, is_target):
    table = sales[["area"]].assign(**{name: np.append(real, values[len(real) - 1 : -1])})
    fits_every_row(table, *(("area", name) if is_target else (name, "area")))


@pytest.mark.parametrize("slope", [0.37, -0.37])
@pytest.mark.parametrize("names", [("units", "hours"), ("hours", "units")])
def test_nines_that_the_rest_of_the_row_bears_out_are_real(slope, names):
    rng = np.random.default_rng(0)
    units = np.append(rng.integers(100, 300, 80), 999)
    fits_every_row(pd.DataFrame({"units": units, "hours": rng.normal(slope * units, 9)}), *names)


def test_a_code_does_not_bear_out_another(sales):
    sales.loc[:2, ["area", "price"]] = -999
    assert analyze(sales, "price").fit.n == 117


def test_a_repeated_code_is_a_gap_even_in_a_long_tail(sales):
    table = with_value(sales.assign(visits=np.round(300 / np.arange(1, 121))), "visits", 9999)
    assert analyze(table, "price").weights.rows["visits: missing"] == 3


def test_a_repeated_code_is_a_gap_where_nothing_else_is_negative(sales):
    table = with_value(sales.assign(income=np.linspace(0, 90_000, 120)[::-1]), "income", -99)
    assert analyze(table, "price").weights.rows["income: missing"] == 3


def test_a_postcode_of_nines_is_a_level(sales):
    table = sales.assign(postcode=np.resize([1011, 2513, 3011, 9999], 120))
    assert "postcode: 9999" in analyze(table, "price").fit.names


def test_new_rows_keep_nines_that_their_own_column_could_hold(sales):
    table = with_value(sales.assign(profit=np.linspace(-12, 4000, 120)), "area", 9999)
    report = analyze(table, "price", features=["area", "profit"])
    b, area, _, profit = report.fit.params
    new = report.predict({"area": [900, 900], "profit": [9999, -99]})
    assert_allclose(new.prediction, b + 900 * area + profit * np.array([9999, -99]))


def test_keep_takes_numbers(sales):
    with pytest.raises(ValueError, match="keep must be a number"):
        analyze(sales, "price", keep=["area"])
