"""The sliders and quizzes of the built site."""

import pytest
from playwright.sync_api import expect

from tests.site.pages import CHAPTERS, PAGES, PHONE, source
from tests.site.widgets import answer, check_sliders_by_keyboard, expect_score, pictures

FINAL_QUIZ = "book/back/final-quiz.html"


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_has_four_questions_or_more(name):
    assert len(source(name).select(".linreg-quiz fieldset")) >= 4


def test_part_one_has_four_moving_figures_or_more():
    part_one = [source(name) for name in CHAPTERS if "least-squares" in name]
    assert sum(len(page.select(".linreg-sliders")) for page in part_one) >= 4


@pytest.mark.parametrize("name", [n for n in PAGES if source(n).select(".linreg-sliders")])
def test_every_slider_changes_its_figure_by_keyboard(visit, name):
    reader = visit(name)
    reader.unfold()
    for figure in reader.page.locator(".linreg-sliders").all():
        check_sliders_by_keyboard(figure)
    assert reader.page.url.endswith(name)
    assert reader.errors == []


@pytest.mark.parametrize("gesture", ["click", "tap"])
def test_a_slider_follows_the_mouse_and_the_finger(visit, gesture):
    figure = (
        visit(CHAPTERS[0], viewport=PHONE, has_touch=True).page.locator(".linreg-sliders").first
    )
    slider, readout = figure.get_by_role("slider").first, figure.get_by_role("status")
    slider.press("End")
    before, words = pictures(figure), readout.text_content()
    getattr(slider, gesture)(position={"x": 1, "y": 18})
    expect(slider).to_have_value("0")
    expect(readout).not_to_have_text(words)
    assert pictures(figure) != before


def test_without_scripts_there_is_a_still_figure_and_a_key(visit):
    page = visit(CHAPTERS[0], java_script_enabled=False).page
    figure = page.locator(".linreg-sliders").first
    expect(figure.locator(".linreg-frame").first).to_be_visible()
    expect(figure.locator(".linreg-readout")).to_be_visible()
    expect(figure.get_by_role("slider")).to_have_count(0)
    page.locator(".linreg-key summary").first.click()
    expect(page.locator(".linreg-key li").first).to_be_visible()


def test_in_print_there_is_a_still_figure_and_a_key(visit):
    page = visit(CHAPTERS[0]).page
    key, slider = page.locator(".linreg-key li").first, page.locator("[type=range]").first
    expect(key).to_be_hidden()
    expect(slider).to_be_visible()
    page.emulate_media(media="print")
    expect(page.locator(".linreg-frame").first).to_be_visible()
    expect(slider).to_be_hidden()
    # Playwright takes everything in a closed <details> for hidden, so ask the browser.
    assert key.evaluate("(entry) => entry.checkVisibility()")


def test_seven_right_in_the_final_quiz_read_7_and_70_per_cent(visit):
    quiz = visit(FINAL_QUIZ).page.locator(".linreg-quiz")
    answer(quiz, right=7)
    expect_score(quiz, "Answered: 10 of 10 · Correct: 7 · Accuracy: 70%")
    answer(quiz, right=10)  # Second thoughts get their feedback, but do not count.
    expect_score(quiz, "Answered: 10 of 10 · Correct: 7 · Accuracy: 70%")
    quiz.get_by_role("button", name="Start again").click()
    expect_score(quiz, "Answered: 0 of 10 · Correct: 0 · Accuracy: –")
    expect(quiz.locator("input:checked, .linreg-feedback:visible")).to_have_count(0)
    answer(quiz, right=9)
    expect_score(quiz, "Answered: 10 of 10 · Correct: 9 · Accuracy: 90%")


def test_arrow_keys_move_among_the_options_without_choosing(visit):
    page = visit(FINAL_QUIZ).page
    options = page.locator("fieldset").first.get_by_role("radio")
    options.first.press("ArrowUp")
    expect(options.last).to_be_focused()
    expect(page.locator(".linreg-quiz input:checked")).to_have_count(0)
    page.keyboard.press("Space")
    expect(options.last).to_be_checked()
    expect(page.locator(".linreg-feedback:visible")).to_be_in_viewport()
    expect(page.locator(".linreg-score")).to_contain_text("Answered: 1 of 10")
