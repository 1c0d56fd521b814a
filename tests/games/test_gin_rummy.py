"""Gin Rummy in lockstep with OpenSpiel's, and its least deadwood against OpenSpiel's own."""

import random
import re

import pyspiel
import pytest

import rulesrun
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from support.games import game_of, take

SUITS = ["spades", "clubs", "diamonds", "hearts"]
TAKE, DRAW, PASS, KNOCK, FIRST_MELD = range(52, 57)
ACTIONS = {"take": TAKE, "draw": DRAW, "pass": PASS}
UTILS = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)


def cards_in(text):
    return [
        13 * SUITS.index(suit) + int(number) - 1 for suit, number in re.findall(rf"({'|'.join(SUITS)}) (\d+)", text)
    ]


def pile(state, name, owner=None):
    cards = state.omniscient_view().cards
    return cards_in(" ".join(each.face for each in cards if (each.pile, each.owner) == (name, owner)))


def lay(theirs, meld):
    """OpenSpiel's melds have at most five cards, so a longer run is laid as several."""
    meld = sorted(meld)
    while meld:
        part, meld = (meld, []) if len(meld) <= 5 else (meld[:3], meld[3:])
        action = FIRST_MELD + UTILS.meld_to_int(part)
        assert action in theirs.legal_actions()
        theirs.apply_action(action)


def play_out_the_knock(ours, theirs, luck):
    knocker = theirs.current_player() + 1
    while ours.seat == knocker:
        action = luck.choice(ours.actions())
        lay(theirs, cards_in(ours.label(action)))
        ours = ours.after(action)
    theirs.apply_action(PASS)
    laid_off = set()
    while len(ours.actions()) > 1:
        offered = take(ours, "lay off")
        cards = {each: cards_in(offered.label(each))[0] for each in offered.actions()}
        # OpenSpiel lets a run grow by only two cards at an end, where the game itself has no limit.
        cards = {
            each: card
            for each, card in cards.items()
            if card in theirs.legal_actions() or not any({card + by, card + 2 * by} <= laid_off for by in (-1, 1))
        }
        assert set(cards.values()) == set(theirs.legal_actions()) - {PASS}
        if not cards:
            break
        action = luck.choice(list(cards))
        theirs.apply_action(cards[action])
        laid_off.add(cards[action])
        ours = offered.after(action)
    ours = take(ours, "done")
    if "Layoff" in str(theirs).split("Phase: ")[1].split()[0]:
        assert theirs.legal_actions() == [PASS]
        theirs.apply_action(PASS)
    for meld in UTILS.best_meld_group(pile(ours, "hand", 3 - knocker)):
        lay(theirs, meld)
    theirs.apply_action(PASS)
    return ours


def play_a_hand(game, seed, carelessness):
    ours, theirs = game.start(), pyspiel.load_game("gin_rummy").new_initial_state()
    streams, luck = RandomStreams(seed), random.Random(seed)

    def choose(state):
        return state.sample_action(streams, None if luck.random() < carelessness else 0)

    while ours.is_chance:
        ours = ours.after(ours.sample_action(streams))
    for card in (*pile(ours, "hand", 1), *pile(ours, "hand", 2), *pile(ours, "discards")):
        theirs.apply_action(card)
    while not ours.is_over:
        assert ours.seat == theirs.current_player() + 1
        at_wall, top = len(pile(ours, "stock")) == 2, pile(ours, "stock")[-1]
        legal = theirs.legal_actions()
        if not at_wall:
            assert sorted(ACTIONS[ours.label(each)] for each in ours.actions()) == legal
        label = ("take" if KNOCK in legal else "pass") if at_wall else ours.label(choose(ours))
        ours = take(ours, label)
        theirs.apply_action(KNOCK if at_wall and label == "take" else ACTIONS[label])
        if theirs.is_terminal() and not ours.is_over:
            pytest.skip("OpenSpiel gives up a hand after 50 upcards")
        if label == "pass":
            continue
        if label == "draw":
            theirs.apply_action(top)
        after = {cards_in(ours.label(each))[0]: ours.after(each) for each in ours.actions()}
        knocking = sorted(card for card, state in after.items() if len(state.actions()) == 2)
        if at_wall:
            assert knocking == theirs.legal_actions()
        else:
            assert sorted(after) + [KNOCK] * bool(knocking) == theirs.legal_actions()
            assert not knocking or knocking == theirs.child(KNOCK).legal_actions()
        card = luck.choice(knocking) if at_wall else cards_in(ours.label(choose(ours)))[0]
        if card in knocking:
            for action in [KNOCK] * (not at_wall) + [card]:
                theirs.apply_action(action)
            ours = play_out_the_knock(take(after[card], "knock"), theirs, luck)
        else:
            ours = take(after[card], "play on")
            theirs.apply_action(card)
    assert theirs.is_terminal()
    assert ours.payoffs == theirs.returns()
    return ours.payoffs[0]


@pytest.mark.parametrize("hands", [3, pytest.param(60, marks=pytest.mark.slow)])
def test_lockstep(hands):
    game = rulesrun.load("gin_rummy", options={"hands": 1})
    results = [play_a_hand(game, seed, carelessness=[0, 0.1, 0.5][seed % 3]) for seed in range(hands)]
    assert any(results)


@pytest.mark.parametrize("hands", [40, pytest.param(500, marks=pytest.mark.slow)])
def test_the_least_deadwood_of_hands_rich_in_melds(hands):
    game = game_of("""
        variant "Count the deadwood" of "gin_rummy"
        replace setup:
            move every card where its number <= 5 to stock
            repeat 10 times:
                pick a card in stock at random
                move the card to your hand
        replace turn:
            you score your hand's deadwood
            you win
    """)
    start = game.start()
    for seed in range(hands):
        state, streams = start, RandomStreams(seed)
        while not state.is_over:
            state = state.after(state.sample_action(streams))
        assert state.payoffs[0] == UTILS.min_deadwood(pile(state, "hand", 1))
