"""One look for every figure, and one meaning for each colour.

The hues are Okabe and Ito's, which colour-blind readers can tell apart.
"""

from typing import Any

from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.rcsetup import cycler

DATA = "#4d4d4d"
"""Observations."""
FIT = "#0072b2"
"""The least-squares fit, or the fit under study, and the path to it."""
ERROR = "#d55e00"
"""Residuals, cost and error."""
TRUTH = "#009e73"
"""The true model of a simulation, and what theory predicts."""
RIVAL = "#b0559a"
"""Another fit set beside it: a guess, a mistake or a penalised fit."""
FOCUS = "#e69f00"
"""The one thing to look at."""
HELD_OUT = "#3fa7e0"
"""Rows that the fit has not seen."""
GUIDE = "#b3b3b3"
"""Construction lines and contours."""

# A figure is shown at SCREEN_DPI and drawn at twice that. At these sizes in inches, 11-point
# labels are still about 10 pixels high on a phone.
WIDE = (5.2, 3.4)
PANEL = (3.4, 3.0)
SCREEN_DPI = 100

STYLE: dict[Any, Any] = {
    "figure.facecolor": "white",
    "figure.dpi": 2 * SCREEN_DPI,
    "font.family": "DejaVu Sans",
    "font.size": 11,
    "text.color": "#222222",
    "axes.facecolor": "white",
    "axes.edgecolor": "#666666",
    "axes.labelcolor": "#222222",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "axes.titlelocation": "left",
    "axes.prop_cycle": cycler(color=[FIT]),
    "axes.formatter.useoffset": False,
    "xtick.color": "#444444",
    "ytick.color": "#444444",
    "xtick.labelsize": 10,
    "ytick.labelsize": 10,
    "lines.linewidth": 2,
    "legend.frameon": False,
    "legend.fontsize": 10,
}


def shades(count: int) -> list[str]:
    """Colours for an ordered family of curves that have no meaning of their own.

    >>> len(set(shades(4)))
    4
    """
    return [to_hex(colormaps["cividis"](0.8 * i / max(count - 1, 1))) for i in range(count)]
