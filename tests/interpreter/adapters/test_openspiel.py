import copy
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, ismcts, mcts, minimax
from open_spiel.python.algorithms.get_all_states import get_all_states
from open_spiel.python.algorithms.minimax_solver import MinimaxSolver
from open_spiel.python.observation import INFO_STATE_OBS_TYPE, make_observation
from open_spiel.python.policy import UniformRandomPolicy

import rulesrun
from support.games import BUNDLED, game_of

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


@pytest.mark.parametrize(("name", "zero_sum"), [("connect_four", True), ("goofspiel", True), ("first_orchard", False)])
def test_only_a_zero_sum_game_is_said_to_be_one(name, zero_sum):
    game = rulesrun.to_openspiel(rulesrun.load(name, players=2))
    assert (game.get_type().utility == pyspiel.GameType.Utility.ZERO_SUM) == zero_sum


def minimax_values(game):
    solver = MinimaxSolver(game.get_type().short_name)
    solver.solve()
    state = game.new_initial_state()
    values = solver.action_values_from_state(state)
    return {state.action_to_string(action): values[action] for action in state.legal_actions()}


def test_minimax_tells_apart_decisions_that_look_alike():
    game = rulesrun.to_openspiel(rulesrun.load(Path(__file__).with_name("two_doors.rules")))
    assert minimax_values(game) == {"left": 1, "right": -1}


def test_minimax_tells_apart_the_passes_of_a_loop():
    rules = """
        game "G"
        players 2
        turn:
            repeat 2 times:
                choose one:
                    "on":
                        say "On."
                    "yield":
                        your opponent wins
            you win
    """
    game = rulesrun.to_openspiel(game_of(rules))
    assert len(get_all_states(game, include_terminals=False, to_string=str)) == 2
    assert len(get_all_states(game, include_terminals=False, to_string=lambda state: state.observation_string(0))) == 2


@pytest.mark.parametrize(("limit", "stated"), [("limit 3 turns", {}), ("", {"max_length": 3})])
def test_minimax_counts_the_moves_left_before_a_near_limit(limit, stated):
    rules = f"""
        game "G"
        players 2
        {limit}
        counter steps = 0
        turn:
            choose a number from 0 to 1
            add the number to steps
            if steps is 9:
                you win
    """
    game = rulesrun.to_openspiel(game_of(rules), **stated)
    assert len(get_all_states(game, include_terminals=False, to_string=str)) == 1 + 2 + 3


def test_the_states_of_pig_can_be_listed():
    game = rulesrun.to_openspiel(rulesrun.load("pig", options={"goal": 6}))
    states = get_all_states(game, include_chance_states=True, to_string=str)
    assert len({state.state.key for state in states.values()}) == len(states) > 100


def test_a_secret_decision_shows_only_in_the_deciders_observation_string():
    state = at_random(rulesrun.to_openspiel(rulesrun.load("kuhn")), 0)
    assert ("at line" in state.observation_string(0), "at line" in state.observation_string(1)) == (True, False)


@pytest.mark.parametrize("name", ["othello", "kalah"])
def test_alpha_beta_takes_games_that_the_highest_count_wins(name):
    game = rulesrun.to_openspiel(rulesrun.load(name))
    value, action = minimax.alpha_beta_search(game, value_function=lambda state: 0, maximum_depth=2)
    assert value == 0
    assert action in game.new_initial_state().legal_actions()


@pytest.mark.slow
def test_exploitability_takes_goofspiel():
    game = rulesrun.to_openspiel(rulesrun.load("goofspiel", options={"ranks": 3}))
    theirs = pyspiel.load_game_as_turn_based("goofspiel(num_cards=3)")
    found, expected = (exploitability.exploitability(each, UniformRandomPolicy(each)) for each in (game, theirs))
    assert found == pytest.approx(expected)


def test_the_caller_can_state_the_bounds():
    game = rulesrun.to_openspiel(rulesrun.load("liars_dice"), zero_sum=True, payoffs=(-1, 2), max_length=50)
    assert (game.utility_sum(), game.min_utility(), game.max_utility(), game.max_game_length()) == (0, -1, 2, 50)
    assert pickle.loads(pickle.dumps(game)).max_game_length() == 50
    assert str(game) != str(rulesrun.to_openspiel(rulesrun.load("liars_dice")))


@pytest.mark.parametrize("stated", [{"zero_sum": True}, {"payoffs": (-1, 1)}])
def test_a_statement_that_a_game_disproves_raises(stated):
    rules = game_of('game "G"\nplayers 2\nturn:\n  choose a number from 2 to 3\n  you score the number\n  you win\n')
    with pytest.raises(ValueError, match=rf"payoffs of \[2, 0\], so `{next(iter(stated))}=.*` is wrong"):
        rulesrun.to_openspiel(rules, **stated).new_initial_state().child(0).returns()


@pytest.mark.parametrize(
    "stated", [{"zero_sum": 1}, {"payoffs": 1}, {"payoffs": (1, -1)}, {"max_length": 0}, {"max_length": 2.5}]
)
def test_a_statement_that_makes_no_sense_is_refused(stated):
    with pytest.raises((TypeError, ValueError), match=f"`{next(iter(stated))}` is"):
        rulesrun.to_openspiel(rulesrun.load("kuhn"), **stated)


def at_random(game, decisions, seed=1):
    """The state at a decision, after so many others."""
    state, luck = game.new_initial_state(), random.Random(seed)
    while state.is_chance_node() or (decisions := decisions - 1) >= 0:
        state.apply_action(luck.choice(state.legal_actions()))
    return state


# Two orders of saying things, which leave no trace on the table.
TRACELESS = """
    game "G"
    players 2
    limit 3 turns
    turn:
        choose a number from 1 to 2
"""


@pytest.mark.parametrize("rules", [lambda: rulesrun.load("kuhn"), lambda: game_of(TRACELESS)])
def test_information_state_tensors_are_equal_just_when_the_strings_are(rules):
    states = get_all_states(rulesrun.to_openspiel(rules())).values()
    pairs = {(s.information_state_string(p), tuple(s.information_state_tensor(p))) for s in states for p in (0, 1)}
    assert len(pairs) == len({string for string, _ in pairs}) == len({tensor for _, tensor in pairs}) >= 30


def test_the_tensor_recalls_each_of_the_players_own_actions():
    game = rulesrun.to_openspiel(rulesrun.load("tic_tac_toe"))
    observer, state = make_observation(game, INFO_STATE_OBS_TYPE), game.new_initial_state()
    observer.set_from(state.child(4).child(0).child(8), 0)
    assert np.argwhere(observer.dict["past_actions"]).tolist() == [[0, 4], [1, 8]]
    assert observer.dict["past_observations"][0].tolist() == state.observation_tensor(0)
    first = rl_environment.Environment(game).reset().observations["info_state"][0]
    assert len(first) == game.information_state_tensor_size() == len(observer.tensor)


def test_a_game_with_no_bound_on_its_length_says_how_to_get_a_tensor():
    game = rulesrun.to_openspiel(rulesrun.load("pig"))
    for ask in (at_random(game, 1).information_state_tensor, game.information_state_tensor_size):
        with pytest.raises(ValueError, match=r"no information state tensor.*`max_length`"):
            ask()
    assert any(at_random(rulesrun.to_openspiel(rulesrun.load("pig"), max_length=9), 1).information_state_tensor())


def test_planes_and_compact_numbers_pass_openspiels_own_test():
    planes = rulesrun.to_openspiel(rulesrun.load("connect_four"), planes=True)
    assert planes.observation_tensor_shape()[1:] == [6, 7]
    pyspiel.random_sim_test(planes, 1, serialize=True, verbose=False)
    compact = rulesrun.to_openspiel(rulesrun.load("ludo"), compact=True, max_length=12)
    assert compact.num_distinct_actions() <= pyspiel.load_game("maedn").num_distinct_actions() == 45
    pyspiel.random_sim_test(compact, 1, serialize=True, verbose=False)


def test_resampling_kuhn_deals_the_rival_either_other_card():
    state, sampler = at_random(rulesrun.to_openspiel(rulesrun.load("kuhn")), 1), iter(np.arange(0.05, 1, 0.1)).__next__
    drawn = [state.resample_from_infostate(0, sampler) for _ in range(10)]
    assert {each.information_state_string(0) for each in drawn} == {state.information_state_string(0)}
    assert list(Counter(each.information_state_string(1) for each in drawn).values()) == [5, 5]
    assert all(str(pickle.loads(pickle.dumps(each))) == str(each) for each in drawn)


@pytest.mark.parametrize(
    "name", ["kuhn", *(pytest.param(each, marks=pytest.mark.slow) for each in ("goofspiel", "love_letter", "hearts"))]
)
def test_ismcts_runs(name):
    game, luck = rulesrun.to_openspiel(rulesrun.load(name)), np.random.RandomState(1)
    bot, state = (
        ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, luck), 2, 4, random_state=luck),
        at_random(game, 1),
    )
    assert bot.step(state) in state.legal_actions()


@pytest.mark.slow
def test_resampling_a_large_deal_keeps_the_players_cards_and_forgets_the_rest():
    state = at_random(rulesrun.to_openspiel(rulesrun.load("hearts")), 10)
    player, sampler = state.current_player(), random.Random(1).random
    drawn = [state.resample_from_infostate(player, sampler) for _ in range(5)]
    assert {each.information_state_string(player) for each in drawn} == {state.information_state_string(player)}
    assert len({each.information_state_string((player + 1) % 4) for each in [state, *drawn]}) == 6
    assert drawn[0].history() == []
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(drawn[0])
    with pytest.raises(ValueError, match="but the one who is deciding"):
        state.resample_from_infostate((player + 1) % 4, sampler)


def test_the_python_mcts_bot_takes_a_win():
    game, luck = rulesrun.to_openspiel(rulesrun.load("tic_tac_toe")), np.random.RandomState(1)
    bot = mcts.MCTSBot(game, 2, 30, mcts.RandomRolloutEvaluator(1, luck), random_state=luck)
    assert bot.step(game.new_initial_state().child(0).child(3).child(1).child(4)) == 2


def test_a_pickled_state_opens_in_a_new_process():
    state = at_random(rulesrun.to_openspiel(rulesrun.load("ur"), compact=True), 3)
    code = "import pickle, sys; state = pickle.load(sys.stdin.buffer); print(state.history(), state, sep='\\n')"
    done = subprocess.run([sys.executable, "-c", code], input=pickle.dumps(state), capture_output=True, check=True)
    assert done.stdout.decode().splitlines() == f"{state.history()}\n{state}".splitlines()
    assert str(copy.deepcopy(state)) == str(copy.copy(state)) == str(state)
