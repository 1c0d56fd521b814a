"""The bots of a run, one for each seat. Random play and the file's strategies can run natively; others need Python."""

from __future__ import annotations

from collections.abc import Sequence

from ..bots.plain_beliefs import has_plain_beliefs
from ..bots.seating import play_states, seat_bots, warm_up
from ..runtime import bot_specs
from ..runtime.game import Game
from ..runtime.machine import LegalAction, MachineState
from ..runtime.random_streams import RandomStreams
from .reference_runs import Chooser, ChooserFactory, strategy_choosers


def resolve_lineup(game: Game, bots: bot_specs.Bots) -> tuple[bot_specs.Bot, ...]:
    """A bot for each seat, from a list, from names with commas between, or from one for all. None is random play."""
    listed = bot_specs.list_bots(bots) or ["random"]
    named = [str(bot_specs.parse_bot(game, bot)) if isinstance(bot, str) else bot for bot in listed]
    seat_bots(game, named)  # Raises now for a bot that cannot be seated.
    return tuple(named[seat % len(named)] for seat in range(game.players))


def strategies_of(game: Game, bots: Sequence[bot_specs.Bot]) -> tuple[int | None, ...] | None:
    """Each bot's strategy index, or None for random play. None for the whole if any bot needs Python."""
    specs = [bot_specs.parse_bot(game, bot) for bot in bots if isinstance(bot, str)]
    if len(specs) < len(bots) or any(each.strategy is None and each.name != "random" for each in specs):
        return None
    if any(forgets_of(game, bots)) and not has_plain_beliefs(game.layout):
        return None
    return tuple(each.strategy for each in specs)


def slips_of(game: Game, bots: Sequence[bot_specs.Bot]) -> tuple[float, ...]:
    """Each bot's chance of playing at random at a decision."""
    return tuple(bot_specs.parse_bot(game, bot).slip if isinstance(bot, str) else 0 for bot in bots)


def forgets_of(game: Game, bots: Sequence[bot_specs.Bot]) -> tuple[float, ...]:
    """Each bot's chance of failing to memorise a card."""
    cards = game.layout.cards
    return tuple(bot_specs.parse_bot(game, bot).forget if cards and isinstance(bot, str) else 0 for bot in bots)


def may_need_beliefs(game: Game, bots: Sequence[bot_specs.Bot]) -> bool:
    """Whether a bot forgets and does not slip. Machine code leaves some of its games to Python."""
    return any(forget and not slip for forget, slip in zip(forgets_of(game, bots), slips_of(game, bots), strict=True))


def chooser_factory(game: Game, bots: Sequence[bot_specs.Bot]) -> ChooserFactory:
    """How the reference engine plays these bots. Bots that keep state are made afresh for each game."""
    if (strategies := strategies_of(game, bots)) is not None and not any(forgets_of(game, bots)):
        return strategy_choosers(game.machine, strategies, slips_of(game, bots))
    warm_up(game, bots)

    def make_chooser(streams: RandomStreams, order: Sequence[int]) -> Chooser:
        states = play_states(game, seat_bots(game, [bots[place] for place in order]), streams)
        next(states)

        def choose(play: MachineState) -> LegalAction:
            action = next(states).last_transition.action
            return next(option for option in play.legal_actions if option.action == action)

        return choose

    return make_chooser
