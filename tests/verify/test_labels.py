"""A label says what was shown and no more, and the page shows all that was assumed."""

import re

import pytest

from linreg import verify
from linreg.verify import NotProved, block, check, decide, eq, sqrt, step
from linreg.verify.arithmetic import array
from linreg.verify.claims import Claim

n, d, p = map(verify.size, "ndp")
a, b, c = verify.scalar("a"), verify.scalar("b"), verify.scalar("c", positive=True)
x, w, pair = verify.vector("x", n), verify.vector("w", d), verify.vector("x", 2)
Q = verify.matrix("Q", n, d, orthonormal=True)
z = verify.random("z", mean=0, covariance=1)
FIXED = "checked exactly at these sizes, for all entries"


@pytest.mark.parametrize(
    ("statement", "options", "outcome", "label"),
    [
        (eq(a + a, 2 * a), {}, "proved", "proved for all values"),
        (sqrt(2) > 1, {}, "proved", "proved for all values"),
        (eq(x, x), {}, "proved", "proved for all $n$"),
        (p + d + n > 0, {}, "proved", "proved for all $n$, $d$ and $p$"),
        (eq(pair, pair), {}, "checked", FIXED),
        (eq(n * pair, pair * n), {}, "checked", FIXED),
        (eq(block([a, b]), block([a, b])), {}, "checked", FIXED),
        (sqrt(4) > 1, {}, "checked", "computed exactly"),
        (a > 0, {"only_on": [{a: 1}]}, "checked", "checked exactly on 1 example"),
        (a > 0, {"only_on": [{a: 1}, {a: 2}]}, "checked", "checked exactly on 2 examples"),
        (
            n > 1,
            {"only_on": [{n: 3}, {n: 2}]},
            "checked",
            "checked exactly on 2 examples, at sizes $n = 2, 3$",
        ),
        (a > 0, {"only_on": [{a: 1}, {a: 0}]}, "refuted", "refuted"),
        (n < 50, {"examples": {n: 50}}, "refuted", "refuted"),
        (a > 0, {"examples": [{a: 1}]}, "refuted", "refuted"),
        (
            a > 0,
            {"given": [a > 1], "only_on": [{a: 2}, {a: 1}]},
            "undecided",
            "undecided: an example does not meet the hypotheses",
        ),
        (
            a / a > 0,
            {"only_on": [{a: 1}, {a: 0}]},
            "undecided",
            "undecided: on an instance that meets the hypotheses, it divides by zero",
        ),
        (
            sqrt(a) > 1,
            {"only_on": [{a: 2}, {a: 4}]},
            "undecided",
            "undecided: it cannot be evaluated exactly",
        ),
    ],
    ids=str,
)
def test_the_label_is_derived_from_the_check(statement, options, outcome, label):
    result = decide(statement, **options)
    assert (result.outcome, result.label) == (outcome, label)
    assert result.verdict.holds == (outcome in ("proved", "checked"))


def test_a_counterexample_lists_the_symbols_and_then_the_exact_sides():
    def shown(statement, example, **options):
        found = verify.refute(statement, examples=[example], **options).counterexample
        return [f"{part} = {value}" for part, value in found.items()]

    column = r"\mathbf{x} = \begin{bmatrix} 1 \\ 2 \end{bmatrix}"
    assert shown(eq(x, 0), {x: [1, 2]}) == [column]
    assert shown(eq(a, a + 1), {a: 1, b: 3}, given=[b > 0]) == ["a = 1", "b = 3", "a + 1 = 2"]
    assert shown(sqrt(a) > 2, {a: 2}) == ["a = 2"]
    assert shown(verify.any_of(a > 2, a < 0), {a: 2}) == ["a = 2"]


def test_the_first_counterexample_is_the_one_shown():
    assert verify.refute(a > 5, examples=[{a: 1}, {a: 2}]).counterexample[a].data == 1


@pytest.mark.parametrize("also", [{}, {"diagonal": True}, {"semidefinite": True}])
def test_an_instance_has_every_property_of_its_symbol(also):
    R = verify.matrix("R", n, n, symmetric=True, orthonormal=True, **also)
    assert decide(eq(R.T, R)).outcome == "proved"
    assert (decide(eq(R, verify.eye(n))).outcome == "refuted") == ("semidefinite" not in also)


def test_what_the_hypotheses_of_a_lemma_declare_is_printed_with_the_result():
    tall = check(d <= n, given=[verify.squared_norm(verify.eye(n) - Q @ Q.T) >= 0])
    shown = decide(d <= n + 100, by=[tall]).to_markdown()
    assert f"assume: ${eq(Q.T @ Q, verify.eye(d))}$" in shown


def test_a_lemma_lends_only_the_declarations_that_restrict_other_symbols():
    V = verify.matrix("V", n, n, orthonormal=True)
    assert Claim(eq(z * V @ Q @ w, c * x)).restrictive == (z, Q)


def test_a_lemma_about_a_mean_is_not_used_once_the_random_symbol_is_tied_down():
    e = verify.random("e", mean=0, covariance=a**2)
    uncorrelated = check(eq(verify.expectation(b * e), 0))
    assert decide(a < 1000, given=[eq(b, e)], by=[uncorrelated]).outcome == "undecided"


def test_hypotheses_from_an_iterator_are_printed_as_well_as_used():
    derivation = verify.Derivation()
    derivation.chain(a, (">", 0, "first"), given=iter([a > 1]))
    derivation.chain(a, step(">", 0, "second", given=iter([a > 2])))
    derivation.claim(a > 0, "third", given=iter([a > 3]))
    derivation.deduce(b > a, (b > 0, "fourth"), given=iter([a > 4]))
    assert re.findall(r"given \$a > (\d)\$", derivation.to_markdown()) == list("1234")


def test_a_step_that_the_prover_cannot_read_may_still_be_checked_on_examples():
    t, A = verify.integer("t"), verify.matrix("A", n, n)
    rule = eq(verify.derivative((c * A) ** t, c) * c, t * (c * A) ** t)
    shown = verify.Derivation(given=[c < 9]).claim(rule, "", only_on=[{n: 2}])
    assert shown.outcome == "checked"


def test_a_chain_is_as_strong_as_its_weakest_step():
    derivation = verify.Derivation()
    assert derivation.chain(a, (a + 0, ""), (a + n - n, "")).label == "proved for all $n$"
    shown = derivation.chain(a, (a + n - n, ""), step(a + 0 * sqrt(1), "", only_on=[{a: 1, n: 1}]))
    assert shown.outcome == "checked"
    mixed = verify.Derivation()
    mixed.chain(a, step(a + 0, "", only_on=[{a: 1}]), (a, ""))
    assert mixed.counts == {"proved": 1, "checked": 1, "argued": 0}
    assert derivation.chain(0, (x - x, "")).statement == eq(verify.zeros(n), x - x)
    assert derivation.chain(a, ("<=", a, ""), ("<=", a, "")).statement == (a <= a)
    with pytest.raises(ValueError, match="says nothing"):
        derivation.chain(a, ("<", a + 1, ""), ("!=", a, ""))


def test_a_deduction_owes_its_start_and_every_hypothesis_of_its_steps():
    derivation = verify.Derivation(given=[b > 0])
    steps = (a > 2, ""), ("=>", a > 1, ""), step(a > 0, "", given=[a > 2])
    shown = derivation.deduce(a > 3, *steps, invertible=[a])
    assert shown.statement == (a > 0)
    assert set(shown.verdict.claim.hypotheses) == {b > 0, verify.nonzero(a), a > 2, a > 3}
    assert derivation.deduce(a > 3, (a > 3, "")).label == "proved for all values"


def test_a_derivation_passes_its_examples_to_every_step():
    with pytest.raises(NotProved) as failure:
        verify.Derivation(examples=[{n: 77}]).claim(n < 50, "")
    assert failure.value.result.outcome == "refuted"


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: step(a), "a step is"),
        (lambda: step(a, b), "a step is"),
        (lambda: verify.Derivation().chain(a), "at least one step"),
        (lambda: verify.Derivation().deduce(a > 0, ("=", a > 0, "")), "joined by"),
        (lambda: verify.all_of(), "no statements"),
        (lambda: verify.relation(a, "<"), "alternates"),
        (lambda: verify.relation(a, "==", b), "alternates"),
        (lambda: x < x, "not a scalar"),
        (lambda: x @ w, "cannot multiply"),
        (lambda: x + 1, "differ in shape"),
        (lambda: x.inv, "not square"),
        (lambda: (a > 0) + 1, "is a statement"),
        (lambda: a + True, "not exact"),
        (lambda: x[a], "not an index"),
        (lambda: verify.mean(x.T), "not a column"),
        (lambda: verify.gradient(x, x), "no gradient"),
        (lambda: verify.derivative(a, verify.define("e", x[verify.index("i", n)])), "cannot"),
        (lambda: verify.derivative(a, verify.mean(x)), "cannot differentiate"),
        (lambda: verify.derivative(a, n), "cannot differentiate"),
        (lambda: verify.derivative(a, x.T), "cannot differentiate"),
        (lambda: verify.derivative(x.T, x), "cannot differentiate"),
        (lambda: verify.derivative(a, verify.matrix("A", n, n)), "cannot differentiate"),
        (lambda: verify.matrix("S", n, d, diagonal=True), "cannot be symmetric"),
        (lambda: verify.random("e", mean=z, covariance=1), "must not depend"),
        (lambda: verify.random("e", mean=verify.index("i", n), covariance=1), "must not depend"),
        (lambda: block([]), "at least one entry"),
        (lambda: block([[]]), "at least one entry"),
        (lambda: block([[x, w]]), "line up"),
        (lambda: verify.Function("f", a, a)(1, 2), "takes 1 arguments"),
        *(
            (lambda s=s: verify.Function("f", s, a)(1), "cannot be a parameter")
            for s in (a + b, n, z, verify.index("i", n))
        ),
    ],
)
def test_misuse_is_refused_with_its_cause(misuse, cause):
    with pytest.raises(ValueError, match=cause):
        misuse()


def paragraphs(shown):
    """What the printed book would show, without the marks of its containers."""
    lines = shown.to_markdown().splitlines()
    return [line for line in lines if line and line != "$$" and not line.startswith(":::")]


def text_of(shown):
    """What a screen would show, without the tags."""
    return [text.strip() for text in re.split(r"<[^>]*>", shown.to_html()) if text.strip()]


def test_a_proof_is_set_out_step_by_step():
    proof = verify.Proof("thm-example", given=[verify.all_of(a > 1, b > 1)])
    proof.chain(verify.define("s", a + b), (b + a, "swap"), (">", 0, ""), given=[a > 0, b > 0])
    proof.say("Now   go\n on.")
    proof.chain((a + b) * (a - b) * c, (a**2 * c - b**2 * c, "expand"))
    proof.deduce(a > b, ("<=>", b < a, "turn"), step(b < a + c, "add", invertible=[c]))
    proof.argue("So   it is.")
    proof.argue("Always.")
    label = "*[proved for all values]*"
    assert paragraphs(proof) == [
        "**Proof.**",
        "s {}= b + a",
        f"swap; throughout, given $a > 0$ and $b > 0$ {label}",
        r"\phantom{s} {}> 0",
        label,
        "Now go on.",
        "(a + b) (a - b) c",
        r"\quad {}= a^{2} c - b^{2} c",
        f"expand {label}",
        "a > b",
        r"\Longleftrightarrow\quad b < a",
        f"turn {label}",
        r"\Longrightarrow\quad b < a + c",
        rf"add, given $c \ne 0$ {label}",
        "So it is. *[argued in prose]*",
        "Always. *[argued in prose]*",
        "The checks assume: $c > 0$; $a > 1$; $b > 1$. Here $s = a + b$.",
    ]
    assert repr(proof) == "<Proof: 5 proved, 0 checked, 2 argued>"
    screen = " ".join(text_of(proof))
    assert screen.count("✓ proved for all values") == 5
    assert screen.count("[argued in prose]") == 2
    assert "The checks assume" in screen and "s = a + b" in screen and screen.endswith("∎")


def test_a_refutation_is_set_out_with_its_counterexample():
    result = verify.refute(a + 1 < 0, examples=[{a: 1}])
    assert paragraphs(result) == [
        "a + 1 < 0",
        "*[refuted]*",
        "A counterexample:",
        "a = 1",
        "a + 1 = 2",
    ]
    assert "✗ refuted" in text_of(result) and "∎" not in text_of(result)
    assert repr(result) == "a + 1 < 0  [refuted]\n  a = 1\n  a + 1 = 2"
    assert repr(check(n > 0)) == "n > 0  [proved for all n]"


def test_every_declaration_is_on_the_page():
    def assumed(expr):
        return paragraphs(decide(eq(expr, expr), only_on=[{n: 1}]))[2:]

    def square(**properties):
        return verify.matrix("A", n, n, **properties)

    A, I = r"\mathbf{A}", r"\mathbf{I}"
    semidefinite = rf"${A} \text{{ is positive semidefinite}}$"
    e = verify.random("e", n, mean=x, covariance=verify.eye(n))
    for expr, stated in [
        (verify.integer("t"), r"$t \ge 0$"),
        (square(symmetric=True), f"${A}$ is symmetric"),
        (square(diagonal=True), f"${A}$ is diagonal"),
        (square(semidefinite=True), semidefinite),
        (square(semidefinite=True, diagonal=True), f"{semidefinite}; ${A}$ is diagonal"),
        (square(orthonormal=True), rf"${A}^\top {A} = {I}$; ${A} {A}^\top = {I}$"),
        (z, r"$\mathbb{E}[z] = 0,\ \operatorname{Var}(z) = 1$"),
        (
            z * e,
            r"$\mathbb{E}[z] = 0,\ \operatorname{Var}(z) = 1$; "
            rf"$\mathbb{{E}}[{e}] = {x},\ \operatorname{{Cov}}({e}) = {I}$; "
            f"$z$ and ${e}$ are independent",
        ),
    ]:
        assert assumed(expr) == [f"The checks assume: {stated}."]
    assert assumed(verify.mean(x)) == []


@pytest.mark.parametrize("useless", [-1, 100], ids=["fails the hypothesis", "too large"])
def test_a_useless_instance_does_not_hide_the_next(monkeypatch, useless):
    found = [{a: array([[useless]])}, {a: array([[1]])}]
    monkeypatch.setattr("linreg.verify.claims.instances", lambda *_: found)
    assert decide(verify.exp(a) < 2, given=[a > 0]).outcome == "refuted"
