"""The type that each column is given, and what is said when that is in doubt."""

from datetime import datetime
from decimal import Decimal
from math import isnan, nan

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg.tables import TableError, read_table
from linreg.tables.dates import is_date, parse_date
from linreg.tables.numbers import is_number, parse_number


def column(cells, name="x", **options):
    table = read_table({name: cells, "row": [0] * len(cells)}, **options)
    return table.select([name])[name], " ".join(table.notes_on())


@given(st.floats(allow_nan=False, allow_infinity=False, min_value=-1e15, max_value=1e15))
def test_any_number_comes_back_under_either_convention(number):
    text = f"{number:,}"
    assert parse_number(text).point == number
    assert parse_number(text.translate(str.maketrans(",.", ".,"))).comma == number


@given(st.datetimes(datetime(1000, 1, 1)))
def test_any_date_comes_back_under_either_convention(date):
    assert parse_date(date.isoformat()).day_first == date
    assert parse_date(f"{date:%d/%m/%Y %H:%M:%S.%f}").day_first == date
    assert parse_date(f"{date:%m/%d/%Y %I:%M:%S.%f %p}").month_first == date


@pytest.mark.parametrize(
    "word", ["1Fam", "1.5Fin", "2nd", "10-20", "3+", "1,2,3", "1.2.10", "(5", "--5", "10²", "May"]
)
def test_codes_are_neither_numbers_nor_dates(word):
    assert not is_number(word)
    assert not is_date(word)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["$1,200", "-$5", "($7.50)", "$1.2M", "950"], [1200, -5, -7.5, 1.2e6, 950]),
        (["1 year", "2 years"], [1, 2]),
        (["12,34,567", "１２"], [1234567, 12]),
        (["7%", "0"], [0.07, 0]),
        (["1", "n/a", "None", "-", "?", " ", "#N/A"], [1] + [nan] * 6),
        ([Decimal("1.5"), 2, "3", None], [1.5, 2, 3, nan]),
        (["1,5", "1,250"], [1.5, 1.25]),
        (pd.array([1, None], "Int8"), [1, nan]),
        (pd.to_timedelta(["36h", None]), [1.5, nan]),
        ([None, None], [nan, nan]),
    ],
)
def test_numbers(cells, expected):
    values, _ = column(cells)
    assert values.dtype == np.float64
    np.testing.assert_array_equal(values, expected)


@pytest.mark.parametrize("stray", ["ask", "12O0", "1.2 acres", "€5"])
def test_a_stray_word_is_a_gap_with_a_note(stray):
    values, notes = column(["$1", "$2", stray, "$4"])
    np.testing.assert_array_equal(values, [1, 2, nan, 4])
    assert f'read as missing: "{stray}" on row 2' in notes


def test_many_words_need_a_decision_and_either_option_makes_it():
    cells = ["1", "2", "3", "4+", "4+"]
    with pytest.raises(TableError, match=r'"4\+" on rows 3 and 4.*missing=.*categories='):
        column(cells)
    np.testing.assert_array_equal(column(cells, missing="4+")[0], [1, 2, 3, nan, nan])
    assert column(cells, categories="X")[0].tolist() == cells


def test_numbers_among_categories_are_mentioned():
    values, notes = column(["1", "A", "B"])
    assert values.dtype == "category"
    assert 'some numbers, such as "1" on row 0' in notes


@pytest.mark.parametrize("cells", [[1.0, np.inf], ["1", "inf"], ["1", "1e999"]])
def test_infinity_is_refused_unless_it_is_declared_a_gap(cells):
    with pytest.raises(TableError, match=r"row 1.*missing="):
        column(cells)
    assert isnan(column(cells, missing=["inf"])[0][1])


@pytest.mark.parametrize("cells", [[1, -999], ["1", "-999.0"], ["a", "-999"]])
def test_a_code_for_a_gap(cells):
    values, notes = column(cells, missing=[-999])
    assert values.isna().tolist() == [False, True]
    assert 'Read "-999" as missing' in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["None", "Stone"],
        ["None"],
        ["F", "F"],
        ["M", "F"],
        ["Na", "K"],
        ["+", "-"],
        ["no", "unknown"],
    ],
)
def test_words_that_are_categories(cells):
    values, _ = column(cells)
    assert values.dtype == "category"
    assert values.tolist() == cells


def test_a_pandas_categorical_is_taken_as_it_is():
    cells = ["AA", "Aa", "aa", "NA", "1"]
    assert column(pd.Categorical(cells))[0].tolist() == cells


def test_numeric_codes_as_categories():
    values, _ = column([120.0, 20.0, nan], categories=["x"])
    assert values.cat.categories.tolist() == ["20", "120"]
    assert values.cat.codes.tolist() == [1, 0, -1]


@pytest.mark.parametrize(
    "cell", ["01.02.2008", "1st Feb 2008", "Feb 2008", "2008-02", "2008-02-01T02:00+02:00"]
)
def test_spellings_of_a_date(cell):
    assert column([cell])[0][0] == datetime(2008, 2, 1)


@pytest.mark.parametrize("number", [20080201, 39479, 1201824000, 1201824000000])
def test_numbers_are_dates_only_under_a_name_that_says_so(number):
    assert column([number], "SaleDate")[0][0] == datetime(2008, 2, 1)
    assert column([number], "candidates")[0][0] == number


def test_an_ambiguous_date_stops_only_those_who_use_it():
    cells = {"sold": ["03/03/2008", "01/02/2008"], "price": [1, 2]}
    table = read_table(cells)
    assert table.select(["price"]).columns.tolist() == table.data.columns.tolist() == ["price"]
    message = '"01/02/2008" on row 1 could be 1 February 2008 or 2 January 2008. Pass dayfirst=True'
    with pytest.raises(TableError, match=message):
        table.select(["sold"])
    assert read_table(cells, dayfirst=True).data["sold"][1].month == 2
    assert read_table(cells, dayfirst=False).data["sold"][1].month == 1
    assert read_table(cells | {"built": ["1/31/1990"] * 2}).data["sold"][1].month == 1


@pytest.mark.parametrize(
    "cells",
    [
        ["13/01/2008", "01/13/2008", "01/02/2008"],
        ["836", "1.167"],
        ["1,5", "2.5", "1,234"],
        ["1,20", *(f"1,{i}" for i in range(200, 230))],
    ],
)
def test_a_column_at_odds_with_itself_is_not_guessed(cells):
    with pytest.raises(TableError, match="could be"):
        column(cells)


@pytest.mark.parametrize("cells", [[[1], [2]], [1j, 2j]])
def test_cells_that_are_not_data(cells):
    with pytest.raises(TableError, match='"x" holds'):
        column(cells)


@pytest.mark.parametrize("place", [0, 40])
@pytest.mark.parametrize("stray", [True, False, np.True_])
def test_a_stray_boolean_is_not_confused_with_the_number_that_it_equals(stray, place):
    cells = list(range(40))
    values, notes = column([*cells[:place], stray, *cells[place:]])
    assert values.dropna().tolist() == cells
    assert f'"{stray}" on row {place}' in notes


@pytest.mark.parametrize("dtype", ["float32", "Float32"])
def test_a_declared_code_is_found_in_single_precision(dtype):
    values, _ = column(pd.Series([1.5, -999.9, 2.5], dtype=dtype), missing=[-999.9])
    assert values.dropna().tolist() == [1.5, 2.5]


def test_a_set_is_no_column():
    with pytest.raises(TableError, match="do not make a table"):
        read_table({"x": {1, 2}})
