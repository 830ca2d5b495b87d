"""The two halves of a check, set against each other on formulas that nobody chose."""

from random import Random

import numpy as np
import pytest

from linreg import verify
from linreg.verify import claims, eq, scalars
from linreg.verify.evaluation import Instance
from linreg.verify.examples import pin
from linreg.verify.expression import ONE
from linreg.verify.instances import instances
from linreg.verify.lowering import lower
from linreg.verify.normal_form import NormalForm
from linreg.verify.scalars import Facts
from linreg.verify.words import Algebra

n, d = verify.size("n"), verify.size("d")
i, k = verify.index("i", n), verify.index("k", n)
X, A, w = verify.matrix("X", n, d), verify.matrix("A", d, d), verify.vector("w", d)
y, a = verify.vector("y", n), verify.scalar("a")
z = verify.random("z", d, mean=A @ X.T @ y, covariance=A @ A.T)
LEAVES = [X, A, w, y, a, z, verify.unit(i), verify.unit(k), verify.ones(n), verify.eye(d)]


def formula(rng, rows, cols, depth):
    """A random formula of the given shape."""
    leaves = [x for leaf in LEAVES for x in (leaf, leaf.T) if (x.rows, x.cols) == (rows, cols)]
    if depth <= 0 and leaves:
        return rng.choice(leaves)
    inner = rng.choice([n, d, ONE]) if depth > 0 else ONE

    def part(rows=rows, cols=cols):
        return formula(rng, rows, cols, depth - 1)

    choices = [lambda: part(rows, inner) @ part(inner, cols)] * 3
    if depth > 0:
        choices += [
            lambda: part() - part(),
            lambda: part(cols, rows).T,
            lambda: verify.total(rng.choice([i, k]), part()),
            lambda: verify.trace(part(inner, inner)) * part(),
            lambda: verify.expectation(part()),
        ]
        choices += [lambda: verify.gradient(part(ONE, ONE), w)] * 3 * ((rows, cols) == (d, ONE))
    return rng.choice(choices)()


def value_of_normal_form(expr, instance):
    """Turn a scalar's normal form back into a number; None if it holds an unknown sum."""
    form = NormalForm(algebra := Algebra(Facts()))
    result = form.scalar(lower(expr))
    keys = {unknown: key for key, unknown in algebra._symbol_of.items()}
    matrices = {}
    for source, letter in form._letters.items():
        if source.free <= instance.values.keys():
            matrices[letter] = instance.value(source)
            matrices[algebra.flip(letter)] = matrices[letter].T
    values = {}
    for unknown in result.free_symbols:
        key = keys[unknown]
        if isinstance(key, verify.Expr):
            values[unknown] = instance.value(key).item()
        elif isinstance(key, str) and set(key) <= matrices.keys():
            factors = [matrices[letter] for letter in key]
            values[unknown] = np.trace(np.linalg.multi_dot(factors) if key[1:] else factors[0])
        else:
            return None
    return result.subs(values)


def test_the_normal_form_has_the_value_of_the_formula():
    (values,) = instances(sum(verify.squared_norm(leaf) for leaf in LEAVES), (), (), 1)
    instance, compared = Instance(values), 0
    for seed in range(300):
        expr = formula(Random(seed), ONE, ONE, depth=4)
        if (value := value_of_normal_form(expr, instance)) is not None:
            assert value == instance.value(expr).item(), expr
            compared += 1
    assert compared > 250


def test_a_prover_that_accepts_everything_cannot_pass_a_false_claim(monkeypatch):
    monkeypatch.setattr(claims.Prover, "obstacle", lambda self: None)
    assert verify.decide(eq(A @ w, A.T @ w)).outcome == "refuted"
    assert verify.decide(eq(verify.trace(verify.eye(n)), d)).outcome == "refuted"
    assert verify.decide(eq(a / (a - a), 1)).outcome == "undecided"


def test_instances_that_accept_everything_cannot_pass_a_false_claim(monkeypatch):
    monkeypatch.setattr(Instance, "holds", lambda self, statement: True)
    assert verify.decide(eq(A @ w, A.T @ w)).outcome == "undecided"


def test_instances_meet_the_hypotheses_and_are_not_square_or_trivial():
    found = instances(w.T @ w, (eq(X @ w, 0),), (), 4)
    assert len(found) == 4
    for values in found:
        assert not (values[X] @ values[w]).any()
        assert values[X].any() and values[w].any()
    assert {np.sign(values[n].item() - values[d].item()) for values in found} == {-1, 1}


def test_instances_include_the_edges_at_which_claims_tend_to_fail():
    t = verify.integer("t")
    assert 0 in [values[t].item() for values in instances(t, (), (), 12)]
    found = instances(X, (eq(X, X),), pin({n: 4, d: 2}), 4)
    assert {np.linalg.matrix_rank(values[X].astype(float)) for values in found} == {1, 2}


def test_solving_for_a_matrix_keeps_it_symmetric_or_diagonal():
    S, D = verify.matrix("S", d, d, symmetric=True), verify.matrix("D", d, d, diagonal=True)
    second, ones = pin({w: [0, 1]}), verify.ones(d)
    (values,) = instances(S, (eq(S @ w, ones),), second, 1)
    assert values[S][0, 1] == values[S][1, 0] == 1
    assert not instances(D, (eq(D @ w, ones),), second, 1)


@pytest.mark.parametrize(
    "hypotheses",
    [
        [a > 1, a < 0],
        [verify.invertible(X.T @ X), n < d],
        [verify.invertible(A), eq(A @ w, 0), verify.nonzero(w)],
    ],
)
def test_nothing_is_proved_from_hypotheses_that_cannot_be_met(hypotheses):
    result = verify.decide(eq(a, a), given=hypotheses)
    assert result.outcome == "undecided"
    assert "no instance" in result.label


def test_a_narrow_hypothesis_is_met_and_a_narrow_exception_is_found():
    narrow = [1000 * a > 12345, 1000 * a < 12346]
    assert verify.decide(a > 12, given=narrow).outcome == "proved"
    result = verify.refute((1000 * a - 12345) ** 2 > 0)
    assert float(result.counterexample[a].data) == 12.345


@pytest.mark.parametrize(
    "statement",
    [
        eq(a / a, 1),
        eq(verify.sqrt(a) ** 2, a),
        eq(verify.exp(verify.log(a)), a),
        eq(a**-1 * a, 1),
        eq(verify.derivative(abs(a), a), verify.sign(a)),
        eq(verify.derivative(1 / a + w.T @ w, w[verify.index("j", d)]) * 0, 0),
        eq(verify.total(i, y[i] / y[i]), n),
        eq(A.inv @ A, verify.eye(d)),
    ],
    ids=str,
)
def test_a_formula_that_may_be_undefined_is_not_proved(statement, prover_accepts):
    assert not prover_accepts(statement)
    assert verify.decide(statement).outcome == "undecided"


def test_a_hypothesis_about_one_row_is_not_used_for_every_row(prover_accepts):
    assert not prover_accepts(verify.total(i, y[i]) > 0, y[i] > 0)
    assert not prover_accepts(eq(verify.total(i, X.row(i)), 0), eq(X.row(i), 0))
    assert prover_accepts(verify.total(i, y[i]) > 0, verify.for_all(k, y[k] > 0))


def test_nested_sums_keep_their_indexes_apart(prover_accepts):
    def spread(first, second):
        return verify.total(first, verify.total(second, abs(y[first] - y[second])))

    assert not prover_accepts(eq(spread(i, k), 0))
    assert prover_accepts(eq(spread(i, k), spread(k, i)))


def test_an_alternative_does_not_presuppose_its_divisor(prover_accepts):
    assert not prover_accepts(verify.nonzero(a), verify.any_of(eq(a, 0), 1 / a > 0))


def test_a_multiple_that_may_be_zero_is_not_cancelled(prover_accepts):
    assert not prover_accepts(eq(A @ w, 0), eq(a * A @ w, 0))
    assert prover_accepts(eq(A @ w, 0), eq(a * A @ w, 0), a > 0)


def test_higher_moments_are_not_guessed(prover_accepts):
    noise = verify.random("e", mean=0, covariance=1)
    assert not prover_accepts(eq(verify.expectation(noise**3), 0))
    assert verify.decide(eq(verify.expectation(noise**3), 0)).outcome == "refuted"


def test_a_symbol_tied_to_a_random_one_is_not_taken_for_a_constant():
    result = verify.decide(eq(verify.expectation(w + z), z + A @ X.T @ y), given=[eq(w, z)])
    assert "random" in result.label


def test_a_function_swaps_its_arguments_simultaneously():
    b = verify.scalar("b")
    f = verify.Function("f", (a, b), a - 2 * b)
    assert verify.identity(f(b, a), b - 2 * a).outcome == "proved"


def test_rounding_in_a_hypothesis_does_not_refute_a_true_claim():
    c = verify.scalar("c", positive=True)
    assert verify.decide(eq(a**2, c), given=[eq(a, verify.sqrt(c))]).outcome == "proved"
    assert verify.decide(eq(verify.sign(verify.sqrt(c) ** 2 - c), 0)).outcome == "proved"


def test_a_problem_that_is_too_hard_ends_as_undecided(monkeypatch):
    monkeypatch.setattr(scalars, "_LAST_RESORT_MILLISECONDS", 1)
    x = [verify.scalar(name, positive=True) for name in "abcdef"]
    cyclic = sum(x[k - 2] / (x[k - 1] + x[k]) for k in range(6))
    assert "too hard to decide" in verify.decide(cyclic >= 3).label
