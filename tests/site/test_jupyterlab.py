"""The notebooks in a running JupyterLab, as a reader on Binder meets them."""

import json
import os
import re
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from booktools.notebooks import ROOT, notebooks
from tests.site.pages import DESKTOP, PATIENCE_MS, Visit, probe
from tests.site.widgets import answer, check_sliders_by_keyboard, expect_score

CHAPTER = "book/least-squares/01-five-houses.ipynb"
FINAL_QUIZ = "book/back/final-quiz.ipynb"
# Another environment's Python can be named, to try one that was installed as Binder installs it.
PYTHON = os.environ.get("LINREG_LAB_PYTHON", sys.executable)
SETTINGS = {
    # By default only the cells in view are in the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The address and token of a JupyterLab that serves a copy of the book."""
    home = tmp_path_factory.mktemp("lab")
    shutil.copytree(ROOT / "book", home / "files/book")
    for plugin, settings in SETTINGS.items():
        file = home / f"config/lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(settings))
    folders = {
        f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")
    }
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
    ]
    options.append("--LabApp.extension_manager=readonly")  # The default one asks PyPI for a list.
    command = [PYTHON, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=home / "files", env=os.environ | folders) as server:
        try:
            # The server writes its details, and then the page that would open a browser.
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not list(home.glob("runtime/jpserver-*-open.html")):
                assert server.poll() is None and time.monotonic() < deadline, "no JupyterLab"
                time.sleep(0.2)
            yield json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())
        finally:
            server.terminate()


@pytest.fixture
def reader(browser, lab):
    visit = Visit(browser, lab["url"], viewport=DESKTOP)
    yield visit
    visit.page.context.close()


def open_notebook(reader, lab, path):
    reader.page.goto(f"{lab['url']}lab/tree/{path}?reset&token={lab['token']}")
    expect(reader.page.get_by_text(re.compile(r"Python 3.* \| Idle"))).to_be_visible()
    return reader.page.locator(".jp-Notebook")


def run_all(page):
    page.evaluate("() => jupyterapp.commands.execute('notebook:clear-all-cell-outputs')")
    expect(page.locator(".jp-CodeCell .jp-OutputArea-output")).to_have_count(0)
    assert page.evaluate("() => jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


@pytest.mark.parametrize("path", [path.relative_to(ROOT).as_posix() for path in notebooks()])
def test_a_notebook_shows_no_raw_markup_before_it_is_run(reader, lab, path):
    notebook = open_notebook(reader, lab, path)
    expect(notebook.locator("h1")).to_be_visible()
    expect(notebook.locator(".jp-OutputArea .math:not(:has(mjx-container))")).to_have_count(0)
    assert probe(reader.page, "brokenMathematics", ".jp-Notebook") == []
    assert probe(reader.page, "rawMarkup", ".jp-Notebook") == []
    reader.page.evaluate("() => jupyterapp.serviceManager.sessions.shutdownAll()")


def test_a_chapter_reads_properly_and_runs(reader, lab):
    page, notebook = reader.page, open_notebook(reader, lab, CHAPTER)
    # Before it is run, the notebook shows its stored figures, and no answers.
    expect(notebook.locator(".linreg-frame").first).to_be_visible()
    expect(notebook.locator(".linreg-feedback:visible")).to_have_count(0)
    expect(notebook.get_by_text("Run this cell to move the figure.").first).to_be_visible()

    run_all(page)
    expect(notebook.locator(".linreg-unrun:visible")).to_have_count(0)
    prose = "".join(cell.source for cell in nbformat.read(ROOT / CHAPTER, 4).cells)
    for directive, title in [("prf:theorem", "Theorem"), ("exercise", "Exercise")]:
        count = prose.count(f":::{{{directive}}}")
        assert count > 0
        expect(notebook.get_by_label(f"Link to this {title}")).to_have_count(count)
    expect(notebook.locator(".jp-MarkdownCell .katex").first).to_be_visible()
    expect(notebook.locator(".jp-OutputArea .math:not(:has(mjx-container))")).to_have_count(0)
    assert probe(page, "brokenMathematics", ".jp-Notebook") == []
    assert probe(page, "rawMarkup", ".jp-Notebook") == []

    check_sliders_by_keyboard(notebook.locator(".linreg-sliders").first)
    quiz = notebook.locator(".linreg-quiz")
    answer(quiz, right=2)
    expect(quiz.get_by_role("status")).to_contain_text("Correct: 2")
    assert reader.outside_requests == []


def test_the_final_quiz_keeps_its_score_and_links_to_the_chapters(reader, lab):
    quiz = open_notebook(reader, lab, FINAL_QUIZ).locator(".linreg-quiz")
    run_all(reader.page)
    answer(quiz, right=7)
    expect_score(quiz, "Answered: 10 of 10 · Correct: 7 · Accuracy: 70%")
    quiz.get_by_role("link", name="chapter 1").first.click()
    expect(reader.page.get_by_role("tab", name="01-five-houses.ipynb")).to_be_visible()
