"""Runs of games in the reference interpreter. Their tallies must equal those of the native engine."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ..codegen.limits import STEPS_INDEX
from ..core.evaluator import FaultError
from ..core.expressions import Field
from ..runtime.event_sites import classify_sites
from ..runtime.events import PieceLanded, decode_event
from ..runtime.machine import LegalAction, LoggedEvent, Machine, MachineState
from ..runtime.measure_sites import MeasureSite, bin_of, measure_names, measure_sites
from ..runtime.pace import event_milliseconds
from ..runtime.random_streams import MASK_64, RandomStreams
from ..runtime.tallies import ACTION_HASH_MULTIPLIER, GameFaulted, Tally, TallySpec, bot_in_seat

Chooser = Callable[[MachineState], LegalAction]  # Gives the action to take at each stop of one game, chance's included.
ChooserFactory = Callable[
    [RandomStreams, Sequence[int]], Chooser
]  # Makes the chooser for one game, given each seat's index in the list of bots.


def strategy_choosers(
    machine: Machine, strategies: Sequence[int | None], slips: Sequence[float] = ()
) -> ChooserFactory:
    """Choosers that follow the file's strategies, where None is random play, and slip with these chances."""

    def make_chooser(streams: RandomStreams, bots: Sequence[int]) -> Chooser:
        def choose(play: MachineState) -> LegalAction:
            seat = machine.seat(play)
            slipped = slips and machine.stops[play.block].source is None and streams.slips(seat, slips[bots[seat]])
            return machine.sample_action(play, streams, None if slipped else strategies[bots[seat]])

        return choose

    return make_chooser


class _Cancelled(Exception):
    pass


class _EventCounter(list[LoggedEvent]):
    """An event log that counts events without keeping them, and checks for cancellation at each.

    A game that offers no choice runs to its end in a single call of the machine, so there is no other place to check.
    """

    def __init__(
        self,
        landing_sites: Mapping[int, PieceLanded],
        measures: Mapping[int, MeasureSite],
        limits: NDArray[np.int64] | None,
    ) -> None:
        self._measures, self.measured = measures, Counter[tuple[int, int]]()  # By measure and value.
        self._landing_sites, self._limits = landing_sites, limits
        self.counts: Counter[int] = Counter()
        self.landings: Counter[int] = Counter()
        self.last_landed: tuple[str, int] | None = None

    def append(self, happening: LoggedEvent) -> None:
        if self._limits is not None and not self._limits[STEPS_INDEX]:
            raise _Cancelled
        self.counts[happening.event] += 1
        if measure := self._measures.get(happening.event):
            self.measured[measure.measure, happening.details[1][0]] += 1
        if happening.event in self._landing_sites:
            site = self._landing_sites[happening.event].site
            landing = decode_event(site, [value for value, _, _ in happening.details])
            assert isinstance(landing, PieceLanded)
            self.last_landed = landing.kind, landing.piece
            self.landings[landing.to] += 1


class ReferenceEngine:
    """Plays as `codegen.engine.NativeEngine` does, and also with bots that need Python."""

    def __init__(
        self, machine: Machine, make_chooser: ChooserFactory, rotate: bool = False, watch: TallySpec | None = None
    ) -> None:
        self.machine, self.program, self.make_chooser = machine, machine.program, make_chooser
        self.rotate, self.watch = rotate, watch or TallySpec()
        self._columns = self.watch.columns(self.program)
        self._measure_sites, self._measures = measure_sites(self.program), len(measure_names(self.program))
        self._durations = event_milliseconds(self.program, self.watch.pace)
        sites = classify_sites(self.program) if self.watch.landings or self.watch.finishers else []
        self._landing_sites = {index: event for index, event in enumerate(sites) if isinstance(event, PieceLanded)}

    def play(self, seed: int, first: int, count: int, limits: NDArray[np.int64] | None = None) -> Tally:
        """Play `count` games from number `first`. Zeros in `limits` cancel them, and make the tally invalid."""
        tally, rows = Tally(games=count), []
        for game in range(first, first + count):
            try:
                row = self._play_game(
                    tally, RandomStreams(seed, game), _EventCounter(self._landing_sites, self._measure_sites, limits)
                )
            except _Cancelled:
                break
            except FaultError as faulted:
                raise GameFaulted(game, faulted.fault) from None
            if self.watch.records:
                rows.append(row)
        tally.record_chunks = [np.array(rows, np.int64)] if rows else []
        return tally

    def _play_game(self, tally: Tally, streams: RandomStreams, log: _EventCounter) -> list[int]:
        machine, watch, players = self.machine, self.watch, self.program.players
        bots = [bot_in_seat(seat, streams.game, players, self.rotate) for seat in range(players)]
        play, events, trail = machine.start(log), log.counts, 0
        choose = self.make_chooser(streams, bots)
        while play.legal_actions:
            if watch.decisions and machine.stops[play.cells[0]].source is None:
                tally.decisions += 1
                tally.choices += len(play.legal_actions) > 1
            option = choose(play)
            trail = (trail * ACTION_HASH_MULTIPLIER + option.action + 1) & MASK_64 if watch.action_hashes else 0
            machine.apply(play, option)
        tally.events.update({event: events[event] for event in self._columns if event in events})
        winners, drawn, payoffs = self._tally_ending(tally, play, bots, streams.game)
        if watch.landings:
            tally.landings.update(log.landings)
        if watch.finishers and winners and log.last_landed:
            tally.finishers[log.last_landed] += 1
        clock = sum(self._durations[event] * times for event, times in events.items())
        row = [play.turns, winners, drawn, play.stall is not None, trail - (trail >> 63 << 64), clock, *payoffs]
        sums = [0] * 2 * self._measures
        for (measure, value), times in log.measured.items():
            tally.measured[measure, bin_of(value)] += times
            sums[2 * measure] += value * times
            sums[2 * measure + 1] += times
        return row + [events[event] for event in self._columns] + sums

    def _tally_ending(
        self, tally: Tally, play: MachineState, bots: Sequence[int], game: int
    ) -> tuple[int, int, list[int]]:
        program, seats = self.program, range(self.program.players)
        if play.stall:
            tally.stalls[play.stall] += 1
            tally.first_stalled.setdefault(play.stall, game)
            return 0, 0, [0] * program.players

        def cell(field: Field, index: int = 0) -> int:
            return play.cells[self.machine.evaluator.place(field) + index]

        winners, drawn = cell(program.winners), cell(program.drawn)
        wins = [winners >> seat & 1 for seat in seats]
        payoffs = [cell(program.payoffs, n) if program.payoffs else 0 if drawn else 2 * wins[n] - 1 for n in seats]
        for seated, won, payoff in zip(enumerate(bots), wins, payoffs, strict=True):
            tally.wins[seated] += won
            tally.payoffs[seated] += payoff
            tally.payoff_squares[seated] += payoff * payoff
        tally.lengths[play.turns] += 1
        tally.draws += drawn
        tally.losses += not (winners or drawn)
        return winners, drawn, payoffs
