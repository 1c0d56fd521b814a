"""The dealer's final totals in Blackjack, against a plain calculation."""

from collections import Counter
from fractions import Fraction

import pytest

import rulesrun
from support.games import take

VALUES = {"ace": 1, "jack": 10, "queen": 10, "king": 10}


def value(face):
    rank = face.split()[1]
    return VALUES.get(rank) or int(rank)


def worth(values):
    return sum(values) + 10 * (1 in values and sum(values) <= 11)


def calculated(held, shoe):
    """The chance of each total of a dealer who draws to 17, without replacement."""
    if worth(held) >= 17:
        return Counter({worth(held): Fraction(1)})
    totals = Counter()
    for drawn, copies in shoe.items():
        for total, chance in calculated([*held, drawn], shoe - Counter([drawn])).items():
            totals[total] += chance * Fraction(copies, shoe.total())
    return totals


def played_out(state):
    """The chance of each total and payoff, when the player stands. Cards of one value are followed only once."""
    if state.is_over:
        total = worth([value(card.face) for card in state.omniscient_view().cards if card.pile == "dealer"])
        return Counter({(total, state.payoffs[0]): 1.0})
    if not state.is_chance:
        return played_out(take(state, "stand"))
    actions, chances, totals = {}, Counter(), Counter()
    for action, chance in state.chances():
        actions[value(state.label(action))] = action
        chances[value(state.label(action))] += chance
    for drawn, action in actions.items():
        for end, chance in played_out(state.after(action)).items():
            totals[end] += chance * chances[drawn]
    return totals


@pytest.mark.parametrize(
    ("packs", "up"),
    [
        (1, "king"),
        *(pytest.param(*each, marks=pytest.mark.slow) for each in [(1, "ace"), (1, "6"), (2, "7"), (8, "9")]),
    ],
)
def test_the_dealer_reaches_each_total_as_often_as_calculated(packs, up):
    faces = ["spades 10", "spades 8", f"hearts {up}"]
    state = take(rulesrun.load("blackjack", 1, {"packs": packs}).start(), *(f"{x} card in the shoe" for x in faces))
    shoe = Counter({n: packs * (16 if n == 10 else 4) for n in range(1, 11)}) - Counter(map(value, faces))
    expected = {
        (total, 2 if total > 21 or total < 18 else 0 if total == 18 else -2): float(chance)
        for total, chance in calculated([value(faces[2])], shoe).items()
    }
    assert dict(played_out(state)) == pytest.approx(expected)
