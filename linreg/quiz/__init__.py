"""Multiple-choice questions that explain every answer, on the site, in a notebook and in print."""

from linreg.quiz.questions import Question
from linreg.quiz.view import Quiz

__all__ = ["Question", "Quiz"]
