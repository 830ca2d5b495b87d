"""Sums over an index and expectations, which the prover treats as one operation.

Write yᵢ as uᵢᵀy, with uᵢ a unit vector. Then Σ uᵢ = 1 and Σ uᵢuᵢᵀ = I settle every sum that is at
most quadratic in uᵢ, at every n, just as E[z] and E[zzᵀ] settle every expectation that is at most
quadratic in z. Of any other term, only linearity is used.
"""

from itertools import product
from typing import NamedTuple

import sympy

from .expression import Expr, shape_of
from .words import Algebra, Polynomial, combine, constant, scalar_part


class Moments(NamedTuple):
    """The sums, or expectations, of 1, z and zzᵀ, where z is what varies with ``variable``."""

    variable: Expr
    z: str | sympy.Symbol
    zeroth: sympy.Expr
    first: Polynomial
    second: Polynomial


def average(algebra: Algebra, body: Polynomial, moments: Moments) -> Polynomial:
    """The sum or expectation of a polynomial, term by term."""
    varying = {s for s, symbols in algebra.depends_on.items() if moments.variable in symbols}
    return combine(
        (factor, _term(algebra, scalars, word, moments))
        for word, coefficient in body.items()
        for scalars, factor in _separate(coefficient, varying)
    )


def _separate(value: sympy.Expr, varying: set[sympy.Symbol]) -> list[tuple[sympy.Expr, sympy.Expr]]:
    """A scalar as a sum of (varying product) × (fixed factor), with the fixed left unexpanded."""
    if not value.free_symbols & varying:
        return [(sympy.S.One, value)]
    if value.is_Add:
        return [term for part in value.args for term in _separate(part, varying)]
    if value.is_Mul or (value.is_Pow and value.exp.is_Integer and value.exp > 0):
        factors = value.args if value.is_Mul else [value.base] * int(value.exp)
        choices = product(*(_separate(factor, varying) for factor in factors))
        return [(sympy.Mul(*(v for v, _ in c)), sympy.Mul(*(f for _, f in c))) for c in choices]
    return [(value, sympy.S.One)]


def _term(algebra: Algebra, scalars: sympy.Expr, word: str, moments: Moments) -> Polynomial:
    varying = [x for x in word if moments.variable in algebra.letters[x].depends_on]
    z, result = moments.z, None
    if scalars == 1 and not varying:
        result = {word: moments.zeroth}
    elif isinstance(z, str):
        result = _contract(algebra, scalars, word, moments)
    elif not varying and scalars in (z, z**2):
        result = {word: scalar_part(moments.first if scalars == z else moments.second)}
    return _unknown(algebra, scalars, word, moments.variable) if result is None else result


def _contract(
    algebra: Algebra, scalars: sympy.Expr, word: str, moments: Moments
) -> Polynomial | None:
    """Bring the one or two occurrences of z together, and put the moment in their place."""
    z, zt = str(moments.z), algebra.flip(str(moments.z))
    entries = []
    for base, power in scalars.as_powers_dict().items() if scalars != 1 else ():
        if base not in algebra.entries or power not in (1, 2):
            return None
        entries += [algebra.entries[base]] * int(power)
    varying = [x for x in word + "".join(entries) if moments.variable in algebra.dependence(x)]
    if len(varying) > 2 or not set(varying) <= {z, zt}:
        return None

    def put(moment: Polynomial, old: str, text: str) -> Polynomial:
        return algebra.reduce({text.replace(old, new): c for new, c in moment.items()})

    # Each entry is turned to start with zᵀ.
    entries = [entry if entry.startswith(zt) else algebra.flip(entry) for entry in entries]
    if len(varying) == 1:
        if z in word:
            return put(moments.first, z, word)
        return put(algebra.transpose(moments.first), zt, "".join(entries) + word)
    if len(entries) == 2:
        word = algebra.flip(entries[0]) + entries[1] + word
    elif entries and entries[0].endswith(z):
        inside = algebra.multiply({entries[0][1:-1]: sympy.S.One}, moments.second)
        return {word: algebra.trace(inside, algebra.size(algebra.letters[z].rows))}
    elif entries and z in word:
        word = word.replace(z, z + entries[0])
    elif entries:
        word = word.replace(zt, algebra.flip(entries[0]) + zt)
    return put(moments.second, z + zt, word)


def _unknown(algebra: Algebra, scalars: sympy.Expr, word: str, variable: Expr) -> Polynomial:
    """A new unknown for a sum that cannot be worked out, with the fixed factors taken outside."""
    places = [k for k, x in enumerate(word) if variable in algebra.letters[x].depends_on]
    inside = word[places[0] : places[-1] + 1] if places else ""
    depends_on = algebra.dependence(inside, scalars) - {variable}
    if not inside:
        return combine([(algebra.symbol((variable, scalars), depends_on), {word: sympy.S.One})])
    stored = min(inside, algebra.flip(inside))
    shape = shape_of(algebra.letters[stored[0]].rows, algebra.letters[stored[-1]].cols)
    symmetric = inside == algebra.flip(inside)
    letter = algebra.letter(
        (variable, scalars, stored), Expr("sum", shape=shape), depends_on, symmetric
    )
    letter = letter if stored == inside else algebra.flip(letter)
    return algebra.multiply(constant(1), {word.replace(inside, letter, 1): sympy.S.One})
