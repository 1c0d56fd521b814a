"""Answers a designer's questions in plain words: compares games, sweeps settings and writes reports."""

from .comparing import compare
from .reporting import report
from .sweeping import sweep

__all__ = ["compare", "report", "sweep"]
