"""Deciding a claim: proved, checked on examples, refuted or undecided.

A claim is proved only when two independent methods agree: the prover establishes it for every
size, and it holds on rational instances that meet its hypotheses.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arithmetic import Undefined
from .evaluation import Inconclusive, Instance
from .examples import Pinned, pin
from .expression import BINDERS, ONE, Expr, walk, wrap
from .instances import Values, free_symbols, instances
from .names import ambiguity
from .operators import eq, is_overall_mean, require_statement
from .prover import Prover
from .symbols import block, eye

_INSTANCES = 4


@dataclass(frozen=True)
class Claim:
    """A statement, what it assumes, and how to check it.

    ``lemmas`` have been proved from the same hypotheses. ``examples`` pin some symbols of an
    instance. With ``examples_only`` no proof is attempted, and the label says so.
    ``borrowed`` symbols served in lemmas or earlier steps, and their declarations are assumed too.
    """

    statement: Expr
    hypotheses: tuple[Expr, ...] = ()
    lemmas: tuple[Expr, ...] = ()
    examples: tuple[Pinned, ...] = ()
    examples_only: bool = False
    borrowed: tuple[Expr, ...] = ()

    @property
    def assumptions(self) -> tuple[Expr, ...]:
        """The hypotheses, after those that come with the declaration of a symbol."""
        parts = walk(self.statement, *self.hypotheses, *self.lemmas, *self.borrowed)
        declared = [statement for part in parts for statement in declarations(part)]
        return tuple(dict.fromkeys([*declared, *self.hypotheses]))

    @property
    def restrictive(self) -> tuple[Expr, ...]:
        """The symbols whose mere declaration says something of others.

        Orthonormal columns in an n × d matrix make d ≤ n, and a variance cannot be negative.
        Whatever is concluded from this claim must therefore show those declarations.
        """
        return tuple(
            part
            for part in walk(self.statement, *self.hypotheses, *self.borrowed)
            if part.has("random") or (part.has("orthonormal") and part.rows != part.cols)
        )


@dataclass(frozen=True)
class Verdict:
    """What became of a claim. ``label`` is worked out here and nowhere else."""

    claim: Claim
    outcome: str
    label: str
    counterexample: tuple[tuple[Expr, Expr], ...] = ()

    @property
    def holds(self) -> bool:
        return self.outcome in ("proved", "checked")


def judge(claim: Claim) -> Verdict:
    """Evaluate a claim on instances, and then try to prove it."""
    require_statement(claim.statement)
    misleading = ambiguity(claim.statement, *claim.hypotheses)
    if problem := misleading or _conditioning(claim) or _held_fixed(claim):
        return _undecided(claim, problem)
    symbols = free_symbols(claim.statement)
    count = _INSTANCES * (1 if any(symbol.shape for symbol in symbols) else 3) if symbols else 1
    pins = claim.examples if claim.examples_only else (*claim.examples, ())
    trial = _Trial(claim)
    for pinned in pins:
        if not trial.run(pinned, count) and claim.examples_only and trial.refutation is None:
            return _undecided(claim, trial.undefined or "an example does not meet the hypotheses")
    if trial.refutation is not None:
        return trial.refutation
    if claim.examples_only or (_is_arithmetic(claim) and trial.passed and not trial.rounded):
        return trial.checked()

    prover = Prover(claim.statement, (*claim.assumptions, *claim.lemmas))
    obstacle = prover.obstacle()
    if obstacle is not None:
        trial.run(pin(prover.suspect()), 1)
    elif not trial.passed:
        # Z3 can often meet hypotheses that are too tight for a random search.
        trial.run(pin(prover.witness()), 1)
    if trial.refutation is not None:
        return trial.refutation
    if problem := obstacle or trial.undefined:
        return _undecided(claim, problem)
    if not trial.passed:
        return _undecided(claim, "no instance was found that meets the hypotheses; give examples=")
    return _proved(claim)


class _Trial:
    """The record of a claim's evaluation on instances."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.passed: list[Values] = []
        self.refutation: Verdict | None = None
        self.undefined = ""
        self.rounded = False

    def run(self, pinned: Pinned, count: int) -> bool:
        """Try instances with the pinned values, and say whether the claim held on any."""
        claim, before = self.claim, len(self.passed)
        for values in instances(claim.statement, claim.assumptions, pinned, count):
            instance = Instance(values)
            try:
                # A value that was solved for may be rounded, which only its hypothesis reveals.
                if not all(map(instance.holds, claim.hypotheses)):
                    continue
                if instance.holds(claim.statement):
                    self.passed.append(values)
                elif self.refutation is None:
                    self.refutation = _refuted(claim, instance)
            except Undefined as reason:
                self.undefined = f"on an instance that meets the hypotheses, {reason}"
            except Inconclusive:
                continue
            self.rounded |= instance.rounded
        return len(self.passed) > before

    def checked(self) -> Verdict:
        if self.undefined or self.rounded or not self.passed:
            return _undecided(self.claim, self.undefined or "it cannot be evaluated exactly")
        symbols = free_symbols(self.claim.statement)
        if _is_arithmetic(self.claim):
            return Verdict(self.claim, "checked", "computed exactly")
        distinct = {tuple(tuple(values[s].flat) for s in symbols) for values in self.passed}
        label = f"checked exactly on {len(distinct)} example{'s' * (len(distinct) > 1)}"
        if sizes := _sizes(self.claim.statement):
            tried = sorted({tuple(values[s].item() for s in sizes) for values in self.passed})
            listed = ", ".join(_bracketed(row) for row in tried)
            label += f", at sizes ${_bracketed(sizes)} = {listed}$"
        return Verdict(self.claim, "checked", label)


def _is_arithmetic(claim: Claim) -> bool:
    """Whether one evaluation settles a claim. Two moments leave a distribution open."""
    return not claim.statement.free and not any(p.has("random") for p in walk(claim.statement))


def _conditioning(claim: Claim) -> str | None:
    """Why a hypothesis cannot be used, if it is about a symbol that is averaged over."""
    parts = list(walk(claim.statement, *claim.hypotheses, *claim.lemmas))
    averaged = {part.args[1] for part in parts if part.op == "expect"}
    if any(map(is_overall_mean, parts)):
        # Given y = Xw + ε, the page's E[y] is over ε, although its formula holds no ε.
        averaged |= {part for part in parts if part.has("random")}
    for hypothesis in claim.hypotheses:
        if hypothesis.free & averaged:
            return f"the hypothesis ${hypothesis}$ is about a random quantity; use define() instead"
    return None


def _held_fixed(claim: Claim) -> str | None:
    """Why a hypothesis cannot be used, if it reads as a definition and is not one.

    Given e = y − Xw, a reader expects e to move with w. As a symbol it stays where it is, so the
    gradient of ‖e‖² would be zero.
    """
    equations = [h for h in claim.hypotheses if h.op == "relation" and h.data[0] == "="]
    ties = {h: h.args[1].free for h in equations if h.args[0].op == "symbol"}
    for hypothesis, sources in ties.items():
        for _ in ties:
            sources = sources.union(*(free for h, free in ties.items() if h.args[0] in sources))
        fixed = hypothesis.args[0]
        for formula in (claim.statement, *claim.hypotheses):
            if moved := [x for x in _varied_around(formula, fixed) if x in sources - {fixed}]:
                return (
                    f"the hypothesis ${hypothesis}$ does not make ${fixed}$ vary with "
                    f"${moved[0]}$; use define(), or swap its sides if ${fixed}$ is held fixed"
                )
    return None


def _varied_around(expr: Expr, fixed: Expr) -> Iterator[Expr]:
    """The variables of the sums, derivatives and functions inside which a symbol stands."""
    if fixed in expr.free:
        if expr.op in (*BINDERS, "at", "derivative") and fixed in expr.args[0].free:
            yield expr.args[1]
        for part in expr.args[:1] if expr.op == "named" else expr.args:
            yield from _varied_around(part, fixed)


def _proved(claim: Claim) -> Verdict:
    symbols = free_symbols(claim.statement)
    sizes = [f"${size}$" for size in _sizes(claim.statement)]
    fixed = {e for s in symbols for e in s.shape or () if e.op == "number" and e != ONE}
    if fixed or (not sizes and any(part.shape for part in walk(claim.statement))):
        return Verdict(claim, "checked", "checked exactly at these sizes, for all entries")
    listed = " and ".join(filter(None, [", ".join(sizes[:-1]), *sizes[-1:]]))
    return Verdict(claim, "proved", f"proved for all {listed or 'values'}")


def _undecided(claim: Claim, reason: str) -> Verdict:
    return Verdict(claim, "undecided", f"undecided: {reason}")


def _refuted(claim: Claim, instance: Instance) -> Verdict:
    statement = claim.statement
    shown = [s for s in free_symbols(statement, *claim.hypotheses) if not s.has("size")]
    sides = statement.args if statement.op == "relation" and not instance.rounded else ()
    shown += [side for side in sides if side.op not in ("number", "zeros") and side not in shown]
    values = tuple((part, _literal(instance.value(part))) for part in shown)
    return Verdict(claim, "refuted", "refuted", values)


def _literal(value: np.ndarray) -> Expr:
    return wrap(value.item()) if value.size == 1 else block(value.tolist())


def _sizes(statement: Expr) -> list[Expr]:
    sizes = [symbol for symbol in statement.free if symbol.has("size")]
    return sorted(sizes, key=lambda size: (size.data.name != "n", size.data.name))


def _bracketed(items: Iterable[Any]) -> str:
    texts = list(map(str, items))
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def declarations(part: Expr) -> list[Expr]:
    """The hypotheses that a symbol brings with it."""
    if part.has("random"):
        return [Expr("moments", (part,))]
    if part.has("orthonormal"):
        products = [part.T @ part, part @ part.T][: 1 + (part.rows == part.cols)]
        return [eq(product, eye(part.cols)) for product in products]
    if part.has("semidefinite"):
        return [Expr("semidefinite", (part,))]
    if part.has("positive"):
        return [part > 0]
    return [part >= 0] if part.has("nonnegative") else []
