import warnings
from functools import partial
from importlib import import_module

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

import rulesrun
from rulesrun.interpreter.adapters.observations import ObservationEncoder
from support.games import BUNDLED, game_of, take


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_every_bundled_game_passes_pettingzoos_own_tests(path):
    game = rulesrun.load(path)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It prefers a bare array to an observation with a mask.
        api_test(rulesrun.to_pettingzoo(game), num_cycles=40)
        seed_test(lambda: rulesrun.to_pettingzoo(game), num_cycles=40)


def test_planes_and_compact_numbers_pass_pettingzoos_own_test():
    env = rulesrun.to_pettingzoo(rulesrun.load("breakthrough"), planes=True, compact=True)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        api_test(env, num_cycles=20)
    assert env.observation_space("player_0")["observation"].shape[1:] == (8, 8)
    assert env.action_space("player_0").n == 7 * 8 + 2 * 7 * 7  # Straight and diagonal steps, from seven rows.


def test_every_render_mode_passes_pettingzoos_own_test(capsys):
    render_test(partial(rulesrun.to_pettingzoo, rulesrun.load("tic_tac_toe")))
    capsys.readouterr()
    env = rulesrun.to_pettingzoo(rulesrun.load("tic_tac_toe"), "human")
    env.reset()
    env.step(4)
    first, second, _ = capsys.readouterr().out.split("\n\n")
    assert (first[:6], second[:6]) == ("Turn 1", "Turn 2")


def test_the_global_state_passes_pettingzoos_own_test_and_shows_both_hands():
    env, tests = rulesrun.to_pettingzoo(rulesrun.load("kuhn")), import_module("pettingzoo.test.state_test")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It prefers narrow bounds.
        tests.test_state_space(env)
        tests.test_state(TerminateIllegalWrapper(env, -1), 10)  # It pays no heed to the mask.
    deals = {env.reset(seed=seed) or env.state().tobytes() for seed in range(60)}
    assert len(deals) == 6


def finish(env):
    """Take the first legal action each time; gives each agent's reward, and how its game ended."""
    ends = {}
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        if terminated or truncated:
            ends[agent] = reward, "truncated" if truncated else "terminated"
        env.step(None if agent in ends else np.flatnonzero(observation["action_mask"])[0])
    return ends


def test_filling_the_cells_in_order_wins_tic_tac_toe_for_the_first_seat():
    env = rulesrun.to_pettingzoo(rulesrun.load("tic_tac_toe"))
    env.reset(seed=1)
    assert finish(env) == {"player_0": (1, "terminated"), "player_1": (-1, "terminated")}


def test_an_unfinished_game_is_truncated():
    env = rulesrun.to_pettingzoo(game_of('game "G"\nplayers 1\nlimit 3 turns\nturn:\n  choose a number from 1 to 2\n'))
    env.reset()
    assert finish(env) == {"player_0": (0, "truncated")}


def test_reseeding_keeps_the_options():
    env = rulesrun.to_pettingzoo(rulesrun.load("connect_four", options={"rows": 4, "columns": 5}))
    for seed in (1, None, 2):
        env.reset(seed=seed)
        assert env.last()[0]["action_mask"].sum() == 5


def test_resetting_without_a_seed_deals_a_new_game():
    env, hands = rulesrun.to_pettingzoo(rulesrun.load("snow_white")), set()
    env.reset(seed=1)
    for _ in range(5):
        env.reset()
        hands.add(env.observe("player_0")["observation"][env.observation_parts["cards token"]].tobytes())
    assert len(hands) > 1


def test_an_action_outside_the_mask_is_refused():
    env = rulesrun.to_pettingzoo(rulesrun.load("connect_four"))
    env.reset(seed=1)
    with pytest.raises(ValueError, match="not one of"):
        env.step(int(np.flatnonzero(env.last()[0]["action_mask"] == 0)[0]))


def test_an_observation_holds_the_seats_own_card_and_not_the_others():
    game = rulesrun.load("kuhn")
    observer, seen = ObservationEncoder(game), {}
    for first in game.start().actions():
        for second in (state := game.start().after(first)).actions():
            dealt = state.after(second)
            dealt = dealt.after(*dealt.actions())
            (own,) = (card.face for card in dealt.view(1).cards if card.owner == 1)
            seen.setdefault(own, set()).add(observer.observe(dealt, 1).tobytes())
    assert [len(each) for each in seen.values()] == [1, 1, 1]
    assert len(set.union(*seen.values())) == 3


def test_an_observation_holds_the_turn_total_in_pig():
    game = rulesrun.load("pig")
    observer = ObservationEncoder(game)
    (pot,) = (part for name, part in observer.parts.items() if name.startswith("name pot"))
    assert observer.observe(take(game.start(), "4", "roll", "5"), 1)[pot] == [9]


def test_a_missing_extra_gives_the_command_that_installs_it(monkeypatch):
    monkeypatch.setattr("rulesrun.interpreter.extras.find_spec", lambda name: None)
    for adapt, extra in ((rulesrun.to_pettingzoo, "pettingzoo"), (rulesrun.to_openspiel, "openspiel")):
        with pytest.raises(ImportError, match=rf'pip install "rulesrun\[{extra}\]"'):
            adapt(rulesrun.load("pig"))
