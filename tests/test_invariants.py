"""What must hold of every state of every bundled game."""

import pickle
from collections import Counter
from functools import cache
from itertools import islice, pairwise

import pytest

import rulesrun
from rulesrun.dsl import ir
from support.games import BUNDLED, states

LONGEST = 150


@cache
def opening(path, most):
    game = rulesrun.load(path)
    game = game.changed(max(game.rules.player_counts)) if most else game
    return game, list(islice(states(game, seed=5), LONGEST))


@pytest.fixture(
    params=[(path, most) for path in BUNDLED for most in (False, True)], ids=lambda p: f"{p[0].stem}-{p[1]}"
)
def walk(request):
    return opening(*request.param)


def test_probabilities_add_to_one(walk):
    for state in walk[1]:
        assert sum(chance for _, chance in state.chances()) == state.is_chance
        assert all(chance > 0 for _, chance in state.chances())


def test_a_listed_action_applies_and_any_other_is_refused(walk):
    game, played = walk
    for state in played[::7]:
        actions = state.actions()
        assert len(set(actions)) == len(actions) == len({state.label(action) for action in actions})
        assert bool(actions) != state.is_over
        assert state.is_chance or all(0 <= action < game.action_count for action in actions)
        before = state.key, state.turns, state.omniscient_view()
        for action in actions:
            assert state.after(action).history == [*state.history, action]
        for action in ({-1, 0, game.action_count, *(each + 1 for each in actions)} - set(actions)) | {None, "1", 0.0}:
            with pytest.raises(ValueError, match="not one of"):
                state.after(action if action != 0 or 0 not in actions else None)
        assert (state.key, state.turns, state.omniscient_view()) == before
        assert state.actions() == actions


def test_cards_are_neither_lost_nor_doubled(walk):
    game, played = walk
    for store in game.layout.cards.values():
        box = Counter({index: face.copies for index, face in enumerate(store.kind.faces)})
        # Halfway through a shuffle, some faces are still in the bag.
        for state in (each for each in played if not each.is_chance):
            places = state.cells(store.place)
            assert Counter(state.cells(store.face)) == box
            for place, held in enumerate(state.cells(store.contents), game.layout.spare):
                assert held == sum(1 << card for card, where in enumerate(places) if where == place)
            on_board = {where: card + 1 for card, where in enumerate(places) if where < game.layout.spare}
            assert on_board == {at: card for at, card in enumerate(state.cells(store.on) if store.on else []) if card}


def test_pieces_are_neither_lost_nor_doubled(walk):
    game, played = walk
    for kind in game.rules.pieces:
        box = kind.copies * max(len(kind.names), 1) * (game.players if kind.per_player else 1)
        counts = [sum(piece.copies for piece in state.view().pieces if piece.kind == kind.name) for state in played]
        assert counts[0] <= box
        assert all(a >= b for a, b in pairwise(counts))
        assert counts[-1] == box or game.layout.pieces[kind.name].perishable


def test_every_cell_keeps_to_its_bounds(walk):
    game, played = walk
    for state in played[::3]:
        for field in game.program.fields:
            if field in game.program.locals and (state.is_over or field not in state.stop.live):
                assert state.cells(field) == [0]
            else:
                low, high = (0, (1 << field.width) - 1) if field.width else (field.low, field.high)
                assert low <= min(state.cells(field)) <= max(state.cells(field)) <= high, field.name


def test_a_seed_repeats_its_game_and_another_seed_does_not(walk):
    game, played = walk
    copy = pickle.loads(pickle.dumps(played[-1]))
    assert copy.key == played[-1].key
    assert [state.key for state in islice(states(copy.game, seed=5), LONGEST)] == [state.key for state in played]
    others = (list(islice(states(game, seed), 40))[-1].history for seed in range(6, 12))
    assert any(history != played[:40][-1].history for history in others)


def test_a_position_holds_all_that_play_depends_on(walk):
    game, played = walk
    for state, following in pairwise(played):
        play = game.machine.resume(state.key)
        game.machine.apply(
            play, next(each for each in play.legal_actions if each.action == following.last_transition.action)
        )
        assert game.machine.state_vector(play) == following.key


def test_every_seat_can_be_told_every_turn(walk):
    game, played = walk
    for seat in (None, *range(1, game.players + 1)):
        story = [line for line in played[-1].view(seat).story() if not line.startswith("Setup")]
        assert [line.split(".")[0] for line in story] == [str(turn + 1) for turn in range(played[-1].turns)]


@pytest.mark.parametrize("path", BUNDLED, ids=lambda path: path.stem)
def test_the_ir_survives_json_and_every_node_has_a_position(path):
    rules = opening(path, False)[0].rules
    assert ir.Rules.model_validate_json(rules.model_dump_json()) == rules
    lines = {source.file: source.text.count("\n") + 1 for source in rules.sources}
    assert all(1 <= node.at.line <= lines[node.at.file] for node in rules.walk() if isinstance(node, ir.Node))
