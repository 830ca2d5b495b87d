"""The parts of the prover by themselves, with no instance to cover for them."""

from fractions import Fraction

import pytest
import sympy

from linreg import verify
from linreg.verify import block, derivative, eq, exp, invertible, log, relation, sqrt, total, trace
from linreg.verify.evaluation import Instance
from linreg.verify.evident import is_nonnegative, requirements, whole_exponent
from linreg.verify.expression import wrap
from linreg.verify.instances import instances
from linreg.verify.lowering import Unsupported, lower
from linreg.verify.normal_form import NormalForm
from linreg.verify.prover import Prover
from linreg.verify.scalars import Condition, Facts, apply, simplify
from linreg.verify.termwise import term_of
from linreg.verify.words import Algebra

n, d = verify.size("n"), verify.size("d")
i, k, j, t = verify.index("i", n), verify.index("k", n), verify.index("j", d), verify.integer("t")
a, b, c = verify.scalar("a"), verify.scalar("b"), verify.scalar("c", positive=True)
g = verify.scalar("g", nonnegative=True)
x, y, w, I = verify.vector("x", n), verify.vector("y", n), verify.vector("w", d), verify.eye(n)
A, B, X = verify.matrix("A", n, n), verify.matrix("B", n, n), verify.matrix("X", n, d)
P, V = verify.matrix("P", n, n, semidefinite=True), verify.matrix("V", n, n, orthonormal=True)
D, E = (verify.matrix(name, n, n, diagonal=True) for name in "DE")
z = verify.random("z", mean=b, covariance=c)
half = Fraction(1, 2)


def test_what_is_evidently_not_negative():
    sums = [total(i, abs(x[i])), verify.expectation(z**2), n * c + g / 2]
    squares = [x.T @ y * (x.T @ y).T, x.T @ P @ x, trace(X @ X.T), trace(X.T @ X), a**-2, a**4]
    for expr in [wrap(0), sqrt(a), exp(a), *sums, *squares]:
        assert is_nonnegative(lower(expr)), expr
    others = [
        wrap(-half),
        a,
        -c,
        a**3,
        a**t,
        a**half,
        log(c),
        c + a,
        c / a,
        total(i, x[i]),
        x @ x.T,
    ]
    for expr in [
        *others,
        x.T @ y,
        x.T @ A @ x,
        x.T @ P @ y,
        trace(A),
        trace(A @ A),
        trace(A + A.T),
    ]:
        assert not is_nonnegative(lower(expr)), expr


def test_where_each_operation_is_defined():
    for expr, needed in [
        (a / b, [relation(b, "!=", 0)]),
        (A.inv, [invertible(A)]),
        (sqrt(a), [a >= 0]),
        (log(a), [a > 0]),
        (a**b, [a > 0]),
        (A**-1, [invertible(A)]),
        (a ** (t - 1), [relation(a, "!=", 0)]),
        *((expr, []) for expr in (a**0, a**t, A**b, exp(a), A.pinv)),
    ]:
        assert requirements(expr) == needed, expr


def test_which_exponents_are_whole():
    for exponent, parts in [
        (2 * (t + 3) - 1, ([t, t], 5)),
        (n + t, ([n, t], 0)),
        (0 * t, ([], 0)),
        (100 * t, ([t] * 100, 0)),
    ]:
        assert whole_exponent(exponent) == parts
    for exponent in (wrap(half), a, -t, -2 * t, t * n, t + a, a + t, 2 * a, t / 2, 10**9 * t):
        assert whole_exponent(exponent) is None, exponent


def values_on_an_instance(*formulas):
    (values,) = instances(block([verify.squared_norm(f) for f in formulas]), (), (), 1)
    return [Instance(values).value(formula).astype(float) for formula in formulas]


@pytest.mark.parametrize(
    "body",
    [
        -trace(c * A).T + 1,
        block([[c, c**3], [c**1, 1 / c]]),
        total(i, x[i] * c**2) * c,
        verify.expectation(verify.random("z", mean=b, covariance=2) ** 2 * c**2),
        (c + 3) / (c**2 + 1),
        (c * I + A @ A.T).inv,
        (c * A + B) ** 3,
        (3 * c) ** Fraction(3, 2) + (2 * c) ** -2 + c**0,
        (2 * c) ** (3 * c),
        *(f(c**2 + 1, 3 * c + 4) for f in (verify.maximum, verify.minimum)),
        *(f(3 * c + 1) for f in (sqrt, log, exp)),
        *(f(-3 * c) for f in (abs, verify.sign)),
    ],
    ids=str,
)
def test_the_rules_of_differentiation_agree_with_dual_numbers(body):
    by_rule, by_definition = values_on_an_instance(lower(derivative(body, c)), derivative(body, c))
    assert by_rule == pytest.approx(by_definition, rel=1e-14)


def test_what_cannot_be_written_out_is_left_alone():
    in_mean = verify.Function("f", b, z)
    in_expectation = verify.Function("f", a, verify.expectation(a * z))
    slopes = derivative(verify.expectation(z), b), derivative((a * A) ** t, a)
    for expr in (in_mean(a), in_expectation(z), *slopes):
        with pytest.raises(Unsupported):
            lower(expr)
        assert verify.decide(eq(expr, expr)).outcome == "undecided"
    assert lower(in_expectation(2)) == lower(verify.expectation(2 * z))
    assert lower(verify.Function("f", a, a * z)(z)) == z * z


@pytest.mark.parametrize(
    "expr",
    [
        total(i, abs(x[i])) / c - a,
        a * total(i, x[i]) * b + total(j, w[j]),
        trace(A) * a + b * trace(X.T @ X),
        w.T @ (X.T @ y) + (X @ w).T @ (A @ y) + w.T @ w,
        (X @ w).T @ X @ w + (a * x).T @ y,
    ],
    ids=str,
)
def test_the_terms_add_up_to_the_whole(expr):
    terms, whole = values_on_an_instance(total(k, term_of(lower(expr), k)), expr)
    assert terms == whole


def test_each_part_gives_the_term_that_one_would_write():
    u, moment = verify.unit(k), lower(verify.expectation(z**4))
    for expr, term in [
        (a * total(i, abs(x[i])), a * abs(x[k])),
        (total(i, abs(x[i])) * a, abs(x[k]) * a),
        (a * trace(A), a * A[k, k]),
        (a * (x.T @ y), a * ((x.T @ u) * y[k])),
        ((X @ w).T @ X @ w, (w.T @ X.T @ u) * (u.T @ (X @ w))),
        (wrap(0), wrap(0)),
    ]:
        assert term_of(lower(expr), k) == lower(term), expr
    assert term_of(a * moment - b + total(i, i), z) == a * z**4 - b + total(i, i)


TRUE = [
    *((invertible(M),) for M in (I, V, 2 * I, c * V.T, -V / 3, V.inv**2)),
    (invertible(A.T), invertible(A @ B)),
    (invertible(B + A), invertible(A + B)),
    (invertible(A.T + B.T), invertible(A + B)),
    (invertible(B), eq(A @ B, I)),
    (eq(x, 0), eq(A @ x, 0), invertible(A)),
    (eq(x.T, 0), eq(x.T @ A, 0), invertible(A)),
    (eq(x, y), eq(verify.squared_norm(x - y), 0)),
    (eq(A.inv @ x, B @ x), eq(A.inv, B)),
    (eq(A.pinv @ x, B @ x), eq(A.pinv, B)),
    (eq(A.pinv @ A @ A.pinv, A.pinv),),
    (eq((A.pinv @ A).T, A.pinv @ A),),
    (eq(D @ E, E @ D),),
    (eq(A @ A**t, A**t @ A),),
    (eq(A**-2 @ A, A.inv), invertible(A)),
    (eq(a.inv * a, 1), a > 0),
    (eq(verify.ones(1) * verify.unit(verify.index("h", 1)), 1),),
    (eq(trace(verify.eye(n + 2)), n + 2),),
    (eq(block([x, a]).T @ block([y, b]), x.T @ y + a * b),),
    (eq(block([[A, x]]) @ block([y, a]), A @ y + a * x),),
    (eq(trace(block([[A, x], [y.T, a]])), trace(A) + a),),
    (eq(c**t * c, c ** (t + 1)),),
    (eq((c**a) ** 2, c ** (2 * a)),),
    (verify.all_of(n >= 1, g >= 0, t >= 0, c > 0),),
    (verify.any_of(verify.all_of(a > 0, 2 * a > 0), relation(a, "<=", 0, "<", 1)),),
    (verify.for_all(i, x[i] >= 0), verify.for_all(k, x[k] > 1)),
    (a > 0, verify.any_of(a > 1, a > 2)),
    (verify.nonzero(a), 1 / a > 0),
    (a >= 0, verify.squared_norm(x - y) <= a),
    (trace(X.T @ X - w @ w.T) + w.T @ w >= 0,),
    (verify.expectation(abs(z)) >= verify.expectation(z * verify.sign(z)),),
    (verify.expectation(z**4) >= verify.expectation(z**4 - abs(z)),),
    (x.T @ y >= 0, verify.for_all(i, x[i] * y[i] >= 0)),
    (invertible(V / a), verify.nonzero(a)),
    (eq(verify.ones(n).T @ verify.ones(n), n),),
    (eq(verify.squared_norm(block([x, y])), x.T @ x + y.T @ y),),
    (eq((A + B) ** t, (B + A) ** t),),
    (eq((A + B).pinv, (B + A).pinv),),
    (eq(a**100, (a**10) ** 10),),
    (eq((2 * c) ** t, 2**t * c**t),),
    (c**a > -abs(b),),
    (eq(total(i, abs(x[i] - a)), total(i, abs(a - x[i]))),),
    (eq(derivative(log(c), c), 1 / c),),
    (eq(verify.Function("f", a, b)(1 / c), b),),
    (exp(a) > -abs(b),),
    (eq(verify.group(A @ B) @ x, A @ (B @ x)),),
    (verify.all_of(eq(A @ x, 0), eq(x, x)), verify.all_of(eq(x, 0), a > 0)),
    (eq(verify.Function("f", a, b)(a + 1), b),),
    (eq(derivative(a**-2, a), -2 / a**3), a < 0),
    (eq(a / 1, a),),
    (eq(a, 0), eq(a * I, 0)),
    (x.T @ A.T @ P @ A @ x >= 0,),
]
FALSE = [
    (x.T @ P @ D @ P @ x >= 0,),
    (j <= n, verify.for_all(i, i <= n)),
    (verify.for_all(i, verify.for_all(k, x[i] <= x[k])),),
    (a < 0, verify.for_all(i, total(k, abs(x[i] - x[k])) > a)),
    (total(i, abs(x[i])) > total(i, abs(y[i])) - 1,),
    (eq(total(i, abs(x[i])), 0),),
    (a < a,),
    (eq(a + 1, a),),
    (eq(c**t, c * t),),
    (eq(verify.sign(-a), verify.sign(a)),),
    (eq(derivative(verify.sign(a), a), 0),),
    (eq(A**0 @ x, 0), eq(A @ x, 0)),
    (eq(x, 0), eq(A @ B, 0)),
    (verify.any_of(relation(0, "<", c, "<", 1), c < 0),),
    *((invertible(M),) for M in (0 * I, g * I, A, V**a, V + I, x @ y.T)),
    (invertible(A), eq(A @ B, V)),
    (invertible(A), eq(A + B, I)),
    (invertible(A), eq(B @ B, I)),
    (invertible(A), invertible(X.T @ A @ X)),
    (invertible(A), invertible(A + B)),
    (eq(a, 0), a >= 0),
    (eq(a, 0), eq(a, a * b)),
    (eq(D @ A, A @ D),),
    (eq(A @ verify.unit(i), A[i, i] * verify.unit(i)),),
    (eq(A.inv.T, A.inv), invertible(A)),
    (eq(A**t, A**n),),
    (eq(A.inv, B.inv), invertible(A), invertible(B)),
    (eq(A**half, A**half),),
    (eq(a / (b - b), 0),),
    (g > 0,),
    (n >= 2,),
    (verify.all_of(c > 0, a > 0),),
    (verify.for_all(i, x[i] > 0), x[i] > 0),
    (verify.for_all(i, verify.all_of(c > 0, x[i] > 0)),),
    (w[j] > 0, verify.for_all(i, x[i] > 0)),
    (a >= 0, verify.any_of(eq(a, -12345), sqrt(a) * sqrt(a) > 1)),
    (eq(derivative(log(a), a) * a, 1), verify.nonzero(a)),
    (eq(verify.Function("f", a, b)(1 / a), b),),
    (eq(x, y), eq(A @ x, 0), eq(x * a / (y.T @ A @ x), y)),
    (eq(verify.expectation(z**2), b**2),),
    (eq(total(i, i), n),),
    (eq(total(i, x[i] ** 3), total(i, x[i] ** 2)),),
]


def test_three_nested_sums_keep_their_indexes_apart():
    m = verify.index("m", n)
    nested = total(i, total(k, total(m, x[i] * abs(y[k] - x[m]))))
    renamed, written = values_on_an_instance(lower(nested), nested)
    assert renamed == written


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: str(claim[0]))
def test_the_prover_alone_accepts(prover_accepts, claim):
    assert prover_accepts(*claim)


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: str(claim[0]))
def test_the_prover_alone_rejects(prover_accepts, claim):
    assert not prover_accepts(*claim)


def test_the_prover_says_what_stopped_it():
    assert "is not declared invertible" in Prover(eq(A.inv, A.inv), ()).obstacle()
    assert r"it needs $b \ne 0$" in Prover(eq(a / b, a / b), ()).obstacle()
    assert "found no proof" in Prover(eq(a, b), ()).obstacle()


r, s = sympy.symbols("r s", real=True)
POINTS = [sympy.Rational(m, 4) for m in (-6, -4, -2, 0, 1, 2, 4, 5, 6, 12)]


@pytest.mark.parametrize(
    ("unknown", "function"),
    [
        (sympy.exp(r), sympy.exp),
        (sympy.log(r), sympy.log),
        (sympy.sqrt(r), sympy.sqrt),
        (1 / sympy.sqrt(r) ** 3, lambda v: 1 / sympy.sqrt(v) ** 3),
        (r**-2, lambda v: v**-2),
        (apply("abs", -r), abs),
        (apply("sign", r), sympy.sign),
        (apply("max", r, sympy.S.Half), lambda v: max(v, sympy.S.Half)),
        (apply("min", r, sympy.S.Half), lambda v: min(v, sympy.S.Half)),
        *((apply("power", r, s), lambda v, m=m: v**m) for m in (0, 3)),
    ],
)
def test_what_z3_is_told_of_a_function_is_true(unknown, function):
    """The true value must be allowed, and a point where there is none must not be ruled out."""
    for point in POINTS:
        if function(point).is_real:
            gap = unknown - sympy.Rational(float(function(point)))
            near = [Condition(">", 10**9 * gap + 1), Condition("<", 10**9 * gap - 1)]
        else:
            near = [Condition("or", (Condition(">", unknown), Condition("<=", unknown)))]
        assert Facts().is_satisfiable([Condition("=", r - point), *near]), point


@pytest.mark.parametrize(
    "claim",
    [
        (exp(a) > 0,),
        (exp(a) >= 1 + a,),
        (exp(a) <= 1, a <= 0),
        (log(a) <= a - 1, a > 0),
        (log(a) >= 1 - 1 / a, a > 0),
        (a**t >= 0, a >= 0),
        (a**t > 0, a > 0),
        (abs(a**t) <= 1, abs(a) <= 1),
        (sqrt(a) >= 0, a >= 0),
        (sqrt(a) < 1, a >= 0, a < 1),
        (eq(abs(a - b), abs(b - a)),),
        (eq(verify.sign(a), 1), a > 0),
        (eq(verify.sign(a), -1), a < 0),
        (eq(abs(a), -a), a < 0),
        (eq(abs(a), a), a >= 0),
        (c**a + 1 > 1 - b**2,),
    ],
    ids=lambda claim: str(claim[0]),
)
def test_what_z3_is_told_of_a_function_is_enough_for_its_usual_bounds(prover_accepts, claim):
    assert prover_accepts(*claim)


def test_a_known_equation_is_solved_only_where_that_is_safe():
    def follows(goal, *equations):
        facts = Facts()
        facts.add(Condition("=", equation) for equation in equations)
        return facts.imply(Condition("=", goal))

    u = sympy.Symbol("u", real=True)
    # Z3 knows too little of the exponential to find these by itself.
    assert follows(sympy.exp(r) - sympy.exp(s / 2 + 3), 2 * r - s - 6)
    assert follows(sympy.exp(r) - sympy.exp(u), r - s, r - u + 3 * (r - s))
    assert follows(sympy.exp(s) - sympy.exp(r**2), r**2 - s)
    assert not follows(r, r * s)
    assert not follows(r - 1, r**2 - 1)


def test_a_quotient_by_zero_is_never_a_value():
    with pytest.raises(ZeroDivisionError):
        simplify(r / sympy.S.Zero)
    assert simplify((r**2 - s**2) / (r - s)) == r + s
    assert simplify((sympy.sqrt(r) + 1) * (sympy.sqrt(r) - 1)) == r - 1
    assert simplify(sympy.exp(r + 1) - sympy.E * sympy.exp(r)) == 0


def test_z3_giving_up_proves_nothing(monkeypatch):
    goal = Condition(">=", r**4 + s**4 - r**3 * s - r * s**3)
    assert Facts().imply(goal)
    monkeypatch.setattr("linreg.verify.scalars._EFFORT", 1)
    assert Facts().is_satisfiable([Condition("not", (goal,))]) is None
    assert not Facts().imply(goal)


def test_a_sum_keeps_its_index_to_itself(prover_accepts):
    weighted, weight = total(k, abs(y[k]) * X.row(k)), total(k, abs(y[k]))
    assert not prover_accepts(verify.for_all(i, eq(weighted, weight * X.row(i))))


def test_every_link_of_a_chain_of_vectors_is_proved(prover_accepts):
    assert not prover_accepts(relation(x, "=", x, "=", y))


def test_hypotheses_are_used_indirectly(prover_accepts):
    assert prover_accepts(eq(x.T @ x, y.T @ y), invertible(A), eq(A @ x, A @ y))
    assert prover_accepts(a >= 0, a >= total(i, abs(x[i])))
    assert prover_accepts(invertible((A @ B).T), invertible(A), invertible(B))
    assert prover_accepts(invertible(A), eq(A, B @ B), invertible(B))
    assert Prover(invertible(V), []).obstacle() is None


def test_one_value_written_in_two_ways_has_one_form():
    form = NormalForm(Algebra(Facts()))
    assert form((A + B).inv) == form((B + A).inv)
    assert form((A + B).pinv) == form((B + A).pinv)
    assert form(abs(a - b)) == form(abs(b - a))


def test_reciprocals_and_powers_have_their_true_values(prover_accepts):
    nine = relation(9, "<=", a, "<=", 9)
    for value, truth in [(1 / a, Fraction(1, 9)), (1 / sqrt(a), Fraction(1, 3))]:
        assert prover_accepts(relation(truth, "<=", value, "<=", truth), nine)
        # Inside a function its size matters; elsewhere a common denominator leaves only its sign.
        assert prover_accepts(relation(truth, "<=", abs(value), "<=", truth), nine)
    assert not prover_accepts(a**t < 1, abs(a) <= 1)
