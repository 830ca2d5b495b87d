"""Exact arithmetic for the second opinion: fractions, dual numbers and elimination. No SymPy."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np


class Undefined(ArithmeticError):
    """A formula has no value on this instance: it divides by zero, say."""


@dataclass(frozen=True, slots=True)
class Dual:
    """value + slope·h with h² = 0, so that arithmetic carries an exact derivative along.

    Each differentiation has its own h, told apart by ``level``; the highest is outermost.
    """

    value: Any
    slope: Any
    level: int

    def __add__(self, other: Any) -> Dual:
        level = max(self.level, getattr(other, "level", 0))
        (a, da), (b, db) = split(self, level), split(other, level)
        return Dual(a + b, da + db, level)

    def __mul__(self, other: Any) -> Dual:
        level = max(self.level, getattr(other, "level", 0))
        (a, da), (b, db) = split(self, level), split(other, level)
        return Dual(a * b, a * db + da * b, level)

    def __neg__(self) -> Dual:
        return self * -1

    __radd__ = __add__
    __rmul__ = __mul__


def split(number: Any, level: int) -> tuple[Any, Any]:
    """A number's value and its slope in the differentiation at ``level``."""
    if isinstance(number, Dual) and number.level == level:
        return number.value, number.slope
    return number, 0


def plain(number: Any) -> Any:
    """A number without its derivatives."""
    return plain(number.value) if isinstance(number, Dual) else number


def reciprocal(number: Any) -> Any:
    if isinstance(number, Dual):
        value = reciprocal(number.value)
        return Dual(value, -number.slope * value * value, number.level)
    if number == 0:
        raise Undefined("it divides by zero")
    return 1 / Fraction(number)


def array(rows: Any) -> np.ndarray:
    return np.array(rows, dtype=object)


def identity_matrix(length: int) -> np.ndarray:
    return np.eye(length, dtype=object)


def row_reduce(matrix: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """The reduced row echelon form and its pivot columns."""
    rows, pivots = matrix.copy(), list[int]()
    for col in range(rows.shape[1]):
        top = len(pivots)
        usable = [row for row in range(top, len(rows)) if plain(rows[row, col]) != 0]
        if usable:
            rows[[top, usable[0]]] = rows[[usable[0], top]]
            rows[top] = rows[top] * reciprocal(rows[top, col])
            for row in range(len(rows)):
                if row != top and rows[row, col] != 0:
                    rows[row] = rows[row] + rows[top] * -rows[row, col]
            pivots.append(col)
    return rows, pivots


def inverse(matrix: np.ndarray) -> np.ndarray:
    length = len(matrix)
    rows, pivots = row_reduce(np.hstack([matrix, identity_matrix(length)]))
    if pivots != list(range(length)):
        raise Undefined("it inverts a singular matrix")
    return rows[:, length:]


def pseudo_inverse(matrix: np.ndarray) -> np.ndarray:
    """A⁺ = Rᵀ(CᵀARᵀ)⁻¹Cᵀ, from the factorisation A = CR into independent columns and rows."""
    rows, pivots = row_reduce(matrix)
    if not pivots:
        return matrix.T
    C, R = matrix[:, pivots], rows[: len(pivots)]
    return R.T @ inverse(C.T @ matrix @ R.T) @ C.T


def distribution(mean: np.ndarray, covariance: np.ndarray) -> list[tuple[Any, np.ndarray]]:
    """Probabilities and outcomes of a skewed, finite distribution with exactly these moments."""
    if (covariance != covariance.T).any():
        raise Undefined("a covariance matrix is not symmetric")
    outcomes, rest = [], covariance
    for k in range(len(mean)):
        # Peel off covariance = Σ variance·direction·directionᵀ, as in Cholesky's method.
        variance = rest[k, k]
        if variance < 0 or (variance == 0 and rest[k].any()):
            raise Undefined("a covariance matrix is not positive semidefinite")
        if variance > 0:
            direction = rest[:, [k]] * reciprocal(variance)
            rest = rest - direction @ direction.T * variance
            reach = int(variance * len(mean)) + 1
            chance = Fraction(variance) / (6 * reach**2)
            outcomes.append((2 * chance, mean + reach * direction))
            outcomes.append((chance, mean - 2 * reach * direction))
    return [*outcomes, (1 - sum(chance for chance, _ in outcomes), mean)]
