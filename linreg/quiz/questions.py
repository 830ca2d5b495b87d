"""Questions as data, and the rules that keep their form from giving the answer away."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

MAX_WRONG = 5
# Readers do not notice a difference in length of a few characters, or of a small share.
UNNOTICED_CHARACTERS = 5
UNNOTICED_RATIO = 1.4


class Option(NamedTuple):
    """One choice, and what the reader is told on making it."""

    text: str
    feedback: str
    is_right: bool


@dataclass(frozen=True)
class Question:
    """A question with one right answer. Every text is a line of Markdown with ``$`` mathematics.

    Parameters
    ----------
    prompt : str
        The question.
    right : (str, str)
        The right answer, and why it is right.
    wrong : sequence of (str, str)
        One to five wrong answers, each with the misconception that it reflects.
    see : str, optional
        A Markdown link to the section that explains the answer.

    Raises
    ------
    ValueError
        If an option lacks feedback or is repeated, or the right one stands out by its length.

    Examples
    --------
    >>> question = Question(
    ...     "How many points fix a line?",
    ...     right=("Two", "One for each parameter."),
    ...     wrong=[("One", "The line can still turn about it.")],
    ... )
    >>> [option.text for option in question.options]
    ['Two', 'One']
    """

    prompt: str
    _: KW_ONLY
    right: tuple[str, str]
    wrong: Sequence[tuple[str, str]]
    see: str = ""

    def __post_init__(self) -> None:
        object.__setattr__(self, "wrong", tuple(self.wrong))
        if not _is_text(self.prompt):
            raise ValueError("A question needs a prompt.")
        if not 1 <= len(self.wrong) <= MAX_WRONG:
            raise ValueError(f"{self.prompt!r} needs from 1 to {MAX_WRONG} wrong options.")
        for pair in (self.right, *self.wrong):
            if not (isinstance(pair, tuple | list) and len(pair) == 2 and all(map(_is_text, pair))):
                raise ValueError(f"{pair!r} must be a pair of strings: an option and its feedback.")
        if len({option.text for option in self.options}) < len(self.options):
            raise ValueError(f"{self.prompt!r} has the same option twice.")
        right, *wrong = self.lengths
        if right > UNNOTICED_RATIO * max(wrong) + UNNOTICED_CHARACTERS:
            raise ValueError(
                f"The right answer to {self.prompt!r} stands out by its length: "
                f"{right} characters against at most {max(wrong)}."
            )

    @property
    def options(self) -> list[Option]:
        """The options as written, the right one first."""
        return [Option(*self.right, True), *(Option(*pair, False) for pair in self.wrong)]

    @property
    def lengths(self) -> list[int]:
        """Roughly how many characters the reader sees in each option, the right one first."""
        markup = r"\\(?:math\w+|boldsymbol|operatorname|text|left|right)\b|[${}^_*`]"
        plain = (re.sub(markup, "", option.text) for option in self.options)
        return [len(re.sub(r"\\[A-Za-z]+", "x", text)) for text in plain]


def check_lengths(questions: Sequence[Question]) -> None:
    """Refuse a quiz that can be passed by always taking the longest option, or the shortest."""
    for extreme, sign in (("longest", 1), ("shortest", -1)):
        given_away = []
        for number, question in enumerate(questions, 1):
            right, *wrong = (sign * length for length in question.lengths)
            if right > max(wrong) + UNNOTICED_CHARACTERS:
                given_away.append(number)
        if len(given_away) > max(1, len(questions) // 3):
            raise ValueError(
                f"The right answer is clearly the {extreme} option in questions {given_away}. "
                "Reword the options so that this holds for at most a third of the questions."
            )


def shuffle(questions: Sequence[Question]) -> list[list[Option]]:
    """Each question's options, in an order that looks random and is the same on every run."""
    used: Counter[int] = Counter()
    shuffled = []
    for question in questions:
        right, *options = question.options
        options.sort(key=lambda option: _lot(question.prompt, option.text))
        # No place gets more than two ahead of another. An exact balance would itself be a clue.
        places = range(len(options) + 1)
        fewest = min(used[place] for place in places)
        free = [place for place in places if used[place] < fewest + 2]
        place = free[_lot(question.prompt) % len(free)]
        used[place] += 1
        options.insert(place, right)
        shuffled.append(options)
    return shuffled


def _lot(*texts: str) -> int:
    return int.from_bytes(hashlib.sha256("\n".join(texts).encode()).digest())


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())
