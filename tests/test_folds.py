import numpy as np
import pandas as pd
import pytest

from linreg.folds import assign_folds


def test_a_count_shuffles_the_rows_into_nearly_equal_folds():
    folds = assign_folds(103, 10, seed=4)
    assert sorted(np.bincount(folds)) == [10] * 7 + [11] * 3
    assert (folds == assign_folds(103, 10, seed=4)).all()
    assert (folds != assign_folds(103, 10, seed=5)).any()
    assert (np.diff(folds) < 0).sum() > 20  # neither in runs nor dealt in order


@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical])
def test_labels_keep_their_rows_together(form):
    assert list(assign_folds(4, form(["b", "a", "b", "c"]))) == [1, 0, 1, 2]


@pytest.mark.parametrize(
    "folds",
    [
        1, 5, 2.0, True, None, "abab", [0, 1], [0] * 4, [0, 1, np.nan, 1], ["a", None, "b", "a"],
        pd.Series(["a", None, "b", "a"]), pd.array([0, None, 1, 1]), [[0, 1]] * 4,
        ["a", np.nan, "b", "a"], [1, "1", 2, 2], [[0], [1, 1], 0, 1],
    ],
)  # fmt: skip
def test_bad_folds_are_named(folds):
    with pytest.raises(ValueError, match="folds"):
        assign_folds(4, folds)


@pytest.mark.parametrize("seed", [-1, 0.5, None])
def test_a_bad_seed_is_named(seed):
    with pytest.raises(ValueError, match="seed"):
        assign_folds(4, 2, seed)
