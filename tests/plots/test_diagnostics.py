"""The diagnostic plots draw the numbers that they claim to."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy import stats

from linreg import datasets, diagnose, ols
from linreg.plots import diagnostics

PLOTS = [
    diagnostics.residuals_against_fitted,
    diagnostics.normal_qq,
    diagnostics.scale_location,
    diagnostics.leverage,
]


def drawn(fig):
    return np.asarray(fig.axes[0].collections[0].get_offsets()).T


def test_the_points_are_those_of_statsmodels():
    sales = datasets.sacramento_train()
    diagnosis = diagnose(ols(sales.sqft, sales.price))
    peer = sm.OLS(sales.price, sm.add_constant(sales.sqft)).fit()
    influence = peer.get_influence()
    r = np.asarray(influence.resid_studentized_internal)
    expected = [
        (peer.fittedvalues, peer.resid),
        (stats.norm.ppf((np.arange(len(r)) + 0.5) / len(r)), np.sort(r)),
        (peer.fittedvalues, np.sqrt(np.abs(r))),
        (influence.hat_matrix_diag, r),
    ]
    for plot, coordinates in zip(PLOTS, expected, strict=True):
        assert_allclose(drawn(plot(diagnosis)), coordinates, rtol=1e-8, atol=1e-12)


def test_many_rows_are_thinned_but_keep_the_outlier_and_the_trend():
    rng = np.random.default_rng(0)
    x = rng.uniform(-1, 1, 200_000)
    y = x + 0.3 * x**2 + rng.normal(size=x.size)
    y[123] = 40
    diagnosis = diagnose(ols(x, y))
    for plot in PLOTS:
        _, heights = drawn(plot(diagnosis))
        assert len(heights) <= diagnostics.MOST_POINTS + 4 * diagnostics.EXTREMES
        assert heights.max() > 6
    along, trend = diagnostics.residuals_against_fitted(diagnosis).axes[0].lines[0].get_data()
    assert_allclose(trend, 0.3 * ((along - 0.1) ** 2 - 1 / 3), atol=0.04)


def test_the_dashed_curve_is_cooks_distance_one():
    houses = datasets.four_houses()
    diagnosis = diagnose(ols(houses.area, houses.cost))
    h, r = diagnostics.leverage(diagnosis).axes[0].lines[1].get_data()
    inside = h < 1
    assert_allclose((r**2 * h)[inside] / (2 * (1 - h[inside])), 1)


def test_a_row_of_leverage_one_is_counted_not_drawn():
    rows = datasets.anscombe().query("dataset == 'IV'")
    fig = diagnostics.leverage(diagnose(ols(rows.x, rows.y)))
    assert drawn(fig).shape == (2, 10)
    assert "1 at 1" in fig.axes[0].get_title(loc="left")


def test_the_panel_draws_names_that_look_like_broken_mathematics():
    name = r"$\frac{$"
    y = pd.Series([1, 3, 2, 4, 30], name=name)
    picture = diagnostics.panel(diagnose(ols([1, 2, 3, 4, 12], y), rows=[name] * 5))
    assert len(picture.uris) == 4
    assert "Influence: problem found" in picture.alts[3]


@pytest.mark.parametrize("plot", [*PLOTS, diagnostics.panel])
def test_an_exact_fit_has_nothing_to_plot(plot):
    with pytest.raises(ValueError, match="exact"):
        plot(diagnose(ols([1, 2, 3, 4], [2, 4, 6, 8])))
