from collections import Counter

from scipy.stats import chisquare

import rulesrun
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import played


def rolls(state):
    steps = state.last_transition.path()[1:]
    return [step.action for step in steps if step.seat is None]


def test_draws_are_even_within_a_game_across_games_and_between_sources():
    one = RandomStreams(1)
    within = Counter((one.below("d6", 6), one.below("d6", 6)) for _ in range(7200))
    across = Counter(
        (RandomStreams(1, n).below("d6", 6), RandomStreams(1, n + 1).below("d6", 6)) for n in range(0, 14400, 2)
    )
    between = Counter((RandomStreams(n).below("red", 6), RandomStreams(n).below("blue", 6)) for n in range(7200))
    for pairs in (within, across, between):
        assert len(pairs) == 36
        assert chisquare(list(pairs.values())).pvalue > 0.001


def test_a_bots_thinking_never_shifts_the_dice():
    game = rulesrun.load("pig")
    careless, careful = rolls(played(game, seed=3)), rolls(played(game, seed=3, strategy=0))
    assert careless != careful
    assert careless[:30] == careful[:30]


def test_a_variant_gets_the_same_spins_as_its_base():
    base, variant = (rolls(played(rulesrun.load(name), seed=3)) for name in ("snakes", "snakes_48"))
    assert base[:7] == variant[:7]
    assert len(set(base[:7])) > 1
