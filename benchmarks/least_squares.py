"""Least squares, its inference and polynomials, beside the peers at their default settings.

Error is the relative error of the worst entry. Weights are judged against the exact solution, or
on well-conditioned columns against one refined to some 25 digits. The tests hold the jobs with no
error here to statsmodels or to NumPy's pseudo-inverse.

Three kinds of job miss the target, or come close to missing it.

- On a hundred rows nearly all the time is the fixed cost of calling NumPy, about a microsecond a
  call. We make more calls than statsmodels does, to check the input, refine once and estimate the
  error. Robust errors, a polynomial's change of basis and the search for dependent columns add
  more, and that cost still rules a polynomial on a thousand rows.
- A repeated column takes a second pass over X, to show that the dependence is exact.
- Nearly dependent columns need QR after Cholesky has been tried, and then a step in extended
  precision. Each costs more than a whole ordinary fit, and together they keep 13 digits where the
  peer keeps 9.

Any fit takes that extended step if its estimate of the rounding errors calls for it, as it may when
a weight is near zero. It then takes two to four times as long. The polynomial of degree 10 here
does not take it, but on other random data it does about four times in ten. A weight whose term is
under a thousandth of the spread of y is allowed fewer digits, and sets the error at 3000×250.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import PolynomialFeatures

import linreg
from benchmarks.harness import Job, Run
from linreg import exact
from linreg.inputs import Array
from linreg.linalg.extended import two_product, two_sum

SHAPES = ((100, 5), (1000, 20), (20_000, 10), (3000, 250), (200_000, 50))


def jobs() -> Iterator[Job]:
    for n, p in SHAPES:
        X, y = _data(n, p)
        error = _error_against(partial(_refined_solution, X, y))
        yield _fit_job(f"ols {n}×{p}, array", X, y, error)
        yield _fit_job(f"ols {n}×{p}, DataFrame", _frame(X), pd.Series(y, name="y"), error)
    yield from _harder_fits()
    yield from _minimum_norm_fits()
    yield from _polynomials()
    yield from _uses_of_a_fit()


def _harder_fits() -> Iterator[Job]:
    sales = linreg.datasets.sacramento_train()
    features, price = sales[["beds", "baths", "sqft", "latitude", "longitude"]], sales["price"]
    error = _error_against(partial(exact.least_squares, features, price))
    yield _fit_job(f"ols on the real sales, {len(sales)}×5, DataFrame", features, price, error)

    X, y = _data(20_000, 20)
    omega = np.random.default_rng(1).uniform(0.1, 10, len(y))
    error = _error_against(partial(exact.least_squares, X, y, True, omega))
    yield Job(
        "ols 20000×20, weighted",
        lambda: linreg.ols(X, y, weights=omega).params,
        {
            "LinearRegression": lambda: _scikit_learn(X, y, omega),
            "statsmodels": lambda: sm.WLS(y, sm.add_constant(X), omega).fit().params,
        },
        error,
    )
    near = X.copy()
    near[:, 1] = near[:, 0] + 1e-5 * near[:, 1]
    error = _error_against(partial(exact.least_squares, near, y))
    yield _fit_job("ols 20000×20, nearly dependent", near, y, error)


def _minimum_norm_fits() -> Iterator[Job]:
    # statsmodels puts the intercept inside the norm, which is another problem.
    for n, p in ((100, 5), (20_000, 20)):
        X, y = _data(n, p)
        solution = _refined_solution(X, y)
        shared = [*solution[:-1], solution[-1] / 2, solution[-1] / 2]
        name = f"min_norm {n}×{p + 1}, one column repeated"
        yield _min_norm_job(name, np.column_stack([X, X[:, -1]]), y, _error_against(shared.copy))
    for n, p in ((20, 100), (200, 5000)):
        X, y = _data(n, p)
        yield _min_norm_job(f"min_norm {n}×{p}, array", X, y, None)
        yield _min_norm_job(f"min_norm {n}×{p}, DataFrame", _frame(X), y, None)


def _polynomials() -> Iterator[Job]:
    for n, degree, start in ((100, 3, -1), (1000, 10, 0), (100_000, 5, 0)):
        yield _polynomial_job(n, degree, start, as_frame=False)
    yield _polynomial_job(100, 3, -1, as_frame=True)


def _polynomial_job(n: int, degree: int, start: float, as_frame: bool) -> Job:
    rng = np.random.default_rng(n)
    x = rng.uniform(start, 2, n)
    y = np.sin(2 * x) + 0.1 * rng.normal(size=n)

    column = _frame(x[:, None]) if as_frame else x[:, None]

    def truth() -> list[Fraction]:
        powers = [[v**k for k in range(1, degree + 1)] for v in map(Fraction, x.tolist())]
        return exact.least_squares(powers, y)

    def scikit_learn() -> Array:
        powers = PolynomialFeatures(degree, include_bias=False).fit_transform(column)
        return _scikit_learn(powers, y)

    def statsmodels() -> Array:
        return sm.OLS(y, np.vander(np.asarray(column)[:, 0], degree + 1, True)).fit().params

    return Job(
        f"polynomial, {n} rows, degree {degree}, {'DataFrame' if as_frame else 'array'}",
        lambda: linreg.polynomial(column, y, degree).params,
        {"LinearRegression": scikit_learn, "statsmodels": statsmodels},
        _error_against(truth),
    )


def _uses_of_a_fit() -> Iterator[Job]:
    for n, p in ((100, 5), (50_000, 20)):
        X, y = _data(n, p)
        yield from _inference_jobs(f"{n}×{p}, array", X, y)
        yield from _inference_jobs(f"{n}×{p}, DataFrame", _frame(X), pd.Series(y, name="y"))


def _inference_jobs(table: str, X: Any, y: Any) -> Iterator[Job]:
    ours = partial(linreg.ols, X, y)

    def theirs(**options: Any) -> Any:
        return sm.OLS(y, sm.add_constant(X)).fit(**options)

    def tests(fit: Any) -> tuple[Array, Array]:
        return fit.pvalues, fit.conf_int()

    pairs = {
        "p-values and intervals": (lambda: tests(ours()), lambda: tests(theirs())),
        "HC3": (lambda: ours().with_covariance("HC3").stderr, lambda: theirs().HC3_se),
        "Newey–West": (
            lambda: ours().with_covariance("newey-west", lags=4).stderr,
            lambda: theirs(cov_type="HAC", cov_kwds={"maxlags": 4}).bse,
        ),
        "prediction intervals": (
            lambda: ours().prediction_interval(X),
            lambda: theirs().get_prediction(sm.add_constant(X)).conf_int(obs=True),
        ),
        "summary": (lambda: str(ours().summary()), lambda: str(theirs().summary())),
    }
    for name, (run, peer) in pairs.items():
        yield Job(f"ols with {name}, {table}", run, {"statsmodels": peer})

    fit, model, results = ours(), LinearRegression().fit(X, y), theirs()
    peers: dict[str, Run] = {
        "LinearRegression": partial(model.predict, X),
        "statsmodels": lambda: results.predict(sm.add_constant(X)),
    }
    yield Job(f"predict {table}", partial(fit.predict, X), peers)


def _fit_job(name: str, X: Any, y: Any, error: Callable[[Any], float]) -> Job:
    peers = {
        "LinearRegression": lambda: _scikit_learn(X, y),
        "statsmodels": lambda: sm.OLS(y, sm.add_constant(X)).fit().params,
    }
    return Job(name, lambda: linreg.ols(X, y).params, peers, error)


def _min_norm_job(name: str, X: Any, y: Array, error: Callable[[Any], float] | None) -> Job:
    peers = {"LinearRegression": lambda: _scikit_learn(X, y)}
    return Job(name, lambda: linreg.min_norm(X, y).params, peers, error)


def _scikit_learn(X: Any, y: Any, weights: Array | None = None) -> Array:
    model = LinearRegression().fit(X, y, weights)
    return np.concatenate(([model.intercept_], model.coef_))


def _data(n: int, p: int) -> tuple[Array, Array]:
    """Mildly correlated columns, each with its own unit and offset."""
    rng = np.random.default_rng([n, p])
    standard = rng.normal(size=(n, p)) + 0.5 * rng.normal(size=(n, 1)) + rng.uniform(-2, 2, p)
    y = 3 + standard @ rng.normal(size=p) + rng.normal(size=n)
    return standard * 10 ** rng.uniform(-1, 2, p), y


def _frame(X: Array) -> pd.DataFrame:
    return pd.DataFrame(X, columns=[f"x{j}" for j in range(X.shape[1])])


def _error_against(truth: Callable[[], Any]) -> Callable[[Any], float]:
    known = cache(truth)  # found once, and only for a job that is run
    return lambda params: exact.relative_error(params, known())


def _refined_solution(X: Array, y: Array) -> list[Fraction]:
    """NumPy's solution plus one correction, whose sums are formed without rounding error.

    For well-conditioned columns that is good to some 25 digits, at a cost that fractions cannot
    match, and it owes nothing to the solver under test.
    """
    design = np.column_stack([np.ones(len(y)), X])
    start = np.linalg.lstsq(design, y)[0]
    high, low = y.copy(), np.zeros(len(y))
    for column, weight in zip(design.T, start, strict=True):
        product, lost_in_product = two_product(column, -weight)
        high, lost_in_sum = two_sum(high, product)
        low += lost_in_product + lost_in_sum
    gradient = []
    for column in design.T:
        product, lost = two_product(column, high)
        gradient.append(math.fsum([*product.tolist(), lost.sum(), column @ low]))
    correction = np.linalg.solve(design.T @ design, gradient)
    return [Fraction(a) + Fraction(b) for a, b in zip(start, correction, strict=True)]
