from fractions import Fraction

import pytest

from linreg import verify
from linreg.verify import total

n = verify.size("n")
a, b, c = map(verify.scalar, "abc")
i, x, A = verify.index("i", n), verify.vector("x", n), verify.matrix("A", n, n)
SUM = r"\sum_{i=1}^{n}"


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        (c + a - b, "c + a - b"),
        (a - (b - c), "a - (b - c)"),
        (a - -b, "a - (-b)"),
        (-(a + b) * c, "-(a + b) c"),
        (a * -b, "a (-b)"),
        (a * (b * c), "a (b c)"),
        ((a * b) ** 2, "(a b)^{2}"),
        ((-a) ** 2, "(-a)^{2}"),
        (-(a**2), "-a^{2}"),
        ((a**b) ** c, "(a^{b})^{c}"),
        (a * 2 * 3, r"a \cdot 2 \cdot 3"),
        (2 * (a / b), r"2 \cdot \frac{a}{b}"),
        (Fraction(1, 2) * a, r"\tfrac{1}{2} a"),
        ((a / b) ** 2, r"\left(\frac{a}{b}\right)^{2}"),
        (A.inv.T, r"(\mathbf{A}^{-1})^\top"),
        (verify.vector("w^*", n).T, r"(\mathbf{w}^*)^\top"),
        (total(i, x[i] + a), rf"{SUM} (x_{{i}} + a)"),
        (total(i, x[i]) * a, rf"\left({SUM} x_{{i}}\right) a"),
        (-b * total(i, x[i]) * a, rf"\left(-b {SUM} x_{{i}}\right) a"),
        (verify.define("a + b", a + b) * c, "(a + b) c"),
        (A.row(i).T @ A.col(i) * A[i, i], r"\mathbf{a}_{i}^\top \mathbf{A}_{i} a_{i i}"),
        ((A @ x)[i], r"(\mathbf{A} \mathbf{x})_{i}"),
        (verify.matrix("X_1", n, n).col(i), r"(\mathbf{X}_1)_{i}"),
        (verify.derivative(a * b, a), r"\frac{\partial}{\partial a} (a b)"),
        (verify.derivative(a, a) * b, r"\left(\frac{\partial}{\partial a} a\right) b"),
    ],
)
def test_a_formula_prints_as_written_with_the_brackets_that_it_needs(expr, printed):
    assert verify.latex(expr) == printed
