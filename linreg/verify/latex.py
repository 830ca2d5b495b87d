"""Printing an expression in the book's notation, with the author's order and brackets."""

import re
from functools import lru_cache

from .expression import Binding, Expr
from .symbols import name_binding

SIGNS = {"=": "=", "!=": r"\ne", "<": "<", "<=": r"\le", ">": ">", ">=": r"\ge"}
_CONSTANTS = {"eye": r"\mathbf{I}", "ones": r"\mathbf{1}", "zeros": r"\mathbf{0}"}
_TALL = re.compile(r"\\frac|\\sum|\\begin")
_FENCES = {"(": ")", "[": "]", r"\lVert ": r" \rVert", r"\lvert ": r" \rvert"}


def latex(expr: Expr) -> str:
    r"""An expression or statement as LaTeX that both MathJax and amsmath know.

    >>> from linreg.verify import matrix, size, vector
    >>> n, d = size("n"), size("d")
    >>> X, y, w = matrix("X", n, d), vector("y", n), vector("w", d)
    >>> latex((X @ w).T @ y)
    '(\\mathbf{X} \\mathbf{w})^\\top \\mathbf{y}'
    """
    return _print(expr)[0]


def _fenced(text: str, opening: str = "(") -> str:
    if _TALL.search(text):
        return rf"\left{opening}{text}\right{_FENCES[opening].strip()}"
    return opening + text + _FENCES[opening]


def _operand(expr: Expr, at_least: Binding) -> str:
    text, binding = _print(expr)
    return text if binding >= at_least else _fenced(text)


def _raised(base: Expr, exponent: str) -> tuple[str, Binding]:
    exponent = exponent.replace(r"\tfrac", r"\frac")
    return f"{_operand(base, Binding.ATOM)}^{exponent}", Binding.POWER


@lru_cache(maxsize=4096)
def _print(expr: Expr) -> tuple[str, Binding]:
    args = expr.args
    match expr.op:
        case "number":
            top, bottom = abs(expr.data.numerator), expr.data.denominator
            text = str(top) if bottom == 1 else rf"\tfrac{{{top}}}{{{bottom}}}"
            if expr.data < 0:
                return f"-{text}", Binding.NEGATIVE
            return text, Binding.ATOM if bottom == 1 else Binding.POWER
        case "symbol":
            return expr.data.name, name_binding(expr.data.name)
        case "eye" | "ones" | "zeros":
            return _CONSTANTS[expr.op], Binding.ATOM
        case "unit":
            return rf"\mathbf{{u}}_{{{latex(args[0])}}}", Binding.ATOM
        case "named":
            return _fill(expr.data.template, args[1:]), expr.data.binding
        case "group":
            return _fenced(latex(args[0])), Binding.ATOM
        case "add":
            if args[1].op == "negative":
                return f"{latex(args[0])} - {_operand(args[1].args[0], Binding.OPEN)}", Binding.SUM
            return f"{latex(args[0])} + {_operand(args[1], Binding.OPEN)}", Binding.SUM
        case "negative":
            return "-" + _operand(args[0], Binding.OPEN), Binding.NEGATIVE
        case "product":
            return _product(*args)
        case "quotient":
            return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}", Binding.POWER
        case "transpose":
            return _raised(args[0], r"\top")
        case "inverse":
            return _raised(args[0], "{-1}")
        case "pseudo_inverse":
            return _raised(args[0], "+")
        case "power":
            return _raised(args[0], f"{{{latex(args[1])}}}")
        case "trace":
            return r"\operatorname{tr}" + _fenced(latex(args[0])), Binding.POWER
        case "call":
            return _call(expr.data, ", ".join(map(latex, args)))
        case "sum":
            limits = f"_{{{latex(args[1])}=1}}^{{{latex(args[1].args[0])}}}"
            return rf"\sum{limits} {_operand(args[0], Binding.OPEN)}", Binding.OPEN
        case "block":
            width, cells = len(expr.data[1]), [latex(arg) for arg in args]
            rows = r" \\ ".join(
                " & ".join(cells[k : k + width]) for k in range(0, len(args), width)
            )
            return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}", Binding.ATOM
    return _statement(expr)


def _product(left: Expr, right: Expr) -> tuple[str, Binding]:
    first, left_binding = _print(left)
    # (−a)b and −(ab) are equal, so a leading minus needs no brackets unless a sum follows it.
    negative = left_binding == Binding.NEGATIVE and not _runs_on(left)
    if not negative:
        first = _operand(left, Binding.PRODUCT)
    runs_on = _print(right)[1] == Binding.OPEN
    second = _operand(right, Binding.ATOM if right.op == "product" else Binding.OPEN)
    # Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half.
    ends_in_number = left.op == "number" or re.search(r"(^|[ -])\d+$", first)
    numeric = re.match(r"\d|\\tfrac", second) or (ends_in_number and right.op == "quotient")
    binding = Binding.NEGATIVE if negative else Binding.OPEN if runs_on else Binding.PRODUCT
    return first + (r" \cdot " if numeric else " ") + second, binding


def _runs_on(expr: Expr) -> bool:
    if expr.op in ("negative", "product"):
        return _runs_on(expr.args[-1])
    return _print(expr)[1] == Binding.OPEN


def _call(function: str, arguments: str) -> tuple[str, Binding]:
    if function == "abs":
        return _fenced(arguments, r"\lvert "), Binding.ATOM
    if function == "sqrt":
        return rf"\sqrt{{{arguments}}}", Binding.POWER
    name = r"\operatorname{sign}" if function == "sign" else f"\\{function}"
    return name + _fenced(arguments), Binding.POWER


def _fill(template: str, shown: tuple[Expr, ...]) -> str:
    def slot(found: re.Match[str]) -> str:
        value = shown[int(found[2])]
        if found[1] == "[":  # the operand of a derivative
            return _operand(value, Binding.OPEN if value.op == "sum" else Binding.POWER)
        return _operand(value, Binding.ATOM) if found[1] else latex(value)

    if shown and _TALL.search(latex(shown[0])):
        for opening, closing in _FENCES.items():
            grown = rf"\left{opening}#0\right{closing.strip()}"
            template = template.replace(f"{opening}#0{closing}", grown)
    return re.sub(r"#([(\[])?(\d)(?(1)[)\]])", slot, template)


def _statement(expr: Expr) -> tuple[str, Binding]:
    args = expr.args
    match expr.op:
        case "relation":
            rest = (
                f"{SIGNS[s]} {latex(side)}" for s, side in zip(expr.data, args[1:], strict=True)
            )
            return " ".join([latex(args[0]), *rest]), Binding.ATOM
        case "and" | "or":
            parts = (_operand(arg, Binding.ATOM) for arg in args)
            return rf" \quad\text{{{expr.op}}}\quad ".join(parts), Binding.SUM
        case "for_all":
            body = _operand(args[0], Binding.ATOM)
            return rf"{body} \text{{ for every }} {latex(args[1])}", Binding.ATOM
        case "invertible":
            return latex(args[0]) + r" \text{ is invertible}", Binding.ATOM
        case "semidefinite":
            return latex(args[0]) + r" \text{ is positive semidefinite}", Binding.ATOM
        case "moments":
            name, mean, spread = latex(args[0]), *map(latex, args[0].args)
            second = rf"\operatorname{{{'Cov' if args[0].shape else 'Var'}}}"
            return rf"\mathbb{{E}}[{name}] = {mean},\ {second}({name}) = {spread}", Binding.ATOM
    # Derivatives, expectations and substitutions reach a page only through their notation.
    return rf"\operatorname{{{expr.op}}}({', '.join(map(latex, args))})", Binding.ATOM
