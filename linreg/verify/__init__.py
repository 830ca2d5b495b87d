"""Checked mathematics: formulas that are printed from the very objects that were verified.

A claim is *proved* when a symbolic argument establishes it for every size and value, and an
independent evaluation in exact fractions agrees on instances that meet its hypotheses. Otherwise
it is *refuted*, with a counterexample, or *undecided*. A claim may instead be *checked* on stated
examples, and its label then says so.

The symbolic argument rewrites products of matrices by its own rules. SymPy does the algebra of
their scalar coefficients. Z3 decides inequalities between scalars, case splits such as ``abs``, and
the scalar equations that SymPy's cancelling leaves open. The evaluation uses neither library.
"""

from .expression import Expr, relation, unit
from .latex import latex
from .operators import (
    all_of,
    any_of,
    covariance,
    derivative,
    eq,
    exp,
    expectation,
    for_all,
    gradient,
    group,
    hessian,
    invertible,
    l1_norm,
    log,
    maximum,
    mean,
    minimum,
    nonzero,
    norm,
    sign,
    sqrt,
    squared_norm,
    total,
    trace,
)
from .proof import Derivation, Proof, step
from .results import NotProved, Result, check, decide, identity, refute
from .symbols import (
    Function,
    block,
    define,
    eye,
    index,
    integer,
    matrix,
    ones,
    random,
    scalar,
    size,
    vector,
    zeros,
)

__all__ = [
    "Derivation",
    "Expr",
    "Function",
    "NotProved",
    "Proof",
    "Result",
    "all_of",
    "any_of",
    "block",
    "check",
    "covariance",
    "decide",
    "define",
    "derivative",
    "eq",
    "exp",
    "expectation",
    "eye",
    "for_all",
    "gradient",
    "group",
    "hessian",
    "identity",
    "index",
    "integer",
    "invertible",
    "l1_norm",
    "latex",
    "log",
    "matrix",
    "maximum",
    "mean",
    "minimum",
    "nonzero",
    "norm",
    "ones",
    "random",
    "refute",
    "relation",
    "scalar",
    "sign",
    "size",
    "sqrt",
    "squared_norm",
    "step",
    "total",
    "trace",
    "unit",
    "vector",
    "zeros",
]
