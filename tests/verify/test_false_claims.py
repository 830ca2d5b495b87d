"""Claims that are false, or that would read as false, in ways that random instances miss."""

from fractions import Fraction

import pytest

from linreg import verify
from linreg.verify import decide, eq, expectation

n, d = verify.size("n"), verify.size("d")
i, j = verify.index("i", n), verify.index("j", n)
a, b, t = verify.scalar("a"), verify.scalar("b"), verify.integer("t")
x, y = verify.vector("x", n), verify.vector("y", n)
A, B, X = verify.matrix("A", n, n), verify.matrix("B", n, n), verify.matrix("X", n, d)
Q, S = verify.matrix("Q", n, d, orthonormal=True), verify.matrix("S", n, n, symmetric=True)


def test_one_distribution_does_not_settle_a_claim_about_all_with_the_same_moments():
    z = verify.random("z", mean=0, covariance=1)
    assert decide(expectation(z**4) <= 100).outcome == "undecided"
    assert decide(expectation(abs(z)) >= Fraction(1, 100)).outcome == "undecided"
    assert decide(expectation(z**4) <= 100, only_on=[{}]).label == "checked exactly on 1 example"
    assert decide(eq(expectation(z**2), 1)).outcome == "proved"


def test_what_the_symbols_of_a_lemma_assume_is_printed_with_the_result():
    tall = decide(d <= n, by=[verify.squared_norm(verify.eye(n) - Q @ Q.T) >= 0])
    assert f"assume: ${eq(Q.T @ Q, verify.eye(d))}$" in tall.to_markdown()
    assert f"{Q}" in decide(d < n + 1, by=[tall]).to_markdown()

    spread = verify.covariance(verify.random("z", mean=0, covariance=a))
    lemma = verify.Derivation().chain(a, (spread, "a variance"), (">=", 0, "a mean square"))
    later = verify.Derivation()
    later.claim(a > -100, "by the lemma", by=[lemma])
    for shown in (lemma, later):
        assert r"\operatorname{Var}(z) = a" in shown.to_markdown()


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (x[i], verify.scalar("x_i")),
        (verify.mean(x), verify.scalar(r"\bar{x}")),
        (verify.vector("Y", n)[i], y[i]),
        (verify.matrix("U", n, n).row(i), verify.unit(i)),
        (verify.define("I", 2 * verify.eye(n)), verify.eye(n)),
        (verify.trace(verify.eye(n)), verify.trace(verify.eye(d))),
    ],
    ids=str,
)
def test_two_things_may_not_print_alike(one, other):
    assert "both called" in decide(eq(one + other, other + one)).label


def test_a_name_may_not_change_its_meaning_between_the_hypotheses_of_two_steps():
    derivation = verify.Derivation()
    derivation.claim(a > 0, "", given=[a > verify.scalar("c", positive=True)])
    with pytest.raises(verify.NotProved, match="both called"):
        derivation.claim(b < 0, "", given=[b < verify.scalar("c"), verify.scalar("c") < 0])


def test_a_number_before_a_fraction_does_not_read_as_a_mixed_number():
    assert repr(a * 2 * (1 / b)) == r"a \cdot 2 \cdot \frac{1}{b}"


FALSE = [
    (n > 1,),
    (n < 50,),
    (t > 0,),
    (eq((n - 1) / (n - 1), 1),),
    (verify.nonzero(verify.eye(n) - verify.ones(n) @ verify.ones(n).T / n),),
    (eq(verify.unit(i).T @ verify.unit(j), 0),),
    (eq(verify.unit(i).T @ verify.unit(j), 1),),
    (eq(x.pinv @ x, 1),),
    (eq((A @ B).pinv, B.pinv @ A.pinv),),
    (eq(Q @ Q.T, verify.eye(n)),),
    (verify.invertible(X.T @ X), verify.invertible(X @ X.T)),
    (verify.invertible(A + B), verify.invertible(A), verify.invertible(B)),
    (verify.invertible(A @ B), verify.invertible(A)),
    (verify.invertible(a * A), verify.invertible(A)),
    (verify.invertible(A), eq(A @ B, B)),
    (eq(x, 0), eq(a * x, 0)),
    (eq(verify.total(i, x[i] / x[i]), n), verify.nonzero(x[i])),
    (verify.total(i, x[i]) > 0, x[i] > 0),
    (verify.total(i, x[i]) > 0, verify.for_all(i, x[i] >= 0)),
    (verify.nonzero(verify.total(i, x[i])), verify.for_all(i, verify.nonzero(x[i]))),
    (eq(verify.derivative(abs(a), a), verify.sign(a)),),
    (eq(verify.log(a * b), verify.log(a) + verify.log(b)), a * b > 0),
    (verify.log(a) <= a, a >= 0),
    (eq(verify.sqrt(a * a), a),),
    (verify.sqrt(a) >= 0,),
    (a**t > 0, a >= 0),
    (a**t <= 1, a <= 1),
    (eq(a ** (t - 1) * a, a**t),),
    (a**3 >= 0,),
    (a * b**2 >= 0,),
    (x.T @ A @ x >= 0,),
    (x.T @ S @ x >= 0,),
    (x.T @ x > 0,),
    (verify.log(a) < a - 1, a > 0),
    (eq(a ** (t * verify.integer("s")), 1),),
    (verify.any_of(eq(x, y), a > 0),),
    (verify.trace(A @ A) >= 0,),
    (a > 0, verify.any_of(a > 0, b > 0)),
    (verify.nonzero(a), verify.any_of(eq(a / a, 1), b > 0)),
]


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: str(claim[0]))
def test_the_prover_alone_rejects_what_fails_only_in_a_corner(prover_accepts, claim):
    assert not prover_accepts(*claim)


def test_a_run_of_comparisons_is_refuted_by_any_one_of_them():
    assert decide(verify.relation(a, "<", a + 1, "<", a)).outcome == "refuted"
