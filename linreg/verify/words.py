"""Polynomials in matrices, which do not commute, and rewriting them by known equations.

A *letter* stands for a matrix, a *word* for a product of them, and a polynomial maps words to
SymPy coefficients. No size is ever given a value, so what cancels here cancels at every size. A
1 × 1 stretch of a word, such as wᵀXᵀy, commutes with everything and moves into the coefficient.
"""

from collections.abc import Hashable, Iterable
from itertools import product
from typing import NamedTuple

import sympy

from .expression import ONE, Expr
from .scalars import Condition, Facts, simplify

Polynomial = dict[str, sympy.Expr]

_MOST_RULES = 80
_LONGEST_RULE = 9


class Letter(NamedTuple):
    rows: Expr
    cols: Expr
    transposed: str
    depends_on: frozenset[Expr]


def constant(value: sympy.Expr | int) -> Polynomial:
    """A scalar, or that multiple of the identity."""
    return {"": sympy.sympify(value)} if value != 0 else {}


def scalar_part(polynomial: Polynomial) -> sympy.Expr:
    return polynomial.get("", sympy.S.Zero)


def combine(terms: Iterable[tuple[sympy.Expr | int, Polynomial]]) -> Polynomial:
    """The sum of some multiples of polynomials."""
    parts: dict[str, list[sympy.Expr]] = {}
    for factor, polynomial in terms:
        for word, coefficient in polynomial.items():
            parts.setdefault(word, []).append(factor * coefficient)
    return {word: total for word, part in parts.items() if (total := sympy.Add(*part)) != 0}


def subtract(left: Polynomial, right: Polynomial) -> Polynomial:
    return combine([(1, left), (-1, right)])


def tidy(polynomial: Polynomial) -> Polynomial:
    return {word: value for word, c in polynomial.items() if (value := simplify(c)) != 0}


class Algebra:
    """The letters of one claim, and the rules by which its words may be rewritten."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.letters: dict[str, Letter] = {}
        self.semidefinite: set[str] = set()
        self.inner_products: dict[str, sympy.Expr] = {}
        self.entries: dict[sympy.Symbol, str] = {}
        self.depends_on: dict[sympy.Symbol, frozenset[Expr]] = {}
        self._traces: dict[sympy.Symbol, str] = {}
        self._letter_of: dict[Hashable, str] = {}
        self._symbol_of: dict[Hashable, sympy.Symbol] = {}
        self._rules: dict[str, Polynomial] = {}
        self._overlapped: set[tuple[str, str]] = set()
        self._words: dict[str, Polynomial] = {}
        self._scalars: dict[str, sympy.Expr] = {}

    def letter(
        self, key: Hashable, like: Expr, depends_on: frozenset[Expr], symmetric: bool
    ) -> str:
        """The letter for ``key``, shaped ``like`` an expression."""
        if key not in self._letter_of:
            # Later letters are rewritten in terms of earlier ones, so constants come first.
            code = len(self.letters) + (0x100 if like.op in ("unit", "ones") else 0x1000)
            own, transposed = chr(code), chr(code + (not symmetric))
            self.letters[transposed] = Letter(like.cols, like.rows, own, depends_on)
            self.letters[own] = Letter(like.rows, like.cols, transposed, depends_on)
            self._letter_of[key] = own
        return self._letter_of[key]

    def symbol(self, key: Hashable, depends_on: frozenset[Expr], **signs: bool) -> sympy.Symbol:
        """The real unknown for ``key``. Its name is a number, so no two can share one."""
        if key not in self._symbol_of:
            unknown = sympy.Symbol(f"s{len(self._symbol_of):03}", real=True, **signs)
            self._symbol_of[key], self.depends_on[unknown] = unknown, depends_on
        return self._symbol_of[key]

    def dependence(self, word: str, coefficient: sympy.Expr = sympy.S.One) -> frozenset[Expr]:
        parts = [self.letters[letter].depends_on for letter in word]
        return frozenset().union(
            *parts, *map(self.depends_on.__getitem__, coefficient.free_symbols)
        )

    def flip(self, word: str) -> str:
        return "".join(self.letters[letter].transposed for letter in reversed(word))

    def transpose(self, polynomial: Polynomial) -> Polynomial:
        return self.reduce({self.flip(word): c for word, c in polynomial.items()})

    def multiply(self, *factors: Polynomial) -> Polynomial:
        result = factors[0]
        for factor in factors[1:]:
            pairs = product(result.items(), factor.items())
            result = combine((a * b, self.word(left + right)) for (left, a), (right, b) in pairs)
        return result

    def reduce(self, polynomial: Polynomial) -> Polynomial:
        return combine((c, self.word(word)) for word, c in polynomial.items())

    def word(self, word: str) -> Polynomial:
        """A product of letters, with its scalars taken out and every rule applied."""
        if word not in self._words:
            start = next((k for k, x in enumerate(word) if self.letters[x].rows == ONE), len(word))
            ends = [k + 1 for k in range(start, len(word)) if self.letters[word[k]].cols == ONE]
            if ends:
                entry = self._entry(word[start : ends[0]])
                result = combine([(entry, self.word(word[:start] + word[ends[0] :]))])
            else:
                rewritten = self._rewrite(word)
                result = {word: sympy.S.One} if rewritten is None else self.reduce(rewritten)
            self._words[word] = result
        return self._words[word]

    def trace(self, polynomial: Polynomial, length: sympy.Expr) -> sympy.Expr:
        return sympy.Add(*(c * (self._trace(w) if w else length) for w, c in polynomial.items()))

    def size(self, extent: Expr) -> sympy.Expr:
        if extent.op == "number":
            return sympy.Integer(int(extent.data))
        if extent.op == "add":
            return sympy.Add(*map(self.size, extent.args))
        unknown = self.symbol(extent, extent.free, positive=True)
        self.facts.add([Condition(">=", unknown - 1)])
        return unknown

    def _entry(self, word: str) -> sympy.Expr:
        """A 1 × 1 word, which equals its own transpose."""
        forms = sorted({word, self.flip(word)})
        known = [self.inner_products[form] for form in forms if form in self.inner_products]
        return known[0] if known else self._scalar(forms, self.entries)

    def _trace(self, word: str) -> sympy.Expr:
        """The trace of a word, which neither rotating nor transposing it changes."""
        turns = [word[k:] + word[:k] for k in range(len(word))]
        for turn in turns:
            if self.letters[turn[0]].rows == ONE:
                return scalar_part(self.word(turn))
        return self._scalar(sorted({*turns, *map(self.flip, turns)}), self._traces)

    def _scalar(self, forms: list[str], register: dict[sympy.Symbol, str]) -> sympy.Expr:
        """The value shared by several forms of one scalar, any of which a rule may shorten."""
        key = forms[0]
        if key not in self._scalars:
            # Entered first, so that rules which lead back to this scalar stop there.
            unknown = self._scalars[key] = self.symbol(key, self.dependence(key))
            register[unknown] = key
            values = [
                self.trace(self.reduce(rewritten), self.size(self.letters[form[0]].rows))
                for form in forms
                if (rewritten := self._rewrite(form)) is not None
            ]
            self._scalars[key] = value = values[0] if values else unknown
            others = values[1:] + [unknown] * value.has(unknown)
            gaps = [simplify(other - value) for other in others if other != value]
            self.facts.add(Condition("=", gap) for gap in gaps if gap != 0)
            if any(map(self._is_square, forms)):
                self.facts.add([Condition(">=", value)])
        return self._scalars[key]

    def _is_square(self, word: str) -> bool:
        """Whether a word is AᵀA, or AᵀPA with P positive semidefinite."""
        middle = word[len(word) // 2]
        return word == self.flip(word) and (len(word) % 2 == 0 or middle in self.semidefinite)

    def _rewrite(self, word: str) -> Polynomial | None:
        for lead, replacement in self._rules.items():
            before, found, after = word.partition(lead)
            if found:
                return {before + middle + after: c for middle, c in replacement.items()}
        return None

    def refresh(self, polynomial: Polynomial) -> Polynomial:
        """Apply the rules again, inside scalars that were named before the rules were known."""
        unknowns = sorted(set().union(*(c.free_symbols for c in polynomial.values())), key=str)
        values = {s: self._entry(self.entries[s]) for s in unknowns if s in self.entries}
        values |= {s: self._trace(self._traces[s]) for s in unknowns if s in self._traces}
        return tidy({word: c.xreplace(values) for word, c in polynomial.items()})

    def impose(self, zeros: Iterable[Polynomial]) -> bool:
        """Turn polynomials known to be zero into rules that rewrite their longest words."""
        queue = [*zeros]
        queue += [{self.flip(word): c for word, c in zero.items()} for zero in queue]
        before = set(self._rules)
        while queue and len(self._rules) < _MOST_RULES:
            zero = self.refresh(self.reduce(queue.pop(0)))
            lead = max(zero, key=lambda word: (len(word), word), default="")
            if not lead:
                self.facts.add(Condition("=", c) for c in zero.values())
            elif self.facts.is_nonzero(zero[lead]):
                for old in [old for old in self._rules if lead in old]:
                    queue.append(subtract({old: sympy.S.One}, self._rules.pop(old)))
                scale = -1 / zero.pop(lead)
                self._rules[lead] = tidy(combine([(scale, zero)]))
                self._words.clear()
                self._scalars.clear()
        return set(self._rules) != before

    def complete(self) -> bool:
        """One round of Buchberger's algorithm; says whether it found a new rule.

        Where two rules overlap in one word, the two ways of rewriting it must agree.
        """
        zeros = []
        for left, right in product(self._rules, repeat=2):
            if (left, right) not in self._overlapped:
                self._overlapped.add((left, right))
                for k in range(1, min(len(left), len(right))):
                    if left[-k:] == right[:k] and len(left) + len(right) - k <= _LONGEST_RULE:
                        one = {word + right[k:]: c for word, c in self._rules[left].items()}
                        other = {left[:-k] + word: c for word, c in self._rules[right].items()}
                        zeros.append(subtract(one, other))
        return self.impose(zeros)
