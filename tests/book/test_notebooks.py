import re

import nbformat
import pytest

from booktools.audit import faults
from booktools.notebooks import ROOT, notebooks

CHAPTERS = [path for path in notebooks() if path.name[:2].isdigit()]
FIRST_TO_SEE_THE_TEST_ROWS = 15


def text_of(path):
    return "\n".join(cell.source for cell in nbformat.read(path, 4).cells)


def test_the_stored_notebooks_have_no_faults():
    assert list(faults(ROOT)) == []


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_chapter_has_its_parts(path):
    text = text_of(path)
    for part in ("**Goals.**", "## Summary", "## Exercises", "## Quiz", "slider"):
        assert part in text
    exercises = re.findall(r"\{exercise\} ★+ .*\n:label: (\S+)", text)
    assert len(exercises) >= 5
    assert len(exercises) == text.count("{exercise}")
    assert re.findall(r"\{solution\} (\S+)\n:class: dropdown", text) == exercises


def test_the_test_rows_stay_unseen_until_the_case_study():
    early = [path for path in CHAPTERS if int(path.name[:2]) < FIRST_TO_SEE_THE_TEST_ROWS]
    assert early
    assert [path.name for path in early if re.search(r"sacramento(_test)?\(", text_of(path))] == []
