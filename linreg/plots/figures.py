"""Making a figure in the book's style, and showing it with its caption and alt text."""

import html
import io
from dataclasses import dataclass

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from linreg.display import Display, data_uri, inline_html
from linreg.plots.style import SCREEN_DPI, STYLE, WIDE
from linreg.printing import block, inline


def figure(
    xlabel: str = "", ylabel: str = "", *, title: str = "", size: tuple[float, float] = WIDE
) -> tuple[Figure, Axes]:
    """A figure with one pair of labelled axes.

    This also makes the book's style matplotlib's current one, since whatever is drawn on the axes
    later takes its defaults from there.

    >>> fig, ax = figure("area (square feet)", "price ($1000s)")
    >>> ax.get_ylabel()
    'price ($1000s)'
    """
    matplotlib.rcParams.update(STYLE)
    fig = Figure(figsize=size, layout="constrained")
    ax = fig.add_subplot(xlabel=xlabel, ylabel=ylabel)
    ax.set_title(title)
    return fig, ax


def literal(text: object) -> str:
    r"""A user's text as a label that matplotlib will not read as mathematics.

    >>> print(literal("$5 to $10"))
    \$5 to \$10
    """
    return str(text).replace("$", r"\$")


def png_uri(fig: Figure) -> str:
    """The figure as a ``data:`` address of a PNG.

    >>> png_uri(figure()[0])[:22]
    'data:image/png;base64,'
    """
    canvas = FigureCanvasAgg(fig)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    # A plot has few colours, and a palette makes its file about a third of the size.
    image = image.quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    file = io.BytesIO()
    image.save(file, "png", dpi=(fig.dpi, fig.dpi))
    return data_uri("image/png", file.getvalue())


@dataclass(frozen=True, repr=False)
class Picture(Display):
    """One or more panels under one caption. Panels stand side by side where there is room."""

    uris: tuple[str, ...]
    widths: tuple[int, ...]
    alts: tuple[str, ...]
    caption: str

    def __repr__(self) -> str:
        return f"Picture({' '.join(self.alts)!r})"

    def to_html(self) -> str:
        images = "".join(
            f'<img class="linreg-picture" src="{uri}" alt="{html.escape(alt)}" '
            f'style="flex:1 1 {width * 0.85:.0f}px;min-width:0;max-width:{width}px">'
            for uri, width, alt in zip(self.uris, self.widths, self.alts, strict=True)
        )
        return (
            '<figure class="linreg-figure" style="margin:0.5em 0"><div style="display:flex;'
            f'flex-wrap:wrap;gap:8px;justify-content:center;align-items:center">{images}</div>'
            '<figcaption style="text-align:left;font-size:0.92em;margin-top:0.5em">'
            f"{inline_html(self.caption)}</figcaption></figure>"
        )

    def to_markdown(self) -> str:
        panels = " ".join(f"![]({uri})" for uri in self.uris)
        return block("picture", panels, inline(self.caption))


def show(*figures: Figure, alt: str | list[str], caption: str = "") -> Picture:
    """Figures as a picture for a notebook or a page.

    Parameters
    ----------
    *figures
        One figure, or several panels of size ``PANEL``.
    alt
        What a figure shows, for a reader who cannot see it: one text for each figure.
    caption
        The point that the picture makes, in Markdown with ``$`` mathematics.

    Examples
    --------
    >>> show(figure()[0], alt="Empty axes.")
    Picture('Empty axes.')
    """
    alts = (alt,) if isinstance(alt, str) else tuple(alt)
    if len(alts) != len(figures) or not all(text.strip() for text in alts):
        raise ValueError(f"alt needs one description for each of the {len(figures)} figures.")
    widths = tuple(round(fig.get_figwidth() * SCREEN_DPI) for fig in figures)
    return Picture(tuple(map(png_uri, figures)), widths, alts, caption)
