"""The expression tree: a formula exactly as its author wrote it.

Nothing is simplified as it is built. SymPy would reorder a sum, and would turn
``(X.T*X).I * X.T*X`` into the identity whether or not the inverse exists; here the page, the
prover and the exact evaluation all see the same untouched formula.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from fractions import Fraction
from functools import cached_property, reduce
from numbers import Integral, Rational
from typing import Any, NamedTuple

LARGEST = 100  # of a fixed size or a power: exact arithmetic beyond it takes too long
BINDERS = ("sum", "expect", "for_all")
STATEMENTS = ("relation", "and", "or", "for_all", "invertible", "moments", "semidefinite")
COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class Binding(IntEnum):
    """How tightly a printed formula holds together, which decides where brackets go."""

    SUM = 0
    NEGATIVE = 1
    OPEN = 2  # runs on to the right, as a summation does
    PRODUCT = 3
    POWER = 4
    ATOM = 5


class Declaration(NamedTuple):
    """A symbol's printed name, and what is assumed of it."""

    name: str
    properties: frozenset[str]


class Notation(NamedTuple):
    """How a defined quantity prints: ``#0`` is an argument, ``#(0)`` one bracketed if need be."""

    template: str
    binding: Binding = Binding.ATOM
    by_author: bool = False


@dataclass(frozen=True, repr=False)
class Expr:
    """A scalar, a matrix or a statement about them. A 1 × 1 matrix is a scalar.

    Combine expressions with ``+ - * @ / **``, ``.T`` and ``.inv``, and compare them with
    ``< <= > >=`` or :func:`eq`. Python's ``==`` only says whether two are written alike.
    """

    op: str
    args: tuple[Expr, ...] = ()
    data: Any = None
    shape: tuple[Expr, Expr] | None = None

    __array_ufunc__ = None
    __iter__ = None

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.op, self.args, self.data, self.shape))

    @property
    def rows(self) -> Expr:
        return self.shape[0] if self.shape else ONE

    @property
    def cols(self) -> Expr:
        return self.shape[1] if self.shape else ONE

    @property
    def is_statement(self) -> bool:
        return self.args[0].is_statement if self.op == "named" else self.op in STATEMENTS

    def has(self, quality: str) -> bool:
        """Whether this is a symbol that was declared with the given property."""
        return self.op == "symbol" and quality in self.data.properties

    @cached_property
    def free(self) -> frozenset[Expr]:
        """The symbols on which the value depends, sizes included."""
        if self.op == "named":
            return self.args[0].free
        if self.op in (*BINDERS, "at"):
            body, bound, *value = self.args
            return ((body.free | bound.free) - {bound}).union(*(part.free for part in value))
        own = frozenset([self] if self.op == "symbol" else [])
        return own.union(*(part.free for part in (*self.args, *(self.shape or ()))))

    def __add__(self, other: Any) -> Expr:
        other = wrap(other, like=self)
        require_same_shape(self, other)
        return Expr("add", (wrap(self), other), shape=self.shape)

    def __radd__(self, other: Any) -> Expr:
        return wrap(other, like=self) + self

    def __neg__(self) -> Expr:
        return Expr("negative", (wrap(self),), shape=self.shape)

    def __sub__(self, other: Any) -> Expr:
        return self + -wrap(other, like=self)

    def __rsub__(self, other: Any) -> Expr:
        return wrap(other, like=self) - self

    def __mul__(self, other: Any) -> Expr:
        other = wrap(other)
        if self.shape and other.shape and self.cols != other.rows:
            raise ValueError(f"cannot multiply {describe(self)} by {describe(other)}")
        both = self.shape and other.shape
        shape = shape_of(self.rows, other.cols) if both else self.shape or other.shape
        return Expr("product", (wrap(self), other), shape=shape)

    def __rmul__(self, other: Any) -> Expr:
        return wrap(other) * self

    __matmul__ = __mul__
    __rmatmul__ = __rmul__

    def __truediv__(self, other: Any) -> Expr:
        return Expr("quotient", (wrap(self), require_scalar(other)), shape=self.shape)

    def __rtruediv__(self, other: Any) -> Expr:
        return wrap(other) / self

    def __pow__(self, exponent: Any) -> Expr:
        return Expr("power", (require_square(self), require_scalar(exponent)), shape=self.shape)

    def __rpow__(self, base: Any) -> Expr:
        return wrap(base) ** self

    def __abs__(self) -> Expr:
        return call("abs", self)

    @property
    def T(self) -> Expr:
        """The transpose."""
        return Expr("transpose", (wrap(self),), shape=shape_of(self.cols, self.rows))

    @property
    def inv(self) -> Expr:
        """The inverse. A claim that uses it must declare the matrix invertible."""
        return Expr("inverse", (require_square(self),), shape=self.shape)

    @property
    def pinv(self) -> Expr:
        """The Moore–Penrose pseudo-inverse, which exists at any rank."""
        return Expr("pseudo_inverse", (wrap(self),), shape=shape_of(self.cols, self.rows))

    def __getitem__(self, where: Expr | tuple[Expr, Expr]) -> Expr:
        if isinstance(where, tuple):
            i, j = where
            return self._part(self._along(i, 0).T @ self @ self._along(j, 1), where, bold=False)
        return self._part(require_scalar(self._along(where, 0).T @ self), (where,), bold=False)

    def row(self, i: Expr) -> Expr:
        """Row ``i``, stood up as a column vector, as the book writes it."""
        return self._part(self.T @ self._along(i, 0), (i,), bold=True)

    def col(self, j: Expr) -> Expr:
        """Column ``j``."""
        template = "(#0)_{#1}" if "_" in repr(self) else "#(0)_{#1}"
        return notation(template, self @ self._along(j, 1), self, j)

    def _along(self, i: Expr, axis: int) -> Expr:
        """The unit vector that picks a row or column. Any would multiply a scalar, so check it."""
        if unit(i).rows != (self.rows, self.cols)[axis]:
            parts = ("rows", "columns")[axis]
            raise ValueError(f"{i} runs to {i.args[0]}, not over the {parts} of {describe(self)}")
        return unit(i)

    def _part(self, meaning: Expr, where: tuple[Expr, ...], *, bold: bool) -> Expr:
        subscript = "_{" + " ".join(index.data.name for index in where) + "}"
        name = repr(self)
        if not re.fullmatch(r"(\\\w+\{)?\\(mathbf|boldsymbol)\{\\?\w+\}\}?", name):
            template = rf"(#0)_{{{where[0]}\cdot}}^\top" if bold else f"(#0){subscript}"
            return notation(template, meaning, self, binding=Binding.POWER)
        name = re.sub(r"\{[A-Z]\}", lambda letter: letter[0].lower(), name)
        if not bold:
            name = re.sub(r"\\(?:mathbf|boldsymbol)\{(\\?\w+)\}", r"\1", name)
        return notation(name + subscript, meaning, self)

    def __lt__(self, other: Any) -> Expr:
        return relation(self, "<", other)

    def __le__(self, other: Any) -> Expr:
        return relation(self, "<=", other)

    def __gt__(self, other: Any) -> Expr:
        return relation(self, ">", other)

    def __ge__(self, other: Any) -> Expr:
        return relation(self, ">=", other)

    def __bool__(self) -> bool:
        raise TypeError('a formula has no truth value; write a < b < c as relation(a, "<", b, ...)')

    def __repr__(self) -> str:
        from .latex import latex

        return latex(self)

    def _repr_latex_(self) -> str:
        return f"${self!r}$"


ZERO, ONE = Expr("number", data=Fraction(0)), Expr("number", data=Fraction(1))


def wrap(value: Any, like: Expr | None = None) -> Expr:
    """A number or an expression as an expression; a plain 0 takes the shape of ``like``."""
    if isinstance(value, Expr):
        if value.is_statement:
            raise ValueError(f"{value} is a statement, and has no value to compute with")
        return value
    if isinstance(value, bool) or not isinstance(value, Rational | Integral):
        raise ValueError(f"{value!r} is not exact: use a whole number, a Fraction or a symbol")
    if value == 0 and like is not None and like.shape:
        return Expr("zeros", shape=like.shape)
    return Expr("number", data=Fraction(int(value.numerator), int(value.denominator)))


def shape_of(rows: Any, cols: Any) -> tuple[Expr, Expr] | None:
    """A shape in the one form in which shapes are compared; ``None`` for a scalar."""
    shape = extent(rows), extent(cols)
    return None if shape == (ONE, ONE) else shape


def extent(*sizes: Any) -> Expr:
    """The sum of some sizes, written so that n + 1 and 1 + n are the same."""
    pending, symbols, count = [wrap(size) for size in sizes], [], 0
    while pending:
        size = pending.pop()
        if size.op == "add":
            pending += size.args
        elif size.has("size"):
            symbols.append(size)
        elif size.op == "number" and size.data.denominator == 1 and size.data > 0:
            count += int(size.data)
        else:
            raise ValueError(f"{size} is not a size: use size() or a positive whole number")
    if count > LARGEST:
        raise ValueError(f"a fixed size of {count} is above the limit of {LARGEST}; use size()")
    symbols.sort(key=lambda symbol: symbol.data.name)
    return reduce(Expr.__add__, symbols + ([wrap(count)] if count else []))


def describe(expr: Expr) -> str:
    return f"{expr} ({expr.rows} × {expr.cols})"


def require_same_shape(left: Expr, right: Expr) -> None:
    if left.shape != right.shape:
        raise ValueError(f"{describe(left)} and {describe(right)} differ in shape")


def require_scalar(value: Any) -> Expr:
    if wrap(value).shape:
        raise ValueError(f"{describe(value)} is not a scalar")
    return wrap(value)


def require_square(value: Expr) -> Expr:
    if value.rows != value.cols:
        raise ValueError(f"{describe(value)} is not square")
    return wrap(value)


def symbol(name: str, shape: Any, *properties: str, args: tuple[Expr, ...] = ()) -> Expr:
    return Expr("symbol", args, Declaration(name, frozenset(properties)), shape)


def unit(i: Expr) -> Expr:
    r"""The vector with a one in place ``i`` and zeros elsewhere.

    >>> from linreg.verify import index, size
    >>> unit(index("i", size("n")))
    \mathbf{u}_{i}
    """
    if not (isinstance(i, Expr) and i.has("index")):
        raise ValueError(f"{i!r} is not an index: make one with index()")
    return Expr("unit", (i,), shape=shape_of(i.args[0], 1))


def call(function: str, *arguments: Any) -> Expr:
    return Expr("call", tuple(map(require_scalar, arguments)), function)


def notation(template: str, meaning: Expr, *shown: Expr, binding: Binding = Binding.ATOM) -> Expr:
    return Expr("named", (meaning, *shown), Notation(template, binding), meaning.shape)


def relation(*chain: Any) -> Expr:
    r"""A statement from values with ``"=" "!=" "<" "<=" ">" ">="`` between them.

    >>> from linreg.verify import scalar
    >>> relation(0, "<", scalar(r"\eta"), "<=", 1)
    0 < \eta \le 1
    """
    like = next((side for side in chain[::2] if isinstance(side, Expr)), None)
    sides, signs = tuple(wrap(side, like) for side in chain[::2]), chain[1::2]
    if len(sides) != len(signs) + 1 or not {*signs} <= COMPARISONS.keys():
        raise ValueError('a relation alternates values with "=", "!=", "<", "<=", ">" or ">="')
    for side in sides:
        require_same_shape(sides[0], side if {*signs} == {"="} else require_scalar(side))
    return Expr("relation", sides, signs)


def walk(*roots: Expr) -> Iterator[Expr]:
    """Each distinct part of some expressions, innermost first and then from left to right."""
    seen: set[Expr] = set()

    def visit(expr: Expr) -> Iterator[Expr]:
        if expr not in seen:
            seen.add(expr)
            for part in (*(expr.shape or ()), *expr.args):
                yield from visit(part)
            yield expr

    for root in roots:
        yield from visit(root)


def replace(expr: Expr, old: Expr, new: Expr) -> Expr:
    """``expr`` with ``new`` wherever ``old`` stands and is not bound by a sum or expectation."""
    if expr == old:
        return new
    if not old.free <= expr.free:
        return expr
    return Expr(expr.op, tuple(replace(arg, old, new) for arg in expr.args), expr.data, expr.shape)
