"""Opens the pickles of release 0.1.0, which name its internal modules and classes.

`pickle` imports each module that it finds named, so an import hook supplies the old ones, with today's classes under
their old names. Each function below imports what it needs only when a pickle asks for it, to keep start-up quick.
"""

from __future__ import annotations

import sys
from collections import namedtuple
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any, cast


class _Discarded:
    """A token, a line or a syntax node. The rule text is parsed afresh, so none is needed."""

    def __setstate__(self, state: object) -> None:
        pass


class _Rulebook:
    """Holds the old attributes, of which only `sources` is read."""


def _with_fields_renamed(cls: type, **new_names: str) -> type:
    """A stand-in that turns into an instance of `cls` when it is given its attributes."""

    def set_state(self: Any, state: dict[str, object]) -> None:
        vars(self).update({new_names.get(name, name): value for name, value in state.items()})
        self.__class__ = cls

    return type(cls.__name__, (), {"__setstate__": set_state})


def _games() -> dict[str, object]:
    from .dsl import syntax
    from .interpreter.runtime import hooks
    from .interpreter.runtime.game import Game
    from .interpreter.runtime.observations import Observation
    from .interpreter.runtime.state import replay_actions
    from .interpreter.runtime.view import Card, Counter, Piece, View

    def game(rule_file: Any, players: int, options: dict[str, bool | int | str]) -> Game:
        return Game(hooks.parse_rule_files(list(vars(rule_file)["rulebook"].sources.items()), {}), players, options)

    # Every command imports this package, so it is patched here and not by the hook. A pickle names `Game` first.
    vars(syntax).update(Syntax=_Discarded, Rulebook=_Rulebook)
    return {
        "Game": game, "replayed": replay_actions, "Part": namedtuple("Part", "line node"), "Line": _Discarded,
        "Token": _Discarded, "Piece": Piece, "Card": Card, "Counter": Counter, "Sight": Observation,
        "View": _with_fields_renamed(View, sights="observations"),
    }  # fmt: skip


def _simulations() -> dict[str, object]:
    from .interpreter.simulation.results import LengthStatistics, RuleCount, Simulation, SkipCount, StallCount, Standing

    return {
        "Simulation": Simulation, "Standing": Standing, "Lengths": LengthStatistics, "Firing": RuleCount,
        "Skip": SkipCount, "Stalled": StallCount,
    }  # fmt: skip


def _solutions() -> dict[str, object]:
    from .interpreter.solver.results import ExpectedFirings, MeanLength, SeatOutcome

    return {"Prospect": SeatOutcome, "Length": MeanLength, "Rate": ExpectedFirings}


def _pictures() -> dict[str, object]:
    from .interpreter.diagrams.output.canvas import Canvas, Primitive, Stroke, Text
    from .interpreter.diagrams.output.picture import DrawnSpace, Picture

    return {
        "Picture": _with_fields_renamed(Picture, _figure="_canvas"), "DrawnSpace": DrawnSpace, "Figure": Canvas,
        "Shape": Primitive, "Stroke": Stroke, "Text": Text,
    }  # fmt: skip


def _reports() -> dict[str, object]:
    from .interpreter.reports.comparison import Comparison
    from .interpreter.reports.game_report import Report
    from .interpreter.reports.parameter_sweep import Sweep
    from .interpreter.reports.prose.findings import ReportFinding
    from .interpreter.reports.statistics.estimates import Contender, Difference, Estimate, GameSummary, Method, RuleRate
    from .interpreter.reports.statistics.game_profile import GameProfile, SeatBalance, StrategyPlay
    from .interpreter.reports.statistics.skill import Skill
    from .interpreter.reports.statistics.targets import SweepTarget

    return {
        "Comparison": Comparison, "Sweep": Sweep, "Report": Report, "Method": Method, "Side": GameSummary,
        "Contender": Contender, "Figure": Estimate, "Change": Difference, "RuleRate": RuleRate, "Skill": Skill,
        "Finding": ReportFinding, "Portrait": GameProfile, "Seating": SeatBalance, "Practised": StrategyPlay,
        "Target": SweepTarget,
    }  # fmt: skip


_OLD_MODULES: dict[str, Callable[[], dict[str, object]]] = {
    f"rulesrun.{package}{module}": old_names
    for package, modules, old_names in [
        ("dsl", ".lexer .lines .parts", _games),
        ("interpreter", ".game .state .view", _games),
        ("interpreter", ".analysis .verdict", dict[str, object]),
        ("interpreter.analysis", ".results", _simulations),
        ("interpreter.solver", ".results", _solutions),
        ("interpreter.diagrams", ".figure .picture", _pictures),
        ("interpreter.verdict", ".comparing .figures .findings .portraits .reporting", _reports),
        ("interpreter.verdict", ".skill .sweeping .targets", _reports),
    ]
    for module in modules.split()
}


class _Loader:
    """Adds the old names to a module: to the real one if it still exists, or else to an empty one."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._real:
            self._real.exec_module(module)

        def look_up(name: str) -> object:
            old_names = {} if name.startswith("_") else _OLD_MODULES[module.__name__]()
            if name not in old_names:
                raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")
            return old_names[name]

        vars(module)["__getattr__"] = look_up


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _OLD_MODULES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None, is_package=True)
        spec.loader = cast("Any", _Loader(spec.loader))
        return spec


def install() -> None:
    sys.meta_path.insert(0, _Finder())
