"""The second opinion: a formula's value on an instance, straight from the definitions.

It shares the formula with the prover, and no method. Sums are added up, expectations are taken over
a finite distribution and derivatives come from dual numbers, all in fractions. Only an irrational
root, logarithm or exponential is rounded, to 80 digits, and the evaluation records that it was.
"""

from __future__ import annotations

import decimal
import math
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np

from . import arithmetic
from .arithmetic import Dual, Undefined, array, plain, reciprocal, split
from .expression import COMPARISONS, LARGEST, Expr

_DIGITS = decimal.Context(prec=80)
_ROUNDING = Fraction(1, 10**40)


class Inconclusive(ArithmeticError):
    """This instance cannot tell: rounding could decide the answer, or a value is enormous."""


class Instance:
    """Values for some symbols, each a two-dimensional array of exact numbers."""

    def __init__(self, values: Mapping[Expr, np.ndarray], outer: Instance | None = None) -> None:
        self.values, self._outer = dict(values), outer
        self._known = dict(values)
        self._depth: int = outer._depth + 1 if outer else 0
        self._root: Instance = outer._root if outer else self
        self.rounded = False
        self._largest = 1  # of the values met since the first rounding

    def value(self, expr: Expr) -> np.ndarray:
        if self._outer and expr.free.isdisjoint(self.values):
            return self._outer.value(expr)
        if expr not in self._known:
            self._known[expr] = value = self._compute(expr)
            if self._root.rounded:
                self._root._largest = max(self._root._largest, *(abs(plain(x)) for x in value.flat))
        return self._known[expr]

    def count(self, size: Expr) -> int:
        return int(self.value(size).item())

    def holds(self, statement: Expr) -> bool:
        args = statement.args
        match statement.op:
            case "named":
                return self.holds(args[0])
            case "and":
                return all(map(self.holds, args))
            case "or":
                return any(map(self.holds, args))
            case "for_all":
                return all(case.holds(args[0]) for case in self.cases(args[1]))
            case "invertible":
                return self._is_invertible(self.value(args[0]))
            case "semidefinite":
                square = self.value(args[0])
                return bool(arithmetic.distribution(square[:, :1], square))
            case "moments":
                return bool(arithmetic.distribution(*map(self.value, args[0].args)))
        pairs = pairwise([self.value(side) for side in args])
        return all(self._compare(s, *pair) for s, pair in zip(statement.data, pairs, strict=True))

    def cases(self, index: Expr) -> Iterator[Instance]:
        """This instance with the index set to each of its values in turn."""
        for position in range(self.count(index.args[0])):
            yield Instance({index: array([[position + 1]])}, self)

    def _is_invertible(self, square: np.ndarray) -> bool:
        if len(arithmetic.row_reduce(square)[1]) < len(square):
            return False
        if self._root.rounded and abs(arithmetic.inverse(square)).max() * _ROUNDING > 1:
            raise Inconclusive
        return True

    def _compare(self, sign: str, left: np.ndarray, right: np.ndarray) -> bool:
        gaps = left - right
        if self._root.rounded:
            if sign in ("=", "<=", ">=") and (abs(gaps) <= _ROUNDING * (1 + abs(left))).all():
                return True
            # Large terms that cancel leave their rounding errors behind.
            if (abs(gaps) <= _ROUNDING * self._root._largest).all():
                raise Inconclusive
        return all(COMPARISONS[sign](gap, 0) for gap in gaps.flat)

    def _compute(self, expr: Expr) -> np.ndarray:
        args = expr.args
        match expr.op:
            case "number":
                return array([[int(expr.data) if expr.data.denominator == 1 else expr.data]])
            case "symbol":
                raise Undefined(f"it varies the moments of ${expr}$ outside an expectation")
            case "named" | "group":
                return self.value(args[0])
            case "eye":
                return arithmetic.identity_matrix(self.count(expr.rows))
            case "ones" | "zeros":
                shape = self.count(expr.rows), self.count(expr.cols)
                return np.full(shape, int(expr.op == "ones"), dtype=object)
            case "unit":
                columns = arithmetic.identity_matrix(self.count(expr.rows))
                return columns[:, [self.count(args[0]) - 1]]
            case "sum":
                return reduce(np.add, (case.value(args[0]) for case in self.cases(args[1])))
            case "expect":
                moments = [self.value(moment) for moment in args[1].args]
                _require_constant(*moments)
                outcomes = arithmetic.distribution(*moments)
                terms = (Instance({args[1]: z}, self).value(args[0]) * p for p, z in outcomes)
                return reduce(np.add, terms)
            case "at":
                return Instance({args[1]: self.value(args[2])}, self).value(args[0])
            case "derivative":
                return self._derivative(*args)
        return self._combine(expr, [self.value(arg) for arg in args])

    def _combine(self, expr: Expr, values: list[np.ndarray]) -> np.ndarray:
        first, last = values[0], values[-1]
        match expr.op:
            case "add":
                return first + last
            case "negative":
                return -first
            case "product":
                return first @ last if all(arg.shape for arg in expr.args) else first * last
            case "quotient":
                return first * reciprocal(last.item())
            case "transpose":
                return first.T
            case "inverse":
                return arithmetic.inverse(first)
            case "pseudo_inverse":
                _require_constant(first)
                return arithmetic.pseudo_inverse(first)
            case "trace":
                return array([[sum(first.diagonal())]])
            case "block":
                width = len(expr.data[1])
                return np.block([values[k : k + width] for k in range(0, len(values), width)])
            case "power":
                return self._power(first, last.item())
        return array([[self._call(expr.data, *(value.item() for value in values))]])

    def _derivative(self, body: Expr, variable: Expr) -> np.ndarray:
        point, level, slopes = self.value(variable), self._depth + 1, []
        for k in range(len(point)):
            nudged = point.copy()
            nudged[k, 0] = Dual(point[k, 0], 1, level)
            moved = Instance({variable: nudged}, self).value(body)
            slopes.append(array([[split(entry, level)[1] for entry in row] for row in moved]))
        return np.hstack(slopes) if body.shape else np.vstack(slopes)

    def _power(self, base: np.ndarray, exponent: Any) -> np.ndarray:
        if isinstance(exponent, Dual) or exponent.denominator != 1:
            if base.size > 1:
                raise Undefined("it takes a fractional power of a matrix")
            return array([[self._call("exp", exponent * self._call("log", base.item()))]])
        if abs(exponent) > LARGEST:
            raise Inconclusive
        factor = base if exponent >= 0 else arithmetic.inverse(base)
        return np.linalg.matrix_power(factor, abs(int(exponent)))

    def _call(self, function: str, x: Any, other: Any = 0) -> Any:
        if function in ("max", "min"):
            gap = self._call("abs", x + -other)
            return (x + other + (gap if function == "max" else -gap)) * Fraction(1, 2)
        maybe_zero = self._root.rounded and 0 < abs(plain(x)) < _ROUNDING
        if maybe_zero and function in ("sign", "sqrt", "log"):
            raise Inconclusive
        if function in ("abs", "sign"):
            if isinstance(x, Dual) and plain(x) == 0:
                raise Undefined("it differentiates at a corner")
            direction = (plain(x) > 0) - (plain(x) < 0)
            return direction * x if function == "abs" else direction
        if isinstance(x, Dual):
            value = self._call(function, x.value)
            divisor = 2 * value if function == "sqrt" else x.value
            rate = value if function == "exp" else reciprocal(divisor)
            return Dual(value, rate * x.slope, x.level)
        return self._irrational(function, Fraction(x))

    def _irrational(self, function: str, x: Fraction) -> Fraction:
        if (function == "sqrt" and x < 0) or (function == "log" and x <= 0):
            raise Undefined(f"it takes the {function} of {x}")
        if function == "sqrt":
            root = Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))
            if root**2 == x:
                return root
        if function == "exp" and abs(x) > 60:
            raise Inconclusive
        self._root.rounded = True
        method = {"sqrt": _DIGITS.sqrt, "log": _DIGITS.ln, "exp": _DIGITS.exp}[function]
        return Fraction(method(_DIGITS.divide(x.numerator, x.denominator)))


def _require_constant(*matrices: np.ndarray) -> None:
    if any(isinstance(entry, Dual) for matrix in matrices for entry in matrix.flat):
        raise Undefined("it differentiates a distribution or a pseudo-inverse")
