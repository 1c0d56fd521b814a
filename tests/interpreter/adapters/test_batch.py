import copy

import numpy as np
import pytest

import rulesrun
from rulesrun.interpreter.adapters.action_numbers import ActionNumbers
from rulesrun.interpreter.adapters.observations import ObservationEncoder
from rulesrun.interpreter.adapters.planes import Planes
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import BUNDLED, game_of

FIELDS = ("observation", "action_mask", "seat", "rewards", "terminated", "truncated")


class Single:
    """One row of a batch, played through the single-state API."""

    def __init__(self, game, seed, number, size):
        self.game, self.seed, self.number, self.size = game, seed, number - size, size
        self.restart()

    def restart(self):
        self.number += self.size
        self.streams = RandomStreams(self.seed, self.number)
        self.settle(self.game.start())

    def settle(self, state):
        while state.is_chance:
            state = state.after(state.sample_action(self.streams))
        self.state = state

    def step(self, action):
        if not self.state.is_over:
            self.settle(self.state.after(action))
        state = self.state
        if state.is_over:
            self.restart()
        return state.payoffs, state.is_over and not state.unfinished, bool(state.unfinished)


def random_actions(step, luck):
    return [luck.choice(np.flatnonzero(mask)) for mask in step.action_mask]


def play_in_lockstep(game, steps, size=2, planes=False, compact=False):
    """Holds a batch to the single-state API at every step. Gives the count of games that ended."""
    batch, luck = rulesrun.to_batch(game, size, seed=7, planes=planes, compact=compact), np.random.default_rng(1)
    encoder, numbers, ended = ObservationEncoder(game), ActionNumbers(game, compact), 0
    lay_out = Planes(encoder).of if planes else lambda vector: vector
    step, singles = batch.reset(), [Single(game, 7, row + 1, size) for row in range(size)]
    for _ in range(steps):
        for row, state in enumerate(each.state for each in singles):
            assert step.seat[row] == (state.seat or 1)
            assert np.flatnonzero(step.action_mask[row]).tolist() == (numbers.legal(state) or [0])
            assert np.array_equal(step.observation[row], lay_out(encoder.observe(state, state.seat or 1)))
        actions = random_actions(step, luck)
        step = batch.step(actions)
        for row, single in enumerate(singles):
            result = step.rewards[row].tolist(), step.terminated[row], step.truncated[row]
            assert result == single.step(numbers.action(single.state, actions[row]))
        ended += step.terminated.sum() + step.truncated.sum()
    return ended


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_every_bundled_game_matches_single_states(path):
    play_in_lockstep(rulesrun.load(path), 25)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["othello", "hanabi", "love_letter", "blackjack", "goofspiel", "liars_dice", "ur"])
def test_whole_games_match_single_states(name):
    game = rulesrun.load(name)
    assert play_in_lockstep(game.changed(players=game.rules.player_counts[-1]), 250) >= 2


def test_compact_numbers_match_single_states():
    play_in_lockstep(rulesrun.load("ur"), 40, compact=True)


def test_finished_games_start_again():
    assert play_in_lockstep(rulesrun.load("tic_tac_toe"), 27, size=5) >= 15


def test_an_unfinished_game_is_truncated():
    game = game_of('game "G"\nplayers 1\nlimit 3 turns\nturn:\n  choose a number from 1 to 2\n')
    batch = rulesrun.to_batch(game, 1)
    batch.reset()
    steps = [batch.step([0]) for _ in range(6)]
    assert [step.truncated[0] for step in steps] == [False, False, True] * 2
    assert not any(step.terminated[0] or step.rewards.any() for step in steps)


@pytest.mark.parametrize("ending", ["you win", "end the turn"])
def test_a_game_that_is_over_before_any_decision_takes_one_step(ending):
    game = game_of(f"""
        game "G"
        players 2
        limit 1 turns
        die d2: 1 to 2
        turn:
            roll d2 as pips
            if pips is 1:
                {ending}
            choose a number from 1 to 3
            your opponent wins
    """)
    assert play_in_lockstep(game, 10) == 20


def test_more_actions_than_there_was_room_for():
    game = game_of("""
        game "G"
        players 1
        counter most = 1
        turn:
            choose a number from 1 to 900 where it <= most
            set most to most * 5
            if most > 900:
                you win
    """)
    assert play_in_lockstep(game, 7) == 2


def same(first, second):
    return all(np.array_equal(getattr(first, name), getattr(second, name)) for name in FIELDS)


@pytest.mark.parametrize("wrong", [-1, 2, 1 << 32, 1 << 40])
def test_an_illegal_action_raises_and_changes_nothing(wrong):
    upset, calm = (rulesrun.to_batch(rulesrun.load("pig"), 4, seed=1) for _ in range(2))
    assert same(upset.reset(), calm.reset())
    for _ in range(5):
        with pytest.raises(ValueError, match=rf"actions\[3\] is {wrong}, which action_mask\[3\] does not allow"):
            upset.step([0, 0, 0, wrong])
        assert same(upset.step([0, 1, 0, 0]), calm.step([0, 1, 0, 0]))


def test_a_fault_names_its_line_and_changes_nothing():
    game = game_of(
        'game "G"\nplayers 1\ncounter n = 0\nturn:\n  choose a number from 0 to 1\n  add 6 / the number to n\n'
    )
    batch = rulesrun.to_batch(game, 2, seed=5)
    batch.reset()
    with pytest.raises(rulesrun.RulesError, match=r":6:.*row 1 \(game 2 of seed 5\)"):
        batch.step([1, 0])
    assert batch.step([1, 1]).observation[:, batch.observation_parts["counter n"]].tolist() == [[6], [6]]


def test_bad_arguments_are_refused():
    game = rulesrun.load("pig")
    batch = rulesrun.to_batch(game, 2)
    with pytest.raises(ValueError, match=r"reset\(\) first"):
        batch.step([0, 0])
    batch.reset()
    for call, fault, message in [
        (lambda: batch.step([0]), ValueError, "one action for each game"),
        (lambda: batch.step([[0], [0]]), ValueError, "one action for each game"),
        (lambda: batch.step([0.5, 0]), TypeError, "whole numbers"),
        (lambda: batch.step(None), TypeError, "whole numbers"),
        (lambda: batch.reset("one"), TypeError, "`seed` is a whole number"),
        (lambda: copy.copy(batch), TypeError, "cannot be pickled or copied"),
        (lambda: rulesrun.to_batch(game, 0), ValueError, "at least 1"),
        (lambda: rulesrun.to_batch(game, 2.5), TypeError, "`size` is a whole number"),
        (lambda: rulesrun.to_batch("pig", 2), TypeError, "takes a game"),
        (lambda: rulesrun.to_batch(game, 2, planes=True), rulesrun.RulesError, "has no grid"),
    ]:
        with pytest.raises(fault, match=message):
            call()


def test_actions_may_be_any_array_of_whole_numbers():
    batch, frozen = rulesrun.to_batch(rulesrun.load("tic_tac_toe"), 2), np.array([4, 5])
    frozen.flags.writeable = False
    batch.reset()
    for actions in (np.array([0, 1], np.uint8), np.array([2, 9, 3, 9], ">i4")[::2], frozen):
        step = batch.step(actions)
    assert [np.flatnonzero(~mask).tolist() for mask in step.action_mask] == [[0, 2, 4], [1, 3, 5]]


def test_a_seed_repeats_and_a_plain_reset_deals_the_next_games():
    game = rulesrun.load("kuhn")
    batch, wide = rulesrun.to_batch(game, 20, seed=3), rulesrun.to_batch(game, 40, seed=3).reset()
    first, second = batch.reset(), batch.reset()
    assert np.array_equal(np.concatenate([first.observation, second.observation]), wide.observation)
    assert not same(first, second)
    assert not same(first, batch.reset(seed=4))
    assert same(first, batch.reset(seed=3))


def test_an_observation_holds_the_seats_own_card_and_not_the_others():
    game = rulesrun.load("kuhn")
    step, seen, deals = rulesrun.to_batch(game, 60, seed=1).reset(), {}, set()
    for row in range(60):
        faces = {card.owner: card.face for card in Single(game, 1, row + 1, 60).state.omniscient_view().cards}
        seen.setdefault(faces[1], set()).add(step.observation[row].tobytes())
        deals.add((faces[1], faces[2]))
    assert len(deals) == 6
    assert [len(each) for each in seen.values()] == [1, 1, 1]
    assert len(set.union(*seen.values())) == 3


def test_planes_show_the_discs_where_they_lie():
    batch = rulesrun.to_batch(rulesrun.load("connect_four"), 1, planes=True)
    batch.reset()
    for row, column in [(5, 3), (4, 3), (5, 0)]:
        step = batch.step([7 * row + column])
    red, yellow, spare_red, spare_yellow = step.observation[0, batch.observation_parts["pieces disc"]]
    assert step.observation.shape[2:] == (6, 7)
    assert (np.argwhere(red).tolist(), np.argwhere(yellow).tolist()) == ([[5, 0], [5, 3]], [[4, 3]])
    assert (set(spare_red.flat), set(spare_yellow.flat)) == ({19}, {20})


@pytest.mark.parametrize(
    "name",
    ["tic_tac_toe", *(pytest.param(each, marks=pytest.mark.slow) for each in ("quoridor", "checkers", "labyrinth"))],
)
def test_planes_match_single_states(name):
    play_in_lockstep(rulesrun.load(name), 12, planes=True)
