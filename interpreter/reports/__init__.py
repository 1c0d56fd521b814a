"""Answers a designer's questions in plain words: compares games, sweeps settings and writes reports.

`statistics` produces estimates, `prose` words them, `charts` plots them and `html` assembles the page. Each imports
only those before it.
"""

from .comparison import compare
from .game_report import report
from .parameter_sweep import sweep

__all__ = ["compare", "report", "sweep"]
