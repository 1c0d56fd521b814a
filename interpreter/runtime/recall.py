"""Whether a strategy relies on remembering cards. If it does not, forgetting them changes none of its odds."""

from __future__ import annotations

from rulesrun.dsl import ir

from .game import Game


def relies_on_memory(game: Game, strategy: int) -> bool:
    """A strategy may read a card out of sight only if it asks whether that is `known`, or a rule has just shown it."""
    shows = (node for each in game.layout.nodes if isinstance(each, ir.Show) for node in each.walk())
    shown = {node.id for node in shows if isinstance(node, ir.Local) and node.type.sort == "card"}
    pending: list[ir.Model] = [game.rules.strategies[strategy]]
    visited: set[int] = set()
    while pending:
        for node in pending.pop().walk():
            match node:
                case ir.Quality(name="known") | ir.Trial():
                    return True
                case ir.Local() if node.id in shown:
                    return True
                case ir.Defined() | ir.DefinedThings() if node.definition not in visited:
                    visited.add(node.definition)
                    pending.append(game.rules.definitions[node.definition])
    return False
