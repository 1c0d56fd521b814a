"""A choice among sets against plain enumeration: each distinct set is offered once, and its number tells nothing."""

import random
from collections import Counter
from itertools import combinations

import pytest

import rulesrun
from rulesrun.dsl.diagnostics import RulesError
from rulesrun.interpreter.core.subset_numbering import SubsetNumbering
from rulesrun.interpreter.core.verifier import verify
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import game_of, take

SIZES = {
    "3": lambda size: size == 3,
    "exactly wanted": lambda size: size == 2,
    "up to 2": lambda size: size <= 2,
    "up to (wanted but at most 4)": lambda size: size <= 2,
    "at least 7": lambda size: size >= 7,
    "any": lambda size: True,
}


def dealt(choice, hand=9, cards="(1 to 7) x 2", more=""):
    return game_of(f"""
        game "Sets"
        players 2
        cards card: {cards}
        pile deck, in order, seen by nobody
        pile hand per player, seen by its owner
        pile heap, seen by nobody
        counter wanted = 2
        setup:
            move every card to deck
            shuffle deck
            deal {hand} from deck to your hand
        turn:
            choose {choice}
            you score the total number of them
            move them to heap
            you win
        {more}
    """)


def first_decision(game, seed):
    state, streams = game.start(), RandomStreams(seed)
    while state.is_chance:
        state = state.after(state.sample_action(streams))
    return state


def numbers_in(state, pile):
    return tuple(sorted(int(each.face) for each in state.omniscient_view().cards if each.pile == pile))


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("where", ["", " where their total number mod 3 is 0"])
def test_each_distinct_set_is_one_action(size, where):
    game = dealt(f"{size} cards in your hand{where}")
    verify(game.program)
    for seed in range(2):
        state = first_decision(game, seed)
        hand = numbers_in(state, "hand")
        subsets = {each for n in range(10) if SIZES[size](n) for each in combinations(hand, n)}
        found = {action: numbers_in(state.after(action), "heap") for action in state.actions()}
        assert len(found) == len(state.actions())
        assert sorted(found.values()) == sorted(each for each in subsets if not where or sum(each) % 3 == 0)
        for action, taken in found.items():
            assert state.label(action) == (f"{', '.join(map(str, taken))} in Player 1's hand" if taken else "no cards")
            assert state.view(1).label(action) == state.label(action)


@pytest.mark.parametrize("size", ["2", "any"])
def test_machine_code_takes_each_distinct_set_equally_often(size):
    """From eight 0s and a 9, there are as many distinct sets with the 9 as without it."""
    game = dealt(f"{size} cards in your hand", cards="0 x 8, 9")
    assert rulesrun.simulate(game, games=4000, seed=1, bots=["random"]).seats[0].payoff == pytest.approx(4.5, abs=0.3)


def test_numbers_depend_only_on_what_the_chooser_sees_and_others_see_nothing():
    game = dealt("2 cards in your hand", hand=3, cards="(1 to 3) x 2")
    by_hand, onlookers = {}, set()
    for seed in range(60):
        state = first_decision(game, seed)
        meanings = [(action, numbers_in(state.after(action), "heap")) for action in state.actions()]
        assert by_hand.setdefault(numbers_in(state, "hand"), meanings) == meanings
        onlookers |= {(state.view(2), state.after(action).view(2).cards) for action in state.actions()}
        assert not state.view(2).offered
        assert "number" not in state.after(state.actions()[0]).view(2).story()[-1]
    assert len(by_hand) == 7 and len(onlookers) == 1


def test_chance_draws_unseen_cards_evenly():
    game = game_of("""
        game "Blind"
        players 1
        cards card: 1 x 2, 10
        pile bag, seen by nobody
        setup:
            move every card to bag
        turn:
            choose 2 cards in bag
            you score their total number
            you win
    """)
    assert rulesrun.solve(game, bots=["random"]).seats[0].payoff == pytest.approx(2 / 3 * 11 + 1 / 3 * 2)


@pytest.mark.parametrize(("slots", "size"), [(9, 1), (12, 3), (10, 6)])
def test_ranks_number_the_small_sets_without_gaps(slots, size):
    numbering = SubsetNumbering(slots, size)
    subsets = [list(each) for n in range(size + 1) for each in combinations(range(slots), n)]
    numbers = [sum(numbering.term(nth, slot) for nth, slot in enumerate(each)) for each in subsets]
    assert sorted(numbers) == list(range(numbering.total))
    assert list(map(numbering.decode, numbers)) == subsets


def test_too_many_things_for_a_set_of_any_size_is_an_error_with_a_way_out():
    with pytest.raises(RulesError, match="more than 16 things") as raised:
        first_decision(dealt("any cards in your hand", hand=17, cards="1 to 20"), 1)
    assert "up to 3" in raised.value.diagnostics[0].hint
    assert len(first_decision(dealt("2 cards in your hand", hand=60, cards="1 to 70"), 1).actions()) == 60 * 59 // 2


def test_strategies_and_search_prefer_sets():
    advice = "strategy high:\n            in turn:\n                prefer cards with the most total number"
    game = dealt("3 cards in your hand", hand=5, more=advice)
    for bot in ("high", "search"):
        result = rulesrun.simulate(dealt("3 cards in your hand", 5, "1 to 5", advice), games=2, bots=[bot, "random"])
        assert result.seats[0].payoff == 3 + 4 + 5
    state = first_decision(game, 1)
    taken = state.after(state.sample_action(RandomStreams(1), 0))
    assert numbers_in(taken, "heap") == numbers_in(state, "hand")[-3:]


def test_a_name_before_a_noun_still_means_its_number():
    state = game_of("""
        game "Gifts"
        players 1
        cards card: 1 to 4
        pile hand
        counter gifts = 2
        turn:
            move every card to hand
            choose gifts cards in hand
            you win
    """).start()
    assert list(map(state.label, state.actions())) == ["number 2 card in the hand"]


def test_an_authors_own_any_keeps_its_meaning():
    state = game_of("""
        game "Wild"
        players 1
        cards card: any, one, two
        pile hand
        a wild is any cards
        setup:
            move every card to hand
        turn:
            choose any cards in hand
            choose a wild
            you win
    """).start()
    assert len(state.actions()) == len(state.after(state.actions()[0]).actions()) == 1


def test_the_order_of_a_throw_makes_no_difference():
    start = rulesrun.load("yahtzee").start()
    one, other = take(start, *"52413", "2, 5", *"611"), take(start, *"22556", "2, 5", *"161")
    assert one.key == other.key
    assert one.view().dice == (("cube", (1, 1, 2, 5, 6)),)
    assert "rolls 5, 2, 4, 1, 3, chooses 2 and 5, then rolls 6, 1, 1" in one.view().story()[-1]


def least_left(cards):
    """By trying every meld."""
    melds = [
        Counter(each)
        for size in range(2, len(cards) + 1)
        for each in set(combinations(cards, size))
        if len(set(each)) == 1 or (size >= 3 and list(each) == list(range(each[0], each[0] + size)))
    ]
    return min([sum(cards), *(least_left(sorted((Counter(cards) - each).elements())) for each in melds)])


def test_the_best_split_of_a_long_hand():
    game = game_of("""
        game "Melds"
        players 1
        cards card: (1 to 18) x 2
        pile deck
        pile hand
        a meld is any of:
            at least 2 cards with the same number
            at least 3 consecutive cards
        turn:
            move every card to deck
            repeat 12 times:
                pick a card in deck at random
                move the card to hand
            you score the least total number left after taking melds from hand
            you win
    """)
    luck = random.Random(1)
    for _ in range(3):
        state = game.start()
        while not state.is_over:
            state = state.after(luck.choice(state.actions()))
        assert state.payoffs == [least_left(list(numbers_in(state, "hand")))]
