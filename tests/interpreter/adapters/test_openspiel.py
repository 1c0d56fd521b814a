import pickle

import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability

import rulesrun
from support.games import BUNDLED

# The test copies and compares every earlier state at each step, so the longest games are played short.
SHORT = {"clues": 0, "traps": 28, "pieces": 2, "hands": 1}
# Random play of these takes hundreds of moves, among many actions, so they stop after this many turns.
TURNS = {"labyrinth": 8, "chess": 6, "go": 12, "gin_rummy": 4, "hearts": 6}


def load_within_reach(path):
    if path.stem in TURNS:
        return rulesrun.loads(f'variant "Cut" of "{path.stem}"\nlimit {TURNS[path.stem]} turns\n')
    return rulesrun.load(path)


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_every_bundled_game_passes_openspiels_own_test(path):
    game = load_within_reach(path)
    short = {each.name: each.bounds[SHORT[each.name] > 9] for each in game.rules.options if each.name in SHORT}
    short |= {"size": 3} if path.stem == "quoridor" else {}
    pyspiel.random_sim_test(rulesrun.to_openspiel(game.changed(options=short)), 1, serialize=False, verbose=False)


@pytest.mark.slow
@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_every_bundled_game_passes_it_at_full_length(path):
    pyspiel.random_sim_test(rulesrun.to_openspiel(load_within_reach(path)), 2, serialize=False, verbose=False)


@pytest.mark.parametrize("name", ["kuhn", "tic_tac_toe"])
def test_states_survive_serialising(name):
    game = rulesrun.to_openspiel(rulesrun.load(name))
    pyspiel.random_sim_test(game, 3, serialize=True, verbose=False)
    assert pickle.loads(pickle.dumps(game)).get_type().short_name == game.get_type().short_name


def test_cfr_finds_the_value_of_kuhn_poker():
    game = rulesrun.to_openspiel(rulesrun.load("kuhn"))
    solver = cfr.CFRPlusSolver(game)
    for _ in range(80):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    value = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=5e-4)
    assert exploitability.exploitability(game, policy) < 0.005
    assert (game.min_utility(), game.max_utility(), game.max_game_length()) == (-2, 2, 3)


@pytest.mark.parametrize(("name", "zero_sum"), [("connect_four", True), ("first_orchard", False)])
def test_only_a_zero_sum_game_is_said_to_be_one(name, zero_sum):
    game = rulesrun.to_openspiel(rulesrun.load(name, players=2))
    assert (game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM) == zero_sum
