"""Says when a strategy has nothing to say about a decision that a variant brought in, and so guesses there."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import PurePath

from rulesrun.dsl import ir

from ...english import join_with_and, without_underscores
from ...runtime.game import Game

_MAX_NAMED = 3


def describe_guessing(game: Game, base: Game, bots: Iterable[str]) -> str:
    """A sentence on the first of these bots that is a strategy and guesses at a new decision; or else nothing."""
    old_files = {source.file for source in base.rules.sources}
    if game.source.base is None or base.source.file not in {source.file for source in game.rules.sources}:
        return ""
    choices = (node for node in game.layout.nodes if isinstance(node, ir.Choose) and not node.at_random)
    new = [choice for choice in choices if choice.at.file not in old_files]
    names = {bot.partition(":")[0].casefold() for bot in bots}
    for strategy in game.rules.strategies:
        advised = {preference.choice for preference in strategy.preferences}
        lines = [f"{PurePath(each.at.file).name}:{each.at.line}" for each in new if each.id not in advised]
        if lines and strategy.name.casefold() in names:
            places = join_with_and(list(dict.fromkeys(lines))[:_MAX_NAMED])
            return (
                f"The “{without_underscores(strategy.name)}” strategy has no advice for the choice at {places}, and "
                "guesses there, so people may play this differently; `extend strategy` can give it some."
            )
    return ""
