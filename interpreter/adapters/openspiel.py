"""A game as an OpenSpiel game, with explicit chance, observations and information states."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyspiel

from ..core.program import action_count
from ..runtime.game import Game
from ..runtime.observations import OMNISCIENT
from ..runtime.state import State
from . import recall
from .action_numbers import ActionNumbers
from .game_bounds import game_bounds
from .observations import ObservationEncoder
from .planes import Planes
from .state_strings import history_lines, position_lines

if TYPE_CHECKING:
    from .resampling import Resampler


def registered(game: Game, settings: dict[str, Any] | None = None) -> Any:
    """Registers the game with OpenSpiel under its short name, and returns it. Users' pickles name this function.

    `settings` are the keywords that `to_openspiel` was given.
    """
    adapted = _Adapted(game, settings or {})
    # OpenSpiel keeps what is registered until after Python has shut down, which only a class survives.
    game_class = type("Game", (SpielGame,), {"rules": game, "adapted": adapted})
    pyspiel.register_game(adapted.type, game_class)
    return game_class()


def restored(game: Any, numbers: list[int]) -> Any:
    """The state that some actions lead to in an OpenSpiel game. Users' pickles name this function."""
    state = game.new_initial_state()
    for number in numbers:
        state.apply_action(number)
    return state


class _Adapted:
    """What all the OpenSpiel games of one short name share."""

    def __init__(self, game: Game, settings: dict[str, Any]) -> None:
        self.game, self.settings, self.start = game, settings, game.start()  # Every clone makes an initial state.
        self.has_secrets, self.acts_in_secret = game.layout.has_secrets, game.layout.acts_in_secret
        self.bounds = bounds = game_bounds(game, *map(settings.get, ("zero_sum", "payoffs", "max_length")))
        self.numbers, self.encoder = ActionNumbers(game, settings.get("compact", False)), ObservationEncoder(game)
        self.planes = Planes(self.encoder) if settings.get("planes") else None
        encoder = recall.RecallEncoder(self.encoder, self.numbers, bounds.max_decisions)
        self.recall = encoder if bounds.is_bounded and encoder.size <= recall.MAX_SIZE else None
        kinds, outcomes = pyspiel.GameType, action_count(game.program.outcomes)
        self.type = kinds(
            short_name=self._short_name(),
            long_name=game.title,
            dynamics=kinds.Dynamics.SEQUENTIAL,
            chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if outcomes else kinds.ChanceMode.DETERMINISTIC,
            information=kinds.Information.IMPERFECT_INFORMATION
            if self.has_secrets
            else kinds.Information.PERFECT_INFORMATION,
            utility=kinds.Utility.ZERO_SUM if bounds.zero_sum else kinds.Utility.GENERAL_SUM,
            reward_model=kinds.RewardModel.TERMINAL,
            max_num_players=game.players,
            min_num_players=game.players,
            provides_information_state_string=True,
            provides_information_state_tensor=self.recall is not None,
            provides_observation_string=True,
            provides_observation_tensor=True,
        )
        self.info = pyspiel.GameInfo(
            num_distinct_actions=self.numbers.count,
            max_chance_outcomes=outcomes,
            num_players=game.players,
            min_utility=bounds.min_payoff,
            max_utility=bounds.max_payoff,
            utility_sum=0.0 if bounds.zero_sum else None,
            max_game_length=bounds.max_decisions,
        )

    def _short_name(self) -> str:
        """Serialised states hold it, so it stays as released for a game with no sheets and no settings."""
        game = self.game
        others = filter(None, (dict(game.source.sheets), self.settings))
        named = game.source.text, game.players, game.options, *others
        return f"rulesrun_{blake2b(repr(named).encode(), digest_size=6).hexdigest()}"

    @cached_property
    def resampler(self) -> Resampler:
        from .resampling import Resampler

        return Resampler(self.game)

    def require_recall(self) -> None:
        """OpenSpiel would give an empty tensor, on which a network trains without complaint."""
        if self.recall is None:
            why = f"{self.bounds.max_decisions:,} decisions are too many" if self.bounds.is_bounded else "no bound"
            raise ValueError(
                f"{self.game.title!r} has no information state tensor, for its length ({why}): "
                "give `to_openspiel` a smaller `max_length`, or use the observation tensor"
            )

    def check_payoffs(self, payoffs: list[int]) -> None:
        """Hold a finished game to what the caller stated."""
        bounds = self.bounds
        if bounds.zero_sum and sum(payoffs) != 0:
            raise ValueError(f"a game ended with payoffs of {payoffs}, so `zero_sum=True` is wrong")
        if not all(bounds.min_payoff <= each <= bounds.max_payoff for each in payoffs):
            stated = bounds.min_payoff, bounds.max_payoff
            raise ValueError(f"a game ended with payoffs of {payoffs}, so `payoffs={stated}` is wrong")


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    rules: Game
    adapted: _Adapted

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        super().__init__(self.adapted.type, self.adapted.info, params or {})

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> SpielObserver:
        if not hasattr(iig_obs_type, "perfect_recall"):
            iig_obs_type, params = None, params or iig_obs_type
        if params:
            raise ValueError(f"observers take no parameters, but got {params}")
        return SpielObserver(self.adapted, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))

    def information_state_tensor_shape(self) -> Any:
        self.adapted.require_recall()
        return super().information_state_tensor_shape()

    def information_state_tensor_size(self) -> Any:
        self.adapted.require_recall()
        return super().information_state_tensor_size()

    def __reduce__(self) -> tuple[Any, ...]:
        return registered, (self.rules, self.adapted.settings)


class _Decision(NamedTuple):
    """A node in a linked list: a state in which a player decided, and the number taken."""

    previous: _Decision | None
    state: State
    number: int


class _Held:
    """Holds a state so that a deep copy shares it, and a pickle has only its actions.

    Users' pickles name this class. Decisions are listed only for a game that has an information state tensor.
    """

    def __init__(self, state: State | list[int], decisions: _Decision | None = None, has_history: bool = True) -> None:
        self.state, self.decisions, self.has_history = state, decisions, has_history

    def after(self, adapted: _Adapted, action: int) -> _Held:
        state, decisions = self.state, self.decisions
        assert isinstance(state, State)
        new = state.after(action)
        if adapted.recall and (seat := state.seat):
            table = adapted.numbers.table
            decisions = _Decision(decisions, state, action if table is None else int(table[seat - 1, action]))
        return _Held(new, decisions, self.has_history)

    def listed_decisions(self) -> list[tuple[State, int]]:
        found, decision = [], self.decisions
        while decision:
            found.append((decision.state, decision.number))
            decision = decision.previous
        return found[::-1]

    def __deepcopy__(self, memo: object) -> _Held:
        return self

    def __reduce__(self) -> tuple[type[_Held], tuple[list[int]]]:
        if not self.has_history:
            raise TypeError("this state was resampled without a history, so it cannot be pickled")
        return _Held, (self.state.history if isinstance(self.state, State) else self.state,)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """Players count from 0 here. A game that reaches OpenSpiel's limit on decisions ends with payoffs of 0."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._held, self._decisions_left = _Held(game.adapted.start), game.max_game_length()

    @property
    def _adapted(self) -> _Adapted:
        adapted: _Adapted = self.get_game().adapted
        return adapted

    @property
    def state(self) -> State:
        """The rulesrun state, hidden information included."""
        if isinstance(actions := self._held.state, list):
            held = _Held(self._adapted.start)
            for action in actions:
                held = held.after(self._adapted, action)
            self._held = held
        assert isinstance(self._held.state, State)
        return self._held.state

    def is_terminal(self) -> bool:
        return self.state.is_over or (not self._decisions_left and not self.state.is_chance)

    def current_player(self) -> Any:
        if self.is_terminal():
            return pyspiel.PlayerId.TERMINAL
        seat = self.state.seat
        return pyspiel.PlayerId.CHANCE if seat is None else seat - 1

    def _legal_actions(self, player: int) -> list[int]:
        return self._adapted.numbers.legal(self.state)

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(action, float(chance)) for action, chance in self.state.chances()]

    def _apply_action(self, number: int) -> None:
        state, adapted = self.state, self._adapted
        self._held = self._held.after(adapted, adapted.numbers.action(state, number))
        self._decisions_left -= not state.is_chance

    def _action_to_string(self, player: int, number: int) -> str:
        state, numbers, is_chance = self.state, self._adapted.numbers, player == pyspiel.PlayerId.CHANCE
        actions = [number] if is_chance else numbers.meanings(player + 1, number)
        if len(actions) > 1 and state.seat == player + 1:
            actions = [each for each in state.actions() if each in actions] or actions
        labels = (state.game.labels.action(each, is_chance, state.offered) for each in actions)
        return " or ".join(labels) or f"unused action {number}"

    def returns(self) -> list[float]:
        state = self.state
        if state.is_over and not state.unfinished:
            self._adapted.check_payoffs(state.payoffs)
        return [float(payoff) for payoff in state.payoffs]

    def information_state_tensor(self, *player: int, **named: int) -> Any:
        self._adapted.require_recall()
        return super().information_state_tensor(*player, **named)

    def resample_from_infostate(self, player_id: int, probability_sampler: Callable[[], float]) -> Any:
        """A state that a player cannot tell from this one. The sampler gives random numbers from 0 to below 1."""
        state, adapted, seat = self.state, self._adapted, player_id + 1
        if not adapted.has_secrets:
            return self.clone()
        view, uniform, drawn = state.view(seat), probability_sampler(), self.get_game().new_initial_state()
        if whole := adapted.resampler.history(view, uniform):
            for action in whole.history:
                drawn.apply_action(adapted.numbers.legal(drawn.state)[drawn.state.actions().index(action)])
            return drawn
        own = None
        for earlier, number in self._held.listed_decisions():
            own = _Decision(own, earlier, number) if earlier.seat == seat else own
        drawn._held = _Held(adapted.resampler.position(state, view, uniform), own, has_history=False)
        drawn._decisions_left = self._decisions_left
        return drawn

    def lines(self, seat: int | None) -> list[str]:
        """The position as a seat sees it."""
        adapted = self._adapted
        lines = position_lines(self.state, seat, adapted.has_secrets)
        if adapted.bounds.is_cut_short and (seat == OMNISCIENT or not adapted.acts_in_secret):
            lines.append(f"decisions left: {self._decisions_left}")
        return lines

    def __str__(self) -> str:
        return "\n".join(self.lines(OMNISCIENT))

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        """OpenSpiel's own pickle only names the game, which a new process has not registered."""
        self._held.__reduce__()  # It refuses a state that has no history.
        return restored, (self.get_game(), self.history())


class SpielObserver:
    """With perfect recall it gives all that a seat has seen and done: as a string, and if it can as a tensor."""

    def __init__(self, adapted: _Adapted, kind: Any) -> None:
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise ValueError("an observer sees what is public, with or without one player's secrets")
        self._adapted, self._recalls = adapted, kind.perfect_recall
        self._is_private = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self.tensor, self.dict = None, {}
        if not self._recalls:
            shaped = np.zeros_like((adapted.planes or adapted.encoder).low)
            self.tensor, self.dict = shaped.reshape(-1), {"observation": shaped}
        elif adapted.recall:
            self.tensor = np.zeros(adapted.recall.size, np.float32)
            self.dict = adapted.recall.parts_of(self.tensor)

    def set_from(self, state: SpielState, player: int) -> None:
        adapted, seat, held = self._adapted, player + 1 if self._is_private else None, state.state
        if not self._recalls:
            vector = adapted.encoder.observe(held, seat)
            self.dict["observation"][:] = adapted.planes.of(vector) if adapted.planes else vector
        elif adapted.recall and self.tensor is not None:
            self.tensor.fill(0)
            adapted.recall.write(self.dict, held, seat, state._held.listed_decisions())

    def string_from(self, state: SpielState, player: int) -> str:
        seat = player + 1 if self._is_private else None
        history = history_lines(state.state, seat) if self._recalls else []
        return "\n".join([f"Seat {seat}" if seat else "Everybody", *state.lines(seat), *history])
