"""A quiz as an HTML form, and as a printed list with a key."""

from collections.abc import Iterator
from importlib.resources import files
from string import ascii_lowercase

from linreg.display import Display, fold_label, inline_html
from linreg.printing import block, inline
from linreg.quiz.questions import Option, Question, check_lengths, shuffle

# Inline, because JupyterLab drops scripts and style sheets from a notebook that has not been run.
HIDDEN = 'style="display:none"'


class Quiz(Display):
    """Questions with feedback on every choice, a running score and a key.

    The first choice in each question counts; the reader may then try the others.

    Parameters
    ----------
    *questions : Question
        In the order in which they are asked. Their options are shuffled reproducibly.

    Raises
    ------
    ValueError
        If the right answer is clearly the longest option, or the shortest, in more than a third
        of the questions.

    Examples
    --------
    >>> Quiz(
    ...     Question(
    ...         "How many points fix a line?",
    ...         right=("Two", "One for each parameter."),
    ...         wrong=[("One", "The line can still turn about it.")],
    ...     )
    ... )
    <Quiz of 1 question>
    """

    def __init__(self, *questions: Question) -> None:
        if not questions or not all(isinstance(question, Question) for question in questions):
            raise ValueError("A quiz takes one or more Questions, each as its own argument.")
        check_lengths(questions)
        self.questions = questions
        self.options = shuffle(questions)

    def __repr__(self) -> str:
        count = len(self.questions)
        return f"<Quiz of {count} question{'s' * (count > 1)}>"

    def to_html(self) -> str:
        """The quiz as a form. Without its script, the reader still has the questions and key."""
        assets = files(__package__)
        return "\n".join(
            [
                '<div class="linreg-quiz" data-lm-suppress-shortcuts="true">',
                f"<style>{assets.joinpath('quiz.css').read_text('utf-8')}</style>",
                '<p class="linreg-unrun"><em>Run this cell to answer the questions.</em></p>',
                '<form autocomplete="off">',
                *(_question_html(*entry) for entry in self._numbered()),
                f'<div class="linreg-score" {HIDDEN}><span role="status"></span>',
                '<button type="reset">Start again</button></div>',
                "</form>",
                f'<details class="linreg-key">{fold_label("Answer key")}<ol>',
                *(f"<li>{inline_html(answer)}</li>" for answer in self._key()),
                "</ol></details>",
                f"<script>{assets.joinpath('quiz.js').read_text('utf-8')}</script>",
                "</div>",
            ]
        )

    def to_markdown(self) -> str:
        """The questions with lettered options, then the key."""
        questions = [
            block(
                "question",
                f"**{number}.** {inline(question.prompt)}",
                block(
                    "options", *(f"({letter}) {inline(o.text)}" for letter, o in _lettered(options))
                ),
            )
            for number, question, options in self._numbered()
        ]
        answers = [
            f"**{number}.** {inline(answer)}" for number, answer in enumerate(self._key(), 1)
        ]
        return "\n\n".join([*questions, block("key", "**Answer key**", *answers)])

    def _numbered(self) -> Iterator[tuple[int, Question, list[Option]]]:
        for index, question in enumerate(self.questions):
            yield index + 1, question, self.options[index]

    def _key(self) -> list[str]:
        return [
            f"**({letter})** {_explanation(question, option)}"
            for _, question, options in self._numbered()
            for letter, option in _lettered(options)
            if option.is_right
        ]


def _lettered(options: list[Option]) -> Iterator[tuple[str, Option]]:
    return zip(ascii_lowercase, options, strict=False)


def _explanation(question: Question, option: Option) -> str:
    return f"{option.feedback} See {question.see}." if question.see else option.feedback


def _question_html(number: int, question: Question, options: list[Option]) -> str:
    choices, feedback = [], []
    for letter, option in _lettered(options):
        choices.append(
            f'<div><label><input type="radio" name="question-{number}" value="{letter}"> '
            f"<span>({letter})</span> <span>{inline_html(option.text)}</span></label></div>"
        )
        kind, verdict = ("right", "Right.") if option.is_right else ("wrong", "Not quite.")
        feedback.append(
            f'<div class="linreg-feedback linreg-{kind}" data-option="{letter}" {HIDDEN}>'
            f"<strong>{verdict}</strong> {inline_html(_explanation(question, option))}</div>"
        )
    return "\n".join(
        [
            f"<fieldset><legend><strong>{number}.</strong> {inline_html(question.prompt)}</legend>",
            *choices,
            '<div aria-live="polite">',
            *feedback,
            "</div></fieldset>",
        ]
    )
