import nbformat
import pytest

from booktools import results
from booktools.notebooks import ROOT
from linreg import verify

THEOREM = ":::{prf:theorem} Squares\n:label: thm-squares\n\nNo square is negative.\n:::"


@pytest.fixture(scope="module")
def book():
    return results.chapters()


def test_every_numbered_result_has_a_proof(book):
    assert list(results.faults(book)) == []


def test_the_index_is_up_to_date(book):
    stored = (ROOT / results.PAGE).read_text(encoding="utf-8")
    assert stored == results.page(book), "run python -m booktools.results"


def test_no_result_is_stated_where_the_index_does_not_look():
    pages = (ROOT / "book").rglob("*.md")
    assert [p.name for p in pages if results.STATEMENT.search(p.read_text(encoding="utf-8"))] == []


def test_nine_checked_steps_in_ten_are_proved_for_all_sizes(book):
    steps = results.totals(book)
    assert steps["proved"] >= 9 * steps["checked"]
    assert steps["proved"] > 0


def small_book(root, text, label):
    proof = verify.Proof(label)
    proof.claim(verify.scalar("a") ** 2 >= 0, "a square")
    proof.argue("That is all.")
    output = nbformat.v4.new_output("display_data", {"text/html": proof.to_html()})
    cells = [
        nbformat.v4.new_markdown_cell(f"# Squares\n\n{text}"),
        nbformat.v4.new_code_cell("proof", outputs=[output], metadata={"tags": ["proof"]}),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), root / "01-squares.ipynb")
    (root / "_toc.yml").write_text("format: jb-book\nroot: index\nchapters:\n- file: 01-squares\n")
    return results.chapters(root)


def test_the_index_takes_its_counts_from_the_proof(tmp_path):
    book = small_book(tmp_path, THEOREM, "thm-squares")
    assert list(results.faults(book)) == []
    assert "| {prf:ref}`thm-squares`. Squares | 1 | 0 | 1 |" in results.page(book)


@pytest.mark.parametrize(
    ("text", "label", "fault"),
    [
        (THEOREM, "thm-other", '"Squares" has no proof'),
        (THEOREM.replace(":label: thm-squares\n", ""), "thm-squares", '"Squares" has no proof'),
        ("", "thm-squares", "no such result"),
        (f"{THEOREM}\n{THEOREM}", "thm-squares", "used twice"),
    ],
)
def test_a_result_and_a_proof_that_do_not_match_are_faults(tmp_path, text, label, fault):
    assert fault in "\n".join(results.faults(small_book(tmp_path, text, label)))
