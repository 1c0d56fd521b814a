"""Writes random card games from a seed, out of statements that move, shuffle, show and choose cards in every way."""

import random
from textwrap import indent

HEAD = """\
game "Cards"
players {players}
limit 10 turns
kind suit: clubs, hearts
cards card: {cards}
pile deck, in order, seen by nobody
pile discards, in order
pile bag, seen by nobody
pile market
pile hand per player, seen by its owner
pile rack per player, in order, seen by its owner
counter pot = 0
board:
    spaces table: plain x 4
setup:
{setup}
turn:
{turn}
rule tally when a turn ends:
    you score (the total number of cards in your hand) + 3 * (the count of hearts cards in market)
rule finish when a round ends if pot > 25:
    every player with the most cards in its hand wins
rule played when a card is played:
{reaction}
strategy keen:
    in turn:
        prefer {liking}
"""
PARTS = {
    "cards": [
        "each suit with 1 to 6", "each suit with 1 to 3 x 3", "each suit with 1 to 2 x 4", "each suit with 1 to 2 x 18",
        "each suit with 1 to 4 x 17",
    ],
    "pile": ["deck", "discards", "bag", "market", "your hand", "your hand", "your rack", "player.2's hand"],
    "stack": ["deck", "discards", "your rack"],
    "some": [
        "{pile}", "{pile}", "every card", "every hearts card", "(every card in {pile} where its number > 1)",
        "(every card where it is in {pile} or it is in {pile})", "(every card on a space)",
    ],
    "one": [
        "choose a card in {pile} as NAME", "choose a card in your hand as NAME",
        "choose a card as NAME", "choose a top card as NAME", "choose a card on a space as NAME",
        "pick a clubs card at random as NAME", "pick a card in {pile} at random as NAME",
    ],
    "use": [
        "move NAME to {pile}", "move NAME to {pile}", "move NAME under {stack}", "play NAME to {pile}", "show NAME",
        "show NAME to you", "turn NAME faceup", "add NAME's number to pot", "shuffle {some}\n{use}", "{use}\n{use}",
        "pick a card at random as NAMEx\nswap NAME with NAMEx", "{plain}\n{use}", "take NAME off the board",
        "if there is a top card in discards as NAMEy:\n    swap NAME with NAMEy",
    ],
    "plain": [
        "shuffle {some}", "shuffle deck", "move {some} to {pile}", "move {some} to {pile}", "move {some} under {stack}",
        "deal 2 from {some} to {pile}", "deal 2 from deck to every hand", "deal 1 from {pile} to your hand",
        "deal 1 from {pile} to (every space where there is no card on it)", "turn {some} facedown", "show {some}",
        "turn every card in {pile} faceup", "take (every card in {pile}) off the board", "pass every hand clockwise",
        "add (the count of top hearts cards) to pot", "add (the total number of cards on a space) to pot",
    ],
    "step": [
        "{plain}", "{plain}", "{one}\n{use}", "{one}\n{use}", "{one}\n{use}",
        "choose up to 2 cards in {stack} as NAME\nshuffle {some}\nmove NAME to {pile}",
        "choose up to 2 cards in your hand as NAME\nmove NAME to {pile}",
        "for each card in {stack} as NAME where its number is 1:\n    shuffle {some}\n    move NAME to {pile}",
        "for each card in your hand as NAME:\n    move NAME to {pile}\n    add NAME's number to pot",
        "choose a card in your hand as NAME\nrepeat 2 times:\n    move NAME to {pile}",
        "if there is a top card in discards as NAME:\n"
        "    add (the count of cards in {pile} where its suit is NAME's suit) to pot",
        "pick a card in market at random as NAME\ntake NAME out of play",
    ],
    "reaction": [
        "add 1 to pot", "shuffle {some}\nadd the card's number to pot", "{plain}", "move the card to {pile}",
        "shuffle {some}\nchoose a card in your hand as more\nplay more to bag\nmove the card to {pile}",
    ],
    "liking": ["an untried card", "a card in your hand with the most number", "a card in market with the most number"],
}  # fmt: skip


class _Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def __getitem__(self, part):
        return self.random.choice(PARTS[part]).format_map(self)


def card_game(seed):
    writer = _Writer(seed)
    steps = [writer["step"].replace("NAME", f"name{n}") for n in range(writer.random.randint(2, 4))]
    setup = ["move every card to deck", "shuffle deck", "deal 3 from deck to every hand", "deal 3 from deck to bag"]
    setup = [*setup, "deal 3 from deck to market", "deal 2 from deck to discards", writer["plain"]]
    turn = [*(f"do step{n}" for n in range(len(steps))), "choose a card in your hand", "move the card to discards"]
    text = HEAD.format(
        players=writer.random.choice([2, 3]),
        cards=writer["cards"],
        liking=writer["liking"],
        reaction=indent(writer["reaction"], "    "),
        setup=indent("\n".join(setup), "    "),
        turn=indent("\n".join(turn), "    "),
    )
    return text + "".join(f"to step{n}:\n{indent(step, '    ')}\n" for n, step in enumerate(steps))
