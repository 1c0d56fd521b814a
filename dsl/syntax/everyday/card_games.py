"""Rewrites for what the rulebooks of card and dice games say: ranks, discards, what dice show, and who goes when."""

import re

from .context import Context, Match, bracketed, unclear
from .vocabulary import singular


def of_a_kind(match: Match, context: Context) -> str | None:
    """`cards of that rank` are `rank cards`."""
    game = context.game
    applies = game.card_kind(match["noun"]) and match["kind"].lower() in game.kinds
    return f"{match['kind']} {match['noun']}" if applies else None


def attribute_of_best(match: Match, context: Context) -> str | None:
    """A thing has just one owner, number or suit, so `with the most` can only pick out the thing."""
    name = match["attribute"].lower()
    if name not in ("owner", "number", "face", "space", *context.game.kinds):
        return None
    return f"the {match['attribute']} of ({match['best']})"


def excepting(match: Match, context: Context) -> str | None:
    """All the cards of a description but those with some word."""
    game = context.game
    word = singular(match["word"], set().union(*game.faces.values())) or singular(match["word"], game.own_words)
    if not word or not any(map(game.card_kind, re.findall(r"\w+", match["cards"]))):
        return None
    return f"({match['cards']} where it is not {match['word'] if word == match['word'].lower() else word})"


def discard_line(cards: str, kind: str, context: Context) -> str:
    """Cards go to the discard pile, or out of play if there is none."""
    piles = (name for name, each in context.game.piles.items() if "discard" in name and each == (kind, False))
    pile = next(piles, "")
    return f"move {cards} to {pile}" if pile else f"take {cards} out of play"


def discards_described(match: Match, context: Context) -> str | None:
    """A whole pile is discarded, or cards in one that need no choosing."""
    game, words = context.game, re.findall(r"\w+", match["cards"].lower())
    kind = next((game.piles[word].cards for word in words if word in game.piles), "")
    return discard_line(match["cards"], kind, context) if kind else None


def passes_round(match: Match, context: Context) -> str | None:
    """Play goes clockwise, which is to the left."""
    pile = singular(match["pile"], context.game.piles)
    way = "clockwise" if match["side"].lower() == "left" else "anticlockwise"
    return f"pass every {pile} {way}" if pile and context.game.piles[pile].per_player else None


def starting_with(match: Match, context: Context) -> str | None:
    """Where the order of play can turn round, the author must say which way is meant."""
    if context.game.can_reverse:
        return None
    return f"for each player from {bracketed(match['first'])} going clockwise by at least 0:"


def _is_handful(noun: str, context: Context) -> bool:
    handfuls = context.game.handfuls
    return bool(singular(noun, handfuls)) or (noun.lower() in ("die", "dice") and len(handfuls) == 1)


def dice_show(match: Match, context: Context) -> str | None:
    """The test of what some dice of a handful show."""
    count, noun, side = match["count"].lower(), match["noun"], match["side"]
    if not _is_handful(noun, context):
        return None
    if count in ("a", "any", "no"):
        return f"(there is {'no' if count == 'no' else 'a'} {side} {noun})"
    if count in ("every", "the"):
        test = f"its number is {side}" if side.isdigit() else f"it is {side}"
        return f"(there is no {noun} where not {test})" if count == "every" else f"(the {noun} is a {side} {noun})"
    if count.isdigit() and count != "0":
        ways = {"that many or more": "at least", "just so many": "exactly"}
        raise unclear(match, {means: f"{bound} {match[0]}" for means, bound in ways.items()})
    return f"there is {count} {side} {noun}"


def total_of_dice(match: Match, context: Context) -> str | None:
    """The sum of what they show."""
    return f"the total number of {match['dice']}" if _is_handful(match["noun"], context) else None
