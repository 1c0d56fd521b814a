"""A fault in play as an error, with the things involved and the story up to that very move."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from rulesrun.dsl.diagnostics import Diagnostic, RulesError

from ..core.evaluator import FaultError
from ..lowering.passes.cost_guards import guard_costs
from ..lowering.pipeline import lower_without_passes
from . import hooks
from .events import decode_log
from .fault_details import explain_fault
from .machine import LoggedEvent, Machine
from .observations import OMNISCIENT, Observation, observe_log
from .random_streams import RandomStreams


class _SeenSoFar(NamedTuple):
    """As much of a view as a story needs. The position in the middle of a move may be no valid one."""

    game: Any
    observations: tuple[Observation, ...]
    is_over: bool = False


class PlayFault(RulesError):
    """The rules failed in play. `log` has the events of the game `played`, the failed move's included."""

    played: Any = None  # The `Game`, which imports this module.
    log: Sequence[LoggedEvent] = ()

    @property
    def story(self) -> list[str]:
        """The game up to the fault, a line a turn, with nothing hidden."""
        return self.story_seen_by(OMNISCIENT)

    def story_seen_by(self, seat: int | None) -> list[str]:
        """The same as one seat saw it, or with no seat as all did."""
        if not self.log:
            return []
        return hooks.tell_story(_SeenSoFar(self.played, tuple(observe_log(self.log, seat, self.played.players))))


def play_fault(
    game: Any, error: FaultError, actions: Sequence[int] | None, log: Sequence[LoggedEvent], strategy: int | None = None
) -> PlayFault:
    """The error for a fault that came with the last of `actions`, or after them as a `strategy` weighed its options.

    With no actions, the fault came from an expression that uses no script's names.
    """
    fault = error.fault
    found = Diagnostic("error", fault.at, fault.message, fault.hint)
    again = error if actions is None else _replay_without_passes(game, actions, strategy)
    if again and again.fault == fault:
        found = explain_fault(game.labels, game.given, again, list(decode_log(game.program, log)))
    raised = PlayFault([game.source.locate_fault(found)], {source.file: source.text for source in game.rules.sources})
    raised.played, raised.log = game, tuple(log)
    return raised


def _replay_without_passes(game: Any, actions: Sequence[int], strategy: int | None) -> FaultError | None:
    """The fault again, where each name can still be read: the passes drop dead locals and share their cells.

    None if the actions do not lead to one, as with a position that a bot has only imagined.
    """
    machine = Machine(guard_costs(lower_without_passes(game.rules, game.given).program))
    try:
        state = machine.start()
        for action in actions:
            legal = next((each for each in state.legal_actions if each.action == action), None)
            if legal is None:
                return None
            machine.apply(state, legal)
        if strategy is not None and state.legal_actions:
            machine.sample_action(state, RandomStreams(0), strategy)
    except FaultError as error:
        return error
    return None
