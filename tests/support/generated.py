"""Hypothesis writes whole games that load, out of statements that make sense together."""

from textwrap import indent

from hypothesis import strategies as st

HEAD = """\
game "Generated"
players {players}
limit 12 turns
pieces pawn x 3 per player
pieces king per player
cards card: 1 to 4
pile deck, in order, seen by nobody
pile hand per player, seen by its owner
counter coins per player = 1
counter pot = 0
die d6: 1 x 2, 2, 3, 6 x 3
board:
    marks: apple
    {shape} {rows} by {columns}
    path ring: 1 to 5
    route forward: ring -> ring
    mark ring.2, grid.(1, 2) with apple
setup:
    move every card to deck
    shuffle deck
    for each player:
        pick a space at random
        move the player's king to the space
        pick an unoccupied space at random as home
        move a spare pawn of the player to home
"""
WORDS = {
    "route": ["around", "east", "southwest", "forward", "either west or northeast", "against forward"],
    "how": ["", "by 1", "by 2", "by pips", "by at most pips", "by at least 2", "by (pips - 3)"],
    "through": ["", "", "through unoccupied", "through occupied"],
    "kind": ["", "unoccupied", "occupied", "next unoccupied", "next occupied", "apple"],
    "start": ["your king", "your king", "your pawns", "every apple space"],
    "spaces": ["{kind} space from {start} going {route} {how} {through}"],
    "number": [
        "pips", "pot", "your coins", "3", "({number} + {number})", "({number} - {number})", "({number} * {number})",
        "({number} / pips)", "({number} mod 4)", "(the count of cards in your hand)", "(the count of {spaces})",
        "(the distance from your king to ring.1)", "(the total coins of every player)", "(12 / {number})",
        "(the longest line of your pawns through your king's space)", "(the count of pawns on apple spaces)",
    ],
    "test": ["{number} > {number}", "{number} is 2", "there is a {spaces}", "there is no card in your hand"],
    "step": [
        "add {number} to pot", "set your coins to {number}", "you score {number}", "move your king to ring.(pips)",
        "choose a {spaces}\nmove your king to the space",
        "pick a {spaces} at random\nif there is a spare pawn of yours as fresh:\n    move fresh to the space",
        "choose:\n    a pawn of yours\n    a {kind} space from the pawn going {route} {how}\n"
        "move the pawn to the space",
        "deal 1 from deck to your hand", "choose a card in your hand\nmove the card under deck", "shuffle deck",
        "choose a number from 1 to 3\nadd the number to pot", "you play next", "you miss a turn",
        "reverse the order of play", "end the turn",
    ],
    "ending": ["you win", "the game is drawn", "nobody wins", "you are out", "every player with the most coins wins"],
    "reaction": ["add 1 to pot", "move the king to ring.2", "end the turn", "you win", "take the king off the board"],
    "liking": ["an untried space", "an apple space", "a space with the least distance from it to ring.3"],
}  # fmt: skip


class Filler:
    """Fills in each {part} of a phrase with one of `WORDS`."""

    def __init__(self, draw):
        self.draw, self.depth = draw, 0

    def __getitem__(self, part):
        self.depth += 1
        phrases = WORDS[part][:4] if self.depth > 3 else WORDS[part]
        phrase = self.draw(st.sampled_from(phrases)).format_map(self)
        self.depth -= 1
        return phrase


@st.composite
def games(draw):
    """The text of a game."""
    fill, size = Filler(draw), st.sampled_from([2, 3, 7, 10, 13])
    heads = ["if {test}:", "if pips > 0:", "repeat 2 times:", "for each opponent:"]
    steps = [
        draw(st.sampled_from(heads)).format_map(fill) + "\n" + indent(fill["step"], "    ")
        for _ in range(draw(st.integers(1, 4)))
    ]
    turn = [
        "roll d6 as pips",
        *steps,
        "if {test}:\n    {ending}".format_map(fill),
        "choose a {spaces}\nmove your king to the space".format_map(fill),
    ]
    shape = draw(st.sampled_from(["grid", "hex grid"]))
    head = HEAD.format(players=draw(st.integers(1, 4)), shape=shape, rows=draw(size), columns=draw(size))
    tail = "rule bite when a king lands on an apple space:\n    {reaction}\n"
    tail += "strategy keen:\n    in turn:\n        prefer {liking}\n"
    return head + "turn:\n" + indent("\n".join(turn), "    ") + "\n" + tail.format_map(fill)
