"""Contours of the cost, paths across them, and errors against time (chapters 6 to 8)."""

from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Ellipse

from linreg.descent import eigenvalues, limit
from linreg.descent.arguments import problem
from linreg.plots.style import DATA, ERROR, FIT, GUIDE

Limits = tuple[float, float]

MOST_DOTS = 60


def contours(ax: Axes, X: Any, y: Any, xlim: Limits, ylim: Limits, rings: int = 9) -> None:
    """Draw L(w) = ‖y − Xw‖² for X of shape (n, 2) in a fixed window, and mark its lowest point.

    The rings are evenly spaced in the square root of the excess cost, and so on the page.

    >>> from linreg import plots
    >>> fig, ax = plots.figure("first weight", "second weight")
    >>> contours(ax, [[1, 0], [0, 2]], [1, 2], (-2, 4), (-1, 3))
    >>> ax.lines[0].get_xydata()
    array([[1., 1.]])
    """
    X, y, _ = problem(X, y, None)
    if X.shape[1] != 2:
        raise ValueError(f"Contours need exactly two weights, but X has {X.shape[1]} columns.")
    lowest = limit(X, y)
    flat, steep = eigenvalues(X)
    if not steep:
        raise ValueError("X is all zeros, so the cost is flat and has no contours.")
    along, across = np.linalg.eigh(X.T @ X).eigenvectors.T
    # L(w) − L(ŵ) = ‖Xδ‖², which is greatest at a corner of the window.
    highest = max(np.linalg.norm(X @ (corner - lowest)) for corner in product(xlim, ylim))
    style: dict[str, Any] = {"color": GUIDE, "linewidth": 0.9, "zorder": 1}
    for height in np.linspace(0, highest, rings + 2)[1:-1]:
        reach = height / np.sqrt(steep)
        if flat:
            length, angle = 2 * height / np.sqrt(flat), np.degrees(np.arctan2(along[1], along[0]))
            ax.add_patch(
                Ellipse(tuple(lowest), length, 2 * reach, angle=angle, fill=False, **style)
            )
        else:  # a trough, whose contours are pairs of lines
            for point in (lowest - reach * across, lowest + reach * across):
                ax.axline(point, point + reach * along, **style)
    if flat:
        ax.plot(*lowest, "+", color=DATA, markersize=11, markeredgewidth=1.8, zorder=4)
    ax.set(xlim=xlim, ylim=ylim)


def path(ax: Axes, iterates: Any, color: str = FIT, **style: Any) -> None:
    """Draw iterates of shape (steps + 1, 2), with a ring at the start and dots if they are few.

    >>> from linreg import plots
    >>> fig, ax = plots.figure()
    >>> path(ax, [[0, 0], [2, 1], [3, 1]])
    >>> len(ax.lines[0].get_xydata())
    3
    """
    iterates = np.asarray(iterates, dtype=float)
    if iterates.ndim != 2 or iterates.shape[1] != 2:
        raise ValueError(f"A path needs two weights in each row, but has shape {iterates.shape}.")
    marker = "o" if len(iterates) <= MOST_DOTS else ""
    defaults: dict[str, Any] = {"linewidth": 1.3, "markersize": 3.5, "marker": marker}
    ax.plot(*iterates.T, color=color, **(defaults | style))
    ax.plot(*iterates[0], "o", color=color, markersize=8, markerfacecolor="none")


def decay(ax: Axes, values: Any, color: str = ERROR, times: Any = None, **style: Any) -> None:
    """Draw errors against ``times`` (0, 1, 2, ... by default) on a logarithmic axis.

    An error of exactly zero is drawn as a fall off the bottom of the axes.

    >>> from linreg import plots
    >>> fig, ax = plots.figure("step", "error")
    >>> decay(ax, [1, 0.1, 0.01])
    >>> ax.get_yscale()
    'log'
    """
    if ax.get_yscale() != "log":
        ax.set_yscale("log")
    values = np.asarray(values, dtype=float)
    ax.plot(np.arange(len(values)) if times is None else times, values, color=color, **style)
