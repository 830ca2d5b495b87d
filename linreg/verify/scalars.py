"""Reasoning about real numbers: SymPy for rational functions, Z3 for inequalities and cases."""

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, NamedTuple

import sympy
import z3
from sympy.polys.fields import FracField

from .expression import COMPARISONS
from .lowering import Unsupported

# Z3's own measure of work, so that a verdict does not depend on the speed of the machine.
_EFFORT = 3_000_000
# A few problems make each unit of that work enormous. The book's slowest takes milliseconds.
_LAST_RESORT_MILLISECONDS = 30_000
_CONNECTIVES = {"and": z3.And, "or": z3.Or, "not": z3.Not}


Term = tuple[z3.ArithRef, list[z3.BoolRef]]  # with the formulas that define its unknowns


class Condition(NamedTuple):
    """``value sign 0``; or, when the sign is "and", "or" or "not", a tuple of conditions."""

    sign: str
    value: Any

    @property
    def symbols(self) -> set[sympy.Symbol]:
        if self.sign in _CONNECTIVES:
            return set().union(*(part.symbols for part in self.value))
        return set(self.value.free_symbols)


@lru_cache(maxsize=8192)
def simplify(value: sympy.Expr) -> sympy.Expr:
    """One quotient of polynomials in lowest terms, which is 0 if the value is identically so."""
    if value.has(sympy.zoo, sympy.nan):
        raise ZeroDivisionError  # SymPy's 1/0 is a value, with which it would carry on
    if value.has(sympy.I):  # SymPy's √−1 and log(−1) are values too, and Z3 would take i as real
        raise Unsupported("it takes the root or logarithm of a negative number")
    if value.is_Atom:
        return value
    roots = any(not power.exp.is_Integer for power in value.atoms(sympy.Pow))
    if roots or value.has(sympy.exp, sympy.log, sympy.E) or not value.free_symbols:
        return sympy.cancel(sympy.expand(value))
    # Arithmetic in a field of fractions is many times faster than cancelling afterwards.
    unknowns = sorted(value.atoms(sympy.Symbol, sympy.Function), key=str)
    return _field(tuple(unknowns)).from_expr(value).as_expr()


@lru_cache(maxsize=1024)
def _field(unknowns: tuple[sympy.Expr, ...]) -> FracField:
    return FracField(unknowns, sympy.QQ)


def apply(function: str, *arguments: sympy.Expr) -> sympy.Expr:
    """A function of simplified arguments. Those with cases are left for Z3 to open."""
    arguments = tuple(map(simplify, arguments))
    if function in ("sqrt", "log", "exp"):
        return getattr(sympy, function)(sympy.factor(arguments[0]))
    if function == "abs" and arguments[0].could_extract_minus_sign():
        arguments = (-arguments[0],)
    return sympy.Function(f"real_{function}", real=True)(*arguments)


class Facts:
    """What is known of some real numbers, and what follows from it."""

    def __init__(self) -> None:
        self.conditions: dict[Condition, None] = {}
        self.suspect: dict[sympy.Symbol, Fraction] = {}

    def add(self, conditions: Iterable[Condition]) -> None:
        self.conditions |= dict.fromkeys(conditions)

    def is_nonzero(self, value: sympy.Expr) -> bool:
        return self.imply(Condition("!=", value))

    def imply(self, goal: Condition, extra: Iterable[Condition] = ()) -> bool:
        """Whether the goal must hold. If not, ``suspect`` may hold values at which it fails."""
        if goal.sign in COMPARISONS:
            goal = Condition(goal.sign, simplify(goal.value))
            if goal.value.is_Rational and COMPARISONS[goal.sign](goal.value, 0):
                return True
            if goal.sign in (">", ">=", "!=") and goal.value.is_positive:
                return True
            if goal.sign == "=" and self._eliminate(goal.value) == 0:
                return True
        facts = _linked(goal.symbols, [*self.conditions, *extra])
        return self.is_satisfiable([Condition("not", (goal,)), *facts]) is False

    def _eliminate(self, value: sympy.Expr) -> sympy.Expr:
        """Use each known equation to remove a symbol that it determines."""
        equations = [fact.value for fact in self.conditions if fact.sign == "="]
        while equations and value != 0:
            top = sympy.numer(simplify(equations.pop()))
            for unknown in sorted(top.free_symbols, key=str):
                line = top.as_poly(unknown)
                if line is not None and line.degree() == 1 and line.LC().is_nonzero:
                    solved = {unknown: -line.TC() / line.LC()}
                    value = simplify(value.xreplace(solved))
                    equations = [equation.xreplace(solved) for equation in equations]
                    break
        return value

    def is_satisfiable(self, conditions: list[Condition]) -> bool | None:
        """Whether some reals meet all the conditions, or None if Z3 gives up."""
        solver = z3.Tactic("qfnra-nlsat").solver()
        solver.set(rlimit=_EFFORT, timeout=_LAST_RESORT_MILLISECONDS)
        solver.add(*map(_formula, conditions), *_distinct(*map(_definitions, conditions)))
        verdict = solver.check()
        if verdict == z3.unknown and solver.reason_unknown() == "timeout":
            raise Unsupported("an inequality in it is too hard to decide; take smaller steps")
        if verdict == z3.sat:
            symbols = Condition("and", tuple(conditions)).symbols
            found = {s: solver.model().eval(_term(s)[0], True) for s in symbols}
            self.suspect = {s: x.as_fraction() for s, x in found.items() if z3.is_rational_value(x)}
        return None if verdict == z3.unknown else bool(verdict == z3.sat)


def _linked(symbols: set[sympy.Symbol], facts: list[Condition]) -> list[Condition]:
    """The facts that share a symbol with these, or with such a fact. Others only slow Z3 down."""
    relevant: list[Condition] = []
    while linked := [f for f in facts if f not in relevant and f.symbols & symbols]:
        relevant += linked
        symbols = symbols.union(*(fact.symbols for fact in linked))
    return relevant


@lru_cache(maxsize=8192)
def _formula(condition: Condition) -> z3.BoolRef:
    if condition.sign in _CONNECTIVES:
        return _CONNECTIVES[condition.sign](*map(_formula, condition.value))
    return COMPARISONS[condition.sign](_term(simplify(condition.value))[0], 0)


def _definitions(condition: Condition) -> list[z3.BoolRef]:
    if condition.sign in _CONNECTIVES:
        return [known for part in condition.value for known in _definitions(part)]
    return _term(simplify(condition.value))[1]


@lru_cache(maxsize=8192)
def _term(value: sympy.Expr) -> Term:
    """A SymPy expression for Z3. Whatever is not a polynomial becomes a new unknown."""
    if value.is_Rational:
        return z3.Q(value.p, value.q), []
    if value.is_Add or value.is_Mul:
        terms, definitions = zip(*map(_term, value.args), strict=True)
        return reduce(add if value.is_Add else mul, terms), _distinct(*definitions)
    if value.is_Pow and value.exp.is_Rational and value.exp.q <= 2:
        if value.exp < 0:
            base, known = _unknown("reciprocal", value.base ** sympy.Rational(1, value.exp.q))
        else:
            base, known = _unknown("root", value.base) if value.exp.q == 2 else _term(value.base)
        return reduce(mul, [base] * abs(value.exp.p)), known
    role = type(value).__name__.removeprefix("real_").lower()
    if role in ("abs", "sign", "max", "min", "power", "exp", "log"):
        return _unknown(role, *value.args)
    x = z3.Real(str(value))
    return x, [x > 0] if value.is_positive else []


@lru_cache(maxsize=8192)
def _unknown(role: str, *arguments: sympy.Expr) -> Term:
    """A function's value, and what is true of it. That its argument is in range is not assumed."""
    x = z3.Real(f"{role}{arguments}")
    (a, first), (b, last) = _term(arguments[0]), _term(arguments[-1])
    cases = {
        "reciprocal": lambda: [(a != 0, x * a == 1)],
        "root": lambda: [(a >= 0, x >= 0), (a >= 0, x * x == a)],
        "abs": lambda: [(a >= 0, x == a), (a < 0, x == -a)],
        "sign": lambda: [(a > 0, x == 1), (a == 0, x == 0), (a < 0, x == -1)],
        "max": lambda: [(a >= b, x == a), (a < b, x == b)],
        "min": lambda: [(a >= b, x == b), (a < b, x == a)],
        "power": lambda: [(a >= 0, x >= 0), (a > 0, x > 0), (a * a <= 1, x * x <= 1)],
        "exp": lambda: [(True, x > 0), (True, x >= 1 + a), (a <= 0, x <= 1)],
        "log": lambda: [(a > 0, x <= a - 1), (a > 0, a * x >= a - 1)],
    }
    return x, _distinct(first, last, [z3.Implies(*case) for case in cases[role]()])


def _distinct(*groups: list[z3.BoolRef]) -> list[z3.BoolRef]:
    return list({id(formula): formula for group in groups for formula in group}.values())
