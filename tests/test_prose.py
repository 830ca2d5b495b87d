from fractions import Fraction

import numpy as np
import pytest

from linreg import prose
from linreg.display import inline_html


@pytest.mark.parametrize("noise", [-2e-16, 0, 2e-16])
def test_rounding_noise_does_not_decide_a_tie(noise):
    assert prose.num(0.2875 + noise, 3) == "0.288"
    assert prose.num(-0.2875 + noise, 3) == "−0.288"


def test_large_numbers_keep_their_digits():
    assert prose.num(123456789012345) == "123,456,789,012,345"


def test_a_table_formats_by_column_and_keeps_text_as_text():
    table = prose.table(
        {"name": ["<b>", "a|b"], "$e$": [Fraction(-3, 2), 5], "price": [1200.0, np.nan]},
        {"price": prose.usd},
    )
    assert table.rows == (("<b>", "−3/2", "$1,200"), ("a|b", "5", "—"))
    assert "<b>" not in table.to_html()
    assert r"a\|b" in table.to_markdown()


def test_money_is_not_mathematics():
    assert "math" not in inline_html("from $5 to $6, or $7–$8")
    assert inline_html("$5 buys $x$").count('class="math"') == 1


def test_print_gets_markdown_and_a_screen_gets_html(monkeypatch):
    equation = prose.equation("x < 1")
    assert "x &lt; 1" in equation._repr_mimebundle_()["text/html"]
    monkeypatch.setenv("LINREG_PRINT", "1")
    assert equation._repr_mimebundle_() == {"text/markdown": "$$\nx < 1\n$$"}
