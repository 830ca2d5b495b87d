"""The teaching guide is on the site, and the assignments' solutions are not."""

from tests.course.working import NAMES, solution
from tests.site.pages import PAGES, SITE


def test_the_guide_is_published():
    assert "book/back/teaching.html" in PAGES


def test_no_file_of_the_course_is_published():
    paths = [path.relative_to(SITE) for path in SITE.rglob("*")]
    assert paths
    assert [path for path in paths if path.stem in {"course", "coursework", *NAMES}] == []


def test_no_model_answer_is_published():
    # Pages, the search index and the downloadable sources are all text.
    kinds = {".html", ".js", ".ipynb", ".md", ".txt"}
    published = "".join(path.read_text("utf-8") for path in SITE.rglob("*") if path.suffix in kinds)
    openings = [
        cell.source[:50]
        for name in NAMES
        for cell in solution(name).cells
        if cell.id.startswith("written")
    ]
    assert openings
    assert [opening for opening in openings if opening in published] == []
