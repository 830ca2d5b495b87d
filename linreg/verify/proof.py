"""Derivations and proofs: chains of steps, each checked against the one before as it is added."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from ..display import Display
from .claims import Claim, Verdict
from .expression import Expr, relation, wrap
from .latex import SIGNS
from .layout import Block, Line, Page, Paragraph
from .lowering import means_the_same
from .names import ambiguity
from .operators import require_statement
from .results import NotProved, Result, decide, gather, listed

_ARROWS = {"=>": r"\Longrightarrow", "<=>": r"\Longleftrightarrow"}
_ASSUMED = "assumed"  # a step that only repeats a hypothesis is not counted as proved
_WIDEST_HANGING_SIDE = 9  # in characters; a longer left side gets a line of its own


@dataclass(frozen=True)
class Step:
    """One line of a chain. Make it with :func:`step`."""

    sign: str | None
    value: Any
    reason: str
    options: dict[str, Any]


def step(*parts: Any, **options: Any) -> Step:
    """A step ``([sign,] value, reason)`` with options of its own, as in :func:`decide`.

    A hypothesis that is given here is printed beside the reason.

    >>> from linreg.verify import size, vector
    >>> n, d = size("n"), size("d")
    >>> y, w = vector("y", n), vector("w", d)
    >>> step("<=", y.T @ y, "assumed", given=[w.T @ w <= y.T @ y]).sign
    '<='
    """
    if len(parts) not in (2, 3) or not isinstance(parts[-1], str):
        raise ValueError(f"a step is (value, reason) or (sign, value, reason), not {parts!r}")
    return Step(parts[0] if len(parts) == 3 else None, parts[-2], parts[-1], _lists(options))


class Derivation(Display):
    """Prose and checked steps, shown as one block. A wrong step raises :class:`NotProved`.

    ``given``, ``invertible`` and ``examples`` are as in :func:`decide`, and apply to every step.

    >>> from linreg.verify import size, squared_norm, vector
    >>> y = vector("y", size("n"))
    >>> derivation = Derivation()
    >>> _ = derivation.chain(
    ...     squared_norm(2 * y),
    ...     (4 * y.T @ y, "expand"),
    ...     (">=", 0, "a sum of squares"),
    ... )
    >>> derivation.counts
    {'proved': 2, 'checked': 0, 'argued': 0}
    """

    def __init__(
        self, *, given: Iterable[Expr] = (), invertible: Iterable[Expr] = (), examples: Any = ()
    ) -> None:
        self.hypotheses = gather(given, invertible)
        self.results: list[Result] = []
        self._examples = listed(examples)
        self._blocks: list[Block] = []
        self._tally = Counter[str]()

    @property
    def counts(self) -> dict[str, int]:
        """How many steps are proved for all sizes, checked at fixed ones and argued in prose."""
        return {kind: self._tally[kind] for kind in ("proved", "checked", "argued")}

    def say(self, text: str) -> None:
        """Add connecting text, in Markdown, that asserts nothing and so has no label."""
        self._blocks.append(Paragraph(" ".join(text.split())))

    def argue(self, text: str) -> None:
        """Add a step of the argument that no machine has checked, labelled as such."""
        self._blocks.append(Paragraph(" ".join(text.split()), "argued in prose"))
        self._tally["argued"] += 1

    def claim(self, statement: Expr, reason: str, **options: Any) -> Result:
        """Add one statement on a line of its own. Options are as in :func:`decide`."""
        lone = step(statement, reason, **options)
        result = self._check(statement, lone, {})
        self._add_lines([_line(repr(statement), lone, [result])], {})
        return result

    def chain(self, start: Any, *steps: Step | tuple[Any, ...], **options: Any) -> Result:
        """Add start = … = …, a step a line. A step may open with ``"<="`` or another sign.

        Returns what the chain shows from end to end, for a later step's ``by``.
        """
        parsed, options = _parse(steps), _lists(options)
        like = next((item.value for item in parsed if isinstance(item.value, Expr)), None)
        previous = first = wrap(start, like)
        signs = [item.sign or "=" for item in parsed]
        overall = _overall(signs)
        hangs = _width(first) <= _WIDEST_HANGING_SIDE
        lines, results = [] if hangs else [Line(repr(first))], list[Result]()
        for sign, item in zip(signs, parsed, strict=True):
            statement = relation(previous, sign, item.value)
            left = (rf"\phantom{{{first}}}" if results else repr(first)) if hangs else r"\quad"
            results.append(self._check(statement, item, options))
            previous = statement.args[1]
            lines.append(_line(f"{left} {{}}{SIGNS[sign]} {previous}", item, results[-1:]))
        self._add_lines(lines, options)
        return _conclusion(relation(first, overall, previous), results)

    def deduce(self, start: Expr, *steps: Step | tuple[Any, ...], **options: Any) -> Result:
        """Add statements that each follow from the one before; with ``"<=>"``, both ways.

        ``start`` is supposed, not checked. Returns the last statement, with ``start`` among its
        hypotheses.
        """
        parsed, options = _parse(steps), _lists(options)
        previous, lines, forwards = require_statement(start), [Line(repr(start))], []
        for item in parsed:
            if (item.sign or "=>") not in _ARROWS:
                raise ValueError(f'statements are joined by "=>" or "<=>", not {item.sign!r}')
            both = [self._check(item.value, item, options, previous)]
            if item.sign == "<=>":
                both.append(self._check(previous, item, options, item.value))
            arrow = _ARROWS[item.sign or "=>"]
            lines.append(_line(rf"{arrow}\quad {item.value}", item, both))
            forwards.append(both[0])
            previous = item.value
        self._add_lines(lines, options)
        derived = gather([result.statement for result in forwards[:-1]], ())
        stated = [h for r in forwards for h in r.verdict.claim.hypotheses if h not in derived]
        local = [h for item in parsed for h in _local(item.options)]
        hypotheses = gather([*self.hypotheses, *_local(options), *local, start, *stated], ())
        verdict = _conclusion(previous, forwards).verdict
        return Result(replace(verdict, claim=replace(verdict.claim, hypotheses=hypotheses)))

    def _check(self, statement: Expr, item: Step, shared: dict[str, Any], *premise: Expr) -> Result:
        options: dict[str, list[Any]] = {"given": [*self.hypotheses, *premise]}
        for name, values in [("examples", self._examples), *shared.items(), *item.options.items()]:
            options.setdefault(name, []).extend(values)
        result = decide(statement, **options)
        if not result.verdict.holds:
            raise NotProved(f'the step "{item.reason}" fails: {result!r}', result)
        if problem := ambiguity(*_formulas([*self.results, result])):
            raise NotProved(f'the step "{item.reason}" is unclear: {problem}')
        self.results.append(result)
        stated = set(result.verdict.claim.hypotheses) - set(premise)
        if any(means_the_same(statement, hypothesis) for hypothesis in stated):
            return Result(replace(result.verdict, label=_ASSUMED))
        return result

    def _add_lines(self, lines: list[Line], options: dict[str, Any]) -> None:
        if provided := _provided(options):
            reason = "; ".join(filter(None, [lines[0].reason, f"throughout, {provided}"]))
            lines[0] = lines[0]._replace(reason=reason)
        self._blocks.append(lines)
        self._tally.update(line.outcome for line in lines)

    def _page(self) -> Page:
        formulas = _formulas(self.results)
        return Page(self._blocks, formulas, self.hypotheses, attributes=dict(self.counts))

    def to_html(self) -> str:
        return self._page().to_html()

    def to_markdown(self) -> str:
        return self._page().to_markdown()

    def __repr__(self) -> str:
        counts = ", ".join(f"{count} {kind}" for kind, count in self.counts.items())
        return f"<{type(self).__name__}: {counts}>"


class Proof(Derivation):
    """The derivation of the numbered result with this label, from "Proof." to ∎.

    >>> from linreg.verify import size, vector
    >>> y = vector("y", size("n"))
    >>> proof = Proof("thm-squares")
    >>> _ = proof.claim(y.T @ y >= 0, "a sum of squares")
    >>> proof
    <Proof: 1 proved, 0 checked, 0 argued>
    """

    def __init__(self, label: str, **hypotheses: Any) -> None:
        super().__init__(**hypotheses)
        self.label = label

    def _page(self) -> Page:
        page = super()._page()
        return replace(page, is_proof=True, attributes={"result": self.label} | page.attributes)


def _formulas(results: list[Result]) -> list[Expr]:
    claims = [result.verdict.claim for result in results]
    shown = [part for claim in claims for part in (claim.statement, *claim.hypotheses)]
    return shown + [symbol for claim in claims for symbol in claim.borrowed]


def _line(latex: str, item: Step, results: list[Result]) -> Line:
    weakest = _weakest(results)
    reason = ", ".join(filter(None, [item.reason, _provided(item.options)]))
    return Line(latex, reason, weakest.label, "" if weakest.label == _ASSUMED else weakest.outcome)


def _weakest(results: list[Result]) -> Result:
    """A result that is only checked, if there is one; otherwise the one that names most sizes."""
    return max(results, key=lambda r: (r.outcome != "proved", r.label.count("$"), len(r.label)))


def _parse(steps: Iterable[Step | tuple[Any, ...]]) -> list[Step]:
    parsed = [item if isinstance(item, Step) else step(*item) for item in steps]
    if not parsed:
        raise ValueError("a chain needs at least one step")
    return parsed


def _lists(options: dict[str, Any]) -> dict[str, list[Any]]:
    """Options that can be read twice: a hypothesis is first used, and then printed."""
    return {name: listed(values) for name, values in options.items()}


def _width(expr: Expr) -> int:
    """Roughly how many characters a formula takes on the page."""
    return len(re.sub(r"\\math\w+|\\(\w)\w*|[{}_^ ]", r"\1", repr(expr)))


def _local(options: dict[str, Any]) -> tuple[Expr, ...]:
    return gather(options.get("given", ()), options.get("invertible", ()))


def _provided(options: dict[str, Any]) -> str:
    stated = " and ".join(f"${hypothesis}$" for hypothesis in _local(options))
    return stated and f"given {stated}"


def _overall(signs: list[str]) -> str:
    """The relation between the two ends of a chain."""
    unequal = [sign for sign in signs if sign != "="]
    if len({sign[0] for sign in unequal}) > 1 or unequal.count("!=") > 1:
        raise ValueError(f"a chain with the signs {' '.join(signs)} says nothing about its ends")
    return min(unequal, key=len, default="=")


def _conclusion(statement: Expr, results: list[Result]) -> Result:
    """What follows from some steps together, which is as strong as the weakest of them."""
    claims, weakest = [result.verdict.claim for result in results], _weakest(results)
    hypotheses = gather([h for claim in claims for h in claim.hypotheses], ())
    borrowed = tuple(symbol for claim in claims for symbol in claim.restrictive)
    whole = Claim(statement, hypotheses, borrowed=borrowed)
    return Result(Verdict(whole, weakest.outcome, weakest.label))
