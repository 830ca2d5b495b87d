"""Each gate passes a sound book of one chapter, and fails it once it is damaged in one way."""

import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from booktools.audit import faults
from booktools.notebooks import ROOT
from booktools.refresh import refresh

STEP = """import sympy
from linreg import verify
a = sympy.Symbol("a")
verify.identity((a + 1) ** 2, a**2 + 2 * a + 1)"""


@pytest.fixture(scope="module")
def sound_book(tmp_path_factory):
    root = tmp_path_factory.mktemp("sound")
    shutil.copy(ROOT / "_config.yml", root)
    shutil.copytree(ROOT / "booktools", root / "booktools")
    for assets in (ROOT / "book").glob("_*"):
        shutil.copytree(assets, root / "book" / assets.name)
    (root / "_toc.yml").write_text("format: jb-book\nroot: book/chapter\n")
    cells = [
        new_markdown_cell("# Chapter\n\n$$x = 1$$ (eq-one)\n\nSee {eq}`eq-one`."),
        new_code_cell("price = 6 * 7\nprice"),
        new_markdown_cell("Twice that is {eval}`str(2 * price)`."),
        new_code_cell(STEP, metadata={"tags": ["proof"]}),
        new_code_cell('print("one", end=" ", flush=True)\nprint("line")'),
    ]
    nbformat.write(new_notebook(cells=cells), root / "book/chapter.ipynb")
    refresh(root / "book/chapter.ipynb")
    return root


@pytest.fixture
def book(sound_book, tmp_path):
    return shutil.copytree(sound_book, tmp_path / "copy")


def damage(book, old, new):
    chapter = book / "book/chapter.ipynb"
    text = chapter.read_text(encoding="utf-8")
    assert old in text
    chapter.write_text(text.replace(old, new), encoding="utf-8")


def run(*arguments):
    command = [sys.executable, "-m", *map(str, arguments)]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return done.returncode, done.stdout + done.stderr


def nbval(book):
    return run("pytest", "-p", "booktools.nbval_plugin", "--nbval", book / "book/chapter.ipynb")


def test_a_sound_book_passes_every_gate(book):
    assert list(faults(book)) == []
    for code, log in (nbval(book), run("booktools.build", book)):
        assert code == 0, log
    page = (book / "_build/html/book/chapter.html").read_text(encoding="utf-8")
    assert "one line" in page
    assert "Show the code that checks this" in page and "# Show" not in page


def test_a_folded_cell_keeps_one_label_however_often_it_is_refreshed(book):
    refresh(book / "book/chapter.ipynb")
    cell = nbformat.read(book / "book/chapter.ipynb", 4).cells[3]
    assert cell.source == "# Show the code that checks this\n" + STEP


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('"42"', '"43"', "Cell outputs differ"),
        ("'84'", "'85'", "stale numbers"),
        ("import sympy", "import sympy; price = 0", "A later cell changes"),
        ("6 * 7", "6 / 0", "ZeroDivisionError"),
    ],
    ids=["changed output", "changed number in the prose", "reused name", "raising cell"],
)
def test_nbval_fails(book, old, new, complaint):
    damage(book, old, new)
    code, log = nbval(book)
    assert code == 1
    assert complaint in log


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("6 * 7", "6 / 0", "ZeroDivisionError"),
        ("{eq}`eq-one`", "{eq}`eq-two`", "eq-two"),
        ("2 * a + 1", "2 * a - 1", "NotProved"),
    ],
    ids=["raising cell", "broken reference", "false step"],
)
def test_the_build_fails(book, old, new, complaint):
    damage(book, old, new)
    code, log = run("booktools.build", book)
    assert code != 0
    assert complaint in log


def test_stripped_outputs_are_a_fault(book):
    chapter = book / "book/chapter.ipynb"
    notebook = nbformat.read(chapter, 4)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
    nbformat.write(notebook, chapter)
    (fault,) = faults(book)
    assert "make refresh" in fault


def test_a_notebook_missing_from_the_contents_is_a_fault(book):
    shutil.copy(book / "book/chapter.ipynb", book / "book/orphan.ipynb")
    assert list(faults(book)) == ["book/orphan is missing from _toc.yml"]


def test_opting_out_of_the_comparison_is_a_fault(book):
    damage(book, "6 * 7", "6 * 7  # NBVAL_IGNORE_OUTPUT")
    (fault,) = faults(book)
    assert "opts out" in fault


def test_refreshing_twice_changes_nothing(book):
    chapter = book / "book/chapter.ipynb"
    before = chapter.read_bytes()
    refresh(chapter)
    assert chapter.read_bytes() == before
