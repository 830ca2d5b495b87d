"""Splitting a figure into what stays and what moves, and drawing each part as SVG.

Axes, ticks and labels take most of a plot's time and bytes, so they are drawn once. A frame is only
the few marks that the author's function adds.
"""

import io
import re
from collections.abc import Iterable
from operator import attrgetter
from typing import Any

import matplotlib
from matplotlib.artist import Artist
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.text import Text

POINTS_PER_INCH = 72
SVG_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "path",
    "svg.image_inline": True,
    # Without a salt, ids are random and equal marks in two frames would not be equal text.
    "svg.hashsalt": "linreg",
}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
COORDINATES = re.compile(r' (?:d|x|y)="[^"]*"')
# A hundredth of a point is far below a pixel.
SURPLUS_DIGITS = re.compile(r"(?<=\.\d\d)\d+")
GROUP_ID = re.compile(r'(?<=<g) id="[^"]*"')


class Stage:
    """A figure whose present contents are scenery. Whatever is added to it later is a frame."""

    def __init__(self, fig: Figure) -> None:
        if any(ax.name == "3d" for ax in fig.axes):
            raise ValueError("Sliders need flat axes: project three-dimensional points yourself.")
        self.fig = fig
        self._scenery = set(self._artists())
        self._marks = [
            mark
            for ax in fig.axes
            for mark in (*ax.lines, *ax.collections, *ax.patches, *ax.texts, *ax.images)
        ]
        self._containers = [len(ax.containers) for ax in fig.axes]
        self._layout: list[object] = []

    def freeze(self) -> tuple[str, str]:
        """Lay the figure out around its present frame. Return the scenery behind and in front."""
        if any(ax.get_autoscalex_on() or ax.get_autoscaley_on() for ax in self.fig.axes):
            raise ValueError("Set xlim and ylim on every panel: the axes are drawn only once.")
        self.fig.draw_without_rendering()
        self.fig.set_layout_engine("none")
        self.fig.set_dpi(POINTS_PER_INCH)
        moving = self._moving()
        top = max((a.zorder for a in moving if not isinstance(a, Text | Legend)), default=0)
        legends = [artist for artist in self._artists() if isinstance(artist, Legend)]
        front = [a for a in (*self._marks, *legends) if a in self._scenery and a.zorder > top]
        self.clear()
        in_front = self._svg(front)
        front = [artist for artist in front if artist.get_visible()]
        for artist in front:
            artist.set_visible(False)
        behind = self._svg([self.fig])
        for artist in front:
            artist.set_visible(True)
        for mark in self._marks:
            mark.stale = False
        self._layout = self._describe_layout()
        return behind, in_front

    def take_frame(self) -> str:
        """Draw what has been added since the last frame, and remove it."""
        if self._describe_layout() != self._layout:
            raise ValueError("Limits, scales, titles and axis labels cannot change between frames.")
        if any(mark.stale for mark in self._marks):
            raise ValueError("A frame changed a mark that was drawn once. Draw a new one instead.")
        svg = self._svg(self._moving())
        self.clear()
        return svg

    def clear(self) -> None:
        """Remove the present frame."""
        for artist in self._moving():
            if artist.figure is not None:  # A contour's labels go when it does.
                artist.remove()
        for ax, count in zip(self.fig.axes, self._containers, strict=True):
            del ax.containers[count:]
            ax.set_prop_cycle(None)

    def _artists(self) -> list[Artist]:
        return [child for parent in (self.fig, *self.fig.axes) for child in parent.get_children()]

    def _moving(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._scenery]

    def _describe_layout(self) -> list[object]:
        return [
            (
                (ax.get_xlim(), ax.get_xscale(), ax.get_xlabel()),
                (ax.get_ylim(), ax.get_yscale(), ax.get_ylabel()),
                [ax.get_title(side) for side in ("left", "center", "right")],
            )
            for ax in self.fig.axes
        ]

    def _svg(self, artists: Iterable[Artist]) -> str:
        file = io.StringIO()
        width, height = self.fig.get_size_inches() * POINTS_PER_INCH
        with matplotlib.rc_context(SVG_SETTINGS):
            renderer = RendererSVG(width, height, file, metadata=NO_METADATA)
            for artist in sorted(artists, key=attrgetter("zorder")):
                artist.draw(renderer)
            renderer.finalize()
        text = file.getvalue()
        text = " ".join(text[text.index("<svg") :].split()).replace("> <", "><")
        text = COORDINATES.sub(lambda found: SURPLUS_DIGITS.sub("", found[0]), text)
        return GROUP_ID.sub("", text)
