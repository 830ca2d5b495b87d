"""What can be read off a formula's shape: where it is defined, and whether it is a square."""

from .expression import LARGEST, Expr, relation, walk
from .lowering import lower
from .operators import invertible


def requirements(expr: Expr) -> list[Expr]:
    """What must hold for the outermost operation of an expression to be defined."""
    if expr.op in ("quotient", "inverse"):
        return [invertible(expr.args[-1])]
    if expr.op == "call" and expr.data in ("sqrt", "log"):
        return [relation(expr.args[0], ">=" if expr.data == "sqrt" else ">", 0)]
    if expr.op == "power":
        base, parts = expr.args[0], whole_exponent(expr.args[1])
        if parts is None:
            return [] if base.shape else [base > 0]
        return [invertible(base)] if parts[1] < 0 else []
    return []


def provisos(hypothesis: Expr) -> list[Expr]:
    """What must be shown before a hypothesis may be used, since stating it does not imply it.

    To state that 1/μ is small is to state that μ ≠ 0. But our rules for a power and for a slope ask
    for more than that it exists: x^½ has a value at x = 0, and max(x, 0)² has a slope there.
    """
    lowered = list(walk(lower(hypothesis)))
    slopes = [part.args for part in walk(hypothesis) if part.op == "derivative"]
    varied = [part for body, x in slopes for part in walk(lower(body)) if x in part.free]
    powers = [part for part in lowered if _is_general_power(part) and requirements(part)]
    corners = [part for part in varied if part.op == "call" and part.data not in ("exp", "log")]
    if powers or corners or any(map(_is_general_power, varied)):
        return [need for part in lowered for need in requirements(part)]
    return []


def _is_general_power(expr: Expr) -> bool:
    """Whether this is a power of a scalar whose exponent is not a fixed whole number."""
    if expr.op != "power" or expr.shape:
        return False
    parts = whole_exponent(expr.args[1])
    return parts is None or bool(parts[0])


def whole_exponent(exponent: Expr) -> tuple[list[Expr], int] | None:
    """An exponent such as 2t + 1 as ([t, t], 1), or None if it is not of that form."""
    args = exponent.args
    if exponent.op == "number" and exponent.data.denominator == 1:
        return [], int(exponent.data)
    if exponent.has("integer") or exponent.has("size"):
        return [exponent], 0
    if exponent.op in ("add", "product", "negative"):
        left, right = whole_exponent(args[0]), whole_exponent(args[-1])
        if left and right and exponent.op == "add":
            return left[0] + right[0], left[1] + right[1]
        if left and right and exponent.op == "product" and not left[0] and 0 <= left[1] <= LARGEST:
            return right[0] * left[1], right[1] * left[1]
        if left and exponent.op == "negative" and not left[0]:
            return [], -left[1]
    return None


def is_nonnegative(expr: Expr) -> bool:
    """Whether a scalar is built from squares and absolute values in a way that keeps its sign."""
    args = expr.args
    if expr.op == "trace":
        return _is_gram(args[0])
    if expr.shape:
        return False
    match expr.op:
        case "number":
            return bool(expr.data >= 0)
        case "symbol":
            return expr.has("size") or expr.has("positive") or expr.has("nonnegative")
        case "call":
            return expr.data in ("abs", "sqrt", "exp")
        case "power":
            return args[1].op == "number" and args[1].data % 2 == 0
        case "sum" | "expect":
            return is_nonnegative(args[0])
        case "add" | "quotient" | "product":
            return _is_gram(expr) or all(map(is_nonnegative, args))
    return False


def _is_gram(expr: Expr) -> bool:
    if expr.op != "product":
        return False
    left, right = expr.args
    if left.op == "product" and left.args[1].has("semidefinite"):
        left = left.args[0]
    return left == right.T or right == left.T
