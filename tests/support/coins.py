"""Games so small that their odds can be worked out on paper."""

from support.games import game_of

# Each in turn wins on a throw of at most `hits`, with chance p = hits / 10. The mean length is 1 / p, and of two
# players the first wins 1 / (2 - p). With `other` it is the same game on another die, so the luck is not shared.
RACE = """
game "Race"
players 1 to 3
option hits = 3 from 1 to 10
option other = no
die first_die: 1 to 10
die second_die: 1 to 10
turn:
    if other:
        roll second_die as pips
        if pips <= hits:
            you win
    otherwise:
        roll first_die as pips
        if pips <= hits:
            you win
"""

# `shift` changes which faces win, but not how many: every setting has the same odds, on partly the same luck.
SPIN = """
game "Spin"
players 2
option shift = 0 from 0 to 19
die d20: 0 to 19
turn:
    roll d20 as pips
    if pips >= shift and pips < shift + 5 or pips + 20 < shift + 5:
        you win
"""


def race(players=2, **options):
    return game_of(RACE, players, **options)


def one_turn(body, players=2, head="", **options):
    """A game whose turn is a throw of a die as `pips`, and then some lines."""
    lines = "".join(f"    {line}\n" for line in ["roll d10 as pips", *body.splitlines()])
    return game_of(f'game "Test"\nplayers {players}\ndie d10: 1 to 10\n{head}\nturn:\n{lines}', **options)
