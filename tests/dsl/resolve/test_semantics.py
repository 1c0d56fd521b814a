"""What names, `the`, `it` and shorthand forms mean in play."""

from textwrap import dedent, indent

import pytest

from rulesrun.dsl.rulefile import RuleFile
from rulesrun.interpreter.runtime.examples import run_examples
from support.kit import kit

MORE = """
cards action: skip, hearts+0, spades+5, reverse
pieces stone x 2 per player
kind order: skip, reverse
to draw():
    add 1 to pot
"""

# For each: what is done in setup, and then tests that hold.
CASES = {
    "its is the thing moved": (
        "move every red stone to its owner's space",
        ["every red stone is on lane.2"],
    ),
    "its stays the player when the thing moved says it too": (
        "for each player where it is not green:\n    move a spare stone of it to its space",
        ["there is a red stone on lane.2", "there is a blue stone on lane.3"],
    ),
    "a bare it stays the latest thing": (
        "find the start space\nmove Doc to it",
        ["Doc is on lane.1"],
    ),
    "as leaves the noun to the earlier thing": (
        "find the start space\nfind the red space as home\nmove Doc to the space\nmove Happy to home",
        ["Doc is on lane.1", "Happy is on lane.2"],
    ),
    "the with other adjectives is not the latest thing": (
        "find the red space\nmove Doc to the start space",
        ["Doc is on lane.1"],
    ),
    "if there is introduces a thing": (
        "if there is an apple space where it is not blue:\n    move Doc to the space",
        ["Doc is on lane.6"],
    ),
    "if there is leaves an earlier thing alone": (
        "find the start space\nif there is an apple space:\n    move Doc to the space",
        ["Doc is on lane.1"],
    ),
    "a name that the block does not use may match several": (
        "if there is an apple space as fruit where fruit is unoccupied:\n    add 1 to pot",
        ["pot is 1"],
    ),
    "every and a are all and any": (
        "move Doc to lane.6",
        ["a dwarf is spare", "not every dwarf is spare", "every stone is spare", "every dwarf is not on lane.1"],
    ),
    "where in a move": (
        "move every card where its number > 1 to deck\nmove (every card where it is spare) to red's hand",
        ["the count of deck is 4", "the count of cards in your hand is 2"],
    ),
    "numbers as adjectives": (
        "let n be 2\nmove every n card to deck\nmove a spare 3 hearts card to your hand",
        ["the total number of cards in deck is 4", "the card in your hand is 3", "the count of every 0 action is 1"],
    ),
    "counters and options as adjectives": (
        "set pot to 2\nmove every pot card to deck\nmove the goal action to the start space",
        ["the total number of cards in deck is 4", "the spades action is on lane.1"],
    ),
    "a name for a number leaves a built-in adjective alone": (
        "move every card to deck\nmove the 3 hearts card to deck\nlet top be 1\nmove the top card in deck to your hand",
        ["the card in your hand is 3"],
    ),
    "for each takes the seats of a walk nearest first": (
        "for each player from blue going anticlockwise:\n    set pot to pot * 10 + its number",
        ["pot is 132"],
    ),
    "for each takes the spaces of a walk nearest first": (
        "for each space from grid.(3, 3) going either north or west:\n    set pot to pot * 10 + its row",
        ["pot is 2313"],
    ),
    "a card without a number or a suit": (
        "do nothing",
        [
            "the count of numbered actions is 2",
            "the skip action's number is 0",
            "the skip action's order is skip",
            "the skip action's suit is not a suit and the 5 action's suit is a suit",
            "the 5 action's suit is spades",
            "the skip action's suit is not the reverse action's suit",
            "the 5 action is not the skip action's suit",
        ],
    ),
    "a counter of everybody's": (
        "set every player's coins to its number * 10\nadd 1 to every opponent's coins",
        ["red's coins is 10", "blue's coins is 21", "the coins of green is 31"],
    ),
    "things to count after the most": (
        "move every red stone to lane.4\nmove a blue stone to lane.5",
        ["lane.4 is (a space with the most stones on it)", "lane.5 is not (a space with the most stones on it)"],
    ),
    "a bound wherever a sum can stand": (
        "add goal but at most 2 to pot\nrepeat goal but at most 3 times:\n    add 10 to pot\n"
        "move Doc to lane.(pot but at most 6)",
        ["pot is 32", "Doc is on lane.6"],
    ),
    "whose and where, after from": (
        "move a red stone to lane.2\nmove a blue stone to lane.5",
        [
            "lane.1 is a space from a stone of yours going forward by -1",
            "the distance from every stone of an opponent to lane.6 is 1",
            "the distance from every stone to lane.4 going home is 1",
            "the count of (every number from -2 to -1) is 2",
        ],
    ),
    "a sum to subtract": (
        "move every card to your hand\nsubtract 2 * the count of cards in your hand + 1 from pot",
        ["pot is -13"],
    ),
    "next is the first that passes its where, unless in brackets": (
        "move Doc to a next space from lane.1 going forward where it is apple and it is not blue",
        [
            "Doc is on lane.6",
            "the count of ((every next space from lane.1 going forward) where it is apple) is 0",
            "(the next player where it is not blue) is green",
        ],
    ),
    "a pattern in a path": (
        "do nothing",
        ["the count of every road space is 8", "road.5 is mud and road.7 is ice and road.8 is mud"],
    ),
    "a walk of at least 0 begins where it stands": (
        "for each player from blue going clockwise by at least 0:\n    set pot to pot * 10 + its number",
        ["pot is 231"],
    ),
    "top is among those that fit the adjectives after it": (
        "move every card to deck\nmove the 2 hearts card to deck\nmove the 3 spades card to deck",
        ["the top hearts card in deck is 2", "there is no hearts top card in deck"],
    ),
    "cards with no number do not share one": (
        "do nothing",
        [
            "the skip action's number is not the reverse action's number",
            "the 0 action's number is the hearts action's number",
        ],
    ),
    "a word that was introduced is an adjective": (
        "for each suit where it is spades:\n    move every suit card to deck",
        ["the count of deck is 3 and every card in deck is spades"],
    ),
    "empty brackets": ("do draw()\ndo draw", ["pot is 2"]),
    "a word for a piece or a space": (
        "dial mirror as shown\nmove shown to start",
        ["Happy is on lane.1"],
    ),
    "the next player skips those who are out": (
        "blue is out",
        ["the next player is green", "the count of players is 2"],
    ),
    "the last player left": (
        "blue is out\ngreen is out\nadd 1 to the player's coins",
        ["red's coins is 1"],
    ),
    "the next player follows a reversal": (
        "add 1 to the next player's coins\nreverse the order of play\nadd 2 to the next player's coins",
        ["blue's coins is 1", "green's coins is 2"],
    ),
    "going freely turns corners": (
        "move Doc to grid.(1, 2)\nmove Happy to grid.(2, 2)",
        [
            "grid.(2, 3) is a space from grid.(1, 1) going orthogonally freely through occupied",
            "grid.(2, 3) is not a space from grid.(1, 1) going orthogonally through occupied",
            "grid.(3, 3) is not a space from grid.(1, 1) going orthogonally freely through occupied",
            "(the count of spaces from lane.3 going freely by 1) is 2",
            "(the count of spaces from lane.3 going freely) is 6",
        ],
    ),
    "a route made of another backwards": (
        "do nothing",
        ["lane.1 is a space from lane.3 going sideways by 2", "lane.3 is not a space from lane.3 going sideways"],
    ),
    "pieces of several owners each go their own way": (
        "move a red stone to lane.2\nmove a blue stone to lane.5",
        ["(the count of spaces from every stone going home by 1 where it is lane.3 or it is lane.4) is 2"],
    ),
}

BOARD = """\
marks: mud, ice
path road: plain  (mud  ice x 2) x 2  mud
route sideways: forward, against forward
route home for red: forward
route home for blue: against forward
"""


@pytest.mark.parametrize("name", CASES)
def test_meaning(name):
    given, holds = CASES[name]
    expects = "".join(f"    expect {test}\n" for test in holds)
    example = f'example "{name}" with 3 players:\n    given:\n{indent(dedent(given), " " * 8)}\n{expects}'
    (outcome,) = run_examples(RuleFile.from_text(kit("roll d6 as pips", MORE + example, BOARD)))
    assert not outcome.failures, [(each.at.line, each.message, each.hint) for each in outcome.failures]


def test_a_named_piece_lands_by_its_name():
    rule = "rule doc when Doc lands on an apple space:\n    add 1 to pot\n"
    turn = "move Doc to lane.6\nmove Happy to lane.6\nroll d6 as pips"
    (outcome,) = run_examples(RuleFile.from_text(kit(turn, rule + 'example "e":\n    expect pot is 1')))
    assert not outcome.failures
