"""The prover's first pass: write out every definition, substitution and derivative."""

from functools import lru_cache

from .expression import ZERO, Expr, call, replace, symbol, unit, walk
from .operators import total, trace


class Unsupported(Exception):
    """The prover has no rule for part of a claim, which therefore stays undecided."""


@lru_cache(maxsize=8192)
def lower(expr: Expr) -> Expr:
    """The same value in the basic operations alone, with each sum's index renamed privately."""
    if expr.op in ("named", "group"):
        return lower(expr.args[0])
    args = tuple(map(lower, expr.args))
    match expr.op:
        case "at":
            return _substitute(*args)
        case "derivative":
            return _derivative(*args)
        case "sum" | "for_all":
            return _bind(expr.op, *args)
    return Expr(expr.op, args, expr.data, expr.shape)


def means_the_same(one: Expr, other: Expr) -> bool:
    """Whether two formulas differ only in their notation."""
    try:
        return one == other or lower(one) == lower(other)
    except Unsupported:
        return False


def private_index(name: str, length: Expr) -> Expr:
    return symbol(name, None, "index", "private", args=(length,))


def _bind(op: str, body: Expr, index: Expr) -> Expr:
    """Rename an index by how deeply it is nested, so that Σᵢ|wᵢ| and Σⱼ|wⱼ| become the same."""
    inner = [part for part in walk(body) if part.op in ("sum", "for_all") and index in part.free]
    depth = 1 + max((len(part.args[1].data.name) for part in inner), default=0)
    private = private_index("'" * depth, index.args[0])
    return Expr(op, (replace(body, index, private), private), shape=body.shape)


def _substitute(body: Expr, variable: Expr, value: Expr) -> Expr:
    for part in walk(body):
        if part.op == "expect" and variable in part.free and part.args[1] in value.free:
            raise Unsupported(f"${value}$ is random, and is substituted inside an expectation")
        if part.has("random") and part in body.free and variable in part.free:
            raise Unsupported(f"the moments of ${part}$ depend on a function's parameter")
    if variable not in body.free and value.op not in ("symbol", "number"):
        return (ZERO * trace(value.T @ value) + 1) * body  # the argument must still be defined
    return replace(body, variable, value)


def _derivative(body: Expr, variable: Expr) -> Expr:
    if not variable.shape:
        return _differential(body, variable, ZERO + 1)
    # Entry k of a gradient, and column k of a Jacobian, is the differential along unit vector k.
    k = private_index("#k", variable.rows)
    slope = _differential(body, variable, unit(k))
    return _bind("sum", slope @ unit(k).T if body.shape else unit(k) * slope, k)


def _differential(expr: Expr, variable: Expr, direction: Expr) -> Expr:
    """The rate at which ``expr`` changes as the variable moves in the given direction."""

    def d(part: Expr) -> Expr:
        return _differential(part, variable, direction)

    if expr == variable:
        return direction
    if variable not in expr.free:
        return ZERO * expr  # keeps the constant in view, so that its divisions are still examined
    first, last = expr.args[0], expr.args[-1]
    match expr.op:
        case "add" | "negative" | "transpose" | "trace" | "block":
            return Expr(expr.op, tuple(map(d, expr.args)), expr.data, expr.shape)
        case "sum":
            return total(last, d(first))
        case "expect" if variable not in last.free:
            return Expr("expect", (d(first), last), shape=expr.shape)
        case "product":
            return d(first) * last + first * d(last)
        case "quotient":
            return d(first) / last - first * d(last) / last**2
        case "inverse":
            return -expr * d(first) * expr
        case "power" if last.op == "number" and last.data.denominator == 1 and last.data > 0:
            return d(first) if last.data == 1 else d(first ** (last.data - 1) * first)
        case "power" if not expr.shape:
            growth = expr * last * d(first) / first
            return growth + expr * call("log", first) * d(last) if variable in last.free else growth
        case "call" if expr.data in ("max", "min"):
            gap = abs(first - last)
            return d(first + last + (gap if expr.data == "max" else -gap)) / 2
        case "call":
            # Dividing by the argument makes the prover show that it is away from the corner.
            rates = {"abs": expr / first, "sign": 0 / first, "sqrt": 1 / (2 * expr)}
            # The logarithm stays in view, since its slope exists only where it does.
            rates |= {"log": 1 / first + ZERO * expr, "exp": expr}
            return rates[expr.data] * d(first)
    raise Unsupported(f"there is no rule for the derivative of {expr}")
