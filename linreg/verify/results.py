"""Checking one statement, and showing the result."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ..display import Display
from . import layout, operators
from .claims import Claim, Verdict, judge
from .examples import pin
from .expression import Expr
from .from_sympy import Importer

Examples = Iterable[Mapping[Expr, Any]]


class NotProved(ValueError):
    """A claim was refuted or could not be decided. ``result`` says which, and displays why."""

    def __init__(self, message: str, result: "Result | None" = None) -> None:
        super().__init__(message)
        self.result = result


@dataclass(frozen=True, repr=False)
class Result(Display):
    """A statement, typeset from the object that was checked, with its hypotheses and its label."""

    verdict: Verdict

    @property
    def outcome(self) -> str:
        """``"proved"``, ``"checked"`` (at fixed sizes), ``"refuted"`` or ``"undecided"``."""
        return self.verdict.outcome

    @property
    def label(self) -> str:
        """What was shown, in words."""
        return self.verdict.label

    @property
    def statement(self) -> Expr:
        """The statement itself."""
        return self.verdict.claim.statement

    @property
    def counterexample(self) -> dict[Expr, Expr]:
        """For a refuted statement, the values of its symbols and of its two sides."""
        return dict(self.verdict.counterexample)

    def _page(self) -> layout.Page:
        lines = [layout.Line(repr(self.statement), "", self.label, self.outcome)]
        values = [layout.Line(f"{part} = {value}") for part, value in self.verdict.counterexample]
        blocks: list[layout.Block] = [lines]
        if values:
            blocks += [layout.Paragraph("A counterexample:"), values]
        claim = self.verdict.claim
        return layout.Page(blocks, [claim.statement, *claim.borrowed], claim.hypotheses)

    def to_html(self) -> str:
        return self._page().to_html()

    def to_markdown(self) -> str:
        return self._page().to_markdown()

    def __repr__(self) -> str:
        values = "".join(f"\n  {part} = {value}" for part, value in self.verdict.counterexample)
        return f"{self.statement}  [{self.label.replace('$', '')}]{values}"


def decide(
    statement: Expr,
    *,
    given: Iterable[Expr] = (),
    invertible: Iterable[Expr] = (),
    by: Iterable[Expr | Result] = (),
    examples: Examples = (),
    only_on: Examples = (),
) -> Result:
    """Whether a statement follows from its hypotheses, as a result with any outcome.

    Parameters
    ----------
    statement
        An equation from :func:`eq`, an inequality, or a combination of them.
    given
        Statements that are assumed. An equation does not make one symbol a function of another;
        :func:`define` does.
    invertible
        Matrices that are assumed to have an inverse, and scalars assumed not to be zero.
    by
        Lemmas for the prover: earlier results, or statements, which are proved first.
    examples
        Values of some symbols, tried as well as the instances that are found by search.
    only_on
        Values or sizes at which to check the statement exactly, in place of a proof.

    Examples
    --------
    >>> from linreg.verify import matrix, size, squared_norm, vector
    >>> n, d = size("n"), size("d")
    >>> X, w = matrix("X", n, d), vector("w", d)
    >>> decide(squared_norm(X @ w) >= 0).label
    'proved for all $n$ and $d$'
    >>> decide(squared_norm(X @ w) <= squared_norm(w)).outcome
    'refuted'
    """
    hypotheses = gather(given, invertible)
    pins, only = (tuple(map(pin, listed(values))) for values in (examples, only_on))
    claim = Claim(statement, hypotheses, examples=pins + only, examples_only=bool(only))
    for lemma in listed(by):
        if isinstance(lemma, Result):
            earlier = lemma.verdict.claim
            debts = [h for h in earlier.hypotheses if h not in hypotheses]
            debts += [] if lemma.outcome == "proved" else [earlier.statement]
        else:
            earlier = Claim(operators.require_statement(lemma))
            debts = [lemma]
        claim = replace(claim, borrowed=(*claim.borrowed, *earlier.restrictive))
        for debt in debts:
            verdict = judge(replace(claim, statement=debt, examples_only=False))
            if not verdict.holds:
                reason = f"undecided: it relies on ${debt}$, which is {verdict.label}"
                return Result(Verdict(claim, "undecided", reason))
        claim = replace(claim, lemmas=(*claim.lemmas, earlier.statement))
    return Result(judge(claim))


def check(statement: Expr, **options: Any) -> Result:
    """A statement that holds, typeset; otherwise :class:`NotProved`. Options as in :func:`decide`.

    >>> from linreg.verify import size, squared_norm, vector
    >>> y = vector("y", size("n"))
    >>> check(squared_norm(y) >= 0).outcome
    'proved'
    """
    result = decide(statement, **options)
    if not result.verdict.holds:
        raise NotProved(repr(result), result)
    return result


def refute(statement: Expr, *, examples: Examples = (), **options: Any) -> Result:
    """A false statement with its counterexample; otherwise :class:`NotProved`.

    Options are as in :func:`decide`. With ``examples``, one of them must be the counterexample.

    >>> from linreg.verify import eq, size, vector
    >>> y = vector("y", size("n"))
    >>> result = refute(eq(y.T @ y, 1), examples=[{y: [1, 2]}])
    >>> result.counterexample[y.T @ y]
    5
    """
    result = decide(statement, only_on=examples, **options)
    if result.outcome != "refuted":
        raise NotProved(f"no counterexample was found: {result!r}", result)
    return result


def identity(lhs: Any, rhs: Any, *, invertible: Iterable[Any] = (), **options: Any) -> Result:
    """Prove that lhs = rhs for all real values and all sizes, or raise :class:`NotProved`.

    The sides are this module's expressions or SymPy's, with matrix symbols of any size. Every
    matrix that is inverted, and every divisor that could be zero, must be listed in
    ``invertible``. SymPy cancels ``A.I * A`` and ``x / x`` as they are typed, before they can be
    examined; this module's own symbols cancel nothing. A SymPy symbol may be positive or
    nonnegative, and then an integer too; its other assumptions are ignored. One that stands in a
    shape or in the limit of a sum is a size, from 1 up. Other options are as in :func:`decide`.

    Examples
    --------
    >>> import sympy
    >>> X = sympy.MatrixSymbol("X", *sympy.symbols("n p"))
    >>> H = X * (X.T * X).I * X.T
    >>> identity(H.T, H, invertible=[X.T * X]).label
    'proved for all $n$ and $p$'
    """
    declared = listed(invertible)
    try:
        importer = Importer(lhs, rhs, *declared)
        statement = operators.eq(*map(importer.convert, (lhs, rhs)))
        declared = [part for value in declared for part in importer.invertible(value)]
    except ValueError as reason:
        raise NotProved(f"undecided: {reason}") from reason
    return check(statement, invertible=declared, **options)


def gather(given: Iterable[Expr], invertible: Iterable[Expr]) -> tuple[Expr, ...]:
    """Hypotheses as one tuple of statements, with each "and" taken apart."""
    stated = [*map(operators.require_statement, listed(given))]
    stated += map(operators.invertible, listed(invertible))
    return tuple(dict.fromkeys(p for h in stated for p in (h.args if h.op == "and" else [h])))


def listed(items: Any) -> list[Any]:
    """Several things as a list, or one thing as a list of one."""
    single = (
        isinstance(items, Mapping) or hasattr(items, "shape") or not isinstance(items, Iterable)
    )
    return [items] if single else list(items)
