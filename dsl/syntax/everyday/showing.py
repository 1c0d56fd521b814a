"""Rewrites that let players see cards. Plain `show` takes all that match, so `a card` must be singled out first."""

from .context import Context, Match, for_one, owned
from .line_text import indent
from .moving import is_player

_MOST_AT_RANDOM = 12


def _picked(card: str, name: str, lines: str) -> str:
    """Lines about a card that is picked at random, if there is one."""
    phrase, where, test = card.partition(" where ")
    return f"if there is {card}:\n    pick {phrase} at random as {name}{where}{test}\n{indent(lines)}"


def _shown(cards: str, audience: str, context: Context) -> str:
    """You choose which card is meant, but one in a pile that is not yours comes at random."""
    article, _, rest = cards.partition(" ")
    if article.lower() not in ("a", "1", "another"):
        return f"show {cards}{audience}"
    one = f"{'another' if article.lower() == 'another' else 'a'} {rest}"
    if " going " not in one:
        one = one.replace(" from ", " in ")
    words = one.lower().split()
    in_unseen_pile = any(word in context.game.piles and words[at] != "your" for at, word in enumerate(words[1:]))
    if in_unseen_pile or "random" in words:
        one = one.replace(" at random", "").replace(" random ", " ")
        return _picked(one, "seen_card", f"show seen_card{audience}")
    return for_one(one, "seen_card", lambda card: f"show {card}{audience}")


def looks_at(match: Match, context: Context) -> str:
    """Only you see the cards."""
    return _shown(match["cards"], " to you", context)


def reveals(match: Match, context: Context) -> str:
    """Everybody sees the cards, unless the line says who."""
    return _shown(match["cards"], match["to"] or "", context)


def show_their(match: Match, context: Context) -> str | None:
    """Some players show all that they hold."""
    game, word = context.game, match["unit"].lower()
    hand = word if word in game.piles and game.piles[word].per_player else game.hand(game.card_kind(word))
    if not hand or not is_player(match["who"], context):
        return None
    return for_one(match["who"], "each_one", lambda one: f"show {owned(one, hand)}")


def show_at_random(match: Match, context: Context) -> str | None:
    """So many different cards, or as many as there are."""
    kind, count = context.game.card_kind(match["unit"]), 1 if match["n"].lower() == "a" else int(match["n"])
    if not kind or not 0 < count <= _MOST_AT_RANDOM:
        return None
    audience = "" if (match["to"] or "").lower() == " to every player" else match["to"] or ""
    lines = ""
    for number in range(count, 0, -1):
        others = " and ".join(f"it is not seen_{each}" for each in range(1, number))
        card = f"a {kind}{match['where'] or ''}{f' where {others}' * bool(others)}"
        lines = _picked(card, f"seen_{number}", f"show seen_{number}{audience}\n{lines}".rstrip())
    return lines
