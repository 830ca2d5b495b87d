"""The symbolic proof: a statement holds at every size if its normal form says so.

The prover is sound and incomplete. When it fails, the statement may still be true.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from .evident import is_nonnegative, provisos, requirements, whole_exponent
from .expression import Expr, relation, replace, walk
from .lowering import Unsupported, lower, private_index
from .normal_form import NormalForm
from .operators import trace
from .scalars import Condition, Facts
from .termwise import term_of
from .words import Algebra, Polynomial, scalar_part, subtract, tidy

_ROUNDS = 4


class Prover:
    """One attempt to prove a goal from some hypotheses."""

    def __init__(self, goal: Expr, hypotheses: Sequence[Expr]) -> None:
        self._goal, self._hypotheses = goal, list(hypotheses)
        self._assumed: list[Expr] = []
        self._facts = Facts()
        self._algebra = Algebra(self._facts)
        self._form = NormalForm(self._algebra)

    def obstacle(self, *, by_terms: bool = True) -> str | None:
        """Why the goal could not be proved, or None if it was."""
        try:
            unusable = self._set_aside()
            problem = self._attempt(by_terms)
            return problem and (unusable or problem)
        except Unsupported as reason:
            return str(reason)
        except ZeroDivisionError:
            return "it divides by something that the hypotheses make zero"

    def witness(self) -> dict[Expr, Fraction]:
        """Values of the scalars that may meet the hypotheses, after an attempt."""
        with suppress(Unsupported):
            self._facts.is_satisfiable(list(self._facts.conditions))
        return self.suspect()

    def suspect(self) -> dict[Expr, Fraction]:
        """Values of the scalars at which the last attempt suggests that the goal fails."""
        symbols, values = self._form.scalar_symbols, self._facts.suspect
        real = [s for s in symbols if symbols[s].data.properties <= {"positive", "nonnegative"}]
        return {symbols[s]: values[s] for s in real if s in values}

    def _set_aside(self) -> str | None:
        """Drop each hypothesis whose provisos do not follow from the others, and say why."""
        needs = {hypothesis: provisos(hypothesis) for hypothesis in self._hypotheses}
        plain, reason = [h for h in self._hypotheses if not needs[h]], None
        for hypothesis, required in needs.items():
            for need in required:
                if Prover(need, plain).obstacle() is not None:
                    self._hypotheses = [h for h in self._hypotheses if h != hypothesis]
                    reason = f"the hypothesis ${hypothesis}$ can be used only given ${need}$"
                    break
        return reason

    def _attempt(self, by_terms: bool) -> str | None:
        lowered = _split(map(lower, self._hypotheses))
        self._goal, self._hypotheses = _eliminate(lower(self._goal), lowered)
        self._assumed = _instantiate(self._hypotheses, self._goal)
        for part in walk(*self._assumed, self._goal):
            for needed in requirements(part):
                if needed.op == "invertible" and not self._is_invertible(needed.args[0]):
                    return f"${needed.args[0]}$ is inverted, but is not declared invertible"
        zeros = self._assume()
        alternatives = [part for part in walk(*self._assumed) if part.op == "or"]
        pending = [n for part in walk(*alternatives, self._goal) for n in requirements(part)]
        pending += _split([self._goal])
        for part in walk(self._goal):
            if part.op == "relation":
                self._gaps(part)  # meets every letter of the goal before the rules are made
        self._algebra.impose(self._form.zeros + zeros)
        for _ in range(_ROUNDS):
            self._form.forget()
            self._assume()
            while pending and self._holds(pending[0]):
                pending.pop(0)
            if not pending or not self._algebra.complete():
                break
        for statement in pending:
            if not (self._holds(statement) or (by_terms and self._holds_by_terms(statement))):
                if statement in _split([self._goal]):
                    return "it held on every example, but the prover found no proof"
                return f"it needs ${statement}$, which does not follow from the hypotheses"
        return None

    def _assume(self) -> list[Polynomial]:
        """Record the hypotheses about scalars, and return those that make a matrix zero."""
        zeros = []
        # To assume that η < 1/μ is to assume that 1/μ exists.
        outright = [h for h in self._assumed if all(part.op != "or" for part in walk(h))]
        implied = [need for part in walk(*outright) for need in requirements(part)]
        for statement in [*self._assumed, *implied]:
            if statement.op == "invertible":
                self._form(statement.args[0].inv)
            elif statement.op == "relation" and statement.args[0].shape:
                zeros += self._gaps(statement)
            elif (condition := self._condition(statement)) is not None:
                # That √a √a ≥ 0 says that a ≥ 0, which an alternative does not presuppose.
                evident = self._evident(statement) if statement.op != "or" else []
                self._facts.add([condition, *evident])
        return zeros

    def _gaps(self, statement: Expr) -> list[Polynomial]:
        return [subtract(left, right) for left, right in pairwise(map(self._form, statement.args))]

    def _condition(self, statement: Expr) -> Condition | None:
        """A statement about scalars in the form that Z3 takes; None for any other."""
        if statement.op == "relation" and not statement.args[0].shape:
            gaps = [scalar_part(self._algebra.refresh(gap)) for gap in self._gaps(statement)]
            each = tuple(map(Condition, statement.data, gaps))
            return each[0] if len(each) == 1 else Condition("and", each)
        if statement.op in ("and", "or"):
            parts = tuple(map(self._condition, statement.args))
            return None if None in parts else Condition(statement.op, parts)
        return None

    def _evident(self, statement: Expr) -> list[Condition]:
        """That the sums of squares in a statement are not negative, which expanding them hides."""
        parts = [p for p in walk(statement) if p.op in ("product", "trace", "sum", "expect")]
        return [Condition(">=", self._form.scalar(p)) for p in parts if is_nonnegative(p)]

    def _holds(self, statement: Expr) -> bool:
        if statement.op == "for_all":
            return all(map(self._holds, _split(statement.args[:1])))
        if statement.op == "invertible":
            return self._is_invertible(statement.args[0])
        if statement.op == "relation" and statement.args[0].shape:
            return self._vanishes(statement.args[0] - statement.args[1])
        condition = self._condition(statement)
        return condition is not None and self._facts.imply(condition, self._evident(statement))

    def _vanishes(self, gap: Expr) -> bool:
        def is_zero(expr: Expr) -> bool:
            coefficients = self._algebra.refresh(self._form(expr)).values()
            return all(self._facts.imply(Condition("=", c)) for c in coefficients)

        # A matrix is zero if an invertible multiple of it is, or if its squares add up to zero.
        declared = [h.args[0] for h in self._assumed if h.op == "invertible"]
        multiples = [M @ gap for M in declared if M.cols == gap.rows]
        multiples += [gap @ M for M in declared if M.rows == gap.cols]
        if any(map(is_zero, [gap, *multiples])):
            return True
        return len(tidy(self._form(gap))) <= 4 and is_zero(trace(gap.T @ gap))

    def _holds_by_terms(self, statement: Expr) -> bool:
        """Write the difference of the two sides as one sum, and prove the claim for each term."""
        if statement.op != "relation" or statement.data == ("!=",):
            return False
        gap = statement.args[0] - statement.args[1]
        binders = [part.args[1] for part in walk(gap) if part.op in ("sum", "expect")]
        binders += [h.args[1] for h in self._hypotheses if h.op == "for_all"]
        variables = [b if b.has("random") else private_index("#t", b.args[0]) for b in binders]
        for variable in dict.fromkeys(variables):
            if variable not in gap.free:
                term = relation(term_of(gap, variable), statement.data[0], 0)
                if Prover(term, self._hypotheses).obstacle(by_terms=False) is None:
                    return True
        return False

    def _is_invertible(self, square: Expr) -> bool:
        if not square.shape:
            return (square.op == "number" and square.data != 0) or square.has("positive")
        if square.rows != square.cols:
            return False
        if square.op == "eye" or square.has("orthonormal"):
            return True
        for hypothesis in self._assumed:
            if hypothesis.op == "invertible" and hypothesis.args[0].shape == square.shape:
                parts = _square_factors(hypothesis.args[0])
                for known in [*parts, *(part.T for part in parts)]:
                    if known == square or not tidy(self._form(known - square)):
                        return True
            if hypothesis.op == "relation" and hypothesis.args[0].shape == square.shape:
                left, right = hypothesis.args
                if right.op == "eye" and left.op == "product" and square in left.args:
                    return True  # a square matrix with an inverse on one side has it on both
        if square.op == "power" and whole_exponent(square.args[1]) is None:
            return False
        closed = ("product", "quotient", "transpose", "inverse", "negative", "power")
        factors = square.args if square.op == "product" else square.args[:1]
        return square.op in closed and all(map(self._is_invertible, factors))


def _split(statements: Iterable[Expr]) -> list[Expr]:
    """Statements with each "and", and each chain such as a < b < c, taken apart."""
    parts = []
    for statement in statements:
        if statement.op == "and":
            parts += _split(statement.args)
        elif statement.op == "relation":
            pairs = zip(statement.data, pairwise(statement.args), strict=True)
            parts += [relation(left, sign, right) for sign, (left, right) in pairs]
        else:
            parts.append(statement)
    return parts


def _square_factors(square: Expr) -> list[Expr]:
    """A square matrix and its square factors, all of which are invertible if it is."""
    factors = [arg for arg in square.args if square.op == "product" and arg.shape == square.shape]
    return [square, *(part for factor in factors for part in _square_factors(factor))]


def _eliminate(goal: Expr, hypotheses: list[Expr]) -> tuple[Expr, list[Expr]]:
    """Substitute each hypothesis that gives a symbol or an inverse outright, such as X = QR."""
    for k in range(len(hypotheses)):
        if hypotheses[k].op == "relation" and hypotheses[k].data == ("=",):
            old, new = hypotheses[k].args
            plain = old.op == "symbol" and not old.data.properties
            if (plain or old.op in ("inverse", "pseudo_inverse")) and old not in set(walk(new)):
                goal = replace(goal, old, new)
                hypotheses = [replace(hypothesis, old, new) for hypothesis in hypotheses]
    return goal, hypotheses


def _instantiate(hypotheses: list[Expr], goal: Expr) -> list[Expr]:
    """The hypotheses, with each "for every i" stated at every index that occurs."""
    indexes = [part for part in walk(goal, *hypotheses) if part.has("index")]
    stated = []
    for hypothesis in hypotheses:
        if hypothesis.op == "for_all":
            body, bound = hypothesis.args
            inner = {part.args[1] for part in walk(body) if part.op == "sum" and bound in part.free}
            usable = [i for i in indexes if i.args == bound.args and i not in inner]
            stated += _split([replace(body, bound, i) for i in usable])
        else:
            stated.append(hypothesis)
    return stated
