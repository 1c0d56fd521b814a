"""Rewrites that spell out what a plain name means: a seat, a numbered space, a marked space or a card."""

import re

from ...wording import closest_match
from .context import Context, Match, UnclearError, bracketed, owned, unclear
from .moving import is_player, piece_of
from .vocabulary import singular

ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"]
NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]


def number_word(match: Match, context: Context) -> str | None:
    """`three` is 3, unless the author has given it a meaning."""
    word = match[0].lower()
    return None if context.game.declares(word) or context.is_local(word) else str(NUMBERS.index(word))


def seat(match: Match, context: Context) -> str:
    """A seat by its place in the order."""
    word = match["nth"].lower()
    if word != "last":
        return f"player.{word[0] if word[0].isdigit() else ORDINALS.index(word) + 1 if word in ORDINALS else 1}"
    if context.game.first(r".*\b(is out|loses?)"):
        return "(the player with the most number)"
    return "player.(the count of players)"


def by_age(match: Match, context: Context) -> str:
    """The rules cannot know who is youngest."""
    message = f"the rules cannot tell who is {match[0]}, so give that player a seat"
    raise UnclearError(message, {"the first seat": "the first player", "the last seat": "the last player"})


def acting_player(match: Match, context: Context) -> str | None:
    """`the player` and `they` are you, if no other player has been brought in."""
    if not context.headings and not match.string.lower().startswith("rule "):
        return None
    if context.introduces("player|opponent") and not re.search("current|active", match[0]):
        return None
    # In `every player loses their cards` the word is about the subject, and the statement's own rewrite reads it.
    if match[0].lower() == "their" and match.start() and re.search("player|opponent", match.string[: match.start()]):
        return None
    return "your" if match[0].lower().endswith(("'s", "their")) else "you"


def leader(match: Match, context: Context) -> str | None:
    """Who is furthest along the track, or has most on the players' only counter."""
    game = context.game
    if game.declares("leader") and "leader" in match[0].lower():
        return None
    measures = [f"its {name}" for name in sorted(game.amounts) if game.counters[name] == "player"]
    if game.one_piece_each and len(game.numbered_paths) == 1:
        measures.insert(0, f"its {game.own_piece}'s number")
    extreme = "least" if re.search("last|behind|trailing|back", match[0].lower()) else "most"
    readings = {
        f"the {extreme} {measure}".replace(" its ", " "): f"(the player with the {extreme} {measure})"
        for measure in measures
    }
    if len(readings) > 1:
        raise unclear(match, readings)
    return next(iter(readings.values()), None)


def numbered_space(match: Match, context: Context) -> str | None:
    """The space with a number."""
    paths = context.game.numbered_paths
    if context.game.declares(match["noun"] or "-"):
        return None
    if len(paths) > 1:
        raise unclear(match, {f"on {path}": f"{match['lead'] or ''}{path}.{match['n']}" for path in paths})
    return f"{match['lead'] or ''}{paths[0]}.{match['n']}" if paths else None


def several_spaces(match: Match, context: Context) -> str:
    """Any of a list of spaces."""
    places = re.split(r",? or |, ", match["list"])
    tests = (f"its number is {each.split()[-1]}" if each.split()[-1].isdigit() else f"it is {each}" for each in places)
    return f"lands on (a space where {' or '.join(tests)})"


def bare_mark(match: Match, context: Context) -> str | None:
    """A mark, a face or a route that stands alone, with the noun that it leaves out."""
    game, word, start = context.game, match["word"].lower(), f"{match['lead']}{match['article'] or 'a '}{match['word']}"
    is_noun = any(singular(word, table) for table in (game.pieces, game.faces, game.piles, game.kinds, game.paths))
    if is_noun or game.piece_kind(word) or context.is_local(word) or game.first(rf"a ({word}) is (?!\w+ if ).*"):
        return None
    if not match["article"] and not match["lead"].lower().endswith("lands on "):
        return None
    nouns = [kind for kind, faces in game.faces.items() if word in faces]
    if word in game.marks or game.first(rf"(?:a space is|mark .* with) ({word})\b.*"):
        nouns.insert(0, "space")
    if len(nouns) > 1:
        raise unclear(match, {f"the {noun}": f"{start} {noun}" for noun in nouns})
    if not nouns and word in game.routes and not game.routes[word] and match["lead"].lower().endswith("on "):
        return f"{match['lead']}(a space where there is a space from it going {word} by 1)"
    return f"{start} {nouns[0]}" if nouns else None


def general_noun(match: Match, context: Context) -> str | None:
    """`square` for `space`, and `piece` or `token` for the players' own kind."""
    game, word = context.game, match["noun"].lower()
    if game.declares(word) or game.declares(word.removesuffix("s")) or context.is_local(word):
        return None
    kind = "space" if word.startswith(("square", "field", "cell", "spot")) else game.own_piece
    return f"{match['lead']}{kind}{'s' * word.endswith('s')}" if kind else None


def next_to(match: Match, context: Context) -> str:
    """One link away. On a square grid, corners count if they do in the game's own moves."""
    game, start = context.game, f"from {match['thing']} going"
    if game.grid != "grid":
        return f"{start} {'around' if game.grid else 'freely'} by 1"
    used = [way for way in ("orthogonally", "around") if game.first(rf".* going ({way})\b.*")]
    if len(used) != 1:
        ways = {"sharing a side": "orthogonally", "sharing a side or a corner": "around"}
        raise unclear(match, {means: f"{start} {way} by 1" for means, way in ways.items()})
    return f"{start} {used[0]} by 1"


def empty_space(match: Match, context: Context) -> str | None:
    """`empty` and `free` for `unoccupied`, also before the author's own noun for some spaces."""
    noun = (match["noun"] or "").lower()
    if noun and not context.game.first(rf"a ({noun}|{noun.removesuffix('s')}) is a (?:\w+ )*?space\b.*"):
        return None
    return None if context.game.declares(match[0]) else "unoccupied"


def reaches(match: Match, context: Context) -> str | None:
    """To reach a space may be to land on it, or to get at least that far."""
    if not context.game.numbered_paths:
        return None
    start = f"{match['lead']} {'land' if match['lead'].lower().endswith('you') else 'lands'} on"
    beyond = f"{start} (a space where its number >= {match['n']})"
    raise unclear(match, {"just that space": f"{start} {match['n']}", "that space or any beyond": beyond})


def player_lands(match: Match, context: Context) -> str | None:
    """A player lands where their piece does."""
    kind = context.game.own_piece or "".join(context.game.pieces) * (len(context.game.pieces) == 1)
    return f"when a {kind} lands on" if kind else None


def player_is_on(match: Match, context: Context) -> str | None:
    """A player is where their piece is."""
    if not is_player(match["who"], context) or not context.game.one_piece_each:
        return None
    return f"{piece_of(match['who'], context)} is {match['rest']}"


def position(match: Match, context: Context) -> str | None:
    """`your position` is the number of your piece's space."""
    game = context.game
    if game.declares("position") or not game.one_piece_each:
        return None
    piece = "" if game.piece_kind(match["whose"]) else f"{game.own_piece}'s "
    return f"{match['whose']} {piece}number"


def ahead_of(match: Match, context: Context) -> str | None:
    """Which of two pieces is further along a numbered track."""
    one, other = (piece_of(match[side], context) for side in ("who", "other"))
    if not one or not other or len(context.game.numbered_paths) != 1:
        return None
    sign = "<" if match["way"].lower() == "behind" else ">"
    article, _, noun = other.partition(" ")
    if article in ("a", "every"):
        test = f"{owned(one, 'number')} {sign} its number"
        return f"(there is a {noun} where {test})" if article == "a" else f"(there is no {noun} where not {test})"
    return f"{owned(one, 'number')} {sign} {owned(other, 'number')}"


def numbered_card(match: Match, context: Context) -> str | None:
    """`is 2 clubs`, of a card."""
    kinds = [kind for kind, faces in context.game.faces.items() if match["word"].lower() in faces]
    return f"a {match['n']} {match['word']} {kinds[0]}" if len(kinds) == 1 else None


def new_marks(match: Match, context: Context) -> str | None:
    """Declares the marks that a line of the board is the first to name, if the rules use them and they are no slip."""
    game = context.game
    words = dict.fromkeys(re.findall(r"(?<!x )\b[^\W\d]\w*", match["marks"].lower()))
    new = [word for word in words if word not in ("plain", "x", "to", *game.marks, *game.options, *game.kinds)]
    new = [word for word in new if not any(re.match(rf"marks: .*\b{word}\b", text) for text in context.before)]
    used = "|".join(text for text in game.texts if not re.match(r"(?:mark|path|spaces) ", text))
    if not new or any(closest_match(word, game.marks, 0.8) or not re.search(rf"\b{word}\b", used) for word in new):
        return None
    return f"marks: {', '.join(new)}\n{match[0]}"


def alternatives(match: Match, context: Context) -> str | None:
    """`pips is 1 or 2`, with each test said in full."""
    values = re.split(r",? n?or |, ", match["values"])
    plain = [value.removeprefix("a ") if value.removeprefix("a ").isdigit() else value for value in values]
    for value in plain[1:]:
        is_truth = value.lower() in (*context.game.counters, *context.game.options) or context.is_local(value)
        if is_truth or value.lower() in ("yes", "no"):
            return None
    tests = " or ".join(f"{match['subject']} is {match['on'] or ''}{value}" for value in plain)
    return f"{'not ' * bool(match['not'])}({tests})"


def parity(match: Match, context: Context) -> str | None:
    """Odd and even."""
    word, subject = match["parity"].lower(), match["subject"]
    if context.game.declares(word):
        return None
    if subject.lower().endswith("space"):
        subject = owned(subject, "number")
    return f"{bracketed(subject)} mod 2 is {int((word == 'odd') != bool(match['not']))}"


def arguments(match: Match, context: Context) -> str:
    """Brackets round each argument that has a `where` or a `with`."""
    parts, depth = [""], 0
    for letter in match["arguments"]:
        depth += (letter == "(") - (letter == ")")
        if letter == "," and not depth:
            parts.append("")
        else:
            parts[-1] += letter
    bare = [part.strip() for part in parts]
    filtered = [re.search(" (?:where|with) ", re.sub(r"\(.*\)", "", part)) for part in bare]
    listed = ", ".join(f"({part})" if found else part for part, found in zip(bare, filtered, strict=True))
    return f"do {match['name']}({listed})"


def chained_if(match: Match, context: Context) -> str | None:
    """Brackets round a value with an `if` of its own, after `otherwise`."""
    rest, depth, has_if = match["rest"], 0, False
    for token in re.finditer(r"[()]|\bif\b|$", rest):
        depth += (token[0] == "(") - (token[0] == ")")
        has_if = has_if or (token[0] == "if" and not depth)
        if depth < 0 or not token[0]:
            return f" otherwise ({rest[: token.start()]}){rest[token.start() :]}" if has_if else None
    return None


def their_own(match: Match, context: Context) -> str | None:
    """Directly under `for each player`, `their` is that player's."""
    about_players = [text for text in context.before if re.search(r"\b(?:player|opponent)\b", text)]
    loop = re.fullmatch(r"for each (player|opponent):", about_players[0]) if len(about_players) == 1 else None
    if not loop or re.search(r"(?<!the )\b(?:player|opponent)\b", match.string[: match.start()]):
        return None
    return f"the {loop[1]}'s"


def is_a_face(match: Match, context: Context) -> str | None:
    """`is a trap`, where `trap` is only a word on a card or a mark."""
    game, word = context.game, match["word"].lower()
    is_noun = game.piece_kind(word) or word in game.own_words or game.card_kind(word) or word in game.kinds
    is_card_or_space = re.search(rf"\b(?:{'|'.join([*game.faces, 'card', 'space'])})\b", match["subject"].lower())
    if is_noun or not is_card_or_space or not game.is_word(word):
        return None
    return f"{match['subject']} is {match['not'] or ''}{word}"
