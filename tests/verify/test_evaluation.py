"""The second opinion by itself, against values worked out by hand or by plain SymPy."""

import math
from fractions import Fraction

import numpy as np
import pytest
import sympy

from linreg import verify
from linreg.verify import arithmetic, block, derivative, eq, exp, log, relation, sqrt, total
from linreg.verify.arithmetic import Undefined, array
from linreg.verify.evaluation import Inconclusive, Instance
from linreg.verify.examples import pin

n, d, p = map(verify.size, "ndp")
i, j, t = verify.index("i", n), verify.index("j", d), verify.integer("t")
a, b = verify.scalar("a"), verify.scalar("b")
X, A = verify.matrix("X", n, d), verify.matrix("A", d, d)
y, w = verify.vector("y", n), verify.vector("w", d)
z, e = verify.random("z", mean=a, covariance=5), verify.random("e", mean=1, covariance=2)
half = Fraction(1, 2)
POINT = {
    X: [[1, 2], [3, 4], [5, 7]],
    A: [[2, 1], [5, 3]],
    y: [1, -2, 4],
    w: [3, -1],
    **{a: 4, b: -half, i: 3, j: 1, z: 6},
}
NOISE = sqrt(2) ** 2 - 2  # zero, but for its rounding


def at_point():
    return Instance({symbol: Instance({}).value(value) for symbol, value in pin(POINT)})


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (1 - a + b, Fraction(-7, 2)),
        (3 + a * b / 8, Fraction(11, 4)),
        (2 / a, half),
        (2**a, 16),
        (b**-3, -8),
        (b**0, 1),
        (b**100 * 2**100, 1),
        (X @ w, [1, 5, 8]),
        (0 - w * b, [Fraction(3, 2), -half]),
        (A.inv, [[3, -1], [-5, 2]]),
        (A**2, [[9, 5], [25, 14]]),
        (A**-1 + verify.eye(d), [[4, -1], [-5, 3]]),
        (w.pinv.T, [Fraction(3, 10), Fraction(-1, 10)]),
        (verify.ones(n) + verify.zeros(n) + verify.unit(i), [1, 1, 2]),
        (block([[A, w], [w.T, a]]), [[2, 1, 3], [5, 3, -1], [3, -1, 4]]),
        (verify.group(X[i, j]) + y[i], 9),
        (X.row(i), [5, 7]),
        (X.col(j), [1, 3, 5]),
        (total(i, i * y[i]), 9),
        (verify.mean(y), 1),
        (verify.trace(A), 5),
        (verify.squared_norm(A), 39),
        (verify.l1_norm(y), 7),
        (verify.norm(block([3, a])), 5),
        (sqrt(a / 9) + sqrt(0), Fraction(2, 3)),
        (block([verify.sign(a), verify.sign(b), verify.sign(0), abs(b)]), [1, -1, 0, half]),
        (block([verify.maximum(a, b), verify.minimum(a, b)]), [4, -half]),
        (verify.expectation(z**2 * e), 21),
        (verify.expectation(z * e, over=e), 6),
        (verify.covariance(z + e), 7),
        (verify.covariance(z + e, 3 * z), 15),
        (verify.covariance(y[i], over=i), 6),
        (verify.gradient(w.T @ A @ w, w), [6, 12]),
        (verify.hessian(w.T @ A @ w, w), [[4, 6], [6, 6]]),
        (derivative(X @ w, w), POINT[X]),
        (derivative(X @ w, w[j]), [1, 3, 5]),
        (derivative(derivative(a**3 * b**2, a), b), -48),
        (derivative(derivative(1 / a, a), a), Fraction(1, 32)),
        (derivative(sqrt(a) - abs(-a) * verify.sign(a), a), Fraction(-3, 4)),
        (derivative(log(3 * a), a), Fraction(1, 4)),
        (derivative((a * A).inv, a) * 16, [[-3, 1], [5, -2]]),
        (verify.Function("f", (a, b), a * b**2).partial(b, 3, a), 24),
        (verify.Function("f", (a, b), a**3 * b).gradient(2, 5), 60),
        (verify.Function("f", (a, b), a**3 * b).hessian(1, 5), 30),
    ],
    ids=str,
)
def test_a_formula_has_the_value_that_its_definition_gives(expr, expected):
    value = at_point().value(expr)
    assert value.tolist() == array(expected).reshape(len(value), -1).tolist()
    assert value.shape == (at_point().count(expr.rows), at_point().count(expr.cols))


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (sqrt(-b), math.sqrt(0.5)),
        (log(-b), math.log(0.5)),
        (exp(15 * a), math.exp(60)),
        (a ** Fraction(1, 3), 4 ** (1 / 3)),
        (derivative(exp(3 * a), a), 3 * math.exp(12)),
        (derivative(2**a, a), 16 * math.log(2)),
    ],
    ids=str,
)
def test_an_irrational_value_is_rounded_and_says_so(expr, expected):
    instance = at_point()
    instance.value(sqrt(a))
    assert not instance.rounded
    assert float(instance.value(total(i, expr) / n).item()) == pytest.approx(expected, rel=1e-14)
    assert instance.rounded


@pytest.mark.parametrize(
    ("expr", "trouble"),
    [
        (1 / (a - 4), Undefined),
        ((w @ w.T).inv, Undefined),
        (sqrt(b), Undefined),
        (log(a - 4), Undefined),
        (A**half, Undefined),
        (derivative(abs(a - 4), a), Undefined),
        (derivative((a * w).pinv, a), Undefined),
        (derivative(verify.expectation(z), a), Undefined),
        (derivative(z, a), Undefined),
        (a**101, Inconclusive),
        (exp(-61), Inconclusive),
        (verify.sign(NOISE), Inconclusive),
        (sqrt(NOISE), Inconclusive),
        (log(NOISE), Inconclusive),
    ],
    ids=str,
)
def test_no_value_is_made_up(expr, trouble):
    with pytest.raises(trouble):
        at_point().value(expr)


@pytest.mark.parametrize(
    ("sign", "truths"),
    [
        ("=", [False, True, False]),
        ("!=", [True, False, True]),
        ("<", [True, False, False]),
        ("<=", [True, True, False]),
        (">", [False, False, True]),
        (">=", [False, True, True]),
    ],
)
def test_each_sign_compares_exactly_and_allows_for_rounding_only_after_it(sign, truths):
    def holds(left, right):
        return at_point().holds(relation(left, sign, right))

    tiny, small = Fraction(1, 10**90), Fraction(1, 10**30)
    assert [holds(a + k * tiny, a) for k in (-1, 0, 1)] == truths
    assert [holds(sqrt(2) + k * small, sqrt(2)) for k in (-1, 1)] == truths[::2]
    for left, right in [(NOISE, 0), (10**60 * (NOISE + 1), 10**60), (exp(tiny), 1)]:
        if truths[1]:
            assert holds(left, right)
        else:
            with pytest.raises(Inconclusive):
                holds(left, right)


def test_rounding_neither_refutes_an_identity_nor_makes_a_matrix_invertible():
    with pytest.raises(Inconclusive):
        at_point().holds(eq(exp(28) ** 9 - exp(28) ** 8 * exp(4) ** 7, 0))
    with pytest.raises(Inconclusive):
        at_point().holds(verify.invertible(block([[sqrt(2), 2], [1, sqrt(2)]])))
    assert at_point().holds(verify.invertible(sqrt(2) * A))
    assert at_point().holds(verify.invertible(A / 10**50))


def test_statements_combine_as_they_read():
    true = [verify.any_of(a < 0, b < 0), verify.for_all(i, y[i] > -3), verify.nonzero(w / 99)]
    false = [
        verify.all_of(a > 0, b > 0),
        verify.for_all(i, y[i] > 0),
        verify.invertible(X @ X.T),
        verify.nonzero(0 * w),
        eq(w, block([3, 0]).T @ block([1, 0]) * verify.ones(d)),
    ]
    assert all(map(at_point().holds, true))
    assert not any(map(at_point().holds, false))


@pytest.mark.parametrize(
    "rows", [[[0, 2, 4], [1, 1, 1]], [[1, 2], [2, 4], [3, 6]], [[0, 0, 0], [0, 0, 0]], [[0, 3]]]
)
def test_elimination_agrees_with_sympy(rows):
    reduced, pivots = arithmetic.row_reduce(array(rows))
    assert (sympy.Matrix(reduced), tuple(pivots)) == sympy.Matrix(rows).rref()
    assert sympy.Matrix(arithmetic.pseudo_inverse(array(rows))) == sympy.Matrix(rows).pinv()


@pytest.mark.parametrize(
    "covariance",
    [[[2, 1], [1, 3]], [[1, 2], [2, 4]], [[0, 0], [0, half]], [[3 * half, 0], [0, 3 * half]]],
)
def test_a_distribution_has_the_stated_moments_and_is_skewed(covariance):
    mean = array([[1], [-2]])
    outcomes = arithmetic.distribution(mean, array(covariance))
    assert min(chance for chance, _ in outcomes) > 0
    assert sum(chance for chance, _ in outcomes) == 1
    assert np.array_equal(sum(chance * x for chance, x in outcomes), mean)
    assert sum(chance * (x - mean) @ (x - mean).T for chance, x in outcomes).tolist() == covariance
    assert sum(chance * (x - mean) ** 3 for chance, x in outcomes).any()


@pytest.mark.parametrize("covariance", [[[1, 0], [1, 1]], [[1, 2], [2, 3]], [[0, 1], [1, 5]]])
def test_no_distribution_has_an_impossible_covariance(covariance):
    with pytest.raises(Undefined):
        arithmetic.distribution(array([[0], [0]]), array(covariance))


def test_an_example_implies_its_sizes():
    pinned = dict(pin({verify.matrix("Z", n, p + 1): [[1, 2, 3]]}))
    assert (pinned[n].data, pinned[p].data) == (1, 2)
    assert pin({verify.matrix("S", d, d, symmetric=True): [[1, 2], [2, 1]], t: 2})
    assert pin({verify.matrix("D", d, d, diagonal=True): [[1, 0], [0, 2]]})


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        ({a: b}, "gives numbers to symbols"),
        ({a + b: 1}, "gives numbers to symbols"),
        ({i: 1}, "must also give its sizes"),
        ({verify.vector("v", n + d): [1, 2]}, "must also give its sizes"),
        ({i: 3, n: 2}, "does not reach"),
        ({i: 0, n: 2}, "not a size"),
        ({n: half}, "not a size"),
        ({t: half}, "whole number"),
        ({t: [1, 2]}, "whole number"),
        ({verify.matrix("S", d, d, symmetric=True): [[1, 2], [3, 1]]}, "not symmetric"),
        ({verify.matrix("D", d, d, diagonal=True): [[1, 2], [2, 1]]}, "not symmetric or diagonal"),
    ],
)
def test_an_example_must_fit_its_symbols(example, cause):
    with pytest.raises(ValueError, match=cause):
        pin(example)
