"""Makes games that record the user's own measures and their final scores, and sums up what they recorded."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence

from rulesrun.dsl import ir
from rulesrun.dsl.diagnostics import RulesError

from ...core.expressions import INT32_MAX, INT32_MIN, Checked, Expr, subexpressions
from ...lowering.measures import FINAL_SCORE, SCORE_GAP, MeasuredRules
from ...lowering.score_measure import find_score_measure
from ...runtime.game import Game
from ...runtime.rule_sources import TurnLimitedSource
from ...simulation.results import PERCENTILES
from ..errors import ReportArgumentError
from .estimates import Estimate, MeasureSummary

SCORES = (FINAL_SCORE, SCORE_GAP)
_NAMED = re.compile(r"(\w+)(\s+each\s+round)?\s*=(?!=)", re.IGNORECASE)
_MAX_NAME = 40


def measure_lines(asked: str | Iterable[str] | None) -> dict[str, str]:
    """Each as a line of a rule file, by its folded name. One with no name is named after its words."""
    lines: dict[str, str] = {}
    for text in [asked] if isinstance(asked, str) else asked or ():
        if not (isinstance(text, str) and text.strip() and text.isprintable()):
            raise ReportArgumentError(f'`measure` takes one line, such as "heaps = the count of piles", not {text!r}')
        named = _NAMED.match(text := text.strip())
        words = re.findall(r"[^\W\d]\w*", text.replace("'s", ""))
        name = named[1] if named else "_".join(words)[:_MAX_NAME] or "value"
        if name.casefold() in lines:
            raise ReportArgumentError(f"`measure` names {name} twice")
        lines[name.casefold()] = f"measure {text}" if named else f"measure {name} = {text}"
    return lines


def measure_flags(lines: Mapping[str, str]) -> list[str]:
    return [word for line in lines.values() for word in ("--measure", line.removeprefix("measure "))]


def measuring_games(games: Sequence[Game], asked: Mapping[str, str], scores: bool) -> list[Game]:
    """The games, made to record their own measures and those `asked` for.

    A measure that some of them lack is added wherever it makes sense, so that a variant can be set against its base.
    One that was asked for must make sense in at least one.
    """
    shared = {name: line for game in games if game.rules.measures for name, line in game.source.measure_lines.items()}
    faults: dict[str, list[RulesError]] = {name: [] for name in asked}
    measuring = []
    for game in games:
        own = {each.name.casefold() for each in game.rules.measures}
        wanted = {name: line for name, line in shared.items() if name not in own}
        wanted |= {name: "replace " * (name in own) + line for name, line in asked.items()}
        try:
            rules = _rules_with(game, wanted.values())
        except RulesError:
            for name, line in list(wanted.items()):
                try:
                    _rules_with(game, [line])
                except RulesError as fault:
                    faults.get(name, []).append(fault)
                    del wanted[name]
            rules = _rules_with(game, wanted.values())
        measuring.append(_measuring(game, rules, scores))
    if refused := next((each for each in faults.values() if len(each) == len(games)), None):
        raise refused[-1]
    return measuring


def summarise_measure(game: Game, name: str, mean: Estimate | None, weights: Mapping[int, float]) -> MeasureSummary:
    """`weights` has how often each value came up, on any scale."""
    own = next((each for each in game.rules.measures if each.name == name), None)
    total = sum(weights.values())
    histogram = tuple((value, weights[value] / total) for value in sorted(weights) if weights[value])
    middle = sum(value * share for value, share in histogram)
    deviation = sum((value - middle) ** 2 * share for value, share in histogram) ** 0.5 if histogram else None
    percentiles = {percent: _percentile(histogram, percent) for percent in (1, *PERCENTILES) if histogram}
    return MeasureSummary(
        name, bool(own and own.each_round), is_test(game, name), mean, deviation, percentiles, histogram
    )


def is_test(game: Game, name: str) -> bool:
    return any(each.name == name and each.value.type == ir.TRUTH for each in game.rules.measures)


def _percentile(histogram: Sequence[tuple[int, float]], percent: int) -> int:
    needed = percent / 100 - 1e-9
    for value, share in histogram:
        if (needed := needed - share) <= 0:
            return value
    return histogram[-1][0]


def _rules_with(game: Game, lines: Iterable[str]) -> ir.Rules:
    if not (lines := list(lines)):
        return game.rules
    return game.source.with_measures(lines).rules(game.players, game.explicit_options)


def _measuring(game: Game, rules: ir.Rules, scores: bool) -> Game:
    is_taken = any(each.name.casefold() in SCORES for each in rules.measures)
    scores = scores and not is_taken and _has_safe_scores(game)
    if not (rules.measures or scores):
        return game
    measured = MeasuredRules.model_construct(**dict(rules), with_scores=scores)
    try:
        return Game(TurnLimitedSource(game.source, measured, None), game.players, game.explicit_options)
    except RulesError:
        if not scores:
            raise
        return _measuring(game, rules, scores=False)  # They took the rules past a limit of size.


def _has_safe_scores(game: Game) -> bool:
    """Nobody asked for them, so they must bring no fault into a game, short of passing the largest number."""
    if not (measure := find_score_measure(game.rules)):
        return game.program.payoffs is not None
    try:
        pending: list[Expr] = [game.lowered.express_for(0, measure.amount, measure.player)]
    except RulesError:
        return False
    seen: set[int] = set()
    while pending:
        if isinstance(expr := pending.pop(), Checked) and expr.low != INT32_MIN and expr.high != INT32_MAX:
            return False
        pending += [each for each in subexpressions(expr) if each.faults and id(each) not in seen]
        seen.update(map(id, pending))
    return True
