"""Building formulas: their shapes, their values, their names and what is refused."""

from fractions import Fraction

import pytest

from linreg import verify
from linreg.verify import block, relation
from linreg.verify.evaluation import Instance
from linreg.verify.examples import pin
from linreg.verify.expression import Binding, extent, replace, walk, wrap
from linreg.verify.names import ambiguity
from linreg.verify.symbols import name_binding

n, d = verify.size("n"), verify.size("d")
i, j, t = verify.index("i", n), verify.index("j", d), verify.integer("t")
a, b = verify.scalar("a"), verify.scalar("b")
X, y, w = verify.matrix("X", n, d), verify.vector("y", n), verify.vector("w", d)
S, D = verify.matrix("S", d, d, symmetric=True), verify.matrix("D", d, d, diagonal=True)
z = verify.random("z", mean=0, covariance=1)
EXAMPLE = {X: [[1, 2], [3, 4], [5, 6]], y: [7, 8, 9], w: [1, -1], i: 3, j: 2, a: 3, b: 2}


def value(expr, example=EXAMPLE):
    return Instance({s: Instance({}).value(x) for s, x in pin(example)}).value(expr).tolist()


def test_each_operator_keeps_the_order_of_its_operands():
    scalars = [a - b, 1 - a, 1 + a, a / b, 1 / a, a**b, 2**a, 2 * a, abs(b - a), a.inv]
    third = Fraction(1, 3)
    assert value(block([scalars])) == [[1, -2, 4, Fraction(3, 2), third, 9, 8, 6, 1, third]]
    assert value(block([[X[i, j], y[i], X.row(i).T, X.col(j).T]])) == [[6, 9, 5, 6, 2, 4, 6]]
    assert value(0 - X @ w) == value(-(X @ w) + 0) == value(0 + -(X @ w)) == [[1], [1], [1]]
    assert list(map(repr, [a < b, a <= b, a > b, a >= b])) == [
        "a < b",
        r"a \le b",
        "a > b",
        r"a \ge b",
    ]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: y[i, j], "not over the columns"),
        (lambda: a[i, i], "not over the rows"),
        (lambda: a.row(i), "not over the rows"),
        (lambda: a.col(i), "not over the columns"),
        (lambda: y[j], "not over the rows"),
        (lambda: X[i], "not a scalar"),
        (lambda: y[t], "not an index"),
        (lambda: y[1], "not an index"),
        (lambda: X @ y, "cannot multiply"),
        (lambda: y + 1, "differ in shape"),
        (lambda: X.inv, "not square"),
        (lambda: a + True, "not exact"),
        (lambda: a + 0.5, "not exact"),
        (lambda: a + (a > 0), "is a statement"),
        (lambda: a + verify.nonzero(y), "is a statement"),
        (lambda: y <= y, "not a scalar"),
        (lambda: relation(a, "=>", b), "alternates"),
        (lambda: relation(a, "<", b, "<"), "alternates"),
        (lambda: extent(0), "not a size"),
        (lambda: extent(Fraction(3, 2)), "not a size"),
        (lambda: extent(a), "not a size"),
        (lambda: extent(100, 1), "above the limit"),
        (lambda: verify.matrix("A", n, d, semidefinite=True), "cannot be symmetric"),
        (lambda: verify.random("u", mean=z, covariance=1), "must not depend"),
        (lambda: verify.random("u", mean=0, covariance=y[i]), "must not depend"),
        (lambda: verify.random("u", n, mean=w, covariance=0), "differ in shape"),
        (lambda: verify.random("u", n, mean=0, covariance=1), "differ in shape"),
        (lambda: block([]), "at least one entry"),
        (lambda: block([[]]), "at least one entry"),
        (lambda: block([[1, 2], [3]]), "do not line up"),
        (lambda: verify.Function("f", a, a)(a, b), "takes 1 arguments"),
        (lambda: verify.Function("f", w, w)(a), "differ in shape"),
        (lambda: verify.Function("f", n, n)(1), "cannot be a parameter"),
        (lambda: verify.Function("f", i, i)(1), "cannot be a parameter"),
        (lambda: verify.Function("f", z, z)(1), "cannot be a parameter"),
        (lambda: verify.Function("f", 2 * a, a)(1), "cannot be a parameter"),
        (lambda: verify.derivative(a, t), "cannot differentiate"),
        (lambda: verify.derivative(a, X), "cannot differentiate"),
        (lambda: verify.derivative(X, w), "cannot differentiate"),
        (lambda: pin({2 * a: 1}), "gives numbers to symbols"),
        (lambda: pin({a: b}), "gives numbers to symbols"),
        (lambda: pin({i: 1}), "must also give its sizes"),
        (lambda: pin({n: 2, i: 3}), "does not reach"),
        (lambda: pin({n: 2, i: 0}), "not a size"),
        (lambda: pin({n: 0}), "not a size"),
        (lambda: pin({n: 3, y: [1, 2]}), "wrong size"),
        (lambda: pin({y: [[1, 2]]}), "wrong size"),
        (lambda: pin({t: Fraction(1, 2)}), "whole number"),
        (lambda: pin({S: [[1, 2], [3, 4]]}), "not symmetric"),
        (lambda: pin({D: [[1, 2], [2, 1]]}), "not symmetric or diagonal"),
    ],
)
def test_what_makes_no_sense_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_sizes_have_one_form():
    assert extent(1 + n, d + 2) == d + n + 3
    assert extent(99, 1) == wrap(100)
    assert (X.pinv.shape, X.T.shape, (y.T @ y).shape) == ((d, n), (d, n), None)
    assert verify.derivative(X @ w, w).shape == verify.derivative(X, a).shape == (n, d)


def test_an_example_implies_its_sizes():
    assert value(block([n, d])) == [[3], [2]]
    assert value(n, {verify.vector("v", n + 2): [1, 2, 3]}) == [[1]]
    assert value(t * S + D, {t: 2, S: [[1, 2], [2, 3]], D: [[1, 0], [0, 2]]}) == [[3, 4], [4, 8]]


def test_a_bound_symbol_is_neither_free_nor_replaced():
    k, whole = verify.index("k", n), verify.total(i, a * y[i])
    assert whole.free == {a, y, n}
    assert replace(whole + i, i, k) == whole + k
    assert verify.Function("f", a, a * y)(b).free == {b, y, n}
    assert list(walk(a * b + a)) == [a, b, a * b, a * b + a]


def test_a_function_takes_its_arguments_together():
    f = verify.Function("f", (a, b), a**3 * b)
    found = [f(b, a), f.gradient(a, b), f.hessian(a, b), f.partial(b), f.partial(b, 1, 0)]
    assert value(block([found])) == [[24, 54, 36, 27, 1]]
    assert repr(f(b, a) ** 2) == "f(b, a)^{2}"
    assert repr(f.gradient(a, b) * f.hessian(a, b) * a) == r"\nabla f(a, b) \nabla^2 f(a, b) a"
    assert repr(f.partial(b) * a) == r"\left(\frac{\partial}{\partial b} f(a, b)\right) a"


def test_parts_print_in_the_books_notation():
    assert list(map(repr, [X[i, j], X.row(i), X.col(j), (2 * y)[i] ** 2, (2 * X).row(i)])) == [
        "x_{i j}",
        r"\mathbf{x}_{i}",
        r"\mathbf{X}_{j}",
        r"((2 \mathbf{y})_{i})^{2}",
        r"(2 \mathbf{X})_{i\cdot}^\top",
    ]
    assert repr(verify.matrix("X_1", n, d).col(j)) == r"(\mathbf{X}_1)_{j}"
    assert repr(verify.vector(r"\hat{\mathbf{y}}", n)[i]) == r"\hat{y}_{i}"
    assert repr(verify.define("m", a) * verify.define("g", y)) == r"m \mathbf{g}"


def test_a_name_holds_together_unless_it_has_a_sign_or_a_superscript():
    names = {
        Binding.ATOM: ["w_{t+1}", "f(a - b)", "E[a^2]", "w_{(a)^{2}}", "w_+"],
        Binding.POWER: ["w^*", "w'", "X^+"],
        Binding.SUM: ["a - b", "f(a) + b", "w_{t}+v"],
    }
    for binding, written in names.items():
        assert {name_binding(name) for name in written} == {binding}


def test_only_different_things_may_not_share_a_name():
    assert "$y_{i}$" in ambiguity(verify.scalar("y_i") + y[i])
    assert ambiguity(a + verify.scalar("a", positive=True))
    assert ambiguity(verify.scalar("a b"), verify.scalar("ab"))
    assert ambiguity(verify.eye(n), verify.matrix("I", n, n))
    assert ambiguity(verify.define("m", a), verify.define("m", b))
    assert not ambiguity(verify.eye(n), verify.eye(d), verify.ones(n), verify.ones(d))
    assert not ambiguity(verify.define("m", a), verify.define("m", verify.group(a)))
    assert not ambiguity(verify.mean(y), verify.mean(w))


def test_declarations_keep_what_was_declared():
    assert verify.vector("v", verify.size("m") + 1).rows == verify.size("m") + 1
    assert verify.decide(verify.scalar("g", nonnegative=True) >= 0).outcome == "proved"
    assert verify.decide(verify.scalar("g") >= 0).outcome == "refuted"
    assert repr(verify.random("u", n, mean=0, covariance=verify.eye(n))) == r"\mathbf{u}"
    c = verify.scalar("c", positive=True, nonnegative=True)
    assert value(verify.derivative(c**2, c), {c: 3}) == [[6]]


def test_a_symbol_is_replaced_where_it_is_the_only_one():
    assert replace(2 * a, a, b) == 2 * b


def test_one_relation_may_hold_every_sign():
    chain = relation(1, "=", 1, "!=", 2, "<", 3, "<=", 3, ">", 2, ">=", 2)
    assert Instance({}).holds(chain)


def test_functions_clash_only_if_their_headings_do():
    f, g = verify.Function("f", a, a), verify.Function("g", w, w)
    assert not ambiguity(f(b), g(w))
    one, other = (verify.Function("f", (a, b), body) for body in (a, b))
    assert "$f(a, b)$" in ambiguity(one(1, 2), other(3, 4))


def test_a_zero_on_the_left_takes_the_shape_of_the_right():
    assert relation(0, "=", y).args[0] == verify.zeros(n)
