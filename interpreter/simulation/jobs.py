"""A job: everything that determines the games of a run, whichever of them are played and wherever."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from threading import Lock
from typing import Literal, NamedTuple, Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from ..bots.seating import play_states, seat_bots
from ..runtime.bot_specs import Bots, bot_name
from ..runtime.command_line import command_line
from ..runtime.faults import PlayFault
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.tallies import GameFaulted, Tally, TallySpec, bot_in_seat
from .lineup import chooser_factory, may_need_beliefs, resolve_lineup, strategies_of
from .reference_runs import ReferenceEngine

EngineName = Literal["native", "reference"]
_MAX_REPLAYED_MOVES = 20_000


class Engine(Protocol):
    def play(self, seed: int, first: int, count: int, limits: NDArray[np.int64] | None = None) -> Tally: ...


class Batch(NamedTuple):
    tally: Tally
    seconds: float


class PlayError(PlayFault):
    """The rules failed during play, in the game numbered `game`. The command `replay` retells it."""

    game: int
    replay: str


class Job:
    """A game, a seed, the bots and what to count. Pickled, it holds the rules and none of the compiled code."""

    def __init__(
        self,
        game: Game,
        seed: int,
        bots: Bots = None,
        rotate: bool = False,
        engine: EngineName = "native",
        watch: TallySpec | None = None,
    ) -> None:
        if engine not in get_args(EngineName):
            raise ValueError(f"engine must be 'native' or 'reference', not {engine!r}")
        if not hasattr(seed, "__index__"):  # Random streams are keyed by the seed as written, so 1.0 would not be 1.
            raise ValueError(f"seed must be a whole number, not {seed!r}")
        self.game, self.seed, self.bots, self.rotate = game, int(seed), resolve_lineup(game, bots), rotate
        self.engine, self.watch = engine, watch or TallySpec()
        self.strategies = strategies_of(game, self.bots)
        self.has_slow_bots = self.strategies is None or may_need_beliefs(game, self.bots)
        self._engine: Engine | None = None
        self._bot_lock = Lock()

    def __reduce__(self) -> tuple[Callable[..., Job], tuple[object, ...]]:
        return Job, (self.game, self.seed, self.bots, self.rotate, self.engine, self.watch)

    @property
    def is_native(self) -> bool:
        """Whether all the games run wholly in machine code."""
        return self.engine == "native" and not self.has_slow_bots

    @property
    def has_users_bots(self) -> bool:
        return not all(isinstance(bot, str) for bot in self.bots)

    def prepare(self) -> Engine:
        """The job's engine. The first call compiles the game or seats the bots."""
        if self._engine is None and self.engine == "native" and self.strategies is not None:
            from .native_runs import native_engine  # Only here, so that reference runs do not load llvmlite.

            self._engine = native_engine(self.game, self.bots, self.rotate, self.watch)
        elif self._engine is None:
            self._engine = ReferenceEngine(
                self.game.machine, chooser_factory(self.game, self.bots), self.rotate, self.watch
            )
        return self._engine

    def play(self, first: int, count: int, limits: NDArray[np.int64] | None = None) -> Batch:
        """Play `count` games from number `first`, in this thread. Filling `limits` with zeros cancels them."""
        engine, began = self.prepare(), time.perf_counter()
        if self.is_native:
            return Batch(engine.play(self.seed, first, count, limits), time.perf_counter() - began)
        with self._bot_lock:  # A cluster's worker has several threads, and a bot plays one game at a time.
            return Batch(engine.play(self.seed, first, count, limits), time.perf_counter() - began)

    def replay_command(self, number: int) -> str:
        """The command that retells one of these games."""
        seats = range(self.game.players)
        seated = [bot_name(self.bots[bot_in_seat(seat, number, len(seats), self.rotate)]) for seat in seats]
        return command_line("run", self.game, seated, "--seed", self.seed, "--game", number)

    def replay_fault(self, number: int) -> PlayFault | None:
        """Play one of these games again move by move, for the story of its fault and the things involved.

        None if the fault comes so late that this would be slow.
        """
        seats = range(self.game.players)
        seated = [self.bots[bot_in_seat(seat, number, len(seats), self.rotate)] for seat in seats]
        try:
            states = play_states(self.game, seat_bots(self.game, seated), RandomStreams(self.seed, number))
            for _ in islice(states, _MAX_REPLAYED_MOVES):
                pass
        except PlayFault as fault:
            return fault
        return None

    def fault_to_error(self, faulted: GameFaulted) -> PlayError:
        """The error for a fault in play, with its line and the game's number."""
        fault, again = faulted.fault, self.replay_fault(faulted.game) if self.strategies is not None else None
        told = again or self.game.error(fault.at, fault.message, fault.hint)
        (found,) = told.diagnostics
        error = PlayError(
            [replace(found, message=f"{found.message} (in game {faulted.game} of seed {self.seed})")], told.sources
        )
        error.played, error.log = self.game, again.log if again else ()
        error.game, error.replay = faulted.game, self.replay_command(faulted.game)
        return error
