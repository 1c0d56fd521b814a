"""Best play is for games in which whoever chooses knows the position, whatever lies facedown."""

from textwrap import dedent, indent

import pytest

import rulesrun
from rulesrun.interpreter.solver import Unsolvable
from support.games import game_of

BOX = """\
game "Guess"
players 1 to 2
cards card: 1 to 3
pile deck, in order, seen by nobody
pile bag, seen by nobody
pile table
pile hand per player, seen by its owner
counter mark = 0, seen by nobody
die d3: 1 to 3
turn:
"""
GUESS = "choose a number from 1 to 3 as guess"

# A turn that names `guess` and `answer`, and the chance of a right guess.
OPEN = {
    "shuffled and dealt in sight": (
        f"""
        shuffle every card
        deal 1 from every card to table
        deal every spare card among your hand
        {GUESS}
        let answer be the highest number of cards in table
        """,
        1,
    ),
    "drawn from a bag after the guess": (
        f"""
        move every card to bag
        {GUESS}
        pick a card in bag at random
        let answer be the card's number
        """,
        1 / 3,
    ),
    "drawn from a bag and laid out": (
        f"""
        move every card to bag
        pick a card in bag at random
        move the card to table
        {GUESS}
        let answer be the card's number
        """,
        1,
    ),
    "the only card not seen": (
        f"""
        shuffle every card
        deal 2 from every card to your hand
        move every spare card to deck
        {GUESS}
        let answer be the highest number of cards in deck
        """,
        1,
    ),
    "a hidden count of open rolls": (
        f"""
        roll d3 as pips
        set mark to pips
        {GUESS}
        let answer be mark
        """,
        1,
    ),
}
HIDDEN = {
    "a shuffled deck": f"""
        move every card to deck
        shuffle deck
        {GUESS}
        let answer be (the top card in deck)'s number
    """,
    "drawn from a bag before the guess": f"""
        move every card to bag
        pick a card in bag at random
        {GUESS}
        let answer be the card's number
    """,
    "a rival's roll": f"""
        acting as your opponent in secret:
            roll d3 as pips
            set mark to pips
        {GUESS}
        let answer be mark
    """,
    "a rival's choice": f"""
        acting as your opponent in secret:
            choose a number from 1 to 3
            set mark to the number
        {GUESS}
        let answer be mark
    """,
    "a rival's rolls, of no fixed count": f"""
        acting as your opponent in secret:
            roll d3 as pips
            if pips is 3:
                roll d3 as again
                set mark to 1
        say "Guess."
        {GUESS}
        let answer be mark
    """,
}


def guessing(turn):
    ending = "if guess is answer:\n    you win\nyour opponent wins\n"
    return game_of(BOX + indent(dedent(turn).strip() + "\n" + ending, "    "), 2)


@pytest.mark.parametrize("case", OPEN)
def test_what_can_be_seen_or_worked_out_is_no_secret(case):
    turn, share = OPEN[case]
    assert rulesrun.solve(guessing(turn), "best").seats[0].win_share == pytest.approx(share)


@pytest.mark.parametrize("case", HIDDEN)
def test_best_play_never_peeks(case):
    game = guessing(HIDDEN[case])
    with pytest.raises(Unsolvable, match="secrets") as refusal:
        rulesrun.solve(game, "best")
    assert GUESS in game.source.text.splitlines()[refusal.value.diagnostics[0].at.line - 1]


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [("kuhn", 2, {}), ("memory", 1, {"pairs": 2}), ("forest", 2, {}), ("goofspiel", 2, {})],
)
def test_bundled_games_with_secrets_are_refused_as_such(name, players, options):
    with pytest.raises(Unsolvable, match="secrets"):
        rulesrun.solve(rulesrun.load(name, players, options), "best", limit=2_000)
