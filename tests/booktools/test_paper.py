"""The printed book keeps the site's numbers, and its build fails on anything lost or clipped."""

import shutil
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from booktools.build import tex_complaints, typeset
from booktools.latex import GUTTER, LINE, column_widths
from booktools.notebooks import ROOT
from booktools.paper import glyph_definitions
from linreg import prose
from linreg.display import inline_html
from linreg.printing import block, inline

needs_tex = pytest.mark.skipif(not shutil.which("latexmk"), reason="TeX is not installed")

CONTENTS = """format: jb-book
root: book/index
parts:
  - {caption: Before, chapters: [file: book/notation]}
  - {caption: I. Start, numbered: 2, chapters: [file: book/one]}
  - {caption: II. End, numbered: 2, chapters: [file: book/two]}
  - {caption: After, chapters: [file: book/credits]}
"""
CHAPTER = """# Chapter {name}

## Opening

## Results

:::{{prf:theorem}} Big
:label: thm-{name}
$$x = 1$$ (eq-{name})
:::

:::{{exercise}} ★★ Try 10⁻⁹
:label: ex-{name}
Use {{eq}}`eq-{name}` and {{prf:ref}}`thm-one`.
:::

:::{{solution}} ex-{name}
:class: dropdown
The folded answer.
:::
"""


@pytest.mark.parametrize(
    "line",
    [
        "! Undefined control sequence.",
        "Missing character: There is no ★ (U+2605) in font [texgyreheros-bold.otf]!",
        "LaTeX Warning: Reference `book/one:thm-big' on page 3 undefined on input line 9.",
        "LaTeX Warning: Label `book/one:thm-big' multiply defined.",
        "Package paper Warning: Too wide to shrink on page 3 on input line 9.",
        r"Overfull \hbox (6.5pt too wide) in paragraph at lines 75--76",
        r"Overfull \vbox (40.0pt too high) detected at line 8774",
    ],
)
def test_a_fault_in_the_log_is_a_complaint(line):
    assert tex_complaints(f"(./book.aux)\n{line}\n[1] [2]") == [line]


def test_what_no_reader_could_see_is_not():
    log = "Overfull \\hbox (0.8pt too wide) in paragraph\nUnderfull \\hbox (badness 10000)"
    assert tex_complaints(log) == []


@needs_tex
def test_tex_reports_each_fault_in_the_words_that_we_look_for(tmp_path):
    source = tmp_path / "damaged.tex"
    body = rf"★ \ref{{{'long-label-' * 9}}} \par \rule{{2\linewidth}}{{1pt}}"
    source.write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "utf-8"
    )
    complaints = "\n".join(typeset(source))
    for fault in ("no ★", "long-label-' on page 1 undefined", r"Overfull \hbox"):
        assert fault in complaints


def test_columns_wrap_only_when_they_must():
    assert column_widths([[[4], [5, 5]]]) is None
    number, words = column_widths([[[8], [6] * 40]])
    assert number > 8 and number + GUTTER + words == pytest.approx(LINE)


def test_raised_characters_are_set_in_the_text_font():
    assert glyph_definitions("a⁴★").split() == [
        r'\printas{⁴}{\textsuperscript{\glyph{"0034}}}',
        r'\printas{★}{\glyph{"2605}}',
    ]


@pytest.mark.parametrize("text", ["$103 to $174", "$5, $x$ and $6", r"\$5 or $w$", "$1–$2 `$a$`"])
def test_print_and_screen_agree_on_what_is_money(text):
    myst = MarkdownIt().use(dollarmath_plugin)
    assert myst.render(inline(text)).count('class="math') == inline_html(text).count('class="math')


def write_book(root, credits):
    shutil.copy(ROOT / "_config.yml", root)
    shutil.copytree(ROOT / "booktools", root / "booktools")
    (root / "book/_static").mkdir(parents=True)
    (root / "_toc.yml").write_text(CONTENTS)
    pages = {"index": "# Home\n\nWelcome.", "notation": "# Notation", "credits": credits}
    pages |= {name: CHAPTER.format(name=name) for name in ("one", "two")}
    for name, text in pages.items():
        (root / f"book/{name}.md").write_text(text, "utf-8")


@needs_tex
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="Poppler is not installed")
def test_a_small_book_is_printed_with_the_numbers_of_the_site(tmp_path):
    step = block("step", "$$\nx = y\n$$", "a reason *[proved for all $n$]*")
    table = prose.table({"words": ["many words " * 20] * 30, "count": range(30)}).to_markdown()
    wide = " + ".join(["x"] * 26)
    write_book(tmp_path, f"# Credits\n\n{block('proof', step)}\n\n{table}\n\n$${wide}$$")
    command = [sys.executable, "-m", "booktools.build", "--pdf", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    pdf = tmp_path / "_build/linear-regression-checked.pdf"
    text = " ".join(subprocess.check_output(["pdftotext", pdf, "-"], encoding="utf-8").split())
    for shown in ("Contents", "Part II End", "Chapter 2 Chapter two", "Theorem 2.1 (Big)"):
        assert shown in text
    for shown in ("Exercise 2.1 (★", "Use (2.1) and Theorem 1.1 (p. 4)", "The folded answer"):
        assert shown in text
    assert "a reason" in text and "proved for all n" in text and "Chapter 3" not in text
