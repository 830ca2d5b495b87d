"""The built pages, and the faults that a browser can find in one."""

import os
from functools import cache
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

from booktools.notebooks import ROOT

SITE = Path(os.environ.get("LINREG_SITE", ROOT / "_build/html")).resolve()
# The top index.html only forwards to the home page, and folders such as _static hold no pages.
PAGES = sorted(
    name
    for path in SITE.rglob("*.html")
    if not (name := path.relative_to(SITE).as_posix()).startswith(("_", "index.html"))
)
CHAPTERS = sorted((name for name in PAGES if Path(name).name[:2].isdigit()), key=os.path.basename)
DESKTOP = {"width": 1400, "height": 900}
PHONE = {"width": 375, "height": 740}
PATIENCE_MS = 60_000
# Preloading fetches the theme's imported style sheet from a wrong address, which logs an error.
AXE_OPTIONS = {"resultTypes": ["violations"], "preload": False}
PROBES = Path(__file__).with_name("probes.js").read_text("utf-8")


@cache
def source(name):
    """A page as it was built, before any script has run."""
    return BeautifulSoup((SITE / name).read_text("utf-8"), "html.parser")


def probe(page, name, root="body"):
    """The faults that one function of probes.js finds under the element ``root``."""
    return page.locator(root).evaluate(f"(root) => {{ {PROBES}; return {name}(root); }}")


class Visit:
    """A browser tab that notes errors, and stops and notes any request that would leave ``url``."""

    def __init__(self, browser, url, **options):
        self.url = url
        self.scripts = options.get("java_script_enabled", True)
        self.page = browser.new_context(**options).new_page()
        self.page.set_default_timeout(PATIENCE_MS)
        self.errors = []
        self.outside_requests = []
        self.page.route(lambda address: not address.startswith(url), self.stop_request)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note)

    def stop_request(self, route):
        self.outside_requests.append(route.request.url)
        route.abort()

    def _note(self, message):
        # Chromium reports a missing file here too.
        if message.type == "error":
            self.errors.append(f"{message.text} {message.location['url']}")

    def open(self, name):
        self.page.goto(self.url + name)
        if self.scripts:
            self.page.evaluate("async () => { await window.MathJax?.startup.promise; }")
            self.settle()

    def settle(self):
        """Wait for fonts, for the layout's reactions to a change, and for its transitions."""
        probe(self.page, "settle")

    def unfold(self):
        """Show all that a reader can reveal: code, solutions, keys and the quizzes' feedback."""
        probe(self.page, "unfold")
        self.settle()

    def accessibility_faults(self):
        """What axe-core rates as serious or critical."""
        return [
            f"{violation['id']}: {node['html'][:120]} {node['failureSummary']}"
            for violation in Axe().run(self.page, options=AXE_OPTIONS).response["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"][:5]
        ]
