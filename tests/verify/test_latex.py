from fractions import Fraction

import pytest

from linreg import verify
from linreg.verify import total
from linreg.verify.expression import wrap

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


def test_each_operation_has_its_own_notation():
    half, X, bold_x = Fraction(1, 2), verify.matrix("X", n, 2), r"\mathbf{x}"
    f, z = verify.Function("f", (a, b), a * b), verify.random("z", mean=0, covariance=1)
    for expr, printed in [
        (a + -2, "a + (-2)"),
        (a + (b + c), "a + (b + c)"),
        (-2 * a * b, "-2 a b"),
        (a + -2 * b, "a + (-2 b)"),
        (a * (-half), r"a (-\tfrac{1}{2})"),
        (2 * (half + a), r"2 (\tfrac{1}{2} + a)"),
        (a * half, r"a \cdot \tfrac{1}{2}"),
        (half * (a / b), r"\tfrac{1}{2} \cdot \frac{a}{b}"),
        (a * (b / c), r"a \frac{b}{c}"),
        (2**a * wrap(half) ** a, r"2^{a} (\tfrac{1}{2})^{a}"),
        (a**half, r"a^{\frac{1}{2}}"),
        (-total(i, x[i]) * a, rf"\left(-{SUM} x_{{i}}\right) a"),
        (b * total(i, x[i]) * a, rf"\left(b {SUM} x_{{i}}\right) a"),
        (A.pinv - verify.eye(n), r"\mathbf{A}^+ - \mathbf{I}"),
        (abs(a) ** 2, r"\lvert a \rvert^{2}"),
        (abs(a / b), r"\left\lvert \frac{a}{b}\right\rvert"),
        (verify.sqrt(a) ** 2, r"(\sqrt{a})^{2}"),
        (verify.log(a / b), r"\log\left(\frac{a}{b}\right)"),
        (verify.norm(x / a), rf"\left\lVert \frac{{{bold_x}}}{{a}}\right\rVert"),
        (verify.squared_norm(X), r"\lVert \mathbf{X} \rVert_F^2"),
        (verify.mean(2 * x), rf"\overline{{2 {bold_x}}}"),
        (verify.vector(r"\hat{\mathbf{y}}", n)[i], r"\hat{y}_{i}"),
        (verify.vector(r"\boldsymbol{\varepsilon}", n)[i], r"\varepsilon_{i}"),
        ((2 * A).row(i), r"(2 \mathbf{A})_{i\cdot}^\top"),
        ((2 * A).col(i), r"(2 \mathbf{A})_{i}"),
        (verify.vector("xy", n) + verify.define("v", x), r"xy + \mathbf{v}"),
        (verify.scalar("a_{t+1}") * verify.scalar("b_+") ** 2, "a_{t+1} b_+^{2}"),
        (verify.scalar("f(a^{2} + 1)") ** 2, "f(a^{2} + 1)^{2}"),
        (verify.scalar("a'") ** 2, "(a')^{2}"),
        (
            verify.block([[a, b, c], [1, 2, 3]]),
            r"\begin{bmatrix} a & b & c \\ 1 & 2 & 3 \end{bmatrix}",
        ),
        (f(b, a) ** 2, "f(b, a)^{2}"),
        (f.gradient(a, b) ** 2 * f.hessian(a, b) * c, r"(\nabla f(a, b))^{2} \nabla^2 f(a, b) c"),
        (f.partial(b) * c, r"\left(\frac{\partial}{\partial b} f(a, b)\right) c"),
        (verify.derivative(total(i, a), a), rf"\frac{{\partial}}{{\partial a}} {SUM} a"),
        (verify.expectation(z), r"\mathbb{E}[z]"),
        (verify.covariance(z * x), rf"\operatorname{{Cov}}(z {bold_x})"),
        (verify.covariance(z, a), r"\operatorname{Cov}(z, a)"),
        (verify.relation(a, "!=", b, ">=", c), r"a \ne b \ge c"),
        (
            verify.all_of(a > 0, verify.any_of(b > 0, c > 0)),
            r"a > 0 \quad\text{and}\quad (b > 0 \quad\text{or}\quad c > 0)",
        ),
    ]:
        assert verify.latex(expr) == printed
        assert expr._repr_latex_() == f"${printed}$"
