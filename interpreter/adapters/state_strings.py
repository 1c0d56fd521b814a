"""States and observations as the strings by which OpenSpiel's algorithms key their tables."""

from __future__ import annotations

from hashlib import blake2b

from rulesrun.dsl import ir

from ..narration.position import describe_position
from ..runtime.observations import OMNISCIENT
from ..runtime.state import State
from ..runtime.view import build_view

_DEFAULT_TURN_LIMIT = ir.Rules.model_fields["turn_limit"].default


def position_lines(state: State, seat: int | None, has_secrets: bool) -> list[str]:
    """What a seat (None: everybody; or OMNISCIENT) sees now, however it came about.

    Where nothing is hidden from it, a digest of the position stands for what has no words, such as how far a loop is.
    """
    game, layout, view = state.game, state.game.layout, build_view(state, seat)
    lines = [f"{game.labels.player(view.turn - 1)}'s turn" if view.turns else "Setup", *describe_position(view)[1:]]
    if game.rules.turn_limit < _DEFAULT_TURN_LIMIT:  # A limit so near is part of the game, and not just a safeguard.
        lines.append(f"turns left: {game.rules.turn_limit - state.turns}")
    fields = {
        "plays next": layout.next_seat,
        "reversed": layout.backwards,
        "turns to miss": layout.turns_to_miss,
        "payoffs": layout.payoffs,
    }
    changed = {name: state.cells(f) for name, f in fields.items() if f and tuple(state.cells(f)) != f.initial}
    changed |= {"plays next": [cell + 1 for cell in changed.get("plays next", [])], "out": list(view.out)}
    lines += [f"{name}: {', '.join(map(str, cells))}" for name, cells in changed.items() if cells]
    sees_all = seat == OMNISCIENT or not has_secrets
    lines.append(_waiting(state, names_line=sees_all or seat == state.seat is not None))
    if sees_all:
        lines.append(f"position {blake2b(repr(state.key).encode(), digest_size=8).hexdigest()}")
    return lines


def history_lines(state: State, seat: int | None) -> list[str]:
    """All that a seat has seen and done."""
    seen, taken = state.last_transition.observations_and_actions(seat, state.game.players)
    return [f"took {taken}", f"saw {[tuple(each) for each in seen]}"]


def _waiting(state: State, names_line: bool) -> str:
    if (stop := state.stop) is None:
        result = "unfinished" if state.unfinished else "drawn" if state.is_drawn else f"winners {state.winners}"
        return f"play has stopped: {result}"
    who = state.game.labels.player(seat - 1) if (seat := state.seat) else "chance"
    return f"waiting for {who}" + f" at line {stop.at.line}" * names_line
