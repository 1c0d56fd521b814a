"""Plays a few hundred games within a budget of processor time, to see what a check of the text cannot."""

from __future__ import annotations

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from rulesrun.dsl.diagnostics import RulesError, Span

from ..bots.seating import play_states, seat_bots
from ..codegen.limits import STEPS_INDEX, limits_of
from ..core.program import Branch, Emit, EventKind, Program, Stop, Store
from ..runtime.game import Game
from ..runtime.random_streams import RandomStreams
from ..runtime.tallies import GameFaulted, GameRecords, Tally, TallySpec
from .jobs import Job
from .watched_game import Unfinished

SEED = 1
MAX_COMPILED_SIZE = 8000  # In nodes. A larger program would take most of the budget to compile.
_MAX_COMPARED_MOVES = 400
_WATCH = TallySpec(frozenset(get_args(EventKind)) - {"why"}, records=True)
_WITHOUT_EFFECT = ("rule", "line", "why")


class QuickGames:
    """Games 1, 2, … of a fixed seed with one bot in every seat, up to the first that fails or stalls."""

    def __init__(self, game: Game, bot: str) -> None:
        self.game, self.bot = game, bot
        self.is_compiled = program_size(game.program) <= MAX_COMPILED_SIZE
        self.job = Job(game, SEED, bot, engine="native" if self.is_compiled else "reference", watch=_WATCH)
        self.tally = Tally()
        self.faulted: GameFaulted | None = None

    def play_up_to(self, games: int, deadline: float) -> None:
        """Stop early once `time.process_time` passes the deadline. A game that is cut short counts for nothing."""
        if time.process_time() > deadline:
            return
        engine = self.job.prepare()
        with _limits_until(self.game.program, deadline) as limits:
            while self.tally.games < games and not self.went_wrong:
                done = self.tally.games
                try:
                    batch = engine.play(SEED, done + 1, min(max(done, 1), games - done), limits)
                except GameFaulted as faulted:
                    self.faulted = faulted
                    return
                if not limits[STEPS_INDEX]:
                    return
                self.tally += batch

    @property
    def went_wrong(self) -> bool:
        return self.faulted is not None or bool(self.tally.stalls)

    def first_stall(self) -> tuple[int, Unfinished] | None:
        """The earliest unfinished game, by its number."""
        if not self.tally.stalls:
            return None
        stall, number = min(self.tally.first_stalled.items(), key=lambda each: each[1])
        return number, Unfinished(stall, int(self.tally.records(self.game.players).turns[number - 1]))

    def reached(self, kind: EventKind) -> set[Span]:
        """The rules that have fired, or in a traced game the lines that have run."""
        sites = self.game.program.events
        return {sites[index].at for index in self.tally.events if sites[index].kind == kind}

    def is_like(self, other: QuickGames) -> bool:
        """Whether every game had the same length and result, and all together the same number of each event."""
        return self._results() == other._results() and self._effects() == other._effects()

    def _results(self) -> list[list[int]]:
        rows: list[list[int]] = (
            self.tally.records(self.game.players).rows[:, : GameRecords.PAYOFFS + self.game.players].tolist()
        )
        return rows

    def _effects(self) -> Counter[tuple[str, str]]:
        counts = Counter[tuple[str, str]]()
        for index, count in self.tally.events.items():
            if (site := self.game.program.events[index]).kind not in _WITHOUT_EFFECT:
                counts[site.kind, site.name] += count
        return counts


def emitting(program: Program, kind: EventKind) -> set[Span]:
    """The rules or lines in a program. One that an option or the number of players rules out is not there."""
    emits = (each for block in program.blocks for each in block.statements if isinstance(each, Emit))
    return {program.events[each.event].at for each in emits if program.events[each.event].kind == kind}


def begin_alike(one: Game, other: Game) -> bool:
    """Whether the first random game of each opens with the same events, seen by the same seats. It compiles nothing."""

    def opening(game: Game) -> Iterator[object]:
        states = play_states(game, seat_bots(game, ["random"]), RandomStreams(SEED))
        for state in islice(states, _MAX_COMPARED_MOVES):
            logged = ((game.program.events[each.event], each) for each in state.last_transition.log)
            yield [(site.kind, site.texts, *each[1:]) for site, each in logged if site.kind not in _WITHOUT_EFFECT]

    try:
        return all(mine == theirs for mine, theirs in zip(opening(one), opening(other), strict=False))
    except RulesError:
        return False


def program_size(program: Program) -> int:
    """A count of nodes, which the time to compile grows with."""
    size = 0
    for block in program.blocks:
        size += sum(each.index.size + each.value.size for each in block.statements if isinstance(each, Store))
        if isinstance(block.exit, Branch):
            size += block.exit.test.size
        elif isinstance(block.exit, Stop):
            for group in block.exit.groups:
                size += group.when.size + group.action.size + sum(bits.size for _, bits in group.levels)
                size += sum(score.size for scores in group.scores[:1] for score in scores)
    return size


@contextmanager
def _limits_until(program: Program, deadline: float) -> Iterator[NDArray[np.int64]]:
    """Limits that another thread sets to 0 at the deadline, which stops either engine."""
    limits, done = limits_of(program), threading.Event()

    def watch() -> None:
        while not done.wait(0.02):
            if time.process_time() > deadline:
                limits.fill(0)
                return

    thread = threading.Thread(target=watch, daemon=True)
    thread.start()
    try:
        yield limits
    finally:
        done.set()
        thread.join()
