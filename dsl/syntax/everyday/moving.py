"""Rewrites that move pieces: so many spaces on or back, back to the start, and changing places."""

import re

from .context import Context, Match, UnclearError, bracketed, for_one, owned, unclear
from .vocabulary import singular

_TO_OWN_SPACE = r"move (?!.*\bback\b).+ to your \w+ space$"  # This is plain already.


def piece_of(subject: str | None, context: Context) -> str:
    """The piece that a phrase means: itself, a player's, or with no phrase the one that is moving."""
    game = context.game
    subject = subject or "you"
    if subject.lower() == "you":
        landed = re.match(r"rule .*? when (?:a )?(?:\w+ )*?(\w+)(?: as (\w+))? lands ", context.declaration)
        kind = game.piece_kind(landed[1]) if landed else ""
        if landed and kind and (kind == game.own_piece or not game.own_piece):
            return landed[2] or f"the {kind}"
        if game.one_piece_each:
            return f"your {game.own_piece}"
        chosen = [kind for kind in game.pieces if context.introduces(kind)]
        if len(chosen) == 1:
            return f"the {chosen[0]}"
        return f"a {game.own_piece} of yours" if game.own_piece else ""
    if subject.lower().startswith("(every player where "):
        return f"every {game.own_piece} of (a {subject.partition(' ')[2]}" if game.one_piece_each else ""
    if game.piece_kind(subject.partition(" with ")[0]) or not is_player(subject, context):
        return subject
    if subject.lower().startswith(("every ", "a ")) or " with the " in subject:
        article = "a" if subject.lower().startswith("a ") else "every"
        owners = re.sub(r"^(\(?)(?:the|every) ", r"\1a ", subject)
        return f"{article} {game.own_piece} of {bracketed(owners)}" if game.one_piece_each else ""
    return owned(subject, game.own_piece) if game.one_piece_each else ""


def is_player(phrase: str, context: Context) -> bool:
    """Whether a phrase speaks of players."""
    phrase = phrase.lower().partition(" with ")[0]
    if re.fullmatch(r"\(every player where .*|\(+the next player from .*\)", phrase):
        return True
    if re.search(r"\b(?:you|players?|opponents?|owner)(?:\.\w+|\.\(.*\))?$", phrase) or phrase in context.game.colours:
        return True
    named = rf"(?<!of a )(?<!of \(a )\b(?:player|opponent) as {re.escape(phrase)}\b"
    return any(re.search(named, text) for text in context.before)


def _subject(match: Match, context: Context) -> str:
    parts = match.groupdict()
    piece = piece_of(parts.get("thing") or parts.get("who"), context)
    if not piece and context.game.pieces:
        kind = next(iter(context.game.pieces))
        raise UnclearError(
            "this does not say which piece moves", {}, f"first `choose a {kind}`, then move `the {kind}`"
        )
    return piece


def _kind(piece: str, context: Context) -> str:
    game = context.game
    named = (text for text in reversed(context.before) if re.search(rf"\bas {re.escape(piece.lower())}\b", text))
    introduction = next(named, context.declaration if piece.lower() == "it" else "")
    only = next(iter(game.pieces)) if len(game.pieces) == 1 else ""
    return game.piece_kind(piece) or game.piece_kind(introduction) or only


def move_by(match: Match, context: Context) -> str | None:
    """A move of some spaces, which stops early at the end of the way."""
    game, piece = context.game, _subject(match, context)
    if not piece:
        return None
    way, quietly = (match["way"] or "forward").lower(), match["quietly"] or ""
    steps = "1" if match["n"].lower() in ("a", "another") else bracketed(match["n"])
    back = way.startswith("back")
    start = game.start_of(_kind(piece, context)).partition(".")[0]
    roads = [name for name, paths in game.routes.items() if paths and (start in paths or start not in game.paths)]
    if way not in ("forward", "back"):
        roads = [way]
    elif "forward" in roads or ("forward" in game.routes and start not in game.paths):
        roads = ["forward"]
    if len(roads) > 1:
        against = "against " * back
        raise unclear(match, {f"along {road}": f"move {piece} {steps} spaces going {against}{road}" for road in roads})
    path = start if start in game.paths else "".join(game.numbered_paths[:2])
    ends = game.paths.get(path)
    if not roads and not ends:
        hint = "name a direction, as in `north`" if game.grid else "give the board a `route forward: …`"
        raise UnclearError(f"the board does not say which way is {way}", {}, hint)

    def by_number(mover: str) -> str:
        assert ends
        bound = f"- {steps} but at least {ends[0]}" if back else f"+ {steps} but at most {ends[1]}"
        return f"move {mover} to {path}.({owned(mover, 'number')} {bound}){quietly}"

    def by_route(mover: str) -> str:
        going = f"going {'against ' * back}{roads[0]}"
        exact = f"space from {bracketed(mover)} {going} by {steps}"
        last = f"space from {bracketed(mover)} {going} by at most {steps}"
        furthest = f"with the most distance from {bracketed(mover)} to it {going}"
        if roads[0].removeprefix("against ") in game.forked or (back and game.forked):
            move = f"    move {mover} to destination{quietly}"
            return (
                f"if there is a {exact}:\n    choose a {exact} as destination\n{move}\n"
                f"otherwise if there is a {last}:\n    choose a {last} as destination {furthest}\n{move}"
            )
        return (
            f"if there is a {exact}:\n    move {mover} to the {exact}{quietly}\n"
            f"otherwise if there is a {last}:\n    move {mover} to the {last} {furthest}{quietly}"
        )

    lines = by_route if roads else by_number
    is_best = re.fullmatch(r"\(the \w+ with the [^()]*\)", piece)
    if re.search(r"\bits?\b", piece) and not piece.startswith(("every ", "a ")) and not is_best:
        return f"let mover be {piece}\n{lines('mover')}"
    return for_one(piece, "mover", lines)


def move_to_start(match: Match, context: Context) -> str | None:
    """A move to where setup puts the piece. It does not land there."""
    if match["place"].lower() in context.game.marks and re.match(_TO_OWN_SPACE, match[0], re.IGNORECASE):
        return None
    game, piece = context.game, _subject(match, context)
    start, word = game.start_of(_kind(piece, context)), match["place"].lower()
    if not piece or not start or context.declaration.startswith("setup"):
        return None
    move = for_one(piece, "mover", lambda one: f"move {one} to {_its_own(start, one)} without landing")
    if word in game.marks and word not in start:
        whose = "its owner's" if "its owner's" in start else "the"
        readings = {"where it began": start, f"the space marked {word}": f"{whose} {word} space"}
        raise unclear(match, {means: f"move {piece} to {place} without landing" for means, place in readings.items()})
    return move


def _its_own(place: str, piece: str) -> str:
    return place.replace("your ", "its owner's ") if piece.lower() != "it" else place


def move_to(match: Match, context: Context) -> str | None:
    """`go to X` and the like, where the piece is left out or a player stands for it."""
    thing = match.groupdict().get("thing") or match.groupdict().get("who")
    piece = _subject(match, context) if not thing or is_player(thing, context) else thing
    return f"move {piece} to {match['place']}" if piece else None


def move_to_next(match: Match, context: Context) -> str | None:
    """A move on or back to the nearest space of some sort, if there is one."""
    game, piece = context.game, _subject(match, context)
    back = (match["way"] or "").lower() == "back" or match["which"].lower() in ("previous", "last")
    if match["which"].lower() in ("nearest", "closest") and not match["way"]:
        ways = ("forward", "back")
        raise unclear(match, {way: f"move {piece} {way} to the nearest {match['sort']} space" for way in ways})
    roads = ["forward"] if "forward" in game.routes else [name for name, paths in game.routes.items() if paths]
    if len(roads) == 1:
        found = f"next {match['sort']} space from {bracketed(piece)} going {'against ' * back}{roads[0]}"
    elif len(game.numbered_paths) == 1:
        sign, best = ("<", "most") if back else (">", "least")
        found = f"{match['sort']} space where its number {sign} {owned(piece, 'number')} with the {best} number"
    else:
        return None
    test, move = f"if there is a {found.partition(' with the ')[0]}:", f"move {piece} to"
    if game.forked:
        return f"{test}\n    choose a {found} as destination\n    {move} destination{match['quietly'] or ''}"
    return f"{test}\n    {move} the {found}{match['quietly'] or ''}"


def swap_places(match: Match, context: Context) -> str | None:
    """Two pieces change places. Where several could be the other one, you choose."""
    mine, other = piece_of(match["thing"] or match["who"], context), match["other"]
    if not mine:
        return None
    if is_player(other, context) and context.game.one_piece_each:
        return for_one(other, "rival", lambda rival: f"swap {mine} with {owned(rival, context.game.own_piece)}")
    return for_one(other, "partner", lambda partner: f"swap {mine} with {bracketed(partner)}")


def kind_landed_on(context: Context) -> str:
    """The kind of piece, if the line is in a rule for one piece that lands on another of its kind."""
    rival = r"(?:another|a other|a|a opponent's|another player's) (\w+)(?: of a opponent)?"
    heading = re.search(rf"when (?:a )?(\w+) lands on {rival}(?: if .*)?:$", context.declaration)
    kind = singular(heading[2], context.game.pieces) if heading else ""
    return kind if heading and context.game.piece_kind(heading[1]) == kind else ""


def landed_on(match: Match, context: Context) -> str | None:
    """`the other pawn` under `lands on another pawn`: those that were there first."""
    game = context.game
    kind = kind_landed_on(context)
    noun = match["noun"].lower()
    if not kind or not (game.piece_kind(noun) == kind or noun == "piece"):
        return None
    rivals = " of a opponent" * bool(re.search("opponent|player's", context.declaration))
    others = f"other {kind}{rivals} on the space"
    if match["rest"].startswith("'s") or match["verb"].lower() not in ("move", "send", "push", "bump", "knock"):
        return f"{match['verb']} (the {others}){match['rest']}"
    quietly = "" if match["rest"].endswith("without landing") else " without landing"
    return f"for each {others} as bumped:\n    move bumped{match['rest']}{quietly}"
