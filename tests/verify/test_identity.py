"""The public entry point, on SymPy's expressions, and the traps that SymPy sets."""

import pytest
import sympy

from linreg import verify
from linreg.verify.from_sympy import Importer

n, p = sympy.symbols("n p", integer=True, positive=True)
a, b, eta = sympy.symbols("a b eta")
X, A, B = (
    sympy.MatrixSymbol("X", n, p),
    sympy.MatrixSymbol("A", p, p),
    sympy.MatrixSymbol("B", p, p),
)
w, y = sympy.MatrixSymbol("w", p, 1), sympy.MatrixSymbol("y", n, 1)
i, x = sympy.Symbol("i", integer=True), sympy.IndexedBase("x")
G, I = X.T * X, sympy.Identity(p)
H = X * G.I * X.T


def outcome(lhs, rhs, **options):
    try:
        return verify.identity(lhs, rhs, **options).outcome
    except verify.NotProved as failure:
        return failure.result.outcome if failure.result else str(failure)


@pytest.mark.parametrize(
    ("lhs", "rhs", "invertible"),
    [
        ((a + b) ** 2, a**2 + 2 * a * b + b**2, []),
        ((a**2 - 1) / (a - 1), a + 1, [a - 1]),
        (sympy.Abs(a) ** 2, a**2, []),
        (sympy.Max(a, b) + sympy.Min(a, b), a + b, []),
        (sympy.Derivative(a**3 * b, a), 3 * a**2 * b, []),
        (
            sympy.Sum((x[i] - a) ** 2 - x[i] ** 2, (i, 1, n)),
            n * a**2 - 2 * a * sympy.Sum(x[i], (i, 1, n)),
            [],
        ),
        ((y - X * w).T * (y - X * w), y.T * y - 2 * w.T * X.T * y + w.T * G * w, []),
        (H * H, H, [G]),
        (sympy.Trace(H), p, [G]),
        (X.T * (y - H * y), sympy.ZeroMatrix(p, 1), [G]),
        ((G + a * I).I * G, I - a * (G + a * I).I, [G + a * I]),
        ((A.T * A).I * A.T, A.I, [A.T * A]),
        (A.I - B.I, A.I * (B - A) * B.I, [A, B]),
        (sympy.Inverse(A * B), B.I * A.I, [A, B]),
    ],
)
def test_true_identities_are_proved(lhs, rhs, invertible):
    assert outcome(lhs, rhs, invertible=invertible) == "proved"


@pytest.mark.parametrize(
    ("lhs", "rhs"),
    [((a + b) ** 2, a**2 + b**2), (A * B, B * A), (A.T, A), (sympy.sqrt(a**2), a), (1, 2)],
)
def test_false_identities_are_refuted(lhs, rhs):
    assert outcome(lhs, rhs) == "refuted"


def test_a_counterexample_really_is_one():
    with pytest.raises(verify.NotProved) as failure:
        verify.identity((a + b) ** 2, a**2 + b**2)
    first, second, left, right = (x.data for x in failure.value.result.counterexample.values())
    assert left == (first + second) ** 2 != first**2 + second**2 == right


def test_an_inverse_must_be_declared():
    assert outcome(H.T, H) == "undecided"
    assert outcome(H.T, H, invertible=[A]) == "undecided"
    shown = verify.identity(H.T, H, invertible=[G]).to_markdown()
    assert r"\mathbf{X}^\top \mathbf{X} \text{ is invertible}" in shown


def test_an_inverse_that_cannot_exist_proves_nothing():
    wide = sympy.MatrixSymbol("W", 2, 3)
    gram = wide.T * wide
    assert outcome(gram.I.T, gram.I, invertible=[gram]) == "undecided"


def test_fixed_sizes_are_not_labelled_as_all_sizes():
    M = sympy.Matrix([[a, 1], [0, b]])
    assert outcome(M * M.inv(), sympy.eye(2), invertible=[M]) == "checked"
    S = sympy.Matrix([[a, 1], [1, b]])
    assert outcome(S.inv().T, S.inv(), invertible=[S]) == "checked"  # it divides by ab − 1
    C = sympy.MatrixSymbol("C", 3, 2)
    assert outcome((C.T * C).T, C.T * C) == "checked"


def test_a_derivative_keeps_its_transpose(book):
    slope = verify.derivative((book.a * book.A).T, book.a)
    assert outcome(slope, book.A.T) == "proved"
    assert outcome(slope, book.A) == "refuted"
    assert outcome(sympy.Derivative(sympy.Transpose(eta * A), eta), A.T) == "proved"


def test_the_gradient_of_a_one_by_one_product_is_not_zero(book):
    assert outcome(verify.gradient(book.w.T @ book.w, book.w), 0) == "refuted"
    assert outcome(sympy.Derivative(w.T * w, w), 2 * w) == "proved"
    assert outcome(sympy.Derivative((w.T * w)[0, 0], w), 0) != "proved"


def test_symmetry_is_used_only_where_it_is_declared(book):
    S = verify.matrix("S", book.d, book.d, symmetric=True)
    assert outcome(S.T, S) == "proved"
    assert outcome((S @ book.G).T, S @ book.G) == "refuted"


def test_an_inverse_does_not_cancel_as_it_is_built(book):
    product = book.G.inv @ book.X.T @ book.X
    assert outcome(product, verify.eye(book.d)) == "undecided"
    assert outcome(product, verify.eye(book.d), invertible=[book.G]) == "proved"


def test_a_structural_comparison_is_not_taken_for_a_statement(book):
    with pytest.raises(ValueError, match=r"eq\(a, b\)"):
        verify.check(book.w == book.w)
    with pytest.raises(TypeError, match="no truth value"):
        verify.check(0 < book.a < 1)


def test_a_zero_matrix_equals_zero():
    assert outcome(sympy.ZeroMatrix(p, p), 0) == "proved"
    assert outcome(A, 0) == outcome(A, sympy.S.Zero) == "refuted"


def test_two_symbols_cannot_share_a_name(book):
    assert "both called" in outcome(sympy.Symbol("a", positive=True), a)
    twin = verify.define("w", book.v)
    assert "both called" in verify.decide(verify.eq(twin + book.w, book.v + book.w)).label


@pytest.mark.parametrize(
    ("lhs", "rhs", "cause"),
    [
        (X, X.T, "differ in shape"),
        (0.1 * a, a / 10, "Float"),
        (0.5, 0.5, "not exact"),
        ("a", a, "not exact"),
        (sympy.sin(a), a, "no rule for sin"),
        (sympy.I * a, a, "no rule"),
        (sympy.log(p, 2, evaluate=False), sympy.log(p), "no rule for log"),
        (A[0, 0], A, "no rule"),
        (sympy.Symbol("c", imaginary=True), a, "not real"),
        (sympy.Sum(x[i], (i, 2, n)), a, "from 0 or 1"),
        (sympy.Sum(x[i], (i, 1, n)), sympy.Sum(x[i], (i, 1, p)), "one range"),
        (sympy.Sum(x[i, i], (i, 1, n)), a, "one index"),
        (x[i], a, "a sum must run over it"),
        (sympy.Sum(x[i], (i, 1, n)), sympy.Sum(x[p], (p, 0, n - 1)), "both called"),
        (sympy.MatrixSymbol("C", 500, 500), 0, "limit"),
    ],
)
def test_what_cannot_be_checked_is_refused_with_its_cause(lhs, rhs, cause):
    assert cause in outcome(lhs, rhs)


def test_an_enormous_power_is_refused_at_once():
    assert outcome(a ** (10**9), a ** (10**9)) == "undecided"


def test_a_formula_is_read_as_sympy_means_it():
    size, bold_A = sympy.Symbol("m"), r"\mathbf{A}"
    for formula, printed in [
        (a - 1, "-1 + a"),
        (sympy.Add(a, -1, 0, sympy.S.Half, evaluate=False), r"a - 1 + 0 + \tfrac{1}{2}"),
        (a - b / 2, r"a - \tfrac{1}{2} b"),
        (a - b, "a - b"),
        (a ** sympy.Rational(3, 2), r"(\sqrt{a})^{3}"),
        (sympy.sqrt(a), r"\sqrt{a}"),
        (a ** sympy.Rational(1, 3), r"a^{\frac{1}{3}}"),
        (sympy.exp(sympy.sign(sympy.log(eta))), r"\exp(\operatorname{sign}(\log(\eta)))"),
        (sympy.Max(a, b, eta), r"\max(\max(a, b), \eta)"),
        (sympy.Min(a, b), r"\min(a, b)"),
        (A**3, bold_A + "^{3}"),
        (A.I, bold_A + "^{-1}"),
        (sympy.OneMatrix(n, p) + X, r"\mathbf{X} + \mathbf{1} \mathbf{1}^\top"),
        (sympy.MatrixSymbol("c", 1, 1)[0, 0], r"\mathbf{c}"),
        (
            sympy.BlockMatrix([[A, w]]),
            rf"\begin{{bmatrix}} {bold_A} & \mathbf{{w}} \end{{bmatrix}}",
        ),
        (sympy.Sum(i * x[i], (i, 1, size)), r"\sum_{i=1}^{m} i x_{i}"),
        (sympy.Sum(i * x[i], (i, 0, size - 1)), r"\sum_{i=1}^{m} (i - 1) x_{i}"),
        (sympy.Sum(a, (i, 0, size)), r"\sum_{i=1}^{m + 1} a"),
    ]:
        assert repr(Importer(formula).convert(formula)) == printed


def test_a_symbol_keeps_its_sign_and_gains_none():
    for assumptions, expected in [
        ({}, verify.scalar("k")),
        ({"integer": True}, verify.scalar("k")),
        ({"positive": True}, verify.scalar("k", positive=True)),
        ({"nonnegative": True}, verify.scalar("k", nonnegative=True)),
        ({"nonnegative": True, "integer": True}, verify.integer("k")),
        ({"positive": True, "integer": True}, verify.size("k")),
    ]:
        assert Importer().convert(sympy.Symbol("k", **assumptions)) == expected


def test_the_derivative_of_a_vector_is_laid_out_as_in_sympy():
    assert (A * w).diff(w) == A.T
    assert outcome(sympy.Derivative(A * w, w), A.T) == "proved"
    assert outcome(sympy.Derivative(a * w, a), w) == "proved"


def test_a_derivative_of_unknown_order_is_undecided():
    u, order = sympy.symbols("u m")
    with pytest.raises(verify.NotProved, match="unknown order"):
        verify.identity(sympy.Derivative(u**3, (u, order)), 0)
