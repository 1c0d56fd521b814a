"""A game as a PettingZoo AEC environment. Chance events are drawn inside it, from seeded random streams."""

from __future__ import annotations

import secrets
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ..narration.position import describe_position
from ..runtime.game import Game
from ..runtime.observations import OMNISCIENT
from ..runtime.random_streams import RandomStreams
from ..runtime.state import State
from .action_numbers import ActionNumbers
from .observations import ObservationEncoder, Vector
from .planes import Planes


class Environment(AECEnv):  # type: ignore[misc]
    """Agents are `player_0`, `player_1`, … in seat order. Payoffs are the rewards of the last step.

    PettingZoo has no game that is over before anybody acts. In one that is, the first seat takes action 0, which does
    nothing.
    """

    def __init__(self, game: Game, render_mode: str | None = None, planes: bool = False, compact: bool = False) -> None:
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise ValueError(f'render_mode is None, "ansi" or "human", not {render_mode!r}')
        self.metadata = {"name": "rulesrun_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}
        self.game, self.render_mode = game, render_mode
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents, 1)}
        self._encoder, self._numbers = ObservationEncoder(game), ActionNumbers(game, compact)
        self._planes, self._actions = Planes(self._encoder) if planes else None, self._numbers.count
        self.observation_parts, self.state_space = (self._planes or self._encoder).parts, self._box()
        self.action_spaces = {agent: spaces.Discrete(self._actions) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._observation_space() for agent in self.possible_agents}
        self._streams = RandomStreams(secrets.randbits(62), 0)
        self._state: State | None = None

    def _box(self) -> spaces.Box:
        bounds = self._planes or self._encoder
        return spaces.Box(bounds.low, bounds.high, dtype=np.float32)

    def _observation_space(self) -> spaces.Dict:
        return spaces.Dict({"observation": self._box(), "action_mask": spaces.Box(0, 1, (self._actions,), np.int8)})

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Begin game 1 of a seed, or with no seed the next game. The rule file's options stay as they were loaded."""
        old = self._streams
        self._streams = RandomStreams(old.seed, old.game + 1) if seed is None else RandomStreams(int(seed))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self.agents[0]
        self._advance_past_chance(self.game.start())
        self._render_for_human()

    def observe(self, agent: str) -> dict[str, Any]:
        state, mask = self._require_state(), np.zeros(self._actions, np.int8)
        if agent == self.agent_selection and not self._is_done(agent):
            mask[self._numbers.legal(state) or 0] = 1
        return {"observation": self._encode(self._seats[agent]), "action_mask": mask}

    def state(self) -> Vector:
        """An observation that hides nothing, for a centralised critic."""
        return self._encode(OMNISCIENT)

    def step(self, action: int | None) -> None:
        state = self._require_state()
        if not self.agents:
            raise ValueError("the game is over: call reset()")
        if self._is_done(self.agent_selection):
            self._was_dead_step(action)
            return
        if action is None or (state.is_over and action != 0):
            raise ValueError(f"{action!r} is not one of the actions in the mask")
        if not state.is_over:
            state = self._advance_past_chance(state.step(self._numbers.action(state, action), None))
        if state.is_over:
            self.rewards = dict(zip(self.agents, state.payoffs, strict=True))
            (self.truncations if state.unfinished else self.terminations).update(dict.fromkeys(self.agents, True))
            self._accumulate_rewards()
        self._render_for_human()

    def render(self) -> str | None:
        """What everybody can see: returned as text for "ansi", and printed for "human"."""
        text = "\n".join(describe_position(self._require_state().view())) if self.render_mode else None
        if self.render_mode != "human":
            return text
        print(text, end="\n\n")
        return None

    def close(self) -> None:
        """There is nothing to release."""

    def _render_for_human(self) -> None:
        if self.render_mode == "human":
            self.render()

    def _encode(self, seat: int) -> Vector:
        vector = self._encoder.observe(self._require_state(), seat)
        return self._planes.of(vector) if self._planes else vector

    def _is_done(self, agent: str) -> bool:
        return self.terminations.get(agent, True) or self.truncations[agent]

    def _require_state(self) -> State:
        if self._state is None:
            raise ValueError("call reset() first")
        return self._state

    def _advance_past_chance(self, state: State) -> State:
        while state.is_chance:
            state = state.step(state.sample_action(self._streams), None)
        if seat := state.seat:
            self.agent_selection = self.possible_agents[seat - 1]
        self._state = state
        return state
