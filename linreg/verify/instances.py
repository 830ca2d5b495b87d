"""Finding small rational instances that meet a claim's hypotheses.

Values are drawn at random from a fixed seed. A hypothesis that fails is then repaired: an equation
by solving it for a symbol in which it is linear, an inequality by drawing a symbol again. The
search may fail but cannot mislead, since every hypothesis is evaluated on what it returns.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from random import Random

import numpy as np

from .arithmetic import array, identity_matrix, row_reduce
from .evaluation import Instance
from .examples import Pinned
from .expression import ONE, Expr, walk

Values = dict[Expr, np.ndarray]


_ATTEMPTS = 90
_SIZES = ((4, 2, 3), (2, 3, 4), (4, 3, 2), (3, 4, 2), (3, 2, 4))  # tall and wide by turns
_ENTRIES = (-4, -3, -2, -1, 1, 2, 3, 4, 5)
_MAGNITUDES = (1, 2, 3, 5, 7, Fraction(1, 2), Fraction(3, 2), Fraction(2, 3), Fraction(1, 4))


def instances(
    claim: Expr, hypotheses: tuple[Expr, ...], pinned: Pinned, count: int
) -> list[Values]:
    """Up to ``count`` instances of the hypotheses in which the ``pinned`` values are kept."""
    found = []
    for seed, values in enumerate(_meeting(hypotheses, pinned, count)):
        draw = _Draw(Random(seed), "dense", dict(values), _SIZES[seed % len(_SIZES)])
        draw.fill(free_symbols(claim))
        found.append(draw.values)
    return found


def free_symbols(*formulas: Expr) -> list[Expr]:
    """The free symbols in reading order, which puts a size before whatever has that size."""
    free = frozenset[Expr]().union(*(formula.free for formula in formulas))
    return [part for part in walk(*formulas) if part in free]


@lru_cache(maxsize=256)
def _meeting(hypotheses: tuple[Expr, ...], pinned: Pinned, count: int) -> tuple[Values, ...]:
    fixed = {symbol: Instance({}).value(value) for symbol, value in pinned}

    def search() -> Iterator[Values]:
        for attempt in range(_ATTEMPTS):
            style = ("dense", "deficient", "dense", "aligned")[attempt % 4]
            # Unequal sizes catch more mistakes, so equal ones are a last resort.
            sizes = _SIZES[attempt % len(_SIZES)] if attempt < _ATTEMPTS // 3 else ()
            draw = _Draw(Random(-attempt - 1), style, dict(fixed), sizes)
            draw.fill(free_symbols(*hypotheses))
            if _repair(draw, hypotheses, set(fixed)):
                yield draw.values

    return tuple(islice(search(), count))


class _Draw:
    """Random values in one style.

    ``deficient`` matrices have a repeated column. ``aligned`` matrices and vectors share their
    singular vectors, so that hypotheses about eigenvectors have rational solutions.
    """

    def __init__(self, rng: Random, style: str, values: Values, sizes: Sequence[int]) -> None:
        self.rng, self.style, self.values, self._sizes = rng, style, values, sizes
        self._bases: dict[int, np.ndarray] = {}

    def fill(self, symbols: Sequence[Expr]) -> None:
        """Give a value to each symbol that lacks one."""
        for symbol in symbols:
            if symbol not in self.values:
                self.values[symbol] = self.value(symbol)

    def value(self, symbol: Expr) -> np.ndarray:
        count, rng = Instance(self.values).count, self.rng
        if symbol.has("size"):
            taken = {count(other) for other in self.values if other.has("size")}
            unused = [k for k in self._sizes if k not in taken]
            return array([[unused[0] if unused else rng.randint(1, 6)]])
        if symbol.has("index"):
            return array([[rng.randint(1, count(symbol.args[0]))]])
        if symbol.has("integer"):
            return array([[rng.randint(0, 4)]])
        if symbol.shape:
            return self._matrix(symbol, count(symbol.rows), count(symbol.cols))
        signed = not (symbol.has("positive") or symbol.has("nonnegative"))
        return array([[rng.choice(_MAGNITUDES) * (rng.choice((1, -1)) if signed else 1)]])

    def _matrix(self, symbol: Expr, rows: int, cols: int) -> np.ndarray:
        entries = array([self.rng.choices(_ENTRIES, k=cols) for _ in range(rows)])
        on_diagonal = entries * np.eye(rows, cols, dtype=object)
        if symbol.has("orthonormal") and symbol.has("symmetric"):
            signs = np.diag([1 if symbol.has("semidefinite") or x > 0 else -1 for x in entries[0]])
            basis = identity_matrix(rows) if symbol.has("diagonal") else self._orthogonal(rows)
            return basis @ signs.astype(object) @ basis.T
        if symbol.has("orthonormal"):
            return self._orthogonal(max(rows, cols))[:rows, :cols]
        if symbol.has("diagonal"):
            entries = on_diagonal
        elif self.style == "aligned" and symbol.cols == ONE:
            return self._basis(rows)[:, [self.rng.randrange(min(rows, 2))]]
        elif self.style == "aligned":
            entries = self._basis(rows) @ on_diagonal @ self._basis(cols).T
        elif self.style == "deficient" and cols > 1:
            entries[:, -1] = entries[:, 0]
        if symbol.has("semidefinite"):
            return entries.T @ entries
        return entries + entries.T if symbol.has("symmetric") else entries

    def _basis(self, length: int) -> np.ndarray:
        return self._bases.setdefault(length, self._orthogonal(length))

    def _orthogonal(self, length: int) -> np.ndarray:
        """A Householder reflection with its columns rotated, so that it is not symmetric."""
        normal = array([[self.rng.choice((-2, -1, 1, 2, 3))] for _ in range(length)])
        scale = Fraction(2, (normal.T @ normal).item())
        return np.roll(identity_matrix(length) - normal @ normal.T * scale, 1, axis=1)


def _failing(values: Values, hypotheses: Sequence[Expr]) -> list[Expr]:
    instance = Instance(values)

    def holds(hypothesis: Expr) -> bool:
        try:
            return instance.holds(hypothesis)
        except ArithmeticError:
            return False

    return [hypothesis for hypothesis in hypotheses if not holds(hypothesis)]


def _repair(draw: _Draw, hypotheses: Sequence[Expr], fixed: set[Expr]) -> bool:
    failing = _failing(draw.values, hypotheses)
    if any(h.op in ("invertible", "moments") for h in failing):
        return False
    for _ in range(2 * len(hypotheses)):
        if not failing:
            break
        target = min(failing, key=lambda hypothesis: not _is_equation(hypothesis))
        movable = [s for s in free_symbols(target) if s not in fixed and not s.has("size")]
        kept = [h for h in hypotheses if h == target or h not in failing]
        if _is_equation(target):
            equations = [h for h in kept if _is_equation(h)]
            changes = _solutions(draw, equations, movable)
            kept = [h for h in kept if _is_equation(h) or h.op == "invertible"]
        else:
            changes = _redraws(draw, movable)
            kept = [h for h in kept if not _is_equation(h)]
        change = next((c for c in changes if not _failing(draw.values | c, kept)), None)
        if change is None:
            return False
        draw.values |= change
        failing = _failing(draw.values, hypotheses)
    return not failing


def _redraws(draw: _Draw, movable: list[Expr]) -> Iterator[Values]:
    scalars = [symbol for symbol in movable if not symbol.shape]
    for attempt in range(24 if movable else 0):
        symbol = draw.rng.choice(scalars if scalars and attempt % 3 < 2 else movable)
        value = draw.value(symbol)
        if attempt > 3 and not {"index", "integer", "orthonormal"} & symbol.data.properties:
            value = value * Fraction(10) ** draw.rng.randint(-3, 3)
        yield {symbol: value}


def _is_equation(statement: Expr) -> bool:
    if statement.op == "for_all":
        return _is_equation(statement.args[0])
    return statement.op == "relation" and set(statement.data) == {"="}


def _gaps(instance: Instance, equation: Expr) -> list[Fraction]:
    if equation.op == "relation":
        sides = pairwise(map(instance.value, equation.args))
        return [gap for left, right in sides for gap in (left - right).flat]
    body, index = equation.args  # of "for every index"
    return [gap for case in instance.cases(index) for gap in _gaps(case, body)]


def _solutions(draw: _Draw, equations: list[Expr], movable: list[Expr]) -> Iterator[Values]:
    """Candidate solutions, those that set a symbol to zero last since they test so little."""
    rigid = {"index", "integer", "orthonormal"}
    unknowns = [symbol for symbol in movable if not rigid & symbol.data.properties]
    draw.rng.shuffle(unknowns)
    unknowns.sort(key=lambda symbol: symbol.cols != ONE)
    columns = [symbol for symbol in unknowns if symbol.cols == ONE]
    trivial = []
    for group in [[symbol] for symbol in unknowns] + [columns] * (len(columns) > 1):
        try:
            solution = _solve_as_linear(draw.values, equations, group)
        except ArithmeticError:
            continue
        if all(value.any() for value in solution.values()):
            yield solution
        else:
            trivial.append(solution)
    yield from trivial


def _solve_as_linear(values: Values, equations: list[Expr], unknowns: list[Expr]) -> Values:
    """One step of Newton's method, which lands on a solution if the equations are linear."""

    def gaps(change: Values) -> np.ndarray:
        instance = Instance(values | change)
        return array([gap for equation in equations for gap in _gaps(instance, equation)])

    moves = [(s, move) for s in unknowns for move in _moves(s, *values[s].shape)]
    here = gaps({})
    slopes = [gaps({symbol: values[symbol] + move}) - here for symbol, move in moves]
    rows, pivots = row_reduce(array([*slopes, -here]).T)
    if len(moves) in pivots:
        raise ArithmeticError("the equations have no solution in these unknowns")
    solution = {symbol: values[symbol] for symbol in unknowns}
    for row, pivot in enumerate(pivots):
        symbol, move = moves[pivot]
        solution[symbol] = solution[symbol] + move * rows[row, -1]
    return solution


def _moves(symbol: Expr, rows: int, cols: int) -> Iterator[np.ndarray]:
    """The directions in which a symbol can move and stay symmetric or diagonal."""
    for row, col in np.ndindex(rows, cols):
        move = np.zeros((rows, cols), dtype=object)
        move[row, col] = 1
        if row == col or not symbol.has("symmetric"):
            yield move
        elif row < col and not symbol.has("diagonal"):
            yield move + move.T
