from collections import Counter

import pytest
from bs4 import BeautifulSoup

from linreg.quiz import Question, Quiz

WRONG = [("beta", "Not beta."), ("gamma", "Not gamma."), ("delta", "Not delta.")]


def question(prompt="Which?", right="alpha", wrong=WRONG, **more):
    return Question(prompt, right=(right, "Because $x < 1$."), wrong=wrong, **more)


def right_places(quiz):
    return [[option.is_right for option in options].index(True) for options in quiz.options]


def test_each_option_keeps_its_feedback_and_the_key_names_the_right_one():
    quiz = Quiz(*(question(f"Question {i}?") for i in range(6)))
    page = BeautifulSoup(quiz.to_html(), "html.parser")
    keys = page.select(".linreg-key li")
    for number, (fieldset, key) in enumerate(zip(page.select("fieldset"), keys, strict=True), 1):
        for label in fieldset.select("label"):
            letter, text = label.input["value"], label.select("span")[1].text
            feedback = fieldset.select_one(f'[data-option="{letter}"]')
            if text == "alpha":
                assert feedback.text == r"Right. Because \(x < 1\)."
                assert key.text.startswith(f"({letter})")
                assert f"**{number}.** **({letter})** Because $x < 1$." in quiz.to_markdown()
            else:
                assert feedback.text == f"Not quite. Not {text}."
        assert len(fieldset.select("label")) == 4


def test_the_order_is_reproducible_and_ignores_the_order_of_writing():
    assert Quiz(question()).to_html() == Quiz(question(wrong=WRONG[::-1])).to_html()


def test_no_place_is_favoured_within_a_quiz_or_across_quizzes():
    first_places = Counter()
    for topic in range(200):
        places = right_places(Quiz(*(question(f"{topic}, {i}?") for i in range(10))))
        counts = [places.count(place) for place in range(4)]
        assert max(counts) - min(counts) <= 2
        first_places[places[0]] += 1
    assert all(30 < first_places[place] < 70 for place in range(4))


def test_a_long_right_answer_is_refused_but_markup_is_not_counted():
    with pytest.raises(ValueError, match="stands out by its length"):
        question(right="alpha, for a careful reason")
    assert question(right=r"$\mathbf{X}^\top\boldsymbol{\varepsilon}$").lengths[0] == 3


@pytest.mark.parametrize(("length", "extreme"), [(50, "longest"), (30, "shortest")])
def test_a_habit_of_length_is_refused(length, extreme):
    telling = question(right="a" * length, wrong=[("b" * 40, "No.")])
    Quiz(telling, question(), question(), question())
    with pytest.raises(ValueError, match=rf"{extreme} option in questions \[1, 3\]"):
        Quiz(telling, question(), telling, question())


def test_links_are_live_on_screen_and_in_print():
    quiz = Quiz(question(see="[chapter 1](../a/01.ipynb#why)"))
    assert 'See <a href="../a/01.ipynb#why">chapter 1</a>.' in quiz.to_html()
    assert "See [chapter 1](../a/01.ipynb#why)." in quiz.to_markdown()


def test_angle_brackets_stay_text():
    assert "&lt;i&gt;" in Quiz(question("Is <i> a tag?")).to_html()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"prompt": " "}, "prompt"),
        ({"wrong": []}, "wrong options"),
        ({"wrong": [("beta", "")]}, "feedback"),
        ({"wrong": ["no"]}, "pair"),
        ({"right": 3.5}, "pair"),
        ({"right": "beta"}, "twice"),
    ],
)
def test_bad_questions_are_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        question(**arguments)


@pytest.mark.parametrize("questions", [(), ([question()],)])
def test_a_quiz_needs_questions(questions):
    with pytest.raises(ValueError, match="one or more"):
        Quiz(*questions)
