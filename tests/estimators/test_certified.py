"""NIST's certified values, and the tables of two textbooks."""

import json
import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from linreg import exact, ols, polynomial

LINEAR = ["Norris", "NoInt1", "NoInt2", "Longley"]
DEGREES = {"Pontius": 2, "Filip": 10} | {f"Wampler{k}": 5 for k in range(1, 6)}


def nist(folder, name):
    """Our fit, and the certified weights and standard errors."""
    lines = (folder / "nist" / f"{name}.dat").read_text().splitlines()
    certified = [line.split()[1:] for line in lines if re.match(r"\s*B\d+ ", line)]
    table = np.loadtxt(lines[60:])
    X, y = table[:, 1:], table[:, 0]
    if name in DEGREES:
        fit = polynomial(X, y, DEGREES[name])
    else:
        fit = ols(X, y, intercept="NoInt" not in name)
    return fit, *([Fraction(text) for text in column] for column in zip(*certified, strict=True))


@pytest.mark.parametrize("name", [*LINEAR, *DEGREES])
def test_nist_weights_have_thirteen_digits(reference_data, name):
    fit, params, _ = nist(reference_data, name)
    assert exact.correct_digits(fit.params, params) >= 13


@pytest.mark.parametrize("name", [*LINEAR, *DEGREES])
def test_nist_standard_errors_have_ten_digits(reference_data, name):
    fit, _, stderr = nist(reference_data, name)
    assert exact.correct_digits(fit.stderr, stderr) >= 10


@pytest.mark.parametrize("name", DEGREES)
def test_nist_polynomials_predict_to_thirteen_digits(reference_data, name):
    fit, *_ = nist(reference_data, name)
    x = fit.data.X[:, 0]
    powers = np.array([[Fraction(v) ** k for k in range(fit.degree + 1)] for v in x])
    truth = exact.least_squares(powers, fit.data.y, intercept=False)
    assert exact.correct_digits(fit.predict(x), powers @ truth) >= 13


def published_fit(tables, table, rows):
    if table == "esl_table_3_2":
        X = rows.loc[:, "lcavol":"pgg45"]
        train = rows["train"] == "T"
        return ols(((X - X.mean()) / X.std())[train], rows["lpsa"][train])
    if table == "isl_table_3_10":
        return polynomial(rows["horsepower"], rows["mpg"], 2)
    rows["TV:radio"] = rows["TV"] * rows["radio"]
    return ols(rows[tables[table]["model"].split(" ~ ")[1].split(" + ")], rows["sales"])


@pytest.mark.parametrize(
    "table", ["esl_table_3_2", *(f"isl_table_3_{k}" for k in (1, 4, 6, 9, 10))]
)
def test_published_tables_are_reproduced(reference_data, table):
    tables = json.loads((reference_data / "published" / "expected.json").read_text())
    entry = tables[table]
    fit = published_fit(tables, table, pd.read_csv(reference_data / "published" / entry["data"]))
    overall = {"rse": fit.sigma, "r2": fit.r_squared, "f": fit.f_test().statistic}
    by_term = {"coef": fit.params, "se": fit.stderr, "t": fit.tvalues, "p": fit.pvalues}
    pairs = [(overall[key], figure) for key, figure in entry.get("values", {}).items()]
    for term, figures in entry.get("terms", {}).items():
        j = fit.param_names.index(term.replace("Intercept", "intercept"))
        pairs += [(by_term[key][j], figure) for key, figure in figures.items()]
    assert pairs
    for ours, figure in pairs:
        decimals = len(figure["printed"].partition(".")[2])
        assert f"{ours:.{decimals}f}" == figure["printed"]
        assert ours == pytest.approx(figure["computed"], rel=1e-8)
