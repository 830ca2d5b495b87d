import subprocess
import sys
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from linreg.inputs import (
    check_count,
    check_flag,
    check_number,
    read_data,
    read_new_rows,
    read_vector,
)

TABLE = np.array([[1.0, 0.0], [2.0, 1.0], [4.0, 1.0]])
Y = [1, 2, 3]
FRAME = pd.DataFrame(TABLE, columns=["a", "b"], index=["p", "q", "r"])


@pytest.mark.parametrize(
    "X",
    [
        TABLE.tolist(),
        TABLE.astype(np.float32),
        TABLE.astype(np.uint8),
        TABLE.astype(">f8"),
        np.asfortranarray(TABLE),
        np.repeat(TABLE, 2, axis=1)[:, ::2],
        np.ma.masked_array(TABLE),
        [[Fraction(1), False], [Decimal(2), True], [4, 1]],
        FRAME,
        FRAME.astype({"a": int, "b": bool}),
        FRAME.astype({"a": "Int64", "b": "boolean"}),
        FRAME.astype("Float32"),
        FRAME.astype(object),
        {"a": [1, 2, 4], "b": (0, 1, 1)},
    ],
)
def test_every_form_of_a_table_gives_the_same_doubles(X):
    data = read_data(X, Y)
    assert type(data.X) is np.ndarray
    assert data.X.dtype == data.y.dtype == np.float64
    assert_array_equal(data.X, TABLE)


@pytest.mark.parametrize("wrap", [lambda a: a, lambda a: pd.DataFrame(a, copy=False)])
def test_the_data_are_private_and_read_only(wrap):
    X, y, weights = TABLE.copy(), np.ones(3), np.ones(3)
    data = read_data(wrap(X), y, weights)
    for theirs, ours in ((X, data.X), (y, data.y), (weights, data.weights)):
        assert theirs.flags.writeable
        assert not ours.flags.writeable
        assert not np.shares_memory(theirs, ours)


def test_names_and_labels_are_kept():
    data = read_data(FRAME, pd.Series(Y, FRAME.index, name="price"))
    assert (data.names, data.target, data.row_labels[1]) == (("a", "b"), "price", "q")
    assert read_data(FRAME["b"], Y).names == ("b",)
    assert (read_data(TABLE, Y).names, read_data(Y, Y).names) == (("x1", "x2"), ("x",))


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([], [], "X is empty"),
        (np.empty((3, 0)), Y, "X is empty"),
        (pd.DataFrame(), [], "X is empty"),
        (None, Y, "X must be numbers"),
        (TABLE, None, "y must be numbers"),
        (TABLE, [1, 2], "X has 3 rows but y has 2"),
        (TABLE, TABLE, "y must be a single column"),
        (np.ones((3, 1, 1)), Y, "one or two dimensions"),
        ([[1, 2], [3], [4, 5]], Y, "rows of different lengths"),
        ({"a": Y, "b": [1]}, Y, "Column 'b' of X has shape"),
        ([1, 2, 3, 4], [3, 5, np.nan, 9], r"y has a missing value \(NaN\) in row 2"),
        (Y, pd.Series([1, None, 3], name="price"), "row 1, column 'price'"),
        ([[1, 2], [3, -np.inf], [4, 5]], Y, "infinite value in row 1, column 'x2'"),
        ([1, 10**400, 3], Y, "infinite value in row 1"),
        ([1, None, 3], Y, "missing value .* row 1"),
        (np.ma.masked_equal(Y, 3), Y, "missing value .* row 2"),
        (FRAME.assign(b=pd.array([1, None, 2])), Y, "missing value .* row q, column 'b'"),
        (FRAME.assign(b=pd.array([True, None, True])), Y, "missing value .* row q, column 'b'"),
        (FRAME.assign(b=["1", "2", "3"]), Y, "Column 'b' of X has '1' in row p, which is text"),
        ([[1, 2], [3, "n/a"], [4, 5]], Y, "'n/a' in row 1, column 'x2'"),
        (np.array([1j, 2, 3]), Y, "not a real number"),
        (FRAME.assign(b=pd.Categorical(Y)), Y, "Column 'b' of X holds categories"),
        (FRAME.assign(b=pd.date_range("2008", periods=3)), Y, "Column 'b' of X holds dates"),
        (sparse.csr_array(TABLE), Y, "sparse"),
        (FRAME[["a", "a"]], Y, "more than one column named 'a'"),
        (FRAME, FRAME["a"][::-1], "X and y have different indexes"),
        ({"a": FRAME["a"], "b": FRAME["b"][::-1]}, Y, "a and b have different indexes"),
        (TABLE * [1, 1e200], Y, "column 'x2'. Change its units"),
        (TABLE * [1e-200, 1], Y, "column 'x1'. Change its units"),
        (np.broadcast_to(1.0, (10**6, 10**4)), Y, "past the limit"),
        (range(10**12), Y, "past the limit"),
    ],
)
def test_bad_data_are_refused_with_the_cause(X, y, message):
    with pytest.raises(ValueError, match=message):
        read_data(X, y)


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 0, 1], "positive, but row q has 0"),
        ([1, 1, -2], "positive, but row r has -2"),
        ([1, np.nan, 1], "weights has a missing value"),
        ([1, 1], "weights has 2"),
        (pd.Series([1, 2, 3]), "X and weights have different indexes"),
        ([1e130] * 3, "X times √weights"),
    ],
)
def test_bad_weights_are_refused(weights, message):
    with pytest.raises(ValueError, match=message):
        read_data(FRAME * 1e100, Y, weights)


@pytest.mark.parametrize(
    "row",
    [
        pd.DataFrame({"note": ["unused"], "b": [5], "a": [1]}),
        pd.Series({"b": 5, "a": 1}),
        {"b": [5], "a": [1]},
        [1, 5],
        [[1, 5]],
    ],
)
def test_new_rows_are_put_in_the_order_of_the_fit(row):
    assert_array_equal(read_new_rows(row, ("a", "b"), named=True), [[1, 5]])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (pd.DataFrame({"a": [1], "c": [2]}), "no column 'b'"),
        ([[1, 2, 3]], "3 columns, but the fit has 2"),
        ([[1, 2], [np.nan, 2]], "row 1, column 'a'"),
    ],
)
def test_bad_new_rows_are_refused(rows, message):
    with pytest.raises(ValueError, match=message):
        read_new_rows(rows, ("a", "b"), named=True)


def test_reading_new_rows_leaves_the_callers_array_alone():
    rows = np.ma.masked_equal(TABLE.copy(), 4)
    with pytest.raises(ValueError, match="missing"):
        read_new_rows(rows, ("a", "b"), named=False)
    assert_array_equal(rows.data, TABLE)


def test_parameters_are_checked_at_their_bounds():
    assert check_number(Fraction(1, 2), "lam", 0) == 0.5
    assert check_number(0, "lam", 0) == 0
    assert check_count(np.int64(2), "folds", 2, 2) == 2
    assert check_flag(np.True_, "intercept") is True
    assert_array_equal(read_vector([[1], [2]], "lams"), [1, 2])
    for bad in (0, 1, np.nan, np.inf, "0.5", None, True, 10**400):
        with pytest.raises(ValueError, match="level must be"):
            check_number(bad, "level", 0, 1, strict=True)
    for bad in (1, 11, 2.0, True, "2"):
        with pytest.raises(ValueError, match="folds must be a whole number from 2 to 10"):
            check_count(bad, "folds", 2, 10)
    with pytest.raises(ValueError, match="True or False"):
        check_flag("False", "intercept")


def test_a_fit_with_its_summary_loads_no_heavy_library():
    script = (
        "import sys, linreg; str(linreg.ols([1, 2, 3], [1, 2, 4]).summary()); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    heavy = {"pandas", "matplotlib", "sympy", "scipy.stats", "sklearn", "statsmodels"}
    assert heavy.isdisjoint(loaded.stdout.decode().split())
