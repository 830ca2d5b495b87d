"""Figures in the book's style."""

from linreg.plots.figures import Picture, figure, literal, png_uri, show
from linreg.plots.marks import label, line, points, residuals, squares
from linreg.plots.style import (
    DATA,
    ERROR,
    FIT,
    FOCUS,
    GUIDE,
    HELD_OUT,
    PANEL,
    RIVAL,
    TRUTH,
    WIDE,
    shades,
)

__all__ = [
    "DATA", "ERROR", "FIT", "FOCUS", "GUIDE", "HELD_OUT", "PANEL", "RIVAL", "TRUTH", "WIDE",
    "Picture", "figure", "label", "line", "literal", "png_uri", "points", "residuals", "shades",
    "show", "squares",
]  # fmt: skip
