import subprocess

import pytest

from booktools.repository import repository_url


@pytest.fixture
def clone(tmp_path, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    return tmp_path


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("git@github.com:school/book.git", "https://github.com/school/book"),
        ("https://github.com/school/book", "https://github.com/school/book"),
        ("https://name:secret@github.com/school/book.git", "https://github.com/school/book"),
        ("https://notgithub.com/school/book", None),
        ("../book", None),
    ],
)
def test_the_address_comes_from_the_remote(clone, remote, url):
    subprocess.run(["git", "remote", "add", "origin", remote], cwd=clone, check=True)
    assert repository_url(clone) == url


def test_the_environment_names_the_repository_where_git_does_not(clone, monkeypatch):
    assert repository_url(clone) is None
    monkeypatch.setenv("GITHUB_REPOSITORY", "school/fork")
    assert repository_url(clone) == "https://github.com/school/fork"
