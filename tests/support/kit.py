"""A game with one of each kind of component, for testing a few lines of rules at a time."""

from textwrap import dedent, indent

from rulesrun.dsl.rulefile import RuleFile

KIT = """\
game "Kit"
players 2 to 3: red, blue, green
option goal = 5 from 1 to 9
option gentle = no
option pace = slow from slow, fast
kind suit: hearts, spades
pieces pawn x 2 per player
pieces dwarf: Doc, Happy
cards card: each suit with 1 to 3
cards token: each dwarf
pile deck, in order, seen by nobody
pile hand per player, seen by its owner
pile bag of tokens
counter coins per player = 0
counter pot = 0
counter crowned per pawn = no
die d6: 1 to 6
wheel mirror: Doc, Happy
"""

BOARD = """\
board:
    marks: apple, start
    path lane: start  red  blue+apple  plain  plain  apple
    grid 3 by 3
    route forward: lane
"""


def kit(turn="do nothing", more="", board=""):
    """The text of a game with this turn, more declarations, and more lines on its board."""
    lines = [KIT, BOARD, indent(dedent(board), "    "), "\nturn:\n", indent(dedent(turn), "    "), "\n", dedent(more)]
    return "".join(lines) + "\n"


def rules_of(text, players=None, **options):
    return RuleFile.from_text(text, "kit.rules").rules(players, options)
