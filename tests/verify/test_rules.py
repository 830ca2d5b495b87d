"""Rules of the prover that the book's theorems seldom reach, each with a claim that needs it."""

from fractions import Fraction

import pytest

from linreg import verify
from linreg.verify import decide, derivative, eq, maximum, minimum, sign, total

n = verify.size("n")
i, t = verify.index("i", n), verify.integer("t")
a, b, c = verify.scalar("a"), verify.scalar("b"), verify.scalar("c", positive=True)
x, y, u = verify.vector("x", n), verify.vector("y", n), verify.unit(i)
A, P = verify.matrix("A", n, n), verify.matrix("P", n, n, semidefinite=True)
z = verify.random("z", mean=a, covariance=1)
outer = u @ u.T @ A @ u @ x.T + u @ u.T @ A.T @ A @ u @ y.T
cubes = total(i, x[i] ** 3 * u)
skewed = (verify.eye(n) + u @ u.T @ A).pinv

TRUE = {
    "a falling power": (eq(derivative(c**-2, c), -2 / c**3),),
    "a fractional power": (eq(derivative(c ** Fraction(3, 2), c) ** 2, 9 * c / 4),),
    "a varying exponent": (eq(derivative(c**a, a), c**a * verify.log(c)),),
    "a multiple of a count": (eq(a ** (2 * t + 1), a * a**t * a**t),),
    "the slope of a maximum": (eq(derivative(maximum(a, b), a), 1), a > b),
    "the slope of a minimum": (eq(derivative(minimum(a, b), a), 0), a > b),
    "the slope of a modulus": (eq(derivative(abs(a), a), -1), a < 0),
    "the root of zero": (eq(verify.sqrt(a**2), abs(a)),),
    "a semidefinite form": (x.T @ P @ x + 1 > 0,),
    "a mean that is a parameter": (eq(verify.Function("f", a, verify.expectation(z))(b), b),),
    "a sum that is a column": (eq((cubes.T @ y) * x, x @ (y.T @ cubes)),),
    "a transposed sum": (eq(total(i, outer).T, total(i, outer.T)),),
    "a sum with no closed form": (eq(total(i, skewed).T, total(i, skewed.T)),),
}


@pytest.mark.parametrize("name", TRUE)
def test_a_rule_proves_its_claim(name):
    statement, *given = TRUE[name]
    assert decide(statement, given=given).outcome == "proved"


@pytest.mark.parametrize(
    ("value", "point", "expected"),
    [
        *((abs(a), k, abs(k)) for k in (-2, 0, 2)),
        *((sign(a), 2 * k, k) for k in (-1, 0, 1)),
        *((maximum(a, 1), k, max(k, 1)) for k in (0, 1, 2)),
        *((minimum(a, 1), k, min(k, 1)) for k in (0, 1, 2)),
        *((verify.sqrt(a), k * k, k) for k in (0, 2)),
        *((verify.log(a), 1, 0), (verify.exp(a), 0, 1), (1 / a, -1, -1)),
    ],
    ids=str,
)
def test_each_function_has_its_value_at_the_edges_of_its_cases(
    prover_accepts, value, point, expected
):
    pinned = a >= point, a <= point  # not an equation, which would only be substituted
    assert prover_accepts(eq(value, expected), *pinned)
    # Cases that contradict each other at the point would prove this too.
    assert not prover_accepts(eq(value, expected + 1), *pinned)


def test_a_sum_with_no_closed_form_is_not_its_own_transpose(prover_accepts):
    term = abs(x[i]) * u @ u.T @ A
    assert not prover_accepts(eq(total(i, term), total(i, term.T)))


def test_a_chain_may_pass_one_unequal_sign_but_not_two():
    shown = verify.Derivation().chain(2 * c, (c + c, "double"), ("!=", c, "it is positive"))
    assert shown.statement == verify.relation(2 * c, "!=", c)
    with pytest.raises(ValueError, match="says nothing"):
        verify.Derivation().chain(c, ("!=", 0, "positive"), ("!=", c, "positive"))
