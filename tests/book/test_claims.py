"""Alter each claim in the book by a sign, a factor or a transpose: the check must then fail.

An alteration such as Hᵀ for H can leave a claim true. Each claim must have one that is refuted,
and the prover, asked by itself with no instance to warn it, must reject that one too.
"""

import dis
from dataclasses import replace
from functools import cache
from random import Random

import nbformat
import pytest

from booktools.notebooks import notebooks
from linreg.verify import results
from linreg.verify.claims import judge
from linreg.verify.expression import Expr, relation
from linreg.verify.prover import Prover

OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "!=": "=", "=": "!="}


def code_cells(path):
    """The source of each code cell, and whether it is a proof."""
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    return [(cell.source, "proof" in cell.metadata.get("tags", ())) for cell in cells]


def run_proofs(cells):
    """Run the proof cells alone, forgetting each name that an ordinary cell binds in between.

    In the notebook such a name has the ordinary cell's value, so a proof that went on using it
    would show one claim on the page and another here. It gets a NameError instead.
    """
    namespace = {}
    for source, is_proof in cells:
        if is_proof:
            exec(source, namespace)
        else:
            for instruction in dis.get_instructions(source):
                if instruction.opname == "STORE_NAME":
                    namespace.pop(instruction.argval, None)


@cache
def claims_in(path):
    """Every claim that holds when a notebook's proof cells are run by themselves."""
    claims = []

    def recording(claim):
        verdict = judge(claim)
        claims.extend([claim] * verdict.holds)
        return verdict

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(results, "judge", recording)
        run_proofs(code_cells(path))
    return list(dict.fromkeys(claims))


def altered(expr, change):
    """Each formula that results from applying ``change`` to one visible part."""
    if not expr.is_statement and (changed := change(expr)) is not None:
        yield changed
    visible = {"symbol": 0, "unit": 0, "named": 0, "sum": 1, "for_all": 1, "power": 1}
    for k, part in enumerate(expr.args[: visible.get(expr.op)]):
        for new in altered(part, change):
            yield Expr(expr.op, (*expr.args[:k], new, *expr.args[k + 1 :]), expr.data, expr.shape)


def denials(statement):
    """Alterations for claims such as ‖v‖² ≥ 0 or Xv = 0, which survive any sign or factor."""
    if statement.op in ("named", "for_all", "and"):
        yield from denials(statement.args[0])
    elif statement.op == "or":
        yield Expr("and", tuple(next(denials(part)) for part in statement.args))
    elif statement.op == "invertible":
        yield Expr("invertible", (0 * statement.args[0],))
    elif statement.args[0].shape:
        gap = statement.args[0] - statement.args[1]
        yield Expr("trace", (gap.T @ gap,)) > 0
    else:
        yield relation(statement.args[0], OPPOSITE[statement.data[0]], statement.args[1])


CHANGES = {
    "sign": lambda part: -part,
    "factor": lambda part: 2 * part,
    "transpose": lambda part: part.T if part.shape and part.rows == part.cols else None,
}
WITH_PROOFS = [path for path in notebooks() if any(proof for _, proof in code_cells(path))]


def test_the_book_has_proofs():
    assert WITH_PROOFS


@pytest.mark.parametrize(
    "ordinary", ["n = 5", "for n in range(3): pass", "from math import e as n"]
)
def test_a_proof_cannot_use_a_name_that_an_ordinary_cell_has_rebound(ordinary):
    run_proofs([("n = 1", True), ("[n for n in range(3)]", False), ("n + 1", True)])
    run_proofs([("n = 1", True), (ordinary, False), ("n = 1; n + 1", True)])
    with pytest.raises(NameError, match="'n'"):
        run_proofs([("n = 1", True), (ordinary, False), ("n = n + 1", True)])


@pytest.mark.parametrize("path", WITH_PROOFS, ids=lambda path: path.stem)
def test_every_claim_fails_once_it_is_altered(path):
    rng = Random(0)
    for claim in claims_in(path):
        false = []
        for change in CHANGES.values():
            candidates = list(altered(claim.statement, change))
            false += first_refuted(claim, rng.sample(candidates, min(2, len(candidates))))
        false = false or first_refuted(claim, denials(claim.statement))
        assert false, f"no alteration of {claim.statement} was refuted"
        statement = rng.choice(false)
        obstacle = Prover(statement, (*claim.assumptions, *claim.lemmas)).obstacle()
        assert obstacle is not None, f"the prover accepts the false claim {statement}"


def first_refuted(claim, statements):
    for statement in statements:
        if judge(replace(claim, statement=statement)).outcome == "refuted":
            return [statement]
    return []
