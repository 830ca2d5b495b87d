"""A hypothesis gives the prover what a reader takes it to say, and no more."""

from fractions import Fraction

import pytest

from linreg import verify
from linreg.verify import covariance, decide, derivative, eq, expectation, gradient, nonzero, total

n, d, t = verify.size("n"), verify.size("d"), verify.integer("t")
i, a, b = verify.index("i", n), verify.scalar("a"), verify.scalar("b")
X, w, v = verify.matrix("X", n, d), verify.vector("w", d), verify.vector("v", d)
y, e, f = (verify.vector(name, n) for name in "yef")
noise = verify.random("z", n, mean=0, covariance=verify.eye(n))
hinge, half = verify.maximum(a, 0) ** 2, Fraction(1, 2)
rss, length = verify.squared_norm(y - X @ w), verify.squared_norm(e)
L = verify.Function("L", w, length)


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (a < 0, [eq(derivative(hinge, a), 0)]),
        (nonzero(a), [derivative(a**t, a) >= 0]),
        (a > 0, [a**half <= 1]),
        (nonzero(a), [t >= 1, a ** (t - 1) <= 1]),
        (a > 0, [a >= 0, a ** (t * 2) <= 1]),
        (rss > 0, [eq(gradient(verify.norm(y - X @ w) ** 2, w), 0)]),
    ],
)
def test_a_hypothesis_does_not_rule_out_a_point_at_which_it_holds(statement, given):
    """Each statement fails, and its hypotheses hold, at a = 0 or at a perfect fit."""
    assert decide(statement, given=given).outcome in ("refuted", "undecided")


def test_such_a_hypothesis_is_used_away_from_that_point():
    flat = eq(derivative(hinge, a), 0)
    assert decide(a < 0, given=[flat, nonzero(a)]).outcome == "proved"
    assert decide(a <= 1, given=[a**half <= 1, a > 0]).outcome == "proved"
    assert decide(a <= 1, given=[a**half <= 1]).label.endswith("can be used only given $a > 0$")


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (a > 0, eq(derivative(verify.log(a), a), 1)),
        (eq(a, 0), eq(derivative(a**2 + abs(b), a), 0)),
        (nonzero(a), a**-1 < 1),
        (nonzero(a), a**t / a < 1),
        (eq(a**2, a**2), a**half <= 1),
    ],
)
def test_other_hypotheses_need_no_proviso(statement, given):
    assert decide(statement, given=[given]).outcome == "proved"


@pytest.mark.parametrize("statement", [eq(covariance(y), 0), eq(expectation(y), y)])
def test_a_symbol_that_is_given_as_random_is_not_averaged_as_a_constant(statement):
    assert "is about a random quantity" in decide(statement, given=[eq(y, X @ w + noise)]).label


def test_a_hypothesis_may_be_about_a_random_symbol_that_is_not_averaged():
    other = verify.random("u", mean=0, covariance=1)
    given = [eq(y, X @ w + noise)]
    assert decide(eq(y - X @ w, noise), given=given).outcome == "proved"
    assert decide(eq(expectation(other * y, over=other), 0), given=given).outcome == "proved"


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (eq(gradient(length, w), 0), [eq(e, y - X @ w)]),
        (eq(gradient(length, w), 0), [eq(e, y - f), eq(f, X @ w)]),
        (eq(L(v), L(w)), [eq(e, y - X @ w)]),
        (eq(covariance(a, over=i), 0), [eq(a, y[i])]),
        (eq(total(i, a), n * y[i]), [eq(a, y[i])]),
        (eq(b, 0), [eq(a, y[i]), eq(b, covariance(a, over=i))]),
    ],
)
def test_a_hypothesis_is_not_mistaken_for_a_definition(statement, given):
    result = decide(statement, given=given)
    assert result.outcome == "undecided"
    assert "use define()" in result.label


def test_a_symbol_that_is_plainly_held_fixed_may_be_given():
    cost = verify.Function("L", (b, a), (b - a) ** 2)
    assert decide(eq(cost.partial(a), 0), given=[eq(b, a)]).outcome == "proved"
    assert decide(eq(gradient(rss, w), 0), given=[eq(X @ w, y)]).outcome == "proved"
    assert decide(eq(total(i, a), n * b), given=[eq(a, b)]).outcome == "proved"


@pytest.mark.parametrize("imaginary", [verify.sqrt(-1), verify.log(-1), verify.sqrt(-1 - a**2)])
def test_a_number_that_is_not_real_leaves_a_claim_undecided(imaginary):
    assert decide(eq(b + imaginary, imaginary + b)).outcome == "undecided"
    assert decide(b * imaginary > 0).outcome == "undecided"
