"""What a seat believes, as states, and what it should believe, by brute force."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice

import numpy as np

import rulesrun
from rulesrun.interpreter.bots.belief.particle_filter import sample_determinizations, update_belief
from rulesrun.interpreter.codegen.memory import PackedLayout
from rulesrun.interpreter.runtime.state import State, Transition
from support.games import ROOT, states


@cache
def named(name, players=None, **options):
    """A bundled game or one of the language's tests, loaded once so that it is compiled once."""
    path = ROOT / "tests/language/games" / f"{name}.rules"
    return rulesrun.load(path if path.exists() else name, players, options)


def decisions(game, seat, seed=1, strategy=None):
    """The states of one game in which a seat decides."""
    return (state for state in states(game, seed, strategy=strategy) if state.seat == seat)


def imagined(view, count, particles=None):
    """Worlds drawn from a seat's belief, or from these, as states without a past."""
    game, packing = view.game, PackedLayout(view.game.program)
    drawn = sample_determinizations(
        view, update_belief(view).particles if particles is None else particles, count, np.random.default_rng(1)
    )
    plays = [game.machine.resume(packing.unpack(row.tobytes())) for row in drawn.rows]
    return [State(game, play, Transition(None, None, None, ())) for play in plays]


def present(view):
    return replace(view, turns=0, taken=(), observations=())


def assert_fits(game, seat, seed, most=25):
    belief, checked = None, 0
    for state in islice(decisions(game, seat, seed), most):
        view = state.view(seat)
        belief = update_belief(view, belief)
        particles = imagined(view, 6, belief.particles)
        assert particles, f"lost track in turn {view.turns}"
        for world in particles:
            assert present(world.view(seat)) == present(view)
            assert sorted(c.face for c in world.omniscient_view().cards) == sorted(
                c.face for c in state.omniscient_view().cards
            )
        checked += 1
    return checked


def secrets_of(state):
    view = state.omniscient_view()
    return tuple((card.pile, card.owner, card.space, card.face) for card in view.cards), view.counters


def shares(weighted):
    """The share of each way for the secrets to be, among pairs of a state and a weight."""
    totals = Counter()
    for state, weight in weighted:
        totals[secrets_of(state)] += weight
    return {secrets: float(weight / totals.total()) for secrets, weight in totals.items()}


def posterior(view, starts=None):
    """Plays every game that looks like this one to the seat, with the reference interpreter and rivals at random."""
    seat, found = view.seat, []
    going = [(state, 1.0) for state in starts or [view.game.start()]]
    while going:
        onward = {}
        for state, weight in going:
            seen = state.view(seat)
            if seen == view:
                found.append((state, weight))
            elif seen.observations == view.observations[: len(seen.observations)] and len(seen.taken) <= len(
                view.taken
            ):
                if state.seat == seat:
                    ways = [(action, 1) for action in view.taken[len(seen.taken) :][:1] if action in seen.actions]
                else:
                    ways = state.chances() or [(action, 1 / len(state.actions())) for action in state.actions()]
                for action, chance in ways:
                    after = state.after(action)
                    sights = after.last_transition.observations_and_actions(seat, view.game.players)[0]
                    if sights == view.observations[: len(sights)]:
                        key = after.key, len(sights)
                        onward[key] = after, onward.get(key, (None, 0))[1] + weight * chance
        going = list(onward.values())
    return shares(found)
