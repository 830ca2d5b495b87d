import pytest

from booktools.course import COURSE


@pytest.fixture(autouse=True)
def beside_the_notebooks(monkeypatch):
    monkeypatch.syspath_prepend(COURSE)
