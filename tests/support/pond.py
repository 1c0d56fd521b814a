"""A small game for tests of the reader, the variants and the checks to change."""

POND = """\
# Frogs hop along a bank.
game "Grüße from the frog's pond"
about "First to the pond."
players 2 to 3: red, blue, green

option bonus = 1 from -5 to 5

pieces frog per player
counter flies per player = 0
die würfel: 1 to 6

board:
    marks: lily, mud
    path bank: 0 to 20
    route forward: bank
    mark 5, 12 with lily
    mark 7 with mud

a space is safe if it is not mud

setup:
    move every frog to bank.0

turn:
    roll würfel as pips
    choose a space from your frog going forward by pips
    move your frog to the space

rule leap when a frog lands on a lily space:
    add bonus to the frog's owner's flies
    you play next

rule stuck when a frog lands on a mud space:
    end the turn

rule pond when a frog lands on bank.20:
    you win

strategy careful:
    in turn:
        prefer a safe space

example "a lily gives another turn":
    then 5
    then bank.5
    expect you are red
"""


def pond(old="", new="", *, more=""):
    """The game with one piece of its text replaced, or with more at its end."""
    assert old in POND
    return (POND.replace(old, new) if old else POND) + more
