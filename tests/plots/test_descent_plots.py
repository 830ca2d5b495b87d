import numpy as np
import pytest

from linreg import plots
from linreg.plots import descent as draw

X, y = np.array([[1.0, 0.5], [0.0, 2.0], [1.0, 1.0]]), np.array([1.0, 2.0, 4.0])


def test_the_cost_is_constant_along_each_ring_and_rises_outwards():
    _, ax = plots.figure()
    draw.contours(ax, X, y, (-4, 8), (-4, 6), rings=5)
    circle = [(np.cos(angle), np.sin(angle)) for angle in range(7)]
    rings = [ring.get_patch_transform().transform(circle) for ring in ax.patches]
    costs = [np.sum((y - ring @ X.T) ** 2, axis=1) for ring in rings]
    assert len(costs) == 5
    assert all(np.ptp(cost) < 1e-12 * cost.mean() for cost in costs)
    assert np.all(np.diff([cost.mean() for cost in costs]) > 0)
    np.testing.assert_allclose(ax.lines[0].get_xydata()[0], np.linalg.lstsq(X, y)[0])


def test_the_contours_of_a_trough_are_lines_along_the_null_space():
    _, ax = plots.figure()
    draw.contours(ax, [[1, 1], [2, 2]], [1, 2], (-1, 2), (-1, 2))
    assert [line.get_xy2()[0] - line.get_xy1()[0] for line in ax.lines] == pytest.approx(
        [line.get_xy1()[1] - line.get_xy2()[1] for line in ax.lines]
    )
    assert len(ax.lines) == 18


def test_a_diverging_path_leaves_the_window_as_it_was():
    _, ax = plots.figure()
    draw.contours(ax, X, y, (-4, 8), (-4, 6))
    draw.path(ax, [[0, 0], [100, -100]])
    assert (ax.get_xlim(), ax.get_ylim()) == ((-4, 8), (-4, 6))


def test_decay_counts_steps_unless_given_times():
    _, ax = plots.figure()
    draw.decay(ax, [4, 2])
    draw.decay(ax, [4, 2], times=[10, 20])
    assert [line.get_xdata().tolist() for line in ax.lines] == [[0, 1], [10, 20]]


def test_more_than_two_weights_are_refused():
    _, ax = plots.figure()
    with pytest.raises(ValueError, match="two weights"):
        draw.contours(ax, np.eye(3), y, (0, 1), (0, 1))
    with pytest.raises(ValueError, match="two weights"):
        draw.path(ax, np.eye(3))
