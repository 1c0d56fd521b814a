"""The facts that OpenSpiel wants of a game before it is played."""

from __future__ import annotations

from dataclasses import dataclass

from rulesrun.dsl import ir

from ..core.filters import LARGEST, SMALLEST
from ..runtime.game import Game

SMALL_TREE = 2000
DECISIONS_A_TURN = 100


@dataclass(frozen=True)
class Outline:
    """Bounds on payoffs and on the count of decisions, whether payoffs add up to 0, and whether there are secrets."""

    lowest: int
    highest: int
    longest: int
    zero_sum: bool
    has_secrets: bool


def outline(game: Game) -> Outline:
    """Exact for a game so small that its whole tree can be walked; else what the rules show without playing."""
    rules, nodes, secrets = game.rules, game.layout.nodes, game.layout.has_secrets
    if ends := _ends(game):
        payoffs = [payoff for each, _ in ends for payoff in each]
        longest, zero_sum = max(decisions for _, decisions in ends), not any(sum(each) for each, _ in ends)
        return Outline(min(payoffs), max(*payoffs, min(payoffs) + 1), max(longest, 1), zero_sum, secrets)
    longest = min(rules.turn_limit * DECISIONS_A_TURN, LARGEST // 4)
    if game.program.payoffs:
        return Outline(SMALLEST, LARGEST, longest, False, secrets)
    one_winner = all(_names_one(node.winners) for node in nodes if isinstance(node, ir.Finish) and node.winners)
    return Outline(-1, 1, longest, game.players == 2 and one_winner and not game.layout.out, secrets)


def _names_one(winners: ir.Things) -> bool:
    return isinstance(winners, ir.Listed) and len(winners.values) == 1 and isinstance(winners.values[0], ir.You)


def _ends(game: Game) -> list[tuple[list[int], int]] | None:
    waiting, ends = [(game.start(), 0)], []
    for _ in range(SMALL_TREE):
        state, decisions = waiting.pop()
        if state.is_over:
            ends.append((state.payoffs, decisions))
        if len(waiting) + len(state.play.options) > SMALL_TREE:
            return None
        waiting += [(state.stepped(action, None), decisions + (not state.is_chance)) for action in state.actions()]
        if not waiting:
            return ends
    return None
