import tracemalloc
from itertools import islice

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg import datasets, descent, exact, gradient_descent, ols, progress
from linreg.descent.bowl import SMALL, Bowl
from linreg.descent.rounds import rounds
from linreg.estimators.gradient_descent import NotConverged

SIZES = [None, 1, 2, 32, 256]


def awkward(seed, n=300, p=6, condition=1e4, noise=0.1):
    """Correlated features in wild units, far from the origin."""
    rng = np.random.default_rng(seed)
    rotation = np.linalg.qr(rng.normal(size=(p, p)))[0]
    Z = rng.normal(size=(n, p)) * np.geomspace(1, condition**-0.5, p) @ rotation
    y = 5 + Z @ rng.normal(size=p) + noise * rng.normal(size=n)
    return (Z + 100 * rng.normal(size=p)) * 10.0 ** rng.integers(-6, 7, size=p), y


def assert_keeps_its_promise(X, y, batch_size, intercept=True, seed=0):
    fit = gradient_descent(X, y, batch_size=batch_size, intercept=intercept, seed=seed)
    best = ols(X, y, intercept=intercept)
    if batch_size is None:
        np.testing.assert_allclose(fit.params, best.params, rtol=5e-7)
    assert fit.mse <= max(1.01 * best.mse, 1e-6 * np.var(y))
    if fit.mse > 1e-6 * np.var(y):
        assert np.all(np.abs(fit.params - best.params) <= 0.1 * best.stderr)


@given(
    seed=st.integers(0, 10**6),
    p=st.integers(1, 25),
    condition=st.sampled_from([1, 1e3, 1e8]),
    noise=st.sampled_from([0, 1e-3, 1, 100]),
    batch_size=st.sampled_from(SIZES),
)
def test_awkward_data_need_no_tuning(seed, p, condition, noise, batch_size):
    assert_keeps_its_promise(*awkward(seed, 300, p, condition, noise), batch_size, seed=seed)


@pytest.mark.parametrize("batch_size", SIZES)
@pytest.mark.parametrize(
    ("name", "degree"), [("Longley", 1), ("Norris", 1), ("Pontius", 2), ("Wampler3", 5)]
)
def test_nist_problems(reference_data, name, degree, batch_size):
    table = np.loadtxt(reference_data / "nist" / f"{name}.dat", skiprows=60)
    X = np.hstack([table[:, 1:] ** power for power in range(1, degree + 1)])
    assert_keeps_its_promise(X, table[:, 0], batch_size)


@pytest.mark.parametrize("batch_size", SIZES)
def test_real_sales_with_zip_codes_that_occur_once(batch_size):
    sales = datasets.sacramento_train()
    X = pd.get_dummies(sales[["sqft", "beds", "latitude", "zip"]], columns=["zip"], drop_first=True)
    assert_keeps_its_promise(X, sales.price, batch_size)


@pytest.mark.parametrize("batch_size", SIZES)
def test_without_an_intercept(batch_size):
    assert_keeps_its_promise(*awkward(1, condition=10), batch_size, intercept=False)


@pytest.mark.parametrize("batch_size", [None, 1, 256])
@pytest.mark.parametrize("order", ["C", "F"])
def test_a_large_table_is_copied_only_once(batch_size, order):
    X, y = awkward(8, n=SMALL, p=24, condition=1e8)
    X = np.asarray(X, order=order)
    assert_keeps_its_promise(X, y, batch_size)
    tracemalloc.start()
    gradient_descent(X, y, batch_size=batch_size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.35 * X.nbytes


def test_six_digits_at_the_edge_of_what_is_accepted():
    rng = np.random.default_rng(2)
    X = rng.normal(size=(40, 3))
    X[:, 1] = X[:, 0] + 4e-5 * X[:, 1]
    y = X @ [1, 2, 3] + 1 + rng.normal(size=40)
    assert exact.correct_digits(gradient_descent(X, y).params, exact.least_squares(X, y)) > 7


def test_a_seed_repeats_and_another_seed_differs():
    X, y = awkward(3, condition=2, noise=1)
    fits = [gradient_descent(X, y, batch_size=8, seed=seed).params for seed in (4, 4, 5)]
    assert np.array_equal(fits[0], fits[1]) and not np.allclose(fits[0], fits[2], rtol=1e-6)


def test_a_batch_as_large_as_the_data_is_all_of_it():
    X, y = awkward(3)
    fit = gradient_descent(X, y, batch_size=10**15)
    assert fit.batch_size is None and np.array_equal(fit.params, gradient_descent(X, y).params)


@pytest.fixture
def bowl():
    rng = np.random.default_rng(4)
    Z, y = rng.normal(size=(50, 8)), rng.normal(size=50)
    hessian = 2 * Z.T @ Z / 50
    return Bowl(
        Z, np.zeros(8), np.ones(8), y, False, hessian, *np.linalg.eigvalsh(hessian)[[0, -1]]
    )


@pytest.mark.parametrize("batch_size", [None, 1, 8])
def test_rounds_report_the_true_cost_and_never_raise_it(bowl, batch_size):
    start = bowl.measure(np.ones(8))
    states = [start, *islice(rounds(bowl, start, batch_size, None, 0), 5)]
    for w, gradient, mse in states:
        assert mse == pytest.approx(descent.rss(bowl.X, bowl.y, w) / 50)
        np.testing.assert_allclose(gradient, descent.gradient(bowl.X, bowl.y, w) / 50, atol=1e-12)
    assert np.all(np.diff([mse for *_, mse in states]) < 0)


def test_a_given_step_is_the_plain_descent_of_the_book(bowl):
    start = bowl.measure(np.zeros(8))
    path = [w for w, *_ in [start, *islice(rounds(bowl, start, None, 0.1, 0), 5)]]
    np.testing.assert_allclose(path, descent.first(descent.batch(bowl.X, bowl.y, 0.1 / 50), 5))


@pytest.mark.parametrize("batch_size", [None, 1, 32])
@pytest.mark.parametrize("step", [5, 1e300])
def test_divergence_is_an_error_whose_advice_works(batch_size, step):
    X, y = awkward(5, condition=5)
    with pytest.raises(NotConverged, match=r"diverged.*Leave step out") as error:
        gradient_descent(X, y, batch_size=batch_size, step=step)
    advised = float(str(error.value).split("step=")[1].split()[0])
    assert gradient_descent(X, y, batch_size=batch_size, step=advised).mse < 1.01 * ols(X, y).mse


@pytest.mark.parametrize("batch_size", [None, 1, 32])
def test_max_steps_is_a_true_limit(batch_size):
    X, y = awkward(6)
    needed = gradient_descent(X, y, batch_size=batch_size).steps
    assert gradient_descent(X, y, batch_size=batch_size, max_steps=needed).steps == needed
    with pytest.raises(NotConverged, match="Raise max_steps"):
        gradient_descent(X, y, batch_size=batch_size, max_steps=needed - 1)


def test_only_a_long_run_shows_progress(monkeypatch, capsys):
    X, y = awkward(7, condition=10)
    gradient_descent(X, y, step=0.1)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    gradient_descent(X, y, step=0.1)
    assert "gradient descent" in capsys.readouterr().err


@pytest.mark.parametrize("batch_size", [None, 1, 2])
def test_unscaled_data_do_not_blow_up(batch_size):
    fit = gradient_descent([1000, 1500, 2000, 2500], [150, 200, 250, 300], batch_size=batch_size)
    np.testing.assert_allclose(fit.params, [50, 0.1], rtol=1e-9)


def test_columns_are_matched_by_name():
    X = pd.DataFrame({"a": [0, 1, 0, 2], "b": [0, 0, 1, 3]})
    fit = gradient_descent(X, 1 + 2 * X.a + 10 * X.b)
    assert fit.predict(pd.DataFrame({"b": [5], "a": [1]})) == pytest.approx([53])
    with pytest.raises(ValueError, match="no column 'b'"):
        fit.predict(X[["a"]])


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64])
def test_a_large_offset_is_not_a_constant_column(dtype):
    x = (1_700_000_000 + 128 * np.array([0, 1, 2, 3, 5])).astype(dtype)
    fit = gradient_descent(x, [1, 2, 3, 4, 6])
    np.testing.assert_allclose(fit.params, [-13281249, 1 / 128], rtol=1e-12)


def test_r_squared_is_about_the_mean_without_an_intercept():
    fit = gradient_descent([1, 2, 3], [11, 10, 12], intercept=False)
    assert [*fit.params, fit.r_squared] == pytest.approx([67 / 14, -593 / 28])


def test_a_column_shaped_y_does_not_broadcast():
    fit = gradient_descent([1, 2, 3], [[2], [4], [6]])
    assert fit.residuals.shape == (3,) and [*fit.coef, fit.mse] == pytest.approx([2, 0])


def test_two_rows_give_the_line_through_them():
    assert gradient_descent([1, 2], [1, 4]).params == pytest.approx([-2, 3])


@pytest.mark.parametrize("batch_size", [None, 1])
def test_a_constant_response(batch_size):
    fit = gradient_descent([1, 2, 4], [0.1, 0.1, 0.1], batch_size=batch_size)
    assert fit.params.tolist() == [0.1, 0]


@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e-130, 1e130), (1e130, 1e-130), (1e130, 1e130)])
def test_extreme_units(x_unit, y_unit):
    fit = gradient_descent(np.array([1, 2, 4]) * x_unit, np.array([3, 5, 9]) * y_unit)
    np.testing.assert_allclose(fit.params, [y_unit, 2 * y_unit / x_unit])


x = np.array([0.1, 0.2, 0.3, 0.7])


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ({"x": x, "c": [5, 5, 5, 5]}, "Column 'c' is constant"),
        ({"x": x, "c": [0.3, 0.1 + 0.2, 0.3, 0.3]}, "Column 'c' is constant"),
        ({"c": [0, 0, 0, 0]}, "Column 'c' is constant"),
        ({"a": x, "other": x**2, "b": x + 2}, "Columns 'a' and 'b' are"),
        ({"a": x, "b": x + 1e12}, "Columns 'a' and 'b' are"),
        (np.eye(4), "min_norm or ridge"),
        ({"a": [1, 2, np.nan, 4]}, "row 2, column 'a'"),
    ],
)
def test_weights_that_the_data_do_not_settle_are_an_error(X, message):
    with pytest.raises(ValueError, match=message):
        gradient_descent(X, [1, 3, 2, 6])


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("batch_size", [0, -1, 2.5, "8", True]),
        ("seed", [-1, 0.5, None]),
        ("step", [0, -1, np.nan, np.inf]),
        ("max_steps", [0, 10**30]),
        ("intercept", ["False"]),
    ],
)
def test_absurd_settings_are_named(name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"{name} must be"):
            gradient_descent([1, 2, 3], [1, 2, 4], **{name: value})
