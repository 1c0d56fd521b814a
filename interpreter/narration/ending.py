"""Says why a game was won, and with what score."""

from __future__ import annotations

from rulesrun.dsl import ir

from ..english import capitalise
from ..lowering.score_measure import SCORE_NAMES, contest_of, find_endings, threshold_of
from ..runtime import events as ev
from ..runtime.state import State
from .asides import latest_aside
from .clauses import fill_in
from .scoreboard import build_scoreboard
from .spoken_labels import spoken


def describe_reason(state: State) -> str:
    """What follows `Red wins`, such as `with the most discs`. Empty if the rules give nothing to say."""
    said, rules, labels = latest_aside(state, "ending"), state.game.rules, spoken(state.game.labels)
    if said is None:
        return ""
    if words := fill_in(labels, said):
        return f"because {words.removesuffix('.')}"
    finish, test = next((each for each in find_endings(rules) if each[0].at == said.site.at), (None, None))
    if finish is None or finish.winners is None:
        return ""
    if state.game.layout.out and len(state.winners) == 1 and _count_out(state) == state.game.players - 1 > 0:
        return "as the last player left"
    if contest := contest_of(rules, finish.winners):
        name = labels.name(contest.name)
        extremes = ("least", "most") if name.endswith(("s", "men")) else ("lowest", "highest")
        return f"with the {extremes[contest.most].replace('least', 'fewest')} {name}"
    if (threshold := threshold_of(rules, finish, test)) and isinstance(threshold.goal, ir.Constant):
        name, goal = labels.name(threshold.measure.name), threshold.goal.value
        return f"by reaching {goal} {name}" if name.endswith("s") and goal != 1 else f"by reaching {goal}"
    return _describe_line(state, test) or _describe_landing(state, finish)


def _count_out(state: State) -> int:
    return len(state.view().out)


def _describe_line(state: State, test: ir.Value | None) -> str:
    match test:
        case ir.Operation(operator=">=", operands=(ir.Line(), ir.Constant(value=length))) if state.winners:
            return f"with {length} in a row"
    return ""


def _describe_landing(state: State, finish: ir.Finish) -> str:
    """The landing that set off the rule that ended the game."""
    game, labels = state.game, spoken(state.game.labels)
    rule = next((each for each in game.rules.rules if any(node is finish for node in each.walk())), None)
    events = reversed(list(ev.decode_log(game.program, state.last_transition.log)))
    landed = next((each for each in events if isinstance(each, ev.PieceLanded)), None)
    if rule is None or rule.piece is None or landed is None or landed.kind != rule.piece.type.of:
        return ""
    if rule.guard or not any(each is finish for each in rule.body):  # The landing alone would be half the reason.
        return ""
    identity, _ = game.layout.decode_piece(landed.kind, landed.piece)
    piece = labels.piece(landed.kind, identity, state.winners[0] - 1 if len(state.winners) == 1 else None)
    return f"because {piece} has reached {labels.space(landed.to)}"


def describe_final_score(state: State) -> str:
    """A sentence, or nothing if the game has no score but its payoffs."""
    board, labels = build_scoreboard(state), spoken(state.game.labels)
    if board is None or (state.game.program.payoffs and board.scores == state.payoffs):
        return ""
    scores = [f"{score} for {labels.player(seat)}" for seat, score in enumerate(board.scores) if score is not None]
    if not scores or (len(scores) == 1 and state.game.players > 1):
        return ""
    return f"{'Final score' if board.name.casefold() in SCORE_NAMES else capitalise(board.name)}: {', '.join(scores)}."
