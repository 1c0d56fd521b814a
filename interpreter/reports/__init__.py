"""Answers a designer's questions in plain words: compares games, sweeps and balances settings, and writes reports.

`statistics` produces estimates, `search` finds settings by them, `prose` words them, `charts` plots them and `html`
assembles the page. Each imports only those before it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .balancing import balance
    from .comparison import compare
    from .game_report import report
    from .parameter_sweep import sweep

__all__ = ["balance", "compare", "report", "sweep"]

# Each is imported when it is first asked for, so that `compare` starts without the others.
_MODULES = {"balance": "balancing", "compare": "comparison", "report": "game_report", "sweep": "parameter_sweep"}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f".{_MODULES[name]}", __name__), name)
