"""Imperfect recall: bots that forget cards they were shown, as a child does.

The exact belief is computed first. Forgotten cards are then put back in one pool with the unseen ones, so that
determinization redeals them.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..codegen.memory import PackedLayout
from ..runtime.random_streams import RandomStreams, seat_source, source_key
from ..runtime.view import View
from .belief.evidence import Evidence
from .belief.history import actions_this_turn
from .belief.lazy_shuffles import MAX_POOLS
from .belief.particle_filter import Belief, sample_determinizations, update_belief
from .belief.particles import Particles, mix_hash
from .plain_beliefs import has_plain_beliefs
from .rng import decision_rng, random_action


class FallibleMemory:
    """One bot's belief. Each time that the bot is shown a card, it fails to take it in with probability `forget`."""

    def __init__(self, forget: float) -> None:
        self.forget = forget
        self._latest: Belief | None = None

    def update(self, view: View) -> Belief:
        belief = self._latest = update_belief(view, self._latest)
        return belief

    def evidence(self, belief: Belief) -> tuple[Evidence, ...]:
        """A bot that forgets does not deduce: the evidence would give its forgotten cards back."""
        return () if self.forget else belief.evidence

    def recall(self, belief: Belief, game: int) -> Particles:
        """The belief's particles, with each forgotten card pooled with the unseen ones. `game` is the game's number."""
        if not self.forget:
            return belief.particles
        schema, rows, me = belief.particles.schema, belief.particles.rows.copy(), 1 << belief.seat - 1
        for deck in schema.decks:
            store = deck.store
            face, place, faceup, seen, showings = (
                schema.cells(rows, each) for each in (store.face, store.place, store.faceup, store.seen, deck.showings)
            )
            # A card gets the same draw at every decision, so it stays forgotten until it is shown again.
            key = np.uint64(source_key(game, f"{seat_source(belief.seat - 1)} {store.kind.name}"))
            shuffles = schema.cells(rows, deck.shuffles).astype(np.uint64) << np.uint64(32)
            noise = mix_hash(
                np.arange(store.size, dtype=np.uint64) * np.uint64(store.hidden_face) + face + shuffles + key
            )
            away = (faceup == 0) & (schema.viewers[place] & me == 0) & (place != schema.game.layout.gone)
            lost = away & (showings > 0) & ((noise >> np.uint64(11)) / 2**53 < self.forget ** showings.astype(float))
            seen[lost & schema.seen(rows, deck)] ^= me
            schema.cells(rows, deck.pool)[~schema.seen(rows, deck) & lost.any(axis=1)[:, None]] = MAX_POOLS
        return replace(belief.particles, rows=rows)


def _stands_for_several(particles: Particles) -> bool:
    """Whether sampling has left just one of the deals of a plain belief.

    The bot then draws as if it had them all, so that its play depends on what it knows and not on that sample.
    """
    schema = particles.schema
    if len(particles) != 1 or particles.has_pools or not has_plain_beliefs(schema.game.layout):
        return False
    (deck,) = schema.decks
    return len(set(schema.cells(particles.rows, deck.store.face)[~schema.seen(particles.rows, deck)])) > 1


class ForgetfulBot:
    """Plays one of the file's strategies in a single determinization of what it recalls.

    Only a bot that also `slips` ignores how its belief was sampled. The seeded games of any other must not change.
    """

    def __init__(self, strategy: int, forget: float, slips: bool) -> None:
        self._strategy, self._memory, self._slips = strategy, FallibleMemory(forget), slips

    def __call__(self, view: View, streams: RandomStreams) -> int:
        game, rng = view.game, decision_rng(view, streams)
        recalled = self._memory.recall(self._memory.update(view), streams.game)
        if self._slips and _stands_for_several(recalled):
            recalled += recalled
        particles = sample_determinizations(view, recalled, 1, rng)
        if not len(particles):
            return random_action(view, rng)
        play = game.machine.resume(PackedLayout(game.program).unpack(particles.rows[0].tobytes()))
        play.tried = frozenset(actions_this_turn(view))
        with game.locating_faults():
            best = game.machine.preferred_actions(play, self._strategy)
        return best[int(rng.random() * len(best))].action
