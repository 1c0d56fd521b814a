"""Generates games whose setup scatters things over a random board, and whose turn only asks about them."""

from textwrap import indent

HEAD = """\
game "Questions"
players 3: red, blue, green
kind suit: hearts, spades
pieces pawn x 4 per player
pieces king per player
pieces dwarf: Doc, Happy
cards card: each suit with 1 to 3, red, blue+2
pile deck, in order
pile hand per player
counter coins per player = 0
counter seeds per space = 0
counter n = 0
counter answer = 0
board:
    marks: apple, pear
    {shape}:
{rows}
    legend:
        | a apple
        | p pear
        | R red
        | B blue
    path lane: {lane}
    path ring: 1 to {ring}
    route forward: lane -> {forward}
    route jump: {jumps}
    route home for red: lane -> ring
    route home for blue: against forward
    route home for green: east, southwest
a space is rich if its seeds > 0 or there is a card on it
a space's side is a space from it going around by 1
a hop is any of:
    a next unoccupied space from your king going east
    an apple space from every pawn of yours going forward by at most 2
a player's wealth is its coins + the count of cards in its hand
setup:
    pick a number from -2 to 3 at random
    set n to the number
    for each king:
        pick a space at random
        move the king to the space
        add the space's row to the king's owner's coins
    repeat 7 times:
        pick a spare pawn at random
        pick a space at random
        move the pawn to the space
        add n to the space's seeds
    pick a space at random
    move Doc to the space
    repeat 2 times:
        pick a spare card at random
        pick a space at random where there is no card on it
        move the card to the space
    repeat 5 times:
        pick a spare card at random
        pick a hand at random
        if n is the card's number:
            turn the card faceup
        if the card is hearts:
            move the card to deck
        otherwise:
            move the card to the hand
    pick a player at random as first
    first plays next
    pick a player at random where it is not first
    if n is 3:
        the player is out
"""

WORDS = {
    "route": [
        "around", "east", "southwest", "forward", "backward", "home", "against home", "jump",
        "either west or northeast",
        "either forward or jump", "either forward or backward", "around freely", "either forward or jump freely",
        "either east or southeast freely", "freely",
    ],
    "how": ["", "", "by 1", "by 2", "by n", "by -1", "by at most n", "by at most 3", "by at least 2", "by at least n"],
    "through": ["", "", "through unoccupied", "through occupied", "through every apple space", "through your pawns"],
    "sort": ["", "", "unoccupied", "occupied", "apple", "rich", "pear unoccupied", "red", "numbered", "ring", "2"],
    "next": ["", "", "next"],
    "one": ["your king", "lane.1", "ring.1", "Doc", "Happy", "red's king"],
    "start": ["{one}", "{one}", "{one}", "your pawns", "{many}", "{many}", "{many}"],
    "many": ["every pawn of an opponent", "every king", "every apple space", "every card"],
    "walk": ["from {start} going {route} {how} {through}"],
    "spaces": [
        "{sort} space", "hop", "space of yours", "{sort} space between {start} and ({start}) going {route}",
        "{next} {sort} space {walk}", "{next} {sort} space {walk}", "{next} {sort} space {walk}",
        "{sort} space {walk} where {of_space}", "{sort} space where {of_space}",
        "{sort} space {walk} with the {most} {measure}", "{sort} space with the {most} {measure}",
    ],
    "most": ["most", "least"],
    "measure": [
        "seeds", "row", "pawns on it", "(its column - its number) mod 3", "distance from it to ({start})",
        "(the longest line of every pawn through it)", "(the count of sides of it)",
    ],
    "of_space": [
        "it is rich", "it is not yours", "there is no pawn of an opponent on it", "its seeds > n", "a king is on it",
        "its row + its column is 4", "there is a pawn from it going {route} {how}", "it is apple or it is occupied",
        "every side of it is unoccupied", "(the longest line of every unoccupied space through it) >= 3",
        "(the count of pawns on it) > 1", "there is a hearts card on it", "(the distance from {start} to it) <= 2",
    ],
    "pieces": [
        "pawn", "pawn of yours", "spare pawn", "blue pawn", "king of an opponent", "dwarf", "pawn on a rich space",
        "pawn on every hop", "{next} pawn {walk}", "{next} king {walk}", "pawn where its row > 1 or it is yours",
        "pawn with the {most} column", "pawn where there is another pawn on it", "king with the {most} row",
    ],
    "cards": [
        "card", "hearts card", "spare card", "card in your hand", "card in every hand", "top card in deck", "n card",
        "top facedown card in deck", "bottom n card", "top spades card",
        "bottom card in deck", "faceup card", "card of yours", "numbered card", "card on a space", "card {walk}",
        "card with the {most} number", "card in an opponent's hand where it is not spades", "card of an opponent",
    ],
    "players": [
        "player", "opponent", "next player", "player from you going clockwise {how}", "player with the {most} wealth",
        "next player from red going anticlockwise", "player where its hand is empty", "player with the {most} coins",
    ],
    "things": ["{spaces}", "{pieces}", "{pieces}", "{cards}", "{cards}", "{players}"],
    "number": [
        "the count of (every {things})", "the count of (every {things})",
        "(1 if (there is a {sort} space {walk}) otherwise 0)",
        "the total seeds of (every {spaces})", "the highest row of (every {pieces})",
        "the lowest number of (every {cards})", "the total wealth of (every {players})",
        "the distance from {start} to (every {spaces}) {through}",
        "the distance from {one} to ({start}) going {route} {through}",
        "the longest line of (every {spaces}) through your king's space",
        "the longest line of every pawn through red's king's space going {route}",
        "(1 if (the longest line of (every {spaces}) through your king's space) >= 2 otherwise 0)",
        "(1 if your king's space is (a {spaces}) otherwise 0)",
    ],
    "question": [
        "choose a {spaces}", "choose a {spaces}", "choose a {pieces}", "choose a {players}",
        "set answer to {number}", "set answer to {number}", "set answer to {number}",
        "choose:\n    (a {pieces}) as mover\n    a {next} {sort} space from mover going {route} {how} {through}",
        "choose:\n    a pawn of yours as mover\n    a {sort} space from mover going {route} by 1",
    ],
}  # fmt: skip


class QueryGameGenerator:
    def __init__(self, random):
        self.random = random

    def __getitem__(self, part):
        return self.random.choice(WORDS[part]).format_map(self)

    def head(self):
        random = self.random
        height, width = random.choice([(2, 2), (3, 4), (5, 5), (4, 9), (9, 8), (12, 12)])
        ring = random.randint(3, 7)
        cells = [
            [random.choice(["_", ".", ".", ".", "a", "a", "p", "Ra", "B2"]) for _ in range(width)]
            for _ in range(height)
        ]
        lane = ["apple", "pear", "red+2", *random.choices(["plain", "apple", "blue", "7"], k=random.randint(1, 5))]
        cells[0][0] = "."
        stops = [*(f"lane.{n + 1}" for n in range(len(lane))), *(f"ring.{n + 1}" for n in range(ring)), "grid.(1, 1)"]
        return HEAD.format(
            shape=random.choice(["grid", "hex"]),
            rows="\n".join(f"        | {' '.join(row)}" for row in cells),
            lane="  ".join(lane),
            ring=ring,
            forward=random.choice(["ring", "ring -> ring", "(ring | grid.(1, 1)) -> lane.2", "(ring.1 | ring.3)"]),
            jumps=", ".join(" -> ".join(random.sample(stops, 2)) for _ in range(3)),
        )

    def game(self, questions):
        """The text of a game, and the question under each label of its turn."""
        asked = {str(n): self["question"] for n in range(questions)}
        actions = "".join(f'"{label}":\n{indent(question, "    ")}\n' for label, question in asked.items())
        return f"{self.head()}turn:\n    choose one:\n{indent(actions, ' ' * 8)}", asked
