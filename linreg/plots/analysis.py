"""Held-out predictions against what happened."""

import textwrap

import numpy as np
from matplotlib.ticker import EngFormatter
from numpy.typing import ArrayLike

from linreg.plots.figures import Picture, figure, literal, show
from linreg.plots.marks import points
from linreg.plots.style import FIT, HELD_OUT

MOST_POINTS, LARGEST_ERRORS = 4_000, 20


def held_out(predicted: ArrayLike, actual: ArrayLike, target: str) -> Picture:
    """Each row's target against its held-out prediction, with the line on which they are equal.

    >>> held_out([1, 2, 4], [1, 3, 3], "price").caption[:38]
    'Each row was predicted while held out.'
    """
    x, y = np.asarray(predicted, dtype=float), np.asarray(actual, dtype=float)
    caption = "Each row was predicted while held out. A perfect prediction lies on the line."
    if len(x) > MOST_POINTS:
        sample = np.random.default_rng(0).choice(len(x), MOST_POINTS, replace=False)
        shown = np.union1d(sample, np.argsort(np.abs(y - x))[-LARGEST_ERRORS:])
        x, y = x[shown], y[shown]
        caption += f" Shown: {MOST_POINTS:,} rows at random, and the {LARGEST_ERRORS} worst."
    # One wild prediction would squeeze all the others into a corner.
    limits = y.min() - np.ptp(y) / 2, y.max() + np.ptp(y) / 2
    wild = (x < limits[0]) | (x > limits[1])
    name = literal(textwrap.shorten(target, 30, placeholder="…") if " " in target else target[:30])
    fig, ax = figure(f"predicted {name}", f"actual {name}")
    points(ax, x[~wild], y[~wild], HELD_OUT)
    if wild.any():
        for side, marker, limit in (
            (x < limits[0], "<", limits[0]),
            (x > limits[1], ">", limits[1]),
        ):
            points(ax, np.full(side.sum(), limit), y[side], HELD_OUT, marker=marker)
        caption += " A triangle marks a prediction beyond the edge."
    ax.plot([y.min(), y.max()], [y.min(), y.max()], color=FIT, linewidth=1.5)
    if 1e4 <= np.abs(y).max() < 1e9:
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(EngFormatter(sep=""))
    alt = f"Scatter plot of {target} against its held-out prediction, around a diagonal line."
    return show(fig, alt=alt, caption=caption)
