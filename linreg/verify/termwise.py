"""Writing an expression as one sum or expectation, so that it can be bounded term by term."""

from functools import reduce
from operator import mul

from .expression import ONE, ZERO, Expr, replace, unit, walk


def term_of(expr: Expr, variable: Expr) -> Expr:
    """A term whose sum over an index, or whose expectation, is the given expression."""
    args, indexed = expr.args, variable.has("index")
    if expr.op in ("add", "negative"):
        return Expr(expr.op, tuple(term_of(arg, variable) for arg in args), shape=expr.shape)
    if expr.op == "expect" and args[1] == variable:
        return args[0]
    if expr.op == "sum" and indexed and args[1].args == variable.args:
        return replace(args[0], args[1], variable)
    if expr.op == "trace" and indexed and args[0].rows == variable.args[0]:
        return unit(variable).T @ args[0] @ unit(variable)
    if expr.op == "quotient":
        return term_of(args[0], variable) / args[1]
    if expr.op == "product":
        left, right = args
        if indexed and not expr.shape and left.shape:
            # uᵀv = Σ uₖvₖ, at the outermost product if that has the right length.
            factors = _factors(expr)
            cuts = [(factors[:k], factors[k:]) for k in range(1, len(factors))]
            for before, after in [([left], [right]), *cuts]:
                row, column = reduce(mul, before), reduce(mul, after)
                if row.cols == variable.args[0] != ONE:
                    return (row @ unit(variable)) * (unit(variable).T @ column)
        if any(part.op in ("sum", "expect", "trace") or part.shape for part in walk(right)):
            return left * term_of(right, variable)
        return term_of(left, variable) * right
    return expr / variable.args[0] if indexed and expr != ZERO else expr


def _factors(expr: Expr) -> list[Expr]:
    """The matrices of a product, in order."""
    if expr.op == "transpose":
        return [factor.T for factor in reversed(_factors(expr.args[0]))]
    if expr.op == "product" and all(arg.shape for arg in expr.args):
        return [factor for arg in expr.args for factor in _factors(arg)]
    return [expr]
