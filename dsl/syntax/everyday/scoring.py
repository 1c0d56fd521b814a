"""Rewrites of counting things and of scoring: so much for each, shared awards, and second place."""

import re

from .context import Context, Match, bracketed, for_one, owned, unclear
from .having import SIGNS, counter_for, measure_named


def _count_of(things: str) -> str:
    return f"(the count of {things})"


def there_are(match: Match, context: Context) -> str | None:
    """The test of how many things fit."""
    bound, things = (match["bound"] or match["more"] or "").strip().lower(), match["things"]
    if not bound and match["n"] != "0":
        rest = f"{match['n']} {things}"
        raise unclear(
            match, {"that many or more": f"there is at least {rest}", "just so many": f"there is exactly {rest}"}
        )
    return f"{_count_of(f'every {things}')} {SIGNS.get(bound, 'is')} {match['n']}"


def second_place(match: Match, context: Context) -> str | None:
    """The best of those who are not best."""
    name = measure_named(match["measure"], context)
    if not name:
        return None
    sign, best, extreme = ("<", "highest", "most") if match["most"] else (">", "lowest", "least")
    test = f"its {name} {sign} (the {best} {name} of every player)"
    return f"({match['players']} where {test} with the {extreme} {name})"


def for_each_thing(match: Match, context: Context) -> str | None:
    """So much for each thing, or for each full set of so many."""
    if not counter_for(match["unit"], context):
        return None
    size = "2" if match["pair"] else match["size"]
    verb = "loses" if match["verb"].lower() in ("lose", "pay") else "gains"

    def lines(player: str) -> str:
        count = _count_of("every " + re.sub(r"(?i)\btheir ", owned(player, ""), match["things"]))
        times = f"({count} / {size})" if size else count
        amount = times if match["n"].lower() in ("1", "a") else f"({match['n']} * {times})"
        return f"{player} {verb} {amount} {match['unit']}"

    return for_one(match["who"] or "you", "each_one", lines)


def split(match: Match, context: Context) -> str | None:
    """Equal shares, rounded towards 0. They are worked out first, since paying them may change who fits."""
    counter = counter_for(match["unit"], context)
    if context.game.counters.get(counter) != "player":
        return None
    players = re.sub(r"(?i)^(\(?)(?:the |every )?(player|opponent)s?\b", r"\1every \2", match["players"])
    change = "subtract equal_share from {}" if match["minus"] else "add equal_share to {}"
    share = f"let equal_share be {bracketed(match['n'])} / ({_count_of(players)} but at least 1)"
    return f"{share}\n" + for_one(players, "each_one", lambda one: change.format(owned(one, counter)))


def changes_each(match: Match, context: Context) -> str | None:
    """A change to a counter of each of some players."""
    counter = counter_for(match["counter"], context)
    if context.game.counters.get(counter) != "player":
        return None
    return for_one(match["players"], "each_one", lambda one: f"{match['change']} {owned(one, counter)}")
