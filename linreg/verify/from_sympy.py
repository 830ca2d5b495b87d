"""Reading SymPy's expressions into ours, so that :func:`identity` accepts either."""

from fractions import Fraction
from functools import partial, reduce
from typing import Any

import sympy

from . import operators, symbols
from .expression import Expr, call, wrap

_FUNCTIONS = {sympy.Abs: "abs", sympy.sign: "sign", sympy.log: "log", sympy.exp: "exp"}


class Importer:
    """Converts the formulas of one claim, which between them say what is a size or an index."""

    def __init__(self, *formulas: Any) -> None:
        self._sizes: set[sympy.Symbol] = set()
        self._ranges: dict[sympy.Symbol, tuple[sympy.Expr, sympy.Expr]] = {}
        self._originals: dict[str, sympy.Basic] = {}
        for formula in formulas:
            for part in sympy.preorder_traversal(formula) if _is_sympy(formula) else ():
                if isinstance(part, sympy.MatrixExpr):
                    self._sizes |= sympy.Tuple(*part.shape).free_symbols
                if isinstance(part, sympy.Sum):
                    for limit in part.limits:
                        self._claim_range(*limit)

    def invertible(self, value: Any) -> list[Expr]:
        """What is declared invertible along with a value: for a written matrix, its determinant."""
        written = isinstance(value, sympy.MatrixBase) and value.is_square
        return [wrap(self.convert(part)) for part in [value, *([value.det()] if written else [])]]

    def convert(self, value: Any) -> Any:
        if not _is_sympy(value):
            return value
        if isinstance(value, sympy.MatrixBase):
            return symbols.block([[self.convert(x) for x in row] for row in value.tolist()])
        if value.is_Rational:
            return 0 if value == 0 else wrap(Fraction(value.p, value.q))
        if isinstance(value, sympy.Symbol | sympy.MatrixSymbol | sympy.Indexed):
            return self._symbol(value)
        if isinstance(value, sympy.Sum):
            term = self._value(value.function)
            for i, _, _ in value.limits:
                self._claim_name(sympy.latex(i), i)
                term = operators.total(self._index(i), term)
            return term
        if isinstance(value, sympy.Derivative):
            if not value.derivative_count.is_Integer:
                raise ValueError(f"there is no rule for a derivative of unknown order, in {value}")
            variables = map(self._symbol, value.variables)
            return reduce(_derivative, variables, self._value(value.expr))
        if isinstance(value, sympy.BlockMatrix):
            return symbols.block([[self._value(x) for x in row] for row in value.blocks.tolist()])
        return self._operation(value, [self._value(arg) for arg in value.args])

    def _value(self, value: Any) -> Expr:
        return wrap(self.convert(value))

    def _operation(self, value: sympy.Basic, args: list[Expr]) -> Expr:
        match value:
            case sympy.Add():
                return reduce(_add, args)
            case sympy.Mul():
                return _multiply(args)
            case sympy.Pow() if value.exp.is_Rational and value.exp.q == 2:
                root = call("sqrt", args[0])
                return root if value.exp.p == 1 else root**value.exp.p
            case sympy.Pow() | sympy.MatPow():
                return args[0] ** args[1]
            case sympy.Transpose():
                return args[0].T
            case sympy.Trace():
                return operators.trace(args[0])
            case sympy.Identity():
                return symbols.eye(args[0])
            case sympy.ZeroMatrix():
                return symbols.zeros(*args)
            case sympy.OneMatrix():
                return symbols.ones(args[0]) @ symbols.ones(args[1]).T
            case sympy.matrices.expressions.matexpr.MatrixElement() if not args[0].shape:
                return args[0]
            case sympy.Max() | sympy.Min():
                return reduce(partial(call, type(value).__name__.lower()), args)
        # An unevaluated log(x, 2) has its base as a second argument.
        if type(value) not in _FUNCTIONS or len(args) > 1:
            raise ValueError(f"there is no rule for {type(value).__name__}, in {value}")
        return call(_FUNCTIONS[type(value)], *args)

    def _symbol(self, value: Any) -> Expr:
        if isinstance(value, sympy.Indexed):
            i, base = value.indices[0], value.base.label
            if len(value.indices) > 1 or i not in self._ranges:
                raise ValueError(f"{value} must have one index, and a sum must run over it")
            index = self._index(i)
            self._claim_name(f"{base}[]", sympy.Tuple(base, *self._ranges[i]))
            return symbols.vector(sympy.latex(base), index.args[0])[index]
        name = sympy.latex(sympy.Symbol(value.name))
        self._claim_name(name, value)
        if isinstance(value, sympy.MatrixSymbol):
            return symbols.matrix(name, *map(self._value, value.shape))
        if value in self._ranges:
            return self._index(value) - 1 if self._ranges[value][0] == 0 else self._index(value)
        if value in self._sizes:
            return symbols.size(name)
        if value.is_real is False:
            raise ValueError(f"{value} is not real")
        positive, nonnegative = bool(value.is_positive), bool(value.is_nonnegative)
        if value.is_integer and nonnegative:
            return symbols.size(name) if positive else symbols.integer(name)
        return symbols.scalar(name, positive=positive, nonnegative=nonnegative and not positive)

    def _index(self, i: sympy.Symbol) -> Expr:
        first, last = self._ranges[i]
        return symbols.index(sympy.latex(i), self._value(last - first + 1))

    def _claim_range(self, i: sympy.Symbol, first: sympy.Expr, last: sympy.Expr) -> None:
        self._sizes |= last.free_symbols
        if first not in (0, 1) or self._ranges.setdefault(i, (first, last)) != (first, last):
            raise ValueError(f"every sum over {i} must cover one range, from 0 or 1")

    def _claim_name(self, name: str, value: sympy.Basic) -> None:
        if self._originals.setdefault(name, value) != value:
            raise ValueError(f"two different symbols are both called {name}")


def _is_sympy(value: Any) -> bool:
    return isinstance(value, sympy.Basic | sympy.MatrixBase)


def _derivative(value: Expr, variable: Expr) -> Expr:
    """SymPy's derivative of a vector in a vector is the transpose of the Jacobian."""
    slopes = operators.derivative(value, variable)
    return slopes.T if value.shape and variable.shape else slopes


def _add(left: Expr, right: Expr) -> Expr:
    negative = right.op == "number" and right.data < 0
    return left - wrap(-right.data) if negative else left + right


def _multiply(factors: list[Expr]) -> Expr:
    """A product with its sign in front, so that it prints as a − 2b and not as a + (−2)b."""
    first, *rest = factors
    if first.op == "number" and first.data < 0 and rest:
        return -_multiply(rest if first.data == -1 else [wrap(-first.data), *rest])
    return reduce(Expr.__mul__, factors)
