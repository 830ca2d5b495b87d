"""Checks on the assumptions behind a least-squares fit (chapter 10)."""

from linreg.diagnostics.diagnosis import Diagnosis, diagnose
from linreg.diagnostics.finding import Finding
from linreg.diagnostics.residual_tests import ResidualTest, Untestable

__all__ = ["Diagnosis", "Finding", "ResidualTest", "Untestable", "diagnose"]
