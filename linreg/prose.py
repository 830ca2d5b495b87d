"""Computed numbers, tables and equations, written the way a book prints them."""

import ast
import inspect
import math
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any, SupportsFloat

from linreg.display import Display, inline_html, math_html
from linreg.printing import block, inline
from linreg.tabulation import html_table, markdown_table

if TYPE_CHECKING:
    import pandas as pd

MINUS = "−"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def num(value: SupportsFloat, decimals: int = 0) -> str:
    """A number with a fixed count of decimals and a true minus sign.

    >>> num(-1234.567, 1), num(-1e-17, 2)
    ('−1,234.6', '0.00')
    """
    # An exact tie such as 0.2875 must not round up on one processor and down on another.
    steady = float(f"{float(value):.12g}") * (1 + 1e-14) if abs(float(value)) < 1e9 else value
    return f"{float(steady):z,.{decimals}f}".replace("-", MINUS)


def usd(value: SupportsFloat, decimals: int = 0) -> str:
    """An amount in dollars. Negative ``decimals`` round to tens, hundreds and so on.

    >>> usd(238.333, 2), usd(-26035, -2)
    ('$238.33', '−$26,000')
    """
    digits = num(round(float(value), decimals)) if decimals < 0 else num(value, decimals)
    return f"{MINUS}${digits[1:]}" if digits.startswith(MINUS) else f"${digits}"


def pct(share: SupportsFloat, decimals: int = 0) -> str:
    """A share as a percentage.

    >>> pct(0.9496, 1)
    '95.0%'
    """
    return num(100 * float(share), decimals) + "%"


def sci(value: SupportsFloat, digits: int = 2) -> str:
    """A number in scientific notation, to ``digits`` significant digits.

    >>> sci(6.498e7), sci(9.2e-9, 1)
    ('6.5 × 10⁷', '9 × 10⁻⁹')
    """
    if float(value) == 0 or not math.isfinite(value):
        return num(value)
    mantissa, exponent = f"{float(value):.{digits - 1}e}".split("e")
    return f"{mantissa.replace('-', MINUS)} × 10{str(int(exponent)).translate(SUPERSCRIPTS)}"


def frac(value: Any) -> str:
    """An exact rational number as a fraction.

    >>> frac(Fraction(-19, 2))
    '−19/2'
    """
    return str(Fraction(str(value))).replace("-", MINUS)


def tex(value: Any) -> str:
    r"""An exact number, or a vector or matrix of them, as LaTeX for `equation`.

    >>> print(tex(Fraction(143, 600)))
    \frac{143}{600}
    """
    import numpy as np
    import sympy

    if np.ndim(value):
        matrix = sympy.Matrix(np.asarray(value).tolist())
        return str(sympy.latex(matrix, mat_str="bmatrix", mat_delim="", fold_short_frac=True))
    return str(sympy.latex(sympy.sympify(value)))


@dataclass(frozen=True)
class Equation(Display):
    """Displayed mathematics in parts, which wrap onto new lines on a narrow screen."""

    parts: tuple[str, ...]

    def to_html(self) -> str:
        parts = "".join(
            '<span style="display:inline-block;margin:0.4em 0.9em">'
            + math_html(r"\displaystyle " + part)
            + "</span>"
            for part in self.parts
        )
        return (
            '<div class="linreg-equation" tabindex="0" '
            f'style="text-align:center;overflow-x:auto">{parts}</div>'
        )

    def to_markdown(self) -> str:
        displays = [f"$$\n{part}\n$$" for part in self.parts]
        return displays[0] if len(displays) == 1 else block("equations", *displays)


def equation(*parts: str) -> Equation:
    """Display LaTeX that holds computed numbers.

    >>> equation(f"b = {tex(-6)}").parts
    ('b = -6',)
    """
    return Equation(parts)


@dataclass(frozen=True)
class Table(Display):
    """Rows of Markdown under a header. Columns of words go left, and of numbers right."""

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]

    def _layout(self) -> str:
        wordy = re.compile(r"^[^$]*[A-Za-z]{2}")
        columns = zip(*self.rows, strict=True) if self.rows else zip(self.header)
        return "".join("t" if any(map(wordy.match, column)) else "n" for column in columns)

    def to_html(self) -> str:
        return html_table(self.header, self.rows, self._layout(), inline_html)

    def to_markdown(self) -> str:
        return markdown_table(
            self.header, self.rows, self._layout(), lambda cell: inline(cell).replace("|", r"\|")
        )


Format = int | Callable[[Any], str]


def table(
    data: "pd.DataFrame | Mapping[str, Any]",
    formats: Format | Mapping[str, Format] = 2,
    *,
    index: bool = False,
) -> Table:
    """A table whose headings and cells may hold Markdown and ``$`` mathematics.

    Parameters
    ----------
    data
        A DataFrame, or a mapping from headings to columns.
    formats
        A count of decimals for floats, or a function such as `usd` for all numbers; or a mapping
        from headings to either. Other floats get two decimals.
    index
        Whether the row labels make a first column.

    Examples
    --------
    >>> columns = {"price": [285, 350], "share": [0.5, 0.25]}
    >>> table(columns, {"share": pct}).rows
    (('285', '50%'), ('350', '25%'))
    """
    import pandas as pd

    frame = pd.DataFrame(data)
    header = [str(name) for name in frame.columns]
    columns = [
        [
            _cell(value, formats.get(name, 2) if isinstance(formats, Mapping) else formats)
            for value in column.tolist()
        ]
        for name, column in frame.items()
    ]
    if index:
        header.insert(0, str(frame.index.name or ""))
        columns.insert(0, [str(label) for label in frame.index])
    return Table(tuple(header), tuple(zip(*columns, strict=True)))


def _cell(value: Any, form: Format) -> str:
    if isinstance(value, str | bool):
        return str(value)
    if value is None or value != value:
        return "—"
    if callable(form):
        return form(value)
    return num(value, form) if isinstance(value, float) else frac(value)


@dataclass(frozen=True)
class Source(Display):
    """Python source, highlighted."""

    code: str

    def to_html(self) -> str:
        from pygments import highlight
        from pygments.formatters import HtmlFormatter
        from pygments.lexers import PythonLexer

        spans = highlight(self.code, PythonLexer(), HtmlFormatter(nowrap=True))
        return f'<div class="highlight linreg-source"><pre tabindex="0">{spans}</pre></div>'

    def to_markdown(self) -> str:
        return f"```python\n{self.code}\n```"


def source(function: Callable[..., Any]) -> Source:
    """A function's code without its docstring, so that a page shows what really runs.

    >>> print(source(equation).code)
    def equation(*parts: str) -> Equation:
        return Equation(parts)
    """
    code = textwrap.dedent(inspect.getsource(function))
    lines = code.splitlines()
    definition = ast.parse(code).body[0]
    if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
        docstring = definition.body[0]
        del lines[docstring.lineno - 1 : docstring.end_lineno]
    return Source("\n".join(lines))
