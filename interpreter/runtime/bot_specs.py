"""Parses the `bots` argument: lists of bots, and specifications such as `search:500:forget=0.3`.

It only validates and describes bots, so the solver can use it. `bots.seating` makes players of them.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from rulesrun.dsl.diagnostics import RulesError, whole_file_span

from ..english import format_count
from .game import Game
from .recall import relies_on_memory
from .view import View

BUILT_IN_BOTS = ("random", "search", "perfect")
MAX_PLAYOUTS = 1_000_000
CHILD, CHILD_AGES, DEFAULT_AGE, CHILD_PLAYOUTS = "child", range(2, 13), 5, 200

Bot = str | Callable[[View], int]  # A name with its settings, or a user's function from a view to an action.
Bots = Bot | Sequence[Bot] | None  # The `bots` argument of the public functions.


class BotSpec(NamedTuple):
    """A parsed bot. `name` is spelt as the rule file spells it, and `strategy` indexes the file's strategies."""

    name: str
    strategy: int | None
    playouts: int | None = None
    forget: float = 0
    slip: float = 0

    def __str__(self) -> str:
        chances = [f"{name}={value:.15g}" for name, value in (("forget", self.forget), ("slip", self.slip)) if value]
        return ":".join(filter(None, [self.name, str(self.playouts or ""), *chances]))


def parse_bot(game: Game, text: str, others: Sequence[str] = ()) -> BotSpec:
    """Raises RulesError if the text names no bot. The hint also lists `others`, names that the caller handles."""

    def error(message: str, hint: str) -> RulesError:
        return game.error(whole_file_span(game.source.file), message, hint)

    name, *settings = (part.strip() for part in text.split(":"))
    names = {each.casefold(): each for each in (*BUILT_IN_BOTS, CHILD, *game.strategies)}
    if name.casefold() not in names:
        guess = "".join(f"did you mean `{names[each]}`? " for each in get_close_matches(name.casefold(), names, 1))
        if "=" in name:
            guess = f"a setting follows its bot after a colon, as in `search:{name}`; "
        raise error(f"no bot is called `{name}`", f"{guess}choose from {', '.join([*others, *names.values()])}")
    name = names[name.casefold()]
    spec = BotSpec(name, game.strategies.index(name) if name in game.strategies else None)
    if spec.strategy is None and name == CHILD:
        age = ":".join(settings) if settings else str(DEFAULT_AGE)
        if age not in map(str, CHILD_AGES):
            hint = f"give a whole number from {CHILD_AGES[0]} to {CHILD_AGES[-1]}, as in `child:4`"
            raise error(f"`{age}` is not a child's age", hint)
        return _child(game, int(age))
    is_search = spec.strategy is None and name == "search"
    if settings and spec.strategy is None and not is_search:
        raise error(f"the bot `{name}` has no settings, but was given `{text}`", f"write just `{name}`")
    if is_search and settings and re.fullmatch(r"[-+.0-9][^=]*", settings[0]):
        digits = settings.pop(0)
        if not re.fullmatch(r"[0-9]{1,7}", digits) or not 1 <= int(digits) <= MAX_PLAYOUTS:
            hint = f"give a whole number from 1 to {MAX_PLAYOUTS}, as in `search:500`"
            raise error(f"`{digits}` is not a count of playouts", hint)
        spec = spec._replace(playouts=int(digits))
    chances: dict[str, float] = {}
    while settings and (match := re.fullmatch(r"(forget|slip) *= *(.*)", settings[0], re.IGNORECASE | re.ASCII)):
        if (kind := match[1].lower()) in chances:
            break
        if not re.fullmatch(r"[0-9]+\.?[0-9]*(e-[0-9]+)?|\.[0-9]+", match[2]) or float(match[2]) > 1:
            raise error(f"`{settings[0]}` does not give a chance", f"give a number from 0 to 1, as in `{kind}=0.3`")
        chances[kind], settings = float(match[2]), settings[1:]
    if settings:
        forms = "`search:500`, `search:forget=0.3` or `search:500:forget=0.3`" if is_search else f"`{name}:forget=0.3`"
        raise error(
            f"`{settings[0]}` has no place in the bot `{text}`", f"write it as in {forms}; `slip=0.1` may follow"
        )
    return spec._replace(forget=chances.get("forget", 0), slip=chances.get("slip", 0))


def _child(game: Game, age: int) -> BotSpec:
    """The file's first strategy, or else a short search, with faults that fade evenly until the age of twelve."""
    if not game.action_count:
        return BotSpec("random", None)
    years = CHILD_AGES[-1] - age
    grown = BotSpec(game.strategies[0], 0) if game.strategies else BotSpec("search", None, CHILD_PLAYOUTS)
    return without_idle_forgetting(game, grown._replace(forget=years * 5 / 100, slip=years * 25 / 1000))


def without_idle_forgetting(game: Game, spec: BotSpec) -> BotSpec:
    """A bot with the same odds, which does not trouble to forget what it never uses. That can be far quicker."""
    remembers = game.layout.cards and (spec.strategy is None or relies_on_memory(game, spec.strategy))
    return spec if remembers else spec._replace(forget=0)


def bot_name(bot: Bot) -> str:
    """What results and messages call a bot."""
    return bot if isinstance(bot, str) else getattr(bot, "__name__", type(bot).__name__)


def list_bots(bots: Bot | Sequence[Bot] | None) -> list[Bot]:
    """Normalises a `bots` argument: a list, comma-separated names, a single bot, or None for an empty list."""
    if isinstance(bots, str):
        return [name.strip() for name in bots.split(",")]
    return [bots] if callable(bots) else list(bots or ())


def check_bot_count(game: Game, count: int) -> None:
    """Raises RulesError unless there is one bot for all seats, or one for each."""
    if count not in (1, game.players):
        message = f"{count} bots were named for {format_count(game.players, 'player')}"
        more = f", or set `players` to {count}" * (count in game.rules.player_counts)
        raise game.error(whole_file_span(game.source.file), message, f"name one for all seats, or one for each{more}")
