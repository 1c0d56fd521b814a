"""The bounds and properties that OpenSpiel must be told before a game is played."""

from __future__ import annotations

from dataclasses import dataclass

from rulesrun.dsl import ir

from ..core.expressions import INT32_MAX, INT32_MIN
from ..runtime.game import Game

MAX_TREE_NODES = 2000
DECISIONS_PER_TURN = 100


@dataclass(frozen=True)
class GameBounds:
    """Bounds on payoffs and on the count of decisions, whether payoffs add up to 0, and whether there are secrets."""

    min_payoff: int
    max_payoff: int
    max_decisions: int
    zero_sum: bool
    has_secrets: bool


def game_bounds(game: Game) -> GameBounds:
    """Exact if the whole game tree is small enough to walk; otherwise conservative, from the rules alone."""
    rules, nodes, secrets = game.rules, game.layout.nodes, game.layout.has_secrets
    if ends := _enumerate_endings(game):
        payoffs = [payoff for each, _ in ends for payoff in each]
        max_decisions, zero_sum = max(decisions for _, decisions in ends), not any(sum(each) for each, _ in ends)
        return GameBounds(min(payoffs), max(*payoffs, min(payoffs) + 1), max(max_decisions, 1), zero_sum, secrets)
    max_decisions = min(rules.turn_limit * DECISIONS_PER_TURN, INT32_MAX // 4)
    if game.program.payoffs:
        return GameBounds(INT32_MIN, INT32_MAX, max_decisions, False, secrets)
    one_winner = all(_is_single_winner(node.winners) for node in nodes if isinstance(node, ir.Finish) and node.winners)
    return GameBounds(-1, 1, max_decisions, game.players == 2 and one_winner and not game.layout.out, secrets)


def _is_single_winner(winners: ir.Things) -> bool:
    return isinstance(winners, ir.Listed) and len(winners.values) == 1 and isinstance(winners.values[0], ir.You)


def _enumerate_endings(game: Game) -> list[tuple[list[int], int]] | None:
    """The payoffs and the count of decisions at each leaf of the game tree; None if the tree is too large."""
    waiting, ends = [(game.start(), 0)], []
    for _ in range(MAX_TREE_NODES):
        state, decisions = waiting.pop()
        if state.is_over:
            ends.append((state.payoffs, decisions))
        if len(waiting) + len(state.machine_state.legal_actions) > MAX_TREE_NODES:
            return None
        waiting += [(state.step(action, None), decisions + (not state.is_chance)) for action in state.actions()]
        if not waiting:
            return ends
    return None
