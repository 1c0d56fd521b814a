"""Two games that differ only in what a seat may not know look the same to that seat."""

import random
from collections import Counter

import pytest

import rulesrun
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.runtime.shared_prefix import SharedPrefix
from support.games import ROOT, game_of, take


def deal(game, faces):
    """Snow White after a shuffle that deals these tokens in turn."""
    return take(game.start(), *(f"{face} token" for face in reversed(faces)))


def test_snow_white_keeps_the_other_hands_from_a_seat():
    """Seats 2 and 3 hold other tokens in the second game, and all that seat 1 sees is kept the same."""
    game, compared, swaps = rulesrun.load("snow_white", players=3), 0, Counter()
    for seed in range(25):
        rng, faces = random.Random(seed), ["Doc", "Grumpy", "Happy", "Sleepy", "Bashful", "Sneezy", "Dopey"]
        faces += ["Animal"] * 2
        rng.shuffle(faces)
        rest = [face for place, face in enumerate(faces) if place % 3]
        rng.shuffle(rest)
        one, other = deal(game, faces), deal(game, [rest.pop() if n % 3 else face for n, face in enumerate(faces)])
        while True:
            assert one.view(1) == other.view(1)
            if one.seat == 1:
                assert [one.label(each) for each in one.actions()] == [other.label(each) for each in other.actions()]
                assert one.sample_action(RandomStreams(seed), 0) == other.sample_action(RandomStreams(seed), 0)
            compared += one.key != other.key
            pair = alike_to_seat_one(one, other, rng, swaps)
            if pair is None or pair[0].is_over:  # The end shows every token.
                break
            one, other = pair
        assert one.view(1).story() == other.view(1).story()
        assert one.omniscient_view().story() != other.omniscient_view().story()
    assert compared > 1000
    assert min(swaps[True], swaps[False]) > 10


def alike_to_seat_one(one, other, rng, swaps):
    """A step of both games: with the same token wherever the rules let seat 1 see it, and else with any."""
    action = rng.choice(one.actions())
    if "token" not in one.label(action):
        return one.after(action), other.after(action)
    if not one.is_chance:  # The mirror shows it to all.
        return next(((one.after(each), other.after(each)) for each in one.actions() if each in other.actions()), None)
    ours, theirs = two_picks(one), two_picks(other)
    seen = "Player 1" in "".join(next(iter(ours)))
    pairs = [(mine, twin) for mine in ours for twin in theirs if mine == twin or not seen]
    if not pairs:
        return None
    swaps[seen] += 1
    mine, twin = rng.choice(pairs)
    return ours[mine], theirs[twin]


def two_picks(state):
    """Every way that an apple's swap can go."""
    halfway = {state.label(first): state.after(first) for first in state.actions()}
    return {(said, now.label(second)): now.after(second) for said, now in halfway.items() for second in now.actions()}


HANDS = """
    game "Hands"
    players 3
    cards card: ace, king, queen x 2
    pile hand per player, seen by its owner
    setup:
        move every card to player.1's hand
        shuffle every card
    turn:
    {}
"""


def hands(script):
    state = game_of(HANDS.format("\n    ".join(f"    {line}" for line in script.split(";")))).start()
    while not state.turns:
        state = state.after(state.actions()[0])
    return state


def faces(state, seat, owner):
    return sorted(card.face or "?" for card in state.view(seat).cards if card.owner == owner)


def test_a_shown_card_does_not_betray_whether_it_was_the_one_drawn():
    state = hands(
        "show every ace card;pick a card in your hand at random;move the card to player.2's hand;choose a player"
    )
    assert faces(state, 3, owner=1) == ["?", "?", "?", "ace"]
    ends = [state.after(action) for action in state.actions()]
    assert len(ends) == 3
    assert ends[0].view(3) == ends[1].view(3) == ends[2].view(3)
    assert [faces(end, 2, owner=2) for end in ends] == [["ace"], ["king"], ["queen"]]


def test_showing_a_twin_does_not_betray_that_there_are_two():
    state = hands("repeat:;    pick a queen card in your hand at random;    show the card")
    for _ in range(3):
        state = state.after(*state.actions())
        assert faces(state, 2, owner=1) == ["?", "?", "?", "queen"]


def test_choosing_from_an_unseen_hand_is_one_option_and_then_chance():
    state = hands("acting as player.2:;    choose a card in player.1's hand;    move the card to your hand")
    assert [state.label(action) for action in state.actions()] == ["unseen card in Player 1's hand"]
    assert sorted(chance * 4 for _, chance in state.after(*state.actions()).chances()) == [1, 1, 2]


def test_dice_under_a_cup_are_seen_by_their_owner_alone():
    start = rulesrun.load(ROOT / "games/liars_dice.rules", options={"dice": 2}).start()
    low, high = take(start, "3", "4", "1", "1"), take(start, "3", "4", "6", "2")
    assert low.view(1) == high.view(1)
    assert (faces(low, 1, owner=1), faces(high, 2, owner=2)) == (["3", "4"], ["2", "6"])


SEALED = """
    game "Sealed"
    players 2
    die d6: 1 to 6
    counter bid per player = 0, seen by its owner
    turn:
        acting as you in secret:
            roll d6 as pips
            choose a number from 1 to 3
            let sum be pips + the number
            set your bid to sum
            choose a number from 1 to 2 as more
            add sum + more to your bid
        let mine be your bid
        choose a number from 1 to 2 as said
        add mine to your bid
"""


@pytest.mark.parametrize("steps", range(1, 5))
def test_what_is_done_in_secret_reaches_nobody_else(steps):
    start = game_of(SEALED).start()
    low, high = take(start, *["1", "1", "1", "2"][:steps]), take(start, *["6", "3", "2", "2"][:steps])
    assert low.view(2) == high.view(2)
    assert low.view() == high.view()
    assert low.view(1) != high.view(1)


def test_a_view_holds_no_way_back_to_the_state():
    state = rulesrun.load("kuhn").start()
    while state.is_chance:
        state = state.after(state.actions()[0])
    waiting = [value for name, value in vars(state.view(1)).items() if name != "game"]
    while waiting:
        value = waiting.pop()
        value = tuple(value._items) if isinstance(value, SharedPrefix) else value
        assert isinstance(value, tuple | int | str | None)
        waiting += value if isinstance(value, tuple) else []
