"""What games, states and views need from outside the runtime. The top package `rulesrun` sets each as it is imported.

Narration, diagrams and code generation depend on the runtime, and the interpreter knows nothing of syntax, so
none of them can be imported from here. Importing any module of the package imports the top one first, so these are set
in every process.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rulesrun.dsl import ir

    from .machine import Machine
    from .rule_sources import RuleSource, Sheets

compile_stepper: Callable[[Machine], Any]  # Gives a `tiering.Stepper`.
find_secret_locals: Callable[[ir.Rules], frozenset[int]]  # The ids of the names that some seat may not know.
tell_story: Callable[[Any], list[str]]  # Takes a view.
draw_svg: Callable[[Any], str]  # Takes a game or a view.
# Takes the name and text of each file, the original game first and then each variant of the one before; and the
# rows of their sheets.
parse_rule_files: Callable[[Sequence[tuple[str, str]], Sheets], RuleSource]
