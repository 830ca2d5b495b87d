"""A Chromium, and the built site served to it from this machine."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.site.pages import DESKTOP, PATIENCE_MS, SITE, Visit


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    if not chromium:
        pytest.fail("These tests need `chromium` on the PATH.")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture(scope="session")
def site_url():
    if not (SITE / "index.html").exists():
        pytest.fail(f"There is no site in {SITE}: run `make book`.")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(browser, site_url):
    """Open a page of the site as a new reader, with Playwright's options for the device."""
    visits = []

    def open_page(name, **options):
        visits.append(Visit(browser, site_url, **{"viewport": DESKTOP} | options))
        visits[-1].open(name)
        return visits[-1]

    yield open_page
    for finished in visits:
        finished.page.context.close()
