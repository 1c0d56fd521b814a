"""Rewrites of lists: several players as one subject, and several ways to go."""

import re

from .context import Context, Match, bracketed
from .moving import is_player

_DIRECTIONS = r"orthogonally|diagonally|around|forward|backward|(?:north|south)(?:east|west)?|east|west"


def _players(match: Match, context: Context) -> list[str]:
    """The listed players, or nothing unless each is one definite player."""
    listed = re.split(r", | and ", match["players"])
    definite = all(is_player(each, context) and not re.match(r"(?i)(?:a|another|every|no) ", each) for each in listed)
    return listed if definite else []


def win(match: Match, context: Context) -> str | None:
    """One line, since the first `wins` would end the game."""
    tests = " or ".join(f"it is {bracketed(each)}" for each in _players(match, context))
    return f"every player where ({tests}) wins{match['reason'] or ''}" if tests else None


def act(match: Match, context: Context) -> str | None:
    """A line for each player."""
    verb, _, rest = match["action"].partition(" ")
    verb += "es" if verb.lower() == "miss" else "s"
    return "\n".join(f"{each} {verb} {rest}" for each in _players(match, context)) or None


def either_way(match: Match, context: Context) -> str | None:
    """`or` between two ways joins them, and starts no second test."""
    ways = (match["first"].lower(), match["last"].lower())
    known = all(way in context.game.routes or re.fullmatch(_DIRECTIONS, way) for way in ways)
    return f"going either {match['ways']}" if known else None
