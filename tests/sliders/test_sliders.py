import base64
import gzip
import io
import json
import re

import numpy as np
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from PIL import Image

from linreg import plots, sliders
from linreg.sliders import Slider

RED, GREEN = "#ff0000", "#00ff00"


def panel():
    fig, ax = plots.figure("x", "y", size=(2, 2))
    ax.set(xlim=(0, 10), ylim=(0, 10))
    return fig, ax


def show(draw, *figures, **parameters):
    parameters = parameters or {"a": Slider("a", [1, 2, 3], start=2)}
    return sliders.show(draw, *figures, alt=["A panel."] * len(figures), caption="", **parameters)


def decode(uri):
    return base64.b64decode(uri.split(",")[1])


def moving_dot(height="{}"):
    fig, ax = panel()

    def draw(a, b):
        ax.plot(a, b, "o", color=RED)
        return {"sum $s$": height.format(a + b)}

    return show(draw, fig, a=Slider("a", [1, 2, 4], start=2), b=Slider("b", [5, 8], start=8))


@pytest.fixture(scope="module")
def dot():
    return moving_dot()


def test_each_frame_has_its_own_mark_where_the_axes_put_it(dot):
    ticks = np.array(re.findall(r'<use [^>]* x="(.*?)" y="(.*?)"', dot.scenery[0][0]), float)
    (left, top), (right, bottom) = ticks.min(axis=0), ticks.max(axis=0)
    stops = [(1, 5), (1, 8), (2, 5), (2, 8), (4, 5), (4, 8)]
    for (svg,), (a, b) in zip(dot.frames, stops, strict=True):
        ((x, y),) = re.findall(r'<use [^>]* x="(.*?)" y="(.*?)"', svg)
        assert float(x) == pytest.approx(left + (right - left) * a / 10, abs=0.03)
        assert float(y) == pytest.approx(bottom + (top - bottom) * b / 10, abs=0.03)


def test_the_page_holds_every_frame_and_opens_at_the_start(dot):
    page = BeautifulSoup(dot.to_html(), "html.parser")
    packed = json.loads(gzip.decompress(decode(page.figure["data-frames"])))
    unpacked = [["><".join(packed["tags"][i] for i in svg) for svg in f] for f in packed["frames"]]
    assert unpacked == dot.frames
    assert decode(page.select_one(".linreg-frame")["src"]).decode() == dot.frames[3][0]
    assert page.select_one(".linreg-readout b").text == "10"
    assert [control["value"] for control in page.select("input")] == ["1", "1"]


def test_the_words_of_every_frame_are_outside_the_picture_data(dot):
    words = re.sub(r"data:[\w/+]+;base64,[\w/+=]+", "", dot.to_html())
    assert '[["6"], ["9"], ["7"], ["10"], ["9"], ["12"]]' in words
    assert "<path" not in words


def test_the_output_is_reproducible(dot):
    assert moving_dot().to_html() == dot.to_html()


def test_a_readout_stays_text():
    page = BeautifulSoup(moving_dot("</script><i>${}").to_html(), "html.parser")
    assert page.i is None
    assert json.loads(page.select_one("script[type]").text)["readouts"][0] == ["</script><i>$6"]


def test_print_has_the_opening_frame_and_its_readout(dot):
    markdown = dot.to_markdown()
    image = Image.open(io.BytesIO(decode(re.search(r"\((data:.*?)\)", markdown)[1])))
    red, green, _ = np.asarray(image.convert("RGB")).T
    across, down = np.nonzero((red > 200) & (green < 50))
    assert np.ptp(across) < 30
    assert down.mean() < image.height / 3
    assert "a: 2; b: 8; sum $s$: 10" in markdown


def test_scenery_is_stored_once_and_on_the_right_side_of_the_frame():
    fig, ax = panel()
    ax.plot([0, 1], color=GREEN, zorder=1)
    plots.points(ax, [1], [1], color=RED)
    picture = show(lambda a: plots.line(ax, 0, a) or {}, fig)
    behind, in_front = picture.scenery[0]
    assert (GREEN in behind, RED in behind) == (True, False)
    assert (GREEN in in_front, RED in in_front) == (False, True)
    assert not any(GREEN in svg or RED in svg for (svg,) in picture.frames)


def test_no_kind_of_mark_leaks_into_the_next_frame():
    (left, ax), (right, other) = panel(), panel()

    def draw(a):
        ax.bar([1, 2], [3, 4], label="bars")
        ax.fill_between([0, 1], [2, 3])
        ax.annotate("$w$", (1, 1), (5, 5), arrowprops={})
        ax.legend(loc="upper left")
        other.clabel(other.contour(np.add.outer(range(11), range(11)), levels=2))
        other.imshow([[0, 1]], aspect="auto")
        return {}

    first, *others = show(draw, left, right).frames
    assert others == [first, first]
    assert first[0] != first[1]


def test_a_grid_of_frames_is_small():
    fig, ax = panel()

    def draw(a, b):
        plots.line(ax, a, b)
        plots.residuals(ax, range(5), range(5), a + b * np.arange(5))
        return {"a + b": f"{a + b}"}

    picture = show(draw, fig, a=Slider("a", range(15)), b=Slider("b", np.linspace(0, 1, 11)))
    assert len(picture.to_html()) < 60_000


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda ax, a: ax.set_xlim(0, a), "Limits"),
        (lambda ax, a: ax.set_title(f"{a}"), "titles"),
        (lambda ax, a: ax.lines[0].set_ydata([a, a]), "drawn once"),
    ],
)
def test_a_change_that_would_not_be_shown_is_refused(change, message):
    fig, ax = panel()
    ax.plot([0, 1])

    def draw(a):
        change(ax, a)
        return {}

    with pytest.raises(ValueError, match=message):
        show(draw, fig)


@pytest.mark.parametrize("draw", [lambda a: None, lambda a: {"a": a}, lambda a: {f"{a}": "1"}])
def test_a_readout_must_be_strings_under_fixed_labels(draw):
    with pytest.raises(ValueError, match="read-out"):
        show(draw, panel()[0])


def test_unusable_figures_and_grids_are_refused():
    solid = Figure()
    solid.add_subplot(projection="3d")
    for figures, message in [([plots.figure()[0]], "xlim"), ([solid], "flat"), ([], "figures")]:
        with pytest.raises(ValueError, match=message):
            show(lambda a: {}, *figures)
    with pytest.raises(ValueError, match="2500 frames"):
        show(dict, panel()[0], a=Slider("a", range(50)), b=Slider("b", range(50)))
    with pytest.raises(ValueError, match="Sliders"):
        show(dict, panel()[0], a=[1, 2])


@pytest.mark.parametrize(
    ("values", "start", "index"),
    [
        (np.linspace(0, 1, 11), 0.3, 3),
        (np.logspace(-16, 0, 17), 1e-15, 1),
        ([1.0, np.inf], np.inf, 1),
        (["QR", "SVD"], "SVD", 1),
    ],
)
def test_the_start_is_found_despite_rounding(values, start, index):
    assert Slider("a", values, start=start).start_index == index


@pytest.mark.parametrize(
    ("values", "options", "message"),
    [
        ([1], {}, "two values"),
        ([1, np.nan], {}, "NaN"),
        ([1, 2], {"start": 1.4}, "not one of"),
        (["QR", "SVD"], {"start": "LU"}, "not one of"),
        ([0.11, 0.12], {"format": "{:.1f}"}, "more digits"),
    ],
)
def test_bad_sliders_are_refused(values, options, message):
    with pytest.raises(ValueError, match=message):
        Slider("a", values, **options)
