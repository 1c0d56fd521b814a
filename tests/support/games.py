"""Games for tests, and ways to walk through them."""

from pathlib import Path
from textwrap import dedent

import rulesrun
from rulesrun.interpreter.runtime.random_streams import RandomStreams

ROOT = Path(__file__).parents[2]
BUNDLED = sorted((ROOT / "games").rglob("*.rules"))


def game_of(text, players=None, **options):
    return rulesrun.loads(dedent(text), players, options)


def states(game, seed=1, number=1, strategy=None):
    """Every state of one game between random players, or players of one strategy."""
    state, streams = game.start(), RandomStreams(seed, number)
    yield state
    while not state.is_over:
        state = state.after(state.sample_action(streams, None if state.is_chance else strategy))
        yield state


def played(game, seed=1, number=1, strategy=None):
    """The end of such a game."""
    *_, last = states(game, seed, number, strategy)
    return last


def take(state, *labels):
    """The state after the actions with these labels."""
    for label in labels:
        actions = {state.label(action): action for action in state.actions()}
        assert label in actions, f"{label!r} is not among {list(actions)}"
        state = state.after(actions[label])
    return state
