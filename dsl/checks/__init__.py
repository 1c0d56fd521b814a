"""Checks on a resolved game. They report what they find as diagnostics, and never print."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .. import ir
from ..diagnostics import Diagnostic, RulesError, Span
from ..syntax.tree import Rulebook
from ..wording import listed
from .board import Traffic, out_of_reach, silent_rules
from .deals import short_deals
from .findings import Finding, scripts_of
from .flow import Flow, dead_ends, no_winner
from .unused import unused_names


def diagnose(rules_for: Callable[[int | None], ir.Rules], players: int | None, rulebook: Rulebook) -> list[Diagnostic]:
    """The errors at any number of players, or at the one given; or else the warnings."""
    first = rules_for(players)
    games = []
    errors: dict[Span, dict[int, Diagnostic]] = {}
    for count in first.player_counts:
        try:
            games.append(first if count == first.players else rules_for(count))
        except RulesError as fault:
            for each in fault.diagnostics if players is None else ():
                errors.setdefault(each.at, {})[count] = each
    if not errors:
        return _warnings(games, players, rulebook)
    found = []
    for by_players in errors.values():
        earliest = next(iter(by_players.values()))
        counts = [count for count, each in by_players.items() if each.message == earliest.message]
        found.append(replace(earliest, message=earliest.message + _at_counts(counts)))
    return found


def _warnings(games: Sequence[ir.Rules], players: int | None, rulebook: Rulebook) -> list[Diagnostic]:
    """What looks wrong in a game, given as it is for each number of players. Nothing is said twice."""
    seen: dict[tuple[Span, str], dict[int, Finding]] = {}
    reached: set[str] = set()
    for rules in games:
        traffic = Traffic(rules)
        unreached = traffic.unreached()
        reached |= {space.name for number, space in enumerate(rules.board.spaces) if number not in unreached}
        for finding in _findings(rules, traffic, rulebook):
            # A deal falls short by another amount at each number of players, and is still one fault.
            seen.setdefault((finding.at, finding.message * finding.idle), {}).setdefault(rules.players, finding)
    found = list(out_of_reach(games[-1], {space.name for space in games[-1].board.spaces} - reached))
    for by_players in seen.values():
        count = players or min(by_players)
        first = by_players.get(count)
        if first is None:
            continue
        if len(by_players) == len(games) and (first.idle or len(set(by_players.values())) == 1):
            found.append(first)
        elif not first.idle:
            found.append(first._replace(message=first.message + _at_counts([count])))
    return [Diagnostic("warning", each.at, each.message, each.hint) for each in found]


def _at_counts(counts: Sequence[int]) -> str:
    """What to add to a message that holds only for some numbers of players."""
    return f" (with {listed([str(count) for count in counts], most=16)} player{'s' * (list(counts) != [1])})"


def _findings(rules: ir.Rules, traffic: Traffic, rulebook: Rulebook) -> list[Finding]:
    flow = Flow(rules)
    stray_hints = (each for each in rules.drawing.unused if each.at.file == rulebook.file)
    silent = silent_rules(rules, traffic, flow)
    return [
        *silent.values(),
        *dead_ends(flow, scripts_of(rules)),
        *no_winner(rules, flow.in_play(silent)),
        *short_deals(rules),
        *unused_names(rules, rulebook),
        *(Finding(each.at, each.message, each.hint, idle=True) for each in stray_hints),
    ]
