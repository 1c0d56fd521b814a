"""Small games whose runs can be worked out on paper, or that go wrong now and then."""

ENGINES = ["native", "reference"]
RAFFLE = """\
game "Raffle"
players 2
limit 2 turns
die d6: 1 to 6
counter turns = 0

turn:
    roll d6 as pips
    if pips <= 2:
        you win
    if pips is 3:
        the game is drawn
    if pips is 4:
        nobody wins
    choose a number from 1 to 2 where it > pips
rule greeting when a turn starts:
    add 1 to turns
rule never when a turn ends if turns > 2:
    you win
"""
ENDLESS = 'game "G"\nplayers 1\ncounter n = 0\nturn:\n    repeat:\n        set n to 1 - n\n'
# Statements that fail when `pips` is 100, and what is then said.
FAULTS = [
    ("move the pawn to lane.(pips)", "no such space"),
    ("set n to pips * 21474837", "2,147,483,647"),
    ("set n to 7 / (pips - 100)", "divides by 0"),
]


def faulty(statement):
    """A game with a statement on line 11."""
    head = 'game "G"\nplayers 1\npieces pawn\ndie d100: 1 to 100\ncounter n = 0\nboard:\n    path lane: 1 to 99\n'
    return f"{head}\nturn:\n    roll d100 as pips\n    {statement}\n    you win\n"
