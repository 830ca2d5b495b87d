"""Writing formulas, proofs, pictures and tables as LaTeX that fits the page.

A container of class ``name`` becomes the environment ``sphinxclassname`` of ``paper.sty``.
`linreg.printing.block` makes such containers in a result's Markdown.
"""

import math
import re
from collections.abc import Sequence

from docutils import nodes
from sphinx.writers.latex import LaTeXTranslator

# A table is measured in characters of average width, of which a line holds this many.
LINE = 94
GUTTER = 2.5
TALLEST_UNBROKEN_TABLE = 14
LONGEST_UNBROKEN_CODE = 12
NUMBERED_NAME = re.compile(r"\b(chapters?|theorem|lemma|corollary|exercise)\s(?=\d)", re.IGNORECASE)
COLUMNS = {"text-left": "l", "text-center": "c", "text-right": "r"}


class PaperTranslator(LaTeXTranslator):
    def written(self, parts: Sequence[nodes.Node]) -> str:
        """The LaTeX of some nodes, returned and not added to the page."""
        self.pushbody([])
        for part in parts:
            part.walkabout(self)
        return "".join(self.popbody()).replace(r"\sphinxAtStartPar", "").strip()

    def visit_container(self, node: nodes.Element) -> None:
        if "step" in node["classes"]:
            formula, *remark = node.children
            self.body.append(f"\n\\step{{{formula.astext().strip()}}}{{{self.written(remark)}}}")
        elif "picture" in node["classes"]:
            panels, *caption = node.children
            self.body.append(f"\n\\panels{{{self.written([panels])}}}{{{self.written(caption)}}}")
        elif "equations" in node["classes"]:
            parts = "".join(rf"\mathpart{{{part.astext().strip()}}}" for part in node.children)
            self.body.append(f"\n\\mathparts{{{parts}}}")
        else:
            super().visit_container(node)
            return
        raise nodes.SkipNode

    def visit_Text(self, node: nodes.Text) -> None:
        super().visit_Text(node)
        self.body[-1] = NUMBERED_NAME.sub(r"\1~", self.body[-1])

    def visit_literal_block(self, node: nodes.Element) -> None:
        lines = len(node.astext().splitlines())
        if not _is_boxed(node):
            self.body.append(f"\n\\keeplines{{{lines if lines <= LONGEST_UNBROKEN_CODE else 4}}}")
        super().visit_literal_block(node)

    def visit_emphasis(self, node: nodes.Element) -> None:
        # The label of a step is written *[so]* in Markdown.
        if re.fullmatch(r"\[.*\]", node.astext()) and _is_within(node, "proof", "derivation"):
            label = self.written(node.children).removeprefix("{[}").removesuffix("{]}")
            if label.startswith("refuted"):
                label = rf"\refuted{{{label}}}"
            self.body.append(rf"\steplabel{{{label}}}")
            raise nodes.SkipNode
        super().visit_emphasis(node)

    def visit_math_block(self, node: nodes.Element) -> None:
        if node.get("nowrap"):
            super().visit_math_block(node)
        formula = re.sub(r"\n\s*\n", r"\\\\", node.astext().strip())
        # A blank line before a display would leave an empty line above it.
        while self.body and not self.body[-1].strip():
            self.body.pop()
        if label := node.get("label"):
            numbers = self.builder.env.toc_fignumbers[node["docname"]]["displaymath"]
            number = ".".join(map(str, numbers[node["ids"][0]]))
            target = f"equation:{node['docname']}:{label}"
            self.body.append(f"\n\\numberedmath{{{number}}}{{{target}}}{{{formula}}}")
        else:
            self.body.append(f"\n\\displayedmath{{{formula}}}")
        raise nodes.SkipNode

    def depart_reference(self, node: nodes.Element) -> None:
        """Paper cannot be clicked, so a link gives its page unless a number leads there."""
        super().depart_reference(node)
        here = self.curfilestack[-1]
        address = f"%{here}#{node['refid']}" if "refid" in node else node.get("refuri", "")
        if not address.startswith("%") or node.next_node(nodes.literal):
            return
        page, _, anchor = address[1:].partition("#")
        is_numbered = NUMBERED_NAME.match(node.astext()) and page == here
        is_chapter = not anchor and re.fullmatch(r"([Cc]hapters?\s)?\d+", node.astext())
        if not (is_numbered or is_chapter):
            target = self.idescape(f"{page}:{anchor or ':doc'}")
            self.body.append(rf"\onpage{{{target}}}")

    def visit_table(self, node: nodes.Element) -> None:
        rows = [list(row.findall(nodes.entry)) for row in node.findall(nodes.row)]
        words = [[_word_lengths(cell) for cell in row] for row in rows]
        widths = column_widths(words)
        sides = [COLUMNS.get("".join(cell["classes"]), "l") for cell in rows[-1]]
        if widths:
            # A capital is a column of paper.sty that wraps.
            sides = [f"{s.upper()}{{{w / LINE:.3f}}}" for s, w in zip(sides, widths, strict=True)]
        header, *body = ([self.written(cell.children) for cell in row] for row in rows)
        head = " & ".join(rf"\tablehead{{{cell}}}" for cell in header)
        end = "\\tabularnewline\\addlinespace[3pt]\n" if widths else "\\tabularnewline\n"
        lines = end.join(" & ".join(cells) for cells in body)
        fits = not widths or sum(widths) + GUTTER * (len(widths) - 1) <= LINE + 1e-6
        breaks = fits and _height(words, widths) > TALLEST_UNBROKEN_TABLE and not _is_boxed(node)
        command = "brokentable" if breaks else "wholetable"
        self.body.append(f"\n\\{command}{{{''.join(sides)}}}{{{head}}}{{{lines}}}\n")
        raise nodes.SkipNode


Words = list[list[list[float]]]
"""The length of each word in each cell of each row."""


def column_widths(words: Words) -> list[float] | None:
    """Widths that fit a line, or None if no cell need wrap.

    As in a browser, a column gets its longest word and a share of what is left over. If the longest
    words alone are too wide, the table is as narrow as they allow, and TeX shrinks it.
    """
    columns = list(zip(*words, strict=True))
    least = [max(max(cell, default=1) for cell in column) + 1 for column in columns]
    most = [max(map(_length, column)) + 1 for column in columns]
    room = LINE - GUTTER * (len(columns) - 1)
    if sum(most) <= room or most == least:
        return None
    share = max(room - sum(least), 0) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _length(cell: list[float]) -> float:
    return max(sum(cell) + len(cell) - 1, 1)


def _height(words: Words, widths: list[float] | None) -> int:
    if widths is None:
        return len(words)
    return sum(
        max(math.ceil(_length(cell) / width) for cell, width in zip(row, widths, strict=True))
        for row in words
    )


def _word_lengths(cell: nodes.Element) -> list[float]:
    """A formula counts as one word. Code and bold headings are wider than text."""
    text = ""
    for leaf in cell.findall(nodes.Text):
        if isinstance(leaf.parent, nodes.math):
            letters = re.sub(r"\\(math\w+|boldsymbol|operatorname|text|hat|bar)|[{}_^ ]", "", leaf)
            text += "x" * math.ceil(1.4 * len(re.sub(r"\\[a-zA-Z]+", "x", letters)))
        elif isinstance(leaf.parent, nodes.literal):
            text += " ".join("x" * math.ceil(1.15 * len(word)) for word in leaf.split())
        else:
            text += leaf
    scale = 1.1 if isinstance(cell.parent.parent, nodes.thead) else 1.0
    return [scale * len(word) for word in text.split()]


def _is_within(node: nodes.Element, *kinds: str) -> bool:
    parent = node.parent
    return parent is not None and (
        not set(kinds).isdisjoint(parent["classes"]) or _is_within(parent, *kinds)
    )


def _is_boxed(node: nodes.Element) -> bool:
    return _is_within(node, "theorem", "exercise", "warning", "note", "proof", "derivation")
