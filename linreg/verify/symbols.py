"""Declaring the things that a claim is about. Every name is LaTeX, and every number is real."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from .expression import (
    ONE,
    Binding,
    Expr,
    Notation,
    extent,
    require_same_shape,
    shape_of,
    symbol,
    wrap,
)


def size(name: str) -> Expr:
    """A number of rows or columns: any whole number from 1 up.

    >>> size("p") + 1
    p + 1
    """
    return symbol(name, None, "size")


def integer(name: str) -> Expr:
    """A whole number from 0 up, such as a count of steps; it may be the power of a matrix.

    >>> scalar("q") ** (integer("t") + 1)
    q^{t + 1}
    """
    return symbol(name, None, "integer", "nonnegative")


def index(name: str, length: Any) -> Expr:
    """An index that runs from 1 to ``length``.

    >>> n = size("n")
    >>> vector("y", n)[index("i", n)]
    y_{i}
    """
    return symbol(name, None, "index", args=(extent(length),))


def scalar(name: str, *, positive: bool = False, nonnegative: bool = False) -> Expr:
    r"""A real number.

    >>> 2 * scalar(r"\lambda", positive=True)
    2 \lambda
    """
    return symbol(name, None, *_chosen(positive=positive, nonnegative=nonnegative))


def vector(name: str, length: Any) -> Expr:
    r"""A column vector. A name that starts with a lone Latin letter is set in bold.

    >>> vector("w_t", size("d"))
    \mathbf{w}_t
    """
    return matrix(name, length, 1)


def matrix(
    name: str,
    rows: Any,
    cols: Any,
    *,
    symmetric: bool = False,
    diagonal: bool = False,
    semidefinite: bool = False,
    orthonormal: bool = False,
) -> Expr:
    r"""A matrix. ``orthonormal`` means AᵀA = I, and AAᵀ = I as well if it is square.

    >>> matrix("X", size("n"), size("d")).T
    \mathbf{X}^\top
    """
    symmetric = symmetric or diagonal or semidefinite
    if symmetric and extent(rows) != extent(cols):
        raise ValueError(f"{name} is {rows} × {cols}, so it cannot be symmetric or diagonal")
    properties = _chosen(
        symmetric=symmetric, diagonal=diagonal, semidefinite=semidefinite, orthonormal=orthonormal
    )
    return symbol(_bold(name), shape_of(rows, cols), *properties)


def random(name: str, length: Any = 1, *, mean: Any, covariance: Any) -> Expr:
    r"""A random scalar or vector with the given moments, independent of every other one.

    >>> n, sigma = size("n"), scalar(r"\sigma")
    >>> random("z", n, mean=0, covariance=sigma**2 * eye(n))
    \mathbf{z}
    """
    column, square = zeros(length, 1), zeros(length, length)
    moments = wrap(mean, like=column), wrap(covariance, like=square)
    require_same_shape(moments[0], column)
    require_same_shape(moments[1], square)
    if any(part.has("random") or part.has("index") for m in moments for part in m.free):
        raise ValueError(f"the moments of {name} must not depend on anything random or indexed")
    return symbol(_bold(name) if column.shape else name, column.shape, "random", args=moments)


def eye(length: Any) -> Expr:
    r"""The identity matrix.

    >>> eye(size("n"))
    \mathbf{I}
    """
    return Expr("eye", shape=shape_of(length, length))


def ones(length: Any) -> Expr:
    r"""The column of ones.

    >>> ones(size("n"))
    \mathbf{1}
    """
    return Expr("ones", shape=shape_of(length, 1))


def zeros(rows: Any, cols: Any = 1) -> Expr:
    r"""The zero vector or matrix.

    >>> zeros(size("d"))
    \mathbf{0}
    """
    return Expr("zeros", shape=shape_of(rows, cols))


def block(rows: Sequence[Any]) -> Expr:
    r"""A matrix written out, from rows of numbers, scalars or blocks; a flat list is a column.

    >>> block([[1, 2], [3, scalar("a")]])
    \begin{bmatrix} 1 & 2 \\ 3 & a \end{bmatrix}
    """
    grid = [[wrap(x) for x in ([row] if not hasattr(row, "__len__") else row)] for row in rows]
    if not grid or not grid[0]:
        raise ValueError("a matrix needs at least one entry")
    heights, widths = tuple(row[0].rows for row in grid), tuple(x.cols for x in grid[0])
    for height, row in zip(heights, grid, strict=True):
        if [(x.rows, x.cols) for x in row] != [(height, width) for width in widths]:
            raise ValueError(f"the blocks {row} do not line up with the others")
    entries = tuple(x for row in grid for x in row)
    return Expr("block", entries, (heights, widths), shape_of(extent(*heights), extent(*widths)))


def define(name: str, meaning: Any) -> Expr:
    r"""A quantity that prints as its name and is checked as its meaning.

    >>> X = matrix("X", size("n"), size("d"))
    >>> define("G", X.T @ X).inv
    \mathbf{G}^{-1}
    """
    meaning = wrap(meaning)
    name = _bold(name) if meaning.shape else name
    return Expr("named", (meaning,), Notation(name, name_binding(name), True), meaning.shape)


@dataclass(frozen=True)
class Function:
    r"""A named function of some symbols, to be called or differentiated at any point.

    >>> w = vector("w", size("d"))
    >>> f = Function("f", w, w.T @ w)
    >>> f(2 * w), f.gradient(w), f.hessian(w)
    (f(2 \mathbf{w}), \nabla f(\mathbf{w}), \nabla^2 f(\mathbf{w}))
    """

    name: str
    parameters: Expr | Sequence[Expr]
    body: Expr

    def __call__(self, *point: Any) -> Expr:
        return self._at("", self.body, point)

    def gradient(self, *point: Any) -> Expr:
        """The gradient in the first parameter."""
        return self._at(r"\nabla ", differentiate(self.body, self._symbols[0]), point)

    def hessian(self, *point: Any) -> Expr:
        """The Hessian in the first parameter."""
        first = self._symbols[0]
        return self._at(r"\nabla^2 ", differentiate(differentiate(self.body, first), first), point)

    def partial(self, variable: Expr, *point: Any) -> Expr:
        """The derivative in one parameter; with no point, at the parameters themselves."""
        prefix = rf"\frac{{\partial}}{{\partial {variable}}} "
        return self._at(prefix, differentiate(self.body, variable), point or self._symbols)

    @property
    def _symbols(self) -> tuple[Expr, ...]:
        return (self.parameters,) if isinstance(self.parameters, Expr) else tuple(self.parameters)

    def _at(self, prefix: str, meaning: Expr, point: Sequence[Any]) -> Expr:
        if len(point) != len(self._symbols):
            raise ValueError(f"{self.name} takes {len(self._symbols)} arguments, not {len(point)}")
        values = [wrap(value, like) for value, like in zip(point, self._symbols, strict=True)]
        # Substituting through stand-ins keeps f(b, a) from becoming f(a, a).
        stand_ins = [symbol(f"#{k}", value.shape, "private") for k, value in enumerate(values)]
        for old, new in zip([*self._symbols, *stand_ins], stand_ins + values, strict=True):
            if old.op != "symbol" or old.has("size") or old.has("index") or old.has("random"):
                raise ValueError(f"{old} cannot be a parameter: use a plain scalar or vector")
            require_same_shape(old, new)
            meaning = Expr("at", (meaning, old, new), shape=meaning.shape)
        slots = ", ".join(f"#{k}" for k in range(len(values)))
        binding = {"": Binding.ATOM, r"\nabla ": Binding.PRODUCT, r"\nabla^2 ": Binding.PRODUCT}
        shown = Notation(f"{prefix}{self.name}({slots})", binding.get(prefix, Binding.OPEN))
        heading = define(f"{self.name}({', '.join(map(repr, self._symbols))})", self.body)
        return Expr("named", (meaning, *values, heading), shown, meaning.shape)


def differentiate(body: Expr, variable: Expr) -> Expr:
    """The derivative in a scalar; in a vector, the gradient or, of a vector, the Jacobian."""
    plain = variable.op == "symbol" and variable.data.properties <= {"positive", "nonnegative"}
    if not plain or variable.cols != ONE or (variable.shape and body.cols != ONE):
        raise ValueError(f"cannot differentiate {body} in {variable}")
    both = body.shape and variable.shape
    shape = shape_of(body.rows, variable.rows) if both else body.shape or variable.shape
    return Expr("derivative", (wrap(body), variable), shape=shape)


def name_binding(name: str) -> Binding:
    """How tightly a name holds together: one with a superscript needs brackets to take another."""
    outside = name  # a bracket leaves a letter behind, so that w_{t}+v does not become w_+v
    while (shorter := re.sub(r"\{[^{}]*\}|\([^()]*\)|\[[^][]*\]", "x", outside)) != outside:
        outside = shorter
    if re.search(r"(?<![_^])[-+]", outside):
        return Binding.SUM
    return Binding.POWER if re.search(r"[\^']", outside) else Binding.ATOM


def _bold(name: str) -> str:
    return re.sub(r"^([A-Za-z])(?![A-Za-z])", r"\\mathbf{\1}", name)


def _chosen(**flags: bool) -> list[str]:
    return [name for name, chosen in flags.items() if chosen]
