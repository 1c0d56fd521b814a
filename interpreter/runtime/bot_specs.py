"""Reads a bot's name and settings, such as `search:500:forget=0.3`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from difflib import get_close_matches
from typing import NamedTuple

from rulesrun.dsl.diagnostics import RulesError, whole

from .game import Game

BUILT_IN = ("random", "search", "perfect")
MOST_PLAYOUTS = 1_000_000


class Recipe(NamedTuple):
    """`name` is spelt as the file spells it. `strategy` is the index of one of the file's own."""

    name: str
    strategy: int | None
    playouts: int | None = None
    forget: float = 0

    def __str__(self) -> str:
        return ":".join(
            filter(None, [self.name, str(self.playouts or ""), f"forget={self.forget:.15g}" * bool(self.forget)])
        )


def recipe(game: Game, text: str, others: Sequence[str] = ()) -> Recipe:
    """Raises RulesError if the text names no bot. Its hint also lists `others`, which the caller seats itself."""

    def refused(message: str, hint: str) -> RulesError:
        return game.error(whole(game.source.file), message, hint)

    name, *settings = (part.strip() for part in text.split(":"))
    names = {each.casefold(): each for each in (*BUILT_IN, *game.strategies)}
    if name.casefold() not in names:
        guess = "".join(f"did you mean `{names[each]}`? " for each in get_close_matches(name.casefold(), names, 1))
        if "=" in name:
            guess = f"a setting follows its bot after a colon, as in `search:{name}`; "
        raise refused(f"no bot is called `{name}`", f"{guess}choose from {', '.join([*others, *names.values()])}")
    name = names[name.casefold()]
    found = Recipe(name, game.strategies.index(name) if name in game.strategies else None)
    searches = found.strategy is None and name == "search"
    if settings and found.strategy is None and not searches:
        raise refused(f"the bot `{name}` has no settings, but was given `{text}`", f"write just `{name}`")
    if searches and settings and re.fullmatch(r"[-+.0-9][^=]*", settings[0]):
        digits = settings.pop(0)
        if not re.fullmatch(r"[0-9]{1,7}", digits) or not 1 <= int(digits) <= MOST_PLAYOUTS:
            hint = f"give a whole number from 1 to {MOST_PLAYOUTS}, as in `search:500`"
            raise refused(f"`{digits}` is not a count of playouts", hint)
        found = found._replace(playouts=int(digits))
    if settings and (match := re.fullmatch(r"forget *= *(.*)", settings[0], re.IGNORECASE)):
        if not re.fullmatch(r"[0-9]+\.?[0-9]*(e-[0-9]+)?|\.[0-9]+", match[1]) or float(match[1]) > 1:
            raise refused(f"`{settings[0]}` does not give a chance", "give a number from 0 to 1, as in `forget=0.3`")
        found, settings = found._replace(forget=float(match[1])), settings[1:]
    if settings:
        forms = "`search:500`, `search:forget=0.3` or `search:500:forget=0.3`" if searches else f"`{name}:forget=0.3`"
        raise refused(f"`{settings[0]}` has no place in the bot `{text}`", f"write it as in {forms}")
    return found
