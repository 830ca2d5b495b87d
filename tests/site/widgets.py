"""Using a slider and a quiz as a reader does, on the site or in JupyterLab."""

from playwright.sync_api import expect


def pictures(figure):
    return [panel.screenshot() for panel in figure.locator(".linreg-picture").all()]


def check_sliders_by_keyboard(figure):
    """Each slider of a figure takes the keys, keeps the focus and changes what is drawn."""
    expect(figure.get_by_role("slider").first).to_be_visible()
    for slider in figure.get_by_role("slider").all():
        start = slider.input_value()
        slider.press("Home")
        before, announced = pictures(figure), slider.get_attribute("aria-valuetext")
        slider.press("ArrowUp")
        expect(slider).to_have_value("1")
        expect(slider).to_be_focused()
        expect(slider).not_to_have_attribute("aria-valuetext", announced)
        slider.press("End")
        figure.evaluate("(f) => Promise.all([...f.querySelectorAll('img')].map((i) => i.decode()))")
        assert pictures(figure) != before
        slider.fill(start)


def answer(quiz, right):
    """Answer the first ``right`` questions as the key says, and all the others wrongly."""
    key = [entry[1] for entry in quiz.locator(".linreg-key li").all_text_contents()]
    for number, letter in enumerate(key):
        question = quiz.get_by_role("group").nth(number)
        choice = f"[value={letter}]" if number < right else f":not([value={letter}])"
        question.locator(f"input{choice}").first.check()
        verdict = "Right." if number < right else "Not quite."
        expect(question.locator(".linreg-feedback:visible")).to_contain_text(verdict)


def expect_score(quiz, text):
    expect(quiz.get_by_role("status")).to_have_text(text)
