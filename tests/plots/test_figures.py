import pytest

from linreg import plots


def test_every_panel_needs_alt_text():
    fig, _ = plots.figure()
    with pytest.raises(ValueError, match="one description for each"):
        plots.show(fig, fig, alt="Only one.")
    with pytest.raises(ValueError, match="one description for each"):
        plots.show(fig, alt=" ")


def test_alt_text_and_captions_stay_text():
    page = plots.show(plots.figure()[0], alt='"><script>', caption="<script>").to_html()
    assert "<script>" not in page


def test_a_literal_label_draws_even_if_it_looks_like_broken_mathematics():
    fig, _ = plots.figure(plots.literal(r"$\nonsense$"))
    assert plots.png_uri(fig).startswith("data:image/png")
    with pytest.raises(ValueError, match="nonsense"):
        plots.png_uri(plots.figure(r"$\nonsense$")[0])


def test_squares_are_square_on_the_page():
    fig, ax = plots.figure()
    ax.set(xlim=(0, 3000), ylim=(0, 600))
    plots.squares(ax, [1500], [400], [300])
    plots.png_uri(fig)
    box = ax.patches[0].get_window_extent()
    assert abs(box.width) == pytest.approx(abs(box.height))
