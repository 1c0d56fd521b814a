"""Load a game from a rule file, step through it, and ask what the commands ask."""

from __future__ import annotations

from . import _start_up  # noqa: F401  # First, so that it covers the other imports.

# isort: split

import os
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING

from . import _old_pickles
from .dsl.diagnostics import RulesError
from .interpreter.runtime import hooks as _hooks

if TYPE_CHECKING:
    from .dsl.ir import Rules
    from .dsl.rulefile import RuleFile
    from .interpreter.adapters import to_batch, to_openspiel, to_pettingzoo
    from .interpreter.diagrams.drawing import draw
    from .interpreter.kit.making import kit
    from .interpreter.reports import balance, compare, report, sweep
    from .interpreter.runtime.game import Game
    from .interpreter.runtime.machine import Machine
    from .interpreter.runtime.state import State
    from .interpreter.runtime.tiering import Stepper
    from .interpreter.runtime.view import View
    from .interpreter.simulation.simulate import simulate
    from .interpreter.solver import solve

__all__ = [
    "Game",
    "RulesError",
    "State",
    "View",
    "balance",
    "compare",
    "draw",
    "kit",
    "load",
    "loads",
    "report",
    "simulate",
    "solve",
    "sweep",
    "to_batch",
    "to_openspiel",
    "to_pettingzoo",
]

# Each is imported when it is first asked for, so that no command pays for another's libraries.
_LAZY_MODULES = {
    "Game": "runtime.game",
    "State": "runtime.state",
    "View": "runtime.view",
    "balance": "reports",
    "compare": "reports",
    "draw": "diagrams.drawing",
    "kit": "kit.making",
    "report": "reports",
    "simulate": "simulation.simulate",
    "solve": "solver",
    "sweep": "reports",
    "to_batch": "adapters",
    "to_openspiel": "adapters",
    "to_pettingzoo": "adapters",
}


def load(
    file: str | os.PathLike[str], players: int | None = None, options: Mapping[str, bool | int | str] | None = None
) -> Game:
    """The game in a rule file, or else the bundled game of that name, for the fewest players unless told."""
    from .dsl.rulefile import RuleFile
    from .interpreter.runtime.game import Game

    return Game(RuleFile.open(file), players, options)


def loads(text: str, players: int | None = None, options: Mapping[str, bool | int | str] | None = None) -> Game:
    """The game that some rule text describes."""
    from .dsl.rulefile import RuleFile
    from .interpreter.runtime.game import Game

    return Game(RuleFile.from_text(text), players, options)


# What the runtime needs from other layers. Each function imports its own, to keep start-up quick.


def _compile_stepper(machine: Machine) -> Stepper:
    from .interpreter.codegen.stepper import NativeStepper

    return NativeStepper(machine)


def _tell_story(view: View) -> list[str]:
    from .interpreter.narration.story import narrate

    return [str(turn) for turn in narrate(view.game.labels, view.observations, view.is_over)]


def _draw_svg(subject: Game | View) -> str:
    from .interpreter.diagrams.drawing import draw

    return draw(subject).svg


def _parse_rule_files(files: Sequence[tuple[str, str]], sheets: Mapping[str, Sequence[tuple[str, str]]]) -> RuleFile:
    from .dsl.rulefile import RuleFile

    return RuleFile.from_chain(files, sheets)


def _find_secret_locals(rules: Rules) -> frozenset[int]:
    from .dsl.checks.information_leaks import find_secret_locals

    return find_secret_locals(rules)


_hooks.tell_story, _hooks.draw_svg, _hooks.parse_rule_files = _tell_story, _draw_svg, _parse_rule_files
_hooks.compile_stepper, _hooks.find_secret_locals = _compile_stepper, _find_secret_locals
_old_pickles.install()


def __dir__() -> list[str]:
    return __all__


if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in _LAZY_MODULES:
            raise AttributeError(f"module 'rulesrun' has no attribute {name!r}")
        return getattr(import_module(f".interpreter.{_LAZY_MODULES[name]}", __name__), name)
