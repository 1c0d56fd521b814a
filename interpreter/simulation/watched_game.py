"""Plays one game in the reference machine, and gives it up as soon as it is certain to be unfinished.

Play that looks stuck is only a reason to ask. The answer is exact: machine code plays the same game to its limit in a
moment, or, with bots that need Python, a search shows that no end can be reached.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError, Span

from ..bots.seating import Player, seat_bots
from ..core.evaluator import FaultError
from ..core.program import Stall
from ..narration.stalls import StallCause, find_cause, quiet_turns, split_by_turn
from ..runtime.endless import can_never_end
from ..runtime.faults import PlayFault
from ..runtime.game import Game
from ..runtime.machine import LoggedEvent
from ..runtime.observations import observe_log
from ..runtime.random_streams import RandomStreams, seat_source
from ..runtime.state import State

LONG_GAME = 300  # Turns.
_CHEAP_MOVES = 3000
_LONG_TURN = 300  # Repeats.
_LONG_MOVE = 5000  # Events with no stop between them.


class Unfinished(NamedTuple):
    """The limit that a game runs into, and after how many turns. They are None if it is only known never to end."""

    stall: Stall
    turns: int | None


class _LongMove(Exception):
    pass


class _BoundedLog(list[LoggedEvent]):
    def append(self, logged: LoggedEvent) -> None:
        if len(self) >= _LONG_MOVE:
            raise _LongMove
        super().append(logged)


class WatchedGame:
    """Game `number` of a seed. With `to_the_end` it is played out whatever happens, so that `state` is the last one.

    `patience` is the number of moves for which an unfinished game is followed in the hope of a pattern.
    """

    def __init__(
        self, game: Game, bots: Sequence[str], seed: int, number: int, *, to_the_end: bool = False,
        known: Unfinished | None = None, patience: int = 10_000,
    ) -> None:  # fmt: skip
        self.game, self.bots, self.streams = game, bots, RandomStreams(seed, number)
        self.to_the_end, self.unfinished, self._patience = to_the_end, known, patience
        self.state: State | None = None
        self.log: list[LoggedEvent] = []
        self.turn_starts = [0]  # Where setup and each turn begin in the log.
        self._players = seat_bots(game, bots)
        self._turn_sites = {index for index, site in enumerate(game.program.events) if site.kind == "turn"}
        self._positions: set[int] = set()
        self._last_new_turn = self._moves = self._next_search = 0

    def play(self) -> Iterator[int]:
        """After each move, yields the last turn that is over and is no part of a loop; setup is turn 0.

        After a fault, the log goes up to the very move that failed.
        """
        try:
            going_on = self._start()
            while going_on and (state := self.state) and not state.is_over:
                settled = min(self._last_new_turn, state.turns) - 1
                is_cut = self.unfinished.stall.limit == "turns" if self.unfinished else self._is_too_soon_to_ask()
                yield min(settled, LONG_GAME) if is_cut else settled
                going_on = not self._should_give_up(state) and self._move(state)
        except PlayFault as fault:
            self._record(fault.log[len(self.log) :])
            raise
        if self.state and self.state.unfinished:
            self.unfinished = Unfinished(self.state.unfinished, self.state.turns)

    def cause(self, seat: int | None) -> StallCause:
        """Why the game is unfinished, as far as a seat saw."""
        assert self.unfinished
        labels = self.game.labels
        turns = split_by_turn(labels, observe_log(self.log, seat, self.game.players))
        return find_cause(labels, turns, self.unfinished.stall, self._last_new_turn)

    def _start(self) -> bool:
        """Run to the first stop. Returns whether play goes on."""
        log = _BoundedLog()
        try:
            self.game.machine.start(log)
        except FaultError:
            pass  # `Game.start` reports it.
        except _LongMove:
            if self._gives_up_in(log, None, None):
                return False
        self._arrive(self.game.start())
        return True

    def _move(self, state: State) -> bool:
        """Take one action. Returns whether play goes on."""
        seat, log = state.seat, _BoundedLog()
        action = state.sample_action(self.streams) if seat is None else self._players[seat - 1](state, self.streams)
        try:
            after = state.step(action, log)
        except _LongMove:
            if self._gives_up_in(log, state, action):
                return False
            after = state.after(action)
        self._arrive(after)
        return True

    def _arrive(self, state: State) -> None:
        before, self.state = self.state, state
        self._record(state.last_transition.log)
        self._moves += 1
        is_new_turn = not state.is_over and (before is None or state.turns > before.turns)
        if is_new_turn and (position := hash(state.key)) not in self._positions:
            self._positions.add(position)
            self._last_new_turn = state.turns

    def _record(self, events: Sequence[LoggedEvent]) -> None:
        self.turn_starts += [
            index for index, each in enumerate(events, len(self.log)) if each.event in self._turn_sites
        ]
        self.log += events

    def _gives_up_in(self, log: list[LoggedEvent], state: State | None, action: int | None) -> bool:
        """Whether a move that has logged a great deal and not stopped yet is the last worth playing."""
        if self.to_the_end:
            return False
        begun = sum(each.event in self._turn_sites for each in log)
        self._ask(state, action, in_one_turn=begun < 2)
        if not self.unfinished or not self._is_at_the_stall(len(self.turn_starts) - 1 + begun, begun >= 2):
            return False
        self._record(log)
        return True

    def _should_give_up(self, state: State) -> bool:
        is_quiet = state.turns - self._last_new_turn > quiet_turns(self.game.players)
        is_long_turn = state.machine_state.steps > _LONG_TURN
        is_long_game = state.turns > LONG_GAME and self.game.rules.turn_limit > 2 * LONG_GAME
        if not (is_quiet or is_long_turn or (is_long_game and not self._is_too_soon_to_ask())):
            return False
        if self._moves >= self._next_search:
            self._next_search = 2 * self._moves
            self._ask(state, None, is_long_turn)
        if self.to_the_end or not self.unfinished:
            return False
        many_turns = is_quiet or (is_long_game and (self._moves > self._patience or self.unfinished.turns is None))
        return self._is_at_the_stall(state.turns, many_turns) and (many_turns or is_long_turn)

    def _is_too_soon_to_ask(self) -> bool:
        """A game that is merely long will probably end in less time than compiling it would take."""
        return self._moves < min(self._patience, _CHEAP_MOVES) and self._can_run_natively()

    def _can_run_natively(self) -> bool:
        return not self.game.action_count or all(bot in ("random", *self.game.strategies) for bot in self.bots)

    def _is_at_the_stall(self, turn: int, after_many_turns: bool) -> bool:
        """Whether play has come to the part that never ends. A turn that loops may be far ahead."""
        assert self.unfinished
        stall, turns = self.unfinished
        return after_many_turns if stall.limit == "turns" else turns in (None, turn)

    def _ask(self, state: State | None, action: int | None, in_one_turn: bool) -> None:
        """Find out whether the game will be unfinished."""
        game = self.game
        if self.unfinished:
            return
        if self._can_run_natively():
            self.unfinished = self._native_outcome
            if self.unfinished and self.to_the_end:
                self._players = [self._remembering(seat) for seat in range(game.players)]
        elif state and not self.to_the_end and can_never_end(game.machine, state.key, action):
            stall = Stall("steps", self._running_loop(state)) if in_one_turn else Stall("turns", game.rules.turn_at)
            self.unfinished = Unfinished(stall, None)

    def _running_loop(self, state: State) -> Span:
        """The innermost loop around the line that play waits at, or else that line."""
        at = state.stop.at if state.stop else self.game.rules.turn_at
        loops = [node for node in self.game.rules.walk() if isinstance(node, ir.Repeat)]
        around = [loop.at for loop in loops if any(isinstance(n, ir.Node) and n.at == at for n in loop.walk())]
        return around[-1] if around else at

    @cached_property
    def _native_outcome(self) -> Unfinished | None:
        # Imported only here, since numpy and LLVM are slow to load and few games need them.
        from ..runtime.tallies import TallySpec
        from .batches import Workers
        from .jobs import Job

        job = Job(
            self.game, self.streams.seed, self.bots if self.game.action_count else None, watch=TallySpec(records=True)
        )
        try:
            with Workers(1) as workers:
                tally = workers.play(job, 1, self.streams.game).tally
        except RulesError:  # It ends in a fault, which is told when play gets there.
            return None
        turns = int(tally.records(self.game.players).turns[0])
        return next((Unfinished(stall, turns) for stall in tally.stalls), None)

    def _remembering(self, seat: int) -> Player:
        """A seat's strategy with its preferences memoised: a loop asks for the same ones again and again."""
        machine, bot = self.game.machine, self.bots[seat % len(self.bots)]
        if bot not in self.game.strategies:
            return self._players[seat]
        strategy = self.game.strategies.index(bot)

        @lru_cache(maxsize=1 << 14)
        def preferred(position: tuple[int, ...], tried: frozenset[int]) -> list[int]:
            play = machine.resume(position)
            play.tried = tried
            return [each.action for each in machine.preferred_actions(play, strategy)]

        def choose(state: State, streams: RandomStreams) -> int:
            actions = preferred(state.key, state.machine_state.tried)
            return actions[streams.below(seat_source(seat), len(actions))]

        return choose
