"""From a lowered expression to a polynomial in matrices, with the equations its letters obey."""

from collections.abc import Hashable
from itertools import product

import sympy

from .averaging import Moments, average
from .evident import whole_exponent
from .expression import LARGEST, Expr, extent, shape_of, unit
from .lowering import Unsupported
from .scalars import Condition, apply
from .symbols import eye, ones
from .words import Algebra, Polynomial, combine, constant, scalar_part, subtract, tidy


class NormalForm:
    """Works out polynomials, taking for granted that each inverse and quotient exists.

    The prover establishes that separately. ``zeros`` gathers the equations that define the letters.
    """

    def __init__(self, algebra: Algebra) -> None:
        self.algebra = algebra
        self.zeros: list[Polynomial] = []
        self.scalar_symbols: dict[sympy.Symbol, Expr] = {}
        self._letters: dict[Expr, str] = {}
        self._known: dict[Expr, Polynomial] = {}

    def __call__(self, expr: Expr) -> Polynomial:
        if expr not in self._known:
            self._known[expr] = self._compute(expr)
        return self._known[expr]

    def scalar(self, expr: Expr) -> sympy.Expr:
        return scalar_part(self(expr))

    def forget(self) -> None:
        """Start again, because there are new rules."""
        self._known.clear()

    def _compute(self, expr: Expr) -> Polynomial:
        algebra, args = self.algebra, expr.args
        match expr.op:
            case "number":
                return constant(sympy.Rational(expr.data))
            case "zeros":
                return {}
            case "eye":
                return constant(1)
            case "ones" | "unit" if not expr.shape:
                return constant(1)
            case "symbol" if not expr.shape:
                return constant(self._scalar_symbol(expr))
            case "add":
                return combine((1, self(arg)) for arg in args)
            case "negative":
                return combine([(-1, self(args[0]))])
            case "product":
                return algebra.multiply(*map(self, args))
            case "quotient":
                return combine([(self._reciprocal(args[1]), self(args[0]))])
            case "inverse" if not expr.shape:
                return constant(self._reciprocal(args[0]))
            case "transpose":
                return algebra.transpose(self(args[0]))
            case "trace":
                return constant(algebra.trace(self(args[0]), algebra.size(args[0].rows)))
            case "call":
                return constant(apply(expr.data, *map(self.scalar, args)))
            case "power":
                return self._power(*args)
            case "block":
                return self._block(expr)
            case "sum" | "expect":
                return average(algebra, self(args[0]), self._moments(args[1]))
        return algebra.word(self._letter(expr))

    def _reciprocal(self, divisor: Expr) -> sympy.Expr:
        value = scalar_part(tidy(self(divisor)))
        if value == 0:
            raise Unsupported(f"it divides by {divisor}, which is zero")
        return 1 / value

    def _scalar_symbol(self, symbol: Expr) -> sympy.Expr:
        if symbol.has("size"):
            return self.algebra.size(symbol)
        signs = {"positive": True} if symbol.has("positive") else {}
        unknown = self.algebra.symbol(symbol, symbol.free, **signs)
        self.scalar_symbols[unknown] = symbol
        if symbol.has("nonnegative"):
            self.algebra.facts.add([Condition(">=", unknown)])
        return unknown

    def _letter(self, expr: Expr) -> str:
        if expr not in self._letters:
            if not expr.shape:
                raise Unsupported(f"there is no rule for {expr}")
            key: Hashable = expr
            symmetric = expr.has("symmetric")
            if expr.op in ("inverse", "pseudo_inverse", "power"):
                # However the matrix is written, its inverse gets the same letter.
                inner = tidy(self(expr.args[0]))
                key = (expr.op, expr.shape, frozenset(inner.items()), expr.args[1:])
                square = expr.rows == expr.cols
                symmetric = square and inner == tidy(self.algebra.transpose(inner))
            self._letters[expr] = self.algebra.letter(key, expr, expr.free, symmetric)
            self._introduce(expr, self._letters[expr])
        return self._letters[expr]

    def _introduce(self, expr: Expr, letter: str) -> None:
        """Record the equations that a new letter obeys."""
        algebra, equal = self.algebra, list[tuple[Expr, Expr]]()
        if expr.op == "ones":
            algebra.inner_products[algebra.flip(letter) + letter] = algebra.size(expr.rows)
        elif expr.op == "unit":
            for column in (letter, self._letter(ones(expr.rows))):
                algebra.inner_products[algebra.flip(column) + letter] = sympy.S.One
        elif expr.op == "inverse":
            equal = [(expr @ expr.args[0], eye(expr.rows)), (expr.args[0] @ expr, eye(expr.rows))]
        elif expr.op == "power":
            equal = [(expr @ expr.args[0], expr.args[0] @ expr)]
        elif expr.op == "pseudo_inverse":
            A, P = expr.args[0], expr
            equal = [(A @ P @ A, A), (P @ A @ P, P), ((A @ P).T, A @ P), ((P @ A).T, P @ A)]
        if expr.has("semidefinite"):
            algebra.semidefinite.add(letter)
        for other in list(self._letters):
            for D, partner in ((expr, other), (other, expr)):
                if D.has("diagonal") and partner.rows == D.rows:
                    if partner.has("diagonal"):
                        equal.append((D @ partner, partner @ D))
                    elif partner.op == "unit" and not partner.args[0].data.name.startswith("'"):
                        equal.append((D @ partner, partner * (partner.T @ D @ partner)))
        self.zeros += [subtract(self(left), self(right)) for left, right in equal]

    def _power(self, base: Expr, exponent: Expr) -> Polynomial:
        parts = whole_exponent(exponent)
        if parts is None:
            if base.shape:
                raise Unsupported(f"the power {exponent} of a matrix is not a whole number")
            return constant(sympy.factor(self.scalar(base)) ** self.scalar(exponent))
        symbols, count = parts
        if abs(count) > LARGEST:
            raise Unsupported(f"the power {count} is above the limit of {LARGEST}")
        factors = [self(base if count >= 0 else base.inv)] * abs(count)
        for t in symbols:
            if base.shape:
                factors.append(self.algebra.word(self._letter(base**t)))
            elif self.scalar(base).is_positive:
                factors.append(constant(self.scalar(base) ** self.scalar(t)))
            else:
                factors.append(constant(apply("power", self.scalar(base), self.scalar(t))))
        return self.algebra.multiply(constant(1), *factors)

    def _block(self, expr: Expr) -> Polynomial:
        """Σ EᵣAᵣₛEₛᵀ, where the columns of Eᵣ are those of the identity that pick out block r."""
        algebra = self.algebra
        places = product(*map(self._selectors, expr.data))
        return combine(
            (1, algebra.multiply(left, self(entry), algebra.transpose(right)))
            for (left, right), entry in zip(places, expr.args, strict=True)
        )

    def _selectors(self, parts: tuple[Expr, ...]) -> list[Polynomial]:
        if len(parts) == 1:
            return [constant(1)]
        algebra, whole = self.algebra, extent(*parts)
        selectors = [
            Expr("selector", (), (parts, k), shape_of(whole, p)) for k, p in enumerate(parts)
        ]
        new = selectors[0] not in self._letters
        letters = [self._letter(selector) for selector in selectors]
        if new:
            for a, b in product(letters, repeat=2):
                word = algebra.flip(a) + b
                if shape_of(algebra.letters[a].cols, algebra.letters[b].cols):
                    self.zeros.append(subtract({word: sympy.S.One}, constant(int(a == b))))
                else:
                    algebra.inner_products[word] = sympy.Integer(a == b)
            pieces = {x + algebra.flip(x): sympy.S.One for x in letters}
            self.zeros.append(subtract(pieces, constant(1)))
        return [algebra.word(letter) for letter in letters]

    def _moments(self, variable: Expr) -> Moments:
        if variable.has("index"):
            varying, length = unit(variable), variable.args[0]
            weight, first, second = self.algebra.size(length), ones(length), eye(length)
        else:
            varying, (first, spread) = variable, variable.args
            weight, second = sympy.S.One, spread + first @ first.T
        z = self._letter(varying) if varying.shape else self._scalar_symbol(variable)
        return Moments(variable, z, weight, self(first), self(second))
