"""The values that the running script has named and that every seat could work out, such as a pot."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from rulesrun.dsl import ir

from ..runtime import hooks
from ..runtime.game import Game
from ..runtime.state import State

_SECRET_LOCALS: WeakKeyDictionary[Game, frozenset[int]] = WeakKeyDictionary()


def public_names(state: State) -> list[tuple[ir.Local, int]]:
    """In the order of the rules. A view has only those that no card goes into; this also has sums of cards in sight."""
    game, stop = state.game, state.stop
    if stop is None:
        return []
    named = list(zip((local for local, _ in stop.names), game.machine.named_values(state.machine_state), strict=True))
    if numbers := [(local, value) for local, value in stop.tainted_names if local.type == ir.NUMBER]:
        if game not in _SECRET_LOCALS:
            _SECRET_LOCALS[game] = hooks.find_secret_locals(game.rules)
        named += (
            (local, game.machine.evaluator.function(value)(state.machine_state.cells))
            for local, value in numbers
            if local.id not in _SECRET_LOCALS[game]
        )
    return sorted(named, key=lambda each: each[0].id)
