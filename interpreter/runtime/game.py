"""A game: its rules for one number of players and one value of each option, made ready to play."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, SupportsIndex

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError, Span, error, refusing_deep_recursion

from ..core.evaluator import FaultError
from ..core.program import action_count
from ..lowering import lower
from . import hooks
from .faults import play_fault
from .labels import Labels
from .machine import LoggedEvent, Machine
from .rule_sources import Options, RuleSource, TurnLimitedSource
from .state import State, Transition
from .tiering import TieredMachine


class Game:
    """Made by `rulesrun.load`. A game never changes; what happens in one is in its states."""

    __module__ = "rulesrun"  # Pickles name the class by its public path.

    def __init__(
        self, source: RuleSource, players: int | None = None, options: Options | None = None, *,
        given: ir.Script = (), trace: bool = False,
    ) -> None:  # fmt: skip
        self.source, self.explicit_options, self.given = source, dict(options or {}), given
        self.rules = source.rules(players, self.explicit_options)
        with refusing_deep_recursion(source.file, self._texts):
            self.lowered = lower(self.rules, given, trace)
            self.machine = Machine(self.lowered.program)
        self.engine = TieredMachine(self.machine)
        self.program, self.layout = self.lowered.program, self.lowered.layout

    @property
    def title(self) -> str:
        return self.rules.title

    @property
    def players(self) -> int:
        return self.rules.players

    @property
    def options(self) -> dict[str, bool | int | str]:
        """The value of every option."""
        return {option.name: option.value for option in self.rules.options}

    @property
    def strategies(self) -> tuple[str, ...]:
        return self.program.strategies

    @cached_property
    def spaces(self) -> tuple[str, ...]:
        """The names of the board's spaces, in the order that views number them."""
        return tuple(space.name for space in self.rules.board.spaces)

    @property
    def action_count(self) -> int:
        """Every action that a player can take is a number below this."""
        return action_count(self.program.decisions)

    def start(self) -> State:
        """The state before anything has been decided or left to chance."""
        log: list[LoggedEvent] = []
        try:
            play, events = self.engine.start(log)
        except FaultError as faulted:
            raise play_fault(self, faulted, [], log) from None
        return State(self, play, Transition(None, None, None, events))

    def changed(self, players: int | None = None, options: Options | None = None) -> Game:
        """The same rules for another number of players, or with more options set."""
        replaced = {name.casefold() for name in options or {}}
        kept = {name: value for name, value in self.explicit_options.items() if name.casefold() not in replaced}
        return Game(self.source, self.players if players is None else players, {**kept, **(options or {})})

    @cached_property
    def base(self) -> Game | None:
        """The game that this is a variant of, for the same players and those of the options set that it has."""
        if self.source.base is None:
            return None
        known = {option.name.casefold() for option in self.source.base.rules(self.players).options}
        options = {name: value for name, value in self.explicit_options.items() if name.casefold() in known}
        return Game(self.source.base, self.players, options)

    @cached_property
    def labels(self) -> Labels:
        return Labels(self.layout, self.program)

    def error(self, at: Span, message: str, hint: str) -> RulesError:
        """An error that can show its line of these rules."""
        return error(at, message, hint, self._texts)

    @property
    def _texts(self) -> dict[str, str]:
        """The text of each rule file by its name, the original game first."""
        return {source.file: source.text for source in self.rules.sources}

    @contextmanager
    def locating_faults(self) -> Iterator[None]:
        """Turn a fault during play into an error that shows its line."""
        try:
            yield
        except FaultError as faulted:
            raise self.error(faulted.fault.at, faulted.fault.message, faulted.fault.hint) from None

    def __reduce_ex__(self, protocol: SupportsIndex) -> str | tuple[Any, ...]:
        if isinstance(self.source, TurnLimitedSource):  # Internal and short-lived; its text alone would lose the limit.
            return Game, (self.source, self.players, self.explicit_options)
        return super().__reduce_ex__(protocol)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds only rule text, sheets, images and settings. Later releases must read these keys."""
        saved = {"files": list(self._texts.items()), "players": self.players, "options": self.explicit_options}
        saved |= {"sheets": dict(self.source.sheets)} if self.source.sheets else {}
        return saved | ({"images": dict(self.source.images)} if self.source.images else {})

    def __setstate__(self, saved: dict[str, Any]) -> None:
        source = hooks.parse_rule_files(saved["files"], saved.get("sheets", {})).with_images(saved.get("images", {}))
        Game.__init__(self, source, saved["players"], saved["options"])

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __repr__(self) -> str:
        return f"<Game {self.title!r} for {self.players}>"

    def _repr_svg_(self) -> str:
        return hooks.draw_svg(self)
