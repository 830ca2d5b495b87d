"""Every estimator on the same bad and odd input: the right answer or an error that says why."""

import inspect
from fractions import Fraction
from functools import partial

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import linreg
from linreg import diagnose, exact

# An overflow or a 0/0 on the way is a fault, even if the answer survives it.
pytestmark = pytest.mark.filterwarnings("error")

# The penalties are too small to matter, so that exact least squares can judge every answer.
TINY = 1e-13
ESTIMATORS = {
    "ols": linreg.ols,
    "min_norm": linreg.min_norm,
    "polynomial": partial(linreg.polynomial, degree=1),
    "gradient_descent": linreg.gradient_descent,
    "ridge": partial(linreg.ridge, lam=TINY),
    "lasso": partial(linreg.lasso, lam=TINY),
    "elastic_net": partial(linreg.elastic_net, lam1=TINY, lam2=TINY),
    "ridge_path": partial(linreg.ridge_path, lams=[TINY]),
    "lasso_path": partial(linreg.lasso_path, lams=[TINY]),
    "elastic_net_path": partial(linreg.elastic_net_path, lams=[TINY]),
    "ridge_cv": partial(linreg.ridge_cv, lams=[TINY]),
    "lasso_cv": partial(linreg.lasso_cv, lams=[TINY], folds=2),
    "elastic_net_cv": partial(linreg.elastic_net_cv, lams=[TINY], folds=2),
}
LEAST_SQUARES = ["ols", "min_norm", "polynomial"]
WITH_A_GRID = [name for name in ESTIMATORS if name.endswith(("_path", "_cv"))]
every_estimator = pytest.mark.parametrize("name", ESTIMATORS)

x = np.array([1.0, 2, 3, 5, 8, 9, 12, 13, 17, 20, 21, 26, 27, 30])
y = np.array([4.0, 9, 7, 15, 16, 25, 24, 33, 35, 47, 44, 53, 60, 61])
LABELS = list("abcdefghijklmn")


def params(result):
    if hasattr(result, "coefs"):
        return np.concatenate([result.intercepts[-1:], result.coefs[-1]])
    return result.params


def parameters_of(name):
    return inspect.signature(getattr(linreg, name)).parameters


def spoilt(values, cell):
    return [*values[:2], cell, *values[3:]]


def assert_usable(result, rows):
    """Nothing in it is NaN or infinite, and it can be shown."""
    assert np.isfinite(params(result)).all()
    assert np.isfinite(result.predict(rows)).all()
    shown = [result]
    if isinstance(result, linreg.LeastSquaresFit):
        shown += [result.summary(), diagnose(result)]
    for display in shown:
        assert {"nan", "inf", "-inf"}.isdisjoint(repr(display).replace(",", " ").split())


def test_no_public_estimator_is_left_out():
    public = {name: getattr(linreg, name) for name in linreg.__all__}
    functions = [name for name, value in public.items() if inspect.isfunction(value)]
    assert {name for name in functions if "y" in parameters_of(name)} == set(ESTIMATORS)


BAD = {
    "empty": ([], [], "X is empty"),
    "no columns": (np.empty((14, 0)), y, "X is empty"),
    "none": (None, y, "X must be numbers"),
    "lengths": (x, y[:-1], "14 rows but y has 13"),
    "two responses": (x, np.c_[y, y], "y must be a single column"),
    "NaN in X": ({"area": spoilt(x, np.nan)}, y, "missing value .* row 2, column 'area'"),
    "NaN in y": (x, pd.Series(spoilt(y, np.nan), name="cost"), "row 2, column 'cost'"),
    "infinity in X": (spoilt(x, np.inf), y, "infinite value in row 2"),
    "infinity in y": (x, spoilt(y, -np.inf), "infinite value in row 2"),
    "text in X": (spoilt(x, "3"), y, "'3' in row 2, which is text"),
    "text in y": (x, spoilt(y, "n/a"), "'n/a' in row 2, which is text"),
    "complex": (x + 1j, y, "not a real number"),
    "pandas' NA": (pd.Series(spoilt(x, None), LABELS, dtype="Int64"), y, "missing value .* row c"),
    "indexes": (pd.Series(x, LABELS), pd.Series(y, LABELS[::-1]), "different indexes"),
    "huge X": (x * 1e200, y, "Change its units"),
    "tiny y": (x, y * 1e-200, "Change its units"),
}


@every_estimator
def test_bad_data_are_refused_with_the_cause(name):
    for features, response, message in BAD.values():
        with pytest.raises(ValueError, match=message):
            ESTIMATORS[name](features, response)


ODD = {
    "list": list,
    "fractions": lambda v: [Fraction(cell) for cell in v],
    "int8": lambda v: v.astype(np.int8),  # its squares overflow
    "uint64": lambda v: v.astype(np.uint64),  # its differences wrap round
    "float32": lambda v: v.astype(np.float32),
    "big-endian": lambda v: v.astype(">f8"),
    "read-only": lambda v: np.broadcast_to(v, v.shape),
    "strided": lambda v: np.repeat(v[::-1], 3)[::-3],
    "column": lambda v: v[:, None].copy(),
    "Int64": lambda v: pd.Series(v, LABELS, dtype="Int64"),
    "Float32": lambda v: pd.DataFrame({"v": v}, LABELS, dtype="Float32"),
    "repeated labels": lambda v: pd.Series(v, [7] * len(v)),
}


@every_estimator
def test_every_form_of_the_data_gives_the_exact_answer_and_is_left_alone(name):
    truth = exact.least_squares(x, y)
    for form, convert in ODD.items():
        features, response = convert(x), convert(y)
        result = ESTIMATORS[name](features, response)
        assert exact.correct_digits(params(result), truth) > 11, form
        assert_allclose(result.predict(features).ravel(), float(truth[0]) + float(truth[1]) * x)
        for given, original in [(features, x), (response, y)]:
            assert_array_equal(np.asarray(given, dtype=float).ravel(), original)


@every_estimator
def test_a_result_and_its_input_share_no_memory(name):
    features, response = x.copy(), y.copy()
    result = ESTIMATORS[name](features, response)
    features[:] = response[:] = np.nan  # which also shows that they were not locked
    assert repr(result) == repr(ESTIMATORS[name](x, y))


@every_estimator
@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])
def test_a_large_offset_is_not_a_constant_column(name, dtype):
    times = (1_700_000_000 + 128 * np.array([0, 1, 2, 3, 5])).astype(dtype)
    assert_allclose(params(ESTIMATORS[name](times, [1, 2, 3, 4, 6])), [-13281249, 1 / 128], 1e-12)


@every_estimator
def test_one_row_gives_its_response_or_says_what_is_lacking(name):
    if name in ("ols", "polynomial", "gradient_descent") or name.endswith("_cv"):
        with pytest.raises(ValueError, match=r"rows|distinct values"):
            ESTIMATORS[name]([3], [7])
    else:
        result = ESTIMATORS[name]([3], [7])
        assert_array_equal(params(result), [7, 0])
        assert_usable(result, x)


@every_estimator
@pytest.mark.parametrize("level", [0, 0.1, -3e100])
def test_a_constant_response_is_the_intercept(name, level):
    options = {"lams": None} if name in WITH_A_GRID else {}
    result = ESTIMATORS[name](x, np.full(len(x), level), **options)
    assert_array_equal(params(result), [level, 0])
    assert_usable(result, x)
    if isinstance(result, linreg.Fit):
        with pytest.raises(ValueError, match="constant"):
            _ = result.r_squared


@pytest.mark.parametrize("name", [name for name in ESTIMATORS if name != "polynomial"])
def test_a_constant_column_is_named_or_gets_no_weight(name):
    table = {"x": x, "c": np.full(len(x), 5)}
    if name in ("ols", "gradient_descent"):
        with pytest.raises(ValueError, match="'c' is constant"):
            ESTIMATORS[name](table, 1 + 2 * x)
    else:
        assert_allclose(params(ESTIMATORS[name](table, 1 + 2 * x)), [1, 2, 0], rtol=1e-11)


@pytest.mark.parametrize("name", [name for name in ESTIMATORS if name != "polynomial"])
def test_new_rows_are_matched_by_name(name):
    table = pd.DataFrame({"a": x, "b": y})
    result = ESTIMATORS[name](table, 1 + 2 * x + 10 * y)
    assert_allclose(result.predict(pd.DataFrame({"b": [5], "a": [1]})).item(), 53)
    assert len(result.predict(table[:0])) == 0
    for rows, message in [(table[["b"]], "no column 'a'"), ([[1, np.nan]], "column 'b'")]:
        with pytest.raises(ValueError, match=message):
            result.predict(rows)


UNITS = [(1e-110, 1), (1e110, 1), (1, 1e-130), (1, 1e130), (1e-110, 1e130), (1e110, 1e-130)]


@every_estimator
@pytest.mark.parametrize(("x_unit", "y_unit"), UNITS)
def test_extreme_units_only_rescale_the_answer(name, x_unit, y_unit):
    # A penalty has units too. The elastic net's two have different ones, which no mix can follow.
    lam1, lam2 = 100 * x_unit * y_unit, 100 * x_unit**2
    scaled, plain = {
        "ridge": ({"lam": lam2}, {"lam": 100}),
        "lasso": ({"lam": lam1}, {"lam": 100}),
        "elastic_net": ({"lam1": lam1, "lam2": lam2}, {"lam1": 100, "lam2": 100}),
    }.get(name, ({}, {}))
    if name in WITH_A_GRID:
        scaled = plain = {"lams": None} | ({"mix": 1} if "mix" in parameters_of(name) else {})
    result = ESTIMATORS[name](x * x_unit, y * y_unit, **scaled)
    expected = params(ESTIMATORS[name](x, y, **plain))
    assert_allclose(params(result) / [y_unit, y_unit / x_unit], expected, rtol=1e-10)
    assert_usable(result, x * x_unit)


@pytest.mark.parametrize("name", ["elastic_net_path", "elastic_net_cv"])
@pytest.mark.parametrize(("x_unit", "y_unit"), UNITS)
def test_the_elastic_nets_grid_reaches_least_squares_in_extreme_units(name, x_unit, y_unit):
    result = ESTIMATORS[name](x * x_unit, y * y_unit, lams=None)
    assert_usable(result, x * x_unit)
    slope = getattr(result, "path", result).coefs[-1, 0] * x_unit / y_unit
    assert_allclose(slope, float(exact.least_squares(x, y)[1]), rtol=1e-3)


NO_NUMBER = ["1", np.nan, np.inf, -1, 10**400, 1j, [], {}, True]
NO_COUNT = ["1", np.nan, np.inf, -1, 2.5, 1j, [], {}, True]
NO_FLAG = ["False", None, 0, np.nan, [True]]
ABSURD = {
    "intercept": NO_FLAG,
    "standardize": NO_FLAG,
    "weights": ["heavy", 2, [], -x, 0 * x, spoilt(x, np.nan), np.c_[x, x], x * 1e300],
    "degree": [*NO_COUNT, None, 0, 10**9],
    "batch_size": [*NO_COUNT, 0],
    "max_steps": [*NO_COUNT, None, 0, 10**30],
    "step": [*NO_NUMBER, 0, 1e300],
    "seed": [*NO_COUNT, None],
    "lam": [*NO_NUMBER, None],
    "lam1": [*NO_NUMBER, None],
    "lam2": [*NO_NUMBER, None],
    "lams": [*NO_NUMBER[:-1], [1, -1], [1, np.nan], np.ones((2, 2)), range(10**12)],
    "mix": [*NO_NUMBER, None, 1.5],
    "folds": [*NO_COUNT, 0, 1, 15, 10**30, [0, 1], [0] * 14, spoilt(x, np.nan), spoilt(x, None)],
    "rule": ["best", None, 1, ["min"]],
}


@pytest.mark.parametrize(
    ("name", "parameter"),
    [(name, parameter) for name in ESTIMATORS for parameter in list(parameters_of(name))[2:]],
)
def test_an_absurd_value_of_any_parameter_is_refused_by_name(name, parameter):
    for value in ABSURD[parameter]:
        with pytest.raises(ValueError, match=parameter):
            ESTIMATORS[name](x, y, **{parameter: value})


@pytest.mark.parametrize("name", WITH_A_GRID)
def test_the_least_and_greatest_penalties_give_least_squares_and_the_mean(name):
    line = np.array(exact.least_squares(x, y), dtype=float)
    for lam, expected in [(0, line), (5e-324, line), (1e-300, line), (1e300, [y.mean(), 0])]:
        assert_allclose(params(ESTIMATORS[name](x, y, lams=[lam])), expected, atol=1e-12)


@pytest.mark.parametrize("name", LEAST_SQUARES)
def test_a_diagnosis_does_not_depend_on_the_form_or_the_units(name):
    def statistics(features, response):
        found = diagnose(ESTIMATORS[name](features, response))
        tests = found.breusch_pagan, found.shapiro_wilk, found.curvature, found.serial_correlation
        return [*(test.pvalue for test in tests), *found.vif, *found.cooks_distance]

    expected = statistics(x, y)
    for convert in ODD.values():
        assert_allclose(statistics(convert(x), convert(y)), expected, rtol=1e-9)
    for x_unit, y_unit in UNITS:
        assert_allclose(statistics(x * x_unit, y * y_unit), expected, rtol=1e-9)


def test_diagnose_refuses_absurd_arguments():
    for fit in [None, x, *(ESTIMATORS[n](x, y) for n in ESTIMATORS if n not in LEAST_SQUARES)]:
        with pytest.raises(ValueError, match="needs a fit from ols"):
            diagnose(fit)
    for rows in ["a" * 14, 14, [], LABELS[1:], set(LABELS), range(10**12)]:
        with pytest.raises(ValueError, match="one label for each"):
            diagnose(linreg.ols(x, y), rows=rows)
