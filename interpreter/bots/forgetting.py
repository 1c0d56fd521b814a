"""Bots that forget cards they were shown, as a child does."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..codegen.memory import Packing
from ..runtime.random_streams import Streams, seat_source, source_key
from ..runtime.view import View
from .belief.lazy_shuffles import MOST_POOLS
from .belief.particle_filter import Belief, believe, sampled
from .belief.particles import Worlds, stirred
from .decision import at_random, luck_of, this_turn


class Memory:
    """What one bot recalls. Each time that it is shown a card, it has the chance `forget` not to take it in."""

    def __init__(self, forget: float) -> None:
        self.forget = forget
        self._latest: Belief | None = None

    def belief(self, view: View) -> Belief:
        belief = self._latest = believe(view, self._latest)
        return belief

    def recalled(self, belief: Belief, game: int) -> Worlds:
        """The worlds of a belief, with each forgotten card among the unseen ones again. `game` is its number."""
        if not self.forget:
            return belief.worlds
        shape, rows, me = belief.worlds.shape, belief.worlds.rows.copy(), 1 << belief.seat - 1
        for deck in shape.decks:
            store = deck.store
            face, place, faceup, seen, showings = (
                shape.cells(rows, each) for each in (store.face, store.place, store.faceup, store.seen, deck.showings)
            )
            # A card's luck is the same at every decision, so what is forgotten stays so until it is shown again.
            key = np.uint64(source_key(game, f"{seat_source(belief.seat - 1)} {store.kind.name}"))
            shuffles = shape.cells(rows, deck.shuffles).astype(np.uint64) << np.uint64(32)
            luck = stirred(np.arange(store.size, dtype=np.uint64) * np.uint64(store.hidden) + face + shuffles + key)
            away = (faceup == 0) & (shape.viewers[place] & me == 0) & (place != shape.game.layout.gone)
            lost = away & (showings > 0) & ((luck >> np.uint64(11)) / 2**53 < self.forget ** showings.astype(float))
            seen[lost & shape.seen(rows, deck)] ^= me
            shape.cells(rows, deck.pool)[~shape.seen(rows, deck) & lost.any(axis=1)[:, None]] = MOST_POOLS
        return replace(belief.worlds, rows=rows)


class Forgetful:
    """One of the file's strategies, played in a world as the bot recalls it."""

    def __init__(self, strategy: int, forget: float) -> None:
        self._strategy, self._memory = strategy, Memory(forget)

    def __call__(self, view: View, streams: Streams) -> int:
        game, luck = view.game, luck_of(view, streams)
        worlds = sampled(view, self._memory.recalled(self._memory.belief(view), streams.game), 1, luck)
        if not len(worlds):
            return at_random(view, luck)
        play = game.machine.resume(Packing(game.program).unpack(worlds.rows[0].tobytes()))
        play.tried = frozenset(this_turn(view))
        with game.faults_located():
            best = game.machine.preferred(play, self._strategy)
        return best[int(luck.random() * len(best))].action
