"""Labyrinth against a plain referee, which is told the opening position and then keeps its own."""

import random

import pytest

import rulesrun
from rulesrun.interpreter.runtime.observations import OMNISCIENT
from rulesrun.interpreter.runtime.random_streams import RandomStreams
from rulesrun.interpreter.runtime.view import build_view

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
OPPOSITE = dict(zip("NESW", "SWNE", strict=True))
FIXED = """
    ES:     ESW:book   ESW:coins   SW:
    NES:scroll NES:crown  ESW:keys    NSW:skull
    NES:ring NEW:chest NSW:gem     NSW:axe
    NE:     NEW:lantern NEW:cup  NW:
"""
HOMES = [(1, 1), (7, 7), (1, 7), (7, 1)]
TEES = {"bat", "dragon", "ghost", "genie", "fairy", "troll"}
ROWS = [[(n, k) for k in range(1, 8)] for n in (2, 4, 6)] + [[(k, n) for k in range(1, 8)] for n in (2, 4, 6)]
PUSHES = {row[0]: row for each in ROWS for row in (each, each[::-1])}


def turned(sides, quarters):
    return {"NESW"[("NESW".index(side) + quarters) % 4] for side in sides}


def place_of(space):
    return space // 7 + 1, space % 7 + 1


def tiles_in(view):
    """The open sides and the name of each loose tile by its place, which is None for the spare one."""
    facings = {holder: value for name, holder, value in view.counters if name == "facing"}
    return {
        None if card.space is None else place_of(card.space): (
            turned("NS" if card.face == "straight" else "NEW" if card.face in TEES else "NE", facings[index]),
            card.face,
        )
        for index, card in enumerate(view.cards)
        if card.kind == "tile"
    }


class Referee:
    def __init__(self, view, players):
        fixed = [each.split(":") for each in FIXED.split()]
        self.fixed = {(n // 4 * 2 + 1, n % 4 * 2 + 1): (set(sides), name) for n, (sides, name) in enumerate(fixed)}
        self.loose, self.pawns, self.barred = tiles_in(view), HOMES[:players], None
        self.quests = [
            [card.face for pile in ("stack", "goal") for card in view.cards if (card.pile, card.owner) == (pile, seat)]
            for seat in range(1, players + 1)
        ]

    def push(self, gate, quarters):
        row, (sides, name) = PUSHES[gate], self.loose[None]
        tiles = [(turned(sides, quarters), name), *(self.loose[place] for place in row)]
        self.loose |= dict(zip([*row, None], tiles, strict=True))
        self.pawns = [row[(row.index(pawn) + 1) % 7] if pawn in row else pawn for pawn in self.pawns]
        self.barred = row[-1]

    def reachable(self, seat):
        maze, found = self.fixed | self.loose, [self.pawns[seat]]
        for row, column in found:
            for side in maze[row, column][0]:
                beyond = row + STEPS[side][0], column + STEPS[side][1]
                if beyond in maze and OPPOSITE[side] in maze[beyond][0] and beyond not in found:
                    found.append(beyond)
        return set(found)

    def is_target(self, seat, place):
        quest = self.quests[seat]
        return (self.fixed | self.loose)[place][1] == quest[-1] if quest else place == HOMES[seat]

    def walk(self, seat, place):
        """Returns whether the walk wins."""
        self.pawns[seat] = place
        if not self.is_target(seat, place):
            return False
        return not (self.quests[seat] and self.quests[seat].pop())


def offered(state):
    operands = {action: state.game.labels.decode_action(action, chance=False)[1] for action in state.actions()}
    return {(place_of(space), *rest): action for action, (space, *rest) in operands.items()}


@pytest.mark.parametrize(
    ("players", "treasures", "seed"),
    [(3, 2, 0), *(pytest.param(n, 12, seed, marks=pytest.mark.slow) for n in (2, 3, 4) for seed in range(4))],
)
def test_every_choice_and_the_winner_are_the_referees(players, treasures, seed):
    state, streams = rulesrun.load("labyrinth", players, {"treasures": treasures}).start(), RandomStreams(seed)
    while state.is_chance:
        state = state.after(state.sample_action(streams))
    referee, chance, seat = Referee(build_view(state, OMNISCIENT), players), random.Random(seed), 0
    assert len(referee.loose) == 34
    assert {len(each) for each in referee.quests} == {min(treasures, 24 // players)}
    while True:
        pushes = offered(state)
        assert state.seat == seat + 1
        assert set(pushes) == {(gate, n) for gate in PUSHES if gate != referee.barred for n in range(4)}
        push = chance.choice(list(pushes))
        state = state.after(pushes[push])
        referee.push(*push)
        assert tiles_in(state.view()) == referee.loose
        walks, places = offered(state), referee.reachable(seat)
        assert {place for (place,) in walks} == places
        place = next((each for each in places if referee.is_target(seat, each)), chance.choice(sorted(places)))
        state = state.after(walks[place,])
        if referee.walk(seat, place):
            break
        seat = (seat + 1) % players
    assert list(state.winners) == [seat + 1]


def test_a_variant_cannot_put_a_statement_among_the_parts_of_the_push():
    with pytest.raises(rulesrun.RulesError, match="has no line like"):
        rulesrun.loads('variant "V" of "labyrinth"\nextend turn after a gate space:\n    do nothing\n')
