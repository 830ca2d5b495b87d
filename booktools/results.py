"""The index of results, written from the checks: ``python -m booktools.results``.

Each proof's stored output carries its result's label and its counts of steps. The notebook tests
compare that output with a fresh run, so the index can say nothing that the checks did not.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat

from booktools.notebooks import ROOT, contents

PAGE = Path("book/back/results.md")
KINDS = ("proved", "checked", "argued")

STATEMENT = re.compile(r"\{prf:(theorem|lemma|corollary|proposition)\}(.*)(?:\n:label: (\S+))?")
_BLOCK = re.compile(
    r'class="linreg-proof"(?: data-result="([^"]*)")?'
    r' data-proved="(\d+)" data-checked="(\d+)" data-argued="(\d+)"'
)

_INTRODUCTION = """\
% Written by `python -m booktools.results` from the stored proofs. Do not edit.

# Index of results

The book has {results} numbered results. Their proofs have {machine} steps that a machine checks,
of which {proved} ({share}) are proved for all sizes, and {argued} steps that are argued in prose.
A further {elsewhere} checked steps stand in derivations and solutions outside these proofs. This
page is generated from the checks, and the book does not build if one of them fails.

## What the labels mean

**Proved** for all sizes. A symbolic argument establishes the step for every $n$, $d$ and value
that the hypotheses allow. A second program, which shares none of its algebra, then evaluates the
step in fractions on small examples that meet those hypotheses. (Irrational roots, logarithms and
exponentials are evaluated to 80 digits.) Both must agree.

**Checked** exactly. The step holds in exact arithmetic at the sizes, or on the numbers, that its
label states. Nothing is claimed for others.

**Argued** in prose. No machine has checked the step. These are the arguments about rank, limits
and distributions, and those that put checked steps together. Read them as you would in any other
book.

A step marked *assumed* only repeats a hypothesis, and is not counted.

A label vouches for the formula on its line, under the hypotheses printed with it: those at the
foot of the proof, and any that its reason introduces with "given". The reason beside the formula,
and the wording of the theorem above it, are prose.
"""


@dataclass(frozen=True)
class Result:
    """A numbered result, with the counts of steps in each proof that bears its label."""

    kind: str
    title: str
    label: str
    proofs: list[Counter[str]]

    @property
    def steps(self) -> Counter[str]:
        return sum(self.proofs, Counter())


@dataclass(frozen=True)
class Chapter:
    """One notebook's numbered results, and the proofs or derivations that belong to none."""

    name: str
    title: str
    results: list[Result]
    unclaimed: dict[str, list[Counter[str]]]


def chapters(root: Path = ROOT) -> list[Chapter]:
    """The notebooks of the contents, in reading order."""
    stored = [name for name in contents(root) if (root / f"{name}.ipynb").exists()]
    return [_read(root, name) for name in stored]


def _read(root: Path, name: str) -> Chapter:
    cells = nbformat.read(root / f"{name}.ipynb", as_version=4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    checked = [cell for cell in cells if "proof" in cell.metadata.get("tags", ())]
    shown = (o.get("data", {}).get("text/html", "") for cell in checked for o in cell.outputs)
    blocks: dict[str, list[Counter[str]]] = {}
    for label, *counts in _BLOCK.findall("".join(shown)):
        steps = Counter(dict(zip(KINDS, map(int, counts), strict=True)))
        blocks.setdefault(label, []).append(steps)
    results = [
        Result(kind, title.strip(), label, blocks.pop(label, []) if label else [])
        for kind, title, label in STATEMENT.findall(text)
    ]
    return Chapter(name, text.partition("\n")[0].lstrip("# "), results, blocks)


def faults(book: list[Chapter]) -> Iterator[str]:
    """Numbered results without a proof, and proofs without a numbered result."""
    labels = Counter(result.label for chapter in book for result in chapter.results)
    for chapter in book:
        for result in chapter.results:
            if not result.steps:
                yield f'{chapter.name}: the {result.kind} "{result.title}" has no proof'
            if labels[result.label] > 1:
                yield f"{chapter.name}: the label {result.label} is used twice"
        for label in filter(None, chapter.unclaimed):
            yield f"{chapter.name}: there is a proof of {label}, but no such result"


def totals(book: list[Chapter]) -> Counter[str]:
    """The steps of every numbered result's proof, by kind."""
    return sum((result.steps for chapter in book for result in chapter.results), Counter())


def page(book: list[Chapter]) -> str:
    """The index as Markdown."""
    steps = totals(book)
    machine = steps["proved"] + steps["checked"]
    others = [block for chapter in book for block in chapter.unclaimed.get("", [])]
    introduction = _INTRODUCTION.format(
        results=sum(len(chapter.results) for chapter in book),
        machine=machine,
        share=f"{100 * steps['proved'] // machine}%",
        elsewhere=sum(block["proved"] + block["checked"] for block in others),
        proved=steps["proved"],
        argued=steps["argued"],
    )
    return "\n".join([introduction, *(_table(chapter) for chapter in book if chapter.results)])


def _table(chapter: Chapter) -> str:
    number = re.match(r"\d*", Path(chapter.name).name)
    heading = f"Chapter {int(number[0])}" if number and number[0] else "Appendix"
    lines = [
        f"## {heading}\n",
        f"[{chapter.title}](../{chapter.name.removeprefix('book/')}.ipynb)\n",
        "| Result | Proved | Checked | Argued |",
        "|:--|--:|--:|--:|",
    ]
    for result in chapter.results:
        counts = " | ".join(str(result.steps[kind]) for kind in KINDS)
        title = result.title.replace("|", r"\|")
        lines.append(f"| {{prf:ref}}`{result.label}`. {title} | {counts} |")
    return "\n".join(lines) + "\n"


def write(root: Path = ROOT) -> None:
    """Bring the stored index up to date with the stored proofs."""
    (root / PAGE).write_text(page(chapters(root)), encoding="utf-8")


if __name__ == "__main__":
    write()
