"""The links that change along with one that is chosen, such as the other half of a wall."""

from __future__ import annotations

from contextlib import suppress

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError

from ..core.evaluator import Evaluator
from ..core.expressions import members
from ..runtime.state import State


def link_key(link: int) -> str:
    return f"link:{link}"


def preview_links(state: State, choice: ir.Choose) -> dict[int, tuple[str, ...]]:
    """By action: the keys of the other links that it changes. Nothing is shown that depends on a secret."""
    game = state.game
    offers = [each for each in choice.offers if [operand.local.type for operand in each.operands] == [ir.LINK]]
    if len(offers) != 1 or state.seat is None:
        return {}
    chosen, changed = game.lowered.express_changed_links(state.seat - 1, offers[0])
    if not game.lowered.is_public(changed):
        return {}
    evaluator = Evaluator(game.program.fields)
    place, function = evaluator.place(chosen.id), evaluator.function(changed)
    cells = [*state.key, *evaluator.initial[len(state.key) :]]
    found = {}
    for action in state.actions():
        run, operands = game.labels.decode_action(action, chance=False)
        if [type for type, _, _ in run.operands] == [ir.LINK]:
            cells[place] = operands[0]
            with suppress(RulesError), game.locating_faults():
                found[action] = tuple(link_key(each) for each in members(function(cells)) if each != operands[0])
    return found
