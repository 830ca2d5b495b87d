import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import ElasticNetCV, LassoCV, Ridge
from sklearn.model_selection import PredefinedSplit

from linreg import elastic_net, elastic_net_cv, lasso, lasso_cv, ridge, ridge_cv
from linreg.folds import assign_folds


def sample(n, p, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) * rng.uniform(0.5, 3, p) + 2
    return X, X[:, :3] @ [2, -1, 0.5] + 2 * rng.normal(size=n)


def awkward(kind):
    X, y = sample(14, 30 if "wide" in kind else 4)
    if "dummies" in kind:  # a full set, in which the first row's category has one member
        X = np.column_stack([X, np.eye(3)[[0] + [1] * 6 + [2] * 7]])
    if "units" in kind:
        X[:, 0] *= 1e6
    if "twin rows" in kind:
        X[1] = X[0]
    return X, y


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "kind", ["tall", "dummies", "dummies units", "wide", "wide units", "wide twin rows"]
)
def test_leave_one_out_from_one_fit_equals_refitting(kind, intercept):
    X, y = awkward(kind)
    lams, n = [1e-9, 0.01, 3, 1e4], len(y)
    errors = np.empty((n, len(lams)))
    for i, k in np.ndindex(errors.shape):
        refit = ridge(np.delete(X, i, 0), np.delete(y, i), lams[k], intercept=intercept)
        errors[i, k] = (y[i] - refit.predict(X[[i]])[0]) ** 2
    fit = ridge_cv(X, y, lams, intercept=intercept)
    assert_allclose(fit.cv_mse, errors.mean(axis=0), rtol=1e-7)
    assert_allclose(fit.cv_stderr, errors.std(axis=0, ddof=1) / np.sqrt(n), rtol=1e-7)
    assert fit.lam == lams[fit.cv_mse.argmin()]
    assert_allclose(fit.params, ridge(X, y, fit.lam, intercept=intercept).params, rtol=1e-7)


def test_leave_one_out_agrees_with_refits_by_scikit_learn():
    X, y = sample(12, 3)
    refits = [Ridge(2).fit(np.delete(X, i, 0), np.delete(y, i)) for i in range(12)]
    errors = [(y[i] - refit.predict(X[[i]])[0]) ** 2 for i, refit in enumerate(refits)]
    assert_allclose(ridge_cv(X, y, [2]).cv_mse, np.mean(errors), rtol=1e-11)


def test_leave_one_out_adds_up_its_blocks():
    X, y = sample(5000, 3)
    many = ridge_cv(X, y)
    one = ridge_cv(X, y, many.lams[50])
    assert_allclose([many.cv_mse[50], many.cv_stderr[50]], [*one.cv_mse, *one.cv_stderr])


def test_a_row_of_leverage_one_is_named_when_there_is_no_penalty():
    X, y = awkward("dummies")
    table = pd.DataFrame(X, index=[f"sale {i}" for i in range(len(y))])
    with pytest.raises(ValueError, match=r"leverage 1: 'sale 0'\."):
        ridge_cv(table, y, [0, 1])


@pytest.mark.parametrize("mix", [0, 0.4, 1])
@pytest.mark.parametrize("kind", ["tall", "wide"])
@pytest.mark.parametrize("options", [{}, {"standardize": True}, {"intercept": False}])
def test_each_fold_is_fitted_as_if_the_held_out_rows_did_not_exist(kind, mix, options):
    X, y = awkward(kind)
    folds, lams, n = assign_folds(len(y), 4), [30, 4, 0.5], len(y)
    X[folds == 0, 1] += 1e3  # would wreck any mean or scale that saw it
    errors, sizes = np.empty((4, 3)), np.bincount(folds)
    for k, j in np.ndindex(errors.shape):
        train = folds != k
        lam = lams[j] * train.sum() / n
        refit = elastic_net(X[train], y[train], mix * lam, (1 - mix) * lam, **options)
        errors[k, j] = np.mean((y[~train] - refit.predict(X[~train])) ** 2)
    fit = elastic_net_cv(X, y, lams, folds, mix=mix, **options)
    mse = np.average(errors, axis=0, weights=sizes)
    assert_allclose(fit.cv_mse, mse, rtol=1e-7)
    assert_allclose(fit.cv_stderr**2, np.average((errors - mse) ** 2, 0, sizes) / 3, rtol=1e-7)


def test_the_error_curves_are_those_of_scikit_learn():
    X, y = sample(60, 8)
    folds, lams = assign_folds(60, 5), np.geomspace(300, 1, 12)
    shared = {"cv": PredefinedSplit(folds), "tol": 1e-13, "max_iter": 10_000}
    pairs = [
        (lasso_cv(X, y, lams, folds), LassoCV(alphas=lams / 120, **shared)),
        (
            elastic_net_cv(X, y, lams, folds, mix=0.5),
            ElasticNetCV(alphas=lams / 80, l1_ratio=1 / 3, **shared),
        ),
    ]
    for ours, theirs in pairs:
        theirs.fit(X, y)
        assert_allclose(ours.cv_mse, theirs.mse_path_.mean(axis=1), rtol=1e-9)
        assert_allclose(ours.coef, theirs.coef_, rtol=1e-8)


def test_the_one_standard_error_rule_takes_the_largest_penalty_within_reach():
    X, y = sample(80, 10)
    best, simple = lasso_cv(X, y), lasso_cv(X, y, rule="1se")
    k = best.cv_mse.argmin()
    limit = best.cv_mse[k] + best.cv_stderr[k]
    assert simple.lam == best.lam_1se > best.lam == best.lams[k]
    assert simple.cv_mse[simple.lams == simple.lam] <= limit
    assert (simple.cv_mse[simple.lams > simple.lam] > limit).all()
    assert_allclose(simple.params, lasso(X, y, simple.lam).params)
    assert_allclose(best.path.coefs[k], best.coef)


def test_standardised_ridge_uses_ten_folds_and_the_seed_fixes_them():
    X, y = sample(40, 4)
    fit = ridge_cv(X, y, standardize=True)
    assert "10-fold MSE" in repr(fit)
    assert "leave-one-out MSE" in repr(ridge_cv(X, y))
    assert_array_equal(fit.cv_mse, ridge_cv(X, y, folds=10, standardize=True).cv_mse)
    assert (fit.cv_mse != ridge_cv(X, y, standardize=True, seed=1).cv_mse).all()


@pytest.mark.parametrize("cv", [ridge_cv, lasso_cv])
@pytest.mark.parametrize("unit", [1e-120, 1e120])
def test_the_units_of_y_do_not_change_the_choice(cv, unit):
    X, y = sample(30, 4)
    plain, scaled = cv(X, y), cv(X, y * unit)
    assert_allclose(scaled.coef / unit, plain.coef, rtol=1e-8)
    assert_allclose(scaled.cv_stderr / unit**2, plain.cv_stderr, rtol=1e-8)


@pytest.mark.parametrize("cv", [ridge_cv, lasso_cv, elastic_net_cv])
def test_degenerate_data(cv):
    assert_array_equal(cv(np.arange(12), [0.1] * 12).params, [0.1, 0])
    assert_array_equal(cv([3] * 12, np.arange(12)).params, [5.5, 0])
    with pytest.raises(ValueError, match="at least 2 rows"):
        cv([1], [1])
    with pytest.raises(ValueError, match="rule"):
        cv(np.arange(12), np.arange(12), rule="best")


def test_fold_labels_must_line_up_with_the_rows():
    y = pd.Series([1.0, 2, 4, 3])
    with pytest.raises(ValueError, match="different indexes"):
        lasso_cv([1, 2, 3, 4], y, folds=pd.Series([0, 0, 1, 1], index=[3, 2, 1, 0]))


def test_too_many_folds_are_refused():
    with pytest.raises(ValueError, match="limit of 10,000"):
        lasso_cv(np.arange(20_000), np.arange(20_000), folds=20_000)


def test_the_fit_reports_its_penalties_its_error_and_a_grid_that_is_too_short():
    X, y = sample(40, 4)
    fit = elastic_net_cv(X, y, [4000, 400, 40], mix=0.25)
    assert (fit.lam, fit.lam1, fit.lam2) == (40, 10, 30)
    assert f"10-fold MSE: {fit.cv_mse[2]:.6g}\nleast error: at the smallest λ tried" in repr(fit)
    assert "smallest" not in repr(ridge_cv(X, np.sin(np.arange(40)), [0, 1e3, 1e4]))


def test_held_out_errors_keep_their_digits_when_the_weights_cancel():
    rng = np.random.default_rng(0)
    X, y = rng.uniform(1, 3, (90, 1)) ** np.arange(1, 8), rng.normal(size=90)
    folds, errors = np.arange(90) % 3, np.empty(90)
    for held in (folds == k for k in range(3)):
        errors[held] = y[held] - ridge(X[~held], y[~held], 0).predict(X[held])
    assert_allclose(ridge_cv(X, y, [0], folds).cv_mse, np.mean(errors**2), rtol=1e-8)
