"""Makes a player for each seat from bots' names or functions, and plays a game between them.

Each kind of bot is imported only when it is seated, because numpy, scipy and llvmlite are slow to load.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from numbers import Integral
from reprlib import repr as brief

from rulesrun.dsl.diagnostics import whole_file_span

from ..runtime import bot_specs
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.state import State
from ..runtime.view import View

Player = Callable[[State, RandomStreams], int]


def default_bot(game: Game) -> str:
    """The bot for seats that name none: the file's first strategy, or else `search`."""
    return game.strategies[0] if game.strategies else "search"


def seat_bots(game: Game, bots: Sequence[bot_specs.Bot], others: Sequence[str] = ()) -> list[Player]:
    """A player for each seat, from one bot for all or a bot for each. `others` are as for `parse_bot`."""
    bot_specs.check_bot_count(game, len(bots))
    return [_make_player(game, bots[seat % len(bots)], others) for seat in range(game.players)]


def warm_up(game: Game, bots: Sequence[bot_specs.Bot]) -> None:
    """Compile now what some bots would compile at their first decision."""
    for each in (bot_specs.parse_bot(game, bot) for bot in bots if isinstance(bot, str) and game.action_count):
        if each.strategy is None and each.name == "search":
            from .playouts import compile_search_kernel

            compile_search_kernel(game)
        elif each.forget and game.layout.cards:
            from .belief.update import compile_update_kernel

            compile_update_kernel(game)


def _make_player(game: Game, bot: bot_specs.Bot, others: Sequence[str]) -> Player:
    if callable(bot):
        return partial(_call_with_view, partial(_call_user_bot, bot))
    if not isinstance(bot, str):
        raise TypeError(f"a bot is a name, or a function from a view to an action, not {brief(bot)}")
    spec = bot_specs.parse_bot(game, bot, others)
    player = _steady_player(game, spec)
    return partial(_play_with_slips, player, spec.slip) if spec.slip else player


def _play_with_slips(player: Player, chance: float, state: State, streams: RandomStreams) -> int:
    return state.sample_action(streams) if streams.slips((state.seat or 0) - 1, chance) else player(state, streams)


def _steady_player(game: Game, spec: bot_specs.BotSpec) -> Player:
    """The player that a bot is when it does not slip."""
    name, strategy, playouts, forget, slip = spec
    if strategy is not None and forget and game.layout.cards:
        from .forgetting import ForgetfulBot

        return partial(_call_with_view, ForgetfulBot(strategy, forget, slips=slip > 0))
    if strategy is not None or name == "random":
        return partial(State.sample_action, strategy=strategy)
    if name == "perfect":
        from .perfect import perfect_player

        return perfect_player(game)
    from .ismcts import IsmctsBot

    return partial(_call_with_view, IsmctsBot(playouts, forget))


def _call_with_view(bot: Callable[[View, RandomStreams], int], state: State, streams: RandomStreams) -> int:
    """Passes a bot only its seat's view, so that it cannot read the secrets in the state."""
    return bot(state.view(state.seat), streams)


def _call_user_bot(bot: Callable[[View], int], view: View, streams: RandomStreams) -> int:
    """Calls a user's function, and checks that it returned a legal action."""
    action: object = bot(view)
    if isinstance(action, Integral) and not isinstance(action, bool) and int(action) in view.actions:
        return int(action)
    message = f"the bot `{bot_specs.bot_name(bot)}` in seat {view.seat} returned {brief(action)} in turn {view.turns}"
    hint = f"return one of the numbers in view.actions, which were {brief(view.actions)}"
    raise view.game.error(whole_file_span(view.game.source.file), f"{message}, which is not one of its actions", hint)


def play_states(game: Game, players: Sequence[Player], streams: RandomStreams) -> Iterator[State]:
    """Plays one game, and yields each of its states."""
    state = game.start()
    yield state
    while not state.is_over:
        seat = state.seat
        state = state.after(state.sample_action(streams) if seat is None else players[seat - 1](state, streams))
        yield state
