"""Rows to predict are read with the types and conventions of the training table."""

import pickle
from datetime import datetime

import pandas as pd
import pytest

from linreg.tables import TableError, read_table

TRAINING = """sold;area;zip;town;pool;rate;price
31/01/2008;80,5;02134;Lyon;Y;5%;100
15/02/2008;1.095;1.10;Nice;N;7,5%;200
"""
NEW = {
    "Sold": "01/02/2008",
    "AREA": "1.200",
    "zip": 2134,
    "town": " lyon",
    "pool": "N",
    "rate": "6%",
}
FEATURES = ["sold", "area", "zip", "town", "pool", "rate"]
EXPECTED = [datetime(2008, 2, 1), 1200, "02134", "Lyon", False, 0.06]


@pytest.fixture
def table(tmp_path):
    (tmp_path / "training.csv").write_text(TRAINING)
    return read_table(tmp_path / "training.csv", categories=["zip"])


@pytest.mark.parametrize("wrap", [dict, pd.Series, lambda r: [r], lambda r: pd.DataFrame([r])])
def test_one_row_in_any_container(table, wrap):
    new = table.read_new(wrap(dict(reversed(NEW.items()))), FEATURES).data
    assert new.iloc[0].tolist() == EXPECTED
    assert new.dtypes.equals(table.select(FEATURES).dtypes)


def test_one_row_in_a_file_with_only_the_schema(table, tmp_path):
    pd.DataFrame([NEW | {"zip": "1.10"}]).to_csv(tmp_path / "new.csv", sep=";", index=False)
    new = pickle.loads(pickle.dumps(table.schema)).read(tmp_path / "new.csv", FEATURES)
    assert new.data.loc[2].tolist() == [*EXPECTED[:2], "1.10", *EXPECTED[3:]]


def test_new_rows_may_show_conventions_of_their_own(table):
    new = table.read_new(
        {"area": ["1.200", "80.5"], "sold": ["1/2/2008", "1/31/2008"]}, FEATURES[:2]
    )
    assert new.data.iloc[0].tolist() == [datetime(2008, 1, 2), 1.2]


def test_the_typed_table_reads_back_as_itself(table):
    pd.testing.assert_frame_equal(table.read_new(table.data).data, table.data)


def test_unseen_levels_follow_the_known_ones_and_no_row_is_dropped(table):
    frame = pd.DataFrame({"town": ["Arles", None, "Total"]}, index=[7, 7, 9])
    town = table.read_new(frame, ["town"]).data["town"]
    assert town.cat.categories.tolist() == ["Lyon", "Nice", "Arles", "Total"]
    assert town.cat.codes.tolist() == [2, -1, 3]
    assert town.index.tolist() == [7, 7, 9]


@pytest.mark.parametrize("gap", [None, "", "NA", float("nan")])
def test_a_row_of_gaps_keeps_the_types(table, gap):
    new = table.read_new(dict.fromkeys(FEATURES, gap), FEATURES).data
    assert new.isna().all(axis=None)
    assert new.dtypes.equals(table.select(FEATURES).dtypes)


@pytest.mark.parametrize(
    ("name", "cell"),
    [("area", "big"), ("pool", "maybe"), ("pool", 2), ("sold", "soon"), ("sold", 7), ("rate", 6)],
)
def test_an_unreadable_value_is_an_error(table, name, cell):
    with pytest.raises(TableError, match=f'"{name}" holds .* on row 0'):
        table.read_new({name: cell}, [name])


def test_an_absent_column_is_named_and_its_twin_does_not_stand_in(table):
    with pytest.raises(TableError, match='no column "area"'):
        table.read_new({"town": "Lyon"}, ["town", "area"])
    with pytest.raises(TableError, match='no column "X"'):
        read_table({"x": [1], "X": [2]}).read_new({"x": 1}, ["X"])
