"""Static checks on the typed IR. They return diagnostics, and never print."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from .. import ir
from ..diagnostics import Diagnostic, RulesError, Span
from ..syntax.tree import Rulebook
from ..wording import format_list
from .control_flow import ControlFlow, find_dead_code, find_unwinnable
from .dead_rules import find_dead_rules
from .deals import find_short_deals
from .findings import Finding
from .reachability import Reachability, find_unreachable_spaces
from .traversal import scripts_of
from .unused import find_unused_names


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
        found.append(replace(earliest, message=earliest.message + _player_count_suffix(counts)))
    return found


def _warnings(games: Sequence[ir.Rules], players: int | None, rulebook: Rulebook) -> list[Diagnostic]:
    """The warnings, each once, given the IR of a game for each of its numbers of players."""
    seen: dict[tuple[Span, str], dict[int, Finding]] = {}
    reached: set[str] = set()
    for rules in games:
        reachability = Reachability(rules)
        unreached = reachability.unreached()
        reached |= {space.name for number, space in enumerate(rules.board.spaces) if number not in unreached}
        for finding in _findings(rules, reachability, rulebook):
            # A deal falls short by another amount at each number of players, and is still one fault.
            seen.setdefault((finding.at, finding.message * finding.is_dead_code), {}).setdefault(rules.players, finding)
    found = list(find_unreachable_spaces(games[-1], {space.name for space in games[-1].board.spaces} - reached))
    for by_players in seen.values():
        count = players or min(by_players)
        first = by_players.get(count)
        if first is None:
            continue
        if len(by_players) == len(games) and (first.is_dead_code or len(set(by_players.values())) == 1):
            found.append(first)
        elif not first.is_dead_code:
            found.append(first._replace(message=first.message + _player_count_suffix([count])))
    return [Diagnostic("warning", each.at, each.message, each.hint) for each in found]


def _player_count_suffix(counts: Sequence[int]) -> str:
    """What to add to a message that holds only for some numbers of players."""
    return f" (with {format_list([str(count) for count in counts], most=16)} player{'s' * (list(counts) != [1])})"


def _findings(rules: ir.Rules, reachability: Reachability, rulebook: Rulebook) -> list[Finding]:
    flow = ControlFlow(rules)
    unused_hints = (each for each in rules.drawing.unused if each.at.file == rulebook.file)
    dead_rules = find_dead_rules(rules, reachability, flow)
    return [
        *dead_rules.values(),
        *find_dead_code(flow, scripts_of(rules)),
        *find_unwinnable(rules, flow.reachable_in_game(dead_rules)),
        *find_short_deals(rules),
        *find_unused_names(rules, rulebook),
        *(Finding(each.at, each.message, each.hint, is_dead_code=True) for each in unused_hints),
    ]
