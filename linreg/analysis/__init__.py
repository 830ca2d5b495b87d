"""The analysis of chapter 15 for any table (chapter 16).

``pipeline`` runs the steps in order: ``selection`` of rows and columns, ``preparation`` of a
matrix, ``comparison`` of five models on the folds of ``splits``, and a ``study`` that
predicts with ``intervals``. ``report`` holds the results, and ``page`` lays them out.
"""

from linreg.analysis.pipeline import analyze
from linreg.analysis.report import Report

__all__ = ["Report", "analyze"]
