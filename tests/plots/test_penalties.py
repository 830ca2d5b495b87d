import numpy as np
import pytest
from numpy.testing import assert_allclose

from linreg import lasso_cv, ridge_path
from linreg.plots import penalties, png_uri

RNG = np.random.default_rng(0)
X = RNG.normal(size=(30, 2)) @ [[1, 0.5], [0, 1]]
Y = X @ [2, 0.6] + RNG.normal(size=30)


def test_a_path_draws_the_penalised_weights_and_keeps_names_as_text():
    path = ridge_path({r"$\a$": X[:, 0], "b": X[:, 1]}, Y, [10, 0, 1], standardize=True)
    fig = penalties.coefficient_path(path, highlight=[r"$\a$"])
    lams, weights = fig.axes[0].lines[0].get_data()
    assert_allclose(lams, [1, 10])
    assert_allclose(weights, path.coefs[[2, 0], 0] * X[:, 0].std())
    assert png_uri(fig).startswith("data:image/png")  # as mathematics, the name would not parse
    with pytest.raises(ValueError, match="'c'"):
        penalties.coefficient_path(path, highlight=["c"])


def test_the_validation_curve_marks_both_choices():
    fit = lasso_cv(X, Y)
    curve, least, simple = penalties.validation_curve(fit).axes[0].lines
    assert_allclose(curve.get_ydata(), fit.cv_mse[::-1])
    assert (least.get_xdata()[0], simple.get_xdata()[0]) == (fit.lam_min, fit.lam_1se)


@pytest.mark.parametrize(("shape", "power"), [("ball", 2), ("diamond", 1)])
@pytest.mark.parametrize("budget", [0.3, 2.0])
def test_the_marked_point_is_the_best_on_the_boundary(shape, power, budget):
    w = penalties.best_within(penalties.weight_plane(X, Y)[1], X, Y, budget, shape)
    angles = np.linspace(0, 2 * np.pi, 40_001)
    boundary = np.array([np.cos(angles), np.sin(angles)])
    boundary *= (budget / np.sum(np.abs(boundary) ** power, axis=0)) ** (1 / power)
    residuals = Y[:, None] - X @ boundary
    assert_allclose(w, boundary[:, residuals.var(axis=0).argmin()], atol=1e-3)


def test_a_generous_budget_buys_least_squares():
    w = penalties.best_within(penalties.weight_plane(X, Y)[1], X, Y, 100, "diamond")
    assert_allclose(w, np.linalg.lstsq(X - X.mean(axis=0), Y)[0])


def test_the_plane_needs_two_columns_and_a_known_shape():
    with pytest.raises(ValueError, match="two columns"):
        penalties.constraint(X[:, [0, 0]], Y, 1)
    with pytest.raises(ValueError, match="shape"):
        penalties.constraint(X, Y, 1, "cube")
