"""What must hold on every built page, and proof that each check can fail."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from booktools.notebooks import contents
from tests.site.pages import CHAPTERS, PAGES, PHONE, SITE, probe, source

MAX_PAGE_BYTES = 1_500_000
SAMPLE = "book/back/final-quiz.html"


def faults(reader):
    """Everything wrong with a page: light on a desktop, then dark on a phone."""
    page = reader.page
    reader.unfold()
    found = {name: probe(page, name) for name in ("brokenMathematics", "rawMarkup", "badImages")}
    found["overflow on a desktop"] = probe(page, "sidewaysOverflow")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    found["axe, light"] = reader.accessibility_faults()
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    reader.settle()
    found["overflow on a phone"] = probe(page, "sidewaysOverflow")
    found["axe, dark"] = reader.accessibility_faults()
    found |= {"errors": reader.errors, "outside requests": reader.outside_requests}
    return {kind: instances for kind, instances in found.items() if instances}


def check_menu_and_search_open(page):
    link = page.locator("nav.bd-links a").first
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle").click()
    expect(link).to_be_in_viewport()
    page.keyboard.press("Escape")
    page.locator(".bd-header-article .search-button").click()
    expect(page.locator("input[type=search]:focus")).to_be_in_viewport()


def is_dead(link, name):
    """Whether a link on the page ``name`` leads into the site and finds nothing there."""
    address = urlsplit(link)
    if address.scheme or address.netloc:
        return False
    target = ((SITE / name).parent / unquote(address.path or Path(name).name)).resolve()
    if not (target.is_relative_to(SITE) and target.is_file()):
        return True
    if not address.fragment:
        return False
    return not source(target.relative_to(SITE).as_posix()).find(id=unquote(address.fragment))


def test_every_page_of_the_contents_was_built():
    assert {f"{name}.html" for name in contents()} <= set(PAGES)


@pytest.mark.parametrize("name", PAGES)
def test_the_page_has_no_fault_in_a_browser(visit, name):
    reader = visit(name)
    found = faults(reader)
    assert not found, "\n".join(f"{kind}: {fault}" for kind in found for fault in found[kind])
    # The window is now a phone's. Loading is the slow part, so this visit tries the header too.
    check_menu_and_search_open(reader.page)


@pytest.mark.parametrize("name", PAGES)
def test_no_internal_link_is_dead(name):
    links = {link["href"] for link in source(name).select("a[href]")}
    assert [link for link in links if is_dead(link, name)] == []


@pytest.mark.parametrize("name", PAGES)
def test_the_page_is_light(name):
    pictures = [image["src"] for image in source(name).select("article img:not([src^='data:'])")]
    files = [SITE / name, *((SITE / name).parent / picture for picture in pictures)]
    assert sum(file.stat().st_size for file in files) < MAX_PAGE_BYTES


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_launches_its_own_notebook_if_the_book_has_a_repository(name):
    repositories = [link["href"] for link in source(name).select(".btn-source-repository-button")]
    notebook = name.replace(".html", ".ipynb")
    assert [link["href"] for link in source(name).select(".dropdown-launch-buttons a")] == [
        f"https://mybinder.org/v2/gh{urlsplit(url).path}/main?urlpath=lab/tree/{notebook}"
        for url in repositories
    ]
    assert not any("executablebooks" in url for url in repositories)


def test_dead_links_are_recognised():
    assert not is_dead("final-quiz.html#final-quiz", SAMPLE)
    for link in ("nowhere.html", "#nowhere", "../../search.html#nowhere", "final-quiz.ipynb"):
        assert is_dead(link, SAMPLE)


def test_planted_faults_are_found(visit):
    reader = visit(SAMPLE)
    # The site's own server under another path stands in for the outside.
    reader.page.route("**/outside.png", reader.stop_request)
    reader.page.locator("article").evaluate(
        r"""async (article) => {
          article.innerHTML = String.raw`
            <span class="math">\(\nosuchcommand\)</span> <span class="math">\(x^1^2\)</span>
            <p class="mathjax_ignore">$\alpha$</p> <img src="outside.png" alt="plot">
            <p style="width: 500px; color: #777; background: #666">Wide and faint</p>`;
          await MathJax.typesetPromise([article]);
          setTimeout(() => { throw new Error("planted"); });
        }"""
    )
    found = faults(reader)
    assert len(found["brokenMathematics"]) == 2
    assert "planted" in found["errors"]
    assert set(found) == {
        "brokenMathematics", "rawMarkup", "badImages", "overflow on a phone",
        "axe, light", "axe, dark", "errors", "outside requests",
    }  # fmt: skip
