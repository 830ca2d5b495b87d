"""The marks that recur in the book's figures: points, lines, residuals and labels."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from linreg.plots.style import DATA, ERROR, FIT

CROWD = 60


def points(ax: Axes, x: ArrayLike, y: ArrayLike, color: str = DATA, **style: Any) -> None:
    """Draw observations, smaller and fainter when there is a crowd of them."""
    defaults = {"s": 10, "alpha": 0.45} if np.size(x) > CROWD else {"s": 36, "zorder": 3}
    ax.scatter(x, y, color=color, **({"linewidths": 0} | defaults | style))


def line(ax: Axes, intercept: float, slope: float, color: str = FIT, **style: Any) -> None:
    """Draw y = intercept + slope·x across the axes, without moving their limits."""
    x = np.array(ax.get_xlim())
    ax.set(xlim=x, ylim=ax.get_ylim())
    ax.plot(x, float(intercept) + float(slope) * x, color=color, **style)


def residuals(ax: Axes, x: ArrayLike, y: ArrayLike, fitted: ArrayLike, **style: Any) -> None:
    """Join each observation to its fitted value."""
    defaults: dict[str, Any] = {"color": ERROR, "linewidth": 1.5}
    ax.vlines(x, fitted, y, **(defaults | style))


def squares(ax: Axes, x: ArrayLike, y: ArrayLike, fitted: ArrayLike) -> None:
    """Draw a square on each residual. Set the axes' limits first: they decide what looks square."""
    shape = ax.get_box_aspect() or ax.bbox.height / ax.bbox.width
    ax.set_box_aspect(shape)
    x_per_y = shape * np.ptp(ax.get_xlim()) / np.ptp(ax.get_ylim())
    for left, top, bottom in np.column_stack([x, y, fitted]).astype(float):
        side = top - bottom
        ax.add_patch(Rectangle((left, bottom), -side * x_per_y, side, color=ERROR, alpha=0.3, lw=0))
    residuals(ax, x, y, fitted)


def label(
    ax: Axes,
    text: str,
    at: tuple[float, float],
    color: str = DATA,
    offset: tuple[float, float] = (6, 6),
) -> None:
    """Name a mark in place. The text starts ``offset`` points from ``at`` and runs away from it."""
    across = ("right", "center", "left")[int(np.sign(offset[0])) + 1]
    up = ("top", "center", "bottom")[int(np.sign(offset[1])) + 1]
    ax.annotate(
        text, at, offset, textcoords="offset points", color=color, fontsize=10, ha=across, va=up
    )
