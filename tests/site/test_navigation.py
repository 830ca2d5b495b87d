"""Getting about the book, above all on a phone."""

import re

from playwright.sync_api import expect

from tests.site.pages import CHAPTERS, PHONE, probe

TOUCH_PHONE = {"viewport": PHONE, "has_touch": True}


def test_the_top_address_leads_to_the_home_page(visit, site_url):
    page = visit("search.html").page
    page.goto(site_url)
    expect(page).to_have_url(f"{site_url}book/index.html")


def test_the_menu_leads_to_another_page(visit):
    page = visit(CHAPTERS[0], **TOUCH_PHONE).page
    page.locator(".primary-toggle").tap()
    page.locator("nav.bd-links").get_by_role("link", name="Final quiz").tap()
    expect(page.locator("article h1")).to_contain_text("Final quiz")


def test_a_search_finds_a_chapter(visit):
    reader = visit("book/index.html", **TOUCH_PHONE)
    page = reader.page
    page.locator(".bd-header-article").get_by_role("button", name="Search").tap()
    page.locator("input[type=search]:focus").fill("Anscombe")
    page.keyboard.press("Enter")
    result = page.locator("#search-results a[href*='01-five-houses']").first
    expect(result).to_be_visible()
    assert probe(page, "sidewaysOverflow") == []
    result.tap()
    expect(page).to_have_url(re.compile("01-five-houses"))
    assert reader.errors == reader.outside_requests == []


def test_a_solution_is_folded_until_asked_for_even_without_scripts(visit):
    solution = visit(CHAPTERS[0], java_script_enabled=False).page.locator(".solution").first
    expect(solution.locator("> section")).to_be_hidden()
    solution.locator("> summary").press("Enter")
    expect(solution.locator("> section")).to_be_visible()


def test_a_wide_table_shows_that_it_goes_on_and_takes_the_keyboard(visit):
    reader = visit("book/back/benchmarks.html")
    reader.page.set_viewport_size(PHONE)
    reader.settle()
    box = reader.page.locator(".pst-scrollable-table-container").first
    assert box.get_attribute("tabindex") == "0"
    expect(box).not_to_have_css("box-shadow", "none")
    box.evaluate("(box) => box.scrollTo(box.scrollWidth, 0)")
    expect(box).to_have_css("box-shadow", "none")
