"""Rewrites about where things stand: the start, marked spaces, who is in front, and the end of the track."""

import re

from .context import Context, Match, UnclearError, bracketed, for_one, owned
from .moving import piece_of
from .things import leader
from .vocabulary import singular


def either_mark(match: Match, context: Context) -> str | None:
    """A space with any of some marks."""
    marks = re.findall(r"(?:^|,? or |, )(?:a |the )?(\w+)", match["list"])
    if not all(mark.lower() in context.game.marks for mark in marks):
        return None
    return f"on (a space where {' or '.join(f'it is {mark}' for mark in marks)})"


def the_start(match: Match, context: Context) -> str | None:
    """Where setup puts the players' pieces, if nothing is called `start`."""
    game = context.game
    start = game.start_of(game.own_piece) if game.own_piece else ""
    return f"on {start}" if start and "its owner" not in start and not game.declares("start") else None


def in_marked_space(match: Match, context: Context) -> str | None:
    """A piece `in` or `from` your yard is on your yard space."""
    game, mark = context.game, match["mark"].lower()
    if mark not in game.marks or mark in game.piles or mark in game.paths or not game.piece_kind(match["noun"]):
        return None
    return f"{match['noun']} on {match['whose']} {mark} space"


def owned_space(match: Match, context: Context) -> str | None:
    """`to red's yard` and `is in your yard` are about that player's yard space."""
    game, mark = context.game, match["mark"].lower()
    if mark not in game.marks or mark in game.piles or mark in game.paths or mark in game.counters:
        return None
    return f"{'to' if match['small'].lower() == 'to' else 'on'} {match['whose']} {mark} space"


def one_of(match: Match, context: Context) -> str | None:
    """One of a player's pieces, which is your choice."""
    kind = singular(match["noun"], context.game.pieces)
    if not kind:
        return None
    whose = match["whose"].removesuffix("'s")
    piece = f"a {kind} of {'yours' if whose.lower() == 'your' else f'({whose})'}"
    return for_one(piece, "mover", lambda one: f"move {one} {match['rest']}")


def so_many_on(match: Match, context: Context) -> str | None:
    """`2 of your pawns are on goal spaces`, said with `have`."""
    if not context.game.piece_kind(match["noun"]):
        return None
    place = re.sub(r"^(\w+) spaces$", r"a \1 space", match["place"])
    return f"you have {match['count']} {match['noun']} on {place}"


def in_place(match: Match, context: Context) -> str | None:
    """Whether a player is first or last. Those who tie are so too."""
    try:
        player = leader(match, context)
    except UnclearError as error:
        error.readings = {means: _is_one_of(match["who"], each) for means, each in error.readings.items()}
        raise
    if player is None:
        return None
    return f"{'not ' * bool(match['not'])}{_is_one_of(match['who'], player)}"


def _is_one_of(who: str, players: str) -> str:
    return f"{who} is {players.replace('(the ', '(a ', 1)}"


def furthest_piece(match: Match, context: Context) -> str | None:
    """The piece that has come least or most far. Where a move has several to pick from, you choose."""
    game, kind = context.game, singular(match["noun"], context.game.pieces)
    start = game.start_of(kind) if kind else ""
    if start.partition(".")[0] in game.numbered_paths:
        measure = "its number"
    elif start and "owner" not in start and "forward" in game.routes:
        measure = f"distance from {start} to it going forward"
    else:
        return None
    return f"(the {kind} with the {'least' if match['way'].lower() in ('behind', 'back') else 'most'} {measure})"


def bounces(match: Match, context: Context) -> str | None:
    """A move along the numbered track, in which the steps that are left at its end are counted back."""
    game, piece = context.game, piece_of(match["thing"], context)
    ends = game.paths[game.numbered_paths[0]] if len(game.numbered_paths) == 1 else None
    if not piece or not ends:
        return None
    if any(re.match(rf"if there is a space from .* by {re.escape(match['n'].lower())}\b", x) for x in context.headings):
        hint = "put it in place of that test, as in `extend turn instead of if:`"
        raise UnclearError("this can never bounce, since it runs only if there is room for the whole move", {}, hint)

    def lines(mover: str) -> str:
        far = f"{owned(mover, 'number')} + {bracketed(match['n'])}"
        back = f"2 * {ends[1]} - ({far}) but at least {ends[0]}"
        return f"move {mover} to {game.numbered_paths[0]}.((({back}) if {far} > {ends[1]} otherwise {far}))"

    return for_one(piece, "mover", lines)


def relinks(match: Match, context: Context) -> str | None:
    """A link from a space, in place of the one that it had."""
    route, start, end = match["route"], match["start"], match["end"]
    lists = (text for text in context.game.texts if re.match(rf"(?:route|link) {route.lower()}:", text))
    old = [to for text in lists for to in re.findall(rf"[:,] {re.escape(start.lower())} -> ([\w.]+)", text)]
    if len(old) != 1:
        return None
    return f"unlink {route}: {start} -> {old[0]}\nlink {route}: {start} -> {end}"
