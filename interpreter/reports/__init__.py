"""Answers a designer's questions in plain words: compares games, sweeps and balances settings, and writes reports.

`statistics` produces estimates, `search` finds settings by them, `prose` words them, `charts` plots them and `html`
assembles the page. Each imports only those before it.
"""

from .balancing import balance
from .comparison import compare
from .game_report import report
from .parameter_sweep import sweep

__all__ = ["balance", "compare", "report", "sweep"]
