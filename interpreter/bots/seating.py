"""Puts bots in seats, and has them play a game."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Integral
from reprlib import repr as brief

from rulesrun.dsl.diagnostics import whole

from ..runtime.bot_specs import recipe
from ..runtime.game import Game
from ..runtime.labels import many
from ..runtime.random_streams import Streams
from ..runtime.state import State
from ..runtime.view import View

Bot = str | Callable[[View], int]  # A name with its settings, or a user's function from a view to an action.
Player = Callable[[State, Streams], int]


def default_bot(game: Game) -> str:
    """The bot that makes a game worth watching."""
    return game.strategies[0] if game.strategies else "search"


def name_of(bot: Bot) -> str:
    """What results and messages call a bot."""
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def listed_bots(bots: Bot | Sequence[Bot] | None) -> list[Bot]:
    """The bots in a list, in names with commas between, or given alone."""
    if isinstance(bots, str):
        return [name.strip() for name in bots.split(",")]
    return [bots] if callable(bots) else list(bots or ())


def seat_bots(game: Game, bots: Sequence[Bot], others: Sequence[str] = ()) -> list[Player]:
    """A player for each seat, from one bot for all or a bot for each. `others` are as for `recipe`."""
    if len(bots) not in (1, game.players):
        message = f"{len(bots)} bots were named for {many(game.players, 'player')}"
        more = f", or set `players` to {len(bots)}" * (len(bots) in game.rules.player_counts)
        raise game.error(whole(game.source.file), message, f"name one for all seats, or one for each{more}")
    return [_player(game, bots[seat % len(bots)], others) for seat in range(game.players)]


def warm_up(game: Game, bots: Sequence[Bot]) -> None:
    """Compile now what some bots would compile at their first decision."""
    for each in (recipe(game, bot) for bot in bots if isinstance(bot, str) and game.action_count):
        if each.strategy is None and each.name == "search":
            from .playouts import searcher

            searcher(game)
        elif each.forget and game.layout.cards:
            from .belief.update import follower

            follower(game)


def _player(game: Game, bot: Bot, others: Sequence[str]) -> Player:
    if callable(bot):
        return partial(_fairly, partial(_users, bot))
    if not isinstance(bot, str):
        raise TypeError(f"a bot is a name, or a function from a view to an action, not {brief(bot)}")
    name, strategy, playouts, forget = recipe(game, bot, others)
    if strategy is not None and forget and game.layout.cards:
        from .forgetting import Forgetful

        return partial(_fairly, Forgetful(strategy, forget))
    if strategy is not None or name == "random":
        return partial(State.drawn, strategy=strategy)
    if name == "perfect":
        from .perfect import perfect

        return perfect(game)
    from .ismcts import Search

    return partial(_fairly, Search(playouts, forget))


def _fairly(bot: Callable[[View, Streams], int], state: State, streams: Streams) -> int:
    """The state goes no further than this."""
    return bot(state.view(state.seat), streams)


def _users(bot: Callable[[View], int], view: View, streams: Streams) -> int:
    action: object = bot(view)
    if isinstance(action, Integral) and not isinstance(action, bool) and int(action) in view.actions:
        return int(action)
    message = f"the bot `{name_of(bot)}` in seat {view.seat} returned {brief(action)} in turn {view.turns}"
    hint = f"return one of the numbers in view.actions, which were {brief(view.actions)}"
    raise view.game.error(whole(view.game.source.file), f"{message}, which is not one of its actions", hint)


def play_states(game: Game, players: Sequence[Player], streams: Streams) -> Iterator[State]:
    """Every state of one whole game."""
    state = game.start()
    yield state
    while not state.is_over:
        seat = state.seat
        state = state.after(state.drawn(streams) if seat is None else players[seat - 1](state, streams))
        yield state
