"""Sums, norms, derivatives, moments and statements, each defined by the few basic operations."""

from typing import Any

from .expression import (
    ONE,
    Binding,
    Expr,
    call,
    notation,
    relation,
    require_square,
    symbol,
    unit,
    walk,
    wrap,
)
from .symbols import differentiate


def total(i: Expr, term: Any) -> Expr:
    r"""The sum of ``term`` over every value of the index ``i``.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> total(i, y[i] ** 2)
    \sum_{i=1}^{n} y_{i}^{2}
    """
    return Expr("sum", (wrap(term), *unit(i).args), shape=wrap(term).shape)


def mean(column: Expr) -> Expr:
    r"""The mean of a vector's entries.

    >>> from linreg.verify import size, vector
    >>> y = vector("y", size("n"))
    >>> mean(y)
    \bar{y}
    """
    i = _running_index(column)
    name = repr(column[i]).removesuffix("_{#}")
    template = rf"\bar{{{name}}}" if len(name) == 1 else r"\overline{#0}"
    return notation(template, total(i, column[i]) / column.rows, column)


def squared_norm(value: Expr) -> Expr:
    r"""‖v‖² = vᵀv; for a matrix, the sum of the squares of all its entries.

    >>> from linreg.verify import size, vector
    >>> y = vector("y", size("n"))
    >>> squared_norm(y)
    \lVert \mathbf{y} \rVert^2
    """
    square = value.T @ value
    template = r"\lVert #0 \rVert" + ("_F^2" if square.shape else "^2")
    meaning = trace(square) if square.shape else square
    return notation(template, meaning, value, binding=Binding.POWER)


def norm(value: Expr) -> Expr:
    r"""‖v‖, the length of a vector.

    >>> from linreg.verify import size, vector
    >>> y = vector("y", size("n"))
    >>> norm(y)
    \lVert \mathbf{y} \rVert
    """
    return notation(r"\lVert #0 \rVert", sqrt(value.T @ value), value)


def l1_norm(column: Expr) -> Expr:
    r"""‖v‖₁, the sum of the absolute values of a vector's entries.

    >>> from linreg.verify import size, vector
    >>> w = vector("w", size("d"))
    >>> l1_norm(w)
    \lVert \mathbf{w} \rVert_1
    """
    i = _running_index(column)
    return notation(r"\lVert #0 \rVert_1", total(i, abs(column[i])), column)


def trace(square: Expr) -> Expr:
    r"""The sum of a matrix's diagonal.

    >>> from linreg.verify import matrix, size
    >>> X = matrix("X", size("n"), size("d"))
    >>> trace(X.T @ X)
    \operatorname{tr}(\mathbf{X}^\top \mathbf{X})
    """
    return Expr("trace", (require_square(square),))


def group(value: Expr) -> Expr:
    r"""The same value in brackets, where Python would forget them.

    >>> from linreg.verify import matrix, size, vector
    >>> n, d = size("n"), size("d")
    >>> X, w = matrix("X", n, d), vector("w", d)
    >>> group(X.T @ X) @ w
    (\mathbf{X}^\top \mathbf{X}) \mathbf{w}
    """
    return Expr("group", (wrap(value),), shape=wrap(value).shape)


def sqrt(value: Any) -> Expr:
    r"""The square root, of a value that the hypotheses keep from being negative.

    >>> from linreg.verify import size
    >>> n = size("n")
    >>> sqrt(n)
    \sqrt{n}
    """
    return call("sqrt", value)


def log(value: Any) -> Expr:
    r"""The natural logarithm, of a value that the hypotheses keep positive.

    >>> from linreg.verify import size
    >>> n = size("n")
    >>> log(n)
    \log(n)
    """
    return call("log", value)


def exp(value: Any) -> Expr:
    r"""The exponential.

    >>> from linreg.verify import size
    >>> n = size("n")
    >>> exp(-n)
    \exp(-n)
    """
    return call("exp", value)


def sign(value: Any) -> Expr:
    r"""1, 0 or −1 as the value is positive, zero or negative.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> sign(y[i])
    \operatorname{sign}(y_{i})
    """
    return call("sign", value)


def maximum(first: Any, second: Any) -> Expr:
    r"""The larger of two scalars.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> maximum(y[i], 0)
    \max(y_{i}, 0)
    """
    return call("max", first, second)


def minimum(first: Any, second: Any) -> Expr:
    r"""The smaller of two scalars.

    >>> from linreg.verify import size
    >>> n, d = size("n"), size("d")
    >>> minimum(n, d)
    \min(n, d)
    """
    return call("min", first, second)


def derivative(value: Expr, variable: Expr) -> Expr:
    r"""The derivative in a scalar symbol, or in one entry ``w[j]`` of a vector symbol.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> derivative(y[i] ** 2, y[i])
    \frac{\partial}{\partial y_{i}} y_{i}^{2}
    """
    entry = variable.op == "named" and variable.args[1:] and variable.args[1].op == "symbol"
    indexes = [part for part in variable.free if part.has("index")]
    if entry and len(indexes) == 1 and variable == variable.args[1][indexes[0]]:
        slopes = differentiate(value, variable.args[1])
        meaning = slopes @ unit(indexes[0]) if value.shape else unit(indexes[0]).T @ slopes
    else:
        meaning = differentiate(value, variable)
    template = r"\frac{\partial}{\partial #1} #[0]"
    return notation(template, meaning, value, variable, binding=Binding.OPEN)


def gradient(value: Expr, variable: Expr) -> Expr:
    r"""The column of a scalar's partial derivatives in the entries of a vector symbol.

    >>> from linreg.verify import size, vector
    >>> w = vector("w", size("d"))
    >>> gradient(w.T @ w, w)
    \nabla_{\mathbf{w}} (\mathbf{w}^\top \mathbf{w})
    """
    if value.shape:
        raise ValueError(f"{value} is not a scalar, so it has no gradient; use derivative()")
    meaning = differentiate(value, variable)
    return notation(r"\nabla_{#1} #[0]", meaning, value, variable, binding=Binding.OPEN)


def hessian(value: Expr, variable: Expr) -> Expr:
    r"""The matrix of a scalar's second partial derivatives.

    >>> from linreg.verify import size, vector
    >>> w = vector("w", size("d"))
    >>> hessian(squared_norm(w), w)
    \nabla^2_{\mathbf{w}} \lVert \mathbf{w} \rVert^2
    """
    meaning = differentiate(gradient(value, variable), variable)
    return notation(r"\nabla^2_{#1} #[0]", meaning, value, variable, binding=Binding.OPEN)


def expectation(value: Any, over: Expr | None = None) -> Expr:
    r"""The mean over every random symbol, or over one, or ``over`` an index drawn uniformly.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> expectation(y[i], over=i)
    \mathbb{E}_{i}[y_{i}]
    """
    meaning = value = wrap(value)
    if over is not None and not over.has("random"):
        meaning = total(over, value) / over.args[0]
    else:
        randoms = [part for part in walk(value) if part.has("random") and part in value.free]
        for variable in randoms if over is None else [over]:
            meaning = Expr("expect", (meaning, variable), shape=value.shape)
    return notation(rf"\mathbb{{E}}{_subscript(over)}[#0]", meaning, value)


def covariance(value: Expr, other: Expr | None = None, *, over: Expr | None = None) -> Expr:
    r"""Cov(a, b) = E[(a − E a)(b − E b)ᵀ]. With one argument it is Cov(a), or Var(a) of a scalar.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> covariance(y[i], over=i)
    \operatorname{Var}_{i}(y_{i})
    """
    shown = [value] if other is None else [value, other]
    left, right = (part - expectation(part, over) for part in (shown[0], shown[-1]))
    name = "Cov" if value.shape or other is not None else "Var"
    slots = "#0" if other is None else "#0, #1"
    template = rf"\operatorname{{{name}}}{_subscript(over)}({slots})"
    return notation(template, expectation(left @ right.T, over), *shown)


def eq(lhs: Any, rhs: Any) -> Expr:
    r"""The statement that two scalars or matrices are equal.

    >>> from linreg.verify import matrix, size, vector
    >>> n, d = size("n"), size("d")
    >>> X, w = matrix("X", n, d), vector("w", d)
    >>> eq(X @ w, 0)
    \mathbf{X} \mathbf{w} = \mathbf{0}
    """
    return relation(lhs, "=", rhs)


def nonzero(value: Expr) -> Expr:
    r"""The statement that a scalar, vector or matrix is not zero.

    >>> from linreg.verify import size, vector
    >>> w = vector("w", size("d"))
    >>> nonzero(w)
    \mathbf{w} \ne \mathbf{0}
    """
    if not value.shape:
        return relation(value, "!=", 0)
    return notation(r"#0 \ne \mathbf{0}", squared_norm(value) > 0, value)


def invertible(square: Expr) -> Expr:
    r"""The statement that a matrix has an inverse; for a scalar, that it is not zero.

    >>> from linreg.verify import matrix, size
    >>> X = matrix("X", size("n"), size("d"))
    >>> invertible(X.T @ X)
    \mathbf{X}^\top \mathbf{X} \text{ is invertible}
    """
    return Expr("invertible", (require_square(square),)) if square.shape else nonzero(square)


def all_of(*statements: Expr) -> Expr:
    r"""The statement that all of these hold.

    >>> from linreg.verify import size
    >>> n, d = size("n"), size("d")
    >>> all_of(n > 1, d > 1)
    n > 1 \quad\text{and}\quad d > 1
    """
    return _joined("and", statements)


def any_of(*statements: Expr) -> Expr:
    r"""The statement that at least one of these statements about scalars holds.

    >>> from linreg.verify import size
    >>> n, d = size("n"), size("d")
    >>> any_of(n > d, n <= d)
    n > d \quad\text{or}\quad n \le d
    """
    return _joined("or", statements)


def for_all(i: Expr, statement: Expr) -> Expr:
    r"""The statement that something holds at every value of an index.

    >>> from linreg.verify import index, size, vector
    >>> n = size("n")
    >>> i, y = index("i", n), vector("y", n)
    >>> for_all(i, y[i] > 0)
    y_{i} > 0 \text{ for every } i
    """
    return Expr("for_all", (require_statement(statement), *unit(i).args))


def is_overall_mean(expr: Expr) -> bool:
    """Whether this is an expectation with no subscript, which reads as over all that is random."""
    return expr.op == "named" and expr.data.template == r"\mathbb{E}[#0]"


def require_statement(statement: Any) -> Expr:
    if not (isinstance(statement, Expr) and statement.is_statement):
        raise ValueError(f"{statement!r} is not a statement; write an equation as eq(a, b)")
    return statement


def _joined(connective: str, statements: tuple[Expr, ...]) -> Expr:
    if not statements:
        raise ValueError(f'there are no statements to join with "{connective}"')
    return Expr(connective, tuple(map(require_statement, statements)))


def _subscript(over: Expr | None) -> str:
    return "" if over is None else f"_{{{over}}}"


def _running_index(column: Expr) -> Expr:
    if column.cols != ONE:
        raise ValueError(f"{column} is not a column vector")
    return symbol("#", None, "index", "private", args=(column.rows,))
