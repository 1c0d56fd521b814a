"""A game as an OpenSpiel game, with explicit chance, observations and information states."""

from __future__ import annotations

from hashlib import blake2b
from typing import Any

import numpy as np
import pyspiel

from ..core.program import action_count
from ..narration.position import describe_position
from ..runtime.game import Game
from ..runtime.state import State, replay_actions
from .game_bounds import game_bounds
from .observations import ObservationEncoder


def registered(game: Game) -> Any:
    """Registers the game with OpenSpiel under its short name, and returns it. Users' pickles name this function."""
    bounds, kinds = game_bounds(game), pyspiel.GameType
    digest = blake2b(repr((game.source.text, game.players, game.options)).encode(), digest_size=6).hexdigest()
    outcomes = action_count(game.program.outcomes)
    game_type = kinds(
        short_name=f"rulesrun_{digest}",
        long_name=game.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if outcomes else kinds.ChanceMode.DETERMINISTIC,
        information=kinds.Information.IMPERFECT_INFORMATION
        if bounds.has_secrets
        else kinds.Information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if bounds.zero_sum else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=game.players,
        min_num_players=game.players,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
    )
    info = pyspiel.GameInfo(
        num_distinct_actions=max(game.action_count, 1),
        max_chance_outcomes=outcomes,
        num_players=game.players,
        min_utility=bounds.min_payoff,
        max_utility=bounds.max_payoff,
        utility_sum=0.0 if bounds.zero_sum else None,
        max_game_length=bounds.max_decisions,
    )
    # OpenSpiel keeps what is registered until after Python has shut down, which only a class survives.
    game_class = type(
        "Game", (SpielGame,), {"rules": game, "type_and_info": (game_type, info), "encoder": ObservationEncoder(game)}
    )
    pyspiel.register_game(game_type, game_class)
    return game_class()


class SpielGame(pyspiel.Game):  # type: ignore[misc]
    rules: Game
    type_and_info: tuple[Any, Any]
    encoder: ObservationEncoder

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        super().__init__(*self.type_and_info, params or {})

    def new_initial_state(self) -> SpielState:
        return SpielState(self)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> SpielObserver:
        if not hasattr(iig_obs_type, "perfect_recall"):
            iig_obs_type, params = None, params or iig_obs_type
        if params:
            raise ValueError(f"observers take no parameters, but got {params}")
        return SpielObserver(self.encoder, iig_obs_type or pyspiel.IIGObservationType(perfect_recall=False))

    def __reduce__(self) -> tuple[Any, tuple[Game]]:
        return registered, (self.rules,)


class _Held:
    """Holds a state so that a deep copy shares it, and a pickle has only its actions.

    Users' pickles name this class.
    """

    def __init__(self, state: State | list[int]) -> None:
        self.state = state

    def __deepcopy__(self, memo: object) -> _Held:
        return self

    def __reduce__(self) -> tuple[type[_Held], tuple[list[int]]]:
        return _Held, (self.state.history if isinstance(self.state, State) else self.state,)


class SpielState(pyspiel.State):  # type: ignore[misc]
    """Players count from 0 here. A game that reaches OpenSpiel's limit on decisions ends with payoffs of 0."""

    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self._held, self._decisions_left = _Held(game.rules.start()), game.max_game_length()

    @property
    def state(self) -> State:
        """The rulesrun state, hidden information included."""
        if not isinstance(self._held.state, State):
            self._held = _Held(replay_actions(self.get_game().rules, self._held.state))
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
        return self.state.actions()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return [(action, float(chance)) for action, chance in self.state.chances()]

    def _apply_action(self, action: int) -> None:
        state = self.state
        self._held, self._decisions_left = _Held(state.after(action)), self._decisions_left - (not state.is_chance)

    def _action_to_string(self, player: int, action: int) -> str:
        return self.state.game.labels.action(action, player == pyspiel.PlayerId.CHANCE, self.state.offered)

    def returns(self) -> list[float]:
        return [float(payoff) for payoff in self.state.payoffs]

    def __str__(self) -> str:
        return "\n".join(describe_position(self.state.omniscient_view()))


class SpielObserver:
    """With perfect recall it gives a string of all that a seat has seen and done.

    A tensor of that would be unbounded, so there is none.
    """

    def __init__(self, encoder: ObservationEncoder, kind: Any) -> None:
        if not kind.public_info or kind.private_info == pyspiel.PrivateInfoType.ALL_PLAYERS:
            raise ValueError("an observer sees what is public, with or without one player's secrets")
        self._encoder, self._recall = encoder, kind.perfect_recall
        self._private_cells = kind.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        self.tensor = None if self._recall else np.zeros(len(encoder.low), np.float32)
        self.dict = {} if self.tensor is None else {"observation": self.tensor}

    def set_from(self, state: SpielState, player: int) -> None:
        if self.tensor is not None:
            self.tensor[:] = self._encoder.observe(state.state, player + 1 if self._private_cells else None)

    def string_from(self, state: SpielState, player: int) -> str:
        view = state.state.view(player + 1 if self._private_cells else None)
        lines = [f"Seat {view.seat}" if view.seat else "Everybody", *describe_position(view)]
        if self._recall:
            lines += [
                f"deciding {view.deciding}, took {view.taken}",
                f"saw {[tuple(each) for each in view.observations]}",
            ]
        return "\n".join(lines)
