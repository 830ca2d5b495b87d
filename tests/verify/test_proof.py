import pytest

from linreg import verify
from linreg.verify import NotProved, eq, squared_norm, step

a, b = verify.scalar("a"), verify.scalar("b")


def test_each_step_has_its_own_label_and_the_block_counts_them(book):
    proof = verify.Proof("thm-example")
    proof.say("First *expand*.")
    square = squared_norm(book.X @ book.w)
    proof.chain(
        square,
        (book.w.T @ book.G @ book.w, "expand"),
        step(square, "go back", only_on=[{book.n: 3, book.d: 2}]),
    )
    proof.argue("So $a < b$ & more.")
    assert proof.counts == {"proved": 1, "checked": 1, "argued": 1}
    html, markdown = proof.to_html(), proof.to_markdown()
    assert 'data-result="thm-example" data-proved="1" data-checked="1" data-argued="1"' in html
    assert "a &lt; b" in html and "&amp; more" in html and "∎" in html and 'tabindex="0"' in html
    assert markdown.startswith("::::{container} proof\n**Proof.** First *expand*.")
    assert "*[proved for all $n$ and $d$]*" in markdown
    assert "*[checked exactly on 4 examples, at sizes $(n, d) = (3, 2)$]*" in markdown
    assert markdown.count("argued in prose") == 1


def test_a_wrong_step_raises_with_its_reason_and_is_not_shown():
    derivation = verify.Derivation()
    with pytest.raises(NotProved, match="careless") as failure:
        derivation.chain((a + b) ** 2, ((b + a) ** 2, "swap"), (a**2 + b**2, "careless"))
    assert failure.value.result.outcome == "refuted"
    assert "careless" not in derivation.to_html()
    assert derivation.counts["proved"] == 0


def test_a_chain_concludes_no_more_than_its_steps_allow():
    derivation = verify.Derivation()
    shown = derivation.chain(a**2 + 1, (">", a**2, "drop 1"), (">=", 0, "a square"))
    assert repr(shown.statement) == "a^{2} + 1 > 0"
    with pytest.raises(ValueError, match="nothing about its ends"):
        derivation.chain(a, ("<", a + 1, "up"), (">", a - 1, "down"))


def test_an_equivalence_is_checked_in_both_directions():
    verify.Derivation().deduce(eq(a, b), (eq(a**2, b**2), "square"))
    with pytest.raises(NotProved):
        verify.Derivation().deduce(eq(a, b), ("<=>", eq(a**2, b**2), "square"))


def test_a_conclusion_carries_its_hypotheses_to_where_it_is_used():
    shown = verify.Derivation().deduce(a > 2, (a > 1, "weaken"), (a > 0, "again"))
    assert verify.decide(a + 1 > 0, by=[shown]).outcome == "undecided"
    assert verify.decide(a + 1 > 0, by=[shown], given=[a > 3]).outcome == "proved"


def test_a_lemma_is_proved_before_it_is_used(book):
    u, v = book.w, book.v
    bound = 2 * u.T @ v <= squared_norm(u) + squared_norm(v)
    assert verify.decide(bound).outcome == "undecided"
    assert verify.decide(bound, by=[squared_norm(u - v) >= 0]).outcome == "proved"
    assert verify.decide(bound, by=[bound]).outcome == "undecided"
    sampled = verify.check(bound, only_on=[{book.d: 2}])
    assert verify.decide(bound, by=[sampled]).outcome == "undecided"


def test_every_assumption_and_definition_is_on_the_page(book):
    lam = verify.scalar(r"\lambda", positive=True)
    S = verify.matrix("S", book.d, book.d, symmetric=True)
    K = verify.define("K", S + lam * verify.eye(book.d))
    derivation = verify.Derivation(invertible=[K])
    derivation.chain(K.inv.T * a, step(K.inv * b, "symmetry", given=[eq(a, b)]))
    derivation.chain(a, (">", 0, "assumed"), given=[a > 1])
    shown = derivation.to_markdown()
    for part in (r"\lambda > 0", "is symmetric", "is invertible", "given $a = b$", "given $a > 1$"):
        assert part in shown
    assert r"\mathbf{K} = \mathbf{S} + \lambda \mathbf{I}" in shown
    assert "Proof" not in shown and "data-result" not in derivation.to_html()


def test_a_name_keeps_one_meaning_throughout():
    derivation = verify.Derivation()
    derivation.claim(eq(verify.define("c", a), a), "first meaning")
    with pytest.raises(NotProved, match="both called"):
        derivation.claim(eq(verify.define("c", b), b), "second meaning")


def test_a_refutation_shows_the_chosen_counterexample(book):
    A, w = book.A, book.w
    mistake = eq(verify.gradient(w.T @ A @ w, w), 2 * A @ w)
    shown = verify.refute(mistake, examples=[{A: [[0, 1], [0, 0]], w: [1, 2]}]).to_markdown()
    assert r"= \begin{bmatrix} 2 \\ 1 \end{bmatrix}" in shown
    assert r"= \begin{bmatrix} 4 \\ 0 \end{bmatrix}" in shown
    with pytest.raises(NotProved, match="no counterexample"):
        verify.refute(mistake, examples=[{A: [[0, 1], [1, 0]], w: [1, 2]}])


def test_numbers_alone_are_computed_exactly():
    M = verify.block([[2, 1], [1, 1]])
    assert verify.identity(M.inv, verify.block([[1, -1], [-1, 2]])).label == "computed exactly"


def test_a_rounded_evaluation_is_never_called_exact():
    result = verify.decide(eq(verify.sqrt(a) ** 2, a), only_on=[{a: 2}])
    assert result.outcome == "undecided"


def test_bad_examples_are_refused(book):
    statement = eq(book.X @ book.w, book.X @ book.w)
    with pytest.raises(ValueError, match="wrong size"):
        verify.check(statement, examples=[{book.X: [[1, 2]], book.w: [1, 2, 3]}])
    with pytest.raises(ValueError, match="not a size"):
        verify.check(statement, examples=[{book.n: 0}])
    with pytest.raises(NotProved, match="does not meet"):
        verify.check(statement, invertible=[book.G], only_on=[{book.n: 2, book.d: 3}])


def test_a_step_that_repeats_a_hypothesis_is_not_counted_as_proved():
    derivation = verify.Derivation(given=[a <= b])
    derivation.chain(a, ("<=", b, "as supposed"), ("<", b + 1, "add 1"))
    assert derivation.counts["proved"] == 1
    assert "as supposed *[assumed]*" in derivation.to_markdown()
