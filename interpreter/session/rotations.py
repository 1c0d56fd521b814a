"""Shows, with each option of a choice, how a tile would lie once the number chosen has rotated it."""

from __future__ import annotations

from collections.abc import Iterator

from rulesrun.dsl import ir
from rulesrun.dsl.ir.sides import FACING

from ..core.evaluator import Evaluator, FaultError
from ..runtime.observations import sees
from ..runtime.state import State
from .component_styles import Badge, ComponentStyles


def rotated_tiles(styles: ComponentStyles, state: State, choice: ir.Choose) -> dict[int, Badge]:
    """By action. Empty unless the script plainly rotates, by a chosen number, one tile that the chooser knows."""
    game, offer = styles.game, choice.offers[0]
    rotations = (
        (index, tile)
        for index, operand in enumerate(offer.operands)
        for tile in _tiles_rotated_by(game.rules, operand.local, offer.body)
    )
    index, tile = next(rotations, (0, None))
    card = None if tile is None or len(choice.offers) > 1 else _evaluate(state, tile)
    if tile is None or card is None:
        return {}
    store = game.layout.cards[tile.type.of]
    if not sees(state.cells(store.seen)[card], state.seat, game.players):
        return {}
    face = game.rules.words[store.kind.faces[state.cells(store.face)[card]].word]
    facing = state.cells(game.layout.counters[FACING])[card]
    turns = {action: game.labels.decode_action(action, chance=False)[1][index] for action in state.actions()}
    return {action: styles.face(face, tile.type.of, facing + quarters) for action, quarters in turns.items()}


def _tiles_rotated_by(rules: ir.Rules, number: ir.Local, script: ir.Script) -> Iterator[ir.Value]:
    """Only a rotation that comes before anything else is done, since the tile is looked for in the present position."""
    statement = next((each for each in script if not isinstance(each, ir.Say)), None)
    if isinstance(statement, ir.Do):
        called = next(each for each in rules.procedures if each.name == statement.procedure)
        for parameter, argument in zip(called.parameters, statement.arguments, strict=True):
            if isinstance(argument, ir.Local) and argument.id == number.id:
                yield from _tiles_rotated_by(rules, parameter, called.body)
    elif rules.sides and (rotation := rules.sides.rotation_in(statement)):
        tile, turns = rotation
        if isinstance(turns, ir.Local) and turns.id == number.id:
            yield tile


def _evaluate(state: State, tile: ir.Value) -> int | None:
    """None if it depends on the script's names or on who is acting, or if there is no such tile."""
    bound = {each.each.id for each in tile.walk() if isinstance(each, ir.Where | ir.Best | ir.Total)}
    if any(isinstance(each, ir.Local) and each.id not in bound for each in tile.walk()):
        return None
    if state.seat != state.cells(state.game.layout.seat)[0] + 1:
        return None
    evaluator = Evaluator(state.game.program.fields)
    size, function = len(evaluator.initial), evaluator.function(state.game.lowered.express(tile))
    try:
        return function([*state.key, *evaluator.initial[size:]])
    except FaultError:
        return None
