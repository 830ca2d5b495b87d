"""Running an author's function at every stop of the sliders, and showing the frames."""

import gzip
import html
import itertools
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files

from matplotlib.figure import Figure

from linreg import plots
from linreg.display import Display, data_uri, escape, inline_html
from linreg.sliders.slider import Slider
from linreg.sliders.stage import Stage

MAX_FRAMES = 2000
LAYER = "position:absolute;left:0;top:0;width:100%;height:100%;background:none"


@dataclass(frozen=True, repr=False)
class MovingPicture(Display):
    """A picture with sliders and a read-out, as :func:`show` makes it.

    Frames are in the order of ``itertools.product`` over the sliders. Each holds one SVG a panel.
    """

    still: plots.Picture
    sliders: tuple[Slider, ...]
    scenery: list[tuple[str, str]]
    frames: list[list[str]]
    readouts: list[Mapping[str, str]]

    def __repr__(self) -> str:
        return f"<MovingPicture of {len(self.frames)} frames: {' '.join(self.still.alts)}>"

    @property
    def start_frame(self) -> int:
        """The frame at which the picture opens."""
        frame = 0
        for slider in self.sliders:
            frame = frame * len(slider.values) + slider.start_index
        return frame

    def to_html(self) -> str:
        """The opening frame, which needs no script, and all the others for the script to show."""
        assets = files(__package__)
        # The words stay outside the packed pictures, where a test of the notebook compares them.
        words = {
            "stops": [slider.texts for slider in self.sliders],
            "readouts": [list(readout.values()) for readout in self.readouts],
        }
        words_json = json.dumps(words, ensure_ascii=False).replace("<", "\\u003c")
        readout = " ".join(
            f"<span>{inline_html(name)}: <b>{escape(value)}</b></span>"
            for name, value in self.readouts[self.start_frame].items()
        )
        return "\n".join(
            [
                '<figure class="linreg-figure linreg-sliders" data-lm-suppress-shortcuts="true"'
                f' data-frames="{_pack(self.frames)}">',
                f"<style>{assets.joinpath('sliders.css').read_text('utf-8')}</style>",
                f"<div>{''.join(map(self._panel_html, range(len(self.scenery))))}</div>",
                '<p class="linreg-unrun"><em>Run this cell to move the figure.</em></p>',
                f'<div class="linreg-controls">{"".join(map(_slider_html, self.sliders))}</div>',
                f'<div class="linreg-readout" role="status">{readout}</div>',
                f'<script type="application/json">{words_json}</script>',
                f"<script>{assets.joinpath('sliders.js').read_text('utf-8')}</script>",
                f"<figcaption>{inline_html(self.still.caption)}</figcaption></figure>",
            ]
        )

    def to_markdown(self) -> str:
        """The opening frame as a still figure, with its settings and read-out."""
        settings = [(slider.label, slider.texts[slider.start_index]) for slider in self.sliders]
        shown = "; ".join(
            name + ": " + re.sub(r"([\\$*_`<\[])", r"\\\1", value)
            for name, value in (*settings, *self.readouts[self.start_frame].items())
        )
        caption = f"{self.still.caption} *On screen this figure moves. Here,* {shown}."
        return replace(self.still, caption=caption).to_markdown()

    def _panel_html(self, panel: int) -> str:
        behind, in_front = map(_svg_uri, self.scenery[panel])
        frame = _svg_uri(self.frames[self.start_frame][panel])
        return (
            '<div class="linreg-picture" style="position:relative;display:inline-block;'
            f'vertical-align:top;width:{self.still.widths[panel]}px;max-width:100%">'
            f'<img src="{behind}" alt="{html.escape(self.still.alts[panel])}"'
            ' style="display:block;width:100%">'
            f'<img class="linreg-frame" src="{frame}" alt="" aria-hidden="true" style="{LAYER}">'
            f'<img src="{in_front}" alt="" aria-hidden="true" style="{LAYER}"></div>'
        )


def show(
    draw: Callable[..., Mapping[str, str]],
    *figures: Figure,
    alt: str | list[str],
    caption: str,
    **sliders: Slider,
) -> MovingPicture:
    """Figures that move: ``draw`` is called at every stop of the sliders, and its marks recorded.

    Parameters
    ----------
    draw : callable
        Takes one keyword argument for each slider and adds marks to the figures' axes. It returns
        the read-out, a dict from labels (Markdown with ``$`` mathematics) to formatted strings.
    *figures : Figure
        One figure or two panels, with their limits set and everything that does not move drawn.
        They are used up: make new ones for another picture.
    alt : str or list of str
        What each figure shows, for a reader who cannot see it.
    caption : str
        What to try and what to notice.
    **sliders : Slider
        One or two, named after the parameters of ``draw``, with at most 2,000 frames between them.

    Examples
    --------
    >>> fig, ax = plots.figure("x", "y")
    >>> _ = ax.set(xlim=(0, 1), ylim=(0, 3))
    >>> def tilt(slope):
    ...     plots.line(ax, 0, slope)
    ...     return {"height at 1": f"{slope:.1f}"}
    >>> slope = Slider("slope", [1, 2, 3])
    >>> show(tilt, fig, slope=slope, alt="A line.", caption="Tilt it.")
    <MovingPicture of 3 frames: A line.>
    """
    if not 1 <= len(sliders) <= 2 or not all(isinstance(s, Slider) for s in sliders.values()):
        raise ValueError("Give one or two Sliders, named after the function's parameters.")
    if not 1 <= len(figures) <= 2 or not all(isinstance(fig, Figure) for fig in figures):
        raise ValueError("Give one or two figures after the function.")
    count = math.prod(len(slider.values) for slider in sliders.values())
    if count > MAX_FRAMES:
        raise ValueError(f"The sliders make {count} frames, and the limit is {MAX_FRAMES}.")

    stages = [Stage(fig) for fig in figures]
    opening = draw(**{name: slider.values[slider.start_index] for name, slider in sliders.items()})
    _check_readout(opening, opening)
    still = plots.show(*figures, alt=alt, caption=caption)
    scenery = [stage.freeze() for stage in stages]

    frames = []
    readouts: list[Mapping[str, str]] = []
    for values in itertools.product(*(slider.values for slider in sliders.values())):
        readout = draw(**dict(zip(sliders, values, strict=True)))
        _check_readout(readout, opening)
        readouts.append(dict(readout))
        frames.append([stage.take_frame() for stage in stages])
    return MovingPicture(still, tuple(sliders.values()), scenery, frames, readouts)


def _check_readout(readout: Mapping[str, str], opening: Mapping[str, str]) -> None:
    if not isinstance(readout, Mapping) or not all(
        isinstance(text, str) for item in readout.items() for text in item
    ):
        raise ValueError(f"The read-out must be a dict of formatted strings, not {readout!r}.")
    if list(readout) != list(opening):
        raise ValueError(f"The read-out's labels changed from {list(opening)} to {list(readout)}.")


def _slider_html(slider: Slider) -> str:
    # The script reveals the control, which without it could move nothing.
    return (
        f'<label><span>{inline_html(slider.label)}</span> <input type="range" min="0"'
        f' max="{len(slider.values) - 1}" value="{slider.start_index}" autocomplete="off"'
        f' style="display:none"> <b aria-hidden="true"'
        f' style="min-width:{max(map(len, slider.texts))}ch">'
        f"{escape(slider.texts[slider.start_index])}</b></label> "
    )


def _pack(frames: Sequence[Sequence[str]]) -> str:
    """All the frames as one ``data:`` address, with each distinct SVG tag stored once."""
    tags: dict[str, int] = {}
    numbered = [
        [[tags.setdefault(tag, len(tags)) for tag in svg.split("><")] for svg in frame]
        for frame in frames
    ]
    text = json.dumps({"tags": list(tags), "frames": numbered}, separators=(",", ":"))
    return data_uri("application/gzip", gzip.compress(text.encode(), compresslevel=6, mtime=0))


def _svg_uri(svg: str) -> str:
    return data_uri("image/svg+xml", svg.encode())
