"""Default grids on x, x², … of house sizes, whose smallest penalties no doubles can serve."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

from linreg import datasets, elastic_net_cv, elastic_net_path, ridge_cv

exactly = np.vectorize(Fraction, otypes=[object])


def powers(n, degree):
    sales = datasets.sacramento_train()[:n]
    sizes = sales.sqft.to_numpy(float)
    return sizes[:, None] ** np.arange(1, degree + 1), sales.price.to_numpy(float)


@pytest.mark.parametrize("mix", [0, 0.5, 1])
@pytest.mark.parametrize(("n", "degree"), [(10, 12), (40, 12), (60, 20)])
def test_a_default_path_goes_as_far_as_double_precision_does(n, degree, mix):
    X, y = powers(n, degree)
    path = elastic_net_path(X, y, mix=mix)
    assert len(path.lams) == 100
    Z, target = (exactly(a) - exactly(a).sum(axis=0) / n for a in (X, y))
    norms, length = (np.linalg.norm(a.astype(float), axis=0) for a in (Z, target))
    for lam, w in zip(path.lams[::-33], path.coefs[::-33], strict=True):
        pull = (target - Z.dot(exactly(w))).dot(Z).astype(float) - (1 - mix) * lam * w
        half = mix * lam / 2
        missed = np.where(w == 0, np.abs(pull) - half, np.abs(pull - half * np.sign(w)))
        assert (missed <= 1e-8 * norms * length).all()
    assert np.abs(path.coefs[-1]) @ norms > 1e5 * length  # it did not give up early


@pytest.mark.parametrize("mix", [0, 0.5, 1, None])
def test_default_cross_validation_answers_and_so_does_its_path(mix):
    X, y = powers(40, 12)
    fit = ridge_cv(X, y) if mix is None else elastic_net_cv(X, y, folds=3, mix=mix)
    chosen = fit.path.predict(X)[:, fit.cv_mse.argmin()]
    np.testing.assert_allclose(chosen, fit.fitted, rtol=1e-6)


@pytest.mark.parametrize("mix", [0, 1])
def test_a_penalty_that_was_asked_for_is_never_dropped(mix):
    X, y = powers(15, 12)
    for function in (elastic_net_path, elastic_net_cv):
        with pytest.raises(ValueError, match="too nearly dependent") as caught:
            function(X, y, np.geomspace(1e50, 1, 30), mix=mix)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
