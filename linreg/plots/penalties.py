"""Pictures of a penalty at work: paths, error curves, the ball and the diamond (Part IV)."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.optimize import brentq

from linreg.estimators.cross_validation import CrossValidatedFit
from linreg.estimators.paths import Path
from linreg.estimators.penalised import elastic_net
from linreg.inputs import Array, check_number, listed, read_data
from linreg.plots.figures import figure, literal
from linreg.plots.marks import label
from linreg.plots.style import DATA, ERROR, FIT, FOCUS, GUIDE, HELD_OUT, PANEL, RIVAL, WIDE

Shape = Literal["ball", "diamond"]
Size = tuple[float, float]

TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.array([np.cos(TURN), np.sin(TURN)])
DIAMOND = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])


def coefficient_path(
    path: Path,
    highlight: Sequence[str] = (),
    mark: float | None = None,
    *,
    ylabel: str | None = None,
    title: str = "",
    size: Size = WIDE,
) -> Figure:
    """Each penalised weight against λ. The features in ``highlight`` are named; ``mark`` is a λ.

    >>> from linreg import lasso_path
    >>> fig = coefficient_path(lasso_path({"area": [1, 2, 4]}, [1, 3, 4]), highlight=["area"])
    >>> [text.get_text() for text in fig.axes[0].texts]
    ['area']
    """
    if unknown := [name for name in highlight if name not in path.names]:
        raise ValueError(f"The path has no feature {listed(unknown)}.")
    order = _on_a_log_axis(path.lams)
    lams, weights = path.lams[order], (path.coefs * path.scales)[order]
    kind = "weight" if (path.scales == 1).all() else "standardised weight"
    fig, ax = figure("penalty λ", kind if ylabel is None else ylabel, title=title, size=size)
    ax.set_xscale("log")
    ax.margins(x=0)
    moving = weights[:, weights.any(axis=0)]
    ax.plot(lams, moving, color=GUIDE if highlight else RIVAL, linewidth=0.9)
    ax.axhline(0, color=DATA, linewidth=0.8)
    for name in highlight:
        curve = weights[:, path.names.index(name)]
        ax.plot(lams, curve, color=RIVAL)
        label(ax, literal(name), (lams[0], curve[0]), RIVAL, (4, 3 if curve[0] >= 0 else -4))
    ax.margins(y=0.1)
    if mark is not None:
        ax.axvline(mark, color=FOCUS, linestyle="--", linewidth=1.5)
    return fig


def validation_curve(
    fit: CrossValidatedFit, *, ylabel: str = "held-out MSE", title: str = "", size: Size = WIDE
) -> Figure:
    """The cross-validated error against λ, give or take a standard error, with both choices of λ.

    >>> from linreg import ridge_cv
    >>> validation_curve(ridge_cv([1, 2, 3, 4, 5], [1, 3, 2, 5, 4])).axes[0].get_xscale()
    'log'
    """
    order = _on_a_log_axis(fit.lams)
    lams, mse, stderr = fit.lams[order], fit.cv_mse[order], fit.cv_stderr[order]
    fig, ax = figure("penalty λ", ylabel, title=title, size=size)
    ax.set_xscale("log")
    ax.margins(x=0)
    ax.fill_between(lams, mse - stderr, mse + stderr, color=HELD_OUT, alpha=0.25, linewidth=0)
    ax.plot(lams, mse, color=HELD_OUT)
    ax.axvline(fit.lam_min, color=FOCUS, linestyle="--", linewidth=1.5)
    ax.axvline(fit.lam_1se, color=DATA, linestyle=":", linewidth=1.5)
    # The first line is never to the right of the second, so names on their outer sides never meet.
    upright: dict[str, Any] = {
        "textcoords": "offset points",
        "rotation": 90,
        "va": "top",
        "size": 10,
    }
    top = ax.get_ylim()[1]
    for text, lam, side, shift in [
        ("least error", fit.lam_min, "right", -2),
        ("one standard error", fit.lam_1se, "left", 4),
    ]:
        ax.annotate(text, (lam, top), (shift, 0), ha=side, **upright)
    return fig


def constraint(X: Any, y: Any, budget: float, shape: Shape = "ball") -> Figure:
    """The RSS of two weights, the region that a budget allows, and the best point in it.

    The ball is ‖w‖² ≤ budget and the diamond is ‖w‖₁ ≤ budget. X and y are centred first.

    >>> constraint([[1, 0], [0, 1], [-1, -1]], [2, 1, -3], 1, "diamond").axes[0].get_title("left")
    'Lasso: the diamond'
    """
    fig, ax = weight_plane(X, y, "Ridge: the ball" if shape == "ball" else "Lasso: the diamond")
    best_within(ax, X, y, budget, shape)
    return fig


def weight_plane(X: Any, y: Any, title: str = "") -> tuple[Figure, Axes]:
    """A panel with the contours of the RSS of two weights, and the least-squares fit.

    This is the part of :func:`constraint` that stands still under a slider.

    >>> weight_plane({"a": [1, 0, -1], "b": [0, 1, -1]}, [2, 1, -3])[1].get_ylabel()
    'weight of b'
    """
    names, factor, w_hat = _ellipse(X, y)
    fig, ax = figure(*(f"weight of {literal(name)}" for name in names), title=title, size=PANEL)
    reach = np.abs(w_hat).max() or 1.0
    (left, bottom), (right, top) = w_hat / 2 - 1.1 * reach, w_hat / 2 + 1.1 * reach
    ax.set(xlim=(left, right), ylim=(bottom, top), aspect="equal")
    ax.axhline(0, color=DATA, linewidth=0.8)
    ax.axvline(0, color=DATA, linewidth=0.8)
    for share in (0.25, 0.5, 0.75, 1, 1.25):
        ax.plot(*_contour(factor, w_hat, (1 - share) * w_hat), color=GUIDE, linewidth=0.8)
    ax.plot(*w_hat, "o", color=FIT, zorder=4)
    return fig, ax


def best_within(ax: Axes, X: Any, y: Any, budget: float, shape: Shape) -> Array:
    """Draw the region, the best weights in it and the contour that touches there; return them.

    >>> X, y = [[1, 0], [0, 1], [-1, -1]], [2, 0.25, -2.25]
    >>> best_within(weight_plane(X, y)[1], X, y, 1, "diamond").round(6)
    array([1., 0.])
    """
    if shape not in ("ball", "diamond"):
        raise ValueError(f"shape must be 'ball' or 'diamond', not {shape!r}.")
    budget = check_number(budget, "budget", low=0, strict=True)
    _, factor, w_hat = _ellipse(X, y)
    power, outline = (2, budget**0.5 * CIRCLE) if shape == "ball" else (1, budget * DIAMOND)
    moment = factor.T @ factor @ w_hat

    def fit(lam: float) -> Array:
        return elastic_net(X, y, *((0, lam) if shape == "ball" else (lam, 0))).coef

    def overspend(lam: float) -> float:
        return float(np.sum(np.abs(fit(lam)) ** power)) - budget

    enough = 2 * np.abs(moment).sum() / (budget**0.5 if shape == "ball" else 1)
    w = w_hat if overspend(0) <= 0 else fit(brentq(overspend, 0, enough, xtol=1e-14 * enough))
    ax.fill(*outline, facecolor=(RIVAL, 0.2), edgecolor=RIVAL, linewidth=1.5)
    ax.plot(*_contour(factor, w_hat, w), color=ERROR, linewidth=1.5)
    ax.plot(*w, "s", color=RIVAL, zorder=5)
    return w


def _ellipse(X: Any, y: Any) -> tuple[tuple[str, ...], Array, Array]:
    """The names, R and ŵ for which the RSS is its minimum plus ‖R(w − ŵ)‖²."""
    data = read_data(X, y)
    centred = data.X - data.X.mean(axis=0)
    if centred.shape[1] != 2 or np.linalg.matrix_rank(centred) < 2:
        raise ValueError("X must have two columns, and they must vary independently.")
    return data.names, np.linalg.qr(centred).R, elastic_net(data.X, data.y, 0, 0).coef


def _contour(factor: Array, w_hat: Array, through: Array) -> Array:
    radius = np.linalg.norm(factor @ (through - w_hat))
    return w_hat[:, None] + radius * np.linalg.solve(factor, CIRCLE)


def _on_a_log_axis(lams: Array) -> Any:
    """The positions of the positive λ, from least to greatest."""
    order = lams.argsort()
    if not lams.any():
        raise ValueError("The plot needs at least one λ above 0.")
    return order[lams[order] > 0]
