"""Setting checked mathematics on the page, as HTML for a screen or Markdown for print."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from .. import printing
from ..display import fold_label, inline_html, math_html
from .claims import declarations
from .expression import Expr, walk

# Text keeps the page's own colour, so that its contrast holds in the light theme and the dark.
_RULE = "rgba(128,128,128,.3)"
_FRAME = f"border-left:3px solid {_RULE};padding:.1em 0 .1em .9em;margin:.4em 0;line-height:1.55"
_QUIET = "font-size:.85em;opacity:.85"
_ROW = "display:flex;flex-wrap:wrap;align-items:center;gap:.1em 1.5em;padding:.35em 0"
_END = '<div style="text-align:right" role="img" aria-label="End of proof">∎</div>'
_MARKS = {"proved": "✓ ", "checked": "✓ ", "refuted": "✗ "}


class Paragraph(NamedTuple):
    """Markdown prose, with a label if it is a step of the argument."""

    text: str
    label: str = ""


class Line(NamedTuple):
    """One typeset line, with its reason and its label."""

    latex: str
    reason: str = ""
    label: str = ""
    outcome: str = ""


Block = Paragraph | list[Line]


@dataclass(frozen=True)
class Page:
    """Prose and lines, followed by everything that the checks of ``formulas`` took as given."""

    blocks: Sequence[Block]
    formulas: Sequence[Expr]
    hypotheses: Sequence[Expr]
    is_proof: bool = False
    attributes: dict[str, object] = field(default_factory=dict)

    def to_html(self) -> str:
        data = "".join(f' data-{k}="{html.escape(str(v))}"' for k, v in self.attributes.items())
        parts = [
            _paragraph_html(block) if isinstance(block, Paragraph) else _lines_html(block)
            for block in self._opened()
        ]
        if assumed := self._assumed():
            parts.append(_scrolling("Hypotheses", inline_html(assumed), f"{_QUIET};margin:.4em 0"))
        if definitions := self._definitions():
            lines = _lines_html([Line(definition) for definition in definitions])
            summary = fold_label("What the names stand for")
            parts.append(f'<details style="{_QUIET};margin:.2em 0">{summary}{lines}</details>')
        if self.is_proof:
            parts.append(_END)
        return f'<div class="linreg-proof"{data} style="{_FRAME}">{"".join(parts)}</div>'

    def to_markdown(self) -> str:
        parts = []
        for block in self._opened():
            if isinstance(block, Paragraph):
                parts.append(printing.inline(block.text) + _label_markdown(block.label))
            elif not any(line.reason or line.label for line in block):
                parts.append(printing.block("equations", *(f"$$\n{b.latex}\n$$" for b in block)))
            else:
                parts += map(_line_markdown, block)
        names = "; ".join(f"${definition}$" for definition in self._definitions())
        if closing := " ".join(filter(None, [self._assumed(), names and f"Here {names}."])):
            parts.append(printing.block("hypotheses", closing))
        return printing.block("proof" if self.is_proof else "derivation", *parts)

    def _opened(self) -> list[Block]:
        blocks = list(self.blocks)
        if self.is_proof:
            first = blocks.pop(0) if blocks and isinstance(blocks[0], Paragraph) else Paragraph("")
            assert isinstance(first, Paragraph)
            blocks.insert(0, first._replace(text=f"**Proof.** {first.text}".strip()))
        return blocks

    def _assumed(self) -> str:
        parts = [p for p in walk(*self.formulas, *self.hypotheses) if not p.has("private")]
        stated = [f"${s}$" for part in parts for s in declarations(part)]
        for part in parts:
            if part.has("symmetric") and not (
                part.has("semidefinite") and not part.has("diagonal")
            ):
                stated.append(f"${part}$ is {'diagonal' if part.has('diagonal') else 'symmetric'}")
        if len(randoms := [f"${part}$" for part in parts if part.has("random")]) > 1:
            stated.append(f"{' and '.join(randoms)} are independent")
        stated += [f"${hypothesis}$" for hypothesis in self.hypotheses]
        return f"The checks assume: {'; '.join(dict.fromkeys(stated))}." if stated else ""

    def _definitions(self) -> list[str]:
        parts = walk(*self.formulas, *self.hypotheses)
        named = [part for part in parts if part.op == "named" and part.data.by_author]
        return list(dict.fromkeys(f"{part} = {part.args[0]}" for part in named))


def _label_markdown(label: str) -> str:
    return f" *[{label}]*" if label else ""


def _line_markdown(line: Line) -> str:
    remark = (printing.inline(line.reason) + _label_markdown(line.label)).strip()
    return printing.block("step", f"$$\n{line.latex}\n$$", remark)


def _scrolling(name: str, content: str, style: str) -> str:
    """A box in which a long formula scrolls, by keyboard too, while the page stays still."""
    style += ";overflow-x:auto;overflow-y:hidden;position:relative"
    return f'<div tabindex="0" role="group" aria-label="{name}" style="{style}">{content}</div>'


def _paragraph_html(paragraph: Paragraph) -> str:
    label = f' <span style="{_QUIET};white-space:nowrap">[{paragraph.label}]</span>'
    content = inline_html(paragraph.text) + (label if paragraph.label else "")
    return f'<div style="margin:.6em 0">{content}</div>'


def _lines_html(lines: list[Line]) -> str:
    rows = []
    for line in lines:
        formula = math_html(rf"\displaystyle {line.latex}")
        cells = f'<div style="flex:1 0 auto;white-space:nowrap">{formula}</div>'
        if line.reason or line.label:
            label = inline_html(_MARKS.get(line.outcome, "") + line.label)
            cells += (
                '<div style="flex:0 1 17em;margin-left:auto;font-size:.9em;line-height:1.35">'
                f'{inline_html(line.reason)}<div style="{_QUIET}">{label}</div></div>'
            )
        rows.append(f'<div style="{_ROW}">{cells}</div>')
    return _scrolling("Formulas", "".join(rows), "margin:.3em 0")
