import copy
import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest

import linreg
from linreg.estimators.summary import format_number
from linreg.inputs import read_data


def fit_with(X, y, coef, intercept=0.0):
    return linreg.Fit(data=read_data(X, y), coef=coef, intercept=intercept, has_intercept=True)


def test_the_figures_of_a_guessed_line():
    fit = fit_with([1, 2, 3], [2, 4, 9], [2.0], intercept=1.0)
    assert (fit.params.tolist(), fit.residuals.tolist()) == ([1, 2], [-1, -1, 2])
    assert (fit.rss, fit.mse, fit.tss, fit.r_squared) == (6, 2, 26, 1 - 6 / 26)
    assert (fit.predict(10).tolist(), fit.predict([]).shape) == ([21], (0,))


def test_a_fit_cannot_be_changed():
    x, y = np.array([1.0, 2.0, 3.0, 5.0]), np.array([1.0, 3.0, 2.0, 6.0])
    fit, untouched = linreg.ols(x, y), linreg.ols(x.copy(), y.copy())
    x[:] = y[:] = 0
    for name in ("params", "coef", "residuals", "fitted", "stderr", "pvalues", "leverage"):
        assert np.array_equal(getattr(fit, name), getattr(untouched, name))
        with pytest.raises(ValueError, match="read-only"):
            getattr(fit, name)[0] = 1
    with pytest.raises(FrozenInstanceError):
        fit.intercept = 0


def test_a_fit_survives_pickling_and_copying():
    fit = linreg.polynomial([1, 2, 3, 5, 6], [1, 3, 2, 6, 9], 2).with_covariance("HC3")
    for twin in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit)):
        assert np.array_equal(twin.prediction_interval([4]), fit.prediction_interval([4]))


def test_overflow_is_an_error():
    with pytest.raises(ValueError, match="row 1 overflows"):
        fit_with([1, 2], [1, 2], [1e300]).predict([1, 1e100])
    with pytest.raises(ValueError, match="weights overflow"):
        fit_with([1, 2], [1, 2], [np.inf])


def test_names_stay_text_in_every_form():
    fit = fit_with({"<b>$x$|_y_": [1, 2, 3]}, {"<i>": [1, 2, 4]}, [1.0])
    assert "<b>" not in fit.to_html()
    assert "<i>" not in fit.to_html()
    assert r"| \<b\>\$x\$\|\_y\_ | 1 |" in fit.to_markdown()
    assert "<b>$x$|_y_" in repr(fit)


def test_numbers_are_typeset_but_names_are_not():
    fit = fit_with({"-1": [1, 2, 3]}, [1, 2, 4], [-26035.2])
    assert "| -1 | −26,035.2 |" in fit.to_markdown()
    assert ">−26,035.2<" in fit.to_html()


def test_rounding_noise_is_shown_as_zero_but_a_small_weight_is_not():
    lines = repr(fit_with([1e20, 2e20], [1, 2], [1e-20], intercept=-3e-16)).splitlines()
    assert [line.split()[-1] for line in lines[2:]] == ["0", "1e-20", "2", "0", "1.0000"]


def test_a_long_list_of_weights_is_cut_short_and_says_so():
    text = repr(fit_with(np.eye(100), np.arange(100), np.arange(100) % 2))
    assert "20 more weights" in text
    assert "0 are not shown: 51" in text


def test_a_tie_is_rounded_the_same_way_from_either_side():
    assert format_number(np.nextafter(0.125, 1), 2) == format_number(np.nextafter(0.125, 0), 2)
